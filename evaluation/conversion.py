"""How much of the English Web Treebank `convert --to framenet` converts, and how much of that is right.

python -m evaluation.conversion    prints a sheet such as gold/converted-arguments.tsv was labelled from
"""

import random
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import lexgraph
from evaluation import data
from lexgraph.annotations.conllu import ROLESET_COLUMN
from lexgraph.annotations.dependencies import DependencyTree
from lexgraph.annotations.formats import read_annotations
from lexgraph.annotations.records import FORM
from lexgraph.archives import files_in
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.graph.lexicon_index import LexiconIndex

SEED, SIZE = 2005, 200
WRONG_FRAME = "wrong-frame"
_ROLESET = ROLESET_COLUMN["up-english"]


class Answer(NamedTuple):
    """For one numbered argument. The frame and element are empty where it was left."""

    sentence: str
    predicate: int
    argument: int
    frame: str
    element: str
    roleset: str
    is_verb: bool
    is_whole: bool  # and no reference or continuation


def development_set():
    """Universal PropBank's English one. The training set was in view while `convert` was made."""
    return next(
        f for f in files_in(data.file("corpora/up-b955f2a.zip")) if f.name.endswith("en_ewt-up-dev.conllu")
    )


def answers(graph, file, **options):
    """Read from the converted file itself, which lexgraph's own readers refuse."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "en_ewt-up.conllu")).write_bytes(file.read().data)
        text = graph.convert(path, to="framenet", **options).text
    rows = (line.split("\t") for line in text.splitlines() if line.partition("\t")[0].isdecimal())
    for annotation in read_annotations(file, "conllu"):
        words, id = [next(rows) for _ in annotation.words], annotation.tree.comment("sent_id")
        for column, predicate in enumerate(annotation.predicates, _ROLESET + 1):
            frame = words[predicate.word - 1][_ROLESET]
            for label, head, *_ in predicate.fillers:
                if label.is_numbered:
                    cell = words[head - 1][column].removeprefix(label.prefix).removesuffix(label.suffix)
                    names = "" if frame == predicate.roleset else frame, "" if "ARG" in cell else cell
                    yield Answer(
                        id,
                        predicate.word,
                        head,
                        *names,
                        predicate.roleset,
                        predicate.pos == "v",
                        not label.prefix,
                    )


def coverage(graph, file, **options):
    """Of the verbs' numbered arguments: `all`, those of a roleset that is `linked` to a frame, those of a
    predicate that got its frame (`framed`), and those that got an `element`."""
    resolver, counts = Resolver(LexiconIndex(graph)), Counter()
    for answer in answers(graph, file, **options):
        if answer.is_verb:
            key = resolver.resolve(Labelling(f"pb:{answer.roleset}", "3.1", "en", "", "v")).key
            is_linked = bool(resolver.lexicon.frames(key))
            counts.update(all=1, linked=is_linked, framed=bool(answer.frame), element=bool(answer.element))
            counts["copula"] += is_linked and key == "pb:be.01"
    return counts


def score(graph, **options):
    """Each labelled argument is `right`, in a `wrong frame`, of a `wrong element`, `left`, or in a frame
    that was `not judged`."""
    found = {answer[:3]: answer for answer in answers(graph, development_set(), **options)}
    counts = Counter()
    for row in data.gold("converted-arguments.tsv"):
        answer = found[row["sentence"], int(row["predicate"]), int(row["argument"])]
        if not answer.element:
            counts["left"] += 1
        elif answer.frame != row["frame"]:
            counts["not judged"] += 1
        elif row["element"] == WRONG_FRAME:
            counts["wrong frame"] += 1
        else:
            counts["right" if answer.element == row["element"] else "wrong element"] += 1
    return counts


def drawn(graph):
    converted = [answer for answer in answers(graph, development_set()) if answer.element and answer.is_whole]
    return sorted(random.Random(SEED).sample(converted, SIZE), key=lambda answer: (answer.frame, answer[:3]))


def sheet(graph):
    """It shows neither the element that was chosen nor the argument's number."""
    sentences = {each.tree.comment("sent_id"): each for each in read_annotations(development_set(), "conllu")}
    for name, group in groupby(enumerate(drawn(graph), 1), lambda item: item[1].frame):
        frame = graph.frame(name)
        yield f"\n{name}: {' '.join(frame.description.split())[:260]}"
        yield "  " + " ".join(element.name + "*" * element.is_core for element in frame.elements)
        for number, answer in group:
            annotation = sentences[answer.sentence]
            words = [word[FORM] for word in annotation.words]
            first, last = DependencyTree(annotation.tree).extent(
                answer.argument, answer.predicate, [answer.predicate]
            )
            words[answer.predicate - 1] = f"<<{words[answer.predicate - 1]}>>"
            words[first - 1] = "[[" + words[first - 1]
            words[last - 1] += "]]"
            yield f"  {number}. {' '.join(words)}"


if __name__ == "__main__":
    print("\n".join(sheet(lexgraph.open())))
