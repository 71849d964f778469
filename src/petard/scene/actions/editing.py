"""Actions that add, overrule, rename and remove anything in a scene."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta

from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Name, Round, Text, about, keyed, nested, read
from petard.parsing.words import fold, listed, match
from petard.scene.actions.base import Action, Several
from petard.scene.document import building
from petard.scene.document.entries import from_entry, normalize_keys, to_entry, values_of
from petard.scene.document.game_defaults import prepare_change
from petard.scene.document.presets import adopt, blank_scene
from petard.scene.document.validation import check_shields, validate
from petard.scene.events import MapAdded, Overruled, Removed, Renamed
from petard.scene.mapping import objects
from petard.scene.mapping.placing import sync_place
from petard.scene.mapping.stacking import restack
from petard.scene.mapping.zoning import Claim, find_zones, rezone
from petard.scene.play import Play
from petard.scene.scene import TARGETS, Kind, Scene
from petard.scene.storeys import check_storey, map_of, storey_name, storeys_of
from petard.scene.things import Position
from petard.scene.visibility import HIDDEN_TIMING

Values = Annotated[
    dict[str, Any], Meta(min_length=1), about("Keys of the scene file, as key=value")
]
Anything = Annotated[Several, about("Things or groups", names="anything")]

_REFERENCES: dict[Kind, list[tuple[str, str]]] = {
    "attack": [("structures", "explodes")],
    "structure": [("structures", "behind"), ("creatures", "behind"), ("creatures", "aboard")],
    "zone": [
        ("creatures", "zone"),
        ("structures", "zones"),
        ("zones", "above"),
        ("zones", "cut_off"),
    ],
    "creature": [("creatures", "aboard")],
}
"""For each kind of thing, the scene's dicts and the keys in them that can refer to it."""
_STACKING_KEYS = {"kind", "indoor", "above", "storey"}


class Add(Action, frozen=True):
    """Add a scene file's things and rules, or the party of another table.

    A table's party arrives in its present state, and replaces any older copies of its members.

    The command also takes a map file, which becomes another storey: upstairs.dd2vtt --storey 1

    Example: party.toml
    """

    arguments = ("scene",)
    scene: Annotated[dict[str, Any], about("The contents of a scene file", document=True)]

    def run(self, play: Play) -> None:
        known = storeys_of(play.scene)
        building.add(play, self.scene)
        # Adding an empty storey makes no event, so one is made here.
        for storey in () if play.events else sorted(play.scene.storeys.keys() - known):
            play.tell(MapAdded(storey_name(storey), storey, 0))
        if not play.events:
            raise Refused("there is nothing in it to add.")


class Create(Action, frozen=True):
    """Add one attack, structure, zone or creature, with the scene file's keys.

    Example: creature goblin hp=7 count=5 zone=hall
    """

    arguments = ("kind", "name", "values")
    kind: Annotated[Kind, about("What to add")]
    name: Annotated[Name, about("Its name")]
    values: Annotated[dict[str, Any], about("Keys of the scene file, as key=value")] = {}

    def run(self, play: Play) -> None:
        if self.kind == "creature":
            add_creatures(play, self.name, nested(self.values))
        else:
            building.add(play, {f"{self.kind}s": {self.name: nested(self.values)}})


class Set(Action, frozen=True):
    """Overrule any value of anything, of the "scene" (title, round, game), or of the "rules".

    This is a correction, so no collapse points are rolled. To roll them, use ruin. The value "none"
    clears a key.

    Example: ilse stress.nerve=2 marks=1
    """

    arguments = ("names", "values")
    names: Annotated[Several, about('Things, groups, "scene" or "rules"', names="anything")]
    values: Values

    def run(self, play: Play) -> None:
        values = nested(self.values)
        for word in self.names:
            if fold(word) == "rules":
                building.overrule(play, values)
            elif fold(word) == "scene":
                _set_scene(play, values)
            else:
                for kind, name in find_things(play.scene, word):
                    overrule(play, kind, name, values)
        check_shields(play.scene)


class Reveal(Action, frozen=True):
    """Let the players see a hidden creature, a secret door or a dark room.

    Example: assassin
    """

    arguments = ("names",)
    names: Annotated[Several, about("Creatures, structures or zones", names="target")]

    def run(self, play: Play) -> None:
        _set_visible(play, self.names, visible=True)


class Hide(Reveal, frozen=True):
    """Keep a creature, a door or a room from the players.

    Example: trooper
    """

    def run(self, play: Play) -> None:
        _set_visible(play, self.names, visible=False)


class Rename(Action, frozen=True):
    """Rename anything. Everything that refers to it is updated.

    Example: hall great-hall
    """

    arguments = ("name", "to")
    name: Annotated[Name, about("Its name now", names="anything")]
    to: Annotated[Name, about("Its new name")]

    def run(self, play: Play) -> None:
        kind = find_things(play.scene, self.name)[0][0]
        name = play.scene.name(self.name, kind)
        building.Names(play.scene, but=name).claim(kind, self.to)
        replace_name(play, kind, name, self.to)
        play.tell(Renamed(name, self.to))


class Remove(Action, frozen=True):
    """Take things off the table.

    Whatever was behind a removed structure ends up behind that structure's own shield. On a map,
    the zones that a removed wall separated become one.

    Example: stable
    """

    arguments = ("names",)
    names: Anything

    def run(self, play: Play) -> None:
        found = [each for word in self.names for each in find_things(play.scene, word)]
        before = play.scene
        for kind, name in dict.fromkeys(found):
            if kind == "zone" and name in before.outlines:
                raise Refused(
                    f"{name} is formed by its walls. Remove a wall, or set ",
                    Key("values.kind", "solid"),
                    ".",
                )
            replace_name(play, kind, name, None)
            play.tell(Removed(name, kind))
        if len(play.scene.lines) < len(before.lines):
            rezone(play, before)


def add_creatures(play: Play, name: str, entry: dict[str, Any], another: bool = False) -> list[str]:
    """Add a creature or a group, and return their names. Numbers continue an existing group's.

    If a creature already has the name, and this adds several or `another` is set, that creature
    becomes the first of the group.
    """
    count = next((value for key, value in entry.items() if fold(key) == "count"), 1)
    several, existing = str(count) != "1", match(name, play.scene.creatures)
    if (
        existing
        and (several or another)
        and not play.scene.creatures[existing].hero
        and not name[-1].isdigit()
    ):
        taken = building.Names(play.scene)
        group, number = taken.next_in_group(existing)
        taken.claim("creature", first := f"{group}-{number}")
        replace_name(play, "creature", existing, first)
        play.change("creatures", first, group=group)
        play.tell(Renamed(existing, first))
    group, number = building.Names(play.scene).next_in_group(name)
    if not several and any(each.group == group for each in play.scene.creatures.values()):
        name, entry = f"{group}-{number}", entry | {"group": group}
    before = set(play.scene.creatures)
    building.add(play, {"creatures": {name: entry}})
    return [each for each in play.scene.creatures if each not in before]


def find_things(scene: Scene, word: str) -> list[tuple[Kind, str]]:
    """Return the kind and name of each thing that a word names.

    An attack that shares its name with something else is written `attack:NAME`.
    """
    prefix, colon, rest = word.partition(":")
    if colon and fold(prefix) == "attack" and match(rest, scene.attacks):
        return scene.find(rest, "attack")
    return scene.find(word, *TARGETS, "attack")


def overrule(play: Play, kind: Kind, name: str, values: dict[str, Any]) -> None:
    """Set some keys of one thing, update the map to match, and record what changed."""
    before, told = play.scene.things(kind)[name], len(play.events)
    keys = set(map(fold, values))
    on_the_map = kind == "structure" and {"at", "size", "kind", "storey"} & keys
    if kind == "zone" and "at" in keys and name not in play.scene.outlines:
        _claim_a_room(play, name, values)
        return
    stacked = kind == "zone" and name in play.scene.outlines and _STACKING_KEYS & keys
    scene = play.snapshot() if on_the_map or stacked else play.scene
    with at(name):
        if kind == "structure" and "line" in keys:
            raise Refused("a line cannot be changed. Remove it, and ", Use("draw"), " it again.")
        entry = normalize_keys(kind, values, *(["new_body"] if kind == "creature" else []))
        new_body = read(bool, entry.pop("new_body", False))
        entry, over = prepare_change(scene, before, entry)
        after = play.edit(f"{kind}s")[name] = from_entry(kind, entry, over)
        if kind == "creature" and type(after.body) is not type(before.body) and not new_body:
            has = listed(before.body.chosen_by)
            raise Refused(
                f"that would replace its body ({has}). To do so, add ",
                Key("values.new_body", True),
                ".",
            )
        validate(play, kind, name, before, entry)
        if kind == "creature":
            sync_place(play, name, before, entry)
        elif on_the_map:
            _redraw(play, scene, name, entry)
        elif stacked:
            if after.storey != before.storey:
                raise Refused(
                    "it is formed by its storey's walls. To stack floors that are drawn side by "
                    "side, set ",
                    Key("values.above", "ZONE"),
                    ".",
                )
            restack(play, scene, {name: entry})
    was, now = (building.flat(values_of(each)) for each in (before, play.scene.things(kind)[name]))
    # Hidden timing that results from a change has its own secret event, so it is left out here.
    shown = [key for key in was | now if key not in HIDDEN_TIMING or key in entry]
    shown = [key for key in shown if key != "keep_kind" or key in entry]
    pairs = {key: (was.get(key), now.get(key)) for key in shown}
    changes = {key: pair for key, pair in pairs.items() if pair[0] != pair[1] and any(pair)}
    play.events.insert(told, Overruled(name, changes))


def _claim_a_room(play: Play, name: str, values: dict[str, Any]) -> None:
    """Put a zone on the map, as the room that contains the point in `values`."""
    entry = normalize_keys("zone", values, "at")
    with at(name), at(Key("at")):
        point = read(Position, entry.pop("at"))
    if entry:
        overrule(play, "zone", name, entry)
    before = play.snapshot()
    zone = before.zones[name]
    check_storey(before, zone.storey)
    map_of(before, zone.storey).check_holds(point)
    keys = to_entry(zone)
    find_zones(play, before, [zone.storey], {name: Claim(point, zone.storey, keys)})
    restack(play, before, {name: keys})
    play.tell(Overruled(name, {"at": (None, point)}))


def _redraw(play: Play, before: Scene, name: str, given: dict[str, Any]) -> None:
    """Update the map for a structure's new kind, or an object's new place or size."""
    structure, was = play.scene.structures[name], before.lines.get(name)
    line = objects.shaped(structure, was, given)
    changed_storey = line and structure.storey != before.structures[name].storey
    if changed_storey:
        check_storey(before, structure.storey, or_next=True)
        play.set(lines=dict(before.lines))  # The storeys' plans are cached by this dict.
    if structure.at and (changed_storey or "at" in given):
        map_of(before, structure.storey).check_holds(structure.at)
    objects.stand(play, name, line)
    parted = was and before.structures[name].along(was).parts_zones
    if changed_storey or line != was or (line and structure.along(line).parts_zones != parted):
        rezone(play, before, written=[name] if "zones" in given else ())


def _set_scene(play: Play, values: dict[str, Any]) -> None:
    types = {"title": Text, "round": Round, "secret_title": bool, "game": Any}
    changes: dict[str, tuple[Any, Any]] = {}
    for key, raw in keyed(values, types).items():
        with at(Key(key)):
            changes[key] = (getattr(play.scene, key), read(types[key], raw))
    if "game" in changes:
        with at(Key("game")):
            was, game = changes.pop("game")
            adopt(play, blank_scene(game))
        play.tell(Overruled("scene", {"game": (was, play.scene.game)}))
        if not changes:
            return
    if "title" in changes:
        play.set(secret_title=False)
    play.set(**{key: after for key, (_, after) in changes.items()})
    play.tell(Overruled("scene", changes))


def _set_visible(play: Play, words: Sequence[str], visible: bool) -> None:
    keys = {"creature": {"hidden": not visible}, "structure": {"secret": not visible}}
    for word in words:
        for kind, name in play.scene.find(word, *TARGETS):
            overrule(play, kind, name, keys.get(kind, {"revealed": visible}))


def replace_name(play: Play, kind: Kind, old: str, new: str | None) -> None:
    """Rename a thing, or remove it if `new` is None, and update every reference to it."""
    scene = play.scene
    successor = scene.structures[old].behind if kind == "structure" and new is None else new
    geometry = {"structure": ["lines"], "zone": ["outlines"]}.get(kind, [])
    for field in f"{kind}s", *geometry:
        things = getattr(play.scene, field)
        if old not in things:
            continue
        if new is None:
            del play.edit(field)[old]
        else:  # Keep the order, which decides an attack's keyboard shortcut.
            play.set(**{field: {new if n == old else n: each for n, each in things.items()}})
    for field, key in _REFERENCES[kind]:
        for name, thing in list(getattr(play.scene, field).items()):
            if isinstance(named := getattr(thing, key), tuple) and old in named:
                play.change(
                    field,
                    name,
                    **{key: tuple(filter(None, (new if each == old else each for each in named)))},
                )
            elif named == old:
                play.change(field, name, **{key: successor if key == "behind" else new})
