"""Small maps spoiled at random, as a buggy exporter or a careless edit might leave them."""

import base64
import copy
from random import Random

from tests.maps.builders import HOUSE, encoded, foundry, png, uvtt, wall, watabou

ODD = [
    *(None, True, False, 0, -1, 1, 2, 0.5, 1e-9, 0.001, 1e4, 9_999_999, 1e308, -1e308, 10**400),
    *(float("nan"), float("inf"), "", " ", "5", "nan", "x" * 5000, "\ud800", "\0", "../a.png"),
    *([], {}, [[]], [None], [0, 0, 0, 0], {"x": 1, "y": 1}, [{"x": 1, "y": 1}] * 4),
]
_STROKES = [
    *HOUSE,
    wall((20, 10), (25, 10), kind="window"),
    wall((40, 15), (40, 20), kind="door", secret=True),
    wall((20, 20), (22, 20), (22, 22), (20, 22), (20, 20), kind="support"),
    wall((45, 15), (65, 15), (65, 25), (45, 25), (45, 15), kind="support"),
]
_TOKEN = {"name": "Orc", "x": 500, "y": 500, "width": 1, "hidden": False, "elevation": 0}
_LIGHT = {"x": 400, "y": 400, "config": {"dim": 20, "color": "#ffaa00"}}


def samples():
    storeyed = foundry(_STROKES[:6], tokens=[_TOKEN], lights=[_LIGHT])
    levelled = copy.deepcopy(storeyed) | {
        "levels": [
            {"_id": id, "elevation": {"bottom": at, "top": at + 10}, "background": {"src": "a.png"}}
            for id, at in (("a", 0), ("b", 10))
        ]
    }
    for one, other in zip(storeyed["walls"], levelled["walls"], strict=True):
        one["flags"]["wall-height"], other["levels"] = {"bottom": 0, "top": 10}, ["a"]
    old = foundry(grid=100, gridDistance=1.5, gridUnits="m", shiftX=5, img="a.png", tokens=[_TOKEN])
    round_room = {"x": 6, "y": -1, "w": 3, "h": 3, "rotunda": True}
    dungeon = watabou(rects=[*watabou()["rects"], round_room])
    return [uvtt(_STROKES), storeyed, levelled, old, dungeon]


def _slots(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def mutated(seed):
    chance = Random(seed)
    document = copy.deepcopy(chance.choice(samples()))
    for _ in range(chance.randint(1, 3)):
        by_key = {}  # By key first, or nearly every change would be to one wall's coordinate.
        for holder, key in _slots(document):
            by_key.setdefault(key, []).append(holder)
        key = chance.choice(list(by_key))
        holder, how = chance.choice(by_key[key]), chance.random()
        if how < 0.15:
            del holder[key]
        elif how < 0.2:
            for _ in range(chance.choice((1, 200))):
                holder[key] = [holder[key]]
        elif key == "image" and how < 0.8:
            image = bytearray(png(format=chance.choice(("PNG", "JPEG", "WEBP"))))
            image[chance.randrange(len(image))] ^= 255
            holder[key] = base64.b64encode(image[: chance.choice((None, -9, 60))]).decode()
        else:
            holder[key] = copy.deepcopy(chance.choice(ODD))
    data = encoded(document)
    return data[: chance.randrange(len(data))] if chance.random() < 0.03 else data
