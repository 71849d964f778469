"""What an aim would catch, drawn for the GM as the pointer moves."""

from typing import Any

from msgspec import Struct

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
from petard.scene.resolution.reach import with_onward
from petard.scene.scene import Scene
from petard.web.templating import macros

EFFORTS = {"quick": 0.05, "full": 0.07, "fine": 0.6}
"""The share of the usual effort that odds get while the pointer moves, once it stops, and after
that if they were only sampled."""


class AimPreview(Struct, frozen=True):
    panel: str = ""
    overlay: str = ""
    creatures: bool = False
    """Whether anyone is caught, whose save the GM may want to mark."""
    empty: bool = False
    needs_origin: bool = False
    rough: bool = False
    """The odds were sampled, and a `fine` preview would narrow them."""


def preview(scene: Scene, given: dict[str, Any], stage: str, progress: Progress) -> AimPreview:
    """Return the panel and the map overlay for an aim. A "quick" one has no creatures' odds."""
    action = read(Attack, given)
    changes: attacks.Attack = action
    area = changes.area or scene.attacks_of(action.by).get(action.attack, attacks.Attack()).area
    if action.at and area and not is_burst(area) and not (action.origin or action.by):
        return AimPreview(needs_origin=True)
    land = action.resolve_targets(scene)
    scene = land.ready(scene)
    attack, reach, outline = land.attack, land.reach, land.outline
    quick, method = stage == "quick", Method(progress=progress, effort=EFFORTS[stage], seed=0)
    odds = attack_odds(scene, action, method, structures_only=quick, land=land)
    creatures = [each for each in with_onward(reach.targets) if each.name in scene.creatures]
    # Those whom it reaches only by going on through a wall cannot be named, and so not marked.
    markable = [
        each.name
        for each in creatures
        if (each in reach.targets or scene.creatures[each.name].aboard) and not each.passed_through
    ]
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
    templates = macros("aim")
    return AimPreview(
        templates.harmless(reasons(scene, land))
        + templates.caught(scene, reach, creatures, odds, quick, attack.save, saving, markable),
        templates.overlay(
            outline and svg.lines_data((outline, *land.holes)),
            attack.area,
            action,
            sections,
            tokens,
        ),
        bool(markable),
        not (reach.targets or reach.zones),
        rough=stage == "full" and odds.certainty.method == "sampled",
    )


AIMING_FIELDS = [name for name in fields(Attack) if name not in fields(attacks.Attack)]
"""The fields of an attack that the aiming panel lays out itself."""
