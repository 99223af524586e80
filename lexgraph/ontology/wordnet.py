"""Wordnets as triples, as far as predicates need them: verb synsets, and irregular forms for search."""

from lexgraph.ids import id_of
from lexgraph.listing import some
from lexgraph.model import Finding, Lexicon, Location
from lexgraph.ontology.provenance import write_findings
from lexgraph.ontology.terms import DCT, GWN, LG, LIME, ONTOLEX, RDFS, SKOS, VOID, quoted, text
from lexgraph.ontology.writer import Parts

_MISSING_NAMED = 20
_POINTERS = {
    "hypernym": GWN.hypernym,
    "cause": GWN.causes,
    "entailment": GWN.entails,
    "antonym": GWN.antonym,
}


def write_wordnets(parts: Parts, lexicon: Lexicon) -> None:
    verbs = {synset.key: synset for synset in lexicon.synsets if synset.key.endswith("-v")}
    for synset in verbs.values():
        out = parts.source("wordnet")
        node = out.term(synset.key)
        out.node(
            node,
            (LG.Synset, ONTOLEX.LexicalConcept),
            (RDFS.label, quoted(id_of(synset.key))),
            (SKOS.definition, text(synset.gloss, "en")),
            (LG.source, out.term("source:wordnet")),
            (LG.headword, text(synset.lemmas[0].replace("_", " "))),
            (LG.topic, text(synset.topic)),
            *(
                (_POINTERS[name], out.term(target))
                for name, target in dict.fromkeys(synset.pointers)
                if name in _POINTERS and target in verbs
            ),
        )
        out.each(node, LG.word, (text(lemma.replace("_", " "), "en") for lemma in synset.lemmas))
        out.each(node, LG.senseKey, map(text, synset.sense_keys))
    for inflection in lexicon.inflections:
        out = parts.source("wordnet")
        node = out.term(f"wn:form/{inflection.form}")
        if out.is_new(node):
            out.node(node, (LG.IrregularForm,), (RDFS.label, quoted(inflection.form.replace("_", " "))))
        if out.is_new(node + inflection.lemma):
            out.add(node, (LG.formOf, quoted(inflection.lemma.replace("_", " "))))
    for wordnet in lexicon.wordnets:
        out = parts.writer("metadata", "omw")
        node = out.term(f"source:omw/{wordnet.project}-{wordnet.language}")
        out.add(out.term("source:omw"), (VOID.subset, node))
        out.node(
            node,
            (VOID.Dataset,),
            (DCT.title, text(wordnet.name)),
            (LIME.language, quoted(wordnet.language)),
            (DCT.rights, text(wordnet.licence)),
            (LG.address, text(wordnet.address)),
        )
        out = parts.writer("omw", "omw", "wordnet")
        for key, lemma in wordnet.verbs:
            word = text(lemma.replace("_", " "), wordnet.language.lower())
            if key in verbs and out.is_new(f"{key}{word}"):
                out.add(out.term(key), (LG.word, word))
        if missing := [f"{lemma} ({id_of(key)})" for key, lemma in wordnet.verbs if key not in verbs]:
            message = (
                f"{wordnet.name} ({wordnet.language}) has verbs whose synsets the build lacks, and they are "
                f"left out: {some(missing, _MISSING_NAMED)}"
            )
            write_findings(
                parts, [Finding("synset-missing", "omw", Location(wordnet.project, 0), "", message)]
            )
