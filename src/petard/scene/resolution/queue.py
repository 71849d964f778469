"""The queue of consequences. Play and simulation run it whole, and exact odds step by step."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from petard.parsing.refusals import Refused
from petard.scene.play import Play
from petard.scene.resolution.explosions import set_off
from petard.scene.resolution.fire import fill_rooms
from petard.scene.resolution.steps import CaughtFire, SetOff, Step

MOST_EVENTS = 200_000

# These steps lead back to the modules that create them, so they cannot have their own `run`.
_RUN_HERE: dict[type, Callable[[Play, Any], Sequence[Step]]] = {
    SetOff: lambda play, step: set_off(play, step.names),
    CaughtFire: lambda play, step: fill_rooms(play, step.names),
}


def resolve(play: Play, *steps: Step) -> None:
    """Run steps in order. All that follows from one comes before the next, unless it `waits`."""
    queue, shortcuts = deque(steps), play.shortcuts
    while queue:
        step = queue.popleft()
        run = shortcuts.get(type(step)) or _RUN_HERE.get(type(step))
        following = run(play, step) if run else step.run(play)
        if not following:
            continue
        for later in following:
            if later.waits:
                queue.append(later)
        for later in reversed(following):
            if not later.waits:
                queue.appendleft(later)
        if len(play.events) > MOST_EVENTS:
            raise Refused(f"over {MOST_EVENTS:,} things would happen at once. Do it in parts.")
