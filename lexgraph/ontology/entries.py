"""Lexical entries, which all the lexicons share, and the senses that tie them to what they evoke."""

import re

from lexgraph.ontology.iris import under
from lexgraph.ontology.terms import DECOMP, LEXINFO, LG, LIME, ONTOLEX, PMO, RDFS, quoted, text
from lexgraph.ontology.writer import Writer
from lexgraph.text import closed_spelling

# FrameNet's names for the parts of speech that PropBank also has.
_PROPBANK_LETTER = {"a": "j", "adv": "r", "prep": "p"}
_LEXINFO = {"v": "verb", "n": "noun", "j": "adjective", "r": "adverb", "p": "preposition"}
_VERBAL = ("v", "l", "m")  # verbs, light verbs and idioms
# VerbNet writes some phrasal verbs as `give-up`. A compound such as `pan-fry` is none.
_HYPHENATED_PHRASAL = re.compile(r"(\w+)-(?:away|back|down|in|off|on|out|over|through|up)")


def write_sense(out: Writer, sense: str, concept: str, lemma: str, pos: str, language: str = "en") -> None:
    """What an alias, a class member and a lexical unit have in common."""
    lemma, pos = lemma.replace("_", " "), _PROPBANK_LETTER.get(pos, pos)
    entry = _entry(out, lemma, pos, language)
    out.add(
        sense,
        (PMO.evokingEntry, entry),
        (PMO.evokedConcept, concept),
        (LG.lemma, text(lemma)),
        (LG.partOfSpeech, text(pos)),
        (LG.closedSpelling, text(closed_spelling(lemma)) if pos in _VERBAL and language == "en" else None),
    )
    out.findable(sense, lemma)
    if out.is_new(entry + concept):
        out.add(entry, (ONTOLEX.evokes, concept))


def _entry(out: Writer, lemma: str, pos: str, language: str) -> str:
    entry = out.term(f"entry:{language}/{lemma.replace(' ', '_')}-{pos}")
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
        out.add(entry, (DECOMP.subterm, _entry(out, phrasal[1] if phrasal else words[0], "v", language)))
    return entry


def write_subterm(out: Writer, phrase: str, pos: str, verb: str, language: str) -> None:
    """Say which verb a multi-word entry is built on, where that is not simply its first word."""
    entry, subterm = _entry(out, phrase.replace("_", " "), pos, language), _entry(out, verb, "v", language)
    if entry != subterm:
        out.shared.add(entry, (DECOMP.subterm, subterm))
