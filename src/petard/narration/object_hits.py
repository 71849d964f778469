"""Narrates what happens to structures with hit points."""

from petard.narration.lines import Line, Lines, Tone, after_traits, moves, tell, the, whose
from petard.parsing.words import spoken
from petard.rules import objects
from petard.scene.kinds.objects import ObjectBurnt, ObjectChanged, ObjectHit


@tell.register
def _(event: ObjectHit) -> Lines:
    hit, arrived, target = event.hit, event.arrived, event.hit.before
    converted = f"{arrived} is {arrived.to('T')}. " * (arrived.tier != "T")
    working = [after_traits(hit.parts), *[f"doubled by siege to {hit.total}"] * hit.siege]
    if 0 < hit.total < target.damage_threshold:
        working.append(f"under its threshold of {target.damage_threshold}")
    elif target.hardness and hit.total:
        working.append(f"less hardness {target.hardness} is {hit.dealt}")
    passed = sum(points for _, points in hit.passed)
    result = f"{_hit_points(hit)}; {passed} passes" if passed else _hit_points(hit)
    yield Line(f"{whose(event.name)}{converted}{', '.join(working)}. {result}.", _tone(hit))
    if hit.after.burning and not target.burning:
        yield _alight(event.name)


@tell.register
def _(event: ObjectBurnt) -> Lines:
    [part] = event.hit.parts
    trait = f", {part.trait}, so {part.dealt}" if part.trait else ""
    fire = f"Round {event.round}: {the(event.name)} takes {event.roll} fire{trait}"
    yield Line(f"{fire}. {_hit_points(event.hit)}.", _tone(event.hit))


@tell.register
def _(event: ObjectChanged) -> Lines:
    if event.by == "ignite":
        yield _alight(event.name)
    elif event.by == "extinguish":
        yield Line(f"The fire on {the(event.name)} is out.", "good")
    else:
        yield Line(
            f"Repaired: {spoken(event.name)}, hit points {event.before} → {event.after}.", "good"
        )


def _hit_points(hit: objects.Hit) -> str:
    return f"Hit points {moves(hit.before.hp, hit.after.hp)}{', destroyed' * (not hit.after.hp)}"


def _tone(hit: objects.Hit) -> Tone:
    return "grave" if not hit.after.hp else "harm" if hit.dealt else "plain"


def _alight(name: str) -> Line:
    return Line(f"{spoken(name)} is alight, and takes fire damage each minute.", "harm")
