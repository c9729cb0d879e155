"""Sentences to concepts and edges."""

import gc
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from causemine.errors import UsageError
from causemine.graph.abbreviations import Abbreviations, Words
from causemine.graph.edges import Edge, Evidence
from causemine.graph.names import Key, key_of
from causemine.graph.phrases import Mention, as_effects, read_change, read_mentions
from causemine.records import Sentence, Span

_LONGEST_OPENING = 200
_PROPER_NOUN = re.compile(r" (?:in|to|from|and|by) ([A-Z][a-z]+)\b(?! [A-Z])")
_cached_mentions = lru_cache(maxsize=1 << 14)(read_mentions)


@dataclass(frozen=True, slots=True)
class Concept:
    """A node. `name` is unique in its graph; `wordings` are all that were merged into it."""

    name: str
    wordings: tuple[str, ...]
    key: Key


class Merger:
    """Reads the sentences once; then `concepts` and `edges` are ready, and `key` places a user's words."""

    def __init__(self, sentences: Iterable[Sentence], aliases: Mapping[str, str]) -> None:
        self._abbreviations = Abbreviations()
        self._wordings: defaultdict[Key, list[tuple[Words, Words]]] = defaultdict(list)  # as written, and spelled out
        self.sentences = self._read(sentences)
        self._aliases = {self._plain_key(alias): self._plain_key(name) for alias, name in aliases.items()}
        self.unplaced = 0
        with collector_paused():
            evidence = self._gather()
            keys = dict.fromkeys([key for pair in evidence for key in pair])
            concepts = self._concepts(keys, {self._plain_key(name): name.strip() for name in aliases.values()})
            self.concepts = {concept.name: concept for concept in concepts.values()}
            edges = [_edge(concepts[cause], concepts[effect], items) for (cause, effect), items in evidence.items()]
            self.edges = sorted(edges, key=Edge.rank)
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
        denied = set()
        nouns = {noun for sentence in self.sentences for noun in _PROPER_NOUN.findall(sentence.text)}
        for sentence in self.sentences:
            for relation in sentence.relations or ():
                causes = self._place(
                    [m for span in relation.causes for m in _mentions_in(span, sentence, nouns)], sentence
                )
                effects = self._place(
                    [
                        m
                        for span in relation.effects
                        for m in as_effects(span.text, _mentions_in(span, sentence, nouns))
                    ],
                    sentence,
                )
                pairs = [(cause, effect) for cause, effect in product(causes, effects) if cause[0] != effect[0]]
                self.unplaced += not pairs
                for (cause_key, cause), (effect_key, effect) in pairs:
                    evidence[cause_key, effect_key].append(Evidence.of(sentence, relation, cause, effect))
                    if relation.status == "denied":
                        denied.add((cause_key, effect_key))
        for pair in denied:
            if all(item.relation.status == "denied" for item in evidence[pair]):
                del evidence[pair]
        return evidence

    def _place(self, mentions: list[Mention], sentence: Sentence) -> list[tuple[Key, Mention]]:
        placed = {}
        for mention in mentions:
            spelled = self._abbreviations.spell_out(mention.words, (sentence.source, sentence.document))
            key = self._follow_aliases(key_of(spelled))
            self._wordings[key].append((mention.words, spelled))
            placed[key, mention.direction] = (key, mention)
        return list(placed.values())

    def _concepts(self, keys: Iterable[Key], chosen: Mapping[Key, str]) -> dict[Key, Concept]:
        """An abbreviation in a name is spelled out if it stands alone, or if two concepts would share the name."""
        ranked = {key: _ranked(self._wordings[key]) for key in keys}
        uses = Counter(forms[0][0] for forms in ranked.values())
        concepts = {}
        for key, forms in ranked.items():
            written, spelled = forms[0]
            name = chosen.get(key) or " ".join(written if len(written) > 1 and uses[written] == 1 else spelled)
            concepts[key] = Concept(name, tuple(dict.fromkeys([" ".join(words) for words, _ in forms])), key)
        return concepts


def _mentions_in(span: Span, sentence: Sentence, proper_nouns: set[str]) -> list[Mention]:
    text = span.text.lower() if sentence.text.isupper() else span.text  # capitals everywhere mark no name
    mentions = _cached_mentions(_uncapitalised(text, proper_nouns) if span.start <= sentence.start else text)
    if span.via and (change := read_change(span.via.text)).direction:
        return [m if m.direction in ("up", "down") else m._replace(direction=change.direction) for m in mentions]
    if not mentions and (change := read_change(span.text)).direction:
        # In "Income was $5 billion, a 4% decrease", what decreased is what the sentence gave the level of.
        opening = sentence.text[: max(0, span.start - sentence.start)]
        levels = _cached_mentions(_uncapitalised(opening, proper_nouns)) if len(opening) < _LONGEST_OPENING else []
        return [change._replace(words=m.words) for m in levels if m.direction == "changed" and m.amount]
    return mentions


def _ranked(wordings: list[tuple[Words, Words]]) -> list[tuple[Words, Words]]:
    """Distinct wordings, the best name first: one without "of", then the commonest, then one in lower case."""
    if len(wordings) == 1:
        return wordings
    counts = Counter(wordings)
    return sorted(counts, key=lambda forms: ("of" in forms[0], -counts[forms], forms[0][0].swapcase(), forms))


def _edge(cause: Concept, effect: Concept, evidence: list[Evidence]) -> Edge:
    by_status: dict[str, list[Evidence]] = {"asserted": [], "hedged": [], "denied": []}
    for item in evidence:
        by_status[item.relation.status].append(item)
    return Edge(cause.name, effect.name, *map(tuple, by_status.values()))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Merging makes millions of objects and no cycles; looking for cycles among them took a quarter of its time."""
    if not gc.isenabled():  # left alone, or a second thread could turn it off just after the first turned it back on
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _uncapitalised(text: str, proper_nouns: set[str]) -> str:
    """Without the capital that only opens a sentence. "Net Promoter Score" and "ADHD" keep theirs."""
    first, _, rest = text.partition(" ")
    is_ordinary = first[1:].islower() and first not in proper_nouns and not rest[:2].istitle()
    return text[:1].lower() + text[1:] if is_ordinary else text
