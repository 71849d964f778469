"""A target as stages that a blow passes through, so that each rule is asked only once a case.

A stage is one layer, one section or one track. It has few states, where the whole target has
their product, so its rule's answers fit in a table.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from msgspec import Struct

from petard.dice import Dice
from petard.odds.weights import Weights
from petard.odds.work import Work

RULE_COST = 2.5


class Stage(Struct, frozen=True):
    """`rule(state, blow)` gives the next state, and the blow that goes on to the next stage."""

    start: Hashable
    rule: Callable[[Any, Any], tuple[Hashable, Hashable]]
    size: int = 1
    """About how many states it has. This only guides the choice of method."""


class Siege(Struct, frozen=True):
    """The same blow, rolled again and again, until the last stage is `done`, which is final."""

    stages: Sequence[Stage]
    done: Callable[[Any], bool]
    blows: Callable[[Work], Weights[Any]]
    throw: Callable[[Dice], Hashable]
    """One blow at random, for when there are too many to list."""


class Numbering(dict[Hashable, int]):
    """Gives each new value the next number."""

    def __init__(self) -> None:
        self.seen: list[Any] = []

    def __missing__(self, value: Hashable) -> int:
        self[value] = number = len(self.seen)
        self.seen.append(value)
        return number


class Numbered:
    """A stage whose states and blows are numbers. It starts in state 0."""

    def __init__(self, stage: Stage, blows: Numbering) -> None:
        self.rule = stage.rule
        self.blows = blows
        self.states = Numbering()
        self.passed = Numbering()
        self.states[stage.start]

    def move(self, state: int, blow: int) -> tuple[int, int]:
        after, passed = self.rule(self.states.seen[state], self.blows.seen[blow])
        return self.states[after], self.passed[passed]


def numbered(stages: Sequence[Stage], blows: Weights[Any]) -> list[Numbered]:
    """Stages joined up. The first one's blows are numbered in the order of `blows`."""
    arriving, joined = Numbering(), []
    for blow in blows.of:
        arriving[blow]
    for stage in stages:
        joined.append(Numbered(stage, arriving))
        arriving = joined[-1].passed
    return joined
