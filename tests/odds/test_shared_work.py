"""Work that is shared must give the answers that it would have given apart."""

import gc
from collections import Counter

import pytest

from petard import Refused, build, odds, read
from petard.actions import Attack
from petard.dice import Dice
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.odds.dice.roll_tree import TrialRolls
from tests.odds.test_scenes import every_play, flat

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


def test_each_way_of_rolling_is_played_once():
    played, trees, rolls = [], {}, TrialRolls(1)

    def play(dice):
        passed = dice.roll("d20", "a save", against=(11,)).total >= 11
        played.append((passed, dice.roll("d4", "damage").total))
        return played[-1]

    found = Counter(rolls.recall(trees, "key", play, Dice(rolls)) for _ in range(4000))
    assert len(played) == 8
    assert found == pytest.approx(dict.fromkeys(played, 500), abs=70)


@pytest.mark.parametrize("dice", ["3d6", "4d6kh3-2", "d4!", "2d20kl1*2"])
def test_a_trial_s_rolls_have_the_odds_of_the_dice(dice):
    rolls, true = Dice(TrialRolls(1)), odds.roll(dice)
    totals = [rolls.roll(dice, "").total for _ in range(4000)]
    for least in set(totals):
        share = sum(total >= least for total in totals) / len(totals)
        assert share == pytest.approx(true.at_least(least), abs=0.03)


def test_each_creature_in_a_crowd_has_the_odds_that_it_would_have_alone():
    together = attack_odds(field(MIXED), blast("field", save="DEX 13"), Method(exact=True))
    for name, each in MIXED.items():
        alone = attack_odds(field({name: each}), blast("field", save="DEX 13"), Method(exact=True))
        assert together.creatures[name] == alone.creatures[name]


def test_the_odds_of_thousands_of_unlike_creatures_are_exact():
    scene = field({f"c{n}": {"hp": 1 + n % 50, "max_hp": 50 + n} for n in range(4000)})
    found = attack_odds(scene, blast("field", damage="8d6"))
    assert found.certainty.method == "exact"
    assert found.creatures["c2997"].down == pytest.approx(6**-8)


@pytest.mark.parametrize("trials", [None, 50])
def test_a_sweep_of_collapses_agrees_with_its_questions_asked_alone(trials):
    same = {"sealed": True, "trials": trials, "seed": 2}
    found = odds.sweep("collapse", points=range(5, 56, 4), rounds=range(2, 4), **same)
    for (points, rounds), answer in found.answers.items():
        assert answer == odds.ask("collapse", points=points, rounds=rounds, **same)


@pytest.mark.parametrize("name", MIXED)
def test_searching_for_the_totals_that_matter_gives_the_odds_of_every_play(name):
    scene = field({name: MIXED[name]})
    action = blast("field", damage="d40", type="fire", save="DEX 13")
    exact, played = flat(attack_odds(scene, action, Method(exact=True))), every_play(scene, action)
    assert exact == {key: played[key] for key in exact}


def test_the_garbage_collector_runs_again_after_an_answer_or_a_refusal():
    odds.simulate(field(MIXED), blast("field"), method=Method(trials=5), workers=1)
    assert gc.isenabled()
    with pytest.raises(Refused, match="too large"):
        attack_odds(field(MIXED), blast("field"), Method(exact=True, effort=1e-6))
    assert gc.isenabled()
