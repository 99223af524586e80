"""The graph as files for other people and tools."""

from lexgraph.export.choosing import chosen_parts, distinct_chunks, report
from lexgraph.export.formats import FORMATS, export

__all__ = ["FORMATS", "chosen_parts", "distinct_chunks", "export", "report"]
