"""Whole games in a simulated server: a game master, two players, and a stranger who runs it."""

import random

import pytest
from bot.simulated import buttons, in_a_loop, plain, private, server, told

# For each system: the two characters, the rule, what the first proposes, and what is filled in.
PROJECTS = {
    "quest": ("Greta", "Otto", "invention", "using: mind, engineering", "tier: 1\ndifficulty: 1"),
    "nwod": (
        "Ada",
        "Tom",
        "craft",
        "",
        "tier invention\nsize 1\ncomplexity simple\nspeciality Engines",
    ),
    "reign": ("Zov", "Mirra", "build", "complexity: 2", ""),
    "clocks": ("Vey", "Orlan", "project", "segments: 4", ""),
}


@pytest.fixture(autouse=True)
def _the_same_dice_each_time(monkeypatch):
    generator = random.Random(1)
    monkeypatch.setattr(random, "SystemRandom", lambda: generator)


async def answer(table, who, label):
    card = await who.click(table.last, label="Answer")
    return await who.click(card.response, label=label)


async def work_to_the_end(table, project):
    for _ in range(200):
        if table.campaign.show(project, kind="project").outcome:
            assert not any(label.startswith("Work") for label in buttons(table.last))
            return
        (label,) = (label for label in buttons(table.last) if label.startswith("Work on it"))
        assert not told(await table.first.click(table.last, label=label))
        if "Answer" in buttons(table.last):
            await answer(table, table.second, "Consent")
    raise AssertionError(f"{project} never ended.")


def posted_once(table, since):
    """Each event that players know is in the channel, once and in order."""
    headings = [plain(post.content).partition("\n")[0] for post in table.posts[3:]]
    entries = table.campaign.players.log().events[since:]
    assert len(headings) == len(entries)
    for heading, entry in zip(headings, entries, strict=True):
        assert heading.startswith(f"{entry.heading} (#{entry.event}")


@pytest.mark.parametrize("system", PROJECTS)
@in_a_loop
async def test_a_project_from_its_proposal_to_its_end(new_campaign, system):
    first, second, rule, proposed, filled = PROJECTS[system]
    campaign = new_campaign(system, example=True)
    if system == "nwod":
        campaign.set("Tom", {"crafts": "4 (Engines)", "science": 3})
    since = campaign.players.version
    async with server(campaign, first, second) as table:
        offered = await table.first.autocomplete(table.channel, "start", "rule", "")
        assert rule in [one["value"] for one in offered]
        asked = {"rule": rule, "name": "Marvel"} | ({"inputs": proposed} if proposed else {})
        assert "no seat" in await table.ask(table.stranger, "start", **asked)
        assert not await table.ask(table.first, "start", **asked)
        assert "no seat" in told(await table.stranger.click(table.last, label="Answer"))
        assert "not wait for you" in told(await table.second.click(table.last, label="Answer"))
        if filled:
            form = await answer(table, table.master, "Fill in and approve")
            await table.master.submit_modal(form, {"inputs": filled})
        else:
            await answer(table, table.master, "Approve")
        assert "no seat" in told(await table.stranger.click(table.last, label="Work on it"))
        started = table.last
        await table.second.click(started, label="Work on it")
        assert f"{first} or the game master" in plain(table.last.content)
        await answer(table, table.first, "Consent")
        await work_to_the_end(table, "Marvel")
        assert "moved on" in told(await table.first.click(started, label="Work on it"))
        posted_once(table, since)
        assert "Marvel" in await table.ask(table.stranger, "status")
        await table.ask(table.master, "turn", name="Later")
        await table.ask(table.master, "post")
        assert f"{campaign.name} · Turn" in table.text


@in_a_loop
async def test_a_duel_by_consent(new_campaign):
    campaign = new_campaign("ironkingdoms", example=True)
    campaign.set("Odile", {"weapons": "Duelling pistol"})
    since = campaign.players.version
    async with server(campaign, "Renald", "Odile") as table:
        duel = {"rule": "duel", "name": "At noon", "inputs": "opponent: Odile"}
        assert "no seat" in await table.ask(table.stranger, "start", **duel)
        await table.ask(table.first, "start", **duel)
        own = await table.first.click(table.last, label="Answer")
        assert list(buttons(own.response)) == ["Withdraw"]
        await answer(table, table.second, "Consent")
        await work_to_the_end(table, "At noon")
        posted_once(table, since)


@in_a_loop
async def test_clockwork_is_repaired_in_a_system_without_projects(new_campaign):
    campaign = new_campaign("atwc", example=True)
    campaign.add("device", "Crab", {"model": "Little robot", "broken": True}, owner="Taalay")
    since = campaign.players.version
    async with server(campaign, "Jyrgal", "Taalay") as table:
        offered = await table.first.autocomplete(
            table.channel, "play", "inputs", "task: repair; device: ", rule="attempt"
        )
        lines = [one["value"] for one in offered]
        assert "task: repair; device: Crab" in lines
        assert not any("sentry" in line for line in lines)
        repair = {"rule": "attempt", "inputs": "task: repair; device: Crab"}
        assert "no seat" in await table.ask(table.stranger, "play", **repair)
        await table.ask(table.first, "play", **repair)
        await answer(table, table.second, "Consent")
        assert campaign.log().events[-1].succeeded
        assert "broken" not in campaign.show("Crab").summary.lower()
        posted_once(table, since)


@in_a_loop
async def test_buttons_choose_the_master_dies_set(new_campaign):
    campaign = new_campaign("reign", example=True)
    async with server(campaign, "Zov", "Mirra") as table:
        await table.ask(
            table.master,
            "play",
            rule="check",
            by="Zov",
            inputs="pool: 4; master die",
            dice="3,3,9,5",
        )
        rolled, (before,) = table.last, campaign.log().events[-1].choices
        options = [label for label in buttons(rolled) if label != "Roll again"]
        assert options == list(before.options)
        other = next(label for label in options if not buttons(rolled)[label].get("disabled"))
        button = buttons(rolled)[other]["custom_id"]
        assert "only for Mirra" in told(await table.second.click(rolled, label=other))
        await table.first.click(rolled, label=other)
        assert campaign.log().events[-1].choices[0].picked == options.index(other)
        assert (buttons(rolled), buttons(table.last)[other]["disabled"]) == ({}, True)
        assert "amended since" in told(await table.press(table.first, button))


@in_a_loop
async def test_odds_come_with_a_chart_and_are_shared_only_on_request(new_campaign):
    async with server(new_campaign(example=True), "Greta") as table:
        posts, check = len(table.posts), {"rule": "check", "inputs": "using: body; difficulty: 1"}
        (own,) = private(await table.slash(table.first, "odds", **check))
        # Two dice that each succeed on 5 or 6.
        assert f"{1 - (4 / 6) ** 2:.1%}" in own.content
        assert (await own.attachments[0].read()).startswith(b"\x89PNG")
        assert len(table.posts) == posts
        assert "/15" in await table.ask(table.master, "status")
        assert not await table.ask(table.master, "status", share=True)
        assert ("/???" in table.text, "/15" in table.text) == (True, False)
        assert "like using: …" in await table.ask(table.first, "play", rule="check")
        assert "Did you mean difficulty" in await table.ask(
            table.first, "play", rule="check", inputs="using: mind; dificulty: 1"
        )
