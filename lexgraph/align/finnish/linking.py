"""The stages, in order: stated links, translations, derivations, role pairs.

A stated link outranks a label, and a label the model. Only the derivations are particular to Finnish.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from lexgraph.align.curated import YES, Labels
from lexgraph.align.english import English
from lexgraph.align.finnish import roles
from lexgraph.align.finnish.candidates import Candidates
from lexgraph.align.finnish.derivations import Reading, derivations
from lexgraph.align.finnish.roles import Table, exclusive_roles, participants, subject_of
from lexgraph.align.finnish.stated import Entry, resolve
from lexgraph.align.finnish.translations import Candidate, Translations
from lexgraph.align.finnish.wording import is_reflexive
from lexgraph.align.learning import Floats, assignment
from lexgraph.align.verdicts import Estimate, contradicted, curated, inferred
from lexgraph.ids import SOURCE_OF, id_of, prefix_of, role_key, shown_role
from lexgraph.model import Alignment, Lexicon, Link, LinkLabel, Relation, Role, Roleset
from lexgraph.resolve.inventory import Inventory, numbered

_STATED: dict[str, Relation] = {"link": "translation", "model": "modelledOn", "not-in-sync": "notInSyncWith"}

Pairs = list[tuple[str, str]]  # of roles, by key


def link(
    lexicon: Lexicon, inventory: Inventory, labels: Labels, alignment: Alignment, prefix: str = "fi"
) -> Alignment:
    """Only what is new: the links of one lexicon's framesets and their roles, with gaps and findings."""
    framesets = [roleset for roleset in lexicon.rolesets if prefix_of(roleset.key) == prefix]
    if not framesets:
        return Alignment()
    statements = [statement for statement in lexicon.statements if statement.source == SOURCE_OF[prefix]]
    entries, out = resolve(framesets, statements, inventory.rolesets, alignment.former_rolesets)
    english, labelled = English(inventory), labels.links_to("pb")
    wordnets = [wordnet for wordnet in lexicon.wordnets if wordnet.language == framesets[0].language]
    candidates = Candidates(inventory, english, wordnets)
    estimates = Translations(entries, inventory, english, candidates, alignment).estimates(labelled)
    sources = tuple(sorted({SOURCE_OF[prefix], *inventory.sources, *(["omw"] if wordnets else [])}))
    reviewed: dict[str, list[Link]] = defaultdict(list)
    for one in alignment.links:
        if one.origin == "reviewed" and one.object in inventory.rolesets:
            reviewed[one.subject].append(one)

    examples: list[Table] = []
    questions: list[tuple[Link, Table, Reading | None]] = []
    translations: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        key, in_sync = entry.frameset.key, entry.in_sync()
        own = labelled.get(key, {})
        links = _links(entry, own, labels, estimates[key], sources)
        out.links += links
        for one in _to_be_paired(links + reviewed[key]):
            table, label = _table(entry, inventory.rolesets[one.object]), own.get(one.object)
            pairs = _labelled_pairs(label) if label and label.verdict in YES else None
            if one.relation == "translation":
                translations[key].add(one.object)
            if one.object in in_sync:
                stated = list(_stated_pairs(entry, one.object, pairs))
                out.links += stated
                examples.append(
                    _example(table, [pair[:3:2] for pair in stated if pair.status == "accepted"], True)
                )
                out.links += _curated_pairs(
                    [p for p in pairs or () if p not in [s[:3:2] for s in stated]], labels
                )
            elif pairs is not None:
                examples.append(_example(table, pairs, False))
                out.links += _with_implied(table, _curated_pairs(pairs, labels))
            else:
                questions.append((one, table, None))
    if framesets[0].language == "fi":
        for one, derived in derivations(framesets, translations, english):
            out.links.append(one)
            questions.append((one, Table(derived.subject, derived.object), derived))
    found = roles.probabilities(examples, [table for _, table, _ in questions], english)
    for (one, table, reading), probabilities in zip(questions, found, strict=True):
        if reading:
            out.links += _derived_pairs(one, table, reading, probabilities)
        else:
            out.links += _with_implied(
                table, list(_inferred_pairs(one._replace(sources=sources), table, probabilities))
            )
    return out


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


def _table(entry: Entry, other: Roleset) -> Table:
    note = entry.named("not-in-sync").get(other.key)
    wordings = {
        own.key: role.description
        for key, mention in entry.in_sync().items()
        if key != other.key
        for own, role in entry.pairs(mention)
    }
    return Table(entry.frameset, other, note.statement.note if note else "", wordings)


def _example(table: Table, pairs: Pairs, is_stated: bool) -> Table:
    """Of two roles that exclude each other, the model sees only the second."""
    if (twins := exclusive_roles(table.frameset)) and twins[1].key not in dict(pairs):
        pairs = [(twins[1].key if own == twins[0].key else own, other) for own, other in pairs]
    return table._replace(pairs=pairs, is_stated=is_stated)


def _labelled_pairs(label: LinkLabel) -> Pairs:
    return [(role_key(label.roleset, own), role_key(label.target, other)) for own, other in label.roles]


def _stated_pairs(entry: Entry, target: str, labelled: Pairs | None) -> Iterator[Link]:
    """A label of a translation judges all its pairs, and contradicts one that it leaves out."""
    mention = entry.in_sync()[target]
    verb = "linked to" if mention.statement.kind == "link" else "modelled on"
    for own, other in entry.pairs(mention):
        said = f"{entry.frameset.id} is {verb} {id_of(target)}, whose {other.label} is its {own.label}."
        pair = Link(
            own.key, "counterpart", other.key, "stated", mention.sources, f"{said} {mention.history}".strip()
        )
        if labelled is not None and pair[:3:2] not in labelled and own in numbered(entry.frameset):
            pair = contradicted(
                pair, f"A curated label does not pair {shown_role(own.key)} with {shown_role(other.key)}."
            ).link
        yield pair


def _curated_pairs(pairs: Pairs, labels: Labels) -> list[Link]:
    confidence = labels.confidence("translation pair")
    return [
        curated(
            own,
            "counterpart",
            other,
            f"A curated label pairs {shown_role(own)} with {shown_role(other)}.",
            confidence,
        )
        for own, other in pairs
    ]


def _inferred_pairs(whole: Link, table: Table, probabilities: Floats) -> Iterator[Link]:
    own, others = participants(table.frameset), numbered(table.other)
    for row, column in assignment(probabilities):
        yield _pair(whole, own[row], others[column], float(probabilities[row, column]), "role model")


def _derived_pairs(whole: Link, table: Table, reading: Reading, probabilities: Floats) -> list[Link]:
    """The suffix settles the subjects. The model pairs the rest, in which there is no causer or agent."""
    causer = subject_of(reading.subject) if reading.relation == "causativeOf" else None
    taken = {causer, *(role for pair in reading.fixed for role in pair)}
    rows = [role not in taken for role in participants(table.frameset)]
    columns = [role not in taken and role.label != "ARG0" for role in numbered(table.other)]
    why = f" That is the rule for {reading.relation.removesuffix('Of')}s."
    fixed = [_pair(whole, own, other, 1, "derivation", why) for own, other in reading.fixed]
    return [*fixed, *_inferred_pairs(whole, table, probabilities * np.outer(rows, columns))]


def _pair(whole: Link, own: Role, other: Role, probability: float, method: str, why: str = "") -> Link:
    """It is right only if the link between the two rolesets is."""
    ours, theirs = (f"{shown_role(role.key)} (“{role.description}”)" for role in (own, other))
    found = Estimate(min(probability, 0.999) * (whole.confidence or 1), f"{ours} matches {theirs}.{why}")
    return inferred(own.key, "counterpart", other.key, found, method, whole.sources)


def _with_implied(table: Table, pairs: list[Link]) -> list[Link]:
    """Labels and the model pair one to one. A frameset can say that two roles are one, or one role two."""
    frameset, implied = table.frameset, []
    twins = {role.key for role in exclusive_roles(frameset)}
    halves = {role.key for role in table.other.roles if role.label in ("ARG0", "ARG1")}
    subject, free = subject_of(frameset), halves - {pair.object for pair in pairs}
    for pair in pairs:
        if pair.subject in twins:
            why = f"{pair.evidence} ARG0 and ARG1 of {frameset.id} are one participant."
            implied += [
                pair._replace(subject=twin, evidence=why) for twin in twins - {one.subject for one in pairs}
            ]
        elif is_reflexive(frameset) and subject and pair.subject == subject.key and pair.object in halves:
            why = f"{pair.evidence} The subject of {frameset.id} acts on itself."
            implied += [pair._replace(object=half, evidence=why) for half in free]
    return pairs + [pair._replace(origin="inferred", method="one participant") for pair in implied]
