"""The handlers that rename, copy, delete and restore tables, and bring a party to a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio import to_thread
from msgspec import structs
from starlette.responses import Response

from petard.parsing.refusals import Refused
from petard.scene.actions import Set
from petard.table import Result
from petard.web.api.calls import Call, Inputs
from petard.web.api.handlers import change_table, form_parts, is_form, links_of
from petard.web.api.payloads import CopyOptions, Deleted, NewTitle, OtherTable, RetryOptions
from petard.web.server.replies import json_response
from petard.web.server.site import open_table_of, site_of


async def rename(call: Call) -> Response:
    opened, inputs = await open_table_of(call.request), await call.inputs()
    action = Set(["scene"], {"title": inputs.read(NewTitle).title})
    retry = structs.asdict(inputs.read(RetryOptions))
    return await change_table(call.request, opened, lambda: opened.table.do(action, **retry))


async def copy(call: Call) -> Response:
    site, options = site_of(call.request), (await call.inputs()).read(CopyOptions)
    opened = await to_thread.run_sync(site.catalog.copy, _id(call), options.as_it_began)
    return json_response(links_of(site, opened))


async def delete(call: Call) -> Response:
    kept = await to_thread.run_sync(site_of(call.request).catalog.delete, _id(call))
    return json_response(Deleted(kept))


async def restore(call: Call) -> Response:
    site = site_of(call.request)
    return json_response(links_of(site, await to_thread.run_sync(site.catalog.restore, _id(call))))


async def thumbnail(call: Call) -> Response:
    image = await to_thread.run_sync(site_of(call.request).catalog.picture, _id(call))
    return Response(image, media_type="image/webp")


async def bring_party(call: Call) -> Response:
    opened, catalog = await open_table_of(call.request), site_of(call.request).catalog
    files, values = await form_parts(call.request, "file") if is_form(call.request) else ({}, None)
    inputs = await call.inputs() if values is None else Inputs(call.takes, values)
    id, retry = inputs.read(OtherTable).table, structs.asdict(inputs.read(RetryOptions))

    def bring() -> Result:
        if files:
            with _temporary_file(files["file"].data) as path:
                return opened.table.bring_party(path, **retry)
        if not (id or (others := catalog.parties(exclude=opened.id))):
            raise Refused("no other table has a party.")
        return opened.table.bring_party(catalog.path(id or others[0].id), **retry)

    return await change_table(call.request, opened, bring)


@contextmanager
def _temporary_file(table: bytes) -> Iterator[Path]:
    """Yield a temporary file that holds an uploaded table. Refusals leave out its path."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload.petard")
        path.write_bytes(table)
        try:
            yield path
        except Refused as refusal:
            refusal.path = tuple(place for place in refusal.path if place != str(path))
            raise


def _id(call: Call) -> str:
    id: str = call.request.path_params["table"]
    return id
