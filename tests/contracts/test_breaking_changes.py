""".ci/check-contracts, in a repository of its own, with each kind of change made to a real contract."""

import json
import shutil
import subprocess

import pytest

from tests.harness.suite import REPOSITORY

pytestmark = pytest.mark.deployment


def body(contract):
    reference = contract["paths"]["/v1/embeddings"]["post"]["requestBody"]["content"]["application/json"][
        "schema"
    ]
    return contract["components"]["schemas"][reference["$ref"].rpartition("/")[2]]


def job(contract):
    return contract["components"]["schemas"]["Job"]


def listing(contract):
    return contract["paths"]["/v1/embedding/jobs"]["get"]


def drop_from_answer(contract):
    del job(contract)["properties"]["kind"]
    job(contract)["required"].remove("kind")


BREAKING = {
    "a path goes": lambda c: c["paths"].pop("/v1/embeddings"),
    "a method goes": lambda c: c["paths"]["/v1/jobs/{job}"].pop("delete"),
    "a query parameter goes": lambda c: listing(c)["parameters"].pop(),
    "a query parameter becomes required": lambda c: listing(c)["parameters"][-1].update(required=True),
    "a request's field goes": lambda c: body(c)["properties"].pop("iterations"),
    "a request's field becomes required": lambda c: body(c)["required"].append("iterations"),
    "a request's limit tightens": lambda c: body(c)["properties"]["iterations"].update(maximum=2),
    "an answer's field goes": drop_from_answer,
    "an answer's optional field goes": lambda c: job(c)["properties"].pop("target"),
    "an answer's field becomes optional": lambda c: job(c)["required"].remove("kind"),
    "an answer's field changes its type": lambda c: job(c)["properties"]["attempts"].update(type="string"),
    "an answer's field may be null": lambda c: job(c)["properties"]["kind"].update(type=["string", "null"]),
    "an operation's id changes": lambda c: listing(c).update(operationId="other"),
    "a result's field goes": lambda c: c["components"]["schemas"]["BulkEmbedding"]["properties"].pop("url"),
    "a status changes": lambda c: (answers := listing(c)["responses"]).update({"201": answers.pop("200")}),
}


def add_things(contract):
    contract["paths"]["/v1/embeddings/more"] = contract["paths"]["/v1/embeddings"]
    body(contract)["properties"]["more"] = {"type": "string"}
    body(contract)["properties"]["iterations"]["maximum"] *= 2
    job(contract)["properties"]["more"] = {"type": "string"}
    job(contract)["required"].append("more")
    listing(contract)["parameters"].append({"in": "query", "name": "more", "schema": {"type": "string"}})
    contract["components"]["schemas"]["LaterJob"] = job(contract)
    answer = contract["paths"]["/v1/jobs/{job}"]["get"]["responses"]["200"]["content"]["application/json"]
    answer["schema"]["anyOf"].insert(0, {"$ref": "#/components/schemas/LaterJob"})
    listing(contract)["summary"] = "Other words"


@pytest.fixture
def check(tmp_path):
    def git(*arguments):
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        return subprocess.check_output(["git", *author, *arguments], cwd=tmp_path, text=True)

    def commit():
        git("add", "openapi")
        git("commit", "--allow-empty", "-m", "Change the contract")

    def check(change):
        file = tmp_path / "openapi" / "v1" / "embedding.json"
        contract = json.loads(file.read_bytes())
        change(contract)
        file.write_text(json.dumps(contract))
        commit()
        return subprocess.run([tmp_path / ".ci" / "check-contracts"], capture_output=True, text=True)

    shutil.copytree(REPOSITORY / ".ci", tmp_path / ".ci")
    (tmp_path / ".cache").symlink_to(REPOSITORY / ".cache")
    (tmp_path / "openapi" / "v1").mkdir(parents=True)
    shutil.copy(REPOSITORY / "openapi" / "v1" / "embedding.json", tmp_path / "openapi" / "v1")
    git("init", "--initial-branch=main")
    commit()
    check.git = git
    return check


@pytest.mark.parametrize("change", BREAKING)
def test_a_breaking_change_fails(check, change):
    done = check(BREAKING[change])
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("embedding.json: ")


def test_additions_pass(check):
    done = check(add_things)
    assert (done.returncode, done.stdout) == (0, "No breaking change in 1 contracts.\n")


def test_what_a_release_added_may_not_go_either(check):
    check(add_things)
    check.git("tag", "v0.2.0")
    assert check(lambda contract: contract["paths"].pop("/v1/embeddings/more")).returncode == 1
