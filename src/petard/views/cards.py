"""A card for each thing, so that the terminal and the pages need not ask what rules it follows."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from petard.geometry.area import Point
from petard.parsing.words import spoken
from petard.rules import collapse, ruin
from petard.rules.collapse import Zone as Collapse
from petard.scene.attacks import Attack
from petard.scene.document.presets import source_of, strength_source
from petard.scene.kinds.sheet import Gauge, Health, Sheet
from petard.scene.relations import Relations
from petard.scene.resolution.roofs import roof_of
from petard.scene.rules import Rules
from petard.scene.scene import Kind, Scene
from petard.scene.things import Creature, StructureKind, ZoneKind
from petard.scene.visibility import known_as
from petard.views.bearing import Bearing, bearing_of

ARMOR_RANGE = "Armor range"
TRAITS = "overhead", "spreads", "ignites"
"""The keys of an attack that change what it reaches, and so are shown wherever it is."""


class StructureCard(Struct, frozen=True):
    """The players' card has only the first four fields."""

    kind: StructureKind | Literal["roof"]
    stage: ruin.Stage
    burning: bool
    open: bool
    secret: bool = False
    sheet: Sheet | None = None
    facts: Mapping[str, str] = {}
    zones: tuple[str, ...] = ()
    behind: str | None = None
    notes: str = ""
    explodes: str | None = None
    riders: tuple[str, ...] = ()


class ZoneCard(Struct, frozen=True):
    kind: ZoneKind
    collapse: Collapse
    can_collapse: bool
    degree_name: str
    labor_needed: int
    revealed: bool
    notes: str
    burning: bool
    cut_off: tuple[str, ...]
    deck: bool
    height: float
    bearing: Bearing
    roof: str | None
    """Its roof, once something has struck that."""
    minute: int
    """The number of rounds in a minute, for showing its times."""


class CreatureCard(Struct, frozen=True):
    """The players' card ends with `aboard`, and has a sheet only for the party."""

    party: bool
    health: Health
    conditions: list[str]
    zone: str | None
    at: Point | None
    size: float
    sheet: Sheet | None
    aboard: str | None = None
    side: str = ""
    behind: str | None = None
    hidden: bool = False
    known_as: str | None = None
    facts: Mapping[str, str] = {}
    notes: str = ""
    riders: tuple[str, ...] = ()


SOURCES = {"game": "the game's figures", "page": "the game's figures", "ours": "Petard's figures"}


class AttackCard(Struct, frozen=True):
    demolition: str
    damage: str
    area: str
    traits: str
    """Such as "DEX 15 for half, ignites"."""
    source: str
    """Whose figures they are, if they are still the preset's."""


def card_of(
    scene: Scene, kind: Kind, name: str
) -> AttackCard | StructureCard | ZoneCard | CreatureCard:
    """Return the GM's card for anything."""
    if kind == "attack":
        return attack_card(scene, name)
    relations = Relations(scene)
    if kind == "zone":
        return zone_card(scene, name, relations)
    return (structure_card if kind == "structure" else creature_card)(scene, name, relations)


def attack_card(scene: Scene, name: str, by: str | None = None) -> AttackCard:
    """Return the card for one of the scene's attacks, or for one that a creature can make."""
    attack = scene.attacks_of(by)[name] if by else scene.attacks[name]
    return card_of_attack(scene, name, attack)


def card_of_attack(scene: Scene, name: str, attack: Attack) -> AttackCard:
    """Return the card for an attack, which may differ from the scene's attack of that name."""
    source = source_of(scene, name) if attack == scene.attacks.get(name) else None
    dice = " + ".join(str(part) for part in (attack.damage, attack.extra) if part)
    harms = [f"{dice} {attack.type or ''}".strip(), attack.stress and f"{attack.stress} Stress"]
    save = [f"{str(attack.save).upper()} for {attack.on_save}"] if attack.save else []
    only = [f"{attack.harms} only"] * (attack.harms not in (None, "both"))
    return AttackCard(
        "" if attack.demolition is None else f"Demolition {attack.demolition:+}",
        ", ".join(each for each in harms if each),
        str(attack.area or ""),
        ", ".join([*save, *(key for key in TRAITS if getattr(attack, key)), *only]),
        SOURCES[source] if source else "",
    )


def structure_card(scene: Scene, name: str, relations: Relations) -> StructureCard:
    """Return the GM's card for a structure."""
    each, rules = scene.structures[name], scene.rules
    source = strength_source(scene, each) if scene.preset.materials else None
    return StructureCard(
        *("roof" if each.roof else each.kind, each.stage, each.burning, each.open, each.secret),
        each.strength.sheet(rules),
        {**each.strength.facts(rules), **({"Uses": SOURCES[source]} if source else {})},
        each.zones,
        each.behind,
        each.notes,
        each.explodes,
        tuple(relations.riders.get(name, ())),
    )


def zone_card(scene: Scene, name: str, relations: Relations, walls: bool = True) -> ZoneCard:
    """Return the GM's card for a zone. Without `walls`, its support is not measured."""
    zone, rules = scene.zones[name], scene.rules.collapse
    return ZoneCard(
        zone.kind,
        zone.collapse,
        scene.can_collapse(name),
        collapse.degree_name(zone.collapse.degree, rules),
        collapse.labor_goal(zone.collapse, rules),
        zone.revealed,
        zone.notes,
        *(zone.burning, zone.cut_off, zone.deck, zone.height),
        bearing_of(scene, name, relations, walls),
        roof_of(scene, relations, name),
        rules.minute,
    )


def creature_card(scene: Scene, name: str, relations: Relations) -> CreatureCard:
    """Return the GM's card for a creature."""
    each, rules = scene.creatures[name], scene.rules
    stats = f"DEX {each.dex_score(rules.collapse)} · STR {each.str_score(rules.collapse)}"
    if rules.collapse.scores == "d20":
        stats += " in a collapse"
    saves = " · ".join(f"{ability.upper()} {bonus:+}" for ability, bonus in each.saves.items())
    return CreatureCard(
        *(each.hero, each.health, each.conditions, each.zone, each.at, each.size),
        creature_sheet(each, rules),
        each.aboard,
        each.side,
        each.behind,
        each.hidden,
        known_as(scene, name),
        {
            "Like": spoken(each.like or ""),
            **each.body.facts(rules),
            "Saves": saves,
            "Stats": stats if scene.zones else "",
        },
        each.notes,
        tuple(relations.riders.get(name, ())),
    )


def creature_sheet(creature: Creature, rules: Rules) -> Sheet:
    """Return the sheet of a creature's body, with its armor, fatigue and exhaustion added."""
    sheet, plight, notes = creature.body.sheet(rules), creature.plight, []
    if creature.armor_range:
        notes.append((ARMOR_RANGE, "–".join(map(str, creature.armor_range))))
    if plight.fatigue or plight.exhaustion:
        notes += [("Fatigue", str(plight.fatigue)), ("Exhaustion", str(plight.exhaustion))]
    armor = (Gauge("Armor", a.left, a.rating, "armor", unit=f"{a.tier}SR") for a in creature.armor)
    return replace(sheet, armor=tuple(armor), stats=(*sheet.stats, *notes))
