import pytest

from petard import Refused, actions
from petard.actions import (
    Attack,
    Create,
    Heal,
    Marks,
    Move,
    Remove,
    Rename,
    Repair,
    Rest,
    Scar,
    Set,
    Spend,
)
from petard.scene.decisions import decisions
from tests.playing import Game


@pytest.fixture
def game():
    return Game()


def owed(game):
    return [each.text for each in decisions(game.scene)]


def test_from_going_down_to_a_scar(game):
    game.do(Attack("ilse", damage="30", ignore_cover=True))
    assert owed(game) == ["Ilse is dying: Hope 6, Dread 6."]
    assert "d20 (5) against Heart 6: Success" in game.do(actions.Test("ilse"), "5").text
    assert "d20 (5) against Nerve 3: Failure" in game.do(actions.Test("ilse", "nerve"), "5").text
    game.do(actions.Test("ilse"), "crit").do(actions.Next("1 hour"))
    assert owed(game) == ["Ilse is dying: Hope 4, Dread 6."]
    for _ in range(3):
        game.do(actions.Test("ilse", result="success"))
    assert owed(game) == ["Ilse is stabilized, and needs a long rest."]
    assert owed(game.do(Rest())) == ["Ilse owes 1 Scar."]
    assert owed(game.do(Scar("ilse", "finesse", "nerve", "numb"))) == []
    assert game.text == "Ilse takes a Scar (numb): Finesse 4 → 3, Nerve 3 → 4."


def test_restoring_a_mark_saves_the_dying(game):
    assert game.do(Marks("ilse", 5)).conditions("ilse") == ["dying"]
    assert owed(game.do(Marks("ilse", -1))) == ["Ilse owes 1 Scar."]


def test_in_a_light_campaign_they_leave_until_a_long_rest(game):
    game.do(Set(["rules"], {"stress.campaign": "light"})).do(Marks("ilse", 3))
    with pytest.raises(Refused, match="left the scene"):
        game.do(Attack("fireball", ["ilse"]))
    assert "Ilse" not in game.do(actions.Drop("hall", whole=True)).text
    assert owed(game.do(Rest(["ilse"]))) == ["Ilse owes 1 Scar."]


def test_others_are_only_down_unless_the_gm_asks_for_a_countdown(game):
    game.do(Create("creature", "captain", {"threshold": 2})).do(Marks("captain", 2))
    assert (game.conditions("captain"), owed(game)) == (["down"], [])
    assert game.do(actions.Countdown("captain", 8)).body("captain").countdown.hope == 8


def test_healing_each_kind_of_body(game):
    game.do(
        Attack(
            "ilse", ["trooper", "odo"], damage="15", area="5 ft cube", ignore_cover=True, drive=99
        )
    )
    game.do(Heal(["ilse", "trooper", "odo"], "d8"), "6")
    assert (game.body("ilse").stress, game.body("trooper").hp, game.body("odo").damage) == (
        {"nerve": 1},
        20,
        9,
    )


def test_spent_resistance_fills_the_track(game):
    assert game.do(Spend("ilse", "nerve", 2)).body("ilse").track("nerve").free == 1
    with pytest.raises(Refused, match="ilse has only 1 free"):
        game.do(Spend("ilse", "nerve", 2))


def test_a_label_on_pasted_dice_is_their_type(game):
    game.do(Attack("ilse", damage="8d6[fire]", ignore_cover=True), "4 5 2 2 5 5 3 1")
    assert game.body("ilse").marks == 1


def test_a_group_acts_with_those_who_can(game):
    game.do(Create("creature", "gob", {"threshold": 2, "count": 3, "knocked_down": True}))
    game.do(actions.Stand(["gob-1"])).do(Set(["gob-2"], {"state": "dead"}))
    game.do(actions.Stand(["gob"])).do(Marks("gob", 1)).do(Heal(["gob"], "5"))
    assert (game.conditions("gob-3"), game.body("gob-1").marks) == ([], 1)
    with pytest.raises(Refused, match="already standing"):
        game.do(actions.Stand(["gob"]))


def test_repair(game):
    game.do(Attack("laser-pistol", ["trooper"])).do(Attack("cannon", ["pilot"]))
    game.do(Repair(["curtain-wall", "bulkhead", "trooper"], 1))
    assert (game.ruin("curtain-wall"), game.left("bulkhead")) == (3, 10)
    assert game.scene.creatures["trooper"].armor[0].left == 4


def test_moving_leaves_cover_behind(game):
    ilse = game.do(Move("Ilse", "GATEHOUSE")).scene.creatures["ilse"]
    assert (ilse.zone, ilse.behind) == ("gatehouse", None)
    assert game.do(Move("ilse", "out")).scene.creatures["ilse"].zone is None


def test_overruling_points_rolls_the_timing_but_overruling_ruin_rolls_nothing(game):
    game.do(Set(["curtain-wall"], {"ruin": 7}))
    assert (game.zone("hall").points, game.text) == (0, "Curtain wall: ruin 4 → 7.")
    assert game.do(Set(["hall"], {"points": 73})).zone("hall").fails_in == 2
    assert game.do(Set(["hall"], {"fails_in": 9})).zone("hall").fails_in == 9
    assert game.do(Set(["hall"], {"points": 0})).zone("hall").due is None


def test_overruling_a_body(game):
    assert game.do(Set(["ilse"], {"marks": 3})).conditions("ilse") == ["dying"]
    assert game.do(Set(["ilse"], {"countdown.hope": 1})).conditions("ilse") == ["stabilized"]
    assert game.do(Set(["ilse"], {"state": "standing"})).body("ilse").marks == 2
    assert game.do(Set(["ilse"], {"wit": 9})).body("ilse").potentials["heart"] == 6
    assert game.do(Set(["pilot"], {"state": "dead"})).conditions("pilot") == ["dead"]
    assert game.do(Set(["ilse"], {"hp": 30, "new_body": True})).body("ilse").max_hp == 30


def test_overruling_what_a_structure_is_made_of(game):
    section = (
        game.do(Set(["curtain-wall"], {"material": "Granite"}))
        .scene.structures["curtain-wall"]
        .strength
    )
    assert (section.material, section.made_of().durability, section.ruin) == ("granite", 45, 4)
    assert game.do(Set(["bulkhead"], {"left": 2})).left("bulkhead") == 2
    assert game.do(Set(["stable"], {"resistance": "3 LSR"})).left("stable") == 3


def test_a_stand_in_can_be_overridden_in_part(game):
    game.do(Set(["rules"], {"collapse.weights.Heavy.debris": "1d4"})).do(actions.Drop("gatehouse"))
    assert game.asked[-1] == "1d4"
    assert game.scene.rules.collapse.weights["heavy"].burial == "8d12"


def test_references_follow_a_rename_and_a_removal(game):
    game.do(Rename("hall", "Great Hall")).do(Rename("curtain-wall", "rampart"))
    ilse = game.scene.creatures["ilse"]
    assert (ilse.zone, ilse.behind) == ("Great Hall", "rampart")
    game.do(Set(["ilse"], {"behind": "castle"})).do(Remove(["castle", "great-hall"]))
    ilse = game.scene.creatures["ilse"]
    assert (ilse.zone, ilse.behind) == (None, "rampart")
    assert game.scene.structures["rampart"].zones == ("gatehouse",)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (Set(["curtain-wall"], {"behind": "castle"}), "in a circle"),
        (Set(["ilse"], {"stress.nerve": 4}), "do not fit a track of 3"),
        (Set(["ilse"], {"hp": 10}), "would replace its body"),
        (Attack("tropper", ["pilot"], damage="9", area="5 ft cube"), 'Did you mean "trooper"'),
        (Attack(), "name one of the scene's attacks"),
        (Set(["pilot"], {"marks": 1}), "marks only goes with potentials"),
        (Set(["pilot"], {"hq": 1, "armour": []}), "unknown key"),
        (Set(["rules"], {"resistance.rating": "orignal"}), 'Did you mean "original"'),
        (Rename("hall", "Ilse"), "taken"),
        (Create("zone", "odo"), "taken"),
        (Create("zone", "Rules"), "cannot be a name"),
        (actions.Ignite(["castle"]), "not flammable"),
        (actions.Ruin(["bulkhead"], 1), "takes no Ruin"),
        (actions.Test("ilse"), "not dying"),
        (Marks("odo", 1), "no Potentials"),
        (Repair(["hall"]), "Use `Shore`"),
        (Heal(["pilot"], "-5"), "negative"),
    ],
)
def test_refusals(game, action, message):
    with pytest.raises(Refused, match=message):
        game.do(action)
