import pytest

from petard import Dice, Refused
from petard.rules import ruin
from petard.rules.ruin import Demolition, Material, Section


def after(sections, face, bonus, type=None, spills=True):
    attack = Demolition(bonus, type, spills)
    return [each.ruin for each in ruin.demolish(sections, attack, Dice.typed(face))]


@pytest.mark.parametrize(("over", "levels"), [(-1, 0), (0, 1), (4, 1), (5, 2), (10, 3)])
def test_a_level_for_meeting_durability_and_one_for_each_five_over(over, levels):
    assert ruin.check(10, Demolition(20 + over), Material(30)).ruin == levels


@pytest.mark.parametrize(("face", "levels"), [(1, 0), (4, 0), (5, 1), (10, 2), (15, 3), (20, 5)])
def test_plus_25_on_durability_30(face, levels):
    assert after([Section(durability=30)], face, 25) == [levels]


def test_a_natural_1_always_fails_and_a_20_can():
    assert after([Section("cloth")], 1, 100) == [0]
    assert after([Section("hard metal")], 20, 29) == [0]
    assert after([Section("hard metal")], 20, 30) == [1]


@pytest.mark.parametrize(
    ("section", "type", "total"),
    [
        (Section("ice"), "fire", 35),
        (Section("ice"), "Fire", 35),
        (Section("brick"), "cold", 25),
        (Section("brick"), "fire", 30),
        (Section("brick", vulnerable=("cold",)), "cold", 30),
        (Section("ice", vulnerable=("fire",)), "fire", 35),
    ],
)
def test_vulnerability_and_resistance_apply_once_each(section, type, total):
    assert ruin.check(10, Demolition(20, type), section.made_of()).total == total


def test_immunity_stops_a_check_and_left_over_ruin():
    assert after([Section("ice")], 20, 100, "cold") == [0]
    assert after([Section("bone"), Section("ice"), Section("cloth")], 20, 100, "cold") == [7, 0, 0]


def test_shatter_razes_glass():
    assert after([Section("glass")], 2, 50, "sonic") == [7]


@pytest.mark.parametrize(
    ("castle", "spills", "levels"), [(30, True, 1), (55, True, 0), (30, False, 0)]
)
def test_left_over_ruin_passes_to_what_is_no_tougher(castle, spills, levels):
    sections = [Section(durability=30, ruin=4), Section(durability=castle)]
    assert after(sections, 17, 30, spills=spills) == [7, levels]


def test_left_over_ruin_chains_against_the_one_just_razed():
    def row(last):
        return [
            Section(durability=30, ruin=6),
            Section(durability=20, ruin=6),
            Section(durability=last),
        ]

    assert after(row(20), 17, 30) == [7, 7, 2]
    assert after(row(25), 17, 30) == [7, 7, 0]


def test_a_section_razed_earlier_is_ignored():
    assert after([Section(durability=5, ruin=7), Section(durability=30)], 17, 30) == [7, 4]


def test_stages():
    assert [ruin.stage(level) for level in range(8)] == [
        "undamaged",
        *["battered"] * 2,
        *["breached"] * 2,
        *["compromised"] * 2,
        "razed",
    ]


def test_materials_and_the_games_examples():
    durabilities = {
        5: ["cloth", "canvas"],
        10: ["glass"],
        20: ["soft wood", "pine", "Soft-Wood"],
        23: ["soft metal", "gold"],
        25: ["ice", "bone"],
        30: ["brick", "soft stone", "sandstone"],
        35: ["hard wood", "oak"],
        40: ["iron-banded wood", "iron banded wood"],
        45: ["hard stone", "granite", "marble"],
        50: ["crystal", "quartz"],
        55: ["hard metal", "iron", "steel"],
        70: ["enchanted metal", "mithral"],
    }
    for durability, names in durabilities.items():
        assert {Section(name).made_of().durability for name in names} == {durability}
    assert Section("brick", construction="shoddy", reinforcement="heavy").made_of().durability == 35
    with pytest.raises(Refused, match='Did you mean "brick"'):
        Section("brik").made_of()


def test_fire_that_gives_ruin_ignites_what_is_flammable():
    def burning(material, face):
        return ruin.hit(Section(material), Demolition(15, "fire"), face).after.burning

    assert [burning("pine", 5), burning("pine", 4), burning("oak", 20), burning("bone", 20)] == [
        2,
        0,
        1,
        0,
    ]


def test_fires_do_not_stack():
    assert ruin.burn(ruin.ignite(ruin.ignite(Section("pine")))).ruin == 2


@pytest.mark.parametrize(
    ("durability", "attack", "burial"),
    [
        (20, 5, "not buried"),
        (21, 10, "3d10"),
        (40, 15, "4d10"),
        (50, 20, "5d10"),
        (51, 25, "unknown"),
    ],
)
def test_the_games_own_hazard_row(durability, attack, burial):
    row = ruin.hazard(Section(durability=durability), Section(durability=durability, ruin=5))
    assert (row.attack, row.burial_save) == (attack, burial)


@pytest.mark.parametrize(("before", "now", "told"), [(0, 4, False), (5, 6, False), (6, 7, True)])
def test_the_hazard_is_told_on_reaching_a_stage(before, now, told):
    assert bool(ruin.hazard(Section("oak", ruin=before), Section("oak", ruin=now))) is told
