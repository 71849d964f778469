import pytest

from petard import Dice, Refused, Roll
from petard.rules import collapse
from petard.rules.collapse import Character, Plight, Vehicle, Zone


class Totals:
    """Answers even secret rolls with the totals given."""

    def __init__(self, *totals):
        self.totals, self.asked = list(totals), []

    def answer(self, ask):
        self.asked.append(ask.dice)
        return Roll(ask.dice, self.totals.pop(0))


def totals(*numbers):
    return Dice(Totals(*numbers))


def test_degrees():
    assert [collapse.degree(points) for points in (9, 10, 19, 20, 49, 50, 73)] == [
        0,
        1,
        1,
        2,
        4,
        5,
        5,
    ]


def test_20_points_and_20_more_are_gradual_then_catastrophic():
    first = collapse.add_points(Zone(), 20, 0, totals(30))
    second = collapse.add_points(first, 20, 0, totals(3))
    assert [collapse.timing(each.degree).name for each in (first, second)] == [
        "gradual",
        "catastrophic",
    ]


@pytest.mark.parametrize(("rolled", "stands"), [(12, 9), (6, 6)])
def test_the_earlier_failure_stands(rolled, stands):
    zone = Zone(points=20, fails_in=9, next_check=5)
    after = collapse.add_points(zone, 10, 0, totals(rolled - 1))
    assert (after.fails_in, after.next_check, after.first_check) == (stands, 1, True)


def test_points_that_raise_no_degree_reroll_nothing():
    zone = Zone(points=20, fails_in=9, next_check=5)
    assert collapse.add_points(zone, 9, 3, totals()) == Zone(points=29, fails_in=9, next_check=5)


@pytest.mark.parametrize(
    ("points", "first", "later", "timing"),
    [
        (10, 2, 1, []),
        (20, 3, 2, ["6d12", "d6+2"]),
        (30, 4, 3, ["3d6+2", "d4"]),
        (40, 6, 4, ["d4+1"]),
    ],
)
def test_strike_chances_and_timing(points, first, later, timing):
    def strikes(is_first):
        zone = Zone(points=points, next_check=1, first_check=is_first)
        return sum(
            collapse.start_round(zone, 1, totals(face, 3))[1] == "strike" for face in range(1, 7)
        )

    assert (strikes(True), strikes(False)) == (first, later)
    dice = totals(5, 5, 5)
    collapse.start_round(collapse.add_points(Zone(), points, 0, dice), 1, dice)
    assert [asked for asked in dice.chance.asked if asked != "d6"] == timing


def test_failure_replaces_that_rounds_strike_and_rubble_takes_no_points():
    zone = collapse.add_points(Zone(), 50, 0, totals())
    zone, first = collapse.start_round(zone, 1, totals())
    zone, second = collapse.start_round(zone, 2, totals())
    assert (first, second, zone.failed, zone.due) == ("strike", "failure", True, None)
    assert collapse.add_points(Zone(points=20, failed=True), 10, 2, totals()).points == 20


def test_degree_1_goes_quiet_after_ten_minutes_and_new_points_wake_it():
    zone, checks = collapse.add_points(Zone(), 10, 0, totals()), []
    while zone.due:
        checks.append(zone.due)
        zone, _ = collapse.start_round(zone, zone.due, totals(6))
    assert checks == list(range(1, 120, 12))
    assert (zone.shakes(119), zone.shakes(120), zone.failed) == (True, False, False)
    woken = collapse.add_points(zone, 1, 500, totals())
    assert (woken.next_check, woken.first_check, woken.quiet_in) == (512, False, 620)


@pytest.mark.parametrize(
    ("total", "verdict"), [(7, "passed"), (8, "failed"), (16, "failed"), (17, "pinned")]
)
def test_evading_debris(total, verdict):
    debris = collapse.fall_on("strike", "able", 7, "medium", totals(total, 13))
    plight = collapse.after_fall(Plight(), debris, "able")
    assert debris.save.verdict == verdict
    assert (debris.damage, debris.drive) == ((0, 0) if verdict == "passed" else (13, 26))
    assert plight == Plight(knocked_down=verdict != "passed", pinned=verdict == "pinned")


@pytest.mark.parametrize(
    ("victim", "plight"), [("helpless", Plight(knocked_down=True)), ("vehicle", Plight())]
)
def test_the_helpless_and_vehicles_are_struck_without_a_roll(victim, plight):
    debris = collapse.fall_on("strike", victim, 7, "heavy", totals(22))
    assert (debris.save, debris.damage) == (None, 22)
    assert collapse.after_fall(Plight(), debris, victim) == plight


@pytest.mark.parametrize(
    ("weight", "dice"),
    [
        ("light", ["2d8", "4d10", "d12"]),
        ("medium", ["3d8", "6d10", "d20", "2d12"]),
        ("heavy", ["4d10", "8d12", "2d12", "2d8"]),
    ],
)
def test_each_weights_dice(weight, dice):
    rolls = totals(5, 5, 5, 5)
    collapse.fall_on("strike", "vehicle", 7, weight, rolls)
    collapse.fall_on("failure", "vehicle", 7, weight, rolls)
    collapse.escape(Plight(buried=True), 6, weight, rolls)
    collapse.air_supply(Zone(weight, sealed=True), rolls)
    assert rolls.chance.asked == dice


def test_burial_is_halved_by_a_dex_roll_and_replaces_a_pin():
    debris = collapse.fall_on("failure", "able", 7, "light", totals(7, 25))
    assert (debris.damage, debris.drive) == (12, 25)
    assert collapse.through_armor(debris.damage, debris.drive, collapse.ARMORS["full plate"]) == 6
    assert collapse.after_fall(Plight(pinned=True), debris, "able") == Plight(buried=True)


def test_armor_range():
    assert collapse.through_armor(17, 20, (16, 28)) == 8
    chainmail = collapse.ARMORS["chainmail"]
    assert [collapse.through_armor(d, 2 * d, chainmail) for d in (7, 8, 14, 15)] == [0, 4, 7, 15]


def test_one_d20_types_every_degree_of_a_hit():
    body, injury = collapse.injure(Character(injury_factor=5), 12, totals(10))
    assert (injury.degrees, body.injuries) == (2, {"core": 2})
    assert collapse.injure(body, 2, totals())[0].injuries == {"core": 2}
    assert [Character(con=con, wgt=wgt).factor for con, wgt in [(5, 7), (6, 7), (1, 2)]] == [
        7,
        8,
        2,
    ]


def test_injury_types():
    types = [
        collapse.injure(Character(injury_factor=2), 2, totals(face))[1].type
        for face in range(1, 21)
    ]
    assert (
        types
        == ["superficial"] * 5
        + ["mobility"] * 4
        + ["core"] * 4
        + ["hand or arm"] * 3
        + ["perception"] * 4
    )


@pytest.mark.parametrize(("debris", "failures"), [(23, 2), (22, 1)])
def test_debris_on_an_autocart(debris, failures):
    through = collapse.through_armor(debris, 2 * debris, (30, 45))
    cart, _ = collapse.injure(Vehicle(failure_factor=10), through, totals())
    assert cart.injuries == {"structural": failures}


@pytest.mark.parametrize(
    ("supports", "damage", "type", "dice", "zone_wide"),
    [
        ("wood", 14, None, None, None),
        ("wood", 19, None, None, None),
        ("wood", 20, None, "d4", "2d4"),
        ("wood", 23, "fire", "d6", "2d6"),
        ("wood", 39, "fire", "d6", "2d6"),
        ("wood", 40, "fire", "3d6", "6d6"),
        ("wood", 80, None, "6d6", "12d6"),
        ("wood", 999, None, "15d6", "30d6"),
        ("wood", 40, "fragment", "d4", "2d4"),
        ("wood", 999, "psychic", None, None),
        ("stone", 28, "fire", None, None),
        ("stone", 80, "fire", "d6", "2d6"),
        ("steel", 67, None, "d4", "2d4"),
    ],
)
def test_points_from_an_area(supports, damage, type, dice, zone_wide):
    found = [collapse.blow(supports, damage, damage, type, wide).dice for wide in (False, True)]
    assert found == [dice, zone_wide]


def test_points_are_rounded_down_once_at_the_end():
    assert collapse.total_points(6, 5, "precise") == 2
    assert collapse.total_points(6, 5, "efficient", "lessened") == 17
    assert collapse.total_points(6, 5, None, "waived") == 6


def test_massive_rubble_allows_no_escape():
    with pytest.raises(Refused, match="dug out"):
        collapse.escape(Plight(buried=True), 20, "massive", totals())


def test_labor_scores_its_face_at_or_under_str():
    assert [collapse.labor_score(face, 6) for face in (1, 6, 7)] == [1, 6, 0]
    assert [collapse.best_die(strength) for strength in (3, 6, 8, 20)] == [4, 6, 8, 20]
