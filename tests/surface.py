"""Lists all that programs may rely on. Run it to add what is new to surface.txt.

A name is listed only if a user doc shows it, and what many commands share is listed once.
"""

import inspect
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import click
from reference import commands

import gearwright
from gearwright import Campaign, Roll, quest
from gearwright.commands.base import commands as declared
from gearwright.core.fields import fields_of
from gearwright.engine import DiceRule
from gearwright.systems import ALIASES, SYSTEMS, load
from gearwright.web.app import create_app
from gearwright.web.site import Site

RECORD = Path(__file__).with_name("surface.txt")
CAMPAIGN = [
    "add", "add_character", "amend", "backup", "close", "command", "create", "example", "export",
    "export_table", "hand", "import_", "import_table", "log", "odds", "once", "open", "plan",
    "players", "post", "publish", "rename", "resolve", "restore", "retire", "reveal", "roll",
    "roll_action", "rule", "save_action", "set", "show", "start", "status", "transaction", "turn",
    "undo", "use_house_rules", "verify", "work", "seat", "requests", "approve", "decline",
    "withdraw", "choose", "add_stock", "stock", "spend", "gain", "salvage", "ballot", "strategy",
    "use_system",
]  # fmt: skip
# The command whose fields each of these methods takes as keyword arguments, if not its namesake.
METHODS = {
    "add_character": "add", "command": "system command", "import_table": "catalogue import",
    "odds": "rule odds", "roll": "rule roll", "roll_action": "action roll", "start": "rule start",
    "save_action": "action save", "use_house_rules": "house-rules use", "use_system": "system use",
    "add_stock": "stock add", "spend": "stock spend", "gain": "stock gain",
    "salvage": "stock salvage",
}  # fmt: skip
FOR_DEVELOPERS = {"architecture.md", "contributing.md", "adding-a-system.md"}
INTERNAL_ARGUMENTS = {"self", "watcher"}
# Keys whose values have a fixed shape, wherever they stand.
SHAPES = {"steps", "dice", "parts", "sections", "choices", "duration", "rows", "lines", "cases"}


def signature(name, function):
    """A line for each argument. One that can be given by position keeps its position."""
    yield f"python {name}"
    if not callable(function):
        return
    own = [
        p
        for p in inspect.signature(function).parameters.values()
        if p.name not in INTERNAL_ARGUMENTS
    ]
    for n, parameter in enumerate(own, 1):
        if parameter.kind is parameter.KEYWORD_ONLY:
            yield f"python {name}({parameter.name}=)"
        elif parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"python {name}({n}: {parameter.name})"


def library():
    for name in gearwright.__all__:
        exported = getattr(gearwright, name)
        yield from signature(name, exported if inspect.isfunction(exported) else None)
    for name in CAMPAIGN:
        method = getattr(Campaign, name)
        yield from signature(f"Campaign.{name}", method)
        if callable(method) and "options" in inspect.signature(method).parameters:
            fields = fields_of(declared()[METHODS.get(name, name)])
            yield from (f"python Campaign.{name}({f.name}=)" for f in fields if not f.positional)
    for name in ("roll", "odds", "unmet", "changed"):
        yield from signature(f"rule.{name}", getattr(DiceRule, name))
    for system in SYSTEMS:
        module = getattr(gearwright, system)
        for name in module.__all__:
            rule = getattr(module, name)
            # A rule's other keyword arguments follow from its flags, which are listed.
            yield f"python {system}.{name}"
            for field in (field for field in fields_of(rule) if field.repeatable):
                yield f"python {system}.{name}({field.name}=)"
            for outcome in getattr(rule, "outcomes", ()):
                yield f"outcome {system} {rule.command}: {outcome}"


def flags(parameters):
    options = (one for one in parameters if isinstance(one, click.Option) and not one.hidden)
    return {flag for one in options for flag in one.opts + one.secondary_opts}


def shared_once(prefix, groups):
    """Lines for groups of things. What all the things of a group have stands under its name."""
    for group, things in groups.items():
        shared = set.intersection(*things.values()) if len(things) > 1 else set()
        yield from (f"{prefix} (every {group}) {part}" for part in shared)
        for name, own in things.items():
            yield from (f"{prefix} {name} {part}".strip() for part in {"", *own - shared})


def command_line():
    yield from (f"command {alias}" for alias in ALIASES)
    groups = defaultdict(dict)
    for name, command in commands():
        own = flags(command.params)
        kind = "rule with dice" if "--odds" in own else "rule" if "--sweep" in own else "report"
        kind = "entry" if kind == "report" and "--note" in own else kind
        groups[kind if "--format" in own else name][name] = own
    for system in SYSTEMS:
        for name in ("work", "action roll"):
            own = flags(dict(commands())[name].input_options(load(system)))
            groups[name, system][f"{name} ({system})"] = own
    yield from shared_once("command", groups)


def keys(name, data):
    for key, value in data.items():
        yield f"json {name}: {key}"
        for inner in (value if isinstance(value, list) else [value]) if key in SHAPES else ():
            if isinstance(inner, dict):
                yield from keys(key, inner)


def rules():
    groups = {"result": defaultdict(set), "forecast": defaultdict(set)}
    for system, rule in [*((s, r) for s in SYSTEMS for r in load(s).rules), ("", Roll)]:
        name = f"{system} {rule.command}".strip()
        for work in (rule(**example) for example in rule.examples):
            rolls = isinstance(work, DiceRule)
            reports = {("result", name): work.roll(seed=1) if rolls else work.result()}
            reports |= {("forecast", f"{name} --odds"): work.odds()} if rolls else {}
            for (group, called), report in reports.items():
                groups[group][f"{called}:"] |= report.to_json().keys()
                yield from (line for line in keys("", report.to_json()) if line[:6] != "json :")
    yield from shared_once("json", groups)
    for system in SYSTEMS:
        game = load(system).game
        yield from (
            f"ruling {system} {r.name}={value}" for r in game.rulings for value in r.readings
        )
        yield from (f"table {system} {name}" for name in game.tables.model_fields)


def lab():
    work = quest.Invention(pool=8, difficulty=2, tier=2)
    yield from keys("--sweep", gearwright.sweep(work, pool=[8], within=9).to_json())
    yield from keys("--solve", gearwright.solve(work, "pool", chance=0.5, within=9).to_json())
    yield from keys("--compare", gearwright.compare(work).to_json())
    yield from keys("--advise", gearwright.advise(work).to_json())


def campaigns(folder):
    for system in SYSTEMS:
        with Campaign.example(folder / system, system=system) as campaign:
            plan = campaign.plan("[X] Rest")
            reports = {"status": campaign.status(), "log": campaign.log(), "post": campaign.post()}
            reports |= {"verify": campaign.verify(), "resolve --preview": plan}
            reports |= {"entry": campaign.log().events[0]}
            for name, report in reports.items():
                yield from keys(name, report.to_json())
            for kind, cards in campaign.status().things.items():
                for card in cards:
                    yield from keys(f"show ({system} {kind})", card.to_json())


def routes(folder):
    for path, methods in create_app(Site(folder)).openapi()["paths"].items():
        path = re.sub(r"/(systems|rules|commands)/[\w{}]+", r"/\1/NAME", path)
        for method, operation in methods.items():
            yield f"route {method.upper()} {path}"
            for parameter in operation.get("parameters", ()):
                if parameter["name"] in ("as_player", "idempotency-key"):
                    yield f"route (every {method.upper()}) {parameter['name']}"
                elif parameter["in"] != "path":
                    yield f"route {method.upper()} {path} {parameter['name']}"


def documented(lines):
    """Those whose last name stands in a user doc."""
    top = Path(__file__).parent.parent
    pages = [
        top / "README.md",
        *(p for p in top.glob("docs/**/*.md") if p.name not in FOR_DEVELOPERS),
    ]
    text = "".join(page.read_text("utf-8") for page in pages)
    words = {word.casefold() for word in re.findall(r"[\w-]+", text)}
    return {line for line in lines if re.findall(r"[\w-]+", line)[-1].casefold() in words}


def surface():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        return {
            *library(),
            *command_line(),
            *rules(),
            *lab(),
            *campaigns(folder),
            *routes(folder / "web"),
        }


def recorded():
    return set(RECORD.read_text("utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text(
        "".join(f"{line}\n" for line in sorted(recorded() | documented(surface()))), "utf-8"
    )
