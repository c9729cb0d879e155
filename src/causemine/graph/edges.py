"""An edge and the quotes behind it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from causemine.graph.phrases import Direction, Mention, settle
from causemine.graph.words import CHANGE_VERBS, JUDGING_CUES
from causemine.records import Relation, Sentence, Sign, Status

EdgeSign = Sign | Literal["mixed"]

_OFFSETTING = re.compile("offset|counterbalanc|outweigh|counteract")
_MOVEMENTS = {"up": "higher", "down": "lower", "changed": "changes", None: "present"}
_JUDGING = tuple(JUDGING_CUES)


class Evidence(NamedTuple):
    """One quote for one edge.

    `sign` relates the concepts, not the words: "lower prices reduced costs" has price promoting cost.
    `effect_direction` is the way this cause pushed the effect, which for an offset is against the way it went.
    """

    sentence: Sentence
    relation: Relation
    sign: Sign
    offset: bool
    cause_direction: Direction | None
    effect_direction: Direction | None
    cause_amount: str | None
    effect_amount: str | None

    @classmethod
    def of(cls, sentence: Sentence, relation: Relation, cause: Mention, effect: Mention) -> "Evidence":
        cue = relation.cue.text.lower() if relation.cue else ""
        offset = bool(_OFFSETTING.search(cue))
        pushed = _push(relation.sign, cue, offset, effect)
        sign: Sign = "affects"
        if "changed" not in (cause.direction, pushed):
            sign = "promotes" if (cause.direction == "down") == (pushed == "down") else "inhibits"
        return cls(sentence, relation, sign, offset, cause.direction, pushed, cause.amount, effect.amount)

    @property
    def movement(self) -> str:
        """Reads "higher → lower" where a rise in the cause pushed the effect down."""
        return f"{_MOVEMENTS[self.cause_direction]} → {_MOVEMENTS[self.effect_direction]}" + " (offset)" * self.offset


def _push(sign: Sign, cue: str, offset: bool, effect: Mention) -> Direction | None:
    if effect.direction is None and cue.startswith(_JUDGING):
        move = next(move for stem, move in JUDGING_CUES.items() if cue.startswith(stem))
        return settle(move, effect.words)
    if effect.direction == "changed" or (sign == "affects" and not offset):
        return "changed"
    if sign == "inhibits" or offset:
        return "up" if effect.direction == "down" else "down"
    return effect.direction or ("up" if CHANGE_VERBS.get(cue) == "up" else None)


def count_documents(evidence: Sequence[Evidence]) -> int:
    if len(evidence) < 2:  # most edges
        return len(evidence)
    return len({(item.sentence.source, item.sentence.document) for item in evidence})


@dataclass(frozen=True, slots=True, repr=False)
class Edge:
    """All that the texts say about one concept acting on another. Denials never make an edge, only dispute one."""

    cause: str
    effect: str
    asserted: tuple[Evidence, ...]
    hedged: tuple[Evidence, ...]
    denied: tuple[Evidence, ...]

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.asserted + self.hedged + self.denied

    @property
    def status(self) -> Status:
        return "asserted" if self.asserted else "hedged"

    @property
    def sign(self) -> EdgeSign:
        """From the asserted evidence, or from the hedged where there is no other."""
        signs = {item.sign for item in self.asserted or self.hedged} - {"affects"}
        return "mixed" if len(signs) > 1 else signs.pop() if signs else "affects"

    @property
    def disputed(self) -> bool:
        """Some quote denies the link, or two give it opposite signs."""
        return bool(self.denied) or {"promotes", "inhibits"} <= {item.sign for item in self.asserted + self.hedged}

    @property
    def offset(self) -> bool:
        """The cause was only ever named as working against the effect's movement."""
        return all(item.offset for item in self.asserted or self.hedged)

    @property
    def documents(self) -> int:
        """Distinct documents that assert or hedge the link."""
        return count_documents(self.asserted + self.hedged)

    @property
    def asserted_documents(self) -> int:
        return count_documents(self.asserted)

    @property
    def hedged_documents(self) -> int:
        return count_documents(self.hedged)

    @property
    def denied_documents(self) -> int:
        return count_documents(self.denied)

    @property
    def movements(self) -> str:
        """How the two moved in the quotes that give the edge its sign, commonest first."""
        seen = [item.movement for item in self.asserted or self.hedged]
        if len(seen) == 1:
            return seen[0]
        return ", ".join(movement + f" ×{count}" * (count > 1) for movement, count in Counter(seen).most_common())

    @property
    def verdict(self) -> str:
        """The sign with its caveats, for people: "promotes (hedged, disputed)"."""
        caveats = {"as an offset": self.offset, "hedged": not self.asserted, "disputed": self.disputed}
        listed = ", ".join(caveat for caveat, applies in caveats.items() if applies)
        return f"{self.sign} ({listed})" if listed else self.sign

    def rank(self) -> tuple[int, ...]:
        """Sorts the best supported first: drivers with a direction, then offsets and bare influences, then risks."""
        drivers = [item for item in self.asserted if not item.offset and item.sign != "affects"]
        return -count_documents(drivers), -len(drivers), -self.asserted_documents, -self.documents, -len(self.hedged)

    def __repr__(self) -> str:
        return f"Edge({self.cause!r} -> {self.effect!r}, {self.sign}, {self.status}, documents={self.documents})"


class Chain(NamedTuple):
    """Edges end to end. Each has its own quotes; no text need state the chain as a whole."""

    edges: tuple[Edge, ...]

    @property
    def sign(self) -> Sign:
        signs = [edge.sign for edge in self.edges]
        if "affects" in signs or "mixed" in signs:
            return "affects"
        return "inhibits" if signs.count("inhibits") % 2 else "promotes"

    @property
    def status(self) -> Status:
        return "asserted" if all(edge.asserted for edge in self.edges) else "hedged"
