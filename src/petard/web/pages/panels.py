"""The panels and dialogs that the GM's screen asks for, each as a piece of HTML."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

from msgspec.structs import replace

from petard.formats.options import MapOptions
from petard.games import GAMES
from petard.geometry.lattice import GridType, Lattice
from petard.parsing.values import Round, fields, read
from petard.parsing.words import find, fold
from petard.scene import attacks
from petard.scene.actions import ACTIONS, GROUPS, Attack, Draw, Enter, Material
from petard.scene.actions.editing import find_things
from petard.scene.actions.map_setup import Placement
from petard.scene.document.entries import values_of
from petard.scene.scene import KINDS, Kind, Scene
from petard.scene.storeys import check_storey, map_of, storeys_of
from petard.scene.things import PARTY, Storey
from petard.views.cards import TRAITS, attack_card, card_of
from petard.web.pages import aim_preview, entry_panels, forms, review_panel
from petard.web.screens import map_layers
from petard.web.screens.offers import offers
from petard.web.server.catalog import OpenTable
from petard.web.server.replies import find_or_404
from petard.web.templating import html, macros
from petard.web.wording import help_of

Given = Mapping[str, Any]

MOST_FOUND = 30
OLDER_ENTRIES = 100
_REVIEW_WORDS = "check the map", "review", "guesses", "zones", "indoor", "outdoor", "solid"


def _thing(scene: Scene, given: Given) -> tuple[Kind, str]:
    kind = read(Kind, given.get("kind"))
    return kind, scene.name(read(str, given.get("name")), kind)


def _unambiguous_name(scene: Scene, kind: Kind, name: str) -> str:
    """Return a thing's name, with a prefix if it is an attack that shares its name."""
    return name if find_things(scene, name)[0] == (kind, name) else f"attack:{name}"


def _inspect(opened: OpenTable, given: Given) -> str:
    scene = opened.table.scene
    kind, name = _thing(scene, given)
    thing = scene.things(kind)[name]
    drawn = (
        thing.at
        if kind == "creature"
        else kind != "attack" and (name in scene.lines or name in scene.outlines)
    )
    return html(
        "inspect",
        storey=thing.storey if drawn else None,
        scene=scene,
        kind=kind,
        name=name,
        word=_unambiguous_name(scene, kind, name),
        view=card_of(scene, kind, name),
        offers=offers(scene, kind, name),
        own_attacks={
            own: attack_card(scene, own, name) for own in getattr(thing, "attacks", None) or ()
        },
    )


def _aim(opened: OpenTable, given: Given) -> str:
    scene = opened.table.scene
    by = scene.name(read(str, given["by"]), "creature") if given.get("by") else None
    known = scene.attacks_of(by)
    name = find(read(str, given["attack"]), known, "attack") if given.get("attack") else None
    keys = values_of(known[name]) if name else {}
    changes = [forms.control(f, scene, keys.get(key)) for key, f in fields(attacks.Attack).items()]
    aiming = {key: forms.control(fields(Attack)[key], scene) for key in aim_preview.AIMING_FIELDS}
    aiming["by"] = replace(aiming["by"], value=by or "", always=True)
    changes = forms.game_first(scene, "attack", changes)
    traits = [each for each in changes if each.name in TRAITS]
    # In Sunder the Potential is chosen for most hits, so it must not be among the folded options.
    has_potentials = any(each.body.has_potentials for each in scene.creatures.values())
    potential = [each for each in changes if each.name == "potential" and name and has_potentials]
    changes = [each for each in changes if each not in traits + potential]
    view = name and attack_card(scene, name, by)
    return str(macros("aim").panel(scene, name, view, changes, traits, potential, aiming))


def _tool(opened: OpenTable, given: Given) -> str:
    scene, tool = opened.table.scene, read(str, given.get("tool"))
    kind, wanted = (Material, ["material", "only"]) if tool == "paint" else (Draw, ["material"])
    wanted = ["like"] * (tool == "object" and bool(scene.preset.structures)) + wanted
    wanted += {"door": ["secret"], "object": ["size"]}.get(tool, [])
    controls = [forms.control(fields(kind)[name], scene) for name in wanted if tool != "divider"]
    return str(macros("dialogs").tool(tool, controls))


def _action(opened: OpenTable, given: Given) -> str:
    kind = find_or_404(read(str, given.get("action")), ACTIONS, "action")
    if kind is Enter:
        return entry_panels.box(opened, given)
    fixed = read(dict[str, Any], given.get("with", {}))
    controls = forms.controls(kind, opened.table.scene, exclude=fixed)
    subject = forms.input_text(next(iter(fixed.values()), ""))
    return str(macros("dialogs").action(kind.__name__, subject, help_of(kind), fixed, controls))


def _overrule(opened: OpenTable, given: Given) -> str:
    scene = opened.table.scene
    kind, name = _thing(scene, given)
    controls = forms.overrule_controls(scene, kind, name)
    return str(
        macros("dialogs").overrule(kind, name, _unambiguous_name(scene, kind, name), controls)
    )


def _create(opened: OpenTable, given: Given) -> str:
    scene, kind = opened.table.scene, read(Kind, given.get("kind"))
    bodies, shared = forms.create_controls(scene, kind)
    if last := next(reversed(scene.creatures.values()), None):
        side = {"value": PARTY, "always": True} if last.hero else {}
        shared = [replace(each, **side) if each.name == "values.side" else each for each in shared]
    usual = forms.usual_body(scene, kind) or next(iter(bodies), None)
    return str(macros("dialogs").create(kind, bodies, usual, shared, bool(scene.map)))


def _rules(opened: OpenTable, _: Given) -> str:
    scene = opened.table.scene
    return str(macros("dialogs").rules(forms.setting_tables(scene)))


def _scene(opened: OpenTable, _: Given) -> str:
    return str(macros("dialogs").scene(opened.table.scene, GAMES))


def _find(opened: OpenTable, given: Given) -> str:
    scene, word = opened.table.scene, fold(read(str, given.get("text", "")))
    found = [
        (kind, name) for kind in KINDS[::-1] for name in scene.things(kind) if word in fold(name)
    ]
    found.sort(key=lambda each: fold(each[1]) != word)
    actions = {
        group: [(k.__name__, help_of(k)[0]) for k in kinds if word in k.__name__.lower()]
        for group, kinds in GROUPS.items()
    }
    review = bool(scene.outlines) and any(word in fold(each) for each in _REVIEW_WORDS)
    return str(macros("dialogs").found(found[:MOST_FOUND] if word else [], actions, review))


def _older(opened: OpenTable, given: Given) -> str:
    entries = opened.table.log(OLDER_ENTRIES, read(Round, given.get("before")))
    return str(macros("dialogs").older(entries[::-1]))


def _full(opened: OpenTable, given: Given) -> str:
    entries = opened.table.log(1, read(Round, given.get("number")) + 1)
    return str(macros("dialogs").full([entry.in_full() for entry in entries]))


def _storey(opened: OpenTable, given: Given) -> int:
    """Return the storey that the page is showing."""
    storey: int = read(Storey, given.get("storey", 0))
    check_storey(opened.table.scene, storey)
    return storey


def _new_storey(opened: OpenTable, _: Given) -> str:
    scene = opened.table.scene
    taken = storeys_of(scene) or [0]
    vacant = [(taken[-1] + 1, "On top"), (taken[0] - 1, "Underneath")]
    offset = forms.control(fields(Placement)["offset"], scene)
    return str(macros("dialogs").storey(vacant, offset, forms.controls(MapOptions, scene)))


def _review(opened: OpenTable, given: Given) -> str:
    return review_panel.review(opened.table.scene, _storey(opened, given))


def _backdrop(opened: OpenTable, given: Given) -> str:
    map = map_of(opened.table.scene, _storey(opened, given))
    grids = [Lattice(1, type) for type in get_args(GridType)]
    patterns = {grid.type: (grid.repeat, map_layers.cells(grid)) for grid in grids}
    return html("backdrop", map=map, patterns=patterns)


PANELS: dict[str, Callable[[OpenTable, Given], str]] = {
    "inspect": _inspect,
    "aim": _aim,
    "tool": _tool,
    "backdrop": _backdrop,
    "review": _review,
    "storey": _new_storey,
    "action": _action,
    "overrule": _overrule,
    "create": _create,
    "enter": entry_panels.box,
    "readings": entry_panels.readings,
    "rules": _rules,
    "scene": _scene,
    "find": _find,
    "older": _older,
    "full": _full,
}
