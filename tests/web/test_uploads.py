"""Packs, zips and saved tables, given to the API and dropped on the start page."""

from playwright.sync_api import expect

from tests.maps.builders import encoded, foundry, png, uvtt, zipped
from tests.web.clicking import button, drop, latest

PACK = encoded(foundry(name="Hall")) + b"\n" + encoded(foundry(size=(100, 50), name="<b>Yard"))


def upload(served, name, data, **values):
    return served.api.post("/api/tables", files={"file": (name, data)}, data=values)


def test_a_pack_is_answered_with_its_scenes_until_one_is_picked(served):
    refused = upload(served, "a.db", PACK)
    assert (refused.status_code, refused.json()["choices"]) == (422, ["Hall", "<b>Yard"])
    assert upload(served, "a.db", PACK, pick="hall").json()["id"].startswith("hall")


def test_the_zip_that_an_export_gives_can_be_uploaded(served):
    made = served.table(file=("a.uvtt", encoded(uvtt())))
    again = served.table(file=("a.zip", made.get("/export/a.json").content))
    assert again.view()["structures"].keys() == made.view()["structures"].keys()


def test_a_map_is_added_as_a_storey_that_the_players_have_yet_to_reach(served):
    made = served.table(file=("a.uvtt", encoded(uvtt())))
    path, file = f"/api/tables/{made.id}/storeys", {"file": ("b.uvtt", encoded(uvtt()))}
    sent = {"storey": "1", "offset": "5,0", "material": "oak", "request": "once"}
    first, again = (served.api.post(path, files=file, data=sent).json() for _ in range(2))
    assert first["number"] == again["number"] == 2
    assert made.view()["storeys"]["1"]["width"] == 85
    assert served.api.post(path, files=file, data={"storey": "1"}).status_code == 422
    assert made.get("/players?storey=1").json()["storeys"] == [0]
    assert made.get("/export/a.uvtt").headers["content-type"] == "application/zip"


def test_a_saved_table_is_copied_in_whole_and_overwrites_nothing(served, siege):
    siege.do("next")
    copy = served.table(file=(siege.file.name, siege.file.read_bytes()))
    assert copy.id != siege.id
    assert copy.players_link != siege.players_link
    assert (copy.view(), copy.get("/log").json()) == (siege.view(), siege.get("/log").json())
    assert copy.post("/undo").status_code == 200
    assert (copy.view()["round"], siege.view()["round"]) == (0, 1)


def test_a_damaged_table_is_refused_and_leaves_no_file(served, siege):
    before = set(siege.file.parent.iterdir())
    refused = upload(served, "old.petard", siege.file.read_bytes()[:9000])
    assert refused.json()["error"].startswith("old.petard: this table is damaged")
    assert set(siege.file.parent.iterdir()) == before


def test_the_start_page_asks_which_scene_and_opens_a_dropped_table(served, siege, visit):
    gm = visit(served.gm_link)
    drop(gm, "keep.db", PACK)
    button(gm, "<b>Yard").click()
    expect(latest(gm)).to_contain_text("100 × 50 ft")

    gm.goto(served.base)
    drop(gm, "moors.zip", zipped({"day.png": png(), "night.png": png(400, 400)}))
    button(gm, "night").click()
    gm.fill("#pixels", "20")
    button(gm, "Open it").click()
    expect(latest(gm)).to_contain_text("100 × 100 ft")

    gm.goto(served.base)
    drop(gm, "last week.petard", siege.file.read_bytes())
    gm.wait_for_url("**/tables/last-week/")
