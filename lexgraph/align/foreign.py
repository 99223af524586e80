"""Another language's lexicon, linked to English: the Finnish PropBank in a build, or one that a user adds.

A stated link outranks a label, and a label the model. A build trains the models on its own lexicon, and keeps
them for the added ones.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, filterfalse
from sys import intern
from typing import NamedTuple, TypeVar

from lexgraph.align import finnish
from lexgraph.align.candidates import Candidates, EnglishRolesets, Entry, Mention, resolve, wording
from lexgraph.align.counterparts import PairModel, Question, StatedPairs, descriptions
from lexgraph.align.curated import YES, Estimate, Labels, curated, inferred
from lexgraph.align.english import English, tokens
from lexgraph.align.translation_model import TranslationModel, restyled, thinned
from lexgraph.align.translations import Candidate, Translations
from lexgraph.ids import id_of, name_of, shown_id, source_of
from lexgraph.model import (
    AlignedLexicon,
    Lexicon,
    Link,
    LinkLabel,
    Relation,
    Role,
    Roleset,
    Wordnet,
)
from lexgraph.resolve.inventory import Inventory, numbered

_STATED: dict[str, Relation] = {"link": "translation", "model": "modelledOn", "not-in-sync": "notInSyncWith"}
_WORD = re.compile(r"[^\W\d_]+")

_Estimates = Mapping[str, list[tuple[Candidate, float]]]  # by frameset


class Translator(NamedTuple):
    """What a build keeps for added lexicons. If it has no lexicon to learn from, there is no model."""

    targets: EnglishRolesets
    model: TranslationModel | None = None
    sources: tuple[str, ...] = ()  # that the model rests on


def link(
    lexicon: Lexicon, inventory: Inventory, labels: Labels, alignment: AlignedLexicon
) -> tuple[AlignedLexicon, PairModel | None, Translator]:
    """Only what is new: the links of the framesets and their roles, with gaps and findings. Then the models."""
    targets, english = EnglishRolesets.of(inventory, alignment), English.of(inventory)
    framesets = [roleset for roleset in lexicon.rolesets if roleset.language != "en"]
    if not framesets:
        return AlignedLexicon(), None, Translator(targets)
    source, labelled = source_of(framesets[0].key), labels.links_to("pb")
    statements = [statement for statement in lexicon.statements if statement.source == source]
    entries, out = resolve(framesets, statements, targets.rolesets, targets.former)
    wordnets = [wordnet for wordnet in lexicon.wordnets if wordnet.language == framesets[0].language]
    sources = tuple(sorted({source, *inventory.sources, *(["omw"] if wordnets else [])}))

    chosen = {entry.frameset.key: set(entry.chosen()) for entry in entries}
    table = Translations(entries, targets, Candidates(targets, english, wordnets))
    estimates = TranslationModel(table, labelled, chosen).estimates(table) if table.rows else {}
    for entry in entries:
        own = labelled.get(entry.frameset.key, {})
        out.links += _stated(entry)
        out.links += (_curated(label, labels) for label in _standing(entry, own))
        out.links += _inferred(entry, own, estimates, sources)

    questions = _questions(out.links, framesets, targets)
    stated = {entry.frameset.key: own for entry in entries if (own := _stated_pairs(entry, entry.in_sync()))}
    notes = {
        (entry.frameset.key, key): mention.statement.note
        for entry in entries
        for key, mention in entry.named("not-in-sync").items()
    }
    texts = (role.description for one in (*targets.rolesets.values(), *framesets) for role in one.roles)
    pair_model = PairModel(questions, stated, notes, labels, english, texts, sources)
    out.links += chain.from_iterable(pair_model.counterparts(questions))
    out.links += finnish.derived_links(framesets, out.links, english, pair_model)

    main = {key: {k for k, label in own.items() if label.verdict == "main"} for key, own in labelled.items()}
    chosen |= {key: own for key, own in main.items() if own}
    candidates = Candidates(targets, english, list(map(thinned, wordnets)))
    table = Translations(list(restyled(entries, chosen, targets)), targets, candidates)
    model = TranslationModel(table, labelled, chosen) if table.rows else None
    return out, pair_model, Translator(targets, model, sources)


def link_added(
    lexicon: Lexicon, translator: Translator, pair_model: PairModel | None, wordnets: Sequence[Wordnet]
) -> tuple[list[Roleset], AlignedLexicon]:
    """Its rolesets, with their texts sorted by language, and their links to English rolesets and roles."""
    targets, english = translator.targets, English(translator.targets.vocabulary)
    rolesets = sorted_by_language(lexicon.rolesets, targets, wordnets)
    framesets = list(map(_in_english, rolesets))
    entries, out = resolve(framesets, lexicon.statements, targets.rolesets, targets.former)
    sources = tuple(sorted({*lexicon.versions, *translator.sources, *(["omw"] if wordnets else [])}))

    estimates: _Estimates = {}
    if translator.model and (unlinked := [entry for entry in entries if not entry.named("link")]):
        table = Translations(unlinked, targets, Candidates(targets, english, wordnets))
        estimates = translator.model.estimates(table) if table.rows else {}
    for entry in entries:
        out.links += [*_stated(entry), *_inferred(entry, {}, estimates, sources)]
    return rolesets, out


def _stated(entry: Entry) -> Iterator[Link]:
    for kind, relation in _STATED.items():
        for target, mention in entry.named(kind).items():
            evidence = " ".join(filter(None, (mention.statement.note, mention.history)))
            versions = tuple(filter(None, [mention.statement.object.version]))
            yield Link(
                entry.frameset.key, relation, target, "stated", mention.sources, evidence, versions=versions
            )


def _standing(entry: Entry, labels: Mapping[str, LinkLabel]) -> Iterator[LinkLabel]:
    """Those that make a link, and one that the source does not state."""
    stated = entry.named("link")
    return (one for key, one in labels.items() if key not in stated and one.verdict not in ("unsure", "no"))


def _inferred(
    entry: Entry, labels: Mapping[str, LinkLabel], estimates: _Estimates, sources: tuple[str, ...]
) -> Iterator[Link]:
    key = entry.frameset.key
    judged = {
        *entry.named("link"),
        *(target for target, label in labels.items() if label.verdict != "unsure"),
    }
    for candidate, probability in estimates.get(key, ()):
        if candidate.english.key not in judged:
            found = Estimate(probability, " ".join(_reasons(candidate)))
            guess = inferred(key, "translation", candidate.english.key, found, "translation model", sources)
            # Whoever labelled the frameset was free to add this roleset, and did not.
            yield guess._replace(status="suggested") if labels else guess


def _questions(
    links: Sequence[Link], framesets: Sequence[Roleset], targets: EnglishRolesets
) -> list[Question]:
    """Each two rolesets whose roles are to be paired. A translation speaks for them before a model tag."""
    own, paired = {frameset.key: frameset for frameset in framesets}, defaultdict[str, dict[str, Link]](dict)
    for relation in ("modelledOn", "translation"):
        for one in links:
            if one.relation == relation and one.status == "accepted":
                paired[one.subject][one.object] = one
    return [(one, own[key], targets.rolesets[target]) for key in own for target, one in paired[key].items()]


def _curated(label: LinkLabel, labels: Labels) -> Link:
    what = {"main": "the best translation of", "yes": "a translation of"}.get(label.verdict, "only near to")
    evidence = f"A curated label says that {id_of(label.target)} is {what} {id_of(label.roleset)}."
    confidence = labels.confidence(f"translation {label.verdict}")
    if label.verdict == "main":  # it comes first, even where a second labelling bore out the others as often
        confidence = max(confidence, min(round(labels.confidence("translation yes") + 0.001, 3), 1))
    found = curated(label.roleset, "translation", label.target, evidence, confidence)
    return found if label.verdict in YES else found._replace(status="suggested")


def _reasons(candidate: Candidate) -> Iterator[str]:
    entry, english, namings, synsets, _ = candidate
    own = entry.frameset
    described = own.description or own.native_description
    yield f"{shown_id(own.key)} is described as “{described}”, and {english.id} as “{english.description}”."
    theirs = {wording(role.description) for role in english.roles}
    if copied := [role.label for role in numbered(own) if wording(role.description) in theirs - {""}]:
        yield f"It has the English wording of {', '.join(copied)}."
    if namings:
        yield f"The words “{namings[0].clause}” name it."
    for synset in synsets[:1]:
        yield f"The wordnet gives {own.lemma} for {', '.join(synset.lemmas)} ({id_of(synset.key)})."
    if english.key in entry.named("model"):
        yield "The model tag names it."
    if english.key in entry.named("not-in-sync"):
        yield "A note says that the two are not in sync."


def _stated_pairs(entry: Entry, mentions: Mapping[str, Mention]) -> list[StatedPairs]:
    return [
        StatedPairs(
            key,
            "linked to" if mention.statement.kind == "link" else "modelled on",
            tuple(
                (intern(name_of(a.key)), intern(name_of(b.key)), b.description)
                for a, b in entry.pairs(mention)
            ),
            mention.history,
            mention.sources,
        )
        for key, mention in mentions.items()
    ]


_Described = TypeVar("_Described", Roleset, Role)


def sorted_by_language(
    rolesets: Sequence[Roleset], targets: EnglishRolesets, wordnets: Sequence[Wordnet]
) -> list[Roleset]:
    """A frame file does not say which of its texts are English. One that is not becomes a native one too.

    A text is in the language that more of its words are known from. Where they do not tell, it is in the
    language of most texts of its kind.
    """
    texts = (text for one in targets.rolesets.values() for text in (one.lemma, *descriptions(one)))
    english = {*tokens(" ".join(texts)), *tokens(" ".join(one.gloss for one in targets.synsets.values()))}
    own = [lemma for wordnet in wordnets for _, lemma in wordnet.verbs]
    own += [text for one in rolesets for text in (one.lemma, *(example.text for example in one.examples))]
    native = set(_WORD.findall(" ".join(own).lower()))

    def lean(text: str) -> int:
        """Above 0 if it looks native."""
        words = _WORD.findall(text.lower())
        return sum((word in native or not word.isascii()) - (word in english) for word in words)

    def judge(texts: Iterable[str]) -> Callable[[str], bool]:
        leans = {text: lean(text) for text in texts}
        usual = sum((value > 0) - (value < 0) for value in leans.values())
        # An English word in a native text is often a cognate, and a native one in an English text a name.
        return lambda text: 2 * leans[text] + 3 * ((usual > 0) - (usual < 0)) > 0 and bool(text)

    def marked(one: _Described, is_native: Callable[[str], bool]) -> _Described:
        text = one.description or one.native_description
        if not one.description or (is_native(text) and not one.native_description):
            return one._replace(description=text, native_description=text)
        return one

    of_roleset = judge(one.description for one in rolesets)
    of_role = judge(role.description for one in rolesets for role in one.roles)
    of_note = judge(note for one in rolesets for note in one.notes)
    return [
        marked(one, of_roleset)._replace(
            roles=tuple(marked(role, of_role) for role in one.roles),
            notes=tuple(filterfalse(of_note, one.notes)),
            native_notes=(*one.native_notes, *filter(of_note, one.notes)),
        )
        for one in rolesets
    ]


def _in_english(roleset: Roleset) -> Roleset:
    """As the models read it: a description is English or empty."""

    def blanked(one: _Described) -> _Described:
        return one._replace(description="") if one.description == one.native_description else one

    return blanked(roleset)._replace(roles=tuple(map(blanked, roleset.roles)))
