"""Narrates what happens to creatures."""

from petard.narration.lines import (
    Line,
    Lines,
    after_traits,
    capital,
    change,
    moves,
    signed,
    tell,
    whose,
)
from petard.parsing.words import counted, spoken
from petard.rules import stress
from petard.rules.stress.harm import DAMAGE_PER_STRESS
from petard.scene import events
from petard.scene.kinds.hit_points import HitPointsLost
from petard.scene.kinds.injuries import Injured
from petard.scene.kinds.potentials import CharacterChanged, Wounded
from petard.scene.saves import share_of


@tell.register
def _(event: events.DiceExploded) -> Lines:
    if not event.explosions:
        yield Line("It is critical, but no base die (d4 to d12) shows its highest face.", "quiet")
    for explosion in event.explosions:
        rerolls = ", ".join(f"d{sides} ({face})" for sides, face in explosion.rerolls)
        die = f"d{explosion.sides} shows {explosion.sides}"
        yield Line(f"Critical {die}, then {rerolls}: +{explosion.stress} Stress.", "harm")


@tell.register
def _(event: events.SaveRolled) -> Lines:
    roll, save = event.roll, f"{event.save.ability.upper()} save"
    if roll is None:
        save += ", helpless"
    elif not roll.verdict:
        total = f" {signed(event.bonus)} = {roll.total + event.bonus}" if event.bonus else ""
        save += f", d20 {roll.total}{total} against DC {event.save.dc}"
    yield Line(f"{whose(event.name)}{save}: {'passed' if event.passed else 'failed'}.")


@tell.register
def _(event: events.CreatureReached) -> Lines:
    name = spoken(event.name)
    if event.cover:
        yield Line(f"{name} takes the attack, and still has Cover.", "quiet")
    if event.save and event.save != "full":
        share = {"half": "saves for half", "none": "saves for none", "double": "takes double"}
        after = event.saved.points if event.saved.tier == "T" else event.saved
        changes = [f"{event.arrived.points} → {after}"] * bool(
            event.arrived.points or not event.stress
        )
        changes += [f"Stress {event.stress} → {share_of(event.stress, event.save)}"] * bool(
            event.stress
        )
        yield Line(f"{name} {share[event.save]}: {', and '.join(changes)}.")
    elif not (event.saved.points or event.stress):
        yield Line(f"{name} takes no damage.", "quiet")


@tell.register
def _(event: events.DamageConverted) -> Lines:
    yield Line(f"{whose(event.name)}{event.damage} is {event.damage.to('T')}.")


@tell.register
def _(event: events.ArmorRangeMet) -> Lines:
    low, high = event.armor_range
    if event.drive < low:
        result = f"under armor {low}–{high}, so none of {event.damage} gets through"
    elif event.drive <= high:
        result = (
            f"within armor {low}–{high}, so half of {event.damage} gets through: {event.through}"
        )
    else:
        result = f"above armor {low}–{high}, so all {event.damage} gets through"
    yield Line(f"{whose(event.name)}drive {event.drive} is {result}.")


@tell.register
def _(event: HitPointsLost) -> Lines:
    down = ", down" * (not event.after)
    overkill = f", with {event.overkill} damage left over" if event.overkill else ""
    yield Line(
        f"{whose(event.name)}{after_traits(event.parts)}. "
        f"Hit points {moves(event.before, event.after)}{down}{overkill}.",
        "grave" if down else "harm" if event.dealt else "plain",
    )


@tell.register
def _(event: Injured) -> Lines:
    injury = event.injury
    total = f"{injury.after - injury.before} damage, {injury.before} → {injury.after} in all"
    if not injury.degrees:
        result = "no new degree"
    elif injury.roll:
        result = f"{counted(injury.degrees, 'injury degree')}; {injury.roll}, {injury.type}"
    else:
        result = counted(injury.degrees, "Structural Failure")
    text = f"{whose(event.name)}{total}, against factor {injury.factor}: {result}."
    yield Line(text, "grave" if injury.degrees else "harm")


@tell.register
def _(event: Wounded) -> Lines:
    wound, strain = event.wound, event.wound.strain
    proof = f" − {wound.guard.reduction} for Proof" if wound.guard.reduction else ""
    more = f" + {wound.bonus} critical" * bool(wound.bonus)
    more += f" + {wound.direct} direct" * bool(wound.direct)
    bonus = f"{more} = {wound.stress}" if more else ""
    converted = stress.stress_dealt(wound.damage, wound.guard)
    damage = f"({wound.damage} damage{proof})" if proof else f"{wound.damage} damage"
    track = f"{wound.potential.title()} " if event.name else "a track of "
    spent = f" ({strain.before.spent} spent)" if strain.before.spent else ""
    dealt = f"{damage} ÷ {DAMAGE_PER_STRESS}, rounded up, is {converted}"
    dealt = f"{dealt}{bonus}" if wound.damage else str(wound.direct or dealt)
    text = f"{whose(event.name)}{dealt} Stress on {track}{strain.before.score}{spent}"
    if strain.fallout is None:
        filled = f"{change(strain.before.stress, strain.after.stress)}, {strain.after.free} free"
        yield Line(f"{text}. Track {filled}.", "harm" if wound.stress else "plain")
        return
    whole = f", and the whole {strain.measure} counts" * (strain.measure != strain.excess)
    shift = ""
    if wound.guard.proof and wound.guard.bane:
        shift = " (Proof and Bane cancel)"
    elif strain.plain != strain.fallout:
        shift = f" ({strain.plain} without {'Proof' if wound.guard.proof else 'Bane'})"
    yield Line(
        f"{text} with {strain.before.free} free: {strain.excess} over{whole}, "
        f"{strain.fallout} Fallout{shift}, {counted(strain.marks, 'Mark')}. "
        f"The track clears; {_marks(wound.before, wound.after)}.",
        "grave",
    )
    if strain.fallout == "severe" and wound.before.state != "dead":
        yield Line("Severe Fallout also brings a major Condition of your choosing.", "owed")
    yield from _fate(event.name, wound.before, wound.after)


@tell.register
def _(event: events.Healed) -> Lines:
    healing = f"{event.roll} healing" if event.roll else "a long rest"
    if event.roll and event.measure.endswith("Stress"):
        healing += f" ÷ {DAMAGE_PER_STRESS}, rounded up, is {stress.to_stress(event.roll.total)}"
    measure = capital(event.measure)
    yield Line(
        f"{whose(event.name)}{healing}. {measure} {moves(event.before, event.after)}.", "good"
    )


@tell.register
def _(event: CharacterChanged) -> Lines:
    name, before, after = spoken(event.name), event.before, event.after
    match event.by:
        case "marks":
            worse = after.marks > before.marks
            yield Line(f"{name}: {_marks(before, after)}.", "harm" if worse else "good")
        case "rest":
            yield Line(
                f"{name} takes a long rest. Every track clears; {_marks(before, after)}.", "good"
            )
        case "spend":
            for potential in after.spent:
                was, now = before.track(potential), after.track(potential)
                if was != now:
                    spent = f"{was.spent} → {now.spent}, {now.free} free"
                    yield Line(f"{name}: Resistance spent on {potential.title()} {spent}.")
        case "scar":
            scar = after.scars[-1]
            moved = ", ".join(
                f"{each.title()} {before.track(each).score} → {after.track(each).score}"
                for each in (scar.lost, scar.gained)
            )
            reason = f" ({scar.reason})" if scar.reason else ""
            yield Line(f"{name} takes a Scar{reason}: {moved}.", "harm")
    yield from _fate(event.name, before, after)


@tell.register
def _(event: events.Tested) -> Lines:
    before, after, track = event.before, event.after, event.track
    rolled = "Test"
    if event.roll and not event.roll.verdict:
        score = f"{event.potential.title()} {track.score}" if event.name else track.score
        spent = f", {track.spent} spent" if track.spent else ""
        rolled = f"{event.roll} against {score}{spent}"
    if (shift := event.shift) and shift.before != shift.after:
        side = "over" if shift.roll.total > shift.stress else "not over"
        rolled += (
            f" is {shift.before.title()}. Volatility {shift.roll} is {side} Stress {shift.stress}"
        )
    elif shift:
        rolled += f", which Volatility {shift.roll} cannot change"
    yield Line(
        f"{whose(event.name)}{rolled}: {event.result.title()}. "
        f"Hope {change(before.hope, after.hope)}, Dread {change(before.dread, after.dread)}."
    )
    name = spoken(event.name or "the character")
    if stress.fate(after) == "stabilized":
        yield Line(f"Hope reaches 1. {name} is stabilized.", "good")
    elif stress.fate(after) == "dead":
        yield Line(f"Dread reaches 1. {name} is dead.", "grave")


@tell.register
def _(event: events.Refreshed) -> Lines:
    cleared = {"fatigue": event.fatigue, "exhaustion": event.exhaustion}
    gone = ", ".join(f"{what} {amount} → 0" for what, amount in cleared.items() if amount)
    yield Line(f"{spoken(event.name)} is rested{f': {gone}' if gone else ''}.", "good")


@tell.register
def _(event: events.ConditionChanged) -> Lines:
    if event.holds:
        yield Line(f"{spoken(event.name)} gains a Condition: {event.condition}.", "harm")
    else:
        yield Line(f"{spoken(event.name)} loses a Condition: {event.condition}.", "good")


def _marks(before: stress.Character, after: stress.Character) -> str:
    return f"Marks {moves(before.marks, after.marks)} of {after.threshold}"


def _fate(who: str, before: stress.Character, after: stress.Character) -> Lines:
    name = spoken(who or "the character")
    if before.state == after.state:
        return
    if after.countdown:
        die = after.countdown.die
        yield Line(
            f"{name} is incapacitated and dying: Hope and Dread start at {die} on a d{die}.",
            "grave",
        )
    elif after.state == "away":
        yield Line(f"{name} is incapacitated, and leaves the scene until a long rest.", "grave")
    elif after.state == "standing":
        scar = ", and owes a Scar" * (after.scars_owed > before.scars_owed)
        yield Line(f"{name} recovers{scar}.", "good")
    else:
        yield Line(f"{name} is {after.state}.", "grave")
