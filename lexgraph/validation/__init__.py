"""Checking the graph, or an export, against the SHACL shapes and the ontology.

pySHACL and HermiT are too slow for ten million triples, but most nodes differ in nothing that a shape or an
axiom looks at. So DuckDB sorts the nodes into groups that must get the same verdict, and the two judge one
node of each group. A faulty node differs from the sound ones, and so is never in a group with them.
"""

from lexgraph.validation.running import Validation, validate_file, validate_graph

__all__ = ["Validation", "validate_file", "validate_graph"]
