"""No click deals other damage than the panel shows."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.clicking import aim, button, click_at, fill, menu, rolls
from tests.web.serving import Remote, on_screen

FIELD = {
    "map": {"width": 100, "height": 60},
    "attacks": {"blast": {"damage": "10", "area": "10 ft radius"}, "axe": {"damage": "d8+3"}},
    "creatures": {
        "ana": {"hp": 40, "at": [22.5, 22.5]},
        "bo": {"hp": 40, "at": [27.5, 22.5]},
        "cy": {"hp": 40, "at": [72.5, 22.5]},
        "ilse": {"side": "party", "threshold": 4, "at": [72.5, 52.5]},
    },
}
ANA, BO, CY, ILSE = (each["at"] for each in FIELD["creatures"].values())


@pytest.fixture
def field(served):
    return served.table(FIELD)


def card(page, name):
    return page.locator(f'.card[data-name="{name}"]')


def mark(page, name, label):
    return button(page, label, f"[data-target={name}]")


def is_lit(locator, lit=True):
    expect(locator).to_have_attribute("aria-pressed", str(lit).lower())


def hit_points(page, table):
    expect(page.locator("#aim")).to_have_count(0)
    creatures = table.view()["creatures"]
    return [creatures[name]["hp"] for name in ("ana", "bo", "cy")]


def last_action(page, table):
    expect(page.locator("#aim")).to_have_count(0)
    return table.get("/log").json()[-1]["action"]


def test_a_mark_stays_while_other_cards_are_chosen_and_dropped(field, visit):
    gm = visit(field.gm_link)
    gm.keyboard.press("c")
    aim(gm, "blast")
    card(gm, "ana").click()
    mark(gm, "ana", "Half").click()
    card(gm, "cy").click()
    mark(gm, "cy", "Double").click()
    card(gm, "bo").click()
    card(gm, "cy").click()
    expect(gm.locator("[data-target]")).to_have_text([re.compile("Ana"), re.compile("Bo")])
    is_lit(mark(gm, "ana", "Half"))
    gm.click("#roll")
    assert hit_points(gm, field) == [35, 30, 40]


def test_a_mark_stays_when_a_held_aim_is_moved(field, visit):
    gm = visit(field.gm_link)
    aim(gm, "blast")
    click_at(gm, *ANA)
    mark(gm, "ana", "Half").click()
    x, y = on_screen(gm, *ANA)
    gm.mouse.click(x + 15, y)
    gm.wait_for_selector("#aim[data-state=held]")
    is_lit(mark(gm, "ana", "Half"))
    assert field.view()["revision"] == 1
    gm.mouse.click(x + 15, y)
    assert hit_points(gm, field) == [35, 30, 40]


def test_a_mark_on_someone_who_is_no_longer_caught_blocks_nothing(field, visit):
    gm = visit(field.gm_link)
    aim(gm, "blast")
    click_at(gm, *ANA)
    mark(gm, "ana", "Half").click()
    mark(gm, "bo", "Double").click()
    field.do("move", creature="bo", to="90,10")
    expect(gm.locator("[data-target]")).to_have_count(1)
    gm.click("#roll")
    assert hit_points(gm, field) == [35, 40, 40]


def test_a_chosen_card_that_is_removed_blocks_nothing(field, visit):
    gm = visit(field.gm_link)
    gm.keyboard.press("c")
    aim(gm, "blast")
    card(gm, "ana").click()
    card(gm, "ilse").click()
    expect(gm.locator("[data-target]")).to_have_count(2)
    field.do("remove", names="ilse")
    expect(gm.locator("[data-target]")).to_have_count(1)
    gm.click("#roll")
    assert hit_points(gm, field) == [30, 40, 40]


def test_the_panel_describes_the_attack_that_will_be_rolled(field, visit):
    field.do("set", names="cy", values={"attacks": {"axe": {"damage": "17"}}})
    gm = visit(field.gm_link)
    summary = gm.locator("#aim-summary")
    aim(gm, "axe")
    click_at(gm, *ANA)
    gm.wait_for_selector("#aim[data-state=held]")
    field.do("set", names="axe", values={"damage": "5"})
    expect(summary).to_have_text("5")
    fill(gm, "#aim", By="cy")
    expect(summary).to_have_text("17")
    gm.click("#aim summary")
    fill(gm, "#aim", Area="10 ft radius")
    expect(summary).to_have_text("17 · 10 ft radius")
    expect(gm.locator("[data-target]")).to_have_count(2)
    gm.click("#roll")
    assert hit_points(gm, field) == [23, 23, 40]


def test_enter_rolls_a_held_aim_after_a_click_on_next_round(field, visit):
    gm = visit(field.gm_link)
    aim(gm, "blast")
    click_at(gm, *ANA)
    gm.wait_for_selector("#aim[data-state=held]")
    button(gm, "Next round").click()
    expect(gm.locator("#clock b")).to_have_text("1")
    gm.keyboard.press("Enter")
    assert hit_points(gm, field) == [30, 30, 40]


def test_a_tap_brings_those_it_catches_into_view(field, visit):
    gm = visit(field.gm_link, phone=True)
    aim(gm, "")
    fill(gm, "#aim", Damage="5")
    gm.touchscreen.tap(*on_screen(gm, *ANA))
    expect(gm.locator("#roll")).to_be_enabled()
    expect(mark(gm, "ana", "Half")).to_be_in_viewport(ratio=1)
    half, footer = mark(gm, "ana", "Half").bounding_box(), gm.locator("#aim footer").bounding_box()
    assert half["y"] + half["height"] <= footer["y"]


def test_a_finger_only_ever_moves_the_aim(served, visit):
    table = served.table(FIELD | {"map": {"width": 200, "height": 60}})
    gm = visit(table.gm_link, phone=True)
    aim(gm, "axe")
    assert on_screen(gm, *BO)[0] - on_screen(gm, *ANA)[0] < 12
    for name, at in ("ana", ANA), ("bo", BO), ("bo", BO), ("ana", ANA), ("bo", BO):
        gm.touchscreen.tap(*on_screen(gm, *at))
        expect(gm.locator("[data-target]")).to_have_attribute("data-target", name)
    assert table.view()["revision"] == 1
    gm.tap("#roll")
    assert [hp < 40 for hp in hit_points(gm, table)] == [False, True, False]


def test_enter_rolls_after_a_mark_and_makes_one_that_was_tabbed_to(field, visit):
    gm = visit(field.gm_link)
    aim(gm, "blast")
    click_at(gm, *ANA)
    mark(gm, "ana", "Half").click()
    gm.keyboard.press("Tab")
    gm.keyboard.press("Enter")
    is_lit(mark(gm, "ana", "None"))
    gm.keyboard.press("Enter")
    assert hit_points(gm, field) == [40, 30, 40]
    aim(gm, "blast")
    click_at(gm, *ILSE)
    mark(gm, "ilse", "Miff").click()
    gm.keyboard.press("Enter")
    assert last_action(gm, field)["targets"] == ["ilse:crit"]


def test_clicking_a_miff_that_critical_has_lit_makes_none(field, visit):
    gm = visit(field.gm_link)
    aim(gm, "blast")
    click_at(gm, *ILSE)
    gm.get_by_label("Critical").check()
    is_lit(mark(gm, "ilse", "Miff"))
    mark(gm, "ilse", "Miff").click()
    gm.get_by_label("Critical").uncheck()
    is_lit(mark(gm, "ilse", "Miff"), False)
    gm.click("#roll")
    assert not {"crit", "targets"} & last_action(gm, field).keys()


def test_one_die_with_a_bonus_takes_its_total_or_a_click_on_its_face(field, visit):
    gm = visit(field.gm_link)
    menu(gm, "dice", "Real dice for attacks")
    for at, typed in (ANA, "7"), (BO, "9"), (CY, None):
        aim(gm, "axe")
        click_at(gm, *at)
        gm.click("#roll")
        if typed:
            rolls(gm, "Type the total", typed)
        else:
            rolls(gm, "Type the total", "4+3")
            expect(gm.locator("#prompt .error")).to_contain_text("is not a total of d8+3")
            rolls(gm, "Type the total", "3")
            expect(gm.locator("#prompt .error")).to_contain_text("It gives 4 to 11")
            button(gm, "4", "#prompt").click()
        expect(gm.locator("#aim")).to_have_count(0)
    assert hit_points(gm, field) == [33, 31, 33]


def test_an_improvised_attack_is_remembered_whole(field, visit):
    gm = visit(field.gm_link)
    aim(gm, "")
    gm.click("#aim summary")
    fill(gm, "#aim", Damage="2", Potential="wit", Save="dex 30", By="cy")
    gm.locator("#aim").get_by_label("Ignites").check()
    click_at(gm, *ILSE)
    gm.get_by_label("Critical").check()
    gm.click("#roll")
    first = last_action(gm, field)
    aim(gm, "")
    expect(gm.locator("#aim [name=save]")).to_be_visible()
    click_at(gm, *ILSE)
    gm.click("#roll")
    second = last_action(gm, field)
    assert (second["potential"], second["ignites"]) == ("wit", True)
    assert second == {key: value for key, value in first.items() if key not in ("by", "crit")}


def test_the_overlay_and_a_held_aim_keep_to_the_storey_on_show(served, visit):
    made = served.api.post("/api/tables", json={"demo": "tower"})
    tower = Remote(served, made.json())
    values = {"demolition": 40, "damage": "1", "area": "200 ft radius"}
    tower.do("create", kind="attack", name="quake", values=values)
    view = tower.view()
    middle = [85, 25]
    drawn = {name: each for name, each in view["structures"].items() if each.get("line")}
    gm = visit(tower.gm_link)
    aim(gm, "quake")
    # From overhead it lands on the top storey, whichever is on show.
    for storey, overhead in (1, False), (0, False), (0, True):
        gm.click(f'[data-storey="{storey}"]')
        gm.locator("#aim").get_by_label("Overhead").set_checked(overhead)
        expect(gm.locator("#roll")).to_be_enabled(enabled=overhead)
        given = {"attack": "quake", "at": middle, "storey": storey, "overhead": overhead}
        caught = tower.post("/preview", **given).json()["structures"].keys() & drawn.keys()
        here = [name for name in caught if drawn[name]["storey"] == storey]
        assert caught
        assert bool(here) != overhead
        if not overhead:
            gm.mouse.move(*on_screen(gm, *middle))
            click_at(gm, *middle)
            expect(gm.locator("#roll")).to_be_enabled()
        expect(gm.locator("#overlay .caught")).to_have_count(len(here))
    assert tower.view()["revision"] == 2


def test_odds_and_labels_do_not_cover_each_other(siege, visit):
    siege.do("shake", zones=["barracks", "gatehouse"], points="25")
    gm = visit(siege.gm_link)
    aim(gm, "trebuchet")
    gm.click("#aim summary")
    fill(gm, "#aim", Area="20 ft radius", Demolition="60")
    click_at(gm, 50, 40)
    expect(gm.locator(".world .covered").first).to_be_attached()
    expect(gm.locator(".pill:visible").first).to_be_visible()
    gm.wait_for_function("""() => {
        const shown = [...document.querySelectorAll(".pill, [data-layer=labels] > g")]
            .filter((each) => each.checkVisibility({ visibilityProperty: true }))
            .map((each) => each.getBoundingClientRect());
        return shown.every((a, n) => shown.slice(0, n).every((b) =>
            a.left >= b.right || b.left >= a.right || a.top >= b.bottom || b.top >= a.bottom));
    }""")
    expect(gm.locator("#caught")).not_to_contain_text("Within")


def test_the_conditions_of_neighbors_do_not_cover_each_other(field, visit):
    gm = visit(field.gm_link)
    field.do("set", names=["ana", "bo", "cy"], values={"knocked_down": True})
    expect(gm.locator(".token .tag")).to_have_count(3)
    expect(gm.locator(".token .tag.covered")).to_have_count(1)
    field.do("move", creature="bo", to="50,10")
    expect(gm.locator(".token .tag.covered")).to_have_count(0)
