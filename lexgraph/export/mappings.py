"""Every link as a row of SSSOM. One that is contradicted or rejected is marked `Not`."""

import io
from collections.abc import Sequence
from typing import BinaryIO

from lexgraph.export.records import Properties, described, first
from lexgraph.keys import shown_id
from lexgraph.ontology import sssom
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.terms import DCT, LG
from lexgraph.store import Build, Part

_JUSTIFICATIONS = {
    "stated": "UnspecifiedMatching",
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
        "mapping_set_title": "lexgraph's stated, inferred and reviewed links",
        "mapping_set_description": f"Each source keeps its own licence: {'; '.join(credits)}.",
    }
    links = described(build, parts, "link")
    text = io.TextIOWrapper(file, "utf-8", newline="")
    sssom.write_sssom(text, (_row(iris, links[iri]) for iri in sorted(links)), iris, metadata)
    text.detach()


def _row(iris: Iris, link: Properties) -> sssom.Row:
    subject, target = iris.key(first(link, LG.subject)), iris.key(first(link, LG.object))
    relation, origin, status = (
        first(link, term).removeprefix(LG.iri) for term in (LG.relation, LG.origin, LG.status)
    )
    sources = ", ".join(sorted({shown_id(iris.key(source)) for source in link[LG.source]}))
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
