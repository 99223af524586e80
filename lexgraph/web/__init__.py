"""The server: the explorer's pages, the SPARQL endpoint and linked data."""
