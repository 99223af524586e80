"""Where the data of the tests and benchmarks is. Nothing here downloads or writes."""

import csv
import tomllib
from pathlib import Path
from unittest import SkipTest

from lexgraph import ingest, places
from lexgraph.model import Lexicon
from lexgraph.sources import PINS, archives

HERE = Path(__file__).resolve().parent
GOLD = HERE / "gold"
FETCHED = HERE / "fetched"
DOWNLOADS = tomllib.loads((HERE / "downloads.toml").read_text("utf-8"))
# The maintainers' copy of all the data, laid out as FETCHED is.
SHARED = HERE.parents[1] / "shared"
# Read on import, before the tests point lexgraph away from the user's folders.
SOURCES = SHARED / "sources" if (SHARED / "sources").is_dir() else places.sources_folder().absolute()


class MissingDataError(SkipTest):
    """pytest skips a test that raises this, and shows the message."""


def sources():
    """The folder of the sources. It has every one of them, so a build from it downloads nothing."""
    for name in PINS:
        if PINS[name].file:
            source(name)
    return SOURCES


def source(name):
    """The pinned archive of one source, such as `verbnet`."""
    path = SOURCES / PINS[name].file
    if not path.is_file():
        raise MissingDataError(f"needs {path}, which `lexgraph build` downloads")
    return path


def lexicon(names=None):
    """The sources as they are read, before any link is resolved."""
    found = Lexicon()
    for archive in archives(sources(), names, {}):
        found.add(ingest.read(archive))
    return found


def file(name):
    """Others' data that is no source of the graph, such as `corpora/up-b955f2a.zip`."""
    for folder in (SHARED, FETCHED):
        if (folder / name).is_file():
            return folder / name
    if name in fetchable():
        raise MissingDataError(f"needs {name}, which `python -m evaluation.fetch` downloads")
    raise MissingDataError(f"needs {name}, which cannot be fetched: see docs/architecture.md")


def verbo_brasil():
    """The frame files of the Brazilian Portuguese PropBank, zipped. They are a gold set."""
    return file("lexicons/verbo-brasil-eeeddee.zip")


def fetchable():
    return [name for download in DOWNLOADS.values() for name in download["files"]]


def gold(name):
    """The rows of a gold set, such as `pairs.tsv`: lexgraph's own, or else one made from others' data."""
    return rows(GOLD / name if (GOLD / name).is_file() else file(f"eval/{name}"))


def rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="," if path.suffix == ".csv" else "\t"))
