"""The commands that make rolesets: draft and expand."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lexgraph.cli.options import format_option, note, open_graph, place_options
from lexgraph.cli.output import answer, facts, say, table
from lexgraph.ids import id_of, shown_id
from lexgraph.listing import some

if TYPE_CHECKING:
    from lexgraph.curate.draft import Draft
    from lexgraph.curate.drafts import Drafts

_places = place_options("graph", "workspace")


@click.group()
def draft() -> None:
    """Draft rolesets in any language. They are PropBank XML files in the workspace."""


def _pairs(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str] | None:
    pairs = dict(value.partition("=")[::2] for value in values if "=" in value)
    if len(pairs) != len(values):
        raise click.BadParameter("name each role once, like ARG0=ARG1 or ARG2=none.")
    return pairs or None


def role_options(command: Callable[..., None]) -> Callable[..., None]:
    roles = click.option(
        "--role", "roles", multiple=True, metavar="ROLE", help="ARG0=buyer, or ARG2-DIR=seller."
    )
    counterparts = click.option(
        *("--counterpart", "counterparts"),
        multiple=True,
        metavar="ROLE=ROLE",
        callback=_pairs,
        help="ARG0=ARG1 lets its ARG0 stand for the origin's ARG1, and ARG0=none for nothing.",
    )
    return roles(counterparts(command))


def _content(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        _places,
        click.option("--note", "notes", multiple=True, metavar="TEXT", help="A note on the roleset."),
        click.option("--example", "examples", multiple=True, metavar="TEXT", help="'[ARG0 They] [rel left]'"),
        role_options,
        click.option("--description", metavar="TEXT", help="What it means."),
        click.option("--lang", "language", metavar="CODE", help="Its language, such as en, fi or pt-BR."),
        click.option(
            *("--as", "relation"),
            type=click.Choice(["copy", "translation", "model"]),
            help="Its link. A copy into another language is a translation; model shares only the roles.",
        ),
    ):
        command = option(command)
    return command


def _drafts() -> Drafts:
    from lexgraph.curate.drafts import Drafts

    return Drafts(open_graph())


def _origin(one: Draft) -> str:
    return f"{one.origin.relation} {shown_id(one.origin.key)}" if one.origin else ""


def _print(one: Draft) -> None:
    say(f"{one.id} ({one.language})  {one.description}".rstrip())
    say(
        table(
            (),
            [(r.label, r.tag, r.description, r.counterpart and f"= {r.counterpart}") for r in one.roles],
            "  ",
        )
    )
    named = [("origin", _origin(one)), ("batch", one.batch), ("aliases", ", ".join(one.aliases))]
    named += [("example", text) for text in one.examples] + [("note", text) for text in one.notes]
    say(facts(named))


def _saved(drafts: Drafts, changed: list[Draft]) -> None:
    for one in changed:
        _print(one)
    note(f"Saved in {drafts.path_of(changed[0].id)}.")


@draft.command()
@click.argument("verbs", nargs=-1, required=True)
@click.option("--copy", metavar="ID", help="Start from this roleset, and stay linked to it.")
@_content
def new(verbs: tuple[str, ...], **content: Any) -> None:
    """Draft a roleset. Several VERBS make a batch. A verb takes the first free number unless you give one."""
    if (content["relation"] or content["counterparts"]) and not content["copy"]:
        raise click.UsageError(f"{'--as' if content['relation'] else '--counterpart'} needs --copy.")
    drafts = _drafts()
    _saved(drafts, drafts.create(verbs, **content))


@draft.command()
@click.argument("id")
@click.option("--alias", "aliases", multiple=True, metavar="WORD", help="Another word for it: unmaking.n.")
@click.option("--remove", multiple=True, metavar="WHAT", help="A role's label, or an alias, example or note.")
@click.option("--origin", metavar="ID", help="Link it to this roleset, role to role by number.")
@click.option("--no-origin", is_flag=True, help="Unlink it from its origin.")
@_content
def edit(id: str, no_origin: bool, **changes: Any) -> None:
    """Change a draft, or add to it."""
    if no_origin:
        if changes["origin"] or changes["relation"]:
            raise click.UsageError("--no-origin goes with neither --origin nor --as.")
        changes["origin"] = ""
    if all(value in (None, ()) for value in changes.values()):
        raise click.UsageError("Say what to change.")
    drafts = _drafts()
    _saved(drafts, [drafts.edit(id, **changes)])


@draft.command()
@click.argument("id")
@_places
def delete(id: str) -> None:
    """Delete a draft."""
    say(f"deleted: {_drafts().delete(id).id}")


@draft.command("list")
@click.argument("ids", nargs=-1)
@format_option
@_places
def list_(ids: tuple[str, ...], output_format: str) -> None:
    """List the drafts, or show those named in full."""
    drafts = _drafts()
    found = [drafts[id] for id in ids] or list(drafts)
    if ids and output_format == "table":
        for one in found:
            _print(one)
        return
    rows = [
        (d.id, d.language, d.description, " ".join(role.label for role in d.roles), _origin(d), d.batch)
        for d in found
    ]
    header = ("id", "language", "description", "roles", "origin", "batch")
    answer(output_format, header, rows, [one.as_dict() for one in found] if output_format == "json" else None)


_HEADER = ("verb", "model", "roles", "evidence")


@click.command()
@click.argument("verbs", nargs=-1)
@click.option("--class", "verb_class", metavar="ID", help="Only this VerbNet class and its subclasses.")
@click.option("--save", is_flag=True, help="Save the proposals as drafts.")
@format_option
@place_options("graph", "workspace")
def expand(verbs: tuple[str, ...], verb_class: str | None, save: bool, output_format: str) -> None:
    """Propose rolesets for verbs that lack one.

    The roles come from a verb's VerbNet co-members, or from the base of a re- or un- verb. Without VERBS, it
    takes every such verb of VerbNet and WordNet.
    """
    from lexgraph.curate.drafts import Drafts
    from lexgraph.curate.expand import Expansion

    expansion = Expansion(open_graph())
    wanted = verbs or tuple(expansion.lacking(verb_class))
    proposals = expansion.propose(wanted, verb_class)
    proposed = {proposal.verb for proposal in proposals}
    for verb in wanted:
        if expansion.spelt(verb) not in proposed:
            note(f"Nothing for {verb}: {expansion.why_none(verb)}")
    rows = [
        (p.verb, id_of(p.model), "; ".join(f"{r.label} {r.description}" for r in p.roles), p.evidence)
        for p in proposals
    ]
    answer(output_format, _HEADER, rows, [proposal.as_dict() for proposal in proposals])
    if save and (made := Drafts(expansion.graph).adopt(proposals)):
        ids = some([draft.id for draft in made], 5)
        note(f"Saved {ids}.")
