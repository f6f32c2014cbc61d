import pytest

from tests.harness.holdings import holdings, stock
from tests.harness.stores import PgBouncer, PostgreSQL
from tests.harness.suite import Suite

pytestmark = pytest.mark.deployment


def test_the_suite_works_through_pgbouncer_in_transaction_mode(tmp_path):
    with (
        PostgreSQL(tmp_path) as postgresql,
        PgBouncer(tmp_path, postgresql) as pool,
        Suite(tmp_path, PRESSMARK_DATABASE_URL=pool.url) as suite,
    ):
        # psycopg would prepare a statement at its sixth use.
        for _ in range(30):
            suite.api.corpus([{"id": "x", "title": "Lava"}])
        stock(suite.api)
        before = holdings(suite.api)
        suite.run("backup", tmp_path / "backup")
        suite.run("restore", tmp_path / "backup", "--replace")
        assert holdings(suite.api) == before
        suite.api.corpus([{"id": "x", "title": "Lava"}])
        assert "PreparedStatement" not in suite.log
