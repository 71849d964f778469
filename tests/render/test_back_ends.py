"""The two back ends draw the same shapes alike, and every look can be drawn by both."""

import io
from itertools import chain, product
from typing import get_args

import numpy as np
import pytest
from PIL import Image, ImageFilter

from petard.formats.export import export
from petard.geometry.lines import Kind, Stroke, box
from petard.render import damage_shapes, pictures, structure_shapes, svg
from petard.render.board import Board, Piece
from petard.render.pillow import Canvas
from petard.render.shapes import Haze, Lines, Polygons, Region, Style, disc
from petard.rules.ruin import Stage
from tests.web.conftest import browser  # noqa: F401

SIDE, PIXELS, GRAY = 20, 400, (200, 200, 200)
RED, BLUE = (220, 20, 20), (20, 20, 220)
BENT = [3 + 4j, 15 + 4j, 15 + 16j]
WALL = (5, 10), (15, 10)


def look_of(piece, style):
    lines = structure_shapes.wall_lines(piece, style.grid)
    return [
        *structure_shapes.wall_edges(lines, style),
        *structure_shapes.wall_faces(lines, piece.look, style),
        *structure_shapes.fitting(piece, style),
        *damage_shapes.damage(piece, style),
    ]


def by_pillow(shapes, mode="RGB"):
    canvas = Canvas(Image.new(mode, (PIXELS, PIXELS), GRAY), (SIDE, SIDE), 5)
    canvas.draw(shapes)
    return canvas.image


def by_chromium(page, shapes):
    page.set_content(
        f'<body style="margin:0;background:rgb{GRAY}"><svg viewBox="0 0 {SIDE} {SIDE}" '
        f'style="display:block" fill="none" stroke-linejoin="round">{svg.draw(shapes, 5)}</svg>'
    )
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def differing(one, other):
    """Returns how many pixels are plainly unlike, in patches thicker than a shape's edge."""
    unlike = abs(np.asarray(one, int) - np.asarray(other, int)).max(axis=2) > 30
    return np.count_nonzero(Image.fromarray(unlike.astype("uint8")).filter(ImageFilter.MinFilter()))


def test_a_browser_and_pillow_draw_the_same_picture(browser):  # noqa: F811
    breach = look_of(Piece(Stroke(WALL), "breached"), Style(5))
    samples = [
        *([Lines([BENT], RED, 3, ends)] for ends in ("flat", "square", "round")),
        [Lines([BENT], RED, 3, dashes=(3, 2))],
        [disc(10 + 10j, 6, RED)],
        [Polygons([BENT], RED, BLUE, 1)],
        [Polygons([BENT], RED), disc(12 + 6j, 5, (*BLUE, 128))],
        [Region((box((10, 10), 16), box((10, 10), 8)), RED)],
        # SVG only approximates the blur of a haze.
        [each for each in breach if not isinstance(each, Haze)],
        look_of(Piece(Stroke(WALL, "door", open=True), look="wood"), Style(5)),
    ]
    with browser.new_context(viewport={"width": PIXELS, "height": PIXELS}) as context:
        page = context.new_page()
        for shapes in samples:
            drawn = by_chromium(page, shapes)
            assert differing(drawn, by_pillow([])) > 1000
            assert differing(drawn, by_pillow(shapes)) < 10, shapes


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_translucent_paint_tints_what_is_under_it(mode):
    image = by_pillow([disc(10 + 10j, 5, RED), disc(10 + 10j, 2, (*BLUE, 128))], mode)
    assert image.getpixel((200, 200))[:3] == pytest.approx((120, 20, 120), abs=1)


def test_a_haze_fades_out_from_its_line():
    image = by_pillow([Haze([[10j, 20 + 10j]], (0, 0, 0), 4)])
    light = [image.getpixel((200, y))[0] for y in (200, 230, 260, 399)]
    assert light == sorted(set(light))
    assert (light[0] < 50, light[-1]) == (True, GRAY[0])


@pytest.mark.parametrize("style", [Style(5), Style(5, fine=True), Style(5, traced=True)])
def test_every_kind_and_stage_of_piece_has_a_look_of_its_own(style):
    pieces = [
        Piece(Stroke(box((10, 10), 2.5) if kind == "support" else WALL, kind), stage, burning=fire)
        for kind, stage, fire in product(get_args(Kind), get_args(Stage), (False, True))
        if stage != "razed" or kind in ("wall", "support")
    ]
    looks = [look_of(piece, style) for piece in pieces]
    assert len({svg.draw(shapes, 5) for shapes in looks}) == len(pieces)
    assert len({by_pillow(shapes).tobytes() for shapes in looks}) == len(pieces)


def test_a_crate_is_filled_in_and_stays_whole_until_it_is_razed():
    crate = Stroke(box((10, 10), 5), "object")
    middles = [
        by_pillow(structure_shapes.fitting(Piece(crate, stage, "wood"), Style(5))).getpixel(
            (200, 200)
        )
        for stage in ("undamaged", "compromised", "razed")
    ]
    assert middles[0] == middles[1] != middles[2] == GRAY


def test_a_plan_leaves_a_breach_as_wide_as_the_exported_walls_do():
    lines = structure_shapes.wall_lines(Piece(Stroke(WALL), "breached"), 5)
    image = by_pillow(structure_shapes.wall_edges(lines, Style(5, fine=True)))
    clear = [x / 20 for x in range(100, 300) if image.getpixel((x, 200)) == GRAY]
    assert (clear[0], clear[-1]) == pytest.approx((7, 13), abs=0.11)


def test_a_very_long_ruined_wall_is_still_little_to_send():
    piece = Piece(Stroke(((0, 0), (5000, 0))), "breached", burning=True)
    shapes = chain(structure_shapes.fitting(piece, Style(5)), damage_shapes.damage(piece, Style(5)))
    assert len(svg.draw(shapes, 5)) < 15_000


def test_fire_and_open_doors_show_in_a_picture_but_not_in_a_tabletops_background():
    def board(**pieces):
        return Board("Hut", (SIDE, SIDE), 5, pieces)

    quiet = board(door=Piece(Stroke(WALL, "door")))
    for piece in Piece(Stroke(WALL, "door"), burning=True), Piece(Stroke(WALL, "door", open=True)):
        lively = board(door=piece)
        assert pictures.plan(lively) != pictures.plan(quiet)
        one, other = (export(each, None, "a.json").files["a-map.webp"] for each in (lively, quiet))
        assert one == other
