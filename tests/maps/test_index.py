"""Finding the sections at a place."""

from petard.geometry.index import Index

LINES = {
    "pillar": ((50, 50), (52, 50), (52, 52), (50, 52), (50, 50)),
    "bend": ((0, 5), (0, 0), (5, 0)),
    "next": ((5, 0), (10, 0)),
    "last": ((10, 0), (15, 0)),
}


def test_sections_of_several_segments_touch_only_their_neighbors():
    index = Index(LINES, {})
    touching = {name: index.touching(name, 1) for name in LINES}
    assert touching == {"pillar": [], "bend": ["next"], "next": ["bend", "last"], "last": ["next"]}


def test_a_section_is_near_if_its_bounds_are_within_reach():
    index = Index(LINES, {})
    assert index.lines_near((4, 4), (4, 4), 0) == ["bend"]
    assert index.lines_near((7, 3), (8, 3), 3) == ["bend", "next", "last"]
    assert index.lines_near((20, 20), (40, 40), 9) == []
    assert Index({}, {}).lines_near((0, 0), (9, 9), 1) == []
