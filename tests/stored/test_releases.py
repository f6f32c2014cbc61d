"""What a release stored opens, whole, in this one."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from tests.harness.api import eventually
from tests.harness.holdings import holdings
from tests.harness.suite import Suite
from tests.stored.mixed_books import first_answers

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/data.tar.xz"))


def assert_still_there(then, now, place=()):
    """A later release may add fields, and another processor may round otherwise."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, (*place, key)
            assert_still_there(value, now[key], (*place, key))
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for number, pair in enumerate(zip(then, now, strict=True)):
            assert_still_there(*pair, (*place, number))
    elif place[-1] == "accept_confidence" and then == 0.7:
        assert now is None, "the former default gives way to the classifier's own"
    else:
        is_computed = place[0] in ("embeddings", "subjects") and isinstance(then, float)
        assert now == (pytest.approx(then, abs=0.05) if is_computed else then), place


def test_there_is_a_release_to_open():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_releases_data_folder_opens_and_goes_on_working(release, tmp_path):
    shutil.unpack_archive(release / "data.tar.xz", tmp_path / "data")
    with Suite(tmp_path) as suite:
        api = suite.api
        assert_still_there(
            json.loads(gzip.decompress((release / "shown.json.gz").read_bytes())), holdings(api)
        )
        if (answers := release / "answers.json").exists():
            now = first_answers(api)
            for name, then in json.loads(answers.read_text()).items():
                assert sum(old == new for old, new in zip(then, now[name], strict=True)) >= 95, name
        api.post("/v1/corpora/books/documents", {"documents": [{"id": "new", "title": "Lava"}]})
        eventually(lambda: api.items("/v1/subscriptions/arrivals/results", document="new"))
        assert api.result(api.post("/v1/models/topics/updates", {}))["documents"] == 26
