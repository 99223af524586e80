"""The analysis of a dependency tree, for corpora and the labeller alike.

`DependencyTree` keeps a sentence's own edges, which is what a corpus counts. It finds a word's marker, a
verb's voice, and an argument's phrase and grammatical function. `HarmonisedTree` first moves the edges on
which Universal Dependencies v1 and v2 differ, so that a labeller trained on one reads the other.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property, lru_cache
from operator import itemgetter

from lexgraph import data
from lexgraph.annotations.conllu import Sentence, extra_edges
from lexgraph.annotations.records import (
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    LEMMA,
    MAX_SENTENCE_LINES,
    UPOS,
    XPOS,
    lemma_in,
)
from lexgraph.text import clean

_FUNCTIONS = data.headings("dependencies", "functions")
_UNIVERSAL = data.words("dependencies", "universal")
_UNIVERSAL_TAGS = data.words("dependencies", "universal_tags")
_NOMINAL = data.words("dependencies", "nominal_tags")
_PASSIVE = data.words("dependencies", "passive")
_WITHOUT_TENSE = data.words("dependencies", "without_tense")
_NOUN_MODIFIERS = data.words("dependencies", "noun_modifiers")
_IN_NOUN_PHRASE = data.words("dependencies", "in_noun_phrase")
_OF_CLAUSE = data.words("dependencies", "of_clause")
_COPULAR_CASES = data.words("dependencies", "copular_cases") | {""}
_KEPT_BY_COMPLEMENT = data.words("dependencies", "kept_by_complement")
_BITS = [1 << word for word in range(MAX_SENTENCE_LINES + 1)]


class DependencyTree:
    """Lists by word id, in which item 0 stands for the root's head. Relations have their names of v2."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.rows = sentence, [[""] * 10, *sentence.words]
        self.relations = [*map(_renamed, map(itemgetter(DEPREL), self.rows))]
        self.heads = [0, *sentence.heads]
        self.words = range(1, len(self.heads))
        self.children: list[list[int]] = [[] for _ in self.heads]
        children = self.children
        for word, head in enumerate(sentence.heads, 1):
            children[head].append(word)

    def child(self, word: int, *relations: str) -> int:
        """The first with one of these relations, or 0."""
        for child in self.children[word]:
            if self.relations[child] in relations:
                return child
        return 0

    def conjuncts(self, word: int) -> Iterator[int]:
        return (child for child in self.children[word] if self.relations[child] == "conj")

    def markers(self, word: int) -> list[int]:
        """Its adpositions and subordinators."""
        relations = self.relations
        return [child for child in self.children[word] if relations[child] in ("case", "mark")]

    def morphology(self, word: int) -> dict[str, str]:
        return _features(self.rows[word][FEATS])

    def is_marked_passive(self, verb: int) -> bool:
        below = map(self.relations.__getitem__, self.children[verb])
        return "Voice=Pass" in self.rows[verb][FEATS] or not _PASSIVE.isdisjoint(below)

    def is_passive(self, verb: int) -> bool:
        """Treebanks mark few passives that have no `be`: `get it fixed`, `if needed`, `a car sold here`."""
        rows, relations, is_marked = self.rows, self.relations, self.is_marked_passive(verb)
        if is_marked or rows[verb][XPOS] != "VBN":
            return is_marked
        while True:
            below, relation = self.children[verb], _universal(relations[verb])
            if auxiliaries := {lemma_in(rows[word]) for word in below if relations[word].startswith("aux")}:
                return self.child(verb, *_PASSIVE) > 0 or not auxiliaries.isdisjoint(("be", "get"))
            if relation in ("cop", "aux") or (relation not in _WITHOUT_TENSE and self.child(verb, "obj")):
                return False
            # A conjunct shares the first one's auxiliary: `has come and gone`, `was seen and heard`.
            if relation != "conj" or rows[self.heads[verb]][XPOS] != "VBN":
                return True
            verb = self.heads[verb]

    def attachment(self, word: int, predicate: int) -> tuple[str, str]:
        """The word's edge from the predicate (`basic`, `extra` or `none`), and its grammatical function."""
        heads = self.heads
        if heads[word] == predicate:
            return "basic", _function(self.relations[word])
        for head, relation in extra_edges(self.sentence, word):
            if head == predicate:
                # A relative clause's noun has its preposition and case from the main clause.
                return "extra", "" if heads[predicate] == word else _function(_renamed(relation))
        if self.relations[predicate].startswith("cop"):
            if heads[predicate] == word:
                return "none", "complement"
            if heads[predicate] == heads[word]:
                return "none", _function(self.relations[word])
        return "none", ""

    def phrase(self, head: int, predicate: int) -> int:
        """An argument's words, as a bit for each: its subtree, less any clause of the predicate in it."""
        subtrees = self._subtrees
        if head == predicate or not subtrees[head] >> predicate & 1:
            return subtrees[head]
        children, relations = self.children[head], self.relations
        branch = next(_universal(relations[child]) for child in children if subtrees[child] >> predicate & 1)
        bits, has_copula = 1 << head, self.child(head, "cop") > 0
        for child in children:
            if _is_in_phrase(relations[child], branch, has_copula):
                bits |= subtrees[child]
        return bits & ~subtrees[predicate]

    def extent(self, head: int, predicate: int, others: Collection[int]) -> tuple[int, int]:
        """The first and last word of its phrase, as far as that runs without meeting one of the others."""
        if self.relations[head] in ("aux", "aux:pass", "cop"):
            return head, head
        bits = self.phrase(head, predicate)
        for word in (*others, *(child for child in self.children[head] if self.relations[child] == "cc")):
            if word != head and bits >> word & 1:
                bits &= ~self._subtrees[word]
        before = max((other for other in others if other < head), default=0)
        after = min((other for other in others if other > head), default=len(self.heads))
        inside = [word for word in range(before + 1, after) if bits >> word & 1]
        return inside[0], inside[-1]

    @cached_property
    def _subtrees(self) -> list[int]:
        """Each as a bit for each of its words."""
        subtrees, order = _BITS[: len(self.heads)], self.children[0].copy()
        children, heads = self.children, self.heads
        for word in order:
            order += children[word]
        for word in reversed(order):
            subtrees[heads[word]] |= subtrees[word]
        return subtrees


class HarmonisedTree(DependencyTree):
    """In lower case, and with no punctuation among a word's children.

    No version is detected: each step brings one construction to one shape, and leaves the other alone.
    XPOS and DEPS play no part, since parsers differ in them.
    """

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self.forms = [clean(row[FORM]).lower() for row in self.rows]
        self.lemmas = [clean(row[FORM if row[LEMMA] == "_" else LEMMA]).lower() for row in self.rows]
        self.tags = ["CCONJ" if row[UPOS] == "CONJ" else row[UPOS] for row in self.rows]
        for word in self.words:
            if self.relations[word] == "punct":
                self.children[self.heads[word]].remove(word)
        for word in self.words:
            self._harmonise_function_word(word)
        for word in self.words:
            self._harmonise_nominal(word)

    def _harmonise_function_word(self, word: int) -> None:
        relation, head = self.relations[word], self.heads[word]
        if relation == "neg":
            is_verb = self.tags[word] in ("VERB", "AUX")
            self.relations[word] = "aux" if is_verb else "det" if self.tags[word] == "DET" else "advmod"
        elif relation == "cc" and head < word:
            # v1 hangs a conjunction on the first conjunct, v2 on the one that follows it.
            self._attach(word, next((other for other in self.conjuncts(head) if other > word), head))
        elif relation in ("cop", "cop:own") and self.lemmas[word] == "olla" and self._is_oblique(head):
            self._raise_copula(word, head)
        if self.tags[word] == "VERB" and self.relations[word] in ("aux", "aux:pass", "cop"):
            self.tags[word] = "AUX"

    def _harmonise_nominal(self, word: int) -> None:
        """v1's `nmod` is v2's `obl` when it belongs to a clause."""
        head, (kind, colon, subtype) = self.heads[word], self.relations[word].partition(":")
        if kind == "nmod" and subtype in ("", "unmarked", "own", "agent"):
            copula = self.child(head, "cop")
            if self.tags[head] not in _NOMINAL or (copula and word < max(head, copula)):
                self.relations[word] = _renamed(f"obl{colon}{subtype}")

    def _is_oblique(self, word: int) -> bool:
        if self.relations[word] == "punct":
            return False
        case = self.morphology(word).get("Case", "")
        if self.tags[word] == "ADV":
            return not {"place", "time"}.isdisjoint(classes_of(self.lemmas[word]))
        return word > 0 and (case not in _COPULAR_CASES or self.child(word, "case") > 0)

    def _raise_copula(self, copula: int, head: int) -> None:
        """Finnish `olla` heads its clause in v1 when it locates or possesses, and is a copula in v2."""
        own = self.relations[copula] == "cop:own"
        self._attach(copula, self.heads[head])
        self.relations[copula], self.tags[copula] = self.relations[head], "VERB"
        for child in list(self.children[head]):
            relation = self.relations[child]
            is_clause = self.tags[child] == "VERB" or self.child(child, "cop", "cop:own")
            if relation.partition(":")[0] not in _KEPT_BY_COMPLEMENT and (relation != "conj" or is_clause):
                self.relations[child] = relation.removesuffix(":cop")
                self._attach(child, copula)
        self.relations[head] = "nmod:own" if own else "advmod" if self.tags[head] == "ADV" else "obl"
        self._attach(head, copula)

    def _attach(self, word: int, head: int) -> None:
        self.children[self.heads[word]].remove(word)
        self.children[head] = sorted([*self.children[head], word])
        self.heads[word] = head


def why_not_universal(sentence: Sentence) -> str:
    """Empty if it is parsed in Universal Dependencies. Other schemes hang phrases differently."""
    rows = sentence.words
    if len(rows) > 1 and all(row[HEAD] == "_" for row in rows):
        return "sentence has no tree; run a dependency parser on it first"
    relations = {row[DEPREL] for row in rows if row[HEAD] not in ("0", "_")}
    if foreign := sorted(name[:20] for name in relations if _universal(name.lower()) not in _UNIVERSAL):
        return f"not relations of Universal Dependencies: {', '.join(foreign)}; use a parser that writes UD"
    if len(rows) > 1 and _UNIVERSAL_TAGS.isdisjoint(row[UPOS] for row in rows):
        return "sentence has no universal parts of speech, such as VERB, in its UPOS column"
    return ""


def classes_of(lemma: str) -> tuple[str, ...]:
    """Its classes in `word-classes.toml`, such as `time` and `place`."""
    classes = _word_classes()
    return classes.get(lemma.replace("#", "")) or classes.get(lemma.rpartition("#")[2], ())


@cache
def _word_classes() -> dict[str, tuple[str, ...]]:
    classes: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for language in data.table("word-classes").values():
        for name, lemmas in language.items():
            for lemma in lemmas.split():
                classes[lemma] += (name,)
    return dict(classes)


@lru_cache(maxsize=4096)
def _is_in_phrase(relation: str, to_predicate: str, has_copula: bool) -> bool:
    """Whether a dependent is part of an argument whose head also governs the predicate.

    `to_predicate` is the relation of the head's dependent that is or holds the predicate. A noun after a
    copula heads its whole clause, but only "a crate" holds anything in "That is a crate holding melons".
    """
    relation = _universal(relation)
    if to_predicate == "cop":
        return relation not in _OF_CLAUSE
    if to_predicate in _NOUN_MODIFIERS:
        return relation in _IN_NOUN_PHRASE if has_copula else relation != "case"
    return True


def _universal(relation: str) -> str:
    return relation.partition(":")[0]


@lru_cache(maxsize=1024)
def _renamed(relation: str) -> str:
    return str(data.table("dependencies")["renamed"].get(relation, relation)).lower()


@lru_cache(maxsize=1024)
def _function(relation: str) -> str:
    return "modifier" if relation == "nmod:poss" else _FUNCTIONS.get(_universal(relation), "modifier")


@lru_cache(maxsize=4096)
def _features(cell: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in cell.split("|") if "=" in item)
    return {"Polarity" if name == "Negative" else name: value for name, _, value in pairs}
