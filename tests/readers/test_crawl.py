import gzip

import pytest

TEXTS = [
    f"Storm {number} closed the port for a week, and so the ships had to wait outside. " * 3 for number in range(3)
]


def test_warc_pages(load, make):
    page = "<nav>Home</nav><p>The café closed because rents rose.</p>"
    records = [
        make.record("request", "application/http; msgtype=request", b"GET / HTTP/1.1\r\n\r\n"),
        make.response(page.encode("cp1252"), "Content-Type: text/html; charset=iso-8859-1", number=2),
        make.response(b"\x89PNG", "Content-Type: image/png"),
        make.response(b"<p>Not found.</p>", status="404 Not Found"),
        make.response(gzip.compress(page.encode()), "Content-Type: text/html\r\nContent-Encoding: gzip"),
    ]
    result = load("a.warc.gz", b"".join(map(gzip.compress, records)))
    assert (result.texts, result.errors) == (["The café closed because rents rose."] * 2, "")
    assert result.metadata[0] == {
        "url": "https://example.org/2",
        "record_id": "urn:uuid:2",
        "date": "2024-01-02T03:04:05Z",
    }
    assert "2 of its records" in result.notes


def test_a_bad_record_is_named_and_the_rest_is_kept(load, make):
    result = load("a.warc", make.response(b"<div>" * 9000) + make.response(b"<p>Ice caused it.</p>"))
    assert result.texts == ["Ice caused it."]
    assert "record 1" in result.errors


@pytest.mark.parametrize("lost", [100, 240, 300, 400])
def test_a_cut_off_archive_keeps_its_whole_records(load, make, lost):
    result = load("a.wet", make.wet(TEXTS)[:-lost])
    assert result.texts == TEXTS[:2]
    assert "cut off" in result.errors or "damaged" in result.errors


def test_a_cut_off_compressed_archive(load, make):
    result = load("a.warc.wet.gz", b"".join(gzip.compress(make.wet([text])) for text in TEXTS)[:-100])
    assert result.texts == TEXTS[:2]
    assert "cut off" in result.errors


def test_foreign_and_empty_records_are_left_to_the_miner(load, make):
    texts = ["Der Umsatz sank wegen des Streiks.", ""]
    result = load("a.wet", make.wet(texts))
    assert (result.texts, result.errors) == (texts, "")


def test_the_log_of_the_crawler_is_no_document(load, make):
    log = make.record("resource", "text/plain", b"Retrying because of a timeout.").replace(b"https:", b"metadata:")
    assert load("a.warc", make.wet(TEXTS) + log).texts == TEXTS


@pytest.mark.parametrize("header", ["Transfer-Encoding: chunked", "Content-Encoding: gzip", "Content-Encoding: UTF-8"])
def test_a_body_that_is_stored_decoded_under_its_old_headers(load, make, header):
    result = load("a.warc", make.response(b"<p>Ice caused it.</p>", f"Content-Type: text/html\r\n{header}"))
    assert (result.texts, result.errors) == (["Ice caused it."], "")


def test_a_body_that_cannot_be_unpacked_is_named(load, make):
    packed = gzip.compress(TEXTS[0].encode())
    result = load("a.warc", make.response(packed[:10] + b"\xff" + packed[10:], "Content-Encoding: gzip"))
    assert (result.texts, "record 1 is skipped" in result.errors) == ([], True)


@pytest.mark.parametrize(
    ("usual", "allowed"),
    [
        (b"WARC-Type", b"warc-type"),
        (b"application/http", b"Application/HTTP"),
        (b"Content-Type: application/http; msgtype=response\r\n", b""),
        (b"example.org/", b"example.org/" + b"a" * 50_000),
    ],
    ids=["name", "type", "no type", "long address"],
)
def test_what_the_format_allows(load, make, usual, allowed):
    assert load("a.warc", make.response(b"<p>Ice caused it.</p>").replace(usual, allowed)).texts == ["Ice caused it."]


def test_the_charset_of_a_resource(load, make):
    text = "Floods closed the road to Łódź."
    assert load("a.warc", make.record("resource", "text/html; charset=ISO-8859-2", text.encode("l2"))).texts == [text]


def test_an_archive_without_pages_says_so(load, make):
    assert "no page or text" in load("a.warc", make.record("metadata", "application/json", b"{}")).notes
