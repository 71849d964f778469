"""Tells a walled yard from a roofed hall, by the windows and gates around it."""

import numpy as np
import shapely

from petard.geometry.arrays import Flags
from petard.geometry.floor_plan import FloorPlan
from petard.geometry.ground_by_shape import narrow
from petard.geometry.line_kinds import SLIT

# Lengths and areas are in squares.
SMALLEST_YARD, NARROWEST_YARD = 24, 3
SMALLEST_OVERLOOKING = 8
"""A smaller room behind bars or glass is a cell or a booth, and needs no daylight."""
NARROWEST_GATE = 1.8
SMALLEST_HOUSE = 6


def yards(plan: FloorPlan, enclosed: Flags, sky: Flags) -> tuple[Flags, Flags]:
    """Return which enclosed faces are yards, and which of the others may be.

    A window has the sky on one side. So a wide space that the windows of rooms look onto, and
    that has none of its own onto the outdoors, is itself outdoors.
    """
    found, possible, square = np.zeros_like(sky), np.zeros_like(sky), plan.grid**2
    sky, enclosed = np.append(sky, False), np.append(enclosed, False)  # For the face -1.
    area = np.append(plan.area, 0) / square

    face, beyond, feet = plan.through("window")
    lit, pierced = np.zeros((2, len(sky)), np.bool_)
    lit[face[sky[beyond] & (feet > SLIT * plan.grid)]] = pierced[face[sky[beyond]]] = True
    overlooked = enclosed[beyond] & (area[beyond] >= SMALLEST_OVERLOOKING)
    overlooked &= area[beyond] < 2 * area[face]
    face, beyond = face[overlooked], beyond[overlooked]
    windows = np.bincount(face, minlength=len(sky))
    rooms = np.bincount(np.unique(face * len(sky) + beyond) // len(sky), minlength=len(sky))

    face, beyond, feet = plan.through("door")
    gated = np.bincount(face[sky[beyond]], feet[sky[beyond]], len(sky)) / plan.grid
    annex = np.isin(np.arange(len(sky)), face[lit[beyond] & enclosed[beyond]])

    blind = enclosed & ~lit & (area >= SMALLEST_YARD)
    numbers = np.flatnonzero(blind & ((windows > 1) | annex & (gated >= NARROWEST_GATE)))
    for number in numbers[~narrow(plan.faces[numbers], NARROWEST_YARD * plan.grid)].tolist():
        # Arrow slits light a gatehouse, but the wall round a keep has them too.
        surrounds = len(houses_in(plan.faces[number], plan.grid)) > 0
        court = not pierced[number] and (gated[number] > 0 or rooms[number] > 2)
        found[number] = windows[number] > 1 and (surrounds or court)
        possible[number] = not found[number]
    return found, possible


def houses_in(face: shapely.Polygon, grid: float) -> list[float]:
    """Return the area of each hole in a face that is large enough to be a house."""
    holes = (shapely.Polygon(ring).area for ring in face.interiors)
    return [hole for hole in holes if hole >= SMALLEST_HOUSE * grid**2]
