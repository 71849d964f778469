import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "game", ["ruin", "resistance", "collapse", "stress", "objects", "buildings"]
)
def test_a_rule_set_loads_no_other_and_no_scene(game):
    code = f"import sys, petard.rules.{game}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True
    ).stdout.split()
    rules = {name.split(".")[2] for name in loaded if name.startswith("petard.rules.")}
    assert rules - {"common", "damage_text"} == {game}
    assert not {"petard.scene", "numpy", "click"} & set(loaded)
