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
# Patterns are matched with front vowels made back. Group 1 is the root, without the stem's last vowel.
_INFINITIVE = re.compile(r"(.+[aeiou])da|(.+[lnr])[lnr]a|(.+s)ta|(.+h)da|(.+)[aeiou]t?a")
_NO_REGULAR_BASE = "(?!)"
# Each suffix, what follows the root in the derived verb, and what follows it in a regular base.
_SUFFIXES = (
    ("-ttA", re.compile(r"(.{2,})([aeiou])ttaa"), r"\2t?a"),  # liik-u-ttaa, liikk-u-a
    ("-ttA", re.compile(r"(.+[aeiou]{2})ttaa"), "da"),  # syö-ttää, syö-dä
    ("-ttA", re.compile(r"(.{2,})([aeio])uttaa"), r"\2ta"),  # murh-a-uttaa, murh-a-ta
    (
        "-ttA",
        re.compile(r"(.{2,})[aeiou]tella"),
        _NO_REGULAR_BASE,
    ),  # liik-u-tella, a frequentative of the causative
    ("-ntA", re.compile(r"(.{2,})([ae])ntaa"), "eta"),  # lyh-e-ntää, lyh-e-tä
    ("-UtU", re.compile(r"(.{2,})([aeio])utua"), r"\2t?a"),  # puk-e-utua, puk-e-a
    ("-UtU", re.compile(r"(.{2,})([aeiou])\2ntua"), r"\2t?a"),  # kirj-a-antua, kirj-a-ta
    ("-UtU", re.compile(r"(.+oi)tua"), "da"),  # aktivoi-tua, aktivoi-da
    ("-U", re.compile(r"(.+t)ua"), "aa"),  # kaat-ua, kaat-aa
    ("-U", re.compile(r"(.{2,})ua"), _NO_REGULAR_BASE),  # kuul-ua, kuul-la
)


class Derivation(NamedTuple):
    derived: str
    suffix: str
    base: str
    is_regular: bool  # the stem's vowel and grade are as the suffix demands, so chance is unlikely


def derivations(lemmas: Iterable[str]) -> Iterator[Derivation]:
    """By form alone: the meanings have yet to agree."""
    ordered = sorted(set(lemmas))
    by_root: dict[str, list[str]] = defaultdict(list)
    for lemma in ordered:
        if match := _INFINITIVE.fullmatch(lemma.translate(_BACK_VOWELS)):
            by_root[lemma[: match.end(match.lastindex or 0)]].append(lemma)
    for lemma in ordered:
        seen = {lemma}
        for suffix, pattern, ending in _SUFFIXES:
            if not (match := pattern.fullmatch(lemma.translate(_BACK_VOWELS))):
                continue
            own = lemma[: match.end(1)]
            for root in _grades(own):
                for base in by_root.get(root, ()):
                    rest = base[len(root) :].translate(_BACK_VOWELS)
                    if base not in seen and (suffix != "-U" or rest != "ua"):
                        seen.add(base)
                        regular = re.fullmatch(match.expand(ending), rest) and _is_in_grade(
                            own, suffix, root, rest
                        )
                        yield Derivation(lemma, suffix, base, bool(regular))


def _grades(root: str) -> list[str]:
    swaps = [*_GRADES, *((weak, strong) for strong, weak in _GRADES)]
    return [root, *(root.removesuffix(old) + new for old, new in swaps if root.endswith(old))]


def _is_in_grade(derived_root: str, suffix: str, base_root: str, base_ending: str) -> bool:
    """An infinitive in -VtA shows the weak grade and one in -VA the strong. -ttA and -ntA take the weak."""
    base_is_weak = base_ending.endswith("ta")
    if derived_root == base_root:
        return True
    if suffix in ("-ttA", "-ntA") and not base_is_weak:
        strong, weak = base_root, derived_root
    elif suffix != "-U" and base_is_weak:
        strong, weak = derived_root, base_root
    else:
        return False
    return next((strong.removesuffix(old) + new for old, new in _GRADES if strong.endswith(old)), "") == weak
