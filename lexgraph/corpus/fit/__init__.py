"""Thematic fit: how well a noun suits a verb's role."""

from lexgraph.corpus.fit.model import Fit, FitModel

__all__ = ["Fit", "FitModel"]
