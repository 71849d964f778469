"""The base class of steps, and two steps that several modules create."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct

from petard.scene.play import Play


class Step(Struct, frozen=True):
    """One thing that happens, and may set off others."""

    independent: ClassVar[bool] = False
    """Whether no other step of the same attack changes anything that this step reads or changes.

    Exact odds can then run it on the scene as it was. Any other step makes them sample.
    """

    def run(self, play: Play) -> Sequence["Step"]:
        """Change the scene, and return the steps that follow from that."""
        raise NotImplementedError

    def matters(self, play: Play) -> bool:
        """Return whether the step could lead to any harm that an attack's odds report."""
        return True


class SetOff(Step, frozen=True):
    """Some structures that explode have been broken open or burnt, nearest first."""

    names: tuple[str, ...]


class CaughtFire(Step, frozen=True):
    """Some structures have just been set alight, which may set their rooms on fire."""

    names: tuple[str, ...]

    def matters(self, play: Play) -> bool:
        structures, border = play.scene.structures, play.relations.border
        zones = {zone for name in self.names for zone in structures[name].zones}
        return any(structures[name].explodes for zone in zones for name in border(zone))
