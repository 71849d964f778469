"""The party goes from table to table, and tables are copied."""

import shutil
from pathlib import Path

import pytest

from petard import Refused, Table, build
from petard.actions import Add, Attack, Create, Move, Next, Rename, Set
from petard.rules.collapse import Plight
from petard.scene.document.building import to_document
from petard.table import players_view
from tests.maps.builders import encoded, uvtt

CRYPT = {
    "title": "Where the king is a lich",
    "round": 500,
    "attacks": {"trap": {"damage": "4d6"}, "axe": {"damage": "1d12"}},
    "zones": {"crypt": {}},
    "structures": {"altar": {"material": "brick"}, "cart": {"kind": "object", "hp": 9}},
    "creatures": {
        "ilse": {
            "side": "party",
            "hp": 20,
            "max_hp": 34,
            "armor": ["5 LSR"],
            "zone": "crypt",
            "behind": "altar",
            "buried": True,
            "pinned": True,
            "next_try": 512,
            "escapes_failed": 2,
            "fatigue": 3,
            "token": 4,
        },
        "wren": {
            "side": "party",
            "threshold": 3,
            "marks": 1,
            "stress": {"nerve": 2},
            "scars": [{"lost": "wit", "gained": "nerve", "reason": "the dark"}],
            "aboard": "truck",
        },
        "bran": {"side": "party", "hp": 9, "aboard": "cart"},
        "truck": {"side": "party", "failure_factor": 10, "damage": 14, "zone": "crypt"},
        "traitor": {"side": "party", "hp": 9, "hidden": True, "notes": "serves the lich"},
        "lich": {"hp": 100, "zone": "crypt"},
    },
}


@pytest.fixture
def crypt(tmp_path):
    with Table.new(tmp_path / "crypt.petard", build(CRYPT)) as table:
        table.do(Attack(targets=["ilse"], damage="10 LSD", ignore_cover=True))
        table.do(Attack("axe", ["lich"], by="ilse"))
        table.do(Attack("trap", ["lich"]))
        yield table


@pytest.fixture
def manor(tmp_path):
    (tmp_path / "manor.dd2vtt").write_bytes(encoded(uvtt()))
    with Table.new(tmp_path / "manor.petard", tmp_path / "manor.dd2vtt") as table:
        yield table


def test_wounds_scars_worn_armor_and_vehicles_travel_and_places_do_not(crypt, manor):
    was, revision = crypt.scene.creatures, crypt.revision
    now = manor.bring_party(crypt.path).scene.creatures
    assert list(now) == ["ilse", "wren", "bran", "truck", "traitor"]
    assert all(now[name].body == was[name].body for name in now)
    assert (now["ilse"].body.hp, now["ilse"].body.max_hp, now["ilse"].armor[0].left) == (10, 34, 3)
    assert now["wren"].body.scars[0].reason == "the dark"
    assert {(c.zone, c.at, c.behind, c.token) for c in now.values()} == {(None,) * 4}
    assert now["ilse"].plight == Plight(fatigue=3)
    assert (now["wren"].aboard, now["bran"].aboard) == ("truck", None)
    assert (manor.scene.round, crypt.revision) == (0, revision)
    assert manor.undo().scene.creatures == {}


def test_nothing_secret_comes_out(crypt, manor):
    result = manor.bring_party(crypt)
    aloud = [line.text for line in result.lines if line.tone != "secret"]
    seen = f"{aloud} {players_view(manor.scene)} {manor.news()}".lower()
    assert "ilse" in seen
    assert [word for word in ("traitor", "lich", "crypt") if word in seen] == []


def test_the_attacks_that_are_theirs_travel_on_and_on(crypt, manor, tmp_path):
    crypt.do(
        Add(
            {
                "attacks": {"bow": {"damage": "1d8"}},
                "creatures": {"cora": {"side": "party", "hp": 5}},
            }
        )
    )
    crypt.do(Rename("axe", "cleaver"))
    crypt.do(Rename("ilse", "ilsa"))
    assert set(manor.bring_party(crypt).scene.attacks) == {"cleaver", "bow"}
    own = {"attacks": {"bow": {"damage": "9d6"}}, "creatures": {"giant": {"hp": 99}}}
    with Table.new(tmp_path / "third.petard", build(own)) as third:
        attacks = third.bring_party(manor).scene.attacks
    assert {name: each.damage.dice for name, each in attacks.items()} == {
        "bow": "9d6",
        "cleaver": "1d12",
    }


def test_they_go_back_in_place_of_their_older_copies(crypt, manor):
    manor.bring_party(crypt)
    manor.do(Move("ilse", "22.5,22.5"))
    manor.do(Set(["ilse"], {"hp": 3}))
    manor.do(Rename("bran", "Bran"))
    manor.do(Set(["axe"], {"damage": "2d12"}))
    lich = crypt.scene.creatures["lich"]
    scene = crypt.bring_party(manor).scene
    ilse = scene.creatures["ilse"]
    assert set(scene.creatures) == {"ilse", "wren", "Bran", "truck", "traitor", "lich"}
    assert (ilse.body.hp, ilse.zone, ilse.at, ilse.plight.buried) == (3, "crypt", None, False)
    assert (scene.creatures["lich"], scene.creatures["Bran"].aboard) == (lich, "cart")
    assert scene.attacks["axe"].damage.dice == "2d12"
    assert manor.bring_party(crypt).scene.creatures["ilse"].at == (22.5, 22.5)


def test_a_party_leaves_its_game_with_its_own_attacks_and_none_of_the_games(tmp_path, manor):
    scene = {
        "game": "dnd5e",
        "attacks": {"smite": {"damage": "3d8"}},
        "creatures": {"bran": {"side": "party", "like": "veteran", "hp": 3, "max_hp": 58}},
    }
    with Table.new(tmp_path / "dnd.petard", build(scene)) as table:
        bran = table.do(Create("creature", "ogre")).scene.creatures["bran"]
        now = manor.bring_party(table).scene
    assert list(now.attacks) == ["smite"]
    assert (now.creatures["bran"].body, now.creatures["bran"].attacks) == (bran.body, bran.attacks)
    assert "longsword" in bran.attacks
    assert build(to_document(now)).creatures["bran"].attacks == bran.attacks


def test_scores_roll_the_same_on_another_scale_and_come_back_unchanged(tmp_path, manor):
    d20 = {
        "rules": {"collapse": {"scores": "d20"}},
        "creatures": {"ilse": {"side": "party", "hp": 9, "dex": 15}},
    }
    with Table.new(tmp_path / "d20.petard", build(d20)) as table:
        assert manor.bring_party(table).scene.creatures["ilse"].dex == 9
        assert table.bring_party(manor).scene.creatures["ilse"].dex == 15


def test_what_is_refused_changes_nothing(crypt, manor):
    with pytest.raises(Refused, match="no party"):
        crypt.bring_party(manor)
    with pytest.raises(Refused, match="same table"):
        crypt.bring_party(crypt.path)
    scene = manor.do(Create("creature", "Wren", {"hp": 1})).scene
    with pytest.raises(Refused, match="Wren is here already, and is not of the party"):
        manor.bring_party(crypt)
    assert manor.scene == scene


def test_one_command_brings_the_party_even_from_release_0_1(petard):
    shutil.copy(Path(__file__).with_name("format-1.petard"), "last week")
    heroes = {n for n, each in Table("last week").scene.creatures.items() if each.hero}
    petard("new next.petard")
    assert "comes along" in petard("add next.petard 'last week'")
    assert "is back" in petard("add next.petard 'last week'")
    assert set(petard.json("show next.petard")["creatures"]) == heroes != set()


def test_a_copy_as_it_stands_and_as_it_began(manor, crypt, tmp_path, petard):
    began = manor.scene
    manor.bring_party(crypt)
    manor.do(Attack(targets=[next(iter(began.structures))], demolition=60))
    manor.do(Next())
    manor.undo()
    petard("copy manor.petard now.petard")
    petard("copy manor.petard then.petard --as-it-began")
    assert "never overwritten" in petard.refusal("copy manor.petard crypt.petard")
    with Table("now.petard") as now, Table("then.petard") as then:
        assert (now.scene, now.log()) == (manor.scene, manor.log())
        assert (then.scene, then.log(), then.news()) == (began, manor.log()[:1], [])
        assert then.file("original") == manor.file("original")
        assert (now.redo().scene.round, manor.scene.round) == (1, 0)


def test_a_table_from_release_0_1_is_copied_as_it_began(tmp_path):
    shutil.copy(Path(__file__).with_name("format-1.petard"), tmp_path / "old.petard")
    with Table(tmp_path / "old.petard") as old:
        copy = old.copy(tmp_path / "new.petard", as_it_began=True)
        while old.next_to("undo"):
            old.undo()
        assert copy.scene == old.scene
