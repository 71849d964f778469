"""The odds of a roll."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from petard.dice import parse
from petard.odds.answers import Answer
from petard.odds.certainty import Method, Number, share, short_by
from petard.odds.dice.totals import totals
from petard.odds.dice.trials import cost_of, sampled
from petard.odds.report.contents import Series
from petard.odds.report.numerals import number, stated
from petard.odds.weights import Weights
from petard.parsing.refusals import Refused

PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
MOST_CUMULATED = 100_000


class RollOdds(Answer, frozen=True, dict=True):
    """The chance of every total of a roll.

    >>> two = roll_odds("2d6", Method(exact=True))
    >>> two.mean, two.at_least(10), two.percentile(90)
    (Fraction(7, 1), Fraction(1, 6), 10)
    """

    dice: str
    weights: Weights[int]
    exact: bool = False
    least: int | None = None
    most: int | None = None
    """`least` and `most` bound the totals whose chance was asked for."""

    @cached_property
    def totals(self) -> list[int]:
        """Every possible total, lowest first."""
        return sorted(self.weights.of)

    @cached_property
    def distribution(self) -> dict[int, Number]:
        """The chance of each total."""
        return {total: self._share(self.weights.of[total]) for total in self.totals}

    @cached_property
    def mean(self) -> Number:
        """The mean of the listed totals. It is a Fraction only if none was left out."""
        return share(
            self._moment(1), self._cumulative[-1], self.exact and not self.certainty.left_out
        )

    @cached_property
    def spread(self) -> float:
        """The standard deviation."""
        listed = self._cumulative[-1]
        return math.sqrt((self._moment(2) * listed - self._moment(1) ** 2) / listed**2)

    def at_most(self, total: int) -> Number:
        """Return the chance of this total or less."""
        return self._share(self._cumulative[bisect_left(self.totals, total + 1)])

    def at_least(self, total: int) -> Number:
        """Return the chance of this total or more."""
        return self._share(self._cumulative[-1] - self._cumulative[bisect_left(self.totals, total)])

    def percentile(self, percent: float) -> int:
        """Return the lowest total that this percentage of rolls is at or under."""
        if not 0 <= percent <= 100:
            raise Refused("a percentile is from 0 to 100.")
        wanted = math.ceil(Fraction(str(percent)) * self.weights.total / 100)
        return self.totals[min(len(self.totals), bisect_left(self._cumulative, wanted, 1)) - 1]

    def facts(self) -> list[str]:
        low, median, high = map(self.percentile, (5, 50, 95))
        mean, spread = stated(self.mean, number), number(self.spread)
        facts = [
            f"{self.dice}: mean {mean}, spread {spread}, median {median}.",
            f"Nine rolls in ten, or more, give {low} to {high}.",
        ]
        if self.least is not None:
            facts.append(f"At least {self.least}: {stated(self.at_least(self.least))}.")
        if self.most is not None:
            facts.append(f"At most {self.most}: {stated(self.at_most(self.most))}.")
        if self.least is not None and self.most is not None:
            facts.append(f"From {self.least} to {self.most}: {stated(self._asked()['chance'])}.")
        return facts

    def figures(self) -> dict[str, Number | None]:
        return {
            **self._asked(),
            "mean": self.mean,
            "spread": self.spread,
            "median": self.percentile(50),
        }

    def series(self) -> list[Series]:
        return [Series(self.dice, "total", self.distribution, "spread")]

    def rows(self) -> Iterator[dict[str, Any]]:
        listed = self._cumulative[-1]
        for total, (under, up_to) in zip(self.totals, pairwise(self._cumulative), strict=True):
            yield {
                "total": total,
                "chance": self._share(up_to - under),
                "at_least": self._share(listed - under),
                "at_most": self._share(up_to),
            }

    def size(self) -> float:
        # The JSON has three numbers for each total, and a fraction is written in full.
        bits = self.weights.total.bit_length()
        return len(self.weights.of) * (3 + bits / (100 if self.exact else 1000))

    def _values(self) -> dict[str, Any]:
        percentiles = {each: self.percentile(each) for each in PERCENTILES}
        values = {"distribution": self.distribution, **self.figures(), "percentiles": percentiles}
        if len(self.totals) <= MOST_CUMULATED:
            rows = list(self.rows())
            for key in "at_least", "at_most":
                values[key] = {row["total"]: row[key] for row in rows}
        return values

    def _asked(self) -> dict[str, Number]:
        if self.least is None:
            return {} if self.most is None else {"chance": self.at_most(self.most)}
        low = bisect_left(self.totals, self.least)
        high = len(self.totals) if self.most is None else bisect_left(self.totals, self.most + 1)
        return {"chance": self._share(max(0, self._cumulative[high] - self._cumulative[low]))}

    @cached_property
    def _cumulative(self) -> list[int]:
        """The weight of all lower totals, for each total, and then the whole weight."""
        return [0, *accumulate(map(self.weights.of.__getitem__, self.totals))]

    def _moment(self, power: int) -> int:
        moment: int = sum(total**power * weight for total, weight in self.weights.of.items())
        return moment

    def _share(self, weight: int) -> Number:
        return share(weight, self.weights.total, self.exact)


def roll_odds(
    dice: str, method: Method, least: int | None = None, most: int | None = None
) -> RollOdds:
    """Return the odds of a roll, with the chance of a total from `least` to `most`."""
    term = parse(dice)

    def calculate(seconds: float, rough: bool) -> RollOdds:
        work = method.work(seconds)
        weights = totals(term, work, rough)
        if method.exact:
            # Bringing long fractions to lowest terms can cost more than finding them.
            work.spend(len(weights.of) * (2 + (weights.total.bit_length() / 250) ** 2))
        certainty = short_by(share(weights.missing, weights.total, method.exact))
        return RollOdds(dice, weights, method.exact, least, most, certainty=certainty)

    def sampled_odds() -> RollOdds:
        counts, certainty = sampled(lambda cup: cup.roll(dice, "").total, 1 + cost_of(dice), method)
        return RollOdds(dice, counts, False, least, most, certainty=certainty)

    return method.best(
        lambda: calculate(5 if method.exact else 0.3, False),
        lambda: calculate(4, True),
        sampled=sampled_odds,
    )
