"""Changing the picture and the grid through the API and in the browser."""

import pytest
from playwright.sync_api import expect

from tests.maps.builders import encoded, foundry, png
from tests.web.clicking import button, drag, fill, latest, menu


@pytest.fixture
def house(served):
    return served.table(file=("house.json", encoded(foundry())))


def test_a_picture_is_uploaded_once_however_often_the_call_is_retried(served, house):
    parts = {"files": {"picture": ("a.png", png(900, 600))}, "data": {"request": "a", "pixels": 50}}
    first, again = (served.api.post(f"{house.path}/picture", **parts).json() for _ in range(2))
    assert first["number"] == again["number"] == 2
    assert house.post("/picture", offset=[50, 50], revision=1).status_code == 409
    assert house.post("/picture", offset=[50, 50]).status_code == 200
    assert house.view()["map"]["picture"]["crop"] == [50, 50, 850, 550]


def test_the_gm_adds_a_picture_lines_it_up_and_corrects_the_grid(house, visit):
    house.do("reveal", names=list(house.view()["zones"])[:1])
    gm, players = visit(house.gm_link), visit(house.players_link)
    menu(gm, "more", "Picture and grid")
    image = {"name": "a.png", "mimeType": "image/png", "buffer": png(900, 600)}
    gm.set_input_files("#backdrop [name=image]", image)
    expect(gm.locator("#backdrop")).to_contain_text("does not have the map’s shape")
    expect(players.locator("[data-layer=tiles] image")).to_have_count(0)

    gm.get_by_label("Move the picture").check()
    fill(gm, "#backdrop", Its_pixels_to_a_square="50")
    drag(gm, (40, 30), (35, 25))
    expect(gm.locator("#sketch rect")).to_have_attribute("fill", "url(#cells-squares)")
    button(gm, "Apply").click()
    expect(players.locator("[data-layer=tiles] image").first).to_be_attached()
    assert house.view()["map"]["picture"]["crop"] == pytest.approx([50, 50, 850, 550], abs=2)

    expect(gm.locator("#backdrop .notice")).to_have_count(0)
    gm.get_by_label("Move the grid").check()
    fill(gm, "#backdrop", Pixels_to_a_square="100", Cells="hex-rows")
    button(gm, "Apply").click()
    expect(latest(gm)).to_contain_text("Hexes in rows are 5 ft across, and 100 pixels")
    gm.keyboard.press("Escape")
    expect(gm.locator("#sketch rect")).to_have_count(0)


def test_a_dragged_token_lands_in_a_hex(served, visit):
    map = {"width": 60, "height": 40, "grid_type": "hex-rows", "grid_offset": [1, 0]}
    table = served.table({"map": map, "creatures": {"orc": {"hp": 5, "at": [10, 10]}}})
    gm = visit(table.gm_link)
    drag(gm, (10, 10), (30, 16.5))
    expect(latest(gm)).to_contain_text("Orc")
    assert table.view()["creatures"]["orc"]["at"] == [31, 15.877]
