"""A tree in a grammarian's terms: markers, voice, valence, and a word's function towards a predicate."""

from functools import cached_property

from lexgraph.label.candidates import Candidate
from lexgraph.label.trees import Tree

SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:cop", "csubj", "csubj:pass", "csubj:cop", "nmod:gsubj")
RELATIVES = frozenset(["who", "whom", "whose", "which", "that", "where", "when", "why", "joka", "mikä"])
_CORE = frozenset([*SUBJECTS, "obj", "iobj", "ccomp", "xcomp", "xcomp:ds", "expl", "cop", "nmod:gobj"])
_STRUCTURAL_CASES = ("Nom", "Acc", "Gen", "Par")
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP")


class Words:
    """Lists by word id, as in the tree."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.predicates: set[int] = set()  # filled in once they are known
        self.shapes = ["", *map(self._shape, tree.words)]  # phrase type
        self.markers = [""]  # adposition or subordinator, and case
        self.cues = [""]  # the one marker that a lexicon would name
        self.valences = [""]
        for word in tree.words:
            children, case = tree.children[word], tree.morphology[word].get("Case", "")
            marks = [tree.lemmas[child] for child in children if tree.relations[child] in ("case", "mark")]
            preposition = " ".join(marks[:2])
            self.markers.append(preposition + case)
            self.cues.append(preposition or ("" if case in _STRUCTURAL_CASES else case))
            self.valences.append(" ".join(sorted({tree.relations[child] for child in children} & _CORE)))

    def _shape(self, word: int) -> str:
        get = self.tree.morphology[word].get
        form = get("VerbForm", "")
        detail = get("Tense" if form == "Part" else "PronType", "")
        return f"{self.tree.tags[word]}{form}{get('PartForm', '')}{get('InfForm', '')}{detail}"

    def voice(self, word: int) -> str:
        tree = self.tree
        if tree.morphology[word].get("Voice") == "Pass" or tree.child(word, "aux:pass", "nsubj:pass"):
            return "passive"
        is_participle = self.shapes[word] == "VERBPartPast" and not tree.child(word, "aux", "nsubj", "obj")
        return "participle" if is_participle else "active"


class Predicate:
    def __init__(self, words: Words, word: int) -> None:
        tree = words.tree
        self.words, self.tree, self.word = words, tree, word
        self.lemma, self.tag, self.relation = tree.lemmas[word], tree.tags[word], tree.relations[word]
        # A copula's clause hangs on its complement.
        self.clause = (self.relation == "cop" and tree.heads[word]) or word
        detail = words.voice(word) if self.tag == "VERB" else self.relation if self.tag == "AUX" else ""
        self.kind = self.tag + detail
        self.is_passive = detail in ("passive", "participle")
        self.valence = words.valences[self.clause]

    @cached_property
    def related(self) -> list[int]:
        """Its head and dependents, without the function words."""
        tree = self.tree
        return [
            word
            for word in (tree.heads[self.word], *tree.children[self.clause])
            if tree.tags[word] in _CONTENT
        ]

    def function(self, candidate: Candidate) -> str:
        """What the word would be in a plain active clause: subject, object, or its relation and marker."""
        tree, (word, up, _) = self.tree, candidate
        if word == up[-1]:
            if word == self.clause:
                return "complement"
            if tree.relations[up[-2]] == "acl:relcl":
                for child in tree.children[up[-2]]:
                    if tree.lemmas[child] in RELATIVES:
                        return self._own_function(child)
            return (
                "object" if self.is_passive or tree.child(self.clause, *SUBJECTS) else "subject"
            ) + self.tag
        is_controller = tree.relations[word] == "obj" and up[-1] not in (self.word, self.clause)
        if is_controller and tree.relations[up[-2]] != "conj":
            return ("object" if self.is_passive else "subject") + self.tag
        return self._own_function(word)

    def _own_function(self, word: int) -> str:
        relation, marker = self.tree.relations[word], self.words.markers[word]
        tag = "VERB" if relation in ("nmod:gsubj", "nmod:gobj") else self.tag
        if relation in SUBJECTS:
            return ("object" if self.is_passive and relation != "nsubj" else "subject") + tag
        if relation in ("obj", "nmod:gobj"):
            return "object" + tag
        if self.is_passive and self.words.cues[word] == "by":
            return "subject" + tag
        return f"{'obl' if relation == 'nmod' else relation.partition(':')[0]} {marker}"
