"""Stress given directly, Conditions, Volatility, rest, and injuries that mount up."""

from fractions import Fraction
from itertools import product

import icepool
import pytest

from petard import Refused, odds
from petard.actions import Attack, Condition, Down, Heal, Marks, Rest, Set, Test
from petard.scene.decisions import decisions
from petard.views.players import players_view
from tests.odds import oracle
from tests.playing import Game

SCENE = """
[structures]
wall = { material = "brick" }
[creatures]
ash = { side = "party", nerve = 6, stress.nerve = 2, spent.nerve = 1, threshold = 2, fatigue = 10 }
knight = { heart = 3, armor = "50 TSR", proof = "fear 9" }
monk = { heart = 3, behind = "wall" }
scout = { side = "party", injury_factor = 5, fatigue = 20, exhaustion = 8 }
cart = { failure_factor = 10 }
ogre = { hp = 30 }
"""


@pytest.fixture
def game():
    return Game(SCENE)


def owed(game):
    return [each.text for each in decisions(game.scene)]


def test_stress_goes_straight_onto_the_track(game):
    game.do(Attack("ash", stress=2, potential="heart"))
    assert (game.body("ash").stress["heart"], game.asked) == (2, [])
    assert "damage" not in game.text.lower()
    game.do(Attack("ash", stress=3, potential="heart"))
    assert (game.body("ash").stress.get("heart"), game.body("ash").marks) == (None, 1)


def test_stress_and_damage_are_one_hit(game):
    game.do(Attack("ash", damage="6", stress=5, potential="wit"))
    assert "is 2 + 5 direct = 7 Stress on Wit 4 with 4 free: 3 over, major" in game.text


def test_what_stops_direct_stress(game):
    game.do(Attack("knight", damage="20", stress=3, type="fear", potential="heart"))
    assert game.body("knight").stress == {"heart": 3}
    assert game.do(Attack("monk", stress=3)).body("monk").stress == {}
    game.do(Attack("ash", stress=3, potential="wit", save="wis 10"), "10")
    assert game.body("ash").stress["wit"] == 1
    game.do(Attack("ogre", stress=3))
    assert game.body("ogre").hp == 30
    assert "The Stress has no effect" in game.text


def test_the_odds_of_direct_stress(game):
    action = Attack("ash", stress=5, potential="wit", save="wis 16")
    ash = odds.attack_odds(game.scene, action, odds.Method(exact=True)).creatures["ash"]
    assert (ash.hurt, ash.fallout) == (1, Fraction(3, 4))


def test_a_condition_stays_until_it_is_removed(game):
    game.do(Condition(["ash", "ogre"], "frightened")).do(Condition(["ash"], "Broken arm"))
    seen = players_view(game.do(Rest()).scene).creatures
    assert seen["ash"].conditions == ["frightened", "Broken arm"]
    assert seen["ogre"].conditions == ["frightened"]
    game.do(Condition(["ash"], "broken-arm", remove=True))
    assert game.conditions("ash") == ["frightened"]
    assert game.do(Set(["ash"], {"conditions": "none"})).conditions("ash") == []


@pytest.mark.parametrize(
    ("action", "says"),
    [
        (Condition(["ash"], "Dead"), "keep track of who is dead"),
        (Set(["ash"], {"conditions": "pinned"}), "keep track of who is pinned"),
        (Condition(["ash"], "blind", remove=True), "no Condition"),
        (Down(["ogre"]), "no injuries"),
        (Test("ash", volatility="2d7"), "unknown choice"),
    ],
)
def test_refusals(game, action, says):
    with pytest.raises(Refused, match=says):
        game.do(action)


def test_the_players_log_tells_of_conditions(petard):
    petard("new t.petard")
    petard("create t.petard creature ash side=party nerve=4")
    petard("condition t.petard ash frightened")
    assert "frightened" in petard("show t.petard --player")
    petard("condition t.petard ash frightened --remove")
    log = petard("log t.petard --player")
    assert "Ash: frightened." in log
    assert "Ash: no longer frightened." in log


@pytest.mark.parametrize(
    ("volatility", "dice", "result"),
    [
        ("d4", "5 3", "crit"),
        ("d4", "5 2", "mixed"),
        ("2", "9 1 3", "mixed"),
        ("2d6", "9 2 1", "miff"),
        ("d4", "1 4", "success"),
        ("d4", "1 1", "failure"),
        ("d4", "6 1", "crit"),
        ("d4", "20 4", "miff"),
        ("d4", "failure", "failure"),
    ],
)
def test_volatility_moves_a_result_one_level(game, volatility, dice, result):
    game.do(Marks("ash", 2)).do(Test("ash", volatility=volatility), dice)
    assert game.events[0].result == result


def test_the_top_face_beats_any_stress(game):
    game.do(Set(["ash"], {"stress.nerve": 5})).do(Marks("ash", 2))
    assert game.do(Test("ash", volatility="d4"), "9 4").events[0].result == "mixed"


@pytest.mark.parametrize(("count", "sides", "stress"), [(1, 4, 0), (2, 4, 2), (1, 4, 5), (3, 6, 4)])
def test_the_odds_of_dying_with_volatility(count, sides, stress):
    steps = [(1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]

    def step(face, *pool):
        if face in (6, 20):
            return steps[4 if face == 6 else 0]
        level = 2 if face <= 1 else 3 if face < 6 else 1
        return steps[level + (1 if max(pool) > min(stress, sides - 1) else -1)]

    rolls = product(range(1, 21), *[range(1, sides + 1)] * count)
    program = oracle.dying(6, 4)._replace(blow=icepool.Die([step(*faces) for faces in rolls]))
    values = {"score": 6, "die": 4, "spent": 1, "stress": stress, "volatility": f"{count}d{sides}"}
    exact = odds.ask("dying", exact=True, **values).stabilized
    assert exact == oracle.stabilized(program)
    sampled = odds.ask("dying", trials=600, seed=1, **values).stabilized
    assert sampled == pytest.approx(exact, abs=0.06)


def test_a_rest_clears_fatigue_and_exhaustion(game):
    game.do(Rest())
    assert [(game.plight(n).fatigue, game.plight(n).exhaustion) for n in ("ash", "scout")] == [
        (0, 0),
        (0, 0),
    ]
    assert "Scout is rested: fatigue 20 → 0, exhaustion 8 → 0." in game.text


def test_the_gm_is_asked_as_injuries_mount_up(game):
    assert owed(game.do(Attack("scout", damage="14"))) == []
    asked = "Scout has 3 injury degrees: down, or fighting on?"
    assert owed(game.do(Attack("scout", damage="1"))) == [asked]
    assert owed(game.do(Down(["scout"], fights_on=True)).do(Attack("scout", damage="4"))) == []
    assert owed(game.do(Heal(["scout"], 9)).do(Attack("scout", damage="5"))) == [asked]
    assert owed(game.do(Down(["scout"]))) == ["Scout is down; death is your call."]
    assert game.do(Down(["scout"], fights_on=True)).conditions("scout") == []
    assert "3 Structural Failures" in owed(game.do(Attack("cart", damage="30")))[0]


def test_direct_stress_passes_armor_and_a_bare_mount_but_not_an_armored_hull():
    game = Game("""
        [creatures]
        horse = { hp = 9 }
        tank = { hp = 9, armor = "9 MSR" }
        knight = { nerve = 4, armor = "9 MSR", armor_range = "chainmail", aboard = "horse" }
        driver = { nerve = 4, aboard = "tank" }
    """)
    assert game.do(Attack("knight", stress=2)).body("knight").stress == {"nerve": 2}
    assert game.do(Attack("driver", stress=2)).body("driver").stress == {}
    game.do(Set(["knight"], {"aboard": "none"})).do(Attack("knight", stress=1))
    assert game.text.endswith("Track 2 → 3, 1 free.")
