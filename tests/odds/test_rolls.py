import math
import random
from collections import Counter
from fractions import Fraction

import icepool
import pytest
from icepool import d

from petard import odds
from petard.dice import parse
from petard.dice.rolling import roll_with
from petard.odds.dice.totals import totals, with_maxima
from petard.odds.work import Work
from petard.parsing.refusals import Refused


class OutOfFaces(Exception):
    pass


def brute_force(dice, most_faces=99):
    """Roll with every sequence of faces, up to a length."""
    found, waiting = Counter(), [((), 1)]
    while waiting:
        faces, ways = waiting.pop()
        left = list(faces)

        def throw(count, sides, left=left):
            if count > len(left):
                raise OutOfFaces(sides)
            return [left.pop(0) for _ in range(count)]

        try:
            roll = roll_with(dice, throw)
            found[roll.total, tuple(sorted(roll.maxima))] += Fraction(1, ways)
        except OutOfFaces as short:
            sides = short.args[0] if len(faces) < most_faces else ()
            waiting += [((*faces, face), ways * len(sides)) for face in sides]
    return found


def chances(weights):
    return {outcome: Fraction(weight, weights.total) for outcome, weight in weights.of.items()}


def random_pool(pick, endless):
    again = ["", "!", "!>=3", "!1", "!2"] if endless else ["", "", "xo", "xo<=2"]
    reroll = ["", "", "ro1", "ro>=3", "ro<=4"] + ["rr1", "rr4", "rr2"] * endless
    pool = "".join(
        pick.choice(part)
        for part in (
            ["1d4", "2d4"] + ["3d4"] * (not endless),
            reroll,
            again,
            ["", "", "min2", "max3", "min5"],
            ["", "kh1", "kl1", "kh2", "kl2", "kh2dh1", "kl2dl1", "kh9"],
            ["", "", "cs>=3", "cs<=2", "cs>=2"],
        )
    )
    # A drop would leave nothing of one die.
    return f"2{pool[1:]}" if pool[0] == "1" and pool.count("d") > 1 else pool


FINITE = ["7", "0d6", "d1", "4dF", "3dFkh2", "5d3dl1dh1", "4d4dl1", "d4*d6-d4", "(2d6-7)/2"]
FINITE += [
    "d20/d3",
    "-d6",
    "d6*1000+d6",
    "3d6>=5",
    "3d6cs>=9",
    "3d4cs=2",
    "2d6+2d4*3",
    "d6!9",
    "2d1xo",
]


@pytest.mark.parametrize("dice", FINITE + [random_pool(random.Random(n), False) for n in range(50)])
def test_finite_dice_match_every_way_of_rolling_them(dice):
    rolled = brute_force(dice)
    assert chances(with_maxima(parse(dice), Work(1))) == rolled
    expected = Counter()
    for (total, _), chance in rolled.items():
        expected[total] += chance
    found = odds.roll(dice, exact=True)
    assert found.distribution == expected
    assert found.certainty.method == "exact"


@pytest.mark.parametrize(
    "dice", ["2d4!dl2", *(random_pool(random.Random(n), True) for n in range(40))]
)
def test_endless_dice_hold_every_short_way_of_rolling_them(dice):
    rolled, found = brute_force(dice, 6), with_maxima(parse(dice), Work(5))
    assert found.missing / found.total < 1e-13
    assert chances(found.map(lambda both: both[0])) == chances(totals(parse(dice), Work(5)))
    exact = chances(found)
    assert all(exact[outcome] >= chance for outcome, chance in rolled.items())


@pytest.mark.parametrize(
    ("dice", "die"),
    [
        ("30d6", lambda: 30 @ d(6)),
        ("7d20+9d8-3", lambda: 7 @ d(20) + 9 @ d(8) - 3),
        ("20d10kh10", lambda: d(10).highest(20, 10)),
        ("9d12kl4", lambda: d(12).lowest(9, 4)),
        ("11d8dl2dh3", lambda: d(8).pool(11)[2:-3].sum()),
        ("12d6ro<=2kh7", lambda: d(6).reroll([1, 2], depth=1).highest(12, 7)),
        ("15d8rr3min2", lambda: 15 @ d(8).reroll([3], depth="inf").clip(2, None)),
        ("25d10cs>=7", lambda: 25 @ (d(10) >= 7)),
        ("4d6!", lambda: 4 @ d(6).explode(depth=25)),
        ("3d10!>=9", lambda: 3 @ d(10).explode([9, 10], depth=25)),
        (
            "5d10!cs>=8",
            lambda: 5 @ icepool.Die([0] * 7 + [1, 1, 1 + icepool.Again], again_depth=20),
        ),
    ],
)
def test_large_pools_match_icepool(dice, die):
    found, die = odds.roll(dice, exact=True), die()
    for total in {*found.distribution, *die}:
        gap = abs(found.distribution.get(total, 0) - die.probability(total))
        assert gap <= 2 * found.certainty.left_out
    assert found.mean == pytest.approx(die.mean())
    assert found.spread == pytest.approx(die.standard_deviation())


def test_summary_of_three_dice():
    found = odds.roll("3d6", exact=True)
    assert (found.mean, found.spread) == (Fraction(21, 2), pytest.approx(math.sqrt(35 / 4)))
    assert [found.percentile(n) for n in (0, 5, 50, 51, 95, 100)] == [3, 6, 10, 11, 15, 18]
    assert [found.at_least(n) for n in (-5, 17, 19)] == [1, Fraction(4, 216), 0]
    assert [found.at_most(n) for n in (2, 4, 99)] == [0, Fraction(4, 216), 1]


def test_exploding_dice_report_what_is_left_out():
    found = odds.roll("d6!", exact=True)
    assert (found.distribution[7], 6 in found.distribution) == (Fraction(1, 36), False)
    assert found.certainty.method == "bounded"
    assert 0 < found.certainty.left_out == 1 - sum(found.distribution.values()) < 1e-13
    assert found.mean == pytest.approx(4.2, abs=1e-10)


@pytest.mark.parametrize("dice", ["300d6", "40d20ro1+30d6-9d4", "60d6!", "3d8ro1!>=4", "50d6*3+d8"])
def test_rough_weights_are_within_their_bound(dice):
    exact, rough = (totals(parse(dice), Work(5), rough) for rough in (False, True))
    assert 0 < rough.missing / rough.total < 1e-12
    slack, found = Fraction(exact.missing, exact.total), chances(rough)
    for total, chance in chances(exact).items():
        assert -slack <= chance - found.get(total, 0) <= Fraction(rough.missing, rough.total)


def test_ten_thousand_dice_are_bounded_and_refused_exactly():
    found = odds.roll("10000d6")
    assert found.certainty.method == "bounded"
    assert (found.mean, found.spread) == pytest.approx((35_000, math.sqrt(10_000 * 35 / 12)))
    with pytest.raises(Refused, match="too large to work out exactly"):
        odds.roll("10000d6", exact=True)


def test_what_cannot_be_listed_is_sampled():
    ruling = odds.QUESTIONS["roll"]("3d1000000")
    found = odds.of(ruling, method=odds.Method(seed=1, effort=0.02))
    assert found.certainty.method == "sampled"
    low, high = found.certainty.interval(found.at_most(1_000_000))
    assert low < 1 / 6 < high


def test_fractions_too_long_for_str_are_still_written():
    data = odds.roll("6000d6kh1", exact=True).data()
    assert len(data["distribution"]["1"]) == len("1/") + 4669
