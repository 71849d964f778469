"""A sweep's main findings, in a sentence or two."""

from collections.abc import Mapping

from petard.odds.certainty import Number
from petard.odds.report.contents import Axis, Point
from petard.parsing.words import listed

_DEFENDERS = "target", "structure", "layer"
"""The axes that a headline puts after "against"."""


def headline(
    axes: list[Axis],
    values: Mapping[Point, Number | None],
    texts: Mapping[Point, str],
    are_chances: bool,
    are_hits: bool,
) -> str:
    """Return where a figure is highest and lowest, and where a chance crosses a half."""

    def place(point: Point) -> str:
        parts = [
            str(value) if axis.named else f"{axis.name} {value}"
            for axis, value in zip(axes, point, strict=True)
        ]
        defends = [axis.named and axis.name.endswith(_DEFENDERS) for axis in axes]
        if sorted(defends) == [False, True]:
            return " against ".join(parts[::-1] if defends[0] else parts)
        return listed(parts)

    def extreme(label: str, value: float) -> str:
        first, *others = (point for point in known if known[point] == value)
        more = f" (and {len(others):,} more)" * bool(others)
        return f"{label}: {texts[first]}, for {place(first)}{more}."

    # Rounded, so that values that differ only by floating-point error still tie.
    known = {point: round(float(n), 12) for point, n in values.items() if n is not None}
    found = []
    if len(set(known.values())) == 1 and len(known) == len(values):
        found.append(f"It is {next(iter(texts.values()))} throughout.")
    elif known:
        low, high = min(known.values()), max(known.values())
        ends = {"Fewest hits": low, "Most": high} if are_hits else {"Highest": high, "Lowest": low}
        found += [extreme(*end) for end in list(ends.items())[: 1 + (low < high)]]
    if are_chances and len(axes) == 1 and not axes[0].named and len(known) == len(values):
        likely = [chance >= 0.5 for chance in known.values()]
        crossings = [n for n in range(1, len(likely)) if likely[n] != likely[n - 1]]
        if len(crossings) == 1:
            side = "at least" if likely[-1] else "under"
            found.append(f"From {place(list(known)[crossings[0]])} on it is {side} 50%.")
    missing = [texts[point] for point in values if point not in known]
    found += [
        f"{text.capitalize()} in {missing.count(text):,} of {len(values):,} cases."
        for text in dict.fromkeys(missing)
        if text not in ("?", "–")
    ]
    return " ".join(found)
