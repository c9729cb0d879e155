"""The one training loop: batches by length, a rate schedule, early stopping, and resuming after a kill."""

import hashlib
import math
import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from causemine.errors import DataError
from causemine.files import replacing
from causemine.training.progress import Progress

Item = TypeVar("Item")

BATCHES_SORTED_TOGETHER = 50
CHECKPOINT_SECONDS = 60.0
UNREAD_STEPS = 50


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
    seconds: float = 0.0
    history: list[tuple[int, float, float]] = field(default_factory=list)


@cache
def training_device() -> torch.device:
    torch.backends.cuda.enable_cudnn_sdp(False)  # its attention makes a plan for each shape, and batches have many
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def on_device(values: ArrayLike) -> Tensor:
    """From pinned memory, a copy to a GPU does not wait for the work before it."""
    tensor = torch.from_numpy(np.asarray(values))
    return tensor.pin_memory().cuda(non_blocking=True) if training_device().type == "cuda" else tensor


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
    rates: Mapping[tuple[str, ...], float] | None = None,
    title: str = "training",
) -> Outcome:
    """Train `module` on `training_device()`, and leave it there in evaluation mode with its best weights.

    `loss` takes a batch of items and moves its own tensors to the device. `dev_score` is better when higher, and
    runs without gradients. Call `torch.manual_seed` before building the module, and draw any randomness in `loss`
    from torch: a run then gives the same weights whether or not it was killed and resumed from `checkpoint`.
    `fingerprint` stands for the data and any settings that `loss` holds. The caller deletes the checkpoint once
    the result is safe. `rates` gives the parameters whose names start with these prefixes a peak rate of their own.
    """
    identity = _identity(module, fingerprint, list(lengths), schedule, seed) if checkpoint else ""
    module.to(training_device())
    torch.manual_seed(seed)
    optimizer = _optimizer(module, schedule, rates or {})
    full_rates = [group["lr"] for group in optimizer.param_groups]
    trained = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    outcome, best = Outcome(), None
    if checkpoint and checkpoint.exists():
        outcome, best = _resume(checkpoint, identity, module, optimizer)

    steps_per_epoch = math.ceil(len(items) / schedule.batch_size)
    total_steps = math.ceil(schedule.epochs * steps_per_epoch)
    batches = _endless_batches(lengths, schedule.batch_size, seed, *divmod(outcome.steps, steps_per_epoch))
    saved_at, origin = time.monotonic(), time.monotonic() - outcome.seconds
    unread: list[Tensor] = []  # reading each step's loss at once would keep a GPU waiting
    module.train()
    with _denormals_flushed(), Progress(title, total_steps, outcome.steps) as progress:
        while outcome.steps < total_steps and outcome.evaluations_without_gain != schedule.patience:
            for group, rate in zip(optimizer.param_groups, full_rates, strict=True):
                group["lr"] = rate * _rate_factor(schedule, outcome, total_steps)
            with mixed_precision():
                batch_loss = loss([items[index] for index in next(batches)])
            batch_loss.backward()
            unread.append(batch_loss.detach() + 0 * _clip(trained, schedule.clip))  # NaN if the gradient is not finite
            optimizer.step()
            optimizer.zero_grad()
            outcome.steps += 1
            progress.advance()

            evaluate = outcome.steps % (schedule.evaluate_every or steps_per_epoch) == 0 or outcome.steps == total_steps
            save = checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS
            if evaluate or save or len(unread) == UNREAD_STEPS:
                _add_losses(outcome, unread)
            if evaluate:
                with torch.no_grad():
                    module.eval()
                    if _record(outcome, dev_score(), schedule):
                        best = {name: value.to("cpu", copy=True) for name, value in module.state_dict().items()}
                    module.train()
                progress.evaluated(*outcome.history[-1])
            outcome.epochs = outcome.steps / steps_per_epoch
            outcome.seconds = time.monotonic() - origin
            if checkpoint and save:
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


def _optimizer(module: nn.Module, schedule: Schedule, rates: Mapping[tuple[str, ...], float]) -> torch.optim.Adam:
    decoupled = schedule.optimizer == "adamw"
    groups = defaultdict(list)
    for name, parameter in module.named_parameters():
        if parameter.requires_grad:
            rate = next((rate for prefixes, rate in rates.items() if name.startswith(prefixes)), schedule.learning_rate)
            groups[rate, schedule.weight_decay if parameter.ndim > 1 or not decoupled else 0.0].append(parameter)
    settings = [{"params": chosen, "lr": rate, "weight_decay": decay} for (rate, decay), chosen in groups.items()]
    return torch.optim.Adam(settings, decoupled_weight_decay=decoupled, fused=True)


def _rate_factor(schedule: Schedule, outcome: Outcome, total_steps: int) -> float:
    if schedule.decay == "plateau":
        return 0.5**outcome.halvings
    warmup_steps = max(1, round(schedule.warmup * total_steps))
    falling = (total_steps - outcome.steps) / max(1, total_steps - warmup_steps)
    return min((outcome.steps + 1) / warmup_steps, falling, 1.0)


def _clip(parameters: Sequence[Tensor], limit: float) -> Tensor:
    """Gives the gradient's norm before clipping."""
    gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
    if gradients[0].is_cuda:
        return nn.utils.clip_grad_norm_(parameters, limit)
    # On a CPU, dot products are far faster than torch's norm.
    norm = torch.stack([gradient.flatten() @ gradient.flatten() for gradient in gradients]).sum().sqrt()
    if norm > limit:
        nn.utils.clip_grads_with_norm_(parameters, limit, norm)
    return norm


def _add_losses(outcome: Outcome, unread: list[Tensor]) -> None:
    for loss in torch.stack(unread).tolist():
        outcome.loss_since_evaluation += loss
    unread.clear()
    if not math.isfinite(outcome.loss_since_evaluation):
        raise DataError("training diverged: the gradient is no longer finite. Lower the learning rate")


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
