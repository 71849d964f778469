"""Draws the labels on a picture: creatures' tokens, and names and rulers for the GM."""

from collections.abc import Collection, Iterator
from math import ceil

from petard.geometry.lines import area, middle
from petard.geometry.outlines import label_point
from petard.render import palette
from petard.render.board import Board, Piece, TokenSpot, arrange_tokens
from petard.render.palette import INK, SECRET, Color
from petard.render.pillow import Canvas
from petard.render.shapes import Lines, Shape, disc, path

LEGIBLE = 10
"""The fewest pixels per square at which the names of sections do not overlap."""


def tokens(canvas: Canvas, board: Board) -> None:
    """Draw a token for each of the board's figures."""
    places = {
        name: TokenSpot(each.at, each.size, each.riding) for name, each in board.figures.items()
    }
    for name, spot in arrange_tokens(places).items():
        figure, center, radius = board.figures[name], complex(*spot.at), 0.43 * spot.size
        face = palette.PARTY if figure.party else palette.OTHERS
        canvas.draw(
            [
                disc(center + radius * (0.08 + 0.12j), radius * 1.04, (*INK, 110)),
                disc(center, radius, SECRET if figure.hidden else palette.RIM),
                disc(center, radius * 0.86, palette.HIDDEN if figure.hidden else face),
            ]
        )
        canvas.write(center, spot.letters, radius * 0.9, palette.WHITE, halo=False)


def names(canvas: Canvas, board: Board) -> bool:
    """Draw the names, and rulers along two edges. Return whether the sections' names fitted."""
    # On a map of a few squares, marks that grew with the grid would hide it.
    grid = min(board.grid, max(board.size) / 18)
    legible = canvas.across * board.grid >= LEGIBLE or not board.pieces
    if legible:
        canvas.draw(_extents(board.pieces.values(), grid))
        for name, piece in board.pieces.items():
            at = complex(*middle(piece.stroke.line))
            canvas.write(at, name.removeprefix("wall-"), 0.26 * grid, _color(piece))
    for name, room in board.rooms.items():
        if area(room.outline) * canvas.across * canvas.down >= (4 * LEGIBLE) ** 2 or legible:
            canvas.write(complex(*label_point(room.outline)), name, 0.42 * grid, palette.ZONE_LABEL)
    step = board.grid * ceil(max(board.size) / board.grid / 30)
    for way, side in zip((1, 1j), board.size, strict=True):
        for feet in (step * number for number in range(1, ceil(side / step))):
            canvas.write(way * feet, f"{feet:.0f} ft", 0.3 * grid, palette.RULER)
    return legible


def _extents(pieces: Collection[Piece], grid: float) -> Iterator[Shape]:
    """Yield a line along each section, with a dot at each end. A razed one's line is broken."""
    for piece in pieces:
        line, color = path(piece.stroke.line), _color(piece)
        dashes = (0.08 * grid, 0.1 * grid) if piece.stage == "razed" else None
        yield Lines([line], color, 0.035 * grid, dashes=dashes)
        for end in (line[0], line[-1]) if not piece.solid else ():
            yield disc(end, 0.075 * grid, INK)
            yield disc(end, 0.05 * grid, color)


def _color(piece: Piece) -> Color:
    return SECRET if piece.stroke.secret else palette.SECTION_LABELS[piece.stroke.kind]
