"""The API's description, made from the same structs that it reads."""

import inspect
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from petard.formats.options import MapOptions
from petard.odds import QUESTIONS
from petard.parsing.values import bare, fields
from petard.rulings import RULINGS
from petard.scene.actions import ACTIONS, GROUPS, Attack
from petard.scene.decisions import Decision
from petard.scene.settings import Setting
from petard.table import Entry, PlayersView
from petard.web.api.payloads import (
    DiceOptions,
    ExportOptions,
    HouseRules,
    Links,
    LogPage,
    MethodOptions,
    NeededRoll,
    NewTable,
    RepeatOptions,
    RetryOptions,
)
from petard.web.server.catalog import Listing
from petard.web.server.replies import json_response

Schema = dict[str, Any]

_OBJECT: Schema = {"type": "object"}
_FILE: Schema = {"type": "string", "contentMediaType": "application/octet-stream"}
_TABLE = "/api/tables/{table}"
_FAILURES = {
    401: "The token is missing or wrong",
    404: "There is no such table",
    409: "The table has changed since the revision given",
    422: "Refused, and nothing has changed",
    428: "A physical roll is needed: call again with it in answers",
}


class Done(Entry, frozen=True):
    """The log's new entry. Its number is the table's revision."""

    decisions: list[Decision] = []


class Failure(Struct):
    error: str
    fields: list[str] = []
    roll: NeededRoll | None = None


def description(_: Request) -> Response:
    return json_response(document())


@cache
def document() -> Schema:
    inputs = [*ACTIONS.values(), *RULINGS.values(), *QUESTIONS.values(), MapOptions]
    inputs += [
        HouseRules,
        NewTable,
        RetryOptions,
        LogPage,
        ExportOptions,
        RepeatOptions,
        DiceOptions,
        MethodOptions,
    ]
    outputs = [Done, Failure, Links, PlayersView, list[Entry], list[Listing], dict[str, Setting]]
    refs, schemas = msgspec.json.schema_components(
        [*inputs, *outputs], ref_template="#/components/schemas/{name}"
    )
    ref: dict[Any, Schema] = dict(zip([*inputs, *outputs], refs, strict=True))
    own = {kind: schemas.pop(ref[kind]["$ref"].rpartition("/")[2]) for kind in set(inputs)}
    written = {bare(field.type) for kind in inputs for field in fields(kind).values()}
    for kind in written:
        if hasattr(kind, "parse"):
            schemas[kind.__name__] = {"type": "string"}

    def body(*kinds: type[Struct], **more: Schema) -> Schema:
        known = {name: own[kind]["properties"][name] for kind in kinds for name in fields(kind)}
        return {
            "type": "object",
            "properties": more | {name: _as_typed(each) for name, each in known.items()},
            "required": [n for kind in kinds for n, f in fields(kind).items() if f.required],
            "additionalProperties": False,
        }

    paths: Schema = {}

    def add(
        path: str, text: str, tag: str, gives: Any, takes: Schema | None = None, *fails: int
    ) -> Schema:
        summary, _, rest = inspect.cleandoc(text).partition("Example:")[0].partition("\n")
        method = "get" if takes is None else "post"
        statuses = [401, *[404] * ("{" in path), 422, *fails]
        operation: Schema = {
            "operationId": "-".join([method, *(p for p in path.split("/")[2:] if "{" not in p)])
            + "-one" * path.endswith("{table}"),
            "summary": summary,
            "description": rest.strip(),
            "tags": [tag],
            "parameters": [
                {"name": part[1:-1], "in": "path", "required": True, "schema": {"type": "string"}}
                for part in path.split("/")
                if "{" in part
            ],
            "responses": {"200": _json("Done", gives if isinstance(gives, dict) else ref[gives])}
            | {str(status): _json(_FAILURES[status], ref[Failure]) for status in statuses},
        }
        if takes is not None:
            operation["requestBody"] = _json("", takes)
        paths.setdefault(path, {})[method] = operation
        return operation

    add("/api/tables", "List the tables.", "Tables", list[Listing])
    new = add("/api/tables", "Make a table, from JSON or a file.", "Tables", Links, body(NewTable))
    upload = body(MapOptions, file=_FILE, picture=_FILE) | {"required": ["file"]}
    new["requestBody"]["content"]["multipart/form-data"] = {"schema": upload}
    new["responses"]["201"] = new["responses"].pop("200")
    add(_TABLE, "Show the table as the GM sees it, with its revision.", "Tables", _OBJECT)
    add(f"{_TABLE}/players", "Show the table as the players see it.", "Tables", PlayersView)
    add(f"{_TABLE}/rules", "Show the settings and tables in force.", "Tables", dict[str, Setting])
    log = add(f"{_TABLE}/log", "Read the log, oldest first.", "Tables", list[Entry])
    log["parameters"] += _query(body(LogPage)["properties"])
    export = add(f"{_TABLE}/export/{{name}}", "Export, by the name's extension.", "Tables", {})
    export["parameters"] += _query(body(ExportOptions)["properties"])
    export["responses"]["200"] = {"description": "The file", "content": {"*/*": {}}}
    for way in "undo", "redo":
        add(f"{_TABLE}/{way}", f"{way.title()} one action.", "Play", Done, body(RetryOptions), 409)
    for group, kinds in GROUPS.items():
        for kind in kinds:
            path, takes = (
                f"{_TABLE}/actions/{kind.__name__.lower()}",
                body(kind, DiceOptions, RetryOptions),
            )
            add(path, kind.__doc__ or "", group, Done, takes, 409, 428)
    text = "Show what an attack would catch, and the odds for each."
    add(f"{_TABLE}/preview", text, "Odds", _OBJECT, body(Attack, MethodOptions))
    text = "Repeat an attack, or let the clock run, many times over. Nothing changes."
    add(f"{_TABLE}/simulate", text, "Odds", _OBJECT, body(Attack, RepeatOptions, MethodOptions))
    for name, question in QUESTIONS.items():
        takes = body(question, MethodOptions, HouseRules)
        add(f"/api/odds/{name}", question.__doc__ or "", "Odds", _OBJECT, takes)
    for name, ruling in RULINGS.items():
        takes = body(ruling, DiceOptions, HouseRules)
        add(f"/api/rulings/{name}", ruling.__doc__ or "", "Rulings", _OBJECT, takes, 428)
    add(f"{_TABLE}/links", "Show the players' link.", "Links", Links)
    add(f"{_TABLE}/links/renew", "Replace the players' link.", "Links", Links, _OBJECT)
    add("/api/token/renew", "Replace the GM's token.", "Links", _OBJECT, _OBJECT)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Petard", "version": version("petard")},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"gm": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"gm": []}],
    }


def _as_typed(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if (key, value) != ("default", None)}


def _json(text: str, schema: Schema) -> Schema:
    return {"description": text, "content": {"application/json": {"schema": schema}}}


def _query(properties: Schema) -> list[Schema]:
    return [{"name": name, "in": "query", "schema": each} for name, each in properties.items()]
