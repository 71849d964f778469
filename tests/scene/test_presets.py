import tomllib

import pytest
from msgspec.structs import replace

from petard import Refused, Table, build
from petard.actions import Create, Next, Set
from petard.formats import scene as scene_file
from petard.games import GAMES
from petard.parsing.words import nearest
from petard.scene import preset_lookup
from petard.scene.document.presets import blank_scene, source_of
from petard.scene.duration import phase_length, rounds_in
from petard.scene.kinds import HitPoints, Object, Potentials, Rated, Section
from petard.scene.materials import look
from tests.maps.builders import encoded, foundry
from tests.playing import Game

DND = blank_scene("dnd5e")
OWN = """
title = "Rats"
game = "dnd5e"
rules.collapse.round_seconds = 10
preset.usual.wall = "wattle"
preset.materials.wattle = { hp = 9 }
attacks.warp-fire = { damage = "2d6", type = "fire" }
creatures.ratkin = { like = "goblin", hp = 5 }
structures.bell = { kind = "object", material = "iron" }
"""


def dnd(text=""):
    return Game(f'game = "dnd5e"\n{text}')


@pytest.fixture
def house(tmp_path):
    (tmp_path / "house.json").write_bytes(encoded(foundry()))
    return "house.json"


@pytest.mark.parametrize("game", GAMES)
def test_a_scene_of_each_game_is_written_and_read_back_the_same(game):
    blank = blank_scene(game)
    structures = {name: {"like": name} for name in blank.preset.structures}
    structures |= {"old": {"material": "oak", "ruin": 0}, "new": {"material": "oak"}}
    scene = build({"game": game, "structures": structures})
    assert scene.game == (None if game == "mixed" else game)
    assert build(tomllib.loads(scene_file.dump(scene))) == scene


def test_what_the_gm_took_away_stays_away_through_a_scene_file():
    game = dnd("[creatures.skeleton]")
    game.do(Set(("skeleton",), {"vulnerable": "none", "attacks": "none", "size": 2}))
    game.do(Set(("rules",), {"collapse.round_seconds": 5}))
    again = build(tomllib.loads(scene_file.dump(game.scene)))
    assert (again.creatures, again.rules) == (game.scene.creatures, game.scene.rules)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Goblins", "goblin"),
        ("goblin 2", "goblin"),
        ("dire wolves", "dire-wolf"),
        ("harpies", "harpy"),
        ("Swarms of Rats", "swarm-of-rats"),
        ("violet fungi", "violet-fungus"),
        ("Will-o'-Wisp", "will-o-wisp"),
        ("Werewolf, Wolf Form", "werewolf-wolf-form"),
        ("werewolves", "werewolf-hybrid-form"),
        ("zombies", "zombie"),
        ("liches", "lich"),
    ],
)
def test_a_creature_is_found_as_people_type_it(typed, name):
    assert preset_lookup.find_creature(DND, typed).name == name


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("gobiln", '"goblin"'), ("red dragon", '"young-red-dragon"'), ("Ilse", "its own figures")],
)
def test_an_unknown_creature_gets_only_near_suggestions(typed, hint):
    with pytest.raises(Refused, match=hint):
        preset_lookup.find_creature(DND, typed)


def test_a_chance_likeness_is_no_suggestion():
    assert nearest("above", ["labor_due"]) is nearest("line", ["immune"]) is None
    assert nearest("wieght", ["weight", "height"]) == "weight"


def test_all_334_creatures_can_be_put_on_the_table():
    scene = build(
        {"game": "dnd5e", "creatures": {name: {} for name in preset_lookup.creature_names(DND)}}
    )
    assert len(scene.creatures) == 334
    assert sum(len(each.attacks or ()) for each in scene.creatures.values()) == 584
    assert scene.creatures["tarrasque"].body.hp == 676
    assert build(tomllib.loads(scene_file.dump(scene))).creatures == scene.creatures


def test_a_name_alone_gives_a_creature_its_figures():
    game = dnd('[creatures.goblins]\ncount = 6\n[creatures.grik]\nlike = "ogre"\nhp = 80')
    goblin, grik = game.scene.creatures["goblins-6"], game.scene.creatures["grik"]
    assert (goblin.like, goblin.body.hp, goblin.body.ac, goblin.dex) == ("goblin", 7, 15, 14)
    assert (grik.body.hp, grik.body.max_hp, grik.size) == (80, 80, 10)
    game.do(Create("creature", "orc", {"hp": 3}))
    assert game.scene.creatures["orc"].like is None
    game.do(Set(("orc",), {"like": "imp"}))
    assert game.body("orc").resists == ("cold",)
    assert "bludgeoning" in game.scene.creatures["orc"].notes
    game.do(Set(("orc",), {"like": "rat"}))
    assert (game.body("orc"), game.scene.creatures["orc"].notes) == (HitPoints(1, 1, ac=10), "")


def test_keys_given_beside_like_add_to_its_tables():
    game = dnd("[creatures.goblin]\nsaves.con = 5\nattacks.bomb.damage = 9")
    goblin = game.scene.creatures["goblin"]
    assert (goblin.saves["con"], goblin.saves["dex"]) == (5, 2)
    assert list(goblin.attacks) == ["scimitar", "shortbow", "bomb"]
    game.do(Set(("goblin",), {"attacks": "none"})).do(Set(("goblin",), {"attacks.bite.damage": 1}))
    again = build(tomllib.loads(scene_file.dump(game.scene)))
    assert list(again.creatures["goblin"].attacks) == ["bite"]


def test_a_creature_with_no_body_gets_the_usual_one_of_its_game():
    assert isinstance(Game('game = "sunder"\n[creatures.ilse]').body("ilse"), Potentials)
    with pytest.raises(Refused, match="no creature called"):
        dnd("[creatures.ilse]")
    with pytest.raises(Refused, match="no game"):
        Game('[creatures.a]\nlike = "goblin"')


@pytest.mark.parametrize(
    ("game", "kind"), [("dnd5e", Object), ("resistance", Rated), ("sunder", Section)]
)
def test_the_game_decides_what_a_bare_material_means(game, kind):
    scene = build({"game": game, "structures": {"gate": {"material": "oak"}}})
    assert type(scene.structures["gate"].strength) is kind


def test_a_map_for_dnd_has_hit_points_and_the_default_does_not(petard, house):
    petard(f"new a.petard --from {house} --game dnd5e")
    shown = petard.json("show a.petard")
    keys = "kind", "ac", "hp", "damage_threshold"
    found = {tuple(each[key] for key in keys) for each in shown["structures"].values()}
    assert shown["game"] == "dnd5e"
    assert {("wall", 17, 70, 20), ("door", 15, 18, 0)} <= found
    petard(f"new b.petard --from {house}")
    shown = petard.json("show b.petard")
    assert (shown["game"], shown["attacks"]) == (None, {})
    assert shown["structures"]["wall-1"]["ruin"] == 0


def test_a_token_named_after_a_creature_takes_its_figures(petard, tmp_path):
    tokens = [{"name": "Ogre 2", "x": 300, "y": 300}, {"name": "Odo", "x": 500, "y": 300}]
    (tmp_path / "den.json").write_bytes(encoded(foundry(tokens=tokens)))
    told = petard("new a.petard --from den.json --tokens --game dnd5e")
    creatures = petard.json("show a.petard")["creatures"]
    assert (creatures["ogre-2"]["hp"], creatures["odo"]["hp"]) == (59, 10)
    assert "10 hit points for 1 creature." in told


def test_a_new_material_keeps_the_share_of_damage():
    game = dnd('[structures.wall]\nmaterial = "brick"').do(Set(("wall",), {"hp": 35}))
    wall = game.do(Set(("wall",), {"material": "stone"})).scene.structures["wall"].strength
    assert (wall.hp, wall.max_hp) == (45, 90)


def test_changing_the_game_keeps_what_the_gm_made():
    game = Game('[structures]\na.material = "brick"\nb.durability = 12\n[attacks.x]\ndamage = 1')
    before = game.scene
    scene = game.do(Set(("scene",), {"game": "dnd5e"})).scene
    assert scene.structures["a"].strength.hp == 70
    assert scene.structures["b"] == before.structures["b"]
    assert game.do(Set(("scene",), {"game": "mixed"})).scene == before


def test_an_attack_is_the_games_only_until_it_is_changed():
    game = dnd('[attacks.shatter]\ndamage = "9d8"')
    sources = [source_of(game.scene, name) for name in ("fireball", "longsword", "shatter")]
    assert sources == ["game", "ours", None]
    assert source_of(game.do(Set(("fireball",), {"damage": "9d6"})).scene, "fireball") is None


def test_a_table_needs_its_preset_file_only_once(petard, house, tmp_path):
    (tmp_path / "rats.toml").write_text(OWN)
    petard(f"new a.petard --from {house} --game rats.toml")
    (tmp_path / "rats.toml").unlink()
    petard("create a.petard creature ratkins count=2")
    petard("create a.petard creature ogre")
    petard("create a.petard structure bell")
    petard("export a.petard out.toml")
    petard("new b.petard --from out.toml")
    with Table(tmp_path / "a.petard") as first, Table(tmp_path / "b.petard") as second:
        scene = first.scene
        assert (scene.game, scene.preset) == ("rats", second.scene.preset)
        assert (scene.creatures["ratkins-1"].body.hp, scene.creatures["ogre"].body.hp) == (5, 59)
        assert scene.structures["wall-1"].strength.hp == 9
        assert {"warp-fire", "fireball"} <= scene.attacks.keys()
        assert first.do(Next("1 minute")).scene.round == 6


def test_a_scene_file_finds_its_preset_beside_it_but_plain_data_opens_no_file(tmp_path):
    (tmp_path / "rats.toml").write_text(OWN)
    (tmp_path / "scene.toml").write_text('game = "rats.toml"\n[creatures.ratkin]')
    with Table.new(tmp_path / "a.petard", tmp_path / "scene.toml") as table:
        assert table.scene.creatures["ratkin"].body.hp == 5
    with pytest.raises(Refused, match="contents"):
        build({"game": str(tmp_path / "rats.toml")})


def test_a_faulty_preset_is_refused_where_the_fault_is(petard, tmp_path):
    (tmp_path / "bad.toml").write_text('[creatures.rat]\nhp = "many"')
    assert "creatures.rat: hp" in petard.refusal("new a.petard --game bad.toml")
    assert '"dnd5e"' in petard.refusal("new a.petard --game dnd5")
    assert not (tmp_path / "a.petard").exists()


def test_minutes_and_phases_last_as_long_whatever_the_round():
    assert [rounds_in(text, 0, DND.rules) for text in ("1 minute", "6 s", "1 h")] == [10, 1, 600]
    assert phase_length(DND.rules) == 120
    assert "(1 minute later)" in dnd().do(Next("10 rounds")).text
    with pytest.raises(Refused, match="6-second"):
        rounds_in("5 seconds", 0, DND.rules)
    for game in GAMES.keys() - {"dnd5e"}:
        assert blank_scene(game).rules == blank_scene().rules


def test_a_burning_door_is_harmed_every_ten_rounds():
    game = dnd('[structures.door]\nmaterial = "wood"\nkind = "door"\nburning = true')
    assert game.do(Next("9 rounds")).scene.structures["door"].strength.hp == 18
    assert game.do(Next(), "4").scene.structures["door"].strength.hp == 14


@pytest.mark.parametrize(
    ("game", "keys", "drawn"),
    [
        ("resistance", {"material": "brick"}, "brick"),
        ("resistance", {"material": "oak"}, "wood"),
        ("resistance", {"material": "steel"}, "metal"),
        ("resistance", {"like": "car"}, "metal"),
        ("resistance", {"resistance": "6 LSR"}, "wood"),
        ("resistance", {"resistance": "10 MSR"}, "stone"),
        ("resistance", {"resistance": "10 HSR"}, "metal"),
        ("resistance", {"resistance": "10 MSR", "look": "metal"}, "metal"),
        ("dnd5e", {"material": "iron"}, "metal"),
        ("dnd5e", {"material": "oak"}, "wood"),
    ],
)
def test_a_structure_is_drawn_as_what_it_is_made_of(game, keys, drawn):
    wall = build({"game": game, "structures": {"it": keys}}).structures["it"]
    assert look(wall) == drawn
    assert look(replace(wall, strength=wall.strength.damaged_to("battered"))) == drawn


def test_a_name_that_only_resembles_a_ready_creature_gets_the_usual_body():
    names = "tank", "tank crew", "tankers"
    scene = build({"game": "resistance", "creatures": {name: {} for name in names}})
    assert [each.body.hp for each in scene.creatures.values()] == [60, 20, 20]
    with pytest.raises(Refused, match='Did you mean "tank"'):
        build({"game": "resistance", "creatures": {"tannk": {}}})
