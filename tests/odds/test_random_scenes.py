"""Exact odds against play and simulation, on scenes that mix every kind, shield and type."""

import random
from typing import get_args

import pytest
from msgspec.structs import replace

from petard import build, read
from petard.actions import Attack
from petard.odds import Method, attack_odds, simulate
from petard.scene.kinds import AnyBody, AnyStrength
from tests.odds.test_scenes import every_play, flat

STRENGTHS = [
    *(kind.example for kind in get_args(AnyStrength)),
    {"material": "oak", "ruin": 2},
    {"material": "cloth"},
    {"durability": 20, "ruin": 3},
    {"resistance": "7 TSR"},
    {"resistance": "2/3 LSR"},
    {"hp": 6, "material": "wood", "vulnerable": "fire"},
    {"hp": 9, "damage_threshold": 8, "resists": "slashing"},
    {"hp": 4, "hardness": 3, "immune": "cold"},
]
BODIES = [
    *(kind.example for kind in get_args(AnyBody)),
    {"hp": 7, "resists": "fire", "vulnerable": "cold"},
    {"hp": 5, "immune": "slashing"},
    {"nerve": 2, "threshold": 2, "proof": "fire 2"},
    {"nerve": 3, "bane": "cold"},
]
ARMORS = [{}, {}, {"armor": "4 TSR"}, {"armor_range": "8-16"}]
DAMAGES = [
    "d3*7",
    "d2 LSD",
    "d3*5 slashing plus d2*6 fire",
    "d2*9 cold plus d2*4-5 thunder",
    "d3+4 fire plus d2*8 poison",
]
# Few totals, so that every way that the dice can fall is soon played.
RULES = {"collapse": {"giving_way": {"door": "d2*4", "wall": "d2*9", "support": "d2*12"}}}


def lay_out_zones(structures, creatures, chance):
    """Make a, b and c the cross walls of two rooms in a row, and return the map. d has no line."""
    for name, x in zip("abc", (10, 20, 30), strict=True):
        structures[name] |= {"line": f"{x},10 {x},20", "kind": chance.choice(["wall", "door"])}
        del structures[name]["zones"]
    for name, y in ("north", 10), ("south", 20):
        structures[name] = {"material": "granite", "line": f"10,{y} 30,{y}"}
    for creature in creatures.values():
        creature["at"] = [chance.choice([12.5, 17.5, 22.5, 32.5]), chance.choice([12.5, 15])]
        del creature["zone"]
    zones = {"hall": {"at": [15, 15]}, "vault": {"at": [25, 15]}}
    return {"map": {"width": 40, "height": 30}, "zones": zones}


def random_attack(seed):
    """Return a scene and an attack on it. With an odd seed, there is a map to aim on."""
    chance = random.Random(seed)
    zones, structures, creatures = ["hall", "vault"], {}, {}
    for name in "abcd":
        structures[name] = chance.choice(STRENGTHS) | {
            "kind": chance.choice(["wall", "wall", "door", "window", "support", "object"]),
            "zones": chance.sample(zones, chance.randint(0, 2)),
            "behind": chance.choice([*structures, *list(structures)[-1:], None]),
        }
    for name in "xyz":
        place = {
            "zone": chance.choice([*zones, None]),
            "behind": chance.choice([*structures, None]),
        }
        creatures[name] = chance.choice(BODIES) | chance.choice(ARMORS) | place
    document = {"zones": {zone: {} for zone in zones}}
    if seed % 2:
        document = lay_out_zones(structures, creatures, chance)
    scene = build(document | {"rules": RULES, "structures": structures, "creatures": creatures})
    marked = [name + chance.choice(["", "", ":half", ":double", ":crit"]) for name in creatures]
    area = chance.choice([None, "10 ft radius"])
    options = {
        "targets": chance.sample([*structures, *marked], chance.randint(1, 3) if area else 1),
        "area": area,
        "damage": chance.choice(DAMAGES),
        "demolition": chance.choice([None, 15, 40]),
        "inside": chance.choice([None, None, "hall"]) if area else None,
        "by": chance.choice([None, None, None, "z"]),
        "spill": chance.random() < 0.9,
        "siege": chance.random() < 0.2,
    }
    if seed % 2 and chance.random() < 0.7:
        area = chance.choice([area, "30 ft cone", "40 ft line"])
        aim = {"at": [chance.choice([10, 20, 30]), 15], "origin": [2, 15], "area": area}
        options |= aim | {"targets": [], "by": None, "inside": None}
    return scene, read(Attack, options)


def with_a_save(seed):
    """Return the same, with a save for one or two of its creatures to roll."""
    scene, action = random_attack(seed)
    targets = ["x:full" if word == "x" else word for word in action.targets or ["x:full"]]
    save = {"save": "dex 12", "on_save": "none" if seed % 3 else "half", "targets": targets}
    creatures = scene.creatures | {"y": replace(scene.creatures["y"], saves={"dex": 4})}
    return replace(scene, creatures=creatures), read(Attack, save, action)


@pytest.mark.parametrize("seed", [*range(40), 88, 108, 166])
def test_exact_odds_are_those_of_every_play(seed):
    scene, action = random_attack(seed)
    exact, played = flat(attack_odds(scene, action, Method(exact=True))), every_play(scene, action)
    assert exact == {key: played[key] for key in exact}
    left_out = {name for name, _ in played} - {name for name, _ in exact}
    harms = "harmed", "hurt", *(f"degree {degree}" for degree in range(1, 6))
    assert [(name, harm) for name in left_out for harm in harms if played[name, harm]] == []


@pytest.mark.parametrize("seed", range(0, 20, 2))
def test_exact_odds_of_saves_are_those_of_every_play(seed):
    scene, action = with_a_save(seed)
    exact, played = flat(attack_odds(scene, action, Method(exact=True))), every_play(scene, action)
    assert exact == {key: played[key] for key in exact}


@pytest.mark.parametrize("seed", range(40, 60))
def test_simulation_agrees_with_exact_odds(seed):
    scene, action = random_attack(seed) if seed < 50 or seed % 2 else with_a_save(seed)
    exact = flat(attack_odds(scene, action, Method(exact=True)))
    sampled = flat(simulate(scene, action, method=Method(trials=400, seed=1), workers=1))
    assert sampled == pytest.approx({key: exact.get(key, 0) for key in sampled}, abs=0.1)
