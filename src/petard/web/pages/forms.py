"""Forms made from structs, so that a new action or key appears in the browser by itself."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, Literal, NamedTuple, get_args, get_origin

from msgspec import Struct, structs
from msgspec.structs import replace

from petard.narration.edits import shown
from petard.narration.labels import label
from petard.parsing.values import Field, bare, fields
from petard.parsing.words import spoken
from petard.rules import stress
from petard.scene.document.building import flat
from petard.scene.document.entries import keys_of, kinds_of, values_of
from petard.scene.saves import ABILITIES
from petard.scene.scene import Kind, Scene
from petard.scene.settings import Setting, settings
from petard.scene.things import PARTY
from petard.scene.vocabulary import vocabulary

MOST_CHIPS = 30
MOST_SUGGESTIONS = 500

Widget = Literal[
    "text", "number", "check", "choice", "names", "ticks", "points", "pairs", "rows", "file"
]

_FIXED_CHOICES = (
    "zone",
    "creature",
    "helper",
    "structure",
    "weight",
    "supports",
    "vehicle",
    "object",
)
"""The kinds of name for which only an existing name is valid, so a form offers a list."""
_ADVANCED_KEYS = {
    *("stress", "spent", "state", "scars_owed", "injuries", "token", "group", "size", "behind"),
    *("next_try", "escapes_failed", "fatigue", "exhaustion", "max_hp", "injury_factor", "drive"),
    *("labor", "labor_due", "labor_goal", "first_check", "quiet_in", "air_ends", "airless"),
    *("air_minutes", "next_check", "flammable", "burning", "resists", "immune", "vulnerable"),
    *("knocked_down", "pinned", "buried", "spill", "technique", "ignore_cover", "at"),
    *("dex", "str", "saves", "withstood", "bane", "armor_range", "notes"),
    *("burns_out", "cut_off", "roof", "low", "blocks_from", "storey", "number", "doubt", "ac"),
    *("cut_off_secret", "keep_kind"),
}
"""The keys that a form keeps folded under "More"."""
_NOT_WHEN_NEW = {
    "withstood",
    "conditions",
    "countdown",
    "marks",
    "damage",
    "failed",
    "fails_in",
    "burns_out",
    "cut_off",
    "cut_off_secret",
    "number",
    "doubt",
    "keep_kind",
}
"""The keys that the form for a new thing leaves out."""
_NO_SELF_REFERENCE = "values.above", "values.cut_off", "values.aboard"
"""The inputs that must not offer the thing's own name."""


class Control(Struct, frozen=True):
    """One input of a form. The page sends it only if it was changed, or if `always` is set."""

    name: str
    label: str
    help: str = ""
    widget: Widget = "text"
    value: Any = ""
    options: Collection[Any] = ()
    required: bool = False
    always: bool = False
    group: str = ""
    advanced: bool = False
    clearable: bool = False


class SettingTable(NamedTuple):
    key: str
    setting: Setting
    columns: list[str]
    rows: dict[str, dict[str, Control]]


def input_text(value: object) -> str:
    """Return a value as an input shows it. An empty value is an empty string."""
    if isinstance(value, dict):
        return ", ".join(f"{key}={input_text(each)}" for key, each in value.items())
    return "" if value in (None, "", (), []) else shown(value)


def control(field: Field, scene: Scene, value: object = None, prefix: str = "") -> Control:
    """Return the input for a field, chosen by its type."""
    kind = bare(field.type)
    value = value if value is not None or field.required else field.default
    words = vocabulary(scene, field.hints["names"]) if "names" in field.hints else []
    widget: Widget = "number" if kind in (int, float) else "text"
    if kind is bool and value is not None:
        widget = "check"
    elif kind is bool or get_origin(kind) is Literal:
        widget, words = "choice", [str(each) for each in get_args(kind) or ("true", "false")]
    elif field.name == "side":
        widget, words = "choice", list(dict.fromkeys([PARTY, field.default, str(value)]))
    elif kind is str and _has_fixed_choices(field):
        widget = "choice" if 0 < len(words) <= MOST_SUGGESTIONS else widget
    elif get_origin(kind) is dict and get_args(kind)[1] is Any:
        widget = "file" if field.hints.get("document") else "pairs"
    elif get_origin(kind) is tuple and get_args(kind)[-1] is ...:
        if get_origin(get_args(kind)[0]) is tuple:
            widget = "points"
        elif 0 < len(words) <= MOST_CHIPS:
            widget = (
                "ticks" if prefix and _has_fixed_choices(field) else "text" if prefix else "names"
            )
    return Control(
        prefix + field.name,
        label(field.name),
        field.description,
        widget,
        value if widget in ("check", "ticks") else input_text(value),
        words[:MOST_SUGGESTIONS],
        field.required,
        advanced=bool(prefix) and field.name in _ADVANCED_KEYS,
        clearable=field.default is None,
    )


def _has_fixed_choices(field: Field) -> bool:
    """Return whether only an existing name is valid. A move's "to" may also be a position."""
    return field.name == "explodes" or (
        field.hints.get("names") in _FIXED_CHOICES and field.name != "to"
    )


def controls(kind: type[Struct], scene: Scene, exclude: Collection[str] = ()) -> list[Control]:
    """Return the inputs for a struct's fields, its positional arguments first."""
    known = fields(kind)
    names = dict.fromkeys([*getattr(kind, "arguments", ()), *known])
    return [control(known[name], scene) for name in names if name not in exclude]


def overrule_controls(scene: Scene, kind: Kind, name: str) -> list[Control]:
    """Return an input for every key that a thing has, filled with its value."""
    thing = scene.things(kind)[name]
    values, known = values_of(thing), _keys(thing)
    controls = (each for key in known for each in _key_controls(known[key], scene, values[key]))
    controls = (
        _without_option(each, name) if each.name in _NO_SELF_REFERENCE else each
        for each in controls
    )
    return game_first(scene, kind, controls)


def game_first(scene: Scene, kind: Kind, controls: Iterable[Control]) -> list[Control]:
    """Return the inputs with the game's own keys first, each with the game's example."""
    examples = scene.preset.fields.get(kind, {})
    own, rest = dict[str, list[Control]]({key: [] for key in examples}), []
    for each in controls:
        key = each.name.removeprefix("values.").partition(".")[0]
        if key in own:
            own[key].append(replace(each, help=examples[key], advanced=False))
        elif key != "like" or scene.preset.bestiary or scene.preset.creatures:
            rest.append(replace(each, advanced=True) if examples and kind == "attack" else each)
    return [*chain(*own.values()), *rest]


def _without_option(control: Control, name: str) -> Control:
    return replace(control, options=[each for each in control.options if each != name])


def create_controls(scene: Scene, kind: Kind) -> tuple[dict[str, list[Control]], list[Control]]:
    """Return a new thing's inputs: those for each rule set it may follow, and the shared ones."""
    bodies, known = {}, dict(keys_of(kind))
    first = next(iter(key for key in scene.preset.fields.get(kind, ()) if key != "like"), "")
    for form in sorted(kinds_of(kind), key=lambda form: first not in fields(form)):
        own = [field for key, field in fields(form).items() if key not in _NOT_WHEN_NEW]
        identifying = [f"values.{key}" for key in form.chosen_by]
        bodies[form.label] = [
            replace(each, always=each.name in identifying)
            for field in own
            for each in _key_controls(field, scene, None)
        ]
        if first in fields(form):  # The game can supply the figures, from a name or a material.
            bodies[form.label] = [replace(each, required=False) for each in bodies[form.label]]
        bodies[form.label] = game_first(scene, kind, bodies[form.label])
        known = {key: field for key, field in known.items() if key not in fields(form)}
    shared = [field for key, field in known.items() if kind == "attack" or key not in _NOT_WHEN_NEW]
    shared = [f for f in shared if scene.zones or f.hints.get("names") != "zone"]
    count = [Control("values.count", "How many", "More than one makes a group", "number", 1)]
    controls = [each for field in shared for each in _key_controls(field, scene, None)]
    return bodies, count * (kind == "creature") + game_first(scene, kind, controls)


def usual_body(scene: Scene, kind: Kind) -> str | None:
    """Return the rule set of the last thing of this kind, as the default for a new one."""
    last = next(reversed(scene.things(kind).values()), None)
    parts = structs.astuple(last) if last else ()
    return next((each.label for each in parts if type(each) in kinds_of(kind)), None)


def _keys(thing: Struct) -> dict[str, Field]:
    """Return the keys of the rules that a thing follows. Two rule sets may share a key's name."""
    known: dict[str, Field] = {}
    present = values_of(thing)
    for name, field in fields(type(thing)).items():
        known |= {name: field} if name in present else _fields_of(getattr(thing, name))
    return known


def _fields_of(value: Struct) -> dict[str, Field]:
    return fields(type(value))


def _key_controls(field: Field, scene: Scene, value: Any) -> Iterator[Control]:
    whole, kind = control(field, scene, value, "values."), bare(field.type)
    if get_origin(kind) is dict and get_args(kind)[0] == stress.Potential:
        usual = stress.Character().track("nerve").score if field.name == "potentials" else 0
        parts = dict.fromkeys(stress.POTENTIALS, usual) | (value or {})
    elif field.name == "saves":
        parts = dict.fromkeys(ABILITIES, 0) | (value or {})
    elif kind is stress.Countdown:
        parts = value or {}
    elif field.name in ("scars", "attacks"):
        parts = {}
    else:
        yield whole
        return
    for key, number in parts.items():
        name, group = f"{whole.name}.{key}", whole.label
        yield Control(
            name,
            _part_label(field, key),
            "",
            "number",
            number,
            group=group,
            advanced=whole.advanced,
        )


def _part_label(field: Field, key: str) -> str:
    return f"{key.upper()} save" if field.name == "saves" else spoken(key)


def setting_tables(scene: Scene) -> dict[str, list[SettingTable]]:
    """Return each game's settings as tables of inputs. A plain setting has one cell."""
    games: dict[str, list[SettingTable]] = {}
    for key, setting in settings(scene.rules).items():
        game, _, own = key.partition(".")
        rules = getattr(scene.rules, game)
        field = _fields_of(rules)[own]
        rows = dict(_rows(f"values.{key}", field, getattr(rules, own), setting, scene))
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        games.setdefault(game, []).append(SettingTable(own, setting, columns, rows))
    return games


def _rows(
    name: str, field: Field, value: object, setting: Setting, scene: Scene
) -> Iterator[tuple[str, dict[str, Control]]]:
    if isinstance(setting.value, list):
        lines = "\n".join(map(input_text, setting.value))
        yield "", {"": Control(name, label(field.name), "One row to a line", "rows", lines)}
    elif isinstance(setting.value, Mapping):
        for row, cells in _values(value).items():
            own = flat(_values(cells)) if isinstance(cells, Struct) else {"": cells}
            yield (
                row,
                {
                    key: Control(
                        f"{name}.{row}.{key}".rstrip("."), f"{row} {key}", value=input_text(cell)
                    )
                    for key, cell in own.items()
                },
            )
    else:
        yield "", {"": replace(control(field, scene, value), name=name, help="")}


def _values(table: Any) -> dict[str, Any]:
    """Return a table's rows or a row's cells, including any that have their default value."""
    return (
        {key: getattr(table, key) for key in fields(type(table))}
        if isinstance(table, Struct)
        else table
    )
