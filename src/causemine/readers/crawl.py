"""Web archives: the pages of a WARC file, and the texts of a WET file."""

from collections.abc import Iterator
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecordType

from causemine.readers import limits
from causemine.readers.decoding import encoding_of
from causemine.readers.html import html_blocks
from causemine.readers.prose import assemble
from causemine.readers.source import CHUNK, Source
from causemine.records import Document

_WITH_TEXT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_HTML = ("text/html", "application/xhtml+xml")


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
    number = others = 0
    try:
        for number, record in enumerate(ArchiveIterator(archive, parse_http=False, stream_detect=False), 1):
            if record.content_length > limits.RECORD_BYTES:
                source.report(limits.too_large(f"record {number}", limits.RECORD_BYTES))
                continue
            payload = record.reader.read()
            if len(payload) < record.content_length or "Content-Length" not in record.headers:
                source.cut_off = source.cut_off or "the file is cut off"
                break
            is_crawler_log = "metadata://" in (record.headers.get("WARC-Target-URI") or "")[:12]  # as wget adds
            if record.record_type not in _WITH_TEXT or is_crawler_log:
                continue
            try:
                document = _document(source, number, record, payload)
            except (OSError, ValueError, LookupError) as error:
                source.report(f"record {number} is skipped: {error}")
                continue
            if document:
                yield document
            else:
                others += 1
    except OSError as error:
        source.cut_off = source.cut_off or f"the archive is damaged after record {number} ({error})"
    if not archive.tail.endswith((b"\r\n\r\n", b"\n\n")):
        source.cut_off = source.cut_off or "the file is cut off"
    if others:
        source.note(f"{others} of its records hold no web page or text (images, redirects, errors)")


def _document(source: Source, number: int, record: Any, payload: bytes) -> Document | None:
    headers = record.headers
    kind, charset = headers.get("Content-Type", "text/plain"), None
    if kind.startswith("application/http"):
        record.set_bytes_content(payload)
        record.parse_http(auto_decode="all", quirks_mode=True, strict_mode=False)
        if record.http_headers is None:
            raise ValueError("it holds no HTTP response")
        if not 200 <= (record.http_headers.status_code or 200) < 300:
            return None
        kind, charset = record.http_content_type or "text/html", record.http_charset
        payload = record.reader.read(limits.RECORD_BYTES + 1)
        if len(payload) > limits.RECORD_BYTES:
            raise ValueError(limits.too_large("its unpacked content", limits.RECORD_BYTES))
    kind = kind.lower()
    encoding = kind.startswith((*_HTML, "text/plain")) and encoding_of(payload, charset)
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
