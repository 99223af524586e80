"""Checks annotations, and frame files being edited, against the lexicon."""

from lexgraph.checker.problems import CODES, Problem
from lexgraph.checker.run import Checker, check

__all__ = ["CODES", "Checker", "Problem", "check"]
