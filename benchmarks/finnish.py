"""Finnish to English: the first answer with the links hidden, and how many framesets have an answer.

python -m benchmarks.finnish [--shared FOLDER] [--gold FILE | --other-links]
"""

import argparse
import csv
import re
import tempfile
from pathlib import Path

import lexgraph
from lexgraph import ingest
from lexgraph.ingest import table
from lexgraph.sources.locate import archives

FIRST_ANSWER_TARGET = 0.85
COVERAGE_TARGET = 0.80
BANDS = ((0, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1.01))
HIDDEN_COLUMNS = ("link_original", "note", "note_fin")


def read_gold(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["finnish"]: row["english"] for row in csv.DictReader(file, delimiter="\t")}


def other_links(lexicon, gold, english_ids):
    """The source's remaining links, and the model tags that were written for the frameset that bears them."""
    framesets = {roleset.id: roleset for roleset in lexicon.rolesets}
    said = {(statement.subject.id, statement.kind): statement.object.id for statement in lexicon.statements}
    links = {}
    for id, frameset in framesets.items():
        is_own = not frameset.copy_group and frameset.seed in ("", frameset.lemma)
        is_denied = (id, "no-counterpart") in said or (id, "not-in-sync") in said
        english = said.get((id, "link")) or (said.get((id, "model")) if is_own and not is_denied else None)
        if english in english_ids and id not in gold and english not in gold.values():
            links[id] = english
    return links


def write_hidden_copy(archive, gold, folder):
    """The source, without the links and notes of gold framesets and of rows that name a gold roleset."""
    (folder / "pb-argdefs.tsv").write_bytes(next(archive.files("pb-argdefs.tsv")).data)
    rows = [row.cells for row in table.rows(next(archive.files("pb-defs.tsv")), HIDDEN_COLUMNS)]
    english = set(gold.values())
    for row in rows:
        text = " ".join(row[column] for column in HIDDEN_COLUMNS).lower()
        # Also where the id is mistyped: lubricate,01 and model.gesture.01.
        named = {f"{verb}.{sense}" for verb, sense in re.findall(r"([a-z_-]+)[.,:](\d+)", text)}
        if f"{row['base']}.{row['number']}" in gold or named & english:
            row.update(dict.fromkeys(HIDDEN_COLUMNS, "NULL"))
    lines = ["\t".join(rows[0]), *("\t".join(row.values()) for row in rows)]
    (folder / "pb-defs.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


def report_first_answers(graph, gold):
    firsts = {id: next(iter(graph.translate(id, to="en")), None) for id in gold}
    answered = [(first.confidence, first.id == gold[id]) for id, first in firsts.items() if first]
    right = sum(is_right for _, is_right in answered)
    print(f"first answer, links hidden: {right}/{len(gold)} = {right / len(gold):.1%}", end=" ")
    print(f"(target {FIRST_ANSWER_TARGET:.0%}); {len(gold) - len(answered)} unanswered")
    for low, high in BANDS:
        if band := [is_right for confidence, is_right in answered if low <= confidence < high]:
            print(f"  confidence {low:.2f} to {min(high, 1):.2f}: {sum(band)}/{len(band)} agree")
    return right / len(gold) >= FIRST_ANSWER_TARGET


def report_coverage(graph, framesets):
    linked = sum(bool(graph.translate(frameset.id, to="en")) for frameset in framesets)
    share = linked / len(framesets)
    print(f"framesets with an English roleset: {linked}/{len(framesets)} = {share:.1%}", end=" ")
    print(f"(target {COVERAGE_TARGET:.0%})")
    return share >= COVERAGE_TARGET


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds sources/ and eval/")
    parser.add_argument("--gold", type=Path, help="default: eval/finnish.tsv")
    parser.add_argument(
        "--other-links", action="store_true", help="score the links that the gold file leaves out"
    )
    parser.add_argument("--graph", type=Path, help="an ordinary build, for coverage; default: build one")
    options = parser.parse_args()
    sources = options.shared / "sources"
    [archive] = archives(sources, ["finnish"], {})
    lexicon = ingest.read(archive)
    gold = read_gold(options.gold or options.shared / "eval" / "finnish.tsv")
    if options.other_links:
        english = ingest.read(archives(sources, ["propbank"], {})[0])
        gold = other_links(lexicon, gold, {roleset.id for roleset in english.rolesets})
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        places = {"sources": sources, "workspace": scratch / "workspace"}
        (copy := scratch / "finnish").mkdir()
        write_hidden_copy(archive, gold, copy)
        accurate = report_first_answers(
            lexgraph.build(scratch / "hidden", source={"finnish": copy}, **places), gold
        )
        whole = lexgraph.open(options.graph) if options.graph else lexgraph.build(scratch / "whole", **places)
        covering = report_coverage(whole, lexicon.rolesets)
    raise SystemExit(0 if accurate and covering else 1)


if __name__ == "__main__":
    main()
