"""The web table, timed in Chromium against a real server: python -m benchmarks.web

Twenty players are connected throughout: one is a page in Chromium, and the rest read the stream.
A page's time runs from the pointer's event until the frame after the change has been laid out.
"""

import selectors
import socket
import sys
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx2

from benchmarks.measure import heading, row, seconds
from tests.maps.builders import encoded, uvtt, warren
from tests.web.serving import Served, chromium, on_screen, token_in

PLAYERS = 20
SHOTS = 20
"""On each table. For steadier figures, give more: python -m benchmarks.web 60"""
PAUSE = 0.25
"""Seconds in which this script keeps off the processor that it is timing."""
BOULDER = {"demolition": 30, "damage": "3d10", "type": "bludgeoning", "area": "30 ft diameter"}
SLOW_QUESTION = {"damage": "10d10 LSD", "layers": ["20..60 LSR", "80 LSR", "200 TSR"], "hits": 40}

STOPWATCH = """selector => {
    window.drawn = [];
    const start = performance.timeOrigin;
    for (const type of ["pointermove", "click"]) {
        addEventListener(type, (event) => (window.began = start + event.timeStamp), true);
    }
    const note = () => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => (drawn.push(start + performance.now()), window.wake?.());
        channel.port2.postMessage(0);
    });
    window.watcher?.disconnect();
    window.watcher = new MutationObserver(note);
    watcher.observe(document.querySelector(selector), { childList: true });
}"""
DRAWN = """async count => {
    while (drawn.length < count) await new Promise((resolve) => (window.wake = resolve));
    return [window.began, ...drawn.splice(0)];
}"""


class Crowd(threading.Thread):
    """Players who only read, and note when each change reaches them."""

    def __init__(self, table, count):
        super().__init__(daemon=True)
        self.sockets, self.heard, self.over = selectors.DefaultSelector(), [], False
        link = urlsplit(table.players_link)
        for _ in range(count):
            line = socket.create_connection((link.hostname, link.port))
            key = f"Authorization: Bearer {token_in(table.players_link)}"
            line.sendall(
                f"GET {link.path}events HTTP/1.1\r\nHost: localhost\r\n{key}\r\n\r\n".encode()
            )
            self.sockets.register(line, selectors.EVENT_READ)
        self.start()

    def run(self):
        while not self.over:
            for ready, _ in self.sockets.select(0.1):
                if b"event: changes" in (data := ready.fileobj.recv(1 << 22)):
                    self.heard.append((time.time(), len(data)))

    def close(self):
        self.over = True
        self.join()
        for each in self.sockets.get_map().values():
            each.fileobj.close()


def dungeon(served, rooms_across):
    strokes, size = warren(rooms_across)
    table = served.table(file=("warren.dd2vtt", encoded(uvtt(strokes, size))))
    view = table.view()
    table.do("reveal", names=list(view["zones"]))
    table.do("create", kind="attack", name="trebuchet", values=BOULDER)
    for number in range(8):
        values = {"side": "party", "threshold": 4, "at": [52.5 + 10 * number, 52.5]}
        table.do("create", kind="creature", name=f"hero-{number}", values=values)
    return table


@contextmanager
def slow_odds(served):
    over = threading.Event()

    def ask():
        with served.client(token_in(served.gm_link)) as client:
            while not over.is_set():
                with suppress(httpx2.TimeoutException):
                    client.post("/api/odds/penetrate", json=SLOW_QUESTION, timeout=5)

    asker = threading.Thread(target=ask)
    asker.start()
    yield
    over.set()
    asker.join()


class Stand:
    """One table with its screens open, and the times taken on it."""

    def __init__(self, stack, browser, table):
        self.table, self.times = table, defaultdict(list)
        links = table.gm_link, table.players_link
        self.gm, self.player = (self.open(stack, browser, link) for link in links)
        self.crowd = Crowd(table, PLAYERS - 1)
        stack.callback(self.crowd.close)

    def open(self, stack, browser, link):
        window = stack.enter_context(browser.new_context(viewport={"width": 1440, "height": 860}))
        page, start = window.new_page(), time.perf_counter()
        page.goto(link)
        page.wait_for_selector("[data-link=live]")
        self.times["load"].append(time.perf_counter() - start)
        time.sleep(2)
        return page

    def shoot(self, place, busy=False):
        gm, times = self.gm, defaultdict(list) if busy else self.times
        gm.keyboard.press("1")
        gm.wait_for_selector("#aim")
        gm.evaluate(STOPWATCH, "#caught")
        spot = on_screen(gm, *place)
        time.sleep(PAUSE)
        gm.mouse.move(*spot)
        time.sleep(PAUSE)
        began, glanced, stared, *_ = gm.evaluate(DRAWN, 2)
        times["aim"].append((glanced - began) / 1000)
        times["rest"].append((stared - began) / 1000)

        gm.evaluate(STOPWATCH, "[data-layer=log]")
        self.player.evaluate(STOPWATCH, "[data-layer=news]")
        heard = self.crowd.heard
        heard.clear()
        if gm.locator("[data-target]").count():  # The first click only holds the aim.
            gm.mouse.click(*spot)
            gm.wait_for_selector("#aim.ready")
            time.sleep(PAUSE)
        gm.mouse.click(*spot)
        time.sleep(PAUSE)
        began, told, *_ = gm.evaluate(DRAWN, 1)
        if heard:  # Some shots change nothing that the players can see.
            seen = self.player.evaluate(DRAWN, 1)[1]
            assert len(heard) == PLAYERS - 1
            sent = 1000 * max(when for when, _ in heard)
            self.times["busy" if busy else "click"].append((max(told, seen, sent) - began) / 1000)
            times["sent"].append((sent - began) / 1000)
            times["bytes"].append(heard[0][1])
        self.undo()

    def call(self, place):
        for name, path in ("preview", "/preview"), ("attack", "/actions/attack"):
            start = time.perf_counter()
            self.table.post(path, attack="trebuchet", at=place).raise_for_status()
            self.times[name].append(time.perf_counter() - start)
        time.sleep(PAUSE / 2)
        self.undo()

    def undo(self):
        self.table.post("/undo").raise_for_status()
        time.sleep(PAUSE)


def measure(shots):
    """The two tables take turns, so that whatever else the machine does falls on both."""
    chance = Random(1)
    on_a_wall = [(chance.uniform(48, 52), chance.uniform(28, 37)) for _ in range(shots)]
    anywhere = [(chance.uniform(40, 520), chance.uniform(40, 500)) for _ in range(shots)]
    with ExitStack() as stack:
        served = stack.enter_context(Served(Path(stack.enter_context(TemporaryDirectory()))))
        browser = stack.enter_context(chromium())
        stands = [Stand(stack, browser, each) for each in (served.table(), dungeon(served, 28))]
        turns = [
            turn
            for places in zip(on_a_wall, anywhere, strict=True)
            for turn in zip(stands, places, strict=True)
        ]
        for stand, place in turns:
            stand.shoot(place)
            stand.call(place)
        with slow_odds(served):
            for stand, place in turns[: shots // 2]:
                stand.shoot(place, busy=True)
        return {len(stand.table.view()["structures"]): stand.times for stand in stands}


def slowest(times):
    return quantiles(times, n=20, method="inclusive")[-1]


def main(shots=SHOTS):
    (few, small), (many, large) = measure(shots).items()
    sizes = f"The siege, {few} sections", f"{many:,} sections"
    heading("Median / 95th percentile", *sizes, "Ratio at the 95th")
    for name, label in {
        "aim": "Pointer move to template and structures' odds",
        "rest": "Pointer move to all odds, with the wait for it to rest",
        "sent": "Click to the result reaching the last player",
        "click": "Click to the result drawn on every screen",
        "busy": "The same while a slow question is worked out",
        "preview": "API: preview with all odds",
        "attack": "API: attack, saved",
    }.items():
        both = small[name], large[name]
        cells = [f"{seconds(median(each))} / {seconds(slowest(each))}" for each in both]
        row(label, *cells, f"{slowest(both[1]) / slowest(both[0]):.1f}×")
    sent = (f"{median(each['bytes']):,.0f}" for each in (small, large))
    row("Bytes to a player for one attack, median", *sent, "")
    row("First load of the GM's page, once", *(seconds(t["load"][0]) for t in (small, large)), "")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
