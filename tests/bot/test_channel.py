"""Claims and seats, what reaches the channel, and what happens when things go wrong."""

import threading
import time
from pathlib import Path

import pytest
from bot.simulated import Direct, buttons, in_a_loop, plain, private, server, told

from gearwright import BadInput, Campaign, CampaignError, NotAllowed
from gearwright.bot import answering, client, messages, relay
from gearwright.bot.visit import Asker
from gearwright.core.errors import Stale
from gearwright.hosting import channels

CHECK = {"rule": "check", "inputs": "using: mind; difficulty: 1"}


@pytest.fixture
def game(new_campaign):
    campaign = new_campaign()
    for name in ("Greta", "Otto"):
        campaign.add_character(name, {"mind": 3})
    campaign.start("invention", "Boiler", by="Greta", using="mind", tier=5, difficulty=2)
    return campaign


@in_a_loop
async def test_a_code_claims_once_and_an_administrator_gets_nothing(game, monkeypatch):
    async with server(game, claimed=False) as table:
        admin, make = table.stranger, table.workshop.channels.code_for
        assert "No campaign" in await table.ask(admin, "status")
        code, old = make(game), make(game)
        assert "is wrong" in await table.ask(admin, "table claim", code="AAAAA-AAAAA")
        assert "give each player a seat" in await table.ask(table.master, "table claim", code=code)
        assert "used" in await table.ask(admin, "table claim", code=code)
        with monkeypatch.context() as later:
            now = time.time()
            later.setattr(channels.time, "time", lambda: now + 60 * channels.CODE_MINUTES + 1)
            assert "minutes old" in await table.ask(admin, "table claim", code=old)
        for command, options in {
            "table seat": {"member": admin, "character": "Greta"},
            "table unseat": {"member": table.first},
            "table follow": {"on": False},
            "table seats": {},
            "table release": {},
        }.items():
            assert "Only the game master" in await table.ask(admin, command, **options)
        assert code not in table.text
        await table.ask(table.master, "table release")
        assert "No campaign" in await table.ask(table.master, "status")


@in_a_loop
async def test_a_seat_outlasts_a_restart_and_a_rename_until_it_is_revoked(game):
    async with server(game, "Greta") as table:
        seat, lucky = {"member": table.first, "character": "Grete"}, "modifiers: Luck=+1"
        await table.ask(table.first, "roll", expression="d6")
        rolled = table.last
        game.rename("Greta", "Grete")
        await table.restart()
        await table.first.click(rolled, label="Roll again")
        assert game.log().events[-1].heading == "Roll 1d6, by Grete"
        assert "not allowed" in await table.ask(table.first, "roll", expression="d6", dice="6")
        await table.ask(table.first, "work", project="Boiler", inputs=lucky)
        assert game.log().events[-1].kind == "request"
        await table.ask(table.master, "table seat", **seat, trusted=True)
        await table.ask(table.master, "table seat", **seat, real_dice=True)
        await table.ask(table.first, "work", project="Boiler", inputs=lucky, dice="6,6,6,6")
        assert game.log().events[-1].dice == [6, 6, 6, 6]
        await table.claim()
        assert "Grete, trusted, with real dice" in await table.ask(table.master, "table seats")
        await table.ask(table.master, "table unseat", member=table.first)
        assert "no seat" in await table.ask(table.first, "work", project="Boiler")
        assert [call.method for call in table.env.http_requests if "commands" in call.path] == [
            "GET",
            "PUT",
            "GET",
        ]


@in_a_loop
async def test_what_happens_elsewhere_appears_once_if_wanted(game):
    async with server(game, "Greta") as table:
        game.turn("Spring")
        game.add_character("Spy", {"mind": 1}, secret=True)
        await table.wait()
        await table.wait()
        game.turn("Summer")
        await table.restart()
        await table.wait()
        await table.ask(table.master, "table follow", on=False)
        game.turn("Autumn")
        await table.ask(table.master, "turn", name="Winter")
        await table.ask(table.master, "table follow", on=True)
        await table.wait()
        seen = [table.text.count(n) for n in ("Spring", "Summer", "Autumn", "Winter", "Spy")]
        assert seen == [1, 1, 0, 1, 0]


@in_a_loop
async def test_secrets_go_to_the_game_master_alone_and_nobody_is_pinged(game):
    async with server(game, "Greta") as table:
        hidden = "modifiers: Curse=-1 hidden"
        own = await table.ask(table.master, "work", project="Boiler", inputs=hidden)
        assert ("Curse" in own, "??? 1" in table.text) == (True, True)
        posts = len(table.posts)
        secret = await table.slash(table.master, "play", by="Otto", secret=True, **CHECK)
        again = await table.master.click(secret.response, label="Roll again")
        assert ("secret" in told(again), len(table.posts)) == (True, posts)
        forged = buttons(again.response)["Roll again"]["custom_id"]
        assert "Only the game master" in told(await table.press(table.first, forged))
        await table.ask(
            table.master, "play", by="Greta", rule="check", inputs=f"{CHECK['inputs']}; {hidden}"
        )
        assert "someone else typed" in told(await table.first.click(table.last, label="Roll again"))
        await table.ask(
            table.first, "roll", expression="d6", note=f"@everyone <@{table.master.id}>"
        )
        assert "Curse" not in table.text
        # Discord shows everyone the options of a command that is answered in public.
        assert not any(post.message.interaction_metadata for post in table.posts)
        sent = [call.json for call in table.env.http_requests if call.path.endswith("/messages")]
        assert [body["allowed_mentions"] for body in sent] == [{"parse": []}] * len(table.posts)


@in_a_loop
async def test_a_double_click_or_a_forged_button_does_nothing(game):
    async with server(game, "Greta") as table:
        for command, options in (("work", {"project": "Boiler"}), ("play", CHECK)):
            await table.ask(table.first, command, **options)
            (button,) = (one["custom_id"] for one in buttons(table.last).values())
            version, posts = game.version, len(table.posts)
            for _ in range(2):
                await table.press(table.first, button)
            assert (game.version, len(table.posts)) == (version + 1, posts + 1)
        key, version = button.partition(":")[0], game.version
        forged = [
            "",
            "work",
            button.replace(key, "0" * 8),
            f"{key}:undo:1:0:0",
            f"{key}:work:0:0:0",
        ]
        forged += [
            f"{key}:{verb}:{n}:9:9" for verb in ("again", "choose", "approve") for n in (1, 99)
        ]
        for button in forged:
            assert "out of date" in told(await table.press(table.master, button)), button
        assert game.version == version


def test_rolling_again_pays_again(game):
    game.add("stock", "Coal", {"amount": 9}, owner="Greta")
    bot = Direct(game, "Greta")
    bot.slash("Greta", "play", cost="Coal=2", **CHECK)
    bot.press("Greta", bot.posts()[-1].buttons[0].id)
    bot.slash("Greta", "spend", name="Coal", amount="1")
    assert game.show("Coal").amount == 4
    assert "Coal" in bot.slash("reader", "stock").private[0].text


def test_a_redelivered_interaction_rolls_once(game):
    bot, version = Direct(game, "Greta"), game.version
    asker = Asker(123, bot.members["Greta"], 1)
    first, second = (answering.slash(bot.workshop, asker, "play", CHECK) for _ in range(2))
    assert (first, game.version) == (second, version + 1)
    assert game.event(game.version).request.endswith("-123")


@in_a_loop
async def test_an_undelivered_roll_stays_logged_and_is_posted_later(game):
    async with server(game, "Greta") as table:
        version, refuse = game.version, table.env.inject_error
        refuse("POST", "/interactions/*", status=404, code=10062)
        assert not (await table.slash(table.first, "play", **CHECK)).acknowledged
        assert game.version == version
        refuse("POST", "/channels/*/messages", status=403, code=50013)
        own = await table.ask(table.first, "play", **CHECK)
        assert ("Check, by Greta" in own, "could not post" in own) == (True, True)
        await table.wait(client.SECONDS_AFTER_A_FAILURE + 3)
        refuse("DELETE", "/webhooks/*", status=404, code=10015)
        await table.slash(table.first, "play", **CHECK)
        # A server's word filter refuses a message for good.
        refuse("POST", "/channels/*/messages", status=400, code=200000)
        await table.slash(table.first, "play", **CHECK)
        await table.wait()
        assert (game.version, table.text.count("Check, by Greta")) == (version + 3, 2)
        assert "Discord refused a message" in table.last.content


@in_a_loop
async def test_a_forecast_is_deferred_before_it_begins_and_leaves_the_loop_free(game):
    seen = []

    def compute(function, *arguments, **options):
        last = table.env.http_requests[-1]
        seen.append((last.json["type"], threading.current_thread() is threading.main_thread()))
        return function(*arguments, **options)

    async with server(game, compute=compute) as table:
        assert "Boiler" in await table.ask(table.stranger, "status")
    assert seen == [(5, False)]


@in_a_loop
async def test_long_answers_are_split_or_attached(game):
    async with server(game, "Greta") as table:
        await table.ask(table.first, "roll", expression="1000d6", note="🎲" * 2000)
        assert "Total:" in table.last.content
        assert "🎲" * 2000 in (await table.last.attachments[0].read()).decode()
        posts = len(table.posts)
        with game.transaction():
            for number in range(40):
                game.add_character(f"{'Someone ' * 10}{number}", {"mind": 1})
        await table.wait()
        backlog, *latest = table.posts[posts:]
        everything = (await backlog.attachments[0].read()).decode() + table.text
        assert len(latest) == relay.MOST_POSTED_SINGLY // 2
        assert all(f"Someone {number} " in plain(everything) for number in range(40))
        assert 1 < len(private(await table.slash(table.first, "status"))) <= messages.MOST_MESSAGES
        await table.ask(table.master, "post")
        assert table.last.attachments


def test_a_number_that_means_two_events_undoes_neither(game):
    bot = Direct(game)
    game.roll("roll", expression="d4", secret=True)
    shown = game.roll("roll", expression="d6").players_event
    with pytest.raises(BadInput, match="Pick the event from the list"):
        bot.slash("master", "undo", event=str(shown))
    (meant,) = bot.offered("master", "undo", "event", event=f"#{shown} in the channel")
    bot.slash("master", "undo", event=meant)
    assert game.players.entry(shown).state == "undone"


def test_seats_and_buttons_do_not_pass_to_what_takes_their_place(game):
    backup = game.path.read_bytes()
    game.add_character("Late", {"mind": 1})
    game.roll("roll", expression="d6")
    bot = Direct(game, "Late")
    (old,) = bot.posts()[-1].buttons
    relay.mark(bot.workshop.channels, bot.channel, game.version)
    game.path.write_bytes(backup)
    relay.mark(bot.workshop.channels, bot.channel, relay.due(bot.channel)[-1].event)
    with Campaign.open(game.path) as restored:
        restored.add_character("Other", {"mind": 1})
        restored.roll("roll", expression="d8")
    assert len(bot.posts()) == 2
    with pytest.raises(Stale):
        bot.press("master", old.id)
    with pytest.raises(NotAllowed, match="no seat"):
        bot.slash("Late", "roll", expression="d6")
    Campaign.create("new", system="quest").close()
    Path("new").replace(game.path)
    with pytest.raises(CampaignError, match="another campaign now"):
        bot.slash("master", "status")
    with pytest.raises(CampaignError, match=r"^The campaign cannot be opened"):
        bot.slash("reader", "status")


@in_a_loop
async def test_several_rolls_are_one_message(game):
    game.add_stock("Coal", 3)
    game.set("Boiler", {"roll_cost.Coal": 1})
    async with server(game, "Greta") as table:
        before = len(table.posts)
        assert "want of stock" in await table.ask(table.first, "work", project="Boiler", times="5")
        assert len(table.posts) == before + 1
        assert "3 rolls made." in plain(table.last.content)
