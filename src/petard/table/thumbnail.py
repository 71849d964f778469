"""A small picture for the list of tables. It shows secrets, so only the GM may see it."""

from math import ceil, sqrt

from PIL import Image, ImageDraw

from petard.formats import picture
from petard.formats.options import memory_errors
from petard.render import pictures
from petard.render.from_scene import board_of
from petard.render.palette import DARK
from petard.scene.map import Map
from petard.scene.scene import Scene
from petard.scene.storeys import on_storey
from petard.table.table import Table

WIDTH, HEIGHT = 480, 320
MOST_TOKENS = 24
_PARTY, _OTHERS = (79, 147, 214), (184, 69, 58)


@memory_errors()
def thumbnail(table: Table) -> bytes:
    """Return a WebP picture of the ground floor with its damage, or of the creatures if no map."""
    scene = table.scene
    image = _map(table, on_storey(scene, 0), scene.map) if scene.map else _tokens(scene)
    return picture.encode(image, "WEBP")


def _map(table: Table, scene: Scene, map: Map) -> Image.Image:
    scale, board = min(WIDTH / map.width, HEIGHT / map.height), board_of(scene)
    size = ceil(map.width * scale), ceil(map.height * scale)
    if map.picture and (data := table.file(map.picture.file)):
        image = picture.decode(data, size, map.picture.crop)
        pictures.bring_up_to_date(image, board)
    else:
        image = pictures.plan(board, most_pixels=4 * WIDTH * HEIGHT).resize(size, reducing_gap=2)
    draw = ImageDraw.Draw(image)
    for each in board.figures.values():
        center, radius = (each.at[0] * scale, each.at[1] * scale), max(3, each.size * scale / 2)
        draw.circle(center, radius, _PARTY if each.party else _OTHERS, DARK)
    return image


def _tokens(scene: Scene) -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), DARK)
    draw = ImageDraw.Draw(image)
    names = sorted(scene.creatures, key=lambda name: not scene.creatures[name].hero)[:MOST_TOKENS]
    columns = max(3, ceil(sqrt(len(names) * WIDTH / HEIGHT)))
    step = WIDTH / (columns + 1)
    top = (HEIGHT - step * (ceil(len(names) / columns) - 1)) / 2
    for place, name in enumerate(names):
        center = step * (place % columns + 1), top + step * (place // columns)
        draw.circle(center, 0.42 * step, _PARTY if scene.creatures[name].hero else _OTHERS)
        if name[0].isascii():  # The built-in font has few other letters.
            draw.text(center, name[0].upper(), DARK, anchor="mm", font_size=step / 2)
    return image
