"""Arguments that lie outside their sentence: behind it, where a pointer refers back, or ahead, in a list."""

from collections import deque
from collections.abc import Iterable, Iterator

from causemine.records import Document, Sentence
from causemine.text.bullets import Read, attach_bullets
from causemine.text.pointers import resolve_pointers

_LOOK_BACK = 4  # sentences


def link_context(document: Document, sentences: Iterable[Sentence], read: Read | None = None) -> Iterator[Sentence]:
    """Take all of a document's sentences in order, and yield each with its arguments completed from its neighbours.

    `read` is the model. With it, a lead-in that says nothing alone ("Sales fell due to:") is read with its first item.
    """
    text = document.text
    earlier: deque[Sentence] = deque(maxlen=_LOOK_BACK)  # nearest first
    for sentence in attach_bullets(text, sentences, read) if ":" in text else sentences:
        if earlier and sentence.relations:
            sentence = resolve_pointers(text, sentence, earlier)
        earlier.appendleft(sentence)
        yield sentence
