"""Makes docs/reference.md from the commands themselves. Run it with `make reference`."""

import inspect
from pathlib import Path

import click

from gearwright.cli.root import root

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
# An option that this many commands word alike is described once.
COMMON = 5
HEAD = """# Command reference

Made from the commands themselves by `make reference`; `--help` gives the same.

| Exit status | When |
| --- | --- |
| 0 | Done, a failed roll too. |
| 1 | The campaign file cannot be read or written, is not a campaign, or is newer. |
| 2 | Bad input: a value outside its range or table, a faulty file, or past a [limit](limits.md). |
| 3 | Valid input that misses a requirement of the rules, or is not permitted. |

Errors go to standard error. `NO_COLOR` turns colour off, and a pipe gets none. The keys of `--json`
are in the [library reference](library.md#results).
"""


def commands(group=root, path=()):
    """Every command, by the words that run it."""
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def option_rows(parameters, context):
    rows = (p.get_help_record(context) for p in parameters if isinstance(p, click.Option))
    return [(flag, " ".join(words.split())) for flag, words in filter(None, rows)]


def table(rows):
    cells = [(f"`{flag}`", words) for flag, words in rows]
    lines = ["| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in cells]
    return ["| Option | Meaning |", "| --- | --- |", *lines, ""] if lines else []


def page():

    from gearwright.systems import SYSTEMS, load

    every = dict(commands())
    rows = {name: option_rows(c.params, click.Context(c)) for name, c in every.items()}
    used = [row for own in rows.values() for row in own]
    systems_of = {row: {n.split()[0] for n, own in rows.items() if row in own} for row in set(used)}
    common = [r for r in dict.fromkeys(used) if used.count(r) >= COMMON and len(systems_of[r]) > 2]
    lines = [HEAD, "## Options that many commands share", "", *table(common)]
    for name, command in every.items():
        context = click.Context(command)
        arguments = [
            p.make_metavar(context) for p in command.params if isinstance(p, click.Argument)
        ]
        lines += [f"## {' '.join([name, *arguments])}", "", inspect.cleandoc(command.help), ""]
        lines += table(row for row in rows[name] if row not in common)
        if shared := [
            f"`{flag.split()[0]}`" for flag, words in rows[name] if (flag, words) in common
        ]:
            lines += [f"Also {', '.join(shared)}.", ""]
        lines += ["```sh", *(f"gearwright {example}" for example in command.examples), "```", ""]
        if name == "action roll":
            lines += table(option_rows(command.input_options(load("quest")), context))
        for system in SYSTEMS if name == "work" else ():
            if more := option_rows(command.input_options(load(system)), context):
                lines += [f"With the system `{system}`:", "", *table(more)]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
