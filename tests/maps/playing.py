"""Playing on a map without a table's file."""

from petard.dice import Dice
from petard.formats.importing import import_map
from petard.formats.options import MapOptions
from petard.geometry.lines import middle
from petard.parsing.values import read
from petard.scene.actions import ACTIONS
from petard.scene.play import Play
from tests.maps.builders import encoded, foundry

BOULDER = {"demolition": 30, "damage": "3d10", "type": "bludgeoning", "area": "30 ft diameter"}


def imported(document=None, **options):
    """By default the house: outside-a1 around room-f6 and room-l6, with door-1 between them."""
    return import_map(encoded(document or foundry()), read(MapOptions, options)).scene


def do(scene, action, /, faces=(), seed=1, **values):
    play = Play(scene, Dice.typed(*faces) if faces else Dice.seeded(seed))
    read(ACTIONS[action], values).perform(play)
    return play.scene


def with_creatures(scene, **creatures):
    entries = {name: {"hp": 50} | keys for name, keys in creatures.items()}
    return do(scene, "add", scene={"creatures": entries})


def section_at(scene, x, y):
    [name] = [name for name, line in scene.lines.items() if middle(line) == (x, y)]
    return name
