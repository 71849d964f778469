"""The rules written a second time, from their pages, for icepool. Nothing here imports Petard.

The tests compare answers with these programs, and the benchmark times them. States are whole
numbers and each state's moves are worked out once, as an expert would have it.
"""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

import icepool
from icepool import Die, d

TIERS = {"T": 0, "L": 1, "M": 2, "H": 3, "X": 4}


class Program(NamedTuple):
    start: int
    blow: Die
    move: object
    done: object


def by_hit(program, hits):
    start, blow, move, done = program
    moves = cache(lambda state: blow.map(lambda rolled: move(state, rolled), star=False))
    state, chances = Die([start]), []
    for _ in range(hits):
        state = state.map(moves, star=False)
        chances.append(Fraction(sum(n for s, n in state.items() if done(s)), state.denominator()))
    return chances


def demolish(durabilities, bonus, spill=True):
    """Each structure's Ruin is one octal digit."""

    def ruin_from(face, durability):
        total = (25 if face == 20 else face) + bonus
        return 0 if face == 1 or total < durability else 1 + (total - durability) // 5

    def move(state, ruins):
        spare = front = None
        for place, durability in enumerate(durabilities):
            ruin = state >> 3 * place & 7
            if ruin == 7:
                continue
            if spare is None:
                spare = ruins[place]
            elif durability > front or not spill:
                break
            taken = min(spare, 7 - ruin)
            state, spare, front = state + (taken << 3 * place), spare - taken, durability
            if not spare:
                break
        return state

    blow = d(20).map(lambda face: tuple(ruin_from(face, each) for each in durabilities))
    return Program(0, blow, move, lambda state: state >> 3 * len(durabilities) - 3 == 7)


def penetrate(damage, tier, layers, original=False):
    """`layers` are (rating, tier). What is left of each takes ten bits, the innermost highest."""
    layers = [(10 * place, rating, TIERS[name]) for place, (rating, name) in enumerate(layers)]
    first, innermost = TIERS[tier], layers[-1][0]

    def move(state, points):
        size = first
        for shift, rating, level in layers:
            left = state >> shift & 1023
            if not left:
                continue
            points, size = (points << size) >> level, level
            against = rating if original and level else left
            worn = 0 if 2 * points < against else max(1, points // against)
            state -= min(left, worn if level else points) << shift
            points -= against
            if points <= 0:
                break
        return state if state >> innermost else 0

    start = sum(rating << shift for shift, rating, _ in layers)
    return Program(start, damage, move, lambda state: not state >> innermost)


def critical_stress(count, sides, depth=12):
    """The Stress of critical dice. Rerolls stop at `depth`, which is as near as icepool gets."""

    def rerolled(size, depth):
        size = min(size + 2, 12)
        further = 1 + rerolled(size, depth - 1) if depth else 0
        return (d(size) == size).if_else(further, 0)

    bonus = 1 + rerolled(sides, depth)
    # The face and its bonus Stress, in one number.
    die = d(sides).map({sides: sides + 1000 * bonus})
    return (count @ die).map(lambda both: -(-(both % 1000) // 5) + both // 1000)


def wound(stress, score, threshold, shift=0):
    """The state is 32 × Marks + the track. `shift` is +1 for a Bane and −1 for a Proof."""

    def move(state, dealt):
        marks, track = divmod(state, 32)
        excess = track + dealt - score
        if marks >= threshold or excess <= 0:
            return state if marks >= threshold else state + dealt
        level = min(3, (1 if excess <= 2 else 2 if excess <= 5 else 3) + shift)
        return 32 * min(threshold, marks + (0, 1, 3, 3)[level])

    return Program(0, stress, move, lambda state: state >= 32 * threshold)


def dying(score, die, spent=0):
    """The state is 10 × Hope + Dread, or 1 for stabilized and 0 for dead."""

    def steps(face):
        if face in (score, 20):
            return (-1, 1) if face == score else (1, -1)
        return (-1, -1) if face <= spent else (-1, 0) if face < score else (0, -1)

    def move(state, step):
        if state < 2:
            return state
        hope, dread = min(die, state // 10 + step[0]), min(die, state % 10 + step[1])
        return 1 if hope == 1 else 0 if dread == 1 else 10 * hope + dread

    return Program(11 * die, d(20).map(steps), move, lambda state: state < 2)


def stabilized(program):
    moves = cache(lambda s: program.blow.map(lambda step: program.move(s, step), star=False))
    return Die([program.start]).map(moves, star=False, repeat="inf").probability(1)


DEGREES = {
    2: (3, d(6) + 2, 2, 6 @ d(12)),
    3: (4, d(4), 3, 3 @ d(6) + 2),
    4: (6, Die([1]), 4, d(4) + 1),
}


def getaway(degree, rounds, dex=7, strength=6):
    """The chances of being struck, pinned and buried, for one who needs `rounds` to leave."""
    first, every, chance, lasts = DEGREES[degree]
    save = (2 @ d(12)).map(lambda total: 0 if total <= dex else 1 if total < dex + 10 else 2)

    @cache
    def turn(state, opening):
        check, to_go, held, wait, worst = state
        if not to_go:
            return state

        def after(strikes, saved, interval, frees):
            hit = saved if strikes else 0
            pinned, seen = held or hit == 2, max(worst, hit)
            if not pinned:
                if to_go == 1:
                    return 0, 0, False, 0, seen
                return interval - 1, to_go - 1, False, max(0, wait - 1), seen
            if wait:
                return interval - 1, to_go, True, wait - 1, seen
            return interval - 1, to_go, not frees, 11, seen

        if check:
            return icepool.map(after, False, 0, check, d(20) <= strength)
        strikes = d(6) <= (first if opening else chance)
        return icepool.map(after, strikes, save, every, d(20) <= strength)

    state, struck, pinned, buried = Die([(0, rounds, False, 0, 0)]), 0, 0, 0
    for now in range(1, lasts.max_outcome() + 1):
        state = state.map(lambda each, now=now: turn(each, now == 1), star=False)
        # The zone fails as the next round starts.
        if last := lasts.probability(now):
            worst = state.marginals[4]
            struck += last * worst.probability(">=", 1)
            pinned += last * worst.probability(2)
            buried += last * state.marginals[1].probability(">", 0)
    return struck, pinned, buried
