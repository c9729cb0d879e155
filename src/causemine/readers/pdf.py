"""PDF files, as lines with their place and size. `placement` and `pages` make prose of them."""

import ctypes
import math
import re
import threading
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from causemine.readers import limits
from causemine.readers.pages import page_blocks
from causemine.readers.placement import Line, Page, lines_in_order
from causemine.readers.prose import assemble, clean
from causemine.readers.source import Source
from causemine.records import Document

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")  # U+FFFE stands for a hyphen at a line's end
_WORD = re.compile(r"[A-Za-z]{3}")
_BOLD = re.compile(rb"bold|black|demi|medi|cmbx|-bd", re.IGNORECASE)
_SCAN_CHARACTERS = 50  # a scan may carry a stamp or a page number as text
_SCANNED = "no text layer, needs OCR (ocrmypdf can add one)"
_DAMAGED = "the file is damaged or is not a PDF; copy or download it again"


def read_document(source: Source) -> Document:
    with source.as_file() as path, _PDFIUM:
        try:
            # Absolute, or pypdfium2 takes "~draft.pdf" for a user's home folder.
            with pypdfium2.PdfDocument(path.absolute()) as document:
                pages, scanned, damaged = _read_pages(source, document)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise source.error("the PDF is password-protected; save a copy without the password") from error
            raise source.error(_DAMAGED) from error
    if not any(page.lines for page in pages):
        raise source.error(_DAMAGED if damaged and not scanned else _SCANNED)
    if scanned:
        source.report(f"{_page_list(scanned)}: {_SCANNED}; the rest was read")
    if damaged:
        source.report(f"{_page_list(damaged)}: damaged; the rest was read")
    text, marks = assemble(page_blocks(lines_in_order(pages)), guess_headings=True)
    return Document(text, source.name, source.name, marks=marks)


def _read_pages(source: Source, document: Any) -> tuple[list[Page], list[int], list[int]]:
    pages, scanned, damaged = [], [], []
    size = 0
    for number in range(1, len(document) + 1):
        try:
            page = document[number - 1]
            characters = page.get_textpage()
            text = characters.get_text_range()
            is_scan = len(text.strip()) < _SCAN_CHARACTERS and _is_picture(page)
        except (pypdfium2.PdfiumError, RecursionError):  # pypdfium2 recurses over each unmapped character at an end
            damaged.append(number)
            continue
        size += len(text)
        if size > limits.MARKUP_BYTES:
            raise source.error(limits.too_large("the text", limits.MARKUP_BYTES))
        if is_scan:
            scanned.append(number)
        else:
            width, height = page.get_size()
            pages.append(Page(number, width, height, list(_Characters(characters.raw, text).lines(width))))
        page.close()
    return pages, scanned, damaged


def _is_picture(page: Any) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > math.prod(page.get_size()) / 2


def _page_list(numbers: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(numbers), lambda item: item[1] - item[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {ranges}"


class _Characters:
    """One page's text. A call into PDFium is slow, so only a few characters of each line are measured."""

    def __init__(self, handle: Any, text: str) -> None:
        self.handle = handle
        self.text = text
        self.same_indices = pdfium.FPDFText_CountChars(handle) == len(text)
        self.x, self.y, self.matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
        self.font = ctypes.create_string_buffer(128)

    def lines(self, page_width: float) -> Iterator[Line]:
        for match in _LINE.finditer(self.text):
            line = self.measure(*match.span())
            if line.right - line.left > page_width / 2 and (gutter := self.gutter(*match.span(), line)):
                yield self.measure(match.start(), len(self.text[:gutter].rstrip()))
                yield self.measure(gutter, match.end())
            elif line.text:
                yield line

    def index(self, position: int) -> int:
        if self.same_indices:
            return position
        units = len(self.text[:position].encode("utf-16-le")) // 2
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self.handle, units))

    def origin(self, position: int) -> tuple[float, float]:
        """Along and across the direction of writing, so that rotated pages read like any other."""
        pdfium.FPDFText_GetCharOrigin(self.handle, self.index(position), self.x, self.y)
        a, b, x, y = self.matrix.a, self.matrix.b, self.x.value, self.y.value
        scale = math.hypot(a, b) or 1
        return (x * a + y * b) / scale, (y * a - x * b) / scale

    def measure(self, start: int, end: int) -> Line:
        # The line's ends may be a bullet or a footnote's mark, and a lone letter may be a subscript.
        word = _WORD.search(self.text, (start + end) // 2, end) or _WORD.search(self.text, start, end)
        middle = word.start() if word else start
        index = self.index(middle)
        pdfium.FPDFText_GetMatrix(self.handle, index, self.matrix)
        size = abs(pdfium.FPDFText_GetFontSize(self.handle, index)) * math.hypot(self.matrix.c, self.matrix.d) or 1
        pdfium.FPDFText_GetFontInfo(self.handle, index, self.font, len(self.font), None)
        text = clean(self.text[start:end]) + "-" * (self.text[end - 1] in "\ufffe\xad")
        left, right, height = self.origin(start)[0], self.origin(end - 1)[0] + size / 2, self.origin(middle)[1]
        direction = round(4 * math.atan2(self.matrix.b, self.matrix.a) / math.pi) % 8
        return Line(text, left, right, height, size, bool(_BOLD.search(self.font.value)), direction)

    def gutter(self, start: int, end: int, line: Line) -> int | None:
        """Where a second column begins, in a file that draws both columns' lines side by side."""
        if sum(map(str.islower, line.text.split())) < 5:
            return None
        left, right, unused = self.x, self.y, ctypes.c_double()
        previous = math.inf
        for number in range(pdfium.FPDFText_CountRects(self.handle, self.index(start), end - start)):
            pdfium.FPDFText_GetRect(self.handle, number, left, unused, right, unused)
            if left.value - previous > 1.2 * line.size:
                edge = left.value - line.size / 2
                cut = start + bisect_left(range(start, end), edge, key=lambda position: self.origin(position)[0])
                while cut < end and self.text[cut].isspace():
                    cut += 1
                if start + 5 < cut < end and self.text[cut].isalpha():
                    return cut
                return None
            previous = right.value
        return None
