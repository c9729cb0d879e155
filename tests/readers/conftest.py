import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from causemine.readers import read
from causemine.text.sentences import split_sentences


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("samples.py"))))


@pytest.fixture
def load(tmp_path):
    """Saves content under a name and reads it back, with all that the reader said."""

    def load(name, content, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        errors, notes = [], []
        documents = list(read(path, on_error=errors.append, on_note=notes.append, **options))
        found = [
            (
                document.text[start:end],
                *next((m[1:] for m in reversed(document.marks) if m.start <= start), (None, None)),
            )
            for document in documents
            for start, end in split_sentences(document.text)
        ]
        return SimpleNamespace(
            documents=documents,
            texts=[document.text for document in documents],
            metadata=[document.metadata for document in documents],
            sentences=[text for text, _, _ in found],
            placed=found,
            errors=" | ".join(error.reason for error in errors),
            notes=" | ".join(notes),
        )

    return load
