"""The queue of consequences. Play and simulation run it whole, and exact odds step by step."""

from collections import deque
from collections.abc import Sequence

from petard.parsing.refusals import Refused
from petard.scene.play import Play
from petard.scene.resolution.explosions import set_off
from petard.scene.resolution.fire import fill_rooms
from petard.scene.resolution.steps import CaughtFire, SetOff, Step

MOST_EVENTS = 200_000


def resolve(play: Play, *steps: Step) -> None:
    """Run steps in order. All that follows from one comes before the next, unless it `waits`."""
    queue = deque(steps)
    while queue:
        if following := _run(queue.popleft(), play):
            queue.extendleft([step for step in reversed(following) if not step.waits])
            queue.extend([step for step in following if step.waits])
        if len(play.events) > MOST_EVENTS:
            raise Refused(f"over {MOST_EVENTS:,} things would happen at once. Do it in parts.")


def _run(step: Step, play: Play) -> Sequence[Step]:
    # These two lead back to the modules that raise them, so they are joined up here.
    if isinstance(step, SetOff):
        return set_off(play, step.names)
    if isinstance(step, CaughtFire):
        return fill_rooms(play, step.names)
    return step.run(play)
