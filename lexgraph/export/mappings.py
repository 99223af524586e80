"""Links and direct mappings as SSSOM. What is contradicted, rejected or unrelated is marked `Not`.

Suggestions are left out: SSSOM has no way to say that a row is neither claimed nor denied.
"""

import io
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import BinaryIO

from lexgraph.export.records import Properties, described, first
from lexgraph.graph.links import shown_origin
from lexgraph.ids import role_key, shown_id
from lexgraph.model import ACCEPTED
from lexgraph.ontology import sssom
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.terms import DCT, LG
from lexgraph.store.builds import Build
from lexgraph.store.parts import Part

_JUSTIFICATIONS = {
    "stated": "UnspecifiedMatching",
    "curated": "UnspecifiedMatching",
    "inferred": "CompositeMatching",
    "reviewed": "MappingReview",
}


def write_sssom(build: Build, parts: Sequence[Part], file: BinaryIO) -> None:
    iris = Iris(build.base)
    datasets = described(build, [part for part in parts if part.graph == "metadata"], "source").values()
    credits = [
        f"{first(dataset, DCT.title)} {first(dataset, LG.version)} ({first(dataset, DCT.rights)})"
        for dataset in datasets
        if LG.version in dataset
    ]
    metadata = {
        "mapping_set_id": iris.iri("dataset:lexgraph"),
        "mapping_set_title": "lexgraph's stated, curated (model-labelled), inferred and reviewed mappings",
        "mapping_set_description": f"Each source keeps its own licence: {'; '.join(credits)}.",
    }
    links = described(build, parts, "link")
    text = io.TextIOWrapper(file, "utf-8", newline="")
    claimed = (iri for iri in sorted(links) if first(links[iri], LG.status) != f"{LG.iri}suggested")
    rows = chain((_row(iris, links[iri]) for iri in claimed), _direct_rows(build, parts))
    sssom.write_sssom(text, rows, iris, metadata)
    text.detach()


def _row(iris: Iris, link: Properties) -> sssom.Row:
    subject, target = iris.key(first(link, LG.subject)), iris.key(first(link, LG.object))
    relation, origin, status = (
        first(link, term).removeprefix(LG.iri) for term in (LG.relation, LG.origin, LG.status)
    )
    sources = ", ".join(sorted({shown_id(iris.key(source)) for source in link[LG.source]}))
    sources = "model-labelled" if origin == "curated" else sources
    return sssom.Row(
        subject,
        relation,
        target,
        _JUSTIFICATIONS[origin],
        float(first(link, LG.confidence)) if LG.confidence in link else None,
        status != "accepted",
        f"{origin} ({sources}), {status}. {first(link, LG.evidence)}",
        shown_id(subject),
        shown_id(target),
    )


def _direct_rows(build: Build, parts: Sequence[Part]) -> Iterator[sssom.Row]:
    """For each direct mapping, a row for the two rolesets and one for each pair of their roles."""
    key = Iris(build.base).key
    mappings, answers, pairs = (described(build, parts, name) for name in ("mapping", "answer", "pair"))

    def row(subject: str, relation: str, target: str, about: Properties, why: str) -> sssom.Row:
        origin = first(about, LG.origin).removeprefix(LG.iri)
        confidence = float(first(about, LG.confidence)) if LG.confidence in about else None
        said = f"{shown_origin(origin)}. {why}".strip()
        ends = shown_id(subject), shown_id(target)
        return sssom.Row(subject, relation, target, _JUSTIFICATIONS[origin], confidence, False, said, *ends)

    for _, mapping in sorted(mappings.items()):
        left, right = key(first(mapping, LG.left)), key(first(mapping, LG.right))
        answer = answers[first(mapping, LG.answer)]
        own = [pairs[iri] for iri in sorted(answer.get(LG.pair, ()))]
        whole = row(
            left, first(answer, LG.rolesetRelation) or "related", right, answer, first(answer, LG.evidence)
        )
        if whole.confidence is not None and whole.confidence < ACCEPTED:
            continue
        yield whole._replace(negated=not own)
        for pair in own:
            roles = (
                role_key(left, first(pair, LG.leftArgument)),
                role_key(right, first(pair, LG.rightArgument)),
            )
            yield row(roles[0], "sameParticipant", roles[1], pair, "")
