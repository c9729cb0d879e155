"""Subword tokens, in overlapping windows where a text is longer than the network's limit."""

from pathlib import Path

from tokenizers import Encoding, Tokenizer

from causemine.records import valid_unicode


class Windower:
    """Tokenises for inference and training alike."""

    def __init__(self, tokenizer_file: Path, max_tokens: int) -> None:
        self.tokenizer = Tokenizer.from_buffer(tokenizer_file.read_bytes())  # from_file refuses some paths
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens, stride=max_tokens // 4)
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text

    def windows(self, text: str) -> list[Encoding]:
        """Windows that cover the whole text, each with its special tokens and offsets into `text`."""
        first = self.tokenizer.encode(valid_unicode(text))
        return [first, *first.overflowing]
