"""The schema's versions. Each is a file `versions/NNNN_topic.py` whose revision is NNNN."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Lock

import sqlalchemy as sa

from stormplan.errors import BadInput

FOLDER = Path(__file__).parent
# Alembic keeps the running migration in module globals, and a backup migrates its own copy.
_ALEMBIC = Lock()
Begin = Callable[[], AbstractContextManager[sa.Connection]]


def migrate(read: Begin, write: Begin) -> None:
    """Bring a database up to date. Alembic is slow to import, so only if it is behind."""
    known = sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))
    with read() as db:
        version = schema_version(db)
    if version == known[-1]:
        return
    if version is not None and version not in known:
        raise BadInput(f"the record has schema {version}, from a newer stormplan; upgrade this one")
    from alembic import command
    from alembic.config import Config

    with _ALEMBIC, write() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        command.upgrade(config, "head")


def schema_version(db: sa.Connection) -> str | None:
    if not sa.inspect(db).has_table("alembic_version"):
        return None
    version: str | None = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return version
