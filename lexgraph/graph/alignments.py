"""What two rolesets have in common. `lexgraph.precedence` picks the answer, and this puts it into words."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, overload

from lexgraph import mappings, precedence
from lexgraph.graph.lexicon import Role, Roleset
from lexgraph.graph.links import Link, Threshold, links_from, links_to
from lexgraph.graph.metaframes import Membership, Metaframe, Unexplained, by_metaframe, direct_mapping
from lexgraph.graph.node import Node
from lexgraph.graph.wordnets import WordnetVerb, has_lexicon, wordnet_verbs
from lexgraph.ids import name_of, owner_of, prefix_of, role_key
from lexgraph.languages import covers, language_tag
from lexgraph.mappings import ACCEPTED
from lexgraph.tabular import Cells, Tabular, html_table
from lexgraph.text import natural_order

_STATEMENTS = {
    "same": "{} is a paraphrase of {}",
    "converse": "{} is {} from another participant's side",
    "causes": "{} causes {}",
    "caused-by": "{} is caused by {}",
    "opposite": "{} is the opposite of {}",
    "sibling": "{} and {} are different events of one kind",
}
_JUDGES = {"reviewed": "a review", "curated": "a curated label (model-labelled)", "inferred": "the model"}


class Pair(NamedTuple):
    """Two arguments that name one participant. `metarole` is empty if no shared metaframe names it."""

    left: str
    right: str
    metarole: str
    confidence: float
    evidence: str
    origin: str


@dataclass(frozen=True)
class Alignment(Sequence[Pair], Tabular):
    """The pairs of two rolesets. When it is empty, `reason` says why."""

    left: Roleset
    right: Roleset
    pairs: tuple[Pair, ...] = ()
    relation: mappings.RolesetRelation | None = None  # read from left to right: kill.01 causes die.01
    memberships: tuple[Membership, Membership] | None = None
    mapping: mappings.DirectMapping | None = None  # if that gave the answer
    threshold: Threshold = field(default_factory=Threshold)

    def __iter__(self) -> Iterator[Pair]:
        return iter(self.pairs)

    def __len__(self) -> int:
        return len(self.pairs)

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Pair]: ...
    def __getitem__(self, index: int | slice) -> Pair | Sequence[Pair]:
        return self.pairs[index]

    def __repr__(self) -> str:
        return f"Alignment({self.left.id!r}, {self.right.id!r}: {self.summary or 'no pairs'})"

    def cells(self) -> Cells:
        return (*Pair._fields, "relation"), [(*pair, self.relation) for pair in self.pairs]

    def _repr_html_(self) -> str:
        from html import escape

        said = (
            f"{self.left.id} and {self.right.id}: {self.reason or self.statement or 'their roles pair up'}."
        )
        return f"<p>{escape(said)}</p>{html_table(*self.cells()) if self.pairs else ''}"

    @property
    def summary(self) -> str:
        return " ".join(f"{pair.left}={pair.right}" for pair in self.pairs)

    @property
    def metaframe(self) -> Metaframe | None:
        """The nearest that the two share, also where a direct mapping gave the answer."""
        return self.memberships[0].metaframe if self.memberships else None

    @property
    def statement(self) -> str:
        """The relation in words."""
        if self.left == self.right:
            return "it is one roleset"
        if not self.relation:
            return ""
        statement = _STATEMENTS[self.relation].format(self.left.id, self.right.id)
        return f"a weak guess is that {statement}" if precedence.is_weak(self.pairs) else statement

    @property
    def reason(self) -> str:
        """Why there are no pairs, or an empty string if there are some."""
        if self.pairs:
            return ""
        if self._unfiltered():
            return f"none of their pairs is {self.threshold}"
        if self.mapping:
            return f"{_JUDGES[self.mapping.origin]} judges them unrelated"
        if self.metaframe:
            return f"they have no participant of {self.metaframe.id} in common"
        return "it has no arguments" if self.left == self.right else "they share no metaframe"

    @property
    def unpaired(self) -> list[tuple[Roleset, str, str]]:
        """Each argument that has no partner, as its roleset, its label and the reason."""
        unfiltered = self._unfiltered()
        return [
            (roleset, role.name, self._why_unpaired(side, role.name, unfiltered))
            for side, roleset in enumerate((self.left, self.right))
            for role in roleset.roles
            if role.name not in {pair[side] for pair in self.pairs}
        ]

    def _unfiltered(self) -> tuple[Pair, ...]:
        return align(self.left, self.right).pairs if self.threshold else self.pairs

    def _why_unpaired(self, side: int, role: str, unfiltered: Sequence[Pair]) -> str:
        other = (self.right, self.left)[side]
        if any(pair[side] == role for pair in unfiltered):
            return f"its pair is not {self.threshold}"
        if self.mapping and self.pairs:
            return f"it has no partner in the {self.mapping.origin} mapping to {other.id}"
        if self.mapping or not self.memberships:
            return self.reason
        membership = self.memberships[side]
        if bound := [binding.metarole for binding in membership.bindings if binding.role == role]:
            return f"it is {' and '.join(bound)}, for which no argument of {other.id} is known"
        return f"no evidence places it in {membership.metaframe.id}"

    def as_dict(self) -> dict[str, Any]:
        return {
            "left": self.left.id,
            "right": self.right.id,
            "relation": self.relation,
            "metaframe": self.metaframe.id if self.metaframe else None,
            "is_direct": self.mapping is not None,
            "reason": self.reason or None,
            "pairs": [pair._asdict() for pair in self.pairs],
            "unpaired": [
                {"roleset": r.id, "argument": role, "reason": why} for r, role, why in self.unpaired
            ],
        }


def decide(
    direct: mappings.DirectMapping | None,
    ours: Mapping[str, Membership],
    theirs: Mapping[str, Membership] | Mapping[str, Unexplained],
    threshold: Threshold,
) -> precedence.Answer:
    """The answer by precedence, less the pairs that fall below the threshold."""
    found = precedence.answer(
        direct, ours, theirs, lambda id, _, group: ours[id].group_relations.get(group), threshold.stated_only
    )
    pairs = tuple(pair for pair in found.pairs if threshold.admits(pair.origin, pair.confidence))
    return found._replace(pairs=pairs, relation=found.relation if pairs else None)


def align(left: Roleset, right: Roleset, threshold: Threshold | None = None) -> Alignment:
    threshold = threshold or Threshold()
    if left == right:
        same = [Pair(r.name, r.name, r.name, 1.0, "It is the same role.", "stated") for r in left.roles]
        return Alignment(left, right, tuple(same), "same")
    ours, theirs = by_metaframe(left), by_metaframe(right)
    found = decide(direct_mapping(left, right), ours, theirs, threshold)
    # A direct mapping has no participants of its own: they are named where the two would meet without it.
    id = (decide(None, ours, theirs, Threshold()) if found.direct else found).metaframe
    shared = (ours[id], theirs[id]) if id else None
    through = precedence.meetings(*(one.bindings for one in shared)) if shared and found.pairs else {}
    pairs = []
    for pair in found.pairs:
        bindings = through.get(pair[:2], ())
        if found.direct:
            evidence = f"{_described(left, pair.left)} is {_described(right, pair.right)}."
            evidence += f" {pair.evidence or found.direct.evidence}"
        else:
            evidence = " ".join(binding.evidence for binding in bindings)
        metarole = bindings[0].metarole if bindings else ""
        pairs.append(Pair(pair.left, pair.right, metarole, pair.confidence, evidence, pair.origin))
    pairs.sort(key=lambda pair: (natural_order(pair.left), pair.metarole, pair.right))
    return Alignment(left, right, tuple(pairs), found.relation, shared, found.direct, threshold)


def _described(roleset: Roleset, name: str) -> str:
    description = Role.of(roleset.connection, role_key(roleset.key, name)).description
    return f"{roleset.id} {name} “{description}”" if description else f"{roleset.id} {name}"


@dataclass(frozen=True)
class Translation:
    """A roleset in another language. It iterates its pairs, with the asked roleset on the left.

    Two languages that are both linked to English meet `through` an English roleset, by two links. `link` is
    then the less trusted, and `other_link` the other. A draft may also be translated through its origin.
    """

    roleset: Roleset
    link: Link
    pairs: Alignment
    through: Roleset | None = None
    other_link: Link | None = None

    kind = "roleset"

    def __iter__(self) -> Iterator[Pair]:
        return iter(self.pairs)

    def __repr__(self) -> str:
        return f"Translation({self.id!r}: {self.pairs.summary})"

    @property
    def id(self) -> str:
        return self.roleset.id

    @property
    def confidence(self) -> float | None:
        own, other = self.link.confidence, self.other_link.confidence if self.other_link else None
        return own if other is None else round(other * (own or 1), 3)

    @property
    def evidence(self) -> str:
        way = (
            f"{'Both translate' if self.other_link else 'Through'} {self.through.id}." if self.through else ""
        )
        return " ".join(filter(None, (way, *(link.evidence for link in self._links))))

    @property
    def _links(self) -> list[Link]:
        return [self.link, self.other_link] if self.other_link else [self.link]

    def as_dict(self) -> dict[str, Any]:
        sources = list(dict.fromkeys(source for link in self._links for source in link.sources))
        return {
            **{"id": self.id, "kind": self.kind, "language": self.roleset.language},
            **{"origin": self.link.origin, "status": self.link.status, "confidence": self.confidence},
            **{"sources": sources, "evidence": self.evidence},
            "pairs": [pair._asdict() for pair in self.pairs],
        }

    def cells(self) -> tuple[object, ...]:
        return (
            *(self.id, self.roleset.description, self.pairs.summary, self.link.origin, self.confidence),
            *(self.evidence, self.link.status, self.roleset.language),
        )


class Translations(list[Translation | WordnetVerb], Tabular):
    """Either rolesets, or a wordnet's verbs. Each one's `kind` says which: `roleset` or `word`."""

    def cells(self) -> Cells:
        columns = "id", "description", "pairs", "origin", "confidence", "evidence", "status", "language"
        return (*columns, "kind"), [(*each.cells(), each.kind) for each in self]


def translate(roleset: Roleset, language: str | None, threshold: Threshold) -> Translations:
    """Where the language has no lexicon, and no draft that translates the roleset, its wordnet answers."""
    found = _translations(roleset, language, threshold)
    if found or not language or has_lexicon(roleset.connection, language):
        return Translations(found)
    return Translations(wordnet_verbs(roleset, language, threshold))


def _translations(
    roleset: Roleset, language: str | None, threshold: Threshold, drafts: Collection[str] = ()
) -> list[Translation]:
    """`drafts` are those whose origins have led here."""
    found = _linked_translations(roleset, language, threshold)
    if language and not any(covers(language, own) for own in ("en", language_tag(roleset.language))):
        found += _through_english(roleset, language, threshold)
    if prefix_of(roleset.key) == "draft" and roleset.key not in drafts:
        # A link between the two themselves has the last word, also if it is rejected.
        known = {one.roleset.key for one in found} | {o.key for _, o in _linked_rolesets(roleset, None)}
        others = _through_origin(roleset, language or "en", threshold, {roleset.key, *drafts})
        found += {one.roleset.key: one for one in others if one.roleset.key not in known}.values()
    return found


def _through_origin(
    draft: Roleset, language: str, threshold: Threshold, drafts: Collection[str]
) -> Iterator[Translation]:
    """A draft of a roleset that is not English has its translations, where `align` finds them the same."""
    if covers(language, language_tag(draft.language)):
        return
    for link in draft.linked("translation") + draft.linked("copyOf"):
        origin = Roleset.of(draft.connection, link.object_key)
        for one in _translations(origin, language, threshold, drafts) if origin.language != "en" else ():
            if one.link.holds and (pairs := align(draft, one.roleset, threshold)).relation == "same":
                worse = max(one.link, link, key=lambda each: each.rank)
                yield replace(one, link=worse, pairs=pairs, through=one.through if one.other_link else origin)


def _linked_translations(roleset: Roleset, language: str | None, threshold: Threshold) -> list[Translation]:
    least = threshold.min_confidence
    statuses = ("accepted", "suggested") if least is not None and least < ACCEPTED else ("accepted",)
    return [
        Translation(other, link, (align if link.holds else _proposed)(roleset, other, threshold))
        for link, other in _linked_rolesets(roleset, language)
        if link.status in statuses and threshold.admits(link.origin, link.confidence)
    ]


def _through_english(roleset: Roleset, language: str, threshold: Threshold) -> list[Translation]:
    """A translation of a translation may be none, so `align` must also find that the two mean the same."""
    found: list[Translation] = []
    for first, english in _linked_rolesets(roleset, "en"):
        for second, other in _linked_rolesets(english, language):
            better, worse = sorted((first, second), key=lambda link: link.rank)
            if worse.holds and (pairs := align(roleset, other, threshold)).relation == "same":
                found.append(Translation(other, worse, pairs, english, better))
    # A link between the two themselves has the last word, also if it is rejected.
    judged = {other.key for _, other in _linked_rolesets(roleset, language)}
    best: dict[str, Translation] = {}
    for one in sorted(found, key=lambda one: (-(one.confidence or 1), one.link.rank, one.id)):
        if one.roleset.key not in judged and threshold.admits(one.link.origin, one.confidence):
            best.setdefault(one.roleset.key, one)
    least = ACCEPTED if threshold.min_confidence is None else 0
    return [one for one in best.values() if (one.confidence or 1) >= least]


def _linked_rolesets(roleset: Roleset, language: str | None) -> list[tuple[Link, Roleset]]:
    """Its links of translation, whatever their status, and the rolesets at their other ends. Best first."""
    connection = roleset.connection
    linked = [(k, Roleset.of(connection, key)) for k, _, key in _linked(roleset, [roleset], "translation")]
    return [
        (link, other)
        for link, other in sorted(linked, key=lambda each: (each[0].rank, each[1].id))
        if not language or covers(language, language_tag(other.language))
    ]


def _linked(roleset: Roleset, parts: Sequence[Node], relation: str = "") -> list[tuple[Link, str, str]]:
    """The links of a roleset's parts in both directions, each with the part's key and the other's."""
    connection, keys = roleset.connection, [part.key for part in parts]
    return [(k, k.subject_key, k.object_key) for k in links_from(connection, keys, relation)] + [
        (k, k.object_key, k.subject_key) for k in links_to(connection, keys, relation)
    ]


def _proposed(left: Roleset, right: Roleset, threshold: Threshold) -> Alignment:
    """A suggested translation has no direct mapping, only suggested links between its roles."""
    pairs = [
        Pair(name_of(own), name_of(other), "", link.confidence or 0, link.evidence, link.origin)
        for link, own, other in _linked(left, left.roles)
        if link.status == "suggested" and owner_of(other) == right.key
    ]
    pairs.sort(key=lambda pair: natural_order(pair.left))
    if not pairs:
        return align(left, right, threshold)
    return Alignment(left, right, tuple(p for p in pairs if threshold.admits(p.origin, p.confidence)))
