"""Where argument numbers differ. The store takes a second to find that among all links, so the build does."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.ids import first_bearer, link_key, name_of, owner_of, source_of
from lexgraph.model import Link, VerbClass
from lexgraph.ontology.terms import LG
from lexgraph.ontology.writer import Parts

# The sources that an export must have for it to hold a link.
_Basis = frozenset[str]


def write_uneven(parts: Parts, classes: Mapping[str, VerbClass], links: Sequence[Link]) -> None:
    """`links` are all the accepted ones from PropBank's roles into one tree of classes."""
    _write(parts, _uneven(classes, links))


def write_renumbered(parts: Parts, links: Sequence[Link]) -> None:
    """`links` are all those of one roleset."""
    _write(parts, _renumbered([link for link in links if link.status == "accepted"]))


def _write(parts: Parts, found: Iterator[tuple[str, str, Link, _Basis]]) -> None:
    for subject, predicate, link, basis in found:
        out = parts.writer("findings", *basis, overlaps=True)
        if out.is_new(subject + link_key(*link[:3])):
            out.add(out.term(subject), (predicate, out.term(link_key(*link[:3]))))


def _uneven(
    classes: Mapping[str, VerbClass], links: Sequence[Link]
) -> Iterator[tuple[str, str, Link, _Basis]]:
    """The most confident link for each number, and those that replace it in an export of fewer sources."""
    best: dict[tuple[str, str], dict[str, dict[_Basis, Link]]] = defaultdict(lambda: defaultdict(dict))
    for link in sorted(links, key=_trust, reverse=True):
        verb_class = owner_of(link.object)
        while verb_class:
            kept = best[verb_class, _label(link.object)][_label(link.subject)]
            kept |= {basis: link for basis in _bases(link) if not any(map(basis.issuperset, kept))}
            verb_class = classes[verb_class].parent
    for (verb_class, _), numbers in best.items():
        for kept in numbers.values() if len(numbers) > 1 else ():
            yield from ((verb_class, LG.unevenLink, link, basis) for basis, link in kept.items())


def _renumbered(links: list[Link]) -> Iterator[tuple[str, str, Link, _Basis]]:
    translations = {(link.subject, link.object): link for link in links if link.relation == "translation"}
    for pair in links:
        if pair.relation != "counterpart" or _label(pair.subject) == _label(pair.object):
            continue
        if whole := translations.get((owner_of(pair.subject), owner_of(pair.object))):
            for basis in _bases(whole):
                yield from (
                    (link_key(*whole[:3]), LG.renumberingLink, pair, basis | own) for own in _bases(pair)
                )


def _bases(link: Link) -> list[_Basis]:
    """A stated link needs any one of its sources, and another link all of them."""
    lexicons = frozenset((source_of(link.subject), source_of(link.object)))
    return (
        [lexicons | {s} for s in link.sources] if link.origin == "stated" else [lexicons.union(link.sources)]
    )


def _trust(link: Link) -> tuple[bool, float, str]:
    return link.confidence is None, link.confidence or 0, link.origin


def _label(role: str) -> str:
    return first_bearer(name_of(role))
