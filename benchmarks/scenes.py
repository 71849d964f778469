"""Whole scenes, in CPU time. To compare with another release, name its `petard` command in
PETARD_BASELINE. The two are run by turns, so that noise falls on both alike.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import workloads
from benchmarks.maps import ROOMS_ACROSS, as_file
from benchmarks.measure import BASELINE_ENV, PETARD, heading, process, row, seconds
from tests.maps.builders import HOUSE, SIZE, warren

LONG = 2
"""Seconds. Work that takes longer is timed only once."""


def run(petard, program, *words):
    """Run a program of one release's environment, and return its output and its CPU time."""
    env = None if petard == PETARD else BASELINE_ENV
    command = Path(petard).with_name(program), *words
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, check=True, capture_output=True, env=env).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(label, timed, releases):
    """Print one row, and return each release's least time."""
    turns = [[*map(timed, releases)]]
    turns += [[*map(timed, releases)] for _ in range(2 if max(turns[0]) < LONG else 0)]
    now, *was = map(min, zip(*turns, strict=True))
    row(label, seconds(now), *(f"{seconds(each)} | {now / each:.2g}" for each in was))
    return now, *was


def library(releases):
    times = {}
    for name in workloads.WORKLOADS:

        def timed(petard, name=name):
            return float(run(petard, "python", workloads.__file__, name)[0])

        times[name] = compare(name, timed, releases)
    return times


def growth(times, releases):
    heading("Ten times the size takes", *["Now", "Baseline"][: len(releases)])
    for label, (small, large) in workloads.TENFOLD.items():
        pairs = zip(times[small], times[large], strict=True)
        row(label, *(f"{long / short:.1f}×" for short, long in pairs))


def commands(releases, folder):
    maps = {"a house": (HOUSE, SIZE), "51,000 sections": warren(ROOMS_ACROSS[-1])}
    lines = {"show": [], "log": [], "export": [folder / "out.dd2vtt", "--force"]}
    for label, drawn in maps.items():
        (source := folder / "map.dd2vtt").write_bytes(as_file(*drawn))
        tables = {petard: folder / f"{label} {n}" for n, petard in enumerate(releases)}
        for petard, table in tables.items():
            run(petard, "petard", "new", table, "--from", source)
        for name, rest in lines.items():

            def timed(petard, name=name, rest=rest, tables=tables):
                return run(petard, "petard", name, tables[petard], *rest)[1]

            compare(f"`petard {name}`, {label}", timed, releases)


def main():
    releases = [PETARD, *filter(None, [os.environ.get("PETARD_BASELINE")])]
    process(sys.executable, "-c", "", repeat=1)  # This gives Petard its bytecode.
    heading("Work", "Now", *(["Baseline", "Ratio"] if releases[1:] else []))
    times = library(releases)
    with TemporaryDirectory() as folder:
        commands(releases, Path(folder))
    growth(times, releases)


if __name__ == "__main__":
    main()
