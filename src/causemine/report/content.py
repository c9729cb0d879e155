"""What the report shows, as JSON for assets/report.js. Records are arrays, since keys would double the file."""

from collections import Counter
from typing import Any

from causemine.graph import CausalGraph
from causemine.graph.edges import count_documents
from causemine.highlight import pieces

_LEADERS = 8
_ROLE_LETTERS = {"": "-", "cause": "c", "cue": "q", "effect": "e"}


def report_content(graph: CausalGraph) -> dict[str, Any]:
    sources: dict[str, int] = {}
    document_numbers: dict[tuple[str, str], int] = {}
    documents = []
    relation_numbers = {}
    relations: list[tuple] = []
    for sentence in graph.sentences:
        identity = (sentence.source, sentence.document)
        if identity not in document_numbers:
            document_numbers[identity] = len(documents)
            columns = [(str(name), str(value)) for name, value in sentence.metadata.items() if value not in (None, "")]
            documents.append((sources.setdefault(sentence.source, len(sources)), sentence.document, columns))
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
        if support := count_documents(item for item in edge.asserted if not item.offset):
            drivers[cause] += support
            outcomes[effect] += support
    return {
        "sources": list(sources),
        "documents": documents,
        "relations": relations,
        "concepts": [(name, *(w for w in concept.wordings if w != name)) for name, concept in graph.concepts.items()],
        "edges": edges,
        "drivers": drivers.most_common(_LEADERS),
        "outcomes": outcomes.most_common(_LEADERS),
        "unplaced": graph.unplaced,
    }
