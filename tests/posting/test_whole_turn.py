"""Eight turns of a forum quest, from ballot to tally to post, with no correction by hand."""

import random
import re
from collections import Counter
from itertools import cycle
from pathlib import Path

from posting.readers import READERS, with_boxes

GRETA = "--by Greta --using mind,engineering"
# What each roll takes and each action gives, as the game master's spreadsheet would have it.
PRICES = {
    "Forge": {"Gold": -5, "Coal": -1},
    "Boiler": {"Gold": -8, "Iron": -1, "Coal": -1},
    "Engine": {"Gold": -10, "Iron": -2},
    "Mind the shop": {"Gold": 12},
    "Buy iron": {"Gold": -6, "Iron": 4},
    "Buy coal": {"Gold": -3, "Coal": 4},
}
STARTS = {"Forge": (20, None), "Boiler": (15, "Forge"), "Engine": (25, "Boiler")}


def flags(name, paid):
    amounts = {**PRICES[name], "Actions": -1}.items()
    return " ".join(f"{paid if n < 0 else '--yields'} {stock}={abs(n)}" for stock, n in amounts)


def tally(ballot, plans, voters):
    """Voters copy the ballot's lines as they see them, and a counter lists the plans."""
    lines = {re.match(r"\[ \] (.*?) \(", line)[1]: line[4:] for line in ballot if "[ ]" in line}
    text = ["[b]Vote Tally[/b] : Blessed Steam"]
    for title, votes, names in voters.sample(plans, len(plans)):
        text += [f"[X] {title}", *(f"-[X] {lines[n]} x{k}" for n, k in Counter(names).items())]
        text += [f"-[X] Tell the duke of {title[5:]}", f"[b]No. of Votes: {votes}[/b]", ""]
    return "\n".join(text)


def test_eight_turns(new_campaign, run):
    def do(line):
        ran = run(line)
        assert ran.status == 0, (line, ran.err)
        return ran.out

    campaign, voters = new_campaign(name="Blessed Steam"), random.Random(1)
    do("character add Greta --stat mind=3 --stat engineering=5")
    do("stock add Gold 160 --income=-4")
    do("stock add Iron 2")
    do("stock add Coal 3")
    do("stock add Actions 4 --owner Greta --refill 4")
    for name in ("Mind the shop", "Buy iron", "Buy coal"):
        do(f"action save none '{name}' --by Greta {flags(name, '--cost')}")
    books, waiting, project = Counter(Gold=160, Iron=2, Coal=3), list(STARTS), None

    for turn, format in zip(range(1, 9), cycle(READERS)):
        do("turn")
        opening = dict(books)
        books["Gold"] -= 4
        if project is None and waiting:
            project = waiting.pop(0)
            cost, needs = STARTS[project]
            terms = f"--cost Gold={cost} {flags(project, '--roll-cost')}"
            terms += f" --needs {needs}" if needs else ""
            do(f"quest invention {GRETA} --tier 1 --difficulty 1 --start {project} {terms}")
            books["Gold"] -= cost
        ballot = with_boxes(format, do(f"ballot --format {format}")).splitlines()
        assert f"To spend: {books['Gold']} Gold" in "\n".join(ballot)

        scarce = min(("Iron", "Coal"), key=books.get).lower()
        work = [project] * 2 if project else ["Mind the shop"] * 2
        won = ["Mind the shop", f"Buy {scarce}", *work]
        plans = [(f"Plan Steam {turn}", 20, won), ("Plan Idle", 9, ["Mind the shop"] * 4)]
        Path("tally.txt").write_text(tally(ballot, plans, voters), "utf-8")
        preview = run("resolve tally.txt --json").json
        assert (preview["unsure"], preview["rolls"], preview["bill"]["payable"]) == ([], 4, True)
        events = run(f"resolve tally.txt --yes --seed {turn} --json").json["events"]
        for event in events:
            books.update(PRICES[event["action"] or event["subject"]])
        if project and campaign.show(project, kind="project").outcome:
            project = None

        post = run("post --json").json
        closing = {one["name"]: one["closing"] for one in post["stocks"]}
        assert closing == {**books, "Actions": 4 - len(events)}
        assert [one["opening"] for one in post["stocks"][:3]] == list(opening.values())
        text = READERS[format](do(f"post --format {format}"))
        for said in (f"Plan Steam {turn}", "Tell the duke of Steam", "Mind the shop, by Greta"):
            assert said in text
        assert "Idle" not in text

    assert [campaign.show(name, kind="project").outcome for name in STARTS] == ["invented"] * 3
    assert not {"set", "undo", "amend"} & {entry.kind for entry in campaign.log().events}
    assert campaign.verify().sound
