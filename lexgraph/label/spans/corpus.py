"""The sentences that a span labeller learns from: the user's files, or the English Web Treebank."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lexgraph import data
from lexgraph.annotations.dependencies import why_not_universal
from lexgraph.annotations.formats import FORMATS, find_sources, read_annotations
from lexgraph.annotations.marks import UNFINISHED_COMMENT, mark_in
from lexgraph.annotations.records import Annotation
from lexgraph.annotations.words import WithoutWords, Words
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.errors import InputError
from lexgraph.label.candidates import MAX_SENTENCE_WORDS
from lexgraph.label.phrases import with_spans
from lexgraph.label.screening import UNFINISHED, UNMIGRATED, Screen, SentenceFacts
from lexgraph.sources import Pin, download

LABELS, TREEBANK = (Pin(name, **facts) for name, facts in data.table("web-treebank").items())
_LABELS_FOLDER, _TRAINING_SPLIT = "/data/google/ewt/", "en_ewt-ud-train.conllu"


def annotated_sentences(
    paths: Iterable[Path], words: Words | None, passed_over: list[str]
) -> list[Annotation]:
    """Every path must add predicates."""
    screen, sentences = Screen(passed_over, _facts), list[Annotation]()
    for path in paths:
        found, before = find_sources([path], has_words=True), screen.predicates
        files = [(source.file, source.format) for source in found.sources if FORMATS[source.format].write]
        if not files and not is_container(path):
            title = FORMATS[found.sources[0].format].title
            raise InputError(str(path), 0, f"is {title}; training needs words with PropBank's labels on them")
        passed_over += found.passed_over + [s.file.name for s in found.sources if not FORMATS[s.format].write]
        sentences += _read(files, words, screen, passed_over)
        if screen.predicates == before:
            raise InputError(
                str(path), 0, "no predicates to learn from; give words with rolesets and arguments"
            )
    return sentences


def web_treebank(folder: Path, passed_over: list[str]) -> list[Annotation]:
    """Its training split. PropBank has the labels, and Universal Dependencies the words."""
    download([LABELS, TREEBANK], folder, "Name files to train on, or try again")
    split = tuple(file for file in files_in(folder / TREEBANK.file) if file.name.endswith(_TRAINING_SPLIT))
    if not split:
        raise InputError(
            str(folder / TREEBANK.file), 0, f"holds no {_TRAINING_SPLIT}; delete it to download it again"
        )
    files = [
        f
        for f in files_in(folder / LABELS.file)
        if _LABELS_FOLDER in f.name and f.name.endswith(".gold_skel")
    ]
    labelled = [(file, "conll2012") for file in files]
    if sentences := list(_read(labelled, Words(split, ""), Screen(passed_over, _facts), passed_over)):
        return sentences
    raise InputError(
        str(folder / LABELS.file), 0, "holds none of the treebank's labels; delete it to download it again"
    )


def _read(
    files: Iterable[tuple[InputFile, str]],
    words: Words | None,
    screen: Screen[Annotation],
    passed_over: list[str],
) -> Iterator[Annotation]:
    unjoined = 0

    def on_error(error: InputError) -> None:
        nonlocal unjoined
        if not isinstance(error, WithoutWords):
            raise error
        unjoined += 1

    for file, format in files:
        for sentence in screen.passed(file, read_annotations(file, format, on_error, words)):
            if not sentence.has_words:
                raise InputError(file.name, sentence.line, "has no words; give its CoNLL-U with --words")
            if not all(filler.span for predicate in sentence.predicates for filler in predicate.fillers):
                if cause := why_not_universal(sentence.tree) if sentence.tree else "it has no tree":
                    raise InputError(
                        file.name, sentence.line, f"its arguments' spans cannot be told: {cause}"
                    )
                sentence = with_spans(sentence)
            yield sentence._replace(tree=None, source=None)
    if unjoined:
        passed_over.append(
            f"the sentences whose words are in another split, or differ from the labels' ({unjoined:,})"
        )


def _facts(sentence: Annotation) -> SentenceFacts:
    flaws = {
        UNMIGRATED: any(predicate.release for predicate in sentence.predicates),
        UNFINISHED: any(mark_in(line)[0] == UNFINISHED_COMMENT for line in sentence.comments),
        "have a predicate with no roleset": not all(predicate.roleset for predicate in sentence.predicates),
        f"are over {MAX_SENTENCE_WORDS:,} words long": len(sentence.words) > MAX_SENTENCE_WORDS,
    }
    flaw = next((flaw for flaw, is_there in flaws.items() if is_there), "")
    return SentenceFacts(
        sentence.line, len(sentence.predicates), sentence.release or sentence.usual_release, flaw
    )
