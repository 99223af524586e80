"""One spelling for all the ways in which people type a word or an id."""

import re
import unicodedata
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s_.:\-‐-―]+")
# Lexicons list idioms without these, and people type them with.
_DETERMINERS = frozenset(
    ["a", "an", "the", "one's", "someone's", "somebody's", "my", "your", "his", "her", "its", "our", "their"]
)
# English regular inflection, undone.
_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", "e"),
    ("ed", ""),
    ("ied", "y"),
    ("ing", "e"),
    ("ing", ""),
)


def clean(text: str) -> str:
    # Bytes of a command line that are not UTF-8 arrive as lone surrogates, which the store refuses.
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode()).strip()


def search_key(text: str) -> str:
    """`Look-up-05` and `look_up.5` give `look up 5`; `jump on the bandwagon` gives `jump on bandwagon`."""
    first, *others = _SEPARATORS.sub(" ", clean(text).casefold().replace("’", "'")).split() or [""]
    others = [word.lstrip("0") or "0" if word.isdigit() else word for word in others]
    return " ".join([first, *(word for word in others if word not in _DETERMINERS)])


def closed_spelling(verb: str) -> str:
    """What `e-mail` shares with `email`, and `give-up` with `give_up`.

    The hyphen of `re-sign` stays, as it tells the verb from `resign`. That of `re-enter` only parts vowels.
    """
    return re.sub("^re (?!e)", "re-", search_key(verb)).replace(" ", "")


def regular_stems(word: str) -> list[str]:
    """What the word would be the regular inflection of. Most are not words: look them up."""
    stems = [word[: -len(ending)] + base for ending, base in _ENDINGS if word.endswith(ending)]
    undoubled = [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]
    return [stem for stem in stems + undoubled if len(stem) > 1]


@lru_cache(maxsize=1024)  # a large table sorts the same few role names thousands of times
def natural_order(text: str) -> tuple[str, ...]:
    """A sort key that puts `ARG2` before `ARG10`."""
    return tuple(part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", text))
