"""Word documents, as they read with tracked changes accepted: body, tables, text boxes and notes."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse, parse

from causemine.readers import limits
from causemine.readers.prose import LINE_BREAK, Block, Role, assemble, paragraphs, prose_cells
from causemine.readers.source import OLE, Source
from causemine.records import Document

_CHARACTERS = {"tab": " ", "br": LINE_BREAK, "cr": LINE_BREAK, "noBreakHyphen": "-"}
_UNSEEN = ("Fallback", "moveFrom", "del")  # Fallback repeats a text box for older versions of Word


def read_document(source: Source) -> Document:
    if source.peek(4).startswith(OLE):
        raise source.error("the file is password-protected or in Word's old format; save it as .docx with no password")
    try:
        with source.as_file() as path, zipfile.ZipFile(path) as archive:
            text, marks = assemble(list(_all_blocks(source, archive)))
    except (zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, ValueError, LookupError) as error:
        raise source.error(f"the file is damaged or is not a Word document ({error}); save it again") from error
    return Document(text, source.name, source.name, marks=marks)


def _all_blocks(source: Source, archive: zipfile.ZipFile) -> Iterator[Block]:
    parts = {
        match[1]: entry
        for entry in archive.infolist()
        if (match := re.fullmatch(r"word/(document|styles|footnotes|endnotes)\d?\.xml", entry.filename))
    }
    if "document" not in parts:
        raise ValueError("it has no body")
    if sum(entry.file_size for entry in parts.values()) > limits.MARKUP_BYTES:
        raise source.error(limits.too_large("the unpacked text", limits.MARKUP_BYTES))
    styles = _style_roles(archive.open(parts["styles"])) if "styles" in parts else {}
    yield from _blocks(archive.open(parts["document"]), styles)
    for name in ("footnotes", "endnotes"):
        if name in parts and (notes := _blocks(archive.open(parts[name]), styles)):
            yield from [Block(name.title(), "heading"), *notes]


def _value(element: Element | None) -> str | None:
    """An element's w:val, in either of Word's namespaces."""
    if element is None:
        return None
    return next((value for key, value in element.attrib.items() if key.endswith("}val")), "")


def _style_roles(xml: IO[bytes]) -> dict[str, Role | None]:
    """Styles' ids are translated, but their names are not. None marks a table of contents."""
    roles: dict[str, Role | None] = {}
    for style in parse(xml).iterfind("{*}style"):
        name = (_value(style.find("{*}name")) or "").lower()
        identifier = next((value for key, value in style.attrib.items() if key.endswith("}styleId")), "")
        if name.startswith(("heading", "title", "subtitle")):
            roles[identifier] = "heading"
        elif name.startswith(("list bullet", "list number")):
            roles[identifier] = "item"
        elif name.startswith("toc "):
            roles[identifier] = None
    return roles


def _blocks(xml: IO[bytes], styles: dict[str, Role | None]) -> list[Block]:
    blocks: list[Block] = []
    starts: list[int] = []  # where in `blocks` each open table row began
    unseen = depth = 0
    for event, element in iterparse(xml, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if event == "start":
            depth += 1
            unseen += tag in _UNSEEN
            if tag == "tr":
                starts.append(len(blocks))
            if depth > limits.MARKUP_DEPTH:
                raise ValueError(f"it is nested more than {limits.MARKUP_DEPTH:,} deep")
            continue
        depth -= 1
        if tag == "p":
            if not unseen and (role := _role(element, styles, in_table=bool(starts))):
                blocks += [Block(text, role) for text in paragraphs("".join(_text(element)))]
            element.clear()
        elif tag == "tr":
            prose_cells(blocks, starts.pop())
            element.clear()
        elif tag in _UNSEEN:
            unseen -= 1
            element.clear()
    return blocks


def _role(paragraph: Element, styles: dict[str, Role | None], in_table: bool) -> Role | None:
    settings = {child.tag.rpartition("}")[2]: child for child in paragraph.iterfind(paragraph.tag + "Pr/*")}
    style = _value(settings.get("pStyle")) or ""
    role = styles.get(style, "heading" if style.startswith("Heading") else "body")
    if role != "body":
        return role
    if "numPr" in settings and _value(settings["numPr"].find("{*}numId")) != "0":
        return "item"
    return "cell" if in_table else "body"


def _text(paragraph: Element) -> Iterator[str]:
    namespace = paragraph.tag.removesuffix("p")
    for run in paragraph.iter(namespace + "r"):
        for child in run:
            tag = child.tag.removeprefix(namespace)
            if tag == "t":
                yield child.text or ""
            elif tag == "rPr" and _value(child.find(namespace + "vanish")) in ("", "1", "true"):
                break
            else:
                yield _CHARACTERS.get(tag, "")
