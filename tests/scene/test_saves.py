"""An attack's save: rolled for each creature, asked for, marked by hand, and in the odds."""

from fractions import Fraction

import pytest

from petard import Dice, Refused, read
from petard.actions import Attack, Set
from petard.dice import Cup, RollNeeded
from petard.odds import Method, attack_odds, simulate
from petard.scene.play import Play
from petard.scene.saves import Save
from tests.playing import Game

SCENE = """
[attacks]
fireball = { damage = "21 fire", area = "20 ft radius", save = "dex 15" }
ray = { damage = "21", save = "dex 15", on_save = "none" }
[zones]
hall = {}
[rules.collapse]
enabled = false
[structures]
door = { hp = 5, kind = "door" }
wall = { indestructible = true }
keg = { hp = 1, kind = "object", zones = ["hall"], explodes = "fireball" }
[creatures]
ilse = { hp = 30, side = "party", saves = { dex = 2 }, zone = "hall" }
ogre = { hp = 30, saves = { Dexterity = -1, con = 9 } }
imp = { hp = 30, resists = "fire" }
spy = { hp = 30, hidden = true, saves = { dex = 14 } }
guard = { hp = 30, behind = "door" }
monk = { hp = 30, behind = "wall" }
corpse = { hp = 0, max_hp = 5 }
scout = { injury_factor = 5 }
cart = { failure_factor = 10 }
driver = { hp = 30, aboard = "cart" }
"""


@pytest.fixture
def game():
    return Game(SCENE)


def attack(name, *targets, **options):
    return Attack(attack=name, targets=targets, **options)


@pytest.mark.parametrize(
    ("name", "target", "dice", "hp"),
    [
        ("fireball", "ilse", "13", 20),
        ("fireball", "ilse", "12", 9),
        ("fireball", "ogre", "16", 20),
        ("fireball", "ogre", "15", 9),
        ("fireball", "imp", "15", 25),
        ("fireball", "ilse", "passed", 20),
        ("fireball", "ilse", "failed", 9),
        ("fireball", "guard", "15", 22),
        ("ray", "ilse", "13", 30),
        ("ray", "ilse", "12", 9),
    ],
)
def test_a_save_passes_at_its_dc(game, name, target, dice, hp):
    assert game.do(attack(name, target), dice).body(target).hp == hp


@pytest.mark.parametrize(("mark", "hp"), [("full", 9), ("half", 20), ("none", 30), ("double", 0)])
def test_a_mark_takes_the_place_of_the_roll(game, mark, hp):
    game.do(attack("fireball", f"ilse:{mark}"))
    assert (game.body("ilse").hp, game.asked) == (hp, [])


def test_each_creature_saves_before_its_injury_is_rolled(game):
    game.do(attack("fireball", "scout", "ilse", damage="d6+14"), "6 15 7 1")
    assert (game.body("scout").injuries, game.body("ilse").hp) == ({"mobility": 2}, 10)


def test_spill_and_explosions_allow_the_save(game):
    assert game.do(attack("fireball", "door"), "15").body("guard").hp == 22
    assert game.do(Attack(targets=["keg"], damage="1"), "13").body("ilse").hp == 20


def test_the_shielded_the_helpless_and_vehicles_do_not_roll(game):
    game.do(attack("fireball", "monk", "corpse", "cart"), "15")
    assert (game.body("cart").damage, game.body("driver").hp) == (21, 20)
    assert "Corpse: DEX save, helpless: failed." in game.text


def test_a_hidden_creature_rolls_in_secret(game):
    game.do(attack("fireball", "spy", "ilse"), "1")
    assert (game.body("spy").hp, game.body("ilse").hp) == (20, 9)


def test_real_dice_are_asked_of_the_party_only(game):
    action = read(Attack, attack("fireball", "ogre", "spy", "ilse"))
    with pytest.raises(RollNeeded) as needed:
        action.perform(Play(game.scene, Dice(Cup(0, ask="party"))))
    assert (needed.value.ask.who, str(needed.value)) == ("ilse", "d20 for a DEX save")
    play = Play(game.scene, Dice(Cup(0, ask="party", answers={needed.value.key: "13"})))
    action.perform(play)
    assert play.scene.creatures["ilse"].body.hp == 20


def test_odds_include_the_save(game):
    scene = game.do(Set(names=["ilse"], values={"hp": 12})).scene
    action = attack("fireball", "ilse", "ogre", damage="20 fire")
    exact = attack_odds(scene, action, Method(exact=True))
    assert (exact.creatures["ilse"].down, exact.certainty.method) == (Fraction(3, 5), "exact")
    sampled = simulate(scene, action, method=Method(trials=2000, seed=1), workers=1)
    assert sampled.creatures["ilse"].down == pytest.approx(0.6, abs=0.04)
    ray = attack_odds(scene, attack("ray", "ogre"), Method(exact=True))
    assert ray.creatures["ogre"].hurt == Fraction(3, 4)


@pytest.mark.parametrize(
    "text", ["dex 15", "DEX15", "DC 15 Dex", "Dexterity save (DC 15)", "dex, dc15", "15 dex"]
)
def test_a_save_is_read_as_books_print_it(text):
    assert Save.parse(text) == Save("dex", 15)


@pytest.mark.parametrize(
    ("text", "says"),
    [("dex", '"dex 15"'), ("15", '"dex 15"'), ("dez 15", 'mean "dex"'), ("dex -3", "out of range")],
)
def test_a_bad_save_is_refused(text, says):
    with pytest.raises(Refused, match=says):
        Save.parse(text)


def test_the_keys_on_the_command_line(petard):
    petard("new t.petard")
    petard("create t.petard creature ilse hp=30 saves.dex=2")
    petard("create t.petard attack ray damage=9 'save=DC 15 Dex'")
    assert petard.json("show t.petard")["attacks"]["ray"]["on_save"] == "half"
    assert "DEX save +2" in petard("attack t.petard ray ilse --preview")
    assert "saves for none" in petard("attack t.petard ray ilse --on-save none --dice 13")
    petard("set t.petard ray on_save=none")
    petard("export t.petard t.toml")
    petard("new again.petard --from t.toml")
    shown = petard.json("show again.petard")
    ray, ilse = shown["attacks"]["ray"], shown["creatures"]["ilse"]
    assert (ray["save"], ray["on_save"], ilse["saves"]) == ("dex 15", "none", {"dex": 2})
    assert "30 → 21" in petard("attack again.petard ray ilse --ask-all", keys="12\n")
