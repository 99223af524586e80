"""Check each stated link against its target. It becomes a link or a finding: none dangles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar

from lexgraph.ids import SOURCE_OF, class_number, id_of, name_of, owner_of, prefix_of, top_class_number
from lexgraph.model import (
    Alignment,
    Finding,
    FormerRoleset,
    Frame,
    FrameElement,
    Gap,
    Link,
    Location,
    Reference,
    Relation,
    Role,
    Roleset,
    Statement,
    ThematicRole,
    VerbClass,
)
from lexgraph.resolve.inventory import Inventory, folded, words_of

PLACEHOLDERS = {"", "_", "?", "best_guess", "expired", "nm", "none"}
_Named = TypeVar("_Named", ThematicRole, FrameElement)


def resolve(
    inventory: Inventory, statements: list[Statement], former: Iterable[FormerRoleset] = ()
) -> tuple[Alignment, dict[tuple[str, str], Location]]:
    """The links among the English lexicons, and where each (subject, object) was first stated.

    A statement about a lexicon that is not in the build is neither a link nor a defect.
    """
    resolver = _Resolver(inventory, former)
    present = {"pb": inventory.rolesets, "vn": inventory.classes, "fn": inventory.frames}
    ours = [
        statement
        for statement in statements
        if present.get(statement.subject.lexicon, statement.subject.lexicon in ("nb", "draft"))
        and present.get(statement.object.lexicon)
        and statement.object.lexicon != "pb"
    ]
    for statement in statements:
        # A noun is no member of a verb class, but the verb it comes from can confirm its link.
        if (statement.subject.lexicon, statement.object.lexicon) == ("nb", "pb"):
            resolver.verbs[f"nb:{statement.subject.id}"] = [folded(statement.object.id.partition(".")[0])]
    # Statements about the release in hand come first, since they can vouch for those about another.
    for statement in sorted(ours, key=lambda statement: not resolver.resolution.is_current(statement)):
        resolver.add(statement)
    resolver.add_senses()
    return resolver.resolution.result(), resolver.resolution.locations


class _Resolver:
    def __init__(self, inventory: Inventory, former: Iterable[FormerRoleset]) -> None:
        self.inventory = inventory
        self.resolution = Resolution(inventory.versions.get("verbnet", ""))
        self.verbs: dict[str, list[str]] = {}
        self.classes = {class_number(c.id): c for c in inventory.classes.values()}
        self.classes |= {c.id.casefold(): c for c in inventory.classes.values()}
        self.frames = {folded(frame.id): frame for frame in inventory.frames.values()}
        self.successors: dict[tuple[str, str], list[FormerRoleset]] = defaultdict(list)
        for record in former:
            self.successors[record.release, record.id].append(record)

    def add(self, statement: Statement) -> None:
        if statement.subject.lexicon == "vn":
            self._class_to_frame(statement)
        elif found := self._roleset(statement):
            if statement.object.lexicon == "vn":
                self._roleset_to_class(statement, *found)
            else:
                self._roleset_to_frame(statement, *found)

    def _roleset_to_class(self, statement: Statement, roleset: Roleset, role: Role | None) -> None:
        subject = (role or roleset).key
        words = self.verbs.get(roleset.key) or words_of(roleset)
        named = self._class(statement, statement.object, subject, words)
        if named is None:
            return
        members = self.inventory.members_near(named.key, words)
        verb_class = named
        if (
            not self.resolution.is_current(statement)
            and (roleset.key, named.key) not in self.resolution.current
        ):
            if not members:
                release = statement.object.version or "an unnamed release"
                message = f"{named.id} is named for VerbNet {release}, and no member of it confirms the link"
                self.resolution.report("class-unconfirmed", statement, subject, message, "target gone")
                return
            verb_class = members[0][0]
        elif not members and role is None:
            message = f"no alias of {roleset.id} is a member of {named.id} or of a class in its tree"
            self.resolution.report("verb-not-in-class", statement, subject, message)
        self.resolution.link(statement, roleset.key, "verbClass", verb_class.key)
        for _, member in members if roleset.key not in self.verbs else ():
            self.resolution.link(statement, roleset.key, "classMember", member.key)
        if role and statement.source == "semlink" and folded(statement.object.role) not in PLACEHOLDERS:
            self.resolution.semlink_roles[subject, verb_class.key].add(statement.object.role.title())
        if role and (target := self._part(statement, statement.object, subject, verb_class.roles)):
            self.resolution.link(statement, subject, "thematicRole", target.key)

    def _roleset_to_frame(self, statement: Statement, roleset: Roleset, role: Role | None) -> None:
        subject = (role or roleset).key
        if frame := self._frame(statement, subject):
            self.resolution.link(statement, roleset.key, "frame", frame.key)
            if role and (element := self._part(statement, statement.object, subject, frame.elements)):
                self.resolution.link(statement, subject, "frameElement", element.key)

    def _class_to_frame(self, statement: Statement) -> None:
        reference = statement.subject
        words = [folded(reference.member)] if reference.member else []
        verb_class = self._class(statement, reference, "", words)
        if verb_class is None:
            return
        members = [member for _, member in self.inventory.members_near(verb_class.key, words)]
        if words and not members:
            message = f"{reference.member} is not a member of {verb_class.id} or of a class in its tree"
            self.resolution.report("member-missing", statement, verb_class.key, message)
            return
        frame = self._frame(statement, members[0].key if members else verb_class.key)
        if frame is None:
            return
        for subject in [member.key for member in members] or [verb_class.key]:
            self.resolution.link(statement, subject, "frame", frame.key)
        if reference.role and (role := self._part(statement, reference, verb_class.key, verb_class.roles)):
            element = self._part(statement, statement.object, role.key, frame.elements)
            if element:
                self.resolution.link(statement, role.key, "frameElement", element.key)

    def add_senses(self) -> None:
        if not self.inventory.senses:
            return
        for verb_class in self.inventory.classes.values():
            for member in verb_class.members:
                for sense_key in member.sense_keys:
                    if synset := self.inventory.senses.get(sense_key):
                        doubt = ", marked as uncertain" if sense_key in member.uncertain_sense_keys else ""
                        link = Link(
                            member.key, "synset", synset.key, "stated", ("verbnet",), sense_key + doubt
                        )
                        self.resolution.links.setdefault(link[:3], link)
                    else:
                        message = f"WordNet has no sense {sense_key}"
                        finding = Finding(
                            "sense-missing", "verbnet", verb_class.location, member.key, message
                        )
                        self.resolution.findings[finding] = None

    def _roleset(self, statement: Statement) -> tuple[Roleset, Role | None] | None:
        reference = statement.subject
        key, label = f"{reference.lexicon}:{reference.id}", reference.role.upper()
        roleset = self.inventory.any_roleset.get(key)
        successors = self.successors.get((reference.version, reference.id), [])
        if roleset is None and len({record.current for record in successors}) == 1:
            roleset = self.inventory.rolesets.get(successors[0].current)
            label = dict(successors[0].arguments).get(label) or label
        if roleset is None:
            self.resolution.report(
                "roleset-missing", statement, "", f"PropBank has no roleset {reference.id}"
            )
            return None
        if not label:
            return roleset, None
        roles = [role for role in roleset.roles if label in (name_of(role.key).upper(), role.label)]
        roles = roles or [role for role in roleset.roles if role.label.startswith(f"{label}-")]
        if not roles:
            self.resolution.report(
                "argument-missing", statement, roleset.key, f"{roleset.id} has no {reference.role}"
            )
            return None
        return roleset, roles[0]

    def _class(
        self, statement: Statement, reference: Reference, subject: str, words: list[str]
    ) -> VerbClass | None:
        name = reference.id.strip().casefold()
        if folded(name) in PLACEHOLDERS:
            reason: Literal["target gone", "no counterpart"]
            reason = "target gone" if name == "expired" else "no counterpart"
            self.resolution.report(
                "placeholder-class", statement, subject, f"{name!r} is not a class", reason
            )
            return None
        if repeated := re.fullmatch(r"(\D+\d.*?)(?:\s*\1)+", name):
            name = repeated[1]
            self.resolution.report(
                "class-garbled", statement, subject, f"{name} is written several times over"
            )
        found = self.classes.get(name)
        if found is None and not (reference is statement.object and self.resolution.is_current(statement)):
            # Another release's subclass, or its name for this number: the verb says where it is now.
            tree = self.classes.get(top_class_number(name))
            if tree and (members := self.inventory.members_near(tree.key, words)):
                found = members[0][0]
        if found is None:
            self.resolution.report(
                "class-missing", statement, subject, f"VerbNet has no class {name}", "target gone"
            )
        return found

    def _frame(self, statement: Statement, subject: str) -> Frame | None:
        name = statement.object.id
        frame = self.frames.get(folded(name))
        if frame is None and folded(name) not in PLACEHOLDERS:
            self.resolution.report(
                "frame-missing", statement, subject, f"FrameNet has no frame {name}", "target gone"
            )
        return frame

    def _part(
        self, statement: Statement, reference: Reference, subject: str, parts: Iterable[_Named]
    ) -> _Named | None:
        name = folded(reference.role)
        for part in parts:
            if folded(part.name) == name:
                return part
        if name in PLACEHOLDERS:
            message = f"{reference.role!r} is not a role of {reference.id}"
            self.resolution.report("placeholder-role", statement, subject, message, "no counterpart")
        else:
            code = "thematic-role-missing" if reference.lexicon == "vn" else "frame-element-missing"
            self.resolution.report(
                code, statement, subject, f"{reference.id} has no {reference.role}", "target gone"
            )
        return None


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
