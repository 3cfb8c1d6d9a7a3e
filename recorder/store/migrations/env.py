"""Alembic's entry point. The store passes in its connection, already in a transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="sic_version")
context.run_migrations()
