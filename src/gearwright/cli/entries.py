"""The NAME=VALUE words that give a system file's inputs."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import click

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.fields import ENTRIES, InputField
from gearwright.core.inputs import Raw, refuse_repeats
from gearwright.core.names import match, nearest
from gearwright.core.wording import listed, plain, quoted

_PAIR = re.compile(r"\s*([\w -]+?)\s*=(.*)", re.DOTALL)


class Entries(click.Argument):
    """A command can have one list of words, so any others go to the input `otherwise`."""

    def __init__(self, fields: Sequence[InputField], otherwise: str = "") -> None:
        super().__init__(["entries"], nargs=-1, metavar="[NAME=VALUE]...")
        self.fields, self.otherwise = fields, otherwise

    def typed(self, words: Sequence[str]) -> Raw:
        if not self.otherwise:
            words = _joined(words)
            self._refuse_flags(words)
        found = [_PAIR.fullmatch(word) for word in words]
        if self.otherwise and not all(found):
            return {self.otherwise: " ".join(words)}
        if faulty := [word for word, pair in zip(words, found, strict=True) if not pair]:
            like = f"{self.fields[0].short_name}=3"
            raise BadInput([f"Write {quoted(word)} as NAME=VALUE, like {like}." for word in faulty])
        pairs = [(pair[1], pair[2]) for pair in found if pair]
        refuse_repeats(name for name, _ in pairs)
        return {ENTRIES: dict(pairs)} if pairs else {}

    def _refuse_flags(self, words: Sequence[str]) -> None:
        """A command that takes such words is also handed the flags that it does not know."""
        for word, after in zip(words, [*words[1:], ""], strict=False):
            if not word.startswith("--"):
                continue
            flag, _, value = word.partition("=")
            if name := match(flag[2:], (field.short_name for field in self.fields)):
                like = f"{name}={plain(value or after)[: limits.NAME] or 3}"
                raise BadInput(f"Write {quoted(flag)} as NAME=VALUE, like {like}.")
            context = click.get_current_context()
            flags = [one for parameter in context.command.params for one in parameter.opts]
            close = nearest(flag, (one for one in flags if one.startswith("--")))
            raise click.NoSuchOption(plain(flag[: limits.NAME]), possibilities=close, ctx=context)

    def help_rows(self) -> list[tuple[str, str]]:
        return [
            (f"{field.short_name}={'WORD' if field.choices else 'N'}", _help(field))
            for field in self.fields
        ]

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        names = (f"{field.short_name}=" for field in self.fields)
        return [CompletionItem(name) for name in names if name.startswith(incomplete)]


def _joined(words: Sequence[str]) -> list[str]:
    """A shell makes three words of `skill = 3`."""
    joined: list[str] = []
    for word in words:
        open_ended = bool(joined) and joined[-1].endswith("=") and "=" not in word
        if open_ended or (joined and word.startswith("=")):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _help(field: InputField) -> str:
    wide = (field.most or 0) >= limits.FILE_TARGET
    remarks = [
        listed(field.choices, "or"),
        "" if field.least is None or wide else f"{field.least:,} to {field.most:,}",
        "required" if field.required else "",
        "" if field.default is None else f"default {field.default}",
    ]
    return with_remarks(field, remarks)


def with_remarks(field: InputField, remarks: Iterable[str]) -> str:
    """A field's help, followed in brackets by those remarks that are not empty."""
    remark = "; ".join(filter(None, remarks))
    return f"{field.help}  [{remark}]".strip() if remark else field.help
