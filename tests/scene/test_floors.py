"""Zones that rest on one another: falls, rubble, decks, roofs, and who is cut off."""

import pytest

from petard import Refused, build
from petard.actions import Attack, Create, Dig, Drop, Move, Next, Remove, Ruin, Set
from petard.scene.decisions import decisions
from petard.scene.events import Fell, RubbleLanded, ZoneFell
from tests.playing import Game

INN = """
[attacks]
stone = { demolition = 30, damage = "20", area = "10 ft radius", overhead = true }
[zones]
cellar = {}
hall = { above = ["cellar"] }
kitchen = {}
loft = { above = ["hall"] }
gallery = { above = ["hall", "kitchen"] }
attic = { above = ["loft"], height = 15 }
[structures]
front-door = { kind = "door", material = "oak", zones = ["hall"] }
back-door = { kind = "door", material = "oak", zones = ["kitchen"] }
[creatures]
guard = { hp = 900, zone = "loft" }
owl = { hp = 900, zone = "attic" }
bard = { hp = 900, zone = "gallery" }
cook = { hp = 900, zone = "cellar", side = "party" }
"""
RIVER = """
[zones]
river = { kind = "outdoor" }
bridge = { kind = "outdoor", above = ["river"], height = 30 }
[structures]
pier = { kind = "support", material = "granite", zones = ["bridge"] }
cart = { kind = "object", material = "oak", zones = ["bridge"] }
[creatures]
knight = { hp = 100, zone = "bridge" }
carter = { hp = 100, aboard = "cart" }
"""
KEEP = """
[attacks]
stone = { demolition = 30, damage = "20", overhead = true }
[zones]
hall = { supports = "stone" }
[creatures]
lord = { hp = 100, zone = "hall" }
mage = { hp = 100, zone = "hall" }
"""


def told(game, kind):
    return {event.name: event for event in game.events if isinstance(event, kind)}


def test_a_loft_comes_down_with_its_hall_and_buries_the_guard_there():
    game = Game(INN).do(Drop("hall", whole=True))
    assert game.zone("loft").failed
    fell = told(game, Fell)["guard"]
    assert (fell.feet, fell.roll.dice) == (10, "1d6")
    assert (game.scene.creatures["guard"].zone, game.plight("guard").buried) == ("hall", True)


def test_a_fall_goes_through_every_floor_that_has_gone():
    game = Game(INN).do(Drop("hall", whole=True))
    fell = told(game, Fell)["owl"]
    assert (fell.feet, fell.zone, fell.roll.dice) == (25, "hall", "2d6")


def test_half_a_footing_gives_points_and_no_footing_gives_way():
    game = Game(INN).do(Drop("hall", whole=True))
    assert (game.zone("gallery").failed, game.zone("gallery").points) == (False, 25)
    assert game.scene.creatures["bard"].zone == "gallery"
    assert game.do(Drop("kitchen", whole=True)).zone("gallery").failed
    assert game.plight("bard").buried


def test_a_room_that_fails_keeps_its_floor_and_loads_the_one_below():
    game = Game(INN).do(Drop("attic", whole=True))
    assert (game.scene.creatures["owl"].zone, game.plight("owl").buried) == ("attic", True)
    [roll] = told(game, RubbleLanded)["loft"].rolls
    assert (roll.dice, game.zone("loft").points) == ("3d8+1", roll.total)
    assert game.zone("hall").points == 0


def test_a_bridge_with_no_pier_drops_those_on_it_and_buries_no_one():
    game = Game(RIVER).do(Ruin(["pier"], 7))
    assert game.zone("bridge").fails_in is not None
    game.do(Next("1 minute", through=True))
    assert [each.fall for each in game.events if isinstance(each, ZoneFell)] == ["failure"]
    for name in "knight", "carter":
        roll = told(game, Fell)[name].roll
        assert (roll.dice, game.body(name).hp) == ("3d6", 100 - roll.total)
        assert game.scene.creatures[name].zone == "river"
        assert game.conditions(name) == []
    assert game.scene.structures["cart"].zones == ("river",)


def test_zones_that_rest_on_each_other_in_a_circle_are_refused_by_name():
    zones = {"a": {"above": ["b"]}, "b": {"above": ["c"]}, "c": {"above": ["a"]}}
    with pytest.raises(Refused, match=r"circle.*a.*b.*c"):
        build({"zones": zones})
    with pytest.raises(Refused, match=r"circle.*attic"):
        Game(INN).do(Set(["cellar"], {"above": ["attic"]}))


def test_a_tower_of_two_thousand_floors_falls():
    zones = "\n".join(f'f{n} = {{ above = ["f{n - 1}"] }}' for n in range(1, 2000))
    game = Game(f'[zones]\nf0 = {{}}\n{zones}\n[creatures]\nowl = {{ hp = 9, zone = "f1999" }}')
    game.do(Drop("f0", whole=True))
    assert all(zone.collapse.failed for zone in game.scene.zones.values())
    assert told(game, Fell)["owl"].roll.dice == "20d6"


def test_a_roof_stops_a_stone_until_it_is_breached():
    game = Game(KEEP).do(Attack("stone", ["lord"], demolition=0), "2")
    assert (game.body("lord").hp, game.ruin("hall-roof")) == (100, 0)
    game.do(Attack("stone", ["lord"], demolition=90))
    assert (game.body("lord").hp, game.scene.structures["hall-roof"].stage) == (80, "razed")
    assert game.zone("hall").points > 0


def test_an_attack_from_inside_meets_no_roof():
    game = Game(KEEP).do(Attack("stone", ["lord"], by="mage"))
    assert (game.body("lord").hp, list(game.scene.structures)) == (80, [])


def test_a_stone_meets_the_highest_roof_and_then_each_floor():
    game = Game(INN).do(Attack("stone", ["guard"], area=None))
    [target] = [each for each in game.events[0].reach.targets if each.name == "guard"]
    assert [shield.name for shield in target.shields] == ["attic-roof", "loft-roof"]


def test_those_under_the_rubble_are_cut_off_until_a_way_is_dug():
    game = Game(INN).do(Set(["rules"], {"buildings.rubble.medium": "0"}))
    game.do(Drop("hall", whole=True))
    assert "Cook is cut off by rubble." in [each.text for each in decisions(game.scene)]
    assert game.scene.zones["cellar"].cut_off == ("hall",)
    assert game.zone("cellar").air_ends > game.scene.round
    game.do(Dig("cellar", points=50))
    assert (game.scene.zones["cellar"].cut_off, game.zone("cellar").air_ends) == ((), None)


def test_the_air_runs_out_for_those_who_are_cut_off():
    game = Game(INN).do(Set(["rules"], {"buildings.rubble.medium": "0"}))
    game.do(Drop("hall", whole=True)).do(Next("1 day", through=True))
    assert "the air in the cellar runs out, with Cook still trapped" in game.text


def test_the_gm_may_move_anyone_through_rubble_and_is_told():
    game = Game(INN).do(Drop("hall", whole=True)).do(Move("cook", "kitchen"))
    assert game.scene.creatures["cook"].zone == "kitchen"
    assert "overrules the rubble of the hall" in game.text


def test_the_riders_of_a_wreck_fall_with_it():
    game = Game(RIVER).do(Ruin(["cart"], 7)).do(Drop("bridge", whole=True))
    assert game.scene.creatures["carter"].zone == "river"


SIDE_BY_SIDE = """
[map]
width = 120
height = 60
[zones]
hall = { at = [20, 20] }
loft = { at = [80, 20], above = "hall" }
[structures]
lower = { material = "pine", sections = true, line = "10,10 40,10 40,40 10,40 10,10" }
upper = { material = "pine", sections = true, line = "70,10 100,10 100,40 70,40 70,10" }
cart = { kind = "object", hp = 500, at = [95, 35] }
[creatures]
lord = { hp = 100, at = [22, 22] }
maid = { hp = 100, at = [82, 22] }
child = { hp = 100, aboard = "cart" }
"""


def test_an_object_falls_across_the_picture_when_floors_are_drawn_side_by_side():
    scene = Game(SIDE_BY_SIDE).do(Drop("hall", whole=True)).scene
    assert scene.structures["cart"].at == scene.creatures["child"].at == (25, 25)


def cut_off(game):
    return [name for name, zone in game.scene.zones.items() if zone.cut_off]


HOUSE = """
[zones]
cellar = { storey = -1 }
hall = { above = "cellar" }
loft = { above = "hall" }
terrace = { kind = "outdoor", above = "loft" }
[creatures]
cook = { hp = 900, zone = "hall" }
sentry = { hp = 900, zone = "terrace" }
"""


def test_a_house_with_no_door_listed_has_one_on_the_ground_floor():
    assert cut_off(Game(HOUSE).do(Drop("loft", whole=True))) == []
    assert cut_off(Game(HOUSE).do(Drop("hall", whole=True))) == ["cellar"]


def test_floors_that_have_gone_are_in_no_ones_way():
    door = '[structures]\nhatch = { kind = "door", material = "oak", zones = "loft" }'
    game = Game(HOUSE + door).do(Drop("hall", whole=True)).do(Dig("hall", points=999))
    assert cut_off(game) == []


def test_those_who_are_cut_off_under_the_sky_have_air():
    game = Game(HOUSE).do(Set(["hall"], {"failed": True}))
    assert game.scene.zones["terrace"].cut_off
    assert game.zone("terrace").air_ends is game.zone("loft").air_ends is None


def test_a_stone_on_a_flat_roof_hits_the_roof_of_the_room_below():
    stone = Attack("terrace", demolition=30, damage="5", area="5 ft radius", overhead=True)
    game = Game(HOUSE).do(stone)
    assert game.ruin("loft-roof") > 0
    assert game.body("sentry").hp == 895


STACKED = """
[map]
width = 120
height = 60
[zones]
hall = { at = [20, 20] }
loft = { at = [20, 20], storey = 1 }
[structures]
lower = { material = "pine", line = "10,10 40,10 40,40 10,40 10,10" }
upper = { material = "pine", line = "10,10 40,10 40,40 10,40 10,10", storey = 1 }
[creatures]
lord = { hp = 100, at = [22, 22] }
maid = { hp = 100, at = [22, 22], storey = 1 }
archer = { hp = 100, at = [60, 50] }
"""


@pytest.mark.parametrize("scene", [SIDE_BY_SIDE, STACKED], ids=["side by side", "stacked"])
def test_a_shot_between_floors_meets_the_floor_and_no_wall(scene):
    game = Game(scene).do(Attack("lord", damage="5", by="maid"))
    assert "shielded by the hall roof" in game.text
    game.do(Ruin(["hall-roof"], 3)).do(Attack("lord", damage="5", by="maid"))
    assert game.body("lord").hp == 95


@pytest.mark.parametrize("area", [None, "5 ft radius"])
def test_a_stone_can_be_aimed_at_someone_under_several_floors(area):
    stone = Attack("lord", demolition=60, damage="5", area=area, overhead=True, by="archer")
    game = Game(STACKED).do(stone).do(stone)
    assert game.ruin("loft-roof") == game.ruin("hall-roof") == 7
    assert game.body("lord").hp < 100
    assert "of its support" not in game.text


def test_a_new_roof_takes_the_place_of_the_stand_in():
    game = Game(KEEP).do(Attack("lord", damage="9", overhead=True))
    game.do(Create("structure", "thatch", {"hp": 2, "roof": True, "zones": "hall"}))
    assert game.do(Attack("lord", damage="9", overhead=True)).body("lord").hp == 93


def test_a_shot_from_upstairs_must_get_out_of_its_own_room():
    shot = Attack("archer", damage="5", by="maid")
    game = Game(STACKED).do(shot)
    assert game.body("archer").hp == 100
    assert game.do(Ruin(["upper"], 7)).do(shot).body("archer").hp == 95


def test_removing_the_rubble_stops_the_air_clock():
    game = Game(INN).do(Drop("hall", whole=True))
    assert game.zone("cellar").air_ends
    assert game.do(Remove(["hall", "loft", "attic"])).zone("cellar").air_ends is None
