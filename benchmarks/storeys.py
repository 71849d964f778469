"""An attack on a building of five storeys, against the same on one."""

import resource
import time
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.measure import PETARD, heading, process, row, seconds
from petard.parsing.values import read
from petard.scene.actions import Attack
from petard.table import Table
from tests.maps.builders import foundry, warren
from tests.maps.playing import BOULDER, do, imported, with_creatures

ROOMS_ACROSS = 13
"""About 4,000 sections on five storeys."""
ATTACKS = 20


def building(storeys, across):
    strokes, size = warren(across)
    document = foundry(strokes, size)
    document["walls"] = [
        wall | {"flags": {"wall-height": {"bottom": 10 * n, "top": 10 * n + 9}}}
        for n in range(storeys)
        for wall in document["walls"]
    ]
    crowd = {
        f"orc-{storey}-{n}": {"at": [102.5 + 15 * (n % 5), 107.5 + 15 * (n // 5)], "storey": storey}
        for storey in range(storeys)
        for n in range(20)
    }
    return with_creatures(imported(document), **crowd)


def processor_time(work):
    """Return the seconds that this process and its children spend on some work."""

    def spent():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = spent()
    work()
    return spent() - start


def times(scene, table):
    """Return the time of a boulder in memory, saved, and as a whole command."""
    chance = Random(2)
    spots = [(chance.uniform(100, 170), chance.uniform(100, 160)) for _ in range(ATTACKS)]
    aims = [BOULDER | {"at": at, "origin": (at[0] - 3, at[1])} for at in spots]
    in_memory = processor_time(lambda: [do(scene, "attack", **aim) for aim in aims])
    saved = 0
    for aim in aims:
        saved += processor_time(partial(table.do, read(Attack, aim), seed=1))
        table.undo()
    boulder = "--bonus", "30", "--damage", "3d10", "--area", BOULDER["area"], "--at", "125,135"
    whole = processor_time(lambda: process(PETARD, "attack", table.path, *boulder, repeat=1))
    table.undo()
    return in_memory / ATTACKS, saved / ATTACKS, whole


def main():
    scenes = {
        "5 storeys": building(5, ROOMS_ACROSS),
        "1 storey of as many sections": building(1, 29),
        "just its ground storey": building(1, ROOMS_ACROSS),
    }
    heading("Building", "Sections", "In memory", "Saved", "Whole command")
    found = {}
    with TemporaryDirectory() as folder:
        for number, (label, scene) in enumerate(scenes.items()):
            with Table.new(Path(folder, str(number)), scene) as table:
                turns = [times(scene, table) for _ in range(5)]
            found[label] = list(map(min, zip(*turns, strict=True)))
            row(label, f"{len(scene.lines):,}", *map(seconds, found[label]))
    tall = found.pop("5 storeys")
    for label, flat in found.items():
        row(f"× {label}", "", *(f"{a / b:.2f}" for a, b in zip(tall, flat, strict=True)))


if __name__ == "__main__":
    main()
