"""A whole scene as plain data, in the shape of the scene file."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Annotated, Any

from msgspec import Meta

from petard.dice import Dice
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Name, Round, Text, keyed, read, table_of, written
from petard.parsing.words import Spellings, fold, match, quoted
from petard.scene.document.entries import from_entry, normalize_keys, to_entry
from petard.scene.document.game_defaults import with_explicit_keys, with_game_defaults
from petard.scene.document.layout import KEYS, Layout, geometry_of, split_into_sections
from petard.scene.document.presets import adopt, blank_scene, read_preset, source_of
from petard.scene.document.validation import check_shields, validate
from petard.scene.events import Added, Overruled
from petard.scene.kinds.base import Entry
from petard.scene.mapping.placing import reveal_hero_zone
from petard.scene.play import Play
from petard.scene.resolution.vehicles import carry
from petard.scene.rules import RULES, Rules
from petard.scene.scene import KINDS, TARGETS, Kind, Scene
from petard.scene.things import Zone
from petard.scene.visibility import name_parts

Document = dict[str, Any]

_PARTS = (
    "game",
    "preset",
    "title",
    "secret_title",
    "round",
    "rules",
    "map",
    "storeys",
    *(f"{kind}s" for kind in KINDS),
)
MOST_CREATURES = 10_000
MOST_CUT_SECTIONS = 100_000
"""How many sections one file's walls can be cut into."""
Count = Annotated[int, Meta(ge=1, le=1000)]


def build(
    document: Mapping[str, Any], dice: Dice | None = None, blank: Scene | None = None
) -> Scene:
    """Return a new scene. The dice roll the hidden timing of zones that start with points.

    >>> build({"creatures": {"goblin": {"hp": 7, "count": 2}}}).creatures.keys()
    dict_keys(['goblin-1', 'goblin-2'])
    """
    play = Play(blank or Scene(), dice or Dice.seeded())
    add(play, document)
    return play.finish()


def add(play: Play, document: Mapping[str, Any]) -> None:
    """Add a document's things and rules. Its title and round count only in an empty scene."""
    parts = keyed(document, _PARTS)
    with at(Key("title")):
        title = read(Text, parts.get("title", ""))
    with at(Key("secret_title")):
        secret_title = read(bool, parts.get("secret_title", False))
    with at(Key("round")):
        round = read(Round, parts.get("round", 0))
    if not any(play.scene.things(kind) for kind in KINDS):
        play.set(round=play.scene.round or round)
        if not play.scene.title:
            play.set(title=title, secret_title=secret_title)
    _apply_game(play, parts.get("game"), parts.get("preset"))
    if "rules" in parts:
        overrule(play, parts["rules"])
    with at("attacks"):
        for word in table_of(parts.get("attacks", {})):
            _replace_preset_attack(play, str(word))
    taken, layout = Names(play.scene), Layout(play, parts.get("map"), parts.get("storeys", {}))
    added: list[tuple[Kind, str, str, Entry]] = []
    for kind in KINDS:
        with at(f"{kind}s"):
            entries = table_of(parts.get(f"{kind}s", {}))
        # Every name is claimed before any thing is read, so that too many are refused quickly.
        expanded = []
        for word, raw in entries.items():
            with at(place := f"{kind}s.{str(word)[:60]}"):
                expanded.append(
                    (place, _expand_entry(play.scene, kind, read(Name, word), raw, taken))
                )
        for place, members in expanded:
            with at(place):
                for name, entry in members:
                    layout.take(kind, name, entry, counted=len(members) > 1)
                    play.edit(f"{kind}s")[name] = from_entry(kind, entry)
                    added.append((kind, name, place, entry))
        if names := tuple(name for each, name, _, _ in added if each == kind):
            play.tell(Added(kind, names))
    for kind, name, place, entry in added:
        with at(place):
            validate(play, kind, name, None, entry)
    check_shields(play.scene)
    layout.finish()
    for rider in carry(play):
        reveal_hero_zone(play, rider)


def _apply_game(play: Play, game: object, preset: object) -> None:
    """Apply a document's `game` and `[preset]`. A `[preset]` with a name is a whole game."""
    with at("preset"):
        written_out = preset is not None and match("name", table_of(preset))
        blank = Scene(preset=read_preset(preset, Scene())) if written_out else None
    with at(Key("game")):
        blank = blank or blank_scene(game)
        if blank.game and blank.game != play.scene.game:
            if play.scene.game:
                raise Refused(
                    f"the table is for {play.scene.preset.title}, and this is for "
                    f"{blank.preset.title}. Leave the game out, or change the table's."
                )
            adopt(play, blank)
            play.tell(Overruled("scene", {"game": (None, blank.game)}))
    if preset is not None and not written_out:
        with at("preset"):
            if not play.scene.game:
                raise Refused("give it a name, or give the scene a game for it to change.")
            play.set(preset=read_preset(preset, play.scene))
            play.tell(Overruled("scene", {"preset": (None, "changed")}))


def _replace_preset_attack(play: Play, word: str) -> None:
    """Remove the preset's attack of this name, so that the GM's own can have the name."""
    if (name := match(word, play.scene.attacks)) and source_of(play.scene, name):
        used = (each.explodes == name for each in play.scene.structures.values())
        if name == word or not any(used):
            del play.edit("attacks")[name]


def overrule(play: Play, changes: object) -> None:
    """Change the rules' settings and tables, and record what changed."""
    before = play.rules
    with at("rules"):
        after: Rules = read(Rules, changes, before)
    play.set(rules=after)
    new, old = flat(written(after, before)), flat(written(before, after))
    play.tell(Overruled("rules", {key: (old.get(key), value) for key, value in new.items()}))


def to_document(scene: Scene) -> Document:
    """Return the document that builds this scene again, including its hidden timing."""
    document: Document = {key: getattr(scene, key) for key in ("title", "secret_title", "round")}
    document |= {"game": scene.game, "preset": written(scene.preset)}
    document["rules"] = written(scene.rules, read(Rules, scene.preset.rules, RULES))
    document["map"] = scene.map and written(scene.map.without_files())
    document["storeys"] = {
        str(storey): written(each.without_files(), scene.mapped().blank())
        for storey, each in scene.storeys.items()
    }

    def entry_of(thing: Any) -> dict[str, Any]:
        return with_explicit_keys(scene, thing, _exported_entry(thing))

    for kind in KINDS:
        # Most of a map's rooms differ only in their outlines.
        own = cache(entry_of) if kind == "zone" else entry_of
        document[f"{kind}s"] = {
            name: {key: value for key, value in entry.items() if value is not None}
            for name, thing in scene.things(kind).items()
            for entry in [own(thing) | geometry_of(scene, name, kind)]
        }
    return {key: value for key, value in document.items() if value}


def flat(table: Mapping[str, Any]) -> dict[str, Any]:
    """Return nested tables as one table with dotted keys.

    >>> flat({"a": {"b": 1}})
    {'a.b': 1}
    """
    values: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, Mapping):
            values |= {f"{key}.{inner}": leaf for inner, leaf in flat(value).items()}
        else:
            values[key] = value
    return values


class Names:
    """The names in use. Two names clash if someone typing one could mean the other."""

    def __init__(self, scene: Scene, but: str | None = None) -> None:
        self.creatures, self.cut_sections = len(scene.creatures), 0
        self._scene = scene
        self._existing = {
            kind: Spellings(things) for kind in KINDS if (things := scene.things(kind))
        }
        self._but = but
        self._used: dict[tuple[bool, str], str] = {}

    def claim(self, kind: Kind, name: str) -> None:
        """Take a name for a new thing, or refuse one that is reserved or in use."""
        key = (kind in TARGETS, fold(name))
        if key[1] in ("", "none", "scene", "rules"):
            raise Refused(f"{quoted(name)} cannot be a name. Choose another.")
        for other, names in self._existing.items():
            if (other in TARGETS) == key[0] and names.match(name) not in (None, self._but):
                self._used[key] = other
        if key in self._used:
            raise Refused(f"the name {quoted(name)} is taken by one of the {self._used[key]}s.")
        self._used[key] = kind
        if kind == "creature":
            self.creatures += 1
            _note_number(self._last_numbers, name)
        if self.creatures > MOST_CREATURES:
            raise Refused(f"a scene can hold at most {MOST_CREATURES:,} creatures.")

    def next_in_group(self, word: str) -> tuple[str, int]:
        """Return a group's name as the scene spells it, and the number of its next member."""
        group = self._groups.get(fold(word), word)
        return group, self._last_numbers[fold(group)] + 1

    @cached_property
    def _groups(self) -> dict[str, str]:
        groups = (each.group for each in self._scene.creatures.values())
        return {fold(group): group for group in groups if group}

    @cached_property
    def _last_numbers(self) -> Counter[str]:
        """The highest number that ends a creature's name, by the folded rest of the name."""
        numbers = Counter[str]()
        for name in self._scene.creatures:
            _note_number(numbers, name)
        return numbers


def _note_number(last_numbers: Counter[str], name: str) -> None:
    stem, number, end = name_parts(name) or ("", 0, "")
    if number and not end:
        last_numbers[fold(stem)] = max(number, last_numbers[fold(stem)])


def _expand_entry(
    scene: Scene, kind: Kind, name: str, raw: object, taken: Names
) -> list[tuple[str, Entry]]:
    """Return the things that an entry makes: itself, a wall's sections, or a group's members."""
    entry = normalize_keys(kind, raw, *(["count"] if kind == "creature" else KEYS.get(kind, ())))
    entry = with_game_defaults(scene, kind, name, entry)
    if kind == "structure":
        pieces = split_into_sections(name, entry)
        taken.cut_sections += len(pieces.keys() - {name})
        if taken.cut_sections > MOST_CUT_SECTIONS:
            raise Refused(
                f"one file's walls can be cut into at most {MOST_CUT_SECTIONS:,} sections."
            )
        for piece in pieces:
            taken.claim(kind, piece)
        return list(pieces.items())
    with at(Key("count")):
        count = read(Count, entry.pop("count", 1))
    taken.claim(kind, name)
    if count == 1:
        return [(name, entry)]
    taken.creatures -= 1
    name, first = taken.next_in_group(name)
    names = [f"{name}-{first + number}" for number in range(count)]
    for member in names:
        taken.claim(kind, member)
    return [(member, entry | {"group": name}) for member in names]


def _exported_entry(thing: Any) -> Entry:
    entry = to_entry(thing)
    if isinstance(thing, Zone) and thing.collapse.degree:
        # Without these keys, a clock that has stopped would start again when it is read back.
        entry.setdefault("next_check", written(None))
    if isinstance(thing, Zone) and "kind" in entry:
        entry.setdefault(
            "keep_kind", False
        )  # Otherwise a guess would be read back as the GM's choice.
    if isinstance(thing, Zone) and thing.collapse.failed:
        entry.setdefault("air_ends", written(None))
    return entry
