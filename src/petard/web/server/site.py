"""The state that all routes share: the tables, the tokens and the links."""

from pathlib import Path

from anyio import to_thread
from starlette.requests import HTTPConnection, Request

from petard.web.server.catalog import OpenTable, TableCatalog
from petard.web.server.priority import Priority
from petard.web.server.rates import RateLimit
from petard.web.server.tokens import GM, TokenStore


class Site:
    def __init__(
        self, folder: Path, port: int, lan: str | None = None, origins: tuple[str, ...] = ()
    ) -> None:
        """`lan` is this machine's address on the network, if the network may connect."""
        self.port, self.lan, self.origins = port, lan, origins
        self.priority = Priority()
        self.tokens = TokenStore(folder / "links")
        self.catalog = TableCatalog(folder / "tables", self.priority)
        self.get_limit, self.post_limit = RateLimit(120, per_second=10), RateLimit(20, per_second=4)
        """How fast each players' link may call."""
        self._lobby = ""

    def gm_link(self, opened: OpenTable | None = None) -> str:
        """Return the GM's link to a table, or to the start page."""
        path = opened.url if opened else "/"
        return f"http://127.0.0.1:{self.port}{path}?token={self.tokens.token(GM)}"

    def players_link(self, opened: OpenTable | None) -> str:
        """Return the players' link. With no table, it waits for the first that the GM opens."""
        if opened is None:
            self._lobby = self.tokens.free_lobby()
        path = (
            self._players_path(opened.link_id, opened.table.path)
            if opened
            else self._players_path(self._lobby)
        )
        return self._players_url(path)

    def personal_link(self, opened: OpenTable, holder: str) -> str:
        """Return the link for one character's player."""
        return self._players_url(self._players_path(holder, opened.table.path, opened.link_id))

    def admit_waiting_players(self, opened: OpenTable) -> None:
        """Send anyone who has the waiting link on to this table."""
        self.tokens.redirect_lobby(
            self._lobby, lambda: self._players_path(opened.link_id, opened.table.path)
        )

    def _players_path(self, holder: str, table: Path | None = None, table_link_id: str = "") -> str:
        return f"/play/{holder}/?token={self.tokens.token(holder, table, table_link_id)}"

    def _players_url(self, path: str) -> str:
        return f"http://{self.lan or '127.0.0.1'}:{self.port}{path}"


def site_of(request: HTTPConnection) -> Site:
    """Return the site that a request came to."""
    site: Site = request.app.state.site
    return site


async def open_table_of(request: Request) -> OpenTable:
    """Return the table that a request's path names."""
    return await to_thread.run_sync(site_of(request).catalog.open, request.path_params["table"])
