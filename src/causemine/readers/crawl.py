"""Web archives: the pages of a WARC file, and the texts of a WET file."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from fastwarc.warc import ArchiveIterator, WarcRecord

from causemine.readers import limits
from causemine.readers.decoding import encoding_of
from causemine.readers.html import html_blocks
from causemine.readers.prose import assemble
from causemine.readers.source import CHUNK, Source
from causemine.records import Document

_WITH_TEXT = ("response", "resource", "conversion")
_CHARSET = re.compile(r"charset=\W?([\w-]+)")
_LONGEST_HEADER = limits.MB  # the format sets no limit, and one long address would end the archive
_HTML = ("text/html", "application/xhtml+xml")
_TEXT = (*_HTML, "text/plain")


class _Archive:
    """The source, remembering its last bytes: FastWARC ends silently where an archive is cut off."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tail = b""

    def read(self, size: int = CHUNK) -> bytes:
        data = self.source.read(size)
        self.tail = (self.tail + data[-4:])[-4:]
        return data

    def tell(self) -> int:
        return self.source.position


def read_records(source: Source) -> Iterator[Document]:
    """Yield one document for each page or text. Requests, images and error pages hold none."""
    archive: Any = _Archive(source)
    records = ArchiveIterator(archive, parse_http=False, stream_detect=False, max_header_len=_LONGEST_HEADER)
    number = others = found = 0
    try:
        for number, record in enumerate(records, 1):
            if record.content_length > limits.RECORD_BYTES:
                source.report(limits.too_large(f"record {number}", limits.RECORD_BYTES))
                continue
            payload = record.reader.read()
            if len(payload) < record.content_length or "Content-Length" not in record.headers:
                source.cut_off = source.cut_off or "the file is cut off"
                break
            is_crawler_log = "metadata://" in (record.headers.get("WARC-Target-URI") or "")[:12]  # as wget adds
            if (record.headers.get("WARC-Type") or "").lower() not in _WITH_TEXT or is_crawler_log:
                continue
            try:
                document = _document(source, number, record, payload)
            except (OSError, ValueError, LookupError) as error:
                source.report(f"record {number} is skipped: {error}")
                continue
            if document:
                found += 1
                yield document
            else:
                others += 1
    except OSError as error:
        source.cut_off = source.cut_off or f"the archive is damaged after record {number} ({error})"
    if not archive.tail.endswith((b"\r\n\r\n", b"\n\n")):
        source.cut_off = source.cut_off or "the file is cut off"
    if others:
        source.note(f"{others:,} of its records hold no web page or text (images, redirects, errors)")
    elif number and not found:
        source.note("no page or text was read from it")


def _document(source: Source, number: int, record: Any, payload: bytes) -> Document | None:
    headers = record.headers
    kind = headers.get("Content-Type", "application/http" if payload.startswith(b"HTTP/") else "text/plain").lower()
    if kind.startswith("application/http"):
        kind, payload = _response(payload)
    charset = _CHARSET.search(kind)
    encoding = kind.startswith(_TEXT) and encoding_of(payload, charset[1] if charset else None)
    if not encoding:
        return None
    text = payload.decode(encoding, errors="replace")
    text, marks = assemble(html_blocks(text)) if kind.startswith(_HTML) else (text, ())
    metadata = {
        "url": headers.get("WARC-Target-URI", "").strip("<>"),
        "record_id": headers.get("WARC-Record-ID", "").strip("<>"),
        "date": headers.get("WARC-Date"),
    }
    return Document(text, source.name, f"{source.name}#{number}", metadata, marks)


def _response(message: bytes) -> tuple[str, bytes]:
    """An HTTP response's content type and body. An error page has neither."""
    record = _parsed(message, "none")
    kind = (record.http_headers.get("Content-Type") or "text/html").lower()
    if not 200 <= (record.http_headers.status_code or 200) < 300 or not kind.startswith(_TEXT):
        return "", b""
    try:
        body = _parsed(message, "all").reader.read(limits.RECORD_BYTES + 1)
    except (OSError, ValueError):
        # Crawlers often store a body decoded, and keep the headers that call it chunked or compressed.
        body = record.reader.read()
        if not encoding_of(body):
            raise
    if len(body) > limits.RECORD_BYTES:
        raise ValueError(limits.too_large("its unpacked content", limits.RECORD_BYTES))
    return kind, body


def _parsed(message: bytes, decoding: Literal["none", "all"]) -> Any:
    record = WarcRecord()
    record.set_bytes_content(message)
    record.is_http = True
    record.parse_http(decoding, _LONGEST_HEADER, quirks_mode=True, strict_mode=False)
    if record.http_headers is None:
        raise ValueError("it holds no HTTP response")
    return record
