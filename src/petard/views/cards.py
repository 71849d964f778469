"""Each thing as the terminal and the pages show it. Neither asks which rules it follows."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from petard.geometry.area import Point
from petard.rules import collapse, ruin
from petard.rules.collapse import Zone as Collapse
from petard.scene.kinds.sheet import Gauge, Health, Sheet
from petard.scene.rules import Rules
from petard.scene.scene import Kind, Scene
from petard.scene.things import Creature, StructureKind, ZoneKind
from petard.scene.visibility import known_as

ARMOR_RANGE = "Armor range"


class StructureCard(Struct, frozen=True):
    """The players' card has only the first four fields."""

    kind: StructureKind
    stage: ruin.Stage
    burning: bool
    open: bool
    secret: bool = False
    sheet: Sheet | None = None
    facts: Mapping[str, str] = {}
    zones: tuple[str, ...] = ()
    behind: str | None = None
    notes: str = ""


class ZoneCard(Struct, frozen=True):
    kind: ZoneKind
    collapse: Collapse
    can_collapse: bool
    degree_name: str
    labor_needed: int
    revealed: bool
    notes: str


class CreatureCard(Struct, frozen=True):
    """The players' card ends with the sheet, which it has only for the party."""

    party: bool
    health: Health
    conditions: list[str]
    zone: str | None
    at: Point | None
    size: float
    sheet: Sheet | None
    side: str = ""
    behind: str | None = None
    hidden: bool = False
    known_as: str | None = None
    facts: Mapping[str, str] = {}
    notes: str = ""


class AttackCard(Struct, frozen=True):
    demolition: str
    damage: str
    area: str


def card_of(
    scene: Scene, kind: Kind, name: str
) -> AttackCard | StructureCard | ZoneCard | CreatureCard:
    """Return the GM's card for anything."""
    if kind == "attack":
        return attack_card(scene, name)
    if kind == "zone":
        return zone_card(scene, name)
    return structure_card(scene, name) if kind == "structure" else creature_card(scene, name)


def attack_card(scene: Scene, name: str) -> AttackCard:
    attack = scene.attacks[name]
    dice = " + ".join(str(part) for part in (attack.damage, attack.extra) if part)
    return AttackCard(
        "" if attack.demolition is None else f"Demolition {attack.demolition:+}",
        f"{dice} {attack.type or ''}".strip(),
        str(attack.area or ""),
    )


def structure_card(scene: Scene, name: str) -> StructureCard:
    each, rules = scene.structures[name], scene.rules
    return StructureCard(
        *(each.kind, each.stage, each.burning, each.open, each.secret),
        each.strength.sheet(rules),
        each.strength.facts(rules),
        each.zones,
        each.behind,
        each.notes,
    )


def zone_card(scene: Scene, name: str) -> ZoneCard:
    zone, rules = scene.zones[name], scene.rules.collapse
    return ZoneCard(
        zone.kind,
        zone.collapse,
        scene.can_collapse(name),
        collapse.degree_name(zone.collapse.degree, rules),
        collapse.labor_goal(zone.collapse, rules),
        zone.revealed,
        zone.notes,
    )


def creature_card(scene: Scene, name: str) -> CreatureCard:
    each, rules = scene.creatures[name], scene.rules
    stats = f"DEX {each.dex_score(rules.collapse)} · STR {each.str_score(rules.collapse)}"
    return CreatureCard(
        *(each.hero, each.health, each.conditions, each.zone, each.at, each.size),
        creature_sheet(each, rules),
        each.side,
        each.behind,
        each.hidden,
        known_as(scene, name),
        {"Stats": stats if scene.zones else "", **each.body.facts(rules)},
        each.notes,
    )


def creature_sheet(creature: Creature, rules: Rules) -> Sheet:
    """Return its body's sheet, with its armor and its weariness."""
    sheet, plight, notes = creature.body.sheet(rules), creature.plight, []
    if creature.armor_range:
        notes.append((ARMOR_RANGE, "–".join(map(str, creature.armor_range))))
    if plight.fatigue or plight.exhaustion:
        notes += [("Fatigue", str(plight.fatigue)), ("Exhaustion", str(plight.exhaustion))]
    armor = (Gauge("Armor", a.left, a.rating, "armor", unit=f"{a.tier}SR") for a in creature.armor)
    return replace(sheet, armor=tuple(armor), stats=(*sheet.stats, *notes))
