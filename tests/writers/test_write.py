import gzip
import io
import json
import signal
import tracemalloc
from datetime import date
from decimal import Decimal
from types import MappingProxyType

import numpy
import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from causemine.errors import UsageError
from causemine.records import Sentence
from causemine.writers import EXTENSIONS, write
from causemine.writers.jsonl import write_lines

DATA_EXTENSIONS = [extension for extension in EXTENSIONS if extension != ".html"]


def test_unknown_extension_is_refused_before_any_work(tmp_path):
    def results():
        pytest.fail("the results were read")
        yield

    with pytest.raises(UsageError, match=r"\.xlsx"):
        write(results(), tmp_path / "out.xls")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_failure_leaves_the_old_file_and_nothing_else(tmp_path, result, extension):
    def results():
        yield result()
        raise KeyboardInterrupt

    path = tmp_path / f"out{extension}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(results(), path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_any_letter_case_and_any_folder_name(tmp_path, result, extension):
    path = tmp_path / "it's [a] b=c *" / f"OUT{extension.upper()}"
    write([result()], str(path))
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_size > 200


@pytest.mark.parametrize("extension", DATA_EXTENSIONS)
def test_results_are_not_held_in_memory(tmp_path, result, extension):
    write([result()], tmp_path / f"imports{extension}")
    tracemalloc.start()
    results = (result(text=f"{number} " + "x" * 4000, relations=()) for number in range(2500))  # 10 MB
    write(results, tmp_path / f"out{extension}")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.parametrize("count", [0, 1, 3])
def test_json_formats_hold_the_same_records(tmp_path, result, count):
    results = [result(page=page) for page in range(count)]
    for name in ("a.jsonl", "a.jsonl.gz", "a.json"):
        write(results, tmp_path / name)
    lines = (tmp_path / "a.jsonl").read_bytes()
    records = [json.loads(line) for line in lines.splitlines()]
    assert [Sentence.from_dict(record) for record in records] == results
    assert gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()) == lines
    assert json.loads((tmp_path / "a.json").read_bytes()) == records


def written(sentence):
    stream = io.BytesIO()
    write_lines([sentence], stream)
    return json.loads(stream.getvalue().decode())


def test_metadata_that_json_libraries_refuse(result):
    nested = 1
    for _ in range(300):
        nested = [nested]
    metadata = {"big": 10**40, "half\ud800": "a\udc00b", "day": date(2020, 1, 2), "sum": Decimal("1.10"), 7: b"hi"}
    assert written(result(metadata=MappingProxyType(metadata | {"nan": float("nan"), "nested": nested})))[
        "metadata"
    ] == {"big": 10**40, "half?": "a?b", "day": "2020-01-02", "sum": "1.10", "7": "aGk=", "nan": None, "nested": nested}


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(text=st.text(), value=JSON)
def test_json_round_trip(result, text, value):
    sentence = result(text=text, metadata={"value": value})
    assert Sentence.from_dict(written(sentence)) == sentence


def test_ctrl_c_inside_duckdb_is_still_ctrl_c(tmp_path, result, monkeypatch):
    endless = '"0", (SELECT sum(hash(i)) FROM range(1000000000000) AS t(i)) AS endless'
    monkeypatch.setattr("causemine.writers.parquet._quoted", lambda name: endless if name == "source" else f'"{name}"')
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(1)
    try:
        with pytest.raises(KeyboardInterrupt):
            write([result()], tmp_path / "out.parquet")
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, earlier)
    assert not list(tmp_path.iterdir())


def test_a_report_takes_metadata_that_cannot_be_compared(tmp_path, result):
    write([result(metadata={"vector": numpy.array([7, 8]), "year": pandas.NA})], tmp_path / "out.html")
    assert "[7 8]" in (tmp_path / "out.html").read_text(encoding="utf-8")
