"""The list of drafts, the form that makes or changes one, and the proposals that can become drafts."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.curate import draft_file, saving
from lexgraph.curate.draft import COMMON_TAGS, NUMBERED, Draft, DraftError, DraftRole, reworded, usual_tag
from lexgraph.curate.drafts import Drafts
from lexgraph.curate.entities import has_changed
from lexgraph.curate.expand import Expansion, Proposal
from lexgraph.curate.saving import GraphBehindError
from lexgraph.errors import InputError, LexgraphError, UnknownIdError
from lexgraph.ids import shown_id
from lexgraph.listing import Listing, cut
from lexgraph.web.editing.forms import Form, go_to, listed, skipped, status_of
from lexgraph.web.pages.addresses import address
from lexgraph.web.pages.rendering import Paged, graph_of, render

DRAFTS_A_PAGE = 100
VERBS_A_PAGE = 12

_BLANK = Draft("", "", "", ())


class DraftForm(NamedTuple):
    """The form's fields just as they were typed, so that it can be given back."""

    id: str = ""  # empty for a new draft
    seen: str = ""
    verbs: str = ""
    aliases: str = ""
    language: str = ""  # if empty, the origin's
    description: str = ""
    copy: str = ""  # the origin, as typed
    taken: str = ""  # the key of the origin that the roles' counterparts are in
    relation: str = ""
    examples: str = ""
    notes: str = ""
    rows: tuple[DraftRole, ...] = ()
    had: frozenset[str] = frozenset()  # the rows that are roles even with no description
    remove: frozenset[str] = frozenset()

    @property
    def roles(self) -> tuple[DraftRole, ...]:
        return tuple(r for r in self.rows if r.label in self.had or r.description.strip() or r.counterpart)

    @property
    def has_new_origin(self) -> bool:
        return self.copy.strip() not in (self.taken, shown_id(self.taken))


def list_page(request: Request) -> Response:
    drafts, asked = Drafts(graph_of(request)), request.query_params
    listing = draft_file.listing(drafts.workspace)
    saved, deleted = listing.get(asked.get("saved", "")), asked.get("deleted", "")
    ordered = sorted(
        listing.values(), key=lambda one: (one != saved, one.path != (saved and saved.path), one.id)
    )
    paged = Paged(request, ordered, DRAFTS_A_PAGE)
    read = {d.id: d for path in {one.path for one in paged.items} for d in draft_file.load(path).drafts}
    deleted = "" if deleted in listing else deleted
    orphans = []
    if saved or deleted:
        with suppress(InputError):  # every page says that the reviews cannot be read
            orphans = drafts.reviews_without_target(saved.id if saved else deleted)
    return render(
        request,
        "edit/drafts.html",
        paged=paged,
        drafts=[read[one.id] for one in paged.items if one.id in read],
        saved=saved and saved.id,
        more=int(more) if (more := asked.get("more", "")[:9]).isdecimal() else 0,
        deleted=deleted,
        orphans=orphans,
        is_known=graph_of(request).node,
    )


def new_page(request: Request) -> Response:
    verbs, language, copy = (request.query_params.get(name, "") for name in ("verbs", "language", "copy"))
    return _take(request, DraftForm(verbs=verbs, language=language, copy=copy))


def edit_page(request: Request) -> Response:
    draft = Drafts(graph_of(request))[request.query_params.get("id", "")]
    origin = draft.origin.key if draft.origin else ""
    form = DraftForm(
        id=draft.id,
        seen=saving.revision(draft),
        aliases=", ".join(draft.aliases),
        language=draft.language,
        description=draft.description,
        copy=shown_id(origin),
        taken=origin,
        relation="model" if draft.origin and draft.origin.relation == "modelledOn" else "",
        examples="\n".join(draft.examples),
        notes="\n".join(draft.notes),
        rows=draft.roles,
        had=frozenset(role.label for role in draft.roles),
    )
    return _page(request, form)


def save(request: Request, fields: Form) -> Response:
    """Every button of the form posts all of it. Enter takes an origin that was just typed, and else saves."""
    drafts, form, action = Drafts(graph_of(request)), _typed(fields), fields.get("action")
    if action == "take" or (action == "enter" and form.has_new_origin):
        return _take(request, form)
    if action in ("ask", "keep"):
        return _page(request, form, is_deleting=action == "ask")
    try:
        if form.id:
            saved = [drafts.change(form.id, lambda old: _draft(drafts, form, old), form.seen)]
        else:
            saved = drafts.create_like(listed(form.verbs), _draft(drafts, form, _BLANK), once=True)
    except GraphBehindError as behind:  # every page says why
        saved = behind.saved
    except LexgraphError as error:
        return _page(request, form, error)
    return _show_saved(saved)


def delete(request: Request, fields: Form) -> Response:
    form = _typed(fields)
    try:
        with suppress(UnknownIdError, GraphBehindError):  # it is gone, also if the form was sent twice
            Drafts(graph_of(request)).delete(form.id, form.seen)
    except LexgraphError as error:
        return _page(request, form, error, failed="Not deleted")
    return go_to(address("/edit/drafts", deleted=form.id))


def proposals_page(request: Request) -> Response:
    return _proposals(request, Form(request.query_params.multi_items()))


def adopt(request: Request, fields: Form) -> Response:
    """A choice is a verb and the basis of its proposal."""
    graph, chosen = graph_of(request), set(fields.getlist("chosen"))
    try:
        verbs = sorted({choice.rpartition(" ")[0] for choice in chosen})
        proposals = Expansion(graph).propose(verbs, even_if_drafted=True)
        made = Drafts(graph).adopt([p for p in proposals if f"{p.verb} {p.basis}" in chosen], once=True)
        if not made:
            raise LexgraphError("tick the proposals that you want")
    except GraphBehindError as behind:
        made = behind.saved
    except LexgraphError as error:
        return _proposals(request, fields, error)
    return _show_saved(made)


def _show_saved(drafts: list[Draft]) -> Response:
    return go_to(address("/edit/drafts", saved=drafts[0].id, more=len(drafts) - 1 or ""))


def _typed(fields: Form) -> DraftForm:
    rows = (
        DraftRole(
            label, *(fields.get(f"{name}-{label}", "") for name in ("description", "tag", "counterpart"))
        )
        for label in dict.fromkeys(fields.getlist("label"))
    )
    texts = (fields.get("as" if name == "relation" else name, "") for name in DraftForm._fields[:-3])
    had, remove = (frozenset(fields.getlist(name)) for name in ("had", "remove"))
    return DraftForm._make([*texts, tuple(rows), had, remove])


def _origin(drafts: Drafts, key: str) -> Draft:
    """A copy of it, which is blank if it is gone."""
    try:
        return drafts.copy_of(key) if key else _BLANK
    except LexgraphError:
        return _BLANK


def _take(request: Request, form: DraftForm) -> Response:
    try:
        return _page(request, _with_origin(Drafts(graph_of(request)), form, takes_roles=True))
    except LexgraphError as error:
        return _page(request, form, error, failed="No roles were taken")


def _with_origin(drafts: Drafts, form: DraftForm, takes_roles: bool) -> DraftForm:
    """Link the form's roles to the origin that is typed in it: by number, unless they were crossed.

    With `takes_roles`, its roles and meaning fill what is blank or only copied from the origin before.
    """
    if not form.copy.strip():
        return form._replace(copy="", taken="", rows=tuple(r._replace(counterpart="") for r in form.rows))
    try:
        new = drafts.copy_of(form.copy if form.has_new_origin else form.taken)
    except UnknownIdError as error:
        raise DraftError(str(error), "origin") from None
    key, old = new.origin.key if new.origin else "", _origin(drafts, form.taken)
    theirs, copied = {role.label: role for role in new.roles}, {role.label: role for role in old.roles}
    roles = {}
    for role in form.roles:
        by_number = theirs.get(role.label, DraftRole(role.label, ""))
        if key != form.taken:
            if takes_roles and role == copied.get(role.label):
                continue
            if role.counterpart == copied.get(role.label, DraftRole(role.label, "")).counterpart:
                role = role._replace(counterpart=by_number.counterpart)
        if role.label not in form.had and role.tag in ("", usual_tag(role.label)):
            role = role._replace(tag=by_number.tag or role.tag)
        roles[role.label] = role
    if takes_roles:
        used = {role.counterpart for role in roles.values()}
        roles = {role.label: role for role in new.roles if role.counterpart not in used} | roles
        if form.description.strip() in ("", old.description):
            form = form._replace(description=new.description)
    return form._replace(copy=shown_id(key), taken=key, rows=tuple(roles.values()), had=frozenset(roles))


def _draft(drafts: Drafts, form: DraftForm, old: Draft) -> Draft:
    """What the form makes of a draft. An origin that was typed but not taken counts as taken."""
    if form.has_new_origin:
        form = _with_origin(drafts, form, takes_roles=not form.id)
    copy = _origin(drafts, form.taken)
    language = form.language.strip() or (old if form.id else copy).language
    origin = old.origin if old.origin and old.origin.key == form.taken else None
    before = old.roles if origin else copy.roles
    if form.taken and (copy.origin or not origin):  # an origin that is gone stays as it is
        try:
            now = drafts.copy_of(form.taken, form.relation, language).origin
        except UnknownIdError as error:
            raise DraftError(str(error), "origin") from None
        is_model = form.relation == "model"
        if now and origin and language == old.language and is_model == (origin.relation == "modelledOn"):
            now = (
                now._replace(relation=origin.relation) if has_changed(origin.outline, now.outline) else origin
            )
        origin = now
    return old._replace(
        description=form.description,
        language=language,
        roles=reworded((role for role in form.roles if role.label not in form.remove), before, copy.roles),
        aliases=tuple(listed(form.aliases)),
        examples=tuple(form.examples.splitlines()),
        notes=tuple(form.notes.splitlines()),
        origin=origin,
    )


def _page(
    request: Request,
    form: DraftForm,
    error: LexgraphError | None = None,
    failed: str = "Not saved",
    is_deleting: bool = False,
) -> Response:
    drafts, saved, reviews, copies = Drafts(graph_of(request)), None, [], []
    try:
        if form.id:
            saved = drafts[form.id]
            if is_deleting:
                reviews, copies = drafts.reviews_of(saved.key), drafts.copies_of(saved.key)
    except UnknownIdError:
        error = saving.ConflictError(f"{form.id} was deleted elsewhere; save again to make it anew")
        form = form._replace(id="", seen="", verbs=form.id)
    except LexgraphError as unreadable:
        error = error or unreadable
    is_conflict = saved and isinstance(error, saving.ConflictError)
    origin = _origin(drafts, form.taken)
    then, now = saved and saved.origin, origin.origin
    return render(
        request,
        "edit/draft.html",
        status_of(error) if error else 200,
        form=form._replace(seen=saving.revision(saved)) if is_conflict else form,
        saved=saved,
        is_conflict=is_conflict,
        is_deleting=is_deleting and saved,
        rows=_with_spare_rows(form.rows),
        tags=COMMON_TAGS,
        origin=origin,
        origin_has_changed=then and now and then.key == now.key and has_changed(then.outline, now.outline),
        counterparts={role.counterpart: role.description for role in origin.roles},
        reviews=reviews,
        copies=copies,
        error=error,
        failed=failed,
        part=error.part if isinstance(error, DraftError) else "",
    )


def _with_spare_rows(rows: Iterable[DraftRole]) -> list[DraftRole]:
    known = {row.label: row for row in rows}
    used = [at for at, label in enumerate(NUMBERED) if label in known and known[label].description]
    spare = {label: DraftRole(label, "", usual_tag(label)) for label in NUMBERED[: max([1, *used]) + 3]}
    return sorted((spare | known).values())


def _proposals(request: Request, asked: Form, error: LexgraphError | None = None) -> Response:
    expansion, verb_class = Expansion(graph_of(request)), asked.get("verb_class", "").strip()
    verbs: Listing[str] = Listing()
    proposals: dict[str, list[Proposal]] = {}
    try:
        named = listed(asked.get("verbs", ""))
        verbs = cut(named or expansion.lacking(verb_class), VERBS_A_PAGE, skipped(request))
        proposals = {verb: expansion.propose([verb], verb_class) for verb in verbs}
    except LexgraphError as typo:
        error = error or typo
    return render(
        request,
        "edit/expand.html",
        status_of(error) if error else 200,
        proposals=proposals,
        why_none=expansion.why_none,
        verbs=asked.get("verbs", ""),
        verb_class=verb_class,
        chosen=asked.getlist("chosen"),
        listed=verbs,
        size=VERBS_A_PAGE,
        error=error,
    )
