"""Who runs a command."""

from dataclasses import dataclass
from enum import IntEnum

from gearwright.core.errors import NotAllowed


class Role(IntEnum):
    """Each role may do all that those before it may."""

    READER = 0
    PLAYER = 1
    GAME_MASTER = 2


@dataclass(frozen=True)
class Actor:
    """A player acts for the one character whose id is `character`."""

    role: Role
    character: str | None = None
    # Whether the player may give faces or a seed.
    own_dice: bool = False
    # Whether what the player types goes through without waiting for the game master.
    trusted: bool = False

    def require(self, role: Role) -> None:
        if self.role >= role:
            return
        if role is Role.GAME_MASTER:
            raise NotAllowed("Only the game master may do that.")
        raise NotAllowed("This link only reads. Ask the game master for a character's link.")


GAME_MASTER = Actor(Role.GAME_MASTER, own_dice=True)
READER = Actor(Role.READER)
