"""Finnish framesets, linked to English rolesets and to the framesets that they are derived from."""

from lexgraph.align.finnish.linking import link

__all__ = ["link"]
