"""Renders any report as BBCode, Markdown or Discord messages."""

from collections.abc import Iterator

from gearwright.core.names import pick
from gearwright.publish import bbcode, discord, layout, markdown
from gearwright.publish.blocks import Block

FORMATS = {"bbcode": bbcode.render, "markdown": markdown.render, "discord": discord.render}


def render(report: object, format: str, *, with_secrets: bool = False) -> str:
    blocks = layout.blocks(report) if with_secrets else _blocks(report)
    return FORMATS[pick(format, FORMATS, "format", "format")](blocks)


def messages(report: object, format: str) -> list[str]:
    """What to paste, a message at a time. Only Discord can need more than one."""
    if pick(format, FORMATS, "format", "format") == "discord":
        return discord.messages(_blocks(report))
    return [render(report, format)]


def _blocks(report: object) -> Iterator[Block]:
    # A roll is pasted for players to read, so it must not carry the game master's figures.
    return layout.blocks(getattr(report, "for_players", None) or report)
