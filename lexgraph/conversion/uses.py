"""What a sentence shows of one use of a roleset, and the rules of `data/frame-uses.toml` that ask for it."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from lexgraph import data
from lexgraph.annotations.arguments import analysis_of, word_class_of
from lexgraph.annotations.dependencies import DependencyTree
from lexgraph.annotations.records import FEATS, FORM, LEMMA, UPOS, XPOS, Annotation, Predicate, lemma_in
from lexgraph.store.source_tables import SourceTables

LEAVE, WORD = "-", "word"
_WORD_CLASSES = {"v": "verb", "n": "noun", "j": "adjective"}
_NOMINAL = ("noun", "plural", "name", "pronoun", "number")
_PERSONS, _PLURALS, _ANIMATE, _ABSTRACT = (
    data.words("frame-uses", name)
    for name in ("personal_pronouns", "plural_pronouns", "animate_topics", "abstract_topics")
)
_SENSES_READ = 2  # of a noun: later ones are rare

# An argument, and traits of which it must have one.
Test = tuple[str, frozenset[str]]


class Clues(NamedTuple):
    """All that is known of a use, with today's labels."""

    roles: Collection[str] = ()  # the numbered ones
    pos: str = ""
    lemma: str = ""  # of a noun or adjective
    lacks_causer: bool = False  # *prices rose*, but not *were raised*
    passed: Collection[Test] = ()


class Rule(NamedTuple):
    present: frozenset[str]
    absent: frozenset[str]
    tests: tuple[Test, ...]
    frame: str  # empty to keep it
    elements: Mapping[str, str]

    def fits(self, clues: Clues) -> bool:
        """As far as can be told without reading the arguments."""
        word = _WORD_CLASSES.get(clues.pos), clues.lacks_causer and "intransitive"
        is_word = not any(traits.isdisjoint(word) for role, traits in self.tests if role == WORD)
        return is_word and self.present.issubset(clues.roles) and self.absent.isdisjoint(clues.roles)

    @property
    def of_arguments(self) -> list[Test]:
        return [test for test in self.tests if test[0] != WORD]

    def in_labels(self, labels: Mapping[str, str]) -> "Rule":
        """A frame's rule for a roleset, given the label of each element."""
        present, absent = (frozenset(labels.get(n, n) for n in names) for names in self[:2])
        tests = tuple((labels.get(name, name), traits) for name, traits in self.tests)
        return Rule(
            present, absent, tests, self.frame, {labels.get(n, n): e for n, e in self.elements.items()}
        )


@cache
def rules(section: str, id: str) -> list[Rule]:
    """Of one of the `rolesets` or `frames`."""
    return [_rule(line) for line in data.table("frame-uses")[section].get(id, ())]


def _rule(line: str) -> Rule:
    conditions, results = ([item.partition("=") for item in side.split()] for side in line.split("->"))
    return Rule(
        frozenset(name for name, _, _ in conditions if name[0] != "-" and name != WORD),
        frozenset(name[1:] for name, _, _ in conditions if name[0] == "-"),
        tuple((name, frozenset(traits.split("|"))) for name, _, traits in conditions if traits),
        next((name for name, _, element in results if not element), ""),
        {name: element for name, _, element in results if element},
    )


def has_theme_as_subject(annotation: Annotation, predicate: Predicate) -> bool:
    """Whether ARG1 stands before a verb that is tagged as active."""
    if predicate.pos != "v" or not predicate.word:
        return False
    verb = annotation.words[predicate.word - 1]
    if verb[XPOS] not in ("VB", "VBD", "VBG", "VBP", "VBZ") and "Voice=Act" not in verb[FEATS]:
        return False
    for label, head, span, _, _ in predicate.fillers:
        if label.role == "ARG1" and (span[0] if span else head) < predicate.word:
            return True
    return False


class Traits:
    """Tests the arguments of English predicates, one sentence after another."""

    def __init__(self, sources: SourceTables) -> None:
        self._sources = sources
        self._sentence: Annotation | None = None
        self._known: dict[tuple[str, str, str, bool, bool], frozenset[str]] = {}

    def lemma(self, annotation: Annotation, predicate: Predicate) -> str:
        """A noun's or adjective's own, which is seldom the one that its roleset is named after."""
        if not predicate.word or (word := annotation.words[predicate.word - 1])[FORM] == "_":
            return ""
        is_form = word[LEMMA] == "_" and word[XPOS] == "NNS"
        return self._sources.singular(lemma_in(word)) if is_form else lemma_in(word)

    def passed(self, annotation: Annotation, predicate: Predicate, tests: Iterable[Test]) -> tuple[Test, ...]:
        if not (predicate.word or predicate.variable):
            return ()
        if annotation is not self._sentence:
            self._sentence, self._tree, self._analysis = annotation, None, None
            if annotation.tree and annotation.words[0][UPOS] != "_" and annotation.layout != "plus":
                self._tree = DependencyTree(annotation.tree)
            else:
                self._analysis = analysis_of(annotation, "en")
        found: dict[str, frozenset[str]] = {}
        for role, _ in tests:
            if role not in found:
                found[role] = self._of(annotation, predicate, role)
        return tuple([test for test in tests if not test[1].isdisjoint(found[test[0]])])

    def _of(self, annotation: Annotation, predicate: Predicate, role: str) -> frozenset[str]:
        """A relative pronoun or a continuation is not read. The argument itself decides for them."""
        for filler in predicate.fillers:
            if filler.label.role == role and not filler.label.prefix:
                break
        else:
            return frozenset()
        if self._tree:
            form = _form_in_tree(self._tree, predicate, filler.head)
        else:
            assert self._analysis
            argument = self._analysis.of(predicate._replace(fillers=(filler,)))[3][0]
            tag = annotation.words[argument.head - 1][XPOS] if argument.head else ""
            is_clause = argument.word_class == "verb" or argument.function == "clause"
            form = argument.word, argument.word_class, argument.marker, is_clause, tag in ("NNS", "NNPS")
        if form not in self._known:
            self._known[form] = self._traits(*form)
        return self._known[form]

    def _traits(self, word: str, kind: str, marker: str, is_clause: bool, is_plural: bool) -> frozenset[str]:
        if is_clause:
            return frozenset(["clause", "thing", "infinitive" if marker == "to" else marker])
        traits = {marker} if marker and marker != "by" else {"noun" if kind in _NOMINAL else kind}
        if is_plural or kind == "plural" or (kind == "pronoun" and word in _PLURALS):
            traits.add("plural")
        if kind == "pronoun":
            traits |= {kind, "person", "animate"} if word in _PERSONS else {kind}
        elif kind in ("noun", "plural"):
            senses = self._sources.noun_senses(self._sources.singular(word) if kind == "plural" else word)
            topics = [self._sources.synset(id).topic.rpartition(".")[2] for id in senses[:_SENSES_READ]]
            if topics:
                traits.add(topics[0])
                traits.add("animate" if topics[0] in _ANIMATE else "")
                traits.add("thing" if _ANIMATE.isdisjoint(topics) and topics[0] != "Tops" else "")
                traits.add("abstract" if _ABSTRACT.issuperset(topics) else "")
        return frozenset(traits)


def _form_in_tree(tree: DependencyTree, predicate: Predicate, head: int) -> tuple[str, str, str, bool, bool]:
    """Its word, word class and marker, and whether it is a clause or a plural. It needs no whole analysis."""
    row, relations, verb = tree.rows[head], tree.relations, predicate.word
    kind, marker, is_plural = word_class_of(row[UPOS], row[XPOS]), "", row[XPOS] in ("NNS", "NNPS")
    is_clause = kind == "verb" and relations[head] != "amod"
    # What stands around the noun of a relative clause belongs to another clause.
    for child in tree.children[head] if tree.heads[head] == verb else ():
        if relations[child] in ("case", "mark") and tree.rows[child][XPOS] != "POS":
            marker = marker or tree.rows[child][FORM].lower()
        is_clause |= relations[child] in ("cop", "nsubj")
        is_plural |= relations[child] == "conj"
    # In *want him to go*, the label of the whole clause may stand on its subject.
    if relations[head] == "obj" and tree.heads[head] == verb and (complement := tree.child(verb, "xcomp")):
        is_clause |= all(filler.head != complement for filler in predicate.fillers)
    return lemma_in(row), kind, marker, is_clause, is_plural
