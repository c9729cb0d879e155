"""Opt in with: sudo scripts/slurm.sh .venv/bin/pytest tests/corpus/test_slurm.py"""

import os
import subprocess
import sys

import pytest

PARTITION = os.environ.get("CAUSEMINE_SLURM_PARTITION")
pytestmark = pytest.mark.skipif(not PARTITION, reason="needs the cluster that scripts/slurm.sh starts")


def corpus(*arguments):
    return subprocess.run([sys.executable, "-m", "causemine", "corpus", *arguments], capture_output=True, text=True)


def test_slurm_run_equals_the_local_run_and_resumes(tmp_path, write_rows, shards):
    files = [write_rows(tmp_path / "a.jsonl", 60, padding=3000), write_rows(tmp_path / "b.jsonl", 30)]
    local, cluster = tmp_path / "local", tmp_path / "it's 5%j $(on) slurm"
    on_slurm = [*files, "-o", cluster, "--workers", "2", "--slurm", PARTITION, "--sbatch", "time=5"]
    assert corpus(*files, "-o", local, "--workers", "1").returncode == 0
    assert corpus(*on_slurm).returncode == 0
    assert len(list(cluster.glob("logs/*/slurm_logs/*.out"))) == 3
    assert shards(cluster) == shards(local)

    max(cluster.glob("*.gz")).unlink()
    assert "resuming" in corpus(*on_slurm).stderr
    assert shards(cluster) == shards(local)
    assert (cluster / "stats.json").read_text() == (local / "stats.json").read_text()


def test_rejected_job_gets_a_message(tmp_path, write_rows):
    done = corpus(write_rows(tmp_path / "a.jsonl", 1), "-o", tmp_path / "out", "--slurm", "nowhere")
    assert done.returncode == 1
    assert "invalid partition" in done.stderr.lower()
    assert "Traceback" not in done.stderr
