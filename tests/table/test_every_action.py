"""What must hold for every action, tried on random arguments over random play."""

import random
import shutil
from typing import Literal, get_args, get_origin

import pytest

from petard import Refused, Table, build
from petard.actions import ACTIONS, Attack, Draw, Drop, Ignite, Marks, Set, Shake
from petard.demo import SIEGE
from petard.formats import scene as scene_file
from petard.parsing.values import bare, fields, read
from petard.scene.vocabulary import vocabulary

SAMPLES = {
    "amount": ["1", "2"],
    "area": ["10 ft radius", "30 ft cone"],
    "at": ["40,40", "61.5,22"],
    "damage": ["6d6", "3d10 MSD"],
    "duration": ["1", "1 minute", "phase"],
    "lines": ["3 wolves 11 hp", "Cora 20/34 hp 5 LSR"],
    "name": ["newcomer"],
    "scene": [{"zones": {"annex": {"points": 30}}}],
    "to": ["newname"],
    "values": [{"hp": 3}, {"points": 35}, {"ruin": 5}, {"marks": 2}, {"material": "oak"}],
}
USUAL = ["2", "8", "2d8", "10,10", ["80,15", "80,85"]]
MISHAPS = [
    Ignite(["stable-wall"]),
    Shake(["gatehouse"], "12"),
    Attack("sella", damage="12 LSD"),
    Set(["tobin"], {"pinned": True, "knocked_down": True}),
    Set(["sella"], {"knocked_down": True}),
    Marks("maren", 3),
    Marks("maren", -1),
    Marks("maren", 1),
    Set(["maren"], {"state": "stabilized"}),
    Draw("divider", ((75, 40), (100, 40))),
    Drop("barracks", whole=True),
]


def value_for(field, scene, chance):
    kind = bare(field.type)
    if kind is bool:
        return chance.random() < 0.5
    if get_origin(kind) is Literal:
        return chance.choice(get_args(kind))
    words = vocabulary(scene, field.hints["names"]) if "names" in field.hints else []
    if words and get_origin(kind) is tuple:
        return chance.sample(words, chance.choice([1, 1, 2]))
    return chance.choice(words or SAMPLES.get(field.name, USUAL))


def attempts(kind, scene, chance):
    for _ in range(300):
        wanted = [
            field
            for name, field in fields(kind).items()
            if field.required or chance.random() < (0.8 if name in kind.arguments else 0.15)
        ]
        try:
            yield read(kind, {field.name: value_for(field, scene, chance) for field in wanted})
        except Refused:
            continue


@pytest.mark.parametrize("name", ACTIONS)
def test_same_dice_same_result_undo_restores_and_a_refusal_changes_nothing(name, tmp_path):
    chance, done = random.Random(name), 0
    with Table.new(tmp_path / "a.petard", SIEGE, seed=1) as table:
        for mishap in MISHAPS:
            table.do(mishap)
            before, revision = table.scene, table.revision
            shutil.copy(table.path, tmp_path / "b.petard")
            for action in attempts(ACTIONS[name], before, chance):
                try:
                    result = table.do(action)
                except Refused:
                    assert table.snapshot() == (revision, before)
                    continue
                done += 1
                with Table(tmp_path / "b.petard") as twin:
                    assert twin.scene == before
                    again = twin.do(action)
                assert (again.scene, again.events) == (result.scene, result.events)
                assert (
                    build(scene_file.parse(scene_file.dump(result.scene).encode())) == result.scene
                )
                assert table.undo().scene == before
                assert table.redo().scene == result.scene
                assert list(table.undo().scene.structures) == list(before.structures)
                break
    assert done, "no attempt at this action was ever accepted"
