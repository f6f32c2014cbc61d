"""Under `pressmark serve`, records and artefacts are on the disk that fills."""

import pytest

from tests.harness.api import eventually, fresh
from tests.harness.books import themed_books
from tests.harness.disk import can_mount, filled, small_disk
from tests.harness.suite import Suite

pytestmark = [
    pytest.mark.deployment,
    pytest.mark.skipif(not can_mount(), reason="needs root, to mount a disk"),
]


def test_a_full_disk_delays_work_and_loses_none(tmp_path):
    with (
        small_disk(tmp_path / "disk", 100) as disk,
        Suite(tmp_path, data=disk / "data", PRESSMARK_LEASE_SECONDS="3") as suite,
    ):
        api = suite.api
        corpus = api.corpus(themed_books(1000))
        job = api.post("/v1/models", {"id": fresh(), "corpus": corpus, "iterations": 3000})
        eventually(lambda: api.job(job)["progress"].get("stage") == "sweeps")
        large = [{"id": str(number), "text": "lava " * 200_000} for number in range(20)]
        with filled(disk):
            api.post(f"/v1/corpora/{corpus}/documents", {"documents": large}, 503)
            api.upload(f"/v1/corpora/{corpus}/imports", b"lava " * 200_000, 503)
            assert api.classify("general", {"title": "Volcanoes"})[0]["subjects"]
            eventually(lambda: f"Job {job['id']} will be tried again" in suite.log)
        api.result(job)
        assert api.get(f"/v1/corpora/{corpus}")["documents"] == 1000
        assert api.post(f"/v1/corpora/{corpus}/documents", {"documents": large[:1]})["added"] == 1
