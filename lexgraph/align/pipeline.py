"""The aligner's stages in a build, in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from threadpoolctl import threadpool_limits

from lexgraph.align import foreign
from lexgraph.align.curated import Labels
from lexgraph.align.inference import Correspondences, Inference, OnStage
from lexgraph.align.scenarios import Scenarios
from lexgraph.align.state import Compared, Links, Placement, State, pair_key
from lexgraph.align.update import update_alignments, update_links
from lexgraph.ids import id_of, owner_of, source_of, whole_of
from lexgraph.model import (
    AlignedLexicon,
    DirectMapping,
    Finding,
    Frame,
    FrameElement,
    Judged,
    Lexicon,
    Link,
    Location,
    Member,
)
from lexgraph.resolve import history
from lexgraph.resolve.inventory import Inventory, bare
from lexgraph.resolve.stated import resolve, source_verbs

_FINDING_OF = {
    "verbClass": "class-contradicted",
    "frame": "frame-contradicted",
    "thematicRole": "thematic-role-contradicted",
    "frameElement": "frame-element-contradicted",
}


def align(lexicon: Lexicon, state: State | None = None) -> AlignedLexicon:
    """All the stages at once. They fill `state`, from which edits go on."""
    state = state or State()
    alignment, inference = link(lexicon, state)
    mappings = compare(lexicon, state, inference)
    place(state)
    return current(state, alignment, mappings)


def current(state: State, built: AlignedLexicon, unreviewed: Iterable[DirectMapping]) -> AlignedLexicon:
    """All the links, metaframes and mappings of a state that is in memory, and the rest of `built`."""
    changed = {key: own for key, own in sorted(state.mappings.items()) if own is not None}
    kept = [mapping for mapping in unreviewed if pair_key(mapping.left, mapping.right) not in changed]
    return replace(
        built,
        links=[link for key in sorted(state.links) for link in state.links[key].all],
        metaframes=[metaframe for id in sorted(state.metaframes) if (metaframe := state.metaframes[id])],
        mappings=kept + [mapping for own in changed.values() for mapping in own],
    )


def link(
    lexicon: Lexicon, state: State, on_stage: OnStage = lambda stage: None
) -> tuple[AlignedLexicon, Inference | None]:
    """Every link that the sources state, a label gives or a model infers. They are then final in `state`."""
    with threadpool_limits(1):  # sums come out a last digit apart when they are split among threads
        found = _unreviewed_links(lexicon, state, on_stage)
    update_links(state, _keys(state))
    return found


def _unreviewed_links(
    lexicon: Lexicon, state: State, on_stage: OnStage
) -> tuple[AlignedLexicon, Inference | None]:
    inventory = Inventory(lexicon)
    labels, former_rolesets = Labels(lexicon, inventory), history.trace(lexicon)
    alignment, locations = resolve(inventory, lexicon.statements, former_rolesets)
    alignment.former_rolesets = former_rolesets
    alignment.findings += labels.findings()
    scenarios, inference = Scenarios(inventory, labels.scenarios), None
    # A stated link makes a membership only if the inference has judged it.
    judged = {link[:3]: Judged(link, 0.0) for link in alignment.links}
    if inventory.rolesets:
        inference = Inference(inventory, labels, scenarios, alignment.links, on_stage)
        alignment.findings += _contradictions(inference.judged, locations)
        judged |= {one.link[:3]: one for one in inference.judged}
        alignment.links = [one.link for one in judged.values()]
        state.fixed.put("subjects", inference.subjects)
        state.fixed.put("role model", inference.role_model)

    on_stage("translate")
    translated, pair_model, translator = foreign.link(lexicon, inventory, labels, alignment)
    for more in (translated, source_verbs(lexicon, former_rolesets)):
        judged |= {link[:3]: Judged(link, 1.0) for link in more.links}
        alignment.gaps += more.gaps
        alignment.findings += [*more.findings, *_contradicted_pairs(inventory, more.links)]

    by_subject: dict[str, list[Judged]] = defaultdict(list)
    whole = cache(whole_of)
    for one in judged.values():
        by_subject[whole(one.link.subject)].append(one)
    for key, own in by_subject.items():
        state.links.put(key, Links(tuple(own)))
    for roleset in lexicon.rolesets:
        state.rolesets.put(roleset.key, bare(roleset))
    state.fixed.put("translator", translator)
    for wordnet in lexicon.wordnets:
        language = wordnet.language.partition("-")[0]
        state.wordnets.put(language, (*state.wordnets[language], wordnet))
    for name, value in ("pair model", pair_model), ("scenarios", scenarios), ("targets", _targets(lexicon)):
        state.fixed.put(name, value)
    return alignment, inference


def compare(
    lexicon: Lexicon, state: State, inference: Inference | None, on_stage: OnStage = lambda stage: None
) -> list[DirectMapping]:
    """Returns the mappings between English rolesets, which only a review can change."""
    with threadpool_limits(1):
        compared = inference.correspondences(on_stage) if inference else Correspondences([])
    keep_compared(state, lexicon, compared)
    return list(compared.mappings.values())


def place(state: State) -> None:
    """Every roleset into its metaframes, with the mappings that follow from its links."""
    update_alignments(state, _keys(state), _keys(state))


def _keys(state: State) -> set[str]:
    return {*state.rolesets.before, *state.links.before}


def _targets(lexicon: Lexicon) -> Lexicon:
    return Lexicon(
        lexicon.versions,
        classes=[
            verb_class._replace(
                frames=(),
                members=tuple(Member(*member[:2]) for member in verb_class.members),
                roles=tuple(role._replace(restriction=None) for role in verb_class.roles),
            )
            for verb_class in lexicon.classes
        ],
        frames=[
            Frame(
                *frame[:2],
                frame.definition.partition(". ")[0],
                tuple(FrameElement(*element[:3], "") for element in frame.elements),
                (),
                frame.location,
            )
            for frame in lexicon.frames
        ],
    )


def keep_compared(state: State, lexicon: Lexicon, compared: Correspondences) -> None:
    direct: dict[str, dict[str, tuple[Any, ...]]] = defaultdict(dict)
    labelled, paraphrases = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    plain = cache(lambda relation, pairs, *rest: (relation, tuple(pair[:4] for pair in pairs), *rest))
    for (left, right), mapping in compared.mappings.items():
        direct[left][right] = direct[right][left] = plain(*mapping[2:])
        if mapping.origin == "curated" and mapping.relation != "sibling":
            for key, other in (left, right), (right, left):
                labelled[key].append(other)
                # The model mistakes a sibling for a paraphrase too often for one to stand in for the other.
                paraphrases[key] += [other] * (mapping.relation == "same")
    for key, own in direct.items():
        state.direct.put(key, own)
    for id, metaframe in compared.metaframes.items():
        state.clusters.put(id, metaframe)
    for roleset in lexicon.rolesets:
        key, members = roleset.key, compared.memberships.get(roleset.key, {})
        if members or key in labelled:
            placements = {id: Placement(m, compared.metaframes[id].anchor) for id, m in members.items()}
            state.compared.put(
                key,
                Compared(placements, tuple(labelled[key]), tuple(paraphrases[key]), len(roleset.examples)),
            )


def _contradicted_pairs(inventory: Inventory, links: list[Link]) -> Iterator[Finding]:
    for link in links:
        if link.status == "contradicted" and link.relation == "counterpart":
            location = inventory.any_roleset[owner_of(link.subject)].location
            yield _looks_wrong("counterpart-contradicted", link, source_of(link.subject), location)


def _looks_wrong(code: str, link: Link, source: str, location: Location) -> Finding:
    message = f"the link from {id_of(link.subject)} to {id_of(link.object)} looks wrong. {link.evidence}"
    return Finding(code, source, location, link.subject, message)


def _contradictions(judged: list[Judged], locations: Mapping[tuple[str, str], Location]) -> Iterator[Finding]:
    """A role's link that falls with its roleset's is no finding of its own."""
    links = [
        one.link for one in judged if one.link.status == "contradicted" and one.link.relation in _FINDING_OF
    ]
    fallen = {link[:3:2] for link in links}
    for link in links:
        if (owner_of(link.subject), owner_of(link.object)) not in fallen:
            yield _looks_wrong(_FINDING_OF[link.relation], link, link.sources[0], locations[link[:3:2]])
