"""Shortens a long story, so that it can be read aloud.

It is cut into passages, each of which starts with a cause. The first level of detail at which the
whole fits is used. The public lines and the secret ones are abridged apart, so that neither the
words nor the counts in a public line depend on anything secret.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import inf
from operator import itemgetter
from typing import Literal, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

from petard.narration.grouping import Fact, Subject, like_outcomes
from petard.narration.lines import Line
from petard.narration.outcomes import SPARED, Figure, Outcome
from petard.parsing.words import spoken

Role = Literal["cause", "barrier", "creature", "structure", "zone"]
"""Roles are told in this order. A barrier is a structure that gave way in front of a target."""

SHORT = 16
"""A story of up to this many lines is not reordered. The secret lines are cut down to it too."""
FEW = 2
"""More like lines than this, with no arithmetic in them, always become one."""


class Told(Struct, frozen=True):
    """One event, with its lines in full and its outcomes. One with no role is never abridged."""

    place: int
    """Its index among the action's events."""
    subject: Subject
    lines: Sequence[Line]
    role: Role | None = None
    outcomes: Sequence[Outcome] = ()
    begins: str | None = None
    """The kind of passage that it begins, if it is a cause."""
    round: int | None = None
    """When it happened, if time is passing."""


class _Detail(NamedTuple):
    """One level of detail."""

    most: float
    """The most lines that the story may have, not counting those that are never abridged."""
    passages: Literal["round", "cause", "kind of cause", "one"]
    """What starts a new passage. With "one", nothing does."""
    working: dict[Role, float]
    """The most lines of arithmetic that each role keeps in a passage."""


_SOME: dict[Role, float] = {"cause": 5, "barrier": 3, "creature": 14, "structure": 2, "zone": 5}
_LEVELS = (
    _Detail(SHORT, "round", dict.fromkeys(get_args(Role), inf)),
    _Detail(24, "round", _SOME),
    _Detail(24, "cause", _SOME),
    _Detail(36, "cause", {"cause": 5}),
    _Detail(36, "kind of cause", {"cause": 3}),
    _Detail(inf, "one", {}),
)


def abridge(story: Sequence[Told]) -> list[Line]:
    """Return a story's lines, with as much of its arithmetic as there is room for."""
    public = [_part(each, False) for each in story if _has_part(each, False)]
    # The GM's lines still follow the public causes and headings.
    secret = [
        _part(each, True) for each in story if _has_part(each, True) or each.role in ("cause", None)
    ]
    level, aloud = _fitted(public, inf, 0)
    _, aside = _fitted(secret, SHORT, level)
    placed = [(place, False, line) for place, line in aloud]
    placed += [(place, True, replace(line, tone="secret")) for place, line in aside]
    return [line for *_, line in sorted(placed, key=lambda each: each[:2])]


def _has_part(told: Told, secret: bool) -> bool:
    if not told.lines:
        return told.subject.secret == secret
    return any((line.tone == "secret") == secret for line in told.lines)


def _part(told: Told, secret: bool) -> Told:
    """Return the public or the secret part of an event. A public one may have secret lines."""
    if told.subject.secret:
        return told
    return replace(
        told,
        lines=[line for line in told.lines if (line.tone == "secret") == secret],
        outcomes=[o for o in told.outcomes if not o.said or (o.tone == "secret") == secret],
    )


def _fitted(story: Sequence[Told], most: float, level: int) -> tuple[int, list[tuple[int, Line]]]:
    """Return the first level from `level` on at which a story fits, and its lines with places."""
    detail, lines = _LEVELS[level], []
    room = min(most, detail.most) + sum(len(each.lines) for each in story if not each.role)
    if not level and sum(len(each.lines) for each in story) > room:
        return _fitted(story, most, 1)
    for passage in _passages(story, detail):
        lines += _retold(passage, detail)
        if len(lines) > room and detail is not _LEVELS[-1]:
            return _fitted(story, most, level + 1)
    return level, lines


def _passages(story: Iterable[Told], detail: _Detail) -> Iterator[list[Told]]:
    passage: list[Told] = []
    now = None
    for told in story:
        begins = told.begins is not None and detail.passages != "one"
        if begins and passage and detail.passages == "kind of cause":
            begins = told.begins != passage[0].begins
        later = detail.passages == "round" and told.round not in (None, now)
        if passage and (begins or later or not (told.role and passage[0].role)):
            yield passage
            passage = []
        passage.append(told)
        now = now if told.round is None else told.round
    if passage:
        yield passage


def _retold(passage: list[Told], detail: _Detail) -> list[tuple[int, Line]]:
    """Return a passage's lines, each with the place that it is told at."""
    if not passage[0].role:
        return [(passage[0].place, line) for line in passage[0].lines]
    worked = _worked(passage, detail)
    left = [each for each in _net(passage) if each.place not in worked]
    retold: list[tuple[int, Line]] = []
    for role in get_args(Role):
        own = [told for told in passage if told.role == role and told.place in worked]
        lines = [(told.place, line) for told in own for line in told.lines]
        facts = [each for each in left if each.role == role]
        for place, line in like_outcomes(facts, in_turn=role == "cause", more=bool(lines)):
            lines.append((passage[-1].place + 1 if line.tone == "quiet" else place, line))
        retold += sorted(lines, key=itemgetter(0)) if role == "cause" else lines
    if detail is _LEVELS[0]:
        return sorted(retold, key=itemgetter(0))
    return [(passage[0].place, line) for _, line in retold]


def _worked(passage: list[Told], detail: _Detail) -> set[int]:
    """Return the places of the events that keep their own lines."""
    bare = Counter((told.role, o.said) for told in passage for o in told.outcomes if o.bare)
    subjects: dict[tuple[Role | None, Subject], list[Told]] = {}
    for told in passage:
        if not any(o.bare and bare[told.role, o.said] > FEW for o in told.outcomes):
            subjects.setdefault((told.role, told.subject), []).append(told)
    worked: list[Told] = []
    for role, room in detail.working.items():
        each = [own for (its, _), own in subjects.items() if its == role]
        if detail is _LEVELS[0]:
            each = [own for own in each if not (_was_down(own) and _length(own) > 1)]
        elif role != "cause":
            each = list(filter(_is_news, each))
            if role == "structure" and sum(map(_length, each)) > room:
                del each[1:]  # Like walls take like checks, so the first is an example.
            alike = Counter(map(_wording, each))
            each = [own for own in each if alike[_wording(own)] <= FEW]
        if sum(map(_length, each)) <= room:
            worked += chain.from_iterable(each)
    return {told.place for told in worked}


def _length(events: list[Told]) -> int:
    return sum(len(told.lines) for told in events)


def _was_down(events: list[Told]) -> bool:
    """Return whether the first harm to a subject found it down."""
    states = (o.was_down for told in events for o in told.outcomes if o.was_down is not None)
    return next(states, False)


def _is_news(events: list[Told]) -> bool:
    """Return whether a subject's own lines say anything of note that its outcomes do not."""
    quiet = all(line.tone == "quiet" for told in events for line in told.lines)
    bare = all(any(outcome.bare for outcome in told.outcomes) for told in events)
    return not (quiet or bare or _was_down(events))


def _wording(events: list[Told]) -> tuple[str, ...]:
    """Return a subject's lines without its name, so that like results can be compared."""
    name = spoken(events[0].subject.name)
    return tuple(line.text.replace(name, "") for told in events for line in told.lines)


def _net(passage: list[Told]) -> list[Fact]:
    """Return the last outcome on each topic for each subject, with figures from first to last."""
    net: dict[tuple[Subject, str], Fact] = {}
    for told in passage:
        for outcome in told.outcomes:
            key, since = (told.subject, outcome.topic), told.round
            if earlier := net.get(key):
                since = earlier.since if earlier.outcome.said == outcome.said else since
                was, now = earlier.outcome.figure, outcome.figure
                if isinstance(was, Figure) and isinstance(now, Figure):
                    outcome = replace(outcome, figure=now._replace(before=was.before))
            net[key] = Fact(told.place, told.role, told.subject, outcome, since, told.round)
    facts = [each for each in net.values() if each.outcome.said]
    touched = {each.subject for each in facts if each.outcome.topic != SPARED}
    return [each for each in facts if each.outcome.topic != SPARED or each.subject not in touched]
