"""Logs the bot in, and runs it on a thread of its own. The token goes nowhere but to Discord."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import discord

from gearwright.bot.client import UNDELIVERED, Bot
from gearwright.bot.visit import Workshop
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.hosting.channels import Channels
from gearwright.hosting.discord_setup import TOKEN
from gearwright.hosting.worker_pool import in_worker

_SECONDS_TO_STOP = 5
_REFUSED = (
    "Discord refused the token. In the developer portal, under Bot, press Reset Token, and put "
    f"the new one in {TOKEN}. The application's id, public key and client secret are not it."
)
_log = logging.getLogger(__name__)


class Unreachable(GearwrightError):
    """Discord cannot be reached, or has ended the connection for good."""

    exit_status: ClassVar[int] = 1


class _WithoutToken(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("Discord: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._token, "[the token]")


@dataclass
class Running:
    invitation: Future[str] = field(default_factory=Future)
    # Set if the bot stops by itself, which the log then explains.
    ended: threading.Event = field(default_factory=threading.Event)
    stop: Future[None] = field(default_factory=Future)


@contextmanager
def running(token: str, folder: Path) -> Iterator[Running]:
    """Enters once the bot has logged in and its commands are registered."""
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise BadInput(f"{TOKEN} holds a space or a sign that no token has. Copy the token again.")
    handler, state = logging.StreamHandler(), Running()
    handler.setFormatter(_WithoutToken(token))
    logs = [logging.getLogger(name) for name in ("discord", "gearwright.bot")]
    for log in logs:
        log.addHandler(handler)
    thread = threading.Thread(target=lambda: asyncio.run(_run(token, folder, state)), daemon=True)
    thread.start()
    try:
        state.invitation.result()
        yield state
    finally:
        if not state.stop.done():
            state.stop.set_result(None)
        thread.join(_SECONDS_TO_STOP)
        for log in logs:
            log.removeHandler(handler)


async def _run(token: str, folder: Path, state: Running) -> None:
    try:
        async with Bot(Workshop(Channels(folder), in_worker)) as bot:
            playing = asyncio.create_task(_play(bot, token, state))
            stop = asyncio.wrap_future(state.stop)
            await asyncio.wait([playing, stop], return_when=asyncio.FIRST_COMPLETED)
            playing.cancel()
            with suppress(asyncio.CancelledError):
                await playing
    except Exception as error:
        if state.invitation.done():
            _log.error("The bot has stopped. %s", _explained(error))
        else:
            state.invitation.set_exception(_explained(error))
    finally:
        state.ended.set()


async def _play(bot: Bot, token: str, state: Running) -> None:
    await bot.login(token)
    state.invitation.set_result(bot.invitation)
    await bot.connect()


def _explained(error: Exception) -> GearwrightError:
    """In words of our own, since a library's could quote the request."""
    if isinstance(error, discord.LoginFailure) or getattr(error, "code", None) == 4004:
        return BadInput(_REFUSED)
    if isinstance(error, discord.HTTPException):
        return Unreachable(f"Discord answered with error {error.status}. Try again later.")
    if isinstance(error, UNDELIVERED):
        return Unreachable("Discord cannot be reached. Check this computer's connection.")
    _log.error("It failed like this:", exc_info=error)
    return Unreachable("The connection to Discord failed. Start the bot again.")
