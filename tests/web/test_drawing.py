"""The drawing tools in Chromium."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.maps.builders import png
from tests.web.clicking import button, click_at, fill
from tests.web.network import Delayed
from tests.web.serving import on_screen


@pytest.fixture
def field(served):
    return served.table({"title": "Field", "map": {"width": 80, "height": 50}})


def pick(gm, tool, *points):
    gm.click(f"[data-tool={tool}]")
    gm.wait_for_selector("#tool")
    for point in points:
        click_at(gm, *point)


def lines(table, kind):
    found = table.view()["structures"].values()
    return sorted(sorted(each["line"]) for each in found if each["kind"] == kind)


def corners(gm, layer="#sketch"):
    """How many points an outline shows, with the pen's."""
    return gm.locator(f"{layer} .dot").last.get_attribute("d").count("M")


def test_a_door_and_a_window_snap_onto_walls_that_are_off_the_grid(field, visit):
    field.do("draw", kind="wall", points=["11.3,11.3", "51.3,11.3", "51.3,41.3", "11.3,11.3"])
    gm = visit(field.gm_link)
    pick(gm, "door", (24, 10.7), (29, 11.9))
    expect(gm.locator("#map g.door")).to_have_count(1)
    [[(x0, y0), (x1, y1)]] = lines(field, "door")
    assert (round(x0), y0, round(x1), y1) == (24, 11.3, 29, 11.3)

    pick(gm, "window", (29.2, 25.3), (33.2, 28.3))
    expect(gm.locator("#map g.window")).to_have_count(1)
    [window] = lines(field, "window")
    assert [y - 11.3 for _, y in window] == pytest.approx(
        [(x - 11.3) * 0.75 for x, _ in window], abs=0.01
    )
    openings = [each for each in field.view()["structures"].values() if each["kind"] != "wall"]
    assert [len(each["zones"]) for each in openings] == [2, 2]


def test_a_wall_snaps_to_an_end_a_corner_and_the_grid_unless_shift_is_held(field, visit):
    field.do("draw", kind="wall", points=["11.3,11.3", "18.7,11.3", "18.7,18.7"])
    gm = visit(field.gm_link)
    pick(gm, "wall", (10.8, 11.7), (14.6, 5.3), (19.2, 10.9))
    gm.keyboard.down("Shift")
    click_at(gm, 19.4, 19.4)
    shown = gm.locator("#sketch path").first.get_attribute("d")
    assert shown.startswith("M11.3,11.3L15,5L18.7,11.3L19.")


def test_an_outline_and_its_material_wait_while_another_tool_is_used(field, visit):
    gm = visit(field.gm_link)
    pick(gm, "wall", (10, 10), (40, 10), (40, 30))
    fill(gm, "#tool", Material="oak")
    pick(gm, "door", (20, 10), (25, 10))
    expect(gm.locator("#map g.door")).to_have_count(1)
    gm.keyboard.press("Escape")
    expect(gm.locator("[data-tool].unfinished")).to_have_count(1)
    assert corners(gm, "#unfinished") == 3
    pick(gm, "wall", (10, 30), (10, 10))
    expect(gm.locator("[data-layer=zones] > *")).to_have_count(2)
    expect(gm.locator("#unfinished > *")).to_have_count(0)
    walls = [each for each in field.view()["structures"].values() if each["kind"] == "wall"]
    assert {each["material"] for each in walls} == {"oak"}


def test_an_outline_outlives_a_refused_material(field, visit):
    gm = visit(field.gm_link)
    pick(gm, "wall")
    fill(gm, "#tool", Material="cheese")
    for point in (10, 10), (20, 10), (20, 20), (10, 20), (10, 10):
        click_at(gm, *point)
    expect(gm.locator("#tool .error")).to_contain_text("cheese")
    fill(gm, "#tool", Material="oak")
    button(gm, "Finish this wall").click()
    expect(gm.locator("[data-layer=zones] > *")).to_have_count(2)
    expect(gm.locator("#tool .error")).to_be_hidden()
    assert len(lines(field, "wall")) == 4


@pytest.mark.parametrize("earlier", [0, 1])
def test_undo_takes_back_a_point_and_leaves_the_table_alone(field, visit, earlier):
    if earlier:
        field.do("draw", kind="support", points=["60,40"])
    gm = visit(field.gm_link)
    pick(gm, "wall", (10, 10), (20, 10), (20, 20), (30, 30))
    for keys in "Control+z", "Control+z", "Control+Shift+z":
        gm.keyboard.press(keys)
    button(gm, "Finish this wall").click()
    expect(gm.locator("[data-layer=sections] > .hit")).to_have_count(2)
    assert lines(field, "wall") == [[[10, 10], [20, 10]], [[20, 10], [20, 20]]]
    gm.keyboard.press("Control+z")
    expect(gm.locator("[data-layer=sections] > *")).to_have_count(earlier)


def test_each_click_places_an_object_even_while_the_first_is_on_its_way(field, visit):
    gm = visit(field.gm_link)
    first = Delayed(gm, "/actions/draw")
    pick(gm, "object", (21, 21))
    first.wait()
    fill(gm, "#tool", Size="10", Material="granite")
    gm.mouse.dblclick(*on_screen(gm, 41, 29))
    click_at(gm, 61, 29)
    first.deliver()
    expect(gm.locator("#map g.object")).to_have_count(3)
    placed = list(field.view()["structures"].values())
    assert [(each["at"], each["size"]) for each in placed] == [
        ([22.5, 22.5], 3),
        ([40, 30], 10),
        ([60, 30], 10),
    ]
    assert [each["material"] == "granite" for each in placed] == [False, True, True]


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.parametrize("shade", [0, 128, 255])
def test_walls_and_outlines_stand_out_on_any_picture(served, visit, shade, phone):
    picture = png(1600, 1000, (shade,) * 3)
    table = served.table(file=("plain.png", picture), grid=(None, "50"))
    table.do("draw", kind="wall", points=["20,30", "140,30"])
    gm = visit(table.gm_link, phone)
    pick(gm, "wall", (20, 80), (140, 80))
    gm.wait_for_load_state("load")
    shot = Image.open(io.BytesIO(gm.screenshot(scale="css"))).convert("L")
    for feet in 30, 80:
        x, y = map(round, on_screen(gm, 45, feet))
        across = [shot.getpixel((x, y + step)) for step in range(-6, 7)]
        assert max(abs(each - across[0]) for each in across) > 75
