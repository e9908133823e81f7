"""A post as a tree of votes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gearwright.votes.figures import Figure
from gearwright.votes.vocabulary import Words, words

# "ranked" is any other box: a rank, a score, a count. "" has no box.
Mark = Literal["for", "against", "ranked", ""]
# "prose" has no box, in a post that has boxes. "tally" is a counter's or a ballot's own line.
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
    # Whether its count is a number with no word beside it.
    bare: bool = False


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
    # Why it lost or is tied, in a sentence. A `rival` heads an option that is still in question.
    lost: str = ""
    tied: str = ""
    won: bool = False
    rival: bool = False
    # What `text` was before its `figures` were taken out of it.
    decorated: str = ""
    figures: tuple[Figure, ...] = ()
    # Whether `text` is just the name of a project or an action, whatever its words may suggest.
    is_name: bool = False
    parent: "Vote | None" = field(default=None, repr=False)
    children: list["Vote"] = field(default_factory=list, repr=False)
    # Lines such as "Workshop:" that it comes after without being their sub-vote.
    headings: tuple["Vote", ...] = field(default=(), repr=False)

    @cached_property
    def words(self) -> Words:
        return words(self.text)

    @property
    def written(self) -> str:
        return self.decorated or self.text

    @property
    def task(self) -> Words:
        return words(self.tasks[0] if self.tasks else self.section)

    @property
    def stands(self) -> bool:
        """Whether it is the poster's own word: not unticked, struck out, quoted or outvoted."""
        withdrawn = self.struck or self.mark == "against" or self.lost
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
