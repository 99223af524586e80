"""Links to classes and frames, carried over from a counterpart that means the same."""

from collections.abc import Iterator, Mapping

from lexgraph.align.counterparts.ties import Tie, merged
from lexgraph.keys import id_of, owner_of
from lexgraph.model import Link

LEAST_CONFIDENCE = 0.5  # of the counterpart's own link

_RELATIONS = (("verbClass", "thematicRole"), ("frame", "frameElement"))

Links = Mapping[str, list[Link]]  # by subject


def carried_links(tie: Tie, links: Links) -> Iterator[Link]:
    """A roleset with classes or frames of its own keeps to those, and gains the role links it lacks."""
    for whole, part in _RELATIONS:
        own = [link for link in links.get(tie.link.subject, ()) if link.relation == whole]
        targets = {link.object for link in own if link.status == "accepted"}
        if not targets:
            refused = {link.object for link in own}
            for link in _surest(
                [one for one in _sound(links, tie.link.object, whole) if one.object not in refused]
            ):
                targets.add(link.object)
                yield _carried(tie, None, link)
        for pair in tie.pairs:
            done = {owner_of(link.object) for link in links.get(pair.subject, ()) if link.relation == part}
            for link in _sound(links, pair.object, part):
                if owner_of(link.object) in targets - done:
                    yield _carried(tie, pair, link)


def _sound(links: Links, subject: str, relation: str) -> list[Link]:
    accepted = (
        link for link in links.get(subject, ()) if link.relation == relation and link.status == "accepted"
    )
    return [link for link in accepted if _confidence(link) >= LEAST_CONFIDENCE]


def _surest(links: list[Link]) -> list[Link]:
    """Those that are not guesses or, failing that, the best guess: a guess upon a guess is worth little."""
    ranked = sorted(links, key=lambda link: (-_confidence(link), link.object))
    return [link for link in ranked if link.origin != "inferred"] or ranked[:1]


def _confidence(link: Link) -> float:
    return 1.0 if link.confidence is None else link.confidence


def _carried(tie: Tie, pair: Link | None, link: Link) -> Link:
    step = pair or tie.link
    route = f"{tie.evidence(pair)}, which" if pair else f"{id_of(step.object)} ({tie.why})"
    return Link(
        step.subject,
        link.relation,
        link.object,
        "inferred",
        merged(tie.link.sources, step.sources, link.sources),
        f"{route} is linked to {id_of(link.object)}",
        round(tie.confidence(pair) * _confidence(link), 3),
        "counterpart",
    )
