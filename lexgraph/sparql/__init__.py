"""SPARQL: connections to a store, the catalogue of queries, and guarded execution."""
