"""The weight of every total of a dice expression."""

import math
from collections.abc import Callable, Iterator

from petard.dice.expression import OPERATIONS, Pool, Term
from petard.odds.dice import sums
from petard.odds.dice.kept import Hand, kept
from petard.odds.weights import NEGLIGIBLE, Weights, certain, mixture, paired
from petard.odds.work import Work

Worth = Callable[[int], int]
Faces = tuple[int, tuple[int, ...]]
"""A total, and the size of each kept die that shows its maximum."""


def totals(term: Term, work: Work, rough: bool = False) -> Weights[int]:
    """Exact weights, or `rough` ones that are short and leave out what is negligible."""
    if isinstance(term, int):
        return certain(term)
    if isinstance(term, Pool):
        return _pool(term, _worth(term), work, rough)
    add = sums.roughly_added if rough else sums.added
    result = totals(term.first, work, rough)
    for sign, part in term.rest:
        other = totals(part, work, rough)
        if sign in "+-":
            result = add(result, other if sign == "+" else other.map(int.__neg__), work)
        else:
            result = paired(result, other, OPERATIONS[sign], work)
    return result


def with_maxima(term: Term, work: Work) -> Weights[Faces]:
    """Totals together with `Roll.maxima`, which is all that critical dice need of the faces."""
    if isinstance(term, int):
        return certain((term, ()))
    if isinstance(term, Pool):
        sides, plain, counts = len(term.faces), _worth(term), term.successes
        # Maxima are counted in a digit of their own, under the total.
        base = term.count * (2 + _depth(term, 1, work) if term.explode else 1) + 1

        def worth(face: int) -> int:
            return plain(face) * base + (face == sides and (counts is None or face in counts))

        return _pool(term, worth, work, False).map(lambda n: (n // base, (sides,) * (n % base)))
    result = with_maxima(term.first, work)
    for sign, part in term.rest:
        result = paired(result, with_maxima(part, work), _joined(OPERATIONS[sign]), work)
    return result


def _joined(operation: Callable[[int, int], int]) -> Callable[[Faces, Faces], Faces]:
    return lambda one, other: (operation(one[0], other[0]), tuple(sorted(one[1] + other[1])))


def _worth(pool: Pool) -> Worth:
    successes = pool.successes
    return int if successes is None else lambda face: int(face in successes)


def _pool(pool: Pool, worth: Worth, work: Work, rough: bool) -> Weights[int]:
    if not pool.count:
        return certain(0)
    work.spend(len(pool.faces) * (1 if pool.explode or pool.reroll else 0.2))
    if pool.cuts and (pool.explode or len(pool.kept(pool.count)) < pool.count):
        return mixture(
            (ways, kept(hand, pool.kept(sum(count for _, count in hand)), worth, work))
            for ways, hand in _hands(pool, work)
        )

    def valued(die: Weights[int]) -> Weights[int]:
        clamped = _clamped(pool, die)
        return clamped if worth is int else clamped.map(worth)

    def run_on(count: int) -> Weights[int]:
        """Fair dice that explode without end: `count` that stop, and any number that did not."""
        stops, goes = map(valued, _split(pool, _fair(pool)))
        runs, parts = certain(0), []
        for blasts in range(_depth(pool, count, work) + 1):
            parts.append((math.comb(blasts + count - 1, blasts), runs))
            runs = sums.added(runs, goes, work)
            sums.pay_for_list(len(runs.of) * blasts // 8 + 1, runs.total.bit_length(), 1, work)
        return sums.added(sums.repeated(stops, count, work), mixture(parts), work)

    def roughly_run_on() -> Weights[int]:
        """One such die. Each pass doubles the number of explosions that are allowed for."""
        die, runs = map(valued, _split(pool, _fair(pool)))
        for doubling in range(_depth(pool, pool.count, work).bit_length()):
            runs = sums.roughly_added(runs, runs, work) if doubling else runs
            die = mixture([(1, die), (1, sums.roughly_added(die, runs, work))])
        return die

    repeated = sums.roughly_repeated if rough else sums.repeated
    if not pool.explode:
        return repeated(valued(_first(pool)), pool.count, work)
    if not (pool.reroll or pool.explode_once or rough):
        return run_on(pool.count)
    stops, goes = map(valued, _split(pool, _first(pool)))
    further = valued(_fair(pool)) if pool.explode_once else roughly_run_on() if rough else run_on(1)
    add = sums.roughly_added if rough else sums.added
    return repeated(mixture([(1, stops), (1, add(goes, further, work))]), pool.count, work)


def _hands(pool: Pool, work: Work) -> Iterator[tuple[int, Hand]]:
    """The sets of dice that explosions can leave on the table, and the ways to get each."""
    count, first, fair = pool.count, _first(pool), _fair(pool)
    if not pool.explode:
        yield 1, [(_clamped(pool, first), count)]
        return
    stops, goes = (_clamped(pool, die) for die in _split(pool, fair))
    if not (pool.reroll or pool.explode_once):
        for blasts in range(_depth(pool, count, work) + 1):
            yield math.comb(blasts + count - 1, blasts), [(stops, count), (goes, blasts)]
        return
    first_stops, first_goes = (_clamped(pool, die) for die in _split(pool, first))
    for went in range(count + 1):
        if (went and not first_goes.of) or (went < count and not first_stops.of):
            continue
        ways, hand = math.comb(count, went), [(first_stops, count - went), (first_goes, went)]
        if pool.explode_once or not went:
            yield ways, [*hand, (_clamped(pool, fair), went)]
            continue
        for blasts in range(_depth(pool, went, work) + 1):
            orders = math.comb(blasts + went - 1, blasts)
            yield ways * orders, [*hand, (stops, went), (goes, blasts)]


def _depth(pool: Pool, count: int, work: Work) -> int:
    """How many explosions `count` dice need, for more of them to be negligible."""
    if pool.explode_once:
        return 0
    chance = len(pool.explode) / len(pool.faces)
    blasts, log_next = 0, count * math.log1p(-chance) + math.log(count * chance)
    while True:
        work.spend(1)
        # Later terms shrink by at least this ratio, so a geometric series bounds them.
        ratio = chance * (count + blasts + 1) / (blasts + 2)
        if ratio < 1 and log_next - math.log1p(-ratio) < math.log(NEGLIGIBLE):
            return blasts
        blasts, log_next = blasts + 1, log_next + math.log(ratio)


def _fair(pool: Pool) -> Weights[int]:
    return Weights(dict.fromkeys(pool.faces, 1), len(pool.faces))


def _first(pool: Pool) -> Weights[int]:
    """One of the pool's own dice, after its rerolls. Dice from explosions get none."""
    sides, again = len(pool.faces), len(pool.reroll)
    if not again:
        return _fair(pool)
    if pool.reroll_once:
        faces = {face: again + sides * (face not in pool.reroll) for face in pool.faces}
        return Weights(faces, sides * sides).reduced()
    return Weights({face: 1 for face in pool.faces if face not in pool.reroll}, sides - again)


def _split(pool: Pool, die: Weights[int]) -> tuple[Weights[int], Weights[int]]:
    """The faces that stop, and those that explode."""
    return die.only(lambda face: face not in pool.explode), die.only(pool.explode.__contains__)


def _clamped(pool: Pool, die: Weights[int]) -> Weights[int]:
    return die if pool.floor is None and pool.cap is None else die.map(pool.clamp)
