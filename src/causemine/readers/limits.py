"""Sizes past which input is refused. docs/inputs.md states them."""

MB = 1024 * 1024

TEXT_BYTES = 256 * MB  # a text file or a JSON array, after decompression: it is held in memory whole
MARKUP_BYTES = 128 * MB  # an HTML or Markdown file, or the body of a Word file, after decompression
UNPACKED_BYTES = 2048 * MB  # a compressed or piped PDF, workbook or Parquet file, in a temporary file
WORKBOOK_BYTES = 1024 * MB  # a workbook's sheets, after decompression
SHEET_CELLS = 30_000_000  # last row times last column: the whole rectangle is allocated
RECORD_BYTES = 32 * MB  # a line of JSON, a cell or a crawl record
MARKUP_DEPTH = 5_000
MARKDOWN_DEPTH = 50  # a list and its item are a level each
VALUE_DEPTH = 100


def too_large(what: str, limit: int) -> str:
    return f"{what} is larger than the limit of {limit // MB} MB; split it into smaller parts"
