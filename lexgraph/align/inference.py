"""From the stated links to inferred links and metaframes, for the English rolesets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from threadpoolctl import threadpool_limits

from lexgraph.align import (
    changes,
    classes,
    contradictions,
    evoking,
    frames,
    headings,
    leftovers,
    merging,
    metaframes,
    profiles,
    senses,
    synonyms,
)
from lexgraph.align.company import Company
from lexgraph.align.english import English
from lexgraph.align.inventory import Inventory, Known
from lexgraph.align.placing import Placement, inferred_links
from lexgraph.align.seating import Seating
from lexgraph.align.situations import Situations
from lexgraph.keys import id_of
from lexgraph.model import Alignment, Finding, Link, Location

# A placement becomes a link when it is likelier than not, or is the roleset's best and has a fair chance.
LIKELY = 0.5
FAIR = 0.3


def infer(
    inventory: Inventory, stated: list[Link], locations: Mapping[tuple[str, str], Location]
) -> Alignment:
    """All the links, with the contradicted ones marked; their findings; and the metaframes."""
    # Sums come out a last digit apart when they are split among threads.
    with threadpool_limits(1):
        return _infer(inventory, stated, locations) if inventory.rolesets else Alignment(stated)


def _infer(
    inventory: Inventory, stated: list[Link], locations: Mapping[tuple[str, str], Location]
) -> Alignment:
    known, english, situations = Known(stated), English(inventory), Situations(inventory)
    rolesets = list(inventory.rolesets.values())
    chances, links = senses.infer(inventory, known, english)
    roles = {roleset.key: list(profiles.of_roles(roleset, known, english)) for roleset in rolesets}
    company = Company(inventory, english, chances, roles)

    of_frames, of_classes = headings.of_frames(inventory, known), headings.of_classes(inventory, known)
    evoked_classes = evoking.infer(rolesets, of_classes, of_frames, company, english)
    contradicted = list(contradictions.of_classes(inventory, known, evoked_classes))
    known = Known(_replaced(stated, contradicted))
    evoked_frames = evoking.infer(
        rolesets, of_frames, headings.of_classes(inventory, known), company, english
    )

    for key in {link.subject for link in contradicted} & roles.keys():
        roles[key] = list(profiles.of_roles(inventory.rolesets[key], known, english))
    in_classes = classes.place(inventory, known, english, roles, evoked_classes)
    in_frames = frames.place(inventory, known, english, situations, chances, roles, evoked_frames)
    contradicted += contradictions.of_elements(inventory, known, situations, in_frames)
    stated = _replaced(stated, contradicted)
    known = Known(stated)
    links += inferred_links(_linkable(in_classes), known, "verbClass", "thematicRole")
    links += inferred_links(_linkable(in_frames), known, "frame", "frameElement")

    merged = merging.merged(in_frames, situations, roles)
    in_frames = list(leftovers.completed(in_frames, situations, inventory, known))
    seating = Seating(inventory, roles)
    metaframes.in_situations(seating, in_frames, situations, merged)
    metaframes.among_kin(seating, in_frames, situations)
    metaframes.in_classes(seating, in_classes, inventory, changes.of_classes(inventory))
    metaframes.beside_synonyms(
        seating, synonyms.place(inventory, known, chances, roles, seating.seats), inventory
    )
    findings = [
        _finding(link, locations) for link in contradicted if link.relation in ("verbClass", "frameElement")
    ]
    return Alignment(stated + links, metaframes=list(seating.metaframes()), findings=findings)


def _replaced(links: list[Link], changed: Iterable[Link]) -> list[Link]:
    by_ends = {link[:3]: link for link in changed}
    return [by_ends.get(link[:3], link) for link in links]


def _linkable(placements: list[Placement]) -> list[Placement]:
    """A guess is no link for a roleset that has a stated one: `sell.01` is like `Exchange`, but is not it."""
    linked = {placement.roleset for placement in placements if placement.link}
    placements = [p for p in placements if not (p.is_guess and p.roleset in linked)]
    best: dict[str, float] = defaultdict(lambda: FAIR)
    for placement in placements:
        best[placement.roleset] = max(best[placement.roleset], placement.chance)
    return [p for p in placements if p.chance >= min(LIKELY, best[p.roleset])]


def _finding(link: Link, locations: Mapping[tuple[str, str], Location]) -> Finding:
    code = "class-contradicted" if link.relation == "verbClass" else "frame-element-contradicted"
    message = f"the link from {id_of(link.subject)} to {id_of(link.object)} looks wrong: {link.evidence}"
    return Finding(code, link.sources[0], locations[link.subject, link.object], link.subject, message)
