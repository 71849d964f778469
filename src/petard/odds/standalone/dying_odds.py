"""The odds of a countdown."""

from collections.abc import Hashable
from functools import partial
from itertools import accumulate
from typing import Any

from petard import rulings
from petard.dice import Dice
from petard.odds.answers import Answer
from petard.odds.certainty import Method, Number, share, short_by
from petard.odds.dice.branches import Branches, RandomFaces
from petard.odds.dice.damage import D20
from petard.odds.dice.trials import sampled
from petard.odds.markov.findings import MOST_SHOWN, NEARLY_SURE, median
from petard.odds.markov.graph import Graph
from petard.odds.markov.stages import Stage
from petard.odds.report.contents import Series
from petard.odds.report.numerals import number, stated
from petard.rules import stress
from petard.scene.rules import Rules


class DyingOdds(Answer, frozen=True):
    """`by_test[n]` is the chance that it is decided by Test n + 1, either way."""

    stabilized: Number
    dead: Number
    by_test: list[Number]
    stabilized_by_test: list[Number]
    mean: float | None
    median: int | None
    never: bool

    def facts(self) -> list[str]:
        if self.never:
            return ["Never decided: with these counters the countdown does not end."]
        mean = "without end" if self.mean is None else number(self.mean)
        return [
            f"Stabilized: {stated(self.stabilized)}. Dead: {stated(self.dead)}.",
            f"Tests until it is decided: mean {mean}, median {self.median or 'too many to find'}.",
        ]

    def figures(self) -> dict[str, Number | None]:
        return {
            "stabilized": self.stabilized,
            "dead": self.dead,
            "mean": self.mean,
            "median": self.median,
        }

    def caption(self, figure: str) -> str:
        return f"{figure} number of tests" if figure in ("mean", "median") else figure

    def series(self) -> list[Series]:
        rows = self.rows()
        return [
            Series(f"{fate.title()} by", "Test", {row["test"]: row[fate] for row in rows}, "curve")
            for fate in ("stabilized", "dead")
            if not self.never
        ]

    def rows(self) -> list[dict[str, Any]]:
        both = enumerate(zip(self.stabilized_by_test, self.by_test, strict=True), 1)
        return [
            {"test": test, "stabilized": saved, "dead": abs(decided - saved)}
            for test, (saved, decided) in both
        ]


def dying_odds(ruling: rulings.Dying, rules: Rules, method: Method) -> DyingOdds:
    """Return the odds of each end of a countdown, and of how many Tests it takes."""
    character, tables = ruling.character(), rules.stress
    track = character.track("nerve")

    def shifted(result: stress.Result, dice: Dice) -> stress.Result:
        shift = stress.shift(result, track, ruling.volatility, dice)
        return shift.after if shift else result

    def test(state: stress.Countdown | str, result: stress.Result) -> tuple[Hashable, None]:
        """Return the countdown after a Test or, once it is decided, just its fate."""
        if isinstance(state, str):
            return state, None
        after = stress.count_down(state, result, tables)
        fate = stress.fate(after)
        return after if fate == "dying" else fate, None

    def decided(state: stress.Countdown | str) -> bool:
        return isinstance(state, str)

    def calculate() -> DyingOdds:
        work = method.work(2)
        results = D20.map(lambda face: stress.result_of(face, track))
        if ruling.volatility:
            results = results.then(lambda result: Branches(work).walk(partial(shifted, result)))
        graph = Graph([Stage(character.countdown, test)], decided, results, work, method.exact)
        ends, mean = graph.solve_to_end()
        by_test, stabilized = [], []
        for _ in range(MOST_SHOWN):
            by_test.append(graph.step())
            stabilized.append(graph.finished_as("stabilized"))
            if graph.curve[-1] >= NEARLY_SURE or not ends:
                break
        none = share(0, 1, method.exact)
        fates = ends.get("stabilized", none), ends.get("dead", none)
        exact = short_by(none)
        return DyingOdds(
            *fates, by_test, stabilized, mean, median(graph.curve), not ends, certainty=exact
        )

    def play(dice: Dice) -> tuple[bool, int]:
        answer = ruling.play(dice, rules).answer
        return answer["stabilized"], answer["tests"]

    def simulate() -> DyingOdds:
        pilot = Dice(RandomFaces(0))
        cost = 15 * max(play(pilot)[1] for _ in range(5))
        counts, certainty = sampled(play, cost, method)
        tests = range(1, max(test for _, test in counts.of) + 1)
        lived, died = (
            list(accumulate(counts.of.get((fate, test), 0) for test in tests))
            for fate in (True, False)
        )
        trials = counts.total
        by_test: list[Number] = [(a + b) / trials for a, b in zip(lived, died, strict=True)]
        mean = sum(test * count for (_, test), count in counts.of.items()) / trials
        fates = lived[-1] / trials, died[-1] / trials
        curve: list[Number] = [count / trials for count in lived]
        return DyingOdds(*fates, by_test, curve, mean, median(by_test), False, certainty=certainty)

    return method.best(calculate, sampled=simulate)
