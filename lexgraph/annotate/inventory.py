"""The rolesets of a task's language: which a lemma has, what each says, and which words may be a lemma's."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from lexgraph import data
from lexgraph.curate.entities import outline
from lexgraph.curate.saving import revision
from lexgraph.graph import GraphReader, vocabulary
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.node import node_at
from lexgraph.graph.readings import stems
from lexgraph.ids import first_bearer, headword_of, id_of, is_numbered, prefix_of
from lexgraph.languages import covers
from lexgraph.text import clean, irregular_lemma, natural_order, regular_stems, search_key

MODIFIER_KEYS: dict[str, str] = data.table("propbank-labels")["keys"]
MODIFIERS = frozenset(["ARGM", *(f"ARGM-{tag}" for tag in MODIFIER_KEYS)])

_PRONOUNS = frozenset(data.table("tags")["closed_class"]["R"].split())  # PropBank has `it` as a verb

# Outside English a form is told by spelling alone, as `compr-aram` is of `compr-ar`.
_LEMMA_ENDING_LETTERS = 2
_MIN_STEM_LETTERS = 3
_MAX_ENDING_LETTERS = 6


class Definition(NamedTuple):
    wording: str  # a digest of its description and roles, in which case and spacing do not count
    numbered: frozenset[str]


def spelt(lemma: str) -> str:
    return "_".join(clean(lemma).lower().split())


class Inventory:
    """Of one state of the graph. NomBank is left out, as PropBank has nouns of its own."""

    def __init__(self, graph: GraphReader, language: str) -> None:
        self.connection, self.language = graph.connection, language
        self.is_english = covers(language, "en")
        self._definitions: dict[str, Definition | None] = {}
        self._lemmas: dict[str, list[str]] = {}

    @cached_property
    def _tags(self) -> list[str]:
        return [tag for tag in vocabulary.roleset_languages(self.connection) if covers(tag, self.language)]

    @cached_property
    def _aliases(self) -> dict[str, set[vocabulary.RolesetWord]]:
        """`look up` stands under `look` too."""
        found = defaultdict(set)
        for key, word, pos in vocabulary.roleset_words(self.connection, self._tags):
            if prefix_of(key) != "nb" and first_bearer(key) == key:
                alias = vocabulary.RolesetWord(key, spelt(word), pos)
                found[alias.word].add(alias)
                found[alias.word.partition("_")[0]].add(alias)
        return dict(found)

    def __bool__(self) -> bool:
        return bool(self._tags)

    def rolesets(self, lemma: str) -> list[str]:
        """Those named after it, then those that it is an alias of, then the phrases that it begins."""
        ordered = sorted(
            self._aliases.get(lemma, ()),
            key=lambda a: (headword_of(id_of(a.key)) != lemma, a.word != lemma, natural_order(id_of(a.key))),
        )
        return list(dict.fromkeys(alias.key for alias in ordered))

    def senses(self, lemma: str, pos: str = "v") -> int:
        """How many rolesets it has as this part of speech."""
        return sum(alias.pos == pos for alias in self._aliases.get(lemma, ()))

    def roleset(self, key: str) -> Roleset | None:
        node = node_at(self.connection, self.connection.iris.iri(key)) if key else None
        return node if isinstance(node, Roleset) else None

    def definition(self, key: str) -> Definition | None:
        """None if there is no such roleset."""
        if key not in self._definitions:
            self._definitions[key] = None
            if roleset := self.roleset(key):
                roles = [
                    (role.name, f"{role.description} {role.native_description}") for role in roleset.roles
                ]
                said = outline(f"{roleset.description} {roleset.native_description}", roles)
                numbered = frozenset(first_bearer(name) for name, _ in roles if is_numbered(name))
                self._definitions[key] = Definition(revision(search_key(said))[:8], numbered)
        return self._definitions[key]

    def wording(self, key: str) -> str:
        definition = self.definition(key)
        return definition.wording if definition else ""

    def verbs(self, form: str) -> list[str]:
        """The verbs that a word may be a form of, likeliest first."""
        if (form := spelt(form).replace("’", "'")) not in self._lemmas:
            self._lemmas[form] = (
                self._english_verbs(form) if self.is_english else self._verbs_by_spelling(form)
            )
        return self._lemmas[form]

    def _english_verbs(self, form: str) -> list[str]:
        """*Saw* is more often of *see*, which shows in its having more rolesets."""
        lemmas = [*stems(self.connection, form), irregular_lemma(form), form] if form[-1:].isalpha() else []
        lemmas = [] if form in _PRONOUNS else lemmas
        return sorted(filter(self.senses, dict.fromkeys(lemmas)), key=self.senses, reverse=True)

    def _verbs_by_spelling(self, form: str) -> list[str]:
        found = [*self._example_forms.get(form, ()), form]
        lengths = range(len(form), max(_MIN_STEM_LETTERS, len(form) - _MAX_ENDING_LETTERS) - 1, -1)
        found += (lemma for length in lengths for lemma in self._by_stem.get(form[:length], ()))
        return list(filter(self.senses, dict.fromkeys(found)))

    def is_known_form(self, form: str) -> bool:
        """With no guessing by spelling."""
        return bool(self.verbs(form) if self.is_english else self.senses(form) or form in self._example_forms)

    @cached_property
    def _example_forms(self) -> dict[str, list[str]]:
        counts = Counter(
            (spelt(form), spelt(lemma))
            for form, lemma in vocabulary.example_forms(self.connection, self._tags)
        )
        found = defaultdict(list)
        for form, lemma in sorted(counts, key=lambda pair: (-counts[pair], pair)):
            found[form].append(lemma)
        return dict(found)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for lemma in sorted(filter(self.senses, self._aliases), key=lambda each: (-self.senses(each), each)):
            for cut in range(1, _LEMMA_ENDING_LETTERS + 1):
                found[lemma[:-cut]].append(lemma)
        return dict(found)

    def noun(self, word: str, pos: str) -> str:
        """The lemma to list a noun or an adjective under, if it has rolesets; else empty."""
        forms = [word, *regular_stems(word, "english plural")] if self.is_english and pos == "n" else [word]
        verbs = regular_stems(word, "finnish action noun") if covers(self.language, "fi") else []
        own = (form for form in forms if self.senses(form, pos))
        return next(own, "") or next(filter(self.senses, verbs), "")
