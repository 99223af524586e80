"""What is worked out from VerbNet's frames, as triples: each class's alternations and its nearest classes."""

from collections.abc import Mapping

from lexgraph import levin, similarity
from lexgraph.model import Lexicon, SyntacticFrame, VerbClass
from lexgraph.ontology.terms import LG, RDFS, SKOS, decimal, integer, quoted, text, under
from lexgraph.ontology.verbnet import frames_by_term
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.slots import features_of, skeleton, slots_of


def write_alternations(parts: Parts, lexicon: Lexicon) -> None:
    if not lexicon.classes:
        return
    out = parts.writer("alternations", "verbnet")
    verbs: dict[str, set[str]] = {name: set() for name in levin.definitions()}
    by_key = {verb_class.key: verb_class for verb_class in lexicon.classes}
    traits: dict[str, dict[str, set[str]]] = {key: {} for key in by_key}
    for verb_class in lexicon.classes:
        frames = frames_by_term(out, verb_class, by_key)
        shapes = {term: _shape(frame) for term, frame in frames.items()}
        own = {
            "alternation": _write_pairs(out, verb_class, shapes),
            "frame": {skeleton(shape.slots) for shape in shapes.values()},
            "role": {role.name for role in verb_class.roles},
            "predicate": {predicate.name for frame in frames.values() for predicate in frame.semantics},
        }
        for name in own["alternation"]:
            verbs[name].update(member.lemma.replace("_", " ") for member in verb_class.members)
        key = verb_class.key
        while key in by_key:  # a class is compared with all that its subclasses have
            for kind, names in own.items():
                traits[key].setdefault(kind, set()).update(names)
            key = by_key[key].parent
    for position, definition in enumerate(levin.definitions().values(), 1):
        _write_definition(out, position, definition, len(verbs[definition.name]))
    for key, other, score in similarity.nearest(traits, {key: _top(key, by_key) for key in by_key}):
        node = out.term(f"{key}/near/{by_key[other].id}")
        out.add(out.term(key), (LG.neighbour, node))
        out.node(node, (LG.Neighbour,), (LG.nearClass, out.term(other)), (LG.similarity, decimal(score)))


def _top(key: str, by_key: Mapping[str, VerbClass]) -> str:
    return _top(by_key[key].parent, by_key) if by_key[key].parent else key


def _write_definition(out: Writer, position: int, definition: levin.Definition, verbs: int) -> None:
    node = out.term(f"alternation:{definition.name}")
    out.node(
        node,
        (LG.Alternation,),
        (RDFS.label, quoted(definition.name)),
        (SKOS.definition, text(definition.description, "en")),
        (LG.levinSection, text(definition.section)),
        (LG.position, integer(position)),
        (LG.verbCount, integer(verbs)),
    )
    out.each(node, LG.patternPair, map(quoted, definition.spelt()))


def _write_pairs(out: Writer, verb_class: VerbClass, frames: Mapping[str, levin.Frame]) -> set[str]:
    """Returns the names of the class's alternations."""
    node, terms, names = out.term(verb_class.key), list(frames), set()
    restrictions = {role.name: frozenset(features_of(role.restriction)) for role in verb_class.roles}
    for name, definition in levin.definitions().items():
        if match := levin.plainest(definition, list(frames.values()), restrictions):
            alternation, pair = out.term(f"alternation:{name}"), under(node, f"alternation/{name}")
            out.add(node, (LG.alternation, alternation), (LG.framePair, pair))
            out.node(
                pair,
                (LG.FramePair,),
                (LG.shows, alternation),
                (LG.firstFrame, terms[match.first]),
                (LG.secondFrame, terms[match.second]),
            )
            names.add(name)
    return names


def _shape(frame: SyntacticFrame) -> levin.Frame:
    parts = (
        (c.category, c.value, features_of(c.selectional) + features_of(c.syntactic)) for c in frame.syntax
    )
    values = (value for predicate in frame.semantics for _, value in predicate.arguments)
    return levin.Frame(slots_of(parts), frozenset(value[1:] for value in values if value.startswith("?")))
