"""Check each stated link against its target. It becomes a link or a finding: none dangles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, TypeVar

from lexgraph.ids import (
    SOURCE_OF,
    class_number,
    headword_of,
    id_of,
    is_modifier,
    name_of,
    owner_of,
    prefix_of,
    role_key,
    top_class_number,
)
from lexgraph.model import (
    Alias,
    AlignedLexicon,
    Finding,
    FormerRoleset,
    Frame,
    FrameElement,
    Gap,
    Lexicon,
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
    inventory: Inventory,
    statements: list[Statement],
    former: Iterable[FormerRoleset] = (),
    verbs: Mapping[str, list[str]] | None = None,
) -> tuple[AlignedLexicon, dict[tuple[str, str], Location]]:
    """The links among the English lexicons, and where each (subject, object) was first stated.

    A statement about a lexicon that is not in the build is neither a link nor a defect. `verbs` has the
    English verbs that can confirm the class of a roleset in another language.
    """
    checker = _LinkChecker(inventory, former)
    checker.verbs |= verbs or {}
    present = {"pb": inventory.rolesets, "vn": inventory.classes, "fn": inventory.frames}
    ours = [
        statement
        for statement in statements
        if present.get(statement.subject.lexicon, True)
        and present.get(statement.object.lexicon)
        and statement.object.lexicon != "pb"
    ]
    for statement in statements:
        # A noun is no member of a verb class, but the verb it comes from can confirm its link.
        if (statement.subject.lexicon, statement.object.lexicon) == ("nb", "pb"):
            checker.verbs[f"nb:{statement.subject.id}"] = [folded(headword_of(statement.object.id))]
    # Statements about the release in hand come first, since they can vouch for those about another.
    for statement in sorted(ours, key=lambda statement: not checker.found.is_current(statement)):
        checker.add(statement)
    checker.add_senses()
    return checker.found.result(), checker.found.locations


class _LinkChecker:
    def __init__(self, inventory: Inventory, former: Iterable[FormerRoleset]) -> None:
        self.inventory = inventory
        self.found = _Found(inventory.versions.get("verbnet", ""))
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
        if not self.found.is_current(statement) and (roleset.key, named.key) not in self.found.current:
            if not members:
                release = statement.object.version or "an unnamed release"
                message = f"{named.id} is named for VerbNet {release}, and no member of it confirms the link"
                self.found.report("class-unconfirmed", statement, subject, message, "target gone")
                return
            verb_class = members[0][0]
        elif not members and role is None:
            message = f"no alias of {roleset.id} is a member of {named.id} or of a class in its tree"
            self.found.report("verb-not-in-class", statement, subject, message)
        self.found.link(statement, roleset.key, "verbClass", verb_class.key)
        for _, member in members if roleset.key not in self.verbs else ():
            self.found.link(statement, roleset.key, "classMember", member.key)
        if role and statement.source == "semlink" and folded(statement.object.role) not in PLACEHOLDERS:
            self.found.semlink_roles[subject, verb_class.key].add(statement.object.role.title())
        if role and (target := self._part(statement, statement.object, subject, verb_class.roles)):
            self.found.link(statement, subject, "thematicRole", target.key)

    def _roleset_to_frame(self, statement: Statement, roleset: Roleset, role: Role | None) -> None:
        subject = (role or roleset).key
        if frame := self._frame(statement, subject):
            self.found.link(statement, roleset.key, "frame", frame.key)
            if role and (element := self._part(statement, statement.object, subject, frame.elements)):
                self.found.link(statement, subject, "frameElement", element.key)

    def _class_to_frame(self, statement: Statement) -> None:
        reference = statement.subject
        words = [folded(reference.member)] if reference.member else []
        verb_class = self._class(statement, reference, "", words)
        if verb_class is None:
            return
        members = [member for _, member in self.inventory.members_near(verb_class.key, words)]
        if words and not members:
            message = f"{reference.member} is not a member of {verb_class.id} or of a class in its tree"
            self.found.report("member-missing", statement, verb_class.key, message)
            return
        frame = self._frame(statement, members[0].key if members else verb_class.key)
        if frame is None:
            return
        for subject in [member.key for member in members] or [verb_class.key]:
            self.found.link(statement, subject, "frame", frame.key)
        if reference.role and (role := self._part(statement, reference, verb_class.key, verb_class.roles)):
            element = self._part(statement, statement.object, role.key, frame.elements)
            if element:
                self.found.link(statement, role.key, "frameElement", element.key)

    def add_senses(self) -> None:
        if not self.inventory.senses:
            return
        for verb_class in self.inventory.classes.values():
            for member in verb_class.members:
                for sense_key in member.sense_keys:
                    if synset := self.inventory.senses.get(sense_key):
                        mark = ", marked as uncertain" if sense_key in member.uncertain_sense_keys else ""
                        link = Link(
                            member.key, "synset", synset.key, "stated", ("verbnet",), sense_key + mark
                        )
                        self.found.links.setdefault(link[:3], link)
                    else:
                        message = f"WordNet has no sense {sense_key}"
                        finding = Finding(
                            "sense-missing", "verbnet", verb_class.location, member.key, message
                        )
                        self.found.findings[finding] = None

    def _roleset(self, statement: Statement) -> tuple[Roleset, Role | None] | None:
        reference = statement.subject
        key, label = f"{reference.lexicon}:{reference.id}", reference.role.upper()
        roleset = self.inventory.any_roleset.get(key)
        successors = self.successors.get((reference.version, reference.id), [])
        if roleset is None and len({record.current for record in successors}) == 1:
            roleset = self.inventory.rolesets.get(successors[0].current)
            label = dict(successors[0].arguments).get(label) or label
        if roleset is None:
            self.found.report("roleset-missing", statement, "", f"PropBank has no roleset {reference.id}")
            return None
        if not label:
            return roleset, None
        roles = [role for role in roleset.roles if label in (name_of(role.key).upper(), role.label)]
        roles = roles or [role for role in roleset.roles if role.label.startswith(f"{label}-")]
        if not roles:
            self.found.report(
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
            self.found.report("placeholder-class", statement, subject, f"{name!r} is not a class", reason)
            return None
        if repeated := re.fullmatch(r"(\D+\d.*?)(?:\s*\1)+", name):
            name = repeated[1]
            self.found.report("class-garbled", statement, subject, f"{name} is written several times over")
        found = self.classes.get(name)
        if found is None and not (reference is statement.object and self.found.is_current(statement)):
            # Another release's subclass, or its name for this number: the verb says where it is now.
            tree = self.classes.get(top_class_number(name))
            if tree and (members := self.inventory.members_near(tree.key, words)):
                found = members[0][0]
        if found is None:
            self.found.report(
                "class-missing", statement, subject, f"VerbNet has no class {name}", "target gone"
            )
        return found

    def _frame(self, statement: Statement, subject: str) -> Frame | None:
        name = statement.object.id
        frame = self.frames.get(folded(name))
        if frame is None and folded(name) not in PLACEHOLDERS:
            self.found.report(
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
            self.found.report("placeholder-role", statement, subject, message, "no counterpart")
        else:
            code = "thematic-role-missing" if reference.lexicon == "vn" else "frame-element-missing"
            self.found.report(
                code, statement, subject, f"{reference.id} has no {reference.role}", "target gone"
            )
        return None


class _Found:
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

    def result(self) -> AlignedLexicon:
        linked = {(link.subject, prefix_of(link.object)) for link in self.links.values()}
        gaps = [gap for key, gap in self.gaps.items() if key not in linked]
        disagreements = list(self._disagreements())
        # A role's disagreements are one node of the graph, which reveals the sources of them all.
        sources: dict[str, set[str]] = defaultdict(set)
        for gap in disagreements:
            sources[gap.subject].update(gap.sources)
        gaps += [gap._replace(sources=tuple(sorted(sources[gap.subject]))) for gap in disagreements]
        return AlignedLexicon(list(self.links.values()), gaps, findings=list(self.findings))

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


# NomBank grew alongside PropBank, so a few of its verbs are in 2.1.5 only.
_NOMBANK_RELEASES = ("1.0", "2.1.5")


def source_verbs(lexicon: Lexicon, former_rolesets: Iterable[FormerRoleset]) -> AlignedLexicon:
    """NomBank's links to its verbs, which it names as PropBank 1.0 did, and to each traceable role."""
    alignment = AlignedLexicon()
    if "propbank" not in lexicon.versions:
        return alignment
    rolesets = {roleset.key: roleset for roleset in lexicon.rolesets}
    verbs: dict[tuple[str, str], list[FormerRoleset]] = defaultdict(list)
    for former in former_rolesets:
        if former.pos == "v":
            verbs[former.release, former.id].append(former)
    statements: dict[str, list[Statement]] = defaultdict(list)
    for statement in lexicon.statements:
        if statement.subject.lexicon == "nb" and statement.object.lexicon == "pb":
            statements[f"nb:{statement.subject.id}"].append(statement)
    for noun, stated in statements.items():
        source = next(statement for statement in stated if not statement.subject.role)
        traced = next(
            filter(None, (verbs.get((release, source.object.id)) for release in _NOMBANK_RELEASES)), []
        )
        successors = _likeliest(rolesets[noun], [former for former in traced if former.current], rolesets)
        if not successors:
            cause = traced[0].evidence if traced else "PropBank has no record of it"
            alignment.findings.append(_finding("source-verb-missing", noun, source, cause))
        elif len(successors) > 1:
            names = ", ".join(id_of(former.current) for former in successors)
            alignment.findings.append(
                _finding("source-verb-split", noun, source, f"it was split into {names}")
            )
        for former in successors:
            verb = rolesets[former.current]
            evidence = f"NomBank derives it from {former.id} of PropBank {former.release} ({former.evidence})"
            alignment.links.append(_link(noun, "sourceVerb", verb.key, evidence, former))
            _link_roles(alignment, noun, [s for s in stated if s.subject.role], former, verb)
    return alignment


def _likeliest(
    noun: Roleset, successors: list[FormerRoleset], rolesets: dict[str, Roleset]
) -> list[FormerRoleset]:
    """Of a split verb: the parts that have the noun as an alias, and of those the one that kept the id."""
    listing = [former for former in successors if Alias(noun.lemma, "n") in rolesets[former.current].aliases]
    successors = listing or successors
    return [former for former in successors if rolesets[former.current].id == former.id] or successors


def _link_roles(
    alignment: AlignedLexicon, noun: str, statements: list[Statement], former: FormerRoleset, verb: Roleset
) -> None:
    roles = {name_of(role.key): role.key for role in verb.roles}
    # A statement with a note only keeps the noun's own number, so it yields to one that names the number.
    named = {statement.object.role for statement in statements if not statement.note}
    linked: dict[str, list[Link]] = defaultdict(list)
    for statement in statements:
        old = statement.object.role
        if statement.note and old in named:
            continue
        labels = {new for label, new in former.arguments if label == old}
        labels = labels or ({old} if is_modifier(old) else set())
        if len(labels) == 1 and (role := roles.get(labels.pop())):
            verb_role = f"{old} of {former.id}"
            how = f"keeps the number of {verb_role}" if statement.note else f"is stated to be {verb_role}"
            evidence = f"NomBank's {statement.subject.role} {how}"
            if (verb.id, name_of(role)) != (former.id, old):
                evidence += f", now {name_of(role)} of {verb.id}"
            subject = role_key(noun, statement.subject.role)
            linked[role].append(_link(subject, "counterpart", role, evidence, former))
        elif not statement.note:
            cause = f"its {old}, which {statement.subject.role} names, is no single role of {verb.id}"
            alignment.findings.append(_finding("source-role-missing", noun, statement, cause))
    # Where the verb has since merged two arguments into one, neither of the noun's is that role.
    alignment.links += [links[0] for links in linked.values() if len(links) == 1]


def _link(subject: str, relation: Relation, target: str, evidence: str, former: FormerRoleset) -> Link:
    sources = ("nombank", *former.sources)
    return Link(subject, relation, target, "stated", sources, evidence, versions=(former.release,))


def _finding(code: str, noun: str, statement: Statement, cause: str) -> Finding:
    message = f"{statement.subject.id} names the verb {statement.object.id}, but {cause}"
    return Finding(code, statement.source, statement.location, noun, message)
