"""Changing a map, and writing one in a scene file."""

from random import Random

import pytest

from petard.formats import battlemap
from petard.formats.export import export
from petard.geometry.lines import area, length
from petard.geometry.zones import regions, sides
from petard.parsing.refusals import Refused
from petard.render.from_scene import board_of
from petard.scene.document.building import build, to_document
from petard.scene.kinds.indestructible import Indestructible
from petard.scene.mapping import changed_regions
from tests.maps.builders import HOUSE, encoded, foundry, loosely, uvtt, wall, warren, watabou
from tests.maps.playing import do, imported, section_at, with_creatures


def materials(scene):
    return {name: each.strength.material for name, each in scene.structures.items()}


def points(scene):
    return {name: zone.collapse.points for name, zone in scene.zones.items()}


def test_a_rooms_material_is_that_of_its_walls_and_secret_doors():
    scene = imported(foundry([*HOUSE, wall((20, 10), (25, 10), kind="door", secret=True)]))
    scene = do(scene, "ruin", structures=["wall-1"], ruin=2)
    after = do(scene, "material", material="granite", names=["room-f6"])
    changed = {name for name, material in materials(after).items() if material == "granite"}
    assert changed == {n for n, each in scene.structures.items() if "room-f6" in each.zones} - {
        "door-2"
    }
    assert after.structures["wall-1"].strength.ruin == 2
    assert (
        materials(do(scene, "material", material="iron", names=["room-f6"], only="door"))["door-2"]
        == "iron"
    )


def test_a_box_selects_and_bedrock_is_indestructible():
    after = do(imported(), "material", material="bedrock", corner="5,5", to="30,11")
    assert [n for n, each in after.structures.items() if each.strength == Indestructible()] == [
        "wall-1",
        "wall-2",
    ]


def test_both_parts_of_a_split_zone_keep_its_state():
    scene = do(
        with_creatures(imported(), ogre={"at": [15, 20]}), "shake", zones=["room-f6"], points="25"
    )
    after = do(scene, "draw", kind="wall", points=["20,10.6", "20,39.5"])
    assert after.zones["room-d6"] == after.zones["room-f6"] == scene.zones["room-f6"]
    assert after.creatures["ogre"].zone == "room-d6"
    assert after.structures[section_at(after, 20, 25)].zones == ("room-d6", "room-f6")
    assert after.structures["wall-1"].zones == ("outside-a1", "room-d6")


def test_merged_zones_keep_the_higher_points_and_the_earlier_failure():
    scene = with_creatures(imported(), ogre={"at": [15, 20]}, imp={"at": [55, 20]})
    scene = do(scene, "set", names=["room-f6"], values={"points": 20, "fails_in": 5})
    scene = do(scene, "set", names=["room-l6"], values={"points": 35, "fails_in": 9})
    after = do(scene, "remove", names=["door-1"])
    [room] = set(after.zones) - {"outside-a1"}
    assert (after.zones[room].collapse.points, after.zones[room].collapse.fails_in) == (35, 5)
    assert {each.zone for each in after.creatures.values()} == {room}
    assert {zone for each in after.structures.values() for zone in each.zones} == {
        "outside-a1",
        room,
    }


def test_damage_never_merges_zones():
    scene = imported()
    assert do(scene, "ruin", structures=["door-1"], ruin=7).outlines is scene.outlines


def test_walls_drawn_on_a_bare_picture_make_a_room():
    after = do(
        imported(uvtt([])), "draw", kind="wall", points=["5,5", "75,5", "75,45", "5,45", "5,5"]
    )
    assert {name: zone.kind for name, zone in after.zones.items()} == {
        "outside-a1": "outdoor",
        "room-i6": "indoor",
    }
    assert {each.zones for each in after.structures.values()} == {("outside-a1", "room-i6")}


def test_a_door_is_cut_into_a_wall_and_exported_there():
    drawing = battlemap.read(encoded(foundry()))
    scene = do(imported(), "ruin", structures=["wall-1"], ruin=1)
    after = do(scene, "draw", kind="door", points=["12,10", "17,10"], name="postern")
    assert [after.lines[name] for name in ("wall-1", "postern", "wall-22")] == [
        ((10, 10), (12, 10)),
        ((12, 10), (17, 10)),
        ((17, 10), (20, 10)),
    ]
    assert after.structures["wall-22"].strength.ruin == 1
    assert after.outlines == scene.outlines
    back = battlemap.read(export(board_of(after), drawing, "a.json").files["a.json"])
    assert ((12, 10), (17, 10)) in [each.line for each in back.strokes if each.kind == "door"]
    assert sum(length(each.line) for each in back.strokes) == sum(
        length(each.line) for each in HOUSE
    )


def test_a_wall_is_not_drawn_twice():
    with pytest.raises(Refused, match="already"):
        do(imported(), "draw", kind="wall", points=["10,10", "30,10"])


def test_a_support_needs_only_its_center():
    after = do(imported(), "draw", kind="support", points=["20,20"], material="oak")
    assert (after.structures["pillar-1"].zones, materials(after)["pillar-1"]) == (
        ("room-f6",),
        "oak",
    )


def test_a_wall_marked_as_a_support_still_parts_its_rooms():
    scene = imported()
    scene = do(scene, "set", names=[section_at(scene, 40, 15)], values={"kind": "support"})
    assert do(scene, "draw", kind="support", points=["20,20"]).outlines == scene.outlines
    assert build(to_document(scene)) == scene


def test_dividers_part_zones_and_joining_takes_them_away():
    scene = imported()
    parted = do(scene, "draw", kind="divider", points=["20,10", "20,40"])
    assert (list(parted.zones), parted.lines) == ([*scene.zones, "room-d6"], scene.lines)
    joined = do(parted, "join", zones=["room-f6", "room-d6"])
    assert (joined.outlines, joined.map) == (scene.outlines, scene.map)


def test_renaming_keeps_geometry():
    scene = imported()
    after = do(do(scene, "rename", name="room-f6", to="hall"), "rename", name="door-1", to="gate")
    assert (after.outlines["hall"], after.lines["gate"]) == (
        scene.outlines["room-f6"],
        scene.lines["door-1"],
    )
    assert "hall" in do(after, "draw", kind="wall", points=["45,10", "45,40"]).zones


def test_a_secret_door_that_came_open_is_in_plain_sight_and_goes_back_unchanged():
    document = foundry([*HOUSE, wall((20, 10), (25, 10), kind="door", secret=True, open=True)])
    scene = imported(document)
    assert not scene.structures["door-1"].secret
    file = export(board_of(scene), battlemap.read(encoded(document)), "a.json").files["a.json"]
    assert battlemap.parse(file) == document


def test_tokens_go_back_where_they_now_stand():
    document = foundry(
        tokens=[{"name": "Ilse", "x": 300, "y": 300}, {"name": "Odo", "x": 403, "y": 307}]
    )
    scene = do(imported(document, tokens=True), "rename", name="ilse", to="lady")
    scene = do(scene, "move", creature="lady", to="52.5,22.5")
    file = export(board_of(scene), battlemap.read(encoded(document)), "a.json").files["a.json"]
    assert battlemap.parse(file)["tokens"] == [
        {"name": "Ilse", "x": 1000, "y": 400},
        document["tokens"][1],
    ]


@pytest.mark.parametrize("document", [foundry(), watabou(2)])
def test_a_scene_file_holds_the_whole_map(document):
    scene = imported(document)
    _, one, other = scene.zones
    scene = with_creatures(
        scene, goblin={"count": 2, "zone": one}, ilse={"side": "party", "zone": other}, stray={}
    )
    scene = do(do(scene, "hide", names=[other]), "shake", zones=[one], points="30")
    assert build(to_document(scene)) == scene


HUT = {
    "structures": {
        "walls": {
            "material": "oak",
            "line": [[10, 20], [10, 10], [30, 10], [30, 30], [10, 30], [10, 25]],
        },
        "door": {"material": "pine", "kind": "door", "line": "10,20 10,25"},
    },
    "creatures": {"ilse": {"hp": 9, "at": [20, 20]}},
}


def test_a_zone_in_a_scene_file_is_found_from_a_point_inside_it():
    scene = build(HUT | {"zones": {"hut": {"at": [15, 15], "weight": "light"}}})
    assert (scene.map.size, list(scene.zones)) == ((40, 40), ["hut", "outside-a1"])
    assert scene.structures["door"].zones == ("outside-a1", "hut")
    assert (scene.creatures["ilse"].zone, scene.zones["hut"].collapse.weight) == ("hut", "light")


def test_two_zones_cannot_claim_one_room():
    with pytest.raises(Refused, match="a and b lie in the same space"):
        build(HUT | {"zones": {"a": {"at": [15, 15]}, "b": {"at": [25, 25]}}})


def test_zones_kept_by_name_alone_are_left_alone():
    scene = build(
        HUT
        | {"zones": {"hut": {}}, "creatures": {"ilse": {"hp": 9, "at": [20, 20], "zone": "hut"}}}
    )
    assert (list(scene.zones), scene.creatures["ilse"].zone) == (["hut"], "hut")


def test_an_outline_drawn_by_hand_survives_an_edit():
    porch = [[2, 15], [10, 15], [10, 28], [2, 28]]
    scene = build(HUT | {"zones": {"porch": {"outline": porch, "points": 5}}})
    after = do(scene, "draw", kind="wall", points=["20,10", "20,30"])
    assert points(after) == {"porch": 5, "outside-a1": 0, "room-d5": 0, "room-f5": 0}
    assert do(after, "move", creature="ilse", to="5,20").creatures["ilse"].zone == "porch"


def test_a_long_wall_can_be_written_once_and_cut_into_sections():
    scene = build(
        {
            "structures": {
                "fence": {"material": "pine", "sections": True, "line": "5,5 20,5 20,9 20,15"}
            }
        }
    )
    assert scene.lines == {
        "fence-1": ((5, 5), (12.5, 5)),
        "fence-2": ((12.5, 5), (20, 5)),
        "fence-3": ((20, 5), (20, 9)),
        "fence-4": ((20, 9), (20, 15)),
    }


@pytest.mark.parametrize("seed", range(6))
def test_an_edit_gives_the_zones_that_a_fresh_look_at_the_whole_map_would(seed):
    chance, (strokes, size) = Random(seed), warren(5)
    scene = imported(foundry(loosely(strokes) if seed % 2 else strokes, size))
    for _ in range(12):
        x, y = chance.randrange(5, 85, 5), chance.randrange(5, 85, 5)
        if chance.random() < 0.5:
            scene = do(scene, "remove", names=[chance.choice(list(scene.lines))])
        else:
            kind = chance.choice(["wall", "wall", "divider"])
            scene = do(
                scene, "draw", kind=kind, points=[(x, y), (x + 23, y + chance.randint(4, 21))]
            )
        drawn = changed_regions.strokes(scene, scene.lines).values()
        afresh = regions(drawn, size, 5, scene.map.dividers)
        assert sorted(map(area, scene.outlines.values())) == pytest.approx(
            sorted(area(each.outline) for each in afresh), abs=0.1
        )
        assert [set(each.zones) for each in scene.structures.values()] == list(
            map(set, sides(drawn, scene.outlines, 5))
        )


def test_an_edit_looks_only_at_the_walls_around_it(monkeypatch):
    scene, looked_at = imported(foundry(*warren(10))), []

    def counting(sections, *others):
        looked_at.append(len(sections))
        return regions(sections, *others)

    monkeypatch.setattr("petard.geometry.zones.regions", counting)
    after = do(scene, "remove", names=[section_at(scene, 105, 100)])
    assert len(after.zones) == len(scene.zones) - 1
    assert sum(looked_at) < len(scene.lines) / 5
