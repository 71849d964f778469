"""One question over a range of numbers or a list of choices, or over a grid of two."""

import math
import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import nullcontext
from functools import cached_property
from itertools import product
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from petard.odds.answers import Answer
from petard.odds.certainty import USUAL, Certainty, Method, Number, least_certain
from petard.odds.choices import Choices, with_choices
from petard.odds.questions import odds_of, question
from petard.odds.report.contents import Axis, Point, SweepContents
from petard.odds.report.headline import headline
from petard.odds.report.numerals import number, percent, stated
from petard.odds.report.text import report
from petard.odds.scene.outcomes import MEDIAN_HITS, SceneOdds
from petard.odds.standalone.hit_odds import HitOdds
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import bare, fields, keyed, nested, read
from petard.parsing.words import find, fold, listed, quoted, spoken
from petard.rulings import Ruling, position_names
from petard.scene.rules import RULES, Rules
from petard.scene.scene import Scene

MOST_POINTS = 2500
AMOUNTS = ("mean", "median", "spread", "mean_stress")
"""The figures that are not chances."""
TARGET = "target"
"""What the figures call the thing that is attacked, where that differs from point to point."""

_MOST_NUMBERS = 2_500_000
_DEEPEST_SETTING = 5
_NARROW = "Narrow a range, or give it a step, as in 10..100:5."
_POSITIONS = {"at": "", "origin": "from "}
# A minus after dice, as in 2d6-1..3, is a subtraction.
_RANGE = re.compile(r"((?<![\w)])-)?(\d{1,13})\s*\.\.\s*(-?\d{1,13})(?:(?:\.\.|:)(\d{1,13}))?")


class Sweep(Struct, frozen=True, dict=True):
    """An answer for each point, the last axis changing fastest. `figure` is the one to show."""

    axes: list[Axis]
    answers: dict[Point, Answer]
    figure: str
    targets: dict[Point, str] = {}
    """The thing that is attacked at each point, if the sweep goes through several."""

    @property
    def certainty(self) -> Certainty:
        """The certainty of the least certain answer."""
        return least_certain(answer.certainty for answer in self.answers.values())

    @property
    def stand_in(self) -> bool:
        """Whether any answer depends on Petard's stand-ins for Collapse's tables."""
        return any(answer.stand_in for answer in self.answers.values())

    @property
    def is_of_one_hit(self) -> bool:
        """Whether each point counts the hits needed, and gives its chance for only the first."""
        answers = self.answers.values()
        return all(isinstance(each, HitOdds) and len(each.by_hit) == 1 for each in answers)

    @property
    def title(self) -> str:
        """The chosen figure's description, and the axes' names."""
        return f"{spoken(self.caption(self.figure))}, by {listed(axis.name for axis in self.axes)}"

    @property
    def headline(self) -> str:
        """Its main findings, in a sentence or two."""
        texts = {point: self._cell(self.figure, point) for point in self.answers}
        figure = self.figure
        return headline(
            self.axes, self.shown(), texts, self._is_chance(figure), self._counts_hits(figure)
        )

    @cached_property
    def figures(self) -> dict[str, dict[Point, Number | None]]:
        """Each figure's value at each point, or None where it has no value."""
        found = {point: self._figures_at(point) for point in self.answers}
        names = dict.fromkeys(name for figures in found.values() for name in figures)
        return {name: {point: each.get(name) for point, each in found.items()} for name in names}

    @property
    def columns(self) -> list[str]:
        """The five figures most worth showing. For a scene, those that vary the most."""
        if not isinstance(next(iter(self.answers.values())), SceneOdds):
            return list(self.figures)[:5]
        own = [name for name in self.figures if name.startswith(f"{TARGET} ")]
        # An untouched thing has no figures. That counts as 0, which would be wrong for "degree 0".
        known = {
            name: [n or 0 for n in each.values()]
            for name, each in self.figures.items()
            if not name.endswith(" degree 0") and self._is_chance(name)
            if name in own or not own
        }
        varied = sorted(known, key=lambda name: min(known[name]) - max(known[name]))
        # Whether the target falls comes first, unless it never does.
        chief = [name for name in known if name in own and name.endswith((" down", " breached"))]
        # Things that fare alike, such as a crew, need only one column between them.
        unlike: dict[object, str] = {}
        for name in *chief, *varied:
            if any(known[name]):
                unlike.setdefault((name.rpartition(" ")[2], *known[name]), name)
        return list(unlike.values())[:5] or varied[:1]

    def showing(self, figure: str) -> "Sweep":
        """Return the same sweep with another figure chosen. "hits" means the hits needed."""
        if fold(figure) in ("hits", "hitsneeded"):
            counts = [name for name in self.figures if self._counts_hits(name)]
            if not counts:
                raise Refused(
                    "this counts no hits. For a scene, simulate with ", Key("hits", 20), "."
                )
            subject = self.columns[0].rpartition(" ")[0]
            own = f"{subject} {MEDIAN_HITS}"
            figure = own if own in counts else counts[0]
        return replace(self, figure=find(figure, self.figures, "figure"))

    def caption(self, figure: str) -> str:
        """Return a figure's description."""
        captions = {answer.caption(figure) for answer in self.answers.values()}
        return captions.pop() if len(captions) == 1 else figure

    def shown(self) -> dict[Point, Number | None]:
        """Return the chosen figure's value at each point."""
        return self.figures[self.figure]

    def contents(self) -> SweepContents:
        """Return what its text and its chart show."""
        others = [name for name in self.columns if name != self.figure][:4]
        names = [*others, self.figure] if len(self.axes) == 1 else [self.figure]
        cells = {name: {point: self._cell(name, point) for point in self.answers} for name in names}
        chances = self._is_chance(self.figure)
        return SweepContents(self.title, self.headline, self.axes, self.shown(), chances, cells)

    def _figures_at(self, point: Point) -> dict[str, Number | None]:
        answer = self.answers[point]
        figures = answer.figures()
        if not (isinstance(answer, SceneOdds) and (target := self.targets.get(point))):
            return figures
        outcomes = [
            key for _, name, chances in answer.chances() if name == target for key in chances
        ]
        common = {f"{target} {key}": f"{TARGET} {key}" for key in [*outcomes, MEDIAN_HITS]}
        return {common.get(name, name): value for name, value in figures.items()}

    def _is_chance(self, figure: str) -> bool:
        return figure not in AMOUNTS and not figure.endswith(MEDIAN_HITS)

    def _counts_hits(self, figure: str) -> bool:
        of_hits = isinstance(next(iter(self.answers.values())), HitOdds)
        return figure in ("mean", "median") if of_hits else figure.endswith(MEDIAN_HITS)

    def _cell(self, name: str, point: Point) -> str:
        answer, value = self.answers[point], self.figures[name][point]
        if value is None and isinstance(answer, SceneOdds):
            if name.endswith(MEDIAN_HITS):
                return f"over {answer.hits}" if answer.hits > 1 else "?"
            # A creature is never breached, and a wall is never down.
            return "–" if name.startswith(f"{TARGET} ") and point in self.targets else "untouched"
        if value is None:
            return "never" if getattr(answer, "never", False) else "?"
        if name in ("mean", "median") and getattr(answer, "count_trials", None):
            return f"~{number(value)}"
        return stated(value, percent if self._is_chance(name) else number)

    def rows(self) -> list[dict[str, Any]]:
        """Return one flat record for each point, as `pandas.DataFrame` takes them."""
        return [
            self._named(point)
            | {name: values[point] for name, values in self.figures.items()}
            | {"method": answer.certainty.method, "margin": answer.certainty.margin}
            for point, answer in self.answers.items()
        ]

    def data(self) -> dict[str, Any]:
        """Return the plain data that `--json` prints."""
        return {
            "axes": {axis.name: list(axis.values) for axis in self.axes},
            "figure": self.figure,
            "headline": self.headline,
            "points": [
                {"at": self._named(point), **answer.data()}
                for point, answer in self.answers.items()
            ],
        }

    def _named(self, point: Point) -> dict[str, Any]:
        return {axis.name: value for axis, value in zip(self.axes, point, strict=True)}

    def __str__(self) -> str:
        return report(self)

    def _repr_svg_(self) -> str:
        from petard.odds.charts import svg  # matplotlib is slow to import.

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
    """Return `ask`'s answer at each point of one or two ranges, as a `range` or as "5..15 LSR".

    Named choices may stand for a range: as a mapping, as "rifle: 2d8 | laser: 3d10", or as the
    `Path` of a CSV file. The settings in `rules` may hold ranges and choices too.

    >>> sweep("dying", score=range(6, 8), die=4).rows()[0]["stabilized"]
    0.1711...
    """
    method = Method(exact, trials, seed)
    base, settings = (rules, None) if isinstance(rules, Rules) else (RULES, rules)
    return require_sweep(answer(question(name), values, base, method, figure, settings))


def require_sweep(found: Answer | Sweep) -> Sweep:
    """Return the answer if it is a sweep, and otherwise refuse it."""
    if not isinstance(found, Sweep):
        raise Refused('give a range to sweep over, such as range(10, 41), or choices, as "a | b".')
    return found


def answer(
    kind: type[Ruling],
    raw: Mapping[str, object],
    rules: Rules = RULES,
    method: Method = USUAL,
    figure: str | None = None,
    settings: Mapping[str, object] | None = None,
    settings_from: str = "rules",
) -> Answer | Sweep:
    """Return the odds of a question as it was typed, or a sweep if it holds ranges.

    `settings` change the rules, by nested or dotted keys, and may hold ranges too. The refusal of
    a setting starts with `settings_from`.
    """
    changes = dict(_dotted(settings or {}))

    def prepare(point: dict[str, Any]) -> Callable[[Method], Answer]:
        with at(settings_from):
            changed = nested({key: point[key] for key in changes})
            in_force = read(Rules, changed, rules) if changed else rules
        typed = {key: value for key, value in point.items() if key not in changes}
        ruling: Ruling = read(kind, typed)

        def solve(method: Method) -> Answer:
            # Only the points that have the same rules may share their work.
            shared: dict[Hashable, Any] = method.once(repr(changed), dict)
            return odds_of(ruling, in_force, replace(method, shared=shared))

        return solve

    values = keyed(raw, fields(kind))
    found = answer_or_sweep(kind, values | changes, prepare, method, figure)
    # With no number of hits given, the question is how many it takes.
    if isinstance(found, Sweep) and not figure and "hits" not in values and found.is_of_one_hit:
        return found.showing("hits")
    return found


def _dotted(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield each of some nested settings under its dotted key."""
    for key, value in settings.items():
        if isinstance(value, Mapping) and value and prefix.count(".") < _DEEPEST_SETTING:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def answer_or_sweep(
    kind: type[Struct],
    values: dict[str, Any],
    prepare: Callable[[dict[str, Any]], Callable[[Method], Answer]],
    method: Method = USUAL,
    figure: str | None = None,
    scene: Scene | None = None,
) -> Answer | Sweep:
    """Return one answer, or a sweep if the values hold ranges or choices.

    `prepare` checks one point's values, and returns the function that answers for that point.
    """
    values = with_choices(kind, values, scene)
    axes = list(_axes(kind, values))
    if not axes:
        if figure:
            raise Refused(Key("figure"), " picks what a sweep shows. Give a range, such as 10..40.")
        return prepare(values)(method)
    size = math.prod(len(axis.values) for axis in axes)
    if len(axes) > 2:
        raise Refused(f"that is {len(axes)} ranges or lists. Give one, or two for a grid.")
    if size > MOST_POINTS:
        raise Refused(f"that is {size:,} questions, and the limit is {MOST_POINTS:,}. {_NARROW}")
    questions = {}
    targets: dict[Point, str] = {}
    points: Iterator[Point] = product(*(axis.values for axis in axes))
    for point in points:
        picked: list[tuple[Choices, str]] = []
        coordinates = iter(point)
        typed = {key: _value_at(value, coordinates, picked) for key, value in values.items()}
        for choices, name in picked:
            typed |= choices.other_keys.get(name, {})
            targets |= {point: choices.targets[name]} if choices.targets else {}
        with at(listed(quoted(name) for _, name in picked)) if picked else nullcontext():
            questions[point] = prepare(typed)
    answers: dict[Point, Answer] = {}

    def progress(share: float) -> None:
        if method.progress:
            method.progress((len(answers) + share) / size)

    effort = method.effort * max(0.1, min(1, 20 / size))
    # One seed for every point keeps a sampled curve smooth.
    each = replace(method, seed=method.some_seed(), effort=effort, progress=progress, shared={})
    held = 0.0
    for point, solve in questions.items():
        progress(0)
        answers[point] = solve(each)
        held += answers[point].size()
        if held > _MOST_NUMBERS:
            raise Refused(f"those answers are too long to hold at once. {_NARROW}")
    found = Sweep(axes, answers, "", targets)
    if not found.columns:
        raise Refused("nothing is touched at any point of that range.")
    return found.showing(figure or found.columns[0])


def _axes(kind: type[Struct], values: Mapping[str, object]) -> Iterator[Axis]:
    """Yield an axis for each range and each list of choices in the values."""
    for name, value in values.items():
        if name in _POSITIONS and isinstance(value, str) and "," in value:
            x, y = value.split(",", 1)
            yield from _axes(kind, {f"{_POSITIONS[name]}x": x, f"{_POSITIONS[name]}y": y})
            continue
        items = value if isinstance(value, list | tuple) else [value]
        field = bare(fields(kind)[name].type) if name in fields(kind) else None
        allowed = get_args(field) if get_origin(field) is Literal else None
        labels = position_names([name.removesuffix("s")] * len(items))
        for place, item in enumerate(items):
            ranges = [item] if isinstance(item, range) else []
            ranges += map(_range, _RANGE.finditer(item)) if isinstance(item, str) else ()
            label = name if len(items) == 1 else labels[place]
            if isinstance(item, Choices):
                what = TARGET if item.targets else labels[place] if items is value else name
                yield Axis(what, list(item.values))
            for nth, steps in enumerate(ranges, 1):
                numbers = (
                    [n for n in allowed if type(n) is int and n in steps] if allowed else steps
                )
                if not numbers:
                    raise Refused("no number in that range is allowed here.", path=(Key(name),))
                yield Axis(f"{label} {nth}" if len(ranges) > 1 else label, numbers)


def _range(found: re.Match[str]) -> range:
    first, last, step = int((found[1] or "") + found[2]), int(found[3]), int(found[4] or 1)
    if not step:
        raise Refused(f"{quoted(found[0])} has a step of 0.")
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _value_at(value: Any, point: Iterator[Any], picked: list[tuple[Choices, str]]) -> Any:
    """Return a value at one point, whose coordinates are in the order that `_axes` found them.

    Each choice that it takes is added to `picked`.
    """
    if isinstance(value, list | tuple):
        items = []
        for each in value:
            item = _value_at(each, point, picked)
            items += each.items_of(picked[-1][1]) if isinstance(each, Choices) else [item]
        return items
    if isinstance(value, Choices):
        picked.append((value, next(point)))
        return value.values[picked[-1][1]]
    if isinstance(value, str):
        return _RANGE.sub(lambda _: str(next(point)), value)
    return next(point) if isinstance(value, range) else value
