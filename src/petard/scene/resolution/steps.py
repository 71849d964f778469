"""The queue of consequences. Play and simulation run it whole, and exact odds step by step."""

from collections import deque
from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct

from petard.scene.play import Play


class Step(Struct, frozen=True):
    """One thing that happens, and may set off others."""

    independent: ClassVar[bool] = False
    """Within one attack, no other step changes anything that this one reads or changes.

    Exact odds can then run it on the scene as it was. Any other step makes them sample.
    """

    def run(self, play: Play) -> Sequence["Step"]:
        """Change the scene, and return the steps that follow from that."""
        raise NotImplementedError


def resolve(play: Play, *steps: Step) -> None:
    """Run steps in order. All that follows from one comes before the next."""
    queue = deque(steps)
    while queue:
        queue.extendleft(reversed(queue.popleft().run(play)))
