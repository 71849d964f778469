"""From a dropped map to a fight, in few clicks; and adding things, which never loses them."""

import pytest
from playwright.sync_api import expect

from tests.maps.builders import encoded, uvtt
from tests.web.clicking import aim, button, click_at, drop, latest, menu, submit
from tests.web.serving import Served

PARTY = "Ilse 34 hp\nBran 20/28 hp AC 18\nCora 22 hp\nDov 31 hp\n"
COUNT_CLICKS = """addEventListener("pointerdown", () => {
    sessionStorage.clicks = +(sessionStorage.clicks ?? 0) + 1;
}, true)"""


def clicks(page):
    """Return how many clicks the page has seen since this was last asked."""
    return page.evaluate("[+sessionStorage.clicks, sessionStorage.clicks = 0][0]")


def hint(page, text):
    expect(page.locator("#hint")).to_contain_text(text)


def type_lines(page, text):
    expect(page.locator("#lines")).to_be_focused()
    page.keyboard.type(text)


def place(page, who, x, y):
    hint(page, who)
    click_at(page, x, y)


def fight(page):
    """A fireball on the goblins, and a ray through a brick wall."""
    expect(page.locator(".token")).to_have_count(10)
    aim(page, "fireball")
    click_at(page, 60, 20)
    page.click("#roll")
    expect(latest(page)).to_contain_text("Goblin 6")
    expect(latest(page)).not_to_contain_text("Ilse")
    aim(page, "disintegrate")
    click_at(page, 10, 15)
    expect(page.locator("#map :is(.breached, .razed)").first).to_be_attached()


def test_the_first_evening_takes_a_dozen_clicks_and_the_next_fewer(tmp_path, visit):
    with Served(tmp_path) as served:
        gm = visit(served.gm_link)
        gm.add_init_script(COUNT_CLICKS)
        gm.reload()
        gm.get_by_label("D&D 5e").check()
        drop(gm, "manor.dd2vtt", encoded(uvtt()))
        button(gm, "Type in your party and their foes").click()
        type_lines(gm, f"{PARTY}6 goblins\n\n")
        place(gm, "the party", 22, 27)
        place(gm, "Goblin 1 to 6", 60, 20)
        fight(gm)
        assert clicks(gm) == 9

        gm.goto(served.base)
        drop(gm, "crypt.dd2vtt", encoded(uvtt()))
        button(gm, "Bring Ilse, Bran, Cora, Dov").click()
        place(gm, "the party", 22, 27)
        type_lines(gm, "6 goblins\n\n")
        place(gm, "Goblin 1 to 6", 60, 20)
        fight(gm)
        assert clicks(gm) == 8
        bran = served.api.get("/api/tables/crypt").json()["creatures"]["Bran"]
        assert (bran["hp"], bran["max_hp"], bran["side"]) == (20, 28, "party")


@pytest.fixture
def manor(served):
    return served.table(file=("manor.dd2vtt", encoded(uvtt())))


def test_a_bad_line_is_marked_and_nothing_typed_is_lost(manor, visit):
    gm, typed = visit(manor.gm_link), "<i>🔥 34 hp\nZoë🔥 9 hp hiden\n3 marines 20 hp 5 LSR"
    gm.keyboard.press("a")
    type_lines(gm, typed)
    expect(gm.locator("#readings li").last).to_contain_text(
        "Marine 1 to 3Otherhp 20/20 · armor 5 LSR"
    )
    expect(gm.locator("#readings mark")).to_have_text(["<i>🔥", "hiden"])
    gm.keyboard.press("Escape")
    gm.reload()
    menu(gm, "add", "Quick entry")
    expect(gm.locator("#lines")).to_have_value(typed)
    for mended in "Ilse", "":
        button(gm, "Add", "#dialog").click()
        expect(gm.locator("#dialog footer")).to_contain_text("No one has been added")
        assert manor.view()["creatures"] == {}
        gm.keyboard.type(mended) if mended else gm.keyboard.press("Delete")
    gm.keyboard.press("Control+Enter")
    hint(gm, "the party")
    gm.keyboard.press("Escape")
    sides = [(each["side"], each["at"]) for each in manor.view()["creatures"].values()]
    assert sides == [("party", None)] * 2 + [("other", None)] * 3


def test_a_creature_exists_before_it_is_placed_and_the_side_stays(manor, visit):
    gm = visit(manor.gm_link)
    menu(gm, "add", "Creature")
    submit(gm, Name="Ilse", Side="party", Hit_points="34")
    hint(gm, "Ilse")
    menu(gm, "add", "Creature")
    submit(gm, Name="Bran", Hit_points="28")
    hint(gm, "Bran")
    gm.keyboard.press("Escape")
    creatures = manor.view()["creatures"]
    assert {name: (each["side"], each["at"]) for name, each in creatures.items()} == {
        "Ilse": ("party", None),
        "Bran": ("party", None),
    }


def test_a_new_structure_and_a_new_zone_go_on_the_map(manor, visit):
    gm = visit(manor.gm_link)
    menu(gm, "add", "Zone")
    submit(gm, Name="chapel")
    place(gm, "chapel", 55, 20)
    expect(gm.locator('#map [data-kind=zone][data-name="chapel"]')).to_be_attached()

    menu(gm, "add", "Structure")
    submit(gm, Name="grate", Kind="door", Material="iron")
    hint(gm, "Draw grate")
    gm.keyboard.press("Escape")
    gm.keyboard.press("/")
    gm.keyboard.type("grate\n")
    button(gm, "Place on the map").click()
    place(gm, "Draw grate", 40, 15)
    click_at(gm, 40, 20)
    expect(gm.locator('#map [data-name="grate"]')).to_be_attached()
    grate = manor.view()["structures"]["grate"]
    assert (grate["material"], "chapel" in grate["zones"], len(grate["zones"])) == ("iron", True, 2)


def test_the_party_goes_back(manor, siege, visit):
    manor.post("/party", table=siege.id)
    manor.do("marks", creature="maren", change=2)
    gm = visit(siege.gm_link)
    expect(gm.locator("#welcome")).to_be_hidden()
    menu(gm, "add", "The party from another table")
    gm.click(f'#dialog [data-bring="{manor.id}"]')
    expect(latest(gm)).to_contain_text("Maren is back")
    assert siege.view()["creatures"]["maren"]["marks"] == 2
