"""The queue of consequences, which runs steps and everything that follows from them."""

from collections import deque

from petard.parsing.refusals import Refused
from petard.scene.play import Play
from petard.scene.resolution.explosions import set_off
from petard.scene.resolution.fire import fill_rooms
from petard.scene.resolution.steps import CaughtFire, SetOff, Step

MOST_EVENTS = 200_000


def resolve(play: Play, *steps: Step) -> None:
    """Run steps in order, each with all that follows from it. Explosions wait for their turn."""
    queue, shortcuts = deque(steps), play.shortcuts
    while queue:
        step = queue.popleft()
        # `SetOff` and `CaughtFire` have no `run`, since that would make imports circular.
        if shortcut := shortcuts.get(type(step)):
            following = shortcut(play, step)
        elif type(step) is SetOff:
            following, blasts = set_off(play, step.names)
            queue += blasts
        elif type(step) is CaughtFire:
            following = fill_rooms(play, step.names)
        else:
            following = step.run(play)
        if not following:
            continue
        queue.extendleft(reversed(following))
        if len(play.events) > MOST_EVENTS:
            raise Refused(f"over {MOST_EVENTS:,} things would happen at once. Do it in parts.")
