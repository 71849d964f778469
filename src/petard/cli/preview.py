"""`petard attack --preview`, which lists what an attack would catch and changes nothing."""

import click
from msgspec import to_builtins

from petard.cli.output import echo, echo_json, echo_rows
from petard.narration import Tone
from petard.parsing.words import listed, spoken
from petard.scene import attacks
from petard.scene.actions import Attack
from petard.scene.resolution.harm import makes_saves
from petard.scene.resolution.harmless import reasons
from petard.scene.resolution.passage import way_to
from petard.scene.resolution.reach import Target
from petard.scene.scene import Scene
from petard.scene.visibility import is_secret, known_as


def preview_option() -> click.Option:
    """Return the --preview option."""
    return click.Option(
        ["--preview", "previewing"],
        is_flag=True,
        help="List what it would catch, and roll nothing.",
    )


def preview(scene: Scene, action: Attack, as_json: bool) -> None:
    """Print each target that an attack would catch, and what shields it."""
    land = action.resolve_targets(scene)
    scene = land.ready(scene)
    name, attack, reach, outline = land.name, land.attack, land.reach, land.outline
    if as_json:
        targets = [_target_json(scene, target) for target in reach.targets]
        area = {"outline": outline, "holes": land.holes}
        return echo_json({"attack": name, "targets": targets, "zones": reach.zones, **area})
    where = f", going off in {listed(reach.zones)}" if reach.zones else ""
    heading = f"{spoken(name)}{f' ({attack.area})' if attack.area else ''}{where}, would catch"
    if not reach.targets:
        return echo(f"{heading} nothing.", "heading")
    echo_rows(heading, [_row(scene, target, attack) for target in reach.targets])
    for why, names in reasons(scene, land).items():
        echo(f"{spoken(names[0])} {why}", "quiet")
    return None


def _target_json(scene: Scene, target: Target) -> dict[str, object]:
    structure = scene.structures.get(target.name)
    return {
        "name": target.name,
        "kind": structure.kind if structure else "creature",
        "shields": to_builtins(target.shields),
        "cover": target.cover,
        "save": target.save,
        "critical": target.critical,
        "spilled": target.spilled,
        "onward": [_target_json(scene, each) for each in target.onward],
    }


def _row(scene: Scene, target: Target, attack: attacks.Attack) -> tuple[list[str], Tone]:
    if structure := scene.structures.get(target.name):
        what = f"{structure.kind}, {structure.stage}"
    else:
        creature = scene.creatures[target.name]
        what = f"in {creature.zone}" if creature.zone else ""
    shields = [
        shield.name if shield.caught else f"{shield.name} (not caught)"
        for shield in way_to(scene, target)
        if shield.name != target.name
    ]
    prefix = "only by what passes " if target.spilled and attack.spreads else "behind "
    notes = [f"{prefix}{', then '.join(shields)}"] if shields else []
    if onward := [each.name for each in target.onward]:
        notes.append(f"may go on to {listed(onward, 'or' if structure else 'and')}")
    if other := known_as(scene, target.name):
        notes.append(f"{other} to the players")
    if attack.save and not (structure or target.save) and makes_saves(creature):
        notes.append(
            f"{attack.save.ability.upper()} save {creature.saves.get(attack.save.ability, 0):+}"
        )
    secret = is_secret(scene, target.name)
    marks = {"has Cover": target.cover, str(target.save): target.save, "crit": target.critical}
    notes += [note for note, applies in (marks | {"GM only": secret}).items() if applies]
    return [target.name, what, "; ".join(notes)], "secret" if secret else "plain"
