import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from causemine.cli import options
from causemine.cli.messages import Faults, say
from causemine.errors import UsageError, needs_extra

if TYPE_CHECKING:
    from causemine.corpus.plan import Plan
    from causemine.corpus.run import Executor

_SLURM_WORKERS = 100
_MESSAGES_SHOWN = 20


def corpus(
    inputs: Annotated[list[str], Argument(metavar="INPUT...", help="Files, folders, globs, or fsspec URLs.")],
    output: Annotated[
        str, Option("--output", "-o", metavar="DIR", help="A new folder for the shards, or a run's own to resume it.")
    ],
    workers: Annotated[
        int | None, Option(min=1, help=f"Workers at once. By default one a core, or {_SLURM_WORKERS} on Slurm.")
    ] = None,
    detect: Annotated[bool, Option("--detect", help="Scores only, as `detect` gives. --task implies it.")] = False,
    fast: Annotated[bool, Option("--fast", help="Scores only, by the screening model alone: far quicker.")] = False,
    task: options.TaskName = None,
    keep_all: options.KeepAll = False,
    no_split: options.NoSplit = False,
    text_column: options.TextColumn = None,
    model: options.ModelName = "default",
    threshold: options.Threshold = None,
    device: options.Device = "cpu",
    slurm: Annotated[str | None, Option(metavar="PARTITION", help="Run on this Slurm partition.")] = None,
    sbatch: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="An sbatch option, as time=2:00:00. May be repeated.")
    ] = None,
) -> None:
    """Mine a large corpus into shards, on many cores or machines. The same command resumes a stopped run."""
    began = time.perf_counter()
    with needs_extra("corpus"):
        import datatrove  # noqa: F401
    from causemine.cli.job import chosen_model
    from causemine.corpus.inputs import find_inputs, is_url
    from causemine.corpus.plan import Plan
    from causemine.corpus.settings import Settings
    from causemine.runtime.loading import NAMES

    model = chosen_model(model, fast)
    if is_url(output):
        raise UsageError("the output must be a folder on a local or mounted disk, where shards can appear atomically")
    executor = _executor(workers, slurm, sbatch or [])
    model = model if model in NAMES else str(Path(model).resolve())
    settings = Settings(model, detect, task, threshold, keep_all, not no_split, text_column, device)
    # Fail on a wrong model or task now. A login node need not have the GPU that the workers will use.
    (replace(settings, device="cpu") if slurm else settings).mine([])

    faults = Faults()
    folder = Path(output).resolve()
    files = find_inputs(inputs, folder, faults.report, say)
    if not files:
        faults.exit_if_any()
        raise UsageError(f"there is no input outside {output}, the output folder")
    stats = _run(Plan.make(files, settings), folder, executor)
    _report(stats, output, time.perf_counter() - began)
    if faults.count or stats["error_count"]:
        raise Exit(1)


def _executor(workers: int | None, partition: str | None, sbatch: list[str]) -> "Executor":
    if partition:
        from causemine.corpus.slurm import Slurm

        pairs = (option.lstrip("-").partition("=") for option in sbatch)
        return Slurm(workers or _SLURM_WORKERS, partition, {name: value for name, _, value in pairs})
    if sbatch:
        raise UsageError("--sbatch needs --slurm PARTITION")
    from causemine.corpus.local import Local
    from causemine.miner import usable_cores

    return Local(workers or usable_cores())


def _run(plan: "Plan", path: Path, executor: "Executor") -> dict[str, Any]:
    from causemine.corpus.folder import RunFolder
    from causemine.corpus.run import run

    folder = RunFolder(path)
    if not sys.stderr.isatty():
        return run(plan, folder, executor, say, lambda: None)
    from causemine.cli.progress import progress_bar

    shards = 0

    def count_shards() -> None:
        nonlocal shards
        shards = folder.shard_count()

    with progress_bar(lambda: (0, f"{shards:,} shards written"), 1):
        return run(plan, folder, executor, say, count_shards)


def _report(stats: dict[str, Any], output: str, seconds: float) -> None:
    from causemine.cli.summary import plural, summary_parts
    from causemine.miner import Tally

    for messages in (stats["notes"], [f"causemine: {error}" for error in stats["errors"]]):
        for message in messages[:_MESSAGES_SHOWN]:
            say(message)
        if len(messages) > _MESSAGES_SHOWN:
            say(f"... and {len(messages) - _MESSAGES_SHOWN:,} more, in {Path(output, 'stats.json')}")
    tally = Tally(stats["documents"], stats["sentences"], stats["findings"], stats["skipped"])
    parts = summary_parts(tally, seconds, stats["error_count"])
    say("; ".join([*parts, f"{plural(stats['shards'], 'shard')} in {output}"]))
