"""Each preset in Chromium, from an empty start page to a hit that harms something."""

import pytest
from playwright.sync_api import expect

from petard.games import GAMES
from tests.maps.builders import encoded, uvtt
from tests.web.clicking import aim, button, click_at, drop, fill, latest, menu, rolls, submit
from tests.web.serving import Served, on_screen


def new_table(visit, served, game):
    gm = visit(served.gm_link)
    gm.get_by_label(GAMES[game]).check()
    drop(gm, "manor.dd2vtt", encoded(uvtt()))
    expect(latest(gm)).to_contain_text("2 rooms")
    gm.keyboard.press("Escape")
    return gm


def add_creature(gm, name, at):
    menu(gm, "add", "Creature")
    submit(gm, Name=name)
    click_at(gm, *at)
    expect(gm.locator(f'.token[data-name="{name}"]')).to_be_visible()


@pytest.mark.parametrize(
    ("game", "attack", "answers", "told"),
    [
        ("dnd5e", "giant-rock", {"4d10": "5 6 5 6"}, "70 → 42"),
        ("quest-of-destiny", "battering-ram", {"d20": "10"}, "against Durability 30: 2 Ruin"),
        ("resistance", "cannon", {}, "10 → 9"),
    ],
)
def test_a_ready_attack_harms_an_imported_wall(visit, served, game, attack, answers, told):
    gm = new_table(visit, served, game)
    menu(gm, "dice", "Real dice for attacks")
    aim(gm, attack)
    click_at(gm, 10, 25)
    for asked, answer in answers.items():
        rolls(gm, asked, answer)
    expect(latest(gm)).to_contain_text(told)


@pytest.mark.parametrize(
    ("game", "attack", "asked", "answer", "told"),
    [("sunder", "greataxe", "d12", "11", "3 Stress"), ("lur-asko", "sword", "2d8", "2 3", "0 → 5")],
)
def test_a_name_and_a_ready_attack_make_a_wound(visit, served, game, attack, asked, answer, told):
    gm = new_table(visit, served, game)
    add_creature(gm, "Odo", (22, 22))
    menu(gm, "dice", "Real dice for attacks")
    aim(gm, attack)
    click_at(gm, 22.5, 22.5)
    gm.click("#roll")
    rolls(gm, asked, answer)
    expect(latest(gm)).to_contain_text(told)


def test_an_ogre_is_told_why_not_and_then_smashes_a_barrel(visit, served):
    gm = new_table(visit, served, "dnd5e")
    gm.keyboard.press("o")
    fill(gm, "#tool", Like="barrel")
    click_at(gm, 32, 22)
    expect(latest(gm)).to_contain_text("arrel")
    aim(gm, "longsword")
    gm.mouse.move(*on_screen(gm, 10, 25))
    expect(gm.locator(".harmless")).to_contain_text("needs 20 damage in one hit")
    add_creature(gm, "ogre", (20, 20))
    gm.click('.token[data-name="ogre"]')
    menu(gm, "dice", "Real dice for attacks")
    gm.click('#panel [data-attack="greatclub"]')
    gm.get_by_label("Critical").check()
    click_at(gm, 32, 22)
    rolls(gm, "4d8", "4 4 4 4")
    expect(latest(gm)).to_contain_text("18 → 0, destroyed")


def test_the_browser_remembers_a_game_and_a_preset_of_ones_own(visit, served):
    gm = new_table(visit, served, "sunder")
    gm.goto(served.base)
    expect(gm.get_by_label("Sunder")).to_be_checked()
    own = b'attacks.zap = { damage = "1d4" }'
    gm.set_input_files("#preset", {"name": "mine.toml", "mimeType": "", "buffer": own})
    expect(gm.get_by_label("mine.toml")).to_be_checked()
    gm.reload()
    gm.click("#blank")
    button(gm, "Create").click()
    expect(gm.locator('.dock [data-attack="zap"]')).to_be_visible()


def test_the_api_takes_a_game_and_opens_no_file_for_it(served, tmp_path):
    made = served.api.post("/api/tables", json={"game": "dnd5e"}).json()
    assert served.api.get(f"/api/tables/{made['id']}").json()["game"] == "dnd5e"
    (tmp_path / "own.toml").write_text('attacks.zap.damage = "1"')
    path = str(tmp_path / "own.toml")
    scene = {"file": ("a.toml", f"game = '{path}'".encode())}
    for given in {"json": {"game": path}}, {"json": {"scene": {"game": path}}}, {"files": scene}:
        refusal = served.api.post("/api/tables", **given)
        assert refusal.is_client_error
        assert "give the contents" in refusal.text


def test_sunder_s_potential_is_chosen_without_unfolding_the_options(served, visit):
    table = served.table({"game": "sunder", "creatures": {"wren": {"side": "party"}}})
    gm = visit(table.gm_link)
    aim(gm, "rapier")
    fill(gm, "#aim", Potential="finesse")
    gm.click(".card[data-name=wren]")
    gm.click("#roll")
    expect(latest(gm)).to_contain_text("Stress on Finesse 4")


def test_a_fireball_s_panel_says_nothing_of_fallout_or_of_walls_that_stand(served, visit):
    gm = new_table(visit, served, "dnd5e")
    add_creature(gm, "goblin", (22, 27))
    aim(gm, "fireball")
    click_at(gm, 22, 27)
    heads = gm.locator("#caught table:has([data-target]) thead th")
    expect(heads).to_have_text(["Creatures", "hurt", "down"])
    expect(gm.locator(".harmless")).to_have_count(0)


def test_a_new_table_offers_the_last_party_of_its_own_game(tmp_path, visit):
    with Served(tmp_path) as served:
        served.table({"game": "sunder", "creatures": {"wren": {"side": "party"}}})
        served.table({"game": "dnd5e", "creatures": {"ilse": {"side": "party", "hp": 9}}})
        gm = visit(served.table({"game": "sunder"}).gm_link)
        expect(gm.locator("#welcome [data-bring]")).to_have_text("Bring Wren")


def test_a_mouse_wheel_reaches_the_last_of_many_attacks(served, visit):
    gm = visit(served.table({"game": "dnd5e"}).gm_link)
    last = gm.locator("[data-layer=attacks] > *").last
    expect(last).not_to_be_in_viewport()
    gm.hover("[data-attack=fireball]")
    gm.mouse.wheel(0, 3000)
    expect(last).to_be_in_viewport()
