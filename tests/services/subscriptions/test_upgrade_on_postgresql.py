"""The migrations that rewrite rows, on PostgreSQL. `test_stored_state` has them on SQLite."""

import json
import shutil

import pytest
from alembic import command
from sqlalchemy import MetaData, select, text

from pressmark.document import Document
from pressmark.formats.identity import content_id, former_id
from pressmark.runtime import migrations
from pressmark.runtime.storage.database import Database
from pressmark_classification.review import precision
from pressmark_classification.tables import results, subscriptions, verdicts
from pressmark_cli.hosting.copying import replace_rows
from pressmark_corpus.tables import aliases
from tests.harness.stores import PostgreSQL
from tests.harness.suite import REPOSITORY

pytestmark = [pytest.mark.deployment, pytest.mark.one_machine]


def in_first_format(folder, url, service):
    """The stored folder's records of a service, in PostgreSQL, as they were before any upgrade."""
    source, target = (
        Database.in_file(folder / f"records/{service}.sqlite"),
        Database.in_postgresql(url, service),
    )
    stored = MetaData()
    stored.reflect(source.engine, only=lambda name, _: not name.endswith("_schema"))
    with source.read() as old, target.write() as db:
        for config in migrations._behind(service, db):
            command.upgrade(config, "1")
        replace_rows(stored.sorted_tables, old, db)
    source.engine.dispose()
    return target


def test_verdicts_filters_and_aliases_are_filled_in(tmp_path):
    shutil.unpack_archive(REPOSITORY / "tests/stored/0.1.0/data.tar.xz", tmp_path)
    poems = Document(title="Poems", metadata={"Price": "5.00"})
    with PostgreSQL(tmp_path) as server:
        corpus, classification = (
            in_first_format(tmp_path, server.url, each) for each in ("corpus", "classification")
        )
        with corpus.write() as db:
            change = text("UPDATE corpus_documents SET id = :id, body = :body WHERE id = 'b000023'")
            db.execute(change, {"id": former_id(poems), "body": json.dumps(poems.to_json())})
        assert migrations.upgrade("corpus", corpus)
        assert migrations.upgrade("classification", classification)
        with corpus.read() as db:
            assert db.execute(select(*aliases.c["alias", "document"])).all() == [
                (content_id(poems), former_id(poems))
            ]
            assert db.execute(select(*verdicts.c["document", "number"])).all() == [("b000000", 1)]
            judged = select(*results.c["document", "main_path"]).where(results.c.verdict.is_not(None))
            assert db.execute(judged).all() == [("b000000", "\nleisure\n\nchess\n")]
            assert db.scalars(select(subscriptions.c.feed)).all() == ["1"]
            assert db.execute(select(*subscriptions.c["accept_confidence", "schemes"])).all() == [(None, [])]
            lots = dict(db.execute(select(*results.c["document", "draw"])).all())
            assert lots == {name: precision.draw("1", name) for name in lots}
        corpus.engine.dispose()
        classification.engine.dispose()
