"""The list of drafts, and the form that makes or changes one."""

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.curate import saving
from lexgraph.curate.draft import COMMON_TAGS, NUMBERED, Draft, DraftRole, usual_tag
from lexgraph.curate.drafts import Drafts
from lexgraph.errors import LexgraphError
from lexgraph.ids import name_of
from lexgraph.web.editing.forms import Form, go_to, listed, status_of
from lexgraph.web.pages.addresses import address
from lexgraph.web.pages.rendering import Paged, curation_of, graph_of, render

PAGE_SIZE = 100
_BLANK = Draft("", "", "", ())


def list_page(request: Request) -> Response:
    saved = request.query_params.get("saved", "")
    drafts = sorted(
        Drafts(graph_of(request)), key=lambda draft: (saved not in (draft.id, draft.batch), draft.id)
    )
    paged = Paged(request, drafts, PAGE_SIZE)
    is_saved = any(draft.id == saved for draft in drafts)
    return render(request, "edit/drafts.html", paged=paged, saved=is_saved and saved)


def new_page(request: Request) -> Response:
    asked = Form(request.query_params.multi_items())
    try:
        pattern = Drafts(graph_of(request)).copy_of(asked["copy"]) if asked.get("copy") else _BLANK
    except LexgraphError as error:
        return _page(request, asked, _BLANK, error)
    return _page(request, asked, pattern)


def create(request: Request, form: Form) -> Response:
    drafts, typed = Drafts(graph_of(request)), _BLANK
    try:
        typed = _typed(form, drafts.copy_of(form["copy"]) if form.get("copy") else _BLANK)
        if form.get("copy"):
            typed = typed._replace(origin=drafts.copy_of(form["copy"], form.get("as"), typed.language).origin)
        made = drafts.create_like(listed(form.get("verbs", "")), typed)
    except LexgraphError as error:
        return _page(request, form, _typed(form, typed), error)
    return go_to(address("/edit/drafts", saved=made[0].id))


def edit_page(request: Request) -> Response:
    draft = Drafts(graph_of(request))[request.query_params.get("id", "")]
    return _page(request, Form(), draft, seen=saving.revision(draft))


def save(request: Request, form: Form) -> Response:
    drafts, id, seen = Drafts(graph_of(request)), form.get("id", ""), form.get("seen", "")
    try:
        saved = drafts.change(id, lambda draft: _typed(form, draft), seen)
    except LexgraphError as error:
        try:
            theirs = drafts[id]
        except LexgraphError:
            # It was deleted or broken meanwhile. What was typed can still become a new draft.
            return _page(request, Form(verbs=id), _typed(form, _BLANK), error)
        if not isinstance(error, saving.ConflictError):
            return _page(request, form, _typed(form, theirs), error, seen)
        return _page(request, form, _typed(form, theirs), error, saving.revision(theirs), theirs)
    return go_to(address("/edit/drafts", saved=saved.id))


def delete(request: Request, form: Form) -> Response:
    Drafts(graph_of(request)).delete(form.get("id", ""), form.get("seen", ""))
    return go_to("/edit/drafts")


def _typed(form: Form, draft: Draft) -> Draft:
    """A row is a role if it is described or was one already, and is not to be removed."""
    roles = [
        DraftRole(
            label, *(form.get(f"{field}-{label}", "") for field in ("description", "tag", "counterpart"))
        )
        for label in form.getlist("label")
    ]
    kept = set(form.getlist("had"))
    return draft._replace(
        description=form.get("description", ""),
        language=form.get("language", ""),
        roles=tuple(
            role
            for role in roles
            if (role.description.strip() or role.label in kept) and role.label not in form.getlist("remove")
        ),
        aliases=tuple(listed(form.get("aliases", ""))),
        examples=tuple(form.get("examples", "").splitlines()),
        notes=tuple(form.get("notes", "").splitlines()),
    )


def _page(
    request: Request,
    asked: Form,
    draft: Draft,
    error: LexgraphError | None = None,
    seen: str = "",
    theirs: Draft | None = None,
) -> Response:
    labels = [role.label for role in draft.roles]
    offered = max([3, *(NUMBERED.index(label) + 2 for label in labels if label in NUMBERED)])
    spare = [
        DraftRole(label, "", usual_tag(label)) for label in NUMBERED[: offered + 1] if label not in labels
    ]
    curation = curation_of(request)
    counterparts = {role.counterpart for role in draft.roles} - {""}
    if draft.origin:
        counterparts |= {name_of(key) for key in curation.reviews.ends.parts(draft.origin.key)}
    return render(
        request,
        "edit/draft.html",
        status_of(error) if error else 200,
        draft=draft,
        asked=asked,
        rows=sorted([*draft.roles, *spare]),
        tags=COMMON_TAGS,
        counterparts=sorted(counterparts),
        error=error,
        seen=seen,
        theirs=theirs,
    )
