import json

import pytest


def test_figures_follow_the_labels(command, tmp_path):
    rows = [
        "Sales fell because the port closed.,yes",
        "Smoking causes cancer.,no",
        "The board met on Monday.,no",
        "The lake is long.,no",
    ]
    (tmp_path / "labels.csv").write_text("\n".join(["text,label", *rows]))
    verdict = json.loads(command("evaluate", "labels.csv", "--json").stdout)
    figures = [verdict["sentences"][name] for name in ("accuracy", "precision", "recall", "f1")]
    assert figures == pytest.approx([3 / 4, 1 / 2, 1, 2 / 3])
    assert verdict["pairs"] is None


def test_the_bundled_model_keeps_its_accuracy(command, written_dev):
    lines = command("evaluate", written_dev).stdout.splitlines()
    figures = {line[:18].strip(): line[18:].split()[0] for line in lines}
    assert float(figures["F1"]) > 80
    assert float(figures["pair F1"]) > 70
