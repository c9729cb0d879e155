"""A run's progress on stderr: a bar on a terminal, and one line for each evaluation everywhere."""

import sys
from typing import Self

from tqdm import tqdm


class Progress:
    def __init__(self, title: str, total_steps: int, steps_done: int) -> None:
        self.title = title
        self.total_steps = total_steps
        self.bar = tqdm(desc=title, total=total_steps, initial=steps_done, unit="step", leave=False, disable=None)
        if steps_done:
            self._say(f"resuming at step {steps_done:,} of {total_steps:,}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.bar.close()

    def advance(self) -> None:
        self.bar.update()

    def evaluated(self, step: int, loss: float, dev_score: float) -> None:
        self._say(f"step {step:,} of {self.total_steps:,}, loss {loss:.4f}, dev score {dev_score:.4f}")

    def _say(self, message: str) -> None:
        tqdm.write(f"{self.title}: {message}", file=sys.stderr)
