"""A draft's origin: the roleset that it copies, is modelled on or translates, and the links to its roles."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from lexgraph.curate import draft as rules
from lexgraph.curate import draft_file
from lexgraph.curate.draft import ORIGIN_RELATIONS, Draft, DraftError, DraftOrigin, DraftRole, about
from lexgraph.curate.entities import outline
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.ids import id_of, prefix_of, shown_id
from lexgraph.languages import written_tag
from lexgraph.listing import some


class Origins:
    def __init__(self, graph: GraphReader, workspace: Path, draft_called: Callable[[str], Draft]) -> None:
        self._graph, self._workspace, self._draft_called = graph, workspace, draft_called

    def copy_of(self, id: str, relation: str | None = None, language: str | None = None) -> Draft:
        key, version, origin = self._original(id)
        with about("language"):
            language = written_tag(language or origin.language)
        relation = relation or ("copy" if language == origin.language else "translation")
        with about("origin"):
            if relation not in ORIGIN_RELATIONS:
                kinds = ", a ".join(ORIGIN_RELATIONS)
                raise LexgraphError(f"a draft is a {kinds} of its origin, not {relation!r}")
            if relation == "translation" and language == origin.language:
                raise LexgraphError(f"a translation of {origin.id} needs a language other than {language}")
            roles = rules.copied_roles(origin)
        # A draft is meant to change, so a copy of one keeps no outline to compare.
        then = "" if prefix_of(key) == "draft" else outline(origin.description, (r[:2] for r in origin.roles))
        link = DraftOrigin(key, ORIGIN_RELATIONS[relation], version, then)
        return Draft("", "", origin.description, roles, language, origin=link)

    def _original(self, id: str) -> tuple[str, str, Draft]:
        """Its key, its release and its content. A draft's file may be newer than the graph."""
        try:
            roleset = self._graph.roleset(id)
        except UnknownIdError as unknown:
            try:
                draft = self._draft_called(id)
            except UnknownIdError:
                raise unknown from None
            return draft.key, "", draft
        if prefix_of(roleset.key) == "draft":
            return roleset.key, "", self._draft_called(roleset.id)
        roles = tuple(DraftRole(role.name, role.description, role.tag) for role in roleset.roles)
        content = Draft(roleset.id, "", roleset.description, roles, roleset.language)
        return roleset.key, roleset.version, content

    def linked(self, draft: Draft, origin: str, relation: str | None, reserved: Iterable[str]) -> Draft:
        """Linked again to the origin that it has, a draft keeps its counterparts."""
        if not origin:
            return draft._replace(origin=None, roles=tuple(r._replace(counterpart="") for r in draft.roles))
        is_modelled = draft.origin and draft.origin.relation == ORIGIN_RELATIONS["model"]
        copy = self.copy_of(origin, relation or ("model" if is_modelled else None), draft.language)
        by_number = {role.label: role.counterpart for role in copy.roles}
        is_same = draft.origin and copy.origin and draft.origin.key == copy.origin.key
        kept = {
            r.label: r.counterpart for r in draft.roles if is_same and r.counterpart in by_number.values()
        }
        used = {*kept.values(), *reserved}
        linked = {label: theirs for label, theirs in by_number.items() if theirs not in used} | kept
        roles = tuple(role._replace(counterpart=linked.get(role.label, "")) for role in draft.roles)
        return draft._replace(origin=copy.origin, roles=roles)

    def related(self, draft: Draft, relation: str | None) -> Draft:
        """Without `relation`, a copy that moves to another language becomes a translation, and back."""
        origin = draft.origin
        if relation and not origin:
            raise DraftError(f"{draft.id} has no origin to be a {relation} of", "origin")
        if origin and (relation or origin.relation != ORIGIN_RELATIONS["model"]):
            with suppress(*([] if relation else [UnknownIdError])):
                now = self.copy_of(origin.key, relation, draft.language).origin or origin
                return draft._replace(origin=origin._replace(relation=now.relation))
        return draft

    def check_counterparts(self, draft: Draft, old: Draft | None = None) -> None:
        """Only new ones: a draft can be edited although its origin has lost a role, or is gone."""
        is_same = old and old.origin and draft.origin and old.origin.key == draft.origin.key
        known = {"", *(role.counterpart for role in old.roles)} if old and is_same else {""}
        if draft.origin and (new := [role for role in draft.roles if role.counterpart not in known]):
            theirs = [role.label for role in self._original(draft.origin.key)[2].roles]
            for role in new:
                if role.counterpart not in theirs:
                    cause = f"{shown_id(draft.origin.key)} has no {role.counterpart}; it has {some(theirs)}"
                    raise DraftError(cause, role.label)

    def check_no_circle(self, draft: Draft) -> None:
        """A circle of drafts would have no original."""
        chain, key = list[str](), draft.origin.key if draft.origin else ""
        listing = draft_file.listing(self._workspace) if prefix_of(key) == "draft" else {}
        while prefix_of(key) == "draft" and id_of(key) in listing and id_of(key) not in chain:
            if key == draft.key:
                way = f", by way of {some(chain, 5)}" if chain else ""
                raise DraftError(f"{draft.id} cannot be its own origin{way}", "origin")
            chain.append(id_of(key))
            key = listing[id_of(key)].origin
