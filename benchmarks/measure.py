"""Timing and reporting that every benchmark shares."""

import compileall
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import petard

PETARD = str(Path(sys.executable).with_name("petard"))
BASELINE_ENV = {
    key: value
    for key, value in os.environ.items()
    if key not in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
}
"""Another release must run its own code, and have its bytecode as this one does."""


def best(work, repeat=5):
    """The shortest of several runs, in seconds: noise only ever adds time."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def _compile():
    """Give Petard its bytecode, as installing it does, and as the peers have."""
    compileall.compile_dir(Path(petard.__file__).parent, quiet=1)


def process(*command, repeat=10, env=None):
    _compile()
    return best(lambda: subprocess.run(command, check=True, capture_output=True, env=env), repeat)


def seconds(span):
    if span >= 1:
        return f"{span:.2f} s"
    return f"{span * 1e3:.3g} ms" if span >= 1e-4 else f"{span * 1e6:.3g} µs"


def heading(*columns):
    """Start a Markdown table, so that the figures can be pasted into the docs."""
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
