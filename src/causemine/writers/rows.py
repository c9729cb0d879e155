"""Results as flat rows: one for each cause-effect pair."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from causemine.highlight import excerpt
from causemine.records import Relation, Sentence, Span

COLUMNS: dict[str, type] = {
    "source": str,
    "page": int,
    "heading": str,
    "cause": str,
    "cue": str,
    "effect": str,
    "status": str,
    "sign": str,
    "score": float,
    "sentence": str,
    "via": str,
    "causal": bool,
    "counterfactual": bool,
    "document": str,
    "start": int,
    "end": int,
    "skipped": str,
}
_NO_PAIR = dict.fromkeys(("cause", "cue", "effect", "status", "sign", "via"))


def pairs(sentences: Iterable[Sentence]) -> Iterator[dict[str, Any]]:
    """Rows for `pandas.DataFrame`: `COLUMNS`, then the metadata. A sentence with no relations is one row."""
    for sentence in sentences:
        row: dict[str, Any] = dict.fromkeys(COLUMNS)
        row.update(
            source=sentence.source,
            page=sentence.page,
            heading=sentence.heading and _one_line(sentence.heading),
            score=sentence.score,
            sentence=_one_line(sentence.text),
            causal=sentence.causal,
            counterfactual=sentence.counterfactual,
            document=sentence.document,
            start=sentence.start,
            end=sentence.end,
            skipped=sentence.skipped,
        )
        row.update(_own_columns(sentence.metadata))
        if sentence.relations is None:
            yield {name: value for name, value in row.items() if name not in _NO_PAIR}
        elif not sentence.relations:
            yield row
        for number, relation in enumerate(sentence.relations or ()):
            if number and (quoted := excerpt(sentence, relation)) is not sentence:  # the first rows hold all of it
                row["sentence"] = _one_line(quoted.text)
            for cause, effect in product(relation.causes or (None,), relation.effects or (None,)):
                yield row | _pair(relation, cause, effect)


def _pair(relation: Relation, cause: Span | None, effect: Span | None) -> dict[str, Any]:
    pointers = [_one_line(span.via.text) for span in (cause, effect) if span and span.via]
    return {
        "cause": cause and _one_line(cause.text),
        "cue": relation.cue and _one_line(relation.cue.text),
        "effect": effect and _one_line(effect.text),
        "status": relation.status,
        "sign": relation.sign,
        "score": relation.score,
        "via": "; ".join(pointers) or None,
    }


def _own_columns(metadata: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """A user's "score" becomes "metadata.score", and their "metadata.score" moves along in turn."""
    for key, value in metadata.items():
        name = stem = str(key)
        while stem.startswith("metadata."):
            stem = stem.removeprefix("metadata.")
        yield f"metadata.{name}" if stem.lower() in COLUMNS else name, value


def _one_line(text: str) -> str:
    return " ".join(text.split())
