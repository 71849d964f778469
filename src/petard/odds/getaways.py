"""One character's way out of a collapsing zone, round by round."""

from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.errors import Refused
from petard.odds.branches import Branches, Tumbler
from petard.odds.weights import Weights, mixture
from petard.odds.work import Work
from petard.rules import collapse

LONGEST = 10_000

_Tick = tuple[collapse.Zone, collapse.Fall | None]


class Fate(Struct, frozen=True):
    """What has befallen the character at any time so far."""

    struck: bool = False
    pinned: bool = False
    buried: bool = False


class Runner(Struct, frozen=True, cache_hash=True):
    """`plight.next_try` counts from the present round, so that like cases are equal."""

    to_go: int | None
    plight: collapse.Plight = collapse.Plight()
    fate: Fate = Fate()

    @property
    def inside(self) -> bool:
        return self.to_go != 0 and not self.plight.buried


class Getaway(Struct, frozen=True):
    calm: collapse.Zone
    points: int
    rounds: int | None
    dex: int
    strength: int
    rules: collapse.Rules

    def begin(self, dice: Dice) -> collapse.Zone:
        return collapse.add_points(self.calm, self.points, 0, dice, self.rules)

    def debris(self, fall: collapse.Fall, dice: Dice) -> collapse.Debris:
        return collapse.fall_on(fall, "able", self.dex, self.calm.weight, dice, self.rules)

    def hurry(self, runner: Runner, dice: Dice) -> Runner:
        """The character's turn: a round nearer the way out, or a try at getting free."""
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

    def played(self, dice: Dice) -> tuple[int | None, Fate]:
        """One trial: the round in which the zone fails, and the character's fate."""
        zone, runner, now = self.begin(dice), Runner(self.rounds), 0
        fails_in = zone.fails_in
        while runner.inside and zone.due is not None and now < LONGEST:
            now += 1
            zone, fall = collapse.start_round(zone, now, dice, self.rules)
            runner = self.hurry(
                _suffered(runner, self.debris(fall, dice)) if fall else runner, dice
            )
        return fails_in, runner.fate

    def cost(self) -> float:
        zone = self.begin(Dice(Tumbler(0)))
        return 10 + 8 * min(zone.fails_in or zone.quiet_in or 0, LONGEST)

    def worked(self, work: Work) -> tuple[Weights[int | None], Weights[Fate]]:
        """The chance of each round of failure, and of each fate.

        Nothing reads the round of failure until it comes. So it is kept out of the states, and
        each round is the last with its chance given that none before it was.
        """
        branches = Branches(work)
        begun = branches.walk(self.begin)
        failures = begun.map(lambda zone: zone.fails_in)
        examples: dict[collapse.Plight, collapse.Debris] = {}

        @cache
        def turn(runner: Runner, fall: collapse.Fall | None) -> Weights[Runner]:
            if fall is None:
                return branches.walk(partial(self.hurry, runner)).reduced()
            hit = falls(fall).map(lambda effect: _suffered(runner, examples[effect]))
            return hit.then(lambda runner: turn(runner, None)).reduced()

        @cache
        def falls(fall: collapse.Fall) -> Weights[collapse.Plight]:
            def effect(dice: Dice) -> collapse.Plight:
                debris = self.debris(fall, dice)
                plight = collapse.after_fall(collapse.Plight(), debris, "able")
                examples[plight] = debris
                return plight

            # Only the save decides a fate, so one total of damage stands for them all.
            saves = Branches(work, lambda ask, roll: bool(ask.verdicts) and roll.total)
            return saves.walk(effect)

        def clock(zone: collapse.Zone, now: int, due: int | None) -> Weights[_Tick]:
            zone = replace(zone, fails_in=due)
            return branches.walk(lambda dice: collapse.start_round(zone, now, dice, self.rules))

        last = max(round or LONGEST for round in failures.of)
        start = Runner(self.rounds if self.rounds is not None and self.rounds < last else None)
        begun = begun.map(lambda zone: replace(zone, fails_in=None)).reduced()
        inside = {zone: Weights({start: ways}, begun.total) for zone, ways in begun.of.items()}
        fates: Weights[Fate] = Weights({}, 1)
        standing, now = sum(failures.of.values()), 0
        while inside and now < LONGEST:
            now += 1
            failing = failures.of.get(now, 0)
            dues = Weights({now: failing, None: standing - failing}, standing).reduced()
            dues = Weights({due: ways for due, ways in dues.of.items() if ways}, dues.total)
            standing -= failing
            ahead: dict[collapse.Zone, list[tuple[int, Weights[Runner]]]] = {}
            for zone, runners in inside.items():
                ticks = dues.then(partial(clock, zone, now)).reduced()
                work.spend(
                    len(runners.of) * len(ticks.of) * (1 + runners.total.bit_length() / 2000)
                )
                moved = {
                    fall: runners.then(partial(turn, fall=fall))
                    for fall in {fall for _, fall in ticks.of}
                }
                for (after, fall), ways in ticks.of.items():
                    part = Weights(moved[fall].of, moved[fall].total * ticks.total)
                    ahead.setdefault(after, []).append((ways, part))
            inside, over = {}, [fates]
            for zone, parts in ahead.items():
                runners = mixture(parts)
                if zone.next_check is not None or standing > failures.of.get(None, 0):
                    if (stay := runners.only(lambda runner: runner.inside)).of:
                        inside[zone] = stay
                    runners = runners.only(lambda runner: not runner.inside)
                over.append(runners.map(lambda runner: runner.fate))
            fates = mixture((1, part) for part in over)
        return failures, fates


def _suffered(runner: Runner, debris: collapse.Debris) -> Runner:
    plight = collapse.after_fall(runner.plight, debris, "able")
    fate = Fate(plight.knocked_down, plight.pinned or runner.fate.pinned, plight.buried)
    return Runner(runner.to_go, plight, fate)
