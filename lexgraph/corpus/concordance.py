"""Instances in their sentences."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from lexgraph.corpus import database
from lexgraph.corpus.database import COUNTS_INSTANCES, LABELLING
from lexgraph.corpus.profiles import counts_of, instance_counts
from lexgraph.corpus.resolving import Labelling, Resolver, Selection, general_label, labels_named
from lexgraph.corpus.workspace import Corpus
from lexgraph.errors import UnknownIdError
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.ids import is_modifier, shown_id, split_prefix, typed_label
from lexgraph.listing import Listing, check_limit
from lexgraph.tabular import NOTEBOOK_ROWS, Cells, RecordList, Tabular
from lexgraph.usage import Attestation, span_words

_COLUMNS = f"{LABELLING}, file, document, sentence, text, position, role, span, pointer, tokens"
_HAS_WORDS = "(text != '' OR release = '')"
_GAP = "…"
_PREFIXES = re.compile("^([rc]-)+", re.IGNORECASE)
# A summary looks this far into a corpus for its attestations, and prefers sentences of about this length.
_SEGMENTS_SAMPLED = 32
_HANDY_CHARACTERS = 70


class Concordance(Tabular):
    """The lines are taken from each corpus in turn. Instances without words come last."""

    def __init__(
        self, corpora: Sequence[Corpus], resolver: Resolver, key: str, role: str, filler: str
    ) -> None:
        self.key, self._resolver, self._selection = key, resolver, Selection(resolver, key)
        self._filler = filler
        self.role = role_label(resolver.lexicon, key, role)
        self._conditions = {corpus: sql for corpus in corpora if (sql := self._condition(corpus))}

    def __iter__(self) -> Iterator[Attestation]:
        """A segment at a time, so that memory does not grow with the corpus."""
        return self._lines(None)

    def cells(self) -> Cells:
        return RecordList(self, Attestation._fields).cells()

    def _repr_html_(self) -> str:
        return self.first(NOTEBOOK_ROWS)._repr_html_()

    def first(self, limit: int | None) -> Listing[Attestation]:
        check_limit(limit)
        lines = list(islice(self._lines(limit), limit))
        return Listing(lines, self._count() if len(lines) == limit else None, fields=Attestation._fields)

    def _lines(self, limit: int | None) -> Iterator[Attestation]:
        for wanted in (_HAS_WORDS, f"NOT {_HAS_WORDS}"):
            each = (
                self._of(corpus, f"{sql} AND {wanted}", limit) for corpus, sql in self._conditions.items()
            )
            yield from filter(None, chain.from_iterable(zip_longest(*each)))

    def _of(self, corpus: Corpus, condition: str, limit: int | None) -> Iterator[Attestation]:
        segments = corpus.instance_paths()
        for paths in [segments] if limit else ([path] for path in segments):
            query = f"SELECT {_COLUMNS} FROM {database.parquet(paths)} WHERE {condition}"
            for row in database.rows(f"{query} LIMIT {limit}" if limit else query):
                yield _attestation(corpus, row, self._resolver, self._selection.role)

    def _count(self) -> int:
        if not self.role and not self._filler:
            rows = instance_counts(list(self._conditions), self._selection.spellings())
            return sum(row.n for row in rows if self._selection.holds(row.labelling))
        queries = (
            f"SELECT count(*) FROM {database.parquet(corpus.instance_paths())} WHERE {condition}"
            for corpus, condition in self._conditions.items()
        )
        return sum(database.rows(query)[0][0] for query in queries)

    def _condition(self, corpus: Corpus) -> str:
        """SQL for the wanted instances; empty if there can be none."""
        spellings = self._selection.spellings()
        roles_of: dict[Labelling, set[str]] = defaultdict(set)
        for labelling, role in self._stored_roles(corpus, spellings):
            if self._selection.holds(labelling) and (not role or self._is_wanted(labelling, role)):
                roles_of[labelling].add(role)
        if not roles_of:
            return ""
        has_filler = self._has_filler(corpus, spellings) if self._filler else ""
        # Labellings of different releases, or the members of a class, can number one role differently.
        labellings_of: dict[frozenset[str], list[str]] = defaultdict(list)
        for labelling, roles in roles_of.items():
            labellings_of[frozenset(roles)].append("\t".join(labelling))
        cases = " OR ".join(
            f"concat_ws(chr(9), {LABELLING}) IN {database.listed(labellings)}"
            f" AND {self._has(wanted, has_filler)}"
            for wanted, labellings in labellings_of.items()
        )
        return f"roleset IN {database.listed({labelling.roleset for labelling in roles_of})} AND ({cases})"

    def _has(self, roles: frozenset[str], has_filler: str) -> str:
        """SQL for an instance with one of these roles, if any is asked for, and that filler in it."""
        if has_filler:
            has_role = f"role[i] IN {database.listed(roles)}" if self.role else "true"
            return f"len([i FOR i IN range(1, len(role) + 1) IF {has_role} AND {has_filler}]) > 0"
        each = (f"list_contains(role, {database.literal(role)})" for role in roles)
        return f"({' OR '.join(each)})" if self.role else "true"

    def _stored_roles(self, corpus: Corpus, spellings: set[str]) -> Iterator[tuple[Labelling, str]]:
        """Each labelling with each of its roles, or with none if no role is asked for."""
        if split_prefix(self.role)[0]:
            # The counts leave out references and continuations.
            instances = (
                f"{database.parquet(corpus.instance_paths())} WHERE roleset IN {database.listed(spellings)}"
            )
            rows = f"(SELECT {LABELLING}, unnest(role) AS role FROM {instances})"
        else:
            kind = "kind = 'shape'" if self.role else COUNTS_INSTANCES
            rows = f"{counts_of([corpus], spellings)} WHERE {kind}"
        for *labelling, role in database.rows(f"SELECT DISTINCT {LABELLING}, role FROM {rows}"):
            yield Labelling(*labelling), role

    def _is_wanted(self, labelling: Labelling, role: str) -> bool:
        """In a class or metaframe, a role answers to its name there and to its own label."""
        prefix, bare = split_prefix(role)
        label = self._resolver.role(labelling, bare)
        names = label, self._selection.role(labelling, bare), "ARGM" if is_modifier(label) else label
        return _spelt(self.role) in (_spelt(prefix + name) for name in names)

    def _has_filler(self, corpus: Corpus, spellings: set[str]) -> str:
        """The head as written (`me`), its lemma (`I`), or the singular of a plural without a lemma."""
        counts = counts_of([corpus], spellings)
        plurals = database.rows(
            f"SELECT DISTINCT value FROM {counts} WHERE kind = 'filler' AND detail = 'plural'"
        )
        words = [word for (word,) in plurals if self._resolver.sources.singular(word) == self._filler]
        form = database.literal(self._filler.replace(" ", "\N{NO-BREAK SPACE}"))
        is_written = f"head[i] > 0 AND lower(split_part(text, ' ', head[i])) = {form}"
        return f"(word[i] IN {database.listed([self._filler, *words])} OR {is_written})"


def role_label(lexicon: LexiconIndex, key: str, typed: str) -> str:
    """`2`, `a2` and, for give.01, `recipient` are all ARG2. A frame's or class's own names stay."""
    prefix, bare = split_prefix(_PREFIXES.sub(lambda match: match[0].upper(), typed))
    label = typed_label(bare)
    if label.is_argument:
        return prefix + label.role
    if not lexicon.is_roleset(key) or not bare or "@" in bare or prefix + bare.upper() == "C-V":
        return prefix + bare
    name = _spelt(bare)
    if found := [*labels_named(lexicon, key, name), *filter(None, [general_label(name)])]:
        return prefix + found[0]
    roles = [f"{label} ({description})" for label, (_, description) in lexicon.described_roles(key).items()]
    known = ", ".join([*roles, "modifiers such as ARGM-TMP"])
    raise UnknownIdError(f"{shown_id(key)} has no role called {bare[:60]!r}; it has {known}")


def _spelt(name: str) -> str:
    return name.casefold().replace(" ", "_")


def samples(corpus: Corpus, resolver: Resolver, each: int) -> Iterator[tuple[Labelling, Attestation]]:
    """A few attestations for every labelled roleset."""
    instances = database.parquet(corpus.instance_paths()[:_SEGMENTS_SAMPLED])
    place = "{'file': filename, 'row': file_row_number}"
    order = f"(abs(length(text) - {_HANDY_CHARACTERS}), -len(role), filename, file_row_number)"
    query = f"""
        SELECT {_COLUMNS} FROM {instances} JOIN (
            SELECT unnest(arg_min({place}, {order}, {each})) AS place
            FROM {instances} WHERE {_HAS_WORDS} GROUP BY roleset
        ) ON filename = place.file AND file_row_number = place.row
        ORDER BY filename, file_row_number"""
    for row in database.rows(query):
        yield Labelling._make(row[:5]), _attestation(corpus, row, resolver, resolver.role)


def _attestation(
    corpus: Corpus, row: tuple[Any, ...], resolver: Resolver, rename: Callable[[Labelling, str], str]
) -> Attestation:
    labelling = Labelling._make(row[:5])
    file, document, sentence, text, position, roles, spans, pointers, tokens = row[5:]
    words = words_of(text, tokens)
    words.setdefault(position, labelling.lemma)
    arguments = [
        (rename(labelling, role), _shown(words, span, pointer, bool(text)))
        for role, span, pointer in zip(roles, spans, pointers, strict=True)
    ]
    return Attestation(
        corpus.name,
        document or file.replace("\\", "/").rpartition("/")[2],
        sentence,
        shown_id(resolver.resolve(labelling).key),
        labelling.language,
        joined(words, (place for place in sorted(words) if place < position)),
        words[position],
        joined(words, (place for place in sorted(words) if place > position)),
        arguments,
    )


def _shown(words: dict[int, str], span: str, pointer: str, has_text: bool) -> str:
    """An argument's words, or else its concept or its place. A trace in a tree has none of these."""
    if has_text:
        return joined(words, span_words(span)) or ("" if ":" in pointer else pointer)
    return pointer or (span if len(words) == 1 else joined(words, span_words(span)))


def words_of(text: str, spans: Iterable[str]) -> dict[int, str]:
    """By their places. Rollenwechsel-English has no text, only the words that are in some argument."""
    if text:
        return dict(enumerate(text.split(" "), 1))
    tokens = (token.rsplit("/", 2) for span in spans for token in span.split())
    return {int(parts[2]): parts[0] for parts in tokens if len(parts) == 3 and parts[2].isdecimal()}


def joined(words: dict[int, str], places: Iterable[int]) -> str:
    pieces: list[str] = []
    last = None
    for place in places:
        if place in words:
            pieces += [words[place]] if last in (None, place - 1) else [_GAP, words[place]]
            last = place
    return " ".join(pieces)
