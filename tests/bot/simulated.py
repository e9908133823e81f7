"""A Discord server in memory, with a claimed channel, and the bot without discord.py."""

import asyncio
import operator
from contextlib import asynccontextmanager
from functools import wraps
from itertools import count
from pathlib import Path

import discord
import simcord
from simcord.results import ResponseMessage

from gearwright import GearwrightError
from gearwright.bot import answering, client, messages, relay, suggestions
from gearwright.bot.messages import Reply
from gearwright.bot.visit import Asker, Workshop
from gearwright.hosting.channels import Channels


def in_a_loop(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


def plain(text):
    return text.replace("\\", "").replace("*", "")


def private(result):
    """The messages that answered an interaction, all of which must be private."""
    found = [*filter(None, [result.response]), *result.followups]
    assert result.acknowledged
    assert all(message.ephemeral for message in found)
    return found


def told(result):
    return plain("\n".join(message.content for message in private(result)))


def buttons(message):
    rows = message.components
    return {one["label"]: one for row in rows for one in row["components"]}


class Server:
    def __init__(self, env, campaign, workshop):
        self.env, self.campaign, self.workshop = env, campaign, workshop
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("workshop")
        self.master, self.first, self.second = map(self.member, ("master", "first", "second"))
        admins = self.guild.create_role("Admins", permissions=discord.Permissions.all())
        self.stranger = self.member("stranger", roles=[admins])

    def member(self, name, **more):
        return self.guild.add_member(self.env.create_user(name), **more)

    async def slash(self, who, command, /, **options):
        return await who.slash(self.channel, command, **options)

    async def ask(self, who, command, /, **options):
        return told(await self.slash(who, command, **options))

    async def claim(self):
        code = self.workshop.channels.code_for(self.campaign)
        return await self.ask(self.master, "table claim", code=code)

    @property
    def posts(self):
        stored = self.env.backend.messages.get(self.channel.id, {}).values()
        return [one for one in (ResponseMessage(self.env, m) for m in stored) if not one.ephemeral]

    @property
    def last(self):
        return self.posts[-1]

    @property
    def text(self):
        return plain("\n".join(post.content for post in self.posts))

    async def wait(self, seconds=client.SECONDS_BETWEEN_LOOKS + 0.1):
        await self.env.advance_time(seconds)

    async def restart(self):
        await self.env.restart_bot(client.Bot(self.workshop))

    async def press(self, who, button):
        """Send any button's id, as a changed client could."""
        data = {"custom_id": button, "component_type": 2}
        return await who._dispatch_interaction(3, self.channel, data)


@asynccontextmanager
async def server(campaign, *characters, compute=operator.call, claimed=True, **allowed):
    workshop = Workshop(Channels(Path("workshop")), compute)
    async with simcord.run(client.Bot(workshop), settle_timeout=120) as env:
        made = Server(env, campaign, workshop)
        await env.settle()
        if claimed:
            await made.claim()
        for member, character in zip((made.first, made.second), characters, strict=False):
            await made.ask(made.master, "table seat", member=member, character=character, **allowed)
        yield made


class Direct:
    """The same bot, asked without discord.py. `who` is "master", "reader" or a character."""

    def __init__(self, campaign, *characters):
        folder = campaign.path.with_suffix(".workshop")
        self.workshop, self._ids = Workshop(Channels(folder), operator.call), count(1)
        self.members = {who: n for n, who in enumerate(("master", "reader", *characters), 1)}
        self.slash("master", "table claim", code=self.workshop.channels.code_for(campaign))
        with self.workshop.channels.changing(self.channel) as channel:
            channel.key, channel.posted = "key", 0
        for who in characters:
            self.slash("master", "table seat", member=self.members[who], character=who)

    @property
    def channel(self):
        return self.workshop.channels.get(1)

    def asker(self, who):
        return Asker(next(self._ids), self.members[who], 1)

    def slash(self, who, command, /, **given):
        return answering.slash(self.workshop, self.asker(who), command, given)

    def press(self, who, button, typed=""):
        return answering.button(self.workshop, self.asker(who), button, typed)

    def offered(self, who, command, option, /, **given):
        return suggestions.offered(self.workshop, self.asker(who), command, option, given)

    def posts(self):
        return [due.message for due in relay.due(self.channel) if due.message]

    @staticmethod
    def or_refusal(ask, /, *arguments, **given):
        try:
            return ask(*arguments, **given)
        except GearwrightError as error:
            return Reply(messages.refusal(error))
