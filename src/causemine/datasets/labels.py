"""Users' own labels: a table of texts and labels, JSON lines with relations, or a corrected `extract` sheet."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from causemine.datasets.examples import Example
from causemine.datasets.spans import listed_relations, sheet_examples
from causemine.errors import DataError

TEXT_COLUMNS = ("text", "sentence")
SHEET_TEXT_COLUMNS = ("sentence", "text")  # a sheet may carry a "text" column over from its input
LABEL_COLUMNS = ("label", "labels", "gold", "gold_label", "causal", "is_causal", "class")
YES = ("yes", "true", "1", "causal", "y", "1.0")
NO = ("no", "false", "0", "non-causal", "n", "0.0", "noncausal", "not-causal")

Row = dict[str, Any]


def read_labels(
    path: Path,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    on_note: Callable[[str], None] | None = None,
) -> list[Example]:
    """Every labelled text in the file. `on_note` hears of the rows and spans that could not be used."""
    from causemine.readers.tables import read_rows  # slow to import, and benchmarks do not need it

    note = on_note or (lambda message: None)
    rows = [{name.strip().lower(): cell for name, cell in row.items()} for row in read_rows(path)]
    numbered = [(number, row) for number, row in enumerate(rows, 1) if any(map(_filled, row.values()))]
    if not numbered:
        raise DataError(f"{path} has no rows. It needs a text column and a label column")
    columns = list(dict.fromkeys(name for row in rows for name in row))
    has_pairs = {"cause", "effect"} <= set(columns)
    usual = SHEET_TEXT_COLUMNS if has_pairs else TEXT_COLUMNS
    text = _column(path, columns, "text", [text_column] if text_column else usual)
    with_text = [(number, row) for number, row in numbered if _filled(row.get(text))]
    if len(with_text) < len(numbered):
        note(f"{path}: left out {len(numbered) - len(with_text)} rows with no text")
    if has_pairs and not label_column:
        _check_labels_agree_with_spans(path, with_text)
        return sheet_examples(path, with_text, text, note)
    label = _column(path, columns, "label", [label_column] if label_column else LABEL_COLUMNS)
    labelled = [(number, row) for number, row in with_text if _filled(row.get(label))]
    if len(labelled) < len(with_text):
        note(f"{path}: left out {len(with_text) - len(labelled)} rows with no label")
    return [_example(f"{path}, row {number}", row, text, label) for number, row in labelled]


def _check_labels_agree_with_spans(path: Path, rows: Iterable[tuple[int, Row]]) -> None:
    for number, row in rows:
        if _filled(row.get("label")):
            has_pair = _filled(row.get("cause")) or _filled(row.get("effect"))
            causal = has_pair and str(row.get("status")).strip().lower() != "denied"
            if _label(f"{path}, row {number}", row["label"]) != causal:
                raise DataError(
                    f"{path}, row {number}: its label disagrees with its cause and effect. To go by the labels, "
                    "add --label-column label; to go by the causes and effects, remove the label column"
                )


def _example(place: str, row: Row, text_column: str, label_column: str) -> Example:
    text = str(row[text_column])
    label = _label(place, row[label_column])
    relations = listed_relations(place, text, row) if isinstance(row.get("relations"), list) else None
    if relations is not None and label != any(relation.status != "denied" for relation in relations):
        relations = None  # someone corrected the label and left the spans
    metadata = {name: cell for name, cell in row.items() if name not in (text_column, label_column, "relations")}
    return Example(text, label, relations=relations, metadata=metadata)


def _label(place: str, cell: Any) -> bool:
    word = "-".join(str(cell).lower().replace("_", " ").split())
    if word not in YES + NO:
        raise DataError(
            f"{place}: unknown label {str(cell)[:40]!r}. Use yes/no, true/false, 1/0 or causal/non-causal, "
            "or name another column with --label-column"
        )
    return word in YES


def _column(path: Path, columns: Sequence[str], role: str, names: Iterable[str]) -> str:
    names = [name.strip().lower() for name in names]
    for name in names:
        if name in columns:
            return name
    raise DataError(
        f"{path} has no {role} column called {names[0]!r}; its columns are {', '.join(columns)}. "
        f"Name the right one with --{role}-column"
    )


def _filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())
