"""Lexical entries, which all the lexicons share, and the senses that tie them to what they evoke."""

from lexgraph.ontology.iris import under
from lexgraph.ontology.terms import DECOMP, LEXINFO, LG, LIME, ONTOLEX, PMO, RDFS, quoted, text
from lexgraph.ontology.writer import Writer

# FrameNet's names for the parts of speech that PropBank also has.
_PROPBANK_LETTER = {"a": "j", "adv": "r", "prep": "p"}
_LEXINFO = {"v": "verb", "n": "noun", "j": "adjective", "r": "adverb", "p": "preposition"}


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
    if len(words) > 1 and pos in ("v", "l"):
        out.add(entry, (DECOMP.subterm, _entry(out, words[0], "v", language)))
    return entry


def write_subterm(out: Writer, phrase: str, pos: str, verb: str, language: str) -> None:
    """Say which verb a multi-word entry is built on, where that is not simply its first word."""
    entry, subterm = _entry(out, phrase.replace("_", " "), pos, language), _entry(out, verb, "v", language)
    if entry != subterm:
        out.shared.add(entry, (DECOMP.subterm, subterm))
