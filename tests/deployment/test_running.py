"""The commands and settings that the compose file and the manifests name."""

import json
import re
from collections import Counter

import pytest

from pressmark import SERVICES
from tests.deployment.gateway import calls, kept
from tests.deployment.manifests import OVERLAYS, Container, containers, queues_of
from tests.deployment.running import running
from tests.harness.api import Api, eventually
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.suite import REPOSITORY
from tests.harness.topology import merged

pytestmark = pytest.mark.deployment


@pytest.mark.parametrize("deployment", ["compose", *OVERLAYS])
def test_every_queue_has_one_worker(deployment):
    workers = [each for each in containers(deployment).values() if each.role == "worker"]
    served = Counter(queue for worker in workers for queue in queues_of(worker))
    assert served == dict.fromkeys(queues_of(Container(["pressmark", "worker"], {}, [])), 1)


@pytest.mark.parametrize("deployment", ["compose", *OVERLAYS])
def test_every_setting_is_one_that_the_program_reads(deployment):
    source = (REPOSITORY / "shared" / "pressmark" / "runtime" / "settings.py").read_text()
    for container in containers(deployment).values():
        for name in container.environment:
            assert not name.startswith("PRESSMARK_") or f'"{name.removeprefix("PRESSMARK_")}"' in source


def test_production_runs_what_the_trial_does_but_for_its_bucket():
    for name, container in containers("production").items():
        trial = containers("trial")[name]
        assert (container.command, container.probes) == (trial.command, trial.probes)
        differences = dict(container.environment.items() ^ trial.environment.items())
        assert differences.keys() <= {"PRESSMARK_BLOB_URL", "AWS_ENDPOINT_URL", "AWS_REGION"}


@pytest.fixture(scope="module", params=["compose", "trial"])
def deployed(request, tmp_path_factory):
    with running(tmp_path_factory.mktemp(request.param), request.param) as suite:
        made = suite.parts["corpus"].execute("pressmark", "keys", "create", "operator", "--scope", "admin")
        assert made.returncode == 0, made.stderr
        suite.key = made.stdout.strip()
        suite.api = Api(suite.url, suite.key)
        suite.api.contract = merged([kept(name) for name in SERVICES])
        yield suite


def test_every_worker_does_its_part_for_a_book(deployed):
    api = deployed.api
    corpus = api.corpus(file="\n".join(map(json.dumps, themed_books(80))).encode())
    model = api.build("models", corpus=corpus, topics=4, iterations=30, seed=1)
    api.result(api.post("/v1/embeddings/bulk", {"model": model, "corpus": corpus}))
    classifier = api.build("classifiers", vocabulary=api.vocabulary(THEME_VOCABULARY), model=model)
    api.post("/v1/subscriptions", {"id": "new", "corpus": corpus, "classifier": classifier})
    book = {"id": "arrival", "title": "Magma, lava and the eruption"}
    api.post(f"/v1/corpora/{corpus}/documents", {"documents": [book]})
    (result,) = eventually(lambda: api.get("/v1/subscriptions/new/results", document="arrival")["items"])
    assert result["subjects"][0]["id"] == "volcanoes"
    assert api.classify(classifier, book)[0]["subjects"][0]["id"] == "volcanoes"


def test_every_path_is_served_through_the_gateway_and_needs_a_key(deployed):
    stranger = Api(deployed.url).http
    for _, method, path in calls():
        # A service that has no such route would answer 404.
        assert stranger.request(method, path).status_code == 401, (method, path)
    assert "<html" in stranger.get("/").text


def test_a_large_upload_that_is_refused_unread_gets_its_refusal(deployed):
    stranger = Api(deployed.url).http
    assert stranger.post("/v1/corpora/c/imports", files={"file": bytes(40 << 20)}).status_code == 401


def test_the_servers_report_the_length_of_every_queue_of_jobs(deployed):
    servers = [part for part in deployed.parts.values() if part.container.role == "run"]
    metrics = b"".join(
        Api(f"http://127.0.0.1:{part.port}", deployed.key).download("/metrics") for part in servers
    )
    every = queues_of(Container(["pressmark", "worker"], {}, []))
    reported = re.findall(r'pressmark_jobs\{queue="(.+?)"', metrics.decode())
    assert set(reported) == {queue for queue, jobs in every.items() if jobs}
