"""The aligner's stages, in order."""

from lexgraph.align import counterparts, finnish, history, inference, nombank, reviews
from lexgraph.align.inventory import Inventory
from lexgraph.align.stated import resolve
from lexgraph.model import Alignment, Lexicon


def align(lexicon: Lexicon) -> Alignment:
    inventory = Inventory(lexicon)
    former_rolesets = history.trace(lexicon)
    alignment, locations = resolve(inventory, lexicon.statements, former_rolesets)
    alignment.former_rolesets = former_rolesets
    stated, alignment.links = reviews.override(alignment.links, lexicon.reviews), []
    _extend(alignment, inference.infer(inventory, stated, locations))
    _extend(alignment, finnish.link(lexicon, alignment))
    _extend(alignment, nombank.link(lexicon, former_rolesets))
    alignment = counterparts.join(lexicon, reviews.before_joining(lexicon, alignment))
    return reviews.settle(lexicon, alignment)


def _extend(alignment: Alignment, more: Alignment) -> None:
    alignment.links += more.links
    alignment.gaps += more.gaps
    alignment.metaframes += more.metaframes
    alignment.findings += more.findings
