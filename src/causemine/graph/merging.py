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
from causemine.graph.phrases import Mention, read_change, read_mentions
from causemine.records import STATUSES, Sentence, Span

_LONGEST_OPENING = 200
_cached_mentions = lru_cache(maxsize=1 << 14)(read_mentions)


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
        _cached_mentions.cache_clear()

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
            for relation in sentence.relations or ():
                causes, effects = self._place(relation.causes, sentence), self._place(relation.effects, sentence)
                pairs = [(cause, effect) for cause, effect in product(causes, effects) if cause[0] != effect[0]]
                self.unplaced += not pairs
                for (cause_key, cause), (effect_key, effect) in pairs:
                    evidence[cause_key, effect_key].append(Evidence.of(sentence, relation, cause, effect))
        return {
            pair: items for pair, items in evidence.items() if any(item.relation.status != "denied" for item in items)
        }

    def _place(self, spans: Iterable[Span], sentence: Sentence) -> list[tuple[Key, Mention]]:
        placed = {}
        for span in spans:
            for mention in self._mentions_in(span, sentence):
                spelled = self._abbreviations.spell_out(mention.words, (sentence.source, sentence.document))
                key = self._follow_aliases(key_of(spelled))
                self._wordings[key][mention.words, spelled] += 1
                placed[key, mention.direction] = (key, mention)
        return list(placed.values())

    def _mentions_in(self, span: Span, sentence: Sentence) -> list[Mention]:
        mentions = _cached_mentions(_uncapitalised(span.text) if span.start <= sentence.start else span.text)
        if span.via and (change := read_change(span.via.text)).direction:
            return [m if m.direction in ("up", "down") else m._replace(direction=change.direction) for m in mentions]
        if not mentions and (change := read_change(span.text)).direction:
            # In "Income was $5 billion, a 4% decrease", what decreased is what the sentence gave the level of.
            opening = sentence.text[: max(0, span.start - sentence.start)]
            levels = _cached_mentions(_uncapitalised(opening)) if len(opening) < _LONGEST_OPENING else []
            return [change._replace(words=m.words) for m in levels if m.direction == "changed" and m.amount]
        return mentions

    def _names(self, keys: set[Key]) -> dict[Key, str]:
        """The commonest wording without "of", in lower case if that is as common.

        An abbreviation is spelled out if it stands alone or is ambiguous.
        """
        best = {}
        for key in sorted(keys):
            counts = self._wordings[key]
            best[key] = min(counts, key=lambda forms: ("of" in forms[0], -counts[forms], forms[0][0].swapcase(), forms))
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


def _uncapitalised(text: str) -> str:
    """Without the capital that only opens a sentence. "Net Promoter Score" and "ADHD" keep theirs."""
    first, _, rest = text.partition(" ")
    return text[:1].lower() + text[1:] if first[1:].islower() and not rest[:2].istitle() else text
