"""Finished runs: one small JSON file for each experiment and seed."""

import json
from dataclasses import dataclass
from glob import escape
from pathlib import Path
from typing import Any

from causemine.errors import ReadError
from causemine.files import replacing
from causemine.training.papers.experiments import Experiment, Protocol

Result = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Results:
    root: Path
    protocol: Protocol

    @property
    def folder(self) -> Path:
        return self.root / self.protocol

    def path(self, experiment: Experiment, seed: int) -> Path:
        return self.folder / f"{experiment.name}.seed{seed}.json"

    def of(self, experiment: Experiment) -> list[Result]:
        """Every seed's result, lowest seed first."""
        paths = self.folder.glob(f"{escape(experiment.name)}.seed*.json")
        return sorted(map(_read, paths), key=lambda result: result["seed"])

    def save(self, experiment: Experiment, seed: int, result: Result) -> None:
        fields = {"experiment": experiment.name, "protocol": self.protocol, "seed": seed, **result}
        rounded = json.loads(json.dumps(fields), parse_float=lambda digits: float(f"{float(digits):.5g}"))
        lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(value)}" for name, value in rounded.items())
        with replacing(self.path(experiment, seed)) as draft:
            draft.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def _read(path: Path) -> Result:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ReadError(str(path), "this result is damaged. Delete it, and it is run again") from error
