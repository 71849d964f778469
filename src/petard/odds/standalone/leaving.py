"""One character's way out of a collapsing zone, round by round."""

import math
from functools import cache, partial
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.odds.dice.branches import Branches, RandomFaces
from petard.odds.markov.stages import Numbering
from petard.odds.weights import Weights, mixture
from petard.odds.work import Work
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.rules import collapse

LONGEST = 10_000

_FALLS: tuple[collapse.Fall, ...] = get_args(collapse.Fall)
_Tick = tuple[collapse.Zone, collapse.Fall | None]


class Fate(Struct, frozen=True):
    """What has happened to the character at any time so far."""

    struck: bool = False
    pinned: bool = False
    buried: bool = False


class Runner(Struct, frozen=True, cache_hash=True):
    """The character's state. `plight.next_try` counts from this round, so equal states merge."""

    to_go: int | None
    """The rounds that they still need to leave, or None if they stay."""
    plight: collapse.Plight = collapse.Plight()
    fate: Fate = Fate()

    @property
    def inside(self) -> bool:
        return self.to_go != 0 and not self.plight.buried

    def at_risk(self, fails: bool) -> bool:
        """Return whether their fate can still get worse. Only burial is worse than a pin."""
        return self.inside and (fails or not self.fate.pinned)


class Evacuation(Struct, frozen=True):
    """A zone that takes `points`, and a character in it who needs `rounds` to leave."""

    undamaged: collapse.Zone
    points: int
    rounds: int | None
    dex: int
    strength: int
    rules: collapse.Rules

    def begin(self, dice: Dice) -> collapse.Zone:
        """Return the zone just after it takes its points."""
        return collapse.add_points(self.undamaged, self.points, 0, dice, self.rules)

    def debris(self, fall: collapse.Fall, dice: Dice) -> collapse.Debris:
        """Return what a fall of debris does to the character."""
        return collapse.fall_on(fall, "able", self.dex, self.undamaged.weight, dice, self.rules)

    def take_turn(self, runner: Runner, dice: Dice) -> Runner:
        """Return the character after a turn spent moving toward the exit, or getting free."""
        plight, to_go = runner.plight, runner.to_go
        if to_go is None or not runner.inside:
            return runner
        try:
            collapse.check_pinned(plight, 0, False)
        except Refused:
            to_go -= not plight.pinned
        else:
            plight = collapse.free(plight, self.strength, 0, False, dice)[0]
        return Runner(to_go, replace(plight, next_try=max(0, plight.next_try - 1)), runner.fate)

    def simulate(self, dice: Dice) -> tuple[int | None, Fate]:
        """Play one trial, and return the round in which the zone fails and the character's fate."""
        zone, runner, now = self.begin(dice), Runner(self.rounds), 0
        fails_in = zone.fails_in
        while runner.at_risk(fails_in is not None) and zone.due is not None:
            now += 1
            zone, fall = collapse.start_round(zone, now, dice, self.rules)
            runner = self.take_turn(
                _after_debris(runner, self.debris(fall, dice)) if fall else runner, dice
            )
        return fails_in, runner.fate

    def longest(self) -> int:
        """Return roughly how many rounds one trial may last."""
        zone = self.begin(Dice(RandomFaces(0)))
        rounds = zone.fails_in or zone.quiet_in or (self.rounds if zone.due else 1)
        if rounds is None:
            raise Refused(
                "with these tables the zone never fails or goes quiet. Give ", Key("rounds"), "."
            )
        if rounds > LONGEST:
            raise Refused(f"odds follow a collapse for at most {LONGEST:,} rounds.")
        return rounds

    def calculate(self, work: Work) -> tuple[Weights[int | None], Weights[Fate]]:
        """Return the weights of each round of failure, and of each fate.

        No rule reads the round of failure until it comes, so it is kept out of the states. Each
        round is played twice, once with the zone failing in it and once without, and each result
        is weighted by the chance of that case.
        """
        branches = Branches(work)
        begun = branches.walk(self.begin)
        failures = begun.map(lambda zone: zone.fails_in)
        turns = _Turns(self, branches, fails=None not in failures.of)

        # A zone counts its rounds from the last one played, so that equal states share results.
        @cache
        def last_falls(zone: collapse.Zone) -> Weights[collapse.Fall | None]:
            ticks = branches.walk(partial(self._next_round, replace(zone, fails_in=1)))
            return ticks.map(lambda tick: tick[1])

        @cache
        def next_zones(zone: collapse.Zone) -> dict[collapse.Fall | None, Weights[collapse.Zone]]:
            ticks = branches.walk(partial(self._next_round, zone)).reduced()
            found: dict[collapse.Fall | None, Weights[collapse.Zone]]
            found = {fall: Weights({}, ticks.total) for _, fall in ticks.of}
            for (after, fall), ways in ticks.of.items():
                found[fall].of[_a_round_later(after)] = ways
            return found

        last = max(round or math.inf for round in failures.of)
        start = turns.runners[Runner(self.rounds if (self.rounds or last) < last else None)]
        begun = begun.map(lambda zone: replace(zone, fails_in=None)).reduced()
        inside = {zone: Weights({start: ways}, begun.total) for zone, ways in begun.of.items()}
        ended: list[tuple[int, Weights[Fate]]] = []
        standing, now = sum(failures.of.values()), 0
        while inside and standing:
            now += 1
            failing = failures.of.get(now, 0)
            standing -= failing
            ahead: dict[collapse.Zone, list[tuple[int, Weights[int]]]] = {}
            for zone, runners in inside.items():
                work.spend(40 + len(runners.of) * (1 + runners.total.bit_length() / 1500))
                if failing:
                    fates = partial(turns.last, turns.merge_by_fate(runners))
                    ended.append((failing, last_falls(zone).then(fates)))
                for fall, zones in next_zones(zone).items():
                    going, gone = turns.after(runners, fall)
                    if gone.of:
                        ways = standing * sum(zones.of.values())
                        ended.append((ways, gone.divided_by(zones.total)))
                    going = going.divided_by(zones.total)
                    for after, ways in zones.of.items() if going.of else ():
                        ahead.setdefault(after, []).append((ways, going))
            inside = {zone: mixture(parts) for zone, parts in ahead.items()}
            if standing == failures.of.get(None):
                for zone in [zone for zone in inside if zone.due is None]:
                    ended.append((standing, inside.pop(zone).map(turns.fate)))
            ended = [(1, mixture(ended))]
        return failures, mixture(ended).divided_by(failures.total)

    def _next_round(self, zone: collapse.Zone, dice: Dice) -> _Tick:
        return collapse.start_round(zone, 1, dice, self.rules)


class _Turns:
    """Caches what a round does to each `Runner`. Runners are numbered, to make quick keys."""

    def __init__(self, evacuation: Evacuation, branches: Branches, fails: bool) -> None:
        self.evacuation, self.branches, self.fails = evacuation, branches, fails
        self.runners = Numbering()
        self._settled: set[int] = set()
        self._examples: dict[collapse.Plight, collapse.Debris] = {}
        self._first_by_fate: dict[Fate, int] = {}
        self._representative = cache(
            lambda runner: self._first_by_fate.setdefault(self.fate(runner), runner)
        )
        self._falls = cache(self._effects)
        self._turns = {fall: cache(partial(self._turn, fall)) for fall in (None, *_FALLS)}

    def fate(self, runner: int) -> Fate:
        fate: Fate = self.runners.seen[runner].fate
        return fate

    def after(
        self, runners: Weights[int], fall: collapse.Fall | None
    ) -> tuple[Weights[int], Weights[Fate]]:
        """Return the states still at risk after a round, and the fates of the rest."""
        moved = runners.then(self._turns[fall])
        gone = {runner: moved.of.pop(runner) for runner in self._settled & moved.of.keys()}
        return moved, Weights(gone, moved.total).map(self.fate)

    def merge_by_fate(self, runners: Weights[int]) -> Weights[int]:
        """Merge states with the same fate, for when distance from the exit no longer matters."""
        return runners.map(self._representative)

    def last(self, runners: Weights[int], fall: collapse.Fall | None) -> Weights[Fate]:
        """Return the fates after the round in which the zone fails."""
        return runners.then(self._turns[fall]).map(self.fate)

    def _turn(self, fall: collapse.Fall | None, number: int) -> Weights[int]:
        runner = self.runners.seen[number]
        if fall is None:
            return (
                self.branches.walk(partial(self.evacuation.take_turn, runner))
                .map(self._number)
                .reduced()
            )
        hit = self._falls(fall).map(lambda effect: _after_debris(runner, self._examples[effect]))
        return hit.map(self._number).then(self._turns[None]).reduced()

    def _number(self, runner: Runner) -> int:
        if not runner.at_risk(self.fails):
            self._settled.add(self.runners[runner])
        return self.runners[runner]

    def _effects(self, fall: collapse.Fall) -> Weights[collapse.Plight]:
        def effect(dice: Dice) -> collapse.Plight:
            debris = self.evacuation.debris(fall, dice)
            plight = collapse.after_fall(collapse.Plight(), debris, "able")
            self._examples[plight] = debris
            return plight

        # Only the save decides a fate, so all the totals of damage are merged.
        saves = Branches(self.branches.work, lambda ask, roll: bool(ask.verdicts) and roll.total)
        return saves.walk(effect).reduced()


def _a_round_later(zone: collapse.Zone) -> collapse.Zone:
    """Return the zone with its times counted from one round later."""
    check, quiet = (None if due is None else due - 1 for due in (zone.next_check, zone.quiet_in))
    return replace(zone, next_check=check, quiet_in=quiet)


def _after_debris(runner: Runner, debris: collapse.Debris) -> Runner:
    plight = collapse.after_fall(runner.plight, debris, "able")
    fate = Fate(plight.knocked_down, plight.pinned or runner.fate.pinned, plight.buried)
    return Runner(runner.to_go, plight, fate)
