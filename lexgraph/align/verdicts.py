"""One link for each claim, from what the sources state, what the labels say and what a model estimates.

A label outranks the model. A stated link that either of them is against stays in the graph, with the status
`contradicted`, and leads to nothing.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, get_args, get_type_hints

from lexgraph.align.curated import SOURCES, YES, Labels
from lexgraph.ids import id_of
from lexgraph.model import ACCEPTED, SUGGESTED, Judged, Link, LinkLabel, Relation
from lexgraph.resolve.inventory import Inventory, Known, words_of

_VERDICTS = get_args(get_type_hints(LinkLabel)["verdict"])
_LEXICON: dict[Relation, str] = {"frame": "fn", "verbClass": "vn", "synset": "wn"}
_METHOD = {"frame": "frame model", "verbClass": "class model", "synset": "sense model"}


class Estimate(NamedTuple):
    probability: float
    evidence: str


Estimates = dict[tuple[str, str], Estimate]  # by subject and target


def by_tree(inventory: Inventory, labels: Mapping[str, LinkLabel]) -> dict[str, LinkLabel]:
    """The best verdict in each tree of classes, under its top class."""
    ranked = sorted(labels.values(), key=lambda label: _VERDICTS.index(label.verdict), reverse=True)
    return {inventory.top(label.target): label for label in ranked}


def inferred(
    subject: str, relation: Relation, target: str, found: Estimate, method: str, sources: tuple[str, ...]
) -> Link:
    confidence = round(found.probability, 3)
    link = Link(subject, relation, target, "inferred", sources, found.evidence, confidence, method)
    return link if confidence >= ACCEPTED else link._replace(status="suggested")


def curated(subject: str, relation: Relation, target: str, evidence: str, confidence: float) -> Link:
    link = Link(subject, relation, target, "curated", SOURCES, evidence, confidence, "model-labelled")
    return link if confidence >= ACCEPTED else link._replace(status="suggested")


def contradicted(link: Link, why: str) -> Judged:
    return Judged(link._replace(status="contradicted", evidence=why), 0)


def judge(
    inventory: Inventory, known: Known, labels: Labels, relation: Relation, estimates: Estimates
) -> Iterator[Judged]:
    """The links of English rolesets to frames, classes or synsets."""
    guesses: dict[str, dict[str, Estimate]] = {key: {} for key in inventory.rolesets}
    for (key, target), found in estimates.items():
        guesses[key][target] = found
    all_labels, is_class = labels.links_to(_LEXICON[relation]), relation == "verbClass"
    for key, roleset in inventory.rolesets.items():
        own = by_tree(inventory, all_labels.get(key, {})) if is_class else all_labels.get(key, {})
        is_read = bool(own) if relation == "synset" else key in labels.rolesets
        done = set()
        for target, link in known.of(key, relation).items():
            tree = inventory.top(target) if is_class else target
            done.add(tree)
            yield _stated(link, own.get(tree), guesses[key].get(tree), labels)
        for tree, label in own.items():
            if label.verdict != "unsure" and tree not in done:
                done.add(tree)
                if label.verdict != "no":
                    yield _labelled(relation, label, labels)
        for tree, found in guesses[key].items():
            if tree not in done and found.probability >= SUGGESTED:
                members = inventory.members_near(tree, words_of(roleset)) if is_class else []
                target = members[0][0].key if members else tree
                link = inferred(key, relation, target, found, _METHOD[relation], inventory.sources)
                # Whoever labelled the roleset was free to add this target, and did not.
                yield Judged(link._replace(status="suggested") if is_read else link, found.probability)


def _stated(link: Link, label: LinkLabel | None, found: Estimate | None, labels: Labels) -> Judged:
    roleset, target = id_of(link.subject), id_of(link.object)
    if label and label.verdict == "no":
        return contradicted(link, f"A curated label says that {target} is not this sense of {roleset}.")
    if label and label.verdict != "unsure":
        judged = _labelled(link.relation, label, labels)
        return judged._replace(link=link)
    # With no labels the model learnt from these very links, and cannot judge them.
    if not found or not labels.rolesets:
        return Judged(link, 1.0)
    if found.probability < SUGGESTED:
        return contradicted(link, f"The wording and the synonyms of {roleset} point away from {target}.")
    return Judged(link, found.probability)


def _labelled(relation: Relation, label: LinkLabel, labels: Labels) -> Judged:
    use = "an ordinary" if label.verdict in YES else "only a special"
    evidence = (
        f"A curated label says that {use} use of {id_of(label.roleset)} belongs to {id_of(label.target)}."
    )
    confidence = labels.confidence(f"{relation} {label.verdict}")
    link = curated(label.roleset, relation, label.target, evidence, confidence)
    return Judged(link, confidence, label.verdict == "main")
