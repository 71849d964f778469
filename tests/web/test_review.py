"""Checking an imported map's guesses, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.maps.builders import HOUSE, encoded, foundry, ring, wall
from tests.web.clicking import button, click_at, drop, menu
from tests.web.serving import on_screen, watching

# The house has a front door, and far from it stands a shed that has none.
FARM = foundry(
    [
        wall((20, 10), (10, 10), (10, 40), (70, 40), (70, 10), (25, 10)),
        wall((20, 10), (25, 10), kind="door"),
        *HOUSE[1:],
        ring(250, 160, 270, 175),
    ],
    size=(300, 200),
)
FIELD, HALL, SHED = (150, 100), (25, 25), (266, 171)


@pytest.fixture
def farm(served):
    return served.table(file=("farm.json", encoded(FARM)))


def reviewing(visit, table, phone=False):
    gm = visit(table.gm_link, phone)
    gm.wait_for_selector("#review")
    return gm


def expect_key(gm, indoor, outdoor, solid):
    texts = [f"Indoor {indoor}", f"Outdoor {outdoor}", f"Solid {solid}"]
    expect(gm.locator(".key button")).to_have_text(texts)


def tint_at(gm, x, y):
    script = "at => getComputedStyle(document.elementFromPoint(...at)).fill"
    return gm.evaluate(script, on_screen(gm, x, y))


def revealed(table):
    return sorted(each["kind"] for each in table.view()["zones"].values() if each["revealed"])


def test_an_import_opens_tinted_until_it_is_done_and_can_be_checked_again(served, visit):
    gm = visit(served.gm_link)
    drop(gm, "farm.json", encoded(FARM))
    expect_key(gm, 3, 1, 0)
    assert tint_at(gm, *HALL) == 'url("#tint-indoor")'
    assert tint_at(gm, *FIELD) == 'url("#tint-outdoor")'
    click_at(gm, *HALL)
    expect_key(gm, 2, 2, 0)
    gm.reload()
    button(gm, "Done").click()
    assert "tint" not in tint_at(gm, *HALL)
    expect(gm.locator("#map .pointer")).to_have_count(0)

    gm.reload()
    gm.wait_for_selector("[data-link=live]")
    click_at(gm, *HALL)
    expect(gm.locator("#panel")).to_contain_text("Reveal to players")
    menu(gm, "more", "Check the map")
    button(gm, "Done").click()
    gm.keyboard.press("/")
    gm.keyboard.type("review")
    gm.keyboard.press("Enter")
    expect_key(gm, 2, 2, 0)


def test_a_scene_file_s_map_opens_ready_to_play(siege, visit):
    expect(visit(siege.gm_link).locator("#hint")).to_contain_text("Pick an attack")


def test_each_click_changes_a_zone_and_can_be_undone(farm, visit):
    gm = reviewing(visit, farm)
    gm.mouse.dblclick(*on_screen(gm, *HALL))
    expect_key(gm, 2, 1, 1)
    assert tint_at(gm, *HALL) == 'url("#tint-solid")'
    gm.keyboard.press("z")
    expect_key(gm, 2, 2, 0)
    gm.keyboard.press("z")
    expect_key(gm, 3, 1, 0)
    gm.click("[data-brush=solid]")
    click_at(gm, *HALL)
    click_at(gm, 55, 25)
    expect_key(gm, 1, 1, 2)


@pytest.mark.parametrize("phone", [False, True])
def test_a_doubt_says_why_is_panned_to_and_is_settled(farm, visit, phone):
    gm = reviewing(visit, farm, phone)
    expect(gm.locator("#map .pointer")).to_have_count(1)
    expect(button(gm, "Keep indoor")).to_be_in_viewport(ratio=1)
    gm.get_by_role("button", name="no way in").click()
    view = gm.locator("#map").bounding_box()
    middle = [view["x"] + view["width"] / 2, view["y"] + view["height"] / 2]
    assert on_screen(gm, 260, 167.5) == pytest.approx(middle, abs=2)
    assert gm.evaluate("document.documentElement.scrollWidth <= innerWidth")

    button(gm, "Keep indoor").click()
    expect(gm.locator("#review")).to_contain_text("No doubtful guesses")
    expect(gm.locator("#map .pointer")).to_have_count(0)
    button(gm, "Undo").click()
    button(gm, "Solid", ".doubts").click()
    expect_key(gm, 2, 1, 1)
    (gm.touchscreen.tap if phone else gm.mouse.click)(*on_screen(gm, *SHED))
    expect_key(gm, 3, 1, 0)


def test_one_choice_changes_every_zone_and_reveals_none(farm, visit):
    gm = reviewing(visit, farm)
    button(gm, "Open country").click()
    expect_key(gm, 0, 4, 0)
    expect(button(gm, "Open country")).to_have_attribute("aria-pressed", "true")
    assert revealed(farm) == ["outdoor"]
    gm.keyboard.press("z")
    expect_key(gm, 3, 1, 0)
    button(gm, "Underground").click()
    expect(gm.locator("[data-brush=outdoor]")).to_have_text("Outdoor 0")
    assert revealed(farm) == []


def test_the_players_are_sent_nothing_of_it(farm, visit):
    gm = reviewing(visit, farm)

    def shown():
        with farm.players() as players, watching(players) as events:
            return next(events)[1]

    before = shown()
    assert not any(word in before for word in ("data-ground", "tint", "no way in"))
    click_at(gm, *HALL)
    button(gm, "Outdoor", ".doubts").click()
    expect_key(gm, 1, 3, 0)
    assert shown() == before


@pytest.mark.parametrize(("party", "left"), [(False, []), (True, ["solid"])])
def test_what_was_shown_as_the_outdoors_is_hidden_unless_the_party_is_there(
    farm, visit, party, left
):
    gm = reviewing(visit, farm)
    assert revealed(farm) == ["outdoor"]
    if party:
        farm.do(
            "create", kind="creature", name="ilse", values={"hp": 9, "side": "party", "at": FIELD}
        )
        expect(gm.locator("#review")).to_have_attribute("data-seen-as-outdoors", "[]")
    click_at(gm, *FIELD)
    expect_key(gm, 3, 0, 1)
    assert revealed(farm) == left
