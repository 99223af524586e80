"""Readers, one for each family of formats: bytes in, records and findings out."""
