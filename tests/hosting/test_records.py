from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData

from pressmark import SERVICES
from pressmark.errors import InputError
from pressmark.runtime.migrations import upgrade
from pressmark.runtime.storage.database import Database


@pytest.mark.parametrize("service", SERVICES)
def test_the_migrations_make_the_tables_that_the_code_uses(service, tmp_path):
    tables, database = import_module(f"pressmark_{service}.tables"), Database.in_file(tmp_path / "records")
    upgrade(service, database)
    upgrade(service, database)
    expected = [tables.resources.tables.metadata, getattr(tables, "metadata", MetaData())]
    with database.read() as db:
        ours = {"include_name": lambda name, *_: not (name or "").endswith("_schema")}
        assert compare_metadata(MigrationContext.configure(db, opts=ours), expected) == []


def test_records_of_a_later_release_are_refused(tmp_path):
    database = Database.in_file(tmp_path / "records")
    upgrade("corpus", database)
    with database.write() as db:
        db.exec_driver_sql("UPDATE corpus_schema SET version_num = '999'")
    with pytest.raises(InputError, match="later release"):
        upgrade("corpus", database)
