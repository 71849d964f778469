"""Starts the server, and gives the links to it."""

import asyncio
import contextlib
import errno
import gc
import ipaddress
import logging
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
import uvicorn

from petard.demo import Demo
from petard.parsing.messages import Advice, Key, Message
from petard.parsing.refusals import Refused
from petard.parsing.words import quoted
from petard.web.app import application
from petard.web.server.catalog import data_folder
from petard.web.server.site import Site

LOOPBACK, ALL_INTERFACES = "127.0.0.1", "0.0.0.0"
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Server:
    """A server that has its port and its links, and answers requests once `run` is called."""

    def __init__(
        self,
        file: Path | None = None,
        *,
        demo: Demo | None = None,
        port: int = 0,
        lan: bool = False,
        renew: bool = False,
        origins: tuple[str, ...] = (),
    ) -> None:
        origins = tuple(map(_origin, origins))
        addresses = lan_addresses() if lan else []
        address, self._other_addresses = next(iter(addresses), None), addresses[1:]
        self._listener = listen(ALL_INTERFACES if lan else LOOPBACK, port)
        self.site = Site(data_folder(), self._listener.getsockname()[1], address, origins)
        catalog = self.site.catalog
        try:
            self.table = catalog.add(file) if file else catalog.demo(demo) if demo else None
            if renew:
                self.site.tokens.forget_all()
            self.gm_link = self.site.gm_link(self.table)
            self.players_link = self.site.players_link(self.table)
        except Refused:
            self._listener.close()
            raise

    def announcement(self) -> list[str]:
        """Return the lines to print at the start: the links, and advice on connecting."""
        lines = [f"GM: {self.gm_link}", f"Players: {self.players_link}"]
        if not self.table:
            lines.append(
                "The players' link shows the first table that you open. For any other, see Share."
            )
        if not self.site.lan:
            lines.append(
                Message("Only this computer can connect. For phones or a TV, add ", Key("lan"), ".")
            )
        if others := self._other_addresses:
            lines.append(f"If phones cannot connect, try {' or '.join(others)} instead.")
        return lines

    def run(self, open_browser: bool = False) -> None:
        """Answer requests until the user presses Ctrl+C."""
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[self.gm_link], daemon=True).start()
        # By default, a thread that is busy with odds could delay each step of a request by 5 ms.
        sys.setswitchinterval(0.0005)
        # Collecting garbage in a large scene delays a reply by 50 ms, and frees nothing.
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)
        config = uvicorn.Config(
            application(self.site),
            log_level="error",
            access_log=False,
            server_header=False,
            date_header=False,
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=120,
            timeout_graceful_shutdown=3,
        )
        # Ctrl+C ends the worker processes too, and asyncio would log a warning for each.
        logging.getLogger("asyncio").setLevel(logging.ERROR)
        # The default event loop on Windows stops listening for good if a phone drops its
        # connection at the moment that it is accepted.
        runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
        with contextlib.suppress(KeyboardInterrupt), runner:
            runner.run(uvicorn.Server(config).serve([self._listener]))


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket, or refuse the port."""
    try:
        _check_unused(port)
        listener = socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(
                f"port {port} is in use, perhaps by another ",
                Advice("server", "Petard server"),
                ". Stop that, or add ",
                Key("port", port % 65535 + 1),
                ".",
            ) from None
        raise Refused(
            f"port {port} cannot be used. Choose another with ", Key("port"), "."
        ) from None
    # asyncio does not set this on a socket made here. Without it, a reply takes 40 ms longer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_unused(port: int) -> None:
    """Raise OSError if a server has this port, whether or not the network can connect to it.

    Windows and macOS would let one of each kind share it, and send the GM to the wrong one.
    """
    for host in LOOPBACK, ALL_INTERFACES:
        with socket.socket() as probe:
            # On Windows, this option would take the port from a running server.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
            probe.bind((host, port))


def lan_addresses() -> list[str]:
    """Return this machine's addresses, with the one most likely to be on a home network first."""
    found = {
        each.ip
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
        and not ipaddress.ip_address(each.ip).is_loopback
        and not ipaddress.ip_address(each.ip).is_link_local
    }
    if not found:
        raise Refused("this computer is on no network. Connect it, or leave out ", Key("lan"), ".")
    # An address that ends in .1 is usually on a virtual machine's network, not the router's.
    return sorted(
        found,
        key=lambda ip: (ip.endswith(".1"), not ip.startswith("192.168."), ip[:3] != "10.", ip),
    )


def _origin(url: str) -> str:
    """Return a URL's origin, as a browser would send it.

    >>> _origin("http://Localhost:30000/game")
    'http://localhost:30000'
    >>> _origin("https://vtt.example:443")  # A browser leaves out the default port.
    'https://vtt.example'
    """
    with contextlib.suppress(ValueError):
        parts = urlsplit(url.lower())
        if parts.scheme in _DEFAULT_PORTS and (host := parts.hostname):
            host = f"[{host}]" if ":" in host else host.encode("idna").decode()
            port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{host}{port}"
    raise Refused(f"{quoted(url)} is not like http://localhost:30000.", path=(Key("origins"),))
