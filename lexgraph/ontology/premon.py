"""Links as PreMOn's mappings. A query written for PreMOn takes every mapping for a fact, so only the stated
and reviewed links that hold are written.

A mapping joins things of one kind: two classes, two roles, or two conceptualizations, which are words in one
sense each. So a link from buy.01 to the member `get-13.5.1.buy` joins the alias *buy* and that member.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from lexgraph.ids import id_of, kind_of, link_key, owner_of, prefix_of
from lexgraph.model import PART_OF, SAME_MEANING, Frame, Link, Roleset, VerbClass
from lexgraph.ontology.entries import entry_key
from lexgraph.ontology.links import GRAPH_OF_ORIGIN
from lexgraph.ontology.surveys import bases
from lexgraph.ontology.terms import PMO
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.precedence import STATED_ORIGINS
from lexgraph.text import search_key

_BETWEEN_ROLES = {*PART_OF.values(), "counterpart"}
_BETWEEN_CLASSES = {*PART_OF, *SAME_MEANING, "modelledOn"}


class Words(NamedTuple):
    """Where the words of the things that links join are found. No edit changes any of them."""

    classes: Mapping[str, VerbClass]
    roleset: Callable[[str], Roleset | None]
    verb_unit: Callable[[str, str], str]  # from a frame's key and a lemma to a unit's key, if it has one

    def lemma(self, member: str) -> str:
        return next(one.lemma for one in self.classes[owner_of(member)].members if one.key == member)

    def alias(self, key: str, lemma: str) -> str:
        """The key of a PropBank roleset's alias that is spelt so, and a verb if there is a choice."""
        roleset = self.roleset(key) if prefix_of(key) == "pb" else None
        found = [
            (alias.pos != "v", number)
            for number, alias in enumerate(roleset.aliases if roleset else (), 1)
            if not alias.argument and search_key(alias.lemma) == search_key(lemma)
        ]
        return f"{key}/alias/{min(found)[1]}" if found else ""


def verb_units(frames: Iterable[Frame]) -> dict[tuple[str, str], str]:
    """The key of each verb's lexical unit, by its frame and its lemma's search key."""
    return {
        (frame.key, search_key(unit.lemma)): f"{frame.key}/unit/{unit.number}"
        for frame in frames
        for unit in reversed(frame.lexical_units)
        if unit.pos == "v"
    }


def write_premon_mappings(parts: Parts, links: Sequence[Link], words: Words) -> None:
    """`links` are all those of one roleset or class, and of its parts."""
    wholes: dict[tuple[str, str], list[Link]] = defaultdict(list)
    facts = [link for link in links if link.status == "accepted" and link.origin in STATED_ORIGINS]
    for link in facts:
        if link.relation in _BETWEEN_ROLES:
            _write_mapping(parts, link, PMO.SemanticRoleMapping, link.subject, link.object)
        elif link.relation == "classMember" or kind_of(link.subject) == "class part":
            _write_mapping(parts, link, PMO.ConceptualizationMapping, *_senses(parts, link, words))
        elif link.relation in _BETWEEN_CLASSES:
            _write_mapping(parts, link, PMO.SemanticClassMapping, link.subject, link.object)
            wholes[link.subject, link.object].append(link)
    for link in facts:
        if link.relation in _BETWEEN_ROLES:
            for whole in wholes[owner_of(link.subject), owner_of(link.object)]:
                for out in _writers(parts, link, bases(whole)):
                    out.add(_term(parts, whole), (PMO.semRoleMapping, _term(parts, link)))


def _senses(parts: Parts, link: Link, words: Words) -> tuple[str, str]:
    """The keys of the two conceptualizations. One is empty where its lexicon does not list the word."""
    if link.relation == "classMember":
        return words.alias(link.subject, words.lemma(link.object)), link.object
    lemma = words.lemma(link.subject)
    if link.relation == "frame":
        return link.subject, words.verb_unit(link.object, lemma)
    entry = entry_key(lemma, "v", "en")
    sense = f"sense:{id_of(link.object)}/{id_of(entry)}"
    for out in _writers(parts, link):
        if out.is_new(sense):
            pairs = (PMO.evokingEntry, out.term(entry)), (PMO.evokedConcept, out.term(link.object))
            out.node(out.term(sense), (PMO.Conceptualization,), *pairs)
    return link.subject, sense


def _write_mapping(parts: Parts, link: Link, kind: str, *items: str) -> None:
    for out in _writers(parts, link) if all(items) else ():
        out.node(_term(parts, link), (PMO.Mapping, kind), *((PMO.item, out.term(key)) for key in items))


def _writers(parts: Parts, link: Link, also: Iterable[frozenset[str]] = (frozenset(),)) -> list[Writer]:
    """One for each least set of sources with which an export holds the link, and one of `also`."""
    graphs = link.sources if link.origin == "stated" else [GRAPH_OF_ORIGIN[link.origin]]
    needs = [
        (graph, own | other) for (graph, own), other in product(zip(graphs, bases(link), strict=True), also)
    ]
    least = [(graph, need) for graph, need in needs if not any(g == graph and n < need for g, n in needs)]
    return [
        parts.writer(graph, *need, overlaps=True, repeats=number > 0)
        for number, (graph, need) in enumerate(dict.fromkeys(least))
    ]


def _term(parts: Parts, link: Link) -> str:
    return parts.iris.term(link_key(*link[:3]))
