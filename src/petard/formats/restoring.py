"""Importing Petard's own export, whose embedded scene takes the place of the guesses."""

from collections.abc import Mapping
from math import dist

from msgspec.structs import replace

from petard.dice import Dice
from petard.formats import own_key
from petard.formats.drawing import Drawing, EmbeddedScene
from petard.formats.options import MapOptions
from petard.formats.reconciling import apply_wall_edits
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.parsing.words import listed
from petard.scene.actions.map_editing import Material
from petard.scene.attacks import Attack
from petard.scene.document import building
from petard.scene.document.presets import adopt
from petard.scene.mapping.scaling import remeasured
from petard.scene.play import Play
from petard.scene.preset import without_source
from petard.scene.scene import Scene
from petard.scene.storeys import map_of, storeys_of, with_map

_NOT_KEPT_BY_FOUNDRY = (
    "any hidden objects, what explodes, and your names for dark rooms, which a scene that has "
    "been through Foundry no longer holds"
)


def restore(
    play: Play, drawing: Drawing, options: MapOptions, others: Mapping[int, tuple[Scene, Drawing]]
) -> tuple[Play, Drawing]:
    """Return a file's embedded scene, and its drawing with notes for the GM.

    `play` holds what was guessed from the walls alone. It is returned instead, with every zone
    dark, if the embedded scene cannot be used. `others` holds the guesses for each other storey.
    """
    embedded, guessed = drawing.embedded, play.scene
    assert embedded
    try:
        scene = _embedded_scene(embedded, drawing)
        restored = Play(replace(scene, title=guessed.title, secret_title=True), Dice.seeded())
        shown = {**others, embedded.storey: (guessed, drawing)}
        if not shown.keys() <= set(storeys_of(scene)):
            raise Refused("it does not hold the storey that the file shows.")
        changes = [
            change
            for storey, (walls, read) in ({} if embedded.walls else shown).items()
            for change in apply_wall_edits(restored, walls, read, storey)
        ]
    except Refused as refusal:
        for name in guessed.zones:
            play.change("zones", name, revealed=False)
        why = f"Petard's record of the zones and damage, so every zone is dark: {refusal}"
        return play, replace(drawing, embedded=None, left_out=(why.rstrip("."), *drawing.left_out))
    restored.set(secret_title=guessed.secret_title)
    _apply_options(restored, guessed, options)
    notes = [f"that the walls were edited after Petard wrote the file: {listed(changes)}"]
    if drawing.picture and own_key.digest(drawing.picture) == embedded.plan:
        drawing = replace(drawing, picture=None)  # A redrawn plan can show later changes.
    if drawing.format == "Foundry" and not (embedded.walls or embedded.public):
        drawing = replace(drawing, left_out=(*drawing.left_out, _NOT_KEPT_BY_FOUNDRY))
    return restored, replace(drawing, guessed=tuple(notes if changes else ()))


def _embedded_scene(embedded: EmbeddedScene, drawing: Drawing) -> Scene:
    """Return the embedded scene, at the scale that the file was read at."""
    if embedded.height != drawing.height and None not in (embedded.height, drawing.height):
        raise Refused("it is of another storey.")
    scene = building.build(own_key.document_in(embedded))
    if not scene.map or (scene.lines and not scene.zones):
        raise Refused("it holds no map.")
    shown = map_of(scene, embedded.storey)
    factor = drawing.grid / shown.grid
    if dist([side * factor for side in shown.size], drawing.size) > drawing.grid / 2:
        raise Refused("the map has been given another size since.")
    grids = {n: round(map_of(scene, n).grid * factor, 9) for n in (0, *scene.storeys)}
    scene = remeasured(scene, factor)
    for storey, grid in grids.items():
        scene = with_map(scene, storey, replace(map_of(scene, storey), grid=grid))
    return scene


def _apply_options(play: Play, guessed: Scene, options: MapOptions) -> None:
    """Apply the options that the GM gave, which override what the file says."""
    if guessed.game:
        adopt(play, guessed)
    else:
        ready = {
            n: read(Attack, without_source(each)) for n, each in play.scene.preset.attacks.items()
        }
        play.set(attacks=ready | play.scene.attacks)
    given, scene = guessed.mapped(), play.scene
    if word := given.material or (given.resistance and str(given.resistance)):
        play.set(map=replace(scene.mapped(), material=given.material, resistance=given.resistance))
        names = tuple(
            name
            for name, each in scene.structures.items()
            if each.standing and given.material_of(each.built_as)
        )
        if names:
            Material(word, names).run(play)
    if built := {key: value for key in ("weight", "supports") if (value := getattr(given, key))}:
        play.set(map=replace(play.scene.mapped(), **built))
        for name, zone in scene.zones.items():
            play.change("zones", name, collapse=replace(zone.collapse, **built))
    if not options.collapse:
        play.set(rules=replace(scene.rules, collapse=replace(scene.rules.collapse, enabled=False)))
