"""Narrates an attack's rolls, and what it does to layers of Resistance."""

from petard.narration.lines import Line, Lines, before_figures, change, tell, the
from petard.parsing.words import listed, sample, spoken
from petard.rules import resistance
from petard.scene import events
from petard.scene.resolution.harmless import CannotHarm
from petard.scene.resolution.landing import AttackLanded

MOST_NAMED = 8
_NO_EFFECT = {
    "crit": "The Crit has no effect: it needs dice that hit a body with Potentials. "
    "In D&D it must be given for the whole attack.",
    "potential": "The Potential has no effect: no one here has Potentials.",
    "stress": "The Stress has no effect: no one here has Potentials.",
    "volatility": "The Volatility dice have no effect: the result was given.",
    "save": "The save has no effect: the damage reaches no one who makes saves.",
    "on_save": "The damage after a save has no effect: the attack names no save.",
    "drive": "The drive has no effect: it meets no armor range and no supports.",
    "demolition": "The Demolition bonus has no effect: it meets no structure that follows Ruin.",
    "siege": "Siege has no effect: it meets no structure with hit points.",
    "ignites": "Igniting has no effect: it catches nothing flammable.",
    "spreads": "Spreading has no effect: only an area that is aimed on a map can go round corners.",
    "type": "The type has no effect: all of the dice name their own.",
    "distance": "The distance from walls has no effect: no blast goes off in a standing room.",
    "technique": "The technique has no effect: no room could take collapse points.",
}


@tell.register
def _(event: events.Rolled) -> Lines:
    if event.name:
        yield Line(f"{spoken(event.name)}: {event.roll}.")
    else:
        yield Line(str(event.roll), "heading")


@tell.register
def _(event: AttackLanded) -> Lines:
    reach = event.reach
    names = [spoken(name) for name in event.aimed_at]
    on = f" on {sample(names, MOST_NAMED)}" if names else ""
    zones = listed(map(the, reach.zones))
    where = f", {'filling' if reach.zone_wide else 'in'} {zones}" if zones else ""
    yield Line(f"{spoken(event.name)}{on}{where}{', a critical hit' * event.doubled}", "heading")


@tell.register
def _(event: events.HitBegun) -> Lines:
    yield Line(f"Hit {event.number}", "heading")


@tell.register
def _(event: events.DamageRolled) -> Lines:
    damage = event.damage
    typed = len({part.type for part, _ in event.rolls}) > 1
    parts = [
        f"{'extra ' * part.extra}{roll}{f' {part.type}' if typed and part.type else ''}"
        for part, roll in event.rolls
    ]
    tier = "" if damage.tier == "T" else f" {damage.tier}SD"
    if len(parts) == 1 and event.rolls[0][1].total == damage.points:
        yield Line(f"Damage {parts[0]}{tier}.")
    else:
        yield Line(f"Damage {', and '.join(parts)}: {damage.points}{tier} in all.")


@tell.register
def _(event: events.Unharmed) -> Lines:
    why = {
        "shielded": f"is shielded by {the(event.shield or 'wall')}",
        "unbreached": f"is shielded by {the(event.shield or 'wall')}, which is not breached",
        "gone": "is already gone",
        "indestructible": "is indestructible",
        "no demolition": "is unharmed: the attack has no Demolition bonus",
        "no damage": "is unharmed: the attack deals no damage",
        "spared": "is unharmed: the attack's damage does not apply to it",
    }
    yield Line(f"{spoken(event.name)} {why[event.why]}.", "quiet")


@tell.register
def _(event: events.OneChosen) -> Lines:
    among, chosen = sample(list(map(spoken, event.among)), 8), event.among[event.roll.total - 1]
    yield Line(f"Behind {the(event.name)} are {among}: {event.roll} picks {spoken(chosen)}.")


@tell.register
def _(event: events.NoEffect) -> Lines:
    yield Line(_NO_EFFECT[event.name], "quiet")


@tell.register
def _(event: CannotHarm) -> Lines:
    yield Line(f"{spoken(event.name)} {event.why}", "quiet")


@tell.register
def _(event: events.ShieldPassedBy) -> Lines:
    yield Line(
        f"No attacker is given, so {the(event.shield)} is not in the way of {spoken(event.name)}.",
        "quiet",
    )


@tell.register
def _(event: events.LayerHit) -> Lines:
    hit, name = event.hit, _layer(event.name, event.armor)
    if not hit.before.left:
        yield Line(f"{name} is already gone, and {hit.passed} passes.", "quiet")
        return
    unit, left = f"{hit.before.tier}SR", hit.after.left
    damage = (
        f"{hit.arrived} = {hit.converted}" if hit.arrived != hit.converted else f"{hit.arrived}"
    )
    lost = hit.before.left - left
    wear = f"{lost} lost" if hit.before.tier == "T" else _wear(hit)
    gone = (", down" if hit.before.tier == "T" else ", destroyed") * (not left)
    passes = f"{hit.passed} passes" if hit.passed.points else "nothing passes"
    yield Line(
        f"{damage} against {hit.against} {unit}: {wear}. "
        f"{name} {change(hit.before.left, left)}{gone}; {passes}.",
        "grave" if gone else "harm" if lost else "plain",
    )


@tell.register
def _(event: events.LayerRepaired) -> Lines:
    name, after = _layer(event.name, event.armor), event.after
    yield Line(f"Repaired: {name} {event.before.left} → {after.left} {after.tier}SR.", "good")


def _wear(hit: resistance.Hit) -> str:
    times, lost = hit.converted.points // hit.against, hit.before.left - hit.after.left
    if not lost:
        return "under half the rating, so no wear"
    return f"{f'{times} × the rating' if times else 'at least half the rating'}, so {lost} lost"


def _layer(name: str, armor: bool) -> str:
    return f"{spoken(name)}'s armor" if armor else before_figures(name)
