"""The stages, in order: stated links, translations, role pairs, derivations."""

from collections import defaultdict
from collections.abc import Iterator

from lexgraph.align.finnish.candidates import Candidates
from lexgraph.align.finnish.derivations import Derivations
from lexgraph.align.finnish.pairing import in_sync, role_links, stated_pairs
from lexgraph.align.finnish.roles import RoleMatcher
from lexgraph.align.finnish.stated import Mention, resolve
from lexgraph.align.finnish.translations import Translation, translations
from lexgraph.align.finnish.wording import Wording
from lexgraph.keys import id_of
from lexgraph.model import Alignment, Lexicon, Link, Relation, Roleset

_STATED: dict[str, Relation] = {"link": "translation", "model": "modelledOn", "not-in-sync": "notInSyncWith"}


def link(lexicon: Lexicon, alignment: Alignment) -> Alignment:
    """Only what is new: the links of Finnish framesets and their roles, with gaps and findings."""
    out = Alignment()
    framesets = [roleset for roleset in lexicon.rolesets if roleset.key.startswith("fi:")]
    if not framesets:
        return out
    english = {roleset.key: roleset for roleset in lexicon.rolesets if roleset.key.startswith("pb:")}
    described = (part for roleset in (*english.values(), *framesets) for part in (roleset, *roleset.roles))
    wording = Wording(lexicon.inflections, (part.description for part in described))
    stated = resolve(lexicon, alignment.former_rolesets, wording, out)
    known_pairs = [
        (own, other, mention.english)
        for frameset in framesets
        for mention in stated.mentions[frameset.key]
        if in_sync(mention.english, stated.mentions[frameset.key]) is mention
        for own, other in stated_pairs(frameset, mention)
    ]
    matcher = RoleMatcher(english.values(), known_pairs, wording)
    candidates = Candidates(lexicon, alignment, wording)
    inferred = translations(framesets, stated, candidates)

    counterparts: dict[str, set[str]] = defaultdict(set)
    for frameset in framesets:
        mentions = stated.mentions[frameset.key]
        links = list(_stated_links(frameset, mentions))
        links += [_inferred_link(frameset, translation, mentions) for translation in inferred[frameset.key]]
        out.links += links
        # A note that names another sense, or a verb that is no translation, says nothing about roles.
        for one in {one.object: one for one in links if one.relation != "notInSyncWith"}.values():
            out.links += role_links(frameset, english[one.object], one, mentions, matcher)
            if one.relation == "translation":
                counterparts[frameset.key].add(id_of(one.object))
    out.links += Derivations(wording, candidates.dictionary, matcher, counterparts).links(framesets)
    return out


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
