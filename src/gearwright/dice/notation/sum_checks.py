"""Options of one group of dice that a reader may take to apply to a whole sum or total."""

from typing import NoReturn

from gearwright.dice.notation.syntax import (
    Compare,
    Dice,
    Formula,
    Misread,
    Negative,
    Option,
    Place,
    Sum,
    known,
    walk,
)


class Doubtful(Misread):
    """With brackets around `group`, the option would plainly belong to that group alone."""

    group: Place


def _refuse(text: str, dice: Dice, option: Option, reason: str) -> NoReturn:
    doubt = Doubtful(text, option.place.start, reason)
    doubt.group = dice.place
    raise doubt


def check_sum(text: str, total: Sum) -> Sum:
    """Refuse an option of the last dice that may be meant for the whole sum."""
    for term in total.terms:
        dice = term.of if isinstance(term, Negative) and not term.bracketed else term
        if not isinstance(dice, Dice) or dice.bracketed or not dice.options:
            continue
        others = [other for other in total.terms if other is not term]
        keep, count = dice.option("keep or drop"), dice.option("count successes")
        one_die = _kept(dice) == 1 and not dice.option("explode")
        counts = all(any(group.success for group in _groups(other)) for other in others)
        if count and not count.word and one_die and not counts:
            _refuse_bonus(text, total, term, dice, count)
        if keep and keep.word[0] == "k" and _kept(dice) is not None:
            rolled = [other for other in others if _groups(other)]
            if _kept(dice) == known(dice.count) and rolled:
                _refuse_keeping_all(text, total, dice, keep, rolled)
    return total


def _groups(node: Formula) -> list[Dice]:
    return [part for part in walk(node) if isinstance(part, Dice)]


def _kept(dice: Dice) -> int | None:
    count, keep = known(dice.count), dice.option("keep or drop")
    if not keep:
        return count
    number = 1 if keep.number is None else keep.number
    return number if keep.word[0] == "k" else None if count is None else count - number


def _refuse_bonus(text: str, total: Sum, term: Formula, dice: Dice, count: Option) -> NoReturn:
    start, end = total.place
    before, after = text[start : dice.place.start], text[dice.place.end : end]
    die = (
        text[dice.place.start : count.place.start].strip() + text[count.place.end : dice.place.end]
    )
    test = text[slice(*count.place)]
    if not before:
        tested = f"({die}){test}{after}"
    elif term is dice and len(total.terms) == 2 and not _groups(total.terms[0]) and not after:
        bonus = before.rstrip().removesuffix("+").strip()
        tested = f"{die}{'' if bonus[0] in '+-−–' else '+'}{bonus}{test}"
    else:
        tested = f"({before}{die}){test}{after}"
    _refuse(
        text,
        dice,
        count,
        f"This adds a bonus to one die's count of successes, 1 or 0. Write {tested} to test "
        f"the total, or {before}({text[slice(*dice.place)]}){after} to add to the count.",
    )


def _refuse_keeping_all(
    text: str, total: Sum, dice: Dice, keep: Option, rolled: list[Formula]
) -> NoReturn:
    def unkept(start: int, end: int) -> str:
        return text[start : keep.place.start].rstrip() + text[keep.place.end : end]

    choices = {other.place: text[slice(*other.place)] for other in rolled}
    choices[dice.place] = unkept(*dice.place)
    which, best = ("min", "lowest") if keep.word == "kl" else ("max", "highest")
    _refuse(
        text,
        dice,
        keep,
        f"This keeps all of {choices[dice.place]}, and does not reach the other dice. Write "
        f"{which}({', '.join(choices[place] for place in sorted(choices))}) for the {best} "
        f"of them, or {unkept(*total.place)} to add them.",
    )


def check_test(text: str, test: Compare) -> Compare:
    """A label between dice and a comparison leaves it open whether they are counted."""
    dice = test.left
    if isinstance(dice, Dice) and dice.label and not dice.bracketed and _kept(dice) != 1:
        group, against = text[slice(*dice.place)], text[slice(*test.right.place)]
        raise Misread(
            text,
            dice.place.end,
            f"Write {group}{test.sign}{against}[{dice.label}] to count successes, "
            f"or ({group}[{dice.label}]){test.sign}{against} to test the total.",
        )
    return test
