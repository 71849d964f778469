"""The GM's routes: the start page, a table's screen, and what that screen fetches."""

import segno
from anyio import to_thread
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from petard.formats.options import LARGEST_FILE, MapOptions
from petard.games import GAMES
from petard.parsing.values import fields, read
from petard.scene.scene import Scene
from petard.scene.storeys import map_of, storeys_of
from petard.web.pages import aim_preview, forms
from petard.web.pages.panels import PANELS
from petard.web.screens import tiles
from petard.web.screens.own_sheet import Switches
from petard.web.server.catalog import OpenTable
from petard.web.server.guard import still_allowed
from petard.web.server.replies import NotFound, body_of, find_or_404, json_response, tile_response
from petard.web.server.site import open_table_of, site_of
from petard.web.templating import html, macros, page


def start(request: Request) -> Response:
    """Return the start page."""
    catalog = site_of(request).catalog
    tables = catalog.listing()
    return page(
        "start",
        tables=tables,
        has_demo=any(each.id == "siege" for each in tables),
        deleted=catalog.listing(deleted=True),
        folder=catalog.folder,
        trash=catalog.trash,
        options=forms.controls(MapOptions, Scene(), exclude=["pick"]),
        games=GAMES,
        largest=LARGEST_FILE,
    )


async def screen(request: Request) -> Response:
    """Return the GM's page for a table. Its contents arrive through `events`."""
    opened = await open_table_of(request)
    await to_thread.run_sync(site_of(request).admit_waiting_players, opened)
    # The link id lets the browser tell this import from an earlier one that had the same name.
    imported = await to_thread.run_sync(opened.table.file, "original")
    return page("gm", id=opened.id, imported=opened.link_id if imported else "")


async def events(request: Request) -> Response:
    """Return the stream that keeps the GM's page up to date."""
    opened = await open_table_of(request)
    # After a restart, this is the only request that an open page makes.
    await to_thread.run_sync(site_of(request).admit_waiting_players, opened)
    return await opened.gm.stream(still_allowed(request))


async def tile(request: Request) -> Response:
    """Return one tile of a map's picture."""
    opened = await open_table_of(request)

    def cut() -> bytes:
        scene, name = opened.table.scene, request.path_params["name"]
        maps = (map_of(scene, storey) for storey in storeys_of(scene))
        found = next(filter(None, (tiles.whole(map).get(name) for map in maps)), None)
        if not found:
            raise NotFound("there is no such tile.")
        return opened.tiles.image(found)

    return tile_response(await to_thread.run_sync(cut))


async def preview(request: Request) -> Response:
    """Return what an aim would catch, with its odds."""
    opened, given = await open_table_of(request), await body_of(request)
    stage = next((each for each in aim_preview.EFFORTS if each in request.query_params), "full")
    return await site_of(request).priority.run_in_background(
        request,
        lambda progress: json_response(
            aim_preview.preview(opened.table.scene, given, stage, progress)
        ),
    )


async def part(request: Request) -> Response:
    """Return a panel or a dialog for the table as it now stands."""
    opened, given = await open_table_of(request), await body_of(request)
    name = request.path_params["part"]
    if name == "share":
        return await to_thread.run_sync(_share, request, opened, given.get("character"))
    if name in ("welcome", "parties"):
        others = await to_thread.run_sync(site_of(request).catalog.parties, opened.id)
        return HTMLResponse(getattr(macros("entry"), name)(others, opened.table.scene.game))
    draw = find_or_404(name, PANELS, "part")
    return HTMLResponse(await to_thread.run_sync(draw, opened, given))


def _share(request: Request, opened: OpenTable, word: object) -> Response:
    site, phones = site_of(request), opened.phones
    holder = phones.holder_of(read(str, word)) if word else ""
    link = site.personal_link(opened, holder) if holder else site.players_link(opened)
    code = segno.make(link).svg_data_uri(light="#fff", omitsize=True, border=3)
    party = phones.snapshot()[2]
    share = html(
        "share",
        link=link,
        code=code,
        lan=bool(site.lan),
        gm_link=site.gm_link(opened),
        party=party.values(),
        character=party.get(holder),
        switches=phones.switches,
        described=fields(Switches),
    )
    return HTMLResponse(share)


ROUTES = [
    Route("/", start),
    Route("/tables/{table}/", screen),
    Route("/tables/{table}/events", events),
    Route("/tables/{table}/tiles/{name}", tile),
    Route("/tables/{table}/preview", preview, methods=["POST"]),
    Route("/tables/{table}/parts/{part}", part, methods=["POST"]),
]
