"""Princeton WordNet's database files, as `man 5 wndb` describes them."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from lexgraph import data
from lexgraph.model import Inflection, Lexicon, Location, Synset
from lexgraph.sources import Archive

Record = TypeVar("Record")
# By part of speech, the key and number of each sense, under its synset's offset and its lemma.
Senses = dict[str, dict[str, tuple[str, int]]]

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
    senses: Senses = {letter: {} for letter in LETTERS.values()}
    _records(archive, "index.sense", partial(_add_sense, senses))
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


def _records(archive: Archive, pattern: str, parse: Callable[[str], Record]) -> list[Record]:
    records = []
    for name, text in archive.texts(pattern):
        for number, line in enumerate(text.split("\n"), 1):
            if line and (not line[0].isspace() or not LICENCE_OR_BLANK.match(line)):
                try:
                    records.append(parse(line))
                except (ValueError, LookupError):
                    archive.reject(Location(name, number), f"not a line of WordNet's {pattern}")
    return records


def _add_sense(senses: Senses, line: str) -> None:
    sense_key, offset, number, _ = line.split()
    lemma, _, kind = sense_key.partition("%")
    letter = LETTERS[kind[0]]
    senses[letter][offset + lemma] = (sense_key, int(number)) if letter == "v" else _unkeyed(number)


@cache
def _unkeyed(number: str) -> tuple[str, int]:
    """Only verbs keep their sense keys."""
    return "", int(number)


def _topic(line: str) -> tuple[str, str]:
    number, name, *_ = line.split()
    return number, name


def _synset(senses: Senses, topics: dict[str, str], line: str) -> Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    offset, letter = fields[0], LETTERS[fields[2]]
    after_words = 4 + 2 * int(fields[3], 16)
    lemmas, sense_keys, numbers, pointers = [], [], [], {}
    for lemma in fields[4:after_words:2]:
        if letter == "a":
            lemma = lemma.partition("(")[0]  # `galore(ip)` says where it may stand
        sense_key, number = senses[letter].get(offset + lemma.lower(), ("", 0))
        lemmas.append(lemma)
        sense_keys.append(sense_key)
        numbers.append(number)
    if not lemmas:
        raise ValueError(line)
    after_pointers = after_words + 1 + 4 * int(fields[after_words])
    for n in range(after_words + 1, after_pointers, 4):
        if fields[n] in POINTERS:
            # Pointers between words repeat once they are read as pointers between synsets.
            pointers[POINTERS[fields[n]], f"wn:{fields[n + 1]}-{LETTERS[fields[n + 2]]}"] = True
    return Synset(
        f"wn:{offset}-{letter}",
        tuple(lemmas),
        gloss.strip(),
        tuple(sense_keys) if letter == "v" else (),
        tuple(numbers),
        tuple(pointers),
        topics.get(fields[1], ""),
        _verb_frames(fields[after_pointers + 1 :], lemmas) if letter == "v" else (),
    )


def _verb_frames(fields: list[str], lemmas: list[str]) -> tuple[tuple[int, str], ...]:
    """Each is `+`, its number, and the number of the word that takes it, or 00 for all."""
    words, known = ["", *lemmas], data.table("wordnet-frames")["frames"]
    pairs = zip(fields[1::3], fields[2::3], strict=True)
    frames = tuple([(int(number), words[int(word, 16)]) for number, word in pairs])
    if any(str(number) not in known for number, _ in frames):
        raise ValueError(fields)
    return frames


def _inflections(letter: str, line: str) -> list[Inflection]:
    form, first, *others = line.split()
    return [Inflection(form, lemma, letter) for lemma in (first, *others)]
