"""A damage and destruction engine for tabletop RPGs.

>>> import petard
>>> 3 <= petard.roll("4d6kh3").total <= 18
True

Each rule set stands alone in `petard.rules`. `Table` and `actions` play them together, and
`odds` answers questions about them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from petard.dice import Dice, Roll, RollNeeded, roll
from petard.parsing.refusals import Refused
from petard.parsing.values import read

if TYPE_CHECKING:
    from petard import actions, odds
    from petard.scene.document.building import build
    from petard.scene.scene import Scene
    from petard.table import Table
    from petard.table.exports import export

__all__ = [
    "Dice",
    "Refused",
    "Roll",
    "RollNeeded",
    "Scene",
    "Table",
    "actions",
    "build",
    "export",
    "odds",
    "read",
    "roll",
]

# Loaded on first use, so that someone who wants only dice or one rule set imports only that.
_HOMES = {
    "Scene": "petard.scene.scene",
    "build": "petard.scene.document.building",
    "Table": "petard.table",
    "export": "petard.table.exports",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("actions", "odds"):
            return import_module(f"petard.{name}")
        if name in _HOMES:
            return getattr(import_module(_HOMES[name]), name)
        raise AttributeError(f"module 'petard' has no attribute {name!r}")
