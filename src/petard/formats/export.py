"""Exporting a map in its present state, for a virtual tabletop or as a picture."""

from math import dist
from pathlib import PurePath

from msgspec.structs import replace
from PIL import Image

from petard.formats import foundry, own_key, picture, uvtt_writing
from petard.formats.drawing import Drawing, EmbeddedScene
from petard.formats.options import MAP_SUFFIXES, UNIVERSAL, Export
from petard.formats.revision import with_new_pieces_marked
from petard.geometry.lines import middle
from petard.parsing.messages import Advice, Message
from petard.parsing.refusals import Refused
from petard.parsing.words import counted, listed, sample
from petard.render import labels, pictures
from petard.render.board import Board
from petard.render.pillow import Canvas


def export(
    board: Board,
    drawing: Drawing | None,
    name: str,
    gm: bool = False,
    fog: bool = True,
    embedded: EmbeddedScene | None = None,
) -> Export:
    """Return the files for a name, by its extension. `drawing` is the map as it was first read.

    `embedded` is Petard's own key, which goes into a virtual tabletop's file but never a picture.
    """
    suffix = PurePath(name).suffix.lower()
    if suffix == ".png":
        return (
            _gm_picture(board, drawing, name) if gm else _players_picture(board, drawing, name, fog)
        )
    board = _for_a_tabletop(board, drawing)
    if suffix in UNIVERSAL:
        fits = drawing is not None and drawing.format == "Universal VTT" and not drawing.repainted
        image = _redrawn(board, drawing, whole_squares=not fits)
        embedded = _with_plan(embedded, None if drawing and drawing.picture else image)
        return Export({name: uvtt_writing.write(board, drawing, image, embedded)})
    if suffix == ".json":
        return _foundry(board, drawing, name, embedded)
    raise Refused(f"a map is exported as {listed(MAP_SUFFIXES, 'or')}.")


def background(board: Board, drawing: Drawing | None, name: str) -> tuple[Board, str, bytes]:
    """Return the board to give a virtual tabletop, and the name and bytes of its picture."""
    board = _for_a_tabletop(board, drawing)
    image = _redrawn(board, drawing)
    return board, _picture_name(name, image), image


def _picture_name(name: str, image: bytes) -> str:
    return f"{PurePath(name).stem}-map.{str(picture.kind(image)).lower()}"


def _for_a_tabletop(board: Board, drawing: Drawing | None) -> Board:
    """Return the board to export. A door that the file has as secret keeps its author's art."""
    known = [middle(each.line) for each in drawing.strokes if each.secret] if drawing else []
    disguises = tuple(
        each
        for each in board.disguises
        if all(dist(middle(each.line), spot) > board.grid / 2 for spot in known)
    )
    return _with_new_pieces(replace(board.without_hidden_objects(), disguises=disguises), drawing)


def _with_new_pieces(board: Board, drawing: Drawing | None) -> Board:
    return with_new_pieces_marked(drawing, board) if drawing and drawing.picture else board


def _with_plan(embedded: EmbeddedScene | None, plan: bytes | None) -> EmbeddedScene | None:
    return replace(embedded, plan=own_key.digest(plan)) if embedded and plan else embedded


def _painted(
    board: Board, drawing: Drawing | None, size: tuple[int, int] | None = None
) -> Image.Image:
    if not (drawing and drawing.picture):
        return pictures.plan(board)
    image = picture.decode(drawing.picture, size, drawing.crop)
    pictures.bring_up_to_date(image, board)
    return image


def _redrawn(board: Board, drawing: Drawing | None, whole_squares: bool = False) -> bytes:
    """Return the picture with its damage drawn. An unchanged one is returned byte for byte."""
    board = board.without_secrets().as_a_background()
    if not (drawing and (original := drawing.picture)):
        return picture.encode(_painted(board, None), "WEBP")
    left, top, right, bottom = drawing.crop or (0, 0, *picture.size(original))
    size = wanted = right - left, bottom - top
    if whole_squares:  # Universal VTT has a whole number of pixels to a square.
        columns, rows = (side / board.grid for side in board.size)
        square = max(1, int(min(size[0] / columns, (size[1] + 1) / rows) + 0.001))
        wanted = round(columns * square), round(rows * square)
        if max(wanted) > picture.LONGEST_SIDE:
            raise Refused(f"the map is over {picture.LONGEST_SIDE:,} squares across. Choose .json.")
    if size == wanted and not (drawing.crop or board.differs_from_picture):
        return original
    return picture.encode(_painted(board, drawing, wanted), picture.kind(original) or "PNG")


def _gm_picture(board: Board, drawing: Drawing | None, name: str) -> Export:
    image = _painted(_with_new_pieces(replace(board, disguises=()), drawing), drawing)
    canvas = Canvas(image, board.size, board.grid)
    legible = labels.names(canvas, board)
    labels.tokens(canvas, board)
    note = Message(
        "The squares are too small to name each section. ",
        Advice("preview", "A preview of an attack"),
        " lists those at a spot.",
    )
    return Export({name: picture.encode(image)}, () if legible else (note,))


def _players_picture(board: Board, drawing: Drawing | None, name: str, fog: bool) -> Export:
    seen = board.for_the_players()
    image = _painted(_with_new_pieces(seen if fog else board.without_secrets(), drawing), drawing)
    canvas = Canvas(image, board.size, board.grid)
    lit = [room.outline for room in seen.rooms.values() if room.revealed]
    if fog and len(lit) < len(seen.rooms):
        pictures.darken(Canvas(image, board.size, board.grid * board.wall_shown), lit)
    labels.tokens(canvas, seen)
    dark = [
        name for name, room in board.rooms.items() if not room.revealed and room.ground != "solid"
    ]
    note = Message(
        f"This is the players' picture, with {counted(len(dark), 'zone')} still dark "
        f"({sample(dark, 3)}). Reveal those, or ",
        Advice("lift-fog", "turn the fog off. The GM's picture shows"),
        " names and secrets.",
    )
    return Export({name: picture.encode(image)}, (note,) if dark and fog else ())


def _foundry(
    board: Board, drawing: Drawing | None, name: str, embedded: EmbeddedScene | None
) -> Export:
    original = drawing.picture if drawing else None
    redrawn = original and (board.differs_from_picture or (drawing and drawing.repainted))
    drawn_as_plan = not original and drawing and drawing.embedded and drawing.embedded.plan
    if drawing and drawing.format == "Foundry" and not (redrawn or drawn_as_plan):
        note = "The scene keeps its own picture, with the walls whole: Petard was not given it."
        return Export(
            {name: foundry.write(board, drawing, embedded)}, (note,) if board.damaged else ()
        )
    image = _redrawn(board, drawing)
    beside = _picture_name(name, image)
    note = f"Put {beside} in Foundry's Data folder, or choose it as the scene's background."
    embedded = _with_plan(embedded, None if original else image)
    scene = foundry.write(board, drawing, embedded, image, beside)
    return Export({name: scene, beside: image}, (note,))
