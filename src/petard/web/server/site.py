"""What every route needs: the tables, the keys, and reading and writing JSON."""

from pathlib import Path

from anyio import to_thread
from starlette.requests import HTTPConnection, Request

from petard.web.server.catalog import OpenTable, TableCatalog
from petard.web.server.priority import Priority
from petard.web.server.tokens import GM, TokenStore


class Site:
    def __init__(
        self, folder: Path, port: int, lan: str | None = None, origins: tuple[str, ...] = ()
    ) -> None:
        """`lan` is this machine's address on the network, if the network may connect."""
        self.port, self.lan, self.origins = port, lan, origins
        self.priority = Priority()
        self.keys = TokenStore(folder / "links")
        self.catalog = TableCatalog(folder / "tables", self.priority)
        self._lobby = ""

    def gm_link(self, session: OpenTable | None = None) -> str:
        path = session.url if session else "/"
        return f"http://127.0.0.1:{self.port}{path}?token={self.keys.token(GM)}"

    def players_link(self, session: OpenTable | None) -> str:
        """With no table, a link that waits for the first one that the GM opens."""
        if session is None:
            self._lobby = self.keys.free_lobby()
        path = (
            self._way_in(session.seat, session.table.path) if session else self._way_in(self._lobby)
        )
        return f"http://{self.lan or '127.0.0.1'}:{self.port}{path}"

    def admit_the_waiting(self, session: OpenTable) -> None:
        self.keys.lead(self._lobby, lambda: self._way_in(session.seat, session.table.path))

    def _way_in(self, seat: str, table: Path | None = None) -> str:
        return f"/play/{seat}/?token={self.keys.token(seat, table)}"


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


async def open_table_of(request: Request) -> OpenTable:
    return await to_thread.run_sync(site_of(request).catalog.open, request.path_params["table"])
