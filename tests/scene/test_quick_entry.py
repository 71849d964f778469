"""Creatures from a line each, as people type and paste them."""

from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from petard import Dice, Refused, Table, build
from petard.actions import Create, Enter, Move, Set
from petard.scene.document.entries import values_of
from petard.scene.play import Play
from petard.table import players_view
from tests.maps.builders import encoded, uvtt

DND = build({"game": "dnd5e", "zones": {"great-hall": {}}})
ILSE = {"hp": 34, "max_hp": 34}


def after(scene, *actions):
    for action in actions:
        play = Play(scene, Dice.seeded(0))
        action.perform(play)
        scene = play.finish()
    return scene


def entered(lines, party="none", scene=DND):
    creatures = after(scene, Enter(lines, party)).creatures
    return {name: values_of(each) for name, each in creatures.items()}


def group(name, count):
    return [f"{name}-{number + 1}" for number in range(count)]


@pytest.mark.parametrize(
    ("line", "names", "values"),
    [
        *(
            (line, ["Ilse"], ILSE)
            for line in [
                *("Ilse 34 hp", "Ilse 34HP", "Ilse, HP 34", "Ilse: hp=34", "Ilse (34 hit points)"),
                *("- **Ilse** – HP: 34.", "1. Ilse\t34\u00a0hp ", "\ufeffIlse has 34 hp"),
                *("| Ilse | 34 hp |", "Ilse max hp 34", "• Ilse — 34/34 HP"),
            ]
        ),
        *(
            (line, group("goblin", 6), {"hp": 7, "ac": 15, "like": "goblin"})
            for line in ["6 goblins", "Six Goblins", "6x goblin", "goblin ×6", "Goblins (6)"]
        ),
        ("3 marines 20 hp 5 LSR", group("marine", 3), {"hp": 20, "armor": ["5 LSR"]}),
        ("2 Orc Archers with 15 hp each", group("orc-archer", 2), {"hp": 15, "like": None}),
        (
            "2 men-at-arms, 9hp, 3/5 lsr, 20 TSR",
            group("man-at-arms", 2),
            {"armor": ["3/5 LSR", "20 TSR"]},
        ),
        ("2 wolves 20 hp", group("wolf", 2), {"max_hp": 20, "ac": 13}),
        (
            "2 hidden zombies in the great hall",
            group("zombie", 2),
            {"hidden": True, "zone": "great-hall"},
        ),
        ("An ogre", ["ogre"], {"hp": 59}),
        ("Goblin 2", ["goblin-2"], {"hp": 7}),
        ("Grik like goblin 12 hp", ["Grik"], {"hp": 12, "ac": 15}),
        ("Ilse hp 20/34 ac 16", ["Ilse"], {"hp": 20, "max_hp": 34, "ac": 16}),
        ("Ilse 16 ac 34 hp", ["Ilse"], ILSE | {"ac": 16}),
        ("Ilse 1,200 hp", ["Ilse"], {"hp": 1200}),
        (
            "Ilse 34 hp, DEX +2, resistant to fire, cold",
            ["Ilse"],
            {"saves": {"dex": 2}, "resists": ["fire", "cold"]},
        ),
        (
            "Ilse, half-elf wizard 5, 34 hp, CON 14",
            ["Ilse"],
            ILSE | {"notes": "half-elf wizard 5, CON 14"},
        ),
        ("Ilse 34 hp AC 16 (chain mail)", ["Ilse"], {"armor_range": None, "notes": "chain mail"}),
        ("Tam con 5 wgt 7 chainmail", ["Tam"], {"con": 5, "wgt": 7, "armor_range": [16, 28]}),
        ("Ogre 1, 200 hp", ["ogre-1"], {"hp": 200}),
        ("Ogre 1 59 hp", ["ogre-1"], {"hp": 59}),
        ("Ilse AC 16 120 hp", ["Ilse"], {"hp": 120, "ac": 16}),
        ("Goblin * 6", group("goblin", 6), {"hp": 7}),
        ("Ilse 34 hp AC 11 (hide armor)", ["Ilse"], {"ac": 11, "notes": "hide armor"}),
        ('Ilse 34 hp armor="5 LSR" 3 MSR', ["Ilse"], {"armor": ["5 LSR", "3 MSR"]}),
        ("Ilse 34 hp saves=con=1 DEX +2", ["Ilse"], {"saves": {"con": 1, "dex": 2}}),
        ("Ilse party hp 34", ["Ilse"], {"side": "party"}),
        ("Ilse 34 hp party chainmail", ["Ilse"], {"side": "party"}),
        ("Ilse 34 hp party alias=Red", ["Ilse"], {"side": "party", "alias": "Red"}),
        ("Ilse 34 hp hidden party", ["Ilse"], {"side": "party", "hidden": True}),
        *(
            (f"Ilse 34 hp {types}", ["Ilse"], {"resists": ["fire", "cold"], "notes": ""})
            for types in [
                *("resists fire cold", "resists: fire; cold", "resists fire, and cold damage"),
                *("resists=fire resists cold", "fire resistance, cold-resistant"),
            ]
        ),
        *(
            (line, ["ogre"], {"hidden": True, "hp": 30})
            for line in ["Ogre hidden hp 30", "Hidden ogre 30 hp", "a hidden Ogre 30 hp."]
        ),
        ("Wren nerve 3 heart 6", ["Wren"], {"potentials": {"nerve": 3, "heart": 6}}),
        *(
            (f"{name} 34 hp", [name], ILSE)
            for name in [
                "One Eye",
                "Lion Heart",
                "Mark",
                "Man in Black",
                "Éowyn",
                "D'arcy",
                "Unit 7",
            ]
        ),
    ],
)
def test_a_line(line, names, values):
    creatures = entered(line)
    assert list(creatures) == names
    assert {key: creatures[names[-1]][key] for key in values} == values


@pytest.mark.parametrize(
    ("line", "marked", "said"),
    [
        ("6 goblns", "goblns", 'called "goblns". Did you mean "goblin"?'),
        ("2 ogers", "ogers", 'Did you mean "ogre"?'),
        ("Ilse 1.000 hp", "1.000 hp", "may be thousands"),
        ("Ogre 1 200 hp", "1 200", "one number or two"),
        ("Ogre 12\u202f000 hp", "12\u202f000", "one number or two"),
        ("Ogre 34,0 hp", "34,0", "one number or two"),
        ("twenty goblins 7 hp", "twenty goblins", "count in digits"),
        ("a dozen goblins 7 hp", "dozen goblins", "count in digits"),
        ("6. goblins", "goblins", "how many"),
        ("Goblins 6", "Goblins 6", "how many"),
        ("Hidden Ogre 30 hp", "Hidden ", "after the name"),
        ("Ogre 30 hp invisible", "invisible", 'Did you mean "hidden"?'),
        ("Ogre 30 hp not immune to fire", "not", "does not apply"),
        ("Ogre 30 hp size 3 m", "size 3 m", "in feet"),
        ("Ogre 30 hp in the cellar", "in the cellar", 'unknown zone "cellar"'),
        ("Class,HP,AC", "Class,HP,AC", "must be Name"),
        ("Ilse 34 ph", "34 ph", 'Did you mean "hp"?'),
        ("**Ilse** 34 hp hiden", "hiden", 'Did you mean "hidden"?'),
        ("Ilse 34 hp 5 LSD", "5 LSD", 'Did you mean "LSR"?'),
        ("Ilse 34", "Ilse 34", 'as in "34 hp"'),
        ("Ilse 34 hp 16", "16", "Say what it is"),
        ("Ilse 2d8 hp", "2d8 hp", "one whole number"),
        ("Ilse 34/20 hp", "34/20 hp", "left first"),
        ("Ilse 34 hp, Bran 28 hp", "28 hp", "a line of its own"),
        ("6 goblins, ogre", "ogre", "a line of its own"),
        ("2d4 goblins", "2d4", "start with a name"),
        ("34 hp", "34 hp", "start with a name"),
        ("Ilse -5 hp", "Ilse -5 hp", "out of range"),
        ("5000 goblins", "5000 goblins", "out of range"),
    ],
)
def test_a_line_that_cannot_be_read_is_marked_and_nothing_is_added(line, marked, said):
    action = Enter(["an ogre", "", line, "2 orcs"])
    first, bad, last = action.previews(DND)
    assert (list(first.creatures), list(last.creatures)) == (["ogre"], group("orc", 2))
    assert (bad.number, line[slice(*bad.span)]) == (3, marked)
    assert said in str(bad.fault)
    with pytest.raises(Refused, match=r"^line 3, "):
        after(DND, action)


@pytest.mark.parametrize(
    "rows",
    [
        "Name\tClass\tHP\tAC\r\nIlse\tBard\t20/34\t14\r\n\t\t\t\r\nBran\t\t28\t\r\n",
        "sep=,\n,Name,Class,HP,AC\n,Ilse,Bard,20/34,14\n,Bran,,28,N/A\n,Total,,62,14",
        'Name,Class,HP,AC\n"Ilse","Bard","20/34","14"\nBran,,28',
        "Name;Class;HP (max);HP (current);A.C.\nIlse;Bard;34;20,0;14\nBran;;;28 hp;",
        "Our group,,,\nWho,,Figures,\nName,Class,HP,AC\nIlse,Bard,20/34,14\nBran,,28,",
        "AC;Character;Hit Points;Class\n14;Ilse;20/34;Bard\n-;Bran;28;",
        "| Name | Class | HP | AC |\n|-|-|-:|-:|\n| Ilse | Bard | 20/34 | 14 |\n| Bran | | 28 | |",
    ],
)
def test_rows_pasted_from_a_sheet(rows):
    assert entered(rows) == entered("Ilse 20/34 hp AC 14 (Class Bard)\nBran 28 hp")


def test_a_cell_is_read_apart_from_its_neighbors():
    rows = 'Party,,\nName,HP,Notes,Level 1 slots\nIlse,"1 200","says ""hi"", 5 hp",2'
    expected = {"hp": 1200, "side": "party", "notes": 'says "hi", 5 hp, Level 1 slots 2'}
    assert entered(rows)["Ilse"].items() >= expected.items()
    for row, said in ("Ilse,12-Mar,", "one whole number"), ('Ilse,9,"first line', "runs on"):
        with pytest.raises(Refused, match=said):
            entered(f"Name,HP,Notes\n{row}")


@given(
    name=st.sampled_from(["Ilse", "Unit 7", "Old Tam"]),
    hp=st.sampled_from([7, 34, 120, 1200, 25_000]),
    thousands=st.sampled_from(["", ",", ".", " ", "\u00a0", "'"]),
    form=st.sampled_from(["{} hp", "HP {}", "hp={}", "({} hit points)"]),
    others=st.permutations(["AC 16", "hidden", "DEX +2", "resists fire", "hp"]),
    gaps=st.lists(st.sampled_from([" ", ", ", ",", "; ", "\t", " - "]), min_size=5, max_size=5),
)
@settings(max_examples=300)
def test_a_line_is_read_as_it_was_meant_or_refused(name, hp, thousands, form, others, gaps):
    figures = [form.format(f"{hp:,}".replace(",", thousands)) if f == "hp" else f for f in others]
    line = name + "".join(gap + figure for gap, figure in zip(gaps, figures, strict=True))
    # Nothing tells this from one number with a comma in it.
    assume(not line.startswith("Unit 7,120"))
    try:
        creatures = entered(line)
    except Refused:
        return
    meant = {"hp": hp, "ac": 16, "hidden": True, "saves": {"dex": 2}, "resists": ["fire"]}
    assert {n: {key: each[key] for key in meant} for n, each in creatures.items()} == {name: meant}


def test_who_is_the_party():
    def party(lines, which):
        return [n for n, each in entered(lines, which).items() if each["side"] == "party"]

    lines = "Ilse 34 hp\n2 marines 9 hp\nan ogre\nGrik like goblin\nBran 9 hp, PC\nZed 9 hp enemy"
    assert party(lines, "none") == ["Bran"]
    assert party(lines, "named") == ["Ilse", "Bran"]
    assert party(lines, "all") == ["Ilse", "marine-1", "marine-2", "ogre", "Grik", "Bran"]
    headed = "Party: Wolf 30 hp\nBran 9 hp\n## Room 3\nStrahd 144 hp\n# Heroes\nCora 9 hp"
    assert party(headed, "none") == party(headed, "named") == ["Wolf", "Bran", "Cora"]
    assert entered(headed)["Wolf"]["like"] is None


def test_each_game_supplies_what_it_can():
    for line in "Wren", "Wren nerve 3":
        assert entered(line, scene=build({"game": "sunder"}))["Wren"]["threshold"] == 4
    with pytest.raises(Refused, match="give its figures"):
        entered("6 goblins", scene=build({}))


@given(
    st.lists(
        st.sampled_from(
            [
                *'()[]|,;:=/-"\t #x',
                "34",
                "hp",
                "goblins",
                "like",
                "in",
                "LSR",
                "Name",
                "\n",
                "\0",
                "²",
                "é",
            ]
        )
    )
)
def test_any_text_is_read_or_marked(pieces):
    for reading in Enter(" ".join(pieces).replace("  ", "")).previews(DND):
        assert 0 <= reading.span[0] <= reading.span[1] <= len(reading.line)


def test_a_line_is_not_read_again_for_each_word_that_may_start_a_zone():
    assert list(entered("Tin " + "in " * 50 + "Black 9 hp")) == ["Tin " + "in " * 50 + "Black"]


def test_the_numbering_goes_on():
    goblins = Create("creature", "Goblin", {"hp": 7, "count": 2})
    scene = after(DND, goblins, Enter("2 goblins\ngoblin"), goblins, Create("creature", "goblin"))
    assert list(scene.creatures) == scene.names(["goblins"], "creature") == group("Goblin", 8)
    assert list(after(DND, Enter("ogre\nogre\n2 ogres")).creatures) == group("ogre", 4)
    with pytest.raises(Refused, match="Ilse is here already"):
        after(DND, Enter("Ilse 34 hp", "named"), Enter("ilse 34 hp"))
    with pytest.raises(Refused, match="is taken"):
        after(DND, Create("creature", "ogre"), Create("creature", "ogre"))


@pytest.fixture
def manor(petard):
    Path("manor.dd2vtt").write_bytes(encoded(uvtt()))
    petard("new m.petard --from manor.dd2vtt --game dnd5e")
    return Table("m.petard")


def test_the_party_moves_as_one_and_a_week_passes(petard, manor):
    assert "no party yet" in petard.refusal("move m.petard party 22.5,22.5")
    petard("enter m.petard Party: 'Ilse 34 hp' 'Bran 9 hp' 'Mule 9 hp' 'Cora 9 hp aboard Mule'")
    petard("move m.petard party 22.5,22.5")
    creatures = manor.scene.creatures
    assert len({each.at for each in creatures.values()}) == 3
    assert (creatures["Cora"].aboard, creatures["Cora"].at) == ("Mule", creatures["Mule"].at)
    assert {each.zone for each in creatures.values()} == {creatures["Ilse"].zone} != {None}
    petard("next m.petard '1 week'")
    assert manor.scene.round == 7 * 24 * 600


def test_only_the_newcomers_are_placed(manor):
    manor.do(Enter("2 goblins"))
    first = manor.do(Move("goblin", "22.5,22.5")).scene.creatures
    manor.do(Enter("goblin"))
    now = manor.do(Move("goblins", "57.5,17.5", unplaced=True)).scene.creatures
    assert [each.at for each in now.values()] == [
        *(each.at for each in first.values()),
        (57.5, 17.5),
    ]


def test_the_lines_give_nothing_away(table):
    result = table.do(Enter("Strahd 144 hp hidden\n2 wolves 11 hp"))
    aloud = [line.text for line in result.lines if line.tone != "secret"]
    seen = f"{aloud} {players_view(table.scene)} {table.news()}"
    assert "wolf" in seen
    assert "trahd" not in seen
    assert "144" not in seen


def test_a_group_in_the_plural_keeps_its_alias(table):
    table.do(Enter("2 mimics 9 hp alias=chest"))
    result = table.do(Set(["mimics"], {"hp": 3}))
    assert "imic" not in str([line.text for line in result.lines if line.tone != "secret"])


def test_the_command_reads_a_file_and_previews(petard, manor):
    Path("foes.txt").write_bytes("\ufeff6 goblins\r\n\r\nan ogr\r\n".encode())
    shown = petard.run("enter m.petard --from foes.txt --preview")
    assert shown.exit_code == 2
    assert "Goblin 1 to 6" in shown.output
    assert 'Did you mean "ogre"' in shown.output
    assert 'line 3, "an ogr"' in petard.refusal("enter m.petard --from foes.txt")
    assert manor.scene.creatures == {}
    petard("enter m.petard --from - --party named", keys="Ilse 34 hp\n")
    assert manor.scene.creatures["Ilse"].hero
    assert "at most 200" in petard.refusal("enter m.petard --from -", keys="orc\n" * 201)
