"""What a restore must not take back: revocations and counters."""

import pytest
from sqlalchemy import BigInteger, Column, Integer, MetaData, Table

from pressmark.runtime import keys
from pressmark.runtime.errors import StaleCursorError
from pressmark.runtime.migrations import upgrade
from pressmark.runtime.storage.counters import COUNTER
from pressmark.runtime.storage.database import Database
from pressmark_cli.hosting.copying import replace_rows


@pytest.fixture
def backup(monkeypatch, tmp_path):
    """Backs up the keys of a suite of its own, and gives the function that restores them."""

    def records(name):
        upgrade(keys.NAME, database := Database.in_file(tmp_path / name))
        return database

    live = records("live")
    monkeypatch.setattr(keys, "database", lambda: live)

    def take(name):
        saved = records(name)
        with live.read() as source, saved.write() as target:
            replace_rows([keys.table], source, target)

        def restore():
            with saved.read() as db:
                keys.restore(db)
            return {row.name: row.revoked_at is None for row in keys.every()}

        return restore

    return take


def test_a_revoked_key_stays_revoked_whichever_backups_are_restored(backup):
    empty = backup("empty")
    keys.create("own", "admin", None)
    early = backup("early")
    keys.create("leaked", "write", None)
    late = backup("late")
    keys.revoke("leaked")
    for restore in (late, early, late, empty):
        assert restore() == {"own": True, "leaked": False}
    keys.clear()
    assert keys.every() == []
    assert empty() == {}
    assert late() == {"own": True, "leaked": False}


def test_counters_go_on_above_all_that_was_lost_and_refuse_its_cursors(jobs):
    feeds = Table(
        "feeds",
        MetaData(),
        Column("number", Integer, primary_key=True),
        Column("at", BigInteger, info=COUNTER),
    )
    counters, highest = jobs.resources.counters, 150
    with jobs.resources.database.write() as db:
        feeds.create(db)
        db.execute(feeds.insert().values(number=1, at=100))
        assert counters.last_used(db, feeds.c.at, 1, 100) == 100
        for _ in range(2):
            counters.record_restore(db, [feeds])
            last = counters.last_used(db, feeds.c.at, 1, 100)
            assert highest <= last < 2**53  # which JavaScript still counts exactly
            for lost in (101, highest):
                with pytest.raises(StaleCursorError, match="start again"):
                    counters.refuse_if_lost(db, feeds.c.at, 1, lost)
            for row, valid in [(1, 0), (1, 100), (1, last + 1), (2, 101)]:
                counters.refuse_if_lost(db, feeds.c.at, row, valid)
            highest = last + 1
