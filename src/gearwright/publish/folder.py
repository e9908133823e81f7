"""Writing pages into a folder without touching anything that someone else put there."""

import hashlib
import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.wording import listed, plain

# One line for each file written: its digest and its name.
MANIFEST = ".gearwright-pages"
_HEAD = "Written by 'gearwright publish', which replaces only the files that are listed here.\n"
_LISTED = re.compile(r"^([0-9a-f]{64}) ([a-z0-9][a-z0-9-]*\.(?:html|css))$", re.MULTILINE)
_MOST_NAMED = 5


def write_folder(folder: Path, pages: Mapping[str, str]) -> None:
    """Bring the folder up to date. If any page is in the way, nothing is written."""
    try:
        if os.path.lexists(folder) and not folder.is_dir():
            raise BadInput(f"{plain(str(folder))} is not a folder. Choose another name.", "folder")
        _update(folder, {name: text.encode(errors="replace") for name, text in pages.items()})
    except OSError as error:
        raise CampaignError(f"Cannot write to {plain(str(folder))}: {error.strerror}.") from None


def _update(folder: Path, pages: Mapping[str, bytes]) -> None:
    written = _manifest(folder)
    wanted = {name: _digest(content) for name, content in pages.items()}
    names = sorted({*wanted, *(name for _, name in written)})
    found = {name: _found(folder / name) for name in names if os.path.lexists(folder / name)}
    ours = {name: digest for name, digest in found.items() if (digest, name) in written}
    changed = [name for name in wanted if found.get(name) != wanted[name]]
    if others := [name for name in changed if name in found and name not in ours]:
        raise _in_the_way(folder, others)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as draft:
        drafts = Path(draft)
        for name in changed:
            (drafts / name).write_bytes(pages[name])
        # Both versions are listed while the pages move, so that an interrupted run can be repeated.
        for title, listing in (
            ("during", [*ours.items(), *wanted.items()]),
            ("after", wanted.items()),
        ):
            lines = (f"{digest} {name}\n" for name, digest in listing)
            (drafts / title).write_text(_HEAD + "".join(lines), "utf-8")
        (drafts / "during").replace(folder / MANIFEST)
        for name in changed:
            (drafts / name).replace(folder / name)
        for name in ours.keys() - wanted.keys():
            (folder / name).unlink()
        (drafts / "after").replace(folder / MANIFEST)


def _manifest(folder: Path) -> set[tuple[str, str]]:
    path = folder / MANIFEST
    if not os.path.lexists(path):
        return set()
    text = path.read_text("utf-8", "replace") if _is_plain_file(path) else ""
    if not text.startswith(_HEAD):
        raise _in_the_way(folder, [MANIFEST])
    return set(_LISTED.findall(text))


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _found(path: Path) -> str:
    return _digest(path.read_bytes()) if _is_plain_file(path) else ""


def _digest(content: bytes) -> str:
    # Version control on Windows changes line ends, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _in_the_way(folder: Path, names: list[str]) -> BadInput:
    more = [f"{len(names) - _MOST_NAMED} more"] if names[_MOST_NAMED:] else []
    return BadInput(
        f"Nothing was published: {listed([*names[:_MOST_NAMED], *more])} in {plain(str(folder))} "
        "would be overwritten, and Gearwright did not write that, or it was edited since. "
        "Move it away, or choose another folder.",
        "folder",
    )
