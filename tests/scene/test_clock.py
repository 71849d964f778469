import pytest

from petard import Refused
from petard.actions import (
    Dig,
    Drop,
    Escape,
    Extinguish,
    Free,
    Ignite,
    Move,
    Next,
    Set,
    Shake,
    Shore,
    Stand,
)
from petard.scene.decisions import decisions
from petard.scene.duration import rounds_in
from tests.playing import Game

MINE = """
[zones]
shaft = { weight = "light", air_minutes = 90 }
store = {}
[structures]
prop = { material = "pine", zones = ["store"] }
[creatures]
odo = { side = "party", zone = "shaft", con = 5, wgt = 7, armor_range = "chainmail" }
mae = { side = "party", hp = 90, str = 8 }
"""


@pytest.fixture
def game():
    return Game(MINE)


@pytest.fixture
def pinned(game):
    return game.do(Drop("shaft"), "9 8  3 4")


@pytest.fixture
def buried(game):
    return game.do(Drop("shaft", whole=True), "12 12  1 1 1 1")


def owed(game):
    return [each.text for each in decisions(game.scene)]


@pytest.mark.parametrize(
    ("text", "rounds"),
    [
        ("3 rounds", 3),
        ("1 Minute", 12),
        ("2 hours", 1440),
        ("phase", 44),
        ("2 phases", 188),
        ("an hour", 720),
        ("1h30m", 1080),
        ("1.5 hours", 1080),
        ("30 seconds", 6),
        ("1 hour and 5 min", 780),
        ("round", 1),
    ],
)
def test_durations(text, rounds):
    assert rounds_in(text, now=100) == rounds


@pytest.mark.parametrize(
    "text", ["", "0", "-1", "soon", "3 fortnights", "7 seconds", "366 days", "1 2", "1/2 hour"]
)
def test_bad_durations(text):
    with pytest.raises(Refused):
        rounds_in(text)


def test_soft_wood_burns_for_two_phases_and_is_put_out_in_the_third(game):
    game.do(Ignite(["prop"])).do(Next("143 rounds"))
    assert game.ruin("prop") == 0
    assert game.do(Next()).ruin("prop") == 2
    assert game.do(Next("phase"), "5 5").ruin("prop") == 4
    assert (game.scene.round, game.zone("store").next_check) == (288, 289)
    assert game.do(Extinguish(["prop"])).do(Next("2 phases")).ruin("prop") == 4


def test_a_zone_that_starts_with_points_has_its_first_round_at_1():
    game = Game("zones.hall.points = 50\ncreatures.cart = { zone = 'hall', failure_factor = 9 }")
    assert game.do(Next("1 hour")).scene.round == 1
    assert "The clock stops here with 59 minutes 11 rounds to go" in game.text
    assert (game.do(Next("1 hour")).scene.round, game.conditions("cart")) == (2, ["buried"])


def test_the_clock_does_not_stop_for_empty_zones_hidden_creatures_or_when_told(game):
    assert game.do(Shake(["store"], "50")).do(Next("1 minute")).scene.round == 12
    game.do(Shake(["shaft"], "50"))
    assert (
        Game(MINE).do(Shake(["shaft"], "50")).do(Next("1 minute", through=True)).scene.round == 12
    )
    assert game.do(Set(["odo"], {"hidden": True})).do(Next("1 minute")).scene.round == 24
    assert (game.plight("odo").buried, game.asked) == (True, [])


@pytest.mark.parametrize("seed", range(5))
def test_a_long_wait_gives_what_round_by_round_would(seed):
    at_once, stepped = (
        Game(MINE, seed).do(Ignite(["prop"], 3)).do(Shake(["shaft", "store"], "25"))
        for _ in range(2)
    )
    at_once.do(Next("300 rounds", through=True))
    for _ in range(300):
        stepped.do(Next())
    assert at_once.scene == stepped.scene
    assert at_once.zone("shaft").failed


def test_debris_knocks_down_whatever_the_damage(pinned):
    assert (pinned.body("odo").damage, pinned.conditions("odo")) == (0, ["knocked down", "pinned"])
    assert owed(pinned) == ["Odo is pinned."]


def test_a_strike_rolls_dex_then_damage_then_the_injury(game):
    assert game.do(Drop("shaft"), "4 4  7 8  17").body("odo").injuries == {"perception": 2}


@pytest.mark.parametrize(
    ("dice", "conditions"),
    [("passed", []), ("failed 1 1", ["knocked down"]), ("pinned 1 1", ["knocked down", "pinned"])],
)
def test_the_gms_own_save_can_stand_in(game, dice, conditions):
    assert game.do(Drop("shaft"), dice).conditions("odo") == conditions


def test_dex_and_str_of_other_games():
    game = Game(
        "creatures.a.potentials.finesse = 6\ncreatures.b = { hp = 5, dex = 15 }\n"
        "rules.collapse.scores = 'd20'"
    )
    rules = game.scene.rules.collapse
    scores = [
        (each.dex_score(rules), each.str_score(rules)) for each in game.scene.creatures.values()
    ]
    assert scores == [(9, 7), (9, 6)]


def test_the_pinned_try_once_a_minute_and_stay_down_when_free(pinned):
    for action in Stand(["odo"]), Move("odo", "store"):
        with pytest.raises(Refused, match="odo is pinned"):
            pinned.do(action)
    pinned.do(Free("odo"), "7").do(Next("11 rounds"))
    with pytest.raises(Refused, match="try again in round 12"):
        pinned.do(Free("odo"))
    assert pinned.do(Next()).do(Free("odo"), "6").conditions("odo") == ["knocked down"]
    assert pinned.do(Stand(["odo"])).conditions("odo") == []


def test_an_ally_in_the_zone_tries_at_will_on_their_own_str(pinned):
    with pytest.raises(Refused, match="same zone"):
        pinned.do(Free("odo", "mae"))
    pinned.do(Move("mae", "shaft")).do(Free("odo", "mae"), "9").do(Free("odo", "mae"), "8")
    assert not pinned.plight("odo").pinned
    assert "a slowing major action" in pinned.text


def test_each_escape_costs_a_minute_and_ten_fatigue_and_two_failures_end_it(buried):
    assert decisions(buried.scene)[0].actions == ("escape", "dig")
    buried.do(Escape(["odo"]), "7").do(Escape(["odo"]), "12")
    assert decisions(buried.scene)[0].actions == ("dig",)
    assert (buried.scene.round, buried.plight("odo").fatigue) == (24, 20)
    with pytest.raises(Refused, match="failed twice"):
        buried.do(Escape(["odo"]))


def test_an_escape(buried):
    assert buried.do(Escape(["odo"], wait=False), "6").conditions("odo") == []
    assert buried.scene.round == 0


def test_labor_rolls_at_the_start_and_each_hour_until_the_goal(buried):
    buried.do(Dig("shaft", ["mae:d10"], hours=2), "8 9")
    assert (buried.scene.round, buried.zone("shaft").labor, buried.plight("mae").exhaustion) == (
        720,
        8,
        8,
    )
    buried.do(Dig("shaft", ["mae"]), "8")
    assert "Round 1080: the air in the shaft runs out, with Odo still trapped." in buried.text
    assert owed(buried) == ["Odo is buried, and the air has run out."]
    buried.do(Dig("shaft", points=4, hours=9))
    assert (buried.scene.round, buried.conditions("odo"), owed(buried)) == (2160, [], [])


def test_the_buried_cannot_dig(buried):
    with pytest.raises(Refused, match="odo is buried"):
        buried.do(Dig("shaft", ["odo"]))


def test_ten_labor_takes_a_point_off_and_under_20_the_clock_stops(game):
    game.do(Shake(["store"], "21")).do(Shore("store", points=25))
    zone = game.zone("store")
    assert (zone.points, zone.labor, zone.due) == (19, 5, None)
    assert game.do(Shore("store", points=5)).zone("store").points == 18


def test_labor_is_interrupted_by_debris(game):
    game.do(Shake(["shaft"], "50")).do(Shore("shaft", points=10, hours=5))
    assert (game.scene.round, game.zone("shaft").points) == (1, 49)


def test_a_zone_that_falls_forgets_the_shoring(game):
    game.do(Shake(["store"], "30")).do(Shore("store", points=9, hours=5))
    assert (game.zone("store").failed, game.zone("store").labor) == (True, 0)


def test_a_zone_that_starts_failed_has_its_air():
    game = Game("zones.pit = { failed = true, air_minutes = 10 }")
    assert "Round 120: the air in the pit runs out" in game.do(Next("1 hour")).text


def test_a_wait_in_which_too_much_happens_is_refused(game):
    endless = {"fails_after": "none", "every": 1, "strike": 6}
    game.do(Set(["rules"], {"collapse.degrees.2": endless})).do(Shake(["store"], "20"))
    with pytest.raises(Refused, match="Wait in parts"):
        game.do(Next("365 days"))
