"""The real program, against a mock of Discord on loopback."""

import asyncio
import re
from pathlib import Path

import discord
import httpx
import pytest
from bot.mock_discord import GOOD_TOKEN, mock_discord, printed_until
from bot.simulated import in_a_loop

from gearwright.bot import registering
from gearwright.cli import discord_bot
from gearwright.hosting.channels import Channels
from gearwright.hosting.discord_setup import TOKEN

FOLDER = ("--folder", "workshop")


async def ended(process):
    output = (await asyncio.wait_for(process.communicate(), 60))[0].decode()
    return process.returncode, output


@in_a_loop
async def test_it_logs_in_registers_once_plays_and_stops(new_campaign):
    campaign = new_campaign(example=True)
    async with mock_discord() as mock:
        async with mock.program("discord", *FOLDER) as process:
            printed = await printed_until(process, "Ctrl+C")
            assert "oauth2/authorize?client_id=11&scope=bot+applications.commands" in printed
            intents = discord.Intents._from_value((await mock.identified.get())["intents"])
            assert intents == discord.Intents(guilds=True)
            await mock.slash(1, "table claim", code=re.search(r"code:(\S+)", printed)[1])
            await mock.slash(1, "roll", expression="2d6")
            assert "Roll 2d6" in mock.posts[-1]["content"]
            process.terminate()
            assert await ended(process) == (0, "")
            assert mock.closed_with == 1000
        campaign.turn("Winter")
        serving = ("serve", "--discord", "--no-browser", "--port", 0, *FOLDER)
        async with mock.program(*serving) as process:
            printed += await printed_until(process, "Ctrl+C")
            assert "is played in #workshop" in printed
            await mock.identified.get()
            assert "Boiler" in await mock.slash(2, "status")
            async with httpx.AsyncClient(trust_env=False, follow_redirects=True) as browser:
                page = await browser.get(re.search(r"Game master: (\S+)", printed)[1])
            assert "Blessed Steam" in page.text
            # As Discord does when the token is reset. The web table goes on.
            await mock.socket.close(code=4004)
            printed += await printed_until(process, "Discord refused the token")
            process.terminate()
            assert await ended(process) == (0, "")
    assert ["Winter" in post["content"] for post in mock.posts] == [False, False, True]
    assert (mock.registrations, mock.commands) == (1, registering.described())
    stored = [file.read_bytes() for file in Path().rglob("*") if file.is_file()]
    assert not any(GOOD_TOKEN.encode() in one for one in (*stored, printed.encode()))


@in_a_loop
async def test_a_wrong_token_is_explained_and_not_repeated():
    async with mock_discord() as mock, mock.program("discord", *FOLDER, token="wr0ng") as process:
        status, output = await ended(process)
    assert (status, "Reset Token" in output, "wr0ng" in output) == (2, True, False)
    assert "Traceback" not in output


@pytest.mark.parametrize("line", ["discord", "serve --discord --no-browser --port 0"])
def test_without_a_token_or_the_extra_it_prints_the_steps(run, monkeypatch, line):
    monkeypatch.delenv(TOKEN, raising=False)
    ran = run(line, *FOLDER)
    assert (ran.status, "Reset Token" in ran.err, "[discord]" in ran.err) == (2, True, False)
    monkeypatch.setattr(discord_bot, "find_spec", lambda _: None)
    assert "gearwright[discord]" in run(line, *FOLDER).err


def test_a_code_from_the_terminal_is_stored_only_as_a_digest(run, new_campaign):
    campaign = new_campaign()
    (code,) = re.findall(r"code:(\S+)", run("discord --code", *FOLDER).out)
    assert code[:5].encode() not in Path("workshop/discord.sqlite").read_bytes()
    assert Channels(Path("workshop")).claim(f" {code.lower()}", 1, "here", 2).plays(campaign)
    Path("workshop/discord.sqlite").write_bytes(b"not a database" * 100)
    ran = run("discord --code", *FOLDER)
    assert (ran.status, "is damaged. Delete it" in ran.err) == (1, True)


def characters(described):
    own = len(described["name"]) + len(described["description"])
    return own + sum(map(characters, described.get("options", ())))


def check_limits(described, depth=0):
    assert re.fullmatch(r"[a-z0-9_-]{1,32}", described["name"])
    assert 1 <= len(described["description"]) <= 100
    assert not described["description"].endswith("…"), "Give it a shorter help."
    options = described.get("options", [])
    assert len({one["name"] for one in options}) == len(options) <= 25
    needed = [bool(one.get("required")) for one in options]
    assert needed == sorted(needed, reverse=True)
    assert depth <= 2
    assert described["type"] == 3 or not described.get("autocomplete")
    for option in options:
        check_limits(option, depth + 1)


def test_every_command_keeps_to_discords_limits():
    described = registering.described()
    assert len({one["name"] for one in described}) == len(described) <= 100
    for command in described:
        check_limits(command)
        assert characters(command) <= 8_000
    assert registering.are_current(described)
    described[0]["options"].pop()
    assert not registering.are_current(described)
