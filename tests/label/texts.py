"""Small annotated texts.

A line is a sentence: words as `form/lemma/UPOS/head/relation[/FEATS]`, then after each `;` a proposition as
`word roleset word=label …`.
"""

from lexgraph.annotations.conllu import Proposition, Sentence, write_sentence
from lexgraph.ids import parse_label

ENGLISH = """
Ann/Ann/PROPN/2/nsubj bought/buy/VERB/0/root tea/tea/NOUN/2/obj from/from/ADP/5/case Bo/Bo/PROPN/2/obl
    ; 2 buy.01 1=ARG0 3=ARG1 5=ARG2
Bo/Bo/PROPN/2/nsubj sold/sell/VERB/0/root figs/fig/NOUN/2/obj to/to/ADP/5/case Cy/Cy/PROPN/2/obl
    ; 2 sell.01 1=ARG0 3=ARG1 5=ARG2
Cy/Cy/PROPN/4/nsubj did/do/AUX/4/aux not/not/PART/4/advmod sell/sell/VERB/0/root rice/rice/NOUN/4/obj
    ; 4 sell.01 1=ARG0 3=ARGM-NEG 5=ARG1
Rice/rice/NOUN/3/nsubj:pass was/be/AUX/3/aux:pass sold/sell/VERB/0/root today/today/NOUN/3/obl:tmod
    ; 3 sell.01 1=ARG1 4=ARGM-TMP
The/the/DET/2/det sale/sale/NOUN/0/root of/of/ADP/4/case tea/tea/NOUN/2/nmod ; 2 sell.01 4=ARG1
Di/Di/PROPN/2/nsubj looked/look/VERB/0/root up/up/ADP/2/compound:prt words/word/NOUN/2/obj
    ; 2 look_up.05 1=ARG0 4=ARG1
Di/Di/PROPN/2/nsubj looked/look/VERB/0/root at/at/ADP/4/case birds/bird/NOUN/2/obl ; 2 look.01 1=ARG0 4=ARG1
Ed/Ed/PROPN/2/nsubj made/make/VERB/0/root a/a/DET/4/det payment/payment/NOUN/2/obj
    ; 2 make.LV 4=ARGM-PRR ; 4 pay.01 1=ARG0 2=ARGM-LVB
Good/good/ADJ/2/amod morning/morning/NOUN/0/root
"""
# Universal Dependencies v1, as the Finnish PropBank has it.
FINNISH = """
Anu/Anu/PROPN/2/nsubj/Case=Nom myi/myydä/VERB/0/root teen/tee/NOUN/2/dobj/Case=Gen
    Ollille/Olli/PROPN/2/nmod/Case=All ; 2 myydä.1 1=ARG0 3=ARG1 4=ARG2
Olli/Olli/PROPN/2/nsubj/Case=Nom osti/ostaa/VERB/0/root kalan/kala/NOUN/2/dobj/Case=Gen
    Anulta/Anu/PROPN/2/nmod/Case=Abl ; 2 ostaa.1 1=ARG0 3=ARG1 4=ARG2
Anu/Anu/PROPN/2/nsubj/Case=Nom söi/syödä/VERB/0/root kalaa/kala/NOUN/2/dobj/Case=Par ja/ja/CONJ/3/cc
    leipää/leipä/NOUN/3/conj/Case=Par talossa/talo/NOUN/2/nmod/Case=Ine
    ; 2 syödä.1 1=ARG0 3=ARG1 5=ARG1 6=ARGM-LOC
"""


def sentences(text):
    for line in filter(str.strip, text.replace("\n    ", " ").splitlines()):
        words, *written = line.split(";")
        rows = [_row(number, *word.split("/")) for number, word in enumerate(words.split(), 1)]
        propositions = tuple(_proposition(*part.split()) for part in written)
        yield Sentence(1, [], rows, rows, [int(row[6]) for row in rows], "plain", propositions)


def _row(number, form, lemma, tag, head, relation, features="_"):
    return [str(number), form, lemma, tag, "_", features, head, relation, "_", "_"]


def _proposition(word, roleset, *arguments):
    pairs = (argument.split("=") for argument in arguments)
    return Proposition(int(word), roleset, tuple((int(at), parse_label(label)) for at, label in pairs))


def conllu(text, layout="plain"):
    return "".join(write_sentence(sentence, sentence.propositions, layout) for sentence in sentences(text))
