"""The papers' tables: the experiment behind each row, and the figures that the paper gives for it."""

from collections.abc import Sequence
from typing import NamedTuple

from causemine.errors import UsageError
from causemine.training.papers.experiments import ALTLEX, BOOTSTRAPPED, FINCAUSAL, SEMEVAL, Experiment

SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)
SETS = {ALTLEX: "Training", BOOTSTRAPPED: "Bootstrapped"}
SYSTEMS = {
    "mcc": "MCC (marker look-up)",
    "kld": "KLD",
    "ls+kld": "LS + KLD",
    "ls+kld+conn": "LS + KLD + CONN",
    "kld+ls+inter": "KLD + LS + LS-inter",
    "textcnn": "TextCNN",
    "textrnn": "TextRNN",
    "sase": "SASE",
    "dpcnn": "DPCNN",
    "drnn": "DRNN",
    "mcdn": "MCDN",
    "scrn": "SCRN alone",
    "transformer": "Transformer alone",
    "distilbert": "DistilBERT",
    "bert": "BERT-base",
    "bert-cased": "BERT-base-cased",
    "bert-large-cased": "BERT-large-cased",
    "roberta": "RoBERTa-base",
    "xlnet": "XLNet-base",
}


class Column(NamedTuple):
    """`path` leads to the figure in a run's result, and `interval` to its bootstrap interval."""

    heading: str
    path: tuple[str | int, ...]
    scale: float = 100
    interval: str | None = None
    digits: int = 1


class Row(NamedTuple):
    """`published` holds the paper's figures for the first columns. A row with no experiment is only quoted."""

    label: str
    experiment: Experiment | None
    published: tuple[float | None, ...] = ()


class Table(NamedTuple):
    name: str
    title: str
    columns: tuple[Column, ...] = ()
    rows: tuple[Row, ...] = ()


def _row(dataset: str, system: str, *published: float) -> Row:
    label = f"{SETS[dataset]}: {SYSTEMS[system]}" if dataset in SETS else SYSTEMS[system]
    return Row(label, Experiment(dataset, system), published)


def _scores(part: str, interval: str) -> tuple[Column, ...]:
    columns = (Column(name.title(), (part, name)) for name in ("accuracy", "precision", "recall"))
    return *columns, Column("F1", (part, "f1"), interval=interval)


F1 = Column("F1", ("test", "f1"), interval="f1_interval")
SCORES = (*_scores("test", "f1_interval"), Column("F1 at dev's threshold", ("test_at_dev_threshold", "f1")))
RANKING = (F1, Column("AUROC", ("test", "auroc")), Column("AUPRC", ("test", "auprc")))
WEIGHTED = (
    Column("Weighted F1", ("test", "weighted_f1"), interval="weighted_f1_interval"),
    Column("Weighted precision", ("test", "weighted_precision")),
    Column("Weighted recall", ("test", "weighted_recall")),
    Column("Causal F1", ("test", "f1")),
    Column("Weighted F1 at dev's threshold", ("test_at_dev_threshold", "weighted_f1")),
)
COSTS = (
    Column("F1", ("test", "f1")),
    Column("Training pass (s)", ("epoch_seconds",), 1),
    Column("Test pass (s)", ("test_seconds",), 1),
    Column("Weights (M)", ("parameters",), 1e-6),
)
CASES = tuple(Column(f"Case {case + 1}", ("cases", case), 1, digits=3) for case in range(4))

# Table 2: causal rows, non-causal rows and mean words, by data set and part.
STATISTICS = {
    ("AltLex Training", ALTLEX, ("train",)): (7606, 79290, 26),
    ("AltLex Bootstrapped", BOOTSTRAPPED, ("train",)): (12534, 88240, 25),
    ("AltLex dev", ALTLEX, ("dev",)): (181, 307, 25),
    ("AltLex test", ALTLEX, ("test",)): (315, 296, 29),
    ("SemEval-2020 training", SEMEVAL, ("train", "dev")): (1454, 11546, 37),
    ("SemEval-2020 test", SEMEVAL, ("test",)): (738, 6262, 38),
}
ON_ALTLEX = (
    _row(ALTLEX, "mcc", 63.50, 60.32, 82.96, 69.85),
    _row(ALTLEX, "kld", 58.03, 91.17, 19.55, 32.20),
    _row(ALTLEX, "ls+kld", 73.95, 80.63, 64.35, 71.57),
    _row(ALTLEX, "ls+kld+conn", 71.86, 70.28, 77.60, 73.76),
    _row(ALTLEX, "kld+ls+inter"),
    _row(ALTLEX, "textcnn", 64.22, 71.13, 51.94, 59.73),
    _row(ALTLEX, "textrnn", 62.98, 70.33, 49.21, 57.71),
    _row(ALTLEX, "sase", 63.01, 64.92, 62.70, 63.36),
    _row(ALTLEX, "dpcnn", 61.17, 61.41, 68.41, 64.24),
    _row(ALTLEX, "drnn", 64.09, 68.60, 56.89, 61.86),
    _row(ALTLEX, "mcdn", 81.04, 82.28, 80.70, 81.47),
    _row(ALTLEX, "distilbert", 67.59, 71.27, 62.22, 66.44),
    _row(ALTLEX, "bert", 65.79, 66.83, 67.09, 66.90),
    *(_row(BOOTSTRAPPED, system) for system in ("mcc", "kld", "ls+kld", "ls+kld+conn")),
    _row(BOOTSTRAPPED, "kld+ls+inter", 79.58, 77.29, 84.85, 80.90),
    _row(BOOTSTRAPPED, "textcnn", 74.83, 73.52, 80.51, 76.73),
    _row(BOOTSTRAPPED, "textrnn", 75.22, 73.35, 81.74, 77.27),
    _row(BOOTSTRAPPED, "sase", 70.02, 68.01, 79.30, 73.17),
    _row(BOOTSTRAPPED, "dpcnn", 76.66, 79.33, 74.29, 76.62),
    _row(BOOTSTRAPPED, "drnn", 75.38, 73.33, 83.16, 77.48),
    _row(BOOTSTRAPPED, "mcdn", 80.75, 77.67, 88.63, 82.50),
    _row(BOOTSTRAPPED, "distilbert", 77.47, 75.52, 83.39, 79.24),
    _row(BOOTSTRAPPED, "bert", 78.18, 75.89, 84.55, 79.98),
)
ON_SEMEVAL = (
    _row(SEMEVAL, "drnn", 94.28, 78.35, 62.92, 69.79),
    Row("ON-LSTM + HAN", None, (None, 75.20, 66.10, 70.40)),
    _row(SEMEVAL, "mcdn", 74.74, 80.06, 68.25, 73.59),
    _row(SEMEVAL, "distilbert", 96.11, 82.10, 80.85, 81.42),
    _row(SEMEVAL, "bert", 96.61, 82.84, 85.64, 84.21),
)
ABLATIONS = (
    _row(ALTLEX, "mcdn", 81.47, 86.37, 86.35),
    _row(ALTLEX, "transformer", 62.08, 70.06, 68.93),
    _row(ALTLEX, "scrn", 79.40, 86.08, 85.40),
    _row(BOOTSTRAPPED, "mcdn", 82.50, 88.16, 88.61),
    _row(BOOTSTRAPPED, "transformer", 76.79, 80.31, 78.23),
    _row(BOOTSTRAPPED, "scrn", 82.09, 88.02, 88.75),
)
BY_COST = (
    _row(SEMEVAL, "bert", 84.21, 162.3, 29.2, 110),
    _row(SEMEVAL, "distilbert", 81.42, 61.1, 12.4, 66),
    _row(SEMEVAL, "drnn", 66.27, 5.6, 0.4, 7.2),
    _row(SEMEVAL, "mcdn", 73.59, 26.2, 2.1, 23.8),
)
# The paper gives the probability of the right label. These are P(causal), so cases 2 and 4 are its complements.
BY_CASE = (
    _row(BOOTSTRAPPED, "mcdn", 0.999, 1 - 0.957, 0.908, 1 - 0.914),
    _row(BOOTSTRAPPED, "bert", 0.998, 1 - 0.902, 0.898, 1 - 0.862),
    _row(BOOTSTRAPPED, "scrn", 0.996, 1 - 0.788, 0.348, 1 - 0.144),
    _row(BOOTSTRAPPED, "transformer", 0.974, 1 - 0.615, 0.345, 1 - 0.838),
)
BY_VECTORS = tuple(
    Row(label, Experiment(BOOTSTRAPPED, "mcdn", vectors=vectors), published)
    for label, vectors, published in (
        ("word2vec (all benchmarks' training text)", None, ()),
        ("spaCy en_core_web_lg", "spacy", ()),
        ("word2vec (training text)", "training-text", ()),
        ("word2vec (Wikipedia)", "word2vec-wikipedia", (82.50, 88.16, 88.61)),
        ("word2vec (Google News)", "word2vec-news", (81.78, 86.28, 87.00)),
        ("fastText", "fasttext", (81.95, 88.36, 89.19)),
        ("GloVe-6B", "glove-6b", (81.79, 86.47, 87.86)),
        ("GloVe-840B", "glove-840b", (81.38, 86.32, 87.24)),
    )
)
ZERO_SHOT = (
    _row(ALTLEX, "bert", 59.85, 82.79, 45.29, 58.55),
    _row(ALTLEX, "mcdn", 75.00, 91.45, 66.27, 76.84),
    _row(BOOTSTRAPPED, "bert", 57.69, 86.96, 38.14, 53.02),
    _row(BOOTSTRAPPED, "mcdn", 75.75, 91.19, 67.82, 77.79),
)
BY_SHARE = tuple(
    _row(dataset, system)._replace(experiment=Experiment(dataset, system, share))
    for dataset in SETS
    for system in ("mcdn", "bert", "drnn", "transformer", "scrn")
    for share in SHARES
)
BY_LENGTH = (
    Row("64 tokens", Experiment(FINCAUSAL, "bert-cased", max_tokens=64), (94.27, 94.25, 94.28)),
    Row("128 tokens", Experiment(FINCAUSAL, "bert-cased"), (94.81, 94.83, 94.79)),
    Row("256 tokens", Experiment(FINCAUSAL, "bert-cased", max_tokens=256), (95.11, 95.17, 95.06)),
    Row("512 tokens", Experiment(FINCAUSAL, "bert-cased", max_tokens=512), (95.19, 95.37, 95.07)),
)
BY_ENCODER = (
    _row(FINCAUSAL, "xlnet", 95.08, 95.20, 94.98),
    _row(FINCAUSAL, "roberta", 92.95, 87.15, 92.12),
    _row(FINCAUSAL, "bert-cased", 94.81, 94.83, 94.79),
    _row(FINCAUSAL, "bert-large-cased", 95.78, 95.74, 95.83),
)
BY_CASING = (
    _row(FINCAUSAL, "bert-cased", 94.81, 94.83, 94.79),
    Row("BERT-base-uncased", Experiment(FINCAUSAL, "bert")),
)

TABLES = (
    Table("mcdn-2", "the data"),
    Table("mcdn-3", "results on AltLex", SCORES, ON_ALTLEX),
    Table("mcdn-4", "results on SemEval-2020", SCORES, ON_SEMEVAL),
    Table("mcdn-5", "ablations", RANKING, ABLATIONS),
    Table("mcdn-6", "time and size on SemEval-2020", COSTS, BY_COST),
    Table("mcdn-7", "P(causal) for four cases", CASES, BY_CASE),
    Table("mcdn-8", "MCDN with other word vectors", RANKING, BY_VECTORS),
    Table("mcdn-9", "zero-shot transfer to SemEval-2010", _scores("zero_shot", "zero_shot_f1_interval"), ZERO_SHOT),
    Table("mcdn-figure-4", "F1 by share of the training data", (F1,), BY_SHARE),
    Table("mcdn-figure-5", "MCDN's errors by marker", (), (_row(BOOTSTRAPPED, "mcdn"),)),
    Table("fincausal-1", "BERT-base-cased by sequence length", WEIGHTED, BY_LENGTH),
    Table("fincausal-2", "encoders on FinCausal", WEIGHTED, BY_ENCODER),
    Table("fincausal-casing", "cased against uncased", WEIGHTED, BY_CASING),
)


def find_tables(names: Sequence[str]) -> list[Table]:
    known = [table.name for table in TABLES]
    if unknown := [name for name in names if name not in (*known, "all")]:
        raise UsageError(f"there is no table {unknown[0]!r}. Choose from {', '.join(known)}, or all")
    return [table for table in TABLES if table.name in names or "all" in names]
