"""How alike two English descriptions are. Framesets are described in English too."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from lexgraph.align.learning import Floats, numbers_of
from lexgraph.align.vectors import flags, products, unit_rows

_FAR = 0.2


def clauses(description: str) -> list[str]:
    """Its alternatives, without remarks in brackets or examples."""
    plain = re.sub(r"\([^()]*\)|\be\. ?g\.[^,;]*", " ", description.lower())
    return [part.strip() for part in re.split(r"[,;/]", plain) if part.strip()]


def similarities(pairs: Sequence[tuple[str, str]], terms: Callable[[str], Iterable[str]]) -> Floats:
    """The cosine of each two texts. A term that few of the texts have counts for more."""
    texts = [text for pair in pairs for text in pair]
    rows, vectors = numbers_of(texts), unit_rows(flags(map(terms, dict.fromkeys(texts))))
    return products(vectors, rows[::2], vectors, rows[1::2])


def nearest(
    texts: Sequence[str], others: Sequence[str], terms: Callable[[str], Iterable[str]], count: int
) -> list[list[int]]:
    """For each text, the places of the other texts that are most like it."""
    vectors = unit_rows(flags(map(terms, [*texts, *others])))
    cosines = vectors[: len(texts)] @ vectors[len(texts) :].T
    cosines.data[cosines.data < _FAR] = 0  # nearly all, which would be slow to sort
    cosines.eliminate_zeros()
    return [
        cosines.indices[start:end][np.argsort(-cosines.data[start:end], kind="stable")[:count]].tolist()
        for start, end in pairwise(cosines.indptr)
    ]
