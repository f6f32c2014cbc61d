import os

import pytest

from pressmark.lda import machine


@pytest.fixture
def groups(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")

    return write


def test_the_tightest_limit_above_the_process_counts(groups):
    groups({"membership": "0::/pods/one", "pods/one/cpu.max": "max 100000", "pods/cpu.max": "250000 100000"})
    groups({"pods/one/memory.max": "1000000", "pods/memory.max": "max"})
    assert (machine.usable_cpus(), machine.usable_memory()) == (3, 1_000_000)


def test_the_first_version_of_control_groups_is_read(groups):
    groups({"membership": "4:cpu,cpuacct:/box\n3:memory:/box", "memory/memory.limit_in_bytes": "2000000"})
    groups({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"})
    assert (machine.usable_cpus(), machine.usable_memory()) == (1, 2_000_000)


def test_without_a_limit_every_allowed_cpu_counts(groups):
    assert machine.usable_cpus() == 64
    groups({"membership": "4:cpu:/", "cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"})
    assert machine.usable_cpus() == 64
