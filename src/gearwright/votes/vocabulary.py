"""The words of votes that are understood. Any other word could change what a vote means."""

import re
from typing import TypeAlias

from gearwright.core.names import usually_spelled
from gearwright.votes.markup import bare

Words: TypeAlias = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+|[?+❌❎✖🚫⛔🛑👎🗑⏸]")
# Beside a name, these add nothing to it.
_IDLE = re.compile(
    r"(?:work|invent|research|develop|build|roll)(?:s|ing)?|continu(?:e|es|ing)|resumes?|"
    r"on|the|a|an|our|his|her|their|s|to|by|project|action|please"
)
_IDLE_PHRASE = re.compile(
    r"^write[- ]in:|\bkeeps? (?=(?:work|invent|research|develop|build|roll)ing\b)"
)
_NUMBERS = {"once": 1, "twice": 2, "thrice": 3, "one": 1, "two": 2, "three": 3, "four": 4}
_NUMBERS |= {"five": 5, "six": 6}
_TIMES = re.compile(
    r"\b(?:x ?([0-9]{1,9})|([0-9]{1,9}) ?(?:x|times?|actions?|rolls?)|(?<!at )(once|twice|thrice)"
    r"|(one|two|three|four|five|six) (?:times?|actions?|rolls?))\b"
)


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A task or a heading made of these only sorts the votes under it. Plurals count too.
_SORTING = _set(
    """forge shop workshop smithy foundry factory lab laboratory library study studio garage yard
    shipyard dock hangar armory arsenal kitchen mill mine bench workbench guild academy school tower
    home base camp castle city town ship field office hall craft crafting smithing tinkering
    engineering science technology tech invention development design construction production
    manufacturing industry infrastructure innovation experiment learning martial military diplomacy
    stewardship intrigue piety magic alchemy economy logistic agriculture exploration training
    weapon gear equipment machine device gadget clockwork personal free main major minor primary
    general misc miscellaneous other extra special hero action project downtime task job activity
    activities duty duties order slot focus priority priorities goal agenda step phase morning
    afternoon evening night day week today plan vote voting winner winning result final new current
    ongoing write in my i we m ll is are here this these following for of and do will have let go
    going with ok okay so well right alright anyway first second third then also sounds good agreed
    yes yeah yep sure fine same thanks hm hmm lol"""
)
# Under or beside a vote, these may call it off or put it off.
_STOPPING = re.compile(
    r"\b(?:if|unless|provided|otherwise|instead|either|later|tomorrow|maybe|perhaps|optional|"
    r"(?:only|but) (?:when|after|once)|as long as|next (?:turn|time|week|month|season|year)|"
    r"on hold|hold off|put (?:\w+ )?(?:off|aside)|give (?:\w+ )?up|not (?:now|yet|this turn)|"
    r"(?:cancel|postpon|abandon|scrap|shelv|paus|suspend|defer|skip|halt|stop|mothball|veto|"
    r"reject|discard|dismantl|destroy|discontinu)(?:e|es|s|[lpr]?ed|[lpr]?ing)?|"
    r"(?:sell|drop|delay|ditch|forget|ignore|leave) (?:it|this|that|them))\b|[❌❎✖🚫⛔🛑👎🗑⏸]"
)
# These do the same in a heading, or in a line with nothing else to be about.
_DENYING = _set(
    """no not never cannot but don dont t won nope nay against or else sell drop delay ditch forget
    ignore leave remove avoid wait next old previous earlier former original backup fallback
    alternative alternatives alternate option options choose pick losing lost joke example done
    finished ?"""
)
_POINTING = _set("it that them those all now yet really actually but just kidding was one ones")


def words(text: str) -> Words:
    return tuple(
        _WORD.findall(_IDLE_PHRASE.sub("", usually_spelled(bare(text)).replace("×", " x ")))
    )


def telling(line: Words) -> Words:
    """Without the words that add nothing to a name."""
    return tuple(word for word in line if not _IDLE.fullmatch(word))


def counts_in(line: Words) -> tuple[tuple[int, ...], Words]:
    """How many times the line asks for something, each time it says so, and its other words."""
    text = " ".join(line)
    said = ("".join(filter(None, found.groups())) for found in _TIMES.finditer(text))
    counts = tuple(_NUMBERS.get(count) or int(count) for count in said)
    return counts, tuple(_TIMES.sub(" ", text).split())


def only_sorts(line: Words) -> bool:
    """Whether it is a plain heading, such as "Workshop", "Action 2" or "Here is my vote"."""
    numbered = len(line) > 1 and line[-1].isdecimal()
    return all(
        word in _SORTING or word.removesuffix("s") in _SORTING
        for word in telling(line[:-1] if numbered else line)
    )


def stops(line: Words) -> bool:
    """Whether it may call off the vote that it belongs to."""
    return bool(_STOPPING.search(" ".join(line))) or line[:1] == ("or",) or only_denies(line)


def hedges(line: Words) -> bool:
    """Whether, as a heading, it may call off the votes under it."""
    return stops(line) or not _DENYING.isdisjoint(line)


def calls_off(line: Words) -> bool:
    """Whether it says only "Cancel that" or "Pick one". A bare "No" may answer something else."""
    limits = _STOPPING.search(" ".join(line)) or not {"pick", "choose"}.isdisjoint(line)
    return bool(limits) and only_denies(line)


def only_denies(line: Words) -> bool:
    """Whether it says no more than "Cancel these" or "Not now"."""
    rest = _STOPPING.sub(" no ", " ".join(line)).split()
    others = tuple(word for word in rest if word not in _DENYING and word not in _POINTING)
    return not _DENYING.isdisjoint(rest) and only_sorts(others)
