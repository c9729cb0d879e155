"""What the report shows, as JSON for assets/report.js. Records are arrays, since keys would double the file."""

import os
from collections import Counter
from typing import Any

from causemine.graph import CausalGraph
from causemine.graph.edges import count_documents
from causemine.highlight import pieces

_LEADERS = 8
_ROLE_LETTERS = {"": "-", "cause": "c", "cue": "q", "effect": "e"}


def report_content(graph: CausalGraph) -> dict[str, Any]:
    folder = _shared_folder({sentence.source for sentence in graph.sentences})
    sources: dict[str, int] = {}
    document_numbers: dict[tuple[str, str], int] = {}
    documents: list[tuple] = []
    relation_numbers = {}
    relations: list[tuple] = []
    for sentence in graph.sentences:
        identity = (sentence.source, sentence.document)
        if identity not in document_numbers:
            document_numbers[identity] = len(documents)
            # Compared as text, because arrays and pandas' missing value refuse to be compared.
            cells = ((str(name), str(value)) for name, value in sentence.metadata.items() if value is not None)
            columns = [(name, text) for name, text in cells if text]
            source = sources.setdefault(sentence.source.removeprefix(folder), len(sources))
            documents.append((source, sentence.document.removeprefix(folder), columns))
        for relation in sentence.relations or ():
            relation_numbers[id(sentence), id(relation)] = len(relations)
            parts = pieces(sentence, relation)
            texts, roles = [text for text, _ in parts], "".join([_ROLE_LETTERS[role] for _, role in parts])
            place = (document_numbers[identity], sentence.page, sentence.heading)
            relations.append((*place, relation.status, relation.sign, relation.score, texts, roles))

    concepts = {name: number for number, name in enumerate(graph.concepts)}
    edges = []
    drivers: Counter[int] = Counter()
    outcomes: Counter[int] = Counter()
    for edge in graph.edges:
        cause, effect = concepts[edge.cause], concepts[edge.effect]
        quotes = [(relation_numbers[id(e.sentence), id(e.relation)], e.sign, e.movement) for e in edge.evidence]
        caveats = (not edge.asserted, edge.offset, edge.disputed)
        documents_behind = edge.asserted_documents or edge.documents
        edges.append((cause, effect, edge.sign, *map(int, caveats), documents_behind, edge.movements, quotes))
        driving = [item for item in edge.asserted if not item.offset]
        # Boilerplate that is repeated in every year's filing is one statement.
        if support := min(count_documents(driving), len({item.sentence.text for item in driving})):
            drivers[cause] += support
            outcomes[effect] += support
    return {
        "sources": list(sources),
        "documents": documents,
        "relations": relations,
        "concepts": [
            (name, *(w for w in concept.wordings if w.lower() != name.lower()))
            for name, concept in graph.concepts.items()
        ],
        "edges": edges,
        "drivers": drivers.most_common(_LEADERS),
        "outcomes": outcomes.most_common(_LEADERS),
        "unplaced": graph.unplaced,
    }


def _shared_folder(sources: set[str]) -> str:
    """Left out of names: it tells none apart, and a report gets sent to people who need not see the author's disk."""
    shared = os.path.commonprefix(list(sources))  # noqa: RUF071  # cut back to a whole folder below
    return shared[: max(shared.rfind("/"), shared.rfind("\\")) + 1]
