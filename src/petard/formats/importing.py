"""Turning a battle map into a scene."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from petard.dice import Dice
from petard.formats import battlemap
from petard.formats.drawing import Drawing, ReadOptions, Token, check_segments
from petard.formats.identifying import Identity, identities
from petard.formats.options import MapOptions
from petard.formats.restoring import restore
from petard.geometry.area import Line
from petard.geometry.ground_by_evidence import Hints
from petard.geometry.lines import Stroke, rounded
from petard.geometry.sections import sections
from petard.geometry.tents import tents
from petard.geometry.zone_layout import Layout, lay_out_zones, with_terraces
from petard.geometry.zones import sides
from petard.parsing.messages import Advice, Key, Message
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Name, Text, read
from petard.parsing.words import counted, find, fold, listed, printable, sample
from petard.rules import collapse
from petard.scene.document import building
from petard.scene.document.layout import checked_map
from petard.scene.freezing import FrozenDict
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.rated import Rated
from petard.scene.map import Map
from petard.scene.mapping import placing
from petard.scene.mapping.added_storeys import with_storey
from petard.scene.mapping.dark_zones import open_country
from petard.scene.mapping.doubts import doubts
from petard.scene.mapping.naming import Namer
from petard.scene.mapping.objects import measured
from petard.scene.mapping.stacking import restack
from petard.scene.materials import USUAL, made_of
from petard.scene.play import Play
from petard.scene.preset_lookup import match_creature
from petard.scene.rules import Rules
from petard.scene.scene import Scene
from petard.scene.storeys import storeys_of
from petard.scene.things import PARTY, Structure, Zone

TENT = MapOptions(weight="light", supports="wood")
TOKEN_HP = 10
NAMELESS = "figure"
"""What the players call a token whose name the map conceals."""


class Imported(NamedTuple):
    """An imported scene, with the phrases that say what was found, guessed and left out."""

    scene: Scene
    drawing: Drawing
    found: tuple[str, ...]
    guessed: tuple[str, ...]
    left_out: tuple[str, ...]
    heights: dict[int, float | None]
    """The storeys that the file shows, the `drawing`'s first, each with its height there."""


class _Storey(NamedTuple):
    """One storey's drawing, and the scene that is guessed from that drawing alone."""

    drawing: Drawing
    scene: Scene
    identified: list[Identity]
    outside: int
    """How many segments lie outside the picture."""


def import_map(
    data: bytes,
    options: MapOptions | None = None,
    picture: bytes | None = None,
    title: str = "",
    blank: Scene | None = None,
    as_storey: int | None = None,
) -> Imported:
    """Return the scene that a map gives. `title` is used if the map has no title.

    The scene has all of the file's storeys, unless one is picked or it is to be added `as_storey`.
    A `blank` scene gives the game.
    """
    options, blank = options or MapOptions(), blank or Scene()
    stack = options.height is None and as_storey is None
    drawings = _drawings(
        data, ReadOptions(picture, options.grid, options.scale, options.height, stack)
    )
    parts = {
        n: _import_storey(each, options, blank, as_storey or n) for n, each in drawings.items()
    }
    drawing, scene = drawings[0], parts[0].scene
    identified = [each for part in parts.values() for each in part.identified]
    outside = sum(part.outside for part in parts.values())
    enabled = options.collapse and blank.rules.collapse.enabled
    rules = replace(blank.rules, collapse=replace(blank.rules.collapse, enabled=enabled))
    scene = replace(scene, preset=blank.preset, attacks=blank.attacks)
    title = read(Text, printable(drawing.title or title)[:200])
    play = Play(replace(scene, title=title, secret_title=bool(title), rules=rules), Dice.seeded())
    _reveal_ways_in(play, drawing)
    others = {n: (part.scene, part.drawing) for n, part in parts.items() if n}
    if drawing.embedded:
        play, drawing = restore(play, drawing, options, others)
    if drawing.embedded:
        drawings = {n or drawing.embedded.storey: each for n, each in drawings.items()}
    elif others:
        for storey, (part, _) in others.items():
            play.scene = with_storey(play.scene, part, storey)
        restack(play, Scene())
    every = [replace(token, storey=n) for n, each in drawings.items() for token in each.tokens]
    tokens = [token for token in every if _is_on_map(drawing, token)]
    if options.tokens:
        _add_tokens(play, tokens)

    left_out = list(drawing.left_out)
    if outside:
        left_out.insert(0, f"{counted(outside, 'segment')} outside the picture")
    if tokens and not options.tokens:
        left_out.append(
            Message(f"{counted(len(tokens), 'token')}: ", Key("tokens"), " brings them in")
        )
    if options.tokens and len(tokens) < len(every):
        left_out.append(f"{counted(len(every) - len(tokens), 'token')} outside the picture")
    guesses = () if drawing.embedded else _guesses(play.scene, options, identified)
    guessed = (*drawing.guessed, *guesses, *_token_guesses(blank, tokens if options.tokens else []))
    found, heights = (
        tuple(_counts_found(play.scene)),
        {n: each.height for n, each in drawings.items()},
    )
    return Imported(play.finish(), drawing, found, guessed, tuple(left_out), heights)


def _drawings(data: bytes, reading: ReadOptions) -> dict[int, Drawing]:
    """Return a drawing of each storey that is to be read, the ground first."""
    found = {0: battlemap.read(data, reading)}
    for storey, height in found[0].others:
        with suppress(Refused):  # Its walls may have been deleted since the export.
            found[storey] = battlemap.read(data, replace(reading, height=height, stack=False))
        check_segments(sum(len(each.strokes) for each in found.values()))
    return found


def _import_storey(drawing: Drawing, options: MapOptions, blank: Scene, storey: int) -> _Storey:
    strengths, zone_state = _strengths(options, blank), _collapse(options, blank.rules)
    cut, outside = sections(drawing.strokes, drawing.size, drawing.grid)
    hints = _hints(drawing, options)
    # Round an upper storey there is air, and round a cellar there is earth.
    if storey and not options.setting:
        hints = replace(hints, setting="buildings" if storey > 0 else "underground")
    layout = lay_out_zones(cut, drawing.size, drawing.grid, hints)
    if storey > 0:
        layout = with_terraces(cut, layout, drawing.size, drawing.grid)
    camp = set() if storey or options.material else tents(cut, layout, drawing.grid)
    identified = identities(cut, layout, camp, drawing.size, drawing.grid)
    identified = [_with_game_material(each, blank) for each in identified]
    map = checked_map(_map(drawing, options, layout.dividers), blank)
    states = [zone_state] * len(layout.outlines)
    for zone in () if map.weight or map.supports else camp:
        states[zone] = _collapse(TENT, blank.rules)
    scene = _scene(map, cut, layout, identified, strengths, states)
    return _Storey(drawing, scene, identified, outside)


def _with_game_material(identity: Identity, game: Scene) -> Identity:
    kind = "wall" if identity.masonry else identity.kind
    word = identity.material == USUAL[kind] and game.preset.usual.get(kind)
    return identity._replace(material=word) if word else identity


def _strengths(options: MapOptions, game: Scene) -> Callable[[Identity], AnyStrength]:
    """Return a function that gives a section its strength, by the options or the guess."""
    if options.material and options.resistance:
        raise Refused("give a material or a resistance, not both.")
    masonry = made_of(options.material, game) if options.material else None

    @cache
    def strength(identity: Identity) -> AnyStrength:
        if options.resistance:
            return Rated(options.resistance)
        if identity.masonry:
            return masonry or made_of(identity.material, game)
        return made_of(identity.material, game, identity.kind)

    return strength


def _collapse(options: MapOptions, rules: Rules) -> collapse.Zone:
    weight = find(options.weight, rules.collapse.weights, "weight")
    return collapse.Zone(
        weight, find(options.supports, rules.collapse.supports, "kind of supports")
    )


def _hints(drawing: Drawing, options: MapOptions) -> Hints:
    occupied = [*(light.at for light in drawing.lights), *(token.at for token in drawing.tokens)]
    return Hints(
        options.setting,
        drawing.lighting,
        drawing.dividers,
        drawing.curtains,
        drawing.solid,
        occupied,
    )


def _map(drawing: Drawing, options: MapOptions, dividers: Sequence[Line]) -> Map:
    """Return the map with the GM's options, which also apply to whatever is drawn later."""
    keys = "material", "resistance", "weight", "supports", "setting"
    given = {key: v for key in keys if (v := getattr(options, key)) != getattr(MapOptions(), key)}
    map = Map(*drawing.size, drawing.grid, tuple(dividers), drawing.elevation, **given)
    return replace(map, grid_type=drawing.grid_type, grid_offset=drawing.grid_offset)


def _scene(
    map: Map,
    cut: list[Stroke],
    layout: Layout,
    identified: list[Identity],
    strength: Callable[[Identity], AnyStrength],
    states: list[collapse.Zone],
) -> Scene:
    new_name, zones = Namer(Scene()), {}
    for outline, (kind, doubt), state in zip(layout.outlines, layout.guesses, states, strict=True):
        name = new_name.zone(kind, outline, map.grid)
        zones[name] = Zone(state, kind, revealed=False, doubt=doubt)
    zone_names, structures, lines = list(zones), {}, {}
    named = {beside: tuple(zone_names[n] for n in beside) for beside in set(layout.sides)}
    for each, identity, beside in zip(cut, identified, layout.sides, strict=True):
        structure = Structure(
            strength(identity),
            identity.kind,
            named[beside],
            open=each.open,
            secret=each.secret and not each.open,
            low=each.low,
            blocks_from=each.blocks_from,
        )
        name = new_name(identity.stem)
        structures[name] = (
            measured(structure, each.line) if identity.kind == "object" else structure
        )
        lines[name] = each.line
    # Plain dicts would be searched, point by point, for other dicts to freeze.
    lines, outlines = FrozenDict(lines), FrozenDict(zip(zones, layout.outlines, strict=True))
    return Scene(map=map, structures=structures, zones=zones, lines=lines, outlines=outlines)


def _reveal_ways_in(play: Play, drawing: Drawing) -> None:
    """Reveal the approaches. Outdoors with no door stays dark, as it may be rock round rooms."""
    scene = play.scene
    outdoors = {name for name in open_country(scene) if not scene.zones[name].doubt}
    indoors = [name for name, zone in scene.zones.items() if zone.kind == "indoor"]
    seen = (
        outdoors & (_outdoors_with_a_way_in(scene) | _zones_with_objects(scene))
        if indoors and outdoors
        else outdoors
    )
    for name in (*seen, *(placing.zone_at(scene, point) for point in drawing.entrances)):
        if name:
            play.change("zones", name, revealed=True)


def _zones_with_objects(scene: Scene) -> set[str]:
    """Return the zones that hold several objects, and so are not solid rock."""
    objects = (each for each in scene.structures.values() if each.kind == "object")
    counts = Counter(zone for each in objects for zone in each.zones)
    return {zone for zone, count in counts.items() if count > 2}


def _outdoors_with_a_way_in(scene: Scene) -> set[str]:
    """Return the outdoor zones that a door or window opens onto, or else a room's doorway."""
    outdoors = {name for name, zone in scene.zones.items() if zone.kind == "outdoor"}
    openings = (each for each in scene.structures.values() if each.kind in ("door", "window"))
    found = outdoors & {zone for each in openings if not each.secret for zone in each.zones}
    map = scene.mapped()
    if found or not map.dividers:
        return found
    beside = sides([Stroke(line) for line in map.dividers], scene.outlines, map.grid)
    rooms = {name for name, zone in scene.zones.items() if zone.kind == "indoor"}
    return outdoors & {zone for zones in beside if rooms.intersection(zones) for zone in zones}


def _is_on_map(drawing: Drawing, token: Token) -> bool:
    return all(0 <= at <= side for at, side in zip(token.at, drawing.size, strict=True))


def _add_tokens(play: Play, tokens: list[Token]) -> None:
    # Visible tokens come first, so that the GM and the players mostly see the same numbers.
    tokens = sorted(tokens, key=lambda token: token.hidden)
    stems = [
        "-".join(re.findall(r"[^\W_]+", token.name.lower()))[:40] or "token" for token in tokens
    ]
    uses = Counter(map(fold, [*stems, *play.scene.structures, *play.scene.zones, "none"]))
    new_name = Namer(play.scene, [stem for stem in stems if uses[fold(stem)] == 1])
    creatures = {
        read(Name, stem if uses[fold(stem)] == 1 else new_name(stem)): {
            **_figures(play.scene, token),
            "at": rounded(*token.at),
            "size": min(1000, max(0.5, token.size)),
            "storey": token.storey,
            "hidden": token.hidden,
            "token": token.number,
        }
        | ({"side": PARTY} if token.party else {})
        | ({"alias": NAMELESS} if token.concealed else {})
        for stem, token in zip(stems, tokens, strict=True)
    }
    with at("tokens"):
        building.add(play, {"creatures": creatures})


def _figures(game: Scene, token: Token) -> dict[str, object]:
    """Return a token's hit points, and the game's creature that it is named after, if any."""
    if like := None if token.party else match_creature(game, token.name):
        return {"like": like.name} | ({"hp": token.hp} if token.hp else {})
    return {"hp": token.hp or TOKEN_HP}


def _counts_found(scene: Scene) -> Iterator[str]:
    kinds = Counter(
        "secret door" if each.secret else each.kind for each in scene.structures.values()
    )
    grounds = Counter(zone.kind for zone in scene.zones.values())
    counts = {
        "wall section": kinds["wall"],
        **{kind: kinds[kind] for kind in ("door", "secret door", "window", "support", "object")},
        "room": grounds["indoor"],
        "outdoor zone": grounds["outdoor"],
        "solid zone": grounds["solid"],
        "creature": len(scene.creatures),
    }
    if len(storeys := storeys_of(scene)) > 1:
        yield f"{len(storeys)} storeys"
    if not scene.structures:
        yield "no walls"
    yield from (counted(count, noun) for noun, count in counts.items() if count)


def _guesses(scene: Scene, options: MapOptions, identified: list[Identity]) -> Iterator[str]:
    plurals = defaultdict[str, dict[str, None]](dict)
    for each in () if options.resistance else dict.fromkeys(identified):
        if not (each.masonry and options.material):
            plurals[each.material][each.plural] = None
    if clauses := [f"{listed(like)} are {word}" for word, like in plurals.items()]:
        simple = all(len(like) == 1 for like in plurals.values())
        yield f"that {listed(clauses) if simple else '; '.join(clauses)}"
    if len(scene.zones) > 1:
        yield Message(
            "which zones are indoor, outdoor or solid",
            Advice("see-zones", " (the GM's .png shows them)"),
        )
    alike = defaultdict(list)
    for zone, reason in doubts(scene):
        alike[scene.zones[zone].kind, reason].append(zone)
    for number, ((kind, reason), zones) in enumerate(alike.items(), 1):
        advice: list[str | Advice] = [
            " (to correct it, ",
            Advice("set-kind", "set its kind", zones[0]),
            ")",
        ]
        last = number == len(alike)
        yield Message(f"{kind} for {sample(zones, 6)}, but check: {reason}", *advice * last)


def _token_guesses(game: Scene, tokens: list[Token]) -> Iterator[str]:
    if count := sum(token.concealed for token in tokens):
        yield (
            f'that the players see {counted(count, "token")} as "{NAMELESS}", since Foundry '
            "does not show them the name: a creature's alias changes that"
        )
    if count := sum(token.hp is None and "hp" in _figures(game, token) for token in tokens):
        yield f"{TOKEN_HP} hit points for {counted(count, 'creature')}"
