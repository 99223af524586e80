"""A word's candidate rolesets, and a predicate's candidate arguments, as a dependency tree shows them."""

from collections.abc import Iterator
from typing import NamedTuple

from lexgraph.annotations.dependencies import HarmonisedTree
from lexgraph.label.candidates import Candidates, matching_rolesets
from lexgraph.label.senses import Aliases
from lexgraph.text import regular_stems

MAX_STEPS_UP = 3
MAX_SIBLINGS = 30


class CandidateArgument(NamedTuple):
    word: int
    up: tuple[int, ...]  # from the predicate to the common ancestor, which is the last
    path: str


def candidate_rolesets(tree: HarmonisedTree, word: int, aliases: Aliases) -> Candidates:
    return matching_rolesets(_spellings(tree, word), lambda: _below(tree, word), aliases)


def _spellings(tree: HarmonisedTree, word: int) -> list[str]:
    lemma, form = tree.lemmas[word], tree.forms[word]
    spellings = [lemma.replace("#", "")]
    if tree.tags[word] != "VERB" or lemma == form:
        spellings.append(form)
    if lemma.endswith("minen"):
        spellings += regular_stems(spellings[0], "finnish action noun")
    return list(dict.fromkeys(spellings))


def _below(tree: HarmonisedTree, head: int) -> dict[str, int]:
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


def candidate_arguments(tree: HarmonisedTree, predicate: int) -> Iterator[CandidateArgument]:
    """The predicate's dependents, its nearest ancestors and their dependents."""
    relations = tree.relations
    up: tuple[int, ...] = (predicate,)
    path = ""
    while True:
        for child in _nearest(tree.children[up[-1]], predicate):
            if child not in up:
                yield CandidateArgument(child, up, f"{path}>{relations[child]}")
        head = tree.heads[up[-1]]
        if not head or len(up) > MAX_STEPS_UP + (relations[predicate] in ("cop", "conj")):
            return
        path += f"{relations[up[-1]]}<"
        up += (head,)
        yield CandidateArgument(head, up, path)


def _nearest(words: list[int], predicate: int) -> list[int]:
    if len(words) <= MAX_SIBLINGS:
        return words
    return sorted(words, key=lambda word: abs(word - predicate))[:MAX_SIBLINGS]
