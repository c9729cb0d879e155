import bz2
import gzip
import io
import lzma
import os
import sys
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

import causemine
from causemine.errors import ReadError
from causemine.readers import find_files, limits, read, read_stream

TEXT = "The café’s stock spoiled because the naïve cook left the “cold” room open.\r\nWe lost £40.\n"
zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_text_is_decoded_and_otherwise_unchanged(load, encoding):
    assert load("a.txt", TEXT.encode(encoding)).texts == [TEXT]


def test_the_first_accent_may_come_late(load):
    text = "The port closed.\n" * 10_000 + TEXT
    assert load("a.txt", text.encode("cp1252")).texts == [text]


@pytest.mark.parametrize("text", ["Costs rose by £4m.\0 ok", "\x1b[31mSales\x1b[0m fell.", "The code a+AOk-b failed."])
def test_odd_utf8_stays_utf8(load, text):
    assert load("a.txt", text).texts == [text]


def test_a_stray_byte_is_named(load):
    result = load("a.txt", TEXT.encode() + b"It broke \xff here.")
    assert result.texts == [TEXT + "It broke \ufffd here."]
    assert "line 3" in result.errors


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])), st.sampled_from(["utf-8", "utf-16"]))
def test_any_text_survives(text, encoding):
    text = "Rain fell on the town and the roads. " * 10 + text
    assert [document.text for document in read_stream(io.BytesIO(text.encode(encoding)), "a.txt")] == [text]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", None, "no such file"),
        ("*.txt", None, "no file matches"),
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n", "empty"),
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        (
            "a.html",
            "<p>Der Umsatz ist gesunken, weil der Hafen wegen eines Streiks geschlossen war.</p>",
            "not English",
        ),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.docx", b"PK\x03\x04 and no more", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.parquet", b"PAR1 and no more", "damaged"),
        ("a.warc", b"no archive", "damaged"),
        ("a.txt.gz", b"\x1f\x8b and no more", "damaged"),
        ("a.rtf", b"{\\rtf1 Rain}", "save it as .docx"),
    ],
)
def test_an_unreadable_file_names_its_cause(load, name, content, cause):
    result = load(name, content)
    assert not result.documents
    assert cause in result.errors


def test_good_bad_good(tmp_path):
    paths = [tmp_path / name for name in ("a.txt", "b.pdf", "c.txt")]
    for path in paths:
        path.write_text("Rain caused floods.")
    errors = []
    assert [document.name for document in read(*paths, on_error=errors.append)] == [str(paths[0]), str(paths[2])]
    assert [error.source for error in errors] == [str(paths[1])]
    with pytest.raises(ReadError):
        list(read(*paths))


def test_folders_and_patterns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in [1]/deep").mkdir(parents=True)
    for name in ("b.TXT", "deep/a.md", "photo.jpg", "~$open.docx"):
        (tmp_path / "in [1]" / name).write_text("Rain caused floods.")
    (tmp_path / "in [1]/deep/loop").symlink_to(tmp_path / "in [1]")
    notes = []
    sources = [document.source for document in read("./in [1]", "in [1]/b.TXT", on_note=notes.append)]
    assert sources == ["./in [1]/b.TXT", "./in [1]/deep/a.md"]
    assert "photo.jpg, ~$open.docx" in notes[0]
    assert [path.name for path in find_files(["*/deep/*.md"])] == ["a.md"]


@pytest.mark.parametrize(
    ("piped", "metadata"),
    [(b"Rain caused floods.", {}), (b'{"id": 1, "text": "Rain caused floods."}\n', {"id": 1})],
)
def test_standard_input(monkeypatch, piped, metadata):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    assert [(document.text, document.metadata) for document in read("-")] == [("Rain caused floods.", metadata)]


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("zst", zstd.compress)])
def test_compressed_files(load, make, suffix, compress):
    assert load(f"a.pdf.{suffix}", compress(make.typeset(["Rain caused floods."]))).texts == ["Rain caused floods."]
    texts = [f"Storm {number**3} caused floods." for number in range(9000)]
    packed = compress(make.jsonl({"text": text} for text in texts).encode())
    assert load(f"a.jsonl.{suffix}", packed).texts == texts
    cut = load(f"a.jsonl.{suffix}", packed[:-100])
    assert cut.texts == texts[: len(cut.texts)] != []
    assert "cut off" in cut.errors


def test_limits_hold_after_decompression(load, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", limits.MB)
    monkeypatch.setattr(limits, "RECORD_BYTES", limits.MB)
    bomb = gzip.compress(b"a" * 2 * limits.MB)
    assert "limit of 1 MB" in load("a.txt.gz", bomb).errors
    assert "limit of 1 MB" in load("a.jsonl.gz", bomb).errors


def test_plain_text_has_pages_and_headings(load):
    result = load("a.txt", "Fuel Costs\n\nPrices rose.\fWe hedged.Labor CostsOur wages rose.")
    assert result.placed == [
        ("Prices rose.", 1, "Fuel Costs"),
        ("We hedged.", 2, "Fuel Costs"),
        ("Our wages rose.", 2, "Labor Costs"),
    ]


@pytest.mark.parametrize(("name", "module"), [("a.txt.bz2", bz2), ("a.txt.XZ", lzma)])
def test_bzip2_and_xz_at_any_level_empty_and_cut_off(load, name, module):
    def pack(data, level):
        return bz2.compress(data, level) if module is bz2 else lzma.compress(data, preset=level)

    for level in (1, 6):
        assert load(name, pack(TEXT.encode(), level)).texts == [TEXT]
    assert load(name, pack(b"", 1)).errors == "the file is empty"
    assert "cut off" in load(name, pack(TEXT.encode(), 1)[:-9]).errors


@pytest.mark.parametrize("text", ["Doses of 5 µg ± 2 cause rashes.", "Prices rose 5 € because of tax."])
def test_signs_in_a_short_windows_file(load, text):
    assert load("a.txt", text.encode("cp1252")).texts == [text]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_stay_apart(tmp_path):
    for name in (b"caf\xe8.txt", b"caf\xe9.txt"):
        (tmp_path / os.fsdecode(name)).write_text("Heat causes decay.")
    assert [document.source[-11:] for document in read(tmp_path)] == [r"caf\xe8.txt", r"caf\xe9.txt"]


def test_zstd_with_a_long_window_or_a_skippable_frame(load):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    assert load("a.txt.zst", packer.compress(TEXT.encode()) + packer.flush()).texts == [TEXT]
    assert load("a.txt.zst", b"\x50\x2a\x4d\x18\x04\0\0\0size" + zstd.compress(TEXT.encode())).texts == [TEXT]


def test_results_saved_beside_the_documents_are_not_mined_again(miner, tmp_path):
    (tmp_path / "a.csv").write_text("source,page,heading,text\nx,1,y,Sales fell because the port closed.\n")
    results = list(miner.extract_many(read(tmp_path)))
    for extension in ("xlsx", "csv", "tsv", "parquet", "jsonl", "json", "html"):
        causemine.write(results, tmp_path / f"out.{extension}")
    for name in ("graph.csv", "graph.json"):
        causemine.CausalGraph(results).write(tmp_path / name)
    notes = []
    assert [path.name for path in find_files([tmp_path], on_note=notes.append)] == ["a.csv"]
    assert "written by causemine): graph.csv, graph.json, out.csv" in notes[0]
    assert [document.text for document in read(tmp_path / "out.jsonl")] == [results[0].text]
