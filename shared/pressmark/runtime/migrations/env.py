"""Alembic's entry point, run by `upgrade` inside its transaction."""

from alembic import context

_given = context.config.attributes
context.configure(_given["connection"], version_table=_given["version_table"], render_as_batch=True)
context.run_migrations()
