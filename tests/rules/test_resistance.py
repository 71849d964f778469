import pytest

from petard import Refused
from petard.rules.resistance import Damage, DamageDice, Layer, Rules, hit, penetrate, repair


def left(damage, layers, hits=1, rating="current"):
    dice, layers = DamageDice.parse(damage), [Layer.parse(text) for text in layers]
    for _ in range(hits):
        layers = [
            each.after for each in penetrate(layers, dice.rolled(int(dice.dice)), Rules(rating))
        ]
    return [layer.left for layer in layers]


@pytest.mark.parametrize(
    ("damage", "layers", "expected"),
    [
        ("5 TSD", ["10 TSR"], [5]),
        ("5", ["10 TSR"], [5]),
        ("10 LSD", ["5 LSR", "20 TSR"], [3, 10]),
        ("15 MSD", ["10 MSR", "50 TSR"], [9, 30]),
        ("2 LSD", ["5 LSR"], [5]),
        ("3 LSD", ["5 LSR"], [4]),
        ("15 TSD", ["1 MSR", "50 TSR"], [0, 42]),
        ("15 TSD", ["0 XSR", "20 TSR"], [0, 5]),
        ("25 TSD", ["10 TSR", "20 TSR"], [0, 5]),
    ],
)
def test_one_hit(damage, layers, expected):
    assert left(damage, layers) == expected


@pytest.mark.parametrize(
    ("points", "remains", "passes"),
    [(5, 9, 0), (11, 9, 1), (19, 9, 9), (20, 8, 10), (30, 7, 20), (40, 6, 30)],
)
def test_wear_by_multiples_of_the_rating(points, remains, passes):
    result = hit(Layer.parse("10 LSR"), Damage(points, "L"))
    assert (result.after.left, result.passed) == (remains, Damage(passes, "L"))


def test_conversions():
    assert Damage(16, "T").to("L") == Damage(8, "L")
    assert Damage(4, "M").to("H") == Damage(2, "H")
    assert Damage(2, "H").to("X") == Damage(1, "X")
    assert Damage(8, "L").to("H") == Damage(2, "H")
    assert Damage(1, "X").to("T") == Damage(16, "T")


def test_worn_armor_fails_faster_unless_the_original_rating_counts():
    assert left("10 LSD", ["5 LSR", "20 TSR"], hits=2) == [0, 0]
    assert left("10 LSD", ["5 LSR", "20 TSR"], hits=2, rating="original") == [1, 0]


def test_repair_stops_at_the_original_rating():
    worn = Layer.parse("3/10 MSR")
    assert [repair(worn, points).left for points in (2, 50, None)] == [5, 10, 10]


@pytest.mark.parametrize("text", ["10 MSR", "10msr", " 10-MSR ", "10 / 10 Msr"])
def test_ratings_as_typed(text):
    assert Layer.parse(text) == Layer("M", 10, 10)


@pytest.mark.parametrize(
    "text", ["10", "10 MSD", "-1 LSR", "11/10 LSR", "ten LSR", "10 QSR", "1e9 TSR"]
)
def test_bad_ratings(text):
    with pytest.raises(Refused):
        Layer.parse(text)


@pytest.mark.parametrize("text", ["10 MSR", "-5", "-5 LSD", "5 QSD", "2d6-", "2000000"])
def test_bad_damage(text):
    with pytest.raises(Refused):
        DamageDice.parse(text)
