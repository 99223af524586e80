"""A task's result as a corpus file, through the writers that `convert` uses.

Unfinished occurrences get no labels. A comment names them, so that `train` does not learn that they are no
predicates. A sentence in which nothing is finished yet is left out.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lexgraph import places
from lexgraph.annotate.marking import with_heads, with_spans
from lexgraph.annotate.readings import PARTICLE, PREDICATE, Place, Reading
from lexgraph.annotate.task_file import TEXT, is_parsed
from lexgraph.annotate.work import Work
from lexgraph.annotations.formats import FORMATS
from lexgraph.annotations.marks import GUESSED_COMMENT, UNFINISHED_COMMENT, comment
from lexgraph.annotations.records import LEMMA, UPOS, Annotation, lemma_in
from lexgraph.annotations.writing import WRITTEN, described, layers_to_write, survey, write_annotations
from lexgraph.errors import LexgraphError
from lexgraph.files import check_output, output
from lexgraph.graph.links import Source
from lexgraph.ids import prefix_of, shown_id
from lexgraph.languages import covers
from lexgraph.listing import some

_COMMAND = "annotate export"


class Exported(NamedTuple):
    format: str
    sentences: int
    predicates: int
    occurrences: int  # of the task, or of the annotator
    unfinished: dict[str, int]  # by state
    not_predicates: int  # finished, but as auxiliaries and the like
    accepted_guesses: int  # of the predicates, those that are as they were guessed
    partial_sentences: int  # written with something unfinished in them
    omitted_sentences: int
    derived: str  # `heads` or `spans`, if the format needs the kind that was not marked
    left_out: list[str]  # what the format has no room for


def export(work: Work, path: Path, format: str, finished_only: bool, force: bool) -> Exported:
    format = format.strip().lower() or _format_of(path, work.task.settings.marking)
    if format not in WRITTEN:
        raise LexgraphError(f"{format!r} is no format that is written; those are {', '.join(WRITTEN)}")
    if path.resolve().is_relative_to(work.task.folder.parent.resolve()):
        raise LexgraphError(
            f"{places.TASKS_FOLDER}/ in the workspace holds the tasks: export to another folder"
        )
    if not force:
        check_output(path, _COMMAND)
    work.refresh()
    results = {place: work.result(place) for place in sorted(work.states)}
    unfinished = Counter(work.states[place] for place, result in results.items() if not result)
    _check_own_arguments(format, results)
    needs, marking = FORMATS[format].needs, work.task.settings.marking
    derived = next((kind for kind in ("heads", "spans") if kind in needs and kind != marking), "")
    builder = _Builder(work, results, derived, finished_only)
    found, counts = survey(builder.annotations()), builder.counts.copy()
    if not counts["predicates"]:
        what = "no sentence with a predicate" if finished_only else "no predicate"
        raise LexgraphError(f"{what} of {work.task.name} is finished yet: see `lexgraph annotate list`")
    # Nothing is lost, as the task keeps it all.
    layers = layers_to_write(str(work.task.folder / TEXT), format, found, spare=_spare(found.present))
    with output(path, command=_COMMAND, force=force) as file:
        file.writelines(text.encode() for text in write_annotations(builder.annotations(), format, layers))
    return Exported(
        format,
        counts["sentences"],
        counts["predicates"],
        len(results),
        {state: unfinished[state] for state in work.STATES if unfinished[state]},
        sum(result.verdict != PREDICATE for result in results.values() if result),
        counts["guesses"],
        counts["partial"],
        counts["omitted"],
        derived,
        list(dict.fromkeys(described(name) for name in sorted(_spare(found.present) - layers))),
    )


def _check_own_arguments(format: str, results: Mapping[Place, Reading | None]) -> None:
    """The writer would refuse them too, but by a line of the text, which leads to no occurrence."""
    holds = FORMATS[format].holds
    if holds is not None and "spans" in holds and "nesting" not in holds:
        own = [
            str(at)
            for at, one in results.items()
            if one and any(a.label != PARTICLE and a.extent == (at.word, at.word) for a in one.arguments)
        ]
        if own:
            raise LexgraphError(
                f"{FORMATS[format].title} cannot hold a predicate that is its own argument, as at "
                f"{some(own)}: change that, or export another format"
            )


def _spare(layers: Mapping[str, int]) -> set[str]:
    return layers.keys() - {"nesting", "crossing", "sharing"}


def _format_of(path: Path, marking: str) -> str:
    name = path.name.lower()
    if name.endswith((".gz", ".zip")):
        raise LexgraphError("the export is not compressed: give a name such as corpus.conllu")
    for format, entry in FORMATS.items():
        if name.endswith(entry.suffixes):
            return format
    return "bio-json" if name.endswith(".json") else "conllu" if marking == "heads" else "conllup"


class _Builder:
    def __init__(
        self, work: Work, results: Mapping[Place, Reading | None], derived: str, finished_only: bool
    ) -> None:
        self._work, self._derived, self._finished_only = work, derived, finished_only
        self._results: dict[int, dict[Place, Reading | None]] = defaultdict(dict)
        # What another annotator has is unfinished in this one's file.
        for place in sorted(results.keys() | work.task.occurrences.keys()):
            self._results[place.sentence][place] = results.get(place)
        keys = {result.roleset for result in results.values() if result}
        self._is_finnish = covers(work.task.settings.language, "fi") and "pb" not in map(prefix_of, keys)
        version = Source.of(work.graph.connection, "source:propbank").version
        self._release = version if work.inventory.is_english or "pb" in map(prefix_of, keys) else ""
        self.counts: Counter[str] = Counter()

    def annotations(self) -> Iterator[Annotation]:
        for sentence in self._work.task.text():
            results = self._results.get(sentence.number, {})
            unfinished = [place.word for place, result in results.items() if not result]
            readings = {place: one for place, one in results.items() if one and one.verdict == PREDICATE}
            if unfinished and (self._finished_only or not readings):
                self.counts["omitted"] += 1
                continue
            guessed = [at.word for at, one in readings.items() if self._work.task.is_as_guessed(at, one)]
            self.counts.update(
                sentences=1, predicates=len(readings), partial=bool(unfinished), guesses=len(guessed)
            )
            marks = {UNFINISHED_COMMENT: unfinished, GUESSED_COMMENT: guessed}
            comments = [
                *sentence.comments,
                *(comment(name, *words) for name, words in marks.items() if words),
            ]
            yield self._labelled(sentence._replace(comments=comments), readings)

    def _labelled(self, sentence: Annotation, readings: Mapping[Place, Reading]) -> Annotation:
        predicates = []
        for place, reading in readings.items():
            arguments, row = list(reading.arguments), sentence.tree.words[place.word - 1]
            if self._derived == "heads":
                arguments = with_heads(sentence, place.word, arguments)
            elif self._derived or any(each.span for each in arguments):
                arguments = with_spans(sentence, place.word, arguments)
                if not (self._derived or is_parsed(sentence)):
                    arguments = [each._replace(span=each.extent) for each in arguments]
            lemma = reading.lemma or self._work.lemmas[place]
            is_mended = reading.lemma and row[UPOS] in ("VERB", "AUX") and lemma != lemma_in(row)
            row[LEMMA] = lemma if is_mended or row[LEMMA] == "_" else row[LEMMA]
            # A draft is named by its id alone, as if it were in the lexicon already.
            lexicon = "fi" if self._is_finnish else "pb"
            predicate = reading._replace(arguments=tuple(arguments)).predicate(place.word)
            predicates.append(predicate._replace(roleset=shown_id(reading.roleset), lexicon=lexicon))
        if self._is_finnish:
            sentence = sentence._replace(layout="finnish", usual_release="unversioned")
        return sentence._replace(predicates=tuple(predicates), release=self._release)
