"""Rolling, and whole commands, against the d20 package."""

import subprocess
import sys
import tempfile
import timeit
from functools import partial
from itertools import count
from pathlib import Path

import d20

import petard
from benchmarks.measure import PETARD, best, heading, process, row, seconds
from petard.actions import Attack, Next, Set

ROLLS = {
    "1d20+7": "1d20+7",
    "4d6kh3": "4d6kh3",
    "8d6": "8d6",
    "2d12": "2d12",
    "10d6!": "10d6e6",
    "(2d8ro1+3)*2": "(2d8ro1+3)*2",
    "500d10kl20": "500d10kl20",
}
KEEP = {
    "attacks": {"boulder": {"demolition": 30, "damage": "3d10", "area": "30 ft diameter"}},
    "zones": {"hall": {}},
    "structures": {"wall": {"material": "brick", "zones": ["hall"]}},
    "creatures": {"guard": {"hp": 50, "count": 5, "zone": "hall", "behind": "wall"}},
}


def each_call(work):
    calls, _ = timeit.Timer(work).autorange()
    return min(timeit.repeat(work, number=calls, repeat=3)) / calls


def rolls():
    heading("Roll", "Petard", "d20, cached", "Times faster")
    for ours, theirs in ROLLS.items():
        mine, peer = each_call(partial(petard.roll, ours)), each_call(partial(d20.roll, theirs))
        row(f"`{ours}`", seconds(mine), seconds(peer), f"{peer / mine:.1f}×")


def table_with(entries, path):
    with petard.Table.new(path, petard.build(KEEP), seed=1) as table:
        for number in range(entries):
            table.do(Next() if number % 2 else Set(["guard-1"], {"hp": number + 1}))
    return str(path)


def commands(folder):
    short, long = (table_with(entries, folder / f"{entries}.petard") for entries in (5, 5000))
    lines = {
        "roll": ["roll", "1d20"],
        "demolish": ["demolish", "brick", "30", "--bonus", "30"],
        "wound": ["wound", "2d6", "--score", "5", "--crit"],
        "collapse": ["collapse", "--points", "30"],
    }
    for name, *words in ["attack", "boulder", "guard"], ["undo"], ["show"], ["log"]:
        lines[f"{name}, 5 entries"] = [name, short, *words]
        lines[f"{name}, 5,000 entries"] = [name, long, *words]
    heading("Whole process", "Petard", "`python -c` with d20", "Ratio")
    for label, words in lines.items():
        peer = process(sys.executable, "-c", "import d20; d20.roll('1d20')")
        mine = process(PETARD, *words)
        row(label, seconds(mine), seconds(peer), f"{mine / peer:.2f}×")
    heading("Library, saved to disk", "5 entries", "5,000 entries")
    with petard.Table(short) as few, petard.Table(long) as many:
        for label, work in {
            "attack": lambda table: table.do(Attack("boulder", ["guard"])),
            "undo": lambda table: table.undo(),
        }.items():
            row(label, *(seconds(best(partial(work, table), 20)) for table in (few, many)))


def presets(folder):
    def timed(*game):
        names = (str(folder / f"{len(game)}-{number}.petard") for number in count())
        run = partial(subprocess.run, check=True, capture_output=True)
        return best(lambda: run([PETARD, "new", next(names), *game]), 10)

    heading("Whole process", "With dnd5e", "With no preset", "Ratio")
    mine, plain = timed("--game", "dnd5e"), timed()
    row("new", seconds(mine), seconds(plain), f"{mine / plain:.2f}×")


def main():
    rolls()
    with tempfile.TemporaryDirectory() as folder:
        commands(Path(folder))
        presets(Path(folder))


if __name__ == "__main__":
    main()
