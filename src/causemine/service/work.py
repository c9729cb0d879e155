"""Mining on threads, a few requests at a time, and only for as long as the client waits."""

import asyncio
from collections.abc import Callable, Iterable, Iterator

from anyio import CancelScope, CapacityLimiter, from_thread, to_thread
from fastapi import Request, Response

from causemine.records import Sentence

_CLIENT_LEFT = 499  # nobody reads it; proxies log such requests so


async def on_a_thread(work: Callable[[], Response], request: Request, running: CapacityLimiter) -> Response:
    """uvicorn does not stop a route whose client has left, so a few reloads could take every place for minutes."""
    with CancelScope() as scope:
        leaving = asyncio.ensure_future(request.receive())  # the body has been read, so no other message can come
        leaving.add_done_callback(lambda _: scope.cancel())
        try:
            return await to_thread.run_sync(work, limiter=running)
        finally:
            leaving.cancel()
    return Response(status_code=_CLIENT_LEFT)


def while_wanted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """For work that `on_a_thread` runs: a thread cannot be stopped, but it can ask."""
    for sentence in sentences:
        from_thread.check_cancelled()
        yield sentence
