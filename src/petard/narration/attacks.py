"""Telling an attack's rolls, and what it does to structures and armor."""

from petard.narration.lines import Line, Lines, Tone, change, signed, tell, the
from petard.parsing.words import listed, sample, spoken
from petard.rules import resistance, ruin
from petard.rules.ruin.demolition import NATURAL_20
from petard.scene import events


@tell.register
def _(event: events.Rolled) -> Lines:
    if event.name:
        yield Line(f"{spoken(event.name)}: {event.roll}.")
    else:
        yield Line(str(event.roll), "heading")


@tell.register
def _(event: events.AttackLanded) -> Lines:
    reach = event.reach
    names = [spoken(target.name) for target in reach.targets]
    on = f" on {sample(names, 8)}" if names else ""
    zones = listed(map(the, reach.zones))
    where = f", {'filling' if reach.zone_wide else 'in'} {zones}" if zones else ""
    yield Line(f"{spoken(event.name)}{on}{where}", "heading")


@tell.register
def _(event: events.HitBegun) -> Lines:
    yield Line(f"Hit {event.number}", "heading")


@tell.register
def _(event: events.DamageRolled) -> Lines:
    damage = event.damage
    parts = [f"{event.base}"] if event.base else []
    parts += [f"extra {event.extra}"] if event.extra else []
    tier = "" if damage.tier == "T" else f" {damage.tier}SD"
    if len(parts) == 1 and event.base and event.base.total == damage.points:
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
    }
    yield Line(f"{spoken(event.name)} {why[event.why]}.", "quiet")


@tell.register
def _(event: events.SectionHit) -> Lines:
    hit, name = event.hit, spoken(event.name)
    if hit.immune:
        yield Line(f"{name} is immune to this damage, and takes no Ruin.", "quiet")
        return
    if hit.arrived and hit.after == hit.before:
        tougher = f"Durability {hit.durability} is above {hit.arrived.durability}"
        yield Line(f"{name} takes none of the left-over Ruin: its {tougher}.", "quiet")
        return
    working = f"{_check(hit.check, hit.durability)} " if hit.check else ""
    working = working or ("Left-over Ruin. " if hit.arrived else "The same check. ")
    passes = ""
    if event.passes_to and hit.left_over:
        verb = "passes" if hit.left_over.ruin == 1 else "pass"
        passes = f"; {hit.left_over.ruin} {verb} to {listed(map(the, event.passes_to))}"
    text = f"{working}{_ruin(event.name, hit.before, hit.after)}{passes}."
    yield Line(text, _tone(hit.before, hit.after))
    if hit.after.burning > hit.before.burning:
        yield _alight(event.name, hit.after)


@tell.register
def _(event: events.SectionChanged) -> Lines:
    name, before, after = event.name, event.before, event.after
    match event.by:
        case "ignite":
            yield _alight(name, after)
        case "extinguish":
            yield Line(f"The fire on {the(name)} is out. Its Ruin stays at {after.ruin}.", "good")
        case "repair":
            yield Line(f"Repaired: {_ruin(name, before, after)}.", "good")
        case "fire":
            text = f"Fire gives {before.burning} Ruin. {_ruin(name, before, after)}."
            yield Line(text, _tone(before, after))
        case "ruin":
            yield Line(f"Ruin with no check. {_ruin(name, before, after)}.", _tone(before, after))


@tell.register
def _(event: events.HazardLoomed) -> Lines:
    row = event.hazard
    falls = "falls" if event.stage == "razed" else "may fall"
    yield Line(
        f"{spoken(event.name)} {falls} on anyone in it: attack {row.attack:+} against Reflex; "
        f"on a hit, Injury check {row.injury_check:+}; save against burial: {row.burial_save}; "
        f"on a miss: {row.on_a_miss}; digging out: {row.digging_out}.",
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


def _check(check: ruin.Check, durability: int) -> str:
    if check.face == 1:
        return "d20 1: a natural 1 fails."
    die = f"d20 20, worth {NATURAL_20}," if check.face == 20 else f"d20 {check.face}"
    why = "vulnerable" if check.adjustment > 0 else "resistant"
    adjusted = f" {signed(check.adjustment)} ({why})" if check.adjustment else ""
    return (
        f"{die} {signed(check.bonus)}{adjusted} = {check.total} "
        f"against Durability {durability}: {check.ruin or 'no'} Ruin."
    )


def _wear(hit: resistance.Hit) -> str:
    times, lost = hit.converted.points // hit.against, hit.before.left - hit.after.left
    if not lost:
        return "under half, so no wear"
    return f"{f'{times} × the rating' if times else 'half or more'}, so {lost} lost"


def _ruin(name: str, before: ruin.Section, after: ruin.Section) -> str:
    return (
        f"{spoken(name)}{':' * name[-1].isdigit()} {change(before.ruin, after.ruin)}, {after.stage}"
    )


def _tone(before: ruin.Section, after: ruin.Section) -> Tone:
    if after.ruin == before.ruin:
        return "plain"
    return "grave" if after.ruin >= ruin.BREACHED and after.stage != before.stage else "harm"


def _alight(name: str, section: ruin.Section) -> Line:
    return Line(f"{spoken(name)} is alight: {section.burning} Ruin as each phase ends.", "harm")


def _layer(name: str, armor: bool) -> str:
    return f"{spoken(name)}'s armor" if armor else f"{spoken(name)}{':' * name[-1].isdigit()}"
