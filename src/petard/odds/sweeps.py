"""One question over a range of numbers, or over a grid of two ranges."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from petard.errors import Refused
from petard.odds.answers import Answer
from petard.odds.certainty import USUAL, Certainty, Method, Number, least_sure
from petard.odds.questions import of, question, rules_from
from petard.reading import bare, fields, keyed, read
from petard.scene.rulings import Dying, Roll, Ruling
from petard.scene.scene import RULES, Rules
from petard.words import counted, find, listed, quoted

MOST_POINTS = 2500
AMOUNTS = ("mean", "median", "spread", "mean_stress")
"""The figures that are not chances."""

# A minus after dice, as in 2d6-1..3, is a subtraction.
_RANGE = re.compile(r"((?<![\w)])-)?(\d{1,13})\s*\.\.\s*(-?\d{1,13})(?:(?:\.\.|:)(\d{1,13}))?")


class Axis(Struct, frozen=True):
    name: str
    values: Sequence[int]


class Sweep(Struct, frozen=True):
    """An answer for each point, the last axis changing fastest. `figure` is the one to show."""

    axes: list[Axis]
    answers: dict[tuple[int, ...], Answer]
    figure: str
    title: str

    @property
    def certainty(self) -> Certainty:
        return least_sure(answer.certainty for answer in self.answers.values())

    def shown(self) -> dict[tuple[int, ...], Number | None]:
        return {point: answer.figures()[self.figure] for point, answer in self.answers.items()}

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each point, as `pandas.DataFrame` takes them."""
        return [
            self._named(point)
            | answer.figures()
            | {"method": answer.certainty.method, "margin": answer.certainty.margin}
            for point, answer in self.answers.items()
        ]

    def data(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "axes": {axis.name: list(axis.values) for axis in self.axes},
            "points": [
                {"at": self._named(point), **answer.data()}
                for point, answer in self.answers.items()
            ],
        }

    def _named(self, point: tuple[int, ...]) -> dict[str, Any]:
        return {axis.name: value for axis, value in zip(self.axes, point, strict=True)}

    def __str__(self) -> str:
        from petard.odds.text import report

        return report(self)

    def _repr_svg_(self) -> str:
        from petard.odds.charts import svg

        return svg(self)


def sweep(
    name: str,
    /,
    *,
    rules: Rules | Mapping[str, Any] = RULES,
    exact: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    figure: str | None = None,
    **values: object,
) -> Sweep:
    """Like `ask`, where one or two values are a `range` or hold one such as "5..15 LSR".

    >>> sweep("dying", score=range(6, 8), die=4).rows()[0]["stabilized"]
    0.1711...
    """
    found = answer(question(name), values, rules_from(rules), Method(exact, trials, seed), figure)
    if not isinstance(found, Sweep):
        raise Refused('give a range to sweep over, such as bonus=range(10, 41) or "5..15 LSR".')
    return found


def answer(
    kind: type[Ruling],
    raw: Mapping[str, object],
    rules: Rules = RULES,
    method: Method = USUAL,
    figure: str | None = None,
    build: Callable[[Any, dict[str, Any]], Any] = read,
) -> Answer | Sweep:
    """The odds of a question as it was typed: a sweep if it holds ranges."""
    values = keyed(raw, fields(kind))
    axes = list(_axes(kind, values))
    if not axes:
        if figure:
            raise Refused("--figure picks what a sweep shows. Give a range, such as 10..40.")
        single: Ruling = build(kind, values)
        return of(single, rules, method)
    size = math.prod(len(axis.values) for axis in axes)
    if len(axes) > 2:
        raise Refused(f"that is {len(axes)} ranges. Give one, or two for a grid.")
    if size > MOST_POINTS:
        raise Refused(
            f"that is {size:,} questions, and the limit is {MOST_POINTS:,}. "
            "Narrow a range, or give it a step, as in 10..100:5."
        )
    points = list(product(*(axis.values for axis in axes)))
    questions: list[Ruling] = [build(kind, _at(values, iter(point))) for point in points]
    # One seed for every point keeps a sampled curve smooth.
    each = replace(
        method, seed=method.some_seed(), effort=method.effort * max(0.1, min(1, 20 / size))
    )
    answers: dict[tuple[int, ...], Answer] = {}

    def progress(share: float) -> None:
        if method.progress:
            method.progress((len(answers) + share) / size)

    for point, ruling in zip(points, questions, strict=True):
        progress(0)
        answers[point] = of(ruling, rules, replace(each, progress=progress))
        known = answers[point].figures()
        figure = find(figure, known, "figure") if figure else next(iter(known))
    assert figure
    return Sweep(axes, answers, figure, _title(figure, questions, axes))


def _title(figure: str, questions: list[Ruling], axes: list[Axis]) -> str:
    first, title = questions[0], figure.replace("_", " ").capitalize()
    hits = {getattr(each, "hits", None) for each in questions} - {None}
    if figure in ("mean", "median") and hits:
        title += " hits needed"
    elif figure in ("mean", "median") and not isinstance(first, Roll):
        title += " Tests" if isinstance(first, Dying) else " round of failure"
    elif len(hits) == 1 and figure not in AMOUNTS:
        title += f" within {counted(hits.pop() or 1, 'hit')}"
    return f"{title}, by {listed(axis.name for axis in axes)}"


def _axes(kind: type[Ruling], values: Mapping[str, object]) -> Iterator[Axis]:
    for name, value in values.items():
        items = value if isinstance(value, list | tuple) else [value]
        for place, item in enumerate(items, 1):
            ranges = [item] if isinstance(item, range) else []
            ranges += map(_range, _RANGE.finditer(item)) if isinstance(item, str) else ()
            label = name if len(items) == 1 else f"{name.removesuffix('s')} {place}"
            for number, steps in enumerate(ranges, 1):
                choices = bare(fields(kind)[name].type)
                few = get_origin(choices) is Literal
                numbers = [n for n in get_args(choices) if n in steps] if few else steps
                if not numbers:
                    raise Refused(f"{name}: that range holds no value that it can take.")
                yield Axis(f"{label} {number}" if len(ranges) > 1 else label, numbers)


def _range(found: re.Match[str]) -> range:
    first, last, step = int((found[1] or "") + found[2]), int(found[3]), int(found[4] or 1)
    if not step:
        raise Refused(f"{quoted(found[0])} has a step of 0.")
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _at(value: Any, point: Iterator[int]) -> Any:
    """The values with each range replaced by its number, in the order that `_axes` found them."""
    if isinstance(value, dict):
        return {name: _at(each, point) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_at(each, point) for each in value]
    if isinstance(value, str):
        return _RANGE.sub(lambda _: str(next(point)), value)
    return next(point) if isinstance(value, range) else value
