from pathlib import Path

import pytest

from petard import build
from petard.formats import scene as scene_file
from petard.parsing.values import read
from petard.scene.actions import Attack

CASE = Path(__file__).parents[1] / "cases" / "big-targets.toml"


@pytest.mark.parametrize(
    ("aim", "caught"),
    [
        ({"area": "100 ft line", "by": "mage", "at": "100,12.5"}, ["rat", "ogre", "giant"]),
        ({"area": "15 ft cone", "by": "mage", "at": "27.5,12.5"}, ["rat"]),
        ({"area": "15 ft cone", "origin": "12.5,12.5", "at": "27.5,12.5"}, []),
        ({"area": "15 ft cube from the caster", "by": "mage", "targets": "rat"}, ["rat"]),
        ({"area": "15-foot emanation", "by": "dragon"}, ["knight"]),
        ({"area": "15-foot emanation", "at": "50,70"}, ["knight"]),
        ({"area": "10-foot emanation", "by": "dragon"}, []),
    ],
)
def test_areas_catch_big_creatures_and_start_at_the_attackers_edge(aim, caught):
    scene = build(scene_file.parse(CASE.read_bytes()))
    reach = read(Attack, {"damage": "8d6", **aim}).resolve_targets(scene).reach
    assert [target.name for target in reach.targets] == caught
