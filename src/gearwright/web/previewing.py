"""View as player: every link on its pages stays under its address."""

import re
from urllib.parse import quote

# It is in the address, not in a cookie, so a tab on the big screen stays that way.
AS_PLAYER = "/as-player"
# Under a campaign's players' view, the pages that need no campaign are served again here.
TOOLS = "/tools"
_BASE = re.compile(rf"{AS_PLAYER}/[^/]+")
# Users' text has its quotation marks escaped, so only a real attribute can match.
_LINK = re.compile(r'(?<!data-leaves) (href|action|formaction)="(/(?!static/)[^"]*)"')


def base_of(path: str) -> str | None:
    """The address of the players' view that a path belongs to, if any."""
    found = _BASE.match(path)
    return quote(found[0]) if found else None


def kept_inside(html: str, base: str) -> str:
    """A page whose links all lead into `base`, but for one marked `data-leaves`."""

    def moved(link: re.Match[str]) -> str:
        if link[2].startswith(AS_PLAYER):
            return link[0]
        return f' {link[1]}="{base}{"" if link[2] == "/" else TOOLS + link[2]}"'

    return _LINK.sub(moved, html)
