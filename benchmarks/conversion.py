"""`convert`: how much it converts, how much of that is right, and how fast. Also the heads of bare spans.

python -m benchmarks.conversion [speed] [quality]
"""

import gc
import sys
import time
from collections import Counter

import lexgraph
from benchmarks.timing import report, run, run_parts
from evaluation import conversion, data
from lexgraph.annotations.formats import ReadingOptions, read_annotations
from lexgraph.annotations.instances import instances_of
from lexgraph.annotations.records import FORM, words_of
from lexgraph.archives import InputFile

PREDICATES_A_SECOND = 20_000
SHARE_TARGET = 0.9
TRAINING_SET = "corpora/en_ewt-train.conllu.gz"
COPIES = 10


def measure_speed(folder):
    """Each roleset is looked up once, so a longer file of the same rolesets goes faster."""
    graph, source, met = lexgraph.open(), InputFile(data.file(TRAINING_SET)), True
    gc.set_threshold(500_000)  # as the command does
    (long := folder / "en_ewt-up-long.conllu").write_bytes(source.read().data * COPIES)
    start = time.process_time()
    sum(len(line.split("\t")) for line in source.lines())
    floor = time.process_time() - start
    for to, path, copies in (
        *((to, source.path, 1) for to in ("framenet", "verbnet", "metaroles", "sell.01")),
        ("framenet", long, COPIES),
    ):
        start = time.process_time()
        result = graph.convert(path, folder / "converted", to=to, force=True)
        seconds, count = time.process_time() - start, result.converted + result.left + result.unrelated
        figure = f"{count / seconds:,.0f} a CPU second; {seconds / floor / copies:.0f}× splitting its lines"
        is_met = count / seconds >= PREDICATES_A_SECOND
        met &= report(f"{count:,} predicates --to {to}", figure, f"{PREDICATES_A_SECOND:,}", is_met)
    return met


def measure_quality(_folder):
    graph, source, met = lexgraph.open(), InputFile(data.file(TRAINING_SET)), True
    for name, options in (("by default", {}), ("--stated-only", {"stated_only": True})):
        counts, sample = conversion.coverage(graph, source, **options), conversion.score(graph, **options)
        judged = sample.total() - sample["left"] - sample["not judged"]
        for what, part, whole, has_target in (
            ("of verbs with a frame", counts["element"], counts["linked"], True),
            ("without be.01", counts["element"], counts["linked"] - counts["copula"], False),
            ("right in the sample", sample["right"], judged, True),
        ):
            target = f"{SHARE_TARGET:.0%}" if has_target and not options else ""
            figure = f"{part / whole:.1%} of {whole:,} arguments"
            met &= report(f"{name}: {what}", figure, target, not target or part / whole >= SHARE_TARGET)
        print(f"  {dict(sample)}")
    return met


def measure_heads(_folder):
    """The spans of CoNLL-2012 against the heads that Universal PropBank gives the same arguments."""
    gold = {}
    for annotation in read_annotations(conversion.development_set(), "conllu"):
        text = " ".join(word[FORM] for word in annotation.words)
        for predicate in annotation.predicates:
            gold |= {(text, predicate.word, str(f.label)): f.head for f in predicate.fillers}
    file, counts = InputFile(data.file("corpora/en_ewt-dev.gold_conll.gz")), Counter()
    for annotation in read_annotations(file, "conll2012"):
        bare = annotation._replace(words=words_of(word[FORM] for word in annotation.words))
        for name, given in (("tags", annotation), ("words alone", bare)):
            for instance in instances_of(file, given, ReadingOptions()):
                for argument in (argument for argument in instance.arguments if "-" in argument.span):
                    if head := gold.get((instance.text, instance.position, argument.role)):
                        counts.update({name: head == argument.head, (name,): 1})
                        counts["last word"] += name == "tags" and argument.span.endswith(f"-{head}")
    for name in ("tags", "words alone", "last word"):
        report(f"heads of multi-word spans, by {name}", f"{counts[name] / counts['tags',]:.1%}")
    return True


if __name__ == "__main__":
    parts = {"speed": [measure_speed], "quality": [measure_quality, measure_heads]}
    run(lambda: run_parts(parts, sys.argv[1:]))
