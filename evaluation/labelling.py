"""The splits on which the role labeller is measured, and their Finnish trees in Universal Dependencies v2."""

from evaluation import data
from lexgraph.annotations.conllu import predicate_words, read_conllu
from lexgraph.annotations.records import DEPREL, DEPS, FEATS, HEAD, LEMMA, UPOS, XPOS
from lexgraph.archives import files_in
from lexgraph.label.trees.labelling import label_sentences

RARE = 5  # a roleset that training saw fewer times is rare
_RELATIONS = {
    "dobj": "obj",
    "auxpass": "aux:pass",
    "neg": "aux",
    "name": "flat:name",
    "foreign": "flat:foreign",
    "mwe": "fixed",
    "remnant": "orphan",
}


def sentences_in(archive, name):
    (file,) = (file for file in files_in(data.file(f"corpora/{archive}")) if file.name.endswith(name))
    return list(read_conllu(file))


def finnish_folds(count):
    """(training, test) sentences, with each document whole on one side."""
    documents = []
    for sentence in sentences_in("finnish-corpus-77a694a.zip", "fipb-ud-dev.conllu"):
        if sentence.comment("doc-name"):
            documents.append([])
        documents[-1].append(sentence)
    for fold in range(count):
        training = [s for n, document in enumerate(documents) if n % count != fold for s in document]
        yield training, [s for document in documents[fold::count] for s in document]


def labelled(model, sentences, given=True):
    """Each sentence, its predicted propositions, and the words of its rare predicates."""
    positions = [predicate_words(sentence) for sentence in sentences] if given else None
    seen = model.conventions.seen
    return [
        (sentence, found, {p.predicate for p in sentence.propositions if seen.get(p.roleset, 0) < RARE})
        for sentence, found in zip(sentences, label_sentences(model, sentences, positions), strict=True)
    ]


def as_v2(sentence):
    """A v1 tree, rewritten by rule as a v2 parser would give it, without DEPS and XPOS."""
    words = [row.copy() for row in sentence.words]
    heads = [0, *sentence.heads]
    rows = [None, *words]

    def children(head):
        return [word for word in range(1, len(rows)) if heads[word] == head]

    for word, row in enumerate(words, 1):
        head = heads[word]
        row[DEPREL] = _RELATIONS.get(row[DEPREL], row[DEPREL])
        row[FEATS] = row[FEATS].replace("Negative=", "Polarity=")
        row[DEPS] = row[XPOS] = "_"
        if row[UPOS] == "CONJ":
            row[UPOS] = "CCONJ"
        if row[DEPREL] in ("cop", "aux", "aux:pass"):
            row[UPOS] = "AUX"
        if row[DEPREL] == "nmod" and (
            rows[head][UPOS] in ("VERB", "ADJ", "ADV")
            or any(rows[other][DEPREL] == "cop" for other in children(head))
        ):
            row[DEPREL] = "obl"
    for word, row in enumerate(words, 1):
        if row[DEPREL] in ("cc", "punct") and heads[word] < word:
            later = [
                other for other in children(heads[word]) if other > word and rows[other][DEPREL] == "conj"
            ]
            heads[word] = later[0] if later else heads[word]
    for word, row in enumerate(words, 1):
        if row[LEMMA] == "olla" and row[UPOS] == "VERB":
            _demote_olla(word, children(word), rows, heads)
    for row, head in zip(words, heads[1:], strict=True):
        row[HEAD] = str(head)
    return sentence._replace(rows=words, words=words, heads=heads[1:])


def _demote_olla(verb, dependents, rows, heads):
    """In v2 the owner or the place heads the clause."""
    owners = [word for word in dependents if rows[word][DEPREL] == "nmod:own"]
    places = [word for word in dependents if rows[word][DEPREL] == "obl"]
    if not owners + places:
        return
    head = (owners or places[-1:])[0]
    for word in dependents:
        heads[word] = head
        if rows[word][DEPREL] in ("nsubj", "csubj"):
            rows[word][DEPREL] += ":cop"
    heads[head], rows[head][DEPREL] = heads[verb], rows[verb][DEPREL]
    heads[verb], rows[verb][DEPREL], rows[verb][UPOS] = head, "cop:own" if owners else "cop", "AUX"
