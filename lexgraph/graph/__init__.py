"""The Python API: it answers from the store, and knows nothing of source formats."""

from lexgraph.graph.graph import Graph

__all__ = ["Graph"]
