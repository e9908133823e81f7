"""The campaign files that a server offers, each under the name that its address uses."""

import re
import unicodedata
from itertools import count
from pathlib import Path

from gearwright.campaign.database import is_reserved

SUFFIX = ".gearwright"
_LONGEST = 60
# What a backup, a migration, Syncthing, and Dropbox or Nextcloud add to a file's name.
_COPY = re.compile(
    r"(?:\.(?:\d{4}-\d\d-\d\d|format-\d+)(?:-\d+)?"
    r"|(?P<conflict>\.sync-conflict-.*| \(.*conflicted copy.*\)))$",
    re.IGNORECASE,
)


def slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:_LONGEST].strip("-") or "campaign"


class CampaignFolder:
    """The campaigns of one folder, after the one that was `named`, which may lie elsewhere."""

    def __init__(self, folder: Path, named: Path | None = None) -> None:
        self.folder = folder.resolve()
        self.named = named.resolve() if named else None

    def files(self) -> dict[str, Path]:
        """Read afresh, because the command line may have made one."""
        own = (path for path, copy in self._found().items() if not copy)
        paths = [*filter(None, [self.named]), *own]
        files: dict[str, Path] = {}
        for path in dict.fromkeys(paths):
            files[_free(slug(path.stem), set(files))] = path
        return files

    def conflicts(self) -> list[Path]:
        """Copies that a sync program made. They are not offered, but may hold lost play."""
        found = self._found().items()
        return [path for path, copy in found if copy and copy["conflict"] and path != self.named]

    def _found(self) -> dict[Path, re.Match[str] | None]:
        """Each file, with what marks it as a copy. One whose original is gone is a campaign."""
        paths = sorted(self.folder.glob(f"[!.]*{SUFFIX}"))
        stems = {path.stem for path in paths}
        marks = {path: _COPY.search(path.stem) for path in paths}
        return {p: m if m and p.stem[: m.start()] in stems else None for p, m in marks.items()}

    def slug_of(self, path: Path) -> str | None:
        return next((name for name, file in self.files().items() if file == path), None)

    def new_path(self, name: str) -> Path:
        # The folder may move to Windows later, so its reserved names are avoided everywhere.
        stem = slug(name) + "-campaign" * is_reserved(slug(name))
        return self.folder / (_free(stem, set(self.files())) + SUFFIX)


def _free(name: str, taken: set[str]) -> str:
    return next(n for i in count(1) if (n := name if i == 1 else f"{name}-{i}") not in taken)
