"""An argument has a head and a span. A labeller or a corpus gives one of them, and rules give the other."""

from lexgraph.annotations.arguments import analysis_of
from lexgraph.annotations.dependencies import HarmonisedTree
from lexgraph.annotations.records import Annotation, Predicate


def with_spans(annotation: Annotation) -> Annotation:
    """From its dependency tree, if it has one."""
    if not annotation.tree or all(filler.span for p in annotation.predicates for filler in p.fillers):
        return annotation
    tree = HarmonisedTree(annotation.tree)

    def completed(predicate: Predicate) -> Predicate:
        heads = {predicate.word, *(filler.head for filler in predicate.fillers if filler.head)}
        fillers = (
            filler if filler.span else filler._replace(span=tree.extent(filler.head, predicate.word, heads))
            for filler in predicate.fillers
        )
        return predicate._replace(fillers=tuple(fillers))

    return annotation._replace(predicates=tuple(map(completed, annotation.predicates)))


def with_heads(annotation: Annotation) -> Annotation:
    """As `corpus add` finds them. A span with no content word is headed by its last word."""
    if all(filler.head for predicate in annotation.predicates for filler in predicate.fillers):
        return annotation
    analysis = analysis_of(annotation, annotation.language)

    def completed(predicate: Predicate) -> Predicate:
        fillers = (
            filler._replace(head=argument.head or (filler.span or (0, 0))[1])
            for filler, argument in zip(predicate.fillers, analysis.of(predicate)[3], strict=True)
        )
        return predicate._replace(fillers=tuple(fillers))

    return annotation._replace(predicates=tuple(map(completed, annotation.predicates)))
