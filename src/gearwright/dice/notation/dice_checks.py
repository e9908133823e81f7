"""Dice that the grammar can read but that are refused, because they have two meanings or none.

A refusal offers the spellings that would do. A number that is still a formula is not judged here.
"""

from typing import NoReturn

from gearwright.dice.notation import limits
from gearwright.dice.notation.pools import faces_named, too_many_faces
from gearwright.dice.notation.syntax import Dice, Misread, Option, known


def check_dice(text: str, dice: Dice, lead: str = "") -> Dice:
    """`lead` is the text of any sum that these dice follow."""
    for part, most, what in (
        (dice.count, limits.DICE, "dice"),
        (dice.sides, limits.SIDES, "sides"),
    ):
        if (known(part) or 0) > most:
            raise Misread(text, part.place.start, f"That is past the limit of {most:,} {what}.")
    if (sides := known(dice.sides)) is not None and sides < 1:
        raise Misread(text, dice.sides.place.start, "A die needs at least one side.")
    for index in range(len(dice.options)):
        _OptionCheck(text, dice, index, lead).run()
    return dice


class _OptionCheck:
    def __init__(self, text: str, dice: Dice, index: int, lead: str) -> None:
        self.lead = lead
        self.text, self.dice, self.option = text, dice, dice.options[index]
        self.earlier = dice.options[:index]
        self.before = text[dice.place.start : self.option.place.start].rstrip()
        self.after = text[self.option.place.end : dice.place.end]
        self.written = text[slice(*self.option.place)]
        sides = known(dice.sides)
        self.faces = range(-1, 2) if dice.fate else range(1, sides + 1) if sides else None
        self.die = "Fate die" if dice.fate else f"d{sides}"

    def refuse(self, reason: str) -> NoReturn:
        raise Misread(self.text, self.option.place.start, reason)

    def spelt(self, option: str) -> str:
        """The whole group, with this option in another spelling."""
        return self.before + option + self.after

    def without(self, other: Option) -> str:
        start, end = self.dice.place
        return self.text[start : other.place.start].rstrip() + self.text[other.place.end : end]

    def run(self) -> None:
        kind = self.option.kind
        earlier = {option.kind: option for option in self.earlier}
        if kind in earlier:
            if kind == "count successes" and self.before.endswith("!"):
                dice = self.before[:-1]
                self.refuse(
                    "Some tools explode here, and others test the successes. "
                    f"Write {dice}x{self.written} to explode, or ({dice}!){self.written} to test."
                )
            if kind == "count successes":
                self.refuse(
                    f"These dice already {kind}. To test them, write ({self.before}){self.written}."
                )
            self.refuse(f"These dice already {kind}. Say it once.")
        if self.dice.fate and kind in ("explode", "re-roll"):
            self.refuse(f"Fate dice that {kind} are not supported. Leave out {self.written}.")
        {
            "keep or drop": self.keep,
            "re-roll": self.reroll,
            "explode": self.explode,
            "count successes": self.count,
        }[kind]()
        both = {**earlier, kind: self.option}
        for other, doubt, verb in (
            ("keep or drop", "is kept on its own", "keep"),
            ("re-roll", "is re-rolled", "re-roll"),
        ):
            if "explode" in both and other in both:
                self.refuse(
                    f"Tools disagree on whether an added die {doubt}. "
                    f"Write {self.without(both['explode'])} to {verb}, "
                    f"or {self.without(both[other])} to explode."
                )
        if kind == "re-roll" and (keep := earlier.get("keep or drop")):
            self.refuse(
                "Re-rolling after keeping is not supported. To re-roll first, write "
                f"{self.without(keep)}{self.text[slice(*keep.place)]}."
            )

    def keep(self) -> None:
        word, number, count = self.option.word, self.option.number, known(self.dice.count)
        following = self.text[self.option.place.end :].lstrip()
        if number is None and following[:1] in ("<", ">") and following[1:2] != "=":
            self.refuse("Keeping or dropping dice by their face is not supported.")
        if word == "d":
            last = self.earlier[-1] if self.earlier else None
            if last and last.kind == "count successes":
                dice = self.text[self.dice.place.start : last.place.start].rstrip()
                against = self.text[last.place.start : self.dice.place.end]
                self.refuse(f"To test one roll against another, write ({dice}){against}.")
            if number is None or self.text[self.option.place.start - 1].isspace():
                self.refuse("Join dice with +. To drop the lowest, write it like 4d6dl1.")
        number = 1 if number is None else number
        if count is not None and number > count:
            verb = "keep" if word[0] == "k" else "drop"
            self.refuse(f"You cannot {verb} {number:,} of {count:,}. Roll more dice.")

    def reroll(self) -> None:
        word, sign, face = self.option[1:]
        if face is None:
            word = word.ljust(2, "o")
            self.refuse(f"Say which faces are re-rolled, like {self.spelt(f'{word}1')}.")
        if word == "r":
            sign += "=" if sign in ("<", ">") else ""
            self.refuse(
                "Some tools re-roll once here, and others for as long as it applies. "
                f"Write {self.spelt(f'ro{sign}{face}')} for once, "
                f"or {self.spelt(f'rr{sign}{face}')} for as long as it applies."
            )
        self.strict_sign(word)
        self.some_faces(face, "re-roll", endless=word == "rr")

    def explode(self) -> None:
        word, sign, face = self.option[1:]
        if word == "!":
            digits = self.text[self.option.place.end :][:1].isdigit()
            if digits:
                self.refuse("! takes no number. To explode on a face, write it like 3d6x=5.")
            if self.faces:
                self.some_faces(self.faces[-1], "explode on", endless=True)
            return
        if face is None:
            self.refuse(
                f"Write {self.spelt('!')} to explode on the highest face. To multiply, write *."
            )
        self.strict_sign(word)
        if not sign and face > 1 and not self.dice.option("count successes"):
            times = f"{self.spelt('')}*{face}"
            if self.faces and face not in self.faces:
                self.refuse(
                    f"To multiply, write {times}. A {self.die} has no {face} for x={face} to "
                    "explode on."
                )
            self.refuse(
                "Tables write x for times, and dice tools for exploding. "
                f"Write {times} to multiply, or {self.spelt(f'x={face}')} to explode on {face}."
            )
        self.some_faces(face, "explode on", endless=True)

    def count(self) -> None:
        word, sign, face = self.option[1:]
        if not sign:
            self.refuse("Say which faces are successes, like 8d6cs>=5 or 8d6cs=6.")
        if self.dice.success is None:
            self.refuse(
                "Successes are counted against a number, or a formula in brackets. "
                f"To test the total, write ({self.lead}{self.before}) before the {sign}."
            )
        number = self.written.lstrip("cCsS<>=≥≤ ")
        if not word and self.earlier and self.earlier[-1].word == "!":
            dice = self.before[:-1].rstrip()
            if sign == "=":
                self.refuse(
                    f"Some tools explode on {number} here, and others test the total. Write "
                    f"{dice}x={number} to explode on {number}, or ({dice})!={number} to test."
                )
            self.refuse(
                f"Some tools explode on {number} here, and others count successes. "
                f"Write {dice}x{sign[0]}={number} to explode on {number}, "
                f"or {dice}{sign[0]}={number}! to count."
            )
        total = f"({self.lead}{self.spelt('')}){sign}{number}"
        if not word and sign == "=":
            self.refuse(
                "Some tools count the dice here, and others test their total. "
                f"Write {self.spelt(f'cs={number}')} to count, or {total} to test."
            )
        if face is not None and self.faces and face not in self.faces:
            self.refuse(
                f"A {self.die} has no {face}, and this counts dice one by one. "
                f"To test their total, write {total}."
            )
        if sign in ("<", ">") and face is None:
            self.refuse(f"Tools disagree on what {sign} counts. Write {sign}= here.")
        self.strict_sign(word, f" To test the total, write {total}.")

    def strict_sign(self, word: str, more: str = "") -> None:
        sign, face = self.option.sign, self.option.number
        if sign in ("<", ">") and face is not None:
            beyond, way = (face + 1, "up") if sign == ">" else (face - 1, "down")
            self.refuse(
                f"Tools disagree on whether {sign}{face} takes in the {face}. "
                f"Write {self.spelt(f'{word}{sign}={face}')} for {face} and {way}, "
                f"or {self.spelt(f'{word}{sign}={beyond}')} for {beyond} and {way}.{more}"
            )

    def some_faces(self, face: int, verb: str, *, endless: bool) -> None:
        if not self.faces:
            return
        if face not in self.faces:
            self.refuse(f"A {self.die} has no {face} to {verb}. Name one of its faces.")
        named = faces_named(self.option.sign, face, self.faces)
        if endless and (reason := too_many_faces(named, len(self.faces), self.option.kind)):
            self.refuse(reason)
