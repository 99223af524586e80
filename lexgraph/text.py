"""Words: one spelling for all the ways in which people type them, and their inflection.

The regular endings are in `data/endings.tsv`. WordNet has the irregular forms, which callers pass in.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Literal

from lexgraph import data

Paradigm = Literal["english", "english plural", "finnish action noun"]

_MISSPELLING_SCORE = 70
_SEPARATORS = re.compile(r"[\s_.:\-‐-―]+")
# Accents, and the vowel marks of Hebrew and Arabic. Those of Japanese and Thai make other letters.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "þ": "th"})
# Lexicons list idioms without these, and people type them with.
_DETERMINERS = frozenset(
    ["a", "an", "the", "one's", "someone's", "somebody's", "my", "your", "his", "her", "its", "our", "their"]
)


def clean(text: str) -> str:
    # Bytes of a command line that are not UTF-8 arrive as lone surrogates, which the store refuses.
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode()).strip()


@lru_cache(maxsize=2**12)
def search_key(text: str) -> str:
    """`Look-up-05` and `look_up.5` give `look up 5`; `jump on the bandwagon` gives `jump on bandwagon`."""
    first, *others = _SEPARATORS.sub(" ", clean(text).casefold().replace("’", "'")).split() or [""]
    others = [word.lstrip("0") or "0" if word.isdigit() else word for word in others]
    return " ".join([first, *(word for word in others if word not in _DETERMINERS)])


def unaccented(key: str) -> str:
    """A search key as it is typed on an English keyboard: `enseñar` gives `ensenar`."""
    if key.isascii():
        return key
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def closed_spelling(verb: str) -> str:
    """What `e-mail` shares with `email`, and `give-up` with `give_up`.

    The hyphen of `re-sign` stays, as it tells the verb from `resign`. That of `re-enter` only parts vowels.
    """
    return re.sub("^re (?!e)", "re-", search_key(verb)).replace(" ", "")


def shortened(text: str, length: int) -> str:
    """Cut between words, where it is longer than that."""
    if len(text) <= length:
        return text
    return (text[:length].rpartition(" ")[0] or text[:length]).rstrip(",;:. ") + "…"


def counted(count: int, noun: str) -> str:
    """`1 roleset`, `1,200 rolesets`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


@lru_cache(maxsize=1024)  # a large table sorts the same few role names thousands of times
def natural_order(text: str) -> tuple[str, ...]:
    """A sort key that puts `ARG2` before `ARG10`."""
    return tuple(part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", text))


def regular_stems(word: str, paradigm: Paradigm = "english") -> list[str]:
    """What the word would be the regular inflection of, likeliest first. Most are not words: look them up."""
    if paradigm == "english plural" and word.endswith("ss"):
        return []
    stems = [word[: -len(ending)] + base for ending, base in _endings(paradigm) if word.endswith(ending)]
    if paradigm == "english":
        stems += [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]  # `stopped` doubles its consonant
    return [stem for stem in stems if len(stem) > 1]


def is_regular_form(word: str, stem: str) -> bool:
    """Whether English spells this one of `regular_stems` so: *hoping* is not of *hop*, nor *bed* of *be*."""
    ending = next((ending for ending in ("ing", "ed") if word.endswith(ending)), "")
    if ending:
        would_double = word == stem + ending and re.fullmatch("([^aeiou]*|s?qu)[aeiou][^aeiouwxy]", stem)
        return not would_double and bool(re.search("[aeiouy]", word.removesuffix(ending)))
    if word == stem + "es":
        return stem.endswith(("s", "x", "z", "ch", "sh", "o", "i"))
    return not word.endswith("ss")


def lemma_of(
    word: str,
    is_known: Callable[[str], object],
    irregular: Iterable[str] = (),
    paradigm: Paradigm = "english",
) -> str:
    """The first known lemma that the word is a form of, its `irregular` ones first; else the word itself."""
    return next(filter(is_known, [*irregular, *regular_stems(word, paradigm)]), word)


def irregular_lemma(word: str) -> str:
    """For an English verb where no lexicon is at hand: `sell` for `sold`. Most words are given back."""
    return _irregular_lemmas().get(word, word)


@cache
def _irregular_lemmas() -> dict[str, str]:
    lemmas = reversed(data.table("irregular-forms").items())
    return {form: lemma for lemma, forms in lemmas for form in forms}


def regular_forms(lemma: str) -> set[str]:
    """An English lemma and its regular inflections, with some that are not words."""
    endings = [(ending, base) for ending, base in _endings("english") if lemma.endswith(base)]
    doubled = {lemma + lemma[-1:] + ending for ending in ("ed", "ing")}
    return {lemma, *doubled, *(lemma.removesuffix(base) + ending for ending, base in endings)}


@cache
def _endings(paradigm: Paradigm) -> list[tuple[str, str]]:
    # Every search reads this, so it is not TOML, whose parser takes milliseconds to import.
    rows = (line.split("\t") for line in (data.FOLDER / "endings.tsv").read_text("utf-8").splitlines())
    return [(ending.lstrip("-"), base.lstrip("-")) for name, ending, base in rows if name == paradigm]


@lru_cache(maxsize=2**14)
def may_be_form(word: str, lemma: str, is_verb: bool) -> bool:
    """Whether an English word can be a use of the lemma, by spelling alone. It errs towards yes.

    A noun or adjective may be only related to its roleset's verb: *sale*, *theft*.
    """
    word, lemma = word.lower().replace("’", "'").replace("`", "'"), lemma.lower()
    stems = [stem for stem in lemma.replace("-", "_").split("_") if stem]
    parts = [word.replace("-", ""), *word.replace("/", "-").split("-")]
    if any(_is_like(part, stem, is_verb) for part in parts for stem in stems):
        return True
    from rapidfuzz import fuzz

    return fuzz.ratio(word, lemma) >= _MISSPELLING_SCORE


def _is_like(word: str, lemma: str, is_verb: bool) -> bool:
    needed = min(3, max(2, len(lemma) - 1)) if is_verb else 1
    if word.startswith(lemma[:needed]) or (len(lemma) > 3 and lemma[:4] in word):
        return True
    irregular = data.table("irregular-forms")
    splits = ((lemma[:at], lemma[at:]) for at in range(len(lemma)))
    return any(word == prefix + form for prefix, stem in splits for form in irregular.get(stem, ()))
