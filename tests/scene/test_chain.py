import pytest

from petard import Refused
from petard.actions import Attack, Ruin, Set
from tests.playing import Game

YARD = """
[attacks]
blast = { demolition = 30, damage = "20", area = "20 ft radius" }
shot = { demolition = 30, damage = "20" }
[zones]
hall = {}
cellar = { supports = "wood" }
yard = { kind = "outdoor" }
[structures]
wall = { durability = 30, zones = ["hall", "yard"] }
side-wall = { durability = 30, zones = ["hall", "cellar"] }
inner = { durability = 30, behind = "wall" }
door = { kind = "door", durability = 30, zones = ["hall"] }
pillar = { kind = "support", durability = 30, zones = ["cellar"] }
window = { kind = "window", durability = 99 }
curtain = { material = "canvas", durability = 99 }
plate = { resistance = "4 LSR", zones = ["cellar"] }
crate = { durability = 30, behind = "plate" }
rock = { indestructible = true }
[creatures]
ann = { hp = 100, behind = "wall" }
bob = { hp = 100, behind = "wall" }
goblin = { hp = 7, count = 3, zone = "cellar" }
imp = { hp = 100, resists = ["fire"], immune = ["poison"], vulnerable = ["cold"] }
hero = { potentials = { nerve = 19 }, side = "party" }
"""


@pytest.fixture
def game():
    return Game(YARD)


def behind(game, creature, structure):
    return game.do(Set([creature], {"behind": structure}))


def test_the_boulder_through_wall_room_and_hero():
    game = Game().do(Attack("boulder", ["castle", "ilse"]), "17 7 7 7 8 8")
    assert (game.ruin("curtain-wall"), game.ruin("castle"), game.body("ilse").marks) == (7, 1, 1)
    assert [game.zone(name).points for name in ("gatehouse", "hall")] == [16, 16]
    assert game.text.splitlines()[1] == (
        "d20 17 + 30 = 47 against Durability 30: 4 Ruin. "
        "Curtain wall 4 → 7, razed; 1 passes to the castle."
    )


def test_the_order_of_the_rolls():
    game = Game().do(Set(["castle"], {"kind": "door", "ruin": 2, "zones": ["hall"]}))
    game.do(Set(["ilse"], {"behind": "none"})).do(Set(["curtain-wall"], {"zones": "gatehouse"}))
    attack = Attack("boulder", ["castle", "ilse", "odo"], "hall", crit=True, extra="d4")
    game.do(attack, "17  10 10 5  4  3 3  6  2  8 8  1")
    assert game.asked == ["d20", "3d10", "d4", "d12", "d12", "d20", "d4", "2d8", "d6"]


def test_only_the_dice_that_could_matter_are_rolled(game):
    dice = {"damage": "2d6"}
    assert game.do(Attack("blast", ["inner"], spill=False, **dice), "1").asked == ["d20"]
    assert game.do(Attack("blast", ["imp"], **dice)).asked == ["2d6"]
    assert game.do(Attack("blast", ["ann"], **dice), "1 6 6").asked == ["d20", "2d6"]
    assert game.do(Attack("blast", ["imp"], crit=True, **dice), "6 6").asked == ["2d6"]
    assert game.do(Attack("blast", inside="yard", **dice)).asked == []
    assert game.do(Attack("blast", inside="hall", **dice)).asked == ["2d6"]


def test_a_wall_stops_everything_until_it_is_breached_and_is_hit_once(game):
    game.do(Attack("blast", ["ann", "bob", "wall"]), "5")
    assert (game.ruin("wall"), game.body("ann").hp) == (2, 100)
    game.do(Attack("blast", ["ann", "bob"]), "2 1 1")
    assert (game.ruin("wall"), game.body("ann").hp, game.body("bob").hp) == (3, 80, 80)
    assert "Ann takes the attack, and still has Cover." in game.text
    game.do(Attack("blast", ["ann"]), "1")
    assert game.body("ann").hp == 60


def test_a_razed_wall_gives_no_cover(game):
    assert "Cover" not in game.do(Attack("blast", ["ann"], demolition=99)).text


def test_damage_alone_cannot_harm_a_ruin_structure(game):
    game.do(Attack("arrow", ["ann"], damage="50"))
    assert (game.ruin("wall"), game.body("ann").hp, game.asked) == (0, 100, [])


@pytest.mark.parametrize("shield", ["window", "curtain"])
def test_windows_and_cloth_stop_no_damage(game, shield):
    assert behind(game, "ann", shield).do(Attack("shot", ["ann"]), "2").body("ann").hp == 80


def test_an_open_door_shields_nothing_and_bedrock_everything(game):
    behind(game, "ann", "door").do(Set(["door"], {"open": True})).do(Attack("shot", ["ann"]))
    assert (game.ruin("door"), game.body("ann").hp) == (0, 80)
    assert (
        behind(game, "ann", "rock").do(Attack("shot", ["ann"], damage="999")).body("ann").hp == 80
    )


def test_ignoring_cover(game):
    game.do(Attack("shot", ["ann"], ignore_cover=True))
    assert (game.ruin("wall"), game.body("ann").hp) == (0, 80)


@pytest.mark.parametrize(
    ("attack", "spill", "ruin"), [("blast", None, 2), ("blast", False, 0), ("shot", None, 0)]
)
def test_left_over_ruin_needs_an_area(game, attack, spill, ruin):
    game.do(Attack(attack, ["inner"], demolition=60, spill=spill), "10 1 1")
    assert (game.ruin("wall"), game.ruin("inner")) == (7, ruin)


@pytest.mark.parametrize(("damage", "ruin"), [("8", 0), ("10", 3)])
def test_a_structure_behind_plating_takes_the_check_if_anything_passes(game, damage, ruin):
    game.do(Attack("shot", ["crate"], damage=damage), "10")
    assert (game.left("plate"), game.ruin("crate")) == (3, ruin)


def test_plating_stops_left_over_ruin(game):
    behind(game, "plate", "wall").do(Attack("blast", ["crate"], demolition=99, damage="2"))
    assert (game.ruin("wall"), game.ruin("crate")) == (7, 0)


def test_plating_wears_once_and_shields_all_by_its_rating_before_the_hit(game):
    behind(behind(game, "ann", "plate"), "bob", "plate").do(
        Attack("blast", ["ann", "bob"], damage="12")
    )
    assert (game.left("plate"), game.body("ann").hp, game.body("bob").hp) == (3, 96, 96)


def test_one_d20_for_each_section_as_a_setting(game):
    game.do(Set(["rules"], {"ruin.d20": "per section"}))
    game.do(Attack("blast", ["inner", "door"]), "2 6")
    assert (game.ruin("wall"), game.ruin("door")) == (1, 2)


def test_each_zone_takes_its_highest_kind_and_one_for_every_further_giving_way(game):
    game.do(Attack("blast", ["wall", "side-wall", "door", "pillar"]), "10  4  1 2  3 3 3")
    assert (game.zone("hall").points, game.zone("cellar").points, game.zone("yard").points) == (
        6,
        10,
        0,
    )


def test_a_structure_gives_way_when_breached_and_again_when_razed(game):
    assert game.do(Ruin(["wall"], 7), "2 2").zone("hall").points == 5
    assert game.do(Ruin(["door"], 3), "1").zone("hall").points == 6
    assert game.do(Ruin(["door"], 3)).asked == []
    assert game.do(Ruin(["door"], 1), "1").zone("hall").points == 7


def test_plating_gives_way_at_half_its_rating_and_at_none(game):
    assert game.do(Attack("gun", ["plate"], damage="8 LSD"), "1 1").zone("cellar").points == 2
    assert game.do(Attack("gun", ["plate"], damage="8 LSD"), "1 2").zone("cellar").points == 5


def test_a_zone_wide_attack_catches_those_in_it_and_doubles_the_dice(game):
    game.do(Attack("blast", ["cellar", "goblin-2:none"]), "3 4")
    assert [game.body(f"goblin-{n}").hp for n in (1, 2, 3)] == [0, 7, 0]
    assert (game.asked, game.zone("cellar").points, game.ruin("pillar")) == (["2d4"], 7, 0)


@pytest.mark.parametrize(
    ("options", "points"),
    [
        ({}, 9),
        ({"technique": "precise"}, 2),
        ({"technique": "efficient"}, 18),
        ({"distance": "lessened"}, 4),
    ],
)
def test_going_off_in_a_zone_catches_no_one(game, options, points):
    game.do(Attack("blast", inside="cellar", damage="40", **options), "4 3 2")
    assert (game.zone("cellar").points, game.body("goblin-1").hp) == (points, 7)


def test_with_collapse_off_the_ruin_games_own_hazard_is_told(game):
    assert "Reflex" not in Game(YARD).do(Ruin(["wall"], 5)).text
    game.do(Set(["rules"], {"collapse.enabled": False})).do(Ruin(["wall"], 5))
    assert game.zone("hall").points == 0
    assert "Wall may fall on anyone in it: attack +10 against Reflex" in game.text


@pytest.mark.parametrize(
    ("target", "type", "hp"),
    [
        ("imp:half", None, 90),
        ("imp:none", None, 100),
        ("IMP : Double", None, 58),
        ("imp", "fire", 90),
        ("imp:half", "Fire", 95),
        ("imp", "poison", 100),
        ("imp", "cold", 58),
    ],
)
def test_saves_and_traits(game, target, type, hp):
    assert game.do(Attack("shot", [target], damage="21", type=type)).body("imp").hp == hp


def test_armor_layers_then_the_range_with_drive_from_the_whole_roll(game):
    game.do(Set(["imp"], {"armor": ["4 LSR"], "armor_range": [16, 19]}))
    assert game.do(Attack("shot", ["imp"])).body("imp").hp == 88
    assert game.do(Attack("shot", ["imp"], drive=15)).body("imp").hp == 88


def test_a_miff_is_critical_for_that_defender_and_only_if_damage_arrives(game):
    assert game.do(Attack("axe", ["hero:crit"], damage="d6"), "6 1").body("hero").stress == {
        "nerve": 3
    }
    assert game.do(Attack("axe", ["hero:crit:none"], damage="d6"), "6 1").body("hero").stress == {
        "nerve": 3
    }
    assert game.do(Attack("axe", ["hero"], damage="d6"), "6").body("hero").stress == {"nerve": 5}


def test_a_single_attack_on_a_group_takes_the_next_one_standing(game):
    game.do(Attack("shot", ["goblin"])).do(Attack("shot", ["goblin"]))
    assert [game.conditions(f"goblin-{n}") for n in (1, 2, 3)] == [["down"], ["down"], []]
    assert "with 13 damage left over" in game.text


def test_an_attack_can_be_improvised_without_a_name(game):
    assert game.do(Attack("imp:half", damage="10")).body("imp").hp == 95


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        (Attack("shot", ["ann", "bob"]), "one target"),
        (Attack("shot", ["hall"]), "one target"),
        (Attack("blast"), "name a target"),
        (Attack("zed", damage="3"), 'nothing here is called "zed"'),
        (Attack("blast", ["hall"], "cellar"), "Leave out `inside`"),
        (Attack("blast", ["wall:half"]), "only a creature"),
        (Attack("blast", ["ann:hlaf"]), 'Did you mean "half"'),
        (Attack("blast", ["goblyn"]), 'Did you mean "goblin"'),
        (Attack("blast", ["ann"], "wall"), "Name a zone"),
        (Attack("blst", ["ann"]), 'Did you mean "blast"'),
        (Attack("blst", ["ann"], damage="5"), 'Did you mean "blast"'),
        (Attack("blast", ["ann"], type="fier"), 'Did you mean "fire"'),
    ],
)
def test_refusals(game, attack, message):
    with pytest.raises(Refused, match=message):
        game.do(attack)
