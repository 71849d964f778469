"""What every route needs: the tables, the keys, and reading and writing JSON."""

from pathlib import Path
from typing import Any

import msgspec
from anyio import to_thread
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from petard.parsing.refusals import Refused
from petard.web.keys import GM, Keys
from petard.web.priority import Priority
from petard.web.render import encoded
from petard.web.shelf import Session, Shelf


class Site:
    def __init__(
        self, folder: Path, port: int, lan: str | None = None, origins: tuple[str, ...] = ()
    ) -> None:
        """`lan` is this machine's address on the network, if the network may connect."""
        self.port, self.lan, self.origins = port, lan, origins
        self.priority = Priority()
        self.keys = Keys(folder / "links")
        self.shelf = Shelf(folder / "tables", self.priority)
        self._lobby = ""

    def gm_link(self, session: Session | None = None) -> str:
        path = session.url if session else "/"
        return f"http://127.0.0.1:{self.port}{path}?token={self.keys.token(GM)}"

    def players_link(self, session: Session | None) -> str:
        """With no table, a link that waits for the first one that the GM opens."""
        if session is None:
            self._lobby = self.keys.free_lobby()
        path = (
            self._way_in(session.seat, session.table.path) if session else self._way_in(self._lobby)
        )
        return f"http://{self.lan or '127.0.0.1'}:{self.port}{path}"

    def admit_the_waiting(self, session: Session) -> None:
        self.keys.lead(self._lobby, lambda: self._way_in(session.seat, session.table.path))

    def _way_in(self, seat: str, table: Path | None = None) -> str:
        return f"/play/{seat}/?token={self.keys.token(seat, table)}"


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


async def session_of(request: Request) -> Session:
    return await to_thread.run_sync(site_of(request).shelf.open, request.path_params["table"])


async def body_of(request: Request) -> dict[str, Any]:
    """A JSON object. An empty body is an empty one."""
    try:
        return msgspec.json.decode(await request.body() or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise Refused(f"the body must be a JSON object ({error}).") from None


def json(value: object, status: int = 200) -> Response:
    return Response(encoded(value), status, media_type="application/json")
