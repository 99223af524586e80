"""Making one draft from another: records in, records out."""

from collections.abc import Iterable

from lexgraph.curate.draft import NUMBERED, TAGS, Draft, DraftRole, Origin, is_writable, role_of, usual_tag
from lexgraph.errors import LexgraphError

Roles = Iterable[str | DraftRole]  # as text, `ARG2=seller` or `ARG2-DIR=seller`


def in_batch(draft: Draft, earlier: list[Draft]) -> Draft:
    """The examples are the first verb's. Without an origin, the others are copies of the first."""
    first = earlier[0] if earlier else draft
    draft = draft._replace(batch=first.id, seed=first.lemma, examples=() if earlier else draft.examples)
    if draft.origin or not earlier:
        return draft
    roles = tuple(role._replace(counterpart=role.label) for role in draft.roles)
    return draft._replace(origin=Origin(first.key), roles=roles)


def copied_roles(origin: Draft) -> tuple[DraftRole, ...]:
    """A role that the DTD has no label for, such as ARGA, takes a number after the others."""
    used = [role.label for role in origin.roles]
    last = max((label for label in used if label in NUMBERED), default="")
    free = sorted((label for label in NUMBERED if label not in used), key=lambda label: label < last)
    roles = []
    for role in origin.roles:
        if not is_writable(role.label) and not free:
            raise LexgraphError(
                f"{origin.id} has more roles than ARG0 to ARG7, which is all a draft can hold"
            )
        label = role.label if is_writable(role.label) else free.pop(0)
        tag = role.tag if role.tag in TAGS else usual_tag(label)
        roles.append(DraftRole(label, role.description, tag, role.label))
    return tuple(roles)


def merged(roles: tuple[DraftRole, ...], given: Roles) -> tuple[DraftRole, ...]:
    """A role that is described anew keeps its tag and its counterpart."""
    old = {role.label: role for role in roles}
    new = [role_of(role) if isinstance(role, str) else role for role in given]
    kept = [role for role in roles if role.label not in {other.label for other in new}]
    for role in new:
        before = old.get(role.label, role)
        kept.append(
            role._replace(tag=role.tag or before.tag, counterpart=role.counterpart or before.counterpart)
        )
    return tuple(kept)


def without(draft: Draft, unwanted: str) -> Draft:
    less = draft._replace(
        roles=tuple(role for role in draft.roles if role.label != unwanted.strip().upper()),
        aliases=tuple(alias for alias in draft.aliases if unwanted not in (alias, alias.rpartition(".")[0])),
        examples=tuple(example for example in draft.examples if example != unwanted),
        notes=tuple(note for note in draft.notes if note != unwanted),
    )
    if less == draft:
        raise LexgraphError(f"{draft.id} has no role, alias, example or note {unwanted[:60]!r}")
    return less
