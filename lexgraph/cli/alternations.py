"""The commands for studying verb classes: alternations and compare."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import click

from lexgraph import Graph
from lexgraph.cli.options import answering, note, open_graph, threshold_options
from lexgraph.cli.output import answer, paragraph, say, table, word_list
from lexgraph.graph.alternations import (
    Alternation,
    Alternations,
    ClassAlternation,
    find_alternation,
    members_called,
    of_class,
)
from lexgraph.graph.comparing import Comparison, Trait, by_class, class_meant
from lexgraph.graph.lexicon import VerbClass
from lexgraph.graph.links import shown_origin
from lexgraph.listing import some
from lexgraph.tabular import FlatTable
from lexgraph.text import shortened

_NOT_LISTED = "What is missing is not listed in VerbNet, and may still be good English."


@click.command()
@click.argument("words", metavar="[NAME|VERB|CLASS]", nargs=-1)
@click.option("--also", metavar="NAME", multiple=True, help="Keep the classes that also take this one.")
@click.option("--without", metavar="NAME", multiple=True, help="Keep the classes that do not list this one.")
@click.option(
    "--verb", "is_verb", is_flag=True, help="Read a word like `swarm` as the verb, not the alternation."
)
@click.option("--subclasses", is_flag=True, help="Add what only a class's subclasses take.")
@threshold_options
@answering
def alternations(
    words: tuple[str, ...],
    also: tuple[str, ...],
    without: tuple[str, ...],
    is_verb: bool,
    subclasses: bool,
    stated_only: bool,
    min_confidence: float | None,
    output_format: str,
) -> None:
    """List Levin's alternations, the verbs that take one, or those of a verb, roleset or class."""
    graph, asked = open_graph(), " ".join(words)
    if also or without:
        if not asked or is_verb:
            raise click.UsageError("--also and --without need the name of an alternation.")
        named: Alternation | None = graph.alternation(asked)
    elif not words:
        answer(output_format, *graph.alternation_index().cells())
        return
    else:
        named = None if is_verb else find_alternation(graph.connection, asked)
    if named:
        verbs = named.table(also=also, without=without)
        if output_format == "table":
            _print_alternation(named, verbs, also, without)
        else:
            answer(output_format, *verbs.cells())
        if members_called(graph.connection, asked) and not (also or without):
            note(f"{asked} is also a verb: --verb gives its alternations.")
        return
    found = graph.alternations(
        asked, subclasses=subclasses, stated_only=stated_only, min_confidence=min_confidence
    )
    if output_format == "table":
        _print_taken(found)
    else:
        answer(output_format, *found.cells())
    note(found.note and f"{found.note}.")
    if output_format == "table" and found.verb_class and not subclasses:
        below = [each for each in of_class(found.verb_class, True) if each.verb_class != found.verb_class]
        if below:
            names = ", ".join(f"{each.name} ({each.verb_class.id})" for each in below)
            say(f"\nOnly in subclasses: {names}. --subclasses shows them.")


def _print_alternation(
    named: Alternation, verbs: FlatTable, also: Sequence[str], without: Sequence[str]
) -> None:
    say(f"{named.name} (Levin {named.levin_section})\n{paragraph(named.description)}\n")
    conditions = [*(f"also {name}" for name in also), *(f"{name} not listed" for name in without)]
    groups = named.groups(verbs)
    count = len({row["verb"] for row in verbs})
    say(f"Verbs: {count:,}" + (f" ({', '.join(conditions)})" if conditions else ""))
    for verb_class, rows in groups.items():
        first, second = (frame.sentence for frame in named.pair_in(verb_class).frames)
        say(f"\n{verb_class.id}: {first} ~ {second}")
        say(word_list(row["verb"] + "*" * bool(without and row["other_class"]) for row in rows))
    if also and (apart := named.in_other_senses(also, without)):
        say(f"\nThese take them in different classes, and so in different senses:\n{word_list(apart)}")
    if without and any(row["other_class"] for row in verbs):
        say(f"\n* takes {' or '.join(without)} in another of its classes.")
    if without:
        say(f"\n{_NOT_LISTED}")


def _print_taken(found: Alternations) -> None:
    for _, group in groupby(found, lambda each: (each.verb_class, each.roleset)):
        taken = list(group)
        say(_heading(taken[0]))
        rows = [
            (label, side.arguments or side.syntax, side.example)
            for each in taken
            for label, side in ((each.name, each.first), (_share(each), each.second))
        ]
        say(table((), rows, "  ") + "\n")
    if lacking := [each.id for each in found.classes_without]:
        say(f"None is listed in VerbNet for {', '.join(lacking)}.")
    if found:
        say(_NOT_LISTED)


def _share(taken: ClassAlternation) -> str:
    return "({} of {} rolesets)".format(*taken.numbered_so) if taken.numbered_so else ""


def _heading(taken: ClassAlternation) -> str:
    if taken.roleset and taken.link:
        confidence = f" {taken.link.confidence:.2f}" if taken.link.confidence else ""
        origin = f", {shown_origin(taken.link.origin, brief=True)}{confidence}"
        meaning = shortened(taken.roleset.description, 60)
        return f"{taken.roleset.id} ({meaning}) in {taken.verb_class.id}{origin}"
    if taken.verb:
        return f"{taken.verb} in {taken.verb_class.id}, with no roleset"
    return taken.verb_class.id + (", in its rolesets' commonest numbers" if taken.numbered_so else "")


@click.command()
@click.argument("verb_class", metavar="CLASS")
@click.argument("other", metavar="[OTHER]", required=False)
@click.option("--shared-verbs", is_flag=True, help="List only the verbs that are in another class too.")
@answering
def compare(verb_class: str, other: str | None, shared_verbs: bool, output_format: str) -> None:
    """Say what tells two verb classes apart, or which classes are nearest to one and share its verbs."""
    graph = open_graph()
    if shared_verbs:
        answer(output_format, *graph.shared_verbs(verb_class, other).cells())
    elif other is None and output_format == "table":
        _print_neighbours(graph, class_meant(graph.connection, verb_class))
    elif other is None:
        answer(output_format, *graph.nearest_classes(verb_class).cells())
    elif output_format == "table":
        _print_comparison(graph.compare(verb_class, other))
    else:
        comparison = graph.compare(verb_class, other)
        answer(output_format, *comparison.cells(), comparison.as_dict())


def _print_neighbours(graph: Graph, verb_class: VerbClass) -> None:
    say(f"Nearest to {verb_class.id}\n{table((), graph.nearest_classes(verb_class.key), '  ') or '  none'}")
    shared = by_class(graph.shared_verbs(verb_class.key))
    rows = [(other, len(verbs), some(verbs, 10)) for other, verbs in shared.items()]
    say(f"\nShared verbs\n{table((), rows, '  ') or '  none'}")


def _print_comparison(comparison: Comparison) -> None:
    def rows(traits: Iterable[Trait]) -> list[Sequence[object]]:
        return [(trait.kind, trait.name, trait.left, trait.right, trait.example) for trait in traits]

    left, right = comparison.left.id, comparison.right.id
    for title, traits in (
        ("What tells them apart", comparison.differences),
        ("In common", comparison.in_common),
    ):
        shown = table(("kind", "what", left, right, "example"), rows(traits), "  ") if traits else "  nothing"
        say(f"{title}\n{shown}\n")
    only_left, both, only_right = comparison.verbs
    say(f"Verbs: {len(both)} in both, {len(only_left)} only in {left}, {len(only_right)} only in {right}")
    if both:
        say(word_list(both))
