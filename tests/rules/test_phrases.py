import pytest
from hypothesis import given
from hypothesis import strategies as st

from petard import Refused
from petard.dice import parse
from petard.dice.rolling import roll_with
from petard.rules.damage_text import damage_notation, typed_parts
from petard.rules.resistance import DamageDice


@pytest.mark.parametrize(
    ("phrase", "notation", "type"),
    [
        ("8d6 fire", "8d6[fire]", "fire"),
        ("8d6fire", "8d6[fire]", "fire"),
        ("Hit: 7 (2d6) Fire damage.", "7 (2d6)[fire]", "fire"),
        ("13 (2d6 + 1d8 + 2) cold", "13 (2d6 + 1d8 + 2)[cold]", "cold"),
        ("1 piercing", "1[piercing]", "piercing"),
        ("1d4 − 1 slashing", "1d4 − 1[slashing]", "slashing"),
        ("1d8+4 S", "1d8+4[slashing]", "slashing"),
        ("3 + 2d6 fire", "3 + 2d6[fire]", "fire"),
        ("4d6 kh 3 min 2 acid", "4d6 kh 3 min 2[acid]", "acid"),
        ("2d6! points of fire damage # breath", "2d6![fire] # breath", "fire"),
        ("2d6 persistent fire damage", "2d6[persistent,fire]", "fire"),
        ("[[2d6]] fire", "(2d6)[fire]", "fire"),
        ("2W6+1 Feuer", "2W6+1[type: feuer]", "feuer"),
        ("3d+2 crushing", "3d+2[crushing]", "crushing"),
        ("2d6 damage", "2d6", None),
        ("2d6 plus 3", "2d6 + 3", None),
        ("2d6 void", "2d6[void]", "void"),
        ("2d6 Hellfire damage", "2d6[type: hellfire]", "hellfire"),
        ("1d6 fire and 1d4 fire", "1d6[fire] + 1d4[fire]", "fire"),
    ],
)
def test_a_phrase_of_one_type(phrase, notation, type):
    assert damage_notation(phrase) == notation == damage_notation(notation)
    assert typed_parts(notation) == ((notation, type),)


@pytest.mark.parametrize(
    ("notation", "type"),
    [
        ("2D6 +  3", None),
        ("/r 2d6 # fire", None),
        ("1d8+3[STR]", None),
        ("1d8 + 2d6[sneak attack]", None),
        ("1d8[cold iron] + 1[light crossbow]", None),
        ("1d8[Slashing] + 3[STR]", "slashing"),
        ("2d6[persistent,fire]", "fire"),
        ("2d6[fire damage]", "fire"),
        ("(2d6+4)[slashing]", "slashing"),
        ("2d6[fire]+3", "fire"),
        ("2d6[fire]/2", "fire"),
        ("(2d6[fire]+3)/2", "fire"),
        ("2d6[fire] - 1d4", "fire"),
        ("[[2d6[fire]]]", "fire"),
    ],
)
def test_notation_is_unchanged(notation, type):
    assert damage_notation(notation) == notation
    assert typed_parts(notation) == ((notation, type),)


@pytest.mark.parametrize(
    ("phrase", "parts"),
    [
        ("2d6 + 3 slashing plus 1d6 fire", [("2d6 + 3", "slashing"), ("1d6", "fire")]),
        ("20d6 fire and 20d6 bludgeoning", [("20d6", "fire"), ("20d6", "bludgeoning")]),
        ("1d8+4[slashing] + 2d6[fire]", [("1d8+4", "slashing"), ("2d6", "fire")]),
        ("1 piercing + 1d4 poison", [("1", "piercing"), ("1d4", "poison")]),
        ("1d8 + 2d6[fire]", [("1d8", None), ("2d6", "fire")]),
        ("1d8 plus 2 fire", [("1d8", None), ("2", "fire")]),
        ("2d6[fire] + 3[cold]", [("2d6", "fire"), ("3", "cold")]),
        ("1d8 + 3[STR] + 1d6[fire] + -1", [("1d8 + 3", None), ("1d6 + -1", "fire")]),
        ("d4 fire, d6 cold, and d8 acid", [("d4", "fire"), ("d6", "cold"), ("d8", "acid")]),
        ("(1d8[slashing]+2d6[fire])*2", [("(1d8)*2", "slashing"), ("(2d6)*2", "fire")]),
        ("(1d8+2d6[fire])[cold]", [("1d8", "cold"), ("2d6", "fire")]),
        ("11 (1d8 cold + 2d6 fire)", [("1d8", "cold"), ("2d6", "fire")]),
        (
            "17 (2d10 + 6) piercing damage plus 4 (1d8) acid damage",
            [("17 (2d10 + 6)", "piercing"), ("4 (1d8)", "acid")],
        ),
    ],
)
def test_each_part_keeps_its_type(phrase, parts):
    assert list(typed_parts(damage_notation(phrase))) == parts


@pytest.mark.parametrize(
    ("phrase", "message"),
    [
        ("2d6 fier", 'Did you mean "fire"'),
        ("2d6[slashng]", 'Did you mean "slashing"'),
        ("2d6 fire or cold", "one type"),
        ("2d6 fire and cold", "cannot read"),
        ("8d6 fire damage on a failed save", "one type"),
        ("1d8+3 STR", "one type"),
        ("1d8 + STR", "cannot read"),
        ("8d6 halved", "one type"),
        ("2d8 QSD", "one type"),
        ("1d8/1d10 slashing", "choice of damage"),
        ("1d8+4/19-20 slashing", "critical range"),
        ("2-12 fire", "is a range"),
        ("1d8 plus 2-12", "is a range"),
        ("1d8 - 1d4 fire", "taken away"),
        ("1d8 slashing, 20", "cannot read"),
        ("fire", "cannot read"),
        ("2d8 LSD plus 1d6 fire", "one tier"),
        ("2d8 LSD cold plus 1d6 MSD fire", "one tier"),
        ("2d8 LSR fire", "is a rating"),
    ],
)
def test_unclear_damage_is_refused(phrase, message):
    with pytest.raises(Refused, match=message):
        DamageDice.parse(phrase)


@pytest.mark.parametrize(
    "notation",
    [
        "2d6[fire,cold]",
        "(1d8[slashing]+2d6[fire])/2",
        "(1d8[slashing]+2d6[fire])*1d4",
        "(2d6[fire])[cold]",
        "2d6[fire]-1d4[cold]",
        "2d6[fier]",
    ],
)
def test_what_cannot_be_split_is_refused_but_still_rolls_from_a_saved_table(notation):
    with pytest.raises(Refused):
        damage_notation(notation)
    assert typed_parts(notation) == ((notation, None),)


@pytest.mark.parametrize(
    "phrase", ["2d8 LSD fire", "2d8 fire LSD", "2d8lsd fire damage", "2d8[fire] LSD"]
)
def test_a_tier_stands_on_either_side_of_the_type(phrase):
    damage = DamageDice.parse(phrase)
    assert damage == DamageDice("2d8[fire]", "L") == DamageDice.parse(str(damage))


def test_a_total_under_nothing_deals_nothing():
    assert DamageDice.parse("1d3-4").rolled(-2).points == 0


TERMS = st.recursive(
    st.sampled_from(["2d6", "d4", "3", "1d8[fire]", "2[cold]", "d6 acid", "1[STR]", "7 (2d6)"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from(["+", " + ", "-", "*", "/", "x", " plus ", "*-"]), inner)
        | st.tuples(st.just("("), inner, st.sampled_from([")", ")[fire]", ") cold"]))
    ).map("".join),
    max_leaves=6,
)


@given(TERMS)
def test_the_parts_add_up_to_the_whole(phrase):
    try:
        notation = damage_notation(phrase)
    except Refused:
        return

    def total(dice):
        return roll_with(dice, lambda count, faces: [faces[-2]] * count).total

    assert parse(damage_notation(notation)) == parse(notation)
    assert sum(total(dice) for dice, _ in typed_parts(notation)) == total(notation)


@pytest.mark.parametrize(
    "phrase",
    [
        "7 (1d8 + 3) slashing damage, or 8 (1d10 + 3) slashing damage if used with two hands",
        "1d8+3 slashing or 1d10+3 with two hands",
        "1d8 or d10",
    ],
)
def test_a_choice_of_damage_is_named_as_one(phrase):
    with pytest.raises(Refused, match=r'a choice of damage: "or .*d10'):
        damage_notation(phrase)
