import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import causemine

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def miner():
    return causemine.load(threads=1)


@pytest.fixture(scope="session")
def example():
    return ROOT / "examples/annual-report.txt"


@pytest.fixture(scope="session")
def written_dev():
    """Labelled sentences of our own, which no bundled model was trained on."""
    return ROOT / "recipes/labels/written-dev.jsonl"


@pytest.fixture(scope="session")
def prose(written_dev):
    return [document.text for document in causemine.read(written_dev, text_column="text")]


@pytest.fixture
def command(tmp_path):
    """Runs the real command in a process of its own, in the test's folder."""

    def run(*arguments, **options):
        line = [sys.executable, "-m", "causemine", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300, **options)

    return run
