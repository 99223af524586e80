"""A roleset's patterns in each corpus, in the notation that the lexicons' patterns share."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from lexgraph.corpus.profiles import valence_rows
from lexgraph.corpus.resolving import Resolver, Selection
from lexgraph.corpus.valences import CorpusPattern, read_pattern
from lexgraph.corpus.workspace import Corpus
from lexgraph.graph.valence import Evidence
from lexgraph.patterns import ACTIVE, COMPLEMENT, INFINITIVE, PASSIVE, Pattern

# Any other word that opens a clause is a preposition, as in `think of leaving`.
_CLAUSE_MARKERS = {"to": INFINITIVE, **dict.fromkeys(("", "that", "if", "whether"), COMPLEMENT)}


def attested(corpora: Sequence[Corpus], resolver: Resolver, key: str) -> list[tuple[Pattern, Evidence]]:
    selection, counts = Selection(resolver, key), Counter[tuple[Pattern, str, str, str]]()
    for row in valence_rows(corpora, selection.spellings()):
        if row.kind == "valence" and selection.holds(row.labelling):
            pos, rename = resolver.pos(row.labelling), partial(selection.role, row.labelling)
            own = read_pattern(row.value, pos, row.detail, rename)
            is_verb, has_voice = own.predicate in (ACTIVE, PASSIVE), bool(row.detail)
            doubts = ["the corpus gives no senses"] * resolver.resolve(row.labelling).guessed
            doubts += ["no tree, so voice and prepositions may be hidden"] * (is_verb and not has_voice)
            pattern = _of_clause(own) if is_verb and has_voice else Pattern(*own[:4])
            counts[pattern, row.corpus, str(own), "; ".join(doubts)] += row.n
    return [
        (pattern, Evidence("corpus", corpus, own, count, note=note))
        for (pattern, corpus, own, note), count in sorted(
            counts.items(), key=lambda item: (-item[1], item[0])
        )
    ]


def _of_clause(own: CorpusPattern) -> Pattern:
    others = [*own.marked, *((role, "") for role in own.bare if role in own.complements)]
    marked = [
        (role, (_CLAUSE_MARKERS.get(marker, marker) if role in own.complements else marker).replace(" ", "_"))
        for role, marker in others
    ]
    # `the thing to do` is no intransitive. An agent that is not parsed as the subject controls it.
    before = tuple(role if own.has_subject or role == "ARG0" else f"{role}[fronted]" for role in own.before)
    return Pattern(before, own.predicate, own.objects, tuple(sorted(marked)))
