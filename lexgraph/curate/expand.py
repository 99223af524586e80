"""Which verbs lack a roleset, and what to propose for each."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from lexgraph.curate.drafts import Drafts
from lexgraph.curate.proposals import Proposal, Proposer, split, tree_of
from lexgraph.curate.saving import one_line
from lexgraph.graph import GraphReader, browse, extracts
from lexgraph.ids import id_of
from lexgraph.text import closed_spelling


def expand(
    graph: GraphReader, verbs: str | Iterable[str] = (), verb_class: str | None = None
) -> list[Proposal]:
    """For the verbs named, or for all that lack a roleset. `Drafts.adopt` saves those that you want."""
    expansion = Expansion(graph)
    named = [verbs] if isinstance(verbs, str) else list(verbs)
    return expansion.propose(named or expansion.lacking(verb_class), verb_class)


class Expansion:
    """It remembers what it has read of the graph, but reads the drafts anew."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self._proposer = Proposer(graph)

    def lacking(self, verb_class: str | None = None) -> Iterator[str]:
        """VerbNet's verbs, and then WordNet's re- and un- verbs, that have no roleset and no draft."""
        drafted, connection = self._drafted(), self.graph.connection
        members = browse.members(connection, self._tree(verb_class)).values() if verb_class else self._members
        yield from (verb for verb in sorted(set(members)) if not self._has(verb, drafted))
        for verb in () if verb_class else self._prefixed:
            is_new = not self._proposer.classes(verb) and not self._has(verb, drafted)
            if is_new and self._proposer.rolesets(split(verb)[1]) and self._proposer.is_derived(verb):
                yield verb

    def propose(self, verbs: Iterable[str], verb_class: str | None = None) -> list[Proposal]:
        """One for each of a verb's classes, or failing those one from its base."""
        drafted, tree = self._drafted(), self._tree(verb_class) if verb_class else None
        proposals: list[Proposal] = []
        for verb in dict.fromkeys(map(self.spelt, verbs)):
            if self._has(verb, drafted):
                continue
            classes = [key for key in self._proposer.classes(verb) if tree is None or key in tree]
            found = [proposal for key in classes if (proposal := self._proposer.from_class(verb, key))]
            proposals += found or filter(None, [self._proposer.from_base(verb)])
        return proposals

    def why_none(self, verb: str) -> str:
        verb = self.spelt(verb)
        if own := self._has(verb, self._drafted()):
            return f"it already has {', '.join(own)}"
        classes = ", ".join(map(id_of, self._proposer.classes(verb)))
        reason = f"no class-mate in {classes} has a roleset" if classes else "it is in no VerbNet class"
        return reason + (f", and its base {base} has no roleset" if (base := split(verb)[1]) else "")

    @cached_property
    def _members(self) -> set[str]:
        return extracts.class_verbs(self.graph.connection, unlinked=True)

    @cached_property
    def _prefixed(self) -> list[str]:
        return sorted(extracts.prefixed_verbs(self.graph.connection))

    def spelt(self, text: str) -> str:
        """As the graph spells it: a few of VerbNet's verbs have capitals or hyphens."""
        verb = one_line(text, "the verb").replace("_", " ")
        if self._proposer.classes(verb):
            return verb
        return extracts.member_spelling(self.graph.connection, verb) or verb.lower()

    def _tree(self, id: str) -> list[str]:
        return tree_of(self.graph.verb_class(id))

    def _has(self, verb: str, drafted: Mapping[str, list[str]]) -> list[str]:
        """The ids of its rolesets, or else of its drafts."""
        return list(map(id_of, self._proposer.rolesets(verb))) or drafted.get(closed_spelling(verb), [])

    def _drafted(self) -> dict[str, list[str]]:
        """The drafts' ids, by the closed spelling of each of their verbs."""
        found: dict[str, list[str]] = {}
        for draft in Drafts(self.graph):
            for alias in draft.aliases if draft.language == "en" else ():
                found.setdefault(closed_spelling(alias.removesuffix(".v")), []).append(draft.id)
        return found
