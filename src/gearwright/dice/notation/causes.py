"""Why the grammar stopped where it did. What other dice tools have and this lacks is named."""

import re

_END = r"(?![a-z_])"
# The first pattern that matches the rest of the text gives the cause.
_ANYWHERE = (
    (r"[{}]", "Groups in {…} are not supported. For the best of mixed dice, write max(1d6, 1d8)."),
    (r"\[\[", "Inline rolls in [[…]] are not supported. Leave out the square brackets."),
    (r"\.[0-9]", "Fractions are not supported. Use whole numbers, like 3d6 * 3 / 2 rounded down."),
    (r"floor\s*\(", "floor is not supported. Write it like 3d6 / 2 rounded down."),
    (r"ceil\s*\(", "ceil is not supported. Write it like 3d6 / 2 rounded up."),
    (r"abs\s*\(", "abs is not supported. The only functions are min and max."),
    (r"(?!min|max|not|and|or)[a-z]{2,}\(", "The only functions are min and max."),
    (r"[@$?]", "Variables and queries are not supported. Write the number itself."),
    (r"/\*", "Comments in /* */ are not supported. In a roll, put one at the end, after #."),
    (r"&&?|\|\|?", "Tests are joined with the words and and or, and only in a system file."),
    (r"[0-9]*d\s*[\[{]", "Dice with faces of your own are not supported. Use numbered dice."),
)
_AFTER_A_VALUE = (
    (r"(r[or]?|x|cs|!)\s*(!=|<>)", "Naming every face but one is not supported. Use >=, <= or =."),
    (r"[x#]\s*[0-9]*d[0-9%]", "Repeating a roll is not supported. Roll it once for each result."),
    (r"!!", "Compounding dice (!!) are not supported. With ! they give the same sum."),
    (r"!p", "Penetrating dice (!p) are not supported. With ! no added die loses 1."),
    (rf"(xo|!o|o){_END}", "Exploding only once is not supported. With ! there is no limit."),
    (rf"i?e[hl]?{_END}", "Exploding with e is not supported. Write it like 3d6! or 3d6x=6."),
    (rf"ra[hl]?{_END}", "Re-rolling and adding (ra) is not supported. With x=6 there is no limit."),
    (rf"cf{_END}", "Marking critical failures (cf) is not supported. Leave it out."),
    (rf"[ds]?f{_END}", "Taking failures away from successes (f) is not supported."),
    (
        r"min?\s*[0-9]",
        "A minimum for each die (min) is not supported. For the total, use max(2d6, 4).",
    ),
    (
        r"max?\s*[0-9]",
        "A maximum for each die (max) is not supported. For the total, use min(2d6, 9).",
    ),
    (rf"ms{_END}", "A margin of success (ms) is not supported. Subtract the target, like 3d6-10."),
    (rf"mt?{_END}", "Matching dice (m) are not supported."),
    (rf"s[ad]?{_END}", "Sorting dice (s) is not supported. They are shown as they were rolled."),
    (rf"uo?{_END}", "Unique dice (u) are not supported."),
    (rf"p[hl]?{_END}", "Dropping with p is not supported. Write it like 4d6dl1 or 4d6dh1."),
    (r"t\s*[0-9]", "A target with t is not supported. To count successes, write it like 8d6>=5."),
    (r"(even|odd)\b", "Counting even or odd faces is not supported."),
    (r"(dis)?adv|dis\b", "Write advantage as 2d20kh1, and disadvantage as 2d20kl1."),
    (r"r[or]?[hl][0-9]", "Re-rolling the highest or lowest dice is not supported. Name a face."),
    (r"\*\*|\^", "Powers are not supported. Multiply with *."),
    (r"%", "Remainders (%) are not supported. A die from 1 to 100 is d%."),
    (r"//", "// is not supported. Write it like 3d6 / 2 rounded down, or put a comment after #."),
    (r",", "Lists of rolls are not supported. Add them with +, or choose with max(1d6, 1d8)."),
    (r"\)|\]", "This bracket closes nothing."),
    (r"\(", "To multiply, write * before the bracket. After k, d, r or x, write a plain number."),
    (r"x\s*[0-9(]", "To multiply, write *."),
    (
        rf"!|(k[hl]?|d[hl]|r[or]?|cs){_END}",
        "This works only straight after dice, before any bracket or label, like 4d6kh3[fire].",
    ),
    (r"round", "Rounding follows the divisor at once, like 3d6 / 2 rounded up."),
    (r"[0-9]|d[0-9%]", "A sign is missing before this. Join dice and numbers with +, - or *."),
)
_IN_A_ROLL = (
    (r"\[", "A label follows dice or a number, and is closed, like 1d6[fire]."),
    (r"[/!.](r|roll)\b", "Leave out the command of the chat bot, and write only the dice."),
    (r"#", "A comment follows the roll, like 1d20+5 # attack."),
    (r"(and|or|not)\b", "The words and, or and not work only in a system file."),
    (r"d(?![a-z])", "Dice need their number of sides, like 2d6."),
)
_IN_A_FORMULA = (
    (r"\[|#", "A formula takes no label or comment. Give the value a name that says it."),
    (r"in\b", "To count a face, write it like 6s in best."),
    (r"!", "Write not, or != for a test."),
)


def cause(rest: str, wanted: str, after_value: bool, free_roll: bool) -> str:
    """`rest` is the text that could not be read, and `wanted` what would have fitted there."""
    if not rest:
        return f"{wanted} is missing."
    own = _IN_A_ROLL if free_roll else _IN_A_FORMULA
    for pattern, reason in (*_ANYWHERE, *(_AFTER_A_VALUE if after_value else ()), *own):
        if re.match(pattern, rest, re.IGNORECASE):
            return reason
    if free_roll and rest[0].isalpha():
        if after_value:
            return "Words go in a label or a comment, like 1d6[fire] or 1d20+5 # attack."
        return "A roll holds no names. Write dice and numbers, like 2d6+3, 4d6kh3 or 8d6>=5."
    if not after_value:
        return f"{wanted} is missing before this."
    if rest[0].isalpha():
        return "A sign is missing before this. A name is one word, and (pool)d6 needs its brackets."
    return "This sign has no meaning here. Leave it out."
