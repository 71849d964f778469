"""Guesses the kinds of a map's zones again, once the GM has said what kind of place it is."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from petard.geometry.area import Line
from petard.geometry.lines import Ground, Setting, Stroke
from petard.scene.mapping.changed_regions import strokes
from petard.scene.mapping.naming import Namer, is_generated
from petard.scene.mapping.stacking import restack
from petard.scene.mapping.zoning import rezone
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import on_storey, with_map
from petard.scene.things import Zone

if TYPE_CHECKING:
    from petard.geometry.ground_by_evidence import Guess
    from petard.geometry.zone_layout import Layout


def guess_again(play: Play, setting: Setting, storey: int) -> dict[str, str]:
    """Give a storey's zones the kind that a setting implies, and return new names to match.

    Rooms that are too long are parted. A zone keeps a kind that the GM chose, one that has fallen
    stays a room, and one with a creature in it never becomes rock.
    """
    from petard.geometry.ground_by_evidence import Hints
    from petard.geometry.zone_layout import lay_out_zones

    whole = play.snapshot()
    before = on_storey(whole, storey)
    map = before.mapped()
    occupied = [each.at for each in before.creatures.values() if each.at]
    sections = list(strokes(before, before.lines).values())
    layout = lay_out_zones(sections, map.size, map.grid, Hints(setting, occupied=occupied))
    dividers = *map.dividers, *_new_dividers(before, layout.dividers)
    play.scene = with_map(whole, storey, replace(map, setting=setting, dividers=dividers))
    if dividers != map.dividers:
        rezone(play, whole)
        _keep_outdoors(play, before)

    whole = play.snapshot()
    scene = on_storey(whole, storey)
    inhabited = {each.zone for each in scene.creatures.values()}
    seen = {each.zone for each in scene.creatures.values() if each.hero and not each.hidden}
    new_name, names = Namer(whole, storey=storey), {}
    for name, (kind, doubt) in _guesses(scene, layout).items():
        zone = scene.zones[name]
        if zone.keep_kind or zone.collapse.failed or (kind == "solid" and name in inhabited):
            continue
        play.put("zones", name, _with_kind(zone, kind, doubt, name in seen))
        if kind != zone.kind and is_generated(name):
            names[name] = new_name.zone(kind, scene.outlines[name], map.grid)
    restack(play, whole)
    return names


def _keep_outdoors(play: Play, before: Scene) -> None:
    """Keep the new parts of an outdoor zone outdoor, so that each is hidden if it gains a roof."""
    from petard.geometry.zones import overlapped_zones

    parts = {name: each for name, each in play.scene.outlines.items() if name not in before.zones}
    overlaps = overlapped_zones(list(parts.values()), before.outlines)
    for name, found in zip(parts, overlaps, strict=True):
        if found and before.zones[next(iter(found))].kind == "outdoor":
            play.change("zones", name, kind="outdoor")


def _with_kind(zone: Zone, kind: Ground, doubt: str, party_there: bool) -> Zone:
    if kind == zone.kind:  # A doubt that the GM has settled is not brought up again.
        return replace(zone, doubt=zone.doubt and doubt)
    # The outdoors may have been shown only because it was the outdoors.
    revealed = zone.revealed and (kind == "outdoor" or party_there)
    return replace(zone, kind=kind, doubt=doubt, revealed=revealed)


def _guesses(scene: Scene, layout: "Layout") -> dict[str, "Guess"]:
    """Return the guess for the region that most of each zone lies in."""
    from petard.geometry.zones import overlapped_zones

    regions = {str(number): outline for number, outline in enumerate(layout.outlines)}
    shares = overlapped_zones(list(scene.outlines.values()), regions)
    return {
        name: layout.guesses[int(next(iter(found)))]
        for name, found in zip(scene.outlines, shares, strict=True)
        if found
    }


def _new_dividers(scene: Scene, lines: list[Line]) -> list[Line]:
    """Return the lines that would split a zone, unless it is fallen, the GM's or already split."""
    from petard.geometry.zones import sides

    map = scene.mapped()
    beside = sides([Stroke(line) for line in (*lines, *map.dividers)], scene.outlines, map.grid)
    whole = {name for name, zone in scene.zones.items() if zone.collapse.failed or zone.keep_kind}
    for zones in beside[len(lines) :]:
        if all(scene.zones[zone].kind == "indoor" for zone in zones):
            whole.update(zones)
    return [
        line
        for line, zones in zip(lines, beside, strict=False)
        if len(zones) == 1 and whole.isdisjoint(zones)
    ]
