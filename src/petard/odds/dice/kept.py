"""Sums of the dice that are kept: the highest, the lowest, or some in between."""

import math
from collections.abc import Callable
from itertools import accumulate, repeat
from operator import add, mul, sub

from petard.odds.dice.sums import MOST_BITS, from_list, spend_on_list, unpacked
from petard.odds.weights import Weights, product_cost
from petard.odds.work import Work, check_size

Hand = list[tuple[Weights[int], int]]
"""Each kind of die, with how many of it there are."""


def kept(hand: Hand, places: range, worth: Callable[[int], int], work: Work) -> Weights[int]:
    """Return the weights of the sum of the dice at these places, counted from the lowest."""
    hand = [(die, count) for die, count in hand if count]
    if len(hand) == 1 and places and (places.start == 0 or places.stop == hand[0][1]):
        die, dice = hand[0]
        sign = 1 if places.stop == dice else -1
        if len(places) == 1:
            face = _last_in_order(die, dice, sorted(die.of)[::sign], work)
            return face if worth is int else face.map(worth)
        worths = [worth(face) for face in sorted(die.of)]
        if worths == sorted(worths):
            best = _highest(die.map(lambda face: sign * worth(face)), dice, len(places), work)
            return best if sign == 1 else best.map(int.__neg__)
    return _face_by_face(hand, places, worth, work)


def _last_in_order(die: Weights[int], count: int, faces: list[int], work: Work) -> Weights[int]:
    """Return the weights of the face that comes last in `faces`, of those that the dice show."""
    bits = count * math.log2(die.total)
    spend_on_list(len(faces), bits, 3, work)
    work.spend(len(faces) * product_cost(bits, bits / 2))
    none_later = [weight**count for weight in accumulate(map(die.of.__getitem__, faces))]
    weights = map(sub, none_later, [0, *none_later])
    return Weights(dict(zip(faces, weights, strict=True)), die.total**count)


def _highest(die: Weights[int], count: int, keep: int, work: Work) -> Weights[int]:
    """Return the weights of the sum of the highest `keep` dice.

    There is a case for each lowest face kept. The dice above it are a plain sum, and the other
    kept dice equal it.
    """
    lowest, highest = min(die.of), max(die.of)
    length, bits = keep * (highest - lowest) + 1, count * math.log2(die.total)
    spend_on_list(length, bits, len(die.of) * (keep / 2 + 1), work)
    work.spend(len(die.of) * keep * (3 + product_cost(bits, bits / 2)))
    weight_of = die.of.get
    changes = [
        (face, weight_of(face, 0) - weight_of(face - 1, 0))
        for face in range(lowest, highest + 2)
        if weight_of(face) != weight_of(face - 1)
    ]
    orders = [math.comb(count, above) for above in range(keep)]
    totals, below = [0] * length, 0
    for least in sorted(die.of):
        ways = _ways_to_tie(count - keep, keep, below, die.of[least])
        below += die.of[least]
        steps = [(face - least - 1, change) for face, change in changes if face > least + 1]
        sums: list[int] = []
        for above in reversed(range(keep)):
            higher = _with_die(sums, weight_of(least + 1, 0), steps) if sums and steps else []
            sums = [orders[above] * ways[keep - above - 1], *higher]
        start = keep * (least - lowest)
        totals[start : start + len(sums)] = map(add, totals[start:], sums)
    return from_list(keep * lowest, totals, die.total**count)


def _ways_to_tie(dropped: int, keep: int, below: int, tied: int) -> list[int]:
    """Return the ways for `dropped` + 1, + 2, … + `keep` dice to be at or under a face.

    At most `dropped` of them may be under it. `below` and `tied` are one die's weights.
    """
    ways, too_many, found = (below + tied) ** dropped, below ** (dropped + 1), []
    for more in range(1, keep + 1):
        ways = ways * (below + tied) - too_many
        too_many = too_many * tied * (dropped + more) // more
        found.append(ways)
    return found


def _with_die(sums: list[int], first: int, steps: list[tuple[int, int]]) -> list[int]:
    """Return the sums with one more die, given as its first weight and the changes to that."""
    result = (sums if first == 1 else [first * n for n in sums]) + [0] * (steps[-1][0] - 1)
    for offset, change in steps:
        there = result[offset : offset + len(sums)]
        result[offset : offset + len(sums)] = (
            map(sub, there, sums)
            if change == -1
            else map(add, there, map(mul, sums, repeat(change)))
        )
    return list(accumulate(result))


def _face_by_face(
    hand: Hand, places: range, worth: Callable[[int], int], work: Work
) -> Weights[int]:
    """Return the weights for any hand and places, by choosing how many dice show each face.

    The weights of the sums so far are packed into one integer.
    """
    dice = sum(count for _, count in hand)
    faces = sorted((face, kind) for kind, (die, _) in enumerate(hand) for face in die.of)
    start, stop = places.start, places.start + len(places)
    if dice - start < stop:
        faces, start, stop = faces[::-1], dice - stop, dice - start
    worths = [worth(face) for face, _ in faces] or [0]
    least = min(worths)
    bits = sum(count * math.log2(die.total) for die, count in hand)
    length = len(places) * (max(worths) - least) + 1
    spend_on_list(length, bits, 5, work)
    total = math.prod(die.total**count for die, count in hand)
    width = total.bit_length() // 8 + 1
    each = 1 + product_cost(4 * width * length, 60 + bits / 6)
    unseen = [sum(die.of.values()) for die, _ in hand]
    waiting, finished = {tuple(count for _, count in hand): 1}, 0
    for (face, kind), value in zip(faces, worths, strict=False):
        weight, shift = hand[kind][0].of[face], 8 * width * (value - least)
        unseen[kind] -= weight
        check_size(len(waiting) * length * bits, MOST_BITS)
        work.spend(each * sum(left[kind] + 1 for left in waiting))
        ahead: dict[tuple[int, ...], int] = {}
        for left, sums in waiting.items():
            place, most, complete = dice - sum(left), left[kind], 0
            first = max(place, start)
            for taken in range(0 if unseen[kind] else most, most + 1):
                rest = (*left[:kind], most - taken, *left[kind + 1 :])
                ways = math.comb(most, taken) * weight**taken
                if place + taken >= stop:
                    complete += ways * math.prod(map(pow, unseen, rest))
                else:
                    moved = sums * ways << shift * max(0, place + taken - first)
                    ahead[rest] = ahead.get(rest, 0) + moved
            finished += sums * complete << shift * max(0, stop - first)
        waiting = ahead
    return from_list(len(places) * least, unpacked(finished if faces else 1, width), total)
