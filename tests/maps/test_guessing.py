"""What an import makes of the lines on a map: rooms, rock, open ground and what stands in them."""

import json
from collections import Counter
from math import cos, sin, tau
from pathlib import Path

import pytest
import shapely

from petard.formats.export import export
from petard.formats.importing import import_map
from petard.geometry.lines import area, box, middle, width
from petard.render.from_scene import board_of
from petard.scene.document.building import build, to_document
from petard.scene.mapping.doubts import doubts
from petard.scene.mapping.placing import zone_at
from petard.scene.materials import look
from petard.table.sources import blank_for
from tests.maps.builders import HOUSE, caverns, encoded, foundry, jagged, ring, uvtt, wall, warren
from tests.maps.playing import BOULDER, do, imported, section_at, with_creatures
from tests.maps.test_objects import caught

CASES = Path(__file__).parent.parent / "cases"
DAYLIGHT = {"environment": {"globalLight": {"enabled": True}, "darknessLevel": 0}}
DARK = {"environment": {"globalLight": {"enabled": False}, "darknessLevel": 0.6}}


def case(name):
    return import_map((CASES / name).read_bytes()).scene


def kinds(scene):
    return Counter(zone.kind for zone in scene.zones.values())


def stems(scene):
    return Counter(name.rpartition("-")[0] for name in scene.structures)


def zone(scene, x, y):
    return scene.zones[zone_at(scene, (x, y))]


def materials(scene, stem):
    return {each.strength.material for n, each in scene.structures.items() if n.startswith(stem)}


def razed(scene, *names):
    return do(scene, "ruin", structures=names, ruin=7)


def with_lines(document, *strokes, **keys):
    more = [each | keys for each in foundry(strokes)["walls"]]
    return document | {"walls": [*document["walls"], *more]}


def test_a_framed_meadow_is_outdoors_with_a_tree():
    scene = case("framed-meadow.json")
    assert (kinds(scene), stems(scene)) == ({"outdoor": 1}, {"tree": 1})
    assert materials(scene, "tree") == {"hard wood"}
    assert razed(scene, "tree-1").zones == scene.zones
    assert zone(scene, 5, 5).revealed


def test_a_tree_against_the_frame_is_no_window_in_a_hall():
    side, rest = wall((30, 0.2), (35, 0.2)), wall((35.1, 0.3), (37, 5), (28, 5), (30.1, 0.1))
    scene = imported(with_lines(foundry([ring(0, 0, 80, 50)]), side, rest, sight=10))
    assert (kinds(scene), stems(scene)) == ({"outdoor": 1}, {"tree": 1})


def test_a_pond_is_no_tree():
    shore = wall(*shapely.Point(40, 25).buffer(10, quad_segs=3).exterior.coords)
    assert stems(imported(with_lines(foundry([]), shore, sight=0))) == {"ledge": 1}


def test_a_see_through_line_over_a_wall_is_a_window():
    scene = imported(with_lines(foundry(), wall((20, 10), (24, 10)), sight=30))
    assert stems(scene)["window"] == 1


def test_windows_that_a_crop_leaves_out_are_not_reported():
    beyond = wall((90, 10), (90, 13), kind="window")
    assert not any("window" in each for each in import_map(encoded(uvtt([*HOUSE, beyond]))).guessed)


def test_a_building_that_fills_the_picture_keeps_its_walls():
    door = wall((0, 20), (0, 25), kind="door")
    scene = imported(foundry([ring(0, 0, 80, 50), door]))
    assert (kinds(scene), stems(scene)["wall"]) == ({"indoor": 1}, 26)


def test_a_doorway_with_no_door_closes_a_room():
    scene = case("open-doorway.json")
    assert kinds(scene) == {"indoor": 1, "outdoor": 1}
    assert (zone(scene, 25, 25).revealed, zone(scene, 5, 5).revealed) == (False, True)


def test_a_house_that_the_edge_cuts_is_a_dark_room():
    scene = case("corner-house.json")
    house, field = zone(scene, 10, 10), zone(scene, 40, 40)
    assert (house.kind, house.revealed) == ("indoor", False)
    assert (field.kind, field.revealed) == ("outdoor", True)


def test_the_inside_of_a_thick_wall_is_solid_and_a_boulder_on_it_shakes_the_hall():
    scene = case("thick-wall.json")
    assert (zone(scene, 30, 12).kind, zone(scene, 30, 30).kind) == ("solid", "indoor")
    scene = with_creatures(scene, ilse={"at": [30, 3], "side": "party"})
    values = BOULDER | {"damage": None, "at": (30, 10), "origin": (30, 0)}
    hall = zone(do(scene, "attack", [12, *[3] * 9], **values), 30, 30)
    assert (hall.collapse.points > 0, hall.revealed) == (True, False)


def test_a_house_with_thick_walls_and_no_door_is_a_room():
    walls = shapely.box(10, 10, 50, 45) - shapely.box(13, 13, 47, 42) - shapely.box(25, 0, 30, 20)
    scene = imported(foundry([wall(*walls.exterior.coords)]))
    assert [zone(scene, x, 30).kind for x in (5, 11, 30)] == ["outdoor", "solid", "indoor"]


def test_the_gap_between_two_gates_is_a_passage():
    assert zone(case("gate-passage.json"), 30, 28.5).kind == "indoor"


def test_a_proximity_wall_is_a_window():
    scene = case("proximity-window.json")
    assert materials(scene, "window") == {"glass"}
    assert middle(scene.lines["window-1"]) == (27.5, 10)


def test_an_arrow_slit_is_an_opening_in_masonry():
    house = foundry([wall((21.5, 10), (40, 10), (40, 40), (10, 40), (10, 10), (20, 10))])
    scene = imported(with_lines(house, wall((20, 10), (21.5, 10)), sight=0))
    slit = scene.structures["slit-1"]
    assert (slit.kind, slit.open, slit.strength.material) == ("window", True, "brick")
    assert kinds(scene) == {"indoor": 1, "outdoor": 1}


def test_a_ledge_and_a_rail_are_no_windows_and_make_no_room():
    scene = case("cliff-rail.json")
    assert (kinds(scene), set(stems(scene))) == ({"outdoor": 1}, {"ledge", "rail"})
    assert all(each.low for each in scene.structures.values())
    orc = caught(with_creatures(scene, orc={"at": [30, 12]}), (30, 12), (30, 50))["orc"]
    assert (orc.shields, orc.cover) == ((), False)


def test_a_terrain_ridge_gives_cover_and_a_terrain_ring_is_a_boulder():
    scene = case("terrain-ridge.json")
    assert (kinds(scene), stems(scene)) == ({"outdoor": 1}, {"ridge": 4, "boulder": 1})
    orc = caught(with_creatures(scene, orc={"at": [35, 25]}), (35, 25), (35, 50))["orc"]
    assert (orc.shields, orc.cover) == ((), True)


@pytest.mark.parametrize("backwards", [False, True])
def test_a_one_way_wall_blocks_from_the_side_that_foundry_says(backwards):
    document = json.loads((CASES / "one-way.json").read_bytes())
    if backwards:
        document["walls"][0] |= {"c": [1000, 600, 200, 600], "dir": 2}
    scene = with_creatures(imported(document), north={"at": [32, 20]}, south={"at": [32, 40]})
    assert caught(scene, (32, 20), "south")["north"].shields
    assert not caught(scene, (32, 40), "north")["south"].shields


def test_a_crate_indoors_is_an_object():
    scene = case("crate-indoors.uvtt")
    assert (scene.structures["object-1"].at, scene.structures["object-1"].size) == ((22, 27), 4)
    assert razed(scene, "object-1").zones == scene.zones


def test_objects_in_rows_are_pillars():
    rows = [wall(*box((x, y), 3), kind="support") for x in (18, 32) for y in (18, 32)]
    scene = imported(uvtt([*HOUSE, *rows, wall(*box((55, 25), 3), kind="support")]))
    assert (stems(scene)["pillar"], stems(scene)["object"]) == (4, 1)


@pytest.mark.parametrize("name", ["walls-as-objects.uvtt", "wall-slabs-as-objects.uvtt"])
def test_objects_that_are_really_walls_make_a_room(name):
    scene = case(name)
    assert (kinds(scene), set(stems(scene))) == ({"indoor": 1, "outdoor": 1}, {"wall", "door"})
    assert area(scene.outlines[zone_at(scene, (25, 25))]) == 900


def test_a_door_in_its_frame_is_a_door():
    assert set(stems(case("door-in-frame.uvtt"))) == {"wall", "door"}


def test_a_narrow_portal_is_a_window():
    assert set(stems(case("narrow-portal.uvtt"))) == {"wall", "window"}


def test_a_cave_lies_in_rock_and_parts_at_its_tunnels():
    scene = imported(foundry(*caverns(4, 1)))
    assert (kinds(scene), materials(scene, "wall")) == ({"indoor": 4, "solid": 1}, {"hard stone"})
    assert len({zone_at(scene, (x, 40)) for x in (40, 105, 170, 235)}) == 4
    assert all(width(line) < 13 for line in scene.map.dividers)
    assert not any(each.revealed for each in scene.zones.values())


def test_a_cave_that_opens_onto_sunlit_ground_is_a_room():
    chamber = shapely.Point(50, 35).buffer(22) | shapely.box(45, 35, 55, 70)
    rock = shapely.box(-9, -9, 109, 65) - chamber
    scene = imported(foundry([jagged(rock.exterior)], (100, 90), **DAYLIGHT))
    assert [zone(scene, *at).kind for at in ((50, 35), (50, 80), (5, 5))] == [
        "indoor",
        "outdoor",
        "solid",
    ]


def test_a_building_near_the_edge_of_a_large_picture_is_no_frame():
    assert kinds(imported(foundry(*warren(12)))) == {"indoor": 144, "outdoor": 1}


def test_a_hearth_is_part_of_its_room():
    hearth = wall((20, 12), (20, 10), (24, 10), (24, 12))
    scene = imported(foundry([*HOUSE, hearth]))
    assert (scene.map.dividers, area(scene.outlines["room-f6"])) == ((), 900)


def test_a_round_tower_is_masonry():
    points = [(40 + 20 * cos(n * tau / 30), 25 + 20 * sin(n * tau / 30)) for n in range(30)]
    tower = [wall(*points), wall(points[-1], points[0], kind="door")]
    assert materials(imported(foundry(tower)), "wall") == {"brick"}


@pytest.mark.parametrize(("feet", "rooms"), [((120, 100), 1), ((180, 20), 3), ((180, 120), 6)])
def test_a_long_hall_is_parted_evenly(feet, rooms):
    hall = [ring(10, 10, 10 + feet[0], 10 + feet[1]), wall((10, 15), (10, 20), kind="door")]
    scene = imported(foundry(hall, (220, 160)))
    areas = [area(scene.outlines[n]) for n, each in scene.zones.items() if each.kind == "indoor"]
    assert areas == [feet[0] * feet[1] / rooms] * rooms


def test_a_winding_corridor_is_parted_though_its_walls_have_no_thickness():
    bends = [
        wall((10 + 15 * (n % 2), y), (95 + 15 * (n % 2), y))
        for n, y in enumerate(range(20, 110, 10))
    ]
    maze = [ring(10, 10, 110, 110), wall((10, 12), (10, 17), kind="door"), *bends]
    scene = imported(foundry(maze, (130, 130)))
    rooms = [area(scene.outlines[n]) for n, each in scene.zones.items() if each.kind == "indoor"]
    assert (sum(rooms), max(rooms) <= 3600) == (pytest.approx(10_000), True)


def test_darkness_turns_a_doorless_surround_to_rock():
    assert [zone(imported(foundry(**sky)), 2, 2).kind for sky in (DAYLIGHT, DARK)] == [
        "outdoor",
        "solid",
    ]


def test_a_village_at_night_is_still_outdoors():
    door = wall((10, 20), (10, 25), kind="door")
    assert kinds(imported(foundry([*HOUSE, door], **DARK))) == {"indoor": 2, "outdoor": 1}


def window(*points):
    return wall(*points, kind="window")


def door(*points):
    return wall(*points, kind="door")


# A house at x 10 to 30, and a space at x 30 to 70 with a gate.
FARM = [ring(10, 10, 70, 40), wall((30, 10), (30, 40)), door((30, 23), (30, 28))]
GATE = door((70, 20), (70, 30))
ONTO_THE_YARD = [window((30, 13), (30, 17)), window((30, 33), (30, 37))]


@pytest.mark.parametrize(
    ("more", "kind", "doubted"),
    [
        ([GATE, *ONTO_THE_YARD], "outdoor", True),
        ([GATE, *ONTO_THE_YARD, window((50, 10), (51, 10))], "indoor", True),
        ([GATE, *ONTO_THE_YARD, window((50, 10), (54, 10))], "indoor", False),
        ([GATE, window((10, 13), (10, 17))], "indoor", True),
        ([GATE], "indoor", False),
    ],
    ids=["overlooked", "with a slit", "with a window of its own", "beside a house", "no windows"],
)
def test_a_space_that_only_receives_windows_is_a_yard(more, kind, doubted):
    scene = imported(uvtt([*FARM, *more]))
    space = zone(scene, 50, 25)
    assert (space.kind, bool(space.doubt), space.revealed) == (kind, doubted, False)
    assert zone(scene, 20, 25).kind == "indoor"


def test_a_court_with_no_gate_is_a_yard_if_several_rooms_look_onto_it():
    wings = [wall((x, 10), (x, 70)) for x in (25, 55)] + [wall((25, y), (55, y)) for y in (25, 55)]
    windows = [window((25, 30), (25, 34)), window((55, 30), (55, 34)), window((30, 25), (34, 25))]
    cloister = [ring(10, 10, 70, 70), *wings, *windows, door((40, 55), (45, 55))]
    scene = imported(uvtt([*cloister, door((40, 70), (45, 70))], (80, 80)))
    assert (zone(scene, 40, 40).kind, kinds(scene)["indoor"]) == ("outdoor", 4)


def test_a_guardroom_with_barred_cells_has_a_roof():
    cells = [wall((20, 10), (20, 40)), wall((10, 20), (20, 20)), wall((10, 30), (20, 30))]
    bars = [window((20, y), (20, y + 6)) for y in (12, 22, 32)]
    assert (
        zone(imported(uvtt([ring(10, 10, 70, 40), GATE, *cells, *bars])), 50, 25).kind == "indoor"
    )


def test_a_palisade_round_huts_has_no_roof_though_the_file_tells_of_no_daylight():
    huts = [each for x in (25, 60) for each in (ring(x, 25, x + 15, 40), door((x, 30), (x, 35)))]
    scene = imported(uvtt([ring(10, 10, 90, 80), door((40, 80), (50, 80)), *huts], (100, 90)))
    assert (zone(scene, 50, 60).kind, kinds(scene)["indoor"]) == ("outdoor", 2)


def shelter(x, y, corners, radius=8, turn=0.3):
    """A regular polygon with a gap in its first side, and the two ends of that gap."""
    angles = [turn + tau * n / corners for n in range(corners)]
    first, *rest = [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]
    side = shapely.LineString([first, rest[0]])
    jambs = [side.interpolate(side.length / 2 + off).coords[0] for off in (-2.3, 2.3)]
    return wall(jambs[1], *rest, first, jambs[0]), jambs


@pytest.mark.parametrize("game", [None, "dnd5e", "resistance"])
def test_a_camp_is_tents_of_cloth_that_fall_lightly(game):
    (square, _), (round_tent, flap) = shelter(20, 25, 4), shelter(55, 25, 8, 10)
    data = encoded(uvtt([square, round_tent, door(*flap)]))
    scene = import_map(data, blank=blank_for(game)).scene
    assert {look(each) for each in scene.structures.values()} == {"cloth"}
    assert zone(scene, 20, 25).collapse.weight == zone(scene, 55, 25).collapse.weight == "light"
    assert materials(imported(json.loads(data), material="oak"), "wall") == {"oak"}


def test_open_fronted_tents_in_a_row_are_closed_and_the_alleys_between_them_are_not():
    scene = imported(uvtt([wall((x, 15), (x, 30), (x + 9, 30), (x + 9, 15)) for x in (15, 29, 43)]))
    assert [zone(scene, x, 20).kind for x in (19, 26, 33)] == ["indoor", "outdoor", "indoor"]
    assert materials(scene, "wall") == {"cloth"}


def test_one_shed_and_huts_with_doors_are_no_tents():
    (shed, _), *huts = (shelter(x, 25, 4) for x in (15, 40, 65))
    scene = imported(uvtt([shed, *(hut for hut, _ in huts), *(door(*ends) for _, ends in huts)]))
    assert (materials(scene, "wall"), kinds(scene)["indoor"]) == ({"brick"}, 3)


def test_edits_keep_the_guesses():
    scene = imported(foundry(*caverns(4, 1)))
    scene = do(scene, "draw", kind="wall", points=["40,10", "40,70"])
    scene = do(scene, "remove", names=["wall-1"])
    assert kinds(scene) == {"indoor": 5, "solid": 1}
    scene = do(case("corner-house.json"), "draw", kind="wall", points=["5,0", "5,20"])
    assert kinds(scene) == {"indoor": 2, "outdoor": 1}
    scene = do(case("open-doorway.json"), "draw", kind="wall", points=["35,10", "35,40"])
    assert kinds(scene) == {"indoor": 2, "outdoor": 1}


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("open country", {"outdoor": 3}),
        ("buildings", {"indoor": 2, "outdoor": 1}),
        ("underground", {"indoor": 2, "solid": 1}),
    ],
)
def test_a_setting_decides_every_zone_at_import_or_later(setting, expected):
    chosen = imported(setting=setting)
    later = do(imported(foundry(**DARK)), "setting", setting=setting)
    assert kinds(chosen) == kinds(later) == expected
    assert chosen.zones.keys() == later.zones.keys()
    assert later.map.setting == setting


def test_a_setting_loses_no_play():
    scene = with_creatures(imported(), orc={"at": [5, 5]}, ilse={"at": [20, 20], "side": "party"})
    scene = do(razed(scene, section_at(scene, 40, 15)), "drop", zone="room-l6")
    scene = do(scene, "rename", name="room-f6", to="hall")
    after = do(do(scene, "setting", setting="open country"), "setting", setting="buildings")
    assert after.zones["hall"] == scene.zones["hall"]
    assert after.zones["room-l6"].collapse == scene.zones["room-l6"].collapse
    assert (after.structures, after.creatures) == (scene.structures, scene.creatures)
    assert zone(do(scene, "setting", setting="underground"), 5, 5).kind != "solid"


def test_a_setting_leaves_the_kinds_that_the_gm_chose_even_after_an_export():
    scene = do(imported(), "set", names="room-f6", values={"kind": "outdoor"})
    scene = do(scene, "set", names="outside-a1", values={"kind": "outdoor"})
    for each in scene, build(to_document(scene)):
        assert kinds(do(each, "setting", setting="underground")) == {"outdoor": 2, "indoor": 1}
        assert kinds(do(each, "setting", setting="open country")) == {"outdoor": 3}
    guessed = build(to_document(imported()))
    assert kinds(do(guessed, "setting", setting="underground")) == {"indoor": 2, "solid": 1}
    scene = do(scene, "set", names="room-f6", values={"keep_kind": False})
    assert zone(do(scene, "setting", setting="buildings"), 20, 20).kind == "indoor"


def test_going_underground_darkens_and_parts_what_was_open():
    scene = imported(foundry(*caverns(4, 1)), setting="open country")
    scene = do(do(scene, "reveal", names=list(scene.zones)), "setting", setting="underground")
    assert kinds(scene) == {"indoor": 4, "solid": 1}
    assert not any(each.revealed for each in scene.zones.values())
    assert do(scene, "setting", setting="underground").outlines == scene.outlines


def test_a_doubt_is_listed_until_the_gm_sets_the_kind():
    scene = case("corner-house.json")
    [(name, reason)] = doubts(scene)
    assert (name, "off the picture" in reason) == (zone_at(scene, (10, 10)), True)
    assert doubts(do(scene, "set", names=[name], values={"notes": "an inn"}))
    assert not doubts(do(scene, "set", names=[name], values={"kind": "indoor"}))


LINED = ["framed-meadow", "cliff-rail", "terrain-ridge", "one-way", "proximity-window"]


def exported(scene, drawing, name="a.json"):
    return json.loads(export(board_of(scene), drawing, name).files[name])


@pytest.mark.parametrize("name", LINED)
def test_lines_go_back_out_as_they_came(name):
    data = (CASES / f"{name}.json").read_bytes()
    scene, drawing = import_map(data)[:2]
    assert exported(scene, drawing)["walls"] == json.loads(data)["walls"]
    again = imported(exported(scene, None))
    assert again.structures == scene.structures


def test_a_felled_tree_leaves_the_export_and_the_frame_stays():
    scene, drawing = import_map((CASES / "framed-meadow.json").read_bytes())[:2]
    walls = exported(razed(scene, "tree-1"), drawing)["walls"]
    assert [each.get("sight", 20) for each in walls] == [20] * 4


def test_a_table_that_has_walls_for_a_frame_and_a_ridge_exports_them_as_they_came():
    document = with_lines(foundry([ring(0, 0, 80, 50)]), wall((10, 20), (50, 20)), sight=10)
    drawing = import_map(encoded(document)).drawing
    scene = imported(foundry([wall((10, 20), (50, 20))]))
    scene = do(scene, "draw", kind="wall", points=["0,0", "80,0", "80,50", "0,50", "0,0"])
    assert exported(scene, drawing)["walls"] == document["walls"]
