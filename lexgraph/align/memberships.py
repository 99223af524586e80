"""From a roleset's links to its bindings in each scenario and each tree of classes. No model is asked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from lexgraph.align.scenarios import Scenarios
from lexgraph.ids import id_of, name_of, owner_of, shown_role
from lexgraph.model import (
    ACCEPTED,
    PART_OF,
    Binding,
    Judged,
    Link,
    Membership,
    Metaframe,
    Roleset,
    RolesetRelation,
)
from lexgraph.precedence import ORIGINS, weakest
from lexgraph.resolve.inventory import Inventory

# By anchor and roleset. Until the members have been compared, closeness is the probability of the link.
Memberships = dict[str, dict[str, Membership]]

_PARTS = frozenset(PART_OF.values())
_TITLES = {"propbank": "PropBank", "semlink": "SemLink", "verbnet": "VerbNet", "drafts": "your draft"}


def from_links(
    inventory: Inventory, scenarios: Scenarios, judged: Iterable[Judged], subjects: Mapping[str, str]
) -> Memberships:
    """Of all the English rolesets."""
    by_roleset: dict[str, list[Judged]] = defaultdict(list)
    for one in judged:
        by_roleset[owner_of(one.link.subject) if one.link.relation in _PARTS else one.link.subject].append(
            one
        )
    found: Memberships = defaultdict(dict)
    for key, roleset in inventory.rolesets.items():
        own = of_roleset(roleset, inventory, scenarios, by_roleset[key], subjects.get(key, ""))
        for anchor, member in own.items():
            found[anchor][key] = member
    return found


def of_roleset(
    roleset: Roleset, inventory: Inventory, scenarios: Scenarios, judged: Iterable[Judged], subject: str
) -> dict[str, Membership]:
    """By anchor. `subject` is the key of a role."""
    wholes: dict[str, list[Judged]] = defaultdict(list)
    parts: dict[str, list[Judged]] = defaultdict(list)
    for one in judged:
        _, relation, target = one.link[:3]
        if one.link.status != "accepted" or one.probability < ACCEPTED:
            continue
        if relation in PART_OF:
            wholes[scenarios.of.get(target) or inventory.top(target)].append(one)
        elif relation in _PARTS:
            parts[owner_of(target)].append(one)

    found = {}
    for anchor, own in wholes.items():
        own.sort(key=_trust)
        links = [part for whole in own for part in sorted(parts[whole.link.object], key=_trust)]
        if bound := list(_bindings(roleset, inventory, scenarios, links)):
            bindings = tuple(sorted(binding for binding, _ in bound))
            whole, used = own[0].link, [link for _, link in bound]
            found[anchor] = Membership(
                roleset.key,
                bindings,
                next((b.metarole for b in bindings if b.role == subject), ""),
                own[0].probability,
                weakest(link.origin for link in (whole, *used)),
                tuple(sorted({source for link in (whole, *used) for source in link.sources})),
                f"{roleset.id} belongs to {id_of(whole.object)}, {_because(whole)}",
                is_main=own[0].is_main,
            )
    return found


def _trust(judged: Judged) -> tuple[bool, bool, float, int, str]:
    link = judged.link
    return (
        link.origin != "reviewed",
        not judged.is_main,
        -judged.probability,
        ORIGINS.index(link.origin),
        link.subject,
    )


def _bindings(
    roleset: Roleset, inventory: Inventory, scenarios: Scenarios, links: list[Judged]
) -> Iterator[tuple[Binding, Link]]:
    """Roles fill distinct metaroles. Of two elements that are one participant, the second keeps its name."""
    filled: dict[str, str] = {}
    for link, probability, _ in links:
        name, owner = name_of(link.object), owner_of(link.object)
        names = [scenarios.participant.get(link.object, name), name]
        metarole = next((one for one in names if one not in filled.values()), "")
        if metarole and link.subject not in filled:
            filled[link.subject] = metarole
            role = next(role for role in roleset.roles if role.key == link.subject)
            said = f"{shown_role(role.key)} “{role.description}” is the {name} of {id_of(owner)}"
            target = scenarios.stated_element.get(link.object) or f"{inventory.top(owner)}.{name}"
            yield (
                Binding(role.key, metarole, probability, f"{said}, {_because(link)}", link.origin, target),
                link,
            )


def _because(link: Link) -> str:
    if link.origin == "stated":
        names = [_TITLES.get(source, source) for source in link.sources]
        return f"as {' and '.join(names)} state{'s' * (len(names) == 1)}."
    if link.origin == "inferred":
        return f"by inference. {link.evidence}"
    return "as a review says." if link.origin == "reviewed" else "as a curated label says."


def metaframe(
    inventory: Inventory,
    anchor: str,
    members: list[Membership],
    relations: list[tuple[str, RolesetRelation, str]],
    named_after: str = "",
) -> Metaframe:
    members = sorted(members, key=lambda member: (-member.closeness, member.roleset))
    id = id_under(anchor)
    if frame := inventory.frames.get(anchor):
        description = frame.definition.partition(". ")[0].rstrip(".")
    elif roleset := inventory.any_roleset.get(anchor):
        description = roleset.description
    else:
        description = f"{id_of(anchor)} and its subclasses"
    if head := inventory.rolesets.get(named_after):
        id += f".{id_of(head.key)}"
        description = f"the part of {id_of(anchor)} around {head.id}, “{head.description}”"
    return Metaframe(id, anchor, (), tuple(members), description, tuple(relations))


def with_closeness(member: Membership, closeness: float) -> Membership:
    bindings = tuple(b._replace(confidence=round(b.confidence * closeness, 3)) for b in member.bindings)
    return member._replace(closeness=round(closeness, 3), bindings=bindings)


def id_under(anchor: str) -> str:
    """That of the anchor's own metaframe, or of its largest."""
    return anchor.replace(":", ".", 1)


def main_of(members: Mapping[str, Membership]) -> str:
    """The metaframe of a roleset's usual sense: a frame before a class, then by label and closeness."""
    ranks = ((not id.startswith("fn."), not m.is_main, -m.closeness, id) for id, m in members.items())
    return min(ranks, default=("",))[-1]


def by_subjects(left: Membership, right: Membership) -> RolesetRelation | None:
    """What two members' subjects alone show of their relation."""
    if not left.subject or not right.subject or left.subject == right.subject:
        return None
    has_theirs = any(binding.metarole == right.subject for binding in left.bindings)
    if any(binding.metarole == left.subject for binding in right.bindings):
        return "converse" if has_theirs else "caused-by"
    return "causes" if has_theirs else None
