"""What the catalogue's questions about the whole graph would otherwise have to join thousands of nodes for.

The store reads all of a rare property twenty times as fast as it looks each value up by its subject. So what
such a question lists has properties of its own, whose values are the labels that its rows show.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.ids import first_bearer, link_key, name_of, owner_of, prefix_of, shown_id, source_of
from lexgraph.model import Lexicon, Link, VerbClass
from lexgraph.ontology.entries import VERBAL
from lexgraph.ontology.terms import LG, quoted
from lexgraph.ontology.writer import Parts
from lexgraph.text import closed_spelling

# The sources that an export must have for it to hold a link.
_Basis = frozenset[str]


def write_unmatched_members(parts: Parts, lexicon: Lexicon) -> None:
    """The members of classes that are spelt like no verb of PropBank's."""
    rolesets = [roleset for roleset in lexicon.rolesets if prefix_of(roleset.key) == "pb"]
    verbs = {a.lemma for roleset in rolesets for a in roleset.aliases if a.pos in VERBAL and not a.argument}
    known = set(map(closed_spelling, verbs))
    for member in (member for verb_class in lexicon.classes for member in verb_class.members):
        if (spelling := closed_spelling(member.lemma)) not in known:
            out = parts.writer("findings", "verbnet", *["propbank"] * bool(rolesets))
            out.add(out.term(member.key), (LG.unmatchedSpelling, quoted(spelling)))


def write_uneven(parts: Parts, classes: Mapping[str, VerbClass], links: Sequence[Link]) -> None:
    """`links` are all the accepted ones from PropBank's roles into one tree of classes."""
    for verb_class, link, basis in _uneven(classes, links):
        role = next(role for role in classes[owner_of(link.object)].roles if role.key == link.object)
        _write_labels(parts, link, basis, role.name, link, (LG.unevenIn, shown_id(verb_class)))


def _uneven(classes: Mapping[str, VerbClass], links: Sequence[Link]) -> Iterator[tuple[str, Link, _Basis]]:
    """The most confident link for each number, and those that replace it in an export of fewer sources."""
    best: dict[tuple[str, str], dict[str, dict[_Basis, Link]]] = defaultdict(lambda: defaultdict(dict))
    for link in sorted(links, key=lambda link: (_trust(link), link.origin), reverse=True):
        verb_class = owner_of(link.object)
        while verb_class:
            kept = best[verb_class, _label(link.object)][_label(link.subject)]
            kept |= {basis: link for basis in bases(link) if not any(map(basis.issuperset, kept))}
            verb_class = classes[verb_class].parent
    for (verb_class, _), numbers in best.items():
        for kept in numbers.values() if len(numbers) > 1 else ():
            yield from ((verb_class, link, basis) for basis, link in kept.items())


def write_renumbered(parts: Parts, links: Sequence[Link]) -> None:
    """`links` are all those of one roleset."""
    accepted = [link for link in links if link.status == "accepted"]
    translations = {(link.subject, link.object): link for link in accepted if link.relation == "translation"}
    for pair in accepted:
        if pair.relation != "counterpart" or _label(pair.subject) == _label(pair.object):
            continue
        if whole := translations.get((owner_of(pair.subject), owner_of(pair.object))):
            ids = (LG.renumberedIn, shown_id(whole.subject)), (LG.renumberedFrom, shown_id(whole.object))
            for basis in (one | other for one in bases(whole) for other in bases(pair)):
                _write_labels(parts, pair, basis, _label(pair.object), min(pair, whole, key=_trust), *ids)


def _write_labels(
    parts: Parts, link: Link, basis: _Basis, target: str, weakest: Link, *others: tuple[str, str]
) -> None:
    out, node = parts.writer("findings", *basis, overlaps=True), parts.iris.term(link_key(*link[:3]))
    support = (
        f"{'sure' if weakest.confidence is None else format(weakest.confidence, '.3f')} {weakest.origin}"
    )
    labels = (LG.subjectLabel, _label(link.subject)), (LG.objectLabel, target), (LG.support, support)
    for predicate, value in (*labels, *others):
        if out.is_new(node + predicate + value):
            out.add(node, (predicate, quoted(value)))


def bases(link: Link) -> list[_Basis]:
    """A stated link needs any one of its sources, and another link all of them."""
    lexicons = frozenset((source_of(link.subject), source_of(link.object)))
    return (
        [lexicons | {s} for s in link.sources] if link.origin == "stated" else [lexicons.union(link.sources)]
    )


def _trust(link: Link) -> tuple[bool, float]:
    return link.confidence is None, round(link.confidence or 0, 3)


def _label(role: str) -> str:
    return first_bearer(name_of(role))
