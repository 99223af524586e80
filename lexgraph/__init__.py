"""A knowledge graph of predicates and their arguments."""

from lexgraph.api import build, open
from lexgraph.errors import LexgraphError
from lexgraph.graph import Graph

__all__ = ["Graph", "LexgraphError", "build", "open"]
