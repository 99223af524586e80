"""Annotated text as evidence: added to the workspace as Parquet, and asked about through DuckDB."""
