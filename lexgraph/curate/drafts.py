"""Drafting rolesets: from scratch, as a copy, or for a batch of verbs.

Each edit writes one file of drafts, so that a batch is either all there or not at all.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexgraph import places
from lexgraph.curate import draft as rules
from lexgraph.curate import draft_file, saving
from lexgraph.curate.draft import (
    TAGS,
    Draft,
    DraftError,
    Roles,
    about,
)
from lexgraph.curate.draft_origins import Origins
from lexgraph.curate.draft_reviews import relabelling, reviews_of
from lexgraph.curate.entities import labels
from lexgraph.curate.review_file import Review
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.readings import stems
from lexgraph.graph.search import exact
from lexgraph.ids import headword_of, id_of, prefix_of, role_key, shown_id, whole_of
from lexgraph.ingest.xml import Element
from lexgraph.listing import some
from lexgraph.tabular import Cells, RecordList, Tabular
from lexgraph.text import clean, search_key

if TYPE_CHECKING:
    from lexgraph.curate.expand import Proposal

MAX_BATCH = 5000

_NUMBERED_VERB = re.compile(r"(.*)\.([0-9]{1,3})")
_log = logging.getLogger("lexgraph")


class _Wanted(NamedTuple):
    """A draft that has no id yet."""

    lemma: str
    number: str  # as it was asked for, or empty for the first free one
    pattern: Draft
    verb_class: tuple[str, str, Mapping[str, str]] | None = None  # its id, its release, its roles by label


class Drafts(Tabular):
    """The workspace's drafts. Each change is in the graph when its method returns."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self.workspace = places.workspace_folder(graph.workspace)

    @property
    def _origins(self) -> Origins:
        return Origins(self.graph, self.workspace, self.__getitem__)

    def __iter__(self) -> Iterator[Draft]:
        return (draft for file in draft_file.load_all(self.workspace) for draft in file.drafts)

    def cells(self) -> Cells:
        return RecordList(self, ("id", "lemma", "language", "description", "roles", "batch")).cells()

    def __getitem__(self, id: str) -> Draft:
        return draft_file.read_one(*self._find(id))[0]

    def path_of(self, id: str) -> Path:
        return self._path_in_graph(id) or self._find(id)[0]

    def reviews_of(self, key: str) -> list[Review]:
        """The reviews of the draft that has this key, or of one of its roles."""
        return reviews_of(self.workspace, key)

    def reviews_without_target(self, id: str) -> list[Review]:
        """Those that cite a role which the draft has lost, or all of its reviews if it is deleted."""
        key, parts = f"draft:{id}", set()
        if reviews := self.reviews_of(key):
            with suppress(UnknownIdError):
                parts = _keys(self[id])
        return [
            r for r in reviews if any(whole_of(e) == key and e not in parts for e in (r.subject, r.object))
        ]

    def copies_of(self, key: str) -> list[str]:
        """The ids of the drafts that have this origin."""
        return [listed.id for listed in draft_file.listing(self.workspace).values() if listed.origin == key]

    def create(
        self,
        verbs: str | Sequence[str],
        *,
        copy: str | None = None,
        relation: str | None = None,
        language: str | None = None,
        description: str | None = None,
        roles: Roles = (),
        counterparts: Mapping[str, str] | None = None,
        examples: Iterable[str] = (),
        notes: Iterable[str] = (),
    ) -> list[Draft]:
        """A draft for each verb, which may be given with its number: `unmake` or `unmake.02`.

        `roles` are added to those of `copy`, or replace them by label. `relation` is `copy`, `model`, or
        `translation`, which a copy into another language is unless you say otherwise. `counterparts` gives
        the origin's roles other numbers: with `{"ARG2": "ARG0"}`, its ARG0 becomes the draft's ARG2.
        """
        pattern = self.copy_of(copy, relation, language) if copy else Draft("", "", "", (), language or "en")
        pattern = pattern._replace(
            description=pattern.description if description is None else description,
            roles=rules.merged(rules.renumbered(pattern.roles, counterparts or {}), roles),
            examples=tuple(examples),
            notes=tuple(notes),
        )
        return self.create_like([verbs] if isinstance(verbs, str) else verbs, pattern)

    def create_like(self, verbs: Sequence[str], pattern: Draft, once: bool = False) -> list[Draft]:
        """With `once`, as for a form that may be sent twice, drafts that are there already are returned."""
        with about("verbs"):
            named = list(dict.fromkeys(map(_lemma_and_number, verbs)))
            if not 0 < len(named) <= MAX_BATCH:
                raise LexgraphError(f"name from 1 to {MAX_BATCH} verbs")
        pattern = rules.checked(pattern)
        self._origins.check_counterparts(pattern)
        if pattern.aliases and len(named) > 1:
            raise DraftError("an alias belongs to one verb: add it once the batch is saved", "aliases")
        with about("examples"):
            examples = rules.distributed(pattern, named, partial(stems, self.graph.connection))
        wanted = [
            _Wanted(*name, pattern._replace(examples=tuple(own)))
            for name, own in zip(named, examples, strict=True)
        ]
        return self._add(wanted, len(wanted) > 1, once)

    def create_each(
        self, patterns: Iterable[tuple[str, Draft]], before_saving: Callable[[list[Draft]], None]
    ) -> list[Draft]:
        """Each verb from a checked pattern of its own. `before_saving` is called under the edit's lock."""
        wanted = [_Wanted(*_lemma_and_number(verb), pattern) for verb, pattern in patterns]
        for one in wanted:
            if any(role.counterpart not in ("", role.label) for role in one.pattern.roles):
                self._origins.check_counterparts(one.pattern)
        return self._add(wanted, False, False, before_saving)

    def adopt(self, proposals: Iterable[Proposal], once: bool = False) -> list[Draft]:
        """Save what `expand` proposes. Each draft is linked to its model, and to its verb's class."""
        wanted = []
        for proposal in proposals:
            draft = self.copy_of(proposal.model, "model")._replace(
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
            wanted.append(_Wanted(*_lemma_and_number(proposal.verb), rules.checked(draft), verb_class))
        return self._add(wanted, False, once) if wanted else []

    def copy_of(self, id: str, relation: str | None = None, language: str | None = None) -> Draft:
        """A nameless draft with the roles of a roleset or of another draft, and linked to it."""
        return self._origins.copy_of(id, relation, language)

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
        relation: str | None = None,
        counterparts: Mapping[str, str] | None = None,
    ) -> Draft:
        """Add to a draft. `remove` holds role labels, and aliases, examples or notes as the draft has them.

        `origin` links it to a roleset, role to role by number; an empty one unlinks it. `counterparts` says
        which of the origin's roles each label stands for instead: `{"ARG0": "ARG1", "ARG1": "ARG0"}`.
        """

        def change(old: Draft) -> Draft:
            draft = old
            for unwanted in remove:
                draft = rules.without(draft, unwanted)
            draft = draft._replace(
                description=draft.description if description is None else description,
                language=language or draft.language,
                roles=rules.merged(draft.roles, roles),
                aliases=(*draft.aliases, *aliases),
                examples=(*draft.examples, *examples),
                notes=(*draft.notes, *notes),
            )
            crossed = rules.counterparts_of(counterparts or {})
            if origin is not None:
                draft = self._origins.linked(draft, origin, relation, crossed.values())
            elif relation or draft.language != old.language:
                draft = self._origins.related(draft, relation)
            if not crossed:
                return draft
            copied = self.copy_of(draft.origin.key).roles if draft.origin else ()
            new_roles = rules.with_counterparts(draft.roles, crossed)
            return draft._replace(roles=rules.reworded(new_roles, old.roles, copied))

        return self.change(id, change)

    def change(self, id: str, change: Callable[[Draft], Draft], seen: str = "") -> Draft:
        """`seen` is the revision of the draft that the author of the change had before them."""
        with saving.changing(self.workspace):
            path, element = self._find(id)
            old, old_roleset = draft_file.read_one(path, element)
            wanted = rules.checked(change(old), old)
            self._origins.check_counterparts(wanted, old)
            if wanted.origin and wanted.origin != old.origin:
                self._origins.check_no_circle(wanted)
            draft_file.update(element, old, wanted)
            new, new_roleset = draft_file.read_one(path, element)
            if new != old:  # or else a form that was sent twice would conflict with itself
                _check_is_seen(old, seen)
                with relabelling(
                    self.workspace, old.key, dict(labels(old_roleset)), dict(labels(new_roleset))
                ):
                    draft_file.save(path, element.getroottree().getroot())
        self._refresh([new], "saved")
        if _keys(old) - _keys(new):
            self._report_reviews(old.id)
        return new

    def delete(self, id: str, seen: str = "") -> Draft:
        return self.delete_each({self[id].id: seen})[0]

    def delete_each(self, seen: Mapping[str, str]) -> list[Draft]:
        """By exact id, each with the revision that it must still have, if any. If one cannot go, all stay."""
        with saving.changing(self.workspace):
            listing, deleted, trees = draft_file.listing(self.workspace), [], {}
            for id, revision in seen.items():
                if id not in listing:
                    raise UnknownIdError(f"{id} has just been deleted")
                if (path := listing[id].path) not in trees:
                    trees[path] = draft_file.elements(path)
                deleted.append(draft_file.read_one(path, trees[path][id])[0])
                _check_is_seen(deleted[-1], revision)
            kept = (one for one in listing.values() if one.id not in seen)
            for origin in (id_of(one.origin) for one in kept if prefix_of(one.origin) == "draft"):
                if origin in seen:
                    copies = [copy for copy in self.copies_of(f"draft:{origin}") if copy not in seen]
                    advice = "delete those first, or give them another origin"
                    raise LexgraphError(f"{origin} is the origin of {some(copies, 10)}: {advice}")
            for path, elements in trees.items():
                root = next(iter(elements.values())).getroottree().getroot()
                for id in elements.keys() & seen.keys():
                    draft_file.remove(elements[id])
                draft_file.save(path, root)
        self._refresh(deleted, "deleted")
        for draft in deleted:
            self._report_reviews(draft.id)
        return deleted

    def _refresh(self, drafts: list[Draft], done: str) -> None:
        try:
            self.graph.refresh()
        except LexgraphError as error:
            names = some([draft.id for draft in drafts], 5)
            raise saving.GraphBehindError(drafts, f"{names}: {done}", error) from error

    def _find(self, id: str) -> tuple[Path, Element]:
        """The graph knows where the draft was. Another writer may have come since, so the files decide."""
        wanted = clean(id).removeprefix("draft:")
        if (path := self._path_in_graph(wanted)) and (element := draft_file.find(path, wanted)) is not None:
            return path, element
        listing, key = draft_file.listing(self.workspace), search_key(wanted)
        listed = listing.get(wanted) or next((d for d in listing.values() if search_key(d.id) == key), None)
        if listed and (element := draft_file.find(listed.path, listed.id)) is not None:
            return listed.path, element
        raise UnknownIdError(f"no draft is called {wanted[:60]!r}; see `lexgraph draft list`")

    def _path_in_graph(self, id: str) -> Path | None:
        connection = self.graph.connection
        file = Roleset.of(connection, f"draft:{id}").file
        path = self.workspace / places.DRAFTS_FOLDER / Path(file).name
        return path if file and path.is_file() else None

    def _add(
        self,
        wanted: Sequence[_Wanted],
        as_batch: bool,
        once: bool,
        before_saving: Callable[[list[Draft]], None] = lambda made: None,
    ) -> list[Draft]:
        with saving.changing(self.workspace):
            listing = draft_file.listing(self.workspace)
            for origin in {one.pattern.origin.key for one in wanted if one.pattern.origin}:
                if prefix_of(origin) == "draft" and id_of(origin) not in listing:
                    raise DraftError(f"{id_of(origin)} has just been deleted", "origin")
            if not (made := _made_before(wanted, listing.values(), as_batch) if once else []):
                taken, root = set(map(search_key, listing)), draft_file.new_frameset()
                for one in wanted:
                    draft = _named(one, self._free_id(one, taken), made, as_batch)
                    taken.add(search_key(draft.id))
                    made.append(draft)
                    element = draft_file.add(root, draft)
                    if one.verb_class:
                        draft_file.state_class(element, *one.verb_class)
                before_saving(made)
                draft_file.save_new(self.workspace, made[0].id, root)
        self._refresh(made, "saved")
        return made

    def _free_id(self, wanted: _Wanted, taken: Container[str]) -> str:
        def is_free(id: str) -> bool:
            if (key := search_key(id)) in taken:
                return False
            hits = (hit for hit in exact(self.graph.connection, key) if hit.match in ("id", "former id"))
            return all(prefix_of(hit.thing.key) in ("draft", "nb") for hit in hits)

        if wanted.number and is_free(asked := f"{wanted.lemma}.{wanted.number}"):
            return asked
        free = next(filter(is_free, (f"{wanted.lemma}.{number:02}" for number in count(1))))
        if wanted.number:
            cause = f"{asked} is taken, by a roleset, a former one or a draft; {free} is free"
            raise DraftError(cause, "verbs")
        return free

    def _report_reviews(self, id: str) -> None:
        if reviews := self.reviews_without_target(id):
            lines = (f"  {shown_id(r.subject)} {r.relation} {shown_id(r.object)}" for r in reviews)
            _log.warning(
                "These reviews have no target now. They are kept, but not applied:\n%s", "\n".join(lines)
            )


def _lemma_and_number(verb: str) -> tuple[str, str]:
    numbered = _NUMBERED_VERB.fullmatch(verb.strip())
    return (
        (rules.checked_lemma(numbered[1]), f"{numbered[2]:0>2}")
        if numbered
        else (rules.checked_lemma(verb), "")
    )


def _named(wanted: _Wanted, id: str, earlier: Sequence[Draft], as_batch: bool) -> Draft:
    aliases = tuple(dict.fromkeys((f"{wanted.lemma}.v", *wanted.pattern.aliases)))
    draft = wanted.pattern._replace(id=id, lemma=wanted.lemma, aliases=aliases)
    return rules.in_batch(draft, earlier[0] if earlier else draft) if as_batch else draft


def _made_before(
    wanted: Sequence[_Wanted], listing: Iterable[draft_file.Listed], as_batch: bool
) -> list[Draft]:
    """The drafts, if all are there just so. A verb that has the same sense in other words is refused."""
    lemmas = {one.lemma for one in wanted}
    senses: dict[str, list[Draft]] = {}
    for path in sorted({listed.path for listed in listing if headword_of(listed.id) in lemmas}):
        for draft in draft_file.load(path).drafts:
            senses.setdefault(draft.lemma, []).append(draft)
    made: list[Draft] = []
    for one in wanted:
        for draft in senses.get(one.lemma, ()):
            is_asked = not one.number or draft.id == f"{one.lemma}.{one.number}"
            if is_asked and draft == _named(one, draft.id, made, as_batch):
                made.append(draft)
                break
    if len(made) == len(wanted):
        return made
    for lemma, number, pattern, _ in wanted:
        for draft in () if number else senses.get(lemma, ()):
            if (draft.description, draft.language) == (pattern.description, pattern.language):
                advice = "edit that, or give the new sense another meaning or a number of its own"
                raise DraftError(f"the draft {draft.id} has this meaning already: {advice}", "verbs")
    return []


def _keys(draft: Draft) -> set[str]:
    return {draft.key, *(role_key(draft.key, role.label) for role in draft.roles)}


def _check_is_seen(draft: Draft, seen: str) -> None:
    if seen and seen != saving.revision(draft):
        raise saving.ConflictError(f"{draft.id} was changed elsewhere after you opened it")
