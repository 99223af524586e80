"""Sentences and words of plain text, in any language, each with its place in the text.

Wikimedia's sentencex finds the sentences, and ICU the words, also where a script has no spaces. Neither
needs a model. As in the treebanks, a hyphenated word is one word and *didn't* is two.
"""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import sentencex
from icu4py.breakers import WordBreaker

from lexgraph.annotations.records import MISC, Annotation, words_of

_PASSAGE_CHARACTERS = 100_000
_UNDECIDED_CHARACTERS = 200
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_LINE = re.compile(r"\S.*")
_PIECE = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")
_HYPHENS = ("-", "\N{HYPHEN}", "\N{NON-BREAKING HYPHEN}")
# Where an apostrophe parts two words. Each pattern ends with the first of them.
_ELISION = re.compile(r"(?:[cdjlmnst]|\w*qu|\w*ll|un)['’](?=\w)", re.IGNORECASE)
_CLITICS = {
    "en": re.compile(r".+?(?=(?:n['’]t|['’](?:s|m|d|re|ve|ll))$)|can(?=not$)", re.IGNORECASE),
    **dict.fromkeys(("fr", "it", "ca"), _ELISION),
}


class Token(NamedTuple):
    """`text[start:end]` is its form."""

    form: str
    start: int
    end: int


def sentences(text: str, language: str = "en", by_line: bool = False) -> Iterator[list[Token]]:
    """A blank line always ends a sentence. With `by_line`, each line is one."""
    code = language.partition("-")[0]
    for block in (_LINE if by_line else _PARAGRAPH).finditer(text):
        # A paragraph's lines may have been wrapped anywhere.
        flat = re.sub(r"\s", " ", block[0])
        found = () if by_line else sentencex.get_sentence_boundaries(code, flat)
        starts = sorted({0, *(each["start_index"] for each in found), len(flat)})
        for start, end in pairwise(starts):
            if tokens := _tokens(flat[start:end], block.start() + start, code):
                yield tokens


def _tokens(sentence: str, offset: int, language: str) -> list[Token]:
    tokens = []
    for piece in _PIECE.finditer(sentence):
        start = offset + piece.start()
        for form in _words(piece[0], language):
            tokens.append(Token(form, start, start := start + len(form)))
    return tokens


def _words(piece: str, language: str) -> Iterator[str]:
    """Of text without spaces. ICU's own offsets count UTF-16 units, so they are not used."""
    words: list[str] = []
    for word in WordBreaker(piece, language):
        if words[1:] and words[-1] in _HYPHENS and words[-2][-1].isalnum() and word[0].isalnum():
            words[-2:] = ["".join([*words[-2:], word])]
        elif words and word in ".-" and not words[-1].strip(word):  # an ellipsis or a dash
            words[-1] += word
        else:
            words.append(word)
    for word in words:
        first = _CLITICS[language].match(word) if language in _CLITICS else None
        yield from (first[0], word[first.end() :]) if first else (word,)


class Verbatim(NamedTuple):
    """A sentence as the user's text has it, line breaks and all."""

    text: str
    tokens: list[Token]


def annotations_of(
    text: str | Iterable[str],
    language: str = "en",
    document: str = "",
    by_line: bool = False,
    prefixes: Container[str] | None = None,
) -> Iterator[Annotation]:
    """Of a text, or its successive blocks. They have no predicates yet, and a `Verbatim` as their source.

    With `prefixes`, a hyphen is a word of its own, except after one of those.
    """
    number, first_line, offset = 0, 1, 0
    for passage, found in _passages([text] if isinstance(text, str) else text, language, by_line):
        line, counted = first_line, 0
        for tokens in found:
            start, number = tokens[0].start, number + 1
            line, counted = line + passage.count("\n", counted, start), start
            placed = [part for token in tokens for part in _parted(token, offset, prefixes)]
            words, spelt = words_of(token.form for token in placed), placed[0].form
            for word, (token, following) in zip(words, pairwise(placed), strict=False):
                is_joined = token.end == following.start
                word[MISC] = "SpaceAfter=No" if is_joined else "_"
                spelt += following.form if is_joined else f" {following.form}"
            source, comments = Verbatim(passage[start : tokens[-1].end], placed), [f"# text = {spelt}"]
            yield Annotation(
                words, (), line, document, number, "", language, comments=comments, source=source
            )
        first_line, offset = first_line + passage.count("\n"), offset + len(passage)


def _passages(
    blocks: Iterable[str], language: str, by_line: bool
) -> Iterator[tuple[str, Iterable[list[Token]]]]:
    """The text in parts that end between sentences, each with its sentences."""
    blocks = iter(blocks)
    text = next(blocks, "")
    for block in blocks:
        if len(text) > _PASSAGE_CHARACTERS:
            found = list(sentences(text, language, by_line))
            # The last may be unfinished, and the one before it may have been ended by half a word.
            while found and len(text) - found[-1][-1].end < _UNDECIDED_CHARACTERS:
                if len(text) - found[-1][0].start > _PASSAGE_CHARACTERS:
                    break  # no real sentence, and it must not grow without end
                found.pop()
            end = found[-1][-1].end if found else len(text) - len(text.lstrip())
            yield text[:end], found
            text = text[end:]
        text += block
    yield text, sentences(text, language, by_line)


def _parted(token: Token, offset: int, prefixes: Container[str] | None) -> Iterator[Token]:
    form, start = token.form, token.start + offset
    is_whole = prefixes is None or not form[0].isalnum() or form.partition("-")[0].lower() in prefixes
    for part in [form] if is_whole or "-" not in form else filter(None, re.split("(-)", form)):
        yield Token(part, start, start := start + len(part))
