"""A target as stages that a blow passes through, so that a rule is called once for each case.

A stage is one layer, one section or one track. A blow is whatever arrives at a stage: a d20 roll,
damage or Stress. The whole target has many states, but each stage has few, so the results of its
rule fit in a table.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count, repeat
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


class Process(Struct, frozen=True, kw_only=True):
    """One attack, repeated until the last stage is `done`. A stage that is done stays done."""

    stages: Sequence[Stage]
    done: Callable[[Any], bool]
    blows: Callable[[Work], Weights[Any]]
    sample: Callable[[Dice], Hashable]
    """Rolls one blow, for when there are too many to list."""
    sample_cost: float


class Numbering(dict[Hashable, int]):
    """A dict that gives each new key the next number. `seen` lists the keys in that order."""

    def __init__(self, first: Iterable[Hashable] = ()) -> None:
        self.seen: list[Any] = list(first)
        self.update(zip(self.seen, count()))

    def __missing__(self, value: Hashable) -> int:
        self[value] = number = len(self.seen)
        self.seen.append(value)
        return number


class NumberedStage:
    """A stage whose states and blows are numbers. It starts in state 0."""

    def __init__(self, stage: Stage, blows: Numbering, last: bool) -> None:
        self.rule, self.blows, self.last = stage.rule, blows, last
        self.states = Numbering([stage.start])
        self.passed = Numbering()

    def moves(self, state: int, blows: Iterable[int]) -> list[tuple[int, int]]:
        """Return, for each blow, the state after it and the blow that passes on."""
        states, passed = self.states, self.passed
        ruled = map(self.rule, repeat(states.seen[state]), map(self.blows.seen.__getitem__, blows))
        if self.last:
            return [(states[after], 0) for after, _ in ruled]
        return [(states[after], passed[onward]) for after, onward in ruled]


def numbered_stages(stages: Sequence[Stage], blows: Weights[Any]) -> list[NumberedStage]:
    """Return the stages, each fed by the one before. Blows are numbered in the order of `blows`."""
    arriving, joined = Numbering(blows.of), []
    for place, stage in enumerate(stages, 1):
        joined.append(NumberedStage(stage, arriving, last=place == len(stages)))
        arriving = joined[-1].passed
    return joined
