"""Corpora: `python -m benchmarks.corpora [quality] [reading] [scale]`.

quality  head finding on the English Web Treebank, and thematic fit against human ratings
reading  stand-off lines beside NLTK, and CoNLL-U beside the `conllu` package, in CPU time
scale    `corpus add`, a profile, events and sampling on synthetic Rollenwechsel-English
"""

import argparse
import gzip
import random
import resource
import statistics
import sys
import tempfile
import time
from collections import deque
from functools import partial
from itertools import accumulate

from lxml import etree

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, report_times, run, run_parts, seconds
from evaluation import data
from evaluation.fit import correlation
from evaluation.labelling import sentences_in
from lexgraph.annotations.conllu import read_conllu
from lexgraph.annotations.formats import ReadingOptions, find_sources
from lexgraph.annotations.heads import find_head, penn_letter
from lexgraph.annotations.records import FORM, XPOS
from lexgraph.annotations.standoff import read_standoff
from lexgraph.archives import InputFile, files_in
from lexgraph.corpus.adding import Task
from lexgraph.corpus.api import Corpora

HEAD_TARGET, FIT_TARGET, COVERAGE_TARGET = 0.90, 0.40, 0.95
READING_TARGET = 3
WHOLE_FILLERS = 704_000_000
SEGMENT_FILLERS = 200_000
TARGET_RATIO, TARGET_MB, TARGET_PROFILE_MS = 2.5, 1024, 200

VERBS = ["take", "make", "buy", "see", "give", "break", "cut", "sell", *(f"verb{n}" for n in range(5000))]
NOUNS = [f"noun{n}" for n in range(50_000)]
PREPOSITIONS = ["in", "on", "with", "from", "to", "for", "at"]
LATER_ROLES = ["A2", "A3", "AM-LOC", "AM-TMP", "AM-MNR", "AM-ADV"]


def subtree(heads, word, without):
    words = [word]
    for parent in words:
        words += [child for child, head in enumerate(heads, 1) if head == parent and child != without]
    return sorted(words)


def head_accuracy(sentences):
    """Each argument's span is its subtree without the predicate's, and the annotated word is its head."""
    right = []
    for sentence in sentences:
        tags = "".join(penn_letter(row[XPOS], row[FORM]) for row in sentence.words)
        for predicate, _, arguments, _, _ in sentence.propositions:
            for word, _ in arguments:
                span = [place - 1 for place in subtree(sentence.heads, word, predicate)]
                if len(span) > 1 and word != predicate:
                    right.append(find_head(tags, span, predicate - 1).word == word - 1)
    return sum(right) / len(right), len(right)


def heads(split, _folder):
    if split == "dev":
        sentences = sentences_in("up-b955f2a.zip", "en_ewt-up-dev.conllu")
    else:
        sentences = read_conllu(InputFile(data.file("corpora/en_ewt-train.conllu.gz")))
    share, count = head_accuracy(sentences)
    figure = f"{share:.1%} of {count:,} multi-word arguments"
    return report(f"Heads by part of speech, {split}", figure, f"{HEAD_TARGET:.0%}", share >= HEAD_TARGET)


def thematic_fit(workspace):
    graph, met = lexgraph.open(workspace=workspace), True
    for setting in ("lexicon alone", "with corpora"):
        if setting == "with corpora":
            corpora = data.file("corpora/en_ewt-train.conllu.gz").parent
            graph.corpora.add("all", corpora, data.source("framenet"))
        for name in ("pado", "ferretti_instrument"):
            rho, coverage = correlation(graph.fit, name)
            has_target = setting == "with corpora" and name == "pado"
            target = f"{FIT_TARGET:.2f} at {COVERAGE_TARGET:.0%}" if has_target else ""
            reached = not has_target or (rho >= FIT_TARGET and coverage >= COVERAGE_TARGET)
            met &= report(f"Fit, {name}, {setting}", f"Spearman {rho:.3f} at {coverage:.1%}", target, reached)
        for origin in ("written", "graded", "drawn"):
            rho, _ = correlation(graph.fit, "thematic-fit", origin=origin)
            report(f"Fit, model-labelled, {origin}, {setting}", f"Spearman {rho:.3f}")
    return met


def cpu_seconds(call):
    """The best of two."""
    times = []
    for _ in range(2):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def time_reading(name, unit, count, peer, read, path):
    theirs, ours = cpu_seconds(lambda: deque(peer(), 0)), cpu_seconds(lambda: deque(read(InputFile(path)), 0))
    figure = f"{count / ours:,.0f} {unit} a second, {theirs / ours:.1f}× the peer's {count / theirs:,.0f}"
    met = report(f"{name}: reading", figure, f"{READING_TARGET}×", theirs / ours >= READING_TARGET)
    with tempfile.TemporaryDirectory() as workspace:
        names = iter("abc")
        adding = cpu_seconds(lambda: Corpora(workspace).add(next(names), path, jobs=1))
    report(
        f"{name}: the whole of `corpus add`, one core",
        f"{count / adding:,.0f} a second, {theirs / adding:.1f}×",
    )
    return met


def standoff(scratch):
    import nltk
    from nltk.corpus.reader.propbank import PropbankCorpusReader

    # NLTK reads only PropBank 1.0's columns and pointers, so the release's lines are cut down to those.
    path = scratch / "release.prop"
    files = [
        f for f in files_in(data.file("corpora/propbank-release-4abade0.zip")) if "/ontonotes/" in f.name
    ]
    lines = [
        " ".join([*columns[:4], columns[5], "-----", *columns[7:]])
        for file in files
        for columns in (line.replace(";", ",").split() for line in file.lines())
        if sum(column.endswith("-rel") for column in columns) == 1
    ]
    path.write_text("\n".join(lines), "utf-8")

    def peer():
        nltk.data.path.append(str(scratch))
        return PropbankCorpusReader(str(scratch), path.name, [], path.name).instances()

    return time_reading("Stand-off", "lines", len(lines), peer, read_standoff, path)


def dependencies(scratch):
    import conllu

    path = scratch / "train.conllu"
    lines = list(InputFile(data.file("corpora/en_ewt-train.conllu.gz")).lines())
    path.write_text("\n".join(lines) + "\n", "utf-8")

    def peer():
        with path.open(encoding="utf-8") as file:
            yield from conllu.parse_incr(file)

    return time_reading(
        "CoNLL-U", "words", sum(line[:1].isdigit() for line in lines), peer, read_conllu, path
    )


def zipf(generator, words):
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        yield from generator.choices(words, cum_weights=weights, k=10_000)


def dep(role, tokens, start):
    tagged = [f"{word}/{tag}/{place}" for place, (word, tag) in enumerate(tokens, start)]
    text = " ".join(word for word, _ in tokens)
    attributes = f'algorithm="MALT" source="{" ".join(tagged)}" text="{text}" type="{role}"'
    return f"         <dep {attributes}>{tagged[-1].lower()}</dep>\n"


def predicate(generator, verb, nouns, fillers, start):
    governor = f"{verb}/VBD/{start + 2}"
    deps = [dep("A0", [("the", "DT"), (next(nouns), "NN")], start)]
    deps.append(f'         <dep source="{governor}" text="{verb}" type="V">{governor}</dep>\n')
    if fillers > 1:
        deps.append(dep("A1", [("a", "DT"), ("new", "JJ"), (next(nouns), "NN")], start + 3))
    for number, role in enumerate(generator.sample(LATER_ROLES, max(0, fillers - 2))):
        tokens = [(generator.choice(PREPOSITIONS), "IN"), ("the", "DT"), (next(nouns), "NN")]
        deps.append(dep(role, tokens, start + 6 + 3 * number))
    return (
        f"   <predicate>\n      <governor>{governor}</governor>\n"
        f"      <dependencies>\n{''.join(deps)}      </dependencies>\n   </predicate>\n"
    )


def write_synthetic(path, fillers, seed=0):
    """Rollenwechsel-English with exactly that many fillers, its words drawn by Zipf's law.

    As in the corpus, about 3.4 a predicate and 2.7 predicates a sentence.
    """
    generator = random.Random(seed)
    verbs, nouns = zipf(generator, VERBS), zipf(generator, NOUNS)
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<sentences>\n')
        sentence = 0
        while fillers:
            if sentence % 34 == 0:
                file.write(f'<text id="synthetic:{seed}:{sentence // 34}"/>\n')
            sentence += 1
            predicates = []
            for number in range(generator.choice((2, 3, 3))):
                if count := min(fillers, generator.choice((2, 3, 3, 4, 5))):
                    predicates.append(predicate(generator, next(verbs), nouns, count, 1 + 15 * number))
                    fillers -= count
            file.write(f"<s>\n{''.join(predicates)}</s>\n")
        file.write("</sentences>\n")


def bare_seconds(paths):
    start = time.process_time()
    for path in paths:
        with gzip.open(path) as stream:
            for _, element in etree.iterparse(stream):
                element.clear()
    return time.process_time() - start


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_segment(paths, workspace):
    """What each core or worker does, without the start of the command and the adding up of the counts."""
    folder = workspace / "corpus"
    (folder / "segments").mkdir(parents=True)
    ours, bare = [], []
    for source in find_sources(paths)[0]:
        bare.append(bare_seconds([source.file.path]))
        start = time.process_time()
        Task(folder, [source], ReadingOptions()).write()
        ours.append(time.process_time() - start)
    ratio = statistics.median(ours) / statistics.median(bare)
    figure = f"{SEGMENT_FILLERS / statistics.median(ours):,.0f} fillers a second, {ratio:.2f}× iterparse"
    return report("One synthetic segment, XML to Parquet", figure, f"{TARGET_RATIO}×", ratio <= TARGET_RATIO)


def streams(workspace):
    """Each reads the whole corpus, in a process of its own."""
    sampling = "import sys, lexgraph\nfor _ in lexgraph.open(workspace=sys.argv[1]).corpora.sample(): pass"
    commands = {
        "events of the commonest verb": [*LEXGRAPH, "events", "take.01", "--format", "csv", "--workspace"],
        "every instance in a random order": [sys.executable, "-c", sampling],
    }
    met = []
    for name, command in commands.items():
        wall, peak = process([*command, workspace])
        met.append(report(f"  {name}", f"{wall:.1f} s, {peak:.0f} MB", f"{TARGET_MB} MB", peak <= TARGET_MB))
    return all(met)


def time_adding(paths, workspace):
    fillers = len(paths) * SEGMENT_FILLERS
    name = f"{fillers / 1e6:g} million synthetic fillers"
    bare, start = bare_seconds(paths), children_seconds()
    wall, peak = process([*LEXGRAPH, "corpus", "add", "rw", *paths, "--jobs", 1, "--workspace", workspace])
    cpu = children_seconds() - start
    figure = f"{cpu:.1f} s of CPU, {cpu / bare:.2f}× iterparse's {bare:.1f} s; {wall:.1f} s"
    met = report(f"Add {name}", figure, f"{TARGET_RATIO}×", cpu / bare <= TARGET_RATIO)
    met &= report("  peak memory", f"{peak:.0f} MB", f"{TARGET_MB} MB", peak <= TARGET_MB)
    corpora = lexgraph.open(workspace=workspace).corpora
    first = seconds(corpora.profile, "take.01")
    times = [seconds(corpora.profile, "take.01") for _ in range(7)]
    met &= report_times("  profile of the commonest verb", times, TARGET_PROFILE_MS)
    command, _ = process([*LEXGRAPH, "corpus", "profile", "take.01", "--workspace", workspace])
    report("  the first profile; as a command", f"{first * 1000:.0f} ms; {command * 1000:.0f} ms")
    met &= streams(workspace)
    size = sum(path.stat().st_size for path in workspace.rglob("*.parquet"))
    scale = WHOLE_FILLERS / fillers
    report("  projected to 704 million", f"{cpu * scale / 3600:.1f} core-hours, {size * scale / 1e9:.0f} GB")
    return met


def scale(sizes, scratch):
    paths = [scratch / f"{n}.xml.gz" for n in range(max(sizes) * 10**6 // SEGMENT_FILLERS)]
    for seed, path in enumerate(paths):
        write_synthetic(path, SEGMENT_FILLERS, seed)
    met = [time_adding(paths[: size * 10**6 // SEGMENT_FILLERS], scratch / f"ws{size}") for size in sizes]
    return all([*met, one_segment(paths[:5], scratch / "one")])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--millions", type=int, nargs="+", default=[1, 10], help="the sizes for `scale`")
    parser.add_argument("parts", nargs="*", metavar="PART")
    options = parser.parse_args()
    parts = {
        "quality": [partial(heads, "dev"), partial(heads, "train"), thematic_fit],
        "reading": [standoff, dependencies],
        "scale": [partial(scale, options.millions)],
    }
    return run_parts(parts, options.parts)


if __name__ == "__main__":
    run(main)
