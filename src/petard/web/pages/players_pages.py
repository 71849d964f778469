"""The players' routes. They only read, and a players' token opens one table."""

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from petard.table import players_view
from petard.web.server.catalog import OpenTable
from petard.web.server.guard import still_allowed
from petard.web.server.replies import NotFound, json_response, tile_response
from petard.web.server.site import site_of
from petard.web.templating import page


def _players_table(request: Request) -> OpenTable:
    site, seat = site_of(request), request.path_params["seat"]
    key = site.tokens.find(seat)
    opened = key and site.catalog.by_seat(seat, key.table)
    if not opened:
        raise NotFound("this server does not have that table.")
    return opened


def screen(request: Request) -> Response:
    key = site_of(request).tokens.find(request.path_params["seat"])
    if key and not key.table:
        return RedirectResponse(key.onward, 303) if key.onward else page("waiting")
    _players_table(request)
    return page("players")


async def events(request: Request) -> Response:
    opened = await to_thread.run_sync(_players_table, request)
    return await opened.players.stream(still_allowed(request))


def view(request: Request) -> Response:
    table = _players_table(request).table
    return json_response({"view": players_view(table.scene), "news": table.news(100)})


def tile(request: Request) -> Response:
    opened = _players_table(request)
    found = opened.players_screen.tile(request.path_params["name"])
    if found is None:
        raise NotFound("there is no such tile.")
    return tile_response(opened.tiles.image(found))


ROUTES = [
    Route("/play/{seat}/", screen),
    Route("/play/{seat}/events", events),
    Route("/play/{seat}/view", view),
    Route("/play/{seat}/tiles/{name}", tile),
]
