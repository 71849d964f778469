"""What an attack's dice can bring, as its rules read them."""

from collections.abc import Iterable
from functools import cache

from petard.dice import Dice, parse
from petard.odds.dice.branches import Branches
from petard.odds.dice.sums import added, rounded_down
from petard.odds.dice.totals import totals
from petard.odds.weights import Weights
from petard.odds.work import Work
from petard.rules import ruin, stress
from petard.rules.resistance import Damage, DamageDice
from petard.scene.resolution.chain import roll_damage

D20 = Weights(dict.fromkeys(range(1, 21), 1), 20)


def telling_faces(materials: Iterable[ruin.Material], attack: ruin.Demolition) -> dict[int, int]:
    """For each face of the d20, the lowest that gives the same Ruin on all of these materials."""
    columns = [[ruin.check(face, attack, made).ruin for face in D20.of] for made in set(materials)]
    lowest: dict[tuple[int, ...], int] = {}
    ruins = zip(*columns, strict=True) if columns else [()] * D20.total
    return {face: lowest.setdefault(given, face) for face, given in zip(D20.of, ruins, strict=True)}


def weighed(faces: dict[int, int]) -> Weights[int]:
    return D20.map(faces.__getitem__)


def damages(
    damage: DamageDice | None, extra: str | None, critical: bool, rules: stress.Rules, work: Work
) -> Weights[tuple[Damage, int]]:
    """The damage, and the bonus Stress if its dice are `critical`."""
    if damage and not extra and not critical:
        return totals(parse(damage.dice), work).map(lambda total: (damage.rolled(total), 0))

    @cache
    def bonus(maxima: tuple[int, ...]) -> Weights[int]:
        if len(maxima) > 1:
            both = added(bonus(maxima[:-1]), bonus(maxima[-1:]), work)
            # Where the rerolls have no end it is bounded anyway, and many dice make long weights.
            return rounded_down(both) if len(maxima) > 3 and both.missing else both
        # A reroll is a maximum or it is not.
        rerolls = Branches(work, lambda ask, roll: ask.dice == f"d{roll.total}")
        return rerolls.walk(lambda dice: _bonus(maxima, dice, rules))

    def with_bonus(rolled: tuple[Damage, tuple[int, ...]]) -> Weights[tuple[Damage, int]]:
        damage, maxima = rolled
        work.spend(len(bonus(maxima).of))
        return bonus(maxima).map(lambda stress: (damage, stress))

    rolls = Branches(work).walk(lambda dice: _rolled(damage, extra, critical, dice))
    # In order of length, so that each is one die more than one already worked out.
    for maxima in sorted({maxima for _, maxima in rolls.of}, key=len):
        bonus(maxima)
    return rolls.then(with_bonus)


def one_damage(
    damage: DamageDice | None, extra: str | None, critical: bool, rules: stress.Rules, dice: Dice
) -> tuple[Damage, int]:
    rolled, maxima = _rolled(damage, extra, critical, dice)
    return rolled, _bonus(maxima, dice, rules)


def _rolled(
    damage: DamageDice | None, extra: str | None, critical: bool, dice: Dice
) -> tuple[Damage, tuple[int, ...]]:
    rolled = roll_damage(damage, extra, dice, critical)
    return rolled.damage, tuple(rolled.base.maxima if critical and rolled.base else ())


def _bonus(maxima: tuple[int, ...], dice: Dice, rules: stress.Rules) -> int:
    return sum(explosion.stress for explosion in stress.critical(maxima, dice, rules))
