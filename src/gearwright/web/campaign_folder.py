"""The campaign files that a server offers, each under the name that its address uses."""

import re
import unicodedata
from itertools import count
from pathlib import Path

SUFFIX = ".gearwright"
_LONGEST = 60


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
        paths = [*filter(None, [self.named]), *sorted(self.folder.glob(f"[!.]*{SUFFIX}"))]
        files: dict[str, Path] = {}
        for path in dict.fromkeys(paths):
            files[_free(slug(path.stem), set(files))] = path
        return files

    def slug_of(self, path: Path) -> str | None:
        return next((name for name, file in self.files().items() if file == path), None)

    def new_path(self, name: str) -> Path:
        return self.folder / (_free(slug(name), set(self.files())) + SUFFIX)


def _free(name: str, taken: set[str]) -> str:
    return next(n for i in count(1) if (n := name if i == 1 else f"{name}-{i}") not in taken)
