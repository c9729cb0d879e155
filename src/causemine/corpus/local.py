"""datatrove's local executor, in a process group of its own that ends when the command does, however it ends.

Left alone, the executor's helpers outlive a killed parent, and its pool waits for ever on a killed worker.
"""

import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_LONGEST_SOCKET_FOLDER = 64


@dataclass(frozen=True, slots=True)
class Local:
    workers: int

    def execute(self, attempt: Path, tasks: int, tick: Callable[[], None]) -> None:
        """Return when the tasks are done or one has failed. `tick` is called about once a second."""
        command = [sys.executable, "-P", "-m", __name__, str(attempt), str(tasks), str(min(self.workers, tasks))]
        with (
            (attempt / "executor.log").open("wb") as log,
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, process_group=0) as executor,
        ):
            try:
                while executor.poll() is None:
                    tick()
                    with suppress(subprocess.TimeoutExpired):
                        executor.wait(1)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(executor.pid, signal.SIGKILL)


def _run_executor(attempt: Path, tasks: int, workers: int) -> None:
    from datatrove.executor.local import LocalPipelineExecutor

    from causemine.corpus.worker import ShardWriter

    _keep_socket_path_short()
    threading.Thread(target=_stop_on_any_death, args=(attempt,), daemon=True).start()
    start_method = "fork" if sys.platform == "linux" else "spawn"  # a fork need not import everything again
    LocalPipelineExecutor(
        [ShardWriter(attempt)], tasks, workers, str(attempt), skip_completed=False, start_method=start_method
    ).run()


def _keep_socket_path_short() -> None:
    """The executor opens a Unix socket in the temporary folder, and such a path may have only about 100 bytes."""
    from multiprocess.util import get_temp_dir

    usual = tempfile.gettempdir()
    if len(os.fsencode(usual)) > _LONGEST_SOCKET_FOLDER:
        tempfile.tempdir = "/tmp"
        get_temp_dir()  # it keeps its first answer
        tempfile.tempdir = usual


def _stop_on_any_death(attempt: Path) -> None:
    """Standard input is a pipe that only the command holds open, so it turns readable when the command dies."""
    from multiprocess import active_children

    children = set()
    try:
        while not select.select([sys.stdin], [], [], 0.05)[0]:
            children.update(active_children())
            # The pool itself ends its workers with SIGTERM.
            if codes := {child.exitcode for child in children} - {None, 0, -signal.SIGTERM}:
                reason = f"a worker died with status {codes.pop()}; if memory ran out, use fewer workers"
                (attempt / "error.txt").write_text(reason, encoding="utf-8")
                break
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _run_executor(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
