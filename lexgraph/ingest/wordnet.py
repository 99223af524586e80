"""Princeton WordNet's database files, as `man 5 wndb` describes them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from lexgraph.model import Inflection, Lexicon, Location, Synset
from lexgraph.sources.archive import Archive

Record = TypeVar("Record")
Senses = dict[str, tuple[str, int]]

# The suffix of each part of speech's files, and PropBank's letter for it.
PARTS_OF_SPEECH = {"verb": "v", "noun": "n", "adj": "j", "adv": "r"}
# Sense keys give the kind of synset as a digit. Satellites count as adjectives.
LETTERS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a", "n": "n", "v": "v", "a": "a", "s": "a", "r": "r"}
POINTERS = {
    "@": "hypernym",
    "@i": "hypernym",
    ">": "cause",
    "*": "entailment",
    "!": "antonym",
    "$": "verb-group",
    "+": "derivation",
}
# The lines of the licence at the head of a file are indented and numbered.
LICENCE_OR_BLANK = re.compile(r"\s+(\d{1,3}(\s|$)|$)")
RELEASE = re.compile(rb"WordNet (\d+\.\d+)")


def read(archive: Archive) -> Lexicon:
    senses = dict(_records(archive, "index.sense", _sense))
    topics = dict(_records(archive, "lexnames", _topic)) if archive.names("lexnames") else {}
    lexicon = Lexicon(versions={archive.source: archive.version or _version(archive)})
    for part, letter in PARTS_OF_SPEECH.items():
        if part == "verb" or archive.names(f"data.{part}"):
            lexicon.synsets += _records(archive, f"data.{part}", partial(_synset, senses, topics))
        if archive.names(f"{part}.exc"):
            for inflections in _records(archive, f"{part}.exc", partial(_inflections, letter)):
                lexicon.inflections += inflections
    return lexicon


def _version(archive: Archive) -> str:
    for name in archive.names("data.verb"):
        if release := RELEASE.search(archive.peek(name)):
            return release[1].decode()
    return "unknown"


def _records(archive: Archive, pattern: str, parse: Callable[[str], Record]) -> Iterator[Record]:
    for name, text in archive.texts(pattern):
        for number, line in enumerate(text.split("\n"), 1):
            if line and (not line[0].isspace() or not LICENCE_OR_BLANK.match(line)):
                try:
                    yield parse(line)
                except (ValueError, LookupError):
                    archive.reject(Location(name, number), f"not a line of WordNet's {pattern}")


def _sense(line: str) -> tuple[str, tuple[str, int]]:
    sense_key, offset, number, _ = line.split()
    lemma, _, kind = sense_key.partition("%")
    return f"wn:{offset}-{LETTERS[kind[0]]}{lemma}", (sense_key, int(number))


def _topic(line: str) -> tuple[str, str]:
    number, name, *_ = line.split()
    return number, name


def _synset(senses: Senses, topics: dict[str, str], line: str) -> Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    letter = LETTERS[fields[2]]
    key = f"wn:{fields[0]}-{letter}"
    after_words = 4 + 2 * int(fields[3], 16)
    lemmas = fields[4:after_words:2]
    if letter == "a":
        lemmas = [lemma.partition("(")[0] for lemma in lemmas]  # `galore(ip)` says where it may stand
    pointers = [
        (POINTERS[fields[n]], f"wn:{fields[n + 1]}-{LETTERS[fields[n + 2]]}")
        for n in range(after_words + 1, after_words + 1 + 4 * int(fields[after_words]), 4)
        if fields[n] in POINTERS
    ]
    sense_keys, numbers = zip(*[senses.get(key + lemma.lower(), ("", 0)) for lemma in lemmas], strict=True)
    return Synset(
        key,
        tuple(lemmas),
        gloss.strip(),
        sense_keys if letter == "v" else (),
        numbers,
        # Pointers between words repeat once they are read as pointers between synsets.
        tuple(dict.fromkeys(pointers) if len(pointers) > 1 else pointers),
        topics.get(fields[1], ""),
    )


def _inflections(letter: str, line: str) -> list[Inflection]:
    form, first, *others = line.split()
    return [Inflection(form, lemma, letter) for lemma in (first, *others)]
