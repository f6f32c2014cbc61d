"""What only the scaled-out topology can show. The services' own tests run through it under --scaled-out."""

import subprocess

import pytest

from tests.harness.api import Api, eventually
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.holdings import catch_up, holdings, stock
from tests.harness.stores import PostgreSQL
from tests.harness.suite import Part, Suite
from tests.harness.topology import Topology

pytestmark = pytest.mark.deployment

BOOKS = {"documents": [{"title": "Lava and pumice"}, {"title": "Sourdough"}]}


@pytest.fixture(scope="module")
def topology(tmp_path_factory):
    with Topology(tmp_path_factory.mktemp("replicas")) as running:
        yield running


def test_a_data_folder_moves_to_postgresql_and_s3_and_back(topology, tmp_path):
    with Suite(tmp_path) as local:
        stock(local.api)
        before = holdings(local.api)
    topology.run("restore", local.data)
    assert holdings(topology.api) == before

    # Its counters go on from where they were, and its subscription from its cursor.
    topology.api.corpus(id="new")
    topology.api.post("/v1/corpora/books/documents", {"documents": [{"id": "new", "title": "Lava"}]})
    catch_up(topology.api)
    assert topology.api.items("/v1/subscriptions/arrivals/results", document="new")
    before = holdings(topology.api)
    topology.run("backup", tmp_path / "backup")
    with Suite(tmp_path, data=tmp_path / "backup") as again:
        assert holdings(Api(again.url, topology.key)) == before


def test_two_replicas_answer_alike_and_follow_a_new_version(topology):
    api = topology.api
    corpus, vocabulary = api.corpus(themed_books(100)), api.vocabulary(THEME_VOCABULARY)
    for version in (1, 2):
        api.build("models", id="shared", corpus=corpus, seed=version, iterations=20)
        api.build("classifiers", id="shared", vocabulary=vocabulary, model="shared")
        one, other = (
            each.api.post("/v1/embeddings", {"model": "shared", **BOOKS})
            for each in topology.servers["embedding"]
        )
        assert (one, one["model"]) == (other, f"shared@{version}")
        one, other = (
            each.api.post("/v1/classifiers/shared/classify", BOOKS)
            for each in topology.servers["classification"]
        )
        assert (one, one["classifier"]) == (other, f"shared@{version}")


def test_deleting_frees_the_artefacts_even_if_s3_is_away_just_then(topology):
    api = topology.api
    job = api.post("/v1/models", {"id": "brief", "corpus": api.corpus(themed_books(20)), "iterations": 5})
    api.result(job)

    def its_blobs():
        return [key for key in topology.s3.keys() if job["id"] in key]  # noqa: SIM118

    assert its_blobs()
    topology.s3.go_away()
    try:
        refused = api.http.get("/v1/models/brief/artefact")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        api.delete("/v1/models/brief")
    finally:
        topology.s3.come_back()
    eventually(lambda: not its_blobs())


def test_without_postgresql_classifiers_answer_and_readiness_tells_the_truth(topology):
    replicas = topology.servers["classification"]
    before = [each.api.post("/v1/classifiers/general/classify", BOOKS) for each in replicas]
    topology.postgresql.crash()
    try:
        assert [each.api.post("/v1/classifiers/general/classify", BOOKS) for each in replicas] == before
        assert replicas[0].api.get("/readyz")["lacking"] == ["records"]
        (corpus,) = topology.servers["corpus"]
        corpus.api.get("/readyz", 503)
        corpus.api.get("/healthz", 200)
        topology.api.get("/v1/corpora", 503)
    finally:
        topology.postgresql.start()
    topology.api.get("/v1/corpora")


def test_no_secret_reaches_a_log(topology):
    names = ("PRESSMARK_SERVICE_KEY", "AWS_SECRET_ACCESS_KEY")
    assert not [each for each in (topology.key, *map(topology.settings.get, names)) if each in topology.log]


def test_a_service_asks_for_the_migration_and_does_not_run_it(tmp_path):
    with PostgreSQL(tmp_path) as database:
        operator = Part(tmp_path, "operator", PRESSMARK_DATABASE_URL=database.url)
        with pytest.raises(subprocess.CalledProcessError) as refused:
            operator.run("worker", "corpus")
        assert "pressmark migrate" in refused.value.stderr
        assert operator.run("migrate").startswith("Upgraded")
        assert operator.run("migrate") == "The tables are up to date."


def test_a_missing_bucket_is_named(topology, tmp_path):
    elsewhere = Part(tmp_path, "operator", **topology.settings | {"PRESSMARK_BLOB_URL": "s3://misspelt/x"})
    with pytest.raises(subprocess.CalledProcessError) as refused:
        elsewhere.run("backup", tmp_path / "backup")
    assert "The S3 bucket 'misspelt' does not exist" in refused.value.stderr
    assert "Traceback" not in refused.value.stderr
