"""Arguments as a task marks them, by head or by span, and each kind from the other."""

from collections.abc import Iterable
from itertools import pairwise

from lexgraph.annotate.readings import PARTICLE, Argument
from lexgraph.annotate.task_file import is_parsed
from lexgraph.annotations.arguments import analysis_of
from lexgraph.annotations.dependencies import DependencyTree
from lexgraph.annotations.records import Annotation, Filler, Predicate
from lexgraph.errors import LexgraphError
from lexgraph.ids import Label, typed_label


def with_heads(sentence: Annotation, word: int, arguments: Iterable[Argument]) -> list[Argument]:
    """By the rules that a corpus follows: from the tree, or else from the parts of speech."""
    arguments = list(arguments)
    if all(each.head for each in arguments):
        return arguments
    fillers = tuple(Filler(Label(each.label), each.head, each.span) for each in arguments)
    predicate = Predicate(word, "", fillers, pos="v")
    sentence = sentence._replace(predicates=(predicate,), tree=sentence.tree if is_parsed(sentence) else None)
    found = analysis_of(sentence, sentence.language).of(predicate)[3]
    heads = {(each.role, each.start): each.head for each in found}
    return [
        each._replace(head=each.head or heads.get((each.label, each.extent[0])) or each.extent[1])
        for each in arguments
    ]


def with_spans(sentence: Annotation, word: int, arguments: Iterable[Argument]) -> list[Argument]:
    """A head's span is its phrase in the tree. Without a tree, it gets none."""
    arguments = list(arguments)
    if all(each.span for each in arguments) or not is_parsed(sentence):
        return arguments
    tree, taken = DependencyTree(sentence.tree), {word}
    for each in arguments:
        taken.update(range(each.extent[0], each.extent[1] + 1))
    for at, each in enumerate(arguments):
        if not each.span:
            is_alone = each.head == word or each.label == PARTICLE
            first, last = each.extent if is_alone else tree.extent(each.head, word, taken)
            arguments[at] = each._replace(span=(first, last))
            taken.update((first, last))  # or phrases that cross would give spans that overlap
    return arguments


def marked(
    sentence: Annotation, word: int, arguments: Iterable[Argument], marking: str
) -> tuple[Argument, ...]:
    """In the order of the sentence. Where heads are marked, a longer span is kept beside its head."""
    arguments = [each._replace(label=_label(each.label)) for each in arguments]
    for each in arguments:
        first, last = each.extent
        if not 0 < first <= (each.head or first) <= last <= len(sentence.words):
            raise LexgraphError(f"{each} does not lie in the sentence, which has {len(sentence.words)} words")
    if marking == "spans":
        arguments = [Argument(each.label, 0, each.extent, each.is_unsure) for each in arguments]
    else:
        arguments = [
            each._replace(span=None) if each.extent[0] == each.extent[1] else each
            for each in with_heads(sentence, word, arguments)
        ]
    distinct = {(each.label, each.where): each for each in arguments}
    return tuple(sorted(distinct.values(), key=lambda each: (each.extent, each.label)))


def check_spans(word: int, arguments: Iterable[Argument]) -> None:
    """They must fit every format. A noun may be its own argument, so the predicate's word alone is one."""
    spans = [each for each in arguments if each.span]
    for each in spans:
        if each.extent[0] <= word <= each.extent[1] and each.extent != (word, word):
            raise LexgraphError(f"{each} runs over the predicate: mark its two parts, the second with C-")
    for one, other in pairwise(spans):
        if other.extent[0] <= one.extent[1]:
            raise LexgraphError(f"{one} and {other} overlap")


def _label(typed: str) -> str:
    return PARTICLE if typed.upper() == PARTICLE else str(typed_label(typed))
