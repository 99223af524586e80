"""The pages of a roleset, with its history, and of rolesets that were made together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.errors import LexgraphError
from lexgraph.graph import alignments, browse, metaframes
from lexgraph.graph.alignments import Alignment
from lexgraph.graph.alternations import of_roleset
from lexgraph.graph.corpus_usage import usages
from lexgraph.graph.findings import findings
from lexgraph.graph.lexicon import Batch, CopyGroup, FormerRoleset, Group, Roleset, former_rolesets
from lexgraph.graph.links import (
    Link,
    Threshold,
    by_subject,
    links_from,
    links_to,
    without_suggestions,
)
from lexgraph.graph.wordnets import wordnet_of, wordnet_verbs
from lexgraph.ids import prefix_of
from lexgraph.languages import language_tag
from lexgraph.text import natural_order
from lexgraph.web.pages.addresses import concept, exactly
from lexgraph.web.pages.rendering import graph_of, render
from lexgraph.web.pages.valence import valence_of

# What the other roleset is to this one: when this one's link leads to it, and when its link leads here.
_WORDINGS = {
    "translation": ("translation", "translation"),
    "sourceVerb": ("source verb", "noun"),
    "modelledOn": ("model", "modelled on it"),
    "notInSyncWith": ("not in sync", "not in sync"),
    "copyOf": ("original", "copy"),
    "causativeOf": ("base of this causative", "causative"),
    "reflexiveOf": ("base of this reflexive", "reflexive"),
    "automativeOf": ("base of this automative", "automative"),
}


class Relative(NamedTuple):
    """Another roleset, with its arguments that name the same participants."""

    roleset: Roleset
    wording: str
    link: Link
    pairs: Alignment


def roleset_page(request: Request) -> Response:
    graph = graph_of(request)
    roleset = concept(request, graph, Roleset)
    outgoing = links_from(graph.connection, [roleset.key, *(role.key for role in roleset.roles)])
    relatives = _relatives(roleset, outgoing + links_to(graph.connection, [roleset.key]))
    return render(
        request,
        "roleset.html",
        roleset=roleset,
        links=by_subject(outgoing),
        evidence=sorted(outgoing, key=lambda link: (link.subject_key, link.relation)),
        translations=[each for each in relatives if each.wording == "translation"],
        source_verbs=[each for each in relatives if each.wording == "source verb"],
        relatives=[each for each in relatives if each.wording not in ("translation", "source verb")],
        memberships=metaframes.memberships(roleset),
        usages=usages(roleset),
        alternations=of_roleset(roleset),
        valence=valence_of(graph, roleset),
        history=history(roleset),
        findings=findings(graph.connection, about=roleset),
        **_words(roleset, request.query_params.get("to", "").strip()),
    )


def _words(roleset: Roleset, typed: str) -> dict[str, Any]:
    """The verbs of the wordnet that the reader has chosen."""
    tags = [
        tag for tag in browse.wordnet_languages(roleset.connection) if tag not in ("en", roleset.language)
    ]
    try:
        wordnet = wordnet_of(roleset.connection, language_tag(typed)) if typed else None
    except LexgraphError:
        wordnet = None
    why_none = (
        "This wordnet has no verb for it." if wordnet else typed and f"No wordnet is for “{typed[:60]}”."
    )
    return {
        "wordnets": tags,
        "wordnet": wordnet and wordnet.language,
        "words": wordnet_verbs(roleset, wordnet.language, Threshold()) if wordnet else [],
        "why_no_words": why_none,
    }


def _relatives(roleset: Roleset, links: list[Link]) -> list[Relative]:
    found: dict[str, Relative] = {}
    order = list(_WORDINGS)
    related = [link for link in links if link.relation in _WORDINGS]
    for link in sorted(related, key=lambda link: (not link.holds, order.index(link.relation), link.rank)):
        incoming = link.object_key == roleset.key
        key = link.subject_key if incoming else link.object_key
        if key not in found:
            other = Roleset.of(roleset.connection, key)
            wording = _WORDINGS[link.relation][incoming]
            found[key] = Relative(other, wording, link, alignments.align(roleset, other))
    return list(found.values())


def group_page(request: Request) -> Response:
    graph = graph_of(request)
    prefix, _, name = request.path_params["id"].partition(":")
    group = exactly(graph, f"{prefix}:{request.url.path.split('/')[1]}/{name}", Group)
    assert isinstance(group, Batch | CopyGroup)
    links = links_from(graph.connection, [roleset.key for roleset in group.rolesets])
    labels = {role.name for roleset in group.rolesets for role in roleset.roles}
    return render(
        request,
        "group.html",
        group=group,
        is_batch=isinstance(group, Batch),
        labels=sorted(labels, key=natural_order),
        links=by_subject(without_suggestions(links)),
    )


class Unification(NamedTuple):
    """How the separate verb, noun and adjective rolesets of one release became a lemma's rolesets."""

    release: str
    before: int
    after: dict[Roleset, list[FormerRoleset]]


class History(NamedTuple):
    earlier: list[FormerRoleset]  # newest first
    # What once had its id and became something else: the releases, by part of speech and successor.
    other_senses: dict[tuple[str, Roleset | None], list[str]]
    split_off: list[Roleset]  # what else became of those that had its id and became it
    unification: Unification | None


def history(roleset: Roleset) -> History:
    if prefix_of(roleset.key) != "pb":
        return History([], {}, [], None)
    bearers = former_rolesets(roleset.connection, roleset.id)
    kept = {(former.release, former.pos) for former in bearers if former.became == roleset}
    earlier = sorted(roleset.former_rolesets, key=lambda former: natural_order(former.release), reverse=True)
    other_senses: dict[tuple[str, Roleset | None], list[str]] = {}
    split_off = set()
    for former in bearers:
        if (former.release, former.pos) not in kept:
            other_senses.setdefault((former.pos, former.became), []).append(former.release)
        elif former.became and former.became != roleset:
            split_off.add(former.became)
    return History(
        earlier,
        other_senses,
        sorted(split_off, key=lambda each: each.id),
        _unification(earlier, roleset.senses),
    )


def _unification(earlier: Sequence[FormerRoleset], family: Sequence[Roleset]) -> Unification | None:
    # Unified releases have no part of speech.
    release = next((former.release for former in earlier if former.pos), "")
    after = {
        each: [old for old in each.former_rolesets if old.release == release] for each in family if release
    }
    after = {each: olds for each, olds in after.items() if olds}
    before = {(old.former_id, old.pos) for olds in after.values() for old in olds}
    return Unification(release, len(before), after) if len(before) > len(after) else None
