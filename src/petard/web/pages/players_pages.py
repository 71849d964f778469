"""What the players' links can read. Each opens one table, and a personal link adds one sheet."""

from typing import NamedTuple

from anyio import to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from petard.scene.scene import Scene
from petard.web.pages import forms
from petard.web.screens.own_sheet import DEEDS, own_sheet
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
    """Return whom a link stands for, or refuse one whose table or character has gone."""
    site, holder = site_of(request), request.path_params["seat"]
    key = site.tokens.find(holder)
    opened = key and site.catalog.by_seat(key.seat or holder, key.table)
    if not (key and opened):
        raise NotFound("this server does not have that table.")
    if not key.seat:
        return Visitor(opened)
    if holder not in opened.phones.snapshot()[2]:
        raise HTTPException(401, "this character is no longer in the party")
    return Visitor(opened, holder)


def screen(request: Request) -> Response:
    key = site_of(request).tokens.find(request.path_params["seat"])
    if key and not key.table:
        return RedirectResponse(key.onward, 303) if key.onward else page("waiting")
    if not visitor_of(request).holder:
        return page("players")
    inputs = {
        key: [each for each in forms.controls(deed.kind, Scene()) if each.name in deed.keys]
        for key, deed in DEEDS.items()
        if deed.keys and key != "move"
    }
    return page("personal", deeds=DEEDS, inputs=inputs)


async def events(request: Request) -> Response:
    (opened, holder), valid = await to_thread.run_sync(visitor_of, request), still_allowed(request)
    if not holder:
        return await opened.players.stream(valid)
    opened.phones.hear_from(holder)
    return await opened.players.stream(lambda: valid() and opened.phones.hear_from(holder), holder)


def view(request: Request) -> Response:
    opened, holder = visitor_of(request)
    table, phones = opened.table, opened.phones
    seen: dict[str, object] = {
        "view": opened.players_screen.view(table.scene),
        "news": table.news(100),
    }
    if holder:
        _, scene, names = phones.snapshot()
        phones.hear_from(holder)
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
    opened = visitor_of(request).opened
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
