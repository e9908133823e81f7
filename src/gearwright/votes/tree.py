"""A post as a tree of votes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gearwright.votes.vocabulary import Words, words

# "ranked" is any other box: a rank, a score, a count. "" has no box.
Mark = Literal["for", "against", "ranked", ""]
# "prose" has no box, in a post that has boxes. "tally" is a vote counter's own line.
Role = Literal["vote", "prose", "tally", "voter"]

_TITLE = re.compile(
    r"\W*(?:(?:base |proposed )?plan\b(?!(?-i: (?:to|for|on|how|a|an|the|out)\b))"
    r"|(?:\w+ )?\w+['’]s? plan\b(?:$| ?[:(]))",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Candidate:
    """The votes that a tally counts as one. `standing` is its support, score or rank, as given."""

    count: int | None = None
    standing: str = ""


@dataclass(eq=False)
class Vote:
    """One line of a post, numbered from 1. `depth` counts its dashes and indents."""

    text: str
    number: int = 0
    role: Role = "vote"
    mark: Mark = ""
    # What is in its box, such as "X", "12" or "+9/-2".
    marker: str = ""
    depth: int = 0
    # Those of `[X][Task]` and `[Task][X]`.
    tasks: tuple[str, ...] = ()
    struck: bool = False
    # The kind of quote or spoiler that it is in.
    aside: str = ""
    # Why it cannot be told whether the line counts.
    unclear: str = ""
    after_gap: bool = False
    bold: bool = False
    # Whether all of its text is a link, as a voter's name is.
    linked: bool = False
    # In a tally, the `Task:` that it is listed under, and what it is counted with.
    section: str = ""
    candidate: Candidate | None = None
    parent: "Vote | None" = field(default=None, repr=False)
    children: list["Vote"] = field(default_factory=list, repr=False)
    # Lines such as "Workshop:" that it comes after without being their sub-vote.
    headings: tuple["Vote", ...] = field(default=(), repr=False)

    @cached_property
    def words(self) -> Words:
        return words(self.text)

    @property
    def stands(self) -> bool:
        """Whether it is the poster's own word: not unticked, struck out, quoted or a tally's."""
        withdrawn = self.struck or self.mark == "against"
        return self.role in ("vote", "prose") and not (withdrawn or self.aside)

    @cached_property
    def is_title(self) -> bool:
        """Whether it names a plan: "Plan Brass", or "Ann's plan"."""
        return self.parent is None and bool(_TITLE.match(self.text))

    @property
    def ancestors(self) -> list["Vote"]:
        """The votes that it is under, nearest first."""
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @property
    def root(self) -> "Vote":
        return self.parent.root if self.parent else self

    @property
    def descendants(self) -> Iterator["Vote"]:
        for child in self.children:
            yield child
            yield from child.descendants
