"""Narrates what happens to structures that follow Ruin."""

from petard.narration.lines import Line, Lines, Tone, before_figures, change, signed, tell, the
from petard.parsing.words import listed, spoken
from petard.rules import ruin
from petard.rules.ruin.demolition import NATURAL_20
from petard.scene.kinds.section import HazardLoomed, SectionChanged, SectionHit


@tell.register
def _(event: SectionHit) -> Lines:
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
def _(event: SectionChanged) -> Lines:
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
def _(event: HazardLoomed) -> Lines:
    row = event.hazard
    falls = "falls" if event.stage == "razed" else "may fall"
    yield Line(
        f"{spoken(event.name)} {falls} on anyone in it: attack {row.attack:+} against Reflex; "
        f"on a hit, Injury check {row.injury_check:+}; save against burial: {row.burial_save}; "
        f"on a miss: {row.on_a_miss}; digging out: {row.digging_out}.",
        "quiet",
    )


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


def _ruin(name: str, before: ruin.Section, after: ruin.Section) -> str:
    return f"{before_figures(name)} {change(before.ruin, after.ruin)}, {after.stage}"


def _tone(before: ruin.Section, after: ruin.Section) -> Tone:
    if after.ruin == before.ruin:
        return "plain"
    return "grave" if after.ruin >= ruin.BREACHED and after.stage != before.stage else "harm"


def _alight(name: str, section: ruin.Section) -> Line:
    return Line(f"{spoken(name)} is alight: {section.burning} Ruin as each phase ends.", "harm")
