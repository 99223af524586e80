"""An argument as a corpus stores it: its head, span, marker and function, from whatever a sentence has.

That is a tree in Universal Dependencies or another scheme, tags alone, bare words, or a graph's concepts.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexgraph import data
from lexgraph.annotations.dependencies import DependencyTree, why_not_universal
from lexgraph.annotations.heads import WORD_CLASS, find_head, guessed_letters, letter_of, penn_letter
from lexgraph.annotations.records import FORM, LEMMA, UPOS, XPOS, Annotation, Filler, Predicate, lemma_in
from lexgraph.text import irregular_lemma, regular_stems

_SENSE_NUMBER = re.compile(r"-\d\d$")
_EDGE_OF_WORD = re.compile(r"^\W+|\W+$|['’]s$")


class Argument(NamedTuple):
    role: str  # ARG0, ARGM-TMP or a frame element; with `R-` or `C-` for a reference or a continuation
    suffix: str = ""  # the rest of its label: `-PRD`, `-to`
    start: int = 0  # where it stands, to be compared with the predicate's `position`
    span: str = ""  # `3-5,9`
    pointer: str = ""  # a stand-off line's, or a graph's concept
    head: int = 0  # 0 when it has none
    word: str = ""  # the head's lemma, or failing that its form; lower case
    word_class: str = ""  # noun, plural (a form and not a lemma), name, pronoun, verb and so on
    rule: str = ""  # what found the head: GIVEN, MALT, MALT-SPAN, LINEAR or FAILED; CONCEPT in a graph
    # subject, object, indirect object, oblique, clause, complement, modifier, second layer,
    # or `understood` for a null instantiation and `concept` in a graph
    function: str = ""
    marker: str = ""  # its preposition, or a clause's subordinator
    noun_case: str = ""
    edge: str = ""  # `basic` or `extra` if it depends on the predicate, `none` if not; empty without a parse
    tokens: str = ""  # its words as `word/pos/N`, where the corpus has no whole sentences


# A predicate's word, word class and voice, and its arguments.
Analysed = tuple[int, str, str, tuple[Argument, ...]]


def analysis_of(annotation: Annotation, language: str) -> "_Dependencies | _Spans | _Concepts":
    if annotation.layout == "graph":
        return _Concepts(annotation)
    tree = annotation.tree
    if not tree or not annotation.has_words or (annotation.layout == "conll2009" and _is_foreign(annotation)):
        return _Spans(annotation, language)
    return _Dependencies(annotation, language)


def _is_foreign(annotation: Annotation) -> bool:
    """CoNLL-2009 has no universal tags, whatever its relations are."""
    return why_not_universal(annotation.tree).startswith("not relations")


def _write_span(words: Iterable[int]) -> str:
    """`3-5,9`, from words in rising order."""
    runs: list[list[int]] = []
    for word in words:
        if runs and runs[-1][1] == word - 1:
            runs[-1][1] = word
        else:
            runs.append([word, word])
    return ",".join(_run(first, last) for first, last in runs)


def phrase_argument(
    role: str, words: list[str], tags: str, span: Sequence[int], predicate: int, parents: Sequence[int] = ()
) -> Argument:
    """Words are numbered from 0 here, as the readers number them."""
    head, rule = find_head(tags, span, predicate, parents)
    opening = next((word for word in span if tags[word] != "B"), span[0])
    is_marked = tags[opening] in "pts" and (head is None or opening < head)
    return Argument(
        role,
        start=span[0] + 1,
        span=_write_span([word + 1 for word in span]),
        head=0 if head is None else head + 1,
        word="" if head is None else words[head].lower(),
        word_class="" if head is None else WORD_CLASS[tags[head]],
        rule=rule,
        marker=words[opening].lower() if is_marked else "",
    )


def voice_of(tags: str, verb: int) -> str:
    """A past participle is passive unless `have` stands before it."""
    if WORD_CLASS[tags[verb]] != "verb":
        return ""
    return "passive" if tags[verb] == "E" and not tags[:verb].rstrip("BR,").endswith("H") else "active"


def _letters(annotation: Annotation, language: str) -> str:
    """Its parts of speech, as `heads.py` takes them. Those of bare English words are guessed."""
    words = annotation.words
    if words[0][XPOS] != "_" and (language == "en" or words[0][UPOS] == "_"):
        return "".join([penn_letter(word[XPOS], word[FORM]) for word in words])
    if words[0][UPOS] == "_" and language == "en" and annotation.has_words:
        verbs = {predicate.word - 1 for predicate in annotation.predicates if predicate.pos == "v"}
        return guessed_letters([word[FORM] for word in words], verbs)
    return "".join([letter_of(word[UPOS]) for word in words])


class _Dependencies:
    """A tree in Universal Dependencies. An argument that is given as a word has that word's phrase."""

    def __init__(self, annotation: Annotation, language: str) -> None:
        self._annotation, self._language, self._tree = annotation, language, DependencyTree(annotation.tree)
        self._tags = ""

    def of(self, predicate: Predicate) -> Analysed:
        tree, rows, verb, arguments = self._tree, self._tree.rows, predicate.word, []
        for filler in predicate.fillers:
            (role, prefix, suffix), word, given, _, _ = filler
            rule, start = "GIVEN", word
            if not word:
                word, rule, start = self._head(filler, verb)
            span = _run(*given) if given else _span(tree.phrase(word, verb))
            if not word:
                arguments.append(Argument(prefix + role, suffix, start, span, rule=rule))
                continue
            edge, function = tree.attachment(word, verb)
            marker = case = ""
            if function:
                for child in tree.markers(word) if tree.children[word] and function != "complement" else ():
                    if not marker and rows[child][XPOS] != "POS":
                        marker = rows[child][FORM].lower().replace(" ", "_")
                case = tree.morphology(word).get("Case", "") if self._language != "en" else ""
            else:
                # Its preposition and case are another clause's, but a relative pronoun shows its function.
                for other in predicate.fillers:
                    if other.label.prefix == "R-" and other.label.role == role:
                        function = tree.attachment(other.head or self._head(other, verb)[0], verb)[1]
                        break
            row = rows[word]
            lemma, kind, role = lemma_in(row), word_class_of(row[UPOS], row[XPOS]), prefix + role
            fields = role, suffix, start, span, "", word, lemma, kind, rule, function, marker, case, edge, ""
            arguments.append(tuple.__new__(Argument, fields))
        word_class = word_class_of(rows[verb][UPOS], rows[verb][XPOS])
        voice = "" if word_class != "verb" else "passive" if tree.is_passive(verb) else "active"
        return verb, word_class, voice, tuple(arguments)

    def _head(self, filler: Filler, verb: int) -> tuple[int, str, int]:
        """Of a span, with the rule that found it and the span's first word."""
        if not self._tags:
            self._tags = _letters(self._annotation, self._language)
            self._parents = [head - 1 for head in self._tree.heads[1:]]
        first, last = filler.span or (0, 0)
        head, rule = find_head(self._tags, range(first - 1, last), verb - 1, self._parents)
        return 0 if head is None else head + 1, rule, first


class _Spans:
    """Without such a tree, the rules of `heads.py` find each argument's content word, and no function.

    CoNLL-2012's trees have no function tags, and give worse heads than its parts of speech alone.
    """

    def __init__(self, annotation: Annotation, language: str) -> None:
        self._words, self._tags = annotation.words, _letters(annotation, language)
        self._forms = (
            [word[FORM] for word in self._words] if annotation.has_words else [""] * len(self._words)
        )
        self._tree = (
            DependencyTree(annotation.tree) if annotation.tree and any(annotation.tree.heads) else None
        )
        self._is_english = language == "en"

    def of(self, predicate: Predicate) -> Analysed:
        verb, tags = predicate.word - 1, self._tags
        arguments = tuple([self._argument(filler, verb) for filler in predicate.fillers])
        # Only its word tells `have` from another verb, and so an active participle from a passive one.
        voice = voice_of(tags, verb) if self._is_english and self._forms[verb] else ""
        return predicate.word, "" if tags[verb] == "X" else WORD_CLASS[tags[verb]], voice, arguments

    def _argument(self, filler: Filler, verb: int) -> Argument:
        (role, prefix, suffix), given, span, _, _ = filler
        words = range(span[0] - 1, span[1]) if span else self._phrase(given, verb + 1)
        found = phrase_argument(prefix + role, self._forms, self._tags, words, verb)
        # CoNLL-2009 marks a phrase at its preposition. That stays its head, and its noun is its filler.
        content = found.head if not given or self._tags[given - 1] in "pts" else given
        if not content or (self._tags[content - 1] == "X" and not self._forms[0]):
            return found._replace(
                suffix=suffix, head=given, word_class="", rule="GIVEN" if given else "FAILED"
            )
        row = self._words[content - 1]
        word, word_class = lemma_in(row) if self._forms[0] else "", WORD_CLASS[self._tags[content - 1]]
        word_class = "noun" if word_class == "plural" and row[LEMMA] != "_" else word_class
        rule = "GIVEN" if given else found.rule
        return found._replace(
            suffix=suffix, head=given or content, word=word, word_class=word_class, rule=rule
        )

    def _phrase(self, head: int, verb: int) -> Sequence[int]:
        """A modal that governs the predicate is an argument by itself."""
        if not self._tree or self._tags[head - 1] == "M":
            return [head - 1]
        return [word - 1 for word in _set_bits(self._tree.phrase(head, verb))]


class _Concepts:
    """A graph's fillers are concepts. Each has a place if just one word of the sentence is a form of it."""

    def __init__(self, annotation: Annotation) -> None:
        self._annotation = annotation
        self._places: dict[str, list[int]] = {}
        for place, word in enumerate(annotation.words, 1):
            form = _EDGE_OF_WORD.sub("", word[FORM].lower())
            for lemma in {form, irregular_lemma(form), *regular_stems(form)}:
                self._places.setdefault(lemma, []).append(place)

    def of(self, predicate: Predicate) -> Analysed:
        arguments = [
            self._argument(label.role, concept)
            for label, _, _, concept, _ in sorted(predicate.fillers, key=lambda f: f.label)
        ]
        if predicate.is_negated:
            arguments.append(
                Argument("ARGM-NEG", pointer="-", word="not", word_class="adverb", function="concept")
            )
        # A concept has no part of speech: `sell-01` stands for `sale` too.
        return self._place(self._annotation.lemma_of(predicate)), "other", "", tuple(arguments)

    def _argument(self, role: str, concept: str) -> Argument:
        word = _SENSE_NUMBER.sub("", concept).strip('"').lower()
        if concept.startswith('"'):
            word_class = "name"
        elif word in data.words("graphs", "pronouns"):
            word_class = "pronoun"
        else:
            word_class = "number" if word[:1].isdecimal() else "noun" if word == concept.lower() else "verb"
        filler = self._place(word), word, word_class, "CONCEPT", "concept"
        return Argument(role, "", 0, "", concept.strip('"'), *filler)

    def _place(self, lemma: str) -> int:
        places = self._places.get(re.split("[ _-]", lemma)[0], ())
        return places[0] if len(places) == 1 else 0


@lru_cache(maxsize=256)
def word_class_of(upos: str, xpos: str) -> str:
    word_class = WORD_CLASS[letter_of(xpos if upos == "_" else upos)]
    return "noun" if word_class == "plural" else word_class


def _run(first: int, last: int) -> str:
    return f"{first}-{last}" if first < last else str(first)


@lru_cache(maxsize=2**14)
def _span(bits: int) -> str:
    return _write_span(_set_bits(bits))


def _set_bits(bits: int) -> list[int]:
    return [word for word, bit in enumerate(bin(bits)[:1:-1]) if bit == "1"]
