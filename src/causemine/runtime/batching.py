"""Batches of a stream, worked on by several threads and returned in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCHES_AHEAD = 4  # for each thread: keeps them busy while the caller reads a file, and bounds memory


def run_in_order(
    work: Callable[[list[Item]], Result], items: Iterable[Item], batch_size: int, threads: int
) -> Iterator[tuple[list[Item], Result]]:
    """Each batch with its result. If `items` fails, everything that it gave before is returned first."""
    failure = None

    def batches() -> Iterator[list[Item]]:
        nonlocal failure
        batch = []
        try:
            for item in items:
                batch.append(item)
                if len(batch) == batch_size:
                    yield batch
                    batch = []
        except Exception as error:
            failure = error
        if batch:
            yield batch

    pool = ThreadPoolExecutor(threads)  # starts no thread until it is given work
    pending: deque[tuple[list[Item], Future[Result]]] = deque()
    try:
        for batch in batches():
            if threads == 1 or (len(batch) < batch_size and not pending):
                yield batch, work(batch)
                continue
            pending.append((batch, pool.submit(work, batch)))
            while pending and (len(pending) > BATCHES_AHEAD * threads or pending[0][1].done()):
                done, future = pending.popleft()
                yield done, future.result()
        for done, future in pending:
            yield done, future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if failure:
        raise failure
