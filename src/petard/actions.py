"""Everything a GM can do to a table: `from petard.actions import Attack, Next`."""

from petard.scene.actions import *  # noqa: F403
from petard.scene.actions import __all__ as __all__
