"""Turns that finish in any order, twice, or behind an arrival, on the real tables."""

import random
import time

import pytest
from sqlalchemy import insert

from pressmark.runtime import migrations
from pressmark.runtime.storage.database import Database
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark_classification import tables
from pressmark_classification.store import results, subscriptions, suggestions, webhooks
from pressmark_classification.tasks import turns
from pressmark_classification.tasks.turns import Change

VOCABULARY = Vocabulary([Subject("chess", "Chess")])


@pytest.fixture
def db(tmp_path):
    database = Database.in_file(tmp_path / "records.sqlite")
    migrations.upgrade("classification", database)
    names = dict.fromkeys(("id", "holder", "corpus", "classifier", "vocabulary"), "x")
    start = dict.fromkeys(("revision", "sequence", "turn_at", "created_at"), 0)
    with database.write() as connection:
        connection.execute(
            insert(tables.subscriptions).values(number=1, options={}, counts={}, **names, **start)
        )
        webhooks.create(connection, now(connection), None, None)
        yield connection
    database.engine.dispose()


def now(db):
    return subscriptions.numbered(db, 1)


def arrived(db, name, revision):
    return Change(name, revision, suggestions.without_subjects(now(db)))


def stored(db):
    found = db.execute(results.selecting(now(db)).order_by(tables.results.c.sequence))
    return [results.of_row(row) for row in found]


@pytest.mark.parametrize("seed", range(5))
def test_turns_are_stored_once_and_in_order_however_they_finish(db, seed):
    afters = list(range(0, 20, 2))
    assert all(turns.take(db, 1, after, after + 2) for after in afters)
    assert not any(turns.take(db, 1, after, after + 2) for after in afters)
    for after in random.Random(seed).sample(afters * 2, 20):
        turns.finish(
            db, now(db), VOCABULARY, after, [arrived(db, f"b{n}", n) for n in (after + 1, after + 2)]
        )
        assert [each.revision for each in stored(db)] == list(range(1, now(db).revision + 1))
    assert [(each.document, each.sequence) for each in stored(db)] == [(f"b{n}", n) for n in range(1, 21)]
    assert turns.unstored(db, now(db)) == []


def test_a_dead_workers_turn_passes_on_and_a_waiting_one_is_done_again_under_new_settings(db, monkeypatch):
    assert turns.take(db, 1, 0, 1)
    assert turns.take(db, 1, 1, 2)
    turns.finish(db, now(db), VOCABULARY, 1, [arrived(db, "b", 2)])
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert (turns.take(db, 1, 0, 1), turns.take(db, 1, 1, 2)) == (True, False)
    subscriptions.change(db, 1, accept_confidence=0.5)
    turns.finish(db, now(db), VOCABULARY, 0, [arrived(db, "a", 1)])
    assert [each.document for each in stored(db)] == ["a"]
    assert turns.take(db, 1, 1, 2)


def test_an_arrival_and_its_turn_never_undo_each_other(db):
    turns.take(db, 1, 0, 1)
    turns.take(db, 1, 1, 4)
    turns.store(db, now(db), VOCABULARY, [arrived(db, "changed", 2)])
    turns.finish(db, now(db), VOCABULARY, 0, [arrived(db, "changed", 1)])
    turns.finish(db, now(db), VOCABULARY, 1, [arrived(db, "changed", 2), Change("withdrawn", 4)])
    turns.store(db, now(db), VOCABULARY, [arrived(db, "withdrawn", 3)])
    assert [(each.document, each.revision, each.sequence) for each in stored(db)] == [("changed", 2, 1)]
