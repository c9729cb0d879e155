"""A run's folder. What is finished is read from its files alone, so a run may stop at any moment."""

import fcntl
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causemine.corpus.plan import Plan
from causemine.errors import CausemineError, ReadError, UsageError, WriteError
from causemine.files import replacing
from causemine.miner import Tally
from causemine.records import Sentence
from causemine.writers.jsonl import write_jsonl_gz

FORMAT_VERSION = 1
_CHANGES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class RunFolder:
    path: Path

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other commands out. The lock dies with its process, so a kill leaves none behind."""
        if self.path.is_file() or (any(self.path.glob("[!.]*")) and not (self.path / "run.json").exists()):
            raise UsageError(f"{self.path} is neither an empty folder nor a corpus run's. Give a new folder")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = (self.path / ".lock").open("a")
        except OSError as error:
            raise WriteError(f"cannot write in {self.path}: {error.strerror}. Give another folder") from error
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise CausemineError(f"another command is running in {self.path}. Wait for it, or stop it") from None
            except OSError:
                pass  # some cluster file systems have no locks; two runs of one plan write the same shards
            yield

    def begin(self, plan: Plan) -> Plan:
        """Record a new run's plan, or return the recorded plan if this one agrees with it."""
        if not (self.path / "run.json").exists():
            private = any(file.has_secret for group in plan.groups for file in group)
            _save(self.path / "run.json", {"format_version": FORMAT_VERSION, **plan.to_dict()}, private=private)
            return plan
        recorded = self.plan()
        if changes := plan.changes_since(recorded):
            more = f"; and {len(changes) - _CHANGES_SHOWN:,} more" if len(changes) > _CHANGES_SHOWN else ""
            raise CausemineError(
                f"cannot resume the run in {self.path}: {'; '.join(changes[:_CHANGES_SHOWN])}{more}. "
                "Repeat the command as it was, or give a new folder"
            )
        return recorded

    def plan(self) -> Plan:
        try:
            fields = json.loads((self.path / "run.json").read_bytes())
            if fields["format_version"] != FORMAT_VERSION:
                raise CausemineError(
                    f"the run in {self.path} has format version {fields['format_version']}, and this release reads "
                    f"version {FORMAT_VERSION}. Finish it with the release that began it, or give a new folder"
                )
            return Plan.from_dict(fields)
        except (ValueError, KeyError, TypeError) as error:
            raise CausemineError(f"{self.path / 'run.json'} is not a corpus run's record. Give a new folder") from error

    def write_shard(
        self, group: int, shard: int, sentences: Iterable[Sentence], tally: Tally, errors: list[ReadError]
    ) -> None:
        """`tally` and `errors` fill as `sentences` is read."""
        with replacing(self._shard(group, shard)) as draft:
            write_jsonl_gz(sentences, draft)
            counts = {"documents": tally.documents, "sentences": tally.sentences, "findings": tally.findings}
            left_out = {"skipped": tally.skipped, "errors": list(map(str, errors))}
            _save(self._receipt(group, shard), {"bytes": draft.stat().st_size, **counts, **left_out})

    def has_shard(self, group: int, shard: int) -> bool:
        """The size is checked because a power cut can leave a renamed file empty."""
        path, receipt = self._shard(group, shard), _load(self._receipt(group, shard))
        return bool(receipt) and path.exists() and path.stat().st_size == receipt["bytes"]

    def end_group(self, group: int, shards: int, error_count: int, errors: list[str], notes: list[str]) -> None:
        """Record what reading a group to its end showed. Each of its lanes finds the same."""
        _save(self._receipt(group), {"shards": shards, "error_count": error_count, "errors": errors, "notes": notes})

    def unfinished_groups(self, plan: Plan) -> list[int]:
        def is_finished(group: int) -> bool:
            receipt = _load(self._receipt(group))
            return bool(receipt) and all(self.has_shard(group, shard) for shard in range(receipt["shards"]))

        return [group for group in range(len(plan.groups)) if not is_finished(group)]

    def shard_count(self) -> int:
        return sum(1 for _ in self.path.glob("*.jsonl.gz"))

    def reopen(self) -> None:
        """Only a finished run has statistics."""
        (self.path / "stats.json").unlink(missing_ok=True)

    def finish(self, plan: Plan) -> dict[str, Any]:
        """Merge every shard's counts into stats.json, and clear away what killed workers left."""
        counts = Counter(shards=0, documents=0, sentences=0, findings=0, error_count=0)
        skipped: Counter[str] = Counter()
        errors, notes = [], []
        for group in range(len(plan.groups)):
            receipt = _load(self._receipt(group))
            errors += receipt.pop("errors")
            notes += receipt.pop("notes")
            counts.update(receipt)
            for shard in range(receipt["shards"]):
                tally = _load(self._receipt(group, shard))
                skipped.update(tally.pop("skipped"))
                refusals = tally.pop("errors", [])  # a stored run's receipts may have none
                errors += refusals
                counts.update(tally, error_count=len(refusals))
        stats = {"files": sum(map(len, plan.groups)), **counts, "skipped": skipped, "errors": errors, "notes": notes}
        _save(self.path / "stats.json", stats)
        for pattern in (".*.partial", "progress/*/.*.partial"):
            for leftover in self.path.glob(pattern):
                leftover.unlink(missing_ok=True)
        return stats

    def _shard(self, group: int, shard: int) -> Path:
        return self.path / f"{group:06d}-{shard:05d}.jsonl.gz"

    def _receipt(self, group: int, shard: int | None = None) -> Path:
        return self.path / "progress" / f"{group:06d}" / ("end.json" if shard is None else f"{shard:05d}.json")


def _save(path: Path, fields: dict[str, Any], *, private: bool = False) -> None:
    with replacing(path) as draft:
        if private:
            draft.chmod(0o600)
        draft.write_text(json.dumps(fields, indent=1) + "\n", encoding="ascii")


def _load(receipt: Path) -> dict[str, Any]:
    """Empty if the receipt is missing or damaged, which leads to its work being done again."""
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads(receipt.read_bytes()))
    return {}
