"""The stages, in order: stated links, translations, role pairs, derivations."""

from collections import defaultdict
from collections.abc import Iterator

from lexgraph.align.finnish.candidates import Candidates
from lexgraph.align.finnish.derivations import Derivations
from lexgraph.align.finnish.pairing import in_sync, role_links, stated_pairs
from lexgraph.align.finnish.roles import RoleMatcher
from lexgraph.align.finnish.stated import Mention, Stated, resolve
from lexgraph.align.finnish.translations import Translation, translations
from lexgraph.align.finnish.wording import Wording, descriptions
from lexgraph.keys import id_of
from lexgraph.model import Alignment, Lexicon, Link, Relation, Role, Roleset

_STATED: dict[str, Relation] = {"link": "translation", "model": "modelledOn", "not-in-sync": "notInSyncWith"}


def link(lexicon: Lexicon, alignment: Alignment) -> Alignment:
    """Only what is new: the links of Finnish framesets and their roles, with gaps and findings."""
    out = Alignment()
    framesets = [roleset for roleset in lexicon.rolesets if roleset.key.startswith("fi:")]
    if not framesets:
        return out
    english = {roleset.key: roleset for roleset in lexicon.rolesets if roleset.key.startswith("pb:")}
    texts = (text for roleset in (*english.values(), *framesets) for text in descriptions(roleset))
    wording = Wording(lexicon.inflections, (roleset.lemma for roleset in english.values()), texts)
    stated = resolve(lexicon, alignment.former_rolesets, wording, out)
    matcher = RoleMatcher(english.values(), list(_known_pairs(framesets, stated)), wording)
    candidates = Candidates(lexicon, alignment, wording)
    inferred = translations(framesets, stated, candidates)
    reviewed: dict[str, list[Link]] = defaultdict(list)
    for one in alignment.links:
        if one.origin == "reviewed" and one.object in english:
            reviewed[one.subject].append(one)

    translated: dict[str, set[str]] = defaultdict(set)
    for frameset in framesets:
        mentions = stated.mentions[frameset.key]
        links = list(_stated_links(frameset, mentions))
        links += [_inferred_link(frameset, translation, mentions) for translation in inferred[frameset.key]]
        out.links += links
        for one in _pairable(links + reviewed[frameset.key]):
            out.links += role_links(frameset, english[one.object], one, mentions, matcher)
            if one.relation == "translation":
                translated[frameset.key].add(id_of(one.object))
    out.links += Derivations(wording, candidates.dictionary, matcher, translated).links(framesets)
    return out


def _known_pairs(framesets: list[Roleset], stated: Stated) -> Iterator[tuple[Role, Role, Roleset]]:
    for frameset in framesets:
        mentions = stated.mentions[frameset.key]
        for mention in mentions:
            if in_sync(mention.english, mentions) is mention:
                yield from ((own, other, mention.english) for own, other in stated_pairs(frameset, mention))


def _pairable(links: list[Link]) -> list[Link]:
    """One link for each English roleset whose roles are to be paired. A later link overrules an earlier one.

    A note's roleset is paired only if it is also a translation: some notes name another sense.
    """
    verdicts = {(one.relation, one.object): one for one in links}.values()
    by_object = {
        one.object: one
        for relation in ("modelledOn", "translation")
        for one in verdicts
        if one.relation == relation and one.status == "accepted"
    }
    return list(by_object.values())


def _stated_links(frameset: Roleset, mentions: list[Mention]) -> Iterator[Link]:
    for mention in {(mention.kind, mention.english.key): mention for mention in mentions}.values():
        evidence = "; ".join(filter(None, (mention.statement.note, mention.history)))
        versions = (mention.statement.object.version,)
        relation = _STATED[mention.kind]
        yield Link(
            frameset.key,
            relation,
            mention.english.key,
            "stated",
            mention.sources,
            evidence,
            versions=versions,
        )


def _inferred_link(frameset: Roleset, translation: Translation, mentions: list[Mention]) -> Link:
    english, _, _, clause, synset, _ = translation.candidate
    reasons, sources, method = [], {"finnish", "propbank"}, ""
    for mention in mentions:
        if mention.english.key == english.key:
            reasons.append("its model tag names it" if mention.kind == "model" else "its note names it")
            sources |= set(mention.sources)
            method = "note"
    if clause:
        reasons.append(f"it is described as “{clause}”")
        method = method or "description"
    if synset:
        reasons.append(
            f"FinnWordNet has {frameset.lemma} for {', '.join(synset.lemmas)} ({id_of(synset.key)})"
        )
        sources |= {"omw", "wordnet"}
        method = method or "finnwordnet"
    reasons = reasons or ["their descriptions, or those of their roles, agree"]
    evidence = f"{frameset.id} is {english.id} “{english.description}”: {'; '.join(dict.fromkeys(reasons))}"
    return Link(
        frameset.key,
        "translation",
        english.key,
        "inferred",
        tuple(sorted(sources)),
        evidence,
        translation.confidence,
        method or "description",
    )
