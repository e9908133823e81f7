"""The command line. It holds no rules."""

import io
import os
import re
import sys
from collections.abc import Sequence

import click

from gearwright.cli.root import root
from gearwright.core.errors import GearwrightError
from gearwright.core.wording import plain


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would otherwise get a code page that lacks the bars and the arrows.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows, Click would take ??? for a file pattern and $5 for a variable, even in quotes.
        status = root.main(
            arguments, prog_name="gearwright", standalone_mode=False, windows_expand_args=False
        )
        sys.stdout.flush()
    except GearwrightError as error:
        *others, last = [problem.text for problem in error.problems] or [""]
        _complain([*others, f"{last} Try: gearwright {error.command}" if error.command else last])
        return error.exit_status
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = [f"See '{context.command_path} --help'."] if context else []
        message = " ".join(error.format_message().split())
        ended = message if message.rstrip(")").endswith((".", "?")) else f"{message}."
        _complain([" ".join([ended, *hint])])
        return 2
    except click.Abort:
        click.echo("Stopped. Nothing was changed.", err=True)
        return 130
    except OSError as error:
        # Python would fail again when it flushes the same output on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        _complain([f"Could not finish writing: {error.strerror or error}."])
        return 1
    return status if isinstance(status, int) else 0


def _complain(problems: Sequence[str]) -> None:
    # Text from the user is repeated in these messages, so each line is made plain, and short.
    problems = [re.sub(r"(\S{300})\S{20,}(\S\S)", r"\1…\2", problem) for problem in problems]
    texts = ["\n  ".join(map(plain, problem.splitlines())) for problem in problems]
    body = f" {texts[0]}" if len(texts) == 1 else "".join(f"\n  - {text}" for text in texts)
    colour = False if os.environ.get("NO_COLOR") else None
    click.echo(click.style("Error:", fg="red", bold=True) + body, err=True, color=colour)
