"""Links to classes and frames, carried over from a counterpart that means the same."""

from collections.abc import Iterator, Mapping

from lexgraph.align.counterparts.ties import Tie, merged
from lexgraph.keys import id_of, owner_of
from lexgraph.model import Link

LEAST_CONFIDENCE = 0.5

_RELATIONS = (("verbClass", "thematicRole"), ("frame", "frameElement"))


def carried_links(tie: Tie, links: Mapping[str, list[Link]]) -> Iterator[Link]:
    """A roleset with classes or frames of its own keeps to those, and gains the role links it lacks."""
    for whole, part in _RELATIONS:
        own = [link for link in links.get(tie.link.subject, ()) if link.relation == whole]
        targets = {link.object for link in own if link.status == "accepted"}
        if not targets:
            judged = {link.object for link in own}
            for link in _over(tie, None, whole, links):
                if link.object not in judged:
                    targets.add(link.object)
                    yield link
        seen = set()
        for pair in tie.pairs:
            done = {owner_of(link.object) for link in links.get(pair.subject, ()) if link.relation == part}
            for link in _over(tie, pair, part, links):
                if owner_of(link.object) in targets - done and (link.subject, link.object) not in seen:
                    seen.add((link.subject, link.object))
                    yield link


def _over(tie: Tie, pair: Link | None, relation: str, links: Mapping[str, list[Link]]) -> Iterator[Link]:
    step = pair or tie.link
    for link in links.get(step.object, ()):
        if link.relation != relation or link.status != "accepted":
            continue
        confidence = round(tie.confidence(pair) * (1.0 if link.confidence is None else link.confidence), 3)
        if confidence >= LEAST_CONFIDENCE:
            route = tie.evidence(pair) if pair else f"{id_of(step.object)} ({tie.why})"
            evidence = f"{route}{', which' if pair else ''} is linked to {id_of(link.object)}"
            sources = merged(tie.link.sources, step.sources, link.sources)
            yield Link(
                step.subject,
                link.relation,
                link.object,
                "inferred",
                sources,
                evidence,
                confidence,
                "counterpart",
            )
