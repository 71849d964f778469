"""Work on whole scenes, written so that release 0.1.0 can run it too.

`python benchmarks/workloads.py NAME` prints the least CPU time that one of them takes.
"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from petard import Table, build, odds, read
from petard.actions import Attack, Next
from petard.demo import siege
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.odds.simulation import simulate

FIREBALL = {"targets": ["field"], "damage": "8d6", "area": "20 ft radius"}
KEEP = {
    "attacks": {"boulder": {"demolition": 30, "damage": "3d10", "area": "30 ft diameter"}},
    "zones": {"hall": {}},
    "structures": {"wall": {"material": "brick", "zones": ["hall"]}},
    "creatures": {"guard": {"hp": 50, "count": 5, "zone": "hall", "behind": "wall"}},
}
HALL = {
    "zones": {"hall": {}},
    "structures": {
        "wall": {"material": "brick", "zones": ["hall"]},
        "post": {"material": "oak", "kind": "support", "zones": ["hall"]},
    },
    "creatures": {
        "ada": {"hp": 40, "zone": "hall"},
        "bo": {"hp": 60, "zone": "hall", "behind": "wall"},
        "cy": {"side": "party", "threshold": 3, "zone": "hall"},
        "di": {"con": 6, "wgt": 7, "zone": "hall"},
    },
}
DUEL = {"creatures": {"cy": {"side": "party", "threshold": 4}}}
TANK = {"creatures": {"tank": {"hp": 60, "armor": ["30 MSR", "20 LSR"]}}}


def crowd(size, kinds=10):
    creatures = {f"c{n}": {"hp": 20 + 3 * (n % kinds), "zone": "field"} for n in range(size)}
    return build({"zones": {"field": {"kind": "outdoor"}}, "creatures": creatures})


def do_and_undo(folder):
    table, attack = Table.new(folder / "keep", build(KEEP), seed=1), Attack("boulder", ["guard"])
    return lambda: (table.do(attack), table.undo())


def fire_pots(_):
    scene = siege()
    points = [[x, y] for x in range(35, 128, 22) for y in range(11, 84, 26)]
    aims = [read(Attack, {"attack": "fire-pot", "at": at}) for at in points]
    return lambda: [attack_odds(scene, aim) for aim in aims]


def fireball_odds(size, kinds=10):
    def prepare(_):
        scene, attack = crowd(size, kinds), read(Attack, FIREBALL)
        return lambda: attack_odds(scene, attack)

    return prepare


def simulated(scene, attack, *script, trials):
    """`scene` is a function, so that only the workload that is run builds its scene."""

    def prepare(_):
        question = scene(), read(Attack, attack), *script
        return lambda: simulate(*question, method=Method(trials=trials, seed=1), workers=1)

    return prepare


def bombardment(trials):
    shot = {"attack": "trebuchet", "at": [50, 32], "origin": [0, 30]}
    return simulated(siege, shot, 3, "1 minute", "10 minutes", trials=trials)


def shaking(rooms):
    def prepare(folder):
        zones = {f"room{n}": {"points": 30, "next_check": 1, "fails_in": 9} for n in range(rooms)}
        people = {f"c{n}": {"hp": 50, "zone": f"room{n % rooms}"} for n in range(rooms * 10 // 3)}
        table = Table.new(folder / "town", build({"zones": zones, "creatures": people}), seed=1)
        return lambda: (table.do(Next()), table.undo())

    return prepare


def collapse_sweep(_):
    return lambda: odds.sweep("collapse", points=range(10, 51), rounds=range(1, 21), seed=1)


BOULDER = KEEP["attacks"]["boulder"] | {"targets": ["wall", "post"], "inside": "hall"}
WORKLOADS = {
    "`do` and `undo`, saved": do_and_undo,
    "`odds attack`, fire-pot at 15 points of the siege": fire_pots,
    "`odds attack`, 8d6 on 10 creatures": fireball_odds(10),
    "`odds attack`, 8d6 on 4,000 creatures of 10 kinds": fireball_odds(4000),
    "`odds attack`, 8d6 on 400 unlike creatures": fireball_odds(400, 400),
    "`odds attack`, 8d6 on 4,000 unlike creatures": fireball_odds(4000, 4000),
    "`simulate` the siege, 200 trials": bombardment(200),
    "`simulate` the siege, 2,000 trials": bombardment(2000),
    "`simulate` the siege, 10,000 trials": bombardment(10_000),
    **{
        f"`simulate` 8d6 on 10 creatures, {trials:,} trials": simulated(
            partial(crowd, 10), FIREBALL, trials=trials
        )
        for trials in (200, 10_000)
    },
    "`simulate` 20 hits on a hero, 2,000 trials": simulated(
        partial(build, DUEL), {"targets": ["cy"], "damage": "2d6"}, 20, trials=2000
    ),
    "`simulate` 10 hits on a tank, 10,000 trials": simulated(
        partial(build, TANK), {"targets": ["tank"], "damage": "6d10 MSD"}, 10, trials=10_000
    ),
    "`simulate` a hall falling on four, 2,000 trials": simulated(
        partial(build, HALL), BOULDER, 3, "1 minute", "10 minutes", trials=2000
    ),
    "`next` and `undo`, 300 shaking rooms and 1,000 creatures": shaking(300),
    "`next` and `undo`, 3,000 shaking rooms and 10,000 creatures": shaking(3000),
    "a sweep of 820 `collapse` questions": collapse_sweep,
}
TENFOLD = {
    "`odds attack`, 400 to 4,000 unlike creatures": (
        "`odds attack`, 8d6 on 400 unlike creatures",
        "`odds attack`, 8d6 on 4,000 unlike creatures",
    ),
    "`next` and `undo`, 300 to 3,000 shaking rooms": (
        "`next` and `undo`, 300 shaking rooms and 1,000 creatures",
        "`next` and `undo`, 3,000 shaking rooms and 10,000 creatures",
    ),
}
"""Pairs of workloads, the second of which is ten times as large."""


def least_cpu_time(work, budget=0.5):
    times = []
    while sum(times) < budget:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(least_cpu_time(WORKLOADS[sys.argv[1]](Path(folder))))
