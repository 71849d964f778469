"""The odds of whole chains: floors that fall, kegs that go off, and crews behind their hulls."""

import random
from fractions import Fraction

import pytest

from petard import Dice, build, read
from petard.actions import Attack, Next
from petard.odds import Method, attack_odds, simulate
from petard.scene.play import Play
from tests.odds.test_scenes import every_play, flat

EXACT = Method(exact=True)


def tower(weight, supports):
    """Return a room on one pillar, over another room. A shot is sure to raze the pillar."""
    scene = {
        "zones": {"low": {"supports": supports}, "high": {"above": ["low"], "weight": weight}},
        "structures": {"pillar": {"kind": "support", "hp": 1, "zones": ["high"]}},
        "creatures": {"mole": {"hp": 9, "zone": "low"}, "owl": {"hp": 9, "zone": "high"}},
    }
    return build(scene), Attack(targets=["pillar"], damage="50")


@pytest.mark.parametrize(
    ("weight", "supports", "in_ten"),
    [("medium", "stone", 1), ("medium", "wood", 6), ("heavy", "stone", 6)],
)
def test_rubble_dooms_the_room_below_about_as_often_as_intended(weight, supports, in_ten):
    odds = attack_odds(*tower(weight, supports), EXACT)
    assert round(10 * odds.falls["low"] / odds.falls["high"]) == in_ten
    assert odds.burials == {"mole": odds.falls["low"], "owl": odds.falls["high"]}


def test_the_chance_of_a_second_fall_is_that_of_the_rubble_s_dice():
    odds = attack_odds(*tower("medium", "stone"), EXACT)
    assert odds.falls["low"] / odds.falls["high"] == Fraction(56, 512)  # 19 or more on 3d8


def test_falls_are_as_likely_as_when_the_clock_is_run():
    scene, action = tower("medium", "wood")

    def falls(seed):
        play = Play(scene, Dice.seeded(seed))
        for each in action, Next("1 hour", through=True):
            read(type(each), each).perform(play)
        return play.scene.creatures["mole"].plight.buried

    exact = attack_odds(scene, action, EXACT).burials["mole"]
    assert sum(map(falls, range(400))) / 400 == pytest.approx(exact, abs=0.07)


def test_the_odds_follow_a_chain_of_kegs():
    keg = {"kind": "object", "hp": 4, "explodes": "powder"}
    scene = build(
        {
            "map": {"width": 60, "height": 20},
            "attacks": {"powder": {"damage": "d6", "area": "12 ft radius"}},
            "structures": {f"keg-{x}": keg | {"at": [x, 10]} for x in (10, 20, 30)},
            "creatures": {"rat": {"hp": 50, "at": [40, 10]}},
        }
    )
    odds = attack_odds(scene, Attack(targets=["keg-10"], damage="d6"), Method(trials=2000, seed=1))
    # Each of three kegs must take 4 or more on a d6.
    assert odds.creatures["rat"].hurt == pytest.approx(1 / 8, abs=0.025)


def random_building(seed):
    """Return a stack of three zones with a vehicle in it, and an attack on something there."""
    chance, floors = random.Random(seed), ["low", "middle", "high"]
    zones = {
        name: {
            "above": floors[n - 1 : n],
            "supports": chance.choice(["wood", "stone"]),
            "weight": chance.choice(["light", "medium"]),
            "kind": chance.choice(["indoor", "outdoor"]) if name == "high" else "indoor",
        }
        for n, name in enumerate(floors)
    }
    zone = chance.choice(floors)
    structures = {
        "post": {"kind": "support", "material": "oak", "zones": [zone]},
        "cart": {"kind": "object", "hp": 8, "zones": [chance.choice(floors)]},
    }
    creatures = {
        "car": {"hp": 30, "armor": [chance.choice(["4 TSR", "1 LSR"])], "zone": zone},
        "ann": {"hp": 9, "aboard": chance.choice(["car", "cart"])},
        "bob": {"hp": 9, "zone": chance.choice(floors)},
    }
    rules = {"collapse": {"giving_way": {"door": "4", "wall": "d2*4", "support": "d2*12"}}}
    scene = build(
        {"rules": rules, "zones": zones, "structures": structures, "creatures": creatures}
    )
    targets = ["post", *chance.sample(list(creatures), chance.randint(0, 2))]
    attack = Attack(targets=targets, damage="d3*7", demolition=15, area="5 ft radius")
    return scene, read(Attack, attack)


@pytest.mark.parametrize("seed", range(12))
def test_exact_odds_agree_with_play_and_with_simulation(seed):
    scene, action = random_building(seed)
    exact, played = attack_odds(scene, action, EXACT), every_play(scene, action)
    assert flat(exact) == {key: played[key] for key in flat(exact)}
    sampled = simulate(scene, action, method=Method(trials=400, seed=1), workers=1)
    for ends, found in (exact.falls, sampled.falls), (exact.burials, sampled.burials):
        names = ends.keys() | found.keys()
        assert {n: found.get(n, 0) for n in names} == pytest.approx(
            {n: ends.get(n, 0) for n in names}, abs=0.08
        )


def test_the_odds_count_a_floor_below_that_is_doomed_already():
    scene = build(
        {
            "zones": {"hall": {"points": 50}, "loft": {"above": "hall"}},
            "structures": {"wall": {"material": "pine", "zones": "loft"}},
            "creatures": {"maid": {"hp": 900, "zone": "loft"}},
        }
    )
    odds = attack_odds(scene, Attack("wall", demolition=60))
    assert odds.falls["loft"] == odds.burials["maid"] == 1


def test_later_hits_miss_someone_who_has_fallen_out_of_the_way():
    scene = build(
        {
            "zones": {
                "river": {"kind": "outdoor"},
                "bridge": {"kind": "outdoor", "above": "river", "height": 5, "points": 50},
            },
            "creatures": {"knight": {"hp": 2, "zone": "bridge"}},
        }
    )
    volley = Attack("bridge", damage="1", area="20 ft radius")
    assert simulate(scene, volley, hits=3, every="1 minute").creatures["knight"].down == 0
