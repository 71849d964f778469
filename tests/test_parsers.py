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
from petard.scene.duration import LONGEST_WAIT, rounds_in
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
        assert 0 < rounds_in(text, now) <= LONGEST_WAIT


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
    ],
)
def test_areas_as_rulebooks_write_them(text, area):
    assert Area.parse(text) == area


def crowd(size):
    counts = [1000] * (size // 1000) + [1] * (size % 1000)
    return build({"creatures": {f"g{n}": {"hp": 1, "count": c} for n, c in enumerate(counts)}})


def shielded(depth):
    walls = {f"w{n}": {"durability": 5, "behind": f"w{n - 1}"} for n in range(1, depth + 1)}
    return build({"structures": {"w0": {"durability": 5}, **walls}})


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (crowd, 10_000),
        (shielded, 100),
        (lambda count: build({"creatures": {"rat": {"hp": 1, "count": count}}}), 1000),
        (lambda hp: build({"creatures": {"titan": {"hp": hp}}}), 1_000_000),
        (lambda length: build({"zones": {"z" * length: {}}}), 200),
        (lambda feet: Area.parse(f"{feet} ft cone"), 10_000),
        (lambda days: rounds_in(f"{days} days"), 365),
        (lambda size: scene_file.parse(b"a = 1" + b"\n#".ljust(size - 5)), 20_000_000),
    ],
)
def test_each_limit_from_both_sides(make, limit):
    assert make(limit)
    with pytest.raises(Refused):
        make(limit + 1)
