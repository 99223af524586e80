import click

from lexgraph.cli.options import format_option, note, open_graph, place_options
from lexgraph.cli.output import answer
from lexgraph.ids import id_of
from lexgraph.listing import some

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
