"""Scene files and presets with a value spoiled at random: each is refused, or can be played."""

import copy
import datetime
import tomllib
from contextlib import suppress
from random import Random

import pytest

from petard import Refused, Table, build
from petard.actions import Attack, Create, Enter, Next
from petard.formats import scene as scene_file
from petard.scene.document.presets import blank_scene
from petard.table import gm_view, players_view

SCENE = """
game = "dnd5e"
map = { width = 60, height = 50 }
attacks.powder = { damage = "20d6 fire", area = "15 ft radius", save = "dex 12", ignites = true }
storeys.1 = { width = 60 }

[zones]
tap = { supports = "wood", at = [20, 20] }
loft = { storey = 1, outline = [[10, 10], [30, 10], [30, 30], [10, 30]], points = 12 }

[structures]
wall = { line = [[10, 10], [30, 10], [30, 30], [10, 30], [10, 10]], sections = true }
keg = { kind = "object", hp = 5, at = [22, 22], size = 3, explodes = "powder" }

[creatures]
guard = { hp = 60, zone = "loft", side = "party", saves.dex = 2, attacks.bite.damage = "1d6" }
tank = { failure_factor = 9, armor = ["9 MSR"], at = [45, 20], size = 10 }
crew = { like = "goblin", aboard = "tank", count = 2 }
"""
PRESET = """
game = "dnd5e"
rules.collapse.round_seconds = 10
attacks.powder = { damage = "2d6 fire", area = "15 ft radius" }
structures.keg = { hp = 3, kind = "object", explodes = "powder" }
creatures.ratkin = { like = "goblin", hp = 5 }

[preset]
usual.wall = "wattle"
materials.wattle = { hp = 9, door.hp = 5 }
fields.attack.damage = "A rusty knife is 1d4"
new_creature.hp = 3
"""
ODD = [
    *(True, False, 0, 1, -1, 2, 5, 0.5, 101, 1e308, float("nan"), datetime.date(2020, 1, 1)),
    *("", "none", "5", "\0", "tank", "crew", "keg", "loft", "powder", "object", "wood", "2d6"),
    *([], {}, [[]], [20, 20], [1e6, 1e6], [[0, 0], [9, 9], [0, 9], [9, 0]], {"hp": 1}, ["tap"]),
]
PLAY = [
    Create("structure", "keg"),
    Create("structure", "gate"),
    Enter("2 ratkin"),
    Attack("keg", damage="9"),
    Next("1 minute", through=True),
]


def slots(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict) or (holder[key] and isinstance(holder[key], list)):
            yield from slots(holder[key])


@pytest.mark.parametrize(
    ("text", "make"), [(SCENE, build), (PRESET, blank_scene)], ids=["scene", "preset"]
)
def test_a_spoiled_file_is_refused_or_can_be_played_and_exported(text, make, tmp_path):
    chance, played = Random(1), 0
    for number in range(200):
        document = tomllib.loads(text)
        holder, key = chance.choice(list(slots(document)))
        holder[key] = copy.deepcopy(chance.choice(ODD))
        try:
            scene = make(document)
        except Refused:
            continue
        played += 1
        with Table.new(tmp_path / str(number), scene, seed=1) as table:
            for action in PLAY:
                with suppress(Refused):
                    table.do(action)
            exported = build(scene_file.parse(scene_file.dump(table.scene).encode()))
            assert gm_view(exported)["creatures"] == gm_view(table.scene)["creatures"]
            assert players_view(exported).creatures == players_view(table.scene).creatures
    assert played > 10
