"""The workspace's lexicons, drafts and reviews as the graph takes them in.

What no longer fits is reported, and left as it is. Their notes are marked as private.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

from lexgraph.align.state import Load, Records, State
from lexgraph.curate import draft_file, lexicon_file, review_file
from lexgraph.curate.draft import DraftOrigin
from lexgraph.curate.entities import has_changed, labels, misfit, outline
from lexgraph.errors import InputError
from lexgraph.ids import id_of, is_added, kind_of, name_of, prefix_of, role_key, source_of, whole_of
from lexgraph.model import (
    Finding,
    Gap,
    Judged,
    Link,
    Location,
    Predicate,
    Relation,
    Review,
    Roleset,
    Statement,
)
from lexgraph.places import DRAFTS_FOLDER, LEXICONS_FOLDER, PROPOSALS_FOLDER, REVIEWS_FILE, TASKS_FOLDER
from lexgraph.resolve.inventory import Inventory, bare
from lexgraph.resolve.stated import resolve
from lexgraph.store.parts import private
from lexgraph.text import search_key

MAX_DRAFTS_WITH_LINES = 200


class DraftRecords(NamedTuple):
    roleset: Roleset
    origin: DraftOrigin | None
    counterparts: tuple[tuple[str, str], ...]  # each role's label, and the name of the origin's role
    statements: tuple[Statement, ...]  # its links to classes and frames
    gaps: tuple[Gap, ...] = ()
    findings: tuple[Finding, ...] = ()


class DraftFileRecords(NamedTuple):
    drafts: tuple[str, ...] = ()  # keys
    predicates: tuple[Predicate, ...] = ()
    findings: tuple[Finding, ...] = ()


class LexiconRecords(NamedTuple):
    description: lexicon_file.Description
    digest: str
    rolesets: tuple[Roleset, ...]
    predicates: tuple[Predicate, ...]
    gaps: tuple[Gap, ...]
    findings: tuple[Finding, ...]


class WorkspaceState(State):
    def __init__(self, load: Load) -> None:
        super().__init__(load)
        self.lexicons: Records[LexiconRecords | None] = self.table("lexicons", None)  # by name
        self.drafts: Records[DraftRecords | None] = self.table("drafts", None)
        self.draft_files = self.table("draft files", DraftFileRecords())  # by path within the workspace
        # The drafts made from a draft, or from an added lexicon's roleset.
        self.copies: Records[frozenset[str]] = self.table("copies", frozenset())
        self.counts = self.table("counts", 0)  # of `drafts` and of `reviews`
        # These three have one record each, with an empty key. The first has each lexicon with its digest.
        self.added: Records[Mapping[str, tuple[lexicon_file.Description, str]]] = self.table("added", {})
        # Each row of the review file, and the fault that keeps it from being applied.
        self.rows: Records[Mapping[review_file.Triple, tuple[tuple[object, ...], tuple[str, str] | None]]]
        self.rows = self.table("review rows", {})
        self.stale_reviews: Records[tuple[Finding, ...]] = self.table("stale reviews", ())

    def own_sources(self) -> list[str]:
        return [name for name in ("drafts", "reviews") if self.counts[name]]

    @property
    def languages(self) -> dict[str, str]:
        """By added lexicon."""
        return {name: description.language for name, (description, _) in sorted(self.added[""].items())}


def unread_by_curation(workspace: Path) -> Iterator[Path]:
    """What lies beside the reviews and among the drafts, and is neither. Hidden files do not count."""
    yield from sorted(
        set((workspace / LEXICONS_FOLDER).glob("[!.]*")) - set(lexicon_file.paths_in(workspace))
    )
    names = REVIEWS_FILE, DRAFTS_FOLDER, LEXICONS_FOLDER, PROPOSALS_FOLDER, TASKS_FOLDER
    read = [workspace / name for name in names]
    for path in sorted(workspace.glob("[!.]*")):
        # Whether `Drafts` is `drafts` is for the file system to say.
        if not (path.exists() and any(known.exists() and path.samefile(known) for known in read)):
            yield path
    if read[1].is_file():
        yield read[1]
    drafts = set(read[1].glob("[!.]*.[xX][mM][lL]"))
    yield from (path for path in sorted(read[1].glob("[!.]*")) if path not in drafts)


def take_lexicons(state: WorkspaceState, workspace: Path, names: Collection[str]) -> set[str]:
    """Read these files anew, or forget them if they are gone. Returns the rolesets that this changes."""
    keys: set[str] = set()
    for path in (workspace / name for name in sorted(names)):
        records, links = _read_lexicon(state, path) if path.exists() or path.is_symlink() else (None, [])
        old, own = state.lexicons[path.stem], defaultdict[str, list[Judged]](list)
        for link in links:
            own[whole_of(link.subject)].append(Judged(link, 1.0))
        rolesets: dict[str, Roleset | None] = dict.fromkeys(one.key for one in old.rolesets) if old else {}
        rolesets |= {one.key: bare(one) for one in records.rolesets} if records else {}
        for key, roleset in rolesets.items():
            relinked = state.links[key]._replace(unreviewed=tuple(own[key]))
            if state.rolesets.put(key, roleset) | state.links.put(key, relinked):
                keys.add(key)
        state.lexicons.put(path.stem, records)
        others = {name: one for name, one in state.added[""].items() if name != path.stem}
        state.added.put("", others | ({path.stem: records[:2]} if records else {}))
    return keys


def _read_lexicon(state: State, path: Path) -> tuple[LexiconRecords, list[Link]]:
    from threadpoolctl import threadpool_limits

    from lexgraph.align.foreign import link_added
    from lexgraph.ingest import added

    description, files = lexicon_file.description_in(path), lexicon_file.stored_files(path)
    try:
        lexicon = added.read(description.name, description.language, files, description.skip_bad_files)
    except InputError as error:
        raise InputError(f"{path}/{error.file}", error.line, error.cause) from error
    if not lexicon.rolesets:
        raise InputError(str(path), 0, "holds no roleset")
    with threadpool_limits(1):  # as in a build
        rolesets, found = link_added(
            lexicon, state, numbers_are_stated=added.kind_of_file(files[0]) != "frames"
        )
    parts = rolesets, lexicon.predicates, found.gaps, lexicon.findings + found.findings
    return LexiconRecords(description, lexicon_file.digest(files), *map(tuple, parts)), found.links  # type: ignore[arg-type]


def take_drafts(
    state: WorkspaceState, workspace: Path, names: Collection[str], origins: Collection[str] = ()
) -> set[str]:
    """The same for drafts. `origins` are the added rolesets that have changed."""
    read: dict[str, DraftRecords | None] = {
        key: None for name in names for key in state.draft_files[name].drafts
    }
    before = len(read)
    for name in sorted(names):
        path, records = workspace / name, DraftFileRecords()
        if path.exists() or path.is_symlink():
            file = _as_cited(draft_file.load(path))
            for draft in _records(file):
                key, (_, line) = draft.roleset.key, draft.roleset.location
                if rival := read.get(key, state.drafts[key]):
                    other = Path(rival.roleset.location.file).name
                    raise InputError(
                        str(path), line, f"{id_of(key)} is also defined in {other}; delete or rename one"
                    )
                read[key] = draft
            predicates = (p._replace(notes=tuple(map(private, p.notes))) for p in file.lexicon.predicates)
            keys = tuple(roleset.key for roleset in file.lexicon.rolesets)
            records = DraftFileRecords(keys, tuple(predicates), tuple(file.lexicon.findings))
        state.draft_files.put(name, records)
    state.counts.put("drafts", state.counts["drafts"] - before + sum(map(bool, read.values())))

    changed = {
        key: new for key, new in read.items() if (new and new[:4]) != ((old := state.drafts[key]) and old[:4])
    }
    copies: dict[str, set[str]] = {}
    for key, new in changed.items():
        for one, note in (state.drafts[key], set.discard), (new, set.add):
            if one and one.origin and (prefix_of(origin := one.origin.key) == "draft" or is_added(origin)):
                note(
                    copies[origin]
                    if origin in copies
                    else copies.setdefault(origin, set(state.copies[origin])),
                    key,
                )
        state.rolesets.put(key, new and bare(new.roleset))
    for origin, own in copies.items():
        state.copies.put(origin, frozenset(own))
    renumbered = [
        key for key in changed if _role_names(state.rolesets.old(key)) != _role_names(state.rolesets[key])
    ]
    affected = {copy: state.drafts[copy] for key in (*renumbered, *origins) for copy in state.copies[key]}
    _resolve(state, affected | changed)
    return {*affected, *(key for key in changed if key in state.rolesets.before or key in state.links.before)}


def _as_cited(file: draft_file.DraftFile) -> draft_file.DraftFile:
    """An edit moves all the lines below it, so in a large file the graph cites none."""
    if len(file.drafts) <= MAX_DRAFTS_WITH_LINES:
        return file
    lexicon, where = file.lexicon, file.lexicon.rolesets[0].location._replace(line=0)
    rolesets = [roleset._replace(location=where) for roleset in lexicon.rolesets]
    statements = [statement._replace(location=where) for statement in lexicon.statements]
    findings = [finding._replace(location=where) for finding in lexicon.findings]
    return file._replace(
        lexicon=replace(lexicon, rolesets=rolesets, statements=statements, findings=findings)
    )


def _records(file: draft_file.DraftFile) -> Iterator[DraftRecords]:
    statements: dict[str, list[Statement]] = defaultdict(list)
    for statement in file.lexicon.statements:
        statements[statement.subject.id].append(statement)
    for draft, roleset in zip(file.drafts, file.lexicon.rolesets, strict=True):
        yield DraftRecords(
            roleset._replace(notes=tuple(map(private, roleset.notes))),
            draft.origin,
            tuple((role.label, role.counterpart) for role in draft.roles if role.counterpart),
            tuple(statements[roleset.id]),
        )


def _role_names(roleset: Roleset | None) -> list[str] | None:
    return [role.key for role in roleset.roles] if roleset else None


def _resolve(state: WorkspaceState, drafts: Mapping[str, DraftRecords | None]) -> None:
    """Check each draft's links against their targets."""
    stating = [draft.roleset for draft in drafts.values() if draft and draft.statements]
    inventory = Inventory(replace(state.targets, rolesets=stating)) if stating else state.inventory
    for key, draft in drafts.items():
        links: list[Link] = []
        if draft:
            found = [*_to_origin(state, draft), *_taken_id(state, draft.roleset)]
            if draft.statements:
                stated, _ = resolve(inventory, list(draft.statements))
                found += [*stated.links, *stated.findings]
                draft = draft._replace(gaps=tuple(stated.gaps))
            links = [record for record in found if isinstance(record, Link)]
            draft = draft._replace(findings=tuple(record for record in found if isinstance(record, Finding)))
        state.drafts.put(key, draft)
        state.links.put(key, state.links[key]._replace(unreviewed=tuple(Judged(link, 1.0) for link in links)))


def _taken_id(state: State, draft: Roleset) -> Iterator[Finding]:
    if rival := state.fixed["ids"].get(search_key(draft.id)):
        message = f"{source_of(rival)} now has {id_of(rival)}; the draft is found as {draft.key}"
        yield Finding("draft-id-taken", "drafts", draft.location, draft.key, message)


def _to_origin(state: State, draft: DraftRecords) -> Iterator[Link | Finding]:
    def finding(code: str, message: str) -> Finding:
        return Finding(code, "drafts", draft.roleset.location, key, f"{id_of(key)}: {message}")

    key, origin = draft.roleset.key, draft.origin
    if not origin:
        return
    named = f"its origin {id_of(origin.key)} of {source_of(origin.key)} {origin.version}".rstrip()
    if (roleset := state.rolesets[origin.key]) is None or origin.key == key:
        yield finding("draft-origin-gone", f"{named} is not in this graph")
        return
    roles = {name_of(role.key): role.description for role in roleset.roles}
    # A draft is meant to change, so only a source's roleset is compared with what it was.
    if prefix_of(origin.key) != "draft" and has_changed(
        origin.outline, outline(roleset.description, roles.items())
    ):
        advice = f"link it again with `lexgraph draft edit {id_of(key)} --origin ID`"
        yield finding("draft-origin-changed", f"{named} has changed since; {advice}")
        return
    versions = tuple(filter(None, [origin.version]))
    whole = Link(key, cast(Relation, origin.relation), origin.key, "stated", ("drafts",), versions=versions)
    yield whole
    for label, counterpart in draft.counterparts:
        if counterpart in roles:
            yield Link(role_key(key, label), "counterpart", role_key(origin.key, counterpart), *whole[3:])
        else:
            yield finding("draft-origin-gone", f"{named} has no {counterpart}")


def take_reviews(state: WorkspaceState, workspace: Path, rolesets: Collection[str]) -> set[str]:
    """Read the review file, given the changed rolesets. Returns those whose reviews change."""
    file, old, label_now = review_file.current(workspace).reviews, state.rows[""], _labeller(state)
    starts = tuple({f"{prefix_of(key)}:" for key in rolesets})
    rows, changed = {}, old.keys() - file.keys()
    for triple, review in file.items():
        row, known = review[3:-1], old.get(triple)
        cites_one = rolesets and any(
            one.startswith(starts) and whole_of(one) in rolesets for one in triple[::2]
        )
        if not known or known[0] != row or cites_one:
            why = misfit(*triple, state.inventory.class_of.__contains__)
            known = row, review.fault(label_now) or (("gone", why) if why else None)
            changed.add(triple)
        rows[triple] = known
    state.rows.put("", rows)
    state.counts.put("reviews", len(rows))
    stale = (
        Finding(
            f"review-target-{fault[0]}",
            "reviews",
            Location(REVIEWS_FILE, file[triple].line),
            triple[0],
            f"{fault[1]}; the review is kept, but not applied",
        )
        for triple, (_, fault) in rows.items()
        if fault
    )
    state.stale_reviews.put("", tuple(stale))

    applied: dict[str, list[Review]] = defaultdict(list)
    for triple in changed:
        subject, relation, target = triple
        # A class or a frame does not depend on what is linked to it.
        for key in {whole_of(subject), *(one for one in [whole_of(target)] if kind_of(one) == "roleset")}:
            own = applied[key]
            if triple in rows and not rows[triple][1]:
                review = file[triple]
                own.append(
                    Review(
                        subject,
                        cast(Relation, relation),
                        target,
                        review.accepted,
                        private(review.note),
                        review.misplaced,
                    )
                )
    for key, own in applied.items():
        state.reviews.put(
            key, tuple(sorted(own + [kept for kept in state.reviews[key] if kept[:3] not in changed]))
        )
    return set(applied)


def _labeller(state: State) -> Callable[[str], str | None]:
    @cache
    def labels_of(whole: str) -> Mapping[str, str]:
        if prefix_of(whole) == "wn":
            return cast(Mapping[str, str], state.fixed["glosses"])
        owner = (
            state.inventory.classes.get(whole) or state.inventory.frames.get(whole) or state.rolesets[whole]
        )
        return dict(labels(owner)) if owner else {}

    return lambda key: labels_of(whole_of(key)).get(key)
