"""Guessing what each section of an imported map is, which decides its name and material."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import pi
from typing import NamedTuple

import numpy as np

from petard.geometry.area import Line, Point
from petard.geometry.lines import Kind, Stroke, area, follows_grid, length, middle, width
from petard.geometry.sections import WIDEST_SUPPORT
from petard.geometry.zone_layout import Layout
from petard.scene.materials import USUAL

ROCK, TIMBER = "hard stone", "hard wood"
WIDEST_TRUNK, WIDEST_CROWN, WIDEST_CART = 2.0, 5.0, 2.5
"""In squares."""
FEWEST_NATURAL = 4
"""Fewer crooked sections than this round a zone are only a careless drawing."""
FEWEST_PILLARS, MOST_PILLARS = 4, 500
"""How many objects in one room can be taken for rows of pillars."""


class Identity(NamedTuple):
    """What a section is taken to be, such as a cave wall or a tree."""

    kind: Kind
    stem: str
    """What its name starts with."""
    material: str
    plural: str
    """What the import's summary calls several of them."""
    masonry: bool = False
    """It is made of whatever the GM says that the walls are."""


_PLAIN = {
    "wall": Identity("wall", "wall", USUAL["wall"], "walls", True),
    "support": Identity("support", "pillar", USUAL["support"], "supports", True),
    "door": Identity("door", "door", USUAL["door"], "doors"),
    "window": Identity("window", "window", USUAL["window"], "windows"),
    "object": Identity("object", "object", USUAL["object"], "objects"),
}
_CAVE_WALL = Identity("wall", "wall", ROCK, "natural walls", True)
_CAVE_PILLAR = Identity("support", "pillar", ROCK, "natural walls", True)
_SLIT = Identity("window", "slit", USUAL["wall"], "arrow slits", True)
_TENT_WALL = Identity("wall", "wall", "cloth", "tents", True)
_TENT_FLAP = Identity("door", "door", "cloth", "tents")
_TREE = Identity("object", "tree", TIMBER, "trees")
_BOULDER = Identity("object", "boulder", ROCK, "boulders")
_RAIL = Identity("object", "rail", USUAL["object"], "rails")
_LEDGE = Identity("object", "ledge", "bedrock", "ledges")
_RIDGE = Identity("object", "ridge", ROCK, "ridges")


def identities(
    sections: Sequence[Stroke], layout: Layout, tents: set[int], size: Point, grid: float
) -> list[Identity]:
    """Return what each section is, given the zones around it and which of those are tents."""
    caves, rocky = _caves(sections, layout)
    outdoors = {zone for zone, guess in enumerate(layout.guesses) if guess.ground == "outdoor"}
    pillars, built = set(_pillars_in_rows(sections, layout, grid)), _fences(sections)

    def identity(number: int, section: Stroke) -> Identity:
        zones, line = layout.sides[number], section.line
        if tents and section.parts_zones and not tents.isdisjoint(zones):
            return _TENT_FLAP if section.kind == "door" else _TENT_WALL
        if section.kind == "wall" or section.secret:
            natural = layout.rough[number] and rocky.issuperset(zones)
            if not (natural or caves.isdisjoint(zones)):
                natural = section.secret or layout.rough[number] or not follows_grid(line)
            wall = _CAVE_WALL if natural else _PLAIN["wall"]
            return wall._replace(kind="door", stem="door") if section.secret else wall
        if section.parts_zones:
            return _SLIT if section.kind == "window" and section.open else _PLAIN[section.kind]
        in_a_cave, outside = not caves.isdisjoint(zones), not outdoors.isdisjoint(zones)
        pen_or_pond = section.low and outside and width(line) > WIDEST_TRUNK * grid
        if line[0] != line[-1] or pen_or_pond:
            if not section.low:
                return _RIDGE if outside or in_a_cave or layout.rough[number] else _PLAIN["object"]
            return _RAIL if number in built and not layout.rough[number] else _LEDGE
        if outside:
            return _outdoor_identity(section, size, grid)
        if section.kind == "support" or number in pillars:
            return _CAVE_PILLAR if in_a_cave else _PLAIN["support"]
        return _BOULDER if in_a_cave and not _is_rectangle(line) else _PLAIN["object"]

    return [identity(number, section) for number, section in enumerate(sections)]


def _caves(sections: Sequence[Stroke], layout: Layout) -> tuple[set[int], set[int]]:
    """Return the zones whose walls are mostly natural, and the zones that have several such."""
    counts: dict[bool, Counter[int]] = {False: Counter(), True: Counter()}
    if any(layout.rough):
        for section, zones, rough in zip(sections, layout.sides, layout.rough, strict=True):
            for zone in zones if section.kind == "wall" else ():
                counts[rough][zone] += 1
    caves = {zone for zone, count in counts[True].items() if count > counts[False][zone]}
    return caves, {zone for zone, count in counts[True].items() if count >= FEWEST_NATURAL}


def _outdoor_identity(section: Stroke, size: Point, grid: float) -> Identity:
    line, squares = section.line, width(section.line) / grid
    if section.kind == "support" and follows_grid(line):
        return _PLAIN["support"]
    # A trunk is often drawn as a small diamond.
    if squares > (1 if follows_grid(line) else WIDEST_TRUNK) and _is_rectangle(line):
        is_cart = min(map(abs, _steps(line))) < WIDEST_CART * grid
        return _PLAIN["object"] if is_cart else _BOULDER
    cut_off = any(min(x, y, size[0] - x, size[1] - y) < grid / 2 for x, y in line)
    is_round = cut_off or 4 * pi * area((line,)) > 0.87 * length(line) ** 2
    return _TREE if squares <= (WIDEST_CROWN if is_round else WIDEST_TRUNK) else _BOULDER


def _steps(line: Line) -> list[complex]:
    return [complex(*b) - complex(*a) for a, b in pairwise(line)]


def _is_square(turn: complex) -> bool:
    """Return whether a turn is roughly straight on or roughly a right angle."""
    return min(abs(turn.real), abs(turn.imag)) < 0.15 * abs(turn)


def _is_rectangle(ring: Line) -> bool:
    return len(ring) == 5 and all(_is_square(b / a) for a, b in pairwise(_steps(ring)))


def _fences(sections: Sequence[Stroke]) -> set[int]:
    """Return the low lines that were built: their run is mostly square, or has a gate."""
    low = {n: each.line for n, each in enumerate(sections) if each.low and each.kind == "object"}
    meeting = defaultdict(list)
    for number, line in low.items():
        meeting[line[0]].append(number)
        meeting[line[-1]].append(number)
    gates = {end for each in sections if low and each.kind == "door" for end in each.line}
    found: set[int] = set()
    while meeting:
        run = dict.fromkeys(waiting := meeting.popitem()[1])
        for number in waiting:
            more = [*meeting.pop(low[number][0], ()), *meeting.pop(low[number][-1], ())]
            waiting += (other for other in more if other not in run)
            run |= dict.fromkeys(more)
        steps = [step for number in run for step in _steps(low[number])]
        longest = max(steps, key=abs)
        square = sum(abs(step) for step in steps if _is_square(step / longest))
        gated = any(not gates.isdisjoint(low[number]) for number in run)
        if gated or square > 0.65 * sum(map(abs, steps)):
            found.update(run)
    return found


def _pillars_in_rows(sections: Sequence[Stroke], layout: Layout, grid: float) -> Iterator[int]:
    """Yield the objects that stand as pillars do: alike, well apart and in rows."""
    rooms = defaultdict(list)
    for number, (section, zones) in enumerate(zip(sections, layout.sides, strict=True)):
        line = section.line
        if section.kind == "object" and not section.low and line[0] == line[-1]:
            stout = area((line,)) > 0.45 * width(line) ** 2
            if stout and width(line) <= WIDEST_SUPPORT * grid:
                rooms[zones].append(number)
    for numbers in rooms.values():
        if FEWEST_PILLARS <= len(numbers) <= MOST_PILLARS:
            spots = np.array([complex(*middle(sections[n].line)) for n in numbers]) / grid
            sizes = np.array([width(sections[n].line) for n in numbers])
            apart, alike = spots - spots[:, None], abs(np.log(sizes / sizes[:, None])) < 0.35
            crowded = (abs(apart) < 1.5).sum(axis=1) > 1
            alike &= ~crowded & ~crowded[:, None] & (apart != 0)
            across, down = (
                (alike & (abs(off) < 0.2)).any(axis=1) for off in (apart.imag, apart.real)
            )
            if (across & down).sum() >= FEWEST_PILLARS:
                yield from np.array(numbers)[across | down].tolist()
