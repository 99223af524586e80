"""Records in; resolved links, inferred links and metaframes out."""

from lexgraph.align.pipeline import align

__all__ = ["align"]
