"""Finds the gaps in walls that are doorways with no door."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.area import Line, Point
from petard.geometry.arrays import (
    Indices,
    Linework,
    Numbers,
    Points,
    Segments,
    Shapes,
    boxes_around,
    coordinates,
    distance_inside,
    line_merged,
    neighbors,
    xy,
)
from petard.geometry.lines import DIGITS, GAP, map_edge

# Lengths are in squares.
WIDEST_GATE = 3.1
"""The widest gap between two wall ends that point at each other."""
WIDEST_DOORWAY = 2.1
"""The widest gap between any other two ends, or from an end to the wall that it faces."""
WIDEST_SHARE = 1 / 7
"""A gap of any width is a doorway if it is under this share of the wall around it."""
NEAR_THE_EDGE = 0.75
AHEAD = 0.9
"""The cosine of the widest angle at which an end still points at something."""
MOST_NEARBY = 8


class Doorway(NamedTuple):
    line: Line
    framed: bool
    """Whether it lies between two wall ends. If not, one wall simply stops short."""


def doorways(
    sections: Linework, dividers: Sequence[Line], size: Point, grid: float
) -> list[Doorway]:
    """Return the lines that would close the gaps at the loose ends of some sections.

    >>> from petard.geometry.lines import Stroke
    >>> walls = Linework([Stroke(((0, 9), (20, 9))), Stroke(((25, 9), (50, 9)))])
    >>> doorways(walls, [], (50, 50), 5)
    [Doorway(line=((20.0, 9.0), (25.0, 9.0)), framed=True)]
    """
    walls = sections.shapes[sections.parts_zones]
    segments = sections.segments_of(sections.parts_zones, [*dividers, map_edge(size)])
    ends = np.append(segments.a, segments.b)
    _, first, uses = np.unique(ends, return_index=True, return_counts=True)
    loose = first[(uses == 1) & (np.tile(segments.owner, 2)[first] < len(walls))]
    loose = loose[distance_inside(ends[loose], size) > GAP * grid]
    if not len(loose):
        return []
    tree = shapely.STRtree(segments.shapes())
    touching = tree.query(np.asarray(shapely.points(xy(ends[loose]))), "dwithin", 10**-DIGITS)[0]
    loose = loose[np.bincount(touching, minlength=len(loose)) == 1]
    tips, outward = ends[loose], ends[loose] - np.append(segments.b, segments.a)[loose]
    outward /= abs(outward)

    # A wall that ended at the picture's frame is extended to the map's edge.
    at_the_edge = distance_inside(tips, size) <= NEAR_THE_EDGE * grid
    edge = Segments.of([map_edge(size)])
    found = [
        Doorway(_line(tip, min(edge.nearest(tip), key=lambda spot: abs(spot - tip))), False)
        for tip in tips[at_the_edge].tolist()
    ]
    tips, outward = tips[~at_the_edge], outward[~at_the_edge]

    one, other = _pairs(tips, outward, walls, grid)
    free = _unobstructed(Segments(tips[one], tips[other], one), tree)
    taken: set[int] = set()
    for pair in zip(one[free].tolist(), other[free].tolist(), strict=True):
        if taken.isdisjoint(pair):
            taken.update(pair)
            found.append(Doorway(_line(*tips[list(pair)]), True))
    alone = np.setdiff1d(np.arange(len(tips)), list(taken))
    gaps = _ahead(tips[alone], outward[alone], segments, tree, grid)
    gaps = gaps.only(_unobstructed(gaps, tree))
    found += (Doorway(_line(a, b), False) for a, b in zip(gaps.a, gaps.b, strict=True))
    left = np.delete(tips[alone], gaps.owner)
    gaps = _wide_mouths(left, walls) if len(left) > 1 else gaps.only(gaps.owner < 0)
    gaps = gaps.only(_unobstructed(gaps, tree))
    return found + [Doorway(_line(a, b), True) for a, b in zip(gaps.a, gaps.b, strict=True)]


def _runs(walls: Shapes) -> tuple[Points, Points, Numbers]:
    """Return the two ends and the length of each stretch of wall between junctions."""
    runs = line_merged(walls)
    a, b = (coordinates(shapely.get_point(runs, end)) for end in (0, -1))
    return a, b, shapely.length(runs)


def _wide_mouths(tips: Points, walls: Shapes) -> Segments:
    """Return the gaps between the ends of each wall that goes nearly all the way round."""
    a, b, feet = _runs(walls)
    fits = np.isin(a, tips) & np.isin(b, tips) & (abs(a - b) < WIDEST_SHARE * feet)
    return Segments(a, b, np.arange(len(a))).only(fits)


def _pairs(tips: Points, outward: Points, walls: Shapes, grid: float) -> tuple[Indices, Indices]:
    """Return the pairs of ends that could be a doorway's two sides, narrowest first."""
    spots = np.asarray(shapely.points(xy(tips)))
    one, other = neighbors(shapely.STRtree(spots), boxes_around(tips, tips, WIDEST_GATE * grid))
    one, other = one[one < other], other[one < other]
    gap = tips[other] - tips[one]
    squares = abs(gap) / grid
    aims = (gap / outward[one]).real / abs(gap), (-gap / outward[other]).real / abs(gap)
    best, worst = np.maximum(*aims), np.minimum(*aims)
    # The two walls of a passage end side by side.
    abreast = ((outward[one] / outward[other]).real > 0.7) & (abs(best) < 0.5)
    fits = np.where(
        worst > AHEAD,
        squares <= WIDEST_GATE,
        (squares <= WIDEST_DOORWAY) & (abreast | (worst > -0.2) & (best > 0.6)),
    )
    if (fits & abreast).any():
        # Where open-fronted stalls stand in a row, the alleys between them are no doorways.
        a, b, _ = _runs(walls)
        own = fits & np.isin(tips[one] + tips[other], a + b)
        closed = np.append(one[own], other[own])
        fits &= own | ~(abreast & (np.isin(one, closed) | np.isin(other, closed)))
    order = np.flatnonzero(fits)[np.argsort(squares[fits], kind="stable")]
    order = order[: MOST_NEARBY * len(tips)]
    return one[order], other[order]


def _ahead(
    tips: Points, outward: Points, segments: Segments, tree: shapely.STRtree, grid: float
) -> Segments:
    """Return the gap from each end to the nearest line that it points at, if one is near."""
    reach = WIDEST_DOORWAY * grid
    tip, segment = neighbors(tree, boxes_around(tips, tips + outward * reach, grid / 2))
    gap = segments.only(segment).nearest(tips[tip]) - tips[tip]
    fits = np.flatnonzero(((gap / outward[tip]).real > AHEAD * abs(gap)) & (abs(gap) <= reach))
    fits = fits[np.argsort(abs(gap[fits]), kind="stable")]
    fits = fits[np.unique(tip[fits], return_index=True)[1]]
    return Segments(tips[tip[fits]], tips[tip[fits]] + gap[fits], tip[fits])


def _unobstructed(gaps: Segments, tree: shapely.STRtree) -> Indices:
    inner = Segments(gaps.at(0.02), gaps.at(0.98), gaps.owner).shapes()
    return np.setdiff1d(np.arange(len(inner)), tree.query(inner, "intersects")[0])


def _line(a: complex, b: complex) -> Line:
    return tuple((x, y) for x, y in (xy(np.array([a, b])).round(DIGITS) + 0.0).tolist())
