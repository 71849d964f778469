"""Whatever is owed can be settled, or says what it waits for."""

from itertools import product

import pytest

from petard import Table
from petard.parsing.refusals import Refused
from petard.scene.actions import Remove, Rename, Rest, Set
from petard.scene.decisions import decisions
from petard.web.screens.offers import offers_for_decision
from tests.playing import Game


@pytest.mark.parametrize("state", ["standing", "down", "dying", "stabilized", "away"])
def test_every_decision_has_a_button_or_says_what_it_waits_for(state):
    plights = {"pinned": True}, {"pinned": True, "next_try": 9}, {"buried": True}
    zones = Set(["hall"], {"failed": True}), Set(["hall"], {"failed": False}), Remove(["hall"])
    for plight, zone in product(plights, zones):
        game = Game().do(Set(["ilse"], {"state": state, **plight})).do(zone)
        first, *others = decisions(game.scene)
        assert offers_for_decision(game.scene, first), (plight, zone)
        assert all(each.advice or offers_for_decision(game.scene, each) for each in others)


@pytest.mark.parametrize(("plight", "until"), [("buried", "dug out"), ("pinned", "pulled free")])
def test_no_one_rests_under_rubble(plight, until):
    game = Game().do(Set(["ilse"], {"state": "stabilized", plight: True}))
    with pytest.raises(Refused, match=f"ilse is {plight}, and cannot rest until {until}"):
        game.do(Rest(["ilse"]))
    assert game.do(Rest()).conditions("ilse") == ["stabilized", plight]


def test_a_rest_that_no_one_can_take_gives_the_true_reason():
    game = Game("[creatures]\nana = { hp = 9 }")
    with pytest.raises(Refused, match="no one is in the party"):
        game.do(Rest())
    assert "Ana" in game.do(Set(["ana"], {"side": "party"})).do(Rest()).text
    with pytest.raises(Refused, match=r"no one in the party can rest: ana is buried\.$"):
        game.do(Set(["ana"], {"buried": True})).do(Rest())


@pytest.mark.parametrize(
    ("name", "values", "told"),
    [
        ("ilse", {"stress.might": 2}, "Ilse: Might Stress 0 → 2."),
        ("ilse", {"potentials.might": 2}, "Ilse: Might set to 2."),
        ("ilse", {"behind": None}, "Ilse: behind cleared."),
        ("trooper", {"hp": 5}, "Trooper: hit points 20 → 5."),
        ("trooper", {"saves.dex": 2}, "Trooper: DEX save 0 → 2."),
        ("odo", {"knocked_down": True}, "Odo: now knocked down."),
        ("rules", {"collapse.enabled": False}, "Rules: collapse enabled turned off."),
    ],
)
def test_an_overruling_is_told_in_words(name, values, told):
    assert Game().do(Set([name], values)).text == told


def test_a_renamed_thing_keeps_its_place_through_saving_and_undoing(tmp_path):
    def saved():
        with Table(tmp_path / "t.petard") as again:
            return list(again.scene.attacks)

    with Table.new(tmp_path / "t.petard", Game().scene) as table:
        table.do(Rename("fireball", "blaze"))
        assert saved() == ["boulder", "blaze", "laser-pistol", "cannon"]
        table.undo()
        assert saved() == ["boulder", "fireball", "laser-pistol", "cannon"]
