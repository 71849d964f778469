"""Doors and windows that are drawn on a wall, or a little off it."""

from math import cos, dist, radians, sin

import pytest

from petard.geometry.lines import length
from petard.parsing.refusals import Refused
from tests.maps.builders import foundry, ring, wall
from tests.maps.playing import do, imported

SLANTING = wall((10, 10), (50, 10), (50, 40), (10, 10))
TOWER = wall(*((40 + 10 * cos(a), 25 + 10 * sin(a)) for a in map(radians, range(0, 361, 15))))
DOORWAY = wall((30, 11), (70, 11), (70, 40), (10, 40), (10, 11), (25, 11))


def drawn(strokes, *points, kind="door"):
    """Return the opening's line, the feet of wall that it took, and the zones on its sides."""
    before = imported(foundry(strokes))
    after = do(before, "draw", kind=kind, points=points, name="way")
    taken = sum(map(length, before.lines.values())) - sum(
        length(line) for name, line in after.lines.items() if name != "way"
    )
    return sorted(after.lines["way"]), round(taken, 1), after.structures["way"].zones


@pytest.mark.parametrize("kind", ["door", "window"])
@pytest.mark.parametrize("points", [("20,10", "25,10"), ("25,13.5", "20,10.2")])
def test_an_opening_beside_an_off_grid_wall_is_cut_into_it(kind, points):
    line, taken, zones = drawn([ring(10, 11.75, 70, 40)], *points, kind=kind)
    assert (line, taken, len(zones)) == ([(20, 11.75), (25, 11.75)], 5, 2)


def test_a_door_beside_a_slanting_wall_is_cut_into_it():
    line, taken, zones = drawn([SLANTING], "25.1,23.2", "29.1,26.2")
    assert (line, taken, len(zones)) == ([(26, 22), (30, 25)], 5, 2)


def test_a_wide_window_takes_the_curve_of_a_round_wall():
    line, taken, zones = drawn([TOWER], "48.66,20", "48.66,30", kind="window")
    assert (round(dist(*line), 1), taken, len(zones)) == (10, 10.4, 2)


def test_a_door_a_little_short_of_its_doorway_fills_it():
    line, taken, zones = drawn([DOORWAY], "26,12.2", "29,12.2")
    assert (line, taken, len(zones)) == ([(25, 11), (30, 11)], 0, 2)


def test_a_door_half_a_square_from_a_wall_stays_where_it_was_drawn():
    assert drawn([ring(10, 10, 70, 40)], "20,12.5", "25,12.5")[:2] == ([(20, 12.5), (25, 12.5)], 0)


def test_a_door_between_two_walls_is_not_drawn_to_a_third():
    corridor = [ring(10, 10, 70, 40), wall((10, 15), (30, 15))]
    assert drawn(corridor, "11.5,10", "11.5,15")[:2] == ([(11.5, 10), (11.5, 15)], 0)


def test_a_door_beside_a_door_is_refused():
    with pytest.raises(Refused, match="already"):
        do(imported(), "draw", kind="door", points=["41.5,30", "41.5,35"])
