"""The short form of each event: its result with no arithmetic, in words that can be shared.

An event that is not registered here is never abridged or moved.
"""

from collections.abc import Iterable, Iterator
from functools import singledispatch
from typing import NamedTuple

from msgspec import Struct

from petard.narration.lines import Tone, the
from petard.narration.zones import zone_clock
from petard.parsing.words import listed
from petard.rules import ruin, stress
from petard.scene import events
from petard.scene.events import Event
from petard.scene.kinds.hit_points import HitPointsLost
from petard.scene.kinds.injuries import Injured
from petard.scene.kinds.objects import ObjectBurnt, ObjectChanged, ObjectHit
from petard.scene.kinds.potentials import Wounded
from petard.scene.kinds.section import HazardLoomed, SectionChanged, SectionHit

CAUSES = events.Exploded | events.ZoneFell | events.RoomFireChanged
"""The events that cause others. Each begins a passage."""
WITH_CAUSES = events.DamageRolled | events.DiceExploded | events.PhaseEnded
"""The events that are told beside their cause, whatever they name."""
SPARED = "spared"
"""The topic of an outcome that is told only if nothing else happened to its subject."""
STATE = "state"
"""The topic of a subject's final state, which comes last in its sentence."""


class Figure(NamedTuple):
    """A number that changed, such as hit points."""

    label: str
    before: int
    after: int

    def __str__(self) -> str:
        return f"{self.label} {self.before} → {self.after}" * (self.before != self.after)


class Outcome(Struct, frozen=True):
    """Something to say of an event's subject. It replaces an earlier one on the same topic."""

    topic: str
    said: str = ""
    """Words that start with a singular verb. If empty, it only cancels the topic's last outcome."""
    tone: Tone = "harm"
    figure: Figure | str | None = None
    """Its numbers, which are left out of a sentence about a crowd."""
    bare: bool = False
    """Whether the event's full line says no more than this."""
    was_down: bool | None = None
    """For harm to a creature, whether it was down already. If so, it gets one line at most."""


Outcomes = Iterator[Outcome]


@singledispatch
def outcomes(event: Event) -> Outcomes:
    """Yield an event's results, with no arithmetic."""
    raise NotImplementedError(type(event))


def set_alight(story: Iterable[Event]) -> set[str]:
    """Return the structures and rooms that some events set on fire."""
    told = ((event, each) for event in filter(can_be_abridged, story) for each in outcomes(event))
    return {event.name for event, each in told if each.said in (_CATCHES, _GOES_UP)}


def can_be_abridged(event: Event) -> bool:
    """Return whether an event has a short form."""
    return outcomes.dispatch(type(event)) is not outcomes.registry[object]


@outcomes.register
def _(
    event: events.DamageRolled
    | events.DiceExploded
    | events.PhaseEnded
    | events.OneChosen
    | events.SaveRolled
    | events.DamageConverted
    | events.GaveWay
    | events.SupportsHit
    | events.SupportsBurnt
    | events.RubbleLanded
    | events.FootingLost,
) -> Outcomes:
    yield from ()  # These are arithmetic, with no result of their own.


@outcomes.register
def _(event: events.Exploded) -> Outcomes:
    yield Outcome("blast", "explodes", "grave", bare=True)
    yield from map(Outcome, ("harm", "fire", STATE, SPARED))


@outcomes.register
def _(event: events.Unharmed) -> Outcomes:
    said = {"shielded": "is shielded", "unbreached": "is shielded", "gone": "is already gone"}
    yield Outcome(SPARED, said.get(event.why, "is unharmed"), "quiet", bare=True)


@outcomes.register
def _(event: SectionHit) -> Outcomes:
    yield from _ruined(event.hit.before, event.hit.after)


@outcomes.register
def _(event: SectionChanged) -> Outcomes:
    if event.by == "repair":
        yield Outcome("harm", f"is repaired, and now {event.after.stage}", "good")
    elif event.by in ("ignite", "extinguish"):
        yield _fire(event.by == "ignite", bare=True)
    else:
        yield from _ruined(event.before, event.after)


@outcomes.register
def _(event: ObjectHit | ObjectBurnt) -> Outcomes:
    before, after = event.hit.before, event.hit.after
    if after.hp == before.hp:
        yield _HOLDS
    else:
        yield _DAMAGED if after.hp else _DESTROYED
    if not after.hp:
        yield Outcome("fire")
    elif after.burning and not before.burning:
        yield _fire(True)


@outcomes.register
def _(event: ObjectChanged) -> Outcomes:
    if event.by == "repair":
        yield Outcome(STATE, "is repaired", "good")
    else:
        yield _fire(event.by == "ignite", bare=True)


@outcomes.register
def _(event: events.LayerHit) -> Outcomes:
    before, after = event.hit.before, event.hit.after
    if after.left == before.left:
        yield _HOLDS
    elif event.armor:
        layer = f"{before.tier}SR"
        yield Outcome(layer, "loses armor", figure=Figure(layer, before.left, after.left))
    else:
        yield _DAMAGED if after.left else _DESTROYED


@outcomes.register
def _(event: HazardLoomed) -> Outcomes:
    falls = "falls" if event.stage == "razed" else "may fall"
    yield Outcome("hazard", f"{falls} on anyone there, at {event.hazard.attack:+} against Reflex")


@outcomes.register
def _(event: events.FireSpread) -> Outcomes:
    yield _fire(True, bare=True)


@outcomes.register
def _(event: events.CreatureReached | events.ArmorRangeMet) -> Outcomes:
    yield _HOLDS


@outcomes.register
def _(event: HitPointsLost) -> Outcomes:
    figure = Figure("hit points", event.before, event.after)
    if not event.before:
        yield Outcome(SPARED, "is already down", "quiet", was_down=True)
    elif not event.after:
        yield Outcome(STATE, "is down", "grave", was_down=False)
    else:
        yield Outcome(STATE, "is hurt", figure=figure, was_down=False) if event.dealt else _HOLDS


@outcomes.register
def _(event: Injured) -> Outcomes:
    injury = event.injury
    yield Outcome(STATE, "is hurt", figure=Figure("damage", injury.before, injury.after))
    if injury.degrees:
        said = f"takes an injury ({injury.type})" if injury.roll else "takes a Structural Failure"
        yield Outcome(said, said, "grave")


@outcomes.register
def _(event: Wounded) -> Outcomes:
    wound, strain = event.wound, event.wound.strain
    before, after = wound.before, wound.after
    track = Figure(wound.potential.title(), strain.before.stress, strain.after.stress)
    was_down = before.state != "standing"
    if not wound.stress:
        yield _HOLDS
        return
    if strain.fallout:
        said, marks = f"takes {strain.fallout} Fallout", Figure("Marks", before.marks, after.marks)
        yield Outcome(wound.potential, was_down=was_down)  # The track clears.
        yield Outcome(strain.fallout, said, "grave")
        yield Outcome("marks", said, "grave", marks)
    else:
        yield Outcome(wound.potential, "takes Stress", figure=track, was_down=was_down)
    if strain.fallout == "severe" and before.state != "dead":
        yield Outcome("condition", "takes a major Condition", "grave")
    if after.state != before.state:
        yield Outcome(STATE, _fate(after), "grave")


@outcomes.register
def _(event: events.Scorched) -> Outcomes:
    yield Outcome("flames", "is burned")


@outcomes.register
def _(event: events.Fell | events.ObjectFell) -> Outcomes:
    yield Outcome(f"fall {event.zone}", f"falls {event.feet:g} ft into {the(event.zone)}")


@outcomes.register
def _(event: events.DebrisFell) -> Outcomes:
    debris = event.debris
    if debris.roll is None:
        yield Outcome(SPARED, "evades the debris", "good")
    elif debris.fall == "failure":
        yield Outcome("plight", "is buried", "grave")
        yield Outcome("debris")
    elif debris.save and debris.save.verdict == "pinned":
        yield Outcome("plight", "is pinned by debris")
    else:
        yield Outcome("debris", "is struck by debris")


@outcomes.register
def _(event: events.PointsAdded) -> Outcomes:
    before, after = event.before, event.after
    said = f"is at degree {after.degree} ({event.degree_name})" if after.degree else "holds"
    points = Figure("collapse points", before.points, after.points)
    yield Outcome("harm", said, "grave" if after.degree else "harm", points)
    if after.degree > before.degree:
        yield Outcome("clock", "is shaking", "secret", zone_clock(event))


@outcomes.register
def _(event: events.ZoneFell) -> Outcomes:
    if event.fall == "strike":
        yield Outcome("debris", "drops debris", bare=True)
        return
    yield Outcome("harm", "comes down", "grave", bare=event.air_ends is None)
    yield Outcome("debris")
    yield _air(event.air_ends)


@outcomes.register
def _(event: events.RoomFireChanged) -> Outcomes:
    said = {"fuel": "burns out", "extinguish": "stops burning"}.get(event.by)
    yield Outcome(event.by, said, "good") if said else Outcome("fire", _GOES_UP, "grave")


@outcomes.register
def _(event: events.AirRanOut) -> Outcomes:
    trapped = f", with {listed(map(the, event.buried))} still trapped" if event.buried else ""
    yield Outcome("air", f"runs out of air{trapped}", "grave", bare=True)
    yield Outcome("clock")


@outcomes.register
def _(event: events.WayChanged) -> Outcomes:
    if event.rubble:
        yield Outcome("way", "is cut off by rubble", "grave")
    else:
        yield Outcome("way", "has a way out again", "good")
    yield _air(event.air_ends)


_CATCHES, _GOES_UP = "catches fire", "goes up in flames"
_HOLDS = Outcome(SPARED, "is unharmed", "quiet")
_DAMAGED, _DESTROYED = Outcome(STATE, "is damaged"), Outcome(STATE, "is destroyed", "grave")


def _ruined(before: ruin.Section, after: ruin.Section) -> Outcomes:
    if after.ruin == before.ruin:
        yield _HOLDS
    else:
        tone: Tone = "grave" if after.ruin >= ruin.BREACHED else "harm"
        yield Outcome("harm", f"is {after.stage}", tone)
    if after.razed:
        yield Outcome("fire")
    elif after.burning > before.burning:
        yield _fire(True)


def _fire(alight: bool, bare: bool = False) -> Outcome:
    if alight:
        return Outcome("fire", _CATCHES, bare=bare)
    return Outcome("fire", "stops burning", "good", bare=bare)


def _air(ends: int | None) -> Outcome:
    return Outcome("clock", "has limited air" if ends else "", "secret", f"until round {ends}")


def _fate(after: stress.Character) -> str:
    return "is dying" if after.countdown else f"is {after.state}"
