"""Playing actions on a scene in memory."""

import shlex
import tomllib
from pathlib import Path

from petard import Dice, build
from petard.dice import Cup
from petard.narration import narrate
from petard.parsing.values import read
from petard.scene.play import Play

EXAMPLES = Path(__file__).with_name("examples.toml")


def words_in(line):
    """Split a command line at spaces outside quotes. A backslash stays, for Windows paths."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


class Game:
    def __init__(self, toml=None, seed=0):
        self.scene = build(tomllib.loads(toml or EXAMPLES.read_text()), Dice.seeded(seed))
        self.seed = seed

    def do(self, action, dice=""):
        """Run an action. If any dice are typed, they must be all of its open rolls."""
        self.cup = Cup(self.seed, dice)
        play = Play(self.scene, Dice(self.cup))
        read(type(action), action).perform(play)
        self.cup.finish()
        faces = [f for ask, roll in self.cup.rolls if ask.roller != "secret" for f in _faces(roll)]
        assert not dice or len(faces) == len(dice.split()), f"the program rolled some of {faces}"
        self.scene, self.events = play.scene, play.events
        self.text = "\n".join(line.text for line in narrate(play.events))
        return self

    @property
    def asked(self):
        return [ask.dice for ask, _ in self.cup.rolls if ask.roller != "secret"]

    def ruin(self, name):
        return self.scene.structures[name].strength.ruin

    def left(self, name):
        return self.scene.structures[name].strength.resistance.left

    def zone(self, name):
        return self.scene.zones[name].collapse

    def body(self, name):
        return self.scene.creatures[name].body

    def plight(self, name):
        return self.scene.creatures[name].plight

    def conditions(self, name):
        return self.scene.creatures[name].conditions


def _faces(roll):
    return [roll.verdict] if roll.verdict else [f for throw in roll.throws for f in throw.rolled]
