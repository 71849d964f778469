"""The panel in which the GM checks which of a map's zones are indoor, outdoor and solid."""

from collections import Counter
from typing import NamedTuple, get_args

from petard.geometry.area import Point
from petard.geometry.lines import Setting
from petard.scene.mapping.doubts import doubts
from petard.scene.scene import Scene
from petard.scene.storeys import plan_only
from petard.web.screens.map_layers import label_place
from petard.web.templating import html

MOST_LISTED = 20


class _Listed(NamedTuple):
    zone: str
    reason: str
    kind: str
    at: Point


def review(scene: Scene, storey: int) -> str:
    """Return the panel, with the largest of the doubtful zones and a pointer for each."""
    scene = plan_only(scene, storey)
    map, zones, outlines = scene.mapped(), scene.zones, scene.outlines
    doubtful = [each for each in doubts(scene) if each.zone in outlines]
    listed = [
        _Listed(name, reason, zones[name].kind, label_place(outlines[name], map.grid, ())[0])
        for name, reason in doubtful[:MOST_LISTED]
    ]
    visited = {each.zone for each in scene.creatures.values() if each.hero}
    seen_as_outdoors = [
        name
        for name in outlines
        if zones[name].kind == "outdoor" and zones[name].revealed and name not in visited
    ]
    return html(
        "review",
        storey=storey,
        counts=Counter(zones[name].kind for name in outlines),
        settings=get_args(Setting),
        setting=map.setting,
        doubtful=len(doubtful),
        listed=listed,
        seen_as_outdoors=seen_as_outdoors,
    )
