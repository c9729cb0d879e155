"""The one training loop: batches by length, a rate schedule, early stopping, and resuming after a kill."""

import hashlib
import math
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from causemine.errors import DataError
from causemine.files import replacing
from causemine.training.progress import Progress

Item = TypeVar("Item")

BATCHES_SORTED_TOGETHER = 50
CHECKPOINT_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class Schedule:
    """`adam` applies `weight_decay` as an L2 penalty; `adamw` decays the matrices directly.

    `linear` warms the rate up over the share `warmup` of the steps, then lowers it to zero. `plateau` halves it
    once more than `plateau_patience` evaluations in a row bring no gain. Training stops after `patience` such
    evaluations. They come every `evaluate_every` steps, or else after each epoch.
    """

    epochs: float
    learning_rate: float
    batch_size: int = 32
    optimizer: Literal["adam", "adamw"] = "adamw"
    weight_decay: float = 0.01
    decay: Literal["linear", "plateau"] = "linear"
    warmup: float = 0.06
    plateau_patience: int = 2
    clip: float = 1.0
    evaluate_every: int | None = None
    patience: int | None = None


@dataclass(slots=True)
class Outcome:
    """How far a run has come. `history` holds each evaluation's step, mean training loss and dev score."""

    steps: int = 0
    epochs: float = 0.0
    best_step: int = 0
    best_score: float = -math.inf
    evaluations_without_gain: int = 0
    halvings: int = 0
    loss_since_evaluation: float = 0.0
    cpu_seconds: float = 0.0
    history: list[tuple[int, float, float]] = field(default_factory=list)


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def _has_fast_bfloat16(device_type: str) -> bool:
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def mixed_precision() -> AbstractContextManager[Any]:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    device_type = training_device().type
    return torch.autocast(device_type, torch.bfloat16, enabled=_has_fast_bfloat16(device_type))


def length_batches(lengths: Sequence[int], batch_size: int, seed: Sequence[int] | None = None) -> list[list[int]]:
    """Indices in batches of similar length: shuffled if there is a seed, otherwise shortest first."""
    generator = np.random.default_rng(seed)
    order = list(range(len(lengths))) if seed is None else generator.permutation(len(lengths)).tolist()
    pool = max(len(order), 1) if seed is None else batch_size * BATCHES_SORTED_TOGETHER
    for start in range(0, len(order), pool):
        order[start : start + pool] = sorted(order[start : start + pool], key=lengths.__getitem__)
    batches = [order[start : start + batch_size] for start in range(0, len(order), batch_size)]
    return batches if seed is None else [batches[index] for index in generator.permutation(len(batches))]


def fit(
    module: nn.Module,
    items: Sequence[Item],
    lengths: Sequence[int],
    loss: Callable[[list[Item]], Tensor],
    dev_score: Callable[[], float],
    schedule: Schedule,
    *,
    seed: int,
    checkpoint: Path | None = None,
    fingerprint: str = "",
    parameter_groups: Iterable[dict[str, Any]] | None = None,
    title: str = "training",
) -> Outcome:
    """Train `module` on `training_device()`, and leave it there in evaluation mode with its best weights.

    `loss` takes a batch of items and moves its own tensors to the device. `dev_score` is better when higher, and
    runs without gradients. Call `torch.manual_seed` before building the module, and draw any randomness in `loss`
    from torch: a run then gives the same weights whether or not it was killed and resumed from `checkpoint`.
    `fingerprint` stands for the data and any settings that `loss` holds. The caller deletes the checkpoint once
    the result is safe. A parameter group may set its own "lr".
    """
    identity = _identity(module, fingerprint, list(lengths), schedule, seed) if checkpoint else ""
    module.to(training_device())
    torch.manual_seed(seed)
    optimizer = _optimizer(module, schedule, parameter_groups)
    full_rates = [group["lr"] for group in optimizer.param_groups]
    trained = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    outcome, best = Outcome(), None
    if checkpoint and checkpoint.exists():
        outcome, best = _resume(checkpoint, identity, module, optimizer)

    steps_per_epoch = math.ceil(len(items) / schedule.batch_size)
    total_steps = math.ceil(schedule.epochs * steps_per_epoch)
    batches = _endless_batches(lengths, schedule.batch_size, seed, *divmod(outcome.steps, steps_per_epoch))
    saved_at, cpu_origin = time.monotonic(), time.process_time() - outcome.cpu_seconds
    module.train()
    with _denormals_flushed(), Progress(title, total_steps, outcome.steps) as progress:
        while outcome.steps < total_steps and outcome.evaluations_without_gain != schedule.patience:
            for group, rate in zip(optimizer.param_groups, full_rates, strict=True):
                group["lr"] = rate * _rate_factor(schedule, outcome, total_steps)
            with mixed_precision():
                batch_loss = loss([items[index] for index in next(batches)])
            batch_loss.backward()
            _clip(trained, schedule.clip)
            optimizer.step()
            optimizer.zero_grad()
            outcome.steps += 1
            outcome.loss_since_evaluation += batch_loss.item()
            progress.advance()

            if outcome.steps % (schedule.evaluate_every or steps_per_epoch) == 0 or outcome.steps == total_steps:
                with torch.no_grad():
                    module.eval()
                    if _record(outcome, dev_score(), schedule):
                        best = {name: value.to("cpu", copy=True) for name, value in module.state_dict().items()}
                    module.train()
                progress.evaluated(*outcome.history[-1])
            outcome.epochs = outcome.steps / steps_per_epoch
            outcome.cpu_seconds = time.process_time() - cpu_origin
            if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                _save(checkpoint, identity, module, optimizer, outcome, best)
                saved_at = time.monotonic()
    if best is not None:
        module.load_state_dict(best)
    module.eval()
    return outcome


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """An L2 penalty drives idle weights into the range where CPUs crawl."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _endless_batches(lengths: Sequence[int], batch_size: int, seed: int, epoch: int, done: int) -> Iterator[list[int]]:
    while True:
        yield from length_batches(lengths, batch_size, (seed, epoch))[done:]
        epoch, done = epoch + 1, 0


def _optimizer(module: nn.Module, schedule: Schedule, groups: Iterable[dict[str, Any]] | None) -> torch.optim.Adam:
    decoupled = schedule.optimizer == "adamw"
    divided = []
    for group in groups or [{"params": module.parameters()}]:
        parameters = [parameter for parameter in group["params"] if parameter.requires_grad]
        for is_matrix in (True, False):
            decay = schedule.weight_decay if is_matrix or not decoupled else 0.0
            if chosen := [parameter for parameter in parameters if (parameter.ndim > 1) == is_matrix]:
                divided.append({"weight_decay": decay, **group, "params": chosen})
    return torch.optim.Adam(divided, lr=schedule.learning_rate, decoupled_weight_decay=decoupled, fused=True)


def _rate_factor(schedule: Schedule, outcome: Outcome, total_steps: int) -> float:
    if schedule.decay == "plateau":
        return 0.5**outcome.halvings
    warmup_steps = max(1, round(schedule.warmup * total_steps))
    falling = (total_steps - outcome.steps) / max(1, total_steps - warmup_steps)
    return min((outcome.steps + 1) / warmup_steps, falling, 1.0)


def _clip(parameters: Sequence[Tensor], limit: float) -> None:
    gradients = [parameter.grad.flatten() for parameter in parameters if parameter.grad is not None]
    norm = torch.stack([gradient @ gradient for gradient in gradients]).sum().sqrt()  # far faster than torch's norm
    if not norm.isfinite():
        raise DataError("training diverged: the gradient is no longer finite. Lower the learning rate")
    if norm > limit:
        nn.utils.clip_grads_with_norm_(parameters, limit, norm)


def _record(outcome: Outcome, score: float, schedule: Schedule) -> bool:
    """Note an evaluation, and say whether it is the best so far."""
    steps_since = outcome.steps - (outcome.history[-1][0] if outcome.history else 0)
    outcome.history.append((outcome.steps, outcome.loss_since_evaluation / steps_since, float(score)))
    outcome.loss_since_evaluation = 0.0
    if score > outcome.best_score:
        outcome.best_score, outcome.best_step, outcome.evaluations_without_gain = float(score), outcome.steps, 0
        return True
    outcome.evaluations_without_gain += 1
    if outcome.evaluations_without_gain % (schedule.plateau_patience + 1) == 0:
        outcome.halvings += 1
    return False


def _identity(module: nn.Module, *settings: object) -> str:
    """The starting weights stand for the architecture, the base model and the word vectors."""
    digest = hashlib.sha256(repr(settings).encode())
    for parameter in module.parameters():
        digest.update(parameter.detach().float().cpu().contiguous().numpy().data)
    return digest.hexdigest()


def _save(
    path: Path,
    identity: str,
    module: nn.Module,
    optimizer: torch.optim.Optimizer,
    outcome: Outcome,
    best: dict[str, Tensor] | None,
) -> None:
    state = {
        "identity": identity,
        "module": module.state_dict(),
        "optimizer": optimizer.state_dict(),
        "outcome": asdict(outcome),
        "best": best,
        "random": torch.get_rng_state(),
        "cuda_random": torch.cuda.get_rng_state_all(),
    }
    with replacing(path) as draft, draft.open("wb") as file:
        torch.save(state, file)


def _resume(
    path: Path, identity: str, module: nn.Module, optimizer: torch.optim.Optimizer
) -> tuple[Outcome, dict[str, Tensor] | None]:
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, LookupError, pickle.UnpicklingError) as error:
        raise DataError(f"the checkpoint {path} cannot be read. Delete it to start again") from error
    if state.get("identity") != identity:
        raise DataError(
            f"the checkpoint {path} is from a run with other data or settings. "
            "Repeat that run's command to finish it, or delete the checkpoint to start again"
        )
    module.load_state_dict(state["module"])
    optimizer.load_state_dict(state["optimizer"])
    torch.set_rng_state(state["random"])
    torch.cuda.set_rng_state_all(state["cuda_random"][: torch.cuda.device_count()])
    return Outcome(**state["outcome"]), state["best"]
