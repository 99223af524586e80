"""Whether a use of one roleset is an event of another: the one rule of `events` and `convert`.

`align` must call the two the same or converses. That alone is too little, since `same` also joins a verb to
a more general one, and an inferred relation is often wrong. Every purchase is a getting, but few gettings
are purchases. So the sources or the labels must show that the one implies the other.
"""

from collections.abc import Iterable

from lexgraph.graph.alignments import Alignment, align
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.metaframes import memberships
from lexgraph.graph.node import per_node
from lexgraph.ids import is_numbered, prefix_of
from lexgraph.ontology.terms import GWN, LG
from lexgraph.precedence import STATED_ORIGINS, weakest

# These two are the event itself, in other words or from another side.
SAME_EVENT = ("same", "converse")
# Almost any two verbs of transfer share an agent, a theme and a source, so fewer roles show nothing.
_TELLING_ROLES = 4
# With this many senses in WordNet, a roleset is all-purpose, as those of *get*, *take* and *make* are.
_MANY_SENSES = 8


def doubt(alignment: Alignment, keeps_object: bool = False) -> str:
    """Why a use of the left roleset may be no event of the right one. Empty if nothing says so.

    With `keeps_object` it must be about the same thing too: *pay* is about the money, and *sell* the goods.
    """
    source, target, origin = alignment.left, alignment.right, alignment.mapping and alignment.mapping.origin
    if alignment.relation not in SAME_EVENT:
        return f"{source.id} does not imply {target.id}"
    if alignment.mapping and origin == "reviewed":
        # A verdict on one pair of arguments is none on the two events.
        origin = weakest(pair.origin for pair in alignment.mapping.pairs)
    if origin in STATED_ORIGINS or source == target:
        return ""
    if prefix_of(source.key) != "pb" or prefix_of(target.key) != "pb":
        return _doubt_in_english(source, target, keeps_object)
    is_same, is_alongside = alignment.relation == "same", _usual(source) == _usual(target)
    senses, theirs = source.values(LG.synset), set(target.values(LG.synset))
    within = sum(not theirs.isdisjoint({sense, *_hypernyms(source, [sense])}) for sense in senses)
    if is_same and 2 * within > len(senses):
        return ""
    pairs = [pair for pair in alignment.pairs if is_numbered(pair.left) and is_numbered(pair.right)]
    if len(pairs) > 2 and not within and pairs[1].right not in sorted(pair.right for pair in pairs)[:2]:
        is_one_situation = is_alongside and origin == "curated" and not keeps_object
        return "" if is_one_situation else f"its {pairs[1].left} is a minor participant there"
    is_above = not _all_hypernyms(target).isdisjoint(senses)
    is_attested = origin == "curated" or (origin and is_same and (within or is_above))
    if is_attested and len(senses) < _MANY_SENSES and _has_telling_roles(alignment):
        return ""
    if is_above and 3 * within < len(senses):
        return "WordNet has it as the more general"
    # WordNet's verbs can bear out no noun or adjective.
    if is_alongside and not any(alias.pos == "v" for alias in source.aliases):
        return ""
    if not (is_same or origin) and alignment.memberships:
        # The metaframe relates groups of paraphrases: *retail* is a converse of *buy* as *sell* is.
        head = Roleset.of(source.connection, alignment.memberships[0].paraphrase_of)
        onward = align(head, target)
        # One step only, as two rolesets may each head the other's group in different metaframes.
        is_last = onward.mapping or (onward.memberships and onward.memberships[0].paraphrase_of == head.key)
        if head != source and is_last:
            return doubt(align(source, head), keeps_object) or doubt(onward, keeps_object)
    if origin != "curated" and not (is_same and within):
        return "only a model says so"
    if (
        is_same
        and not is_alongside
        and not (within and origin == "curated" and _situation(source) == _situation(target))
    ):
        return "its usual sense is in another metaframe"
    if _situation(source) != _situation(target):
        return "its usual sense is another kind of situation"
    return ""


def doubt_between(source: Roleset, target: Roleset, keeps_object: bool = False) -> str:
    """The target keeps the verdict, since each translation and noun of the source asks for it again."""
    known = _verdicts(target)
    if (source.key, keeps_object) not in known:
        known[source.key, keeps_object] = doubt(align(source, target), keeps_object)
    return known[source.key, keeps_object]


@per_node
def _verdicts(target: Roleset) -> dict[tuple[str, bool], str]:
    return {}


def _has_telling_roles(alignment: Alignment) -> bool:
    """As *acquire* and *spend* have the buyer, goods, seller and price of *buy*."""
    first = sorted(role.name for role in alignment.right.roles if is_numbered(role.name))[:_TELLING_ROLES]
    return len(first) == _TELLING_ROLES and {pair.right for pair in alignment.pairs}.issuperset(first)


def english_base(roleset: Roleset) -> Roleset | None:
    """The roleset of PropBank that another lexicon's is a translation or a noun of. PropBank's is its own."""
    return roleset if prefix_of(roleset.key) == "pb" else _linked_base(roleset)


@per_node
def _linked_base(roleset: Roleset) -> Roleset | None:
    links = (link for link in roleset.links if link.relation in ("translation", "sourceVerb") and link.holds)
    keys = (link.object_key for link in links if prefix_of(link.object_key) == "pb")
    return next((Roleset.of(roleset.connection, key) for key in keys), None)


def _doubt_in_english(source: Roleset, target: Roleset, keeps_object: bool) -> str:
    """Another lexicon's roleset is judged by the English one that it translates or is a noun of."""
    ours, theirs = english_base(source), english_base(target)
    if not (ours and theirs):
        return "it has no English roleset to be judged by"
    return doubt_between(ours, theirs, keeps_object)


def _usual(roleset: Roleset) -> str:
    return next((membership.metaframe_key for membership in memberships(roleset)), "")


def _situation(roleset: Roleset) -> str:
    """The frame, scenario or class of its usual sense."""
    return next((membership.metaframe.key_at(LG.anchor) for membership in memberships(roleset)), "")


@per_node
def _all_hypernyms(roleset: Roleset) -> set[str]:
    return _hypernyms(roleset, roleset.values(LG.synset))


def _hypernyms(roleset: Roleset, senses: Iterable[str]) -> set[str]:
    """Of these WordNet senses, at any distance."""
    found: set[str] = set()
    pending = list(senses)
    while pending:
        above = set(roleset.connection.values(pending.pop(), GWN.hypernym)) - found
        found |= above
        pending += above
    return found
