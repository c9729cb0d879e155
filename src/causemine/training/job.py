"""From labelled data to a finished model folder: train, export, calibrate, judge, and write the card."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from causemine.datasets import Dataset
from causemine.errors import ModelError, UsageError
from causemine.evaluation.calibration import calibrate
from causemine.evaluation.judge import Verdict, judge
from causemine.files import write_errors
from causemine.miner import load
from causemine.runtime.folder import CARD, MANIFEST, read_manifest
from causemine.runtime.loading import BUNDLED, load_folder
from causemine.training.card import card
from causemine.training.loop import Outcome
from causemine.training.recipe import Recipe

WORK = ".unfinished"


def train_model(
    dataset: Dataset,
    folder: Path,
    recipe: Recipe | None = None,
    *,
    seed: int = 0,
    base: str | Path = "default",
    threads: int | None = None,
) -> tuple[Verdict, Verdict]:
    """Train by `recipe`, or with none, fine-tune `base`. Gives the held-out verdicts on `base` and on the new model.

    A model already in `folder` stays until the new one is complete. A killed run resumes when it is repeated.
    """
    dataset.check_trainable(fine_tuning=not recipe)
    if threads:
        torch.set_num_threads(threads)
    base_miner = load(base, threads=threads)
    base_miner.threshold_for(dataset.task)  # a base that cannot be judged says so before any work
    with _draft_of(folder) as draft:
        if recipe:
            outcome, settings = _train_classifier(dataset, recipe, draft, seed)
        else:
            from causemine.training.bundled.finetune import SCHEDULE, finetune

            outcome = finetune(dataset, draft, seed=seed, base=base, checkpoint=draft.with_name("checkpoint.pt"))
            settings = asdict(SCHEDULE)
        before, after = (
            judge(miner, dataset.test, dataset.task) for miner in (base_miner, load(draft, threads=threads))
        )
        settings = {"base model": Path(base).name, "seed": seed, **settings}
        (draft / CARD).write_text(card(dataset, settings, outcome, before, after), encoding="utf-8")
    return before, after


def _train_classifier(dataset: Dataset, recipe: Recipe, draft: Path, seed: int) -> tuple[Outcome, dict[str, Any]]:
    from causemine.training.classifier import build, train  # fine-tuning needs none of its slow imports
    from causemine.training.export import export, seal

    trained = train(build(dataset, recipe, draft.parent, seed), dataset, seed, "training")
    export(trained, draft, dataset.task)
    # Calibrated on the exported network and on raw text, which is what it will be given.
    logits = load_folder(draft).logits([example.text for example in dataset.dev])[:, 0]
    seal(trained, draft, dataset.task, calibrate([example.label for example in dataset.dev], logits))
    return trained.outcome, recipe.settings() | ({"alpha": trained.alpha} if recipe.is_encoder else {})


@contextmanager
def _draft_of(folder: Path) -> Iterator[Path]:
    """An empty folder whose files replace `folder`'s if the block succeeds. Checkpoints go beside it."""
    old_files = _replaceable_files(folder)
    work, existed = folder / WORK, folder.exists()
    draft = work / "model"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        with write_errors(folder):
            draft.mkdir(parents=True)
            yield draft
    except BaseException:
        if not any(work.glob("checkpoint*")):
            shutil.rmtree(work, ignore_errors=True)
            if not existed:
                with suppress(OSError):
                    folder.rmdir()
        raise
    for path in old_files:
        path.unlink(missing_ok=True)
    for path in sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST):
        path.replace(folder / path.name)
    shutil.rmtree(work)


def _replaceable_files(folder: Path) -> list[Path]:
    """Those of an earlier model. Anything else in the folder is the user's, and stops the run."""
    if folder.resolve().is_relative_to(BUNDLED.resolve()):
        raise UsageError(f"{folder} holds the bundled model. Choose another folder with -o")
    if not folder.exists():
        return []
    if not folder.is_dir():
        raise UsageError(f"{folder} is a file, and a model is a folder. Choose another name with -o")
    present = [path for path in folder.iterdir() if not path.name.startswith(".")]
    try:
        own = {MANIFEST, CARD, *read_manifest(folder).files}
    except ModelError:
        own = set()
    if others := sorted(path.name for path in present if path.name not in own):
        raise UsageError(
            f"{folder} holds files that are not a model's, such as {others[0]}. Choose a new folder with -o"
        )
    return present
