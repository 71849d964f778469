from math import cos, sin, tau
from random import Random

import pytest
import shapely

from petard.geometry.lines import length, middle
from petard.geometry.loose_ends import snap_loose_ends
from petard.geometry.outlines import merged
from petard.geometry.sections import sections
from petard.geometry.zones import overlapped_zones, regions, sides
from petard.parsing.refusals import Refused
from tests.maps.builders import HOUSE, SIZE, loosely, ring, wall, warren

JAGGED = wall((20, 15), (29, 19), (40, 12), (34, 23), (41, 33), (20, 30), (20, 15))


def cut_up(strokes, size=SIZE):
    return sections(strokes, size, 5).found


def lines(strokes):
    return [section.line for section in cut_up(strokes)]


def grounds(strokes, **hints):
    return [region.ground for region in regions(cut_up(strokes), SIZE, 5, **hints)]


def zones(strokes):
    found = regions(cut_up(strokes), SIZE, 5)
    return {f"z{number}": region.outline for number, region in enumerate(found)}


def test_a_wall_is_cut_into_equal_sections_of_at_most_ten_feet():
    assert [length(line) for line in lines([wall((5, 5), (29, 5))])] == [8, 8, 8]


def test_sections_break_at_junctions_and_corners():
    found = lines([wall((5, 5), (11, 5), (11, 9)), wall((20, 5), (30, 5)), wall((23, 5), (23, 15))])
    assert sorted(map(length, found)) == [3, 4, 6, 7, 10]


def test_walls_drawn_twice_or_overlapping_count_once():
    drawn = [wall((5, 5), (20, 5)), wall((20, 5), (5, 5)), wall((10, 5.1), (25, 5.1))]
    assert sum(map(length, lines(drawn))) == pytest.approx(20, abs=0.05)


def test_a_curve_of_tiny_segments_keeps_its_size():
    circle = [(40 + 15 * cos(tau * n / 2000), 25 + 15 * sin(tau * n / 2000)) for n in range(2001)]
    found = lines([wall(*circle)])
    assert [length(line) for line in found] == pytest.approx([15 * tau / 10] * 10, abs=0.02)
    assert grounds([wall(*circle)]) == ["outdoor", "indoor"]


def test_a_door_takes_the_place_of_wall_drawn_under_it():
    found = cut_up([wall((5, 5), (25, 5)), wall((12, 5), (17, 5), kind="door", secret=True)])
    assert [(each.kind, each.secret, length(each.line)) for each in found] == [
        ("wall", False, 7),
        ("door", True, 5),
        ("wall", False, 8),
    ]


@pytest.mark.parametrize(
    ("strokes", "kinds"),
    [
        ([ring(20, 20, 25, 25)], ["support"]),
        ([wall((20, 20), (25, 25)), wall((25, 20), (20, 25))], ["support"]),
        ([wall((20, 20), (23, 20), (23, 23), (20, 23), (20, 20.4), kind="support")], ["support"]),
        ([wall((20, 20), (25, 20))], ["wall"]),
        ([ring(20, 20, 30, 30)], ["wall"] * 4),
    ],
)
def test_only_a_small_box_or_cross_is_a_support(strokes, kinds):
    assert [section.kind for section in cut_up(strokes)] == kinds


def test_walls_are_clipped_to_the_map_and_those_outside_are_counted():
    found, outside = sections([wall((75, 5), (200, 5), (200, 30), (300, 30))], SIZE, 5)
    assert ([each.line for each in found], outside) == ([((75, 5), (80, 5))], 2)


@pytest.mark.parametrize(("gap", "rooms"), [(0.1, 2), (0.9, 2), (-0.8, 2), (1.5, 1)])
def test_a_gap_of_a_fifth_of_a_square_is_closed(gap, rooms):
    strokes = [ring(10, 10, 70, 40), wall((40, 10), (41, 40 - gap))]
    assert grounds(strokes).count("indoor") == rooms
    assert min(map(length, lines(strokes))) > 5


def test_a_door_that_misses_both_jambs_still_closes_the_room():
    strokes = [*HOUSE[:2], wall((40.5, 30.4), (40.5, 34.5), kind="door"), HOUSE[3]]
    assert grounds(strokes) == ["outdoor", "indoor", "indoor"]


def test_a_room_that_runs_off_the_map_is_still_a_room():
    assert grounds([wall((0.5, 10), (30, 10), (30, 25), (-9, 25))]) == ["outdoor", "indoor"]


def test_a_map_with_no_walls_is_one_outdoor_zone():
    assert grounds([]) == ["outdoor"]


def test_a_map_walled_along_its_edge_is_indoors():
    assert grounds([ring(0, 0, *SIZE)]) == ["indoor"]


def test_the_inside_of_a_thick_wall_is_solid():
    assert grounds([ring(10, 10, 40, 12)]) == ["outdoor", "solid"]


def test_a_divider_parts_rooms_without_being_a_section():
    assert grounds(HOUSE[:1], dividers=[((40, 10), (40, 40))]) == ["outdoor", "indoor", "indoor"]


def test_each_section_knows_the_zones_on_its_sides():
    strokes = [*HOUSE, ring(50, 20, 53, 23)]
    found = cut_up(strokes)
    beside = dict(
        zip((middle(each.line) for each in found), sides(found, zones(strokes), 5), strict=True)
    )
    assert beside[15, 10] == ("z0", "z1")
    assert beside[40, 32.5] == ("z1", "z2")
    assert beside[51.5, 21.5] == ("z2",)


def test_both_faces_of_a_wall_drawn_double_border_both_rooms():
    strokes = [ring(10, 10, 40, 40), ring(40.6, 10, 70, 40)]
    found = cut_up(strokes)
    beside = sides(found, zones(strokes), 5)
    inner = [
        names for each, names in zip(found, beside, strict=True) if 39 < middle(each.line)[0] < 41
    ]
    assert inner == [("z1", "z2")] * 6


def test_new_zones_know_the_old_ones_that_they_came_from():
    split, whole = zones(HOUSE), zones(HOUSE[:1])
    assert overlapped_zones(list(split.values()), whole) == [{"z0": 2200}, {"z1": 900}, {"z1": 900}]
    assert overlapped_zones(list(whole.values()), split) == [{"z0": 2200}, {"z1": 900, "z2": 900}]


def test_outlines_do_not_show_where_a_secret_door_is():
    corners = (10, 10), (61, 13), (70, 40), (13, 37), (10, 10)
    plain = [wall(*corners)]
    secret = [*plain, wall((23.6, 10.8), (28.7, 11.1), kind="door", secret=True)]
    assert lines(plain) != lines(secret)
    assert merged(lines(plain)) == merged(lines(secret)) == [corners]
    assert zones(plain) == zones(secret)


@pytest.mark.parametrize("seed", range(15))
def test_a_scribble_gives_sections_that_never_cross_and_zones_that_never_overlap(seed):
    chance = Random(seed)
    strokes = [
        wall(*((chance.uniform(-5, 85), chance.uniform(-5, 55)) for _ in range(3)))
        for _ in range(8)
    ]
    found = lines(strokes)
    assert max(map(length, found)) <= 10.01
    drawn = shapely.MultiLineString([each.line for each in strokes]) & shapely.box(0, 0, *SIZE)
    assert shapely.MultiLineString(found).hausdorff_distance(drawn) < 2
    faces = [shapely.Polygon(outer, holes) for outer, *holes in zones(strokes).values()]
    assert shapely.union_all(shapely.make_valid(faces)).area == pytest.approx(
        sum(face.area for face in faces), abs=0.5
    )
    assert sum(face.area for face in faces) > 0.85 * 80 * 50


def test_a_tangle_is_refused():
    strokes = [wall((n / 100, 0), (80 - n / 100, 50)) for n in range(3000)]
    with pytest.raises(Refused, match="cross and overlap too often"):
        cut_up(strokes)


def test_ends_that_miss_each_other_leave_no_scraps_of_wall():
    strokes, size = warren(4)
    found = cut_up(loosely(strokes), size)
    assert min(length(each.line) for each in found) > 4
    assert sum(each.kind == "door" for each in found) == 16
    assert [each.ground for each in regions(found, size, 5)].count("indoor") == 16


def test_ends_that_were_drawn_apart_on_purpose_stay_apart():
    faces = [wall((10, 10), (20, 10)), wall((10, 10.8), (20, 10.8))]
    assert snap_loose_ends(faces, 5) == faces
    staggered = [wall((5, 20), (15, 20)), wall((10, 10), (10, 20)), wall((10.8, 20), (10.8, 30))]
    assert {each.line for each in staggered[1:]} <= set(lines(staggered))


def test_a_wall_that_curves_in_to_the_edge_leaves_the_lawn_outdoors():
    tower = wall((20, 0), (20, 10), (3, 23), (0.08, 33), (0, 35))
    top = wall((0, 0), (20, 0))
    assert grounds([tower, top]) == ["outdoor", "outdoor"]


@pytest.mark.parametrize(
    ("inner", "ground"),
    [
        ([JAGGED], "solid"),
        ([JAGGED, wall((20, 18), (20, 22), kind="door")], "indoor"),
        ([wall((20, 15), (40, 15), (40, 25), (30, 25), (30, 35), (20, 35), (20, 15))], "indoor"),
    ],
)
def test_a_jagged_island_with_no_door_is_rock(inner, ground):
    assert grounds([ring(5, 5, 75, 45), *inner]) == ["outdoor", "indoor", ground]


def test_lines_crowded_side_by_side_are_closed_up_or_else_refused(monkeypatch):
    fan = [wall((5, 25), (75, 20 + n / 3)) for n in range(30)]
    assert grounds(fan)[0] == "outdoor"
    monkeypatch.setattr("petard.geometry.zones.MOST_CROWDED", 10)
    with pytest.raises(Refused, match="too often to be a floor plan"):
        grounds(fan)
