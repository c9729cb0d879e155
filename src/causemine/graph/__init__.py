"""Sentences merged into concepts and signed edges."""

from causemine.graph.aliases import read_aliases
from causemine.graph.causal_graph import CausalGraph
from causemine.graph.edges import Chain, Edge, Evidence
from causemine.graph.merging import Concept

__all__ = ["CausalGraph", "Chain", "Concept", "Edge", "Evidence", "read_aliases"]
