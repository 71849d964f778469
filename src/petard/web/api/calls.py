"""An endpoint of the API, and one call to it."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from petard.parsing.values import fields, keyed, read
from petard.web.server.replies import body_of, find_or_404

S = TypeVar("S", bound=Struct)


class Inputs:
    """One flat body or query, whose keys are the fields of several structs."""

    def __init__(self, kinds: tuple[type[Struct], ...], values: Mapping[str, Any]) -> None:
        self._values = keyed(values, [name for kind in kinds for name in fields(kind)])

    def given(self, kind: type[Struct]) -> dict[str, Any]:
        """Return the values that were sent for one of the structs, unchecked."""
        return {name: self._values[name] for name in fields(kind) if name in self._values}

    def read(self, kind: type[S]) -> S:
        """Return one of the structs, or refuse its values."""
        return read(kind, self.given(kind))


class Call(NamedTuple):
    """One request, with the structs that its inputs are read into."""

    request: Request
    takes: tuple[type[Any], ...]
    """If the path names an action, a ruling or a question, its struct comes first."""

    async def inputs(self) -> Inputs:
        """Return the JSON body of a POST, or the query of a GET."""
        request = self.request
        values = await body_of(request) if request.method == "POST" else request.query_params
        return Inputs(self.takes, values)


class Endpoint(NamedTuple):
    """A row of the route table. The server's route and its OpenAPI operations come from this."""

    method: str
    path: str
    handler: Callable[[Call], Awaitable[Response]]
    tag: str
    summary: str = ""
    takes: tuple[type[Struct], ...] = ()
    returns: Any = dict
    """The type of the JSON answer: `dict` if it has no schema, and `bytes` for a file."""
    status: int = 200
    choices: Mapping[str, type[Struct]] = {}
    """The structs that the path's last part can name. Each is described as its own operation."""
    max_body_size: int | None = None

    @property
    def chooser(self) -> str:
        """Return the name of the path's last parameter."""
        return self.path.rpartition("/")[2].strip("{}")

    def route(self) -> Route:
        """Return the server's route for this endpoint."""

        async def respond(request: Request) -> Response:
            takes = self.takes
            if self.choices:
                word = request.path_params[self.chooser]
                takes = (find_or_404(word, self.choices, self.chooser), *takes)
            response = await self.handler(Call(request, takes))
            response.status_code = self.status
            return response

        return Route(self.path, respond, methods=[self.method], max_body_size=self.max_body_size)
