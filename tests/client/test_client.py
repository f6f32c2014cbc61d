import pytest

from pressmark.client import ApiError, Client, JobError
from tests.harness.api import fresh
from tests.harness.books import themed_books
from tests.harness.suite import EXAMPLES


@pytest.fixture
def client(suite):
    with Client(f"{suite.url}/v1/") as opened:
        yield opened


def test_more_books_than_a_call_or_a_page_holds(client, sample):
    name, books = client.create_corpus(fresh())["id"], list(themed_books(1005, words=2))
    added = client.add_documents(name, iter([*books, {"title": "No id"}]))
    assert (added["added"], [each["position"] for each in added["rejected"]]) == (1005, [1006])
    ids = [book["id"] for book in books]
    assert [book["id"] for book in client.documents(name)] == ids
    results = client.classify(books, sample.classifier, limit=1)
    assert [(each["id"], each["classifier"]) for each in results] == [
        (n, f"{sample.classifier}@1") for n in ids
    ]


def test_a_corpus_is_embedded_as_its_books_are(client, sample):
    singly = client.embed(client.documents(sample.corpus), sample.model)
    bulk = client.embed_corpus(sample.corpus, sample.model).results()
    assert [each["topics"] for each in bulk] == [each["topics"] for each in singly]


def test_jobs(client, tmp_path):
    name, sent = client.create_corpus(fresh())["id"], []
    job = client.import_file(name, EXAMPLES / "feed.xml", on_progress=lambda *pair: sent.append(pair))
    assert job.wait()["imported"] == 6
    assert sent[-1] == ((EXAMPLES / "feed.xml").stat().st_size,) * 2
    assert next(each for each in client.jobs(kind="import") if each.id == job.id).wait()["imported"] == 6
    (tmp_path / "empty").touch()
    with pytest.raises(JobError, match="empty") as raised:
        client.upload_vocabulary(fresh(), tmp_path / "empty", promote=False).download(tmp_path / "out")
    assert raised.value.job.status == "failed"
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]


@pytest.mark.parametrize("name", ["missing", "..", "a/b?c#d"])
def test_a_name_stays_a_name(client, name):
    assert client.find("corpora", name) is None
    with pytest.raises(ApiError) as raised:
        client.delete("corpora", name)
    assert raised.value.status == 404


def test_one_book_in_place_of_a_list_is_refused(client):
    with pytest.raises(TypeError, match="a list of books"):
        client.classify({"title": "Lava"})
