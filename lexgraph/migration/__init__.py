"""Converts ids and annotation files of an earlier PropBank to the release that is built."""

from lexgraph.migration.convert import Conversion
from lexgraph.migration.converter import Converter, Successor
from lexgraph.migration.files import migrate_file
from lexgraph.migration.rewriter import Case, Migration

__all__ = ["Case", "Conversion", "Converter", "Migration", "Successor", "migrate_file"]
