"""A graph as networkx, GraphML, JSON or CSV."""

import csv
import json
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causemine.errors import UsageError
from causemine.files import replacing
from causemine.graph.edges import Edge, Evidence
from causemine.graph.merging import Concept
from causemine.highlight import excerpt

if TYPE_CHECKING:
    import networkx

Concepts = Mapping[str, Concept]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_GRAPHML_TYPES = {str: "string", int: "long", bool: "boolean"}
_FIELDS = (
    "cause",
    "effect",
    "sign",
    "status",
    "offset",
    "disputed",
    "documents",
    "asserted_documents",
    "hedged_documents",
    "denied_documents",
    "movements",
)


def writer_for(path: Path) -> Callable[[Concepts, Sequence[Edge], Path], None]:
    writers = {".graphml": _write_graphml, ".json": _write_json, ".csv": _write_csv}
    if path.suffix.lower() not in writers:
        raise UsageError(f"cannot tell what format to write from the name {path}. End it in {', '.join(writers)}")
    return writers[path.suffix.lower()]


def write_edges(concepts: Concepts, edges: Sequence[Edge], path: Path) -> None:
    """Write these edges and the concepts that they touch."""
    writer = writer_for(path)
    touched = {name for edge in edges for name in (edge.cause, edge.effect)}
    with replacing(path) as draft:
        writer({name: concept for name, concept in concepts.items() if name in touched}, edges, draft)


def to_networkx(concepts: Concepts, edges: Sequence[Edge]) -> "networkx.DiGraph":
    """Attributes are plain values, so that any of networkx's writers can take them."""
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from((name, _node_attributes(name, concept)) for name, concept in concepts.items())
    graph.add_edges_from((edge.cause, edge.effect, _edge_attributes(edge)) for edge in edges)
    return graph


def _node_attributes(name: str, concept: Concept) -> dict[str, Any]:
    return {"label": name, "wordings": "; ".join(concept.wordings)}


def _edge_attributes(edge: Edge) -> dict[str, Any]:
    quotes = _NOT_IN_XML.sub("\ufffd", "\n".join(map(citation, edge.evidence)))
    return {field: getattr(edge, field) for field in _FIELDS[2:]} | {"weight": edge.documents, "quotes": quotes}


def edge_dict(edge: Edge) -> dict[str, Any]:
    return {field: getattr(edge, field) for field in _FIELDS} | {"quotes": [_quote(item) for item in edge.evidence]}


def citation(evidence: Evidence) -> str:
    """Opens with a quotation mark, so that no spreadsheet takes a sentence or a file name for a formula."""
    sentence = excerpt(evidence.sentence, evidence.relation)
    place = [
        sentence.document or sentence.source,
        f"page {sentence.page}" if sentence.page else "",
        evidence.relation.status,
    ]
    return f"“{' '.join(sentence.text.split())}” ({', '.join(filter(None, place))})"


def _quote(evidence: Evidence) -> dict[str, Any]:
    sentence, relation, *reading = evidence
    return {
        "text": excerpt(sentence, relation).text,
        **{field: getattr(sentence, field) for field in ("source", "document", "page", "start", "end")},
        "status": relation.status,
        "score": relation.score,
        **dict(zip(Evidence._fields[2:], reading, strict=True)),
    }


def _write_json(concepts: Concepts, edges: Sequence[Edge], path: Path) -> None:
    nodes = [{"name": name, "wordings": concept.wordings} for name, concept in concepts.items()]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", errors="replace") as file:  # edge by edge, to keep memory low
        file.write(f'{{"nodes": {encode(nodes)},\n"edges": [')
        file.writelines(f"{',' * bool(number)}\n{encode(edge_dict(edge))}" for number, edge in enumerate(edges))
        file.write("]}\n")


def _write_csv(concepts: Concepts, edges: Sequence[Edge], path: Path) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*_FIELDS, "quotes", "first_quote"])
        for edge in edges:
            writer.writerow(
                [*(getattr(edge, field) for field in _FIELDS), len(edge.evidence), citation(edge.evidence[0])]
            )


def _write_graphml(concepts: Concepts, edges: Sequence[Edge], path: Path) -> None:
    """Streamed, because networkx's writer takes over three times as long."""
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        if edges:
            name = edges[0].cause
            for owner, sample in ("node", _node_attributes(name, concepts[name])), ("edge", _edge_attributes(edges[0])):
                for key, value in sample.items():
                    kind = _GRAPHML_TYPES[type(value)]
                    file.write(f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        for name, concept in concepts.items():
            file.write(f'<node id="{_xml(name)}">{_xml_data(_node_attributes(name, concept))}</node>\n')
        for edge in edges:
            ends = f'source="{_xml(edge.cause)}" target="{_xml(edge.effect)}"'
            file.write(f"<edge {ends}>{_xml_data(_edge_attributes(edge))}</edge>\n")
        file.write("</graph>\n</graphml>\n")


def _xml_data(attributes: dict[str, Any]) -> str:
    return "".join([f'<data key="{key}">{_xml(value)}</data>' for key, value in attributes.items()])


def _xml(value: str | int | bool) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", value)) if isinstance(value, str) else str(value).lower()
