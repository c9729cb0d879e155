"""Pasted text and uploaded files to a report and a sheet. Nothing is kept once the answer is made."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import HTTPException, UploadFile

from causemine.errors import ReadError, WriteError
from causemine.graph import CausalGraph
from causemine.miner import Miner, Tally
from causemine.readers import read_stream
from causemine.records import Document
from causemine.report.content import report_content
from causemine.report.page import report_page
from causemine.service.limits import Limits
from causemine.service.work import while_wanted
from causemine.writers import write


def make_report(miner: Miner, limits: Limits, text: str, files: list[UploadFile], column: str | None) -> dict[str, Any]:
    notes: list[str] = []
    problems: list[str] = []
    tally = Tally()

    def on_error(error: ReadError) -> None:
        problems.append(str(error))

    def read_all() -> Iterator[Document]:
        if text.strip():
            yield Document(text, "pasted text", "pasted text")
        for name, upload in _named(files):  # a client's name for a file is a label, never a path
            yield from read_stream(upload.file, name, text_column=column, on_note=notes.append, on_error=on_error)

    # Reading is far quicker than mining, so all is read first, and too much is refused at once.
    documents = list(_within(limits, read_all()))
    graph = CausalGraph(while_wanted(miner.extract_many(documents, keep_all=True, tally=tally, on_error=on_error)))
    with TemporaryDirectory(prefix="causemine-") as folder:
        try:
            write(graph.sentences, Path(folder, "findings.xlsx"))
            sheet = b64encode(Path(folder, "findings.xlsx").read_bytes()).decode()
        except WriteError as error:
            sheet = None
            problems.append(f"No sheet was made: {error}")
    problems += [f"{count:,} skipped ({reason})" for reason, count in tally.skipped.items()]
    content = report_content(graph) if tally.sentences else None
    page = content and report_page(content)
    return {"content": content, "page": page, "sheet": sheet, "notes": notes, "problems": problems}


def _named(files: list[UploadFile]) -> Iterator[tuple[str, UploadFile]]:
    """Two folders' "report.pdf" arrive under one name, but are two documents."""
    taken = set()
    for upload in files:
        name = given = upload.filename or "upload"
        copies = 1
        while name in taken:
            copies += 1
            name = f"({copies}) {given}"
        taken.add(name)
        yield name, upload


def _within(limits: Limits, documents: Iterable[Document]) -> Iterator[Document]:
    characters = 0
    for count, document in enumerate(documents, 1):
        characters += len(document.text) + sum(len(str(value)) for value in document.metadata.values())
        if characters > limits.upload_characters or count > limits.upload_documents:
            raise HTTPException(
                413,
                f"this is over {limits.upload_characters:,} characters or {limits.upload_documents:,} rows; "
                "send less at a time, or run `causemine extract FILES -o report.html`",
            )
        yield document
