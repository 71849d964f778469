"""What an aim would catch, drawn for the GM as the pointer moves."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from petard.geometry.lines import middle
from petard.geometry.templates import is_burst
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.odds.work import Progress
from petard.parsing.values import fields, read
from petard.render import svg
from petard.scene import attacks
from petard.scene.actions import Attack
from petard.scene.resolution.harm import makes_saves
from petard.scene.resolution.harmless import reasons
from petard.scene.resolution.reach import Reach, with_onward
from petard.scene.resolution.targets import Mark
from petard.scene.scene import Scene
from petard.views.cards import card_of_attack
from petard.web.templating import macros

EFFORTS = {"quick": 0.05, "full": 0.07, "fine": 0.6}
"""The share of the usual effort that the odds get at each stage of a preview.

It is "quick" while the pointer moves and "full" once it stops. "fine" follows if that was sampled.
"""


class AimPreview(Struct, frozen=True):
    panel: str = ""
    overlay: str = ""
    summary: str = ""
    """The attack as it would be rolled, with this attacker and these options."""
    creatures: bool = False
    """Whether anyone is caught, whose save the GM may want to mark."""
    empty: bool = False
    needs_origin: bool = False
    rough: bool = False
    """The odds were sampled, and a `fine` preview would narrow them."""
    targets: tuple[str, ...] = ()
    """The attack's targets, each with its marks if it is caught."""


def preview(scene: Scene, given: dict[str, Any], stage: str, progress: Progress) -> AimPreview:
    """Return the panel and the map overlay for an aim. A "quick" one has no creatures' odds.

    `given` holds an attack's keys, and may hold `marks` by creature. The marks of a creature that
    is not caught are ignored.
    """
    marks = read(dict[str, tuple[Mark, ...]], given.get("marks", {}))
    action = read(Attack, {key: value for key, value in given.items() if key != "marks"})
    changes: attacks.Attack = action
    area = changes.area or scene.attacks_of(action.by).get(action.attack, attacks.Attack()).area
    if action.at and area and not is_burst(area) and not (action.origin or action.by):
        return AimPreview(needs_origin=True)
    land = action.resolve_targets(scene)
    if marked := {name: marks[name] for name in _markable(scene, land.reach) if marks.get(name)}:
        # The order is kept, so that no row moves from under the pointer.
        names = dict.fromkeys([*action.targets, *marked])
        action = replace(action, targets=tuple(":".join([n, *marked.get(n, ())]) for n in names))
        land = action.resolve_targets(scene)
    scene = land.ready(scene)
    attack, reach, outline = land.attack, land.reach, land.outline
    quick, method = stage == "quick", Method(progress=progress, effort=EFFORTS[stage], seed=0)
    odds = attack_odds(scene, action, method, structures_only=quick, land=land)
    creatures = [each for each in with_onward(reach.targets) if each.name in scene.creatures]
    markable = _markable(scene, reach)
    storey = action.storey or 0
    sections = [
        (svg.line_data(line), middle(line), chances)
        for name, chances in odds.structures.items()
        if (line := scene.lines.get(name)) and scene.structures[name].storey == storey
    ]
    tokens = [
        (creature, odds.creatures.get(target.name))
        for target in creatures
        if (creature := scene.creatures[target.name]).at and creature.storey == storey
    ]
    saving = [
        each.name for each in creatures if attack.save and makes_saves(scene.creatures[each.name])
    ]
    fallout = any(scene.creatures[each.name].body.has_potentials for each in creatures)
    harmless = reasons(scene, land)
    if creatures and attack.harms == "creatures":
        # No one who aims a spell at creatures needs to be told that the walls will stand.
        harmless = {why: names for why, names in harmless.items() if names[0] in scene.creatures}
    templates = macros("aim")
    return AimPreview(
        templates.harmless(harmless)
        + templates.caught(
            scene, reach, creatures, odds, quick, attack.save, saving, markable, fallout
        ),
        templates.overlay(
            outline and svg.lines_data((outline, *land.holes)),
            attack.area,
            action,
            sections,
            tokens,
        ),
        macros("sheets").attack(card_of_attack(scene, land.name, attack)),
        bool(markable),
        not (reach.targets or reach.zones),
        rough=stage == "full" and odds.certainty.method == "sampled",
        targets=tuple(action.targets),
    )


def _markable(scene: Scene, reach: Reach) -> list[str]:
    """Return the creatures that can be marked. One that is reached only through a wall cannot."""
    return [
        each.name
        for each in with_onward(reach.targets)
        if each.name in scene.creatures and not each.passed_through
        if each in reach.targets or scene.creatures[each.name].aboard
    ]


AIMING_FIELDS = [name for name in fields(Attack) if name not in fields(attacks.Attack)]
"""The fields of an attack that the aiming panel lays out itself."""
