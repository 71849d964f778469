"""Saves, Stress, Conditions, injuries and named sweeps, in the browser and the API."""

import re

import pytest
from playwright.sync_api import expect

from petard.web.pages.odds_pages import COMPARISONS
from tests.web.clicking import aim, button, fill, latest, menu, rolls, submit

SCENE = {
    "attacks": {
        "fireball": {"damage": "20 fire", "area": "20 ft radius", "save": "dex 15"},
        "axe": {"damage": "15"},
    },
    "creatures": {
        "ilse": {"side": "party", "hp": 12, "saves": {"dex": 2}},
        "ash": {"side": "party", "nerve": 6, "threshold": 2},
        "scout": {"side": "party", "injury_factor": 5},
    },
}


def card(page, name):
    return page.locator(f'.card[data-name="{name}"]')


def test_a_save_is_rolled_unless_it_is_marked(served, visit):
    gm = visit(served.table(SCENE).gm_link)
    aim(gm, "fireball")
    card(gm, "ilse").click()
    expect(gm.locator("#save-note")).to_contain_text("DEX save against DC 15")
    expect(button(gm, "Save +2")).to_have_attribute("aria-pressed", "true")
    down = gm.locator("[data-target=ilse] .chance").last
    expect(down).to_have_text("60.0%")
    button(gm, "Full").click()
    expect(down).to_have_text("100%")
    button(gm, "Save +2").click()
    expect(down).to_have_text("60.0%")
    menu(gm, "dice", "Real dice for attacks")
    gm.click("#roll")
    rolls(gm, "for a DEX save", "13")
    expect(card(gm, "ilse")).to_contain_text("2/12")


def test_stress_conditions_and_volatility(served, visit):
    table = served.table(SCENE)
    gm, players = visit(table.gm_link), visit(table.players_link)
    card(gm, "ash").click()
    button(gm, "Add a Condition…").click()
    submit(gm, Condition="frightened")
    expect(players.locator(".card .tag", has_text="frightened")).to_be_visible()
    button(gm, "No longer frightened").click()
    expect(players.locator(".card .tag", has_text="frightened")).to_have_count(0)
    gm.keyboard.press("0")
    fill(gm, "#aim", Stress="9")
    card(gm, "ash").click()
    gm.click("#roll")
    expect(latest(gm)).to_contain_text("incapacitated and dying")
    gm.get_by_role("button", name="Test with options").first.click()
    submit(gm, Volatility="2d4")
    expect(latest(gm)).to_contain_text("Volatility 2d4kh1")


def test_the_gm_is_asked_about_mounting_injuries(served, visit):
    gm = visit(served.table(SCENE).gm_link)
    aim(gm, "axe")
    card(gm, "scout").click()
    gm.click("#roll")
    button(gm, "Mark down").first.click()
    expect(card(gm, "scout").locator(".tag", has_text="down")).to_be_visible()


def test_the_odds_page_compares_named_things(served, visit):
    page = visit(served.gm_link)
    page.click("text=Odds")
    page.click(".tabs >> text=Armor")
    page.click("text=See an example")
    expect(page.locator(".facts")).to_contain_text("Fewest hits: 1, for cannon against unarmored.")
    button(page, "Destroyed within 1 hit").click()
    expect(page.locator(".facts")).to_contain_text("Highest")
    page.reload()
    expect(page.locator(".facts")).to_contain_text("Highest")
    assert (
        "rifle,vest,0.046875"
        in page.request.get(page.locator("#csv").evaluate("a => a.href")).text()
    )
    fill(page, "#question", Damage="2d8 LSD", Layers="5 LSR, 20 TSR")
    page.keyboard.press("Enter")
    expect(page.locator(".facts")).to_contain_text("Destroyed within 1 hit: 4.7%")


def test_the_odds_page_takes_spreadsheets_and_keeps_them_in_its_address(served, visit):
    page = visit(served.gm_link)
    page.goto(f"{served.base}/odds/penetrate")

    def choose(label, name, data):
        with page.expect_file_chooser() as chooser:
            button(page, f"{label} from a CSV file").click()
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": data})

    choose("Damage", "old.csv", "Weapon,Damage\nÉpée,4".encode("cp1252"))
    expect(page.locator("#answer")).to_contain_text("Save it again as CSV UTF-8")
    weapons = "\ufeffWeapon;Damage;Hits\r\nÉpée;4;5\r\nRifle;10 LSD;1\r\n"
    choose("Damage", "weapons.csv", weapons.encode())
    expect(page.locator(".facts")).to_contain_text("It is 0% throughout.")
    choose("Layers", "armor, new.csv", b"Name,Armor\nBare,\nVest,5 LSR")
    headline = "Highest: 100%, for Épée against Bare (and 1 more)."
    expect(page.locator(".facts")).to_contain_text(headline)
    page.reload()
    expect(page.locator(".facts")).to_contain_text(headline)
    saved = page.request.get(page.locator("#csv").evaluate("a => a.href")).text()
    assert "Rifle,Vest,0.0,2.0,2," in saved


def test_the_api_sweeps_a_house_rule(served):
    rules = {"resistance": {"rating": "current | original"}}
    body = {"damage": "10 LSD", "layers": ["9 LSR", "12 TSR"], "rules": rules}
    found = served.api.post("/api/odds/penetrate", json=body).json()
    assert found["headline"] == "Fewest hits: 3, for current. Most: 6, for original."


@pytest.mark.parametrize("question", COMPARISONS)
def test_each_example_on_the_odds_page_gets_a_headline(served, question):
    page = served.api.get(f"/odds/{question}/answer", params=COMPARISONS[question]).text
    assert re.search("<li>(Highest|Fewest hits): ", page), page[:300]


def test_the_api_sweeps_named_things(served):
    table = served.table(SCENE)
    body = {"attack": "*", "targets": ["ilse"], "exact": True}
    points = served.api.post(f"{table.path}/odds", json=body).json()["points"]
    assert [each["creatures"]["ilse"]["down"] for each in points] == ["3/5", "1"]
    body = {"damage": {"knife": "4", "axe": "10"}, "layers": ["20 TSR"], "figure": "hits"}
    found = served.api.post("/api/odds/penetrate", json=body).json()
    assert found["headline"] == "Fewest hits: 2, for axe. Most: 5, for knife."
