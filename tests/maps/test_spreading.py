"""Areas that go round corners."""

from itertools import combinations
from math import dist, inf
from random import Random

import numpy as np
import pytest
import shapely

from petard import build, read
from petard.actions import Attack
from petard.geometry.arrays import Segments
from petard.geometry.paths import Paths
from petard.geometry.templates import Circle
from tests.maps.playing import do

FIREBALL = {"damage": "10", "area": "20 ft radius", "spreads": True}


def cellar(door=None, more=None, **creatures):
    """A wall down x = 30 from y = 10 to 28, and a closet with a door in its north side."""
    structures = {
        "screen": {"material": "granite", "line": "30,10 30,28"},
        "closet": {"material": "granite", "line": "20,35 15,35 15,45 30,45 30,35 25,35"},
        "door": {"kind": "door", "line": "20,35 25,35"} | (door or {"material": "granite"}),
    }
    places = {"orc": [35, 20], "far": [32.5, 12.5], "sleeper": [22.5, 40]} | creatures
    return build(
        {
            "map": {"width": 80, "height": 80},
            "attacks": {"blast": FIREBALL},
            "structures": structures | (more or {}),
            "creatures": {name: {"hp": 50, "at": at} for name, at in places.items()},
        }
    )


def landing(scene, **values):
    return read(Attack, FIREBALL | {"at": [25, 26]} | values).resolve_targets(scene)


def hurt(scene, faces=(), **values):
    after = do(scene, "attack", faces, **FIREBALL | {"at": [25, 26]} | values)
    return {name: 50 - each.body.hp for name, each in after.creatures.items() if each.body.hp < 50}


def test_it_catches_an_orc_round_a_corner_but_not_a_sleeper_behind_a_shut_door():
    # The orc is 5.4 + 9.4 ft away by one end of the wall, and the far one 16.8 + 3.5 by the other.
    assert hurt(cellar()) == {"orc": 10}
    assert {each.name for each in landing(cellar()).reach.targets} >= {"orc", "screen", "door"}
    assert {"far", "sleeper"}.isdisjoint(each.name for each in landing(cellar()).reach.targets)
    assert hurt(cellar(), spreads=False) == {}


@pytest.mark.parametrize(
    "door", [{"open": True}, {"ruin": 3}, {"ruin": 7}, {"kind": "window"}], ids=str
)
def test_it_goes_through_whatever_stops_no_damage(door):
    scene = cellar({"material": "granite"} | door, corner=[17.5, 37.5])
    assert hurt(scene) == {"orc": 10, "sleeper": 10, "corner": 10}


def test_a_breach_on_its_path_still_gives_its_rules():
    scene = cellar({"material": "granite", "ruin": 3}, corner=[17.5, 37.5])
    [corner] = [each for each in landing(scene).reach.targets if each.name == "corner"]
    assert [shield.name for shield in corner.shields] == ["door"]


def test_what_passes_a_door_that_it_breaks_goes_straight_on():
    scene = cellar({"material": "pine"}, corner=[17.5, 37.5])
    assert hurt(scene, [15], demolition=15) == {"orc": 10, "sleeper": 10}
    assert hurt(scene, [1], demolition=15) == {"orc": 10}
    assert hurt(scene, [15], demolition=15, spill=False) == {"orc": 10}
    assert hurt(cellar({"hp": 4})) == {"orc": 10, "sleeper": 6}


def test_a_wall_is_caught_round_a_corner():
    more = {
        "near": {"hp": 30, "line": "35,22 35,24"},
        "deep": {"hp": 30, "line": "31,13 33,13"},
        "post": {"hp": 30, "kind": "support", "line": "34,18"},
    }
    after = do(cellar(more=more), "attack", **FIREBALL, at=[25, 26])
    assert [after.structures[name].strength.hp for name in more] == [20, 30, 20]


def test_a_slip_of_the_pen_lets_nothing_through():
    assert hurt(cellar({"material": "granite", "line": "20.4,35 24.6,35"})) == {"orc": 10}


def test_a_keg_spreads_too():
    keg = {"kind": "object", "hp": 1, "at": [25, 26], "size": 2, "explodes": "blast"}
    after = do(cellar(more={"keg": keg}), "attack", targets=["keg"], damage="5")
    assert [each.body.hp for each in after.creatures.values()] == [40, 50, 50]


def test_other_shapes_spread_only_inside_their_templates():
    scene = cellar(orc=[33, 25])
    assert hurt(scene, area="20 ft cube") == {"orc": 10}
    assert hurt(scene, area="30 ft cone", origin=[15, 25], at=[33, 25]) == {"orc": 10}
    assert hurt(scene, area="30 ft line", origin=[15, 25], at=[33, 25]) == {}


@pytest.mark.parametrize("area", ["20 ft radius", "25 ft cube", "30 ft cone", "15 ft emanation"])
def test_in_the_open_it_catches_what_any_area_does(area):
    chance = Random(1)
    crowd = {f"c{n}": [chance.uniform(40, 80), chance.uniform(40, 80)] for n in range(60)}
    aim = {"area": area, "at": [62, 62], "by": "sleeper"}
    scene = cellar(**crowd, sleeper=[55, 58])
    assert hurt(scene, **aim) == hurt(scene, **aim, spreads=False) != {}


def test_the_outline_is_the_true_reach():
    land = landing(cellar(more={"post": {"hp": 9, "kind": "support", "line": "20,22"}}))
    ground = shapely.Polygon(land.outline, land.holes)
    inside = [(35, 20), (25, 7), (16, 19), (44, 28)]
    outside = [(32.5, 12.5), (22.5, 40), (20, 22), (25, 5)]
    assert [ground.contains(shapely.Point(p)) for p in inside + outside] == [1] * 4 + [0] * 4


def slow_distances(lines, origin, points):
    """Fatten the walls, join every two corners that see each other, and relax every triple."""
    walls = shapely.MultiLineString(lines)
    fat, thin = (walls.buffer(r, cap_style="square", join_style="mitre") for r in (2e-4, 1e-4))
    shapely.prepare(thin)
    nodes = [origin, *map(tuple, np.unique(shapely.get_coordinates(fat), axis=0))]

    def leg(a, b):
        return inf if thin.intersects(shapely.LineString([a, b])) else dist(a, b)

    feet = np.zeros((len(nodes), len(nodes)))
    for (i, a), (j, b) in combinations(enumerate(nodes), 2):
        feet[i, j] = feet[j, i] = leg(a, b)
    for k in range(len(nodes)):
        feet = np.minimum(feet, feet[:, k, None] + feet[k])
    reached = [(far, node) for far, node in zip(feet[0], nodes, strict=True) if far < inf]
    return np.array([min(far + leg(node, p) for far, node in reached) for p in points])


@pytest.mark.parametrize("seed", range(6))
def test_the_ground_among_round_columns_is_what_the_paths_reach(seed):
    chance, limit = Random(seed), 25
    columns = [
        shapely.Point(x, y).buffer(chance.uniform(1, 4), quad_segs=chance.randint(1, 6))
        for x in range(-25, 30, 10)
        for y in range(-25, 30, 10)
    ]
    walls = Segments.of_shapes(shapely.get_exterior_ring(columns))
    start = complex(chance.uniform(-9, 9), 0)
    paths = Paths(start, limit, Circle(start, limit), walls)
    points = start + np.random.default_rng(seed).uniform(-limit, limit, (3000, 2)) @ [1, 1j]
    ground, spots = paths.ground(), shapely.points(points.real, points.imag)
    clear = ~shapely.dwithin(ground.boundary, spots, 0.05)
    assert (shapely.contains(ground, spots) == (paths.to(points)[0] < inf))[clear].all()
    assert all(shapely.Polygon(hole).area > 1 for hole in ground.buffer(0.01).interiors)


@pytest.mark.parametrize("seed", range(24))
def test_paths_and_ground_agree_with_a_slow_method(seed):
    chance, lines, limit = Random(seed), [], 35
    for _ in range(14):
        # On a grid, walls share ends, overlap and line up. Off it, they cross at any angle.
        step = (lambda: 5 * chance.randint(-2, 2)) if seed % 2 else lambda: chance.uniform(-10, 10)
        line = [(2 * step(), 2 * step())]
        for _ in range(chance.randint(1, 2)):
            line.append((line[-1][0] + step(), line[-1][1] + step()))
        lines += [tuple(line)] * (len(set(line)) == len(line))
    origin, *points = [(chance.uniform(-r, r), chance.uniform(-r, r)) for r in [5] + [28] * 60]
    start = complex(*origin)
    paths = Paths(start, limit, Circle(start, limit), Segments.of(lines))
    slow = slow_distances(lines, origin, points)
    clear = abs(slow - limit) > 0.1
    found, _ = paths.to(np.array([complex(*point) for point in points]))
    assert found[clear] == pytest.approx(np.where(slow < limit, slow, inf)[clear], abs=0.05)
    inside = shapely.contains_xy(paths.ground(), *np.transpose(points))
    assert inside[clear].tolist() == (slow < limit)[clear].tolist()
