"""The GM's pages, and the panels and forms that their screen asks for."""

from collections.abc import Callable, Mapping
from typing import Any

import segno
from anyio import to_thread
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from petard.formats.options import LARGEST_FILE, MapOptions
from petard.parsing.values import Round, fields, read
from petard.parsing.words import fold
from petard.scene import attacks
from petard.scene.actions import ACTIONS, GROUPS, Attack, Draw, Material
from petard.scene.actions.editing import anything
from petard.scene.scene import KINDS, Kind, Scene
from petard.views.gm import view_of
from petard.web.pages import aim_preview, forms
from petard.web.screens.offers import offers
from petard.web.server.catalog import DEMO, OpenTable
from petard.web.server.guard import still_allowed
from petard.web.server.replies import NotFound, body_of, json_response, named, tile_response
from petard.web.server.site import open_table_of, site_of
from petard.web.templating import html, macros, page
from petard.web.wording import help_of

Given = Mapping[str, Any]

MOST_FOUND = 30
OLDER_ENTRIES = 100


def start(request: Request) -> Response:
    catalog = site_of(request).catalog
    tables = catalog.listing()
    return page(
        "start",
        tables=tables,
        has_demo=any(each.id == DEMO for each in tables),
        folder=catalog.folder,
        options=forms.controls(MapOptions, Scene()),
        largest=LARGEST_FILE,
    )


async def screen(request: Request) -> Response:
    session = await open_table_of(request)
    await to_thread.run_sync(site_of(request).admit_the_waiting, session)
    return page("gm", id=session.id)


async def events(request: Request) -> Response:
    return await (await open_table_of(request)).gm.stream(still_allowed(request))


async def tile(request: Request) -> Response:
    session = await open_table_of(request)

    def cut() -> bytes:
        map = session.table.scene.map
        found = map and session.tiles.whole(map.size, map.grid).get(request.path_params["name"])
        if not found:
            raise NotFound("there is no such tile.")
        return session.tiles.image(found)

    return tile_response(await to_thread.run_sync(cut))


async def preview(request: Request) -> Response:
    session, given = await open_table_of(request), await body_of(request)
    quick = "quick" in request.query_params
    return await site_of(request).priority.last(
        request,
        lambda progress: json_response(
            aim_preview.preview(session.table.scene, given, quick, progress)
        ),
    )


async def part(request: Request) -> Response:
    """A panel or a dialog, for the table as it now stands."""
    session, given = await open_table_of(request), await body_of(request)
    name = request.path_params["part"]
    if name == "share":
        return await to_thread.run_sync(_share, request, session)
    draw = named(name, _PARTS, "part")
    return HTMLResponse(await to_thread.run_sync(draw, session, given))


def _thing(scene: Scene, given: Given) -> tuple[Kind, str]:
    kind = read(Kind, given.get("kind"))
    return kind, scene.name(read(str, given.get("name")), kind)


def _spelling(scene: Scene, kind: Kind, name: str) -> str:
    """The word for a thing in actions that take anything, where an attack may share its name."""
    return name if anything(scene, name)[0] == (kind, name) else f"attack:{name}"


def _inspect(session: OpenTable, given: Given) -> str:
    scene = session.table.scene
    kind, name = _thing(scene, given)
    view = view_of(scene, kind, name)
    if kind == "creature":
        view |= {"party": scene.creatures[name].hero, "health": scene.creatures[name].health}
    return html(
        "inspect",
        scene=scene,
        kind=kind,
        name=name,
        word=_spelling(scene, kind, name),
        view=view,
        offers=offers(scene, kind, name),
    )


def _aim(session: OpenTable, given: Given) -> str:
    scene = session.table.scene
    name = scene.name(read(str, given["attack"]), "attack") if given.get("attack") else None
    view = view_of(scene, "attack", name) if name else {}
    changes = [forms.control(f, scene, view.get(key)) for key, f in fields(attacks.Attack).items()]
    hand = {key: forms.control(fields(Attack)[key], scene) for key in aim_preview.AIMING_FIELDS}
    return str(macros("aim").panel(scene, name, view, changes, hand))


def _tool(session: OpenTable, given: Given) -> str:
    scene, tool = session.table.scene, read(str, given.get("tool"))
    kind, wanted = (Material, ["material", "only"]) if tool == "paint" else (Draw, ["material"])
    wanted += ["secret"] * (tool == "door")
    controls = [forms.control(fields(kind)[name], scene) for name in wanted if tool != "divider"]
    return str(macros("dialogs").tool(tool, controls))


def _action(session: OpenTable, given: Given) -> str:
    kind = named(read(str, given.get("action")), ACTIONS, "action")
    fixed = read(dict[str, Any], given.get("with", {}))
    controls = forms.controls(kind, session.table.scene, but=fixed)
    subject = forms.typed(next(iter(fixed.values()), ""))
    return str(macros("dialogs").action(kind.__name__, subject, help_of(kind), fixed, controls))


def _overrule(session: OpenTable, given: Given) -> str:
    scene = session.table.scene
    kind, name = _thing(scene, given)
    controls = forms.overruling(scene, kind, name)
    return str(macros("dialogs").overrule(kind, name, _spelling(scene, kind, name), controls))


def _create(session: OpenTable, given: Given) -> str:
    scene, kind = session.table.scene, read(Kind, given.get("kind"))
    bodies, shared = forms.creating(scene, kind)
    usual = forms.usual_body(scene, kind) or next(iter(bodies), None)
    return str(macros("dialogs").create(kind, bodies, usual, shared, bool(scene.map)))


def _rules(session: OpenTable, _: Given) -> str:
    scene = session.table.scene
    return str(macros("dialogs").rules(forms.setting_tables(scene)))


def _scene(session: OpenTable, _: Given) -> str:
    return str(macros("dialogs").scene(session.table.scene))


def _find(session: OpenTable, given: Given) -> str:
    scene, word = session.table.scene, fold(read(str, given.get("text", "")))
    found = [
        (kind, name) for kind in KINDS[::-1] for name in scene.things(kind) if word in fold(name)
    ]
    found.sort(key=lambda each: fold(each[1]) != word)
    actions = {
        group: [(k.__name__, help_of(k)[0]) for k in kinds if word in k.__name__.lower()]
        for group, kinds in GROUPS.items()
    }
    return str(macros("dialogs").found(found[:MOST_FOUND] if word else [], actions))


def _older(session: OpenTable, given: Given) -> str:
    entries = session.table.log(OLDER_ENTRIES, read(Round, given.get("before")))
    return str(macros("dialogs").older(entries[::-1]))


def _share(request: Request, session: OpenTable) -> Response:
    site = site_of(request)
    link = site.players_link(session)
    code = segno.make(link).svg_data_uri(light="#fff", omitsize=True, border=3)
    return HTMLResponse(macros("dialogs").share(link, code, bool(site.lan), site.gm_link(session)))


_PARTS: dict[str, Callable[[OpenTable, Given], str]] = {
    "inspect": _inspect,
    "aim": _aim,
    "tool": _tool,
    "action": _action,
    "overrule": _overrule,
    "create": _create,
    "rules": _rules,
    "scene": _scene,
    "find": _find,
    "older": _older,
}

ROUTES = [
    Route("/", start),
    Route("/tables/{table}/", screen),
    Route("/tables/{table}/events", events),
    Route("/tables/{table}/tiles/{name}", tile),
    Route("/tables/{table}/preview", preview, methods=["POST"]),
    Route("/tables/{table}/parts/{part}", part, methods=["POST"]),
]
