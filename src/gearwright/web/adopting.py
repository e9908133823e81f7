"""What can be adopted from a lab's answer: inputs for the work, or rules for a campaign."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from fastapi import Request

from gearwright.commands.campaign import Campaign
from gearwright.core.errors import GearwrightError
from gearwright.core.house_rules import HouseRules
from gearwright.core.rulebook import Game
from gearwright.lab.advising import Advice
from gearwright.lab.comparing import RulingsThatMatter
from gearwright.lab.solving import Solution
from gearwright.lab.starter import starter
from gearwright.web.site import site_of


@dataclass(frozen=True)
class Proposal:
    """A change to the work's `inputs`, or else to the rules. Later `files` beat earlier."""

    words: str
    inputs: Mapping[str, Any] = field(default_factory=dict)
    rulings: Mapping[str, str] = field(default_factory=dict)
    files: tuple[str, ...] = ()

    def over(self, house: HouseRules | None) -> HouseRules:
        house = house or HouseRules()
        for text in self.files:
            house = HouseRules.parse(text.encode()).over(house)
        return HouseRules(rulings=dict(self.rulings)).over(house)


def proposed_by(report: object) -> Iterator[Proposal]:
    if isinstance(report, Solution) and report.solution is not None:
        yield Proposal(f"{report.label} {report.solution}", {report.name: report.solution})
    elif isinstance(report, Advice):
        yield from (Proposal(tip.label, tip.changes) for tip in report.rows[:1] if tip.helps)
    elif isinstance(report, RulingsThatMatter):
        for row in report.rows[1:]:
            rulings = {name.partition(".")[2]: str(one) for name, one in row.inputs.items()}
            yield Proposal(row.label, rulings=rulings)


def in_words(game: Game[Any], rulings: Mapping[str, str], *, tables: bool = False) -> str:
    named = [game.ruling(name).in_words(one) for name, one in rulings.items()]
    return "; ".join([*named, *(["The house rules that you pasted"] if tables else [])])


def changed_by(campaign: Campaign, proposal: Proposal) -> bool:
    game, book = campaign.system.game, campaign.rulebook
    return starter(game, game.rulebook(house_rules=proposal.over(book.house_rules))) != starter(
        game, book
    )


def open_to_adopt(
    request: Request, game: Game[Any] | None, proposals: list[Proposal]
) -> Iterator[tuple[str, str, Proposal]]:
    """Each proposal with the address and name of each campaign whose rules it would change."""
    site = site_of(request)
    if not (proposals and game and site.is_game_master(request)):
        return
    for slug, path in site.campaigns.files().items():
        with suppress(GearwrightError), Campaign.open(path) as campaign:
            if campaign.system.game is game:
                yield from [(slug, campaign.name, p) for p in proposals if changed_by(campaign, p)]
