"""Alembic migrations. Each file in `versions/` is named after its revision, in order."""

from pathlib import Path

import sqlalchemy as sa

_HERE = Path(__file__).parent


def revisions() -> list[str]:
    return sorted(path.name.partition("_")[0] for path in (_HERE / "versions").glob("[0-9]*.py"))


def revision_of(db: sa.Connection) -> str | None:
    if not sa.inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def upgrade(db: sa.Connection, revision: str = "head") -> None:
    # Imported here so that a hub with nothing to migrate does not carry Alembic in memory.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_HERE).replace("%", "%%"))
    command.upgrade(config, revision)
