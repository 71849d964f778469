"""Looking after tables: renaming, copying, deleting, their pictures, and letting go of them."""

import asyncio
import gc
import io
import shutil
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from playwright.sync_api import expect

from petard import Table
from petard.actions import Next
from petard.table import Stale
from petard.web.server.site import Site
from tests.web.clicking import button
from tests.web.serving import Remote, Served, watching


def test_rename_and_copy(served, siege):
    siege.do("next")
    assert siege.post("/rename", title="Night two").status_code == 200
    assert siege.post("/rename", title=" ").status_code == 422
    assert siege.players().get("view").json()["view"]["title"] == "Night two"
    now = Remote(served, siege.post("/copy").json())
    then = Remote(served, siege.post("/copy", as_it_began=True).json())
    assert now.view() == siege.view()
    assert then.view() == served.table().view()
    assert len({siege.players_link, now.players_link, then.players_link}) == 3


def test_a_deletion_is_undone_after_a_restart_with_the_same_links(tmp_path):
    with Served(tmp_path) as served:
        table = served.table()
        table.do("next")
        view, data = table.view(), table.file.read_bytes()
        with watching(table.players()) as events:
            next(events)
            assert table.post("/delete").json() == {"id": "siege"}
            assert list(events) == []
        assert served.api.get("/api/tables").json() == []
        assert "deleted" in table.get().json()["error"]
        assert table.players().get("view").status_code == 404
        served.stop()
        served.start()
        assert served.table().id == "siege-2"
        assert [each["id"] for each in served.api.get("/api/tables?deleted=true").json()] == [
            "siege"
        ]
        assert table.post("/restore").json()["players"] == table.players_link
        assert (table.view(), table.file.read_bytes()) == (view, data)
        assert table.players().get("view").status_code == 200
        assert table.post("/restore").status_code == 404


def test_neither_deleting_nor_restoring_overwrites(tmp_path):
    catalog = Site(tmp_path, 0).catalog
    path = catalog.demo("siege").table.path
    catalog.delete("siege")
    path.write_bytes(b"not a table")
    assert catalog.delete("siege") == "siege-2"
    Table.new(path)
    assert catalog.restore("siege").id == "siege-2"
    assert (catalog.trash / "siege-2.petard").read_bytes() == b"not a table"
    assert not Table(path).scene.creatures


def test_a_picture_is_the_gms_alone_and_follows_play(served, siege, board):
    before = siege.get("/thumbnail").content
    for data in before, board.get("/thumbnail").content:
        image = Image.open(io.BytesIO(data))
        assert max(image.size) <= 480
        assert len(image.getcolors(10**6)) > 10
    siege.do("drop", zone="barracks", whole=True)
    assert siege.get("/thumbnail").content != before
    players = served.client(siege.players_link.rpartition("=")[2])
    for client in served.client(), players:
        assert client.get(f"{siege.path}/thumbnail").status_code == 401
        assert client.post(f"{siege.path}/delete").status_code == 401


def test_the_party_comes_by_id_or_from_a_file(served, siege):
    siege.do("marks", creature="maren", change=1)
    first, second = served.table({"title": "One"}), served.table({"title": "Two"})
    assert first.post("/party", table=siege.id).status_code == 200
    sent = served.api.post(f"{second.path}/party", files={"file": ("a", siege.file.read_bytes())})
    assert sent.status_code == 200
    assert first.view()["creatures"] == second.view()["creatures"]
    assert first.view()["creatures"]["maren"]["marks"] == 1
    assert first.post("/party", table="nowhere").status_code == 404
    junk = served.api.post(f"{second.path}/party", files={"file": ("a", b"junk" * 100)})
    assert junk.json()["error"].startswith("this is not a Petard table")


def test_the_last_party_is_that_last_played_and_not_last_renamed(tmp_path):
    with Served(tmp_path) as served:
        old, last = (
            served.table({"creatures": {name: {"side": "party", "hp": 9}}}) for name in ("al", "bo")
        )
        time.sleep(1)  # The log's times are in whole seconds.
        last.do("next")
        old.post("/rename", title="Long ago")
        new = served.table({"title": "New"})
        new.post("/party")
        assert list(new.view()["creatures"]) == ["bo"]


def test_an_idle_table_is_closed_and_opens_again_unnoticed(tmp_path):
    catalog = Site(tmp_path, 0).catalog
    opened = catalog.demo("siege")
    shutil.copy(opened.table.path, tmp_path / "backup")
    revision, link_id, held = (
        opened.table.do(Next()).entry.number,
        opened.link_id,
        weakref.ref(opened),
    )
    del opened
    assert (catalog.close_idle(), catalog.close_idle(idle=0)) == ([], ["siege"])
    gc.collect()
    assert held() is None
    opened = catalog.open("siege")
    assert opened.link_id == link_id
    assert opened.table.undo(revision=revision).scene.round == 0

    # It still knows a file that has reached the same revision another way.
    catalog.close_idle(idle=0)
    with Table(tmp_path / "backup") as other:
        other.do(Next()), other.do(Next())
    shutil.copy(tmp_path / "backup", opened.table.path)
    with pytest.raises(Stale):
        catalog.open("siege").table.do(Next(), revision=revision + 1)


@pytest.mark.parametrize("audience", ["gm", "players"])
def test_a_table_that_is_watched_is_kept(tmp_path, audience):
    async def watch():
        stream = await getattr(catalog.demo("siege"), audience).stream(lambda: True)
        await anext(stream.body_iterator)
        assert catalog.close_idle(idle=0) == []
        await stream.body_iterator.aclose()
        assert catalog.close_idle(idle=0) == ["siege"]

    catalog = Site(tmp_path, 0).catalog
    with ThreadPoolExecutor() as pool:  # The browser's driver may have this thread's loop.
        pool.submit(asyncio.run, watch()).result()


def test_the_start_page(tmp_path, visit):
    with Served(tmp_path) as served:
        served.table().do("next")
        page = visit(served.gm_link)
        rows = page.locator("#tables > ul > li")
        expect(rows.locator("img")).not_to_have_js_property("naturalWidth", 0)
        button(page, "Rename").click()
        page.keyboard.type("<b>Ford\n")
        expect(rows).to_contain_text("<b>Ford")
        button(page, "Copy").click()
        button(page, "As it began").click()
        expect(rows.filter(has_text="siege-2")).to_contain_text("Round 0")

        button(page, "Delete", "[data-id=siege]").dblclick()
        button(page, "Undo").click()
        button(page, "Delete", "[data-id=siege]").click()
        expect(button(page, "Undo")).to_be_visible()
        page.reload()
        expect(rows).to_have_count(1)
        page.get_by_text("Deleted tables").click()
        button(page, "Restore").click()
        expect(rows.filter(has_text="<b>Ford")).to_contain_text("Round 1")
