"""Converts between durations in words and numbers of rounds."""

import re
from fractions import Fraction
from functools import lru_cache

from petard.parsing.refusals import Refused
from petard.parsing.words import counted, find, quoted
from petard.scene.rules import RULES, Rules

MINUTE, HOUR, DAY = 60, 3600, 86_400
"""In seconds."""
MOST_DAYS = 365

_SECONDS = {
    **dict.fromkeys(("second", "seconds", "sec", "secs", "s"), 1),
    **dict.fromkeys(("minute", "minutes", "min", "mins", "m"), MINUTE),
    **dict.fromkeys(("hour", "hours", "hr", "hrs", "h"), HOUR),
    **dict.fromkeys(("day", "days", "d"), DAY),
    **dict.fromkeys(("week", "weeks", "w"), 7 * DAY),
}
_ROUNDS, _PHASES = ("round", "rounds", "r"), ("phase", "phases")
_PART = re.compile(r"(?:([0-9]{1,12}(?:\.[0-9]{1,6})?) ?|an? )?([a-z]*),?(?: and)?(?: |$|(?=\d))")


def phase_length(rules: Rules) -> int:
    """Return the rounds in one of Ruin's phases."""
    return rules.ruin.phase_minutes * rules.collapse.minute


def next_multiple(now: int, every: int) -> int:
    """Return the first round after `now` that is a multiple of `every`."""
    return (now // every + 1) * every


def rounds_in(text: str, now: int = 0, rules: Rules = RULES) -> int:
    """Return the number of rounds in a duration, or refuse it.

    A phase lasts until the present phase ends, since that is when fire adds its Ruin.

    >>> rounds_in("1 hour 30 minutes"), rounds_in("3"), rounds_in("phase", now=100)
    (1080, 3, 44)
    """
    return _rounds_in(text, now, phase_length(rules), rules.collapse.round_seconds)


@lru_cache(maxsize=1024)
def _rounds_in(text: str, now: int, phase: int, seconds: int) -> int:
    rest, total = " ".join(text.lower().split()), Fraction()
    if re.search(r"(?<![a-z])d\d+\b", rest):
        raise Refused(f"{quoted(text)} has dice in it. Roll them first, and give the result.")
    if re.search(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d)", rest):
        raise Refused(
            f"the point in {quoted(text)} may mark thousands, or a fraction. Leave it out."
        )
    while rest:
        part = _PART.match(rest)
        if not part or not (part[2] or (part[1] and not total and part.end() == len(rest))):
            raise Refused(
                f'{quoted(text)} is not a duration. Write it like "3 rounds", "1 minute", '
                '"phase" or "2 hours".'
            )
        unit = find(part[2] or "round", [*_ROUNDS, *_SECONDS, *_PHASES], "unit of time")
        each = phase if unit in _PHASES else Fraction(_SECONDS.get(unit, seconds), seconds)
        span = Fraction(part[1] or 1) * each
        total += span - (now + total) % phase if unit in _PHASES and span >= phase else span
        rest = rest[part.end() :]
    if total.denominator != 1:
        raise Refused(f"{quoted(text)} is not a whole number of {seconds}-second rounds.")
    if not 0 < total * seconds <= MOST_DAYS * DAY:
        raise Refused(f"{quoted(text)} is out of range. Wait from 1 round to {MOST_DAYS} days.")
    return int(total)


def spoken_time(rounds: int, minute: int = RULES.collapse.minute) -> str:
    """Return a number of rounds in words, given the rounds in a minute.

    >>> spoken_time(1081)
    '1 hour 30 minutes 1 round'
    """
    parts = []
    for unit, word in (
        (1440 * minute, "day"),
        (60 * minute, "hour"),
        (minute, "minute"),
        (1, "round"),
    ):
        number, rounds = divmod(rounds, unit)
        parts += [counted(number, word)] if number else []
    return " ".join(parts) or "no time"
