import subprocess

import pytest

from tests.harness.api import eventually, fresh
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.holdings import holdings, stock
from tests.harness.suite import Part, Suite


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Suite(tmp_path_factory.mktemp("backups")) as suite:
        stock(suite.api)
        yield suite


def test_a_running_suite_goes_back_to_its_backup(running, tmp_path):
    api = running.api
    api.corpus(themed_books(1000), id="later")
    busy = api.post("/v1/models", {"id": "busy", "corpus": "later", "iterations": 100_000})
    eventually(lambda: api.job(busy)["progress"].get("stage") == "sweeps")
    before = holdings(api)
    running.run("backup", tmp_path / "backup")
    api.post(f"/v1/jobs/{busy['id']}/cancel")
    api.ended(busy)

    api.delete("/v1/models/topics?discard_names=true")
    api.post("/v1/corpora/books/documents", {"documents": [{"id": "new", "title": "Lava"}]})
    chess = api.vocabulary(b"id,label,terms\nchess,Chess,lava\n")
    api.build("classifiers", id="house", vocabulary=chess)
    assert api.classify("house@2", {"title": "Lava"})[0]["subjects"][0]["id"] == "chess"
    with pytest.raises(subprocess.CalledProcessError) as refused:
        running.run("restore", tmp_path / "backup")
    assert "--replace" in refused.value.stderr

    running.run("restore", tmp_path / "backup", "--replace")
    assert holdings(api) == before
    eventually(lambda: (job := api.job(busy))["attempts"] == 2 and job["progress"].get("stage") == "sweeps")
    api.post(f"/v1/jobs/{busy['id']}/cancel")
    # The number that the lost version had is not given out again.
    api.build("classifiers", id="house", vocabulary=api.vocabulary(THEME_VOCABULARY))
    for _ in range(8):
        assert api.classify("house@3", {"title": "Lava"})[0]["subjects"][0]["id"] == "volcanoes"
        api.post("/v1/classifiers/house@2/classify", {"documents": [{"title": "Lava"}]}, 404)


def test_a_backup_carries_the_encoders_that_classifiers_share(running, tmp_path):
    key = "blobs/classification/encoders/0a1b"
    (running.data / key).parent.mkdir(exist_ok=True)
    (running.data / key).write_bytes(b"weights")
    running.run("backup", tmp_path / "backup")
    new = Part(tmp_path, "serve")
    new.run("restore", tmp_path / "backup")
    assert (new.data / key).read_bytes() == b"weights"


def test_what_is_no_backup_or_is_in_use_is_refused(running, tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "full" / "file").touch()
    elsewhere = Part(tmp_path, "serve")
    for suite, arguments, cause in [
        (running, ("backup", tmp_path / "full"), "new or empty folder"),
        (elsewhere, ("backup", tmp_path / fresh()), "no suite's data"),
        (elsewhere, ("restore", tmp_path / "full"), "neither a backup nor"),
        (elsewhere, ("restore", running.data), "is running"),
    ]:
        with pytest.raises(subprocess.CalledProcessError) as refused:
            suite.run(*arguments)
        assert cause in refused.value.stderr
