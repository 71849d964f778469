"""A zone's points and degree, and its hidden clock."""

from typing import Annotated, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.parsing.values import Amount, Name, Positive, Round, about
from petard.rules.collapse.tables import RULES, Degree, DegreeNumber, Rules

POINTS_PER_DEGREE = 10
MOST_POINTS = 50
_DEGREE_NUMBERS: tuple[DegreeNumber, ...] = get_args(DegreeNumber)

Fall = Literal["strike", "failure"]


class Zone(Struct, frozen=True, omit_defaults=True):
    weight: Annotated[Name, about("Light, medium, heavy or massive", names="weight")] = "medium"
    supports: Annotated[Name, about("Wood, stone or steel", names="supports")] = "stone"
    points: Annotated[Amount, about("Collapse points: a degree for each 10")] = 0
    failed: Annotated[bool, about("It has fallen and is rubble")] = False
    sealed: Annotated[bool, about("Air is limited once it falls")] = False
    air_minutes: Annotated[Positive | None, about("Air after it falls, if you decide it")] = None
    labor_goal: Annotated[Positive | None, about("Labor to dig it out, if you decide it")] = None
    labor: Annotated[Amount, about("Labor done so far")] = 0
    labor_due: Annotated[Round, about("The round of the next labor roll")] = 0
    next_check: Annotated[Round | None, about("Secret: the round debris may next fall")] = None
    first_check: Annotated[bool, about("The next check is the first at this degree")] = False
    quiet_in: Annotated[Round | None, about("The round degree 1 goes quiet")] = None
    fails_in: Annotated[Round | None, about("Secret: the round it fails")] = None
    air_ends: Annotated[Round | None, about("Secret: the round its air runs out")] = None
    airless: Annotated[bool, about("Its air has run out")] = False

    @property
    def degree(self) -> int:
        return degree(self.points)

    @property
    def due(self) -> int | None:
        """The next round in which debris may fall, the zone fails or its air ends."""
        first = None
        for round in self.next_check, self.fails_in, self.air_ends:
            if round is not None and (first is None or round < first):
                first = round
        return first

    def fails_by(self, now: int) -> bool:
        """Return whether the zone is due to fail in round `now` or earlier."""
        return self.fails_in is not None and self.fails_in <= now

    def shakes(self, now: int) -> bool:
        """Return whether debris can still fall in round `now`."""
        return self.degree > 1 or (self.quiet_in is not None and now < self.quiet_in)


def degree(points: int) -> int:
    """Return the degree of collapse for some points, from 0 to 5."""
    return (points if points < MOST_POINTS else MOST_POINTS) // POINTS_PER_DEGREE


def timing(degree: int, rules: Rules = RULES) -> Degree:
    """Return the row of the table of degrees for a degree from 1 to 5."""
    return rules.degrees[_DEGREE_NUMBERS[degree - 1]]


def degree_name(degree: int, rules: Rules = RULES) -> str:
    """Return a degree's name, or "" for degree 0."""
    return timing(degree, rules).name if degree else ""


def add_points(zone: Zone, points: int, now: int, dice: Dice, rules: Rules = RULES) -> Zone:
    """Return the zone with points added in round `now`. A new degree starts next round.

    >>> zone = add_points(Zone(), 50, 0, Dice.seeded())
    >>> zone.degree, zone.next_check, zone.fails_in
    (5, 1, 2)
    """
    if zone.failed or points <= 0:
        return zone
    total = min(MOST_POINTS, zone.points + points)
    if not (reached := degree(total)):
        return replace(zone, points=total)
    after = replace(zone, points=total, quiet_in=now + rules.quiet_after if reached == 1 else None)
    if reached > degree(zone.points):
        fails_in = zone.fails_in
        if (rounds := timing(reached, rules).fails_after) is not None:
            due = now + 1 + max(0, _secret_time(rounds, "rounds to failure", dice))
            fails_in = due if fails_in is None else min(fails_in, due)
        return replace(after, next_check=now + 1, first_check=True, fails_in=fails_in)
    return after if zone.next_check is not None else _schedule_check(after, now, dice, rules)


def remove_points(zone: Zone, points: int) -> Zone:
    """Return the zone with points removed. Below degree 2 its clock stops."""
    zone = replace(zone, points=max(0, zone.points - points))
    return stop_clock(zone) if points and zone.degree < 2 else zone


def start_round(zone: Zone, now: int, dice: Dice, rules: Rules = RULES) -> tuple[Zone, Fall | None]:
    """Return the zone as round `now` starts, and whether debris strikes or the zone fails."""
    if zone.fails_by(now):
        return fail(zone, now, dice, rules), "failure"
    if zone.next_check is None or zone.next_check > now:
        return zone, None
    row = timing(degree(zone.points), rules)
    chance = row.first_strike if zone.first_check else row.strike
    strikes = chance == 6 or dice.secret().roll("d6", "the chance of debris").total <= chance
    return _schedule_check(zone, now, dice, rules), "strike" if strikes else None


def fail(zone: Zone, now: int, dice: Dice, rules: Rules = RULES) -> Zone:
    """Return the zone after it has come down."""
    air = air_supply(zone, dice, rules)
    # If the zone was cut off, its air has been running out already.
    ends = zone.air_ends or (None if air is None else now + air)
    return replace(stop_clock(zone), failed=True, labor=0, labor_due=0, air_ends=ends)


def air_supply(zone: Zone, dice: Dice, rules: Rules = RULES) -> int | None:
    """Return the rounds of air under the rubble, or None if there is no limit."""
    if zone.air_minutes is not None:
        return zone.air_minutes * rules.minute
    hours = rules.weights[zone.weight].air_hours
    if not zone.sealed or hours is None:
        return None
    return max(1, _secret_time(hours, "hours of air", dice) * rules.hour)


def _secret_time(notation: str, what: str, dice: Dice) -> int:
    return dice.secret().roll(notation, what, detail=True).total


def _schedule_check(zone: Zone, now: int, dice: Dice, rules: Rules) -> Zone:
    interval = _secret_time(
        timing(degree(zone.points), rules).every, "rounds to the next check", dice
    )
    due = now + max(1, interval)
    quiet = zone.quiet_in is not None and due > zone.quiet_in
    return replace(zone, next_check=None if quiet else due, first_check=False)


def stop_clock(zone: Zone) -> Zone:
    """Return the zone with no debris or failure scheduled."""
    return replace(zone, next_check=None, first_check=False, quiet_in=None, fails_in=None)
