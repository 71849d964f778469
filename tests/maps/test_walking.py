"""Where a player may move their own token."""

from random import Random

import pytest

from petard import Refused, build
from petard.scene.mapping.placing import zone_at
from petard.views.player_moves import destination
from tests.maps.builders import HOUSE, foundry, ring, wall
from tests.maps.playing import do, imported, section_at, with_creatures
from tests.maps.test_storeys import inn

WEST, EAST = (22.5, 17.5), (62.5, 17.5)


def house(strokes=HOUSE, at=WEST, lit=True):
    scene = with_creatures(imported(foundry(strokes)), ilse={"side": "party", "at": at})
    return do(scene, "reveal", names=list(scene.zones)) if lit else scene


def walk(scene, to, name="ilse"):
    try:
        return destination(scene, name, to)
    except Refused:
        return None


def test_a_walk_ends_on_the_grid_and_on_the_map():
    assert [walk(house(), to) for to in ((31, 36), (-3, 5), (500, 5))] == [(32.5, 37.5), None, None]


def test_a_shut_door_stops_a_walk_and_an_open_one_is_found_round_the_corner():
    shut = house()
    opened = do(shut, "open", doors="door-1")
    assert (walk(shut, EAST), walk(opened, EAST), walk(opened, (5, 5))) == (None, EAST, None)


@pytest.mark.parametrize(("ruin", "place"), [(1, None), (4, EAST), (7, EAST)])
def test_a_wall_is_passed_once_it_is_breached(ruin, place):
    scene = house()
    assert (
        walk(do(scene, "set", names=section_at(scene, 40, 15), values={"ruin": ruin}), EAST)
        == place
    )


def test_a_secret_door_is_wall_until_it_is_revealed_even_if_it_is_open():
    scene = do(do(house(), "open", doors="door-1"), "hide", names="door-1")
    assert (walk(scene, EAST), walk(do(scene, "reveal", names="door-1"), EAST)) == (None, EAST)


def test_no_one_walks_into_or_across_rubble_until_it_is_dug_out():
    rooms = [*HOUSE, wall((55, 10), (55, 30)), wall((55, 30), (55, 40), kind="door", open=True)]
    scene = do(house(rooms), "open", doors=["door-1"])
    middle = zone_at(scene, (47, 20))
    fallen = do(scene, "set", names=middle, values={"failed": True})
    assert [walk(each, EAST) for each in (scene, fallen)] == [EAST, None]
    assert walk(fallen, (47.5, 22.5)) is None
    assert walk(do(fallen, "dig", zone=middle, points=100_000), EAST) == EAST
    assert walk(do(fallen, "move", creature="ilse", to="47,20"), WEST) == WEST


def test_a_slit_is_no_way_through():
    def slit(feet):
        return [ring(10, 10, 70, 40), wall((40, 10), (40, 25)), wall((40, 25 + feet), (40, 40))]

    assert [walk(house(slit(feet)), EAST) for feet in (1.5, 5)] == [None, EAST]


def test_a_wall_through_a_square_cannot_be_crossed_in_two_steps():
    strokes = [ring(10, 10, 70, 40), wall((42.5, 10), (42.5, 40))]
    scene = house(strokes)
    assert [walk(scene, (x, 22.5)) for x in (41, 42.5, 44)] == [(41, 22.5), None, None]
    astride = house(strokes, at=(42.5, 22.5))
    reached = [to for to in (WEST, EAST) if walk(astride, to)]
    assert [zone_at(astride, to) for to in reached] == [astride.creatures["ilse"].zone]


def test_a_walk_into_the_dark_ends_in_the_first_room_whatever_lies_beyond():
    def dark(*more):
        scene = do(house([*HOUSE, *more], at=(22.5, 32.5), lit=False), "open", doors="door-1")
        return do(scene, "hide", names=zone_at(scene, (42, 32)))

    beyond = wall((55, 10), (55, 40))
    assert walk(dark(), (62.5, 32.5)) == (62.5, 32.5)
    assert walk(dark(beyond), (62.5, 32.5)) == (42.5, 32.5)
    assert walk(dark(), (5, 32.5)) is None


def test_a_walk_keeps_to_its_storey_and_off_the_open_air():
    scene = do(inn(), "move", creature="ilse", to="22.5,22.5", storey=1)
    scene = do(
        do(scene, "reveal", names=list(scene.zones)), "set", names="inner", values={"ruin": 7}
    )
    scene = do(scene, "set", names="upper", values={"ruin": 4})
    assert (walk(scene, (32.5, 32.5)), walk(scene, EAST)) == ((32.5, 32.5), None)
    assert walk(do(scene, "move", creature="ilse", to="22.5,22.5", storey=0), EAST) == EAST


def test_a_pillar_is_walked_round_and_a_secret_one_changes_nothing():
    scene = do(house(), "draw", kind="object", points=["27.5,17.5"], size=4)
    assert (walk(scene, (27.5, 17.5)), walk(scene, (32.5, 17.5))) == (None, (32.5, 17.5))
    [thing] = [name for name, each in scene.structures.items() if each.kind == "object"]
    assert walk(do(scene, "hide", names=thing), (27.5, 17.5)) == (27.5, 17.5)


def test_a_map_with_nothing_drawn_on_it_is_all_open():
    scene = build({"map": {"width": 50, "height": 50}})
    scene = with_creatures(scene, ilse={"side": "party", "at": [2.5, 2.5]})
    assert walk(scene, (47, 47)) == (47.5, 47.5)


@pytest.mark.parametrize("seed", range(4))
def test_in_a_grid_of_rooms_a_walk_reaches_just_those_that_open_doors_join(seed):
    chance, strokes, joined = Random(seed), [ring(10, 10, 70, 40)], []
    rooms = [(x, y) for x in range(10, 70, 15) for y in (10, 25)]
    for x, y in rooms:
        for other, along in ((x - 15, y), (0, 5)), ((x, y - 15), (5, 0)):
            if other in rooms:
                a, b, c, d = ((x + n * along[0], y + n * along[1]) for n in range(4))
                is_open = chance.random() < 0.55
                strokes += [wall(a, b), wall(b, c, kind="door", open=is_open), wall(c, d)]
                joined += [{(x, y), other}] * is_open
    reached = {rooms[0]}
    for _ in rooms:
        reached = reached.union(*(pair for pair in joined if pair & reached))
    scene = house(strokes, at=(12.5, 12.5))
    assert {(x, y) for x, y in rooms if walk(scene, (x + 12, y + 12))} == reached
