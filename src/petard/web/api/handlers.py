"""The handlers of the API's main endpoints. The route table in `routes` describes each one."""

import io
import mimetypes
import zipfile
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

from anyio import to_thread
from msgspec import structs
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import Response

from petard.demo import Demo
from petard.dice import Cup, Dice
from petard.formats import scene as scene_file
from petard.formats.file_types import is_table
from petard.formats.options import MapOptions, memory_errors
from petard.narration import narrate
from petard.odds.attacks import attack_odds
from petard.odds.scene_sweeps import answer_on
from petard.odds.work import Progress
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, fields, keyed, read
from petard.scene.actions import Add, Attack, Enter
from petard.scene.actions.map_setup import PictureOptions, Placement
from petard.scene.document.building import build
from petard.scene.settings import settings
from petard.table import Result, exports, gm_view, players_view
from petard.table.sources import Source, from_bytes
from petard.views.quick_entry_lines import read_line
from petard.web.api import odds_jobs
from petard.web.api.calls import Call, Inputs
from petard.web.api.payloads import (
    DiceOptions,
    ExportOptions,
    GameChoice,
    HouseRules,
    Links,
    LogPage,
    MethodOptions,
    NewTable,
    PhoneOptions,
    RepeatOptions,
    RetryOptions,
    SweepOptions,
    ViewOptions,
    WhichTables,
)
from petard.web.api.phone_handlers import with_players
from petard.web.server.catalog import OpenTable
from petard.web.server.guard import set_token_cookie
from petard.web.server.replies import body_of, json_response
from petard.web.server.site import Site, open_table_of, site_of
from petard.web.server.tokens import GM
from petard.web.wording import wording_for


async def list_tables(call: Call) -> Response:
    catalog, which = site_of(call.request).catalog, (await call.inputs()).read(WhichTables)
    return json_response(await to_thread.run_sync(catalog.listing, which.deleted))


async def create_table(call: Call) -> Response:
    site = site_of(call.request)
    if is_form(call.request):
        files, values = await form_parts(call.request, "file", "picture")
        game = read(GameChoice, {k: values.pop(k) for k in fields(GameChoice) if k in values})
        opened = await to_thread.run_sync(_from_upload, site, files, read(MapOptions, values), game)
    elif (new := (await call.inputs()).read(NewTable)).demo:
        name: Demo = "siege" if new.demo is True else new.demo
        opened = await to_thread.run_sync(partial(site.catalog.demo, name, afresh=True))
    else:
        opened = await to_thread.run_sync(
            lambda: site.catalog.create(Source(build(new.scene, blank=new.blank())))
        )
    return json_response(links_of(site, opened))


def is_form(request: Request) -> bool:
    """Return whether a request's body is a multipart form."""
    return request.headers.get("content-type", "").startswith("multipart/")


class _File(NamedTuple):
    name: str
    data: bytes


async def form_parts(request: Request, *names: str) -> tuple[dict[str, _File], dict[str, Any]]:
    """Return a form's files and its other values. The first of the files' `names` must be there."""
    async with request.form(max_files=len(names), max_fields=50) as form:
        uploads = {key: each for key, each in form.items() if isinstance(each, UploadFile)}
        with memory_errors():
            files = {
                key: _File(each.filename or "upload", await each.read())
                for key, each in keyed(uploads, names).items()
            }
        if names[0] not in files:
            raise Refused(f'send the file in a multipart form, in a part called "{names[0]}".')
        return files, {key: each for key, each in form.items() if key not in uploads}


def _from_upload(
    site: Site, files: dict[str, _File], options: MapOptions, game: GameChoice
) -> OpenTable:
    (name, data), picture = files["file"], files.get("picture")
    if not is_table(data):
        image = picture.data if picture else None
        return site.catalog.create(from_bytes(name, data, options, image, blank=game.blank()))
    if picture or options != MapOptions() or game != GameChoice():
        raise Refused("it is a table already, so leave out the options for maps.", path=(name,))
    return site.catalog.copy_in(name, data)


def links_of(site: Site, opened: OpenTable) -> Links:
    """Return a table's id, its GM's page and its players' link."""
    return Links(opened.id, opened.url, site.players_link(opened))


async def _read_table(call: Call, view: Callable[[OpenTable], object]) -> Response:
    opened = await open_table_of(call.request)
    return await to_thread.run_sync(lambda: json_response(view(opened)))


async def show_gm(call: Call) -> Response:
    def view(opened: OpenTable) -> object:
        revision, scene = opened.table.snapshot()
        return {"revision": revision, **gm_view(scene)}

    return await _read_table(call, view)


async def show_players(call: Call) -> Response:
    storey = (await call.inputs()).read(ViewOptions).storey
    return await _read_table(call, lambda opened: players_view(opened.table.scene, storey))


async def show_rules(call: Call) -> Response:
    return await _read_table(call, lambda opened: settings(opened.table.scene.rules))


async def show_links(call: Call) -> Response:
    return await _read_table(call, partial(links_of, site_of(call.request)))


async def show_log(call: Call) -> Response:
    page, wording = (await call.inputs()).read(LogPage), wording_for(call.request)

    def view(opened: OpenTable) -> object:
        return [entry.worded(wording) for entry in opened.table.log(page.last, page.before)]

    return await _read_table(call, view)


async def read_lines(call: Call) -> Response:
    action, wording = (await call.inputs()).read(Enter), wording_for(call.request)

    def view(opened: OpenTable) -> object:
        scene = opened.table.scene
        return [read_line(each, scene.rules, wording) for each in action.previews(scene)]

    return await _read_table(call, view)


async def act(call: Call) -> Response:
    request, kind = call.request, call.takes[0]
    opened, document = await open_table_of(request), await request.body()
    is_file = kind is Add and "toml" in request.headers.get("content-type", "")
    values = dict(request.query_params) if is_file else await body_of(request)

    def do(**asking: Any) -> Result:
        file = {"scene": scene_file.parse(document)} if is_file else {}
        inputs = Inputs(call.takes, values | file)
        dice, retry = inputs.read(DiceOptions), inputs.read(RetryOptions)
        options = structs.asdict(dice) | structs.asdict(retry) | asking
        return opened.table.do(inputs.read(kind), **options)

    given = Inputs(call.takes, values)
    if not given.read(PhoneOptions).players:
        return await change_table(request, opened, do)
    result = await with_players(request, opened, do, given.read(DiceOptions).answers)
    return _entry_response(request, opened, result)


async def set_picture(call: Call) -> Response:
    opened, image = await open_table_of(call.request), None
    if is_form(call.request):
        files, values = await form_parts(call.request, "picture")
        inputs, image = Inputs(call.takes, values), files["picture"].data
    else:
        inputs = await call.inputs()
    options = inputs.given(PictureOptions) | structs.asdict(inputs.read(RetryOptions))
    change = partial(opened.table.set_picture, image, **options)
    return await change_table(call.request, opened, change)


async def add_map(call: Call) -> Response:
    opened = await open_table_of(call.request)
    if not is_form(call.request):
        raise Refused('send the map in a multipart form, in a part called "file".')
    files, values = await form_parts(call.request, "file", "picture")
    inputs, (name, data), picture = Inputs(call.takes, values), files["file"], files.get("picture")
    options = inputs.given(Placement) | inputs.given(MapOptions)
    options |= structs.asdict(inputs.read(RetryOptions))
    image = picture.data if picture else None
    change = partial(opened.table.add_map, data, picture=image, name=name, **options)
    return await change_table(call.request, opened, change)


async def undo_or_redo(step: Callable[..., Result], call: Call) -> Response:
    opened, retry = await open_table_of(call.request), (await call.inputs()).read(RetryOptions)
    change = partial(step, opened.table, **structs.asdict(retry))
    return await change_table(call.request, opened, change)


async def change_table(
    request: Request, opened: OpenTable, change: Callable[[], Result]
) -> Response:
    """Run a change to a table ahead of any background work, and answer with its log entry."""
    return _entry_response(request, opened, await site_of(request).priority.run_urgent(change))


def _entry_response(request: Request, opened: OpenTable, result: Result) -> Response:
    opened.refresh_soon()
    entry = result.entry.worded(wording_for(request))
    return json_response({**structs.asdict(entry), "decisions": result.decisions})


async def preview(call: Call) -> Response:
    opened, inputs = await open_table_of(call.request), await call.inputs()

    def work(progress: Progress) -> Response:
        action, (revision, scene) = inputs.read(Attack), opened.table.snapshot()
        land = action.resolve_targets(scene)
        method = inputs.read(MethodOptions).method(progress)
        odds = attack_odds(scene, action, method, land=land)
        ground = {"outline": land.outline, "holes": land.holes}
        return json_response({"revision": revision, "reach": land.reach, **ground, **odds.data()})

    return await site_of(call.request).priority.run_in_background(call.request, work)


async def table_odds(call: Call) -> Response:
    opened, inputs = await open_table_of(call.request), await call.inputs()
    repeats = {"hits": 1} | inputs.given(RepeatOptions) if RepeatOptions in call.takes else {}
    work = partial(
        answer_on,
        await to_thread.run_sync(lambda: opened.table.scene),
        inputs.given(Attack) | repeats,
        inputs.read(MethodOptions).method(),
        inputs.read(SweepOptions).figure,
        workers=1,
    )
    return await odds_jobs.reply(call.request, work)


async def export(call: Call) -> Response:
    opened, options = await open_table_of(call.request), (await call.inputs()).read(ExportOptions)
    name, wording = read(Name, call.request.path_params["name"]), wording_for(call.request)

    @memory_errors()
    def download() -> Response:
        files, notes = exports.exported(opened.table, name, **structs.asdict(options))
        filename, data = _as_one_file(files)
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}",
            "Petard-Notes": quote(" ".join(map(wording.text, notes))),
        }
        media_type = mimetypes.guess_type(filename)[0] or "application/octet-stream"
        return Response(data, headers=headers, media_type=media_type)

    return await to_thread.run_sync(download)


def _as_one_file(files: dict[str, bytes]) -> tuple[str, bytes]:
    """Return one file's name and bytes. Several files come as a zip."""
    (name, data), *others = files.items()
    if not others:
        return name, data
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as bundle:
        for each in files.items():
            bundle.writestr(*each)
    return f"{name.rpartition('.')[0]}.zip", out.getvalue()


async def renew_players_link(call: Call) -> Response:
    site, opened = site_of(call.request), await open_table_of(call.request)
    site.tokens.renew(opened.link_id, opened.table.path)
    opened.players.disconnect("")
    return json_response(links_of(site, opened))


async def renew_gm_token(call: Call) -> Response:
    token = site_of(call.request).tokens.renew(GM)
    return set_token_cookie(call.request, json_response({"token": token}), GM, token)


async def ruling(call: Call) -> Response:
    inputs = await call.inputs()

    def play(_: Progress) -> Response:
        dice = inputs.read(DiceOptions)
        # With no table to draw a seed from, each try after a prompt would roll the rest anew.
        if dice.ask and dice.seed is None:
            raise Refused(Key("ask"), " needs a ", Key("seed"), " here, the same for every try.")
        cup = Cup(dice.seed, dice.dice, dice.ask, dice.answers)
        ruled = inputs.read(call.takes[0]).play(Dice(cup), inputs.read(HouseRules).in_force())
        cup.finish()
        lines = narrate(ruled.events)
        return json_response({**ruled.answer, "lines": lines, "events": ruled.events})

    return await site_of(call.request).priority.run_in_background(call.request, play)


async def odds(call: Call) -> Response:
    kind, inputs = call.takes[0], await call.inputs()
    settings, method = inputs.read(HouseRules).rules, inputs.read(MethodOptions).method()
    figure = inputs.read(SweepOptions).figure
    job = odds_jobs.OddsJob(kind, inputs.given(kind), settings, method, figure)
    return await odds_jobs.reply(call.request, job.solve)
