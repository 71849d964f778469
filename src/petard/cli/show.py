"""Showing the present state."""

from collections.abc import Iterable
from pathlib import Path

import click
from msgspec import to_builtins
from msgspec.structs import astuple

from petard.cli.output import echo, echo_json, echo_lines, echo_rows
from petard.cli.parameters import command, json_option, table_argument
from petard.narration import Tone, to_decide
from petard.narration.edits import shown
from petard.parsing.refusals import Refused
from petard.scene.actions.editing import anything
from petard.scene.decisions import decisions
from petard.scene.duration import spoken_time
from petard.scene.kinds.base import Entry
from petard.scene.kinds.sheet import Sheet
from petard.scene.scene import Scene
from petard.table import PlayersView, Table, gm_view, players_view
from petard.views.cards import (
    ARMOR_RANGE,
    CreatureCard,
    StructureCard,
    ZoneCard,
    attack_card,
    creature_card,
    structure_card,
    zone_card,
)
from petard.views.keys import all_keys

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
        found = {n: all_keys(scene, kind, n) for word in names for kind, n in anything(scene, word)}
        return echo_json(found) if as_json else _keys(found)
    if as_json:
        return echo_json(to_builtins(players_view(scene)) if player else gm_view(scene))
    return _for_players(players_view(scene)) if player else _for_the_gm(scene, everything)


def _for_the_gm(scene: Scene, everything: bool) -> None:
    listed = list(scene.structures)
    if len(listed) > MOST_STRUCTURES and not everything:
        listed = [n for n, s in scene.structures.items() if s.stage != "undamaged" or s.burning]
    _heading(scene.title, scene.round)
    echo_rows("Structures", [_structure(name, structure_card(scene, name)) for name in listed])
    if whole := len(scene.structures) - len(listed):
        echo(f"{'  ' * bool(listed)}{whole:,} undamaged structures are listed with --all.", "quiet")
    echo_rows("Zones", [_zone(name, zone_card(scene, name)) for name in scene.zones])
    _creatures({name: creature_card(scene, name) for name in scene.creatures})
    attacks = [[name, *astuple(attack_card(scene, name))] for name in scene.attacks]
    echo_rows("Attacks", [(cells, "plain") for cells in attacks])
    echo_lines(to_decide(decisions(scene)))


def _for_players(view: PlayersView) -> None:
    _heading(view.title, view.round)
    cards = {
        n: StructureCard(s.kind, s.stage, s.burning, s.open) for n, s in view.structures.items()
    }
    echo_rows("Structures", [_structure(*each) for each in cards.items()])
    states = {
        n: "fallen" if z.failed else "shaking" if z.shaking else "steady"
        for n, z in view.zones.items()
    }
    echo_rows("Zones", [([n, s], "plain" if s == "steady" else "grave") for n, s in states.items()])
    _creatures({name: seen.card() for name, seen in view.creatures.items()})


def _heading(title: str, round: int) -> None:
    elapsed = f" ({spoken_time(round)})" if round >= 12 else ""
    echo(f"{title or 'Table'}, round {round}{elapsed}", "heading")


def _keys(things: dict[str, Entry]) -> None:
    for name, keys in things.items():
        echo_rows(name, [([key, shown(value)], "plain") for key, value in keys.items()])


def _joined(parts: Iterable[object]) -> str:
    return ", ".join(str(part) for part in parts if part)


def _structure(name: str, card: StructureCard) -> Row:
    gauge = card.sheet and card.sheet.gauge
    pips = "●" * gauge.value + "○" * (gauge.whole - gauge.value) if gauge and gauge.counted else ""
    notes: list[object] = [
        card.burning and "burning",
        card.open and "open",
        card.secret and "secret",
    ]
    notes += [card.behind and f"behind {card.behind}"]
    summary = card.sheet.summary if card.sheet else ""
    tones: dict[str, Tone] = {"undamaged": "plain", "battered": "harm"}
    return [name, card.kind, summary, pips, card.stage, _joined(notes)], tones.get(
        card.stage, "grave"
    )


def _zone(name: str, card: ZoneCard) -> Row:
    zone = card.collapse
    build = f"{zone.weight}, {zone.supports}" if card.kind == "indoor" else card.kind
    state = f"{zone.points} points" if card.can_collapse else ""
    if zone.failed:
        state = f"fallen, dug {zone.labor} of {card.labor_needed}"
    elif zone.degree and card.can_collapse:
        state += f", degree {zone.degree}, {card.degree_name}"
    clocks = {"debris check": zone.next_check, "fails": zone.fails_in, "air ends": zone.air_ends}
    secrets = [f"{label} in round {round}" for label, round in clocks.items() if round]
    notes = _joined([*secrets, zone.airless and "no air", not card.revealed and "unrevealed"])
    return [name, build, state, notes], "grave" if zone.degree or zone.failed else "plain"


def _creatures(cards: dict[str, CreatureCard]) -> None:
    echo_rows("Creatures", [_creature(*each) for each in cards.items()])
    tracks = [
        [name, *(f"{t.label} {t.filled + t.spent}/{t.size}" for t in card.sheet.tracks)]
        for name, card in cards.items()
        if card.sheet and card.sheet.tracks
    ]
    echo_rows("Tracks (Stress and spent Resistance)", [(cells, "plain") for cells in tracks])


def _creature(name: str, card: CreatureCard) -> Row:
    sheet = card.sheet or Sheet("" if card.health == "down" else card.health)
    armor = [*(layer.figure for layer in sheet.armor), dict(sheet.stats).get(ARMOR_RANGE)]
    place = [
        card.zone,
        card.behind and f"behind {card.behind}",
        card.at and "at {:g},{:g}".format(*card.at),
    ]
    notes = [
        *card.conditions,
        card.hidden and "hidden",
        card.known_as and f"{card.known_as} to the players",
    ]
    notes += [f"{counter.label} {counter.value}" for counter in sheet.counters]
    cells = [
        name,
        "party" * card.party,
        sheet.summary,
        _joined(armor),
        _joined(place),
        _joined(notes),
    ]
    return cells, "grave" if card.conditions else "plain"
