"""The small parsers on any text, and the stated limits from both sides."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from petard import Refused, build, read
from petard.formats import scene as scene_file
from petard.geometry.area import Area
from petard.rules.resistance import DamageDice, Layer
from petard.rules.stress import Proof
from petard.scene.document import building
from petard.scene.duration import rounds_in
from tests.playing import EXAMPLES

PIECES = ["ft", "m", "cone", "line", "wide", "LSR", "MSD", "2d6", "hour", "phase", "and", "fire"]
PIECES += ["10", "1e3", "²", "٣", *"015 -/.,'("]
TEXT = st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=12)


@pytest.mark.parametrize("kind", [Area, Layer, DamageDice, Proof])
@given(text=TEXT)
def test_any_text_is_refused_or_is_written_back_as_it_was_read(kind, text):
    try:
        value = read(kind, text)
    except Refused:
        return
    assert read(kind, str(value)) == value


@given(TEXT, st.integers(0, 1000))
def test_any_duration_is_refused_or_within_the_limit(text, now):
    with contextlib.suppress(Refused):
        assert 0 < rounds_in(text, now) <= 365 * 24 * 720


@given(st.data())
def test_a_scene_file_with_a_slip_is_refused_or_is_a_scene(data):
    clean = EXAMPLES.read_bytes()
    start = data.draw(st.integers(0, len(clean)))
    slipped = clean[:start] + data.draw(st.binary(max_size=2)) + clean[start + 1 :]
    with contextlib.suppress(Refused):
        assert build(scene_file.parse(slipped)).round == 0


@pytest.mark.parametrize(
    ("text", "area"),
    [
        ("20-foot-radius sphere", Area("radius", 20)),
        ("30' CONE", Area("cone", 30)),
        ("6 m cube", Area("cube", 19.69)),
        ("60ft line (10 ft wide)", Area("line", 60, 10)),
        ("10000 ft diameter", Area("diameter", 10_000)),
        ("60-foot line that is 5 feet wide", Area("line", 60)),
        ("100-foot-long, 10-foot-wide Line", Area("line", 100, 10)),
        ("a line 90 feet long and 10 feet wide", Area("line", 90, 10)),
        ("10 by 30 ft. line", Area("line", 30, 10)),
        ("30 m line, 3 wide", Area("line", 98.43, 9.84)),
        ("20 ft sphere", Area("radius", 20)),
        ("20-foot burst", Area("radius", 20)),
        ("20-ft.-radius spread", Area("radius", 20)),
        ("20’ radius", Area("radius", 20)),
        ("20\u2011foot\u00a0radius", Area("radius", 20)),
        ("100-foot-radius circle", Area("radius", 100)),
        ("1,000-foot radius", Area("radius", 1000)),
        ("1-mile radius", Area("radius", 5280)),
        ("sphere with a radius of 4 yards", Area("radius", 12)),
        ("10-foot-radius, 40-foot-high Cylinder", Area("radius", 10)),
        ("cylinder that is 10 feet tall with a 60-foot radius", Area("radius", 60)),
        ("5-foot-diameter sphere", Area("diameter", 5)),
        ("20-foot square", Area("cube", 20)),
        ("4,5 m cone", Area("cone", 14.76)),
        ("15-ft. cone-shaped burst", Area("cone", 15)),
        ("30 cone", Area("cone", 30)),
        ("Self (15-foot cone)", Area("cone", 15)),
        ("Self (15-foot cube)", Area("cube from the caster", 15)),
        ("15 ft cube from the caster", Area("cube from the caster", 15)),
        ("10-foot Emanation", Area("emanation", 10)),
        ("Self (10-foot-radius sphere)", Area("emanation", 10)),
    ],
)
def test_areas_as_rulebooks_write_them(text, area):
    assert Area.parse(text) == area == Area.parse(str(area))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("20 ft", "not an area"),
        ("burst 2", "not an area"),
        ("-20 ft radius", "not an area"),
        ("20 ft cone cube", "not an area"),
        ("20-foot-radius cone", "not an area"),
        ("40-foot-high cylinder", "not an area"),
        ("150 feet (20-foot sphere)", "not an area"),
        ("20 ft cnoe", 'Did you mean "cone"'),
        ("20 cm radius", "unknown shape"),
        ("30 ft cone, 10 ft wide", "only a line"),
        ("1,500 m radius", "two things"),
    ],
)
def test_an_unclear_area_is_refused(text, message):
    with pytest.raises(Refused, match=message):
        Area.parse(text)


@pytest.mark.parametrize(
    "reading",
    [
        lambda: read(int, "2.000"),
        lambda: read(int, "2 000"),
        lambda: read(Layer, "2.000 LSR"),
        lambda: Area.parse("2.000 ft line"),
        lambda: rounds_in("2.000 rounds"),
    ],
)
def test_a_point_that_may_mark_thousands_is_refused(reading):
    with pytest.raises(Refused, match="thousands"):
        reading()


@pytest.mark.parametrize("text", [f"{'9' * 400} (1d6)", f"5 (1d6 + {'9' * 400})"])
def test_a_stat_block_too_large_for_a_float_is_refused(text):
    with pytest.raises(Refused):
        read(DamageDice, text)


def test_dice_in_a_duration_are_not_taken_for_days():
    assert rounds_in("1d6h") == rounds_in("1d 6h") == 30 * 720
    for text in "1d6 rounds", "2d4 minutes", "d6 hours":
        with pytest.raises(Refused, match="Roll them first"):
            rounds_in(text)


@pytest.mark.parametrize("game", ["dnd5e", "sunder", "resistance", "lur-asko"])
def test_one_potential_gives_a_creature_its_body_in_any_game(game):
    scene = build({"game": game, "creatures": {"wren": {"nerve": 3}}})
    assert scene.creatures["wren"].body.potentials["nerve"] == 3


def crowd(size):
    counts = [1000] * (size // 1000) + [1] * (size % 1000)
    return build({"creatures": {f"g{n}": {"hp": 1, "count": c} for n, c in enumerate(counts)}})


def shielded(depth):
    walls = {f"w{n}": {"durability": 5, "behind": f"w{n - 1}"} for n in range(1, depth + 1)}
    return build({"structures": {"w0": {"durability": 5}, **walls}})


def test_many_groups_are_numbered_apart_and_on_from_what_is_there():
    creatures = {"rat-4": {"hp": 1}, "Rat": {"hp": 1, "count": 2}, "bat": {"hp": 1, "count": 2}}
    assert list(build({"creatures": creatures}).creatures) == [
        *("rat-4", "Rat-5", "Rat-6", "bat-1", "bat-2")
    ]


def test_one_file_cannot_cut_walls_without_end(monkeypatch):
    monkeypatch.setattr(building, "MOST_CUT_SECTIONS", 6)
    walls = {n: {"hp": 1, "sections": True, "line": [[0, y], [30, y]]} for y, n in enumerate("ab")}
    assert len(build({"structures": walls}).structures) == 6
    with pytest.raises(Refused, match="at most 6 sections"):
        build({"structures": walls | {"c": walls["a"]}})


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (crowd, 10_000),
        (shielded, 100),
        (lambda count: build({"creatures": {"rat": {"hp": 1, "count": count}}}), 1000),
        (lambda hp: build({"creatures": {"titan": {"hp": hp}}}), 1_000_000),
        (lambda length: build({"zones": {"z" * length: {}}}), 200),
        (lambda size: read(dict[str, int], dict.fromkeys(map(str, range(size)), 1)), 100_000),
        (lambda length: read(Area, "5 ft cone" + "," * (length - 9)), 2000),
        (lambda feet: Area.parse(f"{feet} ft cone"), 10_000),
        (lambda days: rounds_in(f"{days} days"), 365),
        (lambda size: scene_file.parse(b"a = 1" + b"\n#".ljust(size - 5)), 20_000_000),
    ],
)
def test_each_limit_from_both_sides(make, limit):
    assert make(limit)
    with pytest.raises(Refused):
        make(limit + 1)
