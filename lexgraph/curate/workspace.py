"""The workspace as the build reads it. What no longer fits is reported, and left as it is."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

from lexgraph.curate import draft_file, relations, review_file
from lexgraph.curate.draft import Draft, Origin
from lexgraph.curate.labels import all_labels, has_changed, outline
from lexgraph.ids import id_of, name_of, prefix_of, source_of
from lexgraph.model import Finding, Lexicon, Location, Reference, Relation, Review, Roleset, Statement
from lexgraph.store.parts import private
from lexgraph.text import search_key


def read_workspace(workspace: Path, lexicon: Lexicon) -> Lexicon:
    """The drafts and the reviews that hold for `lexicon`, with a finding for each that does not.

    `versions` names `drafts` and `reviews`, if there are any. Their notes are marked as private.
    """
    own = Lexicon()
    _read_drafts(workspace, lexicon, own)
    _read_reviews(workspace, lexicon, own)
    return own


def unread_by_curation(workspace: Path) -> Iterator[Path]:
    """What lies beside the reviews and among the drafts, and is neither. Hidden files do not count."""
    read = [workspace / review_file.FILE_NAME, workspace / draft_file.FOLDER]
    for path in sorted(workspace.glob("[!.]*")):
        # Whether `Drafts` is `drafts` is for the file system to say.
        if not (path.exists() and any(known.exists() and path.samefile(known) for known in read)):
            yield path
    if read[1].is_file():
        yield read[1]
    drafts = {file.path for file in draft_file.load_all(workspace)}
    yield from (path for path in sorted(read[1].glob("[!.]*")) if path not in drafts)


def _read_drafts(workspace: Path, lexicon: Lexicon, own: Lexicon) -> None:
    drafts = []
    for file in draft_file.load_all(workspace):
        own.add(file.lexicon)
        drafts += file.drafts
    if not drafts:
        return
    own.versions["drafts"] = ""
    own.rolesets = [r._replace(notes=tuple(map(private, r.notes))) for r in own.rolesets]
    own.predicates = [p._replace(notes=tuple(map(private, p.notes))) for p in own.predicates]
    rolesets = {roleset.key: roleset for roleset in lexicon.rolesets + own.rolesets}
    ids = {search_key(r.id): r for r in lexicon.rolesets if prefix_of(r.key) != "nb"}
    for draft, roleset in zip(drafts, own.rolesets, strict=True):
        if rival := ids.get(search_key(draft.id)):
            message = f"{source_of(rival.key)} now has {rival.id}; the draft is found as {draft.key}"
            own.findings.append(Finding("draft-id-taken", "drafts", roleset.location, draft.key, message))
        for record in _ties(draft, draft.origin, roleset.location, rolesets) if draft.origin else ():
            if isinstance(record, Finding):
                own.findings.append(record)
            else:
                own.statements.append(record)


def _ties(
    draft: Draft, origin: Origin, where: Location, rolesets: Mapping[str, Roleset]
) -> Iterator[Statement | Finding]:
    def finding(code: str, message: str) -> Finding:
        return Finding(code, "drafts", where, draft.key, f"{draft.id}: {message}")

    named = f"its origin {id_of(origin.key)} of {source_of(origin.key)} {origin.version}".rstrip()
    if (roleset := rolesets.get(origin.key)) is None or origin.key == draft.key:
        yield finding("draft-origin-gone", f"{named} is not in this graph")
        return
    roles = {name_of(role.key): role.description for role in roleset.roles}
    if has_changed(origin.outline, outline(roleset.description, roles.items())):
        advice = f"link it again with `lexgraph draft edit {draft.id} --origin ID`"
        yield finding("draft-origin-changed", f"{named} has changed since; {advice}")
        return
    subject = Reference("draft", draft.id)
    target = Reference(prefix_of(origin.key), id_of(origin.key), origin.version)
    yield Statement("drafts", subject, target, where, origin.relation)
    for role in draft.roles:
        if role.counterpart in roles:
            ends = subject._replace(role=role.label), target._replace(role=role.counterpart)
            yield Statement("drafts", *ends, where, "counterpart")
        elif role.counterpart:
            yield finding("draft-origin-gone", f"{named} has no {role.counterpart}")


def _read_reviews(workspace: Path, lexicon: Lexicon, own: Lexicon) -> None:
    reviews = review_file.load(workspace).reviews.values()
    if not reviews:
        return
    own.versions["reviews"] = ""
    labels = all_labels(lexicon) | all_labels(own)
    members = {member.key for verb_class in lexicon.classes for member in verb_class.members}
    for review in reviews:
        where = Location(review_file.FILE_NAME, review.line)
        misfit = relations.misfit(*review.triple, members.__contains__)
        if fault := review.fault(labels.get) or (misfit and ("gone", misfit)):
            message = f"{fault[1]}; the review is kept, but not applied"
            own.findings.append(
                Finding(f"review-target-{fault[0]}", "reviews", where, review.subject, message)
            )
        else:
            relation = cast(Relation, review.relation)
            own.reviews.append(
                Review(
                    review.subject,
                    relation,
                    review.object,
                    review.accepted,
                    private(review.note),
                    where,
                    review.misplaced,
                )
            )
