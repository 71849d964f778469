"""Seeded nonsense in odds and simulate: an answer or a refusal, and never a traceback."""

import os
import random
import shlex

import click
import pytest

from petard.cli import cli
from petard.demo import SIEGE
from tests.cli.test_fuzz import WORDS

ROUNDS = int(os.environ.get("PETARD_FUZZ", 1))
RANGES = "1..3 3..1 0..2 -1..1 1..9:4 1..2:0 1..99999999999 1..2d6 4..8".split()  # noqa: SIM905
SOUND = {
    "roll": ["4d6kh3", "0", "2dF*3", "d4!", "d2-d2", "0d6", "3d6cs>=9"],
    "demolish": ["brick 30 --bonus 20", "'oak ruin=7' --bonus 0", "cloth 70 --bonus 40 --hits 3"],
    "penetrate": ["2d8LSD 5LSR 20TSR", "0 0XSR", "d4-2 1MSR 3TSR --hits 2", "d4! 5TSR"],
    "wound": ["2d6 --score 5", "0 --score 1", "d4 --score 2 --crit --proof --threshold 1"],
    "dying": ["--score 6 --die 4", "--score 19 --die 6", "--score 1 --die 4 --spent 1"],
    "collapse": ["--points 40", "--points 0 --rounds 2", "--points 50 --sealed --diggers 0"],
    "attack": ["t.petard trebuchet --at 50,32", "t.petard ram portcullis", "t.petard petard maren"],
    "simulate": ["t.petard trebuchet --at 50,32", "t.petard --wait 1h", "t.petard ballista maren"],
}
SETTINGS = """
    resistance.rating=original stress.marks.minor=0 stress.marks.major=0..2 stress.critical=once
    stress.marks_from=stress stress.campaign=light ruin.d20=per-section collapse.quiet_after=1
    collapse.degrees.4.every=0 collapse.degrees.4.fails_after=none collapse.degrees.5.fails_after=0
    collapse.degrees.4.fails_after=d4! collapse.weights.medium.labor=1 collapse.enabled=no
    collapse.weights.medium.air_hours=0 collapse.weights.medium.debris=0
    stress.counters.success=0,0 stress.counters.failure=1,1 stress.counters.miff=0,0
""".split()  # noqa: SIM905


def mangled(name, chance):
    """A sound question with a few options added, since pure nonsense is refused at the door."""
    path = [name] if name == "simulate" else ["odds", name]
    command = cli
    for word in path:
        command = command.get_command(click.Context(command), word)
    words = shlex.split(chance.choice(SOUND[name]))
    if chance.random() < 0.2:
        words[chance.randrange(len(words))] = chance.choice(WORDS + RANGES)
    words += ["--trials", "20"] * (name == "simulate" or chance.random() < 0.2)
    words += chance.choice([[], ["--json"], ["--csv"]])
    options = [each for each in command.params if isinstance(each, click.Option)]
    for option in chance.sample(options, chance.choice([0, 1, 1, 2])):
        likely = SETTINGS if option.name == "settings" else ["0", "1", "2", "7", *RANGES]
        words += [option.opts[0]]
        words += [chance.choice(chance.choice([likely, likely, WORDS]))] * (not option.is_flag)
    return [*path, *words]


@pytest.mark.parametrize("name", SOUND)
def test_a_mangled_question_is_answered_or_refused(petard, name):
    chance = random.Random(ROUNDS)
    petard(["new", "t.petard", "--from", str(SIEGE), "--seed", "1"])
    assert {petard.run(mangled(name, chance)).exit_code for _ in range(20 * ROUNDS)} == {0, 2}
