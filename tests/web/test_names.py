"""Awkward names stay text, and still work, on every screen."""

import pytest
from playwright.sync_api import expect

from tests.web.clicking import button, click_at, menu, submit

NAMES = [
    "a/b\\c?#%",
    "sir: half",
    "x:half",
    "=sum(1,2)",
    '"o\'neil"',
    "__proto__",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_can_be_played_with(served, visit, name):
    things = {"attacks": {name: {"damage": "8"}}, "creatures": {name: {"side": "party", "hp": 20}}}
    table = served.table({"title": name, **things})
    gm, players = visit(table.gm_link), visit(table.players_link)
    gm.keyboard.press("1")
    gm.wait_for_selector("#aim")
    gm.click(".card")
    button(gm, "Half").click()
    expect(button(gm, "Half")).to_have_attribute("aria-pressed", "true")
    gm.click("#roll")
    expect(players.locator(".card")).to_contain_text("16/20")
    expect(gm.locator("#aim")).to_have_count(0)
    gm.click(".card")
    button(gm, "Heal…").click()
    submit(gm, Amount="1")
    expect(players.locator(".card")).to_contain_text("17/20")
    button(gm, "Overrule…").click()
    submit(gm, Hit_points="3")
    expect(players.locator(".card")).to_contain_text("3/20")
    menu(gm, "more", "Title and round")
    submit(gm, Round="7")
    menu(gm, "more", "Settings and tables")
    submit(gm, Any_other_key="collapse.enabled=false")
    button(gm, "Remove").click()
    expect(players.locator(".card")).to_have_count(0)
    assert (list(table.view()["attacks"]), table.view()["round"]) == ([name], 7)


def test_names_stay_text(siege, visit):
    name = "<img src=x onerror=alert(1)>\"'&{{7*7}}"
    siege.do("set", names="scene", values={"title": name})
    siege.do("rename", name="trebuchet", to=f"{name}!")
    siege.do("rename", name="barracks", to=f"{name}?")
    siege.do("rename", name="curtain-wall", to=f"{name}.")
    siege.do("rename", name="maren", to=name)
    siege.do("set", names=[name], values={"pinned": True, "notes": name})
    siege.do("shake", zones=[f"{name}?"], points="20")
    gm, players = visit(siege.gm_link), visit(siege.players_link)
    gm.click(".owed .link")
    button(gm, "Overrule…").click()
    expect(gm.locator("#dialog [name='values.notes']")).to_have_value(name)
    gm.keyboard.press("Escape")
    gm.keyboard.press("1")
    gm.wait_for_selector("#aim")
    click_at(gm, 50, 31)
    expect(gm.locator("#caught")).to_contain_text(name)
    for page in gm, players, visit(siege.served.gm_link):
        expect(page.locator("#clock h1, .tables b").first).to_have_text(name)
        assert page.locator("img[src=x], image[src=x]").count() == 0
