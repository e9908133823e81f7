"""Lines that give an option, such as Willpower, to the roll above them."""

from gearwright.core.errors import BadInput
from gearwright.votes.matching import MOST_SUGGESTED, Matcher
from gearwright.votes.picks import OPTION, Pick, Reading
from gearwright.votes.tree import Vote
from gearwright.votes.vocabulary import only_sorts, words


def read(vote: Vote, own: Reading, roll: Vote, pick: Pick, matcher: Matcher) -> Reading:
    """A line's `own` reading, with what it may do to the `pick` of the earlier line `roll`."""
    option = None if own.sure else _as_option(vote, roll, pick, matcher)
    if option and own.doubt:
        return Reading((*option.picks, *own.picks)[:MOST_SUGGESTED], own.doubt)
    return option or own


def _as_option(vote: Vote, roll: Vote, pick: Pick, matcher: Matcher) -> Reading | None:
    if not vote.stands or vote.is_title:
        return None
    options, line = matcher.options(matcher.thing(pick)), words(vote.written)
    switch, above = options.switch(line), vote.ancestors
    named, rest = matcher.characters(line)
    others = [name for name in named if name != (pick.by or matcher.owner(pick))]
    if roll in above or (vote.role == "prose" and vote.depth > roll.depth):
        # A character alone is a question about the roll's own line.
        if not (options.touched(line) or (others and not only_sorts(rest))):
            return None
    elif not (switch or (options.switches_in(line) and "spend" in line)):
        return None
    doubt = ""
    if not switch or vote.tasks or vote.children:
        doubt = f"It may change how {pick.name} is rolled."
    elif vote.parent is not roll or vote.headings != roll.headings:
        doubt = f"It is not a sub-vote of {pick.name}, but names one of its options."
    elif vote.unclear or vote.mark == "ranked":
        doubt = vote.unclear or f"It is marked [{vote.marker}], not [X]."
    elif pick.times > 1:
        doubt = f"It does not say whether it is for each of the {pick.times} rolls."
    names = list(dict.fromkeys([switch] if switch else options.guesses(line, others)))
    return Reading(tuple(Pick(name, OPTION, times=0) for name in names[:MOST_SUGGESTED]), doubt)


def corrected(given: Pick | str, roll: Pick | None, matcher: Matcher) -> Pick | None:
    """The option of `roll` that a correction gives, or None if it is not one."""
    options = matcher.options(matcher.thing(roll)) if roll else None
    if isinstance(given, Pick):
        if given.kind != OPTION:
            return None
        text = given.name
    else:
        text = given.strip().removeprefix(f"{OPTION} ")
        if matcher.is_name(given) or not (options and ("=" in text or options.has(text))):
            return None
    if options is None:
        raise BadInput("An option needs a line above it that is rolled.")
    return Pick(options.checked(text), OPTION, times=0)
