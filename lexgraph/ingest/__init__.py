"""Readers, one for each family of formats: bytes in, records and findings out."""

from importlib import import_module

from lexgraph.model import Lexicon
from lexgraph.sources import Archive

# A source that is not listed has a reader of its own name.
_READERS = {"nombank": "propbank", "propbank-history": "history"}


def read(archive: Archive) -> Lexicon:
    """Everything in one source, with the repairs made and the files not read among its findings."""
    reader = import_module(f"{__name__}.{_READERS.get(archive.source, archive.source)}")
    lexicon: Lexicon = reader.read(archive)
    lexicon.findings += archive.findings + archive.unread()
    return lexicon
