"""Narrates falls, fires, explosions, and who is cut off."""

from petard.narration.lines import Line, Lines, capital, tell, the, whose
from petard.parsing.words import listed, spoken
from petard.scene import events

_ROOM_FIRES = {
    "walls": "goes up in flames, now that a third of its walls are burning",
    "below": "catches fire from the room below",
    "ignite": "is on fire",
    "extinguish": "is no longer on fire",
    "fuel": "burns out",
}


@tell.register
def _(event: events.Exploded) -> Lines:
    yield Line(f"{spoken(event.name)} explodes.", "grave")


@tell.register
def _(event: events.Fell) -> Lines:
    damage = f", for {event.roll} bludgeoning damage" if event.roll else ", unhurt"
    yield Line(
        f"{spoken(event.name)} falls {event.feet:g} ft into {the(event.zone)}{damage}.", "harm"
    )


@tell.register
def _(event: events.ObjectFell) -> Lines:
    yield Line(f"{spoken(event.name)} falls {event.feet:g} ft into {the(event.zone)}.")


@tell.register
def _(event: events.RubbleLanded) -> Lines:
    rubble, rolls = listed(map(the, event.above)), listed(event.rolls)
    yield Line(
        f"Rubble from {rubble} lands on the {event.supports} supports of {the(event.name)}: "
        f"{rolls} for its weight."
    )


@tell.register
def _(event: events.FootingLost) -> Lines:
    yield Line(f"{event.share:.0%} of {the(event.name)} now has nothing under it.", "harm")


@tell.register
def _(event: events.RoomFireChanged) -> Lines:
    told = f"{the(event.name)} {_ROOM_FIRES[event.by]}."
    timed = f"Round {event.round}: {told}" if event.by in ("below", "fuel") else capital(told)
    yield Line(timed, "good" if event.by in ("extinguish", "fuel") else "grave")


@tell.register
def _(event: events.FireSpread) -> Lines:
    yield Line(f"Round {event.round}: {the(event.name)} catches fire.", "harm")


@tell.register
def _(event: events.Scorched) -> Lines:
    yield Line(
        f"Round {event.round}: the flames burn {spoken(event.name)} for {event.roll} fire damage.",
        "harm",
    )


@tell.register
def _(event: events.SupportsBurnt) -> Lines:
    points = f"{event.roll} collapse points"
    yield Line(f"Round {event.round}: the timbers of {the(event.name)} burn: {points}.")


@tell.register
def _(event: events.WayChanged) -> Lines:
    if not event.rubble:
        yield Line(f"There is a way out of {the(event.name)} again.", "good")
        return
    yield Line(
        f"{spoken(event.name)} is cut off by the rubble of {listed(map(the, event.rubble))}.",
        "grave",
    )
    if event.air_ends is not None:
        yield Line(f"{whose(event.name)}there is air until round {event.air_ends}.", "secret")


@tell.register
def _(event: events.RubbleOverruled) -> Lines:
    rubble = listed(map(the, event.rubble))
    yield Line(
        f"That overrules the rubble of {rubble}, which blocks {spoken(event.name)}'s way.", "owed"
    )


@tell.register
def _(event: events.SeenThrough) -> Lines:
    inside = f", and sees {listed(map(spoken, event.creatures))}" if event.creatures else ""
    yield Line(f"The party can see into {the(event.name)}{inside}.")
