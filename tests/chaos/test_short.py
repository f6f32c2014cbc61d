import pytest

from tests.chaos import faults, run

pytestmark = pytest.mark.deployment


def test_every_kind_of_fault_once(tmp_path):
    report = run.chaos(tmp_path, faults=len(faults.KINDS), books=1000, seed=1)
    assert report["violations"] == []
    assert report["imports_in_order"] > 2
    assert report["refused_with_503"] > 0
