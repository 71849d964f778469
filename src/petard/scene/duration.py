"""Spans of time, in rounds of five seconds."""

import re
from fractions import Fraction

from petard.parsing.refusals import Refused
from petard.parsing.words import counted, find, quoted
from petard.rules.collapse import HOUR, MINUTE
from petard.scene.rules import RULES, Rules

DAY = 24 * HOUR
LONGEST_WAIT = 365 * DAY

_UNITS: dict[str, Fraction | int] = {
    **dict.fromkeys(("round", "rounds", "r"), 1),
    **dict.fromkeys(("second", "seconds", "sec", "secs", "s"), Fraction(1, 5)),
    **dict.fromkeys(("minute", "minutes", "min", "mins", "m"), MINUTE),
    **dict.fromkeys(("hour", "hours", "hr", "hrs", "h"), HOUR),
    **dict.fromkeys(("day", "days", "d"), DAY),
}
_PART = re.compile(r"(?:([0-9]{1,12}(?:\.[0-9]{1,6})?) ?|an? )?([a-z]*),?(?: and)?(?: |$|(?=\d))")


def phase_length(rules: Rules) -> int:
    """Return the rounds in one of Ruin's phases."""
    return rules.ruin.phase_minutes * MINUTE


USUAL_PHASE = phase_length(RULES)


def next_multiple(now: int, every: int) -> int:
    """Return the next round in which a span of so many rounds ends, such as a phase."""
    return (now // every + 1) * every


def rounds_in(text: str, now: int = 0, phase: int = USUAL_PHASE) -> int:
    """How many rounds a duration lasts. Phases are counted by their ends, as fire lands then.

    >>> rounds_in("1 hour 30 minutes"), rounds_in("3"), rounds_in("phase", now=100)
    (1080, 3, 44)
    """
    rest, total = " ".join(text.lower().split()), Fraction()
    while rest:
        part = _PART.match(rest)
        if not part or not (part[2] or (part[1] and not total and part.end() == len(rest))):
            raise Refused(
                f'{quoted(text)} is not a duration. Write it like "3 rounds", "1 minute", '
                '"phase" or "2 hours".'
            )
        unit = find(part[2] or "round", [*_UNITS, "phase", "phases"], "unit of time")
        span = Fraction(part[1] or 1) * _UNITS.get(unit, phase)
        total += span - (now + total) % phase if unit not in _UNITS and span >= phase else span
        rest = rest[part.end() :]
    if total.denominator != 1:
        raise Refused(f"{quoted(text)} is not a whole number of 5-second rounds.")
    if not 0 < total <= LONGEST_WAIT:
        raise Refused(f"{quoted(text)} is out of range. Wait from 1 round to 365 days.")
    return int(total)


def spoken_time(rounds: int) -> str:
    """
    >>> spoken_time(1081)
    '1 hour 30 minutes 1 round'
    """
    parts = []
    for unit, word in (DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "round"):
        number, rounds = divmod(rounds, unit)
        parts += [counted(number, word)] if number else []
    return " ".join(parts) or "no time"
