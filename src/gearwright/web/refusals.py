"""What only a server refuses, and the HTTP status of every refusal."""

from gearwright.core.errors import (
    BadInput,
    Busy,
    CampaignError,
    GearwrightError,
    NotAllowed,
    NotFound,
    Stale,
)


class NoLink(NotAllowed):
    """Worded alike whether or not the campaign exists."""

    def __init__(self) -> None:
        super().__init__("This needs a link that is still valid. Ask the game master for one.")

    def __reduce__(self) -> tuple[type["NoLink"], tuple[()]]:
        return type(self), ()


class TooLarge(BadInput):
    """A body past its limit."""


_STATUSES: dict[type[GearwrightError], int] = {
    NoLink: 401,
    Stale: 409,
    NotAllowed: 403,
    NotFound: 404,
    TooLarge: 413,
    Busy: 429,
    CampaignError: 503,
}


def status_of(error: GearwrightError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
