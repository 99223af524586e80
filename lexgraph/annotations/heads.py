"""The head of a span, by the three rules of Rollenwechsel-English (Sayeed, Shkadzko and Demberg 2018).

A sentence is a string with a letter for each word's part of speech, as `data/tags.toml` lists them, and words
are numbered from 0. Heads are content words, as in Universal Dependencies: a phrase's noun and not its
preposition, a clause's main verb and not its auxiliary, and what a copula says of its subject.
"""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from lexgraph import data

_OPEN_CLASS = frozenset("NSPRC$VIGEHJB")
WORD_CLASS = data.headings("tags", "classes")
_LETTER = data.headings("tags", "letters")
_VERBS, _SUBORDINATORS = data.headings("tags", "auxiliaries"), data.headings("tags", "subordinators")
_CLOSED_CLASS = data.headings("tags", "closed_class")
_SHAPES = [(re.compile(pattern), letter) for letter, pattern in data.table("tags")["shapes"].items()]


def penn_letter(tag: str, word: str) -> str:
    """For a tag of the Penn Treebank or of TreeTagger."""
    letter = letter_of(tag)
    if letter in "VIGE":
        return _VERBS.get(word.lower(), letter)
    return "s" if letter == "p" and word.lower() in _SUBORDINATORS else letter


def guessed_letters(words: Sequence[str], verbs: Container[int]) -> str:
    """For English without tags, in which some words are known to be verbs. Most others pass for nouns."""
    letters = ""
    for place, word in enumerate(words):
        lower = word.lower()
        letter = _VERBS.get(lower) or _SUBORDINATORS.get(lower) or _CLOSED_CLASS.get(lower)
        if lower in ("'s", "’s", "s") and place not in verbs:
            letter = "'"
        elif lower == "that" and letters[-1:] in ("", "p", ","):
            letter = "D"
        elif place in verbs and letter not in ("A", "H"):
            letter = _verb_letter(lower, letters.rstrip("B")[-1:])
        elif word[:1].isupper() and place and (not letter or (word.isupper() and len(word) > 1)):
            letter = "P"
        elif word[:1].isupper() and not letter and lower.endswith("s"):
            letter = "N"  # a name or a plural, at the start of the sentence
        letters += letter or next(letter for pattern, letter in _SHAPES if pattern.search(lower))
    return letters


def _verb_letter(word: str, before: str) -> str:
    if word.endswith("ing"):
        return "G"
    return "I" if before in ("t", "M") else "E" if before in ("A", "H") else "V"


def claws_letter(tag: str) -> str:
    """For a tag of the British National Corpus, which writes an uncertain one as `NN1-VVB`."""
    tag = tag.partition("-")[0].upper()
    return "p" if tag == "PRP" else "A" if tag.startswith("VB") else letter_of(tag)


@lru_cache(maxsize=1024)
def letter_of(tag: str) -> str:
    return _LETTER.get(tag.upper(), "X")


Rule = Literal["MALT", "MALT-SPAN", "LINEAR", "FAILED"]


class Head(NamedTuple):
    word: int | None
    rule: Rule


def find_head(tags: str, span: Sequence[int], predicate: int = -1, parents: Sequence[int] = ()) -> Head:
    """`parents` holds the word that each word depends on, or -1. Without it only the tags are used."""
    if parents:
        candidates = [word for word in span if tags[word] in _OPEN_CLASS]
        if (word := _nearest_below(predicate, candidates, parents)) is not None:
            return Head(word, "MALT")
        if (word := _attached_furthest_left(span, candidates, parents)) is not None:
            return Head(word, "MALT-SPAN")
    word = _by_tags(tags, span, predicate)
    return Head(word, "FAILED" if word is None else "LINEAR")


def _by_tags(tags: str, span: Sequence[int], predicate: int) -> int | None:
    # A copula that was cut out of the span still shows where the subject ends.
    if span and span[0] <= predicate + 1 <= span[-1] and predicate not in span and tags[predicate] == "A":
        whole = sorted([*span, predicate])
        place = linear_head("".join([tags[word] for word in whole]), whole.index(predicate))
        if place is not None and whole[place] != predicate:
            return whole[place]
    place = linear_head("".join([tags[word] for word in span]))
    return None if place is None else span[place]


def _nearest_below(predicate: int, candidates: list[int], parents: Sequence[int]) -> int | None:
    nearest, fewest = None, len(parents)
    for candidate in candidates:
        word, steps = candidate, 0
        while word not in (predicate, -1) and steps < fewest:
            word, steps = parents[word], steps + 1
        if word == predicate != -1 and 0 < steps < fewest:
            nearest, fewest = candidate, steps
    return nearest


def _attached_furthest_left(span: Sequence[int], candidates: list[int], parents: Sequence[int]) -> int | None:
    inside, eligible = set(span), set(candidates)
    links = [(word, parents[word]) for word in span if parents[word] in inside]
    # A link reaches as far as its left end, and the word that governs it has the first claim.
    claims = [
        (min(link), rank, word) for link in links for rank, word in enumerate(link[::-1]) if word in eligible
    ]
    return min(claims)[2] if claims else None


# The head is found early or not at all, and some patterns are quadratic.
_WORDS_READ = 120

_OPENING = re.compile(r"(?:[,Uc\-prs]|X(?=[^X,])|B+(?=[,swt].*[^,]|p[DO].*p)|B(?=p[GC]))*+")
_MODIFIER = r"""(?>
      [JC$NSP'X] | (?<=')[DO]
    | (?<=[^,])-(?=[^,]) | (?<=-)[EGIprB]                           # a little-known rule
    | B+(?=[JC$-]|[EG][JNS])                                        # a very old rule
    | (?<![NSP])[EG](?=[-JNSP])                                     # the attached file
    | (?<=J)[,c](?=B*[JE][JC,c]*[NS])(?!J,)                         # a big and old house
    | (?<=[DOJ]),(?=[JNSP]) | (?<=[DO],[NP]),(?=[NS]) | (?<=[DO],[NPJ][NP]),(?=[NS])  # the "edit" menu
    | (?<=C)[cpt](?=C[JNS]) | (?<=J)p(?=[C$])                       # two or three days, more than 60 days
    | (?<=[DO])[BpI](?=[-NS])                                       # an inside cabin
    | (?<=[DO][NP])c(?=[NP][NS])                                    # their ham and egg sandwich
)"""
_NOUN_PHRASE = re.compile(
    rf"""W[NS]+ | [RxW](?:D(?![JNSPC]))?
    | [DO]*(?:{_MODIFIER}*(?:[NSPC$JX]|(?<=-)[EG])|(?<=[DO])G) | D""",
    re.VERBOSE,
)
_ADVERBS = re.compile(r"B+(?![BAHMVIGEt])")
_VERB_GROUP = re.compile(r"[Bt,]*(?:[AHM][RD]?[B,]*)*([VIGE])")
_AUXILIARIES = re.compile(r"[Bt,]*(?:[AHM]R?B*(?=[AHM]))*([AHM])")
_FINITE = re.compile(r"(?<![tM])(?<![tM]B)[AHMV]")
# What shows that a finite verb further on is in a clause of its own.
_NEW_CLAUSE = re.compile(r"[Wws]|[NS]P$|[NSPRJCB],?[Rx]|[NSP][DO]|,c|c[Rx]|cB?$|p$")
_RELATIVE = re.compile(r"[NSP],?p?[Ww]|[NSP][Rs]")
_BEFORE_COMPLEMENT = re.compile(r"(?:R(?=.*\w))?[B,]*p*,?")
_MEASURED = re.compile("C[NS](J)")  # 19 years old
_PHRASE_HEADS = [
    re.compile(pattern)
    for pattern in (r"^([RxW])(?![NS])", r"(\$)C*$", r"([NS])[^NS]*$", r"(P)[^P]*$", r"(C)[^J]*$", r"(J)$")
]


@lru_cache(maxsize=2**14)
def linear_head(tags: str, copula: int | None = None) -> int | None:
    """The head's place in `tags`. `copula` is the place of a verb known to be that of the main clause."""
    tags = tags[:_WORDS_READ]
    in_main_clause = copula is not None and not _RELATIVE.search(tags, 0, copula)
    place = _clause_head(tags, copula or 0) if in_main_clause else _head_from(tags, 0)
    if place is None:
        place = next((tags.index(letter) for letter in "NSPRVIGEJCB$HAM" if letter in tags), None)
    return place


def _head_from(tags: str, start: int) -> int | None:
    start = opening.end() if (opening := _OPENING.match(tags, start)) else start
    if tags[start : start + 1] in ("W", "w") and (verb := _FINITE.search(tags, start)):
        return _clause_head(tags, verb.start())
    phrase = _NOUN_PHRASE.match(tags, start)
    if tags[start : start + 1] in ("G", "w") or not phrase:
        if adverbs := _ADVERBS.match(tags, start):
            following = _NOUN_PHRASE.match(tags, adverbs.end())
            return _phrase_or_clause(tags, following) if following else adverbs.end() - 1
        return _clause_head(tags, start + (tags[start : start + 1] == "w"))
    return _phrase_or_clause(tags, phrase)


def _phrase_or_clause(tags: str, phrase: re.Match[str]) -> int | None:
    if infinitive := re.match("p[RN]tB?([IH])", tags):  # for them to come, in order to see
        return infinitive.start(1)
    verb = _FINITE.search(tags, phrase.end())
    if verb and not _NEW_CLAUSE.search(tags, phrase.end() - 1, verb.start()):
        return verb.start() if phrase[0] == "x" and verb[0] == "A" else _clause_head(tags, verb.start())
    if re.fullmatch("[BDJ]*[CJ][NS]B", tags):  # two weeks ago
        return len(tags) - 1
    return _phrase_head(tags, phrase)


def _clause_head(tags: str, start: int) -> int | None:
    if group := _VERB_GROUP.match(tags, start):
        return group.start(1)
    auxiliaries = _AUXILIARIES.match(tags, start)
    if not auxiliaries:
        return None
    is_copula = auxiliaries[1] == "A" and "x" not in tags[:start]
    return (_complement_head(tags, auxiliaries.end()) if is_copula else None) or auxiliaries.start(1)


def _complement_head(tags: str, start: int) -> int | None:
    rest = _BEFORE_COMPLEMENT.match(tags, start)
    end = rest.end() if rest else start
    if measured := _MEASURED.match(tags, end):
        return measured.start(1)
    if complement := _NOUN_PHRASE.match(tags, end):
        return _phrase_head(tags, complement)
    adverb = tags.rfind("B", start, end)
    return adverb if adverb >= 0 else None


def _phrase_head(tags: str, phrase: re.Match[str]) -> int:
    # A possessor is not the head.
    start = max(phrase.start(), tags.rfind("'", phrase.start(), phrase.end() - 1) + 1)
    text = tags[start : phrase.end()]
    # A person's name is headed by its first word. After a preposition a name is more often a place's.
    if re.fullmatch("PP+|[JPN]*NPP+", text) and tags[start - 1 : start] != "p":
        return start + len(text.rstrip("P"))
    found = next((found for pattern in _PHRASE_HEADS if (found := pattern.search(text))), None)
    return start + found.start(1) if found else phrase.end() - 1
