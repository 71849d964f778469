"""What the players' links can read. Each opens one table, and a personal link adds one sheet."""

from typing import NamedTuple

from anyio import to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from petard.scene.scene import Scene
from petard.web.pages import forms
from petard.web.screens.own_sheet import PLAYER_ACTIONS, own_sheet
from petard.web.server.catalog import OpenTable
from petard.web.server.guard import still_allowed
from petard.web.server.replies import NotFound, json_response, tile_response
from petard.web.server.site import site_of
from petard.web.templating import page


class Visitor(NamedTuple):
    opened: OpenTable
    holder: str = ""
    """The id in a personal link. The table's own link has none."""


def visitor_of(request: Request) -> Visitor:
    """Return a link's table and holder, or refuse it if its table or character has gone."""
    site, holder = site_of(request), request.path_params["holder"]
    key = site.tokens.find(holder)
    opened = key and site.catalog.by_link_id(key.table_link_id or holder, key.table)
    if not (key and opened):
        raise NotFound("this server does not have that table.")
    if not key.table_link_id:
        return Visitor(opened)
    if holder not in opened.phones.snapshot()[2]:
        raise HTTPException(401, "this character is no longer in the party")
    return Visitor(opened, holder)


def screen(request: Request) -> Response:
    """Return the page for a link: the waiting page, the shared screen or a personal one."""
    key = site_of(request).tokens.find(request.path_params["holder"])
    if key and not key.table:
        return RedirectResponse(key.onward, 303) if key.onward else page("waiting")
    if not visitor_of(request).holder:
        return page("players")
    inputs = {
        key: [each for each in forms.controls(action.kind, Scene()) if each.name in action.keys]
        for key, action in PLAYER_ACTIONS.items()
        if action.keys and key != "move"
    }
    return page("personal", actions=PLAYER_ACTIONS, inputs=inputs)


async def events(request: Request) -> Response:
    """Return the stream that keeps a player's page up to date."""
    (opened, holder), valid = await to_thread.run_sync(visitor_of, request), still_allowed(request)
    if not holder:
        return await opened.players.stream(valid)
    opened.phones.mark_connected(holder)
    return await opened.players.stream(
        lambda: valid() and opened.phones.mark_connected(holder), holder
    )


def view(request: Request) -> Response:
    """Return what a link may know, as JSON."""
    opened, holder = visitor_of(request)
    table, phones = opened.table, opened.phones
    seen: dict[str, object] = {
        "view": opened.players_screen.view(table.scene),
        "news": table.news(100),
    }
    if holder:
        _, scene, names = phones.snapshot()
        phones.mark_connected(holder)
        sheet = own_sheet(table, scene, names.get(holder, ""), phones.switches)
        asked = phones.question_for(holder)
        seen["you"], seen["may"] = (sheet.name, sheet.may) if sheet else (None, ())
        seen["roll"] = asked and {
            "number": asked.number,
            "dice": asked.ask.dice,
            "what": asked.ask.what,
        }
    return json_response(seen)


def tile(request: Request) -> Response:
    """Return one tile of the map's picture, with the unrevealed rooms blacked out."""
    opened = visitor_of(request).opened
    found = opened.players_screen.tile(request.path_params["name"])
    if found is None:
        raise NotFound("there is no such tile.")
    return tile_response(opened.tiles.image(found))


ROUTES = [
    Route("/play/{holder}/", screen),
    Route("/play/{holder}/events", events),
    Route("/play/{holder}/view", view),
    Route("/play/{holder}/tiles/{name}", tile),
]
