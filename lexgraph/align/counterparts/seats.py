"""Memberships made from ties: borrowed from the counterpart, or in a metaframe anchored on it."""

from collections import Counter

from lexgraph.align.counterparts.ties import Tie, merged, weakest
from lexgraph.keys import SOURCE_OF, id_of, name_of, prefix_of
from lexgraph.model import Binding, Membership, Roleset

# A roleset is closer to the anchor it is tied to than to anything it meets in a borrowed seat.
ANCHORED_CLOSENESS = 0.995
BORROWED_CLOSENESS = 0.98
DERIVED_CLOSENESS = 0.9


def borrowed(roleset: Roleset, tie: Tie, lender: Membership) -> Membership:
    """A seat beside the counterpart's. It has no bindings when the two share no role there."""
    bindings = [
        binding._replace(
            role=pair.subject,
            confidence=round(tie.confidence(pair) * binding.confidence, 3),
            evidence=f"{tie.evidence(pair)}; {binding.evidence}",
        )
        for pair in tie.pairs
        for binding in lender.bindings
        if binding.role == pair.object
    ]
    share = DERIVED_CLOSENESS if tie.is_derivation else BORROWED_CLOSENESS
    return _seat(roleset, tie, bindings, round(share * lender.closeness, 3), lender)


def anchored(roleset: Roleset, tie: Tie, anchor: Membership) -> Membership:
    """A seat in the metaframe that is anchored on the counterpart."""
    metaroles = {binding.role: binding.metarole for binding in anchor.bindings}
    bindings = [
        Binding(
            pair.subject,
            metaroles[pair.object],
            tie.confidence(pair),
            pair.evidence or tie.evidence(pair),
        )
        for pair in tie.pairs
        if pair.object in metaroles
    ]
    return _seat(roleset, tie, bindings, ANCHORED_CLOSENESS, anchor)


def as_anchor(roleset: Roleset, ties_to_it: list[Tie]) -> Membership:
    """Each role is a metarole. Two exclusive ones are one, if a counterpart has one role for both."""
    exclusive = _exclusive_labels(roleset)
    fused = any(
        count > 1
        for tie in ties_to_it
        for count in Counter(pair.subject for pair in tie.pairs if name_of(pair.object) in exclusive).values()
    )
    bindings = []
    for role in roleset.roles:
        shares = fused and role.label in exclusive
        metarole = "ARG0-ARG1" if shares else name_of(role.key)
        evidence = f"{roleset.id} {role.label}" + (f" is “{role.description}”" if role.description else "")
        bindings.append(Binding(role.key, metarole, 1.0, evidence, "exclusive" if shares else ""))
    sources = (SOURCE_OF[prefix_of(roleset.key)],)
    subject = _subject(roleset, bindings, "")
    return Membership(roleset.key, tuple(bindings), subject, 1.0, "stated", sources, "it is the anchor")


def _seat(
    roleset: Roleset, tie: Tie, bindings: list[Binding], closeness: float, lender: Membership
) -> Membership:
    bindings = _with_exceptions(roleset, bindings)
    return Membership(
        roleset.key,
        tuple(bindings),
        _subject(roleset, bindings, lender.subject),
        closeness,
        weakest([tie.link.origin, lender.origin, *(pair.origin for pair in tie.pairs)]),
        merged(
            [SOURCE_OF[prefix_of(roleset.key)]],
            tie.link.sources,
            lender.sources,
            *(pair.sources for pair in tie.pairs),
        ),
        f"through {id_of(tie.link.object)} ({tie.why})",
    )


def _subject(roleset: Roleset, bindings: list[Binding], counterparts_subject: str) -> str:
    """The metarole of the lowest argument. A reflexive one has two, and takes its counterpart's."""
    labels = [role.label for role in roleset.roles]
    lowest = "ARGA" if "ARGA" in labels else min(labels, default="")
    filled = [binding.metarole for binding in bindings if name_of(binding.role) == lowest]
    return counterparts_subject if counterparts_subject in filled else next(iter(filled), "")


def _with_exceptions(roleset: Roleset, bindings: list[Binding]) -> list[Binding]:
    """Roles go to distinct metaroles, unless they exclude each other. A role that fills two is reflexive."""

    def may_share(one: Binding, other: Binding) -> bool:
        labels = {name_of(one.role), name_of(other.role)}
        inherited = one.exception == other.exception == "exclusive"
        return one.role != other.role and (inherited or labels == _exclusive_labels(roleset))

    kept: list[Binding] = []
    for binding in sorted(bindings, key=lambda binding: -binding.confidence):
        if all(may_share(binding, other) for other in kept if other.metarole == binding.metarole):
            kept.append(binding)
    metaroles = [binding.metarole for binding in kept]
    roles = [binding.role for binding in kept]
    marked = []
    for binding in sorted(kept):
        shares, doubles = metaroles.count(binding.metarole) > 1, roles.count(binding.role) > 1
        marked.append(binding._replace(exception="exclusive" if shares else "reflexive" if doubles else ""))
    return marked


def _exclusive_labels(roleset: Roleset) -> set[str]:
    return {"ARG0", "ARG1"} if "exclusive-arguments" in roleset.flags else set()
