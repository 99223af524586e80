import gc

import click

from lexgraph.cli.corpus import corpus_option
from lexgraph.cli.options import format_option, note, open_graph, place_options
from lexgraph.cli.output import answer, say


@click.command()
@click.argument("verb")
@click.argument("role")
@click.argument("noun")
@corpus_option
@format_option
@place_options("graph", "workspace")
def fit(verb: str, role: str, noun: str, names: tuple[str, ...], output_format: str) -> None:
    """Score how well a noun suits a verb's role. ROLE is a label (ARG1, ARGM-LOC) or a name (instrument)."""
    gc.set_threshold(500_000)  # WordNet is very many small lists, none of them garbage
    corpora = open_graph().corpora
    score, evidence = corpora.fit(verb, role, noun, names)
    if not corpora:
        note("No corpus yet, so this rests on the lexicon alone; see `lexgraph corpus add`.")
    if output_format == "table":
        say("\n  ".join(["no score" if score is None else f"{score:.2f}", *evidence]))
    else:
        fields = {"verb": verb, "role": role, "noun": noun, "score": score}
        answer(output_format, list(fields), [list(fields.values())], fields | {"evidence": evidence})
