"""The odds of an attack on a scene, from typed values that may hold ranges and choices."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from petard.odds.answers import Answer
from petard.odds.attacks import attack_odds
from petard.odds.certainty import USUAL, Method
from petard.odds.simulation import simulate
from petard.odds.sweeps import Sweep, answer_or_sweep, require_sweep
from petard.parsing.messages import Key
from petard.parsing.refusals import at
from petard.parsing.values import Name, fields, keyed, read
from petard.scene.actions.attack import Attack
from petard.scene.scene import Scene

REPEATING = "hits", "every", "wait"
"""The keys that turn a question into a simulation."""


def answer_on(
    scene: Scene,
    raw: Mapping[str, object],
    method: Method = USUAL,
    figure: str | None = None,
    workers: int | None = None,
) -> Answer | Sweep:
    """Return an attack's odds, or a sweep of them. With `hits`, `every` or `wait` it simulates."""

    def prepare(point: dict[str, Any]) -> Callable[[Method], Answer]:
        typed = {key: value for key, value in point.items() if key not in REPEATING}
        if len(typed) == len(point):
            return partial(attack_odds, scene, read(Attack, typed))
        with at(Key("hits")):
            hits = read(int, point.get("hits", 1))
        every, wait = (read(Name | None, point.get(key)) for key in ("every", "wait"))
        action = read(Attack, typed) if typed else None
        return partial(simulate, scene, action, hits, every, wait, workers=workers)

    values = keyed(raw, [*fields(Attack), *REPEATING])
    return answer_or_sweep(Attack, values, prepare, method, figure, scene)


def sweep_on(
    scene: Scene,
    /,
    *,
    exact: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    figure: str | None = None,
    workers: int | None = None,
    **values: object,
) -> Sweep:
    """Return an attack's odds at each point of one or two ranges or lists of choices."""
    return require_sweep(answer_on(scene, values, Method(exact, trials, seed), figure, workers))
