"""Each look-up in Python and as a whole process, on random ids and on the largest, beside NLTK.

python -m benchmarks.lookups [--nltk NLTK_DATA] [--seed N]

NLTK_DATA holds corpora/propbank, verbnet3 and framenet_v17, as plain folders.
"""

import argparse
import os
import random
import statistics
import sys

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, report_times, run, seconds

NLTK_LOOKUP = """
import sys
from nltk.corpus import framenet, propbank, reader
from nltk.corpus.util import LazyCorpusLoader
verbnet = LazyCorpusLoader("verbnet3", reader.VerbnetCorpusReader, r"(?!\\.).*\\.xml")
verb = sys.argv[1]
print(propbank.rolesets(verb), verbnet.classids(verb), framenet.frames_by_lemma(rf"^{verb}\\.v$"))
"""
LARGEST = [
    *(("show", id) for id in ("other_cos-45.4", "Self_motion", "take.01")),
    *((command, "take") for command in ("search", "alternations", "valence")),
    ("translate", "take.01", "--to", "es"),
    ("compare", "other_cos-45.4", "run-51.3.2"),
    ("table", "middle"),
    ("events", "other_cos-45.4", "--examples"),
]


def labels(graph, pattern):
    return sorted(row[0] for row in graph.query(f"SELECT ?id {{ ?thing rdfs:label ?id ; {pattern} }}"))


def related_pairs(graph, rolesets, rng, count):
    """Random rolesets are nearly always unrelated, which is the quick case."""
    pairs = []
    while len(pairs) < count:
        left = rng.choice(rolesets)
        pairs += [(left, rng.choice(found.members).roleset.id) for found in graph.metaframes(left)[:1]]
    return pairs


def in_python(graph, rng):
    english, finnish = (
        labels(graph, f"a lg:Roleset ; lg:source source:{s}") for s in ("propbank", "finnish")
    )
    classes, frames = labels(graph, "a pmovn:VerbClass"), labels(graph, "a pmofn:Frame")
    words = [graph.roleset(id).lemma for id in rng.sample(english, 300)]
    calls = [
        (
            "g.roleset, with its roles",
            lambda id: [r.description for r in graph.roleset(id).roles],
            english,
            2,
        ),
        ("g.roleset, read whole", lambda id: graph.roleset(id).as_dict(), english, None),
        ("g.verb_class, read whole", lambda id: graph.verb_class(id).as_dict(), classes, None),
        ("g.frame, read whole", lambda id: graph.frame(id).as_dict(), frames, None),
        ("g.align, related", lambda pair: graph.align(*pair), related_pairs(graph, english, rng, 300), 2),
        ("g.align, random", lambda id: graph.align(id, rng.choice(english)), english, 2),
        ("g.search", lambda word: [hit.as_dict() for hit in graph.search(word)], words, 10),
        ("g.search, misspelt", lambda word: graph.search(word[:2] + "q" + word[2:]), words, 10),
        ("g.search, in Finnish", lambda id: graph.search(id.partition(".")[0], "fi"), finnish, 10),
        ("g.metaframes", lambda id: [table.rows for table in graph.metaframes(id)[:1]], english, None),
        ("g.translate", graph.translate, finnish, None),
        ("g.translate, by a wordnet", lambda id: graph.translate(id, "es"), english, None),
        ("g.alternations", graph.alternations, english, None),
        ("g.compare", lambda id: graph.compare(id, rng.choice(classes)).traits, classes, None),
        ("g.findings, of one id", lambda id: graph.findings(id=id), english, None),
    ]
    return [
        report_times(name, [seconds(call, item) for item in rng.sample(items, 300)], target)
        for name, call, items, target in calls
    ]


def as_processes(graph, rng, nltk):
    rolesets = labels(graph, 'a lg:Roleset ; lg:usedIn "PropBank 1.0" ; lg:verbClass []')
    ids = rng.sample(sorted({id for id in rolesets if id.endswith(".01") and id[:-3].isalpha()}), 7)
    peer = None
    if nltk:
        verbs = [id[:-3] for id in ids if os.access(f"{nltk}/corpora/propbank/frames/{id[:-3]}.xml", os.R_OK)]
        env = os.environ | {"NLTK_DATA": nltk}
        peer = statistics.median(process([sys.executable, "-c", NLTK_LOOKUP, v], env=env)[0] for v in verbs)
        report("NLTK: one verb in three lexicons", f"{peer:.2f} s")
    commands = {
        "show": [[id] for id in ids],
        "search": [[id[:-3]] for id in ids],
        "align": related_pairs(graph, ids, rng, 7),
        "metaframe": [[id] for id in ids],
        "translate": [[id] for id in ids],
        "query": [["align", "-p", f"left={id}", "-p", "right=sell.01"] for id in ids],
        "stats": [[]] * 3,
        "findings": [[]] * 3,
    }
    results = []
    for name, runs in commands.items():
        median = statistics.median(process([*LEXGRAPH, name, *arguments])[0] for arguments in runs)
        judged = peer and name in ("show", "search", "align")
        figure = f"{median:.3f} s" + (f", {peer / median:.1f}x faster than NLTK" if judged else "")
        results.append(
            report(f"lexgraph {name}", figure, "10x" if judged else "", not judged or peer >= 10 * median)
        )
    for command in LARGEST:
        report(
            f"lexgraph {' '.join(command)}",
            f"{min(process([*LEXGRAPH, *command])[0] for _ in range(3)):.3f} s",
        )
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nltk")
    parser.add_argument("--seed", type=int)
    options = parser.parse_args()
    graph, rng = lexgraph.open(), random.Random(options.seed)
    return all(in_python(graph, rng) + as_processes(graph, rng, options.nltk))


if __name__ == "__main__":
    run(main)
