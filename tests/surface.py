"""Lists all that programs may rely on. Run it to add what is new to surface.txt."""

import inspect
import tempfile
from pathlib import Path

import click
from reference import commands

import gearwright
from gearwright import Campaign, Roll, quest
from gearwright.cli.root import root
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
    "undo", "use_house_rules", "verify", "work",
]  # fmt: skip
INTERNAL_ARGUMENTS = {"self", "ask", "watcher"}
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
        yield from signature(f"Campaign.{name}", getattr(Campaign, name))
    for name in ("roll", "odds", "unmet", "changed"):
        yield from signature(f"rule.{name}", getattr(DiceRule, name))
    for system in SYSTEMS:
        module = getattr(gearwright, system)
        for name in module.__all__:
            rule = getattr(module, name)
            yield from (f"python {system}.{name}({field.name}=)" for field in fields_of(rule))
            for outcome in getattr(rule, "outcomes", ()):
                yield f"outcome {system} {rule.command}: {outcome}"


def flags(name, parameters):
    yield f"command {name}"
    for parameter in parameters:
        if isinstance(parameter, click.Option) and not parameter.hidden:
            yield from (
                f"command {name} {flag}" for flag in parameter.opts + parameter.secondary_opts
            )


def command_line():
    yield from (f"command {alias}" for alias in ALIASES)
    for name, command in commands():
        yield from flags(name, command.params)
    for system in SYSTEMS:
        yield from flags(
            f"work ({system})", root.get_command(None, "work").input_options(load(system))
        )


def keys(name, data):
    for key, value in data.items():
        yield f"json {name}: {key}"
        for inner in (value if isinstance(value, list) else [value]) if key in SHAPES else ():
            if isinstance(inner, dict):
                yield from keys(key, inner)


def rules():
    for system, rule in [*((s, r) for s in SYSTEMS for r in load(s).rules), ("", Roll)]:
        name = f"{system} {rule.command}".strip()
        for work in (rule(**example) for example in rule.examples):
            if isinstance(work, DiceRule):
                yield from keys(name, work.roll(seed=1).to_json())
                yield from keys(f"{name} --odds", work.odds().to_json())
            else:
                yield from keys(name, work.result().to_json())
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
        for method, operation in methods.items():
            yield f"route {method.upper()} {path}"
            for parameter in operation.get("parameters", ()):
                if parameter["in"] != "path":
                    yield f"route {method.upper()} {path} {parameter['name']}"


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
    RECORD.write_text("".join(f"{line}\n" for line in sorted(recorded() | surface())), "utf-8")
