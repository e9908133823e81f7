"""What every request passes first: its host, origin, size and rate. Every answer gets a policy."""

import time
from collections import OrderedDict
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from gearwright.core.errors import BadInput, Busy, GearwrightError, NotAllowed
from gearwright.web.refusals import NoLink, TooLarge, status_of
from gearwright.web.rendering import API, page, refusal_json
from gearwright.web.site import site_of

BODY_BYTES = 2**20
GAME_MASTER_BODY_BYTES = 64 * 2**20
# Each address has an allowance that refills. A read takes one from it, and a write more.
BURST = 1_000
A_SECOND = 100
WRITE_COST = 5
_MOST_ADDRESSES = 4_096
# At a public address, all that opens without a link.
_OPEN_TO_ALL = ("/join/", "/static/")

HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()
        # Uvicorn and Starlette give the same interface different types.
        guarded: Any = self._guarded
        self._forwarded: Any = ProxyHeadersMiddleware(guarded, ["127.0.0.1", "::1"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        behind_proxy = site_of(Request(scope)).public is not None
        await (self._forwarded if behind_proxy else self._guarded)(scope, receive, send)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, received = Request(scope), 0

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                static = scope["path"].startswith("/static/")
                headers["cache-control"] = "no-cache" if static else "no-store"
                if site_of(request).public:
                    _for_a_proxy(headers)
            await send(message)

        async def receiving() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(request, received)
            return message

        try:
            self._check(request)
        except GearwrightError as refusal:
            return await _refused(scope, refusal)(scope, receive, sending)
        return await self._app(scope, receiving, sending)

    def _check(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        name, _, port = host.partition(":")
        site = site_of(request)
        origins = [site.public.origin] if site.public else []
        if site.public and site.public.is_host(host):
            request.scope["scheme"] = "https"
        elif name in site.hosts and (not port or (port.isdecimal() and len(port) < 6)):
            origins.append(f"http://{host}")
        else:
            raise BadInput("This workshop does not answer to that name. Use the link it printed.")
        writes = request.method not in ("GET", "HEAD")
        self._spend(request.client.host if request.client else "", WRITE_COST if writes else 1)
        # Browsers name the origin of every write. Programs name none, and hold no cookie.
        if request.headers.get("origin", origins[0]) not in origins:
            raise NotAllowed("That request came from another site, so it was refused.")
        needs_link = site.public and not request.scope["path"].startswith(_OPEN_TO_ALL)
        if needs_link and not site.holds_a_link(request):
            raise NoLink
        if (length := request.headers.get("content-length", "")).isdecimal():
            self._check_size(request, int(length[:20]))

    def _check_size(self, request: Request, size: int) -> None:
        if size > BODY_BYTES:
            most = (
                GAME_MASTER_BODY_BYTES if site_of(request).is_game_master(request) else BODY_BYTES
            )
            if size > most:
                raise TooLarge(f"That is past the limit of {most // 2**20} MB for one request.")

    def _spend(self, address: str, cost: int) -> None:
        now = time.monotonic()
        left, then = self._allowances.pop(address, (BURST, now))
        left = min(BURST, left + (now - then) * A_SECOND)
        self._allowances[address] = (left - cost if left >= cost else left, now)
        if len(self._allowances) > _MOST_ADDRESSES:
            self._allowances.popitem(last=False)
        if left < cost:
            raise Busy(f"Too many requests: the limit is {A_SECOND} a second. Wait a moment.")


def _for_a_proxy(headers: MutableHeaders) -> None:
    if headers.get("content-type", "").startswith("text/event-stream"):
        # A proxy that compresses a stream holds its events back.
        headers["cache-control"] += ", no-transform"
    headers.raw[:] = [
        (name, value + b"; Secure" if name == b"set-cookie" else value)
        for name, value in headers.raw
    ]


def _refused(scope: Scope, refusal: GearwrightError) -> Response:
    status = status_of(refusal)
    headers = {"retry-after": "1"} if isinstance(refusal, Busy) else {}
    headers |= {"www-authenticate": "Bearer"} if isinstance(refusal, NoLink) else {}
    if scope["path"].startswith(API):
        return JSONResponse(refusal_json(refusal), status, headers)
    if isinstance(refusal, NoLink):
        locked = page(Request(scope), "refusal.html", status, refusal=refusal, code=status)
        locked.headers.update(headers)
        return locked
    return PlainTextResponse(str(refusal), status, headers)
