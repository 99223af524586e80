from collections import Counter

import click

from lexgraph.cli.options import answering, note, note_files, open_graph
from lexgraph.cli.output import answer, say

_HEADER = ("file", "line", "code", "severity", "message", "roleset", "suggestions")


@click.command()
@click.argument("paths", metavar="FILE…", nargs=-1, required=True)
@click.option("--ignore", metavar="CODE,…", multiple=True, help="Neither report nor fail on these codes.")
@answering
@click.pass_context
def check(ctx: click.Context, paths: tuple[str, ...], ignore: tuple[str, ...], output_format: str) -> None:
    """Check annotations or frame files against the lexicon.

    FILE holds AMR or UMR graphs, CoNLL-U with a PropBank layer, .prop lines or a frameset, or is a folder or
    zip of such files. The exit status is 1 if there is a fault.
    """
    from lexgraph.checker import CODES, Checker

    ignored = {code.strip().lower() for codes in ignore for code in codes.split(",")} - {""}
    if unknown := sorted(ignored - set(CODES)):
        raise click.BadParameter(
            f"there is no code {unknown[0]!r}; the codes are {', '.join(CODES)}.", param_hint="--ignore"
        )
    checker = Checker(open_graph())
    severities: Counter[str] = Counter()
    kept = []
    for problem in checker.check(paths):
        if problem.code not in ignored:
            severities[problem.severity] += 1
            if output_format == "table":
                say(str(problem))
            else:
                kept.append(problem)
    if output_format != "table":
        spell = list if output_format == "json" else " ".join
        rows = ((*p[:3], p.severity, p.message, p.roleset, spell(p.suggestions)) for p in kept)
        answer(output_format, _HEADER, rows)
    note_files("Passed over", checker.passed_over)
    counts = {
        "file": checker.files,
        "predicate": checker.predicates,
        **{s: severities[s] for s in ("fault", "note")},
    }
    note(", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items()))
    ctx.exit(1 if severities["fault"] else 0)
