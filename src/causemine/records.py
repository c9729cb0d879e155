"""What goes in and what comes out, with its JSON form. Offsets count code points in the document's text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self, get_args

from causemine.highlight import sentence_html

Status = Literal["asserted", "hedged", "denied"]
Sign = Literal["promotes", "inhibits", "affects"]
STATUSES: tuple[Status, ...] = get_args(Status)
SIGNS: tuple[Sign, ...] = get_args(Sign)


def valid_unicode(text: str) -> str:
    """Lone surrogates, which no UTF-8 file can hold, become one "?" each, so offsets still hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


class Mark(NamedTuple):
    """From `start` until the next mark, a document's text is on this page and under this heading."""

    start: int
    page: int | None
    heading: str | None


@dataclass(frozen=True, slots=True)
class Document:
    """One text: a file, a table's row or a crawl record. Nothing is ever linked across documents."""

    text: str
    source: str = ""
    name: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of the document. `via` is the pointer ("This", "The increase") that refers to it, if any."""

    start: int
    end: int
    text: str
    via: "Span | None" = None

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset, self.text, self.via and self.via.shifted(offset))

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"start": self.start, "end": self.end, "text": self.text}
        if self.via:
            fields["via"] = self.via.to_dict()
        return fields

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        via = fields.get("via")
        return cls(fields["start"], fields["end"], fields["text"], cls.from_dict(via) if via else None)


@dataclass(frozen=True, slots=True)
class Relation:
    """One cue with its causes and effects. `cue` is None where no word signals the link."""

    cue: Span | None
    causes: tuple[Span, ...]
    effects: tuple[Span, ...]
    status: Status = "asserted"
    sign: Sign = "promotes"
    score: float = 1.0

    def shifted(self, offset: int) -> "Relation":
        return Relation(
            self.cue and self.cue.shifted(offset),
            tuple(span.shifted(offset) for span in self.causes),
            tuple(span.shifted(offset) for span in self.effects),
            self.status,
            self.sign,
            self.score,
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "cue": self.cue and self.cue.to_dict(),
            "causes": [span.to_dict() for span in self.causes],
            "effects": [span.to_dict() for span in self.effects],
            "status": self.status,
            "sign": self.sign,
            "score": self.score,
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            Span.from_dict(fields["cue"]) if fields["cue"] else None,
            tuple(map(Span.from_dict, fields["causes"])),
            tuple(map(Span.from_dict, fields["effects"])),
            fields["status"],
            fields["sign"],
            fields["score"],
        )


@dataclass(frozen=True, slots=True)
class Sentence:
    """One result. `relations` is None from `detect`; `score` is None where `skipped` gives a reason."""

    source: str
    document: str
    page: int | None
    heading: str | None
    start: int
    end: int
    text: str
    score: float | None
    causal: bool
    counterfactual: bool
    relations: tuple[Relation, ...] | None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    skipped: str | None = None

    @property
    def has_finding(self) -> bool:
        """Denied relations count: they are findings, though the sentence is not causal."""
        return self.causal or bool(self.relations)

    def _repr_html_(self) -> str:
        return sentence_html(self)

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "source": self.source,
            "document": self.document,
            "page": self.page,
            "heading": self.heading,
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "score": self.score,
            "causal": self.causal,
            "counterfactual": self.counterfactual,
        }
        if self.relations is not None:
            fields["relations"] = [relation.to_dict() for relation in self.relations]
        fields["metadata"] = self.metadata
        if self.skipped:
            fields["skipped"] = self.skipped
        return fields

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        relations = fields.get("relations")
        return cls(
            fields["source"],
            fields["document"],
            fields["page"],
            fields["heading"],
            fields["start"],
            fields["end"],
            fields["text"],
            fields["score"],
            fields["causal"],
            fields["counterfactual"],
            None if relations is None else tuple(map(Relation.from_dict, relations)),
            fields["metadata"],
            fields.get("skipped"),
        )
