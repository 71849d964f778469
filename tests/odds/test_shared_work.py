"""Work that is shared must give the answers that it would have given apart."""

import pytest

from petard import build, odds, read
from petard.actions import Attack
from petard.dice import Dice
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.odds.dice.branches import RandomFaces
from petard.odds.dice.roll_tree import RollTree
from petard.odds.simulation import simulate
from tests.odds.test_scenes import attack, keep

MIXED = {
    "ada": {"hp": 9},
    "twin": {"hp": 9},
    "tough": {"hp": 14},
    "nimble": {"hp": 9, "saves": {"dex": 8}},
    "warded": {"hp": 9, "resists": ["fire"]},
    "plated": {"hp": 9, "armor": ["2 LSR"]},
    "hero": {"side": "party", "potentials": {"nerve": 3}, "threshold": 2},
}


def field(creatures):
    placed = {name: each | {"zone": "field"} for name, each in creatures.items()}
    return build({"zones": {"field": {"kind": "outdoor"}}, "creatures": placed})


def blast(*targets, **options):
    return read(
        Attack, {"targets": targets, "damage": "3d6 fire", "area": "20 ft radius"} | options
    )


@pytest.mark.parametrize(
    ("scene", "action", "hits"),
    [
        (field(MIXED), blast("field", save="DEX 13"), 1),
        (field(MIXED), blast("hero", crit=True, area=None), 2),
        (keep(), attack("hall"), 1),
        (keep(), attack("wall"), 3),
    ],
)
def test_remembered_trials_change_no_count(scene, action, hits, monkeypatch):
    plan = scene, action, hits, None, None, Method(trials=400, seed=3), 1
    shared = simulate(*plan)
    monkeypatch.setattr(RollTree, "sample", lambda _, play, chance: play(Dice(chance)))
    assert simulate(*plan) == shared


def test_each_way_of_rolling_is_played_once():
    played, tree, chance = [], RollTree(), RandomFaces(1)

    def play(dice):
        played.append([dice.roll("d4", "a").total, dice.roll("d20", "b", against=11).total >= 11])
        return played[-1]

    assert len({tuple(tree.sample(play, chance)) for _ in range(500)}) == len(played) == 8


def test_each_creature_in_a_crowd_has_the_odds_that_it_would_have_alone():
    together = attack_odds(field(MIXED), blast("field", save="DEX 13"), Method(exact=True))
    for name, each in MIXED.items():
        alone = attack_odds(field({name: each}), blast("field", save="DEX 13"), Method(exact=True))
        assert together.creatures[name] == alone.creatures[name]


def test_the_odds_of_thousands_of_unlike_creatures_are_exact():
    scene = field({f"c{n}": {"hp": 1 + n % 50, "max_hp": 50 + n} for n in range(3000)})
    found = attack_odds(scene, blast("field", damage="8d6"))
    assert found.certainty.method == "exact"
    assert found.creatures["c2997"].down == pytest.approx(6**-8)


@pytest.mark.parametrize("trials", [None, 50])
def test_a_sweep_of_collapses_agrees_with_its_questions_asked_alone(trials):
    same = {"sealed": True, "trials": trials, "seed": 2}
    found = odds.sweep("collapse", points=range(5, 56, 4), rounds=range(2, 4), **same)
    for (points, rounds), answer in found.answers.items():
        assert answer == odds.ask("collapse", points=points, rounds=rounds, **same)
