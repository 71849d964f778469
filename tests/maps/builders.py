"""Small maps, built in each format."""

import base64
import io
import json
import zipfile
from itertools import pairwise
from random import Random

import shapely
from msgspec.structs import replace
from PIL import Image

from petard.geometry.lines import Stroke


def wall(*points, kind="wall", **state):
    return Stroke(tuple(points), kind, **state)


def ring(left, top, right, bottom):
    return wall((left, top), (right, top), (right, bottom), (left, bottom), (left, top))


# Two rooms side by side on a map of 80 by 50 ft, with a door in the wall between them.
SIZE = 80, 50
HOUSE = [
    ring(10, 10, 70, 40),
    wall((40, 10), (40, 30)),
    wall((40, 30), (40, 35), kind="door"),
    wall((40, 35), (40, 40)),
]


def png(width=320, height=200, color=(200, 190, 170), format="PNG"):
    out = io.BytesIO()
    Image.new("RGB", (width, height), color).save(out, format)
    return out.getvalue()


def uvtt(strokes=HOUSE, size=SIZE, origin=(0, 0), **more):
    def points(stroke):
        return [{"x": x / 5 + origin[0], "y": y / 5 + origin[1]} for x, y in stroke.line]

    return {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": origin[0], "y": origin[1]},
            "map_size": {"x": size[0] // 5, "y": size[1] // 5},
            "pixels_per_grid": 20,
        },
        "line_of_sight": [points(each) for each in strokes if each.kind == "wall"],
        "objects_line_of_sight": [points(each) for each in strokes if each.kind == "support"],
        "portals": [
            {"bounds": points(each), "closed": each.kind == "door", "rotation": 0}
            for each in strokes
            if each.kind in ("door", "window")
        ],
        "lights": [{"position": {"x": 4, "y": 4}, "range": 3, "color": "ffeccd8b"}],
        "image": base64.b64encode(png(size[0] * 4, size[1] * 4)).decode(),
    } | more


def foundry(strokes=HOUSE, size=SIZE, offset=(0, 0), **more):
    walls = [
        {
            "c": [
                a[0] * 20 + offset[0],
                a[1] * 20 + offset[1],
                b[0] * 20 + offset[0],
                b[1] * 20 + offset[1],
            ],
            "move": 20,
            "sight": 0 if each.kind == "window" else 20,
            "door": (each.kind == "door") + each.secret,
            "ds": 2 if each.locked else int(each.open),
            "flags": {"module": {"kept": True}},
        }
        for each in strokes
        for a, b in pairwise(each.line)
    ]
    return {
        "name": "House",
        "width": size[0] * 20,
        "height": size[1] * 20,
        "padding": 0,
        "background": {"src": "maps/house.webp"},
        "grid": {"size": 100, "distance": 5, "units": "ft"},
        "walls": [{"_id": f"wall{number:012}"} | each for number, each in enumerate(walls)],
    } | more


def watabou(door=1, **more):
    """Two rooms of 3 by 3 squares with a doorway between them."""
    return {
        "title": "Crypt",
        "story": "The lich is behind the second door.",
        "rects": [
            {"x": -3, "y": -1, "w": 3, "h": 3},
            {"x": 1, "y": -1, "w": 3, "h": 3},
            {"x": 0, "y": 0, "w": 1, "h": 1},
        ],
        "doors": [{"x": 0, "y": 0, "dir": {"x": 1, "y": 0}, "type": door}],
        "columns": [{"x": -2, "y": 0}],
    } | more


def encoded(document):
    return json.dumps(document).encode()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def warren(rooms_across):
    """A square of rooms, each 20 ft a side with a door: 4 segments to a room."""
    strokes = []
    for x in range(5, 20 * rooms_across + 5, 20):
        for y in range(5, 20 * rooms_across + 5, 20):
            strokes += [
                wall((x, y), (x + 20, y)),
                wall((x, y), (x, y + 5)),
                wall((x, y + 5), (x, y + 10), kind="door"),
                wall((x, y + 10), (x, y + 20)),
            ]
    far = 20 * rooms_across + 5
    return [*strokes, wall((far, 5), (far, far), (5, far))], (far + 5, far + 5)


def jagged(ring):
    """A ring as a cave's wall: a point every 4 ft, each a little astray."""
    chance = Random(4)
    points = shapely.get_coordinates(ring.simplify(0.3).segmentize(4)).tolist()[:-1]
    points = [(x + chance.uniform(-1, 1), y + chance.uniform(-1, 1)) for x, y in points]
    return wall(*points, points[0])


def caverns(across, down):
    """One cave of round chambers 50 ft wide and 65 ft apart, joined by tunnels 10 ft wide."""
    xs, ys = range(40, 65 * across, 65), range(40, 65 * down, 65)
    floor = shapely.union_all(
        [shapely.Point(x, y).buffer(25, quad_segs=5) for x in xs for y in ys]
        + [shapely.box(40, y - 5, xs[-1], y + 5) for y in ys]
        + [shapely.box(x - 5, 35, x + 5, ys[-1] + 5) for x in xs]
    )
    return list(map(jagged, shapely.get_rings(floor))), (65 * across + 15, 65 * down + 15)


def loosely(strokes):
    """The same walls as a hand would draw them: no two ends quite meet."""
    chance = Random(1)
    return [
        replace(
            each,
            line=tuple(
                (x + chance.uniform(-0.3, 0.3), y + chance.uniform(-0.3, 0.3)) for x, y in each.line
            ),
        )
        for each in strokes
    ]
