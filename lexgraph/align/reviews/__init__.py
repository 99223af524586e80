"""The user's word is final: drafts' links to their origins, and reviews laid over all the rest."""

from dataclasses import replace

from lexgraph.align.reviews.links import draft_links, override, override_counterparts
from lexgraph.align.reviews.pairs import seat_accepted, settle_pairs
from lexgraph.model import Alignment, Lexicon

__all__ = ["before_joining", "override", "settle"]


def before_joining(lexicon: Lexicon, alignment: Alignment) -> Alignment:
    """So that counterparts borrow only what the reviews leave standing, and what they add."""
    links = override(alignment.links + draft_links(lexicon), lexicon.reviews)
    return replace(
        alignment,
        links=override_counterparts(links, lexicon.reviews),
        metaframes=seat_accepted(alignment.metaframes, lexicon.reviews),
    )


def settle(lexicon: Lexicon, alignment: Alignment) -> Alignment:
    return replace(
        alignment,
        links=override(alignment.links, lexicon.reviews),
        metaframes=settle_pairs(alignment.metaframes, lexicon.reviews),
    )
