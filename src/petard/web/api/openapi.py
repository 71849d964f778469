"""The API's description, made from the route table and the structs that it names."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from petard.formats.options import MapOptions
from petard.parsing.values import bare, fields
from petard.scene.actions import GROUPS
from petard.scene.actions.map_setup import PictureOptions, Placement
from petard.web.api.calls import Endpoint
from petard.web.api.payloads import (
    DiceOptions,
    Failure,
    GameChoice,
    NewTable,
    OtherTable,
    RetryOptions,
)
from petard.web.api.routes import ENDPOINTS
from petard.web.server.replies import json_response
from petard.web.wording import help_of

Schema = dict[str, Any]

_FILE: Schema = {"type": "string", "contentMediaType": "application/octet-stream"}
_FAILURES = {
    401: "The token is missing or wrong",
    404: "There is no such table",
    409: "The table has changed since the revision given",
    422: "Refused, and nothing has changed",
    428: "A physical roll is needed: call again with it in answers",
}


def description(_: Request) -> Response:
    """Answer with the OpenAPI document."""
    return json_response(document())


@cache
def document() -> Schema:
    """Return the OpenAPI 3.1 document."""
    endpoints = [each for endpoint in ENDPOINTS for each in _one_per_choice(endpoint)]
    schemas = _Schemas(endpoints)
    paths: Schema = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Petard", "version": version("petard")},
        "paths": paths,
        "components": {
            "schemas": schemas.shared,
            "securitySchemes": {"gm": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"gm": []}],
    }


def _one_per_choice(endpoint: Endpoint) -> Iterator[Endpoint]:
    if not endpoint.choices:
        yield endpoint
    for name, kind in endpoint.choices.items():
        yield endpoint._replace(
            path=endpoint.path.replace(f"{{{endpoint.chooser}}}", name),
            tag=next((group for group, kinds in GROUPS.items() if kind in kinds), endpoint.tag),
            summary="\n\n".join(help_of(kind)),
            takes=(kind, *endpoint.takes),
        )


class _Schemas:
    """The JSON schemas of all that some endpoints take and return."""

    def __init__(self, endpoints: list[Endpoint]) -> None:
        inputs = dict.fromkeys(
            [*(kind for each in endpoints for kind in each.takes), MapOptions, GameChoice]
        )
        kinds = [*inputs, Failure, *(each.returns for each in endpoints)]
        refs, self.shared = msgspec.json.schema_components(
            kinds, ref_template="#/components/schemas/{name}"
        )
        self.of: dict[Any, Schema] = dict(zip(kinds, refs, strict=True))
        # Inputs are merged into flat bodies, so nothing refers to their own schemas.
        self._inputs = {
            kind: self.shared.pop(self.of[kind]["$ref"].rpartition("/")[2]) for kind in inputs
        }
        for kind in {bare(field.type) for each in inputs for field in fields(each).values()}:
            if hasattr(kind, "parse"):
                self.shared[kind.__name__] = {"type": "string"}

    def body(self, *kinds: type[Struct], **more: Schema) -> Schema:
        """Return the schema of one object that holds the fields of all these structs."""
        properties = {
            name: _without_null_default(self._inputs[kind]["properties"][name])
            for kind in kinds
            for name in fields(kind)
        }
        return {
            "type": "object",
            "properties": more | properties,
            "required": [n for kind in kinds for n, f in fields(kind).items() if f.required],
            "additionalProperties": False,
        }


def _operation(endpoint: Endpoint, schemas: _Schemas) -> Schema:
    method, parts = endpoint.method.lower(), endpoint.path.split("/")[2:]
    summary, _, rest = endpoint.summary.partition("\n")
    operation: Schema = {
        "operationId": "-".join([method, *(part for part in parts if "{" not in part)])
        + ("-one" if parts[-1] == "{table}" else ""),
        "summary": summary,
        "description": rest.strip(),
        "tags": [endpoint.tag],
        "parameters": [
            {"name": part[1:-1], "in": "path", "required": True, "schema": {"type": "string"}}
            for part in parts
            if "{" in part
        ],
        "responses": _responses(endpoint, schemas),
    }
    body = schemas.body(*endpoint.takes)
    if method == "get":
        operation["parameters"] += [
            {"name": name, "in": "query", "schema": schema}
            for name, schema in body["properties"].items()
        ]
    else:
        operation["requestBody"] = _json("", body)
    if NewTable in endpoint.takes:
        upload = schemas.body(MapOptions, GameChoice, file=_FILE, picture=_FILE) | {
            "required": ["file"]
        }
        operation["requestBody"]["content"]["multipart/form-data"] = {"schema": upload}
    if Placement in endpoint.takes:
        upload = schemas.body(*endpoint.takes, file=_FILE, picture=_FILE) | {"required": ["file"]}
        operation["requestBody"]["content"] = {"multipart/form-data": {"schema": upload}}
    if PictureOptions in endpoint.takes:
        upload = schemas.body(*endpoint.takes, picture=_FILE) | {"required": ["picture"]}
        operation["requestBody"]["content"]["multipart/form-data"] = {"schema": upload}
    if OtherTable in endpoint.takes:
        upload = schemas.body(RetryOptions, file=_FILE) | {"required": ["file"]}
        operation["requestBody"]["content"]["multipart/form-data"] = {"schema": upload}
    return operation


def _responses(endpoint: Endpoint, schemas: _Schemas) -> Schema:
    success = (
        {"description": "The file", "content": {"*/*": {}}}
        if endpoint.returns is bytes
        else _json("Done", schemas.of[endpoint.returns])
    )
    possible = {
        404: "{table}" in endpoint.path,
        409: RetryOptions in endpoint.takes,
        428: DiceOptions in endpoint.takes,
    }
    return {str(endpoint.status): success} | {
        str(status): _json(text, schemas.of[Failure])
        for status, text in _FAILURES.items()
        if possible.get(status, True)
    }


def _without_null_default(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if (key, value) != ("default", None)}


def _json(text: str, schema: Schema) -> Schema:
    return {"description": text, "content": {"application/json": {"schema": schema}}}
