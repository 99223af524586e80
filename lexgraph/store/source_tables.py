"""What corpus answers need of the sources and no edit can change, in SQLite beside the store.

The store has no nouns, and none of the evidence for thematic fit. It has the rolesets and former rolesets,
but a corpus asks for thousands at once, and they come ten times faster from here.
"""

import json
import sqlite3
import threading
import weakref
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lexgraph.errors import GraphError
from lexgraph.model import FormerRoleset, Lexicon
from lexgraph.text import lemma_of

_FILE = "sources.sqlite"
_TABLES = {
    "versions": "source PRIMARY KEY, version",
    "outlines": "roleset PRIMARY KEY, parts_of_speech, roles, in_amr",
    "synsets": "id PRIMARY KEY, hypernyms, topic",
    "nouns": "lemma PRIMARY KEY, synsets",
    "irregular": "form, pos, place, lemma, PRIMARY KEY (form, pos, place)",
    "formers": "id, place, release, pos, current, arguments, sources, PRIMARY KEY (id, place)",
    "fillers": "whole, role, verb, counts, PRIMARY KEY (whole, role, verb)",
    "classes": "name PRIMARY KEY, share",
    "vectors": "pos, lemma, vector, PRIMARY KEY (pos, lemma)",
    "mentions": "lemma PRIMARY KEY, synsets",
}
# Its fillers are the commonest of all roles. A modifier with no whole has the commonest of all verbs.
ANY_ROLE = ("", "")


class Outline(NamedTuple):
    parts_of_speech: set[str]  # of its aliases
    roles: list[str]  # keys
    in_amr: bool


class NounSynset(NamedTuple):
    hypernyms: list[str]
    topic: str


class SourceTables:
    """With no folder they are empty."""

    def __init__(self, build_folder: Path | None) -> None:
        self._folder, self._lock = build_folder, threading.Lock()
        if build_folder:
            address = f"{(build_folder / _FILE).absolute().as_uri()}?immutable=1&mode=ro"
            try:
                self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            except sqlite3.Error as error:
                raise self._unreadable(error) from error
            weakref.finalize(self, self._database.close)
        self.formers, self.singular = cache(self._formers), cache(self._singular)
        self.outline = cache(self._outline)
        self.noun_senses, self.synset = cache(self._noun_senses), cache(self._synset)

    def _rows(self, query: str, *values: str) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall() if self._folder else []
        except sqlite3.Error as error:
            raise self._unreadable(error) from error

    def _unreadable(self, error: Exception) -> GraphError:
        return GraphError(f"{_FILE} in {self._folder} cannot be read ({error}): run `lexgraph build`")

    def version(self, source: str) -> str:
        """Empty if the graph was built without it."""
        return "".join(own for (own,) in self._rows("SELECT version FROM versions WHERE source = ?", source))

    def _outline(self, key: str) -> Outline | None:
        """None unless it is a source's roleset."""
        rows = self._rows("SELECT parts_of_speech, roles, in_amr FROM outlines WHERE roleset = ?", key)
        for parts_of_speech, roles, in_amr in rows:
            return Outline(set(parts_of_speech.split()), roles.split("\t") if roles else [], bool(in_amr))
        return None

    def _formers(self, id: str, release: str) -> list[FormerRoleset]:
        """What the rolesets with this id in that release became, without the evidence."""
        query = "SELECT pos, current, arguments, sources FROM formers WHERE id = ? AND release = ?"
        return [
            FormerRoleset(release, id, pos, current, _pairs(arguments), "", tuple(sources.split()))
            for pos, current, arguments, sources in self._rows(query, id, release)
        ]

    def former_ids(self, key: str) -> list[str]:
        return [id for (id,) in self._rows("SELECT DISTINCT id FROM formers WHERE current = ?", key)]

    def _noun_senses(self, lemma: str) -> list[str]:
        """Commonest first."""
        rows = self._rows("SELECT synsets FROM nouns WHERE lemma = ?", lemma)
        return [synset for (synsets,) in rows for synset in synsets.split()]

    def _synset(self, id: str) -> NounSynset:
        rows = self._rows("SELECT hypernyms, topic FROM synsets WHERE id = ?", id)
        hypernyms, topic = rows[0] if rows else ("", "")
        return NounSynset(hypernyms.split(), topic)

    def irregular(self, form: str, pos: str) -> list[str]:
        query = "SELECT lemma FROM irregular WHERE form = ? AND pos = ? ORDER BY place"
        return [lemma for (lemma,) in self._rows(query, form, pos)]

    def irregular_forms(self, verb: str) -> list[str]:
        return self._irregular_forms.get(verb, [])

    @cached_property
    def _irregular_forms(self) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for lemma, form in self._rows("SELECT lemma, form FROM irregular WHERE pos = 'v'"):
            forms[lemma].append(form)
        return forms

    def _singular(self, plural: str) -> str:
        return lemma_of(plural, self.noun_senses, self.irregular(plural, "n"), "english plural")

    def fillers(self, whole: str, role: str) -> dict[str, dict[str, int]]:
        """The counts of a role's heads, by a frame's verb. A roleset or a verb has them under no name."""
        rows = self._rows("SELECT verb, counts FROM fillers WHERE whole = ? AND role = ?", whole, role)
        return {verb: json.loads(counts) for verb, counts in rows}

    def general_classes(self) -> dict[str, float]:
        """The share of the fillers of `ANY_ROLE` that is in each WordNet class."""
        return dict(self._rows("SELECT name, share FROM classes"))

    def vectors(self, pos: str, lemmas: Iterable[str]) -> dict[str, bytes]:
        """Of those that have one."""
        query = (
            "SELECT lemma, vector FROM vectors WHERE pos = ? AND lemma IN (SELECT value FROM json_each(?))"
        )
        return dict(self._rows(query, pos, json.dumps(list(lemmas))))

    def mentions(self, lemma: str) -> set[int]:
        """The places of the synsets that have the word in their lemmas, definition or examples."""
        rows = self._rows("SELECT synsets FROM mentions WHERE lemma = ?", lemma)
        return {place for (synsets,) in rows for place in array("I", synsets)}


@cache  # few rolesets have changes of their own
def _pairs(written: str) -> tuple[tuple[str, str], ...]:
    return tuple((old, new) for old, new in json.loads(written))


def write_source_tables(build_folder: Path, lexicon: Lexicon, formers: Iterable[FormerRoleset]) -> None:
    written = cache(json.dumps)
    rows: dict[str, Iterable[tuple[object, ...]]] = {
        "versions": lexicon.versions.items(),
        "outlines": (
            (
                roleset.key,
                " ".join([alias.pos for alias in roleset.aliases if not alias.argument]),
                "\t".join([role.key for role in roleset.roles]),
                any(usage.resource == "AMR" and usage.in_use for usage in roleset.usage),
            )
            for roleset in lexicon.rolesets
            if not roleset.key.startswith("draft:")
        ),
        "synsets": (
            (s.key[3:-2], " ".join([to[3:-2] for name, to in s.pointers if name == "hypernym"]), s.topic)
            for s in lexicon.synsets
            if s.key[-1] == "n"
        ),
        "nouns": _nouns(lexicon),
        "irregular": ((i.form, i.pos, n, i.lemma) for n, i in enumerate(lexicon.inflections)),
        "formers": (
            (f.id, n, f.release, f.pos, f.current, written(f.arguments), " ".join(f.sources))
            for n, f in enumerate(formers)
        ),
    }
    _write(build_folder, rows, "CREATE INDEX successors ON formers (current)")


def write_fit_tables(
    build_folder: Path,
    fillers: Mapping[tuple[str, str, str], Mapping[str, int]],
    classes: Mapping[str, float],
    vectors: Iterable[tuple[str, str, bytes]],
    mentions: Mapping[str, Sequence[int]],
) -> None:
    rows: dict[str, Iterable[tuple[object, ...]]] = {
        "fillers": ((*role, json.dumps(fillers[role], separators=(",", ":"))) for role in sorted(fillers)),
        "classes": classes.items(),
        "vectors": sorted(vectors),
        "mentions": ((lemma, array("I", mentions[lemma]).tobytes()) for lemma in sorted(mentions)),
    }
    _write(build_folder, rows)


def _write(
    build_folder: Path, rows: Mapping[str, Iterable[tuple[object, ...]]], afterwards: str = ""
) -> None:
    try:
        with closing(sqlite3.connect(build_folder / _FILE)) as database:
            database.executescript("PRAGMA journal_mode = OFF; BEGIN")
            for table in rows:
                database.execute(f"CREATE TABLE {table} ({_TABLES[table]}) WITHOUT ROWID")
                width = len(database.execute(f"SELECT * FROM {table}").description)
                database.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * width)})", rows[table])
            database.execute(afterwards)
            database.commit()
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(str(error)) from error


def _nouns(lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    senses: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for synset in lexicon.synsets:
        if synset.key[-1] == "n":
            for lemma, number in zip(synset.lemmas, synset.sense_numbers, strict=True):
                senses[lemma.lower()].append((number, synset.key[3:-2]))
    return ((lemma, " ".join([id for _, id in sorted(senses[lemma])])) for lemma in sorted(senses))
