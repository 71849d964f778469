"""Links, hosts, origins and limits."""

import os
import socket
import stat
from urllib.parse import urlsplit

import pytest

from petard import Table
from petard.web import launch
from petard.web.app import LARGEST_BODY, application
from petard.web.server.site import Site
from tests.playing import EXAMPLES
from tests.web.serving import Served, once_closed, token_in, watching


def routes(table, tmp_path):
    """Every route that is not a static file, aimed at a table."""
    link_id = urlsplit(table.players_link).path.split("/")[2]
    parts = {
        "table": table.id,
        "holder": link_id,
        "action": "next",
        "name": "a.toml",
        "part": "share",
    }
    parts |= {"question": "roll", "ruling": "roll"}
    for route in application(Site(tmp_path, 0)).routes:
        if not route.path.startswith("/static"):
            yield min(route.methods), route.path.format(**parts)


@pytest.mark.parametrize("token", [None, "wrong"])
def test_nothing_is_served_without_a_link(served, siege, tmp_path, token):
    with served.client(token) as stranger:
        for method, path in routes(siege, tmp_path):
            reply = stranger.request(method, path, params={"token": "é"})
            assert (reply.status_code, list(reply.json())) == (401, ["error"]), path
    assert siege.view()["revision"] == 1


def test_a_players_link_opens_its_own_screen_and_nothing_else(served, siege, tmp_path):
    other = served.table()
    with served.client(token_in(siege.players_link)) as player:
        for method, path in routes(other, tmp_path):
            assert player.request(method, path).status_code == 401, path
        for method, path in routes(siege, tmp_path):
            theirs = path.startswith("/play/")
            wanted = {"GET": 405, "POST": 403}[method] if theirs else 401
            assert player.request("POST" if theirs else method, path).status_code == wanted
    assert siege.view()["revision"] == other.view()["revision"] == 1


def test_a_token_moves_into_a_cookie_and_leaves_the_address(served, siege):
    for link in siege.gm_link, siege.players_link:
        with served.client() as browser:
            moved = browser.get(link)
            assert moved.headers["location"] == link.partition("?")[0]
            assert "httponly" in moved.headers["set-cookie"].lower()
            assert browser.get(moved.headers["location"]).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "games.example"}, 400),
        ({"Host": "192.0.2.7"}, 400),
        ({"Host": "["}, 400),
        ({"Origin": "http://games.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_host_or_origin_is_turned_away(served, siege, headers, status):
    assert served.api.post(f"{siege.path}/actions/next", headers=headers).status_code == status
    assert served.api.get(siege.path, headers=headers).status_code == status
    assert siege.view()["round"] == 0


def test_an_allowed_origin_may_call_with_the_token_but_not_the_cookie(tmp_path):
    origin = {"Origin": "http://localhost:30000"}
    with Served(tmp_path, "--allow-origin", "http://localhost:30000/game") as served:
        with served.client() as page:
            wish = {"Access-Control-Request-Method": "POST"}
            assert page.options("/api/tables", headers=origin | wish).status_code == 200
            page.get(served.gm_link)
            assert page.get("/api/tables", headers=origin).status_code == 403
        reply = served.api.get("/api/tables", headers=origin)
        assert (reply.json(), reply.headers["access-control-allow-origin"]) == (
            [],
            origin["Origin"],
        )


def test_too_large_a_body_is_refused_before_it_is_sent(served, siege):
    for path, size in (f"{siege.path}/actions/next", LARGEST_BODY + 1), ("/api/tables", 10**9):
        with socket.create_connection(("127.0.0.1", served.port)) as line:
            key = served.api.headers["authorization"]
            head = f"Host: localhost\r\nAuthorization: {key}\r\nContent-Length: {size}"
            line.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
            assert line.recv(100).startswith(b"HTTP/1.1 413")


def test_a_map_may_be_larger_than_any_other_body(served):
    padded = b'{"title": "x"' + b" " * LARGEST_BODY + b"}"
    reply = served.api.post("/api/tables", files={"file": ("big.dd2vtt", padded)})
    assert reply.status_code == 422


def test_links_outlive_a_restart_until_they_are_renewed(tmp_path):
    Table.new(file := tmp_path / "night.petard", EXAMPLES).close()
    with Served(tmp_path / "home", file) as served:
        links = served.gm_link, served.players_link
        assert token_in(links[0]) != token_in(links[1])
        served.stop()
        served.start()
        assert (served.gm_link, served.players_link) == links
        served.stop()
        served.arguments.append("--renew")
        served.start()
        with served.client() as visitor:
            assert [visitor.get(link).status_code for link in links] == [401, 401]
            assert visitor.get(served.gm_link, follow_redirects=True).status_code == 200
        new = served.client(token_in(served.gm_link))
        token = new.post("/api/token/renew").json()["token"]
        assert new.get("/api/tables").status_code == 401
        assert served.client(token).get("/api/tables").status_code == 200


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_their_owner_can_read_the_links_files(served, siege):
    modes = {stat.S_IMODE(key.stat().st_mode) for key in (served.home / "links").iterdir()}
    assert modes == {0o600}


def test_a_players_link_does_not_open_a_new_table_of_the_same_name(served):
    old = served.table({"title": "Twice"})
    with old.players() as player, watching(player) as events:
        next(events)
        once_closed(old.file.unlink)
        assert list(events) == []
        Table.new(old.file, EXAMPLES).close()
        assert old.view()["title"] != "Twice"
        refused = player.get("view")
    assert (refused.status_code, "twice" in refused.text.lower()) == (404, False)


def test_the_link_printed_with_no_table_leads_to_the_first_one_opened_and_no_other(tmp_path):
    def reached(link):
        with served.client() as phone:
            return phone.get(link, follow_redirects=True)

    with Served(tmp_path) as served:
        waiting, empty = served.players_link, reached(served.players_link)
        first, second = served.table(), served.table()
        assert "Waiting for your GM" in empty.text
        assert reached(waiting).content == empty.content
        assert reached(waiting.partition("?")[0]).status_code == 401
        for table in first, second:
            served.api.get(table.page)
            assert reached(waiting).url == first.players_link.partition("?")[0]
        served.stop()
        served.start()
        assert reached(served.players_link).content == empty.content
        assert reached(waiting).url == first.players_link.partition("?")[0]
        first.post("/links/renew")
        assert reached(waiting).status_code == 401


def test_a_busy_port_gets_a_clear_message(petard):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in petard.refusal(f"serve --port {port} --no-browser")


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """The hosts that a server asks to listen on. It gets loopback, and never runs."""
    hosts, listen = [], launch.listen
    monkeypatch.setenv("PETARD_HOME", str(tmp_path))
    monkeypatch.setattr(
        launch, "listen", lambda host, _: hosts.append(host) or listen("127.0.0.1", 0)
    )
    monkeypatch.setattr(launch, "lan_addresses", lambda: ["192.0.2.7", "192.0.2.8"])
    monkeypatch.setattr(launch.Server, "run", lambda self, open_browser: self._listener.close())
    return hosts


def test_only_lan_listens_beyond_this_machine_and_prints_a_code(petard, asked):
    alone, shared = petard("serve --demo"), petard("serve --demo --lan")
    assert asked == ["127.0.0.1", "0.0.0.0"]
    assert "Players: http://127.0.0.1:" in alone
    assert "Players: http://192.0.2.7:" in shared
    assert ("█" in alone, "█" in shared, "█" in petard("serve --lan")) == (False, True, True)


def test_the_demo_is_kept_and_a_missing_file_is_refused(petard, asked, tmp_path):
    assert "/tables/siege/" in petard("serve --demo")
    petard(["next", str(tmp_path / "tables/siege.petard")])
    assert "/tables/siege/" in petard("serve --demo")
    assert petard.json(f"show {tmp_path}/tables/siege.petard")["round"] == 1
    assert "no such table" in petard.refusal("serve lost.petard")
