"""Annotation tasks: the Finnish dev split replayed, verbs found in plain text, and a step at full size.

python -m benchmarks.annotating [replay] [finding] [scale]
"""

import json
import sys
import time

from starlette.testclient import TestClient

import lexgraph
from benchmarks.timing import report, report_times, run, run_parts, seconds
from evaluation.annotating import finnish_dev, replay, write_unlabelled
from evaluation.labelling import sentences_in
from lexgraph.annotate.readings import Place
from lexgraph.annotate.task_file import TaskFile
from lexgraph.annotations.conllu import write_sentence
from lexgraph.annotations.records import FORM, UPOS, lemma_in
from lexgraph.checker import check
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

STEP_TARGET_MS, OCCURRENCES, TIMED = 100, 100_000, 200


def replayed(folder):
    graph, sentences = lexgraph.open(workspace=folder / "workspace"), finnish_dev()
    gold = folder / "gold.conllu"
    gold.write_text("".join(write_sentence(s, s.propositions, "finnish") for s in sentences), "utf-8")
    task = graph.tasks.new("dev", write_unlabelled(folder / "dev.conllu", sentences), "ann")
    counts = replay(task.annotator("ann"), sentences)
    report("the gold, replayed", ", ".join(f"{count:,} {what}" for what, count in counts.items()))
    made = task.export(folder / "export.conllu")
    score = graph.corpora.compare(gold, folder / "export.conllu").scores["conll2009"]
    figure = f"F1 {score.f1:.2%}, {score.correct:,} of {score.gold:,}; unfinished {made.unfinished}"
    met = report("export against the original", figure, "100%", score.f1 == 1)
    faults = [problem for problem in check(graph, folder / "export.conllu") if problem.severity != "note"]
    return met & report("faults that check finds", str(len(faults)), "0", not faults)


def finding(folder):
    """The treebanks' own words with nothing else, against their verbs' lemmas."""
    graph = lexgraph.open(workspace=folder / "workspace")
    english = sentences_in("up-b955f2a.zip", "en_ewt-up-dev.conllu")
    for language, sentences in (("en", english), ("fi", finnish_dev())):
        rows = (
            "".join(f"{n}\t{row[FORM]}" + "\t_" * 8 + "\n" for n, row in enumerate(each.words, 1))
            for each in sentences
        )
        (folder / "words.conllu").write_text("\n".join(rows) + "\n", "utf-8")
        ann = graph.tasks.new(language, folder / "words.conllu", "ann", language=language).annotator("ann")
        verbs = {
            Place(number, word): (lemma_in(row), row[FORM].lower())
            for number, each in enumerate(sentences, 1)
            for word, *_ in each.propositions
            if (row := each.words[word - 1])[UPOS] in ("VERB", "AUX")
        }
        found = sum(place in ann.lemmas for place in verbs)
        right = sum(ann.lemmas.get(place) == lemma for place, (lemma, _) in verbs.items())
        figure = f"{found / len(verbs):.1%} found, {right / len(verbs):.1%} with the lemma"
        report(f"{language}: of {len(verbs):,} verbal predicates", figure)
        report("  occurrences that are such predicates", f"{found / len(ann.lemmas):.1%}")
        uninflected = sum(lemma == form for lemma, form in verbs.values())
        report("  baseline: spelt as the lemma", f"{uninflected / len(verbs):.1%}")
    return True


def scale(folder):
    """Both annotators have finished all but the last copy of the text, and disagree on every tenth."""
    graph, sentences = lexgraph.open(workspace=folder / "workspace"), finnish_dev()
    verbs = sum(row[UPOS] in ("VERB", "AUX") for each in sentences for row in each.words)
    text = write_unlabelled(folder / "large.conllu", sentences * (OCCURRENCES // verbs + 2))
    report("annotate new", f"{seconds(graph.tasks.new, 'large', text, 'ann,ben'):.1f} s")
    task = TaskFile(folder / "workspace", "large")
    for name in task.settings.annotators:
        _fill(graph.tasks["large"].annotator(name), disagrees=name == "ben")
    met = True
    for root, author in (("annotate", "ann"), ("adjudicate", "adjudicated")):
        site = Site(
            None, folder / "workspace", editable=True, annotator="ann" if root == "annotate" else None
        )
        site.adjudicated = "" if site.annotator else "large"
        with TestClient(create_app(site), f"http://localhost/{root}/large") as client:
            met &= _steps(client, f"{task.id}/{author}", f"{root}, of {len(task.occurrences):,}")
    report("agreement", f"{seconds(graph.tasks['large'].agreement):.1f} s")
    report("annotate export", f"{seconds(graph.tasks['large'].export, folder / 'export.conllu'):.1f} s")
    return met


def _fill(work, disagrees):
    """Three steps an occurrence, written at once, as waiting for the disk each time would take minutes."""
    lines = []
    for number, place in enumerate(list(work.task.occurrences)[:OCCURRENCES]):
        reading = {"verdict": "auxiliary"}
        if key := next(iter(work.inventory.rolesets(work.lemmas[place])), ""):
            label = "ARGM-LOC" if disagrees and number % 10 == 0 else "ARGM-TMP"
            reading = {"verdict": "predicate", "roleset": key, "wording": work.inventory.wording(key)}
            reading["arguments"] = f"{label}:1"
        for step in range(3):
            stamp = {"id": f"{number}-{step}", "time": f"2020-01-01T00:00:00.{3 * number + step:06}+00:00"}
            owner = {"format": 1, "task": work.task.id, "by": work.author, "at": str(place)}
            lines.append(json.dumps(owner | reading | stamp | {"done": step == 2}) + "\n")
    work.file.path.parent.mkdir(exist_ok=True)
    work.file.path.write_text("".join(lines), "utf-8")


def _steps(client, by, name):
    """As the page asks: it saves, fetches the next occurrence, and then that one's rolesets."""
    start = time.perf_counter()
    shown = client.get("occurrence", params={"by": by}).json()
    cards = client.get("rolesets", params={"by": by, "lemma": shown["lemma"]}).json()["state"]
    report(f"{name}: opening", f"{time.perf_counter() - start:.1f} s")
    times = []
    for number in range(TIMED):
        start = time.perf_counter()
        reading = json.dumps({"verdict": "not-predicate", "done": True})
        form = {"id": f"timed-{number}", "at": shown["at"], "seen": shown["seen"], "reading": reading}
        client.post("step", params={"by": by}, data=form).raise_for_status()
        move = "pending" if number % 10 else "lemma"
        shown = client.get("occurrence", params={"by": by, "at": shown["at"], "move": move}).json()
        cards = client.get("rolesets", params={"by": by, "lemma": shown["lemma"], "has": cards}).json()[
            "state"
        ]
        times.append(time.perf_counter() - start)
    return report_times("  finishing one and showing the next", times, STEP_TARGET_MS)


if __name__ == "__main__":
    run(lambda: run_parts({"replay": [replayed], "finding": [finding], "scale": [scale]}, sys.argv[1:]))
