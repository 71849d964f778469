"""What differs on Windows and macOS. Each test runs on every system, unless it says why not."""

import os
import socket
import sqlite3
import struct
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest

from petard import Refused, Table, build
from petard.actions import Next
from petard.table import storage
from petard.table.sources import Source
from petard.web import launch
from petard.web.server.site import Site
from tests.playing import EXAMPLES
from tests.web.serving import Served

only_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does this")

PRINTING = """
import petard
from petard.actions import Attack
scene = petard.build({"creatures": {"\\u0141ucja": {"hp": 20}, "zo\\xeb": {"hp": 9}}})
table = petard.Table.new("t.petard", scene)
result = table.do(Attack("axe", list(scene.creatures), damage="7", area="10 ft radius"))
assert "20 \\u2192 13" in str(result)
print(result)
print(petard.roll("2d6 - 1", seed=1))
print(petard.odds.ask("roll", expression="2d6"))
"""


def python(*arguments, **variables):
    """Return what Python writes to a pipe."""
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | variables)


def test_results_print_in_an_encoding_that_has_no_arrow(petard):
    printed = python("-c", PRINTING, PYTHONIOENCODING="cp1252").decode("cp1252")
    assert "Zoë: 7 damage. Hit points 9 -> 2." in printed
    assert "\\u0141ucja: 7 damage. Hit points 20 -> 13." in printed
    assert "###" in printed
    assert printed.count("\\") == printed.count("\\u0141")


@pytest.mark.parametrize(
    ("encoding", "shown"), [("utf-8", "→".encode()), ("cp1252:replace", b"?")], ids=["utf-8", "own"]
)
def test_output_that_cannot_fail_is_left_alone(encoding, shown):
    code = "import petard; print('\\u2192')"
    assert python("-c", code, PYTHONIOENCODING=encoding).strip() == shown


def test_a_command_writes_utf_8_to_a_pipe_whatever_the_system_s_encoding():
    printed = python("-m", "petard", "penetrate", "10 LSD", "5 LSR", PYTHONIOENCODING="cp1252")
    assert "5 → 3" in printed.decode()


def test_a_star_means_every_attack_and_not_every_file(petard):
    scene = 'attacks.axe.damage = "3"\nattacks.maul.damage = "9"\ncreatures.orc.hp = 5'
    Path("armory.toml").write_text(scene)
    printed = python("-m", "petard", "odds", "attack", "armory.toml", "*", "orc", "--csv").decode()
    assert [line.split(",")[0] for line in printed.splitlines()[1:]] == ["axe", "maul"]


@only_windows
def test_a_tilde_is_the_home_folder(tmp_path):
    python("-m", "petard", "new", "~\\keep.petard", USERPROFILE=str(tmp_path))
    assert (tmp_path / "keep.petard").is_file()


def test_the_path_of_a_network_share_reaches_sqlite_whole(monkeypatch):
    class Share(PureWindowsPath):
        def absolute(self):
            return self

    monkeypatch.setattr(sqlite3, "connect", lambda name, **_: urlsplit(name))
    uri = storage._connect(Share(r"\\nas\games\100% #1.petard"))
    # SQLite refuses a URI that names a host.
    assert (uri.netloc, unquote(uri.path)) == ("", r"\\nas\games\100% #1.petard")


@pytest.mark.parametrize("prefix", ["", pytest.param("\\\\?\\", marks=only_windows)])
def test_a_table_can_be_played_under_any_name(tmp_path, prefix):
    path = tmp_path / "Zoë's 100%41 #1 & 城.petard"
    with Table.new(f"{prefix}{path}", EXAMPLES) as table:
        table.do(Next())
    with Table(path) as table:
        assert table.scene.round == 1


def test_an_open_table_can_be_moved_and_leaves_no_other_file(table, tmp_path):
    table.do(Next())
    table.path.rename(tmp_path / "moved.petard")
    assert [path.name for path in tmp_path.iterdir()] == ["moved.petard"]


def test_every_title_gets_a_file_name_that_windows_allows(tmp_path):
    catalog = Site(tmp_path, 0).catalog
    titles = ["CON", "nul.", "Com1", "a:b", "A?B", "..\\up"]
    ids = [catalog.create(Source(build({"title": title}))).id for title in titles]
    assert ids == ["con-2", "nul-2", "com1-2", "a-b", "a-b-2", "up"]


def test_a_link_cannot_make_the_server_read_a_device(tmp_path, monkeypatch):
    tokens, names = Site(tmp_path, 0).tokens, []
    monkeypatch.setattr(Path, "read_bytes", lambda path: names.append(path.name) or b"")
    for holder in "con", "aux", "com1", "lpt1", "gm", "lobby2", "0123456789ab":
        tokens.find(holder)
    assert names == ["gm", "lobby2", "0123456789ab"]


def test_a_port_that_is_in_use_on_this_computer_is_refused_for_the_network_too():
    with launch.listen(launch.LOOPBACK, 0) as first, pytest.raises(Refused, match="is in use"):
        launch.listen(launch.ALL_INTERFACES, first.getsockname()[1]).close()


def test_a_port_can_be_used_again_as_soon_as_its_server_stops():
    with launch.listen(launch.LOOPBACK, 0) as listener:
        address = listener.getsockname()
        with socket.create_connection(address) as client:
            listener.accept()[0].close()
            assert client.recv(1) == b""
    with launch.listen(*address) as again:
        assert again.getsockname() == address


def test_the_server_outlives_connections_that_drop_as_they_are_made(tmp_path):
    reset_on_close = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
    with Served(tmp_path) as served:
        for _ in range(20):
            with socket.create_connection((launch.LOOPBACK, served.port)) as phone:
                phone.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close)
        assert served.api.get("/api/tables").status_code == 200


def test_the_home_network_comes_before_those_of_virtual_machines(monkeypatch):
    addresses = ["127.0.0.1", "172.20.16.1", "192.168.56.1", "169.254.3.4", "192.168.86.23"]
    adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=each)]) for each in addresses]
    monkeypatch.setattr(launch.ifaddr, "get_adapters", lambda: adapters)
    assert launch.lan_addresses() == ["192.168.86.23", "192.168.56.1", "172.20.16.1"]


UNGUARDED = """
import multiprocessing
from petard import build, odds
from petard.actions import Attack
multiprocessing.set_start_method("spawn", force=True)
scene = build({"creatures": {"guard": {"hp": 2}}})
axe = Attack("axe", ["guard"], damage="2d6")
print(odds.simulate(scene, axe, method=odds.Method(trials=20_000)).creatures["guard"].down == 1)
"""


def test_a_script_that_simulates_runs_once_where_processes_are_not_forked(petard):
    Path("script.py").write_text(UNGUARDED)
    assert python("script.py").split() == [b"True"]


def test_workers_give_the_same_answer_where_processes_are_not_forked(petard, table):
    line = ["simulate", str(table.path), "boulder", "curtain-wall", "--trials", "3000", "--seed=1"]
    spawning = (
        "import multiprocessing as m; m.set_start_method('spawn'); import petard.cli as c; c.main()"
    )
    printed = python("-c", spawning, *line, "--workers=2").decode()
    assert printed.splitlines() == petard([*line, "--workers=1"]).splitlines()
