"""A whole copy of a campaign, safe to make while others are writing to it."""

import os
import stat
from contextlib import closing
from datetime import date
from itertools import count
from pathlib import Path

from gearwright.campaign.database import Database, new_file


def back_up(database: Database, to: Path | None = None, label: str = "") -> Path:
    """`to` is a new file, or a folder in which one is named. By default it is the campaign's."""
    to = to or database.path.parent
    if os.path.isdir(to):  # noqa: PTH112 (it also answers for names that are too long)
        to = _free_name(to, database.path, label or date.today().isoformat())
    # SQLite cannot copy from a connection that is writing, as that of a migration is.
    with new_file(to) as draft, closing(Database(database.path)) as source:
        # A copy holds the same secrets, so no more people may read it.
        draft.chmod(stat.S_IMODE(database.path.stat().st_mode) | stat.S_IWUSR)
        with closing(Database(draft, called=to)) as copy:
            source.copy_to(copy)
            if copy.value("PRAGMA quick_check(1)") != "ok":
                raise database.failure("is damaged, so it was not backed up. Use an earlier backup")
    return to


def _free_name(folder: Path, campaign: Path, label: str) -> Path:
    labels = (f"{label}-{n}" if n > 1 else label for n in count(1))
    paths = (folder / f"{campaign.stem}.{one}{campaign.suffix}" for one in labels)
    return next(path for path in paths if not os.path.lexists(path))
