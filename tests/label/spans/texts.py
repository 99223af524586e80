"""Small texts with spans. A line is a sentence, and after each `;` is `word roleset first-last=label …`."""

from lexgraph.annotations.records import Annotation, Filler, Predicate, words_of
from lexgraph.annotations.writing import write_annotations
from lexgraph.ids import parse_label

CORPUS = """
Ann/NNP bought/VBD green/JJ tea/NN from/IN Bo/NNP ./. ; 2 buy.01 1-1=ARG0 3-4=ARG1 5-6=ARG2
Bo/NNP sold/VBD the/DT figs/NNS to/IN Cy/NNP ./. ; 2 sell.01 1-1=ARG0 3-4=ARG1 5-6=ARG2
Cy/NNP did/VBD n't/RB sell/VB rice/NN ./. ; 4 sell.01 1-1=ARG0 3-3=ARGM-NEG 5-5=ARG1
The/DT sale/NN of/IN tea/NN ./. ; 2 sell.01 3-4=ARG1
Di/NNP looked/VBD up/RP words/NNS ./. ; 2,3 look_up.05 1-1=ARG0 4-4=ARG1
Di/NNP looked/VBD at/IN birds/NNS ./. ; 2 look.01 1-1=ARG0 3-4=ARG1
Good/JJ morning/NN ./.
"""


def annotations(text):
    for number, line in enumerate(text.strip().splitlines()):
        words, *written = line.split(";")
        forms, tags = zip(*(word.split("/") for word in words.split()), strict=True)
        predicates = tuple(_predicate(*part.split()) for part in written)
        yield Annotation(words_of(forms, tags), predicates, document="shop", number=number)


def _predicate(words, roleset, *arguments):
    word, *parts = map(int, words.split(","))
    pairs = (argument.split("=") for argument in arguments)
    fillers = (Filler(parse_label(label), 0, tuple(map(int, span.split("-")))) for span, label in pairs)
    return Predicate(word, roleset, tuple(fillers), tuple(parts))


def conll2012(text):
    return "".join(write_annotations(annotations(text), "conll2012"))


def propositions(sentences):
    """What a labeller is to find, whichever format holds it."""
    return [
        [(p.word, p.parts, p.roleset, [(str(f.label), f.span) for f in p.fillers]) for p in each.predicates]
        for each in sentences
    ]


WORDS = [" ".join(word[1] for word in each.words) for each in annotations(CORPUS)]
TEXT = "\n\n".join(WORDS).replace(" .", ".").replace(" n't", "n't") + "\n"
