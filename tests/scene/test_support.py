"""Collapse points follow what holds a room up."""

from pathlib import Path

import pytest

from benchmarks.support import events, room, share
from petard.actions import Attack, Ruin, Shake
from tests.playing import Game

EVENTS = events()


def unmapped(walls, doors=0):
    kinds = {f"wall-{n}": "wall" for n in range(walls)} | {
        f"door-{n}": "door" for n in range(doors)
    }
    lines = [f'{n} = {{ durability = 30, kind = "{k}", zones = "room" }}' for n, k in kinds.items()]
    return Game("\n".join(["[zones.room]", "[structures]", *lines]))


@pytest.mark.parametrize("event", EVENTS)
def test_a_room_is_bound_to_fall_as_often_as_it_should_be(event):
    scene, actions, degree, least, most = EVENTS[event]
    assert least <= share(scene, actions, degree, trials=120) <= most


def test_smashed_windows_give_no_points():
    game = Game((Path(__file__).parents[1] / "cases/chapel.toml").read_text())
    for n in range(1, 7):
        game.do(Attack(f"win{n}", demolition=30), "15")
    assert (game.ruin("win6"), game.zone("chapel").points) == (7, 0)


def test_doors_stop_at_degree_1():
    game = unmapped(0, doors=3).do(Shake(["room"], "13"))
    points = [game.do(Ruin([f"door-{n}"], 7), "4").zone("room").points for n in range(3)]
    assert points == [18, 19, 19]
    assert "cut to 0 points since doors alone cannot bring it down" in game.text


def test_a_zone_with_no_map_has_at_least_four_walls():
    game = unmapped(2)
    assert game.do(Ruin(["wall-0"], 7), "1 1").zone("room").points == 3
    assert game.do(Ruin(["wall-1"], 7), "1 1").zone("room").points == 25
    assert "raised to 22 points since 50% of its support is gone" in game.text


def test_nothing_stands_on_razed_walls_however_precise_the_demolition():
    walls = [f"wall-{n}" for n in range(5)]
    attack = Attack(targets=walls, demolition=90, area="30 ft radius", technique="precise")
    assert unmapped(5).do(attack, "10 1 1").zone("room").degree == 5


def test_a_section_counts_by_its_share_of_the_room():
    game = Game("")
    game.scene = room(80, 40)
    # 10 ft of 240 is a third of the eighth that counts in full.
    assert game.do(Ruin(["wall-1"], 3), "7 8").zone("room").points == 6
    assert "15 × 0.34 for 2% of its support = 6 points" in game.text
