"""Seeded nonsense in every command: an answer or a refusal, and never a traceback."""

import os
import random
from pathlib import Path

import click
import pytest

from petard.cli import cli
from petard.demo import SIEGE
from tests.playing import EXAMPLES

ROUNDS = int(os.environ.get("PETARD_FUZZ", 1))
SLOW = {"serve", "demo", "export", "odds", "simulate", "completion"}
COMMANDS = [name for name in cli.list_commands(click.Context(cli)) if name not in SLOW]
WORDS = """
    ilse odo trooper autocart hall gatehouse castle bulkhead curtain-wall boulder fireball maren
    raider barracks portcullis trebuchet ilse:half odo:d8 out none rules scene creature zone wall
    0 1 -1 6 20 1e9 1e999 nan inf 99999999999999999999 2.5 2d6 d20! 1d6-9 4dF 5,5 60,30 -5,1e7 1,
    3LSR 0XSR 9MSD 10ft-cone 0ft-cube 1h phase 400days nerve fire oak passed crit precise
    hp=0 hp= =1 a.b.c=1 at=1,1 at=none zone=none state=dead state=away marks=9 points=50 failed=true
    kind=solid kind=door behind=castle armor=1LSR round=1e12 next_check=0 fails_in=0 buried=true
    countdown=none countdown.die=8 stress=nerve=1 collapse.degrees.1.every=0 ruin.hazards=none
    collapse.enabled=no open=true secret=true air_minutes=1 group=hall side=party line=1,1
    é 𝔡6 \x1b \udcff ' " : :: % {} [] <b> =1+1 . ..
""".split()  # noqa: SIM905


def nonsense(command, chance):
    options = [each for each in command.params if isinstance(each, click.Option)]
    options = [each for each in options if not each.name.startswith("ask")]
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    words = ["t.petard" if each.name == "file" else chance.choice(WORDS) for each in arguments]
    words += chance.sample(WORDS, chance.choice([0, 0, 0, 1]))
    for option in options:
        if option.required or chance.random() < 1 / len(options):
            words += [option.opts[0]] + [chance.choice(WORDS)] * (not option.is_flag)
    return [command.name, *words]


@pytest.mark.parametrize("source", [EXAMPLES, SIEGE], ids=["no map", "map"])
def test_commands_answer_or_refuse(petard, source):
    chance = random.Random(ROUNDS)
    petard(["new", "t.petard", "--from", str(source), "--seed", "1"])
    commands = [cli.get_command(click.Context(cli), name) for name in COMMANDS]
    statuses = {petard.run(nonsense(each, chance)).exit_code for each in commands * 10 * ROUNDS}
    assert statuses == {0, 2}
    assert petard.json("show t.petard")["round"] >= 0


def test_a_table_with_bytes_changed_answers_or_refuses(petard):
    chance = random.Random(ROUNDS)
    petard(["new", "good.petard", "--from", str(EXAMPLES), "--seed", "1"])
    petard("attack good.petard boulder castle ilse")
    good, statuses = Path("good.petard").read_bytes(), set()
    filled = [place for place, byte in enumerate(good) if byte]
    for _ in range(30 * ROUNDS):
        data = bytearray(good)
        for place in chance.sample(filled, 3):
            data[place] = chance.choice(b"\0\xff019az" + bytes([data[place] ^ 1]))
        Path("t.petard").write_bytes(data)
        for line in "show", "log", "undo", "next", "attack boulder castle ilse":
            name, *words = line.split()
            statuses.add(petard.run([name, "t.petard", *words]).exit_code)
    assert statuses == {0, 2}
