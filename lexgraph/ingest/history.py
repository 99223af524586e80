"""PropBank's role histories: what each roleset and argument of one release became in a later one."""

import re
from functools import lru_cache

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ids import argument_label, pos_suffix
from lexgraph.model import Finding, Lexicon, Location, Succession
from lexgraph.sources import Archive

_RELEASES = re.compile(r"pb([\d_]+)_to_pb([\d_]+)\.tsv")
# A modifier may name the preposition it applies to, as in `dir(from):2`.
_MAPPING = re.compile(r"(\w+)(?:\(\w+\))?:(\w+)")
_DELETED = "DELETIONDELETION"


def read(archive: Archive) -> Lexicon:
    lexicon = Lexicon(versions={archive.source: archive.version or "3.1"})
    for file in archive.files("pb*_to_pb*.tsv"):
        try:
            lexicon.add(_read_file(archive.source, file))
        except InputError as error:
            archive.reject(Location(error.file, error.line), error.cause)
    return lexicon


def _read_file(source: str, file: File) -> Lexicon:
    if not (releases := _RELEASES.search(file.name)):
        raise InputError(file.name, 0, "the name does not give two releases, as pb2_1_5_to_pb3_1.tsv does")
    old, new = (_release(name) for name in releases.groups())
    try:
        lines = file.data.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InputError(file.name, 0, f"not UTF-8 ({error.reason})") from error
    lexicon = Lexicon()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        cells = list(map(str.strip, line.split("\t")))
        if len(cells) < 6:
            raise InputError(
                file.name, number, f"{len(cells)} tab-separated columns where at least 6 are needed"
            )
        location = Location(file.name, number)
        _, id, _, pos, next_file, next_id, *mappings = cells
        arguments = []
        for mapping in filter(None, mappings):
            if match := _MAPPING.fullmatch(mapping):
                arguments.append((_label(match[1]), _label(match[2])))
            else:
                message = f"{id}: {mapping!r} is not OLD:NEW, and is not read"
                lexicon.findings.append(Finding("history-mapping-malformed", source, location, "", message))
        next_id = "" if next_id.startswith(_DELETED) else next_id
        next_pos = pos_suffix(next_file)
        lexicon.successions.append(
            Succession(old, id, pos, new, next_id, tuple(arguments), location, next_pos)
        )
    return lexicon


def _release(name: str) -> str:
    return name.replace("_", ".") if "_" in name else f"{name}.0"


@lru_cache(maxsize=256)
def _label(name: str) -> str:
    return "" if name == "deletion" else "rel" if name == "rel" else argument_label(name)
