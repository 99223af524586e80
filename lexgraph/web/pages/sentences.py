"""A sentence in pieces, each with the label of the span that it shows, for `ui.sentence` to draw."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from lexgraph.graph.lexicon import Example


class Piece(NamedTuple):
    text: str
    label: str = ""


class Marked(NamedTuple):
    pieces: list[Piece]
    unplaced: list[Piece]  # spans that have no position, or that others cover


def marked_example(example: Example) -> Marked:
    return marked(example.text, [(Piece(span.text, span.label), span.ranges) for span in example.spans])


def with_spans(sentence: str, spans: Iterable[tuple[str, int, int]]) -> Marked:
    return marked(
        sentence, [(Piece(sentence[start:end], label), [(start, end)]) for label, start, end in spans]
    )


def marked(sentence: str, spans: Sequence[tuple[Piece, Sequence[tuple[int, int]]]]) -> Marked:
    """Where spans overlap, the shorter shows. Neighbouring words of one span make one piece."""
    owners: list[int | None] = [None] * len(sentence)
    lengths = [sum(end - begin for begin, end in ranges) for _, ranges in spans]
    for index in sorted(range(len(spans)), key=lambda i: (-lengths[i], spans[i][0].label == "rel")):
        previous = None
        for begin, end in sorted(spans[index][1]):
            start = previous if previous is not None and not sentence[previous:begin].strip() else begin
            owners[start:end] = [index] * len(sentence[start:end])
            previous = end
    pieces, position = [], 0
    for owner, run in groupby(owners):
        text = sentence[position : position + len(list(run))]
        pieces.append(Piece(text, "" if owner is None else spans[owner][0].label))
        position += len(text)
    shown = set(owners)
    return Marked(pieces, [piece for index, (piece, _) in enumerate(spans) if index not in shown])
