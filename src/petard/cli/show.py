"""Showing the present state."""

from collections.abc import Iterable
from pathlib import Path

import click
from msgspec import to_builtins
from msgspec.structs import replace

from petard.cli.output import echo, echo_json, echo_lines, echo_rows
from petard.cli.parameters import command, json_option, table_argument
from petard.narration import Tone, to_decide
from petard.narration.edits import shown
from petard.parsing.refusals import Refused
from petard.rules.ruin import RAZED
from petard.scene.actions.editing import anything
from petard.scene.decisions import decisions
from petard.scene.duration import spoken_time
from petard.table import Table, gm_view, players_view
from petard.views.gm import View, view_of

Row = tuple[list[str], Tone]

MOST_STRUCTURES = 40


@command(
    table_argument(),
    click.Argument(["names"], nargs=-1),
    click.Option(["--player"], is_flag=True, help="Only what the characters could see."),
    click.Option(["--all", "everything"], is_flag=True, help="List a big map's whole walls too."),
    json_option(),
)
def show(file: Path, names: tuple[str, ...], player: bool, everything: bool, as_json: bool) -> None:
    """Show the table as it stands, or every key of the things named.

    Example: game.petard --player
    """
    if names and player:
        raise Refused("--player shows the whole table. Leave out the names.")
    with Table(file) as table:
        scene = table.scene
    if names:
        found = {n: view_of(scene, kind, n) for word in names for kind, n in anything(scene, word)}
        return echo_json(found) if as_json else _keys(found)
    whole = 0
    if len(scene.structures) > MOST_STRUCTURES and not (player or everything or as_json):
        marked = {n: s for n, s in scene.structures.items() if s.stage != "undamaged" or s.burning}
        whole, scene = len(scene.structures) - len(marked), replace(scene, structures=marked)
    view: View = to_builtins(players_view(scene)) if player else gm_view(scene)
    if as_json:
        return echo_json(view)
    elapsed = f" ({spoken_time(scene.round)})" if scene.round >= 12 else ""
    echo(f"{view['title'] or 'Table'}, round {scene.round}{elapsed}", "heading")
    rows = [_structure(*each) for each in view["structures"].items()]
    echo_rows("Structures", rows)
    if whole:
        echo(f"{'  ' * bool(rows)}{whole:,} undamaged structures are listed with --all.", "quiet")
    echo_rows("Zones", [_zone(*each) for each in view["zones"].items()])
    echo_rows("Creatures", [_creature(*each) for each in view["creatures"].items()])
    sheets = {name: each for name, each in view["creatures"].items() if "potentials" in each}
    echo_rows("Tracks (Stress and spent Resistance)", [_tracks(*each) for each in sheets.items()])
    echo_rows("Attacks", [_attack(*each) for each in view.get("attacks", {}).items()])
    return echo_lines([] if player else to_decide(decisions(scene)))


def _keys(views: dict[str, View]) -> None:
    for name, view in views.items():
        echo_rows(name, [([key, shown(value)], "plain") for key, value in view.items()])


def _joined(parts: Iterable[object]) -> str:
    return ", ".join(str(part) for part in parts if part)


def _pips(filled: int, size: int) -> str:
    return "●" * filled + "○" * (size - filled)


def _structure(name: str, view: View) -> Row:
    strength, wear = "indestructible" if view.get("indestructible") else "", ""
    if "made_of" in view:
        strength = _joined([view["material"], f"Durability {view['made_of']['durability']}"])
        wear = _pips(view["ruin"], RAZED)
    elif "left" in view:
        strength = view["resistance"]
    notes = [word for word in ("burning", "open", "secret") if view.get(word)]
    notes += [f"behind {view['behind']}"] if view.get("behind") else []
    cells = [name, view["kind"], strength, wear, view["stage"], _joined(notes)]
    tones: dict[str, Tone] = {"undamaged": "plain", "battered": "harm"}
    return cells, tones.get(view["stage"], "grave")


def _zone(name: str, view: View) -> Row:
    if "points" not in view:
        state = "fallen" if view["failed"] else "shaking" if view["shaking"] else "steady"
        return [name, state], "plain" if state == "steady" else "grave"
    build = f"{view['weight']}, {view['supports']}" if view["indoor"] else view["kind"]
    state = f"{view['points']} points" if view["can_collapse"] else ""
    if view["failed"]:
        state = f"fallen, dug {view['labor']} of {view['labor_needed']}"
    elif view["degree"] and view["can_collapse"]:
        state += f", degree {view['degree']}, {view['degree_name']}"
    clocks = {"next_check": "debris check", "fails_in": "fails", "air_ends": "air ends"}
    secrets = [f"{label} in round {view[key]}" for key, label in clocks.items() if view[key]]
    notes = _joined([*secrets, view["airless"] and "no air", not view["revealed"] and "unrevealed"])
    return [name, build, state, notes], "grave" if view["degree"] or view["failed"] else "plain"


def _body(view: View) -> str:
    if "hp" in view:
        return f"hp {view['hp']}/{view['max_hp']}"
    if "marks" in view:
        return f"Marks {view['marks']}/{view['threshold']}"
    if "damage" in view:
        injuries = [f"{kind} {degrees}" for kind, degrees in view["injuries"].items()]
        return _joined([f"damage {view['damage']} (factor {view['factor']})", *injuries])
    return "" if view["health"] == "down" else str(view["health"])


def _creature(name: str, view: View) -> Row:
    armor = [*view.get("layers", ()), "–".join(map(str, view.get("armor_range") or ()))]
    place = [view["zone"], view.get("behind") and f"behind {view['behind']}"]
    place += [view["at"] and "at {:g},{:g}".format(*view["at"])]
    notes = [*view["conditions"], view.get("hidden") and "hidden"]
    notes += [view.get("known_as") and f"{view['known_as']} to the players"]
    if countdown := view.get("countdown"):
        notes.append(f"Hope {countdown['hope']}, Dread {countdown['dread']}")
    party = "party" if view.get("party") or view.get("side") == "party" else ""
    cells = [name, party, _body(view), _joined(armor), _joined(place), _joined(notes)]
    return cells, "grave" if view["conditions"] else "plain"


def _tracks(name: str, view: View) -> Row:
    cells = [
        f"{key.title()} {view['stress'][key] + view['spent'][key]}/{score}"
        for key, score in view["potentials"].items()
    ]
    return [name, *cells], "plain"


def _attack(name: str, view: View) -> Row:
    bonus = "" if view["demolition"] is None else f"Demolition {view['demolition']:+}"
    damage = " + ".join(filter(None, [view["damage"], view["extra"]]))
    return [name, bonus, f"{damage} {view['type'] or ''}".strip(), view["area"] or ""], "plain"
