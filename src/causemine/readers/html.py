"""Web pages and HTML filings, in one pass over the parser's events.

Main-content extractors are made for articles: they drop short lists, which in a filing are the causes.
"""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from lxml.etree import HTMLParser

from causemine.readers import limits
from causemine.readers.decoding import whole_text
from causemine.readers.prose import LINE_BREAK, Block, Role, assemble, paragraphs, prose_cells, without_running_headers
from causemine.readers.source import CHUNK, Source
from causemine.records import Document
from causemine.text.words import ends_with_stop, word_set

NOT_TEXT = word_set("""
    title script style template noscript svg math iframe object video audio canvas select button textarea del rt
""")
_NOT_TEXT_INSIDE = {("pre", "code"), ("sup", "a"), ("a", "sup")}  # listings, and the marks of footnotes
_SURROUNDINGS = word_set("nav aside footer dialog menu")
_SURROUNDING_ROLES = word_set("navigation banner contentinfo complementary dialog alertdialog search menu")
_SURROUNDING_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|navbox|menu|breadcrumbs?|sidebar|footer|cookies?|consent|gdpr|newsletter"
    r"|subscribe|signup|sharing|share-(?:bar|buttons?|tools)|social-(?:links|icons|share|media)|recommended|promo"
    r"|related-(?:posts?|articles?|stories|links|content)|ads?|advert\w*|popup|modal|skip-link|sr-only"
    r"|visually-hidden|byline|editsection|toc)(?:$|[\s_-])"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_PAGE_BREAK = re.compile(r"break-(?:before|after)\s*:\s*(?:always|page)")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("td", "th"), "cell"),
    "li": "item",
}
_BLOCKS = {*_ROLES, *_SURROUNDINGS} | word_set("""
    p div section article main header blockquote pre ul ol dl dt dd table tr caption figure figcaption hr address
    details summary form fieldset center body
""")


class TooDeepError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"its elements are nested more than {limits.MARKUP_DEPTH:,} deep, which is the limit")


def read_document(source: Source) -> Document:
    return html_document(source, whole_text(source, limits.MARKUP_BYTES))


def html_document(source: Source, html: str) -> Document:
    try:
        text, marks = assemble(html_blocks(html))
    except TooDeepError as error:
        raise source.error(str(error)) from None
    if not text and "<script" in html:
        raise source.error("the page holds no text without running its scripts; print it to PDF from a browser")
    return Document(text, source.name, source.name, marks=marks)


def html_blocks(html: str) -> list[Block]:
    """The paragraphs of a page's own text, without menus, banners and tables of figures."""
    page = _Page()
    parser = HTMLParser(target=page, huge_tree=True, no_network=True)
    for start in range(0, len(html) + 1, CHUNK):
        parser.feed(html[start : start + CHUNK].replace("\0", "") or " ")
    parser.close()
    blocks = _own_text(page)
    if page.number > 1:
        return without_running_headers(blocks)
    for block in blocks:
        block.page = None
    return blocks


def _own_text(page: "_Page") -> list[Block]:
    sizes = [0, *accumulate(len(block.text) for block in page.blocks)]
    first, last = 0, len(page.blocks)
    if len(page.mains) == 1 and 3 * (sizes[page.mains[0][1]] - sizes[page.mains[0][0]]) >= sizes[-1]:
        first, last = page.mains[0]
    covered = [0] * len(sizes)
    for start, end, certain in page.surroundings:
        # A wrapper such as <div class="has-sidebar"> holds the article itself.
        share = (sizes[end] - sizes[start]) / max(sizes[last] - sizes[first], 1)
        if share < (0.9 if certain else 0.5) or end <= first or start >= last:
            covered[start] += 1
            covered[end] -= 1
    depths = list(accumulate(covered))
    return [page.blocks[number] for number in range(first, last) if not depths[number]]


class _Open(NamedTuple):
    tag: str
    role: Role
    first_block: int
    surrounds: bool = False
    is_main: bool = False


class _Page:
    """The parser's target: it gathers text into blocks, and notes which of them lie in menus and the like."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.surroundings: list[tuple[int, int, bool]] = []
        self.mains: list[tuple[int, int]] = []
        self.number = 1
        self.stack = [_Open("", "body", 0)]
        self.unseen = 0  # how deep inside an element that shows no text
        self.links = self.preformatted = 0
        self.parts: list[str] = []
        self.linked = 0  # how many characters of `parts` lie in links

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.stack) + self.unseen > limits.MARKUP_DEPTH:
            raise TooDeepError
        parent = self.stack[-1]
        style = attributes.get("style", "").lower() if attributes else ""
        hidden = ("none" in style or "hidden" in style) and _HIDDEN.search(style)
        surrounds = tag in _SURROUNDINGS or (bool(attributes) and _surrounds(attributes))
        if (
            self.unseen
            or hidden
            or tag in NOT_TEXT
            or (parent.tag, tag) in _NOT_TEXT_INSIDE
            or (surrounds and tag == "span")
        ):
            self.unseen += 1
            return
        if tag in _BLOCKS:
            self.flush()
        if "break-" in style and _PAGE_BREAK.search(style):
            self.flush()
            self.number += bool(self.blocks)
        if tag == "br":
            self.parts.append(LINE_BREAK)
        tag = "span" if tag == "a" and "href" not in attributes else tag
        self.links += tag == "a"
        self.preformatted += tag == "pre"
        is_main = tag == "main" or (bool(attributes) and attributes.get("role") == "main")
        self.stack.append(_Open(tag, _ROLES.get(tag, parent.role), len(self.blocks), surrounds, is_main))

    def end(self, _: str) -> None:
        if self.unseen:
            self.unseen -= 1
            return
        tag, _, first_block, surrounds, is_main = self.stack[-1]
        if tag in _BLOCKS:
            self.flush()
            if surrounds:
                self.surroundings.append((first_block, len(self.blocks), tag in _SURROUNDINGS))
            if is_main:
                self.mains.append((first_block, len(self.blocks)))
            if tag == "tr":
                prose_cells(self.blocks, first_block)
        self.links -= tag == "a"
        self.preformatted -= tag == "pre"
        self.stack.pop()

    def data(self, text: str) -> None:
        if not self.unseen:
            self.parts.append(text.replace("\n", LINE_BREAK) if self.preformatted else text)
            if self.links:
                self.linked += len("".join(text.split()))

    def close(self) -> None:
        self.flush()

    def flush(self) -> None:
        if not self.parts:
            return
        raw, linked, role = "".join(self.parts), self.linked, self.stack[-1].role
        self.parts, self.linked = [], 0
        is_menu = linked and role != "heading" and 4 * linked > 3 * len("".join(raw.split()))
        for text in paragraphs(raw):
            if not is_menu or (ends_with_stop(text) and len(text) > 30):
                self.blocks.append(Block(text, role, self.number))


def _surrounds(attributes: Mapping[str, str]) -> bool:
    identifier = attributes.get("id", "").lower()  # a long one is made from a section's title
    return bool(
        attributes.get("hidden", "until-found") != "until-found"  # that one is a collapsed section
        or attributes.get("role") in _SURROUNDING_ROLES
        or ("class" in attributes and _SURROUNDING_NAME.search(attributes["class"].lower()))
        or (0 < len(identifier) < 20 and _SURROUNDING_NAME.match(identifier))
    )
