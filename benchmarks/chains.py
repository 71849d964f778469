"""Long chains: a day of fire, a field of kegs, and the odds of the bundled tower."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import PETARD, best, heading, process, row, seconds
from petard import Table, build, demo
from petard.actions import Attack, Ignite
from petard.odds import Method, attack_odds
from petard.web.pages.aim_preview import EFFORTS


def town(rooms):
    """Timber houses of eight sections each, in rows of 20."""
    zones, structures = {}, {}
    for n in range(rooms):
        x, y = 5 + 30 * (n % 20), 5 + 30 * (n // 20)
        line = [[x, y], [x + 20, y], [x + 20, y + 20], [x, y + 20], [x, y]]
        zones[f"house-{n}"] = {"supports": "wood", "at": [x + 5, y + 5]}
        structures[f"wall-{n}"] = {"material": "pine", "sections": True, "line": line}
    return build({"zones": zones, "structures": structures})


def kegs(count):
    keg = {"kind": "object", "hp": 5, "explodes": "powder"}
    places = ([5 + 8 * (n % 40), 5 + 8 * (n // 40)] for n in range(count))
    structures = {f"keg-{n}": keg | {"at": at} for n, at in enumerate(places)}
    powder = {"damage": "6d6", "area": "10 ft radius"}
    return build({"attacks": {"powder": powder}, "structures": structures})


def command(path, name, *words):
    """Return the best time of a whole command, each time on a fresh copy of the table."""

    def once():
        return process(PETARD, name, shutil.copy(path, path.with_stem("copy")), *words, repeat=1)

    return min(once() for _ in range(3))


def fire(folder):
    heading("Burning rooms", "`next`", '`next "1 day"`', "× `next`", "× 30 rooms")
    days = []
    for rooms in 30, 300:
        with Table.new(path := folder / f"{rooms}.petard", town(rooms), seed=1) as table:
            table.do(Ignite([f"house-{n}" for n in range(rooms)]))
        plain, day = command(path, "next"), command(path, "next", "1 day")
        days.append(day)
        row(rooms, seconds(plain), seconds(day), f"{day / plain:.1f}×", f"{day / days[0]:.1f}×")


def blasts(folder):
    heading("Kegs in a field", "One shot, as a whole command")
    for count in 100, 1000:
        Table.new(path := folder / f"kegs-{count}.petard", kegs(count), seed=1).close()
        row(f"{count:,}", seconds(command(path, "attack", "keg-0", "--damage", "10")))


def tower():
    heading("Aiming at the tower", "First odds", "The whole chain", "Its margin")
    scene = demo.scene("tower")
    for label, action in {
        "fire arrow at a keg": Attack("fire-arrow", ["keg-1"], by="wren"),
        "fireball in the toll hall": Attack("fireball", at=[85, 35]),
        "mangonel on the roof": Attack("mangonel", at=[80, 30]),
        "powder on the bridge": Attack("powder", at=[62, 35]),
    }.items():
        quick, full = (Method(effort=EFFORTS[stage], seed=0) for stage in ("quick", "full"))
        first = best(partial(attack_odds, scene, action, quick, structures_only=True))
        whole = partial(attack_odds, scene, action, full)
        margin = whole().certainty.margin
        row(label, seconds(first), seconds(best(whole)), f"±{margin:.0%}" if margin else "exact")


def main():
    with TemporaryDirectory() as folder:
        fire(Path(folder))
        blasts(Path(folder))
    tower()


if __name__ == "__main__":
    main()
