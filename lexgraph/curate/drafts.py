"""Drafting rolesets: from scratch, as a copy, or for a batch of verbs.

Each edit writes one file, so that a batch is either all there or not at all.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from lexgraph import places
from lexgraph.curate import draft as rules
from lexgraph.curate import draft_file, saving
from lexgraph.curate.draft import (
    ORIGIN_RELATIONS,
    TAGS,
    Draft,
    DraftRole,
    Origin,
    Roles,
    copied_roles,
    in_batch,
    merged,
    without,
)
from lexgraph.curate.expand import Proposal
from lexgraph.curate.labels import outline
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.search import exact
from lexgraph.ids import prefix_of, unused
from lexgraph.ingest.xml import Element
from lexgraph.listing import some
from lexgraph.text import clean, search_key

MAX_BATCH = 5000

VerbClassLink = tuple[
    str, str, Mapping[str, str]
]  # the class's id, VerbNet's version, thematic roles by label


class Drafts:
    """The workspace's drafts. Each change is in the graph when its method returns."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self.workspace = places.workspace_folder(graph.workspace)

    def __iter__(self) -> Iterator[Draft]:
        return (draft for file in draft_file.load_all(self.workspace) for draft in file.drafts)

    def __getitem__(self, id: str) -> Draft:
        return self.locate(id)[1]

    def locate(self, id: str) -> tuple[Path, Draft]:
        wanted = clean(id).removeprefix("draft:")
        drafts = [(file.path, draft) for file in draft_file.load_all(self.workspace) for draft in file.drafts]
        for path, draft in sorted(drafts, key=lambda found: found[1].id != wanted):
            if search_key(draft.id) == search_key(wanted):
                return path, draft
        raise UnknownIdError(f"no draft is called {wanted[:60]!r}; see `lexgraph draft list`")

    def create(
        self,
        verbs: str | Sequence[str],
        *,
        copy: str | None = None,
        relation: str | None = None,
        language: str | None = None,
        description: str | None = None,
        roles: Roles = (),
        examples: Iterable[str] = (),
        notes: Iterable[str] = (),
    ) -> list[Draft]:
        """A draft for each verb, which may be given with its number: `unmake` or `unmake.02`.

        `roles` are added to those of `copy`, or replace them by label. `relation` is `copy`, `model`, or
        `translation`, which a copy into another language is unless you say otherwise.
        """
        pattern = self.copy_of(copy, relation, language) if copy else Draft("", "", "", (), language or "en")
        pattern = pattern._replace(
            description=pattern.description if description is None else description,
            roles=merged(pattern.roles, roles),
            examples=tuple(examples),
            notes=tuple(notes),
        )
        return self.create_like([verbs] if isinstance(verbs, str) else verbs, pattern)

    def create_like(self, verbs: Sequence[str], pattern: Draft) -> list[Draft]:
        verbs = list(dict.fromkeys(verbs))
        if not 0 < len(verbs) <= MAX_BATCH:
            raise LexgraphError(f"name from 1 to {MAX_BATCH} verbs")
        return self._add([(verb, pattern, None) for verb in verbs], as_batch=len(verbs) > 1)

    def adopt(self, proposals: Iterable[Proposal]) -> list[Draft]:
        """Save what `expand` proposes. Each draft is linked to its model, and to its verb's class."""
        wanted: list[tuple[str, Draft, VerbClassLink | None]] = []
        for proposal in proposals:
            draft = self.copy_of(proposal.model, "model")
            draft = draft._replace(
                description=proposal.description,
                roles=tuple(
                    role._replace(tag=role.tag if role.tag in TAGS else "") for role in proposal.roles
                ),
                notes=(f"Proposed by lexgraph expand: {proposal.evidence}",),
            )
            verb_class = None
            if prefix_of(proposal.basis) == "vn":
                found = self.graph.verb_class(proposal.basis)
                verb_class = found.id, found.version, dict(proposal.thematic_roles)
            wanted.append((proposal.verb, draft, verb_class))
        return self._add(wanted)

    def copy_of(self, id: str, relation: str | None = None, language: str | None = None) -> Draft:
        """A nameless draft with the roles of a roleset or of another draft, and linked to it."""
        key, version, origin = self._original(id)
        language = rules.language_of(language or origin.language)
        relation = relation or ("copy" if language == origin.language else "translation")
        if relation not in ORIGIN_RELATIONS:
            raise LexgraphError(
                f"a draft is a {', a '.join(ORIGIN_RELATIONS)} of its origin, not {relation!r}"
            )
        if relation == "translation" and language == origin.language:
            raise LexgraphError(f"a translation of {origin.id} needs a language other than {language}")
        # A draft is meant to change, so a copy of one keeps no outline to compare.
        then = "" if prefix_of(key) == "draft" else outline(origin.description, (r[:2] for r in origin.roles))
        link = Origin(key, ORIGIN_RELATIONS[relation], version, then)
        return Draft("", "", origin.description, copied_roles(origin), language, origin=link)

    def _add(
        self, wanted: Sequence[tuple[str, Draft, VerbClassLink | None]], as_batch: bool = False
    ) -> list[Draft]:
        """Name each nameless draft after its verb, and save them all."""
        with saving.changing(self.workspace):
            taken = {search_key(draft.id) for draft in self}
            root, made = draft_file.new_frameset(), list[Draft]()
            for verb, draft, verb_class in wanted:
                lemma, id = self._named(verb, taken)
                taken.add(search_key(id))
                draft = draft._replace(id=id, lemma=lemma, aliases=(f"{lemma}.v",))
                made.append(rules.checked(in_batch(draft, made) if as_batch else draft))
                element = draft_file.add(root, made[-1])
                if verb_class:
                    draft_file.state_class(element, *verb_class)
            if made:
                folder = self.workspace / draft_file.FOLDER
                stem = unused(made[0].id.casefold(), {path.stem.casefold() for path in folder.glob("*")})
                draft_file.save(folder / f"{stem}.xml", root)
        self.graph.refresh()
        return made

    def edit(
        self,
        id: str,
        *,
        description: str | None = None,
        language: str | None = None,
        roles: Roles = (),
        aliases: Iterable[str] = (),
        examples: Iterable[str] = (),
        notes: Iterable[str] = (),
        remove: Iterable[str] = (),
        origin: str | None = None,
    ) -> Draft:
        """Add to a draft. `remove` holds role labels, and aliases, examples or notes as the draft has them.

        `origin` links it to a roleset anew, role to role by number.
        """

        def change(draft: Draft) -> Draft:
            for unwanted in remove:
                draft = without(draft, unwanted)
            draft = draft._replace(
                description=draft.description if description is None else description,
                language=language or draft.language,
                roles=merged(draft.roles, roles),
                aliases=(*draft.aliases, *(".".join(rules.alias_of(alias)[:2]) for alias in aliases)),
                examples=(*draft.examples, *examples),
                notes=(*draft.notes, *notes),
            )
            return self.relinked(draft, origin) if origin else draft

        return self.change(id, change)

    def relinked(self, draft: Draft, origin: str) -> Draft:
        modelled = draft.origin and draft.origin.relation == ORIGIN_RELATIONS["model"]
        copy = self.copy_of(origin, "model" if modelled else None, draft.language)
        if copy.origin and copy.origin.key == draft.key:
            raise LexgraphError(f"{draft.id} cannot be its own origin")
        counterparts = {role.label: role.counterpart for role in copy.roles}
        roles = tuple(role._replace(counterpart=counterparts.get(role.label, "")) for role in draft.roles)
        return draft._replace(origin=copy.origin, roles=roles)

    def change(self, id: str, change: Callable[[Draft], Draft], seen: str = "") -> Draft:
        """`seen` is the revision of the draft that the author of the change had before them."""
        with saving.changing(self.workspace):
            path, old, root, element = self._opened(id, seen)
            draft_file.update(element, old, self._in_language(rules.checked(change(old)), old.language))
            draft_file.save(path, root)
            new = self[old.id]
        self.graph.refresh()
        return new

    def delete(self, id: str, seen: str = "") -> Draft:
        with saving.changing(self.workspace):
            path, old, root, element = self._opened(id, seen)
            if copies := [draft.id for draft in self if draft.origin and draft.origin.key == old.key]:
                advice = "delete those first, or give them another origin"
                raise LexgraphError(f"{old.id} is the origin of {some(copies, 10)}: {advice}")
            predicate = next(element.iterancestors("predicate"))
            draft_file.detach(predicate if len(predicate) == 1 else element)
            if root.find(".//roleset") is None:
                path.unlink()
            else:
                draft_file.save(path, root)
        self.graph.refresh()
        return old

    def _in_language(self, draft: Draft, before: str) -> Draft:
        """A copy that moves to another language becomes a translation, and the other way round."""
        origin = draft.origin
        if origin and draft.language != before and origin.relation != ORIGIN_RELATIONS["model"]:
            with suppress(UnknownIdError):
                is_copy = self._original(origin.key)[2].language == draft.language
                relation = ORIGIN_RELATIONS["copy" if is_copy else "translation"]
                return draft._replace(origin=origin._replace(relation=relation))
        return draft

    def _opened(self, id: str, seen: str) -> tuple[Path, Draft, Element, Element]:
        path, draft = self.locate(id)
        if seen and seen != saving.revision(draft):
            raise saving.ConflictError(f"{draft.id} was changed elsewhere after you opened it")
        root = draft_file.editable_tree(path)
        return path, draft, root, next(e for e in root.iter("roleset") if e.get("id", "").strip() == draft.id)

    def _original(self, id: str) -> tuple[str, str, Draft]:
        """Its key, its release and its content. A draft's file may be newer than the graph."""
        try:
            roleset = self.graph.roleset(id)
        except UnknownIdError as unknown:
            try:
                draft = self[id]
            except UnknownIdError:
                raise unknown from None
            return draft.key, "", draft
        if prefix_of(roleset.key) == "draft":
            return roleset.key, "", self[roleset.id]
        roles = tuple(DraftRole(role.name, role.description, role.tag) for role in roleset.roles)
        return (
            roleset.key,
            roleset.version,
            Draft(roleset.id, "", roleset.description, roles, roleset.language),
        )

    def _named(self, verb: str, taken: set[str]) -> tuple[str, str]:
        def is_free(id: str) -> bool:
            hits = exact(self.graph.connection, search_key(id))
            owners = {prefix_of(hit.thing.key) for hit in hits if hit.match in ("id", "former id")}
            return search_key(id) not in taken and owners <= {"draft", "nb"}

        numbered = re.fullmatch(r"(.*)\.([0-9]{1,3})", verb.strip())
        lemma = rules.lemma_of(numbered[1] if numbered else verb)
        free = next(filter(is_free, (f"{lemma}.{number:02}" for number in count(1))))
        if numbered and not is_free(f"{lemma}.{numbered[2]}"):
            raise LexgraphError(f"{verb} is taken, by a roleset, a former one or a draft; {free} is free")
        return lemma, f"{lemma}.{numbered[2]:0>2}" if numbered else free
