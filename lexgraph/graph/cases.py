"""The case in which another language's verb takes each argument, and how often corpora have each roleset."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexgraph import data
from lexgraph.graph.connection import Connection, once
from lexgraph.ids import headword_of, id_of, owner_of
from lexgraph.ontology.terms import LG, PMO, RDF, RDFS, SKOS

_STEM_LETTERS = 3  # few, as a stem changes when it is inflected


class Case(NamedTuple):
    name: str  # as Universal Dependencies abbreviates it, or else a preposition
    origin: str  # corpus, stated or inferred
    share: float | None = None  # of the argument's instances, if a corpus gives it
    instances: int | None = None


def described_case(description: str, lemma: str, language: str) -> str:
    """Only where the verb itself follows the pronoun: another verb may take another case."""
    forms = data.table("cases")["pronouns"].get(language, {})
    words = re.findall(r"\w+", description.lower())
    found = [
        (place, case) for place, word in enumerate(words) for case in forms if word in forms[case].split()
    ]
    if len({case for _, case in found}) != 1 or found[0][1] == "none":
        return ""
    place, case = found[0]
    return str(case) if any(word.startswith(lemma[:_STEM_LETTERS]) for word in words[place + 1 :]) else ""


def cases(connection: Connection, rolesets: Sequence[str]) -> dict[str, Case]:
    """By role. Corpora come first, then a note that names one case, then the description's wording."""
    return _of_lexicon(connection, rolesets) | _of_corpora(connection, rolesets)


def _of_lexicon(connection: Connection, rolesets: Sequence[str]) -> dict[str, Case]:
    found, roles = {}, f"?x {PMO.semRole} ?role"
    where = f"?x {LG.language} ?language . {roles} . ?role {LG.nativeDefinition} ?text"
    for iri, description, language in connection.select_each("?role ?text ?language", rolesets, where):
        role = connection.iris.key(iri)
        if case := described_case(description, headword_of(id_of(owner_of(role))), language):
            found[role] = Case(case, "inferred")
    for iri, note in connection.select_each("?role ?note", rolesets, f"{roles} . ?role {SKOS.note} ?note"):
        if case := data.table("cases")["names"].get(note.strip(" .").lower()):
            found[connection.iris.key(iri)] = Case(case, "stated")
    return found


def _of_corpora(connection: Connection, rolesets: Sequence[str]) -> dict[str, Case]:
    """The commonest case, unless most instances have one preposition."""
    where = (
        f"?x {LG.usage} ?usage . ?usage {LG.roleUsage} ?own . ?own {LG.ofRole} ?role ; {LG.frequency} ?total"
    )
    totals: Counter[str] = Counter()
    for role, total in connection.select_each("?role ?total", rolesets, where):
        totals[role] += int(total)
    found = {}
    for relation, least in (("case", 0), ("preposition", 0.5)) if totals else ():
        ways: dict[str, Counter[str]] = defaultdict(Counter)
        counted = f"{where} . ?own {LG[relation]} ?way . ?way {RDFS.label} ?name ; {LG.frequency} ?n"
        for role, name, count in sorted(connection.select_each("?role ?name ?n", rolesets, counted)):
            ways[role][name] += int(count)
        for role, own in ways.items():
            ((name, count),) = own.most_common(1)
            if (share := count / totals[role]) > least:
                found[connection.iris.key(role)] = Case(name, "corpus", round(share, 3), totals[role])
    return found


def frequencies(connection: Connection, rolesets: Sequence[str]) -> tuple[Counter[str], Counter[str]]:
    """By roleset, its instances in all corpora, and those of them whose corpus gives no senses."""
    instances, guessed = Counter[str](), Counter[str]()
    for counts, relation in ((instances, LG.frequency), (guessed, LG.guessedFrequency)):
        for iri, count in connection.select_each("?x ?n", rolesets, f"?x {LG.usage} ?u . ?u {relation} ?n"):
            counts[connection.iris.key(iri)] += int(count)
    return instances, guessed


@once
def attested_languages(connection: Connection) -> set[str]:
    """Those that some corpus has rolesets of. In any other, a frequency is unknown and not nought."""
    where = f"?usage {RDF.type} {LG.Usage} . ?roleset {LG.usage} ?usage ; {LG.language} ?language"
    return {language for (language,) in connection.select(f"SELECT DISTINCT ?language WHERE {{ {where} }}")}
