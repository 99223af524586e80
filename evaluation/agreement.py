"""How often a second, independent labelling bore out the curated labels."""

from collections import Counter, defaultdict
from pathlib import Path

import lexgraph
from evaluation.data import GOLD, rows

FIRST = Path(lexgraph.__file__).parent / "data" / "curated"
SECOND = GOLD / "second-labelling"
# Each table of links: what a link is called, and what a link between its roles is.
TABLES = {
    "frames": ("frame", "frameElement"),
    "classes": ("verbClass", "thematicRole"),
    "synsets": ("synset", ""),
    "translations": ("translation", "translation pair"),
}
YES = ("main", "yes")


def tree(target, table):
    """A subclass stands for its top class: `give-13.1-1` for `give-13.1`."""
    return "-".join(target.split("-")[:2]) if table == "classes" else target


def of_links(table):
    whole, part = TABLES[table]
    second = defaultdict(dict)
    for row in rows(SECOND / f"{table}.tsv"):
        second[row["roleset"]][tree(row["target"], table)] = row
    read = (
        {row["roleset"] for row in rows(SECOND / "rolesets.tsv")}
        if table in ("frames", "classes")
        else set(second)
    )
    for row in rows(FIRST / f"{table}.tsv"):
        if row["roleset"] in read and row["verdict"] in (*YES, "partly"):
            other = second[row["roleset"]].get(tree(row["target"], table), {"verdict": "no"})
            yield f"{whole} {row['verdict']}", other["verdict"] in YES
            if row["verdict"] in YES and other["verdict"] in YES:
                yield from ((part, pair in other["roles"].split()) for pair in row["roles"].split())


def of_pairs():
    """An argument pair counts as borne out only if the second labelling also relates the rolesets."""
    second = {(row["left"], row["right"]): row for row in rows(SECOND / "pairs.tsv")}
    for row in rows(FIRST / "pairs.tsv"):
        if other := second.get((row["left"], row["right"])):
            yield "related or not", (row["relation"] == "none") == (other["relation"] == "none")
            if "none" not in (row["relation"], other["relation"]):
                yield "relation", row["relation"] == other["relation"]
            kind = "sibling pair" if row["relation"] == "sibling" else "argument pair"
            yield from ((kind, pair in other["roles"].split()) for pair in row["roles"].split())


def of_subjects():
    second = {row["roleset"]: row["subject"] for row in rows(SECOND / "rolesets.tsv")}
    for row in rows(FIRST / "rolesets.tsv"):
        if row["roleset"] in second:
            yield "subject", row["subject"] == second[row["roleset"]]


def table():
    """The text of `agreement.tsv`."""
    counts = Counter([*(one for name in TABLES for one in of_links(name)), *of_pairs(), *of_subjects()])
    lines = [
        f"{kind}\t{counts[kind, True]}\t{counts[kind, True] + counts[kind, False]}\n"
        for kind in sorted({kind for kind, _ in counts})
    ]
    return "".join(["kind\tagreed\ttotal\n", *lines])
