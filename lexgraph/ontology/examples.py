"""Example sentences, with their arguments as NIF spans."""

from collections.abc import Iterable, Mapping
from itertools import accumulate

from lexgraph.model import Example
from lexgraph.ontology.iris import under
from lexgraph.ontology.terms import LG, NIF, PMO, RDFS, integer, quoted, text
from lexgraph.ontology.writer import Writer


def write_examples(out: Writer, owner: str, examples: Iterable[Example], roles: Mapping[str, str]) -> None:
    """`roles` gives the term that each span label stands for."""
    for number, example in enumerate(examples, 1):
        node = under(owner, f"example/{number}")
        words = example.text.split()
        out.add(owner, (LG.example, node))
        out.node(
            node,
            (PMO.Example, NIF.Context),
            (NIF.isString, quoted(" ".join(words))),
            (RDFS.label, text(example.name)),
            (LG.citation, text(example.source)),
            *((LG[f"{notation}Graph"], text(graph)) for notation, graph in dict.fromkeys(example.graphs)),
        )
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        for position, span in enumerate(example.spans, 1):
            markable, tokens = under(node, str(position)), span.tokens
            out.node(
                markable,
                (PMO.Markable,),
                (NIF.referenceContext, node),
                (RDFS.label, text(span.label)),
                (NIF.anchorOf, text(span.text)),
                (NIF.annotation, _annotation(out, roles[span.label]) if span.label in roles else None),
            )
            if tokens and max(tokens) < len(words):
                first, last = min(tokens), max(tokens)
                has_gaps = last - first >= len(tokens)
                out.add(
                    markable,
                    (NIF.beginIndex, integer(starts[first])),
                    (NIF.endIndex, integer(starts[last + 1] - 1)),
                    (LG.tokens, quoted(" ".join(map(str, tokens))) if has_gaps else None),
                )


def _annotation(out: Writer, role: str) -> str:
    # PreMOn's queries reach a span's role through an annotation. One for each role serves all its spans.
    annotation = under(role, "annotation")
    if out.is_new(annotation):
        out.node(annotation, (NIF.Annotation,), (PMO.valueObj, role))
    return annotation
