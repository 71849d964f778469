"""Barrels, crates, trees and rails: things on a map that hold nothing up."""

import pytest

from petard.formats import scene as scene_file
from petard.geometry.area import Area
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.scene.attacks import Attack
from petard.scene.document.building import build
from petard.scene.resolution.aiming import aim
from petard.views.gm import all_keys
from tests.maps.playing import do, imported, section_at, with_creatures

WEST, EAST = "room-f6", "room-l6"
SHOT = read(Attack, {"damage": "1d6"})


def with_object(scene, name="keg", **keys):
    values = {"kind": "object", "material": "pine"} | keys
    return do(scene, "create", kind="structure", name=name, values=values)


def caught(scene, at, origin=None, area=None):
    attack = Attack(damage=SHOT.damage, area=area and Area.parse(area))
    return {each.name: each for each in aim(scene, attack, at, origin).reach.targets}


@pytest.fixture
def house():
    return with_object(imported(), at=[25, 25], size=4)


def test_an_object_stands_in_a_zone_and_parts_none(house):
    view = all_keys(house, "structure", "keg")
    assert (list(view["at"]), view["size"], list(view["zones"])) == ([25, 25], 4, [WEST])
    assert view["line"] == ((23, 23), (27, 23), (27, 27), (23, 27), (23, 23))
    assert house.outlines == imported().outlines


def test_razing_an_object_shakes_nothing(house):
    after = do(house, "ruin", structures=["keg"], ruin=7)
    assert not after.structures["keg"].standing
    assert after.zones == house.zones


def test_set_moves_and_resizes_an_object(house):
    moved = do(house, "set", names=["keg"], values={"at": "55,20"})
    assert (moved.structures["keg"].zones, moved.lines["keg"][0]) == ((EAST,), (53, 18))
    grown = do(moved, "set", names=["keg"], values={"size": 10})
    assert (grown.structures["keg"].at, grown.lines["keg"][0]) == ((55, 20), (50, 15))
    with pytest.raises(Refused, match="off the map"):
        do(house, "set", names=["keg"], values={"at": "500,20"})
    with pytest.raises(Refused, match="only goes with"):
        do(house, "set", names=["door-1"], values={"size": 3})


def test_an_object_goes_through_a_scene_file(house):
    house = with_object(house, "rail", line="12,15 22,16", low=True)
    text = scene_file.dump(house)
    document = scene_file.parse(text.encode())
    assert "line" not in document["structures"]["keg"]
    again = build(document)
    assert (again.structures, again.lines) == (house.structures, house.lines)


def test_without_a_map_an_object_only_has_zones():
    keg = {"kind": "object", "material": "pine", "size": 2, "zones": ["hall"]}
    scene = build({"zones": {"hall": {}}, "structures": {"keg": keg}})
    assert (scene.map, scene.structures["keg"].size) == (None, 2)
    assert do(scene, "ruin", structures=["keg"], ruin=7).zones == scene.zones


def test_draw_puts_a_wooden_object_at_a_point():
    scene = do(imported(material="granite"), "draw", kind="object", points=["55,20"], size=2)
    drawn = scene.structures["object-1"]
    assert (drawn.at, drawn.size, drawn.zones) == ((55, 20), 2, (EAST,))
    assert drawn.strength.material == "soft wood"


def test_a_wall_that_becomes_an_object_no_longer_parts_rooms():
    house = imported()
    after = do(house, "set", names=[section_at(house, 40, 15)], values={"kind": "object"})
    assert len(after.zones) == len(house.zones) - 1


def test_an_object_gives_cover_and_never_shields(house):
    house = with_creatures(house, orc={"at": [32.5, 25]})
    for area in None, "30 ft cone":
        orc = caught(house, (32.5, 25), (12, 25), area)["orc"]
        assert (orc.shields, orc.cover) == ((), True)
    assert not caught(house, (32.5, 25), (32.5, 12))["orc"].cover
    assert not caught(house, (25, 25), None, "15 ft radius")["orc"].cover
    low = do(house, "set", names=["keg"], values={"low": True})
    assert not caught(low, (32.5, 25), (12, 25))["orc"].cover


def test_shots_and_areas_hit_objects(house):
    assert list(caught(house, (25, 25), (12, 25))) == ["keg"]
    assert "keg" in caught(house, (21, 25), None, "5 ft radius")
    assert "keg" not in caught(house, (18.5, 25), None, "5 ft radius")
    wide = do(house, "set", names=["keg"], values={"size": 24})
    assert list(caught(wide, (21, 25), None, "2 ft radius")) == ["keg"]
    assert list(caught(wide, (25, 25))) == ["keg"]


def test_a_creature_on_a_cart_can_be_shot(house):
    house = with_creatures(house, orc={"at": [26, 25]})
    assert list(caught(house, (26, 25), (12, 25))) == ["orc"]
    assert list(caught(house, (25, 25), (12, 25))) == ["keg"]


def test_a_one_way_wall_shields_from_one_side():
    wall = {"material": "brick", "line": "0,20 60,20", "blocks_from": "left"}
    people = {"north": {"hp": 5, "at": [30, 10]}, "south": {"hp": 5, "at": [30, 30]}}
    scene = build({"structures": {"cliff": wall}, "creatures": people})
    assert caught(scene, (30, 30), "north")["south"].shields
    assert not caught(scene, (30, 10), "south")["north"].shields
    assert caught(scene, (30, 15), None, "20 ft radius")["south"].shields
    assert not caught(scene, (30, 25), None, "20 ft radius")["north"].shields


def test_a_hidden_object_is_not_remade_with_its_rooms_walls(house):
    hidden = do(house, "hide", names=["keg"])
    walls = do(hidden, "material", material="granite", names=[WEST])
    assert walls.structures["keg"].strength.material == "pine"
    objects = do(hidden, "material", material="granite", names=[WEST], only="object")
    assert objects.structures["keg"].strength.material == "granite"


@pytest.mark.parametrize(
    ("action", "keys"),
    [
        ("material", {"material": "granite", "names": ["thing"]}),
        ("set", {"names": ["thing"], "values": {"material": "granite"}}),
    ],
)
def test_a_hidden_object_does_not_get_a_walls_hit_points(action, keys):
    thing = {"kind": "object", "material": "wood", "secret": True}
    scene = do(build({"game": "dnd5e", "structures": {"thing": thing}}), action, **keys)
    assert scene.structures["thing"].strength.hp == 90


@pytest.mark.parametrize(
    ("action", "keys", "message"),
    [
        ("open", {"doors": ["keg"]}, "keg is an object, and only doors"),
        ("set", {"names": ["keg"], "values": {"open": True}}, "an object cannot be open"),
        ("attack", {"attack": "keg"}, "Name an attack here"),
    ],
)
def test_refusals_put_an_before_a_vowel(house, action, keys, message):
    with pytest.raises(Refused, match=message):
        do(house, action, **keys)
