"""A sentence's basic tree, the same whether it came in Universal Dependencies v1 or v2.

No version is detected: each step brings one construction to one shape, and leaves the other version alone.
Only FORM, LEMMA, UPOS, FEATS, HEAD and DEPREL are read, since parsers differ in the rest.
"""

from collections.abc import Iterator
from functools import lru_cache

from lexgraph.annotations.conllu import DEPREL, FEATS, FORM, LEMMA, UPOS, Sentence
from lexgraph.label.word_classes import classes_of
from lexgraph.text import clean

_RELATIONS = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "name": "flat",
    "flat:name": "flat",
    "foreign": "flat",
    "flat:foreign": "flat",
    "mwe": "fixed",
    "remnant": "orphan",
    "obl:agent": "obl",
    "obl:arg": "obl",
    "obl:tmod": "obl:unmarked",
    "obl:npmod": "obl:unmarked",
    "nmod:tmod": "nmod:unmarked",
    "nmod:npmod": "nmod:unmarked",
    "nsubj:outer": "nsubj",
    "csubj:outer": "csubj",
    "advcl:relcl": "advcl",
}
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "X")
_INSIDE_PHRASE = ("amod", "det", "case", "nummod", "nmod", "compound", "flat", "appos", "acl", "fixed")
_COPULAR_CASES = ("", "Nom", "Par", "Gen")


class Tree:
    """Lists by word id. Item 0 stands for the root's head."""

    def __init__(self, sentence: Sentence) -> None:
        words = sentence.words
        self.forms = ["", *(clean(row[FORM]).lower() for row in words)]
        self.lemmas = ["", *(clean(row[FORM if row[LEMMA] == "_" else LEMMA]).lower() for row in words)]
        self.tags = ["", *("CCONJ" if row[UPOS] == "CONJ" else row[UPOS] for row in words)]
        self.morphology = [{}, *(_morphology(row[FEATS]) for row in words)]
        self.relations = ["", *(_RELATIONS.get(row[DEPREL], row[DEPREL]).lower() for row in words)]
        self.heads = [0, *sentence.heads]
        self.words = range(1, len(self.heads))
        self.children: list[list[int]] = [[] for _ in self.heads]
        for word in self.words:
            if self.relations[word] != "punct":
                self.children[self.heads[word]].append(word)
        for word in self.words:
            self._harmonise_function_word(word)
        for word in self.words:
            self._harmonise_nominal(word)

    def child(self, word: int, *relations: str) -> int:
        """The first with one of these relations, or 0."""
        for child in self.children[word]:
            if self.relations[child] in relations:
                return child
        return 0

    def conjuncts(self, word: int) -> Iterator[int]:
        return (child for child in self.children[word] if self.relations[child] == "conj")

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
                self.relations[word] = _RELATIONS.get(f"obl{colon}{subtype}", f"obl{colon}{subtype}")

    def _is_oblique(self, word: int) -> bool:
        case = self.morphology[word].get("Case", "")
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
            if relation.partition(":")[0] not in _INSIDE_PHRASE and (relation != "conj" or is_clause):
                self.relations[child] = relation.removesuffix(":cop")
                self._attach(child, copula)
        self.relations[head] = "nmod:own" if own else "advmod" if self.tags[head] == "ADV" else "obl"
        self._attach(head, copula)

    def _attach(self, word: int, head: int) -> None:
        self.children[self.heads[word]].remove(word)
        self.children[head] = sorted([*self.children[head], word])
        self.heads[word] = head


@lru_cache(maxsize=4096)
def _morphology(cell: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in cell.split("|") if "=" in item)
    return {"Polarity" if name == "Negative" else name: value for name, _, value in pairs}
