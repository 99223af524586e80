"""The graph's folder: Oxigraph's store, the same triples as files, and the switch from old to new."""
