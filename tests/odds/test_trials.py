"""Trials share and skip work. Given the same dice, each must still end as plain play does."""

import pickle
import random
from collections import Counter
from contextlib import suppress

import pytest

from petard import Dice, Refused, build, demo, read
from petard.actions import Attack
from petard.dice.rolling import roll_with, thrower
from petard.odds import Method, simulate, simulation
from petard.odds.dice import roll_tree
from petard.odds.scene.outcomes import fate, scene_odds
from petard.odds.weights import Weights
from petard.scene.duration import rounds_in
from petard.scene.play import Play
from petard.scene.resolution.clock import advance
from petard.scene.resolution.queue import resolve
from petard.scene.scene import TARGETS
from tests.odds.test_buildings import random_building
from tests.odds.test_random_scenes import random_attack, with_a_save
from tests.odds.test_scenes import attack, flat, keep

TRIALS = 40
HERO = {"side": "party", "threshold": 2}


class RollsByPurpose(roll_tree.TrialRolls):
    """Gives each roller's nth roll for a purpose the same faces, whatever else is rolled."""

    def __init__(self, seed):
        super().__init__(seed)
        self.seed, self.counts = seed, Counter()

    def answer(self, ask):
        if self._to_repeat:
            return super().answer(ask)
        self.counts[purpose := (ask.who, ask.what, ask.dice)] += 1
        source = random.Random(f"{self.seed} {purpose} {self.counts[purpose]}")
        self.made.append((ask, roll_with(ask.dice, thrower(source))))
        return self.made[-1][1]


def played_plainly(scene, action, hits, every, wait):
    """Return the odds of a script and who has fallen by each hit, from play as at the table."""
    scene = action.resolve_targets(scene).ready(scene) if action else scene
    things = [(kind, *each) for kind in TARGETS for each in scene.things(kind).items()]
    fates, fallen = {name: Counter() for _, name, _ in things}, Counter()
    for trial in range(TRIALS):
        play = Play(scene, Dice(RollsByPurpose(f"1/{trial}")))
        for hit in range(hits if action else 0):
            if hit and every:
                advance(play, rounds_in(every, play.scene.round), through=True)
            with suppress(Refused):  # Its only target may be gone.
                resolve(play, action.resolve_targets(play.scene))
            fallen.update((n, hit) for n, s in play.scene.structures.items() if not s.standing)
            fallen.update((n, hit) for n, c in play.scene.creatures.items() if c.health == "down")
        if wait:
            advance(play, rounds_in(wait, play.scene.round), through=True)
        fallout = {event.name for event in play.events if event.fallout}
        for kind, name, before in things:
            fates[name][fate(before, play.scene.things(kind)[name], name in fallout)] += 1
    return {name: Weights(dict(counts), TRIALS) for name, counts in fates.items()}, fallen, scene


def hall(points):
    creatures = {
        "guard": {"hp": 25, "count": 2},
        "hero": HERO,
        "smith": {"con": 6, "wgt": 7, "dex": 3},
        "cart": {"failure_factor": 10, "armor": ["5 TSR"]},
    }
    inside = {name: each | {"zone": "hall"} for name, each in creatures.items()}
    riders = {"driver": {"hp": 12, "aboard": "cart"}} if points % 2 else {}
    return build({"zones": {"hall": {"points": points}}, "creatures": inside | riders})


def ogre_and_crate():
    return build(
        {
            "rules": {"objects": {"critical_hits": True}},
            "zones": {"hall": {"kind": "outdoor"}},
            "structures": {"crate": {"kind": "object", "hp": 5, "zones": ["hall"]}},
            "creatures": {"ogre": {"hp": 70, "zone": "hall"}},
        }
    )


def aimed(name, **keys):
    return read(Attack, {"attack": name, **keys})


SCRIPTS = {
    "the siege": lambda: (
        *(demo.siege(), aimed("trebuchet", at=[50, 32], origin=[0, 30])),
        *(3, "1 minute", "10 minutes"),
    ),
    "a short wait": lambda: (demo.siege(), aimed("trebuchet", at=[50, 32]), 4, "2", "6"),
    "a fire": lambda: (demo.siege(), aimed("fire-pot", at=[75, 72]), 2, "1 minute", "30 minutes"),
    "kegs": lambda: (
        *(demo.scene("tower"), aimed("fire-arrow", targets=["keg-1"], by="wren")),
        *(2, "1", "2 minutes"),
    ),
    "roofs": lambda: (demo.scene("tower"), aimed("mangonel", at=[80, 30]), 5, "4", "1 minute"),
    "round corners": lambda: (
        *(demo.siege(), aimed("trebuchet", at=[47, 32], spreads=True, area="25 ft radius")),
        *(3, "6", None),
    ),
    "from overhead": lambda: (
        *(demo.siege(), aimed("trebuchet", at=[65, 25], overhead=True)),
        *(5, "1 minute", None),
    ),
    "a d20 for each": lambda: (
        *(keep('[rules.ruin]\nd20 = "per section"'), attack("inner", "post", "ada", inside="hall")),
        *(3, "3", "1 minute"),
    ),
    "a shot at a group": lambda: (
        hall(0),
        aimed("bow", targets=["guard"], damage="4d6"),
        4,
        "1",
        None,
    ),
    "leaving the scene": lambda: (
        build({"rules": {"stress": {"campaign": "light"}}, "creatures": {"ada": HERO}}),
        *(aimed("axe", targets=["ada:crit"], damage="2d8"), 5, None, None),
    ),
    "a critical hit that counts once the crate is gone": lambda: (
        ogre_and_crate(),
        aimed("bomb", targets=["hall", "ogre:crit"], damage="4d6", area="10 ft radius"),
        *(4, None, None),
    ),
    **{f"{n} points": lambda n=n: (hall(n), None, 1, None, "3 minutes") for n in (12, 22, 25, 34)},
    **{f"scene {n}": lambda n=n: (*random_attack(n), 3, "4", "2 minutes") for n in range(12)},
    **{f"saves {n}": lambda n=n: (*with_a_save(n), 3, None, "9") for n in (0, 2, 4)},
    **{f"floors {n}": lambda n=n: (*random_building(n), 3, "4", "5 minutes") for n in range(6)},
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_trials_end_as_plain_play_does_with_the_same_dice(name, monkeypatch):
    script = SCRIPTS[name]()
    monkeypatch.setattr(simulation, "TrialRolls", RollsByPurpose)
    monkeypatch.setattr(simulation, "_BATCH_SECONDS", 0)  # Each trial then has its own seed.
    monkeypatch.setattr(roll_tree, "_table", lambda _: None)
    found = simulate(*script, Method(trials=TRIALS, seed=1), workers=1)
    fates, fallen, scene = played_plainly(*script)

    played = flat(scene_odds("", scene, fates, found.certainty))
    assert flat(found) == {key: played[key] for key in flat(found)}
    for kind in TARGETS:
        for left_out in scene.things(kind).keys() - {name for name, _ in flat(found)}:
            thing = scene.things(kind)[left_out]
            assert fates[left_out].of == {fate(thing, thing, False): TRIALS}
    for each in [*found.structures, *found.creatures] if found.hits > 1 else ():
        curve = [fallen[each, hit] / TRIALS for hit in range(found.hits)]
        assert found.by_hit.get(each, [0] * found.hits) == curve


def test_forgetting_shared_work_changes_no_answer(monkeypatch):
    script = *SCRIPTS["the siege"](), Method(trials=60, seed=1), 1
    remembered = simulate(*script)
    monkeypatch.setattr(simulation, "_MOST_REMEMBERED", 500)
    assert simulate(*script) == remembered


def test_a_worker_that_is_sent_the_script_plays_the_same_trials():
    here = simulation._Trials(keep(), attack("wall", "ada"), [0, 3], 20)
    here.batch("first", 20)
    assert pickle.loads(pickle.dumps(here)).batch("next", 20)[0] == here.batch("next", 20)[0]
