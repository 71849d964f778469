"""Storeys, fire, vehicles and what holds a room up, in a real browser."""

import tomllib
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from petard.demo import TOWER
from tests.maps.builders import encoded, png, ring, uvtt, warren
from tests.web.clicking import aim, button, click_at, drag, fill, latest, menu, submit
from tests.web.serving import act, on_screen

INN = {
    "attacks": {"stone": {"demolition": 30, "damage": "2d6", "area": "10 ft radius"}},
    "zones": {"hall": {"supports": "wood"}, "loft": {}, "vault": {}},
    "structures": {
        "post": {"kind": "support", "material": "oak", "zones": ["hall"]},
        "vault-door": {"kind": "door", "material": "oak", "zones": ["hall", "vault"]},
        "keg": {"kind": "object", "material": "pine", "zones": ["loft"]},
    },
    "creatures": {
        "ilse": {"side": "party", "hp": 20, "zone": "vault"},
        "tank": {"hp": 50, "size": 15, "armor": ["4 MSR"], "zone": "loft"},
        "gunner": {"hp": 20, "zone": "loft"},
    },
}


@pytest.fixture
def tower(served):
    return served.table(tomllib.loads(TOWER.read_text()))


@pytest.fixture
def inn(served):
    return served.table(INN)


def card(page, name):
    return page.locator(f".card[data-name={name}]")


def token(page, name):
    return page.locator(f".token[data-name={name}]")


def shown(page):
    return page.locator(".storeys [aria-pressed=true]")


def lit(page, role):
    names = "nodes => nodes.map(node => node.dataset.name)"
    return set(page.locator(f"#map [data-lit={role}]").evaluate_all(names))


def until(table, revision, page):
    expect(page.locator("#clock")).to_have_attribute("data-revision", str(revision))
    return table.view()


def test_one_arrow_from_the_start_page_brings_the_tower_down(served, visit):
    gm = visit(served.gm_link)
    gm.click("#tower")
    expect(latest(gm)).to_contain_text("pick the fire arrow")
    button(gm, "Cellar the party is here").click()
    aim(gm, "fire-arrow")
    gm.mouse.move(*on_screen(gm, 73, 27.5))
    expect(gm.locator("#caught")).to_contain_text("Toll hall comes down")
    click_at(gm, 73, 27.5)
    expect(latest(gm)).to_contain_text("explodes")
    expect(gm.locator("[data-layer=fires] > *")).to_have_count(1)
    expect(shown(gm).get_by_label("on fire")).to_be_visible()


def test_the_gm_sees_one_storey_and_works_on_it(tower, visit):
    gm = visit(tower.gm_link)
    expect(gm.locator(".storeys button")).to_have_text(["Storey 2", "Storey 1", "Ground", "Cellar"])
    expect(token(gm, "ilse")).to_be_visible()
    expect(token(gm, "guard-1")).to_have_count(0)
    gm.keyboard.press("PageUp")
    expect(shown(gm)).to_have_text("Storey 1")
    expect(token(gm, "guard-1")).to_be_visible()
    expect(token(gm, "ilse")).to_have_count(0)
    expect(gm.locator(".beneath [data-name=bridge-gate]")).to_have_count(1)

    gm.keyboard.press("o")
    gm.wait_for_selector("#tool")
    click_at(gm, 92.5, 42.5)
    made = list(until(tower, 2, gm)["structures"].values())[-1]
    assert (made["kind"], made["storey"], made["zones"]) == ("object", 1, ["guardroom"])

    gm.keyboard.press("Escape")
    gm.click(".roster [data-name=ilse]")
    expect(shown(gm)).to_have_text("Ground")
    button(gm, "Place on the map").click()
    gm.keyboard.press("]")
    click_at(gm, 92.5, 22.5)
    assert until(tower, 3, gm)["creatures"]["ilse"]["zone"] == "guardroom"

    aim(gm, "fireball")
    gm.mouse.move(*on_screen(gm, 85, 35))
    expect(gm.locator("#caught [data-target=guard-1]")).to_be_visible()
    expect(gm.locator("#caught [data-target=toll-keeper]")).to_have_count(0)


def test_the_players_follow_the_party_among_the_storeys_reached(tower, visit):
    players = visit(tower.players_link)
    expect(players.locator(".storeys button")).to_have_text(["Ground", "Cellar"])
    players.keyboard.press("PageUp")
    expect(shown(players)).to_have_text("Ground")
    players.keyboard.press("PageDown")
    expect(players.locator(".token text")).to_have_text(["Wr"])
    tower.do("next")
    expect(players.locator("#clock b")).to_have_text("1")
    expect(shown(players)).to_have_text("Cellar")

    for hero in "ilse", "osk":
        tower.do("move", creature=hero, to="guardroom")
    expect(shown(players)).to_have_text("Storey 1")
    expect(players.locator(".storeys button")).to_have_count(3)
    expect(players.locator(".token")).to_have_count(5)


def test_a_chosen_room_lights_what_bears_it(tower, visit):
    gm = visit(tower.gm_link)
    click_at(gm, 75, 45)
    expect(gm.locator("#panel")).to_contain_text("10 walls")
    assert lit(gm, "bearer") == {
        f"hall-{side}-{n}" for side in ("north", "south") for n in range(1, 6)
    }
    assert (lit(gm, "beneath"), lit(gm, "borne")) == ({"cellar"}, {"guardroom"})
    tower.do("ruin", structures=["hall-north-1"], ruin=7)
    expect(gm.locator("#panel .gauge", has_text="Support")).to_contain_text("90%")

    click_at(gm, 35, 35)
    expect(gm.locator("#panel")).to_contain_text("River, 20 ft below")
    assert lit(gm, "bearer") == {"trestle"}
    gm.keyboard.press("Escape")
    expect(gm.locator("[data-lit]")).to_have_count(0)


def test_a_vehicle_is_dragged_with_its_riders_who_can_each_be_picked(tower, visit):
    tower.do("move", creature="ilse", aboard="wagon")
    gm = visit(tower.gm_link)
    for name in "osk", "ilse":
        token(gm, name).click()
        expect(gm.locator("#panel h2")).to_have_text(name.title())
    drag(gm, (50, 35), (15, 35))
    view = until(tower, 3, gm)
    assert view["structures"]["wagon"]["riders"] == ["osk", "ilse"]
    assert {view["creatures"][name]["zone"] for name in ("osk", "ilse")} == {"west-road"}

    button(gm, "Get out…").click()
    click_at(gm, 22.5, 52.5)
    ilse = until(tower, 4, gm)["creatures"]["ilse"]
    assert (ilse["aboard"], ilse["at"]) == (None, [22.5, 52.5])


def test_a_fire_shows_on_both_screens_until_it_is_put_out(tower, visit):
    gm, players = visit(tower.gm_link), visit(tower.players_link)
    click_at(gm, 75, 45)
    button(gm, "Set on fire").click()
    for page in gm, players:
        expect(page.locator("[data-layer=fires] > *")).to_be_visible()
    expect(players.locator(".happened")).to_contain_text("Toll hall is on fire.")
    gm.locator(".owed li", has_text="Toll hall is on fire").get_by_text("Put it out").click()
    for page in gm, players:
        expect(page.locator("[data-layer=fires] > *")).to_have_count(0)


def test_overhead_can_be_ticked_and_the_roof_is_then_a_shield(tower, visit):
    gm = visit(tower.gm_link)
    gm.click(".roster [data-name=watchman]")
    expect(shown(gm)).to_have_text("Storey 2")
    aim(gm, "powder")
    expect(gm.get_by_label("Ignites")).to_be_checked()
    click_at(gm, 80, 30)
    watchman = gm.locator("#caught [data-target=watchman]")
    expect(watchman).to_be_visible()
    expect(watchman).not_to_contain_text("roof")
    gm.get_by_label("Overhead").check()
    expect(watchman).to_contain_text("under lookout roof")
    gm.click("#roll")
    assert until(tower, 2, gm)["structures"]["lookout-roof"]["roof"]


def test_with_no_map_floors_are_linked_and_kegs_primed_by_picking(inn, visit):
    gm = visit(inn.gm_link)
    card(gm, "loft").click()
    button(gm, "Rest it on…").click()
    card(gm, "hall").click()
    expect(card(gm, "hall")).to_contain_text("Bears Loft")
    expect(card(gm, "hall")).to_have_attribute("data-lit", "beneath")

    button(gm, "Overrule…").click()
    gm.get_by_role("group", name="Rests on").get_by_label("Vault").check()
    submit(gm)
    assert inn.view()["zones"]["loft"]["above"] == ["hall", "vault"]

    card(gm, "keg").click()
    expect(gm.locator("#panel h2")).to_have_text("Keg")
    button(gm, "Overrule…").click()
    fill(gm, Explodes_as="stone")
    submit(gm)
    expect(card(gm, "keg")).to_contain_text("explodes as stone")


def test_with_no_map_a_rider_gets_aboard_saves_and_gets_out(inn, visit):
    gm = visit(inn.gm_link)
    card(gm, "gunner").click()
    button(gm, "Get aboard the tank").click()
    expect(card(gm, "tank")).to_contain_text("Carries Gunner")

    aim(gm, "stone")
    card(gm, "tank").click()
    gunner = gm.locator("#caught [data-target=gunner]")
    expect(gunner).to_contain_text("aboard tank")
    gunner.get_by_text("Half").click()
    expect(gunner.get_by_text("Half")).to_have_attribute("aria-pressed", "true")
    gm.keyboard.press("Escape")

    card(gm, "gunner").click()
    button(gm, "Get out").click()
    expect(card(gm, "tank")).not_to_contain_text("Carries")


def test_those_who_are_cut_off_can_be_dug_out_from_the_list_of_decisions(inn, visit):
    inn.do("drop", zone="hall", whole=True)
    gm, players = visit(inn.gm_link), visit(inn.players_link)
    expect(card(gm, "vault")).to_contain_text("Air runs out")
    expect(players.locator(".card", has_text="cut off")).to_contain_text("Vault")
    expect(players.locator("body")).not_to_contain_text("Air")
    button(gm, "Dig through the hall…", within=".owed").click()
    submit(gm, Points="10000")
    expect(players.locator(".happened")).to_contain_text("Vault is no longer cut off.")


def test_storeys_are_added_from_a_file_or_empty_and_each_has_its_picture(served, visit):
    def floor():
        return "floor.dd2vtt", encoded(uvtt([ring(5, 5, 30, 30)], image=b64encode(png()).decode()))

    table = served.table(file=floor())
    gm = visit(table.gm_link)
    expect(gm.locator("#review")).to_be_visible()
    gm.keyboard.press("Escape")
    menu(gm, "add", "A storey…")
    name, data = floor()
    gm.set_input_files("#form-file", {"name": name, "mimeType": "text/plain", "buffer": data})
    submit(gm)
    expect(shown(gm)).to_have_text("Storey 1")
    upper = [zone for zone in table.view()["zones"].values() if zone["above"]]
    assert [zone["storey"] for zone in upper] == [1]
    tile = gm.locator("[data-layer=tiles] image").first.get_attribute("href")
    assert served.api.get(table.page + tile).status_code == 200

    menu(gm, "add", "A storey…")
    gm.get_by_label("Underneath").check()
    submit(gm)
    expect(shown(gm)).to_have_text("Cellar")
    gm.keyboard.press("w")
    gm.wait_for_selector("#tool")
    for corner in (5, 5), (30, 5), (30, 30), (5, 30), (5, 5):
        click_at(gm, *corner)
    zones = until(table, 4, gm)["zones"].values()
    assert sorted(zone["storey"] for zone in zones if zone["above"]) == [0, 1]


def test_one_click_takes_a_creature_upstairs_and_two_move_the_whole_party(tower, visit):
    gm = visit(tower.gm_link)
    gm.click(".roster [data-name=ilse]")
    button(gm, "Go upstairs").click()
    assert until(tower, 2, gm)["creatures"]["ilse"]["zone"] == "guardroom"
    expect(shown(gm)).to_have_text("Storey 1")
    # The lookout does not reach over her, so there is no floor above.
    expect(gm.locator("#panel dl")).to_contain_text("Guardroom")
    expect(button(gm, "Go downstairs")).to_be_visible()
    expect(button(gm, "Go upstairs")).to_have_count(0)

    button(gm, "Place the whole party").click()
    expect(gm.locator("#hint")).to_have_text("Click where the party stands, on any storey.")
    gm.click(".storeys [data-storey='2']")
    click_at(gm, 82.5, 32.5)
    creatures = until(tower, 3, gm)["creatures"]
    assert {creatures[name]["zone"] for name in ("ilse", "osk", "wren")} == {"lookout"}


def test_the_river_is_water_and_no_player_walks_off_the_bridge(tower, visit):
    seen = tower.players().get("view").json()["view"]
    assert seen["zones"]["north-gorge"]["floor"] == "air"
    assert seen["creatures"]["osk"]["aboard"] == "wagon"
    osk = tower.player("osk")
    assert "no way" in act(osk, "move", to=[50, 15], get_out=True).json()["error"]
    assert act(osk, "move", to=[37.5, 37.5], get_out=True).status_code == 200
    players = visit(tower.players_link)
    players.click(".storeys [data-storey='-1']")
    expect(players.locator('[data-layer=floors] [fill="url(#water)"]')).to_have_count(1)


def test_the_gm_digs_someone_out_by_their_name(inn):
    inn.do("set", names=["vault"], values={"failed": True})
    inn.do("set", names=["ilse"], values={"buried": True})
    inn.do("dig", zone="ilse", points=50)
    assert not inn.view()["creatures"]["ilse"]["buried"]


def test_the_labels_of_many_burning_rooms_do_not_cover_each_other(served, visit):
    table = served.table(file=("town.dd2vtt", encoded(uvtt(*warren(24)))))
    rooms = [name for name, zone in table.view()["zones"].items() if zone["kind"] == "indoor"]
    table.do("ignite", structures=rooms[:24])
    gm = visit(table.gm_link)
    labels = gm.locator("[data-layer=labels] > :not(.calm)")
    expect(labels).to_have_count(24)
    expect(labels.and_(gm.locator(".covered")).first).to_be_attached()
    expect(labels.and_(gm.locator(":not(.covered)")).first).to_be_attached()
