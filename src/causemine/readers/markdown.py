"""Markdown, by way of HTML, which it may contain."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from causemine.readers import limits
from causemine.readers.decoding import whole_text
from causemine.readers.html import NOT_TEXT, html_document
from causemine.readers.source import Source
from causemine.records import Document

_FRONT_MATTER = re.compile(r"\A(?:---|\+\+\+)\r?\n\w+(?::| ?=).{0,10000}?\n(?:---|\.\.\.|\+\+\+)\r?\n", re.DOTALL)
_TAG = re.compile(r"<(/?\w+)")


def read_document(source: Source) -> Document:
    text = _FRONT_MATTER.sub("", whole_text(source, limits.MARKUP_BYTES))
    # With `breaks`, the line ends reach the rules that tell a hard wrap from one sentence a line.
    parser = MarkdownIt("js-default", {"html": True, "breaks": True, "maxNesting": limits.MARKDOWN_DEPTH})
    tokens = parser.parse(text)
    if any(token.level >= limits.MARKDOWN_DEPTH - 1 for token in tokens):  # the parser drops what lies deeper
        raise source.error(f"its lists or quotations are nested {limits.MARKDOWN_DEPTH} deep, which is the limit")
    for token in tokens:
        _show_unclosed_tags(token.children or [])
    return html_document(source, parser.renderer.render(tokens, parser.options, {}))


def _show_unclosed_tags(parts: list[Token]) -> None:
    """A tag that a sentence only names, as in "the <title> element", would hide the text after it."""
    tags = [
        (part, tag[1].lower()) for part in parts if part.type == "html_inline" and (tag := _TAG.match(part.content))
    ]
    names = {name for _, name in tags}
    for part, name in tags:
        if name in NOT_TEXT and f"/{name}" not in names:
            part.type = "text"
