"""Odds against icepool, dyce and a loop on d20. `--all` adds peers that take minutes.

Every timing starts with cold caches and leaves out imports. Petard's side is its whole answer,
with the end states and the mean and median count, and the reading of the question too. A peer's is
only the chance by each hit, in the fastest of several ways. Answers are checked to agree.

icepool's `map_and_time`, `time_to_sum` and `Pool.sum` were all slower than the ways here.
"""

import multiprocessing
import statistics
import sys
import time
import warnings
from fractions import Fraction
from functools import cache
from importlib.metadata import version
from platform import python_version

import d20
import dyce
import icepool
import icepool.evaluator
import numpy  # noqa: F401

from benchmarks.measure import PETARD, best, heading, process, row, seconds
from petard import odds
from petard.demo import SIEGE, siege
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.odds.simulation import simulate
from petard.parsing.values import read
from petard.scene.actions import Attack
from tests.odds import oracle

SMALLER = {"damage": "6d10 MSD", "layers": ["30 MSR", "20 LSR", "60 TSR"], "hits": 30}
LARGER = {"damage": "12d12 HSD", "layers": ["100 HSR", "60 MSR", "40 LSR", "200 TSR"], "hits": 60}
TIME_LIMIT = 100
CACHES = [
    function
    for name, module in list(sys.modules.items())
    if name.partition(".")[0] in ("icepool", "dyce", "petard")
    for function in vars(module).values()
    if hasattr(function, "cache_clear")
    # Petard's unbounded caches hold only its own types and patterns, and nothing of a question.
    and (function.cache_info().maxsize or not name.startswith("petard"))
]


def cold(work, budget=0.4):
    """Return the best time with cold caches, and the answer."""
    times, end = [], time.perf_counter() + budget
    while len(times) < 200 and (not times or time.perf_counter() < end):
        for function in CACHES:
            function.cache_clear()
        icepool.math.comb_row_cache.clear()
        icepool.Pool.clear_cache()
        vars(icepool.evaluator.sum_evaluator).pop("_cache", None)
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def race(title, ours, peers, goal=""):
    """Print a row that compares Petard with `peers`, which holds each peer's time and answer."""
    taken, answer = cold(ours)
    for _, theirs in peers.values():
        assert all(abs(a - b) < 1e-9 for a, b in zip(answer(), theirs(), strict=True)), title
    name = min(peers, key=lambda name: peers[name][0])
    least = peers[name][0]
    peer = f"{seconds(least)} ({name.split()[0]})"
    row(title, seconds(taken), peer, f"{least / taken:,.1f}×", goal)


def later(function, *args):
    """Return a function that reads an answer, to call after the timing."""
    return lambda: function(*args)


def chances_of(counts):
    total = sum(counts.values())
    return [counts[outcome] / total for outcome in sorted(counts)]


def dice(notation, by_icepool, by_dyce=None, goal=""):
    peers = {"icepool": cold(lambda: later(chances_of, by_icepool()))}
    if by_dyce:
        peers["dyce"] = cold(lambda: later(chances_of, by_dyce()))
    race(f"`{notation}`", lambda: later(chances_of, odds.roll(notation).weights.of), peers, goal)


def joint_icepool(program, hits):
    move, state, chances = cache(program.move), icepool.Die([program.start]), []
    for _ in range(hits):
        state = state.map(move, program.blow, star=False)
        done = sum(count for each, count in state.items() if program.done(each))
        chances.append(Fraction(done, state.denominator()))
    return chances


def dyce_by_hit(program, hits, step):
    state, chances = dyce.H([program.start]), []
    for _ in range(hits):
        state = step(state)
        done = sum(count for each, count in state.items() if program.done(each))
        chances.append(Fraction(done, state.total))
    return chances


def joint_dyce(program, hits, remember=cache):
    move, blow = remember(program.move), dyce.H(dict(program.blow.items()))
    return dyce_by_hit(program, hits, lambda state: state.apply(move, blow))


def dyce_moves(program):
    blow = dyce.H(dict(program.blow.items()))
    return cache(lambda state: blow.apply(lambda rolled: program.move(state, rolled)))


def dyce_by_state(program, hits):
    moves = dyce_moves(program)

    def step(state):
        return dyce.H.from_counts(
            (after, count * ways)
            for each, count in state.items()
            for after, ways in moves(each).items()
        )

    return dyce_by_hit(program, hits, step)


def truncating_dyce(program, hits):
    """It drops very unlikely states, as Petard may unless it is asked to be exact."""
    moves, least = dyce_moves(program), Fraction(1, 10**13)

    def step(state):
        return dyce.expand(lambda each: moves(each.outcome), state, min_path_probability=least)

    with warnings.catch_warnings(action="ignore"):
        return dyce_by_hit(program, hits, step)


def plain_dyce(program, hits):
    """Where states seldom come back, a cache of their moves only fills the memory."""
    return joint_dyce(program, hits, lambda move: move)


def joint_fate(program):
    ends = icepool.map(program.move, program.start, program.blow, star=False, repeat="inf")
    return ends.probability(1)


def limited_time(work, *args):
    """Return how long the work takes, stopping it at the time limit."""
    peer = multiprocessing.get_context("fork").Process(target=work, args=args)
    start = time.perf_counter()
    peer.start()
    peer.join(TIME_LIMIT)
    taken = min(TIME_LIMIT, time.perf_counter() - start)
    assert not peer.exitcode
    peer.kill()
    return taken


WAYS = {
    "icepool by state": oracle.by_hit,
    "icepool joint": joint_icepool,
    "dyce joint": joint_dyce,
    "dyce by state": dyce_by_state,
    "dyce truncating": truncating_dyce,
}


@cache
def timed(way, program, hits):
    return cold(lambda: later(list, WAYS[way](program(), hits)))


def hits(title, name, values, program, goal="", skip=()):
    values = dict(values)
    method = Method(values.pop("exact", False))
    ruling = read(odds.QUESTIONS[name], values)
    skip = [*skip, "dyce truncating"] if method.exact else skip
    peers = {way: timed(way, program, values["hits"]) for way in WAYS if way not in skip}
    race(title, lambda: later(list, odds.of(ruling, method=method).by_hit), peers, goal)


def dying(die, exact, goal=""):
    race(
        f"`dying --score 6 --die {die}`" + ", exact" * exact,
        lambda: later(list, [odds.ask("dying", score=6, die=die, exact=exact).stabilized]),
        {
            name: cold(lambda way=way: later(list, [way(oracle.dying(6, die))]))
            for name, way in {"icepool": oracle.stabilized, "icepool joint": joint_fate}.items()
        },
        goal,
    )


def collapse(points, rounds):
    def ours():
        found = odds.ask("collapse", points=points, rounds=rounds)
        return later(list, [found.struck, found.pinned, found.buried])

    peer = cold(lambda: later(list, oracle.getaway(points // 10, rounds)))
    race(f"`collapse --points {points} --rounds {rounds}`", ours, {"icepool": peer})


def layered(count, sides, tier, *layers):
    return lambda: oracle.penetrate(count @ icepool.d(sides), tier, layers)


def against_peers(everything):
    d, h = icepool.d, dyce.H
    heading("Work", "Petard", "Faster peer", "Ratio", "Goal")
    dice("100d6", lambda: 100 @ d(6), lambda: 100 @ h(6), "100×")
    dice("50d100", lambda: 50 @ d(100), lambda: 50 @ h(100), "100×")
    top = slice(-10, None)
    dice("20d10kh10", lambda: d(10).highest(20, 10), lambda: (20 @ dyce.P(10)).at(top), "20×")
    dice("100d6kh50", lambda: d(6).highest(100, 50), goal="20×")
    walls = {"structures": [30, 30], "bonus": 20, "hits": 50, "exact": True}
    title = "`demolish 30 30 --bonus 20 --hits 50`, exact"
    hits(title, "demolish", walls, lambda: oracle.demolish([30, 30], 20), "2×")
    smaller = layered(6, 10, "M", (30, "M"), (20, "L"), (60, "T"))
    slowest = ["icepool joint"]
    hits("`penetrate`, three layers, 30 hits", "penetrate", SMALLER, smaller, "50×", slowest)
    hits("the same, exact", "penetrate", SMALLER | {"exact": True}, smaller, "2×", slowest)
    title = "`penetrate`, four layers, 60 hits, within 1e-10"
    taken = cold(lambda: odds.ask("penetrate", **LARGER), 3)[0]
    if everything:
        larger = layered(12, 12, "H", (100, "H"), (60, "M"), (40, "L"), (200, "T"))
        ways = oracle.by_hit, plain_dyce, truncating_dyce
        peer = min(limited_time(way, larger(), LARGER["hits"]) for way in ways)
        over = "over " * (peer >= TIME_LIMIT)
        row(title, seconds(taken), f"{over}{peer:.0f} s", f"{over}{peer / taken:,.0f}×", "40×")
    else:
        row(title, seconds(taken), "not run", "", "40×")
    hits(
        "`wound 2d6 --crit --score 6 --threshold 6 --hits 40`",
        "wound",
        {"damage": "2d6", "crit": True, "score": 6, "threshold": 6, "hits": 40},
        lambda: oracle.wound(oracle.critical_stress(2, 6), 6, 6),
        "10×",
    )
    dying(8, False, "10×")
    dying(8, True, "10×")


def small_inputs():
    d, h = icepool.d, dyce.H
    heading("Small work", "Petard", "Faster peer", "Ratio", "")
    dice("d20+5", lambda: d(20) + 5, lambda: h(20) + 5)
    dice("3d6", lambda: 3 @ d(6), lambda: 3 @ h(6))
    dice("4d6kh3", lambda: d(6).highest(4, 3), lambda: (4 @ dyce.P(6)).at(slice(1, 4)))
    dice("2d20kh1+5", lambda: d(20).highest(2) + 5, lambda: (2 @ dyce.P(20)).at(-1) + 5)
    dice(
        "2d6ro<=2",
        lambda: 2 @ d(6).reroll([1, 2], depth=1).simplify(),
        lambda: 2 @ h(6).apply(lambda a, b: b if a <= 2 else a, h(6)).lowest_terms(),
    )
    dice(
        "2d6xo",
        lambda: 2 @ d(6).explode(depth=1),
        lambda: 2 @ h(6).apply(lambda a, b: a + b if a == 6 else a, h(6)),
    )
    wall = {"structures": [30], "bonus": 30, "hits": 3}
    hits("`demolish 30 --bonus 30 --hits 3`", "demolish", wall, lambda: oracle.demolish([30], 30))
    body = {"damage": "2d6", "layers": ["22 TSR"], "hits": 4}
    hits('`penetrate 2d6 "22 TSR" --hits 4`', "penetrate", body, layered(2, 6, "T", (22, "T")))
    hits(
        '`penetrate "2d8 LSD" "5 LSR" "20 TSR" --hits 5`',
        "penetrate",
        {"damage": "2d8 LSD", "layers": ["5 LSR", "20 TSR"], "hits": 5},
        layered(2, 8, "L", (5, "L"), (20, "T")),
    )
    hits(
        "`wound 2d8 --score 4 --hits 5`",
        "wound",
        {"damage": "2d8", "score": 4, "hits": 5},
        lambda: oracle.wound((2 @ d(8)).map(lambda damage: -(-damage // 5)), 4, 4),
    )
    hits(
        "`wound d8 --crit --score 4 --hits 3`",
        "wound",
        {"damage": "d8", "crit": True, "score": 4, "hits": 3},
        lambda: oracle.wound(oracle.critical_stress(1, 8), 4, 4),
    )
    dying(4, False)
    collapse(40, 3)


def other_inputs():
    d, h = icepool.d, dyce.H
    heading("Other work", "Petard", "Faster peer", "Ratio", "")
    dice("8d6+4d8+5", lambda: 8 @ d(6) + 4 @ d(8) + 5, lambda: 8 @ h(6) + 4 @ h(8) + 5)
    dice(
        "40d6ro<=2",
        lambda: 40 @ d(6).reroll([1, 2], depth=1).simplify(),
        lambda: 40 @ h(6).apply(lambda a, b: b if a <= 2 else a, h(6)).lowest_terms(),
    )
    dice("60d10cs>=7", lambda: 60 @ (d(10) >= 7), lambda: 60 @ h({0: 6, 1: 4}))
    middle = slice(3, 12)
    dice("15d20dl3dh3", lambda: d(20).middle(15, 9), lambda: (15 @ dyce.P(20)).at(middle))
    dice("12d100kl5", lambda: d(100).lowest(12, 5))
    walls = {"structures": [45, 40, 35, 30, 30], "bonus": 38, "hits": 200}
    five = [45, 40, 35, 30, 30], 38
    hits("`demolish`, five walls, 200 hits", "demolish", walls, lambda: oracle.demolish(*five))
    armor = {"damage": "4d8 LSD", "layers": ["14 LSR", "90 TSR"], "hits": 20}
    hits(
        '`penetrate "4d8 LSD" "14 LSR" "90 TSR" --hits 20`',
        "penetrate",
        armor,
        layered(4, 8, "L", (14, "L"), (90, "T")),
    )
    dragon = {"damage": "8d6", "layers": ["546 TSR"], "hits": 30}
    hits('`penetrate 8d6 "546 TSR" --hits 30`', "penetrate", dragon, layered(8, 6, "T", (546, "T")))
    collapse(30, 8)
    collapse(20, 30)


def sampling():
    program = oracle.penetrate(None, "M", [(30, "M"), (20, "L"), (60, "T")])
    tree, roll = d20.parse("6d10"), d20.Roller().roll

    def loop(trials=1000):
        for _ in range(trials):
            state = program.start
            for _ in range(30):
                state = program.move(state, roll(tree).total)
                if program.done(state):
                    break

    theirs = 1000 / best(loop, 3)
    heading("Sampling three layers", "Petard, trials/s", "A loop on d20", "Ratio", "Goal")
    for trials in 100_000, 1_000_000, 10_000_000:
        ours = trials / cold(lambda n=trials: odds.ask("penetrate", trials=n, **SMALLER))[0]
        row(
            f"{trials:,} trials", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:,.0f}×", "500×"
        )


def on_the_siege():
    scene = siege()
    heading("`odds attack` at 54 points of the siege", "Structures: median, worst", "Everything")
    for title, changes in {
        "trebuchet": {},
        "fire-pot": {},
        "fire-pot --crit": {"crit": True},
        "petard": {},
        "trebuchet as a 60 ft blast of 8d6": {"area": "60 ft radius", "damage": "8d6"},
    }.items():
        aims = [
            read(Attack, {"attack": title.split()[0], "at": [x, y], **changes})
            for x in range(35, 128, 11)
            for y in range(11, 84, 13)
        ]
        cells = []
        for only in True, False:
            times = [
                best(lambda a=aim, o=only: attack_odds(scene, a, structures_only=o), 2)
                for aim in aims
            ]
            cells.append(f"{seconds(statistics.median(times))}, {seconds(max(times))}")
        row(title, *cells)
    heading("`simulate`: three trebuchet shots, then 10 minutes", "Trials/s")
    shot = read(Attack, {"attack": "trebuchet", "at": [50, 32], "origin": [0, 30]})
    for workers in 1, None:
        plan = scene, shot, 3, "1 minute", "10 minutes", Method(trials=2000, seed=1), workers
        row(
            "one core" if workers else "all cores",
            f"{2000 / best(lambda p=plan: simulate(*p), 2):,.0f}",
        )


def commands():
    heading("Whole command", "Time")
    row("Python, importing icepool", seconds(process(sys.executable, "-c", "import icepool")))
    for words in (
        ["roll", "4d6kh3"],
        ["demolish", "30", "30", "--bonus", "20", "--hits", "50"],
        ["demolish", "brick", "--bonus", "10..40", "--hits", "1..20"],
        ["penetrate", SMALLER["damage"], *SMALLER["layers"], "--hits", "30"],
        ["collapse", "--points", "30", "--rounds", "8"],
    ):
        row(f"`odds {' '.join(words)}`", seconds(process(PETARD, "odds", *words, repeat=3)))
    aimed = [PETARD, "odds", "attack", SIEGE, "trebuchet", "--at", "50,32"]
    row("`odds attack siege.toml trebuchet --at 50,32`", seconds(process(*aimed, repeat=3)))


def main():
    peers = ", ".join(f"{name} {version(name)}" for name in ("icepool", "dyce", "d20"))
    print(f"\nOn Python {python_version()}, against {peers}.")
    against_peers("--all" in sys.argv)
    small_inputs()
    other_inputs()
    sampling()
    on_the_siege()
    commands()


if __name__ == "__main__":
    main()
