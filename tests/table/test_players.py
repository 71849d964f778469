import msgspec

from petard import Table, build
from petard.actions import Attack, Move, Next, Reveal, Set, Shake
from petard.formats.scene import read_file
from petard.table import players_view
from tests.playing import EXAMPLES


def seen(table):
    return msgspec.json.encode([players_view(table.scene), table.news()])


def test_tables_that_differ_only_in_secrets_look_the_same(table, tmp_path):
    other = read_file(EXAMPLES)
    other["creatures"]["assassin"] |= {"hp": 500, "zone": "gatehouse"}
    other["creatures"]["lich"] = {"hp": 99, "zone": "vault"}
    other["creatures"]["pilot"] |= {"hp": 70, "notes": "a spy"}
    other["zones"]["crypt"] = {"revealed": False, "points": 40}
    other["zones"]["vault"] = {"revealed": False}
    other["structures"]["stable"] = {"durability": 21, "flammable": 0}
    other["structures"]["bulkhead"]["resistance"] = "9 MSR"
    other["structures"]["trapdoor"] = {"kind": "door", "secret": True, "material": "oak"}
    other["structures"]["tomb"] = {"material": "marble", "zones": ["crypt"]}
    other["attacks"]["meteor"] = {"damage": "40d6"}
    with Table.new(tmp_path / "other.petard", build(other), seed=1) as twin:
        twin.do(Set(["lich"], {"hp": 3}))
        for action in (
            Attack("cannon", ["pilot"], damage="11 MSD"),
            Attack("fireball", ["hall"]),
            Shake(["hall", "gatehouse"], "30"),
            *[Next("2 minutes")] * 12,
        ):
            table.do(action, seed=7)
            twin.do(action, seed=7)
            assert seen(table) == seen(twin)
    assert table.scene.zones["hall"].collapse.failed


def test_players_get_stages_words_and_their_own_numbers(table):
    table.do(Attack("boulder", ["castle", "ilse"]), dice="17,7,7,7,8,8")
    table.do(Attack("laser-pistol", ["trooper"]))
    view = msgspec.to_builtins(players_view(table.scene))
    assert view["structures"]["castle"] == {
        "kind": "wall",
        "stage": "battered",
        "burning": False,
        "open": False,
    }
    assert view["zones"]["hall"] == {"indoor": True, "shaking": True, "failed": False}
    assert view["creatures"]["ilse"]["marks"] == 1
    assert view["creatures"]["trooper"].keys().isdisjoint({"hp", "armor", "layers", "max_hp"})
    assert "assassin" not in view["creatures"]
    assert [line for news in table.news() for line in news.lines] == [
        "Ilse: Marks 0 → 1.",
        "Castle is battered.",
        "Curtain wall is razed.",
        "Gatehouse is shaking.",
        "Hall is shaking.",
        "Trooper: badly hurt.",
    ]


def test_what_is_undone_leaves_the_players_log(table):
    before = seen(table)
    table.do(Reveal(["assassin"]))
    assert table.news()[-1].lines == ["Assassin comes into view."]
    table.undo()
    assert seen(table) == before


def test_a_dark_room_lights_when_the_party_enters(table):
    table.do(Set(["gatehouse"], {"revealed": False}))
    assert "autocart" not in players_view(table.scene).creatures
    assert "autocart" in players_view(table.do(Move("ilse", "gatehouse")).scene).creatures
    assert "Autocart comes into view." in table.news()[-1].lines


def test_a_hit_that_changes_no_word_still_has_a_line(tmp_path):
    creatures = {"ogre": {"hp": 90}, "imp": {"hp": 9}, "spy": {"hp": 90, "hidden": True}}
    with Table.new(tmp_path / "t.petard", build({"creatures": creatures})) as table:
        for _ in range(2):
            table.do(Attack(targets=["ogre", "spy", "imp:none"], damage="2", area="20 ft radius"))
        assert [news.lines for news in table.news()] == [["Ogre: hurt."], ["Ogre is hit."]]


def test_a_long_story_tells_of_the_party_then_others_then_places(tmp_path):
    scene = {
        "structures": {"door": {"hp": 5}},
        "creatures": {"ant": {"hp": 90}, "bat": {"hp": 90}, "zed": {"hp": 90, "side": "party"}},
    }
    with Table.new(tmp_path / "t.petard", build(scene)) as table:
        table.do(Attack(targets=["door", "ant", "bat", "zed"], damage="9", area="20 ft radius"))
        assert [line[:3] for line in table.news()[-1].lines] == ["Zed", "Ant", "Bat", "Doo"]
