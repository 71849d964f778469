"""Maps of several storeys: drawing them, what rests on what, and falling between them."""

import tomllib

import pytest

from petard import Refused, Table, build
from petard.formats import scene as scene_file
from petard.scene.actions import Move, Set
from petard.scene.relations import Relations
from petard.scene.storeys import on_storey, plans, storeys_of
from tests.maps.playing import do, imported, with_creatures

INN = """
[map]
width = 80
height = 50

[structures]
outer = { material = "brick", sections = true, line = "10,10 70,10 70,40 10,40 10,10" }
inner = { material = "brick", line = "40,10 40,40" }
upper = { material = "brick", line = "10,10 40,10 40,40 10,40 10,10", storey = 1 }
vault = { material = "brick", line = "40,10 80,10 80,40 40,40 40,10", storey = -1 }
keg = { material = "oak", kind = "object", at = [60, 20], storey = -1 }

[zones]
hall = { at = [20, 20] }
kitchen = { at = [60, 20] }
loft = { at = [20, 20], storey = 1 }
store = { at = [60, 20], storey = -1 }

[creatures]
ilse = { hp = 500, side = "party", at = [22.5, 22.5] }
guard = { hp = 500, at = [17.5, 32.5], storey = 1 }
rat = { hp = 500, zone = "store" }
"""


def inn(more=""):
    return build(tomllib.loads(INN + more))


def footings(scene):
    return {name: (zone.above, zone.height) for name, zone in scene.zones.items() if zone.above}


def place(scene, name):
    creature = scene.creatures[name]
    return creature.zone, creature.storey, creature.at


def test_each_storey_of_a_scene_file_has_its_own_zones():
    scene = inn()
    assert storeys_of(scene) == [-1, 0, 1]
    assert {name: (zone.storey, zone.kind) for name, zone in scene.zones.items()} == {
        "hall": (0, "indoor"),
        "kitchen": (0, "indoor"),
        "outside-a1": (0, "outdoor"),
        "loft": (1, "indoor"),
        "storey-1-outside-a1": (1, "outdoor"),
        "store": (-1, "indoor"),
        "cellar-rock-a1": (-1, "solid"),
    }
    assert set(scene.structures["upper"].zones) == {"loft", "storey-1-outside-a1"}
    assert scene.structures["keg"].zones == ("store",)
    assert place(scene, "ilse") == ("hall", 0, (22.5, 22.5))
    assert place(scene, "guard") == ("loft", 1, (17.5, 32.5))
    assert place(scene, "rat")[:2] == ("store", -1)


def test_rooms_rest_on_rooms_but_the_ground_and_the_open_air_on_nothing():
    assert footings(inn()) == {"loft": (("hall",), 10), "kitchen": (("store",), 10)}


def test_heights_follow_the_elevations():
    document = tomllib.loads(INN + "[storeys]\n1.elevation = 15\n-1.elevation = -8")
    document["map"]["elevation"] = 0
    assert footings(build(document)) == {"loft": (("hall",), 15), "kitchen": (("store",), 8)}


def test_an_outdoor_zone_over_a_room_is_its_roof():
    scene = do(inn(), "draw", kind="wall", points=["40,10", "70,10", "70,40", "40,40"], storey=1)
    assert scene.zones["storey-1-room-l6"].above == ("kitchen",)
    scene = do(scene, "set", names="storey-1-room-l6", values={"kind": "outdoor"})
    assert scene.zones["storey-1-room-l6"].deck
    assert not scene.zones["storey-1-outside-a1"].floored


def test_the_air_two_storeys_over_a_roof_is_no_floor():
    def room(storey, right):
        line = f"0,0 {right},0 {right},40 0,40 0,0"
        return {"material": "oak", "line": line, "storey": storey}

    walls = {"hall": room(0, 100), "tower": room(1, 10), "turret": room(2, 10)}
    scene = build({"map": {"width": 100, "height": 40}, "structures": walls})
    wide = [name for name, rings in scene.outlines.items() if (100, 40) in rings[0]]
    scene = do(scene, "set", names=wide[:1], values={"kind": "indoor"})
    scene = do(scene, "set", names=wide[1:], values={"kind": "outdoor"})
    assert [scene.zones[name].floored for name in wide] == [True, True, False]


def test_a_wall_drawn_below_gives_the_room_above_two_to_rest_on():
    scene = do(inn(), "draw", kind="wall", points=["30,10", "30,40"])
    assert set(scene.zones["loft"].above) == {"hall", "room-h6"}
    assert Relations(scene).shares("loft")["room-h6"] == pytest.approx(1 / 3, abs=0.001)
    walls = [name for name in scene.structures if name.startswith("wall-")]
    assert do(scene, "remove", names=walls).zones["loft"].above == ("hall",)


def test_a_wall_drawn_upstairs_leaves_the_other_storeys_alone():
    before = inn()
    scene = do(before, "draw", kind="wall", points=["30,10", "30,40"], storey=1)
    assert scene.zones["storey-1-room-h6"].above == ("hall",)
    assert set(scene.structures["storey-1-wall-1"].zones) == {"loft", "storey-1-room-h6"}
    assert on_storey(scene, 0).outlines is on_storey(before, 0).outlines


@pytest.mark.parametrize(("key", "value"), [("above", ()), ("above", ("kitchen",)), ("height", 25)])
def test_the_gms_own_setting_outlasts_edits_and_a_scene_file(key, value):
    scene = do(inn(), "set", names="loft", values={key: value})
    scene = build(scene_file.parse(scene_file.dump(scene).encode()))
    scene = do(scene, "draw", kind="wall", points=["30,10", "30,40"])
    assert getattr(scene.zones["loft"], key) == value


def test_drawing_on_the_next_storey_adds_it():
    corners = ["10,10", "25,10", "25,25", "10,25", "10,10"]
    scene = do(inn(), "draw", kind="wall", points=corners, storey=2)
    assert scene.zones["storey-2-room-d4"].above == ("loft",)
    with pytest.raises(Refused, match="It has -1, 0 and 1"):
        do(inn(), "draw", kind="wall", points=corners, storey=3)


def test_a_room_drawn_in_the_earth_is_a_room():
    scene = do(inn(), "draw", kind="wall", points=["40,10", "10,10", "10,40", "40,40"], storey=-1)
    assert scene.zones["hall"].above == ("cellar-room-f6",)


def test_dividers_belong_to_one_storey():
    scene = do(inn(), "draw", kind="divider", points=["30,10", "30,40"], storey=1)
    assert scene.map.dividers == ()
    assert [set(zones) for zones in Relations(scene).open_sides] == [{"loft", "storey-1-room-h6"}]
    assert do(scene, "join", zones=["loft", "storey-1-room-h6"]).zones.keys() == inn().zones.keys()


def test_a_scene_file_holds_every_storey():
    scene = do(inn(), "draw", kind="divider", points=["30,10", "30,40"], storey=1)
    assert build(scene_file.parse(scene_file.dump(scene).encode())) == scene


def test_a_scene_file_from_0_1_0_keeps_the_height_that_its_map_was_read_at():
    assert build({"map": {"width": 50, "height": 50, "storey": 10.0}}).map.elevation == 10


def test_a_point_is_on_the_creatures_own_storey_unless_another_is_given():
    scene = inn()
    assert place(do(scene, "move", creature="guard", to="20,20"), "guard") == ("loft", 1, (20, 20))
    down = do(scene, "move", creature="guard", to="60,20", storey=-1)
    assert place(down, "guard") == ("store", -1, (60, 20))
    assert place(do(scene, "move", creature="guard", to="kitchen"), "guard")[:2] == ("kitchen", 0)
    for climbed in (
        do(scene, "move", creature="ilse", storey=1),
        do(scene, "set", names="ilse", values={"storey": 1}),
    ):
        assert place(climbed, "ilse") == ("loft", 1, (22.5, 22.5))
    assert with_creatures(scene, bat={"at": [20, 20], "storey": 1}).creatures["bat"].zone == "loft"


@pytest.mark.parametrize(
    ("action", "values", "message"),
    [
        ("move", {"creature": "ilse", "to": "5,5", "storey": 4}, "no storey 4"),
        ("move", {"creature": "ilse", "to": "loft", "storey": 0}, "loft is on storey 1"),
        ("set", {"names": "ilse", "values": {"storey": 2}}, "no storey 2"),
        ("set", {"names": "loft", "values": {"storey": 0}}, "formed by its storey's walls"),
        ("set", {"names": "store", "values": {"above": "loft"}}, "on a higher storey"),
        ("attack", {"damage": "1", "at": "20,20", "storey": 2}, "no storey 2"),
        ("attack", {"damage": "1", "targets": "guard", "storey": 2}, "no storey 2"),
        ("add", {"scene": {"creatures": {"x": {"hp": 1, "at": "5,5", "storey": 2}}}}, "no storey"),
        ("add", {"scene": {"storeys": {"1": {}}}}, "has that storey already"),
        ("add", {"scene": {"storeys": {"0": {}}}}, "is the ground"),
    ],
)
def test_refusals(action, values, message):
    with pytest.raises(Refused, match=message):
        do(inn(), action, **values)


def test_an_object_changes_storey_and_an_undo_brings_it_back(tmp_path):
    with Table.new(tmp_path / "inn.petard", inn()) as table:
        table.do(Move("keg", "loft"))
        assert "keg" in plans(table.scene)[1].lines
        table.do(Set("keg", {"storey": 0}))
        assert table.scene.structures["keg"].zones == ("hall",)
        assert "keg" in plans(table.scene)[0].lines
        assert "keg" in plans(table.undo().scene)[1].lines


@pytest.mark.parametrize(
    ("aim", "hurt"),
    [
        ({}, "ilse"),
        ({"storey": 1}, "guard"),
        ({"by": "archer"}, "guard"),
        ({"inside": "loft"}, "guard"),
    ],
)
def test_an_area_stays_on_one_storey(aim, hurt):
    scene = with_creatures(inn(), archer={"at": [37.5, 12.5], "storey": 1})
    blast = {"damage": "5", "area": "10 ft radius", "at": "20,27", "harms": "creatures"}
    after = do(scene, "attack", **blast, **aim)
    assert [n for n, each in after.creatures.items() if each != scene.creatures[n]] == [hurt]


def dropped(scene, zone):
    return do(scene, "drop", zone=zone, whole=True)


def test_those_upstairs_fall_straight_down():
    scene = dropped(inn(), "hall")
    assert scene.zones["loft"].collapse.failed
    assert place(scene, "guard") == ("hall", 0, (17.5, 32.5))


def test_no_one_falls_into_the_earth_beside_a_cellar():
    scene = do(inn(), "draw", kind="wall", points=["62,10", "62,40"], storey=-1)
    scene = do(scene, "set", names="cellar-room-o6", values={"kind": "solid"})
    scene = dropped(do(scene, "move", creature="ilse", to="67.5,22.5"), "store")
    zone, storey, (x, _) = place(scene, "ilse")
    assert (zone, storey) == ("store", -1)
    assert 40 < x < 62


def test_floors_drawn_side_by_side_fall_into_each_other():
    scene = do(imported(), "set", names="room-l6", values={"above": "room-f6"})
    scene = with_creatures(scene, guard={"at": [62.5, 22.5], "hp": 500})
    scene = dropped(do(scene, "draw", kind="support", points=["20,20"]), "room-f6")
    zone, storey, (x, _) = place(scene, "guard")
    assert scene.zones["room-l6"].collapse.failed
    assert (zone, storey) == ("room-f6", 0)
    assert 10 < x < 40


@pytest.mark.parametrize("wall", ["upper", "outer-1"])
def test_removing_an_outer_wall_takes_away_no_floor_and_no_ceiling(wall):
    scene = inn()
    assert set(scene.structures["outer-1"].zones) == {"hall", "outside-a1"}
    after = do(scene, "remove", names=wall)
    assert (after.zones, after.creatures) == (scene.zones, scene.creatures)
    assert do(after, "drop", zone="hall", whole=True).creatures["guard"].zone == "hall"


def test_removing_the_wall_of_a_fallen_room_leaves_its_neighbor_standing():
    scene = do(do(inn(), "drop", zone="kitchen", whole=True), "remove", names="inner")
    assert [scene.zones[name].collapse.failed for name in ("hall", "kitchen")] == [False, True]
    assert scene.creatures["ilse"].zone == "hall"


def test_a_room_s_fire_goes_on_when_the_room_is_merged_into_another():
    scene = do(inn(), "set", names="kitchen", values={"burning": True})
    scene = do(scene, "remove", names="inner")
    assert scene.zones[scene.creatures["ilse"].zone].burning


@pytest.mark.parametrize("area", [None, "5 ft radius", "60 ft line"])
@pytest.mark.parametrize("source", [{"by": "imp"}, {"origin": "55,25"}], ids=["by", "from"])
def test_a_wall_that_forms_a_ring_can_be_named_as_a_target(area, source):
    scene = with_creatures(
        inn(), imp={"at": [55, 25], "storey": 1}, bat={"at": [25, 25], "storey": 1}
    )
    after = do(scene, "attack", faces=[10], attack="upper", demolition=20, area=area, **source)
    assert after.structures["upper"].strength.ruin == 1


def test_floors_that_are_drawn_side_by_side_stay_two_when_the_wall_between_them_is_removed():
    scene = do(imported(), "set", names="room-l6", values={"above": "room-f6"})
    assert do(scene, "remove", names="door-1").zones == scene.zones
