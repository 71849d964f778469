"""Running the queue of consequences over every way that the dice can fall."""

from bisect import bisect
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct

from petard.dice import Ask, Dice, Roll
from petard.odds.dice.branches import Branches, RandomFaces
from petard.odds.scene.outcomes import Flags, fate
from petard.odds.weights import Weights, certain, mixture
from petard.odds.work import TooLarge, Work
from petard.scene.play import Play
from petard.scene.resolution.damage import DamageStep, Dealt
from petard.scene.resolution.harm import Arrive
from petard.scene.resolution.steps import Step
from petard.scene.scene import Scene

_STEP_COST = 30


class Outcome(Struct, eq=False):
    """One way that a step can go: the fate of each thing that it changed, and what follows."""

    fates: dict[str, Flags]
    steps: Sequence[Step]


class _Probe(Play):
    """A play that records a step's changes without making them."""

    changes: dict[str, Any]

    def put(self, field: str, name: str, thing: object) -> None:
        self.changes[name] = field, thing


class _MustBranch(Exception):
    """Raised when a step needs a roll that can change a fate, so that it must branch."""


class _RandomDetails:
    """A `Chance` that rolls details at random, and leaves other rolls to `branches`."""

    def __init__(self) -> None:
        self.details = RandomFaces(0)
        self.branches: Branches | None = None

    def answer(self, ask: Ask) -> Roll:
        if ask.detail:
            return self.details.answer(ask)
        if self.branches is None:
            raise _MustBranch
        return self.branches.answer(ask)


class Consequences:
    """Runs steps against one scene, each only once."""

    def __init__(self, scene: Scene, work: Work) -> None:
        self.scene, self.work = scene, work
        self._chance = _RandomDetails()
        self.probe = _Probe(scene, Dice(self._chance))
        self._cache: dict[Step, Weights[Outcome]] = {}

    def outcomes(self, step: Step, cost: float = _STEP_COST) -> Weights[Outcome]:
        """Return every way that one step can go, on the scene as it stands."""
        self.work.spend(cost)
        self._chance.branches = None
        try:
            return certain(self._run(step))
        except _MustBranch:
            branches = self._chance.branches = Branches(self.work)
            return branches.walk(lambda _: self._run(step), cost)

    def fates(self, steps: Weights[Step]) -> dict[str, Weights[Any]]:
        """Return the odds of the fates that these steps, and all that follows, give to things.

        Each weight is the chance that its step happens, so they need not add up to 1. Equal steps
        are run once. A thing's weights leave out the chance that nothing changes it.
        """
        by_depth: dict[str, list[Weights[Any]]] = {}
        while steps.of:
            outcomes = steps.then(self._cached_outcomes)
            found: dict[str, dict[Flags, int]] = {}
            following: dict[Step, int] = {}
            for outcome, weight in outcomes.of.items():
                for name, result in outcome.fates.items():
                    own = found.setdefault(name, {})
                    own[result] = own.get(result, 0) + weight
                for step in outcome.steps:
                    following[step] = following.get(step, 0) + weight
            for name, own in found.items():
                by_depth.setdefault(name, []).append(Weights(own, outcomes.total))
            steps = Weights(following, outcomes.total)
        return {name: mixture((1, each) for each in parts) for name, parts in by_depth.items()}

    def for_each_roll(self, rolls: Weights[Any], step: Step) -> Weights[Step]:
        """Return the odds of a step for each damage roll, with one step for rolls that end alike.

        More damage of one type never does a creature less harm. So if two totals give the same
        fates, every total between them does too, and need not be tried.
        """
        if not isinstance(step, DamageStep):
            return Weights({step: sum(rolls.of.values())}, rolls.total)
        if not isinstance(step, Arrive) or step.riders:
            return rolls.map(step.with_roll)

        def fates(dealt: Dealt) -> list[Any]:
            outcomes = self._cached_outcomes(step.with_roll(dealt))
            return [(each.fates, weight) for each, weight in outcomes.of.items()]

        series: dict[Hashable, list[Dealt]] = {}
        for dealt in sorted(rolls.of, key=attrgetter("damage.points")):
            # How several types are split depends on the total, so each such roll stands alone.
            key = dealt if dealt.mix[1:] else (dealt.mix, dealt.bonus)
            series.setdefault(key, []).append(dealt)
        found: dict[Step, int] = {}
        for rest in series.values():
            while rest:
                count = _leading_alike(rest, fates)
                alike = step.with_roll(rest[0])
                found[alike] = found.get(alike, 0) + sum(map(rolls.of.__getitem__, rest[:count]))
                del rest[:count]
        return Weights(found, rolls.total)

    def _cached_outcomes(self, step: Step) -> Weights[Outcome]:
        if (known := self._cache.get(independent(step))) is None:
            known = self._cache[step] = self.outcomes(step)
            if known.missing:  # The step's dice explode without end, so no bound is known.
                raise TooLarge
        return known

    def _run(self, step: Step) -> Outcome:
        probe = self.probe
        probe.changes = {}
        probe.events.clear()
        steps = step.run(probe)
        fallout, fates = {event.name for event in probe.events if event.fallout}, {}
        for name, (field, after) in probe.changes.items():
            fates[name] = fate(getattr(self.scene, field)[name], after, name in fallout)
        return Outcome(fates, steps and [step for step in steps if step.matters(probe)])


def _leading_alike(rolls: list[Dealt], fates: Callable[[Dealt], object]) -> int:
    """Return how many rolls at the start of a sorted list have the same fates as the first."""
    if len(rolls) == 1 or (first := fates(rolls[0])) == fates(rolls[-1]):
        return len(rolls)
    return bisect(rolls, False, 1, key=lambda dealt: fates(dealt) != first)


def independent(step: Step) -> Step:
    """Return the step if exact odds can run it, and otherwise raise `TooLarge`."""
    if not step.independent:
        raise TooLarge
    return step
