"""Carries interactions from discord.py to the bot, and its messages back.

Every interaction is deferred privately before anything is done, so none is late, and one that
Discord will not let the bot answer rolls nothing. What the channel reads is a message of its own,
because Discord lets anyone see the options of a command that was answered in public.
"""

import asyncio
import io
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord
from discord.ext import tasks

from gearwright.bot import answering, buttons, messages, plans, registering, relay, suggestions
from gearwright.bot.messages import Message, Reply, shortened
from gearwright.bot.visit import Asker, Workshop
from gearwright.core.errors import GearwrightError
from gearwright.hosting.worker_pool import MOST_WAITING

T = TypeVar("T")
SECONDS_BETWEEN_LOOKS = 2
SECONDS_AFTER_A_FAILURE = 60
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)
_CANNOT_POST = (
    "I could not post in this channel. If that goes on, the game master should let me view it, "
    "send messages and attach files."
)
_REFUSED = "Discord refused a message here. What was done is in the campaign's log."
_log = logging.getLogger(__name__)


class Bot(discord.Client):
    def __init__(self, workshop: Workshop) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.workshop = workshop
        # Each forecast that waits holds a thread, so rolls have threads of their own.
        self._quick, self._slow = ThreadPoolExecutor(8), ThreadPoolExecutor(MOST_WAITING + 4)
        self._posting: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        # When to try again, for each channel that could not be posted in.
        self._failing: dict[int, float] = {}

    @property
    def invitation(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        application = self.application_id or 0
        if not registering.are_current(await self.http.get_global_commands(application)):
            described: Any = registering.described()
            await self.http.bulk_upsert_global_commands(application, described)
        self._follow.start()

    async def close(self) -> None:
        self._follow.cancel()
        await super().close()
        for threads in (self._quick, self._slow):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _off_loop(self, work: Callable[..., T], *arguments: Any, slow: bool = False) -> T:
        threads = self._slow if slow else self._quick
        return await asyncio.get_running_loop().run_in_executor(threads, work, *arguments)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        try:
            await self._receive(interaction)
        except UNDELIVERED as error:
            _log.warning("Discord did not take a reply: %s", _reason(error))

    async def _receive(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        place = interaction.channel_id or 0, getattr(interaction.channel, "name", None) or ""
        asker = Asker(interaction.id, interaction.user.id, *place)
        name, options = _invoked(data)
        given = {option["name"]: option["value"] for option in options}
        if interaction.type is discord.InteractionType.autocomplete:
            focused = next((option["name"] for option in options if option.get("focused")), "")
            offers = await self._off_loop(
                suggestions.offered, self.workshop, asker, name, focused, given
            )
            choices = [discord.app_commands.Choice(name=n, value=v) for v, n in offers.items()]
            await interaction.response.autocomplete(choices)
        elif name == plans.COMMAND:
            await interaction.response.send_modal(_plan_form())
        elif plans.is_own(own := data.get("custom_id", "")):
            work = partial(plans.answer, self.workshop, asker, own, _boxes(data))
            await self._answer(interaction, asker, work, slow=False)
        elif interaction.type is discord.InteractionType.application_command:
            work = partial(answering.slash, self.workshop, asker, name, given)
            await self._answer(interaction, asker, work, slow=answering.may_take_long(name))
        elif "components" not in data and buttons.opens_a_form(data["custom_id"]):
            await interaction.response.send_modal(_form(data["custom_id"]))
        else:
            work = partial(answering.button, self.workshop, asker, data["custom_id"], _typed(data))
            await self._answer(interaction, asker, work, slow=False)

    async def _answer(
        self,
        interaction: discord.Interaction,
        asker: Asker,
        work: Callable[[], Reply],
        *,
        slow: bool,
    ) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        try:
            reply = await self._off_loop(work, slow=slow)
        except GearwrightError as error:
            reply = Reply(messages.refusal(error))
        except Exception:
            _log.exception("A command failed.")
            reply = Reply(messages.said("Gearwright failed. The game master's terminal says how."))
        private = reply.private
        if reply.logged and not await self._catch_up(asker.channel):
            kept = f"{_CANNOT_POST} This is logged, and will be posted when I can."
            private = (reply.logged, *messages.said(kept))
        if not await self._post(asker.channel, reply.public):
            private = (*reply.public, *private, *messages.said(_CANNOT_POST))
        await _tell(interaction, private)
        if reply.spent and (source := interaction.message) and not source.flags.ephemeral:
            # Buttons that stay are stale, and do nothing.
            with suppress(*UNDELIVERED):
                await source.edit(view=None)

    async def _post(self, channel: int, posts: Sequence[Message], nonce: str | None = None) -> bool:
        place = self.get_partial_messageable(channel)
        try:
            for post in posts:
                await _send(place, post, nonce)
        except UNDELIVERED as error:
            self._failed(channel, _reason(error))
            return False
        return True

    def _failed(self, channel: int, reason: str) -> None:
        if channel not in self._failing:
            _log.warning("Cannot post in channel %s: %s", channel, reason)
        self._failing[channel] = time.monotonic() + SECONDS_AFTER_A_FAILURE

    async def _catch_up(self, place: int) -> bool:
        """Post the events that are due, in order. False if any is left."""
        channels = self.workshop.channels
        async with self._posting[place]:
            try:
                while (channel := await self._off_loop(channels.get, place)) and (
                    found := await self._off_loop(relay.due, channel)
                ):
                    for due in found:
                        # Discord drops a message that repeats a recent nonce, as after a crash.
                        nonce = f"{channel.key}-{due.event}"
                        if due.message and not await self._post(place, [due.message], nonce):
                            return False
                        await self._off_loop(relay.mark, channels, channel, due.event)
            except GearwrightError as error:
                self._failed(place, str(error))
                return False
        self._failing.pop(place, None)
        return True

    @tasks.loop(seconds=SECONDS_BETWEEN_LOOKS)
    async def _follow(self) -> None:
        """The files are polled, because other programs write to them."""
        with suppress(GearwrightError):
            for channel in await self._off_loop(self.workshop.channels.every):
                if time.monotonic() < self._failing.get(channel.id, 0):
                    continue
                try:
                    await self._catch_up(channel.id)
                except Exception as error:
                    # One channel's fault must not silence the others.
                    self._failed(channel.id, repr(error))


def _invoked(data: Any) -> tuple[str, list[Any]]:
    """A command's whole name, and its options."""
    name, options = data.get("name", ""), data.get("options") or []
    if options and "value" not in options[0]:
        return f"{name} {options[0]['name']}", options[0].get("options") or []
    return name, options


def _form(button: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title="Approve with these inputs", custom_id=button, timeout=None)
    box: discord.ui.TextInput[Any] = discord.ui.TextInput(
        style=discord.TextStyle.paragraph, custom_id="inputs", placeholder="tier: 3\ndifficulty: 2"
    )
    about = "One on each line. Players do not see what you type."
    form.add_item(discord.ui.Label(text="Inputs", description=about, component=box))
    # Its answer arrives as any other interaction does, also after a restart.
    form.stop()
    return form


def _plan_form() -> discord.ui.Modal:
    form = discord.ui.Modal(title="Resolve a plan", custom_id=plans.FORM, timeout=None)
    for place, (label, about, lines) in enumerate(plans.BOXES):
        style = discord.TextStyle.paragraph if lines else discord.TextStyle.short
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            style=style, custom_id=f"box-{place}", required=not place
        )
        form.add_item(discord.ui.Label(text=label, description=about, component=box))
    form.stop()
    return form


def _boxes(data: Any) -> list[str]:
    return [row["component"].get("value") or "" for row in data.get("components", ())]


def _typed(data: Any) -> str:
    return "\n".join(_boxes(data))


def _parts(message: Message) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    if message.files:
        parts["files"] = [discord.File(io.BytesIO(f), name) for name, f in message.files.items()]
    if message.buttons:
        view = parts["view"] = discord.ui.View(timeout=None)
        for one in message.buttons:
            label, style = shortened(one.label, 80), discord.ButtonStyle[one.style]
            view.add_item(
                discord.ui.Button(label=label, custom_id=one.id, style=style, disabled=one.disabled)
            )
        view.stop()
    return parts


async def _send(place: discord.PartialMessageable, post: Message, nonce: str | None) -> None:
    once: dict[str, Any] = {"nonce": nonce}
    try:
        await place.send(post.text, suppress_embeds=True, **once, **_parts(post))
    except discord.HTTPException as error:
        # Discord would refuse this message for ever, and every later event would wait behind it.
        if error.status not in (400, 413):
            raise
        await place.send(_REFUSED, **once)


async def _tell(interaction: discord.Interaction, private: Sequence[Message]) -> None:
    if not private:
        await interaction.delete_original_response()
        return
    first, *others = private
    parts = _parts(first)
    await interaction.edit_original_response(
        content=first.text, attachments=parts.pop("files", []), **parts
    )
    for message in others:
        await interaction.followup.send(message.text, ephemeral=True, **_parts(message))


def _reason(error: BaseException) -> str:
    """A network error's own text may hold an address with an interaction's token in it."""
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
