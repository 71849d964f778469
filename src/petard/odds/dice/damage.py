"""The odds of an attack's d20 and of its damage."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache, reduce

from msgspec.structs import replace

from petard.dice import Dice, parse
from petard.odds.dice.branches import Branches
from petard.odds.dice.sums import added, rounded_down
from petard.odds.dice.totals import totals
from petard.odds.weights import Weights, certain, paired
from petard.odds.work import Work
from petard.rules import stress
from petard.rules.common import Parts
from petard.rules.resistance import Damage
from petard.scene.attacks import Attack
from petard.scene.resolution.damage import Dealt, bonus_of, maxima, roll_damage, summed, tier_of

D20 = Weights(dict.fromkeys(range(1, 21), 1), 20)


def merged_faces(effects: Iterable[Sequence[Hashable]]) -> dict[int, int]:
    """Map each d20 roll to the lowest roll with the same effect on everything.

    >>> merged_faces([[face > 10 for face in range(1, 21)]])[15]
    11
    """
    columns = list(effects)
    lowest: dict[Hashable, int] = {}
    rows = zip(*columns, strict=True) if columns else [()] * D20.total
    return {face: lowest.setdefault(row, face) for face, row in zip(D20.of, rows, strict=True)}


def weighed(faces: dict[int, int]) -> Weights[int]:
    """Return the weights of a d20 whose rolls have been merged by `merged_faces`."""
    return D20.map(faces.__getitem__)


def damages(
    attack: Attack, critical: bool, rules: stress.Rules, work: Work, typed: bool = False
) -> Weights[Dealt]:
    """Return the odds of an attack's damage, with bonus Stress if its dice are `critical`.

    Unless it is `typed`, rolls with the same total are merged, whatever their mix of types.
    """
    mix = None if typed and len(attack.types) > 1 else ((attack.types[0], 1),)
    if not critical:
        return _ordinary(attack, mix, work)
    found = _critical(attack, rules, work)
    if mix is None or len(attack.types) == 1:
        return found
    return found.map(lambda dealt: replace(dealt, mix=mix))


def sample_damage(attack: Attack, critical: bool, rules: stress.Rules, dice: Dice) -> Dealt:
    """Return one roll of an attack's damage, with bonus Stress if its dice are `critical`."""
    dealt, sizes = _rolled(attack, critical, dice)
    return replace(dealt, bonus=bonus_of(stress.critical(sizes, dice, rules))) if sizes else dealt


def _ordinary(attack: Attack, mix: Parts | None, work: Work) -> Weights[Dealt]:
    """Return the odds of damage that is not critical. If `mix` is given, every roll has it."""
    by_type: dict[str | None, Weights[int]] = {}
    for part in attack.parts:
        own = totals(parse(part.dice), work)
        by_type[part.type] = added(by_type[part.type], own, work) if part.type in by_type else own
    tier = tier_of(attack)
    if mix:
        # Each type is floored on its own, and after that only the sum matters.
        floored = (
            own if min(own.of) >= 0 else own.map(lambda n: summed([(None, n)], tier).damage.points)
            for own in by_type.values()
        )
        points = reduce(lambda one, other: added(one, other, work), floored)
        work.spend(3 * len(points.of))
        dealt = {Dealt(Damage(n, tier), mix): weight for n, weight in points.of.items()}
        return Weights(dealt, points.total)
    rolls: Weights[tuple[int, ...]] = certain(())
    for own in by_type.values():
        rolls = paired(rolls, own, lambda others, points: (*others, points), work)
    work.spend(3 * len(rolls.of))
    return rolls.map(lambda points: summed(zip(by_type, points, strict=True), tier))


def _critical(attack: Attack, rules: stress.Rules, work: Work) -> Weights[Dealt]:
    @cache
    def bonus(sizes: tuple[int, ...]) -> Weights[int]:
        if len(sizes) > 1:
            both = added(bonus(sizes[:-1]), bonus(sizes[-1:]), work)
            # Endless rerolls are already cut off, so rounding many dice's weights costs nothing.
            return rounded_down(both) if len(sizes) > 3 and both.missing else both
        # All that matters of a reroll is whether it shows its maximum.
        rerolls = Branches(work, lambda ask, roll: ask.dice == f"d{roll.total}")
        return rerolls.walk(lambda dice: bonus_of(stress.critical(sizes, dice, rules)))

    def with_bonus(rolled: tuple[Dealt, tuple[int, ...]]) -> Weights[Dealt]:
        dealt, sizes = rolled
        work.spend(len(bonus(sizes).of))
        return bonus(sizes).map(lambda stress: Dealt(dealt.damage, dealt.mix, stress))

    rolls = Branches(work).walk(lambda dice: _rolled(attack, True, dice), cost=10)
    # Filling the cache with the fewest dice first keeps the recursion shallow.
    for sizes in sorted({sizes for _, sizes in rolls.of}, key=len):
        bonus(sizes)
    return rolls.then(with_bonus)


def _rolled(attack: Attack, critical: bool, dice: Dice) -> tuple[Dealt, tuple[int, ...]]:
    dealt, rolled = roll_damage(attack, dice, critical)
    return dealt, maxima(rolled) if critical else ()
