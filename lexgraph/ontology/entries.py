"""The words of the lexicons as triples: entries and their senses, example sentences, and verb synsets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from lexgraph import data
from lexgraph.ids import id_of
from lexgraph.listing import some
from lexgraph.model import Example, Finding, Lexicon, Location, Span
from lexgraph.ontology.provenance import write_findings
from lexgraph.ontology.terms import (
    DCT,
    DECOMP,
    GWN,
    LEXINFO,
    LG,
    LIME,
    NIF,
    ONTOLEX,
    PMO,
    RDFS,
    SKOS,
    VOID,
    integer,
    quoted,
    text,
    under,
)
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.text import closed_spelling, search_key

# FrameNet's names for the parts of speech that PropBank also has.
_PROPBANK_LETTER = {"a": "j", "adv": "r", "prep": "p"}
_LEXINFO = {"v": "verb", "n": "noun", "j": "adjective", "r": "adverb", "p": "preposition"}
VERBAL = ("v", "l", "m")  # verbs, light verbs and idioms
# VerbNet writes some phrasal verbs as `give-up`. A compound such as `pan-fry` is none.
_HYPHENATED_PHRASAL = re.compile(r"(\w+)-(?:away|back|down|in|off|on|out|over|through|up)")


def write_sense(out: Writer, sense: str, concept: str, lemma: str, pos: str, language: str = "en") -> None:
    """What an alias, a class member and a lexical unit have in common."""
    lemma, pos = lemma.replace("_", " "), _PROPBANK_LETTER.get(pos, pos)
    entry = write_entry(out, lemma, pos, language)
    out.add(
        sense,
        (PMO.evokingEntry, entry),
        (PMO.evokedConcept, concept),
        (LG.lemma, text(lemma)),
        (LG.partOfSpeech, text(pos)),
        (LG.closedSpelling, text(closed_spelling(lemma)) if pos in VERBAL and language == "en" else None),
    )
    out.findable(sense, lemma)
    if out.is_new(entry + concept):
        out.add(entry, (ONTOLEX.evokes, concept))


def entry_key(lemma: str, pos: str, language: str) -> str:
    return f"entry:{language}/{lemma.replace(' ', '_')}-{pos}"


def write_entry(out: Writer, lemma: str, pos: str, language: str) -> str:
    entry = out.term(entry_key(lemma, pos, language))
    out = out.shared
    if not out.is_new(entry):
        return entry
    form, words = under(entry, "form"), lemma.split()
    out.node(
        entry,
        (ONTOLEX.LexicalEntry, ONTOLEX.MultiWordExpression if len(words) > 1 else ONTOLEX.Word),
        (RDFS.label, quoted(lemma)),
        (LIME.language, quoted(language)),
        (LEXINFO.partOfSpeech, LEXINFO[_LEXINFO[pos]] if pos in _LEXINFO else None),
        (ONTOLEX.canonicalForm, form),
    )
    out.node(form, (ONTOLEX.Form,), (ONTOLEX.writtenRep, text(lemma, language)))
    phrasal = _HYPHENATED_PHRASAL.fullmatch(lemma)
    if (phrasal or len(words) > 1) and pos in ("v", "l"):
        out.add(entry, (DECOMP.subterm, write_entry(out, phrasal[1] if phrasal else words[0], "v", language)))
    return entry


def write_subterm(out: Writer, phrase: str, pos: str, verb: str, language: str) -> None:
    """Say which verb a multi-word entry is built on, where that is not simply its first word."""
    entry, subterm = (
        write_entry(out, phrase.replace("_", " "), pos, language),
        write_entry(out, verb, "v", language),
    )
    if entry != subterm:
        out.shared.add(entry, (DECOMP.subterm, subterm))


def write_examples(out: Writer, owner: str, examples: Iterable[Example], roles: Mapping[str, str]) -> None:
    """`roles` gives the term that each span label stands for."""
    for number, example in enumerate(examples, 1):
        node = under(owner, f"example/{number}")
        words = example.text.split()
        sentence = " ".join(words)
        out.add(owner, (LG.example, node))
        out.node(
            node,
            (PMO.Example, NIF.Context),
            (NIF.isString, quoted(sentence)),
            (RDFS.label, text(example.name)),
            (LG.citation, text(example.source)),
            *((LG[f"{notation}Graph"], text(graph)) for notation, graph in dict.fromkeys(example.graphs)),
        )
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        for position, span in enumerate(example.spans, 1):
            markable, tokens = under(node, str(position)), span.tokens
            out.node(
                markable,
                (PMO.Markable,),
                (NIF.referenceContext, node),
                (RDFS.label, text(span.label)),
                (NIF.annotation, _annotation(out, roles[span.label]) if span.label in roles else None),
            )
            if tokens and max(tokens) < len(words):
                _write_place(out, markable, span, sentence, starts)
            else:
                out.add(markable, (NIF.anchorOf, text(span.text)))


def _write_place(out: Writer, markable: str, span: Span, sentence: str, starts: Sequence[int]) -> None:
    """NIF's anchor is the text at the offsets, which need not be how the source spells the span."""
    first, last = min(span.tokens), max(span.tokens)
    begin, end, has_gaps = starts[first], starts[last + 1] - 1, last - first >= len(span.tokens)
    if span.text and not has_gaps and (found := sentence.find(span.text, begin, end)) >= 0:
        begin, end = found, found + len(span.text)  # without the punctuation that clings to its words
    anchor = sentence[begin:end]
    out.add(
        markable,
        (NIF.anchorOf, quoted(anchor)),
        (NIF.beginIndex, integer(begin)),
        (NIF.endIndex, integer(end)),
        (LG.spanText, text(span.text) if span.text != anchor else None),
        (LG.tokens, quoted(" ".join(map(str, span.tokens))) if has_gaps else None),
    )


def _annotation(out: Writer, role: str) -> str:
    # PreMOn's queries reach a span's role through an annotation. One for each role serves all its spans.
    annotation = under(role, "annotation")
    if out.is_new(annotation):
        out.node(annotation, (NIF.Annotation,), (PMO.valueObj, role))
    return annotation


_MISSING_NAMED = 20
_POINTERS = {
    "hypernym": GWN.hypernym,
    "cause": GWN.causes,
    "entailment": GWN.entails,
    "antonym": GWN.antonym,
}


def _verb_frame(out: Writer, number: int, lemma: str) -> str:
    node = out.term(f"wn:frame/{number}/{lemma}" if lemma else f"wn:frame/{number}")
    if out.is_new(node):
        out.node(
            node,
            (LG.VerbFrame,),
            (RDFS.label, quoted(data.table("wordnet-frames")["frames"][str(number)][0])),
            (LG.position, integer(number)),
            (LG.onlyFor, text(lemma.replace("_", " "))),
        )
    return node


def write_wordnets(parts: Parts, lexicon: Lexicon) -> None:
    """As much as predicates need: verb synsets, and irregular forms for search."""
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
        out.each(node, LG.verbFrame, [_verb_frame(out, *frame) for frame in synset.frames])
    for inflection in lexicon.inflections:
        out = parts.source("wordnet")
        node = out.term(f"wn:form/{inflection.form}")
        if out.is_new(node):
            out.node(node, (LG.IrregularForm,), (RDFS.label, quoted(inflection.form.replace("_", " "))))
        if out.is_new(node + inflection.lemma):
            out.add(node, (LG.formOf, quoted(inflection.lemma.replace("_", " "))))
    spellings: dict[str, list[str]] = {}
    for wordnet in lexicon.wordnets:
        out = parts.writer("metadata", "omw")
        node = out.term(f"source:omw/{wordnet.project}-{wordnet.language}")
        out.add(out.term("source:omw"), (VOID.subset, node))
        out.node(
            node,
            (VOID.Dataset,),
            (DCT.title, text(wordnet.name)),
            (LG.language, quoted(wordnet.language)),
            (DCT.rights, text(wordnet.licence)),
            (LG.address, text(wordnet.address)),
        )
        out = parts.writer("omw", "omw", "wordnet")
        for key, lemma in wordnet.verbs:
            word = text(lemma.replace("_", " "), wordnet.language.lower())
            if key in verbs and out.is_new(f"{key}{word}"):
                out.add(out.term(key), (LG.word, word))
                spellings.setdefault(key, []).append(lemma)
        if missing := [f"{lemma} ({id_of(key)})" for key, lemma in wordnet.verbs if key not in verbs]:
            message = (
                f"{wordnet.name} ({wordnet.language}) has verbs whose synsets the build lacks, and they are "
                f"left out: {some(missing, _MISSING_NAMED)}"
            )
            write_findings(
                parts, [Finding("synset-missing", "omw", Location(wordnet.project, 0), "", message)]
            )
    english = {lemma.lower() for synset in lexicon.synsets for lemma in synset.lemmas} if spellings else set()
    for key, lemmas in spellings.items():
        out = parts.writer("omw", "omw", "wordnet")
        out.findable_unaccented(out.term(key), *lemmas)
        # So that an English word needs one look-up, and not one for each language. Some wordnets keep the
        # English word where they lack one of their own.
        alike = english.intersection(lemma.lower().replace(" ", "_") for lemma in lemmas)
        alike -= {lemma.lower() for lemma in verbs[key].lemmas}
        out.each(out.term(key), LG.homograph, (text(search_key(word)) for word in sorted(alike)))
