"""CoNLL-U: an argument is a word, and its span is that word's subtree without the predicate's."""

from collections.abc import Iterator
from functools import lru_cache

from lexgraph.annotations.conllu import (
    DEPREL,
    FEATS,
    FORM,
    LEMMA,
    UPOS,
    XPOS,
    Proposition,
    Sentence,
    extra_edges,
    read_conllu,
    with_language,
)
from lexgraph.annotations.formats import OnError
from lexgraph.annotations.relations import stays_in_argument, universal
from lexgraph.annotations.tags import WORD_CLASS, universal_letter
from lexgraph.archives import InputFile
from lexgraph.corpus.convert.phrases import POS_OF_CLASS
from lexgraph.corpus.inputs import Options, stated_release
from lexgraph.corpus.records import Argument, Instance
from lexgraph.corpus.spans import write_span
from lexgraph.errors import InputError

_FUNCTIONS = {
    **dict.fromkeys(("nsubj", "nsubjpass", "csubj", "csubjpass"), "subject"),
    **dict.fromkeys(("obj", "dobj"), "object"),
    "iobj": "indirect object",
    **dict.fromkeys(("obl", "nmod"), "oblique"),
    **dict.fromkeys(("ccomp", "xcomp", "advcl", "acl"), "clause"),
}
_PASSIVE = frozenset(("nsubj:pass", "nsubjpass", "csubj:pass", "csubjpass", "aux:pass", "auxpass"))
# A participle in such a clause is passive even with an object: `a man given a book`.
_WITHOUT_TENSE = ("acl", "advcl", "amod", "xcomp")


def instances(file: InputFile, options: Options, on_error: OnError) -> Iterator[Instance]:
    name, document = file.name, ""
    language, sentences = with_language(file, read_conllu(file, on_error))
    language = options.language or language
    for number, sentence in enumerate(sentences, 1):
        if any("doc" in comment[:8] for comment in sentence.comments):
            document = sentence.comment("newdoc id", "doc-name") or document
        if not sentence.propositions:
            continue
        if sentence.columns and "FORM" not in sentence.columns.names:
            raise InputError(name, sentence.line, "has labels but no words; merge it with its treebank first")
        prefix, usual = ("fi:", "unversioned") if sentence.layout == "finnish" else ("pb:", "3.1")
        if sentence.release and prefix == "pb:":
            usual = stated_release(file, sentence.line, sentence.release, options)
        parse = _Parse(sentence, language)
        text = " ".join([row[FORM].replace(" ", "\N{NO-BREAK SPACE}") for row in sentence.words])
        for proposition in sentence.propositions:
            predicate = proposition.predicate
            row = sentence.words[predicate - 1]
            pos = POS_OF_CLASS.get(_word_class(row[UPOS]), "other")
            place = (name, sentence.line_of(predicate), document, number, text, predicate, "")
            release = sentence.unconverted_release(predicate) or options.release or usual
            sense = (prefix + proposition.roleset, release, language, _lemma(row), pos)
            voice = parse.voice(predicate) if pos == "v" else ""
            yield tuple.__new__(Instance, (*place, *sense, voice, "", parse.arguments(proposition)))


class _Parse:
    def __init__(self, sentence: Sentence, language: str) -> None:
        self.sentence, self.language = sentence, language
        self.markers: dict[int, str] = {}
        self.passives: set[int] = set()
        children: list[list[int]] = [[] for _ in range(len(sentence.heads) + 1)]
        for word, (row, head) in enumerate(zip(sentence.words, sentence.heads, strict=True), 1):
            children[head].append(word)
            if row[DEPREL] in ("case", "mark") and row[XPOS] != "POS":
                self.markers.setdefault(head, row[FORM].lower().replace(" ", "_"))
            elif row[DEPREL] in _PASSIVE:
                self.passives.add(head)
        self.children, order = children, children[0].copy()
        for word in order:
            order += children[word]
        # Each word's subtree, as a bit for each word in it.
        self.subtrees = [0] * len(children)
        for word in reversed(order):
            self.subtrees[word] |= 1 << word
            self.subtrees[sentence.heads[word - 1]] |= self.subtrees[word]

    def voice(self, verb: int) -> str:
        row = self.sentence.words[verb - 1]
        is_marked = verb in self.passives or "Voice=Pass" in row[FEATS]
        return "passive" if is_marked or (row[XPOS] == "VBN" and self._is_passive(verb)) else "active"

    def _is_passive(self, participle: int) -> bool:
        """Treebanks mark few passives that have no `be`: `get it fixed`, `if needed`, `a car sold here`."""
        words = self.sentence.words
        while True:
            row, below = words[participle - 1], [words[child - 1] for child in self.children[participle]]
            if auxiliaries := {_lemma(child) for child in below if child[DEPREL].startswith("aux")}:
                return participle in self.passives or not auxiliaries.isdisjoint(("be", "get"))
            relation, head = universal(row[DEPREL]), self.sentence.heads[participle - 1]
            if relation in ("cop", "aux"):
                return False
            if relation not in _WITHOUT_TENSE and any(child[DEPREL] in ("obj", "dobj") for child in below):
                return False
            # A conjunct shares the first one's auxiliary: `has come and gone`, `was seen and heard`.
            if relation != "conj" or not head or words[head - 1][XPOS] != "VBN":
                return True
            participle = head

    def arguments(self, proposition: Proposition) -> tuple[Argument, ...]:
        predicate, arguments = proposition.predicate, []
        for word, (role, prefix, suffix) in proposition.arguments:
            row, subtree = self.sentence.words[word - 1], self.subtrees[word]
            if word != predicate and subtree >> predicate & 1:
                subtree &= ~self._outside(word, predicate)
            edge, function = self._attachment(word, predicate)
            # Otherwise its preposition and case belong to some other clause.
            governed = bool(function)
            if not function:
                pronouns = (w for w, label in proposition.arguments if label[:2] == (role, "R-"))
                function = self._attachment(next(pronouns, word), predicate)[1]
            marker = self.markers.get(word, "") if governed and function != "complement" else ""
            case = _case(row[FEATS]) if governed and self.language != "en" else ""
            filler = (word, _lemma(row), _word_class(row[UPOS]), "GIVEN", function, marker, case, edge, "")
            arguments.append(
                tuple.__new__(Argument, (prefix + role, suffix, word, _span(subtree), "", *filler))
            )
        return tuple(arguments)

    def _outside(self, word: int, predicate: int) -> int:
        """The words below an argument's head that are not its own, when the predicate is among them."""
        rows, subtrees = self.sentence.words, self.subtrees
        children = {child: rows[child - 1][DEPREL] for child in self.children[word]}
        branch = next(relation for child, relation in children.items() if subtrees[child] >> predicate & 1)
        outside, has_copula = subtrees[predicate], "cop" in children.values()
        for child, relation in children.items():
            if not stays_in_argument(relation, branch, has_copula):
                outside |= subtrees[child]
        return outside

    def _attachment(self, word: int, predicate: int) -> tuple[str, str]:
        """The edge from the predicate, and the word's function."""
        heads, words = self.sentence.heads, self.sentence.words
        if heads[word - 1] == predicate:
            return "basic", _function(words[word - 1][DEPREL])
        for head, relation in extra_edges(self.sentence, word):
            if head == predicate:
                # A relative clause's noun has its preposition and case from the main clause.
                return "extra", "" if heads[predicate - 1] == word else _function(relation)
        if words[predicate - 1][DEPREL].startswith("cop"):
            if heads[predicate - 1] == word:
                return "none", "complement"
            if heads[predicate - 1] == heads[word - 1]:
                return "none", _function(words[word - 1][DEPREL])
        return "none", ""


def _lemma(row: list[str]) -> str:
    lemma = row[FORM] if row[LEMMA] == "_" else row[LEMMA]
    # Finnish lemmas mark the seams of compounds.
    return (lemma.replace("#", "") or lemma).lower()


@lru_cache(maxsize=64)
def _word_class(upos: str) -> str:
    return WORD_CLASS[universal_letter(upos)]


@lru_cache(maxsize=1024)
def _function(relation: str) -> str:
    return "modifier" if relation == "nmod:poss" else _FUNCTIONS.get(relation.partition(":")[0], "modifier")


@lru_cache(maxsize=4096)
def _case(features: str) -> str:
    return ("|" + features).partition("|Case=")[2].partition("|")[0]


@lru_cache(maxsize=2**14)
def _span(bits: int) -> str:
    return write_span([word for word, bit in enumerate(bin(bits)[:1:-1]) if bit == "1"])
