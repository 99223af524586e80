"""The rolesets that a word may evoke, and the words that may be its arguments."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexgraph.label.trees import Tree
from lexgraph.text import regular_stems

Aliases = Mapping[str, Sequence[Sequence[str]]]  # by word: (roleset, part of speech, other words)

MAX_STEPS_UP = 3
MAX_SIBLINGS = 30
LETTER_OF_TAG = {"VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "ADJ": "j", "ADV": "r"}


class Match(NamedTuple):
    pos: str  # of the alias
    others: tuple[int, ...]  # the other words of a phrase


class Candidate(NamedTuple):
    word: int
    up: tuple[int, ...]  # from the predicate to the common ancestor, which is the last
    path: str


def rolesets(tree: Tree, word: int, aliases: Aliases) -> dict[str, list[Match]]:
    """Each with the ways in which its aliases fit the sentence."""
    found: dict[str, list[Match]] = {}
    entries = [entry for spelling in _spellings(tree, word) for entry in aliases.get(spelling, ())]
    below = _below(tree, word) if any(rest for _, _, rest in entries) else {}
    for id, pos, rest in entries:
        if all(map(below.__contains__, others := rest.split())):
            found.setdefault(id, []).append(Match(pos, tuple([below[other] for other in others])))
    return found


def _spellings(tree: Tree, word: int) -> list[str]:
    lemma, form = tree.lemmas[word], tree.forms[word]
    spellings = [lemma.replace("#", "")]
    if tree.tags[word] != "VERB" or lemma == form:
        spellings.append(form)
    if lemma.endswith("minen"):
        spellings += regular_stems(spellings[0], "finnish action noun")
    return list(dict.fromkeys(spellings))


def near_rolesets(tree: Tree, word: int, aliases: Aliases) -> dict[str, list[Match]]:
    """For a word that is known to be a predicate, and is no alias as it stands."""
    lemma = tree.lemmas[word]
    last_part = lemma.replace("#", "-").rpartition("-")[2]
    for spelling in (tree.forms[word], last_part, *regular_stems(lemma)):
        if found := {id: [Match("near", ())] for id, _, rest in aliases.get(spelling, ()) if not rest}:
            return found
    return {id: [Match("part", ())] for id, pos, _ in aliases.get(lemma, ()) if pos != "l"}


def _below(tree: Tree, head: int) -> dict[str, int]:
    """The words that may form a phrase with it, by lemma and by form; the nearest of each spelling."""
    found: dict[str, int] = {}
    level = tree.children[head]
    for _ in range(3):
        for word in level:
            found.setdefault(tree.lemmas[word], word)
            found.setdefault(tree.forms[word], word)
        phrases = (word for word in level if tree.tags[word] != "VERB" and tree.relations[word] != "conj")
        level = [child for word in phrases for child in tree.children[word]]
    return found


def arguments(tree: Tree, predicate: int) -> Iterator[Candidate]:
    """The predicate's dependents, its nearest ancestors and their dependents."""
    relations = tree.relations
    up: tuple[int, ...] = (predicate,)
    path = ""
    while True:
        for child in _nearest(tree.children[up[-1]], predicate):
            if child not in up:
                yield Candidate(child, up, f"{path}>{relations[child]}")
        head = tree.heads[up[-1]]
        if not head or len(up) > MAX_STEPS_UP + (relations[predicate] in ("cop", "conj")):
            return
        path += f"{relations[up[-1]]}<"
        up += (head,)
        yield Candidate(head, up, path)


def _nearest(words: list[int], predicate: int) -> list[int]:
    if len(words) <= MAX_SIBLINGS:
        return words
    return sorted(words, key=lambda word: abs(word - predicate))[:MAX_SIBLINGS]
