"""Check each stated link against its target. It becomes a link or a finding: none dangles."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, TypeVar

from lexgraph.align.inventory import Inventory, class_number, folded, words_of
from lexgraph.align.resolution import Resolution
from lexgraph.keys import name_of
from lexgraph.model import (
    Alignment,
    Finding,
    FormerRoleset,
    Frame,
    FrameElement,
    Link,
    Location,
    Reference,
    Role,
    Roleset,
    Statement,
    ThematicRole,
    VerbClass,
)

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
            tree = self.classes.get(class_number(name).partition("-")[0])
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
