"""What the players' view, their log, their pictures and the lines to read aloud give away."""

import json
from pathlib import Path

import msgspec
import pytest

from petard import Dice, Refused, Table, build, export, read
from petard.actions import (
    Attack,
    Create,
    Draw,
    Drop,
    Heal,
    Hide,
    Ignite,
    Move,
    Next,
    Open,
    Remove,
    Rename,
    Reveal,
    Ruin,
    Set,
    Shake,
)
from petard.demo import SIEGE
from petard.formats.options import MapOptions
from petard.narration import narrate
from petard.scene.play import Play
from petard.scene.visibility import public_names
from petard.table import exports, players_view, sources
from petard.web.screens.players_screen import PlayersScreen
from tests.maps.builders import encoded, foundry, png, uvtt, wall, watabou

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def new(tmp_path):
    """Makes a table from a scene's keys, a file, or a map's bytes."""

    def make(source, **options):
        if isinstance(source, dict):
            source = build(source)
        elif isinstance(source, bytes):
            source = sources.from_bytes("lair-of-the-lich", source, MapOptions(**options))
        return Table.new(tmp_path / f"lich-{len(list(tmp_path.iterdir()))}.petard", source, seed=1)

    return make


@pytest.fixture
def ambush(new):
    return new(CASES / "ambush.toml")


def log(table):
    return [line for news in table.news() for line in news.lines]


def aloud(result):
    return [line.text for line in result.lines if line.tone != "secret"]


def in_view(table):
    return [name for name, each in players_view(table.scene).creatures.items() if not each.party]


def everything(table):
    """All that can reach the players."""
    pictures = exports.exported(table, "a.png").files if table.scene.map else None
    return (
        msgspec.json.encode([players_view(table.scene), table.news()]),
        json.dumps(PlayersScreen(table).draw()),
        exports.exported(table, "a.md", player=True).files,
        pictures,
    )


def test_the_twelfth_goblin_is_the_first_that_they_see(petard):
    petard(["new", "t", "--from", str(CASES / "ambush.toml")])
    assert petard("move t goblin-12 hall").splitlines() == [
        "Move: Goblin 1",
        "  Goblin 1 is now in the hall.",
        "  (GM only) The players' Goblin 1 is your goblin-12.",
    ]
    assert petard("log t --player") == "Round 0: Goblin 1 comes into view.\n"
    assert list(petard.json("show t --player")["creatures"]) == ["goblin-1", "hero"]
    assert petard.json("show t")["creatures"]["goblin-12"]["known_as"] == "goblin-1"
    assert "goblin-1 to the players" in petard("show t")


def test_a_number_stays_with_its_creature_as_others_come_and_go(ambush):
    for number in 12, 7, 9:
        ambush.do(Set([f"goblin-{number}"], {"hp": 1} if number == 7 else {"notes": "x"}))
        ambush.do(Move(f"goblin-{number}", "hall"))
    ambush.do(Move("goblin-12", "closet"))
    ambush.do(Move("goblin-1", "hall"))
    assert in_view(ambush) == ["goblin-2", "goblin-3", "goblin-4"]
    ambush.do(Remove(["goblin-9"]))
    assert aloud(ambush.do(Move("goblin-12", "hall")))[0] == "Move: Goblin 1"
    assert in_view(ambush) == ["goblin-1", "goblin-2", "goblin-4"]
    assert players_view(ambush.scene).creatures["goblin-2"].health == "badly hurt"


@pytest.mark.parametrize("away", [Hide(["orc"]), Move("orc", "closet"), Hide(["yard"])])
def test_a_band_that_was_set_up_in_sight_is_numbered_afresh(ambush, away):
    ambush.do(Create("zone", "yard"))
    ambush.do(Create("creature", "orc", {"hp": 9, "count": 9, "zone": "yard"}))
    ambush.do(away)
    ambush.do(Set(["orc-9"], {"zone": "hall", "hidden": False}))
    assert in_view(ambush) == ["orc-1"]


@pytest.mark.parametrize(
    ("seen", "unseen", "public"),
    [
        (["guard-3"], ["guard-1", "guard-2"], ["guard-1"]),
        (["Guard 7", "Guard 10"], ["Guard 1"], ["Guard 1", "Guard 2"]),
        (["guard (2)"], ["guard"], ["guard (1)"]),
        (["guard-2", "guard-5"], ["cook-1"], ["guard-2", "guard-5"]),
        (["R2-D2"], [], ["R2-D2"]),
    ],
)
def test_numbers_that_the_gm_typed_change_only_if_they_count_the_unseen(seen, unseen, public):
    creatures = {name: {"hp": 5, "hidden": name in unseen} for name in seen + unseen}
    assert list(players_view(build({"creatures": creatures})).creatures) == public


def test_two_creatures_never_share_a_public_name(ambush):
    ambush.do(Create("creature", "mimic", {"hp": 9, "alias": "chest"}))
    ambush.do(Create("creature", "chest", {"hp": 1}))
    ambush.do(Create("creature", "spy", {"hp": 1, "alias": "Hero"}))
    ambush.do(Create("creature", "imp", {"hp": 1, "count": 2, "number": 4}))
    assert in_view(ambush) == ["Hero-2", "chest", "chest-2", "imp-1", "imp-4"]


def test_what_is_read_aloud_uses_their_numbers(ambush):
    ambush.do(Move("goblin-12", "hall"))
    ambush.do(Set(["goblin-12"], {"pinned": True}))
    result = ambush.do(Attack("sword", ["goblin-12"], damage="3"))
    assert aloud(result)[0] == "Sword on Goblin 1"
    assert "Goblin 1 is pinned. [free]" in aloud(result)
    assert "12" not in " ".join(aloud(result))
    assert aloud(ambush.do(Rename("goblin-12", "chief")))[0] == "Rename"
    assert in_view(ambush) == ["chief"]


def test_how_many_are_unseen_changes_nothing_that_reaches_them(new):
    def played(count):
        table = new(SIEGE)
        table.do(Create("creature", "orc", {"hp": 9, "count": count, "hidden": True, "at": "10,9"}))
        for name, at in (f"orc-{count}", "20,20"), ("orc-1", "20,22"):
            table.do(Move(name, at))
            table.do(Reveal([name]))
        told = aloud(table.do(Attack("sword", [f"orc-{count}"], damage="5")))
        return everything(table), told

    assert played(2) == played(12)


@pytest.mark.parametrize("hidden", ["ninja", "annex"])
def test_what_is_hidden_leaves_no_trace_until_that_is_undone(ambush, hidden):
    ambush.do(Create("zone", "annex"))
    before = log(ambush)
    ambush.do(Create("creature", "ninja", {"hp": 9, "zone": "annex"}))
    ambush.do(Attack("ninja", damage="5"))
    seen = log(ambush)
    assert seen == ["Ninja comes into view.", "Ninja: badly hurt."]
    assert aloud(ambush.do(Hide([hidden]))) == ["Hide"]
    assert log(ambush) == before
    ambush.undo()
    assert log(ambush) == seen


def test_a_hidden_room_leaves_the_log_with_its_walls(new):
    table = new(SIEGE)
    table.do(Shake(["great-hall"], "15"))
    table.do(Ruin(["east-pier", "hall-pillar-1"], 1))
    assert log(table) == ["Great hall is shaking.", "A support is battered.", "A wall is battered."]
    table.do(Hide(["great-hall"]))
    assert log(table) == ["A wall is battered."]


def test_a_door_that_is_made_secret_was_never_a_door(new):
    table = new(SIEGE)
    table.do(Ruin(["hall-door"], 1))
    table.do(Open(["hall-door"]))
    table.do(Set(["hall-door"], {"open": False, "secret": True}))
    assert log(table) == ["A wall is battered."]


def test_a_hidden_object_does_not_pass_for_wall(new):
    table = new(SIEGE)
    without = everything(table), exports.exported(table, "a.png", fog=False).files
    table.do(Create("structure", "keg", {"kind": "object", "material": "oak", "at": "85,30"}))
    table.do(Ruin(["keg"], 1))
    assert log(table) == ["An object is battered."]
    table.do(Hide(["keg"]))
    assert (everything(table), exports.exported(table, "a.png", fog=False).files) == without


def test_the_log_follows_a_change_of_name(ambush):
    ambush.do(Create("creature", "vampire", {"hp": 9}))
    ambush.do(Shake(["hall"], "15"))
    for old, name in ("vampire", "count"), ("count", "butler"), ("hall", "vampire-free"):
        assert aloud(ambush.do(Rename(old, name))) == ["Rename"]
    ambush.do(Create("creature", "vampire", {"hp": 9, "hidden": True}))
    assert log(ambush) == ["Butler comes into view.", "Vampire free is shaking."]
    for _ in range(4):
        ambush.undo()
    assert log(ambush) == ["Vampire comes into view.", "Hall is shaking."]


def test_what_is_removed_stays_as_the_players_last_knew_it(ambush):
    for name in "rat", "spy":
        ambush.do(Create("creature", name, {"hp": 9}))
    ambush.do(Hide(["spy"]))
    assert aloud(ambush.do(Remove(["spy", "rat"]))) == ["Remove: Rat", "Removed the creature rat."]
    ambush.do(Create("creature", "rat", {"hp": 9, "hidden": True}))
    assert log(ambush) == ["Rat comes into view."]
    ambush.do(Create("creature", "spy", {"hp": 9}))
    assert log(ambush) == ["Rat comes into view.", "Spy comes into view."]


def test_the_last_few_entries_are_counted_among_those_that_are_shown(ambush):
    for name in "rat", "bat", "spy":
        ambush.do(Create("creature", name, {"hp": 9}))
    ambush.do(Hide(["spy"]))
    assert [news.lines for news in ambush.news(1)] == [["Bat comes into view."]]


def test_an_undo_does_not_name_what_it_hides(ambush):
    assert aloud(ambush.do(Reveal(["closet"])))[0] == "Reveal: Closet"
    assert len(log(ambush)) == 12
    assert aloud(ambush.undo()) == ["Undo 2"]
    assert aloud(ambush.redo())[0] == "Redo 2: Reveal: Closet"


@pytest.mark.parametrize(
    "action",
    [
        Create("creature", "lurker", {"hp": 5}),
        Create("creature", "lurker", {"hp": 5, "count": 3, "zone": "cellar"}),
        Attack("attack", ["unplaced"], damage="2d6"),
        Heal(["Unplaced"], "1"),
        Ignite(["cask"]),
        Shake(["cellar"], "6d10"),
        Draw("support", ((110, 70),), name="altar"),
        Move("sella", behind="cellar-door"),
        Set(["sella"], {"behind": "cask"}),
        Set(["sella"], {"notes": "cursed"}),
        Set(["sella"], {"side": "cultists"}),
        Set(["barracks"], {"fails_in": 9}),
    ],
    ids=repr,
)
def test_of_a_secret_only_the_bare_heading_is_for_reading_aloud(new, action):
    table = new(SIEGE)
    table.do(Create("creature", "unplaced", {"hp": 50}))
    table.do(Draw("support", ((105, 80),), material="pine", name="cask"))
    result = table.do(action)
    assert len(result.lines) > 1
    assert aloud(result) in ([type(action).__name__ + end] for end in ("", ": Sella", ": Barracks"))


def test_a_fire_in_a_dark_room_burns_unheard(new):
    def wait(dark_fire):
        table = new(SIEGE)
        table.do(Draw("support", ((105, 80),), material="pine", name="cask"))
        table.do(Shake(["stable"], "10"))
        if dark_fire:
            table.do(Ignite(["cask"]))
        result = table.do(Next("1 hour"), seed=3)
        assert table.scene.structures["cask"].standing != dark_fire
        return aloud(result), everything(table)

    assert wait(True) == wait(False)


def test_an_attack_that_is_set_off_out_of_sight_is_the_gm_s_alone(ambush):
    play = Play(ambush.scene, Dice.seeded(1))
    read(Attack, Attack("sword", ["hero"], damage="3")).run(play)
    told = narrate(play.events)
    read(Attack, Attack("keg", ["goblin-1"], damage="2d6")).run(play)
    lines = narrate(play.events, public_names(play.before, play.scene, play.events))
    assert [line for line in lines if line.tone != "secret"] == told != lines


def test_a_dark_room_is_secret_even_with_no_party(new):
    table = new(
        {
            "zones": {"vault": {"revealed": False, "points": 50}},
            "creatures": {"lich": {"hp": 900, "zone": "vault"}},
        }
    )
    assert aloud(table.do(Next("1 minute"))) == ["Round 12 (1 minute later)"]


@pytest.mark.parametrize("source", ["ambush.toml", "concealed-tokens.json"])
def test_a_new_table_s_summary_marks_its_secrets(petard, source):
    told = petard(["new", "t", "--from", str(CASES / source)]).splitlines()
    assert [line for line in told if "(GM only)" not in line] == ["New table"]


def test_a_token_s_concealed_name_is_kept(petard):
    petard(["new", "t", "--from", str(CASES / "concealed-tokens.json"), "--tokens"])
    assert list(petard.json("show t --player")["creatures"]) == ["figure", "figure-2", "ilse"]
    told = petard.json("attack t mimic --damage 3")["lines"]
    assert told[0]["text"] == "Attack on Figure 2"
    assert {line["tone"] for line in told if "mimic" in line["text"].lower()} == {"secret"}
    petard("set t mimic alias=none")
    assert list(petard.json("show t --player")["creatures"]) == ["figure", "ilse", "mimic"]


@pytest.mark.parametrize(
    ("token", "public"),
    [
        ({"displayName": 30}, "ogre"),
        ({"displayName": 50, "disposition": -1}, "ogre"),
        ({"displayName": 50, "disposition": -2}, "figure"),
        ({"displayName": 40, "disposition": 1}, "figure"),
        ({"displayName": 20}, "figure"),
        ({}, "figure"),
    ],
)
def test_a_token_s_name_is_public_only_if_foundry_shows_it_to_everyone(new, token, public):
    scene = json.loads((CASES / "concealed-tokens.json").read_text())
    scene["tokens"] = [{"name": "Ogre", "x": 100, "y": 100} | token]
    table = new(encoded(scene), tokens=True)
    assert in_view(table) == [public]
    scene["tokens"][0]["name"] = "Troll"
    assert (everything(table) == everything(new(encoded(scene), tokens=True))) == (public != "ogre")


@pytest.mark.parametrize("data", [encoded(uvtt()), encoded(watabou(title="Lair of the Lich"))])
def test_a_map_s_name_is_the_gm_s_until_they_write_a_title(new, data, tmp_path):
    table = new(data)
    assert table.scene.title.lower() == "lair of the lich"
    assert "lich" not in str([everything(table)[:3], table.log()[0].summary]).lower()
    export(table, tmp_path / "again.toml")
    assert players_view(new(tmp_path / "again.toml").scene).title == ""
    assert "lich" not in str(aloud(table.do(Set(["scene"], {"title": "A cave"})))).lower()
    assert players_view(table.scene).title == "A cave"
    assert players_view(table.undo().scene).title == ""
    assert players_view(new({"title": "The mill"}).scene).title == "The mill"


def test_a_house_that_the_picture_s_edge_cuts_starts_dark(new):
    table = new(CASES / "corner-house.json")
    table.do(Create("creature", "inside", {"hp": 5, "at": "10,10"}))
    table.do(Create("creature", "outside", {"hp": 5, "at": "40,40"}))
    assert (in_view(table), len(players_view(table.scene).zones)) == (["outside"], 1)


def test_so_does_one_that_fills_a_whole_side_of_the_picture(new):
    front = [
        wall((0, 20), (40, 20)),
        wall((40, 20), (45, 20), kind="door"),
        wall((45, 20), (80, 20)),
    ]
    assert players_view(new(encoded(uvtt(front))).scene).zones == {}


@pytest.mark.parametrize(
    "points",
    [
        [(5, 5), (25, 5), (25, 25), (5, 25), (5, 5)],
        [(0, 20), (25, 20), (25, 0)],
        [(0, 45), (75, 45), (75, 0)],
        [(0, 20), (80, 20)],
    ],
    ids=["closed", "in a corner", "larger than the yard", "right across"],
)
@pytest.mark.parametrize("party_inside", [False, True])
def test_a_room_drawn_on_a_picture_is_dark_unless_the_party_is_in_it(new, points, party_inside):
    table = new(png(), grid=20)
    table.do(Create("creature", "inside", {"hp": 5, "at": "10,10"}))
    table.do(Create("creature", "outside", {"hp": 5, "at": "78,48"}))
    at = "15,15" if party_inside else "40,48"
    table.do(Create("creature", "ilse", {"hp": 5, "side": "party", "at": at}))
    table.do(Draw("wall", points))
    assert ("inside" in in_view(table), "Inside" in str(log(table))) == (party_inside,) * 2
    assert party_inside or "outside" in in_view(table)


def test_a_closet_starts_dark_but_a_wall_across_a_lit_room_hides_nothing(new):
    table = new(SIEGE)
    lit = len(players_view(table.scene).zones)
    table.do(Draw("wall", ((100, 25), (105, 25), (105, 15))))
    assert len(players_view(table.scene).zones) == lit
    table.do(Draw("wall", ((100, 58), (135, 58))))
    assert len(players_view(table.scene).zones) == lit + 1


def test_the_players_log_is_exported_as_markdown(petard):
    petard(["new", "t", "--from", str(CASES / "ambush.toml")])
    for line in "move t goblin-12 hall", "attack t goblin-3 --damage 2", "next t":
        petard(line)
    petard("attack t hero --damage 2")
    petard("export t log.md --player")
    assert Path("log.md").read_text("utf-8") == (
        "# Players' log\n\n## Round 0\n\n- Goblin 1 comes into view.\n\n"
        "## Round 1\n\n- Hero: hit points 20 → 18.\n"
    )


@pytest.mark.parametrize("name", ["a.toml", "a.dd2vtt", "a.json"])
def test_a_file_that_holds_secrets_is_never_passed_off_as_the_players(new, name, tmp_path):
    with pytest.raises(Refused, match="players' version"):
        export(new(SIEGE), tmp_path / name, player=True)
    assert not (tmp_path / name).exists()


def waited(new, source, rounds, *first):
    """Return a table after one long wait, and another after as many single rounds."""
    long, short = new(source), new(source)
    for action in first:
        long.do(action)
        short.do(action)
    told = aloud(long.do(Next(str(rounds), through=True)))
    for _ in range(rounds):
        short.do(Next())
    return long, short, told


def test_harm_out_of_sight_is_not_told_when_its_victim_comes_into_sight_later_in_a_wait(new):
    scene = {
        "zones": {
            "hall": {"points": 20, "fails_in": 4, "next_check": "none"},
            "loft": {"above": "hall", "revealed": False, "burning": True},
        },
        "creatures": {"ogre": {"hp": 500, "zone": "loft"}},
    }
    long, short, told = waited(new, scene, 5)
    assert [line[:8] for line in told if "flames burn Ogre" in line] == ["Round 4:"]
    assert any(line.startswith("Ogre: 2d12") for line in told)
    assert log(long) == log(short)


def test_debris_in_a_dark_room_stays_out_of_the_log_when_a_wait_goes_on_to_reveal_it(new):
    scene = {
        "zones": {
            "cellar": {"revealed": False, "points": 50},
            "hall": {"above": "cellar"},
        },
        "creatures": {"ilse": {"side": "party", "hp": 500, "zone": "hall"}},
    }
    long, short, told = waited(new, scene, 3)
    assert long.scene.zones["cellar"].revealed
    assert not [line for line in (*told, *log(long)) if "ebris falls in the cellar" in line]
    assert sorted(log(long)) == sorted(log(short))


def test_a_long_wait_numbers_creatures_in_the_order_in_which_they_came_into_sight(new):
    def tower(name, fails_in):
        lower = {"points": 20, "fails_in": fails_in, "next_check": "none"}
        return {name: lower, f"{name}-loft": {"above": name, "revealed": False}}

    source = {
        "zones": tower("east", 4) | tower("west", 2),
        "creatures": {"orc": {"hp": 500, "count": 2, "zone": "east-loft"}},
    }
    long, short, told = waited(new, source, 5, Move("orc-2", "west-loft"))
    numbers = {name: each.number for name, each in long.scene.creatures.items()}
    assert numbers == {"orc-1": 2, "orc-2": 1}
    assert long.scene == short.scene
    assert next(line for line in told if line.startswith("Orc")).startswith("Orc 1")


@pytest.mark.parametrize("hull", [{"hp": 5}, {"resistance": "2 LSR"}, {"material": "pine"}])
@pytest.mark.parametrize("danger", [Drop("hall"), Drop("hall", whole=True), Next("3")], ids=repr)
def test_a_hidden_stowaway_changes_nothing_that_befalls_its_crate_or_its_mount(new, hull, danger):
    def played(*hulls):
        riders = {f"imp-in-{n}": {"hp": 99, "hidden": True, "aboard": n} for n in hulls}
        table = new(
            {
                "zones": {"hall": {"burning": True, "weight": "massive"}},
                "structures": {"crate": {"kind": "object", "zones": "hall", **hull}},
                "creatures": {"mule": {"hp": 500, "zone": "hall"}, **riders},
            }
        )
        return table.scene, aloud(table.do(danger)), everything(table), table.scene

    _, *empty, _ = played()
    before, *ridden, after = played("crate", "mule")
    assert ridden == empty
    assert after.structures == before.structures
    if "hp" in hull and isinstance(danger, Drop):
        assert after.creatures["imp-in-crate"].body.hp < 99


IMP = {"hp": 99, "hidden": True}
CRATE = {"kind": "object", "material": "pine"}


@pytest.mark.parametrize(
    ("place", "action", "harmed"),
    [
        ({"aboard": "mule"}, Attack("mule", damage="9", area="5 ft radius"), True),
        ({"aboard": "carcass"}, Next("3"), True),
        ({"aboard": "hearse"}, Next("3"), True),
        ({"aboard": "wreck"}, Drop("cellar", whole=True), True),
        ({"behind": "wall", "zone": "hall"}, Attack("wall", damage="9", demolition=1), False),
    ],
    ids=["caught", "on a downed mount", "beside a corpse", "in a wreck", "behind a wall"],
)
def test_a_hidden_creature_changes_nothing_that_the_players_see_or_hear(new, place, action, harmed):
    def played(**more):
        table = new(
            {
                "zones": {"cellar": {}, "hall": {"above": "cellar"}, "pyre": {"burning": True}},
                "structures": {
                    "wall": {"material": "granite", "zones": "hall"},
                    "wreck": {**CRATE, "ruin": 7, "zones": "hall"},
                    "hearse": {"kind": "object", "hp": 1, "zones": "pyre"},
                },
                "creatures": {
                    "mule": {"hp": 500, "zone": "hall"},
                    "carcass": {"hp": 0, "max_hp": 9, "zone": "pyre"},
                    "corpse": {"hp": 9, "state": "dead", "aboard": "hearse"},
                    **more,
                },
            }
        )
        return aloud(table.do(action, seed=3)), everything(table), table.scene

    *alone, empty = played()
    *shared, scene = played(imp=IMP | place)
    assert shared == alone
    assert scene.structures == empty.structures
    assert (scene.creatures["imp"].body.hp < 99) == harmed


def test_a_heading_calls_riders_what_the_players_call_them(new):
    creatures = {
        "wagon": {"hp": 50, "hidden": True},
        "ilse": {"hp": 9, "side": "party", "aboard": "wagon"},
        "mule": {"hp": 50},
        "vampire": {"hp": 9, "alias": "coachman", "aboard": "mule"},
    }
    blast = Attack("blast", ["ilse", "vampire"], damage="1", area="5 ft radius")
    assert aloud(new({"creatures": creatures}).do(blast))[0] == "Blast on Ilse and Coachman"


def caved_in(new, **structures):
    """Return a table on which the passage has fallen, and what was read aloud of that."""
    doors = {"inner": ["cell", "passage"], "outer": ["passage"], **structures}
    table = new(
        {
            "zones": {"cell": {}, "passage": {}, "dark": {"revealed": False}},
            "structures": {
                name: {"kind": "door", "hp": 9, "zones": zones, "secret": name == "panel"}
                for name, zones in doors.items()
            },
            "creatures": {"ilse": {"side": "party", "hp": 9, "zone": "cell"}},
        }
    )
    return table, aloud(table.do(Drop("passage", whole=True)))


def test_being_cut_off_does_not_tell_whether_there_is_a_secret_way_out(new):
    (plain, told), (table, also_told) = caved_in(new), caved_in(new, panel=["cell"])
    assert "Cell is cut off by the rubble of the passage." in told
    assert (also_told, everything(table)) == (told, everything(plain))
    assert "There is a way out of the cell again." in aloud(table.do(Reveal(["panel"])))


def test_being_cut_off_does_not_tell_whether_an_unopened_door_leads_out(new):
    dead_end, told = caved_in(new, side=["cell", "dark"])
    through, also_told = caved_in(new, side=["cell", "dark"], back=["dark"])
    assert dead_end.scene.zones["cell"].cut_off == ("passage",)
    assert (told, everything(dead_end)) == (also_told, everything(through))
    dead_end.do(Open(["side"]))
    assert "Cell is cut off by rubble." in log(dead_end)


def test_a_picture_of_the_wrong_shape_is_kept_from_the_players_from_the_start(new):
    def table_with(picture):
        return new(sources.from_bytes("house.json", encoded(foundry()), picture=picture))

    table, plan = table_with(png(300, 300)), exports.exported(table_with(None), "a.png").files
    assert "The players get a drawn plan" in " ".join(line.text for line in table.log()[0].lines)
    assert exports.exported(table, "a.png").files == plan
    table.set_picture(show=True)
    assert exports.exported(table, "a.png").files != plan
    assert table_with(png(320, 200)).scene.map.picture.shown
