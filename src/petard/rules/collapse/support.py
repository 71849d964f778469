"""What holds a room up, and the points when some of that gives way. This is Petard's own rule."""

from collections.abc import Mapping
from math import ceil
from typing import Literal

from msgspec import Struct

from petard.rules.collapse.points import total_points
from petard.rules.collapse.tables import RULES, Distance, Member, Rules, Technique
from petard.rules.collapse.zone import MOST_POINTS, POINTS_PER_DEGREE

FEWEST_WALLS = 4
"""A zone with no map counts as having at least this many walls."""
LEAST_WALLED = 1 / 3
"""A room on a map counts as having walls along at least this share of its edge."""
IN_FULL = 100
"""Weights are whole percentages, so that their sum is the same in any order."""
MOST_FROM_DOORS = 2 * POINTS_PER_DEGREE - 1

Limit = Literal["doors", "unsupported"]


class Loss(Struct, frozen=True):
    """The structures on a zone's border that give way in one event."""

    times: int = 0
    weights: tuple[tuple[Member, int], ...] = ()
    """The percentage at which the dice count, for each kind of structure."""
    load: int = 0
    """The load that is no longer borne, in the units of the zone's `Support`."""

    def plus(self, other: "Loss", rules: Rules = RULES) -> "Loss":
        """Return both losses as one. Doors' dice count once, however many give way."""
        if not (self.times and other.times):
            return self if self.times else other
        weights = dict(self.weights)
        for member, weight in other.weights:
            most = IN_FULL * (1 if member == "door" else rules.bearing.most_times)
            weights[member] = min(most, weights.get(member, 0) + weight)
        weighed = tuple(sorted(weights.items()))
        return Loss(self.times + other.times, weighed, self.load + other.load)


class Support(Struct, frozen=True):
    """How a zone's load is shared. A structure drops half of its share each time it gives way."""

    parts: Mapping[str, int]
    """Half of the load on each wall and pillar, which it drops in giving way once."""
    whole: int
    measured: bool
    """Whether the loads come from lengths on a map, and not from a count."""

    def loss(self, name: str, member: Member, times: int, rules: Rules = RULES) -> Loss:
        """Return the loss when one structure gives way once or twice."""
        part, weight = self.parts.get(name, 0), IN_FULL
        if self.measured and part:
            weight = min(IN_FULL, ceil(IN_FULL * rules.bearing.one_in * 2 * part / self.whole))
        once = Loss(1, ((member, weight),), part)
        return once if times == 1 else once.plus(once, rules)

    def dropped(self, times_given_way: Mapping[str, int]) -> int:
        """Return the load that is no longer borne."""
        return sum(part * times_given_way[name] for name, part in self.parts.items())


def counted_support(members: Mapping[str, Member]) -> Support:
    """Return the support of a zone with no map, whose walls and pillars share equally."""
    bearing = [name for name, member in members.items() if member != "door"]
    unlisted = max(0, FEWEST_WALLS - sum(member == "wall" for member in members.values()))
    return Support(dict.fromkeys(bearing, 1), 2 * (len(bearing) + unlisted), measured=False)


def deck_support(members: Mapping[str, Member], on_a_room: bool) -> Support:
    """Return the support of a bridge or deck, which stands on its supports alone.

    If it has no supports it stands on its walls, unless it lies on a room, where the walls are only
    parapets.
    """
    kind = "support" if on_a_room or "support" in members.values() else "wall"
    bearing = [name for name, member in members.items() if member == kind]
    return Support(dict.fromkeys(bearing, 1), 2 * max(1, len(bearing)), measured=False)


def measured_support(
    members: Mapping[str, Member], feet: Mapping[str, float], edge: float, rules: Rules = RULES
) -> Support:
    """Return the support of a room on a map, from each structure's length and that of its edge."""
    parts = {
        name: _inches(max(feet[name], rules.bearing.pillar_feet * (member == "support")))
        for name, member in members.items()
        if member != "door"
    }
    return Support(parts, 2 * max(sum(parts.values()), _inches(LEAST_WALLED * edge)), measured=True)


def weights_in_force(loss: Loss, support: Support) -> dict[Member, int]:
    """Return the percentage at which each kind's dice count. With no map they count once."""
    return {member: weight if support.measured else IN_FULL for member, weight in loss.weights}


def weighted_roll(roll: int, weight: int) -> int:
    """Return a percentage of a roll, rounded up. A zone takes the highest weighted roll."""
    return -(-roll * weight // IN_FULL)


class PointsContext(Struct, frozen=True):
    """Everything except the dice that decides a zone's points from one event."""

    loss: Loss
    had: int
    """The zone's points before the event."""
    dropped: int
    """The load that is no longer borne, this loss included."""
    whole: int
    technique: Technique | None = None
    distance: Distance | None = None

    def points(self, highest: int, area: int, rules: Rules = RULES) -> tuple[int, Limit | None]:
        """Return the points, and the limit that changed them, if one did.

        `highest` is the highest weighted roll for giving way, and `area` is the roll for a blast.
        Doors never take a zone past degree 1. Once half or more of its support is gone, a zone has
        at least that share of `MOST_POINTS`.
        """
        border = highest + max(0, self.loss.times - 1)
        points = total_points(border, area, self.technique, self.distance, rules)
        if self.loss.load:
            least = MOST_POINTS * self.dropped // self.whole - self.had
            if 2 * self.dropped >= self.whole and least > points:
                return least, "unsupported"
        elif self.had + points > MOST_FROM_DOORS and dict(self.loss.weights).keys() == {"door"}:
            blast = total_points(0, area, self.technique, self.distance, rules)
            if (most := max(blast, MOST_FROM_DOORS - self.had)) < points:
                return most, "doors"
        return points, None


def _inches(feet: float) -> int:
    return max(1, round(12 * feet))
