"""datatrove's Slurm executor. The folder, the inputs and this Python must be at the same paths on every node."""

import getpass
import hashlib
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from datatrove.executor.slurm import SlurmPipelineExecutor
from datatrove.utils.logging import logger

from causemine.corpus.worker import ShardWriter
from causemine.errors import CausemineError, UsageError

_MAX_JOBS = 1000  # Slurm's default limit on one array
_MAX_POLL_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Slurm:
    workers: int
    partition: str
    options: Mapping[str, str] = field(default_factory=dict)  # for sbatch, without their dashes

    def __post_init__(self) -> None:
        if not shutil.which("sbatch"):
            raise CausemineError("sbatch was not found. Run this on a Slurm login node, or leave out --slurm")

    def execute(self, attempt: Path, tasks: int, tick: Callable[[], None]) -> None:
        """Submit the tasks and wait for them. Ctrl-C cancels them; if the command is killed, they go on."""
        # These would change the meaning of the job script's #SBATCH lines.
        for text in (str(attempt.parent.parent), self.partition, *self.options, *self.options.values()):
            if re.search(r'["\\\n]', text):
                raise UsageError(f"Slurm cannot be given {text!r}: remove its quotes, backslashes and line breaks")
        name = "causemine-" + hashlib.sha256(os.fsencode(attempt.parent)).hexdigest()[:10]
        ours = [f"--user={getpass.getuser()}", f"--name={name}"]
        try:
            _wait(ours, tick)  # for the jobs of a command that was killed
            self._submit(attempt, tasks, name)
            _wait(ours, tick)
        except KeyboardInterrupt:
            subprocess.run(["scancel", *ours], check=False)
            raise
        except subprocess.CalledProcessError as error:
            raise CausemineError(f"{error.cmd[0]} failed; see its message above") from error

    def _submit(self, attempt: Path, tasks: int, name: str) -> None:
        log = str(attempt).replace("%", "%%") + "/slurm_logs/%A_%a.out"
        options = {"output": log, "error": log, **self.options, "job-name": name}
        logger.disable("datatrove")
        _Executor(
            [ShardWriter(attempt)],
            tasks,
            time="24:00:00",
            partition=f'"{self.partition}"',
            workers=self.workers,
            job_name=name,
            qos=None,
            sbatch_args={key: value and f'"{value}"' for key, value in options.items()},
            logging_dir=str(attempt),
            skip_completed=False,
            tasks_per_job=math.ceil(tasks / _MAX_JOBS),
            job_id_position=3,  # "Submitted batch job 7", which may go on with "on cluster NAME"
        ).launch_job()


class _Executor(SlurmPipelineExecutor):
    def get_launch_file_contents(self, sbatch_args: dict[str, Any], run_script: str) -> str:
        """datatrove's own command leaves its path unquoted, and needs this environment's scripts on the PATH."""
        pickled = self.logging_dir.resolve_paths("executor.pik")
        command = [sys.executable, "-P", "-m", "datatrove.tools.launch_pickled_pipeline", pickled]
        return str(super().get_launch_file_contents(sbatch_args, shlex.join(command)))

    def launch_merge_stats(self) -> None:
        """The run merges its own statistics, across attempts. This job would wait for ever on a failed task."""


def _wait(selection: list[str], tick: Callable[[], None]) -> None:
    pause = 0.5
    while subprocess.check_output(["squeue", "--noheader", "--format=%i", *selection]).strip():
        tick()
        time.sleep(pause)
        pause = min(pause * 1.1, _MAX_POLL_SECONDS)
