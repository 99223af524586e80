"""What the statements have come to so far: links, findings and gaps."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from lexgraph.keys import SOURCE_OF, id_of, name_of, owner_of, prefix_of
from lexgraph.model import Alignment, Finding, Gap, Link, Location, Relation, Statement


class Resolution:
    def __init__(self, verbnet_version: str) -> None:
        self._verbnet_version = verbnet_version
        self.links: dict[tuple[str, Relation, str], Link] = {}
        self.locations: dict[tuple[str, str], Location] = {}
        self.current: set[tuple[str, str]] = set()
        self.findings: dict[Finding, None] = {}
        self.gaps: dict[tuple[str, str], Gap] = {}
        # By role and class, the names that SemLink gives, whether or not the class has them today.
        self.semlink_roles: dict[tuple[str, str], set[str]] = defaultdict(set)

    def is_current(self, statement: Statement) -> bool:
        """Whether a link was written for the VerbNet in hand. In another, its id can be another class."""
        version = statement.object.version
        return statement.object.lexicon != "vn" or (
            bool(version) and self._verbnet_version.startswith(version)
        )

    def link(self, statement: Statement, subject: str, relation: Relation, target: str) -> None:
        link = self.links.get((subject, relation, target)) or Link(subject, relation, target, "stated", ())
        self.links[link[:3]] = link._replace(
            sources=tuple(sorted({*link.sources, statement.source})),
            versions=tuple(sorted({*link.versions, statement.object.version} - {""})),
        )
        self.locations.setdefault((subject, target), statement.location)
        if self.is_current(statement):
            self.current.add((subject, target))

    def report(
        self,
        code: str,
        statement: Statement,
        subject: str,
        message: str,
        reason: Literal["no counterpart", "target gone"] | None = None,
    ) -> None:
        self.findings[Finding(code, statement.source, statement.location, subject, message)] = None
        if reason and subject and prefix_of(subject) != statement.object.lexicon:
            gap = Gap(subject, statement.object.lexicon, reason, message, (statement.source,))
            self.gaps.setdefault(gap[:2], gap)

    def result(self) -> Alignment:
        linked = {(link.subject, prefix_of(link.object)) for link in self.links.values()}
        gaps = [gap for key, gap in self.gaps.items() if key not in linked]
        disagreements = list(self._disagreements())
        # A role's disagreements are one node of the graph, which reveals the sources of them all.
        sources: dict[str, set[str]] = defaultdict(set)
        for gap in disagreements:
            sources[gap.subject].update(gap.sources)
        gaps += [gap._replace(sources=tuple(sorted(sources[gap.subject]))) for gap in disagreements]
        return Alignment(list(self.links.values()), gaps, findings=list(self.findings))

    def _disagreements(self) -> Iterator[Gap]:
        """Where a role has two thematic roles in one class, the one written for this VerbNet stands."""
        rivals: dict[tuple[str, str], list[Link]] = defaultdict(list)
        for link in self.links.values():
            if link.relation == "thematicRole":
                rivals[link.subject, owner_of(link.object)].append(link)
        for (role, verb_class), links in rivals.items():
            standing = [link for link in links if (role, link.object) in self.current]
            for link in links if standing else ():
                if link not in standing:
                    message = (
                        f"{id_of(role)} is {name_of(standing[0].object)} of {id_of(verb_class)} in this "
                        f"VerbNet, but {name_of(link.object)} in a link to another release"
                    )
                    self.links[link[:3]] = link._replace(status="contradicted", evidence=message)
                    where = self.locations[role, link.object]
                    self.findings[Finding("sources-disagree", link.sources[0], where, role, message)] = None
                    sources = tuple(sorted({*link.sources, *standing[0].sources}))
                    yield Gap(role, "vn", "sources disagree", message, sources)
        mapped = {(owner_of(role), verb_class) for role, verb_class in self.semlink_roles}
        for (role, verb_class), links in rivals.items():
            holding = [link for link in links if self.links[link[:3]].status == "accepted"]
            own = [link for link in holding if link.sources != ("semlink",)]
            # A contradicted link of SemLink's has been reported above.
            is_told = any("semlink" in link.sources for link in links if link in own or link not in holding)
            if own and not is_told and (owner_of(role), verb_class) in mapped:
                said = " and ".join(sorted(self.semlink_roles.get((role, verb_class), ())))
                semlink = f"SemLink says {said}" if said else "absent from SemLink"
                detail = f"{name_of(own[0].object)} of {id_of(verb_class)} in the frame file; {semlink}"
                yield Gap(role, "vn", "sources disagree", detail, (SOURCE_OF[prefix_of(role)], "semlink"))
