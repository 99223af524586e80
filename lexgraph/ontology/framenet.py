"""FrameNet's frames, relations, semantic types and valence patterns as triples."""

from collections.abc import Iterable

from lexgraph.ids import id_of
from lexgraph.model import Frame, FrameRelation, Lexicon, ValencePattern
from lexgraph.ontology.entries import write_examples, write_sense
from lexgraph.ontology.provenance import write_concept
from lexgraph.ontology.terms import LG, PMO, PMOFN, RDFS, SKOS, integer, quoted, text, under
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.text import search_key

_CORE_TYPES = {
    name: PMOFN[f"{name.replace('-', '')}FrameElement"]
    for name in ("Core", "Core-Unexpressed", "Peripheral", "Extra-Thematic")
}
# PreMOn's property for each kind of relation, and whether it runs from the child to the parent.
_RELATIONS = {
    "Inheritance": ("inheritsFrom", True),
    "Using": ("uses", True),
    "Subframe": ("subframeOf", True),
    "Perspective_on": ("perspectiveOn", True),
    "See_also": ("seeAlso", True),
    "Metaphor": ("metaphor", True),
    "ReFraming_Mapping": ("reFrameMapping", True),
    "Precedes": ("precedes", False),
    "Causative_of": ("isCausativeOf", False),
    "Inchoative_of": ("isInchoativeOf", False),
}


def write_framenet(parts: Parts, lexicon: Lexicon) -> None:
    for frame in lexicon.frames:
        _write_frame(parts.source("framenet"), frame)
    for relation in lexicon.frame_relations:
        _write_relation(parts.source("framenet"), relation)
    for kind in lexicon.semantic_types:
        out = parts.source("framenet")
        node = _type_term(out, kind.name)
        definition = text(kind.definition, "en")
        out.node(node, (PMOFN.SemType,), (RDFS.label, quoted(kind.name)), (SKOS.definition, definition))
        out.each(node, PMOFN.subTypeOf, (_type_term(out, parent) for parent in kind.parents))


def write_patterns(parts: Parts, units: Iterable[tuple[str, Iterable[ValencePattern]]]) -> None:
    """A node for each valence unit and each span would make three times the triples, so both are text."""
    for key, patterns in units:
        out = parts.source("framenet")
        unit = out.term(key)
        for number, pattern in enumerate(patterns, 1):
            node = under(unit, str(number))
            label = " ".join([".".join(filter(None, way)).replace(" ", "_") for way in pattern.units])
            out.add(unit, (LG.valencePattern, node))
            out.node(
                node,
                (LG.ValencePattern,),
                (RDFS.label, quoted(label)),
                (LG.annotatedSentences, integer(pattern.sentences)),
            )
            if example := pattern.example:
                spans = " ".join([f"{element}:{start}-{end}" for start, end, element in example.spans])
                out.add(node, (SKOS.example, text(example.text, "en")), (LG.exampleSpans, quoted(spans)))


def _type_term(out: Writer, name: str) -> str:
    return out.term(f"fn:type/{name}")


def _write_types(out: Writer, node: str, names: Iterable[str]) -> None:
    out.each(node, PMOFN.semType, (_type_term(out, name) for name in names))


def _write_frame(out: Writer, frame: Frame) -> None:
    node = out.term(frame.key)
    elements = {element.name: out.term(element.key) for element in frame.elements} | {"rel": node}
    write_concept(out, frame.key, (PMOFN.Frame,), frame.location)
    out.add(node, (SKOS.definition, text(frame.definition, "en")))
    out.findable(node, frame.id)
    _write_types(out, node, frame.semantic_types)
    write_examples(out, node, frame.examples, elements)
    for position, element in enumerate(frame.elements, 1):
        item = out.term(element.key)
        kinds = [_CORE_TYPES[element.core_type]] if element.core_type in _CORE_TYPES else []
        out.add(node, (PMO.semRole, item))
        out.node(
            item,
            (PMOFN.FrameElement, PMO.SemanticRole, *kinds),
            (RDFS.label, quoted(element.name)),
            (LG.nameKey, text(search_key(element.name))),
            (SKOS.definition, text(element.definition, "en")),
            (PMO.abbreviation, text(element.abbreviation)),
            (LG.coreType, text(element.core_type)),
            (LG.position, integer(position)),
        )
        _write_types(out, item, element.semantic_types)
        out.each(item, PMOFN.requiresFrameElement, map(out.term, element.requires))
        for excluded in element.excludes:
            _write_both_ways(out, item, PMOFN.excludesFrameElement, out.term(excluded))
        # Plain sentences: their spans would be many triples, and they only illustrate the definition.
        out.each(item, SKOS.example, (text(example.text, "en") for example in element.examples))
    for number, core_set in enumerate(frame.core_sets, 1):
        item = under(node, f"core-set/{number}")
        out.add(node, (PMOFN.feCoreSet, item))
        out.node(item, (PMOFN.FECoreSet,))
        out.each(item, PMO.item, map(out.term, core_set))
    for unit in frame.lexical_units:
        item = out.term(f"{frame.key}/unit/{unit.number}")
        incorporated = out.term(unit.incorporated_element) if unit.incorporated_element else None
        out.add(node, (LG.lexicalUnit, item))
        out.node(
            item,
            (PMOFN.LexicalUnit, PMO.Conceptualization),
            (RDFS.label, quoted(unit.name)),
            (SKOS.definition, text(unit.definition, "en")),
            (LG.unitStatus, text(unit.status)),
            (PMOFN.status, _status(out, unit.status) if unit.status else None),
            (LG.annotatedSentences, integer(unit.annotated_sentences)),
            (PMOFN.incorporatedFrameElement, incorporated),
        )
        write_sense(out, item, node, unit.lemma, unit.pos)
        _write_types(out, item, unit.semantic_types)


def _write_relation(out: Writer, relation: FrameRelation) -> None:
    node = out.term(f"{relation.child}/{relation.kind}/{id_of(relation.parent)}")
    relations = [(node, LG.FrameRelation, relation.parent, relation.child, "")]
    for number, (parent, child) in enumerate(relation.elements, 1):
        relations.append((under(node, str(number)), LG.ElementRelation, parent, child, "FER"))
        out.add(node, (LG.elementRelation, relations[-1][0]))
    out.add(node, (RDFS.label, quoted(relation.kind)))
    for item, kind, parent, child, suffix in relations:
        out.node(item, (kind,), (LG.parent, out.term(parent)), (LG.child, out.term(child)))
        if relation.kind in _RELATIONS:
            name, upward = _RELATIONS[relation.kind]
            subject, target = (child, parent) if upward else (parent, child)
            if name == "seeAlso":
                _write_both_ways(out, out.term(subject), PMOFN[name + suffix], out.term(target))
            else:
                out.add(out.term(subject), (PMOFN[name + suffix], out.term(target)))


def _write_both_ways(out: Writer, one: str, predicate: str, other: str) -> None:
    """For a property that PreMOn declares symmetric, as nothing reasons at query time."""
    for subject, value in (one, other), (other, one):
        if out.is_new(subject + predicate + value):
            out.add(subject, (predicate, value))


def _status(out: Writer, name: str) -> str:
    node = out.term(f"fn:status/{name}")
    if out.is_new(node):
        out.node(node, (PMOFN.LUStatus,), (RDFS.label, quoted(name)))
    return node
