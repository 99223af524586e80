"""Whether the lexicon has what an annotation or a link names, and failing that what may have been meant."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from lexgraph import data
from lexgraph.annotations.amr import concept_of, is_shared, roleset_spellings
from lexgraph.checker.problems import Problem
from lexgraph.errors import MissingSourceError
from lexgraph.graph import GraphReader, browse, extracts
from lexgraph.graph.lexicon import Frame, Roleset, VerbClass, former_rolesets
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.ids import (
    SOURCE_OF,
    UMR,
    first_bearer,
    headword_of,
    id_of,
    is_numbered,
    name_of,
    placeholder,
    prefix_of,
    sense_of,
    source_of,
)
from lexgraph.languages import covers
from lexgraph.model import Statement
from lexgraph.ontology.terms import LG, RDF
from lexgraph.resolve.inventory import folded
from lexgraph.text import natural_order

_MODIFIERS = data.words("propbank-labels", "modifiers") | data.words("propbank-labels", "corpus_modifiers")
_LABELS_OF_ANY_ROLESET = data.words("propbank-labels", "other_labels") | {f"ARGM-{tag}" for tag in _MODIFIERS}
_NEAR_MATCH_SCORE = 80
_LINK_CODES = {
    "vn": ("class-missing", "thematic-role-missing"),
    "fn": ("frame-missing", "frame-element-missing"),
    "pb": ("roleset-unknown", "argument-undefined"),
}


class Defined(NamedTuple):
    """A roleset, with the labels that it defines."""

    key: str
    labels: tuple[str, ...]


class _StoredIndex(LexiconIndex):
    """It asks the store alone, so that a check also works with an endpoint."""

    def __init__(self, graph: GraphReader) -> None:
        super().__init__(None)
        self.connection = graph.connection

    def is_roleset(self, key: str) -> bool:
        return LG.Roleset[1:-1] in self._values(key, RDF.type)


class KnownIds:
    def __init__(self, graph: GraphReader) -> None:
        self.graph, self._sources = graph, {source.id: source for source in graph.sources()}
        self.versions = {name: source.version for name, source in self._sources.items()}
        self.index = _StoredIndex(graph)
        self.ids_by_lemma = cache(self._ids_by_lemma)
        self.part_names = cache(self._part_names)

    def edition(self, prefix: str) -> str:
        source = self._sources[source_of(prefix)]
        return f"{source.title} {source.version}" if prefix in SOURCE_OF else f"the lexicon {prefix}"

    def lexicon_of(self, language: str) -> str:
        """The prefix of a lexicon of this language other than English; empty if the graph has none."""
        own = (prefix for prefix, tag in self.index.languages.items() if covers(language, tag))
        return next((prefix for prefix in own if source_of(prefix) in self.versions), "")

    def roleset(self, key: str) -> Defined | None:
        if not self.index.is_roleset(key):
            return None
        names = sorted(map(name_of, self.index.roles(key)), key=natural_order)
        return Defined(key, tuple(dict.fromkeys(map(first_bearer, names))))

    def is_outside_amr(self, key: str) -> bool:
        """Whether its lexicon says so."""
        roleset = Roleset.of(self.graph.connection, key)
        flags = (roleset.used_in, roleset.not_used_in)
        used, unused = (any(name.startswith("AMR ") for name in names) for names in flags)
        return unused and not used

    def _ids_by_lemma(self, prefix: str) -> dict[str, list[str]]:
        keys = browse.rolesets(self.graph.connection)
        ids = defaultdict(list)
        for id in sorted(id_of(key) for key in keys if prefix_of(key) == prefix and "~" not in key):
            ids[headword_of(id).lower()].append(id)
        return dict(ids)

    def _part_names(self, key: str) -> list[str] | None:
        """A class's or roleset's roles, or a frame's elements; None if there is no such thing."""
        thing = self.graph.node(key)
        if isinstance(thing, VerbClass | Roleset):
            return [role.name for role in thing.roles]
        return [element.name for element in thing.elements] if isinstance(thing, Frame) else None


class Judgement(NamedTuple):
    """`code` is empty when nothing is wrong. Without an `entry`, numbered arguments cannot be judged."""

    entry: Defined | None
    code: str = ""
    message: str = ""
    suggestions: tuple[str, ...] = ()
    valid_labels: frozenset[str] = _LABELS_OF_ANY_ROLESET


def judge(known: KnownIds, key: str, language: str, lemma: str) -> Judgement:
    """`key` has the prefix of the file's layout, which another language's lexicon may use too."""
    prefix, _, id = (known.index.meant(key, language, lemma) or key).partition(":")
    if entry := _find(known, prefix, [id]):
        return _found(entry)
    # Universal PropBank gives any language English ids, but those are not named after the text's own verbs.
    if prefix == "fi" or headword_of(id).lower() == lemma:
        prefix = known.lexicon_of(language) or prefix
    if any(reason := placeholder(id)):
        return Judgement(None, *reason)
    return _unknown(known, prefix, id, [id], str)


def judge_verb(known: KnownIds, word: str, language: str) -> Judgement:
    """Where a format gives no sense, an argument passes if any roleset of the verb defines it."""
    if language == "und" or covers(language, "en"):
        keys = extracts.rolesets_of_verb(known.graph.connection, word)
        # Its particle may be unmarked.
        stems = tuple({headword_of(id_of(key)) + "_" for key in keys})
        phrasal = (ids for lemma, ids in known.ids_by_lemma("pb").items() if lemma.startswith(stems))
        keys += [f"pb:{id}" for ids in phrasal for id in ids]
    else:
        prefix = known.lexicon_of(language)
        keys = [f"{prefix}:{id}" for id in known.ids_by_lemma(prefix).get(word, ())]
    if not (senses := list(filter(None, map(known.roleset, keys)))):
        return Judgement(
            None, "sense-unassigned", f"{word} has been given no sense, and has no roleset as a verb"
        )
    return _found(Defined(senses[0].key, tuple(sorted({label for s in senses for label in s.labels}))))


def judge_concept(
    known: KnownIds, concept: str, has_arguments: bool, is_umr: bool, language: str
) -> Judgement | None:
    """None for one of a language whose lexicon the graph lacks. Latin `do-01` is not the English roleset."""
    spellings, prefix = roleset_spellings(concept), "pb"
    if not covers(language, "en") and not is_shared(concept) and (spellings or has_arguments):
        if not (prefix := known.lexicon_of(language)):
            return None
        keys = (known.index.meant(f"{UMR}:{id}", language) for id in spellings)
        if entry := next(filter(None, map(known.roleset, filter(None, keys))), None):
            return _found(entry)
    if entry := _find(known, "pb", spellings):
        if not is_umr and known.is_outside_amr(entry.key):
            return _found(entry, "roleset-outside-amr", f"PropBank flags {concept} as in no release of AMR")
        return _found(entry)
    if concept.endswith("-00"):
        return Judgement(None, "sense-unassigned", f"{concept} marks a predicate that has no frame yet")
    if not spellings:
        if has_arguments:
            return Judgement(
                None, "sense-unassigned", f"{concept} has numbered arguments but no sense number"
            )
        return Judgement(None)
    # `covid-19` and `f-16` are plain concepts.
    if not (has_arguments or concept[-2] in "09" or _senses(known, prefix, spellings)):
        return Judgement(None)
    return _unknown(known, prefix, concept, spellings, concept_of)


def judge_former_argument(known: KnownIds, concept: str, on: Judgement, label: str) -> Judgement | None:
    """AMR has its own copy of the frames, which keeps some rolesets as they were before PropBank 3.4."""
    if not on.entry or prefix_of(on.entry.key) != "pb" or not is_numbered(label):
        return None
    formers = former_rolesets(known.graph.connection, id_of(on.entry.key))
    for former in sorted(formers, key=lambda each: each.release, reverse=True):
        if former.release == "1.0" or not former.became or former.became.key != on.entry.key:
            continue
        # An id that outlived its sense has no argument map, so its old arguments are not known.
        if label in (old := dict(former.arguments)) or (not old and on.entry.labels):
            then = f"in PropBank {former.release} it {'had one' if old else 'was another sense'}"
            message = f"{concept} has no {label} today, but {then}, which AMR may keep"
            return Judgement(on.entry, "argument-former", message)
    return None


def is_english_word(known: KnownIds, concept: str) -> bool:
    """Whether PropBank has its lemma, in any sense."""
    return bool(_senses(known, "pb", roleset_spellings(concept)))


def _found(entry: Defined, code: str = "", message: str = "") -> Judgement:
    return Judgement(entry, code, message, (), _LABELS_OF_ANY_ROLESET.union(entry.labels))


def _find(known: KnownIds, prefix: str, spellings: list[str]) -> Defined | None:
    if (source := source_of(prefix)) not in known.versions:
        raise MissingSourceError(source)
    found = (known.roleset(f"{lexicon}:{id}") for lexicon in (prefix, "draft") for id in spellings)
    return next(filter(None, found), None)


def _unknown(
    known: KnownIds, prefix: str, written: str, spellings: list[str], spell: Callable[[str], str]
) -> Judgement:
    message = f"{written} is not in {known.edition(prefix)}"
    formers = (
        [former for id in spellings for former in former_rolesets(known.graph.connection, id)]
        if prefix == "pb"
        else []
    )
    if formers:
        release = max(former.release for former in formers)
        ids = {former.became.id for former in formers if former.release == release and former.became}
        advice = f"; the roleset of that name in {release} became {{}}"
        if not ids:
            return Judgement(None, "roleset-unknown", f"{message}; it was in {release}, and has no successor")
    else:
        ids, advice = _near_matches(known, prefix, spellings), "; did you mean {}?"
    suggestions = tuple(spell(id) for id in sorted(ids))
    message += advice.format(" or ".join(suggestions)) if suggestions else ""
    return Judgement(None, "roleset-unknown", message, suggestions)


def _senses(known: KnownIds, prefix: str, spellings: list[str]) -> list[str]:
    lemmas = known.ids_by_lemma(prefix)
    return [id for spelling in spellings for id in lemmas.get(headword_of(spelling).lower(), ())]


def _near_matches(known: KnownIds, prefix: str, spellings: list[str]) -> set[str]:
    """Other senses of the lemma, or of the nearest lemma; one with the same number if there is one."""
    sense = sense_of(spellings[0])
    ids = _senses(known, prefix, spellings)
    if not ids:
        from rapidfuzz import fuzz, process

        lemmas = known.ids_by_lemma(prefix)
        word = (headword_of(spellings[0]) or sense).lower()
        # A slip seldom hits the first letter, and `south` is no misspelling of `mouth`.
        rivals = [rival for rival in lemmas if rival[:1] == word[:1]]
        best = process.extractOne(word, rivals, scorer=fuzz.ratio, score_cutoff=_NEAR_MATCH_SCORE)
        ids = lemmas[best[0]] if best else []
    same_number = {id for id in ids if sense_of(id).lstrip("0") == sense.lstrip("0")}
    return same_number or set(ids[:5])


def broken_link(known: KnownIds, statement: Statement) -> Problem | None:
    """A link to a release that is not built cannot be judged: there, the same id may be another class."""
    target, id = statement.object, statement.subject.id
    built = known.versions.get(SOURCE_OF[target.lexicon])
    # Bare class numbers are the mark of PropBank before 3.4, which linked to older VerbNets.
    if built is None or target.version not in ("", built) or target.id[:1].isdecimal():
        return None
    no_target, no_role = _LINK_CODES[target.lexicon]
    names = known.part_names(f"{target.lexicon}:{target.id}")
    if names is None:
        message = f"{id}: {known.edition(target.lexicon)} has no {target.id}"
        return Problem(*statement.location, no_target, message, id)
    if target.role and folded(target.role) not in map(folded, names):
        message = f"{id}: {target.id} has no {target.role!r}; it has {', '.join(names)}"
        return Problem(*statement.location, no_role, message, id)
    return None
