"""Sentences to concepts and edges."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from causemine.errors import UsageError
from causemine.graph.abbreviations import Abbreviations, Words
from causemine.graph.edges import Edge, Evidence
from causemine.graph.names import Key, key_of
from causemine.graph.phrases import Mention, read_direction, read_mentions
from causemine.records import STATUSES, Sentence, Span


@dataclass(frozen=True, slots=True)
class Concept:
    """A node. `name` is unique in its graph; `wordings` are all that were merged into it, commonest first."""

    name: str
    wordings: tuple[str, ...]
    key: Key


class Merger:
    """Reads the sentences once; then `concepts` and `edges` are ready, and `key` places a user's words."""

    def __init__(self, sentences: Iterable[Sentence], aliases: Mapping[str, str]) -> None:
        self._abbreviations = Abbreviations()
        self._mentions = lru_cache(maxsize=1 << 16)(read_mentions)
        self._wordings: defaultdict[Key, Counter[tuple[Words, Words]]] = defaultdict(Counter)
        self.sentences = self._read(sentences)
        self._aliases = {self._plain_key(alias): self._plain_key(name) for alias, name in aliases.items()}
        self.unplaced = 0
        evidence = self._gather()
        names = self._names({key for pair in evidence for key in pair})
        names |= {key: name.strip() for name in aliases.values() if (key := self._plain_key(name)) in names}
        self.concepts = {name: Concept(name, self._written(key), key) for key, name in names.items()}
        self.edges = [_edge(names[cause], names[effect], items) for (cause, effect), items in evidence.items()]
        self._wordings.clear()
        self._mentions.cache_clear()

    def key(self, phrase: str) -> Key:
        return self._follow_aliases(self._plain_key(phrase))

    def _read(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        findings = []
        for sentence in sentences:
            if sentence.relations is None and not sentence.skipped:
                raise UsageError("these results are from `detect` and hold no relations; run `causemine extract`")
            self._abbreviations.learn(sentence.text, (sentence.source, sentence.document))
            if sentence.relations:
                findings.append(sentence)
        return findings

    def _plain_key(self, phrase: str) -> Key:
        mentions = read_mentions(phrase)
        return key_of(self._abbreviations.spell_out(mentions[0].words if mentions else tuple(phrase.split())))

    def _follow_aliases(self, key: Key) -> Key:
        seen = []
        while key in self._aliases and key not in seen:
            seen.append(key)
            key = self._aliases[key]
        return min(seen[seen.index(key) :]) if key in seen else key  # aliases in a ring are all one concept

    def _gather(self) -> dict[tuple[Key, Key], list[Evidence]]:
        evidence: defaultdict[tuple[Key, Key], list[Evidence]] = defaultdict(list)
        for sentence in self.sentences:
            document = (sentence.source, sentence.document)
            for relation in sentence.relations or ():
                causes, effects = self._place(relation.causes, document), self._place(relation.effects, document)
                pairs = [(cause, effect) for cause, effect in product(causes, effects) if cause[0] != effect[0]]
                self.unplaced += not pairs
                for (cause_key, cause), (effect_key, effect) in pairs:
                    evidence[cause_key, effect_key].append(Evidence.of(sentence, relation, cause, effect))
        return {
            pair: items for pair, items in evidence.items() if any(item.relation.status != "denied" for item in items)
        }

    def _place(self, spans: Iterable[Span], document: tuple[str, str]) -> list[tuple[Key, Mention]]:
        placed = {}
        for span in spans:
            for mention in self._mentions(span.text):
                if span.via and mention.direction in (None, "changed"):
                    mention = mention._replace(direction=read_direction(span.via.text) or mention.direction)
                spelled = self._abbreviations.spell_out(mention.words, document)
                key = self._follow_aliases(key_of(spelled))
                self._wordings[key][mention.words, spelled] += 1
                placed[key, mention.direction] = (key, mention)
        return list(placed.values())

    def _names(self, keys: set[Key]) -> dict[Key, str]:
        """The commonest of the shortest wordings. An abbreviation is spelled out if it stands alone or is ambiguous."""
        best = {}
        for key in sorted(keys):
            counts = self._wordings[key]
            best[key] = min(counts, key=lambda forms: ("of" in forms[0], -counts[forms], forms))
        uses = Counter(written for written, _ in best.values())
        return {
            key: " ".join(written if len(written) > 1 and uses[written] == 1 else spelled)
            for key, (written, spelled) in best.items()
        }

    def _written(self, key: Key) -> tuple[str, ...]:
        return tuple(dict.fromkeys(" ".join(written) for (written, _), _ in self._wordings[key].most_common()))


def _edge(cause: str, effect: str, evidence: list[Evidence]) -> Edge:
    asserted, hedged, denied = (tuple([e for e in evidence if e.relation.status == status]) for status in STATUSES)
    return Edge(cause, effect, asserted, hedged, denied)
