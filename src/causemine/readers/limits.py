"""Sizes past which input is refused. docs/inputs.md states them."""

MB = 1024 * 1024

PROSE_BYTES = 256 * MB  # a text, Markdown, HTML or Word file, after decompression; each is one Document in memory
BINARY_BYTES = 2048 * MB  # a compressed or piped PDF, workbook or Parquet file, unpacked to a temporary file
WORKBOOK_BYTES = 1024 * MB  # a workbook's sheets, after decompression
RECORD_BYTES = 32 * MB  # a line of JSON, a cell or a crawl record
HTML_DEPTH = 2_000


def too_large(what: str, limit: int) -> str:
    return f"{what} is larger than the limit of {limit // MB} MB; split it into smaller parts"
