"""Replaying a corpus's own labels as an annotator's steps."""

from collections import Counter

from evaluation.labelling import sentences_in
from lexgraph import LexgraphError
from lexgraph.annotate.readings import Place
from lexgraph.annotations.conllu import write_sentence


def finnish_dev():
    return sentences_in("finnish-corpus-77a694a.zip", "fipb-ud-dev.conllu")


def write_unlabelled(path, sentences):
    path.write_text("".join(write_sentence(each, (), "plain") for each in sentences), "utf-8")
    return path


def replay(annotator, sentences):
    """What the lexicon does not allow is marked unsure, as an annotator would have to."""
    counts = Counter()
    for number, sentence in enumerate(sentences, 1):
        for word, roleset, arguments, *_ in sentence.propositions:
            place = Place(number, word)
            counts["listed" if place in annotator.states else "added"] += 1
            try:
                annotator.label(place, f"fi:{roleset}", [(str(label), head) for head, label in arguments])
            except LexgraphError as error:
                annotator.label(place, unsure=True, note=str(error))
                counts["refused"] += 1
    for place in annotator.chosen(states=annotator.PENDING):
        annotator.label(place, verdict="not-predicate")
        counts["no predicates"] += 1
    return counts
