"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from causemine.readers import limits
from causemine.readers.source import CHUNK, Source

_CONTROLS = bytes([*range(1, 8), *range(14, 27), *range(28, 32)])
_DECLARED = re.compile(rb"""<(?:meta[^>]{0,200}charset|\?xml[^>]{0,50}encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def encoding_of(sample: bytes, declared: str | None = None) -> str | None:
    """Return None for binary data. A web page's declared encoding counts only if its bytes are not UTF-8."""
    # Not left to chardet, which takes UTF-8 with a NUL, a colour code or "+AOk-" for UTF-16, binary or UTF-7.
    if 20 * (sample.count(0) + len(sample) - len(sample.translate(None, _CONTROLS))) <= len(sample) + 20:
        try:
            codecs.utf_8_decode(sample, "strict", False)
        except UnicodeDecodeError:
            lenient = sample.decode(errors="ignore")
            if len(lenient.encode()) - len(lenient) > len(sample) - len(lenient.encode()):
                return "utf-8-sig"  # with a few stray bytes
        else:
            return "utf-8-sig"
        if not declared and (match := _DECLARED.search(sample, 0, 4096)):
            declared = match[1].decode()
        if declared:
            from resiliparse.parse.encoding import map_encoding_to_html5

            name = map_encoding_to_html5(declared, fallback_utf8=False)
            if name and not name.lower().startswith("utf"):
                return name
    import chardet

    # With DOS and mainframe code pages in the running, a few signs such as µ or € pick one of those.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    return chardet.detect(sample, encoding_era=eras, prefer_superset=True, compat_names=False)["encoding"]


def chunks(source: Source) -> Iterator[str]:
    """Decode a stream. Its encoding is settled at the first byte that is not ASCII, however late that comes."""
    lines = 0
    while data := source.peek(1):
        if not data.isascii() or len(data.translate(None, _CONTROLS + b"\0")) < len(data):
            break
        lines += data.count(b"\n")
        yield source.read(len(data)).decode("ascii")
    else:
        return
    encoding = encoding_of(source.peek(4) if source.name == "-" else source.peek(CHUNK))
    if encoding is None:
        raise source.error("this is a binary file, not text; docs/inputs.md lists the formats that can be read")
    decoder = codecs.getincrementaldecoder(encoding)()
    for data in chain(iter(source.read, b""), [b""]):
        state = decoder.getstate()
        try:
            text = decoder.decode(data, final=not data and not source.cut_off)
        except UnicodeDecodeError:
            decoder.setstate(state)
            decoder.errors = "replace"
            text = decoder.decode(data, final=not data)
            line = lines + text.count("\n", 0, text.find("\ufffd")) + 1
            name = encoding.upper().removesuffix("-SIG")
            source.report(f"line {line} has bytes that are not {name}, read as \ufffd; save the file again as UTF-8")
        lines += text.count("\n")
        yield text


def whole_text(source: Source, limit: int) -> str:
    too_large = source.error(limits.too_large("the text", limit))
    if source.path and source.path.stat().st_size > limit:
        raise too_large
    parts = []
    for text in chunks(source):
        if source.position > limit:
            raise too_large
        parts.append(text)
    return "".join(parts)


def lines(source: Source, longest: int) -> Iterator[str]:
    """Yield lines with their ends, of any system. The partial last line of a cut-off file is left out."""
    pending: list[str] = []
    size = 0
    for text in chunks(source):
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1  # a last "\r" may be half of "\r\n"
        if end:
            yield from io.StringIO("".join([*pending, text[:end]]), newline="")
            pending, size = [], 0
        pending.append(text[end:])
        size += len(text) - end
        if size > longest:
            raise source.error(limits.too_large("a line", longest))
    if not source.cut_off:
        yield from io.StringIO("".join(pending), newline="")
