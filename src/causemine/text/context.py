"""Arguments that lie outside their sentence: behind it, where a pointer refers back, or ahead, in a list."""

from collections import deque
from collections.abc import Iterable, Iterator

from causemine.records import Document, Sentence
from causemine.text.bullets import attach_bullets
from causemine.text.pointers import resolve_pointers

_LOOK_BACK = 3  # sentences


def link_context(document: Document, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Take all of a document's sentences in order, and yield each with its arguments completed from its neighbours."""
    earlier: deque[Sentence] = deque(maxlen=_LOOK_BACK)  # nearest first
    for sentence in attach_bullets(document.text, sentences) if ":" in document.text else sentences:
        if earlier and earlier[0].heading != sentence.heading:
            earlier.clear()
        if earlier and sentence.relations:
            sentence = resolve_pointers(document.text, sentence, earlier)
        earlier.appendleft(sentence)
        yield sentence
