"""One running workshop: its campaigns, its links and the addresses that it answers at."""

from collections.abc import Sequence
from pathlib import Path

from starlette.requests import HTTPConnection

from gearwright.web.campaign_folder import CampaignFolder
from gearwright.web.links import Links
from gearwright.web.public_url import PublicUrl

LOOPBACK = ("127.0.0.1", "localhost")


class Site:
    """`lan` holds this machine's addresses on the local network, if it is served there.

    `public` is its address behind a proxy, if it has one.
    """

    def __init__(
        self,
        folder: Path,
        *,
        named: Path | None = None,
        lan: Sequence[str] = (),
        public: PublicUrl | None = None,
    ) -> None:
        self.campaigns = CampaignFolder(folder, named)
        self.links = Links(folder)
        self.lan = tuple(lan)
        self.public = public

    @property
    def is_shared(self) -> bool:
        """Whether other devices can reach it."""
        return bool(self.lan or self.public)

    @property
    def hosts(self) -> tuple[str, ...]:
        return (*self.lan, *LOOPBACK)

    def address(self, token: str, port: int | None, *, shared: bool = True) -> str:
        """A link in full. A shared one uses the address that other devices can reach."""
        if self.public:
            return f"{self.public.origin}/join/{token}"
        host = self.hosts[0] if shared else LOOPBACK[0]
        return f"http://{host}{f':{port}' if port else ''}/join/{token}"

    def tokens(self, request: HTTPConnection) -> list[str]:
        """The tokens that a request holds: a program's bearer token, or a browser's cookies."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return [token.strip()]
        ours = self.links.cookie
        return [token for name, token in request.cookies.items() if name.startswith(ours)]

    def is_game_master(self, request: HTTPConnection) -> bool:
        return any(map(self.links.is_game_master, self.tokens(request)))

    def holds_a_link(self, request: HTTPConnection) -> bool:
        """Whether a request has the game master's link, or one to a campaign that is served."""
        links = filter(None, map(self.links.find, self.tokens(request)))
        served = (self.campaigns.slug_of(link.file) for link in links)
        return self.is_game_master(request) or any(served)


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site
