"""Two tables that differ only in secrets give the players the same bytes."""

import base64
import io
import json
import re
from random import Random

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from petard import Table
from petard.web.screens.players_screen import PlayersScreen
from tests.maps.builders import HOUSE, encoded, uvtt
from tests.web.clicking import menu
from tests.web.serving import begun, next_change, patiently, watching

WEST, EAST = "25,25", "55,25"
RED = 255, 0, 0


def house(served, secrets):
    """The party is in the west room. The east one is dark."""
    picture = Image.new("RGB", (1600, 1000), (200, 190, 170))
    if secrets:
        ImageDraw.Draw(picture).rectangle((820, 220, 1380, 780), RED)
    picture.save(saved := io.BytesIO(), "PNG")
    drawing = uvtt(HOUSE, image=base64.b64encode(saved.getvalue()).decode())
    drawing["resolution"]["pixels_per_grid"] = 100
    table = served.table(file=("house.dd2vtt", encoded(drawing)))
    table.do("create", kind="creature", name="ilse", values={"side": "party", "hp": 20, "at": WEST})
    table.do("create", kind="creature", name="ogre", values={"hp": 50 + secrets, "at": "30,30"})
    room = table.view()["creatures"]["ilse"]["zone"]
    table.do("shake", zones=room, points=20 + 15 * secrets)
    table.do("set", names=room, values={"fails_in": 50 + secrets, "next_check": 40 + secrets})
    if secrets:
        table.do(
            "create", kind="creature", name="spy", values={"hp": 5, "hidden": True, "at": WEST}
        )
        table.do("create", kind="creature", name="lurker", values={"hp": 5, "at": EAST})
        table.do("draw", kind="door", points=["10,22", "10,27"], secret=True)
        table.do("draw", kind="support", points=["60,20"])
        table.do("set", names="ilse", values={"notes": "cursed"})
        table.do("set", names=["wall-1"], values={"reinforcement": "heavy"})
    return table


@pytest.fixture
def pair(served):
    return house(served, False), house(served, True)


def tiles_in(text):
    return re.findall(r"tiles/[\w-]+", text)


def everything(table):
    with table.players() as client, watching(client) as events:
        _, whole = next(events)
        replies = [
            client.get(path) for path in ("", "view", "tiles/picture-0-0", "x", *tiles_in(whole))
        ]
    return whole, [(each.status_code, each.headers, each.content) for each in replies]


def test_every_route_gives_the_same_bytes_on_first_load_and_on_reconnecting(pair):
    plain, secret = map(everything, pair)
    assert plain == secret
    assert [status for status, _, _ in plain[1]] == [200, 200, 404, 404, *[200] * 4]
    for table in pair:
        table.do("attack", damage="5", targets=["ilse"])
        table.do("next")
    later = everything(pair[0])
    assert later == everything(pair[1]) != plain


def test_a_secret_change_sends_nothing_and_an_open_one_the_same(pair):
    heard = []
    for table in pair:
        with table.players() as client, watching(client) as events:
            next(events)
            if table is pair[1]:
                with watching(table.served.api, f"{table.page}events") as gm:
                    next(gm)
                    for action, values in [
                        ("move", {"creature": "spy", "to": "15,15"}),
                        ("attack", {"damage": "3", "targets": ["lurker"]}),
                        ("remove", {"names": ["spy"]}),
                    ]:
                        table.do(action, **values)
                        next_change(gm)
            table.do("move", creature="ilse", to="20,20")
            heard.append(next(events))
    assert heard[0] == heard[1]
    assert "20.0px 20.0px" in heard[0][1]


def heard_by_ilse(table):
    """All that her player gets for a set of tries, good and bad, and for a roll."""

    def call(path, **body):
        reply = patiently(ilse, path, body)
        heard.append((path, body, reply.status_code, reply.headers, reply.content))

    ilse, heard = table.player("ilse"), []
    with watching(ilse) as events:
        heard.append(next(events))
        # At the secret door, behind it, in the dark room, at its pillar, and onto the spy.
        for to in "10,25", "9.8,24", "7.5,22.5", EAST, "60,20", "42,32", "12.5,22.5", WEST:
            call("move", to=to)
        for name in "spy", "spi", "lurker", "nobody":
            call("free", by=name)
            call("move", to=name)
            call(name)
        call("spend", potential="spi")
        table.do("set", names="ilse", values={"pinned": True})
        call("free")
        call("free", answer="1")
        room = table.view()["creatures"]["ilse"]["zone"]
        with begun(table, "drop", 1, zone=room, seed=1) as action:
            while "DEX to evade" not in (event := next(events))[1]:
                pass
            heard += [json.loads(event[1])["own-roll"], ilse.get("view").content]
            heard.append(ilse.post("roll", json={"number": 1, "answer": "1 1"}).content)
            action.result()
    with watching(ilse) as events:
        return [*heard, next(events), *(ilse.get(path).content for path in ("", "view"))]


def test_a_personal_link_gets_the_same_bytes_whatever_it_tries(pair):
    plain, secret = map(heard_by_ilse, pair)
    assert plain == secret
    assert [each[2] for each in plain[1:9]] == [422] * 6 + [200] * 2


def test_a_secret_change_sends_a_personal_link_nothing_and_does_not_hold_it_up(pair):
    table = pair[1]
    ilse = table.player("ilse")
    with watching(ilse) as events, watching(table.served.api, f"{table.page}events") as gm:
        next(events), next(gm)
        table.do("drop", zone=table.view()["creatures"]["lurker"]["zone"], players=True)
        next_change(gm)
        assert patiently(ilse, "move", {"to": "17.5,17.5"}).status_code == 200
        assert list(next_change(events)) in (
            ["tokens", "own-card"],
            ["labels", "tokens", "own-card"],
        )


def reds(client, tiles):
    pictures = [Image.open(io.BytesIO(client.get(tile).content)).convert("RGB") for tile in tiles]
    colors = (color for each in pictures for _, color in each.getcolors(1 << 20))
    return any(red > 200 and green < 60 for red, green, _ in colors)


def test_a_room_s_picture_is_sent_when_the_party_enters_and_is_gone_after_an_undo(served):
    table = house(served, True)
    with table.players() as client, watching(client) as events:
        before = tiles_in(next(events)[1])
        assert not reds(client, before)
        table.do("ruin", structures=["wall-1"], ruin=1)
        assert "tiles" not in next_change(events)
        table.do("move", creature="ilse", to=EAST)
        new = tiles_in(str(next_change(events)["tiles"]["put"]))
        assert reds(client, new)
        assert {tile.split("/")[1][0] for tile in new} == {"1", "2"}, "the west column is unchanged"
        table.post("/undo")
        assert {client.get(tile).status_code for tile in new} == {404}


def test_the_players_screen_does_not_depend_on_how_it_came_about(siege):
    def listed(screen):
        return {name: list(layer.items()) for name, layer in screen.draw().items()}

    chance, view = Random(1), siege.view()
    sections, zones = list(view["structures"]), list(view["zones"])
    doors = [name for name in sections if view["structures"][name]["kind"] == "door"]
    with Table(siege.file) as table:
        followed, done = PlayersScreen(table), set()
        for _ in range(120):
            section, door, zone = map(chance.choice, (sections, doors, zones))
            path, body = chance.choice(
                [
                    ("/actions/ruin", {"structures": section, "ruin": chance.randint(1, 4)}),
                    ("/actions/repair", {"names": section}),
                    ("/actions/ignite", {"structures": section, "ongoing": 1}),
                    ("/actions/material", {"material": "oak", "names": section}),
                    ("/actions/open", {"doors": door}),
                    ("/actions/hide", {"names": chance.choice([door, zone])}),
                    ("/actions/reveal", {"names": chance.choice([door, zone])}),
                    ("/undo", {}),
                ]
            )
            if siege.post(path, **body).is_success:
                done.add(path)
            assert listed(followed) == listed(PlayersScreen(table))
    assert len(done) == 8, done


def test_the_players_log_is_exported_without_secrets(pair):
    plain, secret = (table.get("/export/log.md?player=true").text for table in pair)
    assert plain == secret
    assert "Ogre comes into view" in plain
    assert "spy" in pair[1].get("/export/log.md").text


def test_the_gm_s_page_offers_both_logs_and_says_what_the_players_see(served, visit):
    table = house(served, True)
    table.do("set", names="ogre", values={"alias": "boulder"})
    gm, logs = visit(table.gm_link), []
    expect(gm.locator('.row[data-name="ogre"]')).to_contain_text("players see Boulder")
    for item in re.compile("^Log"), "Players’ log":
        with gm.expect_download() as saved:
            menu(gm, "more", item)
        logs.append(saved.value.path().read_text("utf-8").lower())
    assert [("ogre" in each, "boulder" in each) for each in logs] == [(True, True), (False, True)]
    menu(gm, "more", "Title and round")
    expect(gm.get_by_text("The map’s own name")).to_be_visible()
