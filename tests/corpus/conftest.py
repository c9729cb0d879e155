import gzip
import json

import pytest

SENTENCES = (
    "Sales in region {} fell because the port closed.",
    "The committee of district {} met on Monday.",
    "Demand for model {} collapsed. As a result, we closed two plants.",
)


@pytest.fixture(scope="session")
def write_rows():
    """Padding fills shards without giving the model more to do."""

    def write(path, count, padding=0):
        rows = ({"id": f"{n:03d}", "text": SENTENCES[n % 3].format(n) + " " * padding} for n in range(count))
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture(scope="session")
def shards():
    """Each shard's name and its lines."""
    return lambda folder: {path.name: gzip.decompress(path.read_bytes()) for path in sorted(folder.rglob("*.jsonl.gz"))}
