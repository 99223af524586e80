"""Profiles, added up from rows of the corpora's counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from lexgraph.corpus import database
from lexgraph.corpus.counts import LABELLING
from lexgraph.corpus.patterns import Pattern, alternations, read_pattern
from lexgraph.corpus.resolving import OTHER, Labelling, Resolver, Selection
from lexgraph.corpus.workspace import Corpus
from lexgraph.keys import headword_of, id_of, prefix_of, shown_id
from lexgraph.spelling import natural_order
from lexgraph.usage import Count, Filler, Profile, RoleUsage

# A word that is not this high for any one sense and role is not among the typical ones of several.
_LEAST_CANDIDATES = 50


class Row(NamedTuple):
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


def read_rows(query: str) -> Iterator[Row]:
    for row in database.rows(f"SELECT corpus, {LABELLING}, kind, role, value, detail, n FROM ({query})"):
        yield Row(row[0], Labelling._make(row[1:6]), *row[6:])


def profile_rows(counts: str, limit: int, shared: str = "") -> Iterator[Row]:
    """All but the rare fillers. A word's rows are kept or left out together, within the `shared` columns."""
    commonest_words = f"""
        SELECT {shared} unnest(arg_min(value, (-n, value), {max(_LEAST_CANDIDATES, 2 * limit)}))
        FROM {counts} WHERE kind = 'filler' GROUP BY {LABELLING}, role, detail = 'pronoun'"""
    return read_rows(f"FROM {counts} WHERE kind != 'filler' OR ({shared} value) IN ({commonest_words})")


def instance_counts(corpora: Sequence[Corpus], spellings: Iterable[str] | None = None) -> Iterator[Row]:
    blanks = "'' AS kind, '' AS role, '' AS value, '' AS detail"
    return read_rows(f"""
        SELECT corpus, {LABELLING}, {blanks}, sum(n)::BIGINT AS n
        FROM {counts_of(corpora, spellings)} WHERE kind = 'pattern' GROUP BY ALL""")


def profile(corpora: Sequence[Corpus], resolver: Resolver, key: str, limit: int) -> Profile:
    selection, tally = Selection(resolver, key), Tally(resolver)
    held: dict[Labelling, bool] = {}
    for row in profile_rows(counts_of(corpora, selection.spellings()), limit) if corpora else ():
        if row.labelling not in held:
            held[row.labelling] = selection.holds(row.labelling)
        if held[row.labelling]:
            tally.add(row, selection.role)
    found = tally.profile(key, limit)
    if resolver.catalogue.entry(key):
        word = headword_of(id_of(key))
        siblings = [
            other for other in resolver.catalogue.rolesets_of(word) if prefix_of(other) == prefix_of(key)
        ]
        return found._replace(senses=sense_counts(corpora, resolver, {key, *siblings}))
    return found


def sense_counts(corpora: Sequence[Corpus], resolver: Resolver, keys: set[str]) -> list[Count]:
    counts = Counter(dict.fromkeys(map(shown_id, keys), 0))
    spellings = {spelling for key in keys for spelling in resolver.spellings(key)}
    for row in instance_counts(corpora, spellings) if corpora else ():
        key, guessed, problem = resolver.resolve(row.labelling)
        if key in keys and not guessed and not problem:
            counts[shown_id(key)] += row.n
    return commonest(counts)


def commonest(counts: Counter[str], limit: int | None = None) -> list[Count]:
    return [Count(*item) for item in sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit]]


class _RoleTally:
    def __init__(self) -> None:
        self.count = 0
        self.functions, self.prepositions, self.cases = (Counter[str]() for _ in range(3))
        self.fillers: Counter[tuple[bool, str, str]] = Counter()

    def add_shape(self, shape: str, n: int) -> None:
        function, marker, case, *_ = shape.split("\t")
        self.count += n
        preposition = marker if function != "clause" else ""
        for counts, value in (
            (self.functions, function),
            (self.prepositions, preposition),
            (self.cases, case),
        ):
            if value:
                counts[value] += n

    def usage(self, role: str, limit: int) -> RoleUsage:
        ranked = sorted(self.fillers.items(), key=lambda item: (item[0][0], -item[1], item[0]))[:limit]
        fillers = [Filler(word, language, n) for (_, word, language), n in ranked]
        ways = (commonest(counts, limit) for counts in (self.functions, self.prepositions, self.cases))
        return RoleUsage._make((role, self.count, *ways, fillers))


class Tally:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._guessed = 0
        self._corpora, self._senses = Counter[str](), Counter[str]()
        self._patterns: Counter[Pattern] = Counter()
        self._roles: dict[str, _RoleTally] = defaultdict(_RoleTally)

    def add(self, row: Row, rename: Callable[[Labelling, str], str]) -> None:
        if row.kind == "pattern":
            self._add_instances(row, rename)
        elif row.kind == "shape":
            self._roles[rename(row.labelling, row.role)].add_shape(row.value, row.n)
        else:
            word = self._resolver.catalogue.singular(row.value) if row.detail == "plural" else row.value
            filler = row.detail == "pronoun", word, row.labelling.language
            self._roles[rename(row.labelling, row.role)].fillers[filler] += row.n

    def _add_instances(self, row: Row, rename: Callable[[Labelling, str], str]) -> None:
        labelling = row.labelling
        key, guessed, _ = self._resolver.resolve(labelling)
        self._corpora[row.corpus] += row.n
        if guessed or not labelling.release:
            self._guessed += row.n * guessed
        else:
            unit = f"{labelling.lemma}.{labelling.pos} ({id_of(key)})"
            self._senses[unit if prefix_of(key) == "fn" else shown_id(key)] += row.n
        optional = self._resolver.catalogue.optional_elements(key) if prefix_of(key) == "fn" else ()

        def name(role: str) -> str:
            renamed = rename(labelling, role)
            return "" if renamed == OTHER or renamed == role in optional else renamed

        self._patterns[read_pattern(row.value, self._resolver.pos(labelling), row.detail, name)] += row.n

    def profile(self, key: str, limit: int) -> Profile:
        patterns = Counter({str(pattern): n for pattern, n in self._patterns.items()})
        roles = [tally.usage(role, limit) for role, tally in self._roles.items()]
        return Profile(
            shown_id(key),
            self._corpora.total(),
            self._guessed,
            commonest(self._corpora),
            commonest(self._senses, limit),
            commonest(patterns, limit),
            alternations(self._patterns)[:limit],
            sorted(roles, key=_role_order),
        )


def _role_order(usage: RoleUsage) -> tuple[bool, int, list[str]]:
    """Numbered roles by number, and the others by frequency, modifiers last."""
    is_modifier = usage.role.startswith("ARGM") or usage.role == OTHER
    by_number = usage.role.startswith("ARG") and not is_modifier
    return is_modifier, 0 if by_number else -usage.count, natural_order(usage.role)
