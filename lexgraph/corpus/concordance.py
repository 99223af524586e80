"""Instances in their sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from lexgraph.corpus import database
from lexgraph.corpus.counts import LABELLING
from lexgraph.corpus.profiles import counts_of, read_rows
from lexgraph.corpus.resolving import Labelling, Resolver, Selection
from lexgraph.corpus.spans import read_span
from lexgraph.corpus.workspace import Corpus
from lexgraph.keys import shown_id
from lexgraph.usage import Attestation

_COLUMNS = f"{LABELLING}, file, document, sentence, text, position, role, span, pointer, tokens"
_HAS_WORDS = "(text != '' OR release = '')"
_GAP = "…"
# A build looks this far into a corpus for its attestations, and prefers sentences of about this length.
_SEGMENTS_SAMPLED = 32
_HANDY_CHARACTERS = 70


def concordance(
    corpora: Sequence[Corpus], resolver: Resolver, key: str, role: str, filler: str, limit: int
) -> list[Attestation]:
    """Taken from each corpus in turn. Instances without words only fill what room is left."""
    selection = Selection(resolver, key)
    conditions = [(corpus, _condition(corpus, selection, resolver, role, filler)) for corpus in corpora]
    found: list[Attestation] = []
    for wanted in (_HAS_WORDS, f"NOT {_HAS_WORDS}"):
        lists = []
        for corpus, condition in conditions:
            if condition and len(found) < limit:
                instances = database.parquet(corpus.instance_paths())
                query = f"SELECT {_COLUMNS} FROM {instances} WHERE {condition} AND {wanted} LIMIT {limit}"
                lists.append(
                    [_attestation(corpus, row, resolver, selection.role) for row in database.rows(query)]
                )
        found += [attestation for turn in zip_longest(*lists) for attestation in turn if attestation]
    return found[:limit]


def _condition(corpus: Corpus, selection: Selection, resolver: Resolver, role: str, filler: str) -> str:
    """SQL for the wanted instances; empty if the counts show that there are none."""
    kind = "filler" if filler else "shape" if role else "pattern"
    plurals = f"value = {database.literal(filler)} OR detail = 'plural'" if filler else "true"
    counts = counts_of([corpus], selection.spellings())
    cases = set()
    for row in read_rows(f"FROM {counts} WHERE kind = '{kind}' AND ({plurals})"):
        if filler and filler not in (row.value, resolver.catalogue.singular(row.value)):
            continue
        if selection.holds(row.labelling) and role.casefold() in (
            "",
            selection.role(row.labelling, row.role).casefold(),
        ):
            cases.add((*row.labelling, row.role, row.value if filler else ""))
    if not cases:
        return ""
    wanted = ", ".join(database.literal("\t".join(case)) for case in sorted(cases))
    labelling = f"concat_ws(chr(9), {LABELLING}, {{role}}, {{word}})"
    if kind == "pattern":
        matches = f"list_contains([{wanted}], {labelling.format(role=repr(''), word=repr(''))})"
    else:
        each = labelling.format(role="role[i]", word="word[i]" if filler else "''")
        matches = f"list_has_any([{wanted}], [{each} FOR i IN range(1, len(role) + 1)])"
    return f"roleset IN {database.listed({case[0] for case in cases})} AND {matches}"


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
    words = dict(enumerate(text.split(" "), 1)) if text else _scattered_words(tokens)
    words.setdefault(position, labelling.lemma)
    arguments = [
        (rename(labelling, role), _joined(words, read_span(span)) or ("" if text else pointer))
        for role, span, pointer in zip(roles, spans, pointers, strict=True)
    ]
    return Attestation(
        corpus.name,
        document or file.replace("\\", "/").rpartition("/")[2],
        sentence,
        shown_id(resolver.resolve(labelling).key),
        labelling.language,
        _joined(words, (place for place in sorted(words) if place < position)),
        words[position],
        _joined(words, (place for place in sorted(words) if place > position)),
        arguments,
    )


def _scattered_words(spans: list[str]) -> dict[int, str]:
    """Rollenwechsel-English has only the words that are in some argument."""
    tokens = (token.rsplit("/", 2) for span in spans for token in span.split())
    return {int(parts[2]): parts[0] for parts in tokens if len(parts) == 3 and parts[2].isdecimal()}


def _joined(words: dict[int, str], places: Iterable[int]) -> str:
    pieces: list[str] = []
    last = None
    for place in places:
        if place in words:
            pieces += [words[place]] if last in (None, place - 1) else [_GAP, words[place]]
            last = place
    return " ".join(pieces)
