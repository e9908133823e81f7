"""Each row of docs/limits.md: its constant, and how to ask for `n` of the thing it limits."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl

from gearwright.bot import messages, relay
from gearwright.campaign import transfer
from gearwright.commands import requests
from gearwright.core import choices, house_rules, limits
from gearwright.dice.notation import limits as notation
from gearwright.dice.sets import MOST_DICE
from gearwright.engine.dice_rule import LONGEST_DEADLINE
from gearwright.hosting import channels, worker_pool
from gearwright.lab import axes, comparing, sweeping
from gearwright.odds import branches, decisions, moves, solver
from gearwright.publish.drawing import MOST_PANELS
from gearwright.spreadsheets import cells, workbook
from gearwright.systems.atwc import attempt, ratings
from gearwright.systems.atwc import game as atwc
from gearwright.systems.ironkingdoms import character, gunfire, overwatch, tables, weapons
from gearwright.systems.nwod import component, crafter, schedule, typed
from gearwright.systems.nwod import game as nwod
from gearwright.systems.nwod.sheet import MOST_TRAITS
from gearwright.systems.quest import crafting, inventing
from gearwright.systems.quest import game as quest
from gearwright.systems.quest.sheet import MOST_ENTRIES
from gearwright.systems.reign import building, designing
from gearwright.systems.reign import sheet as reign
from gearwright.systems.reign.things import MOST_DEVICES
from gearwright.votes import markup, picks, reading
from gearwright.web import events, guard, questions, submitted
from gearwright.web.api.commands import LONGEST_PAGE
from gearwright.web.pages import duel, plans


class Probe(NamedTuple):
    """`line` is a command with `{n}` in it, or a function from `n` to a command or its parts.

    A refusal must hold `named`. `under` and `past` are given where `n` is not the figure itself.
    """

    figure: int
    named: str
    line: Any
    system: str = ""
    under: int | None = None
    past: int | None = None


def saved(content, name="given"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def each(start, words):
    return lambda n: start + "".join(" " + words.format(n=one) for one in range(1, n + 1))


def instead(line, flag, value="{n}"):
    """The line with another value for one of its flags."""
    return re.sub(rf"{flag} ('.*?'|\S+)", f"{flag} {value}", line)


def house(text):
    return f"{CHECK} --house-rules {saved(text, 'ours.toml')}"


def sheet(content):
    return f"character import {saved(content)} --preview"


def xlsx(*, far="A2", rows=0, parts=0, padding=0):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active[far] = "name", "Ida"
    book.save(file)
    packed = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</row>", b"<c/>" * rows + b"</row>", 1))
        for n in range(parts - len(old.namelist())):
            new.writestr(f"spare/{n}", "")
        if padding:
            new.writestr("spare", bytes(padding))
    return sheet(packed.getvalue())


def filled(n):
    row = ",1" * 99 + "\n"
    head = "name" + "".join(f",s{column}" for column in range(99))
    return sheet(f"{head}\n" + "".join(f"C{line}{row}" for line in range(n // 100)))


def plan(text):
    return f"resolve {saved(text)} --preview"


def export(n):
    with Path("given").open("wb") as file:
        file.truncate(n)
    return "import given --campaign copy"


MB = 2**20
CHECK = "quest check --pool 3 --difficulty 1"
CARRIED = "quest invention --pool 3 --difficulty 10 --ruling leftover=carried --odds"
CRAFT = "nwod craft --tier reproduction --complexity simple --size 1 --attribute 3 --crafts 3"
MACHINE = "nwod machine --tier reproduction --attribute 3 --crafts 3"
SHOT = "ironkingdoms shot --attack 5 --ac 15 --damage 1d6"
SIDE = "--{0}.hp 10 --{0}.attack 5 --{0}.ac 15 --{0}.damage 1d6"
SHOOTOUT = f"ironkingdoms shootout {SIDE.format('first')} {SIDE.format('second')}"
VOLLEY = "ironkingdoms volley --dex 18 --loaded 2 --attack 5 --damage 1d6 --increment 100"
ATTEMPT = "atwc attempt --task repair --tech 1 --device 'R 1'"
SWEPT = ["pool=3", "difficulty=1", "lowered=0", "success_on=5", "half=up", "critical=above"]
SWEPT += ["leftover=lost", "boon_per=roll", "mastery_dice=2"]

PROBES = {
    "Dice in a pool, with its modifiers": Probe(limits.POOL, "pool", instead(CHECK, "--pool")),
    "Modifiers on a roll, or traits on a quest sheet": Probe(
        limits.MODIFIERS, "modifier", each(CHECK, "--modifier +1")
    ),
    "Target of long work: progress, successes or Complexity": Probe(
        limits.TARGET, "target", "quest invention --pool 8 --difficulty 2 --odds --target {n}"
    ),
    "Faces typed, or rolled in one command": Probe(
        limits.DICE_A_ROLL,
        "dice",
        lambda n: ["quest invention --pool 1000 --difficulty 100 --target 2000 --dice", "1," * n],
        under=limits.DICE_A_ROLL // 2,
    ),
    "`--seed`": Probe(limits.SEED, "seed", CHECK + " --seed {n}"),
    "`--within`": Probe(
        LONGEST_DEADLINE,
        "within",
        "quest invention --pool 8 --difficulty 2 --tier 1 --odds --within {n}",
    ),
    "Characters in a name": Probe(
        limits.NAME, "name", lambda n: f"character add {'x' * n}", "quest"
    ),
    "Characters in a note or a description": Probe(
        limits.NOTE, "note", lambda n: f"turn --note {'x' * n}", "quest"
    ),
    "Entries given for one thing": Probe(
        limits.ENTRIES,
        "entries",
        each("character add Ida", "--stat s{n}=1"),
        "quest",
        under=100,
        past=3_000,
    ),
    "Characters in an expression": Probe(
        notation.LENGTH, "roll", lambda n: "roll 11" + "+1" * (n // 2 - 1)
    ),
    "Brackets inside one another": Probe(
        notation.NESTING, "brackets", lambda n: f"roll {'(' * n}d6{')' * n}"
    ),
    "Dice in an expression, before any are added": Probe(notation.DICE, "dice", "roll {n}d6"),
    "Sides of a die": Probe(notation.SIDES, "sides", "roll d{n} --odds"),
    "Share of a die's faces that explode, in percent": Probe(
        notation.EXPLODING_PERCENT, "explode", lambda n: f"roll d20x>={21 - n // 5}", past=95
    ),
    "A number in an expression": Probe(notation.NUMBER, "number", "roll d6+{n}"),
    "A total": Probe(notation.TOTAL, "total", lambda n: f"roll 1000000000*{n // 10**9}"),
    "Different totals": Probe(
        notation.TOTALS, "totals", lambda n: f"roll d{n // 1000 - 2}*1000+d1000 --odds"
    ),
    "Steps to work out an expression's odds": Probe(
        notation.WORK, "roll", "roll {n}d20dl1 --odds", under=100, past=1000
    ),
    "Steps to forecast one piece of long work": Probe(
        solver.MOST_WORK, "target", CARRIED + " --target {n}", under=60, past=2000
    ),
    "Cells in a sweep": Probe(
        axes.MOST_CELLS,
        "sweep",
        "quest advance --rank 0 --to 1 --csv --sweep earned=1..{n}",
    ),
    "Inputs in a sweep": Probe(
        sweeping.MOST_AXES,
        "sweep",
        lambda n: "quest check" + "".join(f" --sweep {one}" for one in SWEPT[:n]),
        past=len(SWEPT),
    ),
    "Sets of rules in a comparison": Probe(
        comparing.MOST_SIDES, "comparison", each(CHECK, "--compare half=down")
    ),
    "Panels in a chart": Probe(
        MOST_PANELS,
        "chart",
        "quest check --sweep pool=1,2 --sweep difficulty=1,2 --sweep lowered=1..{n} --plot a.svg",
        under=2,
        past=100,
    ),
    "Size of a house-rule file, in bytes": Probe(
        limits.HOUSE_RULES_BYTES, "house rules", lambda n: house("#" * n)
    ),
    "Levels of tables in a house-rule file": Probe(
        house_rules.DEEPEST,
        "levels",
        lambda n: house("[tables.quality]" if n == 2 else f"[tables{'.a' * n}]"),
        under=2,
    ),
    "Entries in one of its tables or lists": Probe(
        house_rules.MOST_ENTRIES,
        "tables.catalogue",
        lambda n: house("[tables.catalogue]" + "".join(f"\nc{one} = 1" for one in range(n))),
    ),
    "Size of an export to import, in MB": Probe(
        transfer.MOST_BYTES // MB, "export", lambda n: export(n * MB), under=0, past=1000
    ),
    "Size of a spreadsheet, in MB": Probe(
        cells.MOST_BYTES // MB,
        "file",
        lambda n: sheet("name\nIda\n" + (" " * 1023 + "\n") * (n * 1024 - 1)),
        "quest",
    ),
    "Rows in a spreadsheet": Probe(
        cells.MOST_ROWS,
        "rows",
        lambda n: sheet("name\n" + "".join(f"C{row}\n" for row in range(n))),
        "quest",
    ),
    "Columns in a spreadsheet": Probe(
        cells.MOST_COLUMNS,
        "columns",
        lambda n: sheet(f"{',' * (n - 1)}name\n{',' * (n - 1)}Ida"),
        "quest",
    ),
    "Filled cells in a spreadsheet": Probe(
        cells.MOST_VALUES, "cells", filled, "quest", under=5_000, past=99_000
    ),
    "Rows of titles above the headings": Probe(
        cells.MOST_TITLE_ROWS, "headings", lambda n: sheet("Party\n" * n + "name\nIda"), "quest"
    ),
    "Size of an xlsx file when unpacked, in MB": Probe(
        workbook.MOST_UNPACKED // MB,
        "workbook",
        lambda n: xlsx(padding=n * MB - 50_000),
        "quest",
        past=50,
    ),
    "Parts of an xlsx file": Probe(workbook.MOST_PARTS, "parts", lambda n: xlsx(parts=n), "quest"),
    "Cells from A1 to an xlsx sheet's last value": Probe(
        workbook.MOST_CELLS,
        "cells",
        lambda n: xlsx(far=f"A{n}" if n <= 10**6 else "ZZ1000000"),
        "quest",
        under=50_000,
        past=1_000_000_000,
    ),
    "Stored cells, values and formulas in an xlsx sheet": Probe(
        workbook.MOST_ELEMENTS, "cells", lambda n: xlsx(rows=n), "quest", under=10_000, past=10**6
    ),
    "Characters in a plan": Probe(
        reading.PLAN_CHARACTERS, "plan", lambda n: plan("[X] Rest".ljust(n)), "quest"
    ),
    "Lines in a plan": Probe(reading.PLAN_LINES, "plan", lambda n: plan("[X] Rest\n" * n), "quest"),
    "Rolls in a plan": Probe(
        picks.PLAN_ROLLS,
        "plan",
        lambda n: "resolve --seed 1 --yes " + saved(f"[X] Sums x{n // 2}\n[X] More sums x{n // 2}"),
        past=400,
        system="quest",
    ),
    "Difficulty of one roll": Probe(
        quest.HARDEST_ROLL, "difficulty", instead(CHECK, "--difficulty")
    ),
    "Difficulty of long work": Probe(
        quest.HIGHEST_DIFFICULTY,
        "difficulty",
        "quest invention --pool 200 --tier 1 --odds --difficulty {n}",
    ),
    "Tier": Probe(
        quest.HIGHEST_TIER, "tier", "quest invention --pool 8 --difficulty 2 --target 5 --tier {n}"
    ),
    "Experience": Probe(
        crafting.MOST_EXPERIENCE,
        "experience",
        "quest craft --pool 3 --difficulty 1 --experience {n}",
    ),
    "Uses of a trait": Probe(
        inventing.MOST_USES, "uses", "character add Ida --stat 'trait.Luck=+1, {n} uses'", "quest"
    ),
    "Kinds of work that a trait is for": Probe(
        limits.MODIFIERS,
        "trait",
        lambda n: f"character add Ida --stat 'trait.Luck=+1{', for art' * n}'",
        "quest",
    ),
    "Attributes and skills on a sheet": Probe(
        MOST_ENTRIES,
        "--stat",
        each("character add Ida", "--stat s{n}=1"),
        "quest",
        under=MOST_ENTRIES - 3,
        past=1000,
    ),
    "A device's rating": Probe(
        ratings.HIGHEST_RATING, "rating", instead(ATTEMPT, "--device", "'R {n}'")
    ),
    "Tech rating, either way from zero": Probe(
        ratings.HIGHEST_RATING, "tech", instead(ATTEMPT, "--tech")
    ),
    "Tech bonus, either way from zero": Probe(
        atwc.MOST_BONUS, "bonus", "atwc rating --intelligence 10 --bonus {n}"
    ),
    "Damage to a device": Probe(attempt.MOST_DAMAGE, "damage", ATTEMPT + " --damage {n}"),
    "Assistants": Probe(
        typed.MOST_ASSISTANTS, "assistant", each(CRAFT + " --odds", "--assistant 5")
    ),
    "Dice of all the assistants together": Probe(
        limits.POOL, "assistants", lambda n: CRAFT + f" --assistant {n // 4}" * 4, past=4000
    ),
    "Assistants' dice, times the different pools that they help": Probe(
        crafter.MOST_TEAMWORK,
        "assist",
        lambda n: each(CRAFT + " --assistant 1000", "--roll-modifier '{n}: +{n}'")(n // 1000 - 1),
    ),
    "Rolls ahead with Willpower or a roll modifier": Probe(
        crafter.MOST_PLANNED, "roll", CRAFT + " --odds --roll-modifier '{n}: +1'"
    ),
    "Rolls made so far": Probe(
        typed.MOST_ROLLS, "rolls", CRAFT + " --ruling roll_limit=none --rolls {n}"
    ),
    "Size, if a house rule extends the table": Probe(
        nwod.LARGEST_SIZE,
        "sizes",
        lambda n: (
            f"{instead(CRAFT, '--size', n)} --house-rules " + saved(f"tables.sizes.6 = [17, {n}]")
        ),
    ),
    "Dots": Probe(nwod.MOST_DOTS, "crafts", instead(CRAFT, "--crafts")),
    "Traits on a sheet": Probe(
        MOST_TRAITS, "--stat", each("character add Ida", "--stat s{n}=1"), "nwod"
    ),
    "Components of a machine": Probe(
        component.MOST_COMPONENTS,
        "component",
        each(MACHINE + " --odds", "--component 'Part {n}: simple, size 1'"),
    ),
    "Lengths of time in a machine's forecast": Probe(
        schedule.MOST_TICKS,
        "machine",
        MACHINE + " --odds --ruling roll_limit=none --modifier=-6 --component 'A: simple, size 1'"
        " --component 'B: simple, size 1, x{n}' --modifier +1",
        under=101,
        past=1989,
    ),
    "Dice rolled, if a house rule raises the ten": Probe(
        MOST_DICE,
        "most_dice",
        lambda n: "reign check --pool 30 --odds --house-rules " + saved(f"tables.most_dice = {n}"),
    ),
    "Points of one option": Probe(designing.MOST_POINTS, "hp", "reign design --hp {n}"),
    "Movement, in feet": Probe(designing.MOST_FEET, "movement", "reign design --movement {n}"),
    "Snags": Probe(
        building.MOST_SNAGS,
        "snags",
        "reign build --pool 5 --complexity 9 --familiarity first --snags {n}",
    ),
    "Stats and skills on a sheet": Probe(
        reign.MOST_STATS, "--stat", each("character add Ida", "--stat s{n}=1"), "reign", past=1000
    ),
    "Dice in a stat": Probe(
        reign.MOST_DICE_A_STAT, "knowledge", "character add Ida --stat knowledge={n}", "reign"
    ),
    "Devices of one kind": Probe(
        MOST_DEVICES,
        "quantity",
        "add device Lock --stat complexity=1 --stat height=1 --stat quantity={n}",
        "reign",
    ),
    "Ability score": Probe(
        tables.HIGHEST_SCORE, "dex", instead(VOLLEY, "--dex") + " --target 'A, AC 9, 9 ft'"
    ),
    "Character level, if a house rule extends the table": Probe(
        tables.HIGHEST_LEVEL,
        "defense",
        lambda n: (
            f"ironkingdoms proficiency --level rogue={n} --house-rules "
            + saved(
                "".join(
                    f"tables.progressions.{one}.defense = {[1] * n}\n"
                    for one in ("weak", "intermediate", "strong")
                )
            )
        ),
        past=300,
    ),
    "Matrices, if a house rule extends the table": Probe(
        tables.MOST_MATRICES,
        "fees",
        lambda n: (
            f"ironkingdoms matrix --count {n} --house-rules "
            + saved(f"tables.matrix.fees = {[0] * n}")
        ),
    ),
    "Ranks in a skill": Probe(
        character.MOST_RANKS, "skill", "ironkingdoms feats --level rogue=1 --skill Bluff={n}"
    ),
    "Feats, skills or plates": Probe(
        character.MOST_ENTRIES,
        "plate",
        each("ironkingdoms matrix --count 1", "--plate Timer"),
        under=1,
    ),
    "Attack bonus, AC or a check's bonus, either way from zero": Probe(
        tables.MOST_BONUS, "attack", instead(SHOT, "--attack")
    ),
    "Hit points": Probe(gunfire.MOST_HP, "hp", instead(SHOOTOUT, "--first.hp") + " --odds "),
    "`--rounds`": Probe(gunfire.MOST_ROUNDS, "rounds", SHOOTOUT + " --odds --rounds {n}"),
    "One roll of a weapon's damage": Probe(
        weapons.MOST_DAMAGE, "damage", instead(SHOT, "--damage", "d{n}") + " --odds"
    ),
    "Critical multiplier": Probe(weapons.MOST_MULTIPLIER, "multiplier", SHOT + " --multiplier {n}"),
    "Range, in feet": Probe(tables.MOST_FEET, "range", SHOT + " --increment 10000 --range {n}"),
    "Shots loaded": Probe(
        weapons.MOST_LOADED, "loaded", "ironkingdoms overwatch --dex 18 --loaded {n}"
    ),
    "Targets of a volley": Probe(
        overwatch.MOST_TARGETS, "target", each(VOLLEY, "--target 'Scout {n}, AC 15, 10 ft'")
    ),
    "Kinds of penetration, with those of house rules": Probe(
        tables.MOST_CALIBRES,
        "penetration",
        lambda n: (
            "ironkingdoms armor --level rogue=4 --dex 14 --house-rules "
            + saved(
                "".join(
                    f"tables.penetration.p{one} = {{ label = 'P{one}', armor = [] }}\n"
                    for one in range(n - 3)
                )
            )
        ),
    ),
    "Price of a plate, in gp": Probe(
        tables.MOST_GOLD, "Identifier", "ironkingdoms matrix --count 1 --plate Identifier={n}"
    ),
}

# Rows that no quick command reaches. Each has a test of its own.
OTHERS = {
    "Investments in a strategy, and boosts": choices.MOST_CHOICES,
    "States of a strategy": decisions.MOST_STATES,
    "States of a strategy, progress and time aside": decisions.MOST_SITUATIONS,
    "Moves that a strategy weighs": decisions.MOST_DECISIONS,
    "Numbers in a strategy's tables": moves.MOST_CELLS,
    "Steps to solve a strategy": limits.RACE_WORK,
    "Results of one group of dice in a forecast": notation.ROWS,
    "Levels of sub-votes, or of quotes, spoilers and strike-outs inside one another": (
        markup.PLAN_LEVELS
    ),
    "Requests of one character that wait": requests.MOST_WAITING,
    "Characters in what one request holds": requests.LONGEST,
    "Rounds to reload": weapons.LONGEST_RELOAD,
    "Turns rolled by one command; the work is then `unfinished`": limits.TURNS_A_ROLL,
    "Rolls of a project at once, with `times`": limits.ROLLS_A_SERIES,
    "Branches of one roll's forecast": branches.MOST_BRANCHES,
    "States carried from turn to turn": moves.MOST_STATES,
    "Steps for a whole forecast, sweep, search, comparison or advice": limits.WORK_BUDGET,
    "Steps to combine a machine's components": schedule.MOST_WORK,
}

WEB = {
    "Size of a request, in MB": guard.BODY_BYTES // MB,
    "Size of the game master's request, such as an upload, in MB": guard.GAME_MASTER_BODY_BYTES
    // MB,
    "Fields in a form": submitted.MOST_FIELDS,
    "Reads from one address in a burst": guard.BURST,
    "Reads from one address each second after that": guard.A_SECOND,
    "Reads that one write counts as": guard.WRITE_COST,
    "Seconds of work for one request": int(worker_pool.SECONDS),
    "Campaigns' forecasts waiting at once": worker_pool.MOST_WAITING,
    "Calculators waiting at once, or questions to the lab": (
        worker_pool.MOST_WAITING_WITHOUT_A_LINK
    ),
    "Live pages open at once": events.MOST_STREAMS,
    "Live pages open at one address": events.MOST_STREAMS_AN_ADDRESS,
    "Events in one page of the API's log": LONGEST_PAGE,
    "Cells in a sweep in the browser": questions.MOST_CELLS,
    "Lines in a plan in the browser": plans.MOST_LINES,
    "Steps of a duel fought in the browser without a campaign": duel.MOST_STEPS,
    "Minutes for which a code can claim a channel": channels.CODE_MINUTES,
    "Messages in one answer, past which it is attached": messages.MOST_MESSAGES,
    "Events due that are posted one by one, past which the older are attached": (
        relay.MOST_POSTED_SINGLY
    ),
}
