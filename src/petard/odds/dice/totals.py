"""The weight of every total of a dice expression."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from petard.dice.expression import OPERATIONS, Pool, Term
from petard.odds.dice import sums
from petard.odds.dice.kept import Hand, kept
from petard.odds.weights import NEGLIGIBLE, Weights, certain, mixture, paired
from petard.odds.work import Work

Worth = Callable[[int], int]
"""What a face adds to the total: its number, or 1 if it is a success."""
Faces = tuple[int, tuple[int, ...]]
"""A total, and the size of each kept die that shows its maximum."""


def totals(term: Term, work: Work, rough: bool = False) -> Weights[int]:
    """Return the weight of each total. `rough` weights are rounded down, which is faster."""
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
    """Return the weight of each total with its `Roll.maxima`, which critical dice need."""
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
    if pool.explode and pool.cuts:
        return mixture(
            (ways, kept(hand, pool.kept(sum(count for _, count in hand)), worth, work))
            for ways, hand in _hands(pool, work)
        )
    if pool.explode:
        return _exploding(pool, worth, work, rough)
    if pool.cuts and len(places := pool.kept(pool.count)) < pool.count:
        return kept([(_clamped(pool, _rerolled(pool)), pool.count)], places, worth, work)
    repeated = sums.roughly_repeated if rough else sums.repeated
    return repeated(_valued(pool, worth, _rerolled(pool)), pool.count, work)


def _exploding(pool: Pool, worth: Worth, work: Work, rough: bool) -> Weights[int]:
    """Return the weight of each total of a pool that explodes, and keeps all of its dice."""
    valued = partial(_valued, pool, worth)

    def exactly(count: int) -> Weights[int]:
        """Return the sum of exploding dice: `count` faces that stop, and any that explode."""
        stops, explodes = map(valued, _split(pool, _fair(pool)))
        runs, parts = certain(0), []
        for explosions in range(_depth(pool, count, work) + 1):
            parts.append((math.comb(explosions + count - 1, explosions), runs))
            runs = sums.added(runs, explodes, work)
            sums.spend_on_list(len(runs.of) * explosions // 8 + 1, runs.total.bit_length(), 1, work)
        return sums.added(sums.repeated(stops, count, work), mixture(parts), work)

    def roughly() -> Weights[int]:
        """Return one exploding die, roughly. Each pass doubles the explosions allowed for."""
        die, runs = map(valued, _split(pool, _fair(pool)))
        for doubling in range(_depth(pool, pool.count, work).bit_length()):
            runs = sums.roughly_added(runs, runs, work) if doubling else runs
            die = mixture([(1, die), (1, sums.roughly_added(die, runs, work))])
        return die

    if not (pool.reroll or pool.explode_once or rough):
        return exactly(pool.count)
    stops, explodes = map(valued, _split(pool, _rerolled(pool)))
    further = valued(_fair(pool)) if pool.explode_once else roughly() if rough else exactly(1)
    add = sums.roughly_added if rough else sums.added
    repeated = sums.roughly_repeated if rough else sums.repeated
    return repeated(mixture([(1, stops), (1, add(explodes, further, work))]), pool.count, work)


def _hands(pool: Pool, work: Work) -> Iterator[tuple[int, Hand]]:
    """Yield each set of dice that explosions can leave, after the number of ways to get it."""
    count, first, fair = pool.count, _rerolled(pool), _fair(pool)
    stops, explodes = (_clamped(pool, die) for die in _split(pool, fair))
    if not (pool.reroll or pool.explode_once):
        for explosions in range(_depth(pool, count, work) + 1):
            orders = math.comb(explosions + count - 1, explosions)
            yield orders, [(stops, count), (explodes, explosions)]
        return
    first_stops, first_explodes = (_clamped(pool, die) for die in _split(pool, first))
    for exploded in range(count + 1):
        if (exploded and not first_explodes.of) or (exploded < count and not first_stops.of):
            continue
        ways = math.comb(count, exploded)
        hand = [(first_stops, count - exploded), (first_explodes, exploded)]
        if pool.explode_once or not exploded:
            yield ways, [*hand, (_clamped(pool, fair), exploded)]
            continue
        for explosions in range(_depth(pool, exploded, work) + 1):
            orders = math.comb(explosions + exploded - 1, explosions)
            yield ways * orders, [*hand, (stops, exploded), (explodes, explosions)]


def _depth(pool: Pool, count: int, work: Work) -> int:
    """Return the number of explosions of `count` dice beyond which the chance is negligible."""
    if pool.explode_once:
        return 0
    chance = len(pool.explode) / len(pool.faces)
    explosions, log_next = 0, count * math.log1p(-chance) + math.log(count * chance)
    while True:
        work.spend(1)
        # Later terms shrink by at least this ratio, so a geometric series bounds them.
        ratio = chance * (count + explosions + 1) / (explosions + 2)
        if ratio < 1 and log_next - math.log1p(-ratio) < math.log(NEGLIGIBLE):
            return explosions
        explosions, log_next = explosions + 1, log_next + math.log(ratio)


def _fair(pool: Pool) -> Weights[int]:
    return Weights(dict.fromkeys(pool.faces, 1), len(pool.faces))


def _rerolled(pool: Pool) -> Weights[int]:
    """Return one of the pool's dice, after rerolls. Dice from explosions are not rerolled."""
    sides, again = len(pool.faces), len(pool.reroll)
    if not again:
        return _fair(pool)
    if pool.reroll_once:
        faces = {face: again + sides * (face not in pool.reroll) for face in pool.faces}
        return Weights(faces, sides * sides).reduced()
    return Weights({face: 1 for face in pool.faces if face not in pool.reroll}, sides - again)


def _split(pool: Pool, die: Weights[int]) -> tuple[Weights[int], Weights[int]]:
    """Return the faces that stop, and the faces that explode."""
    return die.only(lambda face: face not in pool.explode), die.only(pool.explode.__contains__)


def _valued(pool: Pool, worth: Worth, die: Weights[int]) -> Weights[int]:
    """Return what one die adds to the total."""
    clamped = _clamped(pool, die)
    return clamped if worth is int else clamped.map(worth)


def _clamped(pool: Pool, die: Weights[int]) -> Weights[int]:
    return die if pool.floor is None and pool.cap is None else die.map(pool.clamp)
