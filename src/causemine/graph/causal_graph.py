"""The graph that users hold, and the questions it answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from causemine.graph import exports
from causemine.graph.edges import Chain, Edge
from causemine.graph.merging import Concept, Merger
from causemine.graph.words import NEGATIONS
from causemine.highlight import relation_html
from causemine.records import Sentence

if TYPE_CHECKING:
    import networkx

_NOTEBOOK_EDGES = 15


class CausalGraph:
    """Concepts joined by signed edges, each with its quotes.

    `aliases` maps a wording to the name of the concept that it should join. Sentences with no finding are
    worth passing too: they are searched for definitions of abbreviations, and not kept.
    """

    def __init__(self, sentences: Iterable[Sentence], *, aliases: Mapping[str, str] | None = None) -> None:
        self._merger = Merger(sentences, aliases or {})
        self.sentences: list[Sentence] = self._merger.sentences
        #: Relations in no edge because a side is missing, is only a pointer, or is the same concept as the other.
        self.unplaced: int = self._merger.unplaced
        #: Best supported first.
        self.edges: list[Edge] = self._merger.edges
        self._into: defaultdict[str, list[Edge]] = defaultdict(list)
        self._out_of: defaultdict[str, list[Edge]] = defaultdict(list)
        for edge in self.edges:
            self._into[edge.effect].append(edge)
            self._out_of[edge.cause].append(edge)
        links = Counter([name for edge in self.edges for name in (edge.cause, edge.effect)])
        #: By name, best connected first.
        self.concepts: dict[str, Concept] = {name: self._merger.concepts[name] for name, _ in links.most_common()}

    def find(self, phrase: str) -> list[str]:
        """The concept that `phrase` names, then its kinds: "revenue" also finds "cargo revenue".

        Failing those, every concept that holds all the phrase's words.
        """
        wanted, wording = self._merger.key(phrase), phrase.strip().casefold()
        exact: list[str] = []
        kinds: list[str] = []
        others: list[str] = []
        for name, concept in self.concepts.items():
            if concept.key == wanted or wording in map(str.casefold, (name, *concept.wordings)):
                exact.append(name)
            elif wanted.words <= concept.key.words and NEGATIONS.isdisjoint(concept.key.words - wanted.words):
                (kinds if concept.key.head == wanted.head else others).append(name)
        return exact + kinds or others

    def causes_of(self, phrase: str) -> list[Edge]:
        """Edges into the concepts that `find` gives, best supported first."""
        return sorted((edge for name in self.find(phrase) for edge in self._into[name]), key=Edge.rank)

    def effects_of(self, phrase: str) -> list[Edge]:
        """Edges out of the concepts that `find` gives, best supported first."""
        return sorted((edge for name in self.find(phrase) for edge in self._out_of[name]), key=Edge.rank)

    def chains(self, cause: str, effect: str, *, max_links: int = 4, limit: int = 20) -> list[Chain]:
        """Up to `limit` paths from one concept to another, shortest first."""
        starts = self.find(cause)
        distance = dict.fromkeys(self.find(effect), 0)
        frontier = list(distance)
        for links in range(1, max_links):
            frontier = list({e.cause for name in frontier for e in self._into[name] if e.cause not in distance})
            distance |= dict.fromkeys(frontier, links)

        def extend(path: tuple[Edge, ...], visited: tuple[str, ...], links: int) -> Iterator[Chain]:
            for edge in self._out_of[visited[-1]]:
                left = distance.get(edge.effect, links)
                if left >= links or edge.effect in visited:
                    continue
                if links == 1:
                    yield Chain((*path, edge))
                elif left:
                    yield from extend((*path, edge), (*visited, edge.effect), links - 1)

        found = (chain for links in range(1, max_links + 1) for name in starts for chain in extend((), (name,), links))
        return list(islice(found, limit))

    def to_networkx(self) -> "networkx.DiGraph":
        return exports.to_networkx(self.concepts, self.edges)

    def write(self, path: str | Path) -> None:
        """Write .graphml, .json or .csv, by the extension."""
        exports.write_edges(self.concepts, self.edges, Path(path))

    def __repr__(self) -> str:
        return f"CausalGraph({len(self.concepts):,} concepts, {len(self.edges):,} edges)"

    def _repr_html_(self) -> str:
        rows = ["<tr><th>cause</th><th>sign</th><th>effect</th><th>documents</th><th>first quote</th></tr>"]
        for edge in self.edges[:_NOTEBOOK_EDGES]:
            quote = edge.evidence[0]
            cells = [escape(edge.cause), edge.verdict, escape(edge.effect), str(edge.documents)]
            cells.append(relation_html(quote.sentence, quote.relation))
            rows.append("<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in cells) + "</tr>")
        return f"<p>{self!r}, best supported first</p><table>{''.join(rows)}</table>"
