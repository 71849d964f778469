"""The JSON API. The GM's screen makes its changes through it too."""

import io
import mimetypes
import zipfile
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from anyio import to_thread
from msgspec import structs
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from petard.dice import Cup, Dice
from petard.formats import scene as scene_file
from petard.formats.options import LARGEST_FILE, MapOptions
from petard.narration import narrate
from petard.odds import QUESTIONS, simulation
from petard.odds.attacks import attack_odds
from petard.odds.work import Progress
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, keyed, read
from petard.rulings import RULINGS
from petard.scene.actions import ACTIONS, Add, Attack
from petard.scene.document.building import build
from petard.scene.settings import settings
from petard.table import Result, exports, gm_view, players_view, sources
from petard.web.api import odds_jobs
from petard.web.api.payloads import (
    DiceOptions,
    ExportOptions,
    HouseRules,
    Links,
    LogPage,
    MethodOptions,
    NewTable,
    RepeatOptions,
    RetryOptions,
    parts,
)
from petard.web.server.catalog import OpenTable
from petard.web.server.guard import remember
from petard.web.server.replies import body_of, json_response, named
from petard.web.server.site import Site, open_table_of, site_of
from petard.web.server.tokens import GM
from petard.web.wording import wording_for


async def tables(request: Request) -> Response:
    return json_response(await to_thread.run_sync(site_of(request).catalog.listing))


async def create(request: Request) -> Response:
    site = site_of(request)
    if request.headers.get("content-type", "").startswith("multipart/"):
        make = await _uploaded(request)
    else:
        new = read(NewTable, await body_of(request))

        def make() -> OpenTable:
            if new.demo:
                return site.catalog.demo(afresh=True)
            return site.catalog.create(sources.Source(build(new.scene)))

    return json_response(_links(site, await to_thread.run_sync(make)), 201)


async def _uploaded(request: Request) -> Callable[[], OpenTable]:
    async with request.form(max_files=2, max_fields=50) as form:
        uploads = {key: each for key, each in form.items() if isinstance(each, UploadFile)}
        options = read(MapOptions, {key: each for key, each in form.items() if key not in uploads})
        if "file" not in keyed(uploads, ["file", "picture"]).keys() & uploads.keys():
            raise Refused('send the map or the scene in a part called "file".')
        name, data = uploads["file"].filename or "upload", await uploads["file"].read()
        picture = await uploads["picture"].read() if "picture" in uploads else None
    return lambda: site_of(request).catalog.create(sources.from_bytes(name, data, options, picture))


def _links(site: Site, session: OpenTable) -> Links:
    return Links(session.id, session.url, site.players_link(session))


def _reader(look: Callable[[OpenTable, Request], object]) -> Callable[[Request], Any]:
    async def endpoint(request: Request) -> Response:
        session = await open_table_of(request)
        return await to_thread.run_sync(lambda: json_response(look(session, request)))

    return endpoint


def _view(session: OpenTable, _: Request) -> object:
    revision, scene = session.table.snapshot()
    return {"revision": revision, **gm_view(scene)}


def _log(session: OpenTable, request: Request) -> object:
    page = read(LogPage, dict(request.query_params))
    return [each.worded(wording_for(request)) for each in session.table.log(page.last, page.before)]


async def act(request: Request) -> Response:
    session = await open_table_of(request)
    kind = named(request.path_params["action"], ACTIONS, "action")
    is_file = kind is Add and "toml" in request.headers.get("content-type", "")
    body = dict(request.query_params) if is_file else await body_of(request)
    document = await request.body()

    def do() -> Result:
        file = {"scene": scene_file.parse(document)} if is_file else {}
        action, rolling, once = parts(body | file, kind, DiceOptions, RetryOptions)
        how = structs.asdict(read(DiceOptions, rolling)) | structs.asdict(read(RetryOptions, once))
        return session.table.do(read(kind, action), **how)

    return await _changed(request, session, do)


async def step(way: str, request: Request) -> Response:
    session, once = await open_table_of(request), read(RetryOptions, await body_of(request))
    run = session.table.undo if way == "undo" else session.table.redo
    return await _changed(request, session, partial(run, **structs.asdict(once)))


async def _changed(request: Request, session: OpenTable, change: Callable[[], Result]) -> Response:
    result = await site_of(request).priority.first(partial(session.changed, change))
    session.refresh_soon()
    entry = result.entry.worded(wording_for(request))
    return json_response({**structs.asdict(entry), "decisions": result.decisions})


async def preview(request: Request) -> Response:
    session = await open_table_of(request)
    attack, working = parts(await body_of(request), Attack, MethodOptions)

    def work(progress: Progress) -> Response:
        action, (revision, scene) = read(Attack, attack), session.table.snapshot()
        land = action.resolve_targets(scene)
        method = read(MethodOptions, working).method(progress)
        odds = attack_odds(scene, action, method, land=land)
        return json_response(
            {"revision": revision, "reach": land.reach, "outline": land.outline, **odds.data()}
        )

    return await site_of(request).priority.last(request, work)


async def simulate(request: Request) -> Response:
    session = await open_table_of(request)
    attack, repeating, working = parts(await body_of(request), Attack, RepeatOptions, MethodOptions)
    work = partial(
        simulation.simulate,
        await to_thread.run_sync(lambda: session.table.scene),
        read(Attack, attack) if attack else None,
        **structs.asdict(read(RepeatOptions, repeating)),
        method=read(MethodOptions, working).method(),
        workers=1,
    )
    return await odds_jobs.reply(request, work)


async def export(request: Request) -> Response:
    """A Foundry scene that needs its picture beside it comes as a zip of the two."""
    session, name = await open_table_of(request), request.path_params["name"]
    whose = read(ExportOptions, dict(request.query_params))

    def packed() -> Response:
        files, notes = exports.exported(session.table, read(Name, name), gm=whose.gm, fog=whose.fog)
        (saved, data), *others = files.items()
        if others:
            saved, out = f"{saved.rpartition('.')[0]}.zip", io.BytesIO()
            with zipfile.ZipFile(out, "w") as bundle:
                for each in files.items():
                    bundle.writestr(*each)
            data = out.getvalue()
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(saved, safe='')}",
            "Petard-Notes": quote(" ".join(map(wording_for(request).text, notes))),
        }
        kind = mimetypes.guess_type(saved)[0] or "application/octet-stream"
        return Response(data, headers=headers, media_type=kind)

    return await to_thread.run_sync(packed)


async def renew_players(request: Request) -> Response:
    site, session = site_of(request), await open_table_of(request)
    site.keys.renew(session.seat, session.table.path)
    session.players.disconnect_all()
    return json_response(_links(site, session))


async def renew_gm(request: Request) -> Response:
    token = site_of(request).keys.renew(GM)
    return remember(request, json_response({"token": token}), GM, token)


async def rule(request: Request) -> Response:
    kind = named(request.path_params["ruling"], RULINGS, "ruling")
    given, rolling, house = parts(await body_of(request), kind, DiceOptions, HouseRules)

    def play(_: Progress) -> Response:
        how = read(DiceOptions, rolling)
        # With no table to draw a seed from, each try after a prompt would roll the rest anew.
        if how.ask and how.seed is None:
            raise Refused(Key("ask"), " needs a ", Key("seed"), " here, the same for every try.")
        cup = Cup(how.seed, how.dice, how.ask, how.answers)
        ruled = read(kind, given).play(Dice(cup), read(HouseRules, house).in_force())
        cup.finish()
        return json_response(
            {**ruled.answer, "lines": narrate(ruled.events), "events": ruled.events}
        )

    return await site_of(request).priority.last(request, play)


async def odds(request: Request) -> Response:
    kind = named(request.path_params["question"], QUESTIONS, "question")
    given, working, house = parts(await body_of(request), kind, MethodOptions, HouseRules)
    method = read(MethodOptions, working).method()
    asked = odds_jobs.OddsJob(kind, given, read(HouseRules, house).in_force(), method)
    return await odds_jobs.reply(request, asked.answered)


_TABLE = "/api/tables/{table}"
ROUTES = [
    Route("/api/tables", tables),
    Route("/api/tables", create, methods=["POST"], max_body_size=LARGEST_FILE + 1_000_000),
    Route(_TABLE, _reader(_view)),
    Route(f"{_TABLE}/players", _reader(lambda session, _: players_view(session.table.scene))),
    Route(f"{_TABLE}/rules", _reader(lambda session, _: settings(session.table.scene.rules))),
    Route(f"{_TABLE}/log", _reader(_log)),
    Route(f"{_TABLE}/links", _reader(lambda session, request: _links(site_of(request), session))),
    Route(f"{_TABLE}/links/renew", renew_players, methods=["POST"]),
    Route(f"{_TABLE}/actions/{{action}}", act, methods=["POST"]),
    Route(f"{_TABLE}/undo", partial(step, "undo"), methods=["POST"]),
    Route(f"{_TABLE}/redo", partial(step, "redo"), methods=["POST"]),
    Route(f"{_TABLE}/preview", preview, methods=["POST"]),
    Route(f"{_TABLE}/simulate", simulate, methods=["POST"]),
    Route(f"{_TABLE}/export/{{name}}", export),
    Route("/api/token/renew", renew_gm, methods=["POST"]),
    Route("/api/rulings/{ruling}", rule, methods=["POST"]),
    Route("/api/odds/{question}", odds, methods=["POST"]),
]
