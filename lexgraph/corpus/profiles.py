"""Profiles, added up from the corpora's counts: senses, valence patterns, alternations and roles."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from lexgraph.corpus import database
from lexgraph.corpus.alternations import alternations
from lexgraph.corpus.database import COUNTS_INSTANCES, LABELLING, valences_of
from lexgraph.corpus.resolving import OTHER, Labelling, Resolver, Selection
from lexgraph.corpus.valences import CorpusPattern, read_pattern
from lexgraph.corpus.workspace import Corpus
from lexgraph.ids import headword_of, id_of, is_modifier, is_numbered, prefix_of, shown_id
from lexgraph.listing import Listing, cut
from lexgraph.tabular import RecordList
from lexgraph.text import natural_order
from lexgraph.usage import Count, Filler, Profile, RoleUsage

# DuckDB keeps the least N of a group without a sort, for N below this.
_MOST_RANKED = 1_000_000

# The key that a labelling's instances count for, or nothing; and the name that one of its roles has there.
KeyOf = Callable[[Labelling], str]
Rename = Callable[[Labelling, str], str]


class Counted(NamedTuple):
    corpus: str
    labelling: Labelling
    kind: str
    role: str
    value: str
    detail: str
    n: int


def counts_of(corpora: Sequence[Corpus], spellings: Iterable[str] | None = None) -> str:
    """SQL for the rows of these corpora that have one of these keys, or for all their rows."""
    condition = "" if spellings is None else f"WHERE roleset IN {database.listed(sorted(spellings))}"
    files = ((database.literal(corpus.name), database.parquet(corpus.counts_paths())) for corpus in corpora)
    queries = (f"SELECT {name} AS corpus, * FROM {file} {condition}" for name, file in files)
    return f"({' UNION ALL '.join(queries)})"


def read_rows(query: str) -> Iterator[Counted]:
    for row in database.rows(f"SELECT corpus, {LABELLING}, kind, role, value, detail, n FROM ({query})"):
        yield Counted(row[0], Labelling._make(row[1:6]), *row[6:])


def instance_counts(corpora: Sequence[Corpus], spellings: Iterable[str] | None = None) -> Iterator[Counted]:
    blanks = "'' AS kind, '' AS role, '' AS value, '' AS detail"
    return read_rows(f"""
        SELECT corpus, {LABELLING}, {blanks}, sum(n)::BIGINT AS n
        FROM {counts_of(corpora, spellings)} WHERE {COUNTS_INSTANCES} GROUP BY ALL""")


def profile(
    corpora: Sequence[Corpus], resolver: Resolver, key: str, limit: int | None, pronouns: bool
) -> Profile:
    selection = Selection(resolver, key)
    key_of = cache(lambda labelling: key if selection.holds(labelling) else "")
    found = tallies(corpora, resolver, selection.spellings(), key_of, selection.role, limit, pronouns)
    tally = found.get(key, Tally(resolver))
    attested, listed = alternations(tally.patterns, resolver.lexicon.connection, key)
    whole = tally.profile(key, limit)._replace(alternations=cut(attested, limit), listed=listed)
    if resolver.lexicon.is_roleset(key):
        # A draft is a sense beside PropBank's.
        lexicons = ("pb", "draft") if prefix_of(key) in ("pb", "draft") else (prefix_of(key),)
        senses = resolver.lexicon.rolesets_of(headword_of(id_of(key)))
        siblings = [other for other in senses if prefix_of(other) in lexicons]
        return whole._replace(senses=Listing(sense_counts(corpora, resolver, {key, *siblings})))
    return whole


def tallies(
    corpora: Sequence[Corpus],
    resolver: Resolver,
    spellings: Iterable[str],
    key_of: KeyOf,
    rename: Rename,
    limit: int | None,
    pronouns: bool = True,
) -> dict[str, "Tally"]:
    """By key. Of the fillers, only the commonest `limit` leave the database."""
    found: dict[str, Tally] = defaultdict(lambda: Tally(resolver))
    if not corpora:
        return found
    counts = counts_of(corpora, spellings)
    roles: dict[tuple[str, ...], tuple[str, str]] = {}
    for row in _valences_and_shapes(corpora, counts):
        if not (key := key_of(row.labelling)):
            continue
        if row.kind == "valence":
            found[key].add_instances(row, rename)
        else:
            name = rename(row.labelling, row.role)
            found[key].roles[name].add_shape(row.value, row.n)
            roles[(*row.labelling, row.role)] = key, name
    fillers = f"(FROM {counts} WHERE kind = 'filler' AND ({bool(pronouns)} OR detail != 'pronoun'))"
    for key, name, words in _fillers(fillers, resolver, roles, limit):
        found[key].roles[name].fillers = words
    return found


def valence_rows(corpora: Sequence[Corpus], spellings: Iterable[str]) -> list[Counted]:
    counts = f"(FROM {counts_of(corpora, spellings)} WHERE kind != 'shape')"
    return _valences_and_shapes(corpora, counts) if corpora else []


def _valences_and_shapes(corpora: Sequence[Corpus], counts: str) -> list[Counted]:
    rows = list(read_rows(f"FROM {counts} WHERE kind != 'filler'"))
    for corpus in corpora:
        # Files may have been added since format 1, so a roleset can have rows of both kinds.
        if old := {
            row.labelling.roleset for row in rows if (row.corpus, row.kind) == (corpus.name, "pattern")
        }:
            rows = [
                r
                for r in rows
                if r.kind == "shape" or r.corpus != corpus.name or r.labelling.roleset not in old
            ]
            valences = valences_of(corpus.instance_paths(), old)
            rows += read_rows(f"SELECT {database.literal(corpus.name)} AS corpus, * FROM ({valences})")
    return rows


def _fillers(
    fillers: str, resolver: Resolver, roles: dict[tuple[str, ...], tuple[str, str]], limit: int | None
) -> Iterator[tuple[str, str, Listing[Filler]]]:
    """`roles` gives the key and the name for each labelling and role. Plurals count with their singulars."""
    if not roles:
        return
    names = database.table(f"{LABELLING}, role, key, name", [(*role, *name) for role, name in roles.items()])
    ranked = "(-uses, word, language)"
    kept = f"min({ranked}, {limit})" if limit and limit < _MOST_RANKED else f"list_sort(list({ranked}))"
    query = f"""
        SELECT key, name, count(*), {kept} FROM (
            SELECT key, name, coalesce(singular, value) AS word, language, sum(n)::BIGINT AS uses
            FROM {fillers} JOIN {names} USING ({LABELLING}, role)
            LEFT JOIN {singulars(fillers, resolver)} USING (value, detail) GROUP BY ALL
        ) GROUP BY key, name"""
    for key, name, total, words in database.rows(query):
        yield key, name, Listing((Filler(word, language, -n) for n, word, language in words[:limit]), total)


def singulars(fillers: str, resolver: Resolver) -> str:
    """SQL for the `singular` of each of these fillers that is a plural without a lemma."""
    plurals = database.rows(f"SELECT DISTINCT value FROM {fillers} WHERE detail = 'plural'")
    rows = [(plural, "plural", resolver.sources.singular(plural)) for (plural,) in plurals]
    return database.table("value, detail, singular", rows)


def sense_counts(corpora: Sequence[Corpus], resolver: Resolver, keys: set[str]) -> list[Count]:
    counts = Counter(dict.fromkeys(map(shown_id, keys), 0))
    spellings = {spelling for key in keys for spelling in resolver.spellings(key)}
    for row in instance_counts(corpora, spellings) if corpora else ():
        key, guessed, problem = resolver.resolve(row.labelling)
        if key in keys and not guessed and not problem:
            counts[shown_id(key)] += row.n
    return commonest(counts)


def commonest(counts: Mapping[str, int]) -> list[Count]:
    return RecordList(_ranked(counts, None), Count._fields)


def _ranked(counts: Mapping[str, int], limit: int | None) -> Listing[Count]:
    ordered = sorted([(-count, value) for value, count in counts.items()])
    return Listing(
        [Count(value, -count) for count, value in ordered[:limit]], len(counts), fields=Count._fields
    )


_spelt = lru_cache(maxsize=4096)(str)


class _RoleTally:
    def __init__(self) -> None:
        self.count = 0
        self.ways: tuple[dict[str, int], ...] = {}, {}, {}  # functions, prepositions and cases
        self.fillers: Listing[Filler] = Listing()

    def add_shape(self, shape: str, n: int) -> None:
        function, marker, case, _ = shape.split("\t", 3)
        self.count += n
        for counts, value in zip(
            self.ways, (function, marker if function != "clause" else "", case), strict=True
        ):
            if value:
                counts[value] = counts.get(value, 0) + n

    def usage(self, role: str, limit: int | None) -> RoleUsage:
        functions, prepositions, cases = [_ranked(counts, limit) for counts in self.ways]
        return RoleUsage(role, self.count, functions, prepositions, cases, self.fillers)


class Tally:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._guessed = 0
        self._corpora: dict[str, int] = defaultdict(int)
        self._senses: dict[str, int] = defaultdict(int)
        self.patterns: dict[CorpusPattern, int] = defaultdict(int)
        self.roles: dict[str, _RoleTally] = defaultdict(_RoleTally)

    def add_instances(self, row: Counted, rename: Rename) -> None:
        labelling = row.labelling
        key, guessed, _ = self._resolver.resolve(labelling)
        self._corpora[row.corpus] += row.n
        if guessed or not labelling.release:
            self._guessed += row.n * guessed
        else:
            unit = f"{labelling.lemma}.{labelling.pos} ({id_of(key)})"
            self._senses[unit if prefix_of(key) == "fn" else shown_id(key)] += row.n
        is_frame, lexicon = prefix_of(key) == "fn", self._resolver.lexicon

        def name(role: str) -> str:
            renamed = rename(labelling, role)
            is_optional = is_frame and renamed == role and lexicon.is_optional(key, role)
            return "" if renamed == OTHER or is_optional else renamed

        self.patterns[read_pattern(row.value, self._resolver.pos(labelling), row.detail, name)] += row.n

    def profile(self, key: str, limit: int | None) -> Profile:
        """Without the alternations, which a summary does not keep."""
        patterns: dict[str, int] = defaultdict(int)
        for pattern, count in self.patterns.items():
            patterns[_spelt(pattern)] += count
        roles = [tally.usage(role, limit) for role, tally in self.roles.items()]
        return Profile(
            shown_id(key),
            sum(self._corpora.values()),
            self._guessed,
            commonest(self._corpora),
            _ranked(self._senses, limit),
            _ranked(patterns, limit),
            Listing(),
            RecordList(sorted(roles, key=_role_order), ("role", "count")),
        )


def _role_order(usage: RoleUsage) -> tuple[bool, int, tuple[str, ...]]:
    """Numbered roles by number, and the others by frequency, modifiers last."""
    is_last = is_modifier(usage.role) or usage.role == OTHER
    return is_last, 0 if is_numbered(usage.role) else -usage.count, natural_order(usage.role)
