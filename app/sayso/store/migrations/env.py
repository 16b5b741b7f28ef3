"""Alembic runs this. The caller's transaction makes an upgrade all or nothing."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
