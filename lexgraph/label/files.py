"""The sentences that are learnt from, and the stream of those that are labelled."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lexgraph.annotations.conllu import (
    BLANK,
    DEPREL,
    FORM,
    HEAD,
    LEMMA,
    MISC,
    ROLESET_COLUMN,
    SENSE,
    UPOS,
    Proposition,
    Sentence,
    read_conllu,
)
from lexgraph.annotations.formats import OnError, format_of, stop
from lexgraph.annotations.relations import UNIVERSAL, universal
from lexgraph.annotations.releases import is_before
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.errors import InputError, LexgraphError
from lexgraph.label.labelling import label_sentences
from lexgraph.label.model import Model

MAX_SENTENCE_WORDS = 1000
MAX_TRAINING_PREDICATES = 500_000
_WORDS_AT_ONCE = 4000
_TAGS = "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_UNIVERSAL_TAGS = frozenset(_TAGS.split())


class StandardInput(InputFile):
    @property
    def name(self) -> str:
        return "standard input"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        yield sys.stdin.buffer


def training_sentences(paths: Iterable[Path], passed_over: list[str]) -> list[Sentence]:
    """Of a folder or a zip, the CoNLL-U files. Every path must add predicates, and all from one lexicon."""
    sentences: list[Sentence] = []
    first_of_lexicon: dict[bool, str] = {}
    predicates = 0
    for path in paths:
        before = predicates
        for file in _conllu_files(path, passed_over):
            unconverted = 0
            for sentence in _parsed(file, stop, propositions=True):
                if is_before(sentence.release, "3.1"):
                    cause = f"follows PropBank {sentence.release}; convert it with `lexgraph migrate` first"
                    raise InputError(file.name, sentence.line, cause)
                # Without just that predicate, the sentence would teach that its word is none.
                if sentence.unconverted:
                    unconverted += 1
                    continue
                sentences.append(sentence)
                predicates += len(sentence.propositions)
                if sentence.propositions:
                    first_of_lexicon.setdefault(sentence.layout == "finnish", file.name)
                if predicates > MAX_TRAINING_PREDICATES:
                    cause = f"over the limit of {MAX_TRAINING_PREDICATES:,} predicates; train on a part"
                    raise InputError(file.name, sentence.line, cause)
            if unconverted:
                passed_over.append(
                    f"the sentences of {file.name} that are not fully migrated ({unconverted:,})"
                )
        if predicates == before:
            cause = "no predicates to learn from; give CoNLL-U with a PropBank layer that is fully migrated"
            raise InputError(str(path), 0, cause)
    if len(first_of_lexicon) > 1:
        finnish, english = first_of_lexicon[True], first_of_lexicon[False]
        raise LexgraphError(
            f"{finnish} has Finnish framesets and {english} English rolesets: train a model on each"
        )
    return sentences


def _conllu_files(path: Path, passed_over: list[str]) -> list[InputFile]:
    files = []
    for file in files_in(path, passed_over):
        if format_of(file) == "conllu":
            files.append(file)
        else:
            passed_over.append(file.name)
    if not files and not is_container(path):
        raise InputError(str(path), 0, "not CoNLL-U: training needs dependency trees with a PropBank layer")
    return files


def label_file(
    model: Model, file: InputFile, keep_predicates: bool = False, on_error: OnError = stop
) -> Iterator[tuple[Sentence, list[Proposition]]]:
    """In order, a few thousand words at a time. What was read before a fatal fault is still given."""
    # A pipe cannot be read twice, so its sentences have to speak for themselves.
    if file.path.is_file() and file.size() and format_of(file) != "conllu":
        raise InputError(file.name, 0, "not CoNLL-U; run a Universal Dependencies parser on the text first")
    batch: list[Sentence] = []
    words = 0

    def finish() -> Iterator[tuple[Sentence, list[Proposition]]]:
        given = [predicate_words(sentence) for sentence in batch] if keep_predicates else None
        return zip(batch, label_sentences(model, batch, given), strict=True)

    try:
        for sentence in _parsed(file, on_error, propositions=False):
            batch.append(sentence)
            words += len(sentence.words)
            if words >= _WORDS_AT_ONCE:
                yield from finish()
                batch, words = [], 0
    except InputError:
        yield from finish()
        raise
    yield from finish()


def known_verbs(model: Model, sentence: Sentence) -> list[bool]:
    """Whether the model knows each verb's lemma. Where it knows few, the text is in another language."""
    rows = (row for row in sentence.words if row[UPOS] in ("VERB", "AUX"))
    lemmas = (row[FORM] if row[LEMMA] == "_" else row[LEMMA] for row in rows)
    return [lemma.lower().replace("#", "") in model.aliases for lemma in lemmas]


def predicate_words(sentence: Sentence) -> list[int]:
    """Where the predicates are marked, whatever the marks say."""
    rows = list(enumerate(sentence.words, 1))
    if sentence.layout == "finnish":
        return [word for word, row in rows if SENSE in row[MISC]]
    if sentence.layout == "up":
        return [word for word, row in rows if row[8] == "Y" or row[ROLESET_COLUMN["up"]] not in BLANK]
    at = sentence.columns.place("PRED") if sentence.columns else ROLESET_COLUMN["up-english"]
    if at is None:
        return []
    return [word for word, row in rows if "".join(row[at : at + 1]).strip() not in BLANK]


def _foreign_relations(sentence: Sentence) -> list[str]:
    """Other schemes hang phrases differently, so their arguments would be missed."""
    relations = {row[DEPREL] for row in sentence.words if row[HEAD] not in ("0", "_")}
    return sorted(relation[:20] for relation in relations if universal(relation) not in UNIVERSAL)


def _parsed(file: InputFile, on_error: OnError, propositions: bool) -> Iterator[Sentence]:
    for sentence in read_conllu(file, on_error, propositions):
        if len(sentence.words) > MAX_SENTENCE_WORDS:
            cause = f"sentence is over the limit of {MAX_SENTENCE_WORDS:,} words; split it"
        elif len(sentence.words) > 1 and all(row[HEAD] == "_" for row in sentence.words):
            cause = "sentence has no tree; run a dependency parser on it first"
        elif foreign := _foreign_relations(sentence):
            cause = (
                f"not relations of Universal Dependencies: {', '.join(foreign)}; use a parser that writes UD"
            )
        elif len(sentence.words) > 1 and _UNIVERSAL_TAGS.isdisjoint(row[UPOS] for row in sentence.words):
            cause = "sentence has no universal parts of speech, such as VERB, in its UPOS column"
        else:
            yield sentence
            continue
        on_error(InputError(file.name, sentence.line_of(1), cause))
