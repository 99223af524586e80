"""Example sentences and their marked arguments."""

from __future__ import annotations

import re
from functools import cached_property

from lexgraph.graph.node import Node, inverse, text, texts
from lexgraph.ontology.terms import LG, NIF, PMO, RDFS


class Span(Node, kind=PMO.Markable):
    shown = ("label", "text", "ranges")

    label = text(RDFS.label)
    text = text(NIF.anchorOf)

    @cached_property
    def ranges(self) -> list[tuple[int, int]]:
        """Where it stands in the sentence, as slices. Empty when the source does not say."""
        if tokens := self.values(LG.tokens):
            sentence = Example(self.connection, self.values(NIF.referenceContext)[0]).text
            words = [word.span() for word in re.finditer(r"\S+", sentence)]
            return [words[int(token)] for token in tokens[0].split()]
        bounds = zip(self.values(NIF.beginIndex), self.values(NIF.endIndex), strict=True)
        return [(int(begin), int(end)) for begin, end in bounds]


class Example(Node, kind=PMO.Example):
    shown = ("name", "text", "citation", "spans", "amr", "umr")

    name = text(RDFS.label)
    citation = text(LG.citation)
    amr = texts(LG.amrGraph)
    umr = texts(LG.umrGraph)
    spans = inverse(NIF.referenceContext, lambda: Span)
    text = text(NIF.isString)
