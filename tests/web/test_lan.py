"""`--lan`, across a network of two namespaces that is made here and joins nothing else."""

import secrets
import shlex
import shutil
import subprocess
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, expect

from tests.web.clicking import aim, click_at, latest
from tests.web.serving import CHROMIUM, Served, chromium, need

LAPTOP, PHONE = "192.0.2.1", "192.0.2.2"


def ip(words):
    return subprocess.run(["ip", *words.split()], check=True, capture_output=True, text=True)


@pytest.fixture(scope="module")
def network():
    """The commands that run a program on the laptop, and on the phone."""
    if not shutil.which("ip"):
        pytest.skip("network namespaces need Linux, and iproute2's ip on PATH")
    laptop, phone = (f"petard-{secrets.token_hex(4)}" for _ in range(2))
    with ExitStack() as made:
        try:
            for name in laptop, phone:
                ip(f"netns add {name}")
                made.callback(ip, f"netns delete {name}")
            ip(f"-n {laptop} link add wire type veth peer name wire netns {phone}")
        except subprocess.CalledProcessError as error:
            pytest.skip(f"network namespaces cannot be made here: {error.stderr.strip()}")
        # Chromium drops its requests when the network changes. So the wire gets no IPv6 address,
        # which would come a second or two late, and is up before the browser starts.
        deadline = time.monotonic() + 10
        for name, address in (laptop, LAPTOP), (phone, PHONE):
            ip(f"-n {name} address add {address}/24 dev wire")
            ip(f"-n {name} link set wire addrgenmode none")
            ip(f"-n {name} link set wire up")
            ip(f"-n {name} link set lo up")
        while any("state UP" not in ip(f"-n {n} link show wire").stdout for n in (laptop, phone)):
            assert time.monotonic() < deadline, "the wire did not come up"
        yield [["ip", "netns", "exec", name] for name in (laptop, phone)]


@pytest.fixture(scope="module")
def phone(network, tmp_path_factory):
    """A browser at the far end of the wire."""
    need(CHROMIUM, "chromium")
    script = tmp_path_factory.mktemp("phone") / "chromium"
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*network[1], CHROMIUM])} "$@"\n')
    script.chmod(0o700)
    expect.set_options(timeout=20_000)
    with chromium(script) as browser:
        yield browser


def test_another_device_can_watch_and_play(network, phone, tmp_path):
    with Served(tmp_path, "--demo", "--lan", within=network[0]) as served:
        assert served.players_link.startswith(f"http://{LAPTOP}:{served.port}/")
        players, gm = phone.new_page(), phone.new_page()
        assert players.goto(served.players_link.partition("?")[0]).status == 401
        players.goto(served.players_link)
        gm_link = served.gm_link.replace("127.0.0.1", LAPTOP)
        assert players.evaluate("url => fetch(url).then((r) => r.status)", "/api/tables") == 401

        # Browsers keep some of their features from a page that comes over plain HTTP.
        gm.goto(gm_link)
        assert not gm.evaluate("isSecureContext")
        gm.wait_for_selector("[data-link=live]")
        aim(gm, "ballista")
        click_at(gm, 82.5, 47.5)
        gm.click("#roll")
        expect(latest(gm)).to_contain_text("Ballista on Sella")
        expect(players.locator(".happened")).to_contain_text("Sella")


def test_without_lan_another_device_cannot_connect(network, phone, tmp_path):
    with (
        Served(tmp_path, "--demo", within=network[0]) as served,
        pytest.raises(Error, match="ERR_CONNECTION_REFUSED"),
    ):
        phone.new_page().goto(served.players_link.replace("127.0.0.1", LAPTOP))
