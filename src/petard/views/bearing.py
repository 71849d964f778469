"""What holds a zone up, and what it holds up in turn."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from petard.parsing.words import counted, listed
from petard.scene.relations import Relations
from petard.scene.scene import Scene

MOST_NAMED = 6


class Bearing(Struct, frozen=True):
    """How one zone is held up, and the zones that rest on it."""

    held_up_by: tuple[str, ...] = ()
    """The walls and pillars that bear it, or did until they gave way."""
    support_left: float | None = None
    """The share of its load that is still borne, or None if it cannot collapse."""
    given_way: tuple[str, ...] = ()
    """Its walls and pillars that are breached or razed."""
    rests_on: Mapping[str, float] = {}
    """The share of it that lies on each zone below."""
    bears: tuple[str, ...] = ()
    unlisted: int = 0
    """How many more walls a room with no map is assumed to have than the scene lists."""


def bearing_of(scene: Scene, name: str, relations: Relations, walls: bool = True) -> Bearing:
    """Return how a zone is held up now. Without `walls`, only the other zones are filled in."""
    below = {lower: float(share) for lower, share in relations.shares(name).items()}
    above = tuple(relations.resting_on(name))
    if not (walls and scene.can_collapse(name)):
        return Bearing(rests_on=below, bears=above)
    support = relations.support(name)
    times = {each: scene.structures[each].strength.times_given_way for each in support.parts}
    left = 1 - support.dropped(times) / support.whole
    unlisted = 0 if support.measured or scene.zones[name].deck else support.whole // 2 - len(times)
    given_way = tuple(filter(times.get, times))
    return Bearing(tuple(times), round(left, 3), given_way, below, above, unlisted)


def bearers(scene: Scene, bearing: Bearing) -> str:
    """Return a count of what holds a zone up, such as "4 walls and 1 support"."""
    kinds = Counter(scene.structures[each].kind for each in bearing.held_up_by)
    nouns = {"wall": kinds["wall"], "support": kinds["support"]}
    return listed(counted(count, noun) for noun, count in nouns.items() if count)


def in_words(scene: Scene, bearing: Bearing) -> Iterator[str]:
    """Yield the sentences that say how a zone is held up."""
    if bearing.held_up_by:
        held = bearing.held_up_by
        named = held if len(held) <= MOST_NAMED else [bearers(scene, bearing)]
        more = counted(bearing.unlisted, "wall that is", "walls that are") + " not listed"
        names = listed([*named, more] if bearing.unlisted else named)
        yield f"It is held up by {names}, and has {bearing.support_left:.0%} of its support left."
    if gone := bearing.given_way:
        yield f"Of those, {listed(gone)} {'have' if gone[1:] else 'has'} given way."
    if below := bearing.rests_on:
        shares = (n if share == 1 else f"{n} ({share:.0%})" for n, share in below.items())
        yield f"It rests on {listed(shares)}."
    if bearing.bears:
        yield f"It bears {listed(bearing.bears)}."
