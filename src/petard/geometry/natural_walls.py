"""Tells natural rock from masonry by the shape of a wall's line."""

import numpy as np
import shapely

from petard.geometry.arrays import Flags, Indices, Linework, Numbers, Points, Segments, line_merged

SMOOTHING = 0.06
"""In squares. Smaller wobbles come from drawing by hand, and are ignored."""
SQUARE_ENOUGH = 7
"""Degrees by which a built corner may miss a multiple of 45."""
NEARBY = 4
"""How many corners on each side of a stretch are used to judge it."""
LONG_AND_LEVEL = 2.0
"""In squares. A straight stretch this long that follows the grid was built."""


def natural_sections(sections: Linework, grid: float) -> Flags:
    """Return whether each section is natural rock, whose line turns both left and right.

    A built wall turns by multiples of 45 degrees, or keeps turning one way, as round a tower.
    """
    found = np.zeros(len(sections.kinds), np.bool_)
    judged = np.isin(sections.kinds, ("wall", "object"))
    own = sections.segments_of(judged)
    if (_is_level(own.b - own.a) & (abs(own.b - own.a) > 2 * SMOOTHING * grid)).all():
        return found  # Every wall follows the grid, and still would after smoothing.
    runs = line_merged(sections.shapes[judged])
    runs = runs[shapely.get_num_coordinates(runs) > 4]
    drawn = Segments.of_shapes(runs)
    steps = Segments.of_shapes(shapely.simplify(runs, SMOOTHING * grid, preserve_topology=False))
    if not len(steps.a):
        return found
    # Smoothing keeps some of a run's points, so each step starts where a drawn segment does.
    starts = np.isin(drawn.a, steps.a[_wandering(steps, grid)])
    kept = np.flatnonzero(np.isin(drawn.a, steps.a) | (np.diff(drawn.owner, prepend=-1) != 0))
    natural = drawn.only(starts[kept].repeat(np.diff(kept, append=len(starts))))
    feet = abs(own.b - own.a) * np.where(np.isin(own.a + own.b, natural.a + natural.b), 1, -1)
    found[judged] = np.bincount(own.owner, feet, judged.sum()) > 0
    return found


def _wandering(steps: Segments, grid: float) -> Flags:
    way = steps.b - steps.a
    # The turn at the start of each step. A run's first step has none.
    turns = np.angle(way * np.roll(way, 1).conj(), deg=True)
    corner = np.append(False, steps.owner[1:] == steps.owner[:-1])
    odd = corner & (abs((turns + 22.5) % 45 - 22.5) > SQUARE_ENOUGH)
    place = np.arange(len(way))
    first = np.maximum(place - NEARBY + 1, steps.owner.searchsorted(steps.owner))
    last = np.minimum(place + NEARBY + 1, steps.owner.searchsorted(steps.owner, "right"))
    level = _is_level(way)
    turns_back = corner & np.roll(corner, 1) & (turns * np.roll(turns, 1) < 0)
    left, right, reversals, corners, slanting = (
        _count_in_ranges(each, first, last)
        for each in (odd & (turns < 0), odd & (turns > 0), turns_back, corner, ~level)
    )
    wandering = (left * right > 0) & (left + right >= np.maximum(3, 0.35 * corners))
    wandering &= reversals > (corners > 4)
    built = level & (abs(way) >= LONG_AND_LEVEL * grid)
    return np.asarray(wandering & (slanting > 0.6 * (last - first)) & ~built)


def _is_level(ways: Points) -> Flags:
    return np.asarray(np.minimum(abs(ways.real), abs(ways.imag)) < 0.02 * abs(ways))


def _count_in_ranges(flags: Flags, first: Indices, last: Indices) -> Numbers:
    """Return how many flags are set in each range."""
    total = np.append(0, flags.cumsum())
    return np.asarray(total[last] - total[first])
