"""A damage and destruction engine for tabletop RPGs.

>>> import petard
>>> 3 <= petard.roll("4d6kh3").total <= 18
True

Each rule set stands alone in `petard.rules`. `Table` and `actions` apply them together to a scene,
and `odds` works out their chances.
"""

import sys
from typing import TYPE_CHECKING

from petard.dice import Dice, Roll, RollNeeded, roll
from petard.lazy import on_first_use
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.printing import make_printable

if TYPE_CHECKING:
    from petard import actions, odds, rulings, table
    from petard.formats.options import MapOptions
    from petard.geometry.area import Area
    from petard.scene.document.building import build
    from petard.scene.scene import Scene
    from petard.table import Table
    from petard.table.exports import export

__all__ = [
    "Area",
    "Dice",
    "MapOptions",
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
    "rulings",
    "table",
]

make_printable(sys.stdout)

if not TYPE_CHECKING:
    __getattr__ = on_first_use(
        __name__,
        {
            "Area": "petard.geometry.area",
            "MapOptions": "petard.formats.options",
            "Scene": "petard.scene.scene",
            "Table": "petard.table",
            "actions": "petard.actions",
            "build": "petard.scene.document.building",
            "export": "petard.table.exports",
            "odds": "petard.odds",
            "rulings": "petard.rulings",
            "table": "petard.table",
        },
    )
