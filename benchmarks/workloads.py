"""Work on whole scenes, written so that release 0.1.0 can run it too.

`python benchmarks/workloads.py NAME` prints the least CPU time that one of them takes.
"""

import sys
import time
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


def simulated(scene, attack, *plan, trials=200):
    method = Method(trials=trials, seed=1)
    return lambda: simulate(scene, read(Attack, attack), *plan, method=method, workers=1)


def bombardment(_):
    shot = {"attack": "trebuchet", "at": [50, 32], "origin": [0, 30]}
    return simulated(siege(), shot, 3, "1 minute", "10 minutes")


def shaking(rooms):
    def prepare(folder):
        zones = {f"room{n}": {"points": 30, "next_check": 1, "fails_in": 9} for n in range(rooms)}
        people = {f"c{n}": {"hp": 50, "zone": f"room{n % rooms}"} for n in range(rooms * 10 // 3)}
        table = Table.new(folder / "town", build({"zones": zones, "creatures": people}), seed=1)
        return lambda: (table.do(Next()), table.undo())

    return prepare


def collapse_sweep(_):
    return lambda: odds.sweep("collapse", points=range(10, 51), rounds=range(1, 21), seed=1)


WORKLOADS = {
    "`do` and `undo`, saved": do_and_undo,
    "`odds attack`, fire-pot at 15 points of the siege": fire_pots,
    "`odds attack`, 8d6 on 10 creatures": fireball_odds(10),
    "`odds attack`, 8d6 on 2,000 creatures of 10 kinds": fireball_odds(2000),
    "`odds attack`, 8d6 on 4,000 creatures of 10 kinds": fireball_odds(4000),
    "`simulate`, 8d6 on 10 creatures, 200 trials": lambda _: simulated(crowd(10), FIREBALL),
    "`simulate`, three trebuchet shots and 10 minutes": bombardment,
    "`next` and `undo`, 300 shaking rooms and 1,000 creatures": shaking(300),
    "`next` and `undo`, 3,000 shaking rooms and 10,000 creatures": shaking(3000),
    "a sweep of 820 `collapse` questions": collapse_sweep,
    "`odds attack`, 8d6 on 4,000 unlike creatures": fireball_odds(4000, 4000),
    "`simulate`, 8d6 on 10 creatures, 10,000 trials": lambda _: simulated(
        crowd(10), FIREBALL, trials=10_000
    ),
}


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
