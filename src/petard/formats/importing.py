"""From a battle map to a scene."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from petard.dice import Dice
from petard.formats import battlemap
from petard.formats.drawing import Drawing, Reading, Token
from petard.formats.options import MapOptions
from petard.geometry.lines import Stroke, rounded
from petard.geometry.sections import sections
from petard.geometry.zones import regions, sides
from petard.parsing.messages import Advice, Key, Message
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Name, Text, read
from petard.parsing.words import counted, find, fold, listed, printable, sample
from petard.rules import collapse
from petard.scene.document import building
from petard.scene.document.layout import checked_map
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.rated import Rated
from petard.scene.map import Map
from petard.scene.mapping import placing
from petard.scene.mapping.darkening import open_country
from petard.scene.mapping.naming import Namer
from petard.scene.materials import USUAL, made_of
from petard.scene.play import Play
from petard.scene.rules import RULES
from petard.scene.scene import Scene
from petard.scene.things import PARTY, Structure, Zone

TOKEN_HP = 10
NAMELESS = "figure"
"""What the players call a token whose name the map conceals."""


class Imported(NamedTuple):
    scene: Scene
    drawing: Drawing
    found: tuple[str, ...]
    guessed: tuple[str, ...]
    left_out: tuple[str, ...]


def import_map(
    data: bytes, options: MapOptions | None = None, picture: bytes | None = None, title: str = ""
) -> Imported:
    """`title` serves if the map has none of its own."""
    options = options or MapOptions()
    strengths, zone_state = _strengths(options), _collapse(options)
    drawing = battlemap.read(data, Reading(picture, options.grid, options.scale, options.height))
    cut, outside = sections(drawing.strokes, drawing.size, drawing.grid)
    scene = replace(_scene(drawing, cut, strengths, zone_state), map=_map(drawing, options))
    rules = replace(RULES, collapse=replace(RULES.collapse, enabled=options.collapse))
    title = read(Text, printable(drawing.title or title)[:200])
    play = Play(replace(scene, title=title, secret_title=bool(title), rules=rules), Dice.seeded())
    _reveal(play, drawing)
    tokens = [token for token in drawing.tokens if _is_on(drawing, token)]
    if options.tokens:
        _add_tokens(play, tokens)

    left_out = list(drawing.left_out)
    if outside:
        left_out.insert(0, f"{counted(outside, 'segment')} outside the picture")
    if tokens and not options.tokens:
        left_out.append(
            Message(f"{counted(len(tokens), 'token')}: ", Key("tokens"), " brings them in")
        )
    if options.tokens and len(tokens) < len(drawing.tokens):
        left_out.append(
            f"{counted(len(drawing.tokens) - len(tokens), 'token')} outside the picture"
        )
    guessed = (*drawing.guessed, *_guesses(play.scene, options, tokens))
    return Imported(play.finish(), drawing, tuple(_found(play.scene)), guessed, tuple(left_out))


def _strengths(options: MapOptions) -> dict[str, AnyStrength]:
    if options.material and options.resistance:
        raise Refused("give a material or a resistance, not both.")
    if options.resistance:
        return dict.fromkeys(USUAL, Rated(options.resistance))
    words = USUAL | (
        dict.fromkeys(("wall", "support"), options.material) if options.material else {}
    )
    return {kind: made_of(word, RULES) for kind, word in words.items()}


def _collapse(options: MapOptions) -> collapse.Zone:
    weight = find(options.weight, RULES.collapse.weights, "weight")
    return collapse.Zone(
        weight, find(options.supports, RULES.collapse.supports, "kind of supports")
    )


def _map(drawing: Drawing, options: MapOptions) -> Map:
    """Return the map with the options that were given, which hold for what is drawn later."""
    keys = "material", "resistance", "weight", "supports"
    given = {key: v for key in keys if (v := getattr(options, key)) != getattr(MapOptions(), key)}
    map = Map(*drawing.size, drawing.grid, drawing.dividers, drawing.height, **given)
    map = replace(map, grid_type=drawing.grid_type, grid_offset=drawing.grid_offset)
    return checked_map(map, RULES)


def _scene(
    drawing: Drawing,
    cut: list[Stroke],
    strengths: dict[str, AnyStrength],
    zone_state: collapse.Zone,
) -> Scene:
    new_name = Namer(Scene())
    found = regions(cut, drawing.size, drawing.grid, drawing.dividers, drawing.solid)
    rooms = {new_name.zone(region.ground, region.outline, drawing.grid): region for region in found}
    outlines = {name: region.outline for name, region in rooms.items()}
    names = [new_name.section(section.kind) for section in cut]
    beside = sides(cut, outlines, drawing.grid, as_cut=not drawing.dividers)
    structures = {
        name: Structure(
            strengths["wall" if each.secret else each.kind],
            each.kind,
            zones,
            open=each.open,
            secret=each.secret and not each.open,
        )
        for name, each, zones in zip(names, cut, beside, strict=True)
    }
    return Scene(
        structures=structures,
        zones={name: Zone(zone_state, room.ground, revealed=False) for name, room in rooms.items()},
        lines={name: section.line for name, section in zip(names, cut, strict=True)},
        outlines=outlines,
    )


def _reveal(play: Play, drawing: Drawing) -> None:
    """Show the ways in. "Outdoors" with no door may be rock, whose shape gives the rooms away."""
    scene = play.scene
    outdoors = open_country(scene)
    indoors = [name for name, zone in scene.zones.items() if zone.kind == "indoor"]
    seen = outdoors & _entered(scene) if indoors else outdoors
    for name in (*seen, *(placing.zone_at(scene, point) for point in drawing.entrances)):
        if name:
            play.change("zones", name, revealed=True)


def _entered(scene: Scene, secretly: bool = False) -> set[str]:
    """The zones that a door or window leads into."""
    return {
        zone
        for each in scene.structures.values()
        if each.kind in ("door", "window") and (secretly or not each.secret)
        for zone in each.zones
    }


def _is_on(drawing: Drawing, token: Token) -> bool:
    return all(0 <= at <= side for at, side in zip(token.at, drawing.size, strict=True))


def _add_tokens(play: Play, tokens: list[Token]) -> None:
    # Those on show come first, so that the GM and the players mostly share their numbers.
    tokens = sorted(tokens, key=lambda token: token.hidden)
    stems = [
        "-".join(re.findall(r"[^\W_]+", token.name.lower()))[:40] or "token" for token in tokens
    ]
    uses = Counter(map(fold, [*stems, *play.scene.structures, *play.scene.zones, "none"]))
    new_name = Namer(play.scene, [stem for stem in stems if uses[fold(stem)] == 1])
    creatures = {
        read(Name, stem if uses[fold(stem)] == 1 else new_name(stem)): {
            "hp": token.hp or TOKEN_HP,
            "at": rounded(*token.at),
            "size": min(1000, max(0.5, token.size)),
            "hidden": token.hidden,
            "token": token.number,
        }
        | ({"side": PARTY} if token.party else {})
        | ({"alias": NAMELESS} if token.concealed else {})
        for stem, token in zip(stems, tokens, strict=True)
    }
    with at("tokens"):
        building.add(play, {"creatures": creatures})


def _found(scene: Scene) -> Iterator[str]:
    kinds = Counter(
        "secret door" if each.secret else each.kind for each in scene.structures.values()
    )
    grounds = Counter(zone.kind for zone in scene.zones.values())
    counts = {
        "wall section": kinds["wall"],
        **{kind: kinds[kind] for kind in ("door", "secret door", "window", "support")},
        "room": grounds["indoor"],
        "outdoor zone": grounds["outdoor"],
        "solid zone": grounds["solid"],
        "creature": len(scene.creatures),
    }
    if not scene.structures:
        yield "no walls"
    yield from (counted(count, noun) for noun, count in counts.items() if count)


def _guesses(scene: Scene, options: MapOptions, tokens: list[Token]) -> Iterator[str]:
    present = {"wall" if each.secret else each.kind for each in scene.structures.values()}
    told = USUAL if options.resistance else ("wall", "support") if options.material else ()
    if kinds := [kind for kind in USUAL if kind in present and kind not in told]:
        yield "that " + listed(f"{kind}s are {USUAL[kind]}" for kind in kinds)
    if len(scene.zones) > 1:
        yield Message(
            "which zones are indoor, outdoor or solid",
            Advice("see-zones", " (the GM's .png shows them)"),
        )
    rooms = [name for name, zone in scene.zones.items() if zone.kind == "indoor"]
    entered = _entered(scene, secretly=True)
    sealed = [name for name in rooms if name not in entered]
    if 0 < len(sealed) < len(rooms) and not (scene.map and scene.map.dividers):
        yield Message(
            f"room, not rock, for {sample(sealed, 6)}, with no way in: to correct one, ",
            Advice("mark-solid", "set its kind to solid", sealed[0]),
        )
    if options.tokens and (count := sum(token.concealed for token in tokens)):
        yield (
            f'that the players see {counted(count, "token")} as "{NAMELESS}", since Foundry '
            "does not show them the name: a creature's alias changes that"
        )
    if options.tokens and (count := sum(token.hp is None for token in tokens)):
        yield f"{TOKEN_HP} hit points for {counted(count, 'creature')}"
