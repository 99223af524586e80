"""The aligner's stages, in order."""

from collections.abc import Callable, Iterator, Mapping

from threadpoolctl import threadpool_limits

from lexgraph.align import finnish, projection, reviews
from lexgraph.align.correspondences import Correspondences
from lexgraph.align.curated import Labels
from lexgraph.align.inference import Inference
from lexgraph.align.scenarios import Scenarios
from lexgraph.ids import id_of, owner_of, source_of
from lexgraph.model import PART_OF, Alignment, Finding, Judged, Lexicon, Link, Location
from lexgraph.resolve import history, nombank
from lexgraph.resolve import reviews as reviewed_links
from lexgraph.resolve.inventory import Inventory
from lexgraph.resolve.stated import resolve

_FINDING_OF = {
    "verbClass": "class-contradicted",
    "frame": "frame-contradicted",
    "thematicRole": "thematic-role-contradicted",
    "frameElement": "frame-element-contradicted",
}


def align(lexicon: Lexicon, on_links: Callable[[list[Link]], None] = lambda links: None) -> Alignment:
    """`on_links` is given each link once, when it is final: most of them before any rolesets are compared."""
    # Sums come out a last digit apart when they are split among threads.
    with threadpool_limits(1):
        return _align(lexicon, on_links)


def _align(lexicon: Lexicon, on_links: Callable[[list[Link]], None]) -> Alignment:
    inventory = Inventory(lexicon)
    labels, former_rolesets = Labels(lexicon, inventory), history.trace(lexicon)
    alignment, locations = resolve(inventory, lexicon.statements, former_rolesets)
    alignment.former_rolesets = former_rolesets
    alignment.findings += labels.findings()
    scenarios, inference = Scenarios(inventory, labels.scenarios), None
    if inventory.rolesets:
        accepted = [
            link for link in reviewed_links.override([], lexicon.reviews) if _is_whole(inventory, link)
        ]
        inference = Inference(
            inventory, labels, scenarios, alignment.links, [link[:3:2] for link in accepted]
        )
        alignment.findings += _contradictions(inference.judged, locations)
        judged = _reviewed(lexicon, inventory, inference) if lexicon.reviews else inference.judged
        links = [*alignment.links, *(one.link for one in judged)]
        alignment.links = list({link[:3]: link for link in links}.values())

    alignment.links = reviewed_links.override(alignment.links, lexicon.reviews)
    translated, _ = finnish.link(lexicon, inventory, labels, alignment)
    for more in (translated, nombank.link(lexicon, former_rolesets)):
        alignment.links += more.links
        alignment.gaps += more.gaps
        alignment.findings += more.findings
    links = reviewed_links.override(alignment.links + reviewed_links.draft_links(lexicon), lexicon.reviews)
    links = reviewed_links.override_counterparts(links, lexicon.reviews)
    final = reviewed_links.override(links, lexicon.reviews)
    on_links(final)
    given = {link[:3] for link in final}

    correspondences, subjects = Correspondences([]), {}
    if inference:
        correspondences, subjects = inference.correspondences(), inference.subjects
        if lexicon.reviews:
            before, after = inference.memberships(inference.judged), inference.memberships(judged)
            reviews.move_members(inventory, correspondences, before, after)
    del inference  # its models and features take much memory
    reviews.bind_accepted(correspondences, lexicon.reviews)
    links += projection.project(inventory, scenarios, correspondences, links, subjects)
    reviews.settle_pairs(correspondences, lexicon.reviews)

    alignment.links = reviewed_links.override(links, lexicon.reviews)
    alignment.findings += _contradicted_pairs(inventory, alignment.links)
    on_links([link for link in alignment.links if link[:3] not in given])
    alignment.metaframes, alignment.mappings = (
        list(correspondences.finished()),
        list(correspondences.mappings.values()),
    )
    return alignment


def _is_whole(inventory: Inventory, link: Link) -> bool:
    return link.relation in PART_OF and link.subject in inventory.rolesets and link.status == "accepted"


def _reviewed(lexicon: Lexicon, inventory: Inventory, inference: Inference) -> list[Judged]:
    """The English links as reviews leave them."""

    def overridden(judged: list[Judged]) -> list[Judged]:
        before = {one.link[:3]: one for one in judged}
        return [
            old if old and old.link == link else Judged(link, 1.0, bool(old and old.is_main))
            for link in reviewed_links.override([one.link for one in judged], lexicon.reviews)
            if (old := before.get(link[:3]))
            or inventory.rolesets.keys() & {link.subject, owner_of(link.subject)}
        ]

    wholes = [one for one in overridden(inference.wholes) if one.link.relation in PART_OF]
    return overridden(inference.with_roles(wholes))


def _contradicted_pairs(inventory: Inventory, links: list[Link]) -> Iterator[Finding]:
    for link in links:
        if link.status == "contradicted" and link.relation == "counterpart":
            location = inventory.any_roleset[owner_of(link.subject)].location
            yield _looks_wrong("counterpart-contradicted", link, source_of(link.subject), location)


def _looks_wrong(code: str, link: Link, source: str, location: Location) -> Finding:
    message = f"the link from {id_of(link.subject)} to {id_of(link.object)} looks wrong. {link.evidence}"
    return Finding(code, source, location, link.subject, message)


def _contradictions(judged: list[Judged], locations: Mapping[tuple[str, str], Location]) -> Iterator[Finding]:
    """A role's link that falls with its roleset's is no finding of its own."""
    links = [
        one.link for one in judged if one.link.status == "contradicted" and one.link.relation in _FINDING_OF
    ]
    fallen = {link[:3:2] for link in links}
    for link in links:
        if (owner_of(link.subject), owner_of(link.object)) not in fallen:
            yield _looks_wrong(_FINDING_OF[link.relation], link, link.sources[0], locations[link[:3:2]])
