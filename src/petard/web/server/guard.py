"""Checks every request's host, origin and token. All but /static/ and /play/ is the GM's."""

import ipaddress
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from petard.web.server.replies import error_response
from petard.web.server.site import site_of
from petard.web.server.tokens import GM

A_YEAR = 365 * 24 * 3600

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NEEDS_GM_LINK = "this needs the GM's link, which petard serve prints when it starts."
_NEEDS_PLAYERS_LINK = "ask your GM for the players' link. It is under Share on their screen."


class Guard:
    """Middleware that refuses requests which are not allowed, and adds the security headers."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        instead = _intercept(Request(scope)) if scope["type"] == "http" else None
        await (instead or self.app)(scope, receive, with_headers)


def still_allowed(request: Request) -> Callable[[], bool]:
    """Return a check that the request's token is still valid, so that a stream can end."""
    holder = _holder(request)
    token = _token(request, holder)
    return lambda: _is_valid(request, holder, token)


def set_token_cookie(request: Request, response: Response, holder: str, token: str) -> Response:
    """Return the response with the token in a cookie."""
    response.set_cookie(
        _cookie_name(request, holder),
        token,
        max_age=A_YEAR,
        path="/" if holder == GM else f"/play/{holder}/",
        httponly=True,
        samesite="lax",
    )
    return response


def _intercept(request: Request) -> Response | None:
    """Return a refusal or a redirect to send instead, or None to let the request through."""
    site, headers = site_of(request), request.headers
    if not _is_own_host(headers.get("host", ""), bool(site.lan)):
        return error_response(
            request, 400, "this server does not go by that name. Use the printed link."
        )
    if headers.get("origin") not in (None, f"http://{headers['host']}") and not (
        headers["origin"] in site.origins and "authorization" in headers
    ):
        return error_response(
            request, 403, "other sites may not call this server. See --allow-origin."
        )
    if request.scope["path"].startswith("/static/"):
        return None
    holder, offered = _holder(request), request.query_params.get("token", "")
    if offered and request.method in ("GET", "HEAD") and _is_valid(request, holder, offered):
        clean = RedirectResponse(request.url.remove_query_params("token"), 303)
        return set_token_cookie(request, clean, holder, offered)
    if _is_valid(request, holder, _token(request, holder)):
        return None if holder == GM else _rate_refusal(request, holder)
    refusal = error_response(request, 401, _NEEDS_GM_LINK if holder == GM else _NEEDS_PLAYERS_LINK)
    refusal.headers["WWW-Authenticate"] = "Bearer"
    return refusal


def _rate_refusal(request: Request, holder: str) -> Response | None:
    """Return a refusal if a players' link is over its rate. A map's many tiles are not counted."""
    site = site_of(request)
    if request.method == "POST":
        # Rolls are counted separately, since the whole table is waiting for them.
        allowed = site.post_limit.allows((holder, request.scope["path"] == f"/play/{holder}/roll"))
    else:
        # Many devices share the table's own link.
        device = holder, request.client and request.client.host
        is_tile = request.scope["path"].startswith(f"/play/{holder}/tiles/")
        allowed = is_tile or site.get_limit.allows(device)
    if allowed:
        return None
    refusal = error_response(request, 429, "that was too fast. Wait a moment.")
    refusal.headers["Retry-After"] = "1"
    return refusal


def _holder(request: Request) -> str:
    """Return whose token the path needs: the GM's, a table's players', or one character's."""
    _, first, link_id, *_ = f"{request.scope['path']}//".split("/")
    return GM if first != "play" else "" if link_id == GM else link_id


def _token(request: Request, holder: str) -> str:
    if "authorization" in request.headers:
        scheme, _, token = request.headers["authorization"].partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""
    return request.cookies.get(_cookie_name(request, holder), "")


def _is_valid(request: Request, holder: str, token: str) -> bool:
    key = site_of(request).tokens.find(holder)
    return key is not None and key.matches(token)


def _cookie_name(request: Request, holder: str) -> str:
    # Browsers share cookies between the ports of one host.
    return f"petard-{'gm' if holder == GM else 'players'}-{site_of(request).port}"


def _is_own_host(host: str, lan: bool) -> bool:
    """Return whether a Host header names this server.

    Another site can point its own domain name here, but it cannot do that with an IP address.

    >>> _is_own_host("localhost:8642", False), _is_own_host("example.com", True)
    (True, False)
    """
    try:
        name = urlsplit(f"//{host}").hostname or ""
        own = socket.gethostname().lower()
        if name == "localhost" or (lan and name in (own, f"{own}.local")):
            return True
        return ipaddress.ip_address(name).is_loopback or lan
    except ValueError:
        return False
