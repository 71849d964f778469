"""Importing a map, aiming and playing on it, and how hard a boulder shakes a room.

That and the score of the import's guesses need real maps: name their folder in PETARD_MAPS. To
compare imports with another release, name its `petard` command in PETARD_BASELINE.
"""

import csv
import os
import shlex
import shutil
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import shapely
from msgspec.structs import replace

from benchmarks.measure import BASELINE_ENV, PETARD, best, heading, process, row, seconds
from petard.formats.importing import import_map
from petard.formats.options import MapOptions
from petard.geometry.lines import area, middle
from petard.geometry.outlines import label_point
from petard.parsing.values import read
from petard.scene.actions import Attack, Create, Set
from petard.table import Table
from petard.table.sources import from_bytes
from tests.maps.builders import HOUSE, SIZE, caverns, encoded, loosely, ring, uvtt, wall, warren
from tests.maps.playing import BOULDER, do, with_creatures

ROOMS_ACROSS = 32, 101  # About 4,000 and 40,000 segments.
CAVERNS_ACROSS = 9, 27  # The same.
TRIALS = 150


def as_file(strokes, size):
    document = uvtt(strokes, (5, 5))
    document["resolution"]["map_size"] = {"x": size[0] / 5, "y": size[1] / 5}
    return encoded(document)


def importing(folder):
    names = count()

    def new(data, repeat):
        (folder / "map.dd2vtt").write_bytes(data)
        return min(
            process(
                PETARD, "new", folder / f"{next(names)}", "--from", folder / "map.dd2vtt", repeat=1
            )
            for _ in range(repeat)
        )

    start_up = new(as_file([], (50, 50)), 7)
    heading(
        "Import", "Bare Shapely", "`petard new`", "Less start-up", "× Shapely", "× the small map"
    )
    row("no walls (start-up)", "", seconds(start_up), "", "", "")
    for label, drawn in ("on the grid", list), ("drawn loosely", loosely):
        small = None
        for across in ROOMS_ACROSS:
            strokes, size = warren(across)
            strokes = drawn(strokes)
            lines = [each.line for each in strokes]
            repeat = 3 if small else 7
            bare = best(
                lambda lines=lines: shapely.polygonize(
                    [shapely.unary_union([*map(shapely.LineString, lines)])]
                ),
                repeat,
            )
            whole = new(as_file(strokes, size), repeat)
            small = small or whole
            work = whole - start_up
            row(
                f"{len(lines):,} segments {label}",
                *map(seconds, (bare, whole, work)),
                f"{work / bare:.1f}",
                f"{whole / small:.1f}",
            )


def against_baseline(folder, baseline, maps):
    """Time `petard new` in both releases by turns, so that noise falls on both alike."""
    files = {"a house": as_file(HOUSE, SIZE)}
    for across in ROOMS_ACROSS:
        strokes, size = warren(across)
        files[f"{len(strokes):,} segments on the grid"] = as_file(strokes, size)
        files[f"{len(strokes):,} segments drawn loosely"] = as_file(loosely(strokes), size)
    for across in CAVERNS_ACROSS:
        strokes, size = caverns(across, across)
        segments = sum(len(each.line) - 1 for each in strokes)
        files[f"{segments:,} segments of one cave"] = as_file(strokes, size)
    if maps and (maps / "survey").is_dir():
        most_walls = max(maps.glob("survey/*.json"), key=lambda path: path.stat().st_size)
        files[most_walls.name] = most_walls.read_bytes()
    heading("`petard new`", "Baseline", "Now", "Ratio")
    tables = (folder / f"compared-{number}" for number in count())
    for label, data in files.items():
        (source := folder / "compared.json").write_bytes(data)
        turns = [
            [
                process(each, "new", next(tables), "--from", source, repeat=1, env=env)
                for each, env in ((baseline, BASELINE_ENV), (PETARD, None))
            ]
            for _ in range(3 if len(data) > 10**6 else 5)
        ]
        was, now = map(min, zip(*turns, strict=True))
        row(label, seconds(was), seconds(now), f"{now / was:.2f}")


def is_right(scene, label):
    """Return whether an import has the shares of indoors and outdoors that its label calls for."""
    shares = Counter()
    for name, outline in scene.outlines.items():
        shares[scene.zones[name].kind] += area(outline) / (scene.map.width * scene.map.height)
    return {
        "open": shares["indoor"] <= 0.25,
        "roofed": shares["outdoor"] <= 0.1 <= shares["indoor"],
        "village": shares["indoor"] > 0 < shares["outdoor"],
    }[label]


def survey(folder):
    """Score the guesses on the Foundry scenes that LABELS.tsv calls open, roofed or a village."""
    with (folder / "LABELS.tsv").open(newline="", encoding="utf-8") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    heading("Guesses", "Scenes", "Right", "Missed")
    for label in "open", "roofed", "village":
        names = [each["file"] for each in labels if each["label"] == label]
        scenes = {name: import_map((folder / name).read_bytes()).scene for name in names}
        missed = [name for name, scene in scenes.items() if not is_right(scene, label)]
        if names:
            row(label, len(names), f"{1 - len(missed) / len(names):.0%}", ", ".join(missed))


def time_to_plan(aims, scene):
    return best(lambda: [aim.resolve_targets(scene) for aim in aims]) / len(aims)


def aiming(folder):
    areas = "20 ft radius", "30 ft cone", "60 ft line", "20 ft cube", None
    heading(
        "Aim, 20 creatures near",
        *(area or "single shot" for area in areas),
        "Radius that spreads",
        "File grows by",
    )
    for across in ROOMS_ACROSS:
        scene = import_map(as_file(*warren(across))).scene
        crowd = {
            f"orc-{n}": {"at": [272.5 + 15 * (n % 5), 277.5 + 15 * (n // 5)]} for n in range(20)
        }
        scene = with_creatures(scene, **crowd)
        chance = Random(2)
        spots = [(chance.uniform(280, 330), chance.uniform(280, 330)) for _ in range(50)]

        def aims(area, spots=spots, **more):
            return [
                read(Attack, BOULDER | {"area": area, "at": at, "origin": (275, 275)} | more)
                for at in spots
            ]

        times = [time_to_plan(aims(area), scene) for area in areas]
        times.append(time_to_plan(aims(areas[0], spreads=True), scene))
        path = folder / f"aimed-{across}"
        Table.new(path, scene).close()
        before = path.stat().st_size
        with Table(path) as table:
            for aim in aims(BOULDER["area"])[:20]:
                table.do(aim, seed=1)
        growth = (path.stat().st_size - before) / 20
        row(
            f"{len(scene.lines):,} sections",
            *map(seconds, times),
            f"{growth / 1000:.1f} kB an attack",
        )


BLOW = "--bonus 30 --damage 3d10"
BLAST = f"{BLOW} --area '30 ft diameter' --at 285,295 --from 275,295"
SCRIPT = """
import sys
from petard import Table, read
from petard.actions import Attack, Create, Set
with Table(sys.argv[1]) as table:
    print(table.do(read(Attack, {"targets": ["wall-901"], "demolition": 30}), seed=1))
"""
COMMANDS = {
    "move": "move TABLE orc-1 280,280",
    "attack, by name": f"attack TABLE wall-900 {BLOW} --seed 1",
    "attack, by area": f"attack TABLE {BLAST} --seed 1",
    "undo": "undo TABLE",
    "redo": "redo TABLE",
    "odds attack": f"odds attack TABLE {BLAST}",
    "next": "next TABLE --seed 1",
    "show": "show TABLE",
    "show --player": "show TABLE --player",
    "log": "log TABLE",
    "set": "set TABLE orc-1 hp=7",
    "create": "create TABLE creature goblin hp=5 at=300,300",
    "open": "open TABLE door-3",
    "close": "close TABLE door-3",
    "draw": "draw TABLE wall 355,345 355,365",
    "remove a wall": "remove TABLE wall-902",
}


def big_tables(folder):
    """Return a small and a large table as imported, and both with a hero and a fallen room."""
    fresh, in_play = [], []
    for across in ROOMS_ACROSS:
        source = from_bytes("a.uvtt", as_file(*warren(across)))
        scene = with_creatures(source.scene, **{"orc-1": {"at": [275, 275]}})
        with Table.new(folder / f"fresh-{across}", replace(source, scene=scene)) as table:
            fresh.append(table.path)
            with table.copy(folder / f"in-play-{across}") as copy:
                copy.do(Create("creature", "wren", {"hp": 30, "side": "party", "at": "115,115"}))
                copy.do(Set(["room-x96"], {"failed": True}), seed=1)
                in_play.append(copy.path)
    return fresh, in_play


def command_times(tables, folder):
    """Return each command's best time on each table. The tables take turns, to share the noise."""
    lines = {label: [PETARD, *shlex.split(line)] for label, line in COMMANDS.items()}
    lines["a script that attacks"] = [sys.executable, "-c", SCRIPT, "TABLE"]
    turns = {label: [] for label in lines}
    for _ in range(3):
        copies = [shutil.copy(table, folder / f"copy-{n}") for n, table in enumerate(tables)]
        for label, words in lines.items():
            filled = ([copy if word == "TABLE" else word for word in words] for copy in copies)
            turns[label].append([process(*each, repeat=1) for each in filled])
    return {label: [*map(min, zip(*times, strict=True))] for label, times in turns.items()}


def spreading():
    heading("Radius that spreads, among round columns", "20 ft", "40 ft")
    for apart in 15, 10:
        spots = [shapely.Point(x, y) for x in range(15, 120, apart) for y in range(15, 120, apart)]
        columns = [wall(*spot.buffer(2, quad_segs=4).exterior.coords) for spot in spots]
        scene = import_map(as_file([ring(5, 5, 125, 125), *columns], (130, 130))).scene
        aims = (
            [
                read(Attack, BOULDER | {"area": area, "at": (61, y), "spreads": True})
                for y in (52, 59, 68)
            ]
            for area in ("20 ft radius", "40 ft radius")
        )
        row(f"{apart} ft apart", *(seconds(time_to_plan(each, scene)) for each in aims))


def commands(folder):
    def compared(small, large):
        return seconds(small), seconds(large), f"{large / small:.2f}"

    fresh, in_play = big_tables(folder)
    sizes = [f"{len(Table(path).scene.lines):,} sections" for path in fresh]
    heading("Whole command", *sizes, "Ratio", "Ratio with a hero and a fallen room")
    for label, times in command_times([*fresh, *in_play], folder).items():
        row(label, *compared(*times[:2]), compared(*times[2:])[-1])
    for name in "out.dd2vtt", "out.png":
        times = [process(PETARD, "export", t, folder / name, "--force", repeat=1) for t in fresh]
        row(f"export {name}", *compared(*times), "")

    heading("In a running program", *sizes, "Ratio")
    attack = read(Attack, {"targets": ["wall-900"], "demolition": 30})
    row("open a table", *compared(*(best(lambda t=t: Table(t).scene) for t in fresh)))
    with Table(fresh[0]) as small, Table(fresh[1]) as large:
        times = [best(lambda t=t: (t.do(attack, seed=1), t.undo())) for t in (small, large)]
    row("attack and undo", *compared(*times))


def degrees_after_breaches(scene, chance):
    """A room's degree after each of three boulders, thrown from outside, that open its walls."""
    room = chance.choice([name for name in scene.zones if scene.can_collapse(name)])
    walls = [
        n for n, each in scene.structures.items() if each.kind == "wall" and room in each.zones
    ]
    inside, degrees = label_point(scene.outlines[room]), []
    while len(degrees) < 3 and (standing := [n for n in walls if scene.structures[n].standing]):
        wall = chance.choice(standing)
        at = middle(scene.lines[wall])
        origin = [2 * edge - center for edge, center in zip(at, inside, strict=True)]
        aim = {"at": at, "origin": origin, "storey": scene.structures[wall].storey}
        after = do(scene, "attack", seed=chance.getrandbits(32), **BOULDER, **aim)
        if (
            after.structures[wall].strength.times_given_way
            > scene.structures[wall].strength.times_given_way
        ):
            scene = after
            degrees.append(scene.zones[room].collapse.degree)
    return degrees


def calibration(folder):
    chance, tallies = Random(3), [Counter(), Counter(), Counter()]
    for path in sorted(folder.iterdir()):
        if path.suffix.endswith(("vtt", "json")):
            # The boulder is too weak ever to breach a cave's hard stone.
            scene = import_map(path.read_bytes(), MapOptions(material="brick")).scene
            for _ in range(TRIALS if any(map(scene.can_collapse, scene.zones)) else 0):
                for tally, degree in zip(
                    tallies, degrees_after_breaches(scene, chance), strict=False
                ):
                    tally[degree] += 1
    heading("Breaching boulders", "Rooms", *(f"Degree {degree}" for degree in range(6)))
    for hits, tally in enumerate(tallies, 1):
        row(hits, tally.total(), *(f"{tally[degree] / tally.total():.0%}" for degree in range(6)))


def main():
    maps = Path(named) if (named := os.environ.get("PETARD_MAPS")) else None
    with TemporaryDirectory() as folder:
        importing(Path(folder))
        if baseline := os.environ.get("PETARD_BASELINE"):
            against_baseline(Path(folder), baseline, maps)
        aiming(Path(folder))
        spreading()
        commands(Path(folder))
    if maps and (maps / "survey").is_dir():
        survey(maps / "survey")
    if maps:
        calibration(maps)


if __name__ == "__main__":
    main()
