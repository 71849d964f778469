"""Finds the ground that can be seen from many points at once, each within a sector of a circle."""

from math import tau

import numpy as np
import shapely

from petard.geometry.arrays import Indices, Numbers, Points, Segments, cross, ranges, xy

_ARC = tau / 72
"""The widest angle between two rays."""
_BESIDE = 1e-6
"""The angle by which rays pass each end of a wall, on both sides."""
_APART = 16
"""A sector's number times this, plus an angle, gives one number by which to sort all rays."""


def visible_rims(
    at: Points,
    radius: Numbers,
    first: Numbers,
    sweep: Numbers,
    walls: Segments,
    tree: shapely.STRtree,
) -> tuple[Points, Indices]:
    """Return the farthest points that each sector's center sees, in order, and the sector of each.

    A sector starts at the angle `first`, and turns through `sweep`. `tree` holds the walls.
    """
    steps = np.ceil(sweep / _ARC - 1e-9).astype(np.intp).clip(1)
    on_arc, step = ranges(np.zeros_like(steps), steps + 1)
    arc = step * (sweep / steps)[on_arc]
    # Each sector is turned to start at the angle 0.
    facing = np.exp(1j * first)
    outer = at[on_arc] + 1.001 * (radius * facing)[on_arc] * np.exp(1j * arc)
    numbers = np.arange(len(at))
    starts = on_arc.searchsorted(numbers)
    outlines = xy(np.insert(outer, starts, at)), np.insert(on_arc, starts, numbers)
    sector, wall = tree.query(shapely.linestrings(outlines[0], indices=outlines[1]))
    a, b = ((ends[wall] - at[sector]) / facing[sector] for ends in (walls.a, walls.b))
    near, low, high = _angles_spanned(Segments(a, b, sector), radius, sweep)

    angle = np.concatenate([end + aside for end in (low, high) for aside in (-_BESIDE, _BESIDE)])
    sector = np.tile(near.owner, 4)
    beside_walls = (_APART * sector + angle)[(angle > 0) & (angle < sweep[sector])]
    rays = np.unique(np.append(_APART * on_arc + arc, beside_walls))
    sector, way = (rays // _APART).astype(np.intp), np.exp(1j * (rays % _APART))

    # Each wall is tested only against the rays within the angle that it spans.
    starts = rays.searchsorted(_APART * near.owner + low)
    wall, ray = ranges(starts, rays.searchsorted(_APART * near.owner + high, "right") - starts)
    side, feet = near.b - near.a, radius[sector]
    np.minimum.at(feet, ray, cross(near.a, side)[wall] / cross(way[ray], side[wall]))
    return at[sector] + feet * way * facing[sector], sector


def _angles_spanned(
    walls: Segments, radius: Numbers, sweep: Numbers
) -> tuple[Segments, Numbers, Numbers]:
    """Return the walls that enter their sectors, and the angles between which each lies.

    The walls are measured from the centers of the sectors, whose numbers are their owners.
    """
    local = -walls.a / (walls.b - walls.a)
    half = np.sqrt(((radius[walls.owner] / abs(walls.b - walls.a)) ** 2 - local.imag**2).clip(0))
    a, b = (walls.at((local.real + way * half).clip(0, 1)) for way in (-1, 1))
    turn = np.angle(b * a.conj())
    low = np.angle(np.where(turn > 0, a, b)) % tau
    # A wall that crosses the angle 0 is counted on both sides of it.
    wall = np.flatnonzero(abs(cross(a, b)) > 1e-12)
    wall, low = np.tile(wall, 2), np.append(low[wall], low[wall] - tau)
    high = low + abs(turn[wall])
    inside = (high >= 0) & (low <= sweep[walls.owner[wall]])
    return walls.only(wall[inside]), low[inside], high[inside]
