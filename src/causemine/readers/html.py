"""Web pages and HTML filings.

The parser is Resiliparse's. Its main-content extractor is not used: it drops short lists, which in a
filing are the causes, and takes time quadratic in the depth of nesting.
"""

import re
from collections.abc import Iterator
from typing import Any

from resiliparse.parse.html import HTMLTree

from causemine.readers import limits
from causemine.readers.decoding import whole_text
from causemine.readers.prose import Block, Role, assemble, clean, paragraphs, prose_cells, without_running_headers
from causemine.readers.source import Source
from causemine.records import Document
from causemine.text.words import ends_with_stop, word_set

_NOT_TEXT = """script, style, template, noscript, svg, math, iframe, object, video, audio, canvas, select, button,
    textarea, del, rt, pre > code, sup > a, a > sup"""
_SURROUNDINGS = word_set("nav aside footer dialog menu")
_SURROUNDING_ROLES = word_set("navigation banner contentinfo complementary dialog alertdialog search menu")
_SURROUNDING_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|navbox|menu|breadcrumbs?|sidebar|footer|cookies?|consent|gdpr|newsletter"
    r"|subscribe|signup|sharing|share-(?:bar|buttons?|tools)|social|related|recommended|promo|ads?|advert\w*|popup"
    r"|modal|skip|sr-only|visually-hidden|byline|editsection|toc)(?:$|[\s_-])"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_PAGE_BREAK = re.compile(r"break-(?:before|after)\s*:\s*(?:always|page)")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("td", "th"), "cell"),
    "li": "item",
}
_BLOCKS = _ROLES.keys() | word_set("""
    p div section article main header footer nav aside blockquote pre ul ol dl dt dd table tr caption figure
    figcaption hr address details summary form fieldset center body
""")
_TAG = re.compile(
    r"<(/?)(?:div|span|font|[biu]|em|strong|table|ul|ol|dl|section|blockquote|center|\w+[:-][\w:-]+)[\s>]", re.I
)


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
    _check_depth(html)
    body = HTMLTree.parse(html).body
    if body is None:
        return []
    for element in list(body.query_selector_all(_NOT_TEXT)):
        element.remove()
    size = len(clean(body.text or ""))
    main = body.query_selector_all("main, [role=main]")
    root = main[0] if len(main) == 1 and 5 * len(clean(main[0].text or "")) >= size else body
    walk = _Walk(size)
    walk.run(root)
    if walk.page == 1:
        return [Block(block.text, block.role) for block in walk.blocks]
    return without_running_headers(walk.blocks)


def _check_depth(html: str) -> None:
    """The parser takes time quadratic in the depth, so this is estimated before it runs."""
    if html.count("<") - 2 * html.count("</") < limits.MARKUP_DEPTH and html.count("<") < 5 * limits.MARKUP_DEPTH:
        return
    depth = 0
    for tag in _TAG.finditer(html):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > limits.MARKUP_DEPTH:
            raise TooDeepError


class _Walk:
    """Gathers a tree's text into blocks. It keeps its own stack, as pages nest deeper than Python recurses."""

    def __init__(self, page_size: int) -> None:
        self.page_size = page_size
        self.blocks: list[Block] = []
        self.page = 1
        self.parts: list[str] = []
        self.linked = 0  # how many characters of `parts` lie in links
        self.roles: list[Role] = ["body"]
        self.rows: list[int] = []  # where in `blocks` each open table row began

    def run(self, root: Any) -> None:
        stack: list[tuple[str, Iterator[Any]]] = [("body", iter(root.child_nodes))]
        self.open("body")
        links = 0
        while stack:
            parent, children = stack[-1]
            for node in children:
                tag = node.tag
                if tag == "#text":
                    self.add(node.text, preformatted=parent == "pre", linked=links > 0)
                elif tag == "br":
                    self.parts.append("\u2028")
                elif tag[0] != "#" and self.enters(node, tag):
                    if len(stack) > limits.MARKUP_DEPTH:
                        raise TooDeepError
                    tag = "span" if tag == "a" and not node.hasattr("href") else tag
                    links += tag == "a"
                    if tag in _BLOCKS:
                        self.open(tag)
                    stack.append((tag, iter(node.child_nodes)))
                    break
            else:
                stack.pop()
                links -= parent == "a"
                if parent in _BLOCKS:
                    self.close(parent)

    def enters(self, element: Any, tag: str) -> bool:
        names = element.attrs
        if "style" in names:
            style = element.getattr("style").lower()
            if "break-" in style and _PAGE_BREAK.search(style):
                self.flush()
                self.page += bool(self.blocks)
            if ("none" in style or "hidden" in style) and _HIDDEN.search(style):
                return False
        surrounds = (
            tag in _SURROUNDINGS
            or "hidden" in names
            or ("role" in names and element.getattr("role") in _SURROUNDING_ROLES)
            or ("class" in names and _SURROUNDING_NAME.search(element.getattr("class").lower()))
            or ("id" in names and len(element.id) < 25 and _SURROUNDING_NAME.match(element.id.lower()))
        )
        # A wrapper such as <div class="has-sidebar"> holds the article itself.
        return not surrounds or (tag not in _SURROUNDINGS and self.holds_article(element))

    def holds_article(self, element: Any) -> bool:
        text = element.text
        return (
            2 * len(text) > self.page_size
            and 2 * len(" ".join(text.split())) > self.page_size
            or bool(element.query_selector("h1, main"))
        )

    def add(self, text: str, *, preformatted: bool, linked: bool) -> None:
        self.parts.append(text.replace("\n", "\u2028") if preformatted else text)
        if linked:
            self.linked += len(text.strip())

    def open(self, tag: str) -> None:
        self.flush()
        self.roles.append(_ROLES.get(tag, self.roles[-1]))
        if tag == "tr":
            self.rows.append(len(self.blocks))

    def close(self, tag: str) -> None:
        self.flush()
        self.roles.pop()
        if tag == "tr":
            start = self.rows.pop()
            if not self.rows or len(self.blocks) - start < 100:  # nested tables are not gone over at every level
                self.blocks[start:] = prose_cells(self.blocks[start:])

    def flush(self) -> None:
        if not self.parts:
            return
        raw, linked = "".join(self.parts), self.linked
        self.parts, self.linked = [], 0
        is_menu = linked and 4 * linked > 3 * len(clean(raw))
        for text in paragraphs(raw):
            if not is_menu or self.roles[-1] == "heading" or (ends_with_stop(text) and len(text) > 30):
                self.blocks.append(Block(text, self.roles[-1], self.page))
