"""A run's counts in words."""

from causemine.miner import Tally


def summary_parts(tally: Tally, seconds: float, read_errors: int) -> list[str]:
    return [
        f"{counts(tally)} from {plural(tally.documents, 'document')}, in {seconds:.1f} s",
        *(f"{count:,} skipped ({reason})" for reason, count in tally.skipped.items()),
        *([plural(read_errors, "read error")] if read_errors else []),
    ]


def counts(tally: Tally) -> str:
    return f"{plural(tally.findings, 'finding')} in {plural(tally.sentences, 'sentence')}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
