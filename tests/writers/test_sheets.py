import csv
import zipfile
from dataclasses import replace
from datetime import UTC, date, datetime

import duckdb
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from causemine.records import Span
from causemine.writers import write, xlsx
from causemine.writers.rows import COLUMNS, pairs

SHEETS = [".csv", ".tsv", ".xlsx", ".parquet"]


def read_back(path):
    """The header and the rows, with None for an empty cell."""
    if path.suffix == ".parquet":
        table = duckdb.connect().read_parquet(str(path))
        header, rows = table.columns, table.fetchall()
    elif path.suffix == ".xlsx":
        with CalamineWorkbook.from_path(path) as book:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]
        header, rows = sheets[0][0], [row for sheet in sheets for row in sheet[1:]]
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",")
    return header, [
        {name: None if cell == "" else cell for name, cell in zip(header, row, strict=True)} for row in rows
    ]


@pytest.fixture
def through(tmp_path):
    def write_and_read(results, extension):
        write(results, tmp_path / f"out{extension}")
        return read_back(tmp_path / f"out{extension}")

    return write_and_read


@pytest.mark.parametrize("extension", SHEETS)
def test_one_row_for_each_pair(through, result, extension):
    header, rows = through([result(metadata={"id": "007", "by": "Zoë"})], extension)
    assert header == [*COLUMNS, "id", "by"]
    assert [(row["cause"], row["cue"], row["effect"], row["status"], row["sign"]) for row in rows] == [
        ("wages", "due to", "Costs rose", "asserted", "promotes"),
        ("fuel", "due to", "Costs rose", "asserted", "promotes"),
        ("lower rent", "offset by", "Costs rose", "hedged", "inhibits"),
    ]
    assert [float(row["score"]) for row in rows] == [0.98, 0.98, 0.9]
    assert {(row["id"], row["by"], int(row["page"]), row["sentence"]) for row in rows} == {
        ("007", "Zoë", 4, "Costs rose due to wages and fuel, partly offset by lower rent.")
    }


@pytest.mark.parametrize("extension", SHEETS)
def test_no_results_give_a_header(through, extension):
    assert through([], extension) == (list(COLUMNS), [])


@pytest.mark.parametrize("extension", SHEETS)
def test_late_and_clashing_columns_are_kept(through, result, extension):
    metadata = {"source": "mine", "metadata.source": "also mine", "Score": "A", 'say "x"': ["a", 1]}
    _, rows = through([result(relations=())] * 600 + [result(relations=(), metadata=metadata)], extension)
    names = ["source", "metadata.source", "metadata.metadata.source", "metadata.Score", 'say "x"']
    assert [rows[-1][name] for name in names] == ["q3.pdf", "mine", "also mine", "A", '["a",1]']
    assert [rows[0][name] for name in names] == ["q3.pdf", None, None, None, None]


def test_sentences_without_pairs_are_one_row(result):
    open_ended = replace(result().relations[0], cue=None, causes=())
    skipped = result(relations=(), score=None, causal=False, skipped="not English")
    rows = list(pairs([result(relations=(open_ended,)), skipped]))
    assert [(row["cause"], row["effect"], row["skipped"]) for row in rows] == [
        (None, "Costs rose", None),
        (None, None, "not English"),
    ]


def test_detections_have_no_pair_columns(through, result):
    header, [row] = through([result(relations=None)], ".csv")
    assert "cause" not in header
    assert (row["score"], row["causal"]) == ("0.99", "True")


def test_pointer_is_named_beside_what_it_refers_to(result):
    referent = Span(0, 11, "Sales\n fell", Span(100, 104, "This"))
    [row] = pairs([result(relations=(replace(result().relations[0], causes=(referent,)),))])
    assert (row["cause"], row["via"]) == ("Sales fell", "This")


FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "{=1}", "http://example.org", "<r><t>a</r>", "_x0041_"]


def test_formulas_stay_text_in_csv(through, result, tmp_path):
    values = [*FORMULAS[:6], "-5", "+1.5e3", "-", "a=b"]
    header, rows = through([result(relations=(), metadata={"=x": value}) for value in values], ".csv")
    assert header[-1] == "'=x"
    assert [row["'=x"] for row in rows] == [*(f"'{value}" for value in values[:6]), *values[6:]]
    assert (tmp_path / "out.csv").read_bytes().startswith("\ufeffsource,".encode())


def test_workbook_is_ready_to_use_and_holds_only_text(through, result, tmp_path):
    _, rows = through([result(relations=(), metadata={"=x": value}) for value in FORMULAS], ".xlsx")
    assert [row["=x"] for row in rows] == FORMULAS
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        markup = archive.read("xl/worksheets/sheet1.xml").decode()
    assert all(part in markup for part in ('state="frozen"', '<autoFilter ref="A1:R11"/>', 'customWidth="1"'))
    assert "</f>" not in markup
    assert "<hyperlink" not in markup


@pytest.mark.parametrize("count", [4, 5])
def test_rows_past_excels_limit_go_to_further_worksheets(through, result, monkeypatch, tmp_path, count):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 2)
    _, rows = through([result(relations=(), page=page + 1) for page in range(count)], ".xlsx")
    assert [row["page"] for row in rows] == list(range(1, count + 1))
    assert len(CalamineWorkbook.from_path(tmp_path / "out.xlsx").sheet_names) == (count + 1) // 2


@pytest.mark.parametrize("text", ["ab" * 40_000, "😀" * 32_767, "a" * 32_768], ids=["long", "astral", "one over"])
def test_text_past_excels_limit_goes_to_further_columns(through, result, text):
    header, [row] = through([result(relations=(), metadata={"body": text, "id": "7"})], ".xlsx")
    pieces = [row[name] or "" for name in header if name.startswith("body")]
    assert "".join(pieces) == text
    assert max(len(piece.encode("utf-16-be")) for piece in pieces) <= 2 * 32_767
    assert row["id"] == "7"


@pytest.mark.parametrize("extension", [".xlsx", ".parquet"])
def test_values_keep_their_type_unless_it_would_change_them(through, result, extension):
    kept = {"count": 3, "share": 0.5, "flag": True, "day": date(2021, 3, 4), "at": datetime(2021, 3, 4, 5, 6, 7)}
    as_text = {"id": 2**70 + 1, "zoned": datetime(2021, 3, 4, tzinfo=UTC)}
    _, [row] = through([result(relations=(), metadata=kept | as_text)], extension)
    assert {name: row[name] for name in kept} == kept
    assert [row[name] for name in as_text] == [str(value) for value in as_text.values()]


def test_mixed_column_is_text_in_parquet(through, result):
    _, rows = through([result(relations=(), metadata={"id": value}) for value in (7, "007", None)], ".parquet")
    assert [row["id"] for row in rows] == ["7", "007", None]


@pytest.mark.parametrize("extension", SHEETS)
@settings(derandomize=True, max_examples=8, deadline=None, suppress_health_check=list(HealthCheck))
@given(texts=st.lists(st.text(st.characters(exclude_characters="\ufffe\uffff")), min_size=5, max_size=20))
def test_users_text_round_trips(through, result, extension, texts):
    texts = [f"x{text}" for text in [*texts, '\ud800\r\n\x00\x1b"\t,;']]
    _, rows = through([result(relations=(), metadata={"note": text}) for text in texts], extension)
    assert [row["note"] for row in rows] == [text.encode(errors="replace").decode() for text in texts]
