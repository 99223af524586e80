"""Finnish verbs that look derived from one another: liikuttaa from liikkua, pukeutua from pukea."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_BACK_VOWELS = str.maketrans("äöy", "aou")
# Consonant gradation, strong to weak, at the end of a root. A suffix may call for either grade.
_GRADES = (
    *(("kk", "k"), ("pp", "p"), ("tt", "t"), ("nk", "ng"), ("mp", "mm"), ("lt", "ll"), ("nt", "nn")),
    *(("rt", "rr"), ("lk", "lj"), ("rk", "rj"), ("t", "d"), ("p", "v"), ("k", "")),
)
# Patterns are matched with front vowels made back. Each leaves the root, without the stem's last vowel.
_INFINITIVE = re.compile(r"(.+[aeiou])da|(.+[lnr])[lnr]a|(.+s)ta|(.+h)da|(.+)[aeiou]t?a")
_SUFFIXES = (
    ("-ttA", re.compile(r"(.{2,})[aeiou]ttaa")),  # liiku-ttaa
    ("-ttA", re.compile(r"(.+[aeiou]{2})ttaa")),  # syö-ttää
    ("-ttA", re.compile(r"(.{2,})[aeio]uttaa")),  # murha-uttaa
    ("-ttA", re.compile(r"(.{2,})[aeiou]tella")),  # liiku-tella, its frequentative
    ("-ntA", re.compile(r"(.{2,})[ae]ntaa")),  # lyhe-ntää
    ("-UtU", re.compile(r"(.{2,})[aeio]utua")),  # puke-utua
    ("-UtU", re.compile(r"(.{2,})([aeiou])\2ntua")),  # kirja-antua
    ("-UtU", re.compile(r"(.+oi)tua")),  # aktivoi-tua
    ("-U", re.compile(r"(.{2,})ua")),  # kaat-ua
)


class Derivation(NamedTuple):
    derived: str
    suffix: str
    base: str


def derivations(lemmas: Iterable[str]) -> Iterator[Derivation]:
    """By form alone: the meanings have yet to agree."""
    ordered = sorted(set(lemmas))
    by_root: dict[str, list[str]] = defaultdict(list)
    for lemma in ordered:
        if match := _INFINITIVE.fullmatch(lemma.translate(_BACK_VOWELS)):
            by_root[lemma[: match.end(match.lastindex or 0)]].append(lemma)
    for lemma in ordered:
        seen = {lemma}
        for suffix, pattern in _SUFFIXES:
            if match := pattern.fullmatch(lemma.translate(_BACK_VOWELS)):
                for root in _grades(lemma[: match.end(1)]):
                    for base in by_root.get(root, ()):
                        if base not in seen and _may_take(base, suffix):
                            seen.add(base)
                            yield Derivation(lemma, suffix, base)


def _grades(root: str) -> list[str]:
    swaps = [*_GRADES, *((weak, strong) for strong, weak in _GRADES)]
    return [root, *(root.removesuffix(old) + new for old, new in swaps if root.endswith(old))]


def _may_take(base: str, suffix: str) -> bool:
    plain = base.translate(_BACK_VOWELS)
    if suffix == "-ntA":
        return plain.endswith(("eta", "ata"))
    return suffix != "-U" or not plain.endswith("ua")
