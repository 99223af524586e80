"""A knowledge graph of predicates and their arguments."""

from lexgraph.api import Graph, build, labeller, open
from lexgraph.errors import LexgraphError

__all__ = ["Graph", "LexgraphError", "build", "labeller", "open"]
