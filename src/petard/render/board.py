"""`Board`, a snapshot of a map with no rules in it, which can be drawn or exported."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, count
from math import pi
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lattice import GridType, Lattice
from petard.geometry.lines import Ground, Stroke, cut, length
from petard.render.painted_doors import Disguise
from petard.rules.ruin import Stage
from petard.scene.kinds.sheet import Look

RIDER = 0.7
"""The size of a rider's token, as a share of its size on foot."""
NARROWEST_BREACH = 3.0
# The share of a section that is gone. It is over half, so that a token in either square of a
# 10 ft section can walk straight through.
_BREACH: dict[Stage, float] = {"breached": 0.6, "compromised": 0.8, "razed": 1}


class Piece(Struct, frozen=True):
    """A section, support or object, with its damage."""

    stroke: Stroke
    stage: Stage = "undamaged"
    look: Look = "brick"
    in_the_dark: bool = False
    burning: bool = False
    concealed: bool = False
    """Whether it would reveal a secret, so that only the GM's picture shows it."""
    painted: bool = True
    """Whether the map's own picture shows it."""

    @property
    def solid(self) -> bool:
        """Whether it fills its ring, as a pillar does. If so, it is drawn whole until razed."""
        return self.stroke.filled

    def parts(self) -> tuple[Line | None, tuple[Line, ...]]:
        """Return the part of the line that is gone, and the parts that still stand."""
        line = self.stroke.line
        if self.stage == "razed":
            return line, ()
        if self.stage not in _BREACH or self.solid:
            return None, (line,)
        whole = length(line)
        stub = (whole - max(whole * _BREACH[self.stage], NARROWEST_BREACH)) / 2
        if stub < 0.1:
            return line, ()
        before, gap, after = cut(line, [stub, whole - stub])
        return gap, (before, after)

    def vtt_parts(self) -> tuple[Line | None, tuple[Stroke, ...]]:
        """Return `parts` for a virtual tabletop, where a breached door is wholly gone."""
        gap, standing = self.parts()
        stroke = self.stroke
        if gap and stroke.kind == "door" and not stroke.secret:
            return stroke.line, ()
        return gap, tuple(replace(stroke, line=line) for line in standing)


class Room(Struct, frozen=True):
    outline: Outline
    ground: Ground = "indoor"
    timber: bool = False
    failed: bool = False
    revealed: bool = True
    concealed: bool = False
    burning: bool = False
    deck: bool = False
    """Whether it is a bridge, a balcony or a flat roof."""
    open_air: bool = False
    """Whether it is a chasm or the air round an upper storey, and so has no floor."""
    water: bool = False


class Figure(Struct, frozen=True):
    """A creature's token."""

    at: Point
    size: float
    party: bool = False
    hidden: bool = False
    public_name: str | None = None
    """What the players call it, if they can see it."""
    token: int | None = None
    """Its index among the tokens of the file that it came from."""
    riding: bool = False


class TokenSpot(NamedTuple):
    """Where a token is drawn, how large, and with what letters."""

    at: Point
    size: float
    riding: bool = False
    letters: str = ""


def arrange_tokens(tokens: Mapping[str, TokenSpot]) -> dict[str, TokenSpot]:
    """Return the tokens in drawing order, with their letters.

    Riders are made smaller and set in a ring, so that they hide neither their vehicle nor each
    other.
    """
    placed = {name: each for name, each in tokens.items() if not each.riding}
    crews = defaultdict(list)
    for name in sorted(tokens.keys() - placed.keys()):
        crews[tokens[name].at].append(name)
    hulls = {each.at: each.size for each in placed.values()}
    for at, crew in crews.items():
        size = RIDER * min(tokens[name].size for name in crew)
        radius = max(0.36 * hulls.get(at, 0), size * max(0.75, len(crew) / (2 * pi)))
        for place, name in enumerate(crew):
            spot = complex(*at) + radius * 1j ** (2.5 + 4 * place / len(crew))
            placed[name] = TokenSpot((round(spot.real, 2), round(spot.imag, 2)), size, riding=True)
    letters = initials(frozenset(placed))
    return {name: TokenSpot(*each[:3], letters[name]) for name, each in placed.items()}


@lru_cache(16)
def initials(names: frozenset[str]) -> dict[str, str]:
    """Return the letters on each creature's token. No two are the same.

    >>> initials(frozenset({"ilse", "goblin-12", "maren", "marek", "marta"}))
    {'goblin-12': 'G12', 'ilse': 'Il', 'marek': 'Mk', 'maren': 'Mn', 'marta': 'Mt'}
    """
    alike = defaultdict(list)
    for name in sorted(names):
        stem, number = _stem_and_number(name)
        alike[stem[0].upper() + number if number else stem[:2].title()].append(name)
    letters = {group[0]: usual for usual, group in alike.items() if len(group) == 1}
    taken, spare = set(letters.values()), count(1)
    for group in (each for each in alike.values() if len(each) > 1):
        uses = Counter(letter for name in group for letter in set(_stem_and_number(name)[0][1:]))
        for name in group:
            stem, number = _stem_and_number(name)
            rarest = sorted(filter(str.isalnum, stem[1:]), key=uses.__getitem__)
            endings = chain((letter + number for letter in rarest), (f"·{n}" for n in spare))
            tries = (stem[0].upper() + ending for ending in endings)
            letters[name] = next(each for each in tries if each not in taken)
            taken.add(letters[name])
    return letters


def _stem_and_number(name: str) -> tuple[str, str]:
    stem, _, number = name.rpartition("-")
    return (stem, number[-3:]) if stem and number.isdigit() else (name, "")


class Board(Struct, frozen=True):
    title: str
    size: Point
    grid: float
    pieces: dict[str, Piece] = {}
    rooms: dict[str, Room] = {}
    figures: dict[str, Figure] = {}
    grid_type: GridType = "squares"
    grid_offset: Point = (0, 0)
    wall_shown: float = 1
    """How much of a wall's usual thickness shows round a lit room of the picture."""
    disguises: tuple[Disguise, ...] = ()

    @property
    def lattice(self) -> Lattice:
        return Lattice(self.grid, self.grid_type, self.grid_offset)

    def for_the_players(self) -> "Board":
        """Return the board with only what the players can see."""
        pieces = {name: each for name, each in self.pieces.items() if not each.in_the_dark}
        seen = {each.public_name: each for each in self.figures.values() if each.public_name}
        figures = dict(sorted(seen.items()))
        rooms = {
            name: each if each.revealed else Room(each.outline, "solid", revealed=False)
            for name, each in self.rooms.items()
        }
        disguises = tuple(each for each in self.disguises if each.revealed)
        return replace(self, pieces=pieces, rooms=rooms, figures=figures, disguises=disguises)

    def as_a_background(self) -> "Board":
        """Return the board with no fires and shut doors, for a virtual tabletop's picture."""
        pieces = {
            name: replace(each, stroke=replace(each.stroke, open=False), burning=False)
            for name, each in self.pieces.items()
            if each.burning or each.stroke.open
        }
        rooms = {name: replace(each, burning=False) for name, each in self.rooms.items()}
        return replace(self, pieces=self.pieces | pieces, rooms=rooms)

    def without_hidden_objects(self) -> "Board":
        """Return the board without secret objects and supports, which have no disguise."""
        pieces = {
            name: each
            for name, each in self.pieces.items()
            if not each.stroke.secret or each.stroke.parts_zones
        }
        return replace(self, pieces=pieces)

    def without_secrets(self) -> "Board":
        """Return the board as it may appear in a picture that the players will see."""
        shown = self.without_hidden_objects().pieces
        return replace(
            self,
            pieces={name: each for name, each in shown.items() if not each.concealed},
            rooms=self.rooms
            | {
                name: Room(each.outline, "solid", revealed=False)
                for name, each in self.rooms.items()
                if each.concealed
            },
        )

    @property
    def differs_from_picture(self) -> bool:
        """Whether the map's own picture needs anything drawn on it."""
        painted = all(piece.painted for piece in self.pieces.values())
        return self.damaged or not painted or bool(self.disguises)

    @property
    def damaged(self) -> bool:
        return any(piece.stage != "undamaged" for piece in self.pieces.values()) or any(
            room.failed for room in self.rooms.values()
        )
