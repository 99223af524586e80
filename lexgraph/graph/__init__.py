"""The one way to read the lexicon. It answers from the store, and knows nothing of source formats."""

from lexgraph.graph.reader import GraphReader

__all__ = ["GraphReader"]
