"""The aligner's stages, in order."""

from lexgraph.align import counterparts, history, metaframes, nombank
from lexgraph.align.inventory import Inventory
from lexgraph.align.stated import resolve
from lexgraph.model import Alignment, Lexicon


def align(lexicon: Lexicon) -> Alignment:
    inventory = Inventory(lexicon)
    former_rolesets = history.trace(lexicon)
    alignment, _ = resolve(inventory, lexicon.statements, former_rolesets)
    alignment.former_rolesets = former_rolesets
    alignment.metaframes = metaframes.build(inventory, alignment.links)
    _extend(alignment, nombank.link(lexicon, former_rolesets))
    return counterparts.join(lexicon, alignment)


def _extend(alignment: Alignment, more: Alignment) -> None:
    alignment.links += more.links
    alignment.gaps += more.gaps
    alignment.metaframes += more.metaframes
    alignment.findings += more.findings
