"""Another language's lexicon, linked to English: the Finnish PropBank in a build, or one that a user adds.

A stated link outranks a label, and a label the model. A build trains the models on its own lexicon, and keeps
them for the added ones.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from sys import intern
from typing import NamedTuple

from lexgraph.align import finnish
from lexgraph.align.candidates import Candidates, EnglishRolesets, Entry, Mention, resolve, wording
from lexgraph.align.counterparts import PairModel, Question, StatedPairs, stated_links
from lexgraph.align.curated import YES, Estimate, Labels, contradicted, curated, inferred
from lexgraph.align.english import English
from lexgraph.align.languages import in_english, sorted_by_language
from lexgraph.align.state import State
from lexgraph.align.translation_model import TranslationModel, restyled, thinned
from lexgraph.align.translations import Candidate, Translations
from lexgraph.ids import id_of, name_of, role_key, shown_id, shown_role, source_of, whole_of
from lexgraph.model import (
    AlignedLexicon,
    Finding,
    Lexicon,
    Link,
    LinkLabel,
    Relation,
    Role,
    Roleset,
    Statement,
)
from lexgraph.resolve.inventory import Inventory, numbered, words_of
from lexgraph.resolve.stated import resolve as resolve_stated

_STATED: dict[str, Relation] = {"link": "translation", "model": "modelledOn", "not-in-sync": "notInSyncWith"}

_Estimates = Mapping[str, list[tuple[Candidate, float]]]  # by frameset


class Translator(NamedTuple):
    """What a build keeps for added lexicons. If it has no lexicon to learn from, there is no model."""

    targets: EnglishRolesets
    model: TranslationModel | None = None
    sources: tuple[str, ...] = ()  # that the model rests on


def link(
    lexicon: Lexicon, inventory: Inventory, labels: Labels, alignment: AlignedLexicon
) -> tuple[AlignedLexicon, PairModel | None, Translator]:
    """The links of the framesets and their roles, with gaps and findings; and the models."""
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
    stated = {
        entry.frameset.key: pairs for entry in entries if (pairs := _stated_pairs(entry, entry.in_sync()))
    }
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
    lexicon: Lexicon, state: State, numbers_are_stated: bool
) -> tuple[list[Roleset], AlignedLexicon]:
    """Its rolesets, with their texts sorted by language, and all their links.

    In tables, a link says that the two rolesets number their roles alike. A frame file's says so only if the
    roles are copies.
    """
    translator, pair_model = state.translator, state.pair_model
    targets, english = translator.targets, English(translator.targets.vocabulary)
    wordnets = state.wordnets[lexicon.rolesets[0].language.partition("-")[0]]
    rolesets = sorted_by_language(lexicon.rolesets, targets, wordnets)
    framesets = list(map(in_english, rolesets))
    entries, out = resolve(framesets, lexicon.statements, targets.rolesets, targets.former)
    sources = tuple(sorted({*lexicon.versions, *translator.sources, *(["omw"] if wordnets else [])}))

    estimates: _Estimates = {}
    if translator.model and (unlinked := [entry for entry in entries if not entry.named("link")]):
        table = Translations(unlinked, targets, Candidates(targets, english, wordnets))
        estimates = translator.model.estimates(table) if table.rows else {}
    for entry in entries:
        out.links += [*_stated(entry), *_inferred(entry, {}, estimates, sources)]

    unpaired, role_links = [], _role_links(lexicon.statements)
    by_key = {entry.frameset.key: entry for entry in entries}
    for whole, frameset, other in _questions(out.links, framesets, targets):
        entry = by_key[frameset.key]
        mention = entry.in_sync().get(other.key)
        if mention and (named := role_links.get((frameset.key, mention.statement.object.id))):
            out.links += _named_pairs(frameset, mention, named, out.findings)
        elif mention and (numbers_are_stated or _are_copies(entry.pairs(mention), frameset)):
            out.links += stated_links(frameset, other, *_stated_pairs(entry, {other.key: mention}))
        else:
            unpaired.append((whole, frameset, other))
    if pair_model:
        out.links += chain.from_iterable(pair_model.counterparts(unpaired, sources))
        out.links += finnish.derived_links(framesets, out.links, english, pair_model)
    _add_classes_and_frames(out, lexicon, state)
    return rolesets, out


def _role_links(statements: Iterable[Statement]) -> dict[tuple[str, str], list[Statement]]:
    """Those between roles, by the roleset's key and the English id as it is written."""
    found = defaultdict(list)
    for statement in statements:
        if statement.subject.role and statement.object.lexicon == "pb":
            found[":".join(statement.subject[:2]), statement.object.id].append(statement)
    return found


def _named_pairs(
    frameset: Roleset, mention: Mention, statements: list[Statement], findings: list[Finding]
) -> Iterator[Link]:
    for source, subject, target, location, *_ in statements:
        role = role_key(frameset.key, subject.role)
        if label := mention.labels.get(target.role):
            other = role_key(mention.english.key, label)
            evidence = f"{shown_role(role)} is linked to {target.id} {target.role}. {mention.history}".strip()
            yield Link(role, "counterpart", other, "stated", mention.sources, evidence)
        else:
            message = f"{shown_role(role)} names {target.id} {target.role}, which is no role of it today"
            findings.append(Finding("argument-missing", source, location, role, message))


def _are_copies(pairs: Sequence[tuple[Role, Role]], frameset: Roleset) -> bool:
    copied = [own for own, theirs in pairs if wording(own.description) == wording(theirs.description) != ""]
    return set(numbered(frameset)) <= set(copied)


def _add_classes_and_frames(out: AlignedLexicon, lexicon: Lexicon, state: State) -> None:
    """Those that it states. They are mostly copied from English, and so fall where the English link does."""
    english: dict[str, list[str]] = defaultdict(list)
    for one in out.links:
        if one.relation in ("translation", "counterpart") and one.status == "accepted":
            english[one.subject].append(one.object)
    rolesets = state.translator.targets.rolesets
    verbs = {
        one.key: [w for key in english[one.key] for w in words_of(rolesets[key])] for one in lexicon.rolesets
    }
    inventory = Inventory(replace(state.targets, rolesets=lexicon.rolesets))
    found, _ = resolve_stated(inventory, lexicon.statements, verbs=verbs)
    fallen: dict[tuple[str, str], str] = {}
    for one in found.links:
        theirs = (
            j.link
            for key in english[one.subject]
            for j in state.links[whole_of(key)].unreviewed
            if j.link[:3] == (key, *one[1:3])
        )
        if refuted := next((link for link in theirs if link.status == "contradicted"), None):
            fallen[one[:3:2]] = (
                f"The same link of {id_of(refuted.subject)} is contradicted. {refuted.evidence}"
            )
    for one in found.links:
        why = fallen.get(one[:3:2]) or fallen.get((whole_of(one.subject), whole_of(one.object)))
        out.links.append(contradicted(one, why).link if why else one)
    out.gaps += found.gaps
    out.findings += found.findings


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
