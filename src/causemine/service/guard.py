"""What a request must pass before any work is done for it."""

import math

import anyio
from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from causemine.service.limits import MB, Limits

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "[::1]"})

_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"content-security-policy", b"frame-ancestors 'none'"),  # the page's own policy cannot say this
    (b"cache-control", b"no-store"),
]


class Guard:
    """Refuses other sites' pages, oversized bodies, and work beyond the queue. `hosts=None` accepts any Host."""

    def __init__(self, app: ASGIApp, limits: Limits, hosts: frozenset[str] | None) -> None:
        self.app = app
        self.limits = limits
        self.hosts = hosts
        self.admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        is_work = scope["method"] == "POST"
        limit = self.limits.upload_bytes if scope["path"] == "/report" else self.limits.json_bytes
        if refusal := self._refusal(Headers(scope=scope), is_work, limit):
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await response(scope, receive, send_with_headers)
            return
        self.admitted += is_work
        try:
            await self.app(scope, self._bounded(receive, limit), send_with_headers)
        finally:
            self.admitted -= is_work

    def _refusal(self, headers: Headers, is_work: bool, limit: int) -> HTTPException | None:
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        # Another site can point its own name at 127.0.0.1, but cannot make a browser send our name with it.
        if self.hosts is not None and name not in self.hosts:
            return HTTPException(403, f"this service answers only to {', '.join(sorted(self.hosts))}")
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPException(403, "pages on other sites may not use this service")
        if int(headers.get("content-length", 0)) > limit:
            return _too_large(limit)
        if is_work and self.admitted >= self.limits.requests:
            return HTTPException(503, "the service is busy; try again in a moment", {"Retry-After": "1"})
        return None

    def _bounded(self, receive: Receive, limit: int) -> Receive:
        """A chunked body declares no length, so the bytes are counted as they come."""
        deadline = anyio.current_time() + self.limits.body_seconds
        received = 0

        async def receive_within_limits() -> Message:
            nonlocal received, deadline
            with anyio.CancelScope(deadline=deadline) as wait:
                message = await receive()
            if wait.cancelled_caught:
                raise HTTPException(408, f"the request's body did not arrive in {self.limits.body_seconds:g} s")
            received += len(message.get("body", b""))
            if received > limit:
                raise _too_large(limit)
            if not message.get("more_body"):
                deadline = math.inf  # all that can come now is word that the client has left
            return message

        return receive_within_limits


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"the request is over {limit / MB:g} MB; send less at a time, or run `causemine extract`")
