"""Each screen on a TV and on a phone, and what a hit looks like."""

import re

import pytest
from playwright.sync_api import expect

from petard.render.board import initials
from tests.web.clicking import latest, swiping

TV = {"width": 1920, "height": 1080}
SIDEWAYS = {"width": 740, "height": 360}
POTENTIALS = dict.fromkeys(
    ["might", "finesse", "nerve", "seep", "instinct", "wit", "heart", "tether"], 5
)
NEWCOMERS = ["marek", "marta", "ilse", "odo", "wren"]

RECORD_EFFECTS = """() => {
    window.effects = new Set();
    const note = (change) => change.addedNodes.forEach((node) => effects.add(node.className));
    new MutationObserver((changes) => changes.forEach(note))
        .observe(document.querySelector(".effects"), { childList: true });
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, timing) {
        for (const key of Object.keys(frames)) effects.add(`${this.classList[0]} ${key}`);
        return animate.call(this, frames, timing);
    };
}"""
# Effects start in a task that follows the next frame.
EFFECTS = """async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return [...effects];
}"""


@pytest.fixture
def crowded(siege):
    """The siege with eight heroes, most of whom have the tallest kind of card."""
    for place, name in enumerate(NEWCOMERS):
        at = f"{57.5 + 5 * (place % 2)},{37.5 + 5 * (place // 2)}"
        values = {"side": "party", "at": at, "potentials": POTENTIALS, "threshold": 3}
        siege.do("create", kind="creature", name=name, values=values)
    return siege


def breach(table):
    shot = {"attack": "trebuchet", "at": "50,32", "origin": "0,30"}
    table.do("attack", **shot, demolition="70", damage="60", dice=[15], seed=1)


def expect_whole(things, count):
    expect(things).to_have_count(count)
    for each in things.all():
        expect(each).to_be_in_viewport(ratio=0.99)


def test_a_tv_shows_eight_heroes_and_all_that_befell_them(crowded, visit):
    tv = visit(crowded.players_link, viewport=TV)
    breach(crowded)
    expect(tv.locator(".happened li").first).to_contain_text("Marta")
    expect_whole(tv.locator(".heroes .card"), 8)
    expect_whole(tv.locator(".happened li").first, 1)
    letters = tv.locator(".token.party > g:first-of-type > text").all_text_contents()
    assert {"Mn", "Mk", "Mt"} < set(letters)


def test_a_tv_with_no_map_shows_eight_heroes(served, visit):
    hero = {"side": "party", "potentials": POTENTIALS, "threshold": 3, "count": 8}
    table = served.table({"creatures": {"hero": hero}})
    tv = visit(table.players_link, viewport={"width": 1280, "height": 720})
    table.do("attack", targets=[f"hero-{n}" for n in range(1, 9)], damage="60", area="30 ft radius")
    expect(tv.locator(".heroes .countdown")).to_have_count(8)
    expect_whole(tv.locator(".heroes .card"), 8)
    expect_whole(tv.locator(".happened li").first, 1)


@pytest.mark.parametrize(
    "names",
    [
        ["goblin-1", "guard-1", "ghoul-1", "goblin-2"],
        ["maren", "marek", "mk", "ma", "m", "maa", "maaa"],
        ["rat-1", "rat-1001", "rat-2001", "r1"],
        [f"sir-{a}{b}" for a in "abcdef" for b in "abcdef"],
    ],
)
def test_no_two_tokens_have_the_same_letters(names):
    letters = initials(frozenset(names))
    assert len(set(letters.values())) == len(names)
    assert all(letters[name][0] == name[0].upper() and len(letters[name]) <= 5 for name in names)


def test_the_gms_phone_shows_the_map_and_the_result_either_way_up(crowded, visit):
    gm = visit(crowded.gm_link, phone=True)
    breach(crowded)
    expect(gm.locator(".owed li").nth(2)).to_be_attached()
    expect(gm.locator(".owed li").first).to_be_in_viewport()
    expect_whole(latest(gm).locator("summary"), 1)
    assert gm.evaluate("document.documentElement.scrollHeight - innerHeight") == 0

    gm.locator(".roster .row").last.scroll_into_view_if_needed()
    expect(latest(gm).locator("summary")).not_to_be_in_viewport()
    crowded.do("attack", attack="ballista", targets=["sella"])
    expect(gm.locator("#toast:popover-open")).to_have_text("Ballista on Sella")

    gm.set_viewport_size(SIDEWAYS)
    assert gm.locator("#map").bounding_box()["height"] > 250
    for each in gm.locator(".bar button, .tools button").all():
        expect(each).to_be_in_viewport(ratio=1)


def test_a_swipe_scrolls_the_players_phone_and_the_news_stays_in_sight(crowded, visit):
    phone = visit(crowded.players_link, phone=True)
    world = phone.locator(".world")

    def swipe(*xs):
        return swiping(phone, [[(x, y) for x in xs] for y in range(330, 90, -8)])

    def place():
        return world.evaluate("world => world.style.transform")

    fitted = place()
    with swipe(120, 240):
        expect(world).not_to_have_attribute("style", re.compile(re.escape(fitted)))
    moved = place()
    assert (moved != fitted, phone.evaluate("scrollY")) == (True, 0)
    with swipe(180):
        expect(phone.locator(".clock")).not_to_be_in_viewport()
    assert place() == moved

    phone.locator(".strangers").scroll_into_view_if_needed()
    crowded.do("attack", attack="ballista", targets=["sella"])
    expect(phone.locator(".happened li").first).to_contain_text("Sella")
    expect_whole(phone.locator(".happened li").first, 1)


def test_a_hit_is_shown_on_both_screens_and_its_undoing_is_not(siege, visit):
    screens = [visit(siege.gm_link), visit(siege.players_link)]
    calm = visit(siege.players_link, reduced_motion="reduce")
    for page in *screens, calm:
        page.evaluate(RECORD_EFFECTS)
    breach(siege)
    for page in *screens, calm:
        expect(page.locator("[data-layer=zones] .shaking").first).to_be_attached()
    for page in screens:
        assert {"blast scale", "stone translate", "ground translate"} < set(page.evaluate(EFFECTS))
        expect(page.locator(".effects > *")).to_have_count(0)
        page.evaluate("effects.clear()")
    assert calm.evaluate(EFFECTS) == ["ring"]

    assert siege.post("/undo").is_success
    for page in screens:
        expect(page.locator("[data-layer=zones] .shaking")).to_have_count(0)
        assert page.evaluate(EFFECTS) == []
