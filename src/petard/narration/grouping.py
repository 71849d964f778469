"""Joins like outcomes into one sentence."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from petard.narration.lines import Line, Tone, capital, the
from petard.narration.outcomes import STATE, Outcome
from petard.parsing.words import listed, spoken
from petard.scene.visibility import name_parts

MOST_FIGURES = 12
"""The most sentences about creatures that keep their figures. Other things get half as many."""
_MOST_NAMES, _MOST_PEOPLE = 4, 8
_GRAVEST_FIRST: tuple[Tone, ...] = ("grave", "harm", "secret", "good", "plain", "quiet")
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLURALS = {"is": "are", "has": "have", "catches": "catch", "goes": "go"}


class Subject(NamedTuple):
    """What a line is about, under the name that the line uses."""

    name: str
    noun: str = ""
    """Such as creature, zone or door."""
    secret: bool = False


class Fact(NamedTuple):
    """An outcome for one subject, with the place of its last event and the rounds that it spans."""

    place: int
    role: str | None
    subject: Subject
    outcome: Outcome
    since: int | None
    until: int | None


_Fate = list[Fact]
"""The facts about one subject that share a sentence."""


def like_outcomes(facts: Sequence[Fact], in_turn: bool, more: bool) -> Iterator[tuple[int, Line]]:
    """Yield a place and a line for each set of subjects with the same outcomes, gravest first.

    With `in_turn` each fact gets a sentence to itself, and otherwise a subject's are joined.
    `more` is whether others of their kind have just been told of.
    """
    fates: dict[object, _Fate] = {}
    for fact in sorted(facts, key=lambda each: each.place) if in_turn else facts:
        fates.setdefault(fact if in_turn else fact.subject, []).append(fact)
    exact: dict[tuple[frozenset[str], str], list[_Fate]] = {}
    for fate in fates.values():
        exact.setdefault((frozenset(_words(fate)), _figures(fate)), []).append(fate)
    # In a crowd, the rarest results keep their figures, since they are likeliest to matter.
    most = MOST_FIGURES if facts and facts[0].subject.noun == "creature" else MOST_FIGURES // 2
    precise = sorted((key for key in exact if key[1]), key=lambda key: len(exact[key]))[:most]
    groups: dict[tuple[frozenset[str], str], list[_Fate]] = {}
    for key, alike in exact.items():
        groups.setdefault(key if key in precise else (key[0], ""), []).extend(alike)
    for (_, figures), group in sorted(groups.items(), key=lambda each: _gravity(each[1][0])):
        yield group[0][0].place, _sentence(group, figures, more and not in_turn)
        more = True


def _words(fate: _Fate) -> list[str]:
    in_order = sorted(fate, key=lambda each: each.outcome.topic == STATE)
    return list(dict.fromkeys(each.outcome.said for each in in_order))


def _figures(fate: _Fate) -> str:
    return ", ".join(filter(None, (str(each.outcome.figure or "") for each in fate)))


def _gravity(fate: _Fate) -> int:
    return min(_GRAVEST_FIRST.index(each.outcome.tone) for each in fate)


def _sentence(group: list[_Fate], figures: str, more: bool) -> Line:
    tone = _GRAVEST_FIRST[_gravity(group[0])]
    who = _named([fate[0].subject for fate in group], tone == "grave", more)
    text = f"{who} {_joined(_words(group[0]), len(group) > 1)}{': ' * bool(figures)}{figures}."
    rounds = [round for fate in group for each in fate for round in (each.since, each.until)]
    known = [round for round in rounds if round is not None]
    if known != rounds:
        return Line(capital(text), tone)
    first, last = min(known), max(known)
    when = f"Round {first}" if first == last else f"Rounds {first} to {last}"
    return Line(f"{when}: {text}", tone)


def _named(subjects: Sequence[Subject], grave: bool, more: bool) -> str:
    """Return some subjects by name, or by number if they are many.

    >>> walls = [Subject(f"wall-{n}", "wall") for n in range(1, 9)]
    >>> _named(walls, grave=True, more=False), _named(walls[:5], grave=False, more=True)
    ('wall 1, wall 2, wall 3, wall 4 and four more', 'five more sections')
    """
    nouns = {each.noun for each in subjects}
    noun = "section" if nouns <= {"wall", "door", "window"} else "structure"
    noun = min(nouns) if len(nouns) == 1 and nouns != {"wall"} else noun
    people = noun == "creature"
    # A name such as "the gate" means something to listeners, but "wall 12" seldom does.
    parts = {each.name: name_parts(each.name) or ("", 0, "") for each in subjects}
    names = [spoken(name) if people else the(name) for name in sorted(parts, key=parts.__getitem__)]
    stems = {stem for stem, _, _ in parts.values()}
    if len(names) > _MOST_NAMES and all(stems) and not (grave or people or noun == "zone"):
        return f"{_number(len(names))} {'more ' * more}{noun}s"
    most = _MOST_PEOPLE if people else _MOST_NAMES
    if len(names) <= most + 2:
        return listed(names)
    more_of = "more" if len(stems) == 1 and all(stems) else f"more {noun}s"
    return listed([*names[:most], f"{_number(len(names) - most)} {more_of}"])


def _number(count: int) -> str:
    return _NUMBERS[count - 2] if 2 <= count <= 10 else f"{count:,}"


def _joined(said: Sequence[str], plural: bool) -> str:
    """Return several outcomes as one predicate.

    >>> _joined(["falls 10 ft", "is buried", "is down"], plural=True)
    'fall 10 ft and are buried and down'
    """
    clauses = []
    for verb, same in groupby((each.partition(" ") for each in said), lambda each: each[0]):
        verb = _PLURALS.get(verb, verb.removesuffix("s")) if plural else verb
        clauses.append(f"{verb} {listed(rest for _, _, rest in same)}".rstrip())
    return listed(clauses)
