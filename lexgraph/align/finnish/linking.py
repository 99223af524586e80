"""The stages, in order: stated links, translations, derivations, role pairs.

A stated link outranks a label, and a label the model. Only the derivations are particular to Finnish.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from sys import intern

import numpy as np

from lexgraph.align.counterparts import (
    PairModel,
    Question,
    StatedPairs,
    inferred_pair,
    likeliest,
    participants,
    subject_of,
)
from lexgraph.align.curated import YES, Labels
from lexgraph.align.english import English, vocabulary_of
from lexgraph.align.finnish.candidates import Candidates
from lexgraph.align.finnish.derivations import Reading, derivations
from lexgraph.align.finnish.stated import Entry, resolve
from lexgraph.align.finnish.translations import Candidate, Translations
from lexgraph.align.learning import Floats
from lexgraph.align.verdicts import Estimate, curated, inferred
from lexgraph.ids import SOURCE_OF, id_of, name_of, prefix_of
from lexgraph.model import Alignment, Lexicon, Link, LinkLabel, Relation
from lexgraph.resolve.inventory import Inventory, numbered

_STATED: dict[str, Relation] = {"link": "translation", "model": "modelledOn", "not-in-sync": "notInSyncWith"}


def link(
    lexicon: Lexicon, inventory: Inventory, labels: Labels, alignment: Alignment, prefix: str = "fi"
) -> tuple[Alignment, PairModel | None]:
    """Only what is new: the links of one lexicon's framesets and their roles, with gaps and findings.

    With them comes the model that paired the roles, unless the build lacks that lexicon.
    """
    framesets = [roleset for roleset in lexicon.rolesets if prefix_of(roleset.key) == prefix]
    if not framesets:
        return Alignment(), None
    statements = [statement for statement in lexicon.statements if statement.source == SOURCE_OF[prefix]]
    entries, out = resolve(framesets, statements, inventory.rolesets, alignment.former_rolesets)
    english, labelled = English(vocabulary_of(inventory)), labels.links_to("pb")
    wordnets = [wordnet for wordnet in lexicon.wordnets if wordnet.language == framesets[0].language]
    candidates = Candidates(inventory, english, wordnets)
    estimates = Translations(entries, inventory, english, candidates, alignment).estimates(labelled)
    sources = tuple(sorted({SOURCE_OF[prefix], *inventory.sources, *(["omw"] if wordnets else [])}))
    reviewed: dict[str, list[Link]] = defaultdict(list)
    for one in alignment.links:
        if one.origin == "reviewed" and one.object in inventory.rolesets:
            reviewed[one.subject].append(one)

    questions: list[Question] = []
    translations: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        key = entry.frameset.key
        links = _links(entry, labelled.get(key, {}), labels, estimates[key], sources)
        out.links += links
        for one in _to_be_paired(links + reviewed[key]):
            questions.append((one, entry.frameset, inventory.rolesets[one.object]))
            if one.relation == "translation":
                translations[key].add(one.object)
    stated = {entry.frameset.key: own for entry in entries if (own := _stated_pairs(entry))}
    notes = {
        (entry.frameset.key, key): mention.statement.note
        for entry in entries
        for key, mention in entry.named("not-in-sync").items()
    }
    texts = {
        role.description: None for one in (*inventory.rolesets.values(), *framesets) for role in one.roles
    }
    model = PairModel(questions, stated, notes, labels, english, texts, sources)
    out.links += chain.from_iterable(model.counterparts(questions))
    if framesets[0].language == "fi":
        derived = list(derivations(framesets, translations, english))
        tables = model.probabilities([(reading.subject, reading.object) for _, reading in derived])
        for (one, reading), probabilities in zip(derived, tables, strict=True):
            out.links += [one, *_derived_pairs(one, reading, probabilities)]
    return out, model


def _links(
    entry: Entry,
    own: Mapping[str, LinkLabel],
    labels: Labels,
    estimates: list[tuple[Candidate, float]],
    sources: tuple[str, ...],
) -> list[Link]:
    """From the frameset to English rolesets."""
    key, links = entry.frameset.key, []
    for kind, relation in _STATED.items():
        for target, mention in entry.named(kind).items():
            evidence = " ".join(filter(None, (mention.statement.note, mention.history)))
            versions = (mention.statement.object.version,)
            links.append(Link(key, relation, target, "stated", mention.sources, evidence, versions=versions))
    done = set(entry.named("link"))
    for target, label in own.items():
        if target not in done and label.verdict != "unsure":
            done.add(target)
            if label.verdict != "no":
                links.append(_curated(label, labels))
    for candidate, probability in estimates:
        if candidate.english.key not in done:
            found = Estimate(probability, " ".join(_reasons(candidate)))
            guess = inferred(key, "translation", candidate.english.key, found, "translation model", sources)
            # Whoever labelled the frameset was free to add this roleset, and did not.
            links.append(guess._replace(status="suggested") if own else guess)
    return links


def _curated(label: LinkLabel, labels: Labels) -> Link:
    what = {"main": "the best translation of", "yes": "a translation of"}.get(label.verdict, "only near to")
    evidence = f"A curated label says that {id_of(label.target)} is {what} {id_of(label.roleset)}."
    confidence = labels.confidence(f"translation {label.verdict}")
    if label.verdict == "main":  # it comes first, even where a second labelling bore out the others as often
        confidence = max(confidence, min(round(labels.confidence("translation yes") + 0.001, 3), 1))
    found = curated(label.roleset, "translation", label.target, evidence, confidence)
    return found if label.verdict in YES else found._replace(status="suggested")


def _reasons(candidate: Candidate) -> Iterator[str]:
    entry, english, namings, equivalent, _ = candidate
    own = entry.frameset
    yield f"{own.id} is described as “{own.description}”, and {english.id} as “{english.description}”."
    if namings:
        yield f"The words “{namings[0].clause}” name it."
    if equivalent:
        synset = equivalent.synsets[0]
        yield f"The wordnet gives {own.lemma} for {', '.join(synset.lemmas)} ({id_of(synset.key)})."
    if english.key in entry.named("model"):
        yield "The model tag names it."
    if english.key in entry.named("not-in-sync"):
        yield "A note says that the two are not in sync."


def _to_be_paired(links: list[Link]) -> Iterable[Link]:
    """One accepted link for each English roleset. A later link overrules an earlier one."""
    accepted = [one for one in {one[:3]: one for one in links}.values() if one.status == "accepted"]
    return {
        one.object: one
        for relation in ("modelledOn", "translation")
        for one in accepted
        if one.relation == relation
    }.values()


def _stated_pairs(entry: Entry) -> list[StatedPairs]:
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
        for key, mention in entry.in_sync().items()
    ]


def _derived_pairs(whole: Link, reading: Reading, probabilities: Floats) -> list[Link]:
    """The suffix settles the subjects. The model pairs the rest, in which there is no causer or agent."""
    causer = subject_of(reading.subject) if reading.relation == "causativeOf" else None
    taken = {causer, *(role for pair in reading.fixed for role in pair)}
    rows = [role not in taken for role in participants(reading.subject)]
    columns = [role not in taken and role.label != "ARG0" for role in numbered(reading.object)]
    why = f" That is the rule for {reading.relation.removesuffix('Of')}s."
    fixed = [inferred_pair(whole, own, other, 1, "derivation", why) for own, other in reading.fixed]
    return fixed + likeliest(whole, reading.subject, reading.object, probabilities * np.outer(rows, columns))
