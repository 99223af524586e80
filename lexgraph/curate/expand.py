"""Which verbs lack a roleset, and roles for each, taken from a roleset that it resembles.

`unmake` is in destroy-44. Each roleset of that class votes for its own set of numbered arguments, and those
with the winning set vote on the function tags. The descriptions come from one of them, the model: a relative
of the verb if there is one, and else the verb that the class is named after. A verb in no class, such as
`restock`, takes the roles of its base.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from lexgraph.curate.draft import NUMBERED, DraftRole
from lexgraph.curate.saving import one_line
from lexgraph.graph import GraphReader, extracts
from lexgraph.graph.connection import Connection
from lexgraph.graph.extracts import WordnetSense
from lexgraph.graph.lexicon import Roleset, VerbClass
from lexgraph.graph.links import links_from, links_to
from lexgraph.ids import headword_of, id_of, name_of, owner_of, prefix_of
from lexgraph.precedence import STATED_ORIGINS
from lexgraph.text import regular_stems

# The vote of a roleset elsewhere in the class's tree; chosen on the development half of `benchmarks.expand`.
OTHER_SUBCLASS_VOTE = 0.3

T = TypeVar("T")

_PREFIXED = re.compile(r"(re|un)[- ]?(\w{2,}.*)")
_SAYS_AGAIN = re.compile(r"\b(again|anew|afresh|back|new|differently|second time)\b")
# Going through every verb takes most of a second, and each page of the list needs it.
_lacking: WeakKeyDictionary[Connection, list[str]] = WeakKeyDictionary()


class Proposal(NamedTuple):
    verb: str
    method: str  # class-mates or base
    basis: str  # the key of the verb's class, or of its base's roleset
    model: str  # the key of the roleset whose roles it takes
    description: str
    roles: tuple[DraftRole, ...]
    thematic_roles: tuple[tuple[str, str], ...]  # (label, name in the class)
    evidence: str

    def as_dict(self) -> dict[str, object]:
        roles = [role._asdict() for role in self.roles]
        return self._asdict() | {"roles": roles, "thematic_roles": dict(self.thematic_roles)}


class _ModelRoleset(NamedTuple):
    key: str
    verbs: frozenset[str]
    labels: tuple[str, ...]
    tags: tuple[str, ...]


class Proposer:
    """`hidden` holds the keys of rolesets to do without, so that a proposal can be compared with them."""

    def __init__(self, graph: GraphReader) -> None:
        self._connection = graph.connection
        self.evoked: Callable[[str], list[str]] = cache(lambda verb: extracts.evoked(graph.connection, verb))
        self._otherwise: Callable[[str], list[str]] = cache(
            lambda verb: extracts.rolesets_otherwise(graph.connection, verb)
        )
        self._senses: Callable[[str], list[WordnetSense]] = cache(
            lambda verb: extracts.senses(graph.connection, verb)
        )
        self._models: Callable[[tuple[str, ...]], list[_ModelRoleset]] = cache(self._read_models)
        self._co_members: Callable[[str], dict[str, set[str]]] = cache(self._read_co_members)

    def rolesets(self, verb: str, hidden: Container[str] = ()) -> list[str]:
        own = [key for key in self.evoked(verb) if prefix_of(key) == "pb"]
        return [key for key in own or self._otherwise(verb) if key not in hidden]

    def classes(self, verb: str) -> list[str]:
        return [key for key in self.evoked(verb) if prefix_of(key) == "vn"]

    def from_class(self, verb: str, verb_class: str, hidden: Container[str] = ()) -> Proposal | None:
        classes = self._co_members(verb_class)
        votes = {
            model: 1.0 if verb_class in classes[model.key] else OTHER_SUBCLASS_VOTE
            for model in self._models(tuple(classes))
            if model.key not in hidden
        }
        if not votes:
            return None
        labels = _winner((model.labels, vote) for model, vote in votes.items())
        agreeing = [model for model in votes if model.labels == labels]
        tags = [_winner((m.tags[at], votes[m]) for m in agreeing) for at in range(len(labels))]
        senses, namesake = self._senses(verb), id_of(verb_class).partition("-")[0]

        def rank(model: _ModelRoleset) -> tuple[object, ...]:
            relations = list(_relations(verb, senses, model))
            same_tags = sum(own == tag for own, tag in zip(model.tags, tags, strict=True))
            return "base" in relations, bool(relations), namesake in model.verbs, same_tags, votes[model]

        model = max(agreeing, key=rank)
        evidence = f"{len(agreeing)} of {len(votes)} co-members in {id_of(verb_class)} have these arguments"
        if relation := next(_relations(verb, senses, model), ""):
            evidence += f"; {id_of(model.key)} is its {relation}"
        roles, thematic = self._roles(model, tags), self._thematic_roles(model, verb_class)
        meaning = _meaning(senses, model, self._description(model))
        return Proposal(verb, "class-mates", verb_class, model.key, meaning, roles, thematic, evidence)

    def from_base(self, verb: str, hidden: Container[str] = ()) -> Proposal | None:
        """From a transitive sense of the base: the one that shares the verb's glosses, or else the first."""
        prefix, base = split(verb)
        models = self._models(tuple(self.rolesets(base, hidden))) if base else []
        if not models:
            return None
        senses = self._senses(verb)
        said = {word for sense in senses for word in _words(sense.gloss.partition('"')[0]) | sense.hypernyms}

        def rank(model: _ModelRoleset) -> tuple[bool, bool, int]:
            is_own = headword_of(id_of(model.key)) == base.replace(" ", "_")
            shared = (said & _words(self._description(model))) - {base}
            return is_own, model.labels[:2] == ("ARG0", "ARG1"), len(shared)

        model = max(models, key=rank)
        evidence = f"{verb} is {prefix}- and {base}"
        if senses and not self.is_derived(verb):
            evidence += ", but only in spelling as far as WordNet shows"
        literally = f"{base} again" if prefix == "re" else f"undo {base}"
        meaning = _meaning(senses, model, self._description(model)) if senses else literally
        roles = self._roles(model, model.tags)
        return Proposal(verb, "base", model.key, model.key, meaning, roles, (), evidence)

    def is_derived(self, verb: str) -> bool:
        """Whether WordNet bears out the spelling: `repaint` is to paint again, `relay` is not to lay."""
        prefix, base = split(verb)
        return any(
            base in sense.hypernyms | sense.antonyms | sense.synonyms | _words(gloss)
            or (prefix == "re" and bool(_SAYS_AGAIN.search(gloss)))
            for sense in self._senses(verb)
            for gloss in [sense.gloss.partition('"')[0]]
        )

    def _description(self, model: _ModelRoleset) -> str:
        return Roleset.of(self._connection, model.key).description

    def _roles(self, model: _ModelRoleset, tags: Iterable[str]) -> tuple[DraftRole, ...]:
        """Only the chosen model's wording is read: a class may have hundreds of rolesets."""
        wording = {role.name: role.description for role in Roleset.of(self._connection, model.key).roles}
        tagged = zip(model.labels, tags, strict=True)
        return tuple(DraftRole(label, wording[label], tag, label) for label, tag in tagged)

    def _thematic_roles(self, model: _ModelRoleset, verb_class: str) -> tuple[tuple[str, str], ...]:
        own = {role.name for role in self._class(verb_class).roles}
        links = links_from(self._connection, [f"{model.key}.{label}" for label in model.labels])
        found: dict[str, str] = {}
        for link in sorted(links, key=lambda link: (link.rank, link.object_key)):
            in_tree = owner_of(link.object_key) in self._co_members(verb_class)[model.key]
            if link.holds and link.origin in STATED_ORIGINS and in_tree and name_of(link.object_key) in own:
                found.setdefault(name_of(link.subject_key), name_of(link.object_key))
        return tuple(sorted(found.items()))

    def _class(self, key: str) -> VerbClass:
        return VerbClass.of(self._connection, key)

    def _read_co_members(self, key: str) -> dict[str, set[str]]:
        """PropBank's rolesets in the class's tree, each with its classes there."""
        if parent := self._class(key).parent:
            return self._co_members(parent.key)
        found: dict[str, set[str]] = {}
        links = links_to(self._connection, tree_of(self._class(key)), "verbClass", ["pb"])
        for link in sorted(links, key=lambda link: link.subject_key):
            if link.holds:
                found.setdefault(link.subject_key, set()).add(link.object_key)
        return found

    def _read_models(self, keys: tuple[str, ...]) -> list[_ModelRoleset]:
        """Those of the rolesets that have a numbered argument."""
        return [
            _ModelRoleset(roleset.key, roleset.verbs, labels, tuple(roleset.tags[label] for label in labels))
            for roleset in (extracts.role_tags(self._connection, keys) if keys else ())
            if (labels := tuple(label for label in roleset.tags if label in NUMBERED))
        ]


def tree_of(verb_class: VerbClass) -> list[str]:
    """The keys of a class and of all below it."""
    return [each.key for each in verb_class.with_subclasses]


def split(verb: str) -> tuple[str, str]:
    """The prefix and the base, or two empty strings."""
    match = _PREFIXED.fullmatch(verb)
    return (match[1], match[2]) if match else ("", "")


def _winner(votes: Iterable[tuple[T, float]]) -> T:
    totals: dict[T, float] = defaultdict(float)
    for choice, vote in votes:
        totals[choice] += vote
    return max(totals, key=totals.__getitem__)


def _relations(verb: str, senses: list[WordnetSense], model: _ModelRoleset) -> Iterator[str]:
    if split(verb)[1] in model.verbs:
        yield "base"
    for relation in ("synonym", "hypernym", "antonym"):
        if any(not model.verbs.isdisjoint(getattr(sense, f"{relation}s")) for sense in senses):
            yield relation


def _meaning(senses: list[WordnetSense], model: _ModelRoleset, description: str) -> str:
    """The gloss of the sense that relates the verb to its model, or of its only one; else the model's own."""
    related = [sense for sense in senses if model.verbs & (sense.synonyms | sense.hypernyms | sense.antonyms)]
    chosen = related or (senses if len(senses) == 1 else [])
    return chosen[0].gloss.partition('"')[0].strip("; ") if chosen else description


def _words(text: str) -> set[str]:
    words = re.findall(r"[a-z]{3,}", text.lower())
    return {form for word in words for form in (word, *regular_stems(word))} - {"the", "and", "for", "with"}


def expand(
    graph: GraphReader, verbs: str | Iterable[str] = (), verb_class: str | None = None
) -> list[Proposal]:
    """For the verbs named, or for all that lack a roleset. `Drafts.adopt` saves those that you want."""
    expansion = Expansion(graph)
    named = [verbs] if isinstance(verbs, str) else list(verbs)
    return expansion.propose(named or expansion.lacking(verb_class), verb_class)


class Expansion:
    """Of the graph as it is now: it remembers what it has read, so make a new one after an edit."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph, self._connection = graph, graph.connection
        self._proposer = Proposer(graph)

    def lacking(self, verb_class: str | None = None) -> list[str]:
        """VerbNet's verbs, and then WordNet's re- and un- verbs, that have no roleset and no draft."""
        connection, proposer = self._connection, self._proposer
        if verb_class:
            tree = self.graph.verb_class(verb_class).with_subclasses
            return self._without(member.lemma for each in tree for member in each.members)
        if connection not in _lacking:
            prefixed = (verb for verb in extracts.prefixed_verbs(connection) if not proposer.classes(verb))
            _lacking[connection] = self._without(extracts.class_verbs(connection, unlinked=True)) + [
                verb
                for verb in self._without(prefixed)
                if proposer.rolesets(split(verb)[1]) and proposer.is_derived(verb)
            ]
        return _lacking[connection]

    def propose(
        self, verbs: Iterable[str], verb_class: str | None = None, even_if_drafted: bool = False
    ) -> list[Proposal]:
        """One for each of a verb's classes, or failing those one from its base."""
        tree = tree_of(self.graph.verb_class(verb_class)) if verb_class else None
        proposals: list[Proposal] = []
        for verb in dict.fromkeys(map(self.spelt, verbs)):
            if self._proposer.rolesets(verb) if even_if_drafted else self._rolesets(verb):
                continue
            classes = [key for key in self._proposer.classes(verb) if tree is None or key in tree]
            found = [proposal for key in classes if (proposal := self._proposer.from_class(verb, key))]
            proposals += found or filter(None, [self._proposer.from_base(verb)])
        return proposals

    def why_none(self, verb: str) -> str:
        verb = self.spelt(verb)
        if own := self._rolesets(verb):
            return f"it already has {', '.join(map(id_of, own))}"
        classes = ", ".join(map(id_of, self._proposer.classes(verb)))
        reason = f"no co-member in {classes} has a roleset" if classes else "it is in no VerbNet class"
        return reason + (f", and its base {base} has no roleset" if (base := split(verb)[1]) else "")

    def spelt(self, text: str) -> str:
        """As the graph spells it: a few of VerbNet's verbs have capitals or hyphens."""
        verb = one_line(text, "the verb").replace("_", " ")
        if self._proposer.classes(verb):
            return verb
        return extracts.member_spelling(self._connection, verb) or verb.lower()

    def _without(self, verbs: Iterable[str]) -> list[str]:
        return [verb for verb in sorted(set(verbs)) if not self._rolesets(verb)]

    def _rolesets(self, verb: str) -> list[str]:
        """The keys of its rolesets, or else of its drafts."""
        return self._proposer.rolesets(verb) or extracts.rolesets_otherwise(self._connection, verb, "draft")
