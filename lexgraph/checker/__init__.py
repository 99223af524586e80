"""Checks annotations, and frame files being edited, against the lexicon."""

from lexgraph.checker.checking import Checker, check
from lexgraph.checker.problems import CODES, Problem

__all__ = ["CODES", "Checker", "Problem", "check"]
