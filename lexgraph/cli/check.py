"""The commands that hold annotations against the lexicon: check and migrate."""

from __future__ import annotations

import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lexgraph.cli.options import answering, note, note_files, open_graph, words_option
from lexgraph.cli.output import answer, say
from lexgraph.text import counted

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from lexgraph.annotations.rewriting import Case
    from lexgraph.migration import Converter

_HEADER = ("file", "line", "code", "severity", "message", "roleset", "suggestions")


@click.command()
@click.argument("paths", metavar="FILE…", nargs=-1, required=True)
@click.option("--ignore", metavar="CODE,…", multiple=True, help="Neither report nor fail on these codes.")
@click.option("--language", default="", metavar="L", help="The text's language, if its files do not tell.")
@words_option
@answering
@click.pass_context
def check(
    ctx: click.Context,
    paths: tuple[str, ...],
    ignore: tuple[str, ...],
    language: str,
    words: tuple[str, ...],
    output_format: str,
) -> None:
    """Check annotations or frame files against the lexicon.

    FILE holds CoNLL-U, CoNLL-2005, 2009 or 2012, BIO JSON, AMR or UMR graphs, .prop lines or a frameset, or
    is a folder or zip of such files. The exit status is 1 if there is a fault.
    """
    from lexgraph.checker import CODES, Checker

    ignored = {code.strip().lower() for codes in ignore for code in codes.split(",")} - {""}
    if unknown := sorted(ignored - set(CODES)):
        raise click.BadParameter(
            f"there is no code {unknown[0]!r}; the codes are {', '.join(CODES)}.", param_hint="--ignore"
        )
    checker = Checker(open_graph(), words, language)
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
    note(", ".join(counted(count, noun) for noun, count in counts.items()))
    ctx.exit(1 if severities["fault"] else 0)


_FILE_SUFFIXES = (".txt", ".json", ".gz", ".zip")


@click.command()
@click.argument("subject", metavar="ID|FILE")
@click.option("--from", "release", metavar="RELEASE", required=True, help="1.0, 2.1.5, 2.2.9 or 3.1.")
@click.option("-o", "--output", metavar="PATH", help="The new file, or the new folder for a folder or zip.")
@click.option(
    "--force", is_flag=True, help="Replace the output file if it exists. The input is never replaced."
)
@words_option
@answering
def migrate(
    subject: str, release: str, output: str | None, force: bool, words: tuple[str, ...], output_format: str
) -> None:
    """Convert an id or an annotation file from an earlier PropBank.

    A predicate that only a person can convert is left as it was, marked and listed. Without --output, the
    converted file goes to standard output and the list to standard error.
    """
    from lexgraph.annotations.formats import FORMATS
    from lexgraph.migration import Converter, migrate_file

    converter, path = Converter(open_graph(), release), Path(subject)
    suffixes = (*_FILE_SUFFIXES, *(suffix for format in FORMATS.values() for suffix in format.suffixes))
    if not (output or path.exists() or path.name != subject or subject.lower().endswith(suffixes)):
        _show_successors(converter, subject, output_format)
        return
    migration = migrate_file(converter, path, output or sys.stdout.buffer, force, words)
    converted = f"{migration.converted:,} converted to PropBank {converter.target}"
    summary = f"{converted} ({migration.changed:,} changed), {len(migration.cases):,} left for a person"
    report_rewriting(migration.cases, migration.copied, summary, output_format, bool(output))


def _show_successors(converter: Converter, id: str, output_format: str) -> None:
    successors = converter.successors(id)
    rows = []
    for old_id, pos, new_id, arguments, evidence in successors:
        for number, (old, new) in enumerate(arguments or [("", "")]):
            shown_evidence = "" if number and output_format == "table" else evidence
            rows.append((old_id, pos, old, new_id or "(none)", new or (old and "(none)"), shown_evidence))
    header = ("old_id", "pos", "old_argument", "id", "argument", "evidence")
    answer(output_format, header, rows, [successor._asdict() for successor in successors])
    labels = sorted({old for successor in successors for old, _ in successor.arguments})
    parts_of_speech = "".join({successor.pos for successor in successors})
    if (conversion := converter.convert(successors[0].old_id, labels, parts_of_speech)).code:
        note(f"Some uses need a person: {conversion.message}.")
    elif not all(successor.arguments for successor in successors):
        note("Any use with a numbered argument needs a person: no argument map is recorded.")


def report_rewriting(
    cases: Iterable[Case], copied: Sequence[str], summary: str, output_format: str, has_file: bool
) -> None:
    """Without an output file, the new text is on standard output, and so the cases go to standard error."""
    with redirect_stdout(sys.stdout if has_file else sys.stderr):
        _show_cases(cases, output_format)
    # A program that reads the cases there must find nothing else.
    if has_file or output_format == "table":
        note_files("Copied as they are", copied)
        note(summary)


def _show_cases(cases: Iterable[Case], output_format: str) -> None:
    if output_format == "table":
        for case in cases:
            say(str(case))
    else:
        spell = list if output_format == "json" else " ".join
        rows = ((*case[:-1], spell(case.candidates)) for case in cases)
        answer(output_format, ("file", "line", "code", "message", "roleset", "candidates"), rows)
