import datetime
import io
import json
import os
import signal
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.errors import ReadError
from causemine.readers import limits, read_stream
from causemine.readers.tables import read_rows

A, B = "Heat, not light, causes decay.", "Sales fell because the port closed."


@pytest.mark.parametrize(
    "content",
    [
        f'id,abstract\n007,"{A}"\n008,{B}\n',
        f"id;abstract\n007;{A}\n008;{B}",
        f"id\tabstract\r007\t{A}\r008\t{B}\r",
        f"id|abstract\n007|{A}\n008|{B}\n",
        f"id,abstract\n007,{A}\n008,{B}\n",
        f'id, abstract\n007, "{A}"\n008, {B}\n',
        f"\ufeffsep=;\r\nid;Abstract \r\n007;{A}\r\n008;{B}\r\n",
        f"Survey of 2024\n\nid;abstract\n007;{A}\n\n008;{B}\n;\n",
        f"Exported:;2024-01-02\nBy:;Ann\n\nid;abstract;\n007;{A};\n008;{B};\n",
        f"id;abstract\n007;{A}\n008;{B}\n".encode("utf-16"),
    ],
)
def test_a_table_as_people_save_it(load, content):
    result = load("a.csv", content)
    assert (result.texts, result.metadata, result.errors) == ([A, B], [{"id": "007"}, {"id": "008"}], "")
    assert [document.name.rpartition("#")[2] for document in result.documents] == ["1", "2"]
    assert "reading column" in result.notes


def test_one_row(load):
    result = load("a.csv", f"id;abstract\n1;{A}\n")
    assert (result.texts, result.metadata) == ([A], [{"id": "1"}])


@pytest.mark.parametrize("header", ["", "text\n", "Why did you leave us last year?\n"])
@pytest.mark.parametrize("rows", [[A, B], [A, A, "Rain, sadly, caused floods."], ["Costs rose 1,200 due to fuel.", B]])
def test_one_column_keeps_its_commas_and_its_first_row(load, header, rows):
    assert load("a.csv", header + "\n".join(rows)).texts == rows


@pytest.mark.parametrize(
    ("content", "first"),
    [
        (f"1,{B}\n2,{B}\n", {"column 1": "1"}),
        (f",text\n0,{B}\n1,{B}\n", {"column 1": "0"}),
        (f"2023,2024,note\n5,6,{B}\n7,8,{B}\n", {"2023": "5", "2024": "6"}),
        (f"id,id,text\n1,2,{B}\n3,4,{B}\n", {"id": "1", "id (2)": "2"}),
    ],
)
def test_odd_headers_lose_nothing(load, content, first):
    result = load("a.csv", content)
    assert (result.texts, result.metadata[0]) == ([B, B], first)


def test_a_stray_quote_swallows_no_rows(load):
    texts = ['"Cheap" fuel cut costs.', '"Rain caused floods.', B, B]
    result = load("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    assert (result.texts, result.errors) == (texts, "")


def test_a_row_with_too_many_fields_is_named(load):
    result = load("a.csv", f"text,id\n{B},1\nCosts rose 1,200 due to fuel.,2\n{B},3\n")
    assert result.texts == [B, B]
    assert "line 3 has 3 fields" in result.errors


def test_empty_rows_and_huge_cells_are_documents(load, make):
    texts = [A, "", "Rain fell. " * 30_000]
    assert load("a.csv", make.delimited([["id", "text"], *enumerate(texts)])).texts == texts
    assert load("a.csv", make.delimited([["text"], *zip(texts)])).texts == texts


def test_the_prose_column_is_taken(load, make):
    rows = [
        ["title", "keywords", "url", "what happened"],
        ["On Decay", "Heat; Light; Decay; Food; Cold Rooms", "a.org", A + B],
    ]
    assert load("a.csv", make.delimited(rows)).texts == [A + B]
    assert load("a.csv", make.delimited(rows), text_column="Title").texts == ["On Decay"]
    assert "no column 'body'; the columns are 'title'" in load("a.csv", make.delimited(rows), text_column="body").errors


def test_a_sparse_comment_column_is_found(load, make):
    rows = [["name", "comment"], *[[f"Ann Lee {number}", ""] for number in range(500)], ["Bo Chan", B]]
    assert load("a.csv", make.delimited(rows)).texts == [""] * 500 + [B]


def test_a_toss_up_lists_the_candidates(load, make):
    result = load("a.csv", make.delimited([["id", "pros", "cons"], [1, A, B]]))
    assert "'pros', 'cons'; choose one with --text-column" in result.errors


@given(st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc"], include_characters='\n\r",')), max_size=5))
def test_cells_round_trip(make, cells):
    rows = [["id", "text"], ["0", B], *[["007", cell] for cell in cells]]
    for name, content in [
        ("a.csv", make.delimited(rows)),
        ("a.jsonl", make.jsonl({"id": number, "text": text} for number, text in rows[1:])),
    ]:
        documents = read_stream(io.BytesIO(content.encode()), name, text_column="text")
        assert [[document.metadata["id"], document.text] for document in documents] == rows[1:]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array(load, indent):
    assert load("a.json", json.dumps([{"text": A}, {"text": B}], indent=indent)).texts == [A, B]


def test_bad_json_lines_are_named_and_the_rest_is_kept(load):
    lines = [f'{{"text": "{A}"}}', '{"text": "cut', "[" * 5000, '{"id": 4}', f'{{"Text": "{B}"}}']
    result = load("a.jsonl", "\n".join(lines))
    assert result.texts == [A, "", B]
    assert "line 2" in result.errors
    assert "line 3" in result.errors
    assert "1 of its rows have no 'text'" in result.notes


def test_json_values_stay_writable_and_exact(load):
    result = load("a.jsonl", '{"text": "It broke \\ud83d here.", "id": 123456789012345678901234, "x": NaN}\n')
    assert result.texts == ["It broke \ufffd here."]
    assert result.metadata == [{"id": "123456789012345678901234", "x": None}]


def test_every_sheet_of_a_workbook(load, make):
    first = [["Complaints"], [], ["id", "day", "count", "comment"], ["007", datetime.date(2024, 1, 2), 12, A]]
    result = load(
        "a.xlsx", make.xlsx(Cover=[["Exported on 2024-01-02"]], North=first, Sums=[["n"], [1]], South=[["text"], [B]])
    )
    assert result.placed == [(A, None, "North"), (B, None, "South")]
    assert result.metadata[0] == {"id": "007", "day": "2024-01-02", "count": 12}
    assert result.documents[1].name.endswith("a.xlsx#South!1")
    assert "'Sums' has no column of prose" in result.notes
    assert not result.errors


def test_a_stray_cell_in_the_far_corner_is_refused(load, make):
    assert "limit" in load("a.xlsx", make.xlsx(Data=[["text"], [A], *[[]] * 9000, [None] * 9000 + ["x"]])).errors


def test_parquet(load, make, tmp_path):
    columns = "'007' id, 1.10::DECIMAL(4, 2) price, DATE '2024-01-02' AS day, [1, 2] tags, {'a': 'nan'::DOUBLE} AS more"
    make.parquet(tmp_path / "a[1].parquet", f"SELECT {columns}, '{A}' body, TIMESTAMPTZ '2024-01-02 03:04:05Z' seen")
    result = load("a[1].parquet", None)
    assert result.texts == [A]
    assert result.metadata[0].pop("seen").startswith("2024-01-0")
    assert result.metadata == [{"id": "007", "price": "1.10", "day": "2024-01-02", "tags": [1, 2], "more": {"a": None}}]


def test_read_rows(make, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(make.xlsx(Notes=[["Labelled in May"]], Data=[["text", "label"], [A, "yes"]]))
    (tmp_path / "a.csv").write_text(f"text;label\n{A};yes\n")
    for name in ("a.xlsx", "a.csv"):
        assert list(read_rows(tmp_path / name)) == [{"text": A, "label": "yes"}]
    with pytest.raises(ReadError, match="no such file"):
        list(read_rows(tmp_path / "b.csv"))


@pytest.mark.parametrize(
    "texts",
    [["smoking causes cancer", "rain brings floods"], ["Smoking causes cancer", B], ["Late due to snow", "Flat tyre"]],
)
@pytest.mark.parametrize("header", [[], ["Comment"], ["What went wrong?"]])
def test_a_single_column_keeps_a_short_first_text(load, header, texts):
    assert load("a.csv", "\n".join(header + texts)).texts == texts


def test_a_long_name_over_a_single_column_is_noted(load):
    result = load("a.csv", f"Description of the incident\n{B}\n{B}\n")
    assert (result.texts, "'Description of the incident'" in result.notes) == ([B, B], True)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "whole",
    [
        {"data": [{"id": 1, "body": A}, {"id": 2, "body": B}]},
        {"message": "The request was completed.", "tags": [], "hits": [{"id": 1, "body": A}, {"id": 2, "body": B}]},
        {"id": {"0": 1, "1": 2}, "body": {"0": A, "1": B}},
    ],
)
def test_a_table_inside_one_json_object(load, whole, indent):
    result = load("a.json", json.dumps(whole, indent=indent))
    assert (result.texts, result.metadata) == ([A, B], [{"id": 1}, {"id": 2}])


def test_a_row_with_a_list_of_objects_is_still_a_row(load):
    row = {"text": "Rain caused floods.", "replies": [{"body": A}, {"body": B}]}
    assert load("a.jsonl", json.dumps(row)).texts == [row["text"]]
    turns = json.dumps({"turns": row["replies"]})
    assert load("a.jsonl", f"{turns}\n{turns}\n").texts == [f"{A}\n\n{B}"] * 2


def test_exports_that_are_only_named_xls(load):
    assert load("a.xls", f"id\ttext\n1\t{A}\n2\t{B}\n").texts == [A, B]
    assert load("a.xls", f"<table><tr><td>1<td>{A}<tr><td>2<td>{B}</table>").sentences == [A, B]
    assert "damaged" in load("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)).errors


def test_an_opendocument_sheet(load):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [["Survey"], ["id", "comment"], ["007", A], ["008", B]]
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    result = load("a.ODS", content.getvalue())
    assert (result.texts, result.metadata) == ([A, B], [{"id": "007"}, {"id": "008"}])


@pytest.mark.parametrize(
    "content",
    [
        f"id\tabstract\n007\t{A}\n008\t{B}\n",
        f"id\tabstract\r\n007\t{A}\r\n008\t{B}\r\n".encode("utf-16"),
        f'id,abstract\n007,"{A}"\n008,"{B}\n\n{B}"\n',
        f"Survey of 2024\n\nid;abstract\n007;{A}\n008;{B}\n",
        f"id|abstract\n007|{A}\n",
        f",abstract\n0,{B}\n1,{B}\n",
        f"{A}\t1\n{B}\t0\n",
        f"1,{B}\n2,{B}\n",
        "id\theadline\n1\tStorm Knocks Out Power\n2\tSleep Loss Impairs Memory\n",
    ],
)
def test_a_table_named_as_text_or_piped_in(load, content):
    clean, as_text = load("a.csv", content), load("a.txt", content)
    assert (as_text.texts, as_text.metadata, as_text.errors) == (clean.texts, clean.metadata, "")
    piped = read_stream(io.BytesIO(content.encode() if isinstance(content, str) else content), "-")
    assert [document.text for document in piped] == clean.texts


@pytest.mark.parametrize(
    "text",
    [
        f"\t{A}\n\t{B}\n",
        f"1.\t{A}\n2.\t{B}\n",
        f"•\tFuel\n•\t{A}\n•\t{B}\n",
        "Costs rose 1,200 due to fuel.\nSales fell 3,400 because the port closed.\n",
        "Dear Ann, Bo\nSadly, sales fell by 1,200 because the port closed.\nStill, we met.\n",
        f"Region\tSales\nNorth\t12\nSouth\t14\n\n{B}\n",
    ],
)
def test_prose_with_tabs_or_commas_stays_text(load, text):
    assert load("a.txt", text).texts == [text]


def test_a_table_with_prose_around_it_stays_text_and_says_so(load):
    result = load("a.txt", text := f"id\tcomment\n1\t{A}\n2\t{B}\n\nThe survey closed because funds ran out.\n")
    assert (result.texts, "name it .csv" in result.notes) == ([text], True)


def test_json_lines_named_as_text(load, make):
    assert load("a.txt", make.jsonl([{"text": A}, {"text": B}])).texts == [A, B]


def test_a_json_array_on_one_line_has_the_limit_of_an_array(load, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    assert load("a.json", json.dumps([{"text": A}] * 5000)).texts == [A] * 5000


def test_a_json_array_in_a_code_fence(load):
    result = load("a.json", f"```json\n{json.dumps([{'text': A}], indent=1)}\n```\n")
    assert (result.texts, result.errors) == ([A], "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_parquet_under_a_name_that_is_not_utf8(load, make, tmp_path):
    content = make.parquet(tmp_path / "a.parquet", f"SELECT '{A}' AS text").read_bytes()
    assert load(os.fsdecode(b"caf\xe9.parquet"), content).texts == [A]


def test_ctrl_c_inside_duckdb_stays_ctrl_c(make, tmp_path):
    path = make.parquet(tmp_path / "a.parquet", f"SELECT '{A}' AS text, repeat(md5(range::TEXT), 30) FROM range(50000)")
    next(read_rows(path))  # so that no import is interrupted
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for milliseconds in range(1, 40):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, milliseconds / 1000)
                for _ in range(99):
                    list(read_rows(path))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
