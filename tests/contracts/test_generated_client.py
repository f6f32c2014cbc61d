"""The guide's path, walked with a client that openapi-python-client has generated from the contract."""

import io
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.harness.api import eventually, fresh
from tests.harness.receiver import Receiver
from tests.harness.suite import EXAMPLES

pytestmark = [pytest.mark.deployment, pytest.mark.one_machine]


@pytest.fixture
def generated(suite, tmp_path, monkeypatch):
    (tmp_path / "openapi.json").write_bytes(suite.api.download("/openapi.json"))
    (tmp_path / "config.json").write_text(json.dumps({"post_hooks": []}))
    tool = Path(sys.executable).with_name("openapi-python-client")
    options = ["--meta", "none", "--output-path", "made", "--config", "config.json", "--fail-on-warning"]
    subprocess.run([tool, "generate", "--path", "openapi.json", *options], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path / "made"


def test_a_generated_client_takes_a_feed_to_its_subjects(suite, generated):
    modules = {
        path.stem: import_module(f"made.api.{path.parent.name}.{path.stem}")
        for path in generated.glob("api/*/[!_]*.py")
    }
    operations = [each for path in suite.api.contract["paths"].values() for each in path.values()]
    assert modules.keys() == {each["operationId"] for each in operations if "operationId" in each}
    made, models, types = (import_module(name) for name in ("made", "made.models", "made.types"))
    client = made.AuthenticatedClient(suite.url, "none needed", httpx_args={"trust_env": False})

    def call(operation, *path, **more):
        return modules[operation].sync(*path, client=client, **more)

    def finished(job):
        return eventually(lambda: (now := call("jobs_get_job", job.id)).finished_at and now)

    def feed():
        return types.File(io.BytesIO((EXAMPLES / "feed.xml").read_bytes()), "feed.xml")

    name = fresh()
    with Receiver() as receiver:
        assert call("corpora_create_corpus", body=models.NewCorpus(id=name)).documents == 0
        asked = models.NewSubscription(id=name, corpus=name, classifier="general", webhook_url=receiver.url)
        assert call("subscriptions_create_subscription", body=asked).webhook_secret
        job = finished(call("corpora_import_file", name, body=models.NewImport(file=feed())))
        assert (type(job), job.result.imported) == (models.ImportJob, 6)
        eventually(lambda: len(receiver.calls) == 6)
        event = models.ResultChanged.from_dict(json.loads(receiver.calls[0].body))
    assert (event.subscription, type(event.data)) == (name, models.Result)

    cursor = call("results_list_results", name).resume_cursor
    verdict = models.Feedback(document="com.example.press.3", subjects=["food-and-drink.baking.bread"])
    assert call("verdicts_give_feedback", name, body=verdict).state == "confirmed"
    (changed,) = call("results_list_results", name, cursor=cursor).items
    assert changed.document == verdict.document

    job = finished(call("results_export", name, body=models.FileExport(file=feed(), scheme="thema")))
    assert type(job.result) is models.SubscriptionExport
    written = call("jobs_download_job_file", job.id, job.result.url.rpartition("/")[2])
    assert b"<SubjectCode>WBVS" in written.payload.read()

    books = models.ClassifyRequest(documents=[models.Document(title="Volcanoes and lava")])
    assert call("classify_classify", "general", body=books).results[0].subjects
    assert call("corpora_get_corpus", "nothing").type_ == "urn:pressmark:problem:not-found"
