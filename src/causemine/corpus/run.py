"""Start or resume a corpus run, and see it to its end."""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from causemine.corpus.folder import RunFolder
from causemine.corpus.plan import Plan
from causemine.errors import CausemineError


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def execute(self, attempt: Path, tasks: int, tick: Callable[[], None]) -> None: ...


def run(
    plan: Plan, folder: RunFolder, executor: Executor, on_note: Callable[[str], None], tick: Callable[[], None]
) -> dict[str, Any]:
    """The finished run's statistics. `tick` is called now and then while the workers work."""
    with folder.claimed():
        plan = folder.begin(plan)
        groups = folder.unfinished_groups(plan)
        if shards := folder.shard_count():
            on_note(f"resuming, with {shards:,} shards already written" if groups else "this run is already finished")
        if groups:
            folder.reopen()
            tasks = plan.tasks(groups, executor.workers)
            attempt = _new_attempt(folder, tasks)
            executor.execute(attempt, len(tasks), tick)
            if folder.unfinished_groups(plan):
                error = attempt / "error.txt"
                reason = f": {error.read_text(encoding='utf-8')}" if error.exists() else ""
                raise CausemineError(
                    f"the run stopped early{reason}. Its logs are in {attempt}. The same command resumes it"
                )
        return folder.finish(plan)


def _new_attempt(folder: RunFolder, tasks: list[tuple[int, int, int]]) -> Path:
    """datatrove marks tasks as done by number alone, so each attempt numbers its own and has its own log folder."""
    (folder.path / "logs").mkdir(exist_ok=True)
    attempt = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=folder.path / "logs"))
    (attempt / "tasks.json").write_text(json.dumps({"folder": str(folder.path), "tasks": tasks}), encoding="ascii")
    return attempt
