"""`petard show`, which prints a table's present state."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import click
from msgspec import to_builtins
from msgspec.structs import astuple, replace

from petard.cli.output import echo, echo_json, echo_lines, echo_rows
from petard.cli.parameters import command, json_option, table_argument
from petard.narration import STAND_INS, Tone, to_decide
from petard.narration.edits import shown
from petard.parsing.refusals import Refused
from petard.parsing.words import listed
from petard.scene.actions.editing import find_things
from petard.scene.decisions import decisions
from petard.scene.duration import spoken_time
from petard.scene.kinds.sheet import Sheet
from petard.scene.relations import Relations
from petard.scene.scene import TARGETS, Scene
from petard.scene.storeys import storey_name
from petard.scene.visibility import public_title, reached_storeys
from petard.table import PlayersView, Table, gm_view, players_view
from petard.views.bearing import bearing_of, in_words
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
from petard.views.gm import all_keys
from petard.views.players import SeenCreature, SeenZone

Seen = TypeVar("Seen", SeenZone, SeenCreature)
Row = tuple[list[str], Tone]

MOST_STRUCTURES = 40
MOST_ZONES = 100
"""Past these counts, undamaged structures and quiet zones are counted instead of listed."""


@command(
    table_argument(),
    click.Argument(["names"], nargs=-1),
    click.Option(["--player"], is_flag=True, help="Show only what the characters could see."),
    click.Option(["--all", "everything"], is_flag=True, help="On a big map, list everything."),
    json_option(),
)
def show(file: Path, names: tuple[str, ...], player: bool, everything: bool, as_json: bool) -> None:
    """Show the table as it is now, or all the details of the things that you name.

    Example: game.petard --player
    """
    if names and player:
        raise Refused("--player shows the whole table. Leave out the names.")
    with Table(file) as table:
        scene = table.scene
    if names:
        return _show_named(scene, names, as_json)
    if as_json:
        return echo_json(to_builtins(players_view(scene)) if player else gm_view(scene))
    return _show_players(scene) if player else _show_gm(scene, everything)


def _show_gm(scene: Scene, everything: bool) -> None:
    structures, relations = scene.structures, Relations(scene)
    harmed = [
        name
        for name, each in structures.items()
        if each.strength.stage != "undamaged" or each.strength.alight
    ]
    # Measuring every room's walls is slow, and they are mentioned only once one has given way.
    weakened = {
        zone
        for name in harmed
        if structures[name].strength.times_given_way
        for zone in structures[name].zones
    }
    names = structures if everything or len(structures) <= MOST_STRUCTURES else harmed
    all_zones = everything or len(scene.zones) <= MOST_ZONES
    listed_zones = scene.zones if all_zones else _eventful_zones(scene, weakened)
    _show_heading(scene.title, scene.round, scene.rules.collapse.minute)
    structure_counts, zone_counts, creature_counts = (
        Counter(map(attrgetter("storey"), scene.things(kind).values())) for kind in TARGETS
    )
    for storey in _by_storey({*structure_counts, *zone_counts, *creature_counts}):
        here = [name for name in names if structures[name].storey == storey]
        echo_rows(
            "Structures", [_structure_row(n, structure_card(scene, n, relations)) for n in here]
        )
        _left_out(structure_counts[storey], len(here), "undamaged structure")
        zones = [name for name in listed_zones if scene.zones[name].storey == storey]
        cards = {name: zone_card(scene, name, relations, name in weakened) for name in zones}
        echo_rows("Zones", [_zone_row(*each) for each in cards.items()])
        _left_out(zone_counts[storey], len(zones), "quiet, empty zone")
        creatures = [name for name, each in scene.creatures.items() if each.storey == storey]
        _show_creatures({name: creature_card(scene, name, relations) for name in creatures})
    if any(zone.collapse.points or zone.collapse.failed for zone in scene.zones.values()):
        echo(STAND_INS, "quiet")
    attacks = [[name, *astuple(attack_card(scene, name))] for name in scene.attacks]
    attacks += [
        [name, *astuple(attack_card(scene, name, by))[:-1], f"by {by}"]
        for by in {each.group or n: n for n, each in reversed(scene.creatures.items())}.values()
        for name in scene.creatures[by].attacks or ()
    ]
    echo_rows("Attacks", [(cells, "plain") for cells in attacks])
    echo_lines(to_decide(decisions(scene)))


def _eventful_zones(scene: Scene, weakened: set[str]) -> list[str]:
    """Return the zones that are weakened, in any trouble, or have a creature in them."""
    wanted = weakened | {each.zone for each in scene.creatures.values()}
    return [
        name
        for name, zone in scene.zones.items()
        if name in wanted
        or zone.burning
        or zone.cut_off
        or zone.collapse.points
        or zone.collapse.failed
    ]


def _left_out(total: int, shown: int, noun: str) -> None:
    if more := total - shown:
        count = f"{more:,} {noun}s are" if more > 1 else f"1 {noun} is"
        echo(f"{'  ' * bool(shown)}{count} listed with --all.", "quiet")


def _by_storey(storeys: Collection[int]) -> Iterator[int]:
    """Yield the storeys from the top down. If there are several, print a heading for each."""
    for storey in sorted(storeys, reverse=True):
        if len(storeys) > 1:
            echo("")
            echo(f"== {storey_name(storey).capitalize()} ==", "heading")
        yield storey


def _show_players(scene: Scene) -> None:
    views = {storey: players_view(scene, storey) for storey in reached_storeys(scene) or [0]}
    _show_heading(public_title(scene), scene.round, scene.rules.collapse.minute)
    for storey in _by_storey(views):
        view = views[storey]
        # A structure that is not on the map is listed once, on the lowest known storey.
        is_lowest = storey == min(views)
        _show_players_storey(
            replace(
                view,
                structures={n: s for n, s in view.structures.items() if s.line or is_lowest},
                zones=_on_storey(view.zones, storey, views),
                creatures=_on_storey(view.creatures, storey, views),
            )
        )


def _on_storey(things: dict[str, Seen], storey: int, known: Collection[int]) -> dict[str, Seen]:
    """Return the things on a storey. Those on an unknown storey go on the lowest known one."""
    return {
        name: each
        for name, each in things.items()
        if (each.storey if each.storey in known else min(known)) == storey
    }


def _show_players_storey(view: PlayersView) -> None:
    cards = {
        n: StructureCard("roof" if s.roof else s.kind, s.stage, s.burning, s.open)
        for n, s in view.structures.items()
    }
    echo_rows("Structures", [_structure_row(*each) for each in cards.items()])
    states = {name: _joined(zone.states) or "steady" for name, zone in view.zones.items()}
    echo_rows("Zones", [([n, s], "plain" if s == "steady" else "grave") for n, s in states.items()])
    _show_creatures({name: seen.card() for name, seen in view.creatures.items()})


def _show_heading(title: str, round: int, minute: int) -> None:
    elapsed = f" ({spoken_time(round, minute)})" if round >= minute else ""
    echo(f"{title or 'Table'}, round {round}{elapsed}", "heading")


def _show_named(scene: Scene, words: Iterable[str], as_json: bool) -> None:
    relations = Relations(scene)
    kinds = {name: kind for word in words for kind, name in find_things(scene, word)}
    found = {name: all_keys(scene, kind, name, relations) for name, kind in kinds.items()}
    if as_json:
        echo_json(found)
        return
    for name, keys in found.items():
        own = keys.pop("attacks", None) or {}
        keys |= {f"attacks.{attack}": each for attack, each in own.items()}
        echo_rows(name, [([key, shown(value)], "plain") for key, value in keys.items()])
        if kinds[name] == "zone":
            for sentence in in_words(scene, bearing_of(scene, name, relations)):
                echo(sentence)


def _joined(parts: Iterable[object]) -> str:
    return ", ".join(str(part) for part in parts if part)


def _structure_row(name: str, card: StructureCard) -> Row:
    gauge = card.sheet and card.sheet.gauge
    pips = "●" * gauge.value + "○" * (gauge.whole - gauge.value) if gauge and gauge.counted else ""
    notes: list[object] = [
        card.burning and "burning",
        card.open and "open",
        card.secret and "secret",
    ]
    notes += [card.behind and f"behind {card.behind}", _carries(card.riders)]
    notes += [card.explodes and f"explodes as {card.explodes}"]
    summary = card.sheet.summary if card.sheet else ""
    tones: dict[str, Tone] = {"undamaged": "plain", "battered": "harm"}
    cells = [name, card.kind, summary, pips, card.stage, _joined(notes)]
    return cells, tones.get(card.stage, "grave")


def _carries(riders: tuple[str, ...]) -> str:
    return f"carries {listed(riders)}" if riders else ""


def _zone_row(name: str, card: ZoneCard) -> Row:
    zone = card.collapse
    build = f"{zone.weight}, {zone.supports}" if card.kind == "indoor" else card.kind
    if card.bearing.rests_on:
        build = f"{'deck' if card.deck else build}, above {listed(card.bearing.rests_on)}"
    state = f"{zone.points} points" if card.can_collapse else ""
    if zone.failed:
        state = f"fallen, dug {zone.labor} of {card.labor_needed}"
    elif zone.degree and card.can_collapse:
        state += f", degree {zone.degree}, {card.degree_name}"
    if card.bearing.given_way and not zone.failed:
        state += f", {card.bearing.support_left:.0%} supported"
    troubles = [card.burning and "on fire", card.cut_off and "cut off"]
    debris = None if card.deck else zone.next_check
    clocks = {"debris check": debris, "fails": zone.fails_in, "air ends": zone.air_ends}
    secrets = [f"{label} in round {round}" for label, round in clocks.items() if round]
    notes = _joined(
        [*troubles, *secrets, zone.airless and "no air", not card.revealed and "unrevealed"]
    )
    in_danger = zone.degree or zone.failed or any(troubles)
    return [name, build, state, notes], "grave" if in_danger else "plain"


def _show_creatures(cards: dict[str, CreatureCard]) -> None:
    echo_rows("Creatures", [_creature_row(*each) for each in cards.items()])
    tracks = [
        [name, *(f"{t.label} {t.filled + t.spent}/{t.size}" for t in card.sheet.tracks)]
        for name, card in cards.items()
        if card.sheet and card.sheet.tracks
    ]
    echo_rows("Tracks (Stress and spent Resistance)", [(cells, "plain") for cells in tracks])


def _creature_row(name: str, card: CreatureCard) -> Row:
    sheet = card.sheet or Sheet("" if card.health == "down" else card.health)
    armor = [*(layer.figure for layer in sheet.armor), dict(sheet.stats).get(ARMOR_RANGE)]
    place = [
        card.zone,
        card.behind and f"behind {card.behind}",
        card.aboard and f"aboard {card.aboard}",
        card.at and "at {:g},{:g}".format(*card.at),
    ]
    notes = [
        *card.conditions,
        card.hidden and "hidden",
        card.known_as and f"{card.known_as} to the players",
        _carries(card.riders),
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
