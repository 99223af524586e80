"""The RDF model: IRIs, terms, and records as triples."""
