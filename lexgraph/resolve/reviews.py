"""Reviews of links, and what follows from each.

Rejecting buy.01's class rejects its roles' links into that class. Accepting a role's frame element accepts
the frame, and displaces the inferred links that compete with it. A link's own review outranks all of this.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from lexgraph.ids import id_of, owner_of
from lexgraph.model import BETWEEN_ROLESETS, PART_OF, SAME_MEANING, Link, Relation, Review

SOURCES = ("reviews",)

_WHOLE: dict[str, Relation] = {part: whole for whole, part in PART_OF.items()}

_Triple = tuple[str, Relation, str]


def override(links: list[Link], reviews: list[Review]) -> list[Link]:
    """The links as the reviews of links leave them. Applying it again, to more links, changes none of these.

    A rejected link is kept or made, so that inference knows not to propose it.
    """
    own = [
        _verdict(review, (review.subject, review.relation, review.object))
        for review in reviews
        if review.relation != "sameParticipant"
    ]
    if not own:
        return links
    near, refused = _by_roleset(links), {link[:3] for link in own if link.status == "rejected"}
    return _applied(links, own, [link for verdict in own for link in _consequences(verdict, near, refused)])


def override_counterparts(links: list[Link], reviews: list[Review]) -> list[Link]:
    """A verdict on two roles is one on their counterpart link too, if their rolesets are linked."""
    pairs = [review for review in reviews if review.relation == "sameParticipant"]
    if not pairs:
        return links
    linked = {(link.subject, link.object) for link in links if link.relation in BETWEEN_ROLESETS}
    own = [
        _verdict(review, (one, "counterpart", other))
        for review in pairs
        for one, other in ((review.subject, review.object), (review.object, review.subject))
        if (owner_of(one), owner_of(other)) in linked
    ]
    near = _by_roleset(links)
    # Confirming one pair of a reflexive role says nothing of its other pair.
    added = [v for v in own if v.status == "accepted" and v[:3] not in [link[:3] for link in near[v.subject]]]
    rivals = [_rejected(link, v) for v in added for link in near[owner_of(v.subject)] if _competes(link, v)]
    return _applied(links, own, rivals)


def _applied(links: list[Link], own: list[Link], consequences: list[Link]) -> list[Link]:
    verdicts = {link[:3]: link for link in consequences + own}
    reviewed = {link[:3] for link in own}
    kept = []
    for link in links:
        verdict = verdicts.get(link[:3])
        if verdict is None:
            kept.append(link)
        elif link[:3] not in reviewed and link.origin == "stated" and link.status == verdict.status:
            kept.append(link)
            del verdicts[link[:3]]
        elif link.origin == "reviewed" and link.status == verdict.status:
            verdicts[link[:3]] = link
        elif link.origin == "stated":
            evidence = f"{verdict.evidence} (stated by {' and '.join(link.sources)})"
            verdicts[link[:3]] = verdict._replace(evidence=evidence, versions=link.versions)
    return kept + list(verdicts.values())


def _by_roleset(links: list[Link]) -> dict[str, list[Link]]:
    """Each link under its subject, and a role's link under the role's roleset or class as well."""
    near: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        near[link.subject].append(link)
        if link.relation in (*_WHOLE, "counterpart"):
            near[owner_of(link.subject)].append(link)
    return near


def _verdict(review: Review, triple: _Triple) -> Link:
    status: Literal["accepted", "rejected"] = "accepted" if review.accepted else "rejected"
    evidence = f"{status} in a review" + (f": {review.note}" if review.note else "")
    return Link(*triple, "reviewed", SOURCES, evidence, status=status)


def _rejected(link: Link, cause: Link) -> Link:
    return Link(*link[:3], "reviewed", SOURCES, f"rejected, as {_said(cause)}", status="rejected")


def _said(verdict: Link) -> str:
    return f"a review {verdict.status} {id_of(verdict.subject)} to {id_of(verdict.object)}"


def _consequences(verdict: Link, near: dict[str, list[Link]], refused: set[_Triple]) -> Iterator[Link]:
    if verdict.status == "rejected":
        own = near[verdict.subject]
        still_linked = any(
            link.relation in SAME_MEANING and link.object == verdict.object and link[:3] not in refused
            for link in own
        )
        if verdict.relation in (*_WHOLE.values(), *BETWEEN_ROLESETS) and not still_linked:
            yield from (_rejected(link, verdict) for link in own if _is_part(link, verdict))
    elif verdict.relation in _WHOLE:
        owner, target = owner_of(verdict.subject), owner_of(verdict.object)
        for link in near[owner]:
            # A source may give a role two frame elements, but in one class a role has one thematic role.
            is_second = link.relation == "thematicRole" and link.subject == verdict.subject
            if _competes(link, verdict) and (link.origin != "stated" or is_second):
                yield _rejected(link, verdict)
        yield Link(
            owner, _WHOLE[verdict.relation], target, "reviewed", SOURCES, f"accepted, as {_said(verdict)}"
        )


def _is_part(link: Link, whole: Link) -> bool:
    return link.relation in (*_WHOLE, "classMember", "counterpart") and owner_of(link.object) == whole.object


def _competes(link: Link, verdict: Link) -> bool:
    return (
        link.relation == verdict.relation
        and owner_of(link.object) == owner_of(verdict.object)
        and (link.subject == verdict.subject) != (link.object == verdict.object)
    )
