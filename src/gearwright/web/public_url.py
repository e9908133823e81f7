"""The HTTPS address at which a reverse proxy or a tunnel offers the workshop."""

from dataclasses import dataclass
from typing import Self

from pydantic import HttpUrl, ValidationError

from gearwright.core.errors import BadInput
from gearwright.core.wording import quoted

_FORM = "like https://table.example.org"
_HTTPS_PORT = 443


@dataclass(frozen=True)
class PublicUrl:
    """`host` is the name and any unusual port, spelled as a browser sends them."""

    host: str

    @classmethod
    def typed(cls, text: str) -> Self:
        try:
            url = HttpUrl(text.strip())
        except ValidationError:
            raise _refused(f"{quoted(text)} is not a whole web address.") from None
        if url.scheme != "https":
            raise _refused("Over http://, anyone on the way could read the links.")
        if url.path not in (None, "/") or url.query or url.fragment or url.username or url.password:
            raise _refused("The workshop needs a host name to itself, with no path or password.")
        return cls(f"{url.host}{'' if url.port == _HTTPS_PORT else f':{url.port}'}")

    @property
    def origin(self) -> str:
        return f"https://{self.host}"

    def is_host(self, header: str) -> bool:
        return header.removesuffix(f":{_HTTPS_PORT}") == self.host


def _refused(cause: str) -> BadInput:
    return BadInput(f"{cause} Give `public_url` {_FORM}.", "public_url")
