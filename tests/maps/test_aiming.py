from math import cos, pi, sin, tau
from random import Random

import numpy as np
import pytest
import shapely

from petard.geometry.area import Area
from petard.geometry.area_attacks import catch_area
from petard.geometry.arrays import Segments
from petard.geometry.battlefield import Battlefield, Caught, Space
from petard.geometry.index import Index, index
from petard.geometry.lines import Stroke, box
from petard.geometry.rays import crossed
from petard.geometry.shots import catch_shot
from petard.geometry.templates import CORNERS, Circle
from petard.parsing.refusals import Refused

# A wall down x = 20 in three sections, another down x = 30, and a zone on each side of the first.
LINES = {
    "top": ((20, 0), (20, 10)),
    "mid": ((20, 10), (20, 20)),
    "low": ((20, 20), (20, 30)),
    "back": ((30, 10), (30, 20)),
}
ZONES = {"west": (box((5, 15), 30),), "east": (box((35, 15), 30),)}


def aim(area, at, attacker=None, lines=LINES, razed=(), open=(), **creatures):
    spaces = {n: at if isinstance(at, Space) else Space(at, 5) for n, at in creatures.items()}
    field = Battlefield(
        Index(lines, ZONES),
        spaces,
        lambda name: name not in razed,
        lambda name: name not in open,
        lambda name: Stroke(lines[name], "support" if name == "pillar" else "wall"),
    )
    if area:
        return catch_area(field, Area.parse(area), at, attacker)
    return catch_shot(field, at, attacker)


def shields(caught):
    return {each.name: each.shields for each in caught}


def test_a_section_is_caught_only_when_more_than_half_is_inside():
    # At 24 ft from the wall, a radius of 26 reaches exactly 10 ft along it each way.
    assert list(shields(aim("26 ft radius", (-4, 15)).structures)) == ["mid"]
    assert list(shields(aim("26.01 ft radius", (-4, 15)).structures)) == ["mid", "top", "low"]


def test_a_grazing_area_still_hits_the_closest_section():
    assert list(shields(aim("3 ft radius", (19, 11)).structures)) == ["mid"]
    assert aim("3 ft radius", (10, 11)).structures == ()


def test_a_creature_is_caught_only_when_more_than_half_its_space_is_inside():
    found = aim("10 ft cube", (5, 15), half=(10, 15), more=(5, 19.9))
    assert [each.name for each in found.creatures] == ["more"]


def test_circles_are_true_circles():
    squares = np.array([0, 50 + 50j, 200])[:, None] + 100 * CORNERS
    assert Circle(0j, 10).areas(squares) == pytest.approx([100 * pi, 25 * pi, 0], abs=1e-9)
    assert Circle(0j, 1000).areas(squares) == pytest.approx([10_000] * 3)


def test_shields_come_outermost_first():
    found = aim("30 ft radius", (12, 15), ogre=(35, 15))
    assert shields(found.structures) == {"mid": (), "top": (), "low": (), "back": ("mid",)}
    assert found.creatures == (Caught("ogre", ("mid", "back")),)
    assert found.zone == "west"


def test_a_creature_partly_hidden_has_cover_and_no_shield():
    found = aim("30 ft radius", (25, 15), ogre=(35, 25))
    assert found.creatures == (Caught("ogre", (), cover=True),)


def test_a_creature_whose_square_reaches_through_a_wall_is_still_behind_it():
    assert aim("20 ft radius", (10, 15), ogre=(21, 15)).creatures == (Caught("ogre", ("mid",)),)


def test_an_open_door_is_hit_but_shields_nothing_and_a_razed_wall_is_not_there():
    assert shields(aim("20 ft radius", (15, 15), open=["mid"]).structures)["back"] == ()
    found = shields(aim("20 ft radius", (15, 15), razed=["mid"]).structures)
    assert found == {"top": (), "low": (), "back": ()}


@pytest.mark.parametrize("x", [19.7, 20, 20.3])
def test_a_burst_on_a_wall_is_on_the_attackers_side(x):
    found = aim("15 ft radius", (x, 15), (0, 0), near=(15, 15), far=(25, 15))
    assert shields(found.creatures) == {"near": (), "far": ("mid",)}
    assert found.zone == "west"


def test_a_burst_on_a_wall_with_no_attacker_is_shielded_from_both_sides():
    found = aim("15 ft radius", (20, 15), near=(15, 15), far=(25, 15))
    assert shields(found.creatures) == {"near": ("mid",), "far": ("mid",)}
    assert shields(found.structures) == {"mid": (), "top": (), "low": (), "back": ("mid",)}
    assert found.zone is None


def test_the_sections_of_a_round_tower_do_not_shield_their_neighbors():
    points = [
        (round(20 * cos(tau * n / 16), 3), round(20 * sin(tau * n / 16), 3)) for n in range(17)
    ]
    tower = {f"s{n}": (points[n], points[n + 1]) for n in range(16)}
    found = aim("15 ft radius", (19.6, 2), (90, 2), lines=tower)
    assert shields(found.structures) == {"s0": (), "s15": (), "s1": (), "s14": ()}


def test_a_cone_starts_five_feet_wide_and_ends_as_wide_as_it_is_long():
    found = aim("30 ft cone", (9, 15), (0, 15), caster=(0, 15), ahead=(10, 15), behind=(-5, 15))
    assert found.outline == ((0, 12.5), (30, 0), (30, 30), (0, 17.5), (0, 12.5))
    assert shields(found.creatures) == {"ahead": ()}
    assert found.zone == "west"


def names(found):
    return {each.name for each in found.creatures}


MAGE = Space((2.5, 12.5), 5)


@pytest.mark.parametrize(
    ("area", "at", "attacker", "outline"),
    [
        ("15 ft cone", (9, 12.5), MAGE, ((5, 10), (20, 5), (20, 20), (5, 15))),
        ("15 ft cone", (3, 12.5), MAGE, ((5, 10), (20, 5), (20, 20), (5, 15))),
        ("15 ft cube from the caster", (9, 12.5), MAGE, ((5, 5), (20, 5), (20, 20), (5, 20))),
        ("30 ft line", (0, 50), Space((0, 0), 20), ((2.5, 10), (2.5, 40), (-2.5, 40), (-2.5, 10))),
    ],
)
def test_an_area_starts_at_the_edge_of_the_attackers_space(area, at, attacker, outline):
    assert aim(area, at, attacker, lines={}).outline[:4] == outline


def test_a_diagonal_line_starts_at_the_corner():
    first, *_, last, _ = aim("30 ft line", (12.5, 22.5), MAGE, lines={}).outline
    assert np.add(first, last) / 2 == pytest.approx((5, 15), abs=0.01)


@pytest.mark.parametrize("area", ["15 ft cone", "30 ft line", "15 ft cube from the caster"])
@pytest.mark.parametrize("x", [17.4, 17.45, 17.46, 17.5, 17.55, 19])
@pytest.mark.parametrize("y", [15, 25])
def test_a_wall_right_beside_the_attacker_is_hit_and_shields(area, x, y):
    lines = {"wall": ((20, 5), (20, 30))}
    rat = (25, 15 + (y - 15) * (25 - x) / 10)
    found = aim(area, (x + 10, y), Space((x, 15), 5), lines=lines, rat=rat)
    assert list(shields(found.structures)) == ["wall"]
    assert shields(found.creatures) == {"rat": ("wall",)}
    assert found.zone == "west"


def test_a_dragon_at_a_doorway_breathes_from_the_doorway():
    lines = {"left": ((20, -50), (20, 12.5)), "right": ((20, 17.5), (20, 50))}
    found = aim("40 ft cone", (60, 15), Space((10, 15), 20), lines=lines, rat=(55, 30))
    assert found.creatures == (Caught("rat"),)


@pytest.mark.parametrize(("y", "caught"), [(2.5, True), (0.1, True), (0, False), (10.1, True)])
def test_one_square_of_a_big_creature_is_enough(y, caught):
    found = aim("100 ft line", (90, y), (0, y), lines={}, dragon=Space((50, 10), 20))
    assert bool(found.creatures) == caught


@pytest.mark.parametrize("area", ["60 ft line", None])
def test_a_big_creature_is_shielded_only_if_all_that_is_struck_is_hidden(area):
    lines = {"left": ((20, -50), (20, 0)), "right": ((20, 5), (20, 50))}
    crowd = {"lines": lines, "dragon": Space((40, 10), 30)}
    gap = aim(area, (30, 2.5), (0, 2.5), **crowd)
    assert gap.creatures == (Caught("dragon", cover=True),)
    wall = aim(area, (30, 17.5), (0, 17.5), **crowd)
    assert wall.creatures == (Caught("dragon", ("right",)),)


def test_an_emanation_is_measured_from_the_edge_of_its_source_and_spares_it():
    giant = Space((0, 0), 15)
    crowd = {"giant": giant, "near": (15, 5), "corner": (10, 10), "far": (20, 0), "out": (15, 15)}
    for at, attacker in [((50, 50), giant), ((1, 1), None)]:
        assert names(aim("10 ft emanation", at, attacker, lines={}, **crowd)) == {"near", "corner"}
    assert names(aim("6 ft emanation", (20, 5), lines={}, **crowd)) == {"near", "far"}


def test_a_wall_shields_from_an_emanation():
    found = aim("10 ft emanation", (0, 0), Space((17.5, 15), 5), rat=(22.5, 15))
    assert (shields(found.creatures), found.zone) == ({"rat": ("mid",)}, "west")


@pytest.mark.parametrize(
    ("area", "at", "fills"),
    [
        ("30 ft cube", (2, 15), True),
        ("30 ft cube", (1.9, 15), False),
        ("20 ft radius", (5, 15), True),
        ("15 ft radius", (5, 15), False),
        ("90 ft radius", (20, 15), False),
        (None, (5, 15), False),
    ],
)
def test_an_area_fills_its_zone_from_nine_tenths(area, at, fills):
    assert aim(area, at).fills is fills


def test_a_cone_or_line_needs_an_attacker():
    with pytest.raises(Refused, match="a line needs a point to start from"):
        aim("30 ft line", (9, 15))


def test_a_wall_that_a_line_only_crosses_still_shields():
    found = aim("60 ft line", (30, 15), (0, 15), ogre=(40, 15))
    assert shields(found.structures) == {"back": ("mid",)}
    assert shields(found.creatures) == {"ogre": ("mid", "back")}
    assert found.zone == "west"


def test_a_shot_has_one_target():
    crowd = {"archer": (0, 15), "ogre": (35, 15)}
    assert aim(None, (36, 16), (0, 15), **crowd).creatures == (Caught("ogre", ("mid", "back")),)
    assert aim(None, (45, 15), (0, 15), **crowd).creatures == (Caught("ogre", ("mid", "back")),)
    assert aim(None, (30, 15), (0, 15), **crowd)[:2] == ((Caught("back", ("mid",)),), ())
    assert aim(None, (25, 15), (0, 15), **crowd)[:2] == ((Caught("mid"),), ())
    assert aim(None, (10, 15), (0, 15), **crowd)[:2] == ((), ())


def test_a_shot_through_a_joint_meets_one_section():
    [ogre] = aim(None, (25, 10), (0, 10), ogre=(25, 10)).creatures
    assert ogre.shields in [("top",), ("mid",)]


@pytest.mark.parametrize(("name", "expected"), [("pillar", ("pillar",)), ("hut", ())])
def test_a_ring_is_solid_only_if_it_is_a_support(name, expected):
    found = aim("10 ft radius", (14, 15), lines={name: box((15, 15), 10)}, ogre=(17, 15))
    assert shields(found.creatures) == {"ogre": expected}


def test_a_pillar_shields_once():
    found = aim(None, (30, 15), (0, 15), lines={"pillar": box((15, 15), 4)}, ogre=(30, 15))
    assert found.creatures == (Caught("ogre", ("pillar",)),)


@pytest.mark.parametrize("seed", range(5))
def test_rays_agree_with_shapely(seed):
    chance = Random(seed)

    def point():
        return chance.uniform(-50, 50), chance.uniform(-50, 50)

    walls, origin, ends = (
        [(point(), point()) for _ in range(30)],
        point(),
        [point() for _ in range(30)],
    )
    found = crossed(complex(*origin), np.array([complex(*end) for end in ends]), Segments.of(walls))
    for end, between in zip(ends, found, strict=True):
        ray = shapely.LineString([origin, end])
        meets = {n: ray & shapely.LineString(line) for n, line in enumerate(walls)}
        assert between == sorted(
            (n for n in meets if meets[n]), key=lambda n: ray.project(meets[n])
        )


def test_the_index_finds_zones_and_selections_and_is_built_once():
    found = index(LINES, ZONES)
    assert [found.zone_at(point) for point in [(5, 5), (25, 5), (500, 5)]] == ["west", "east", None]
    assert found.within((25, 22), (20, 0)) == ["top", "mid"]
    assert index(LINES, ZONES) is found
    assert index(dict(LINES), ZONES) is not found
