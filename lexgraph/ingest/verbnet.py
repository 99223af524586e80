"""VerbNet 3.4, 3.3 and 2.1: one file for each top class, with its subclasses inside."""

import re
from collections.abc import Container, Iterator
from pathlib import PurePosixPath

from lexgraph.ids import role_key, unused
from lexgraph.ingest.xml import Element, documents, text_of, unread
from lexgraph.model import (
    Constituent,
    Finding,
    Lexicon,
    Location,
    Member,
    Reference,
    Restriction,
    SemanticPredicate,
    Statement,
    SyntacticFrame,
    ThematicRole,
    VerbClass,
)
from lexgraph.sources import Archive

# A checkout holds other editions of the same classes beside the release.
PATTERNS = ("verbnet3.4/*.xml", "verbnet3.3/*.xml", "*.xml")
MISPLACED = "THEMROLE | SUBCLASS | THEMROLES/*/SELRESTR | FRAMES/*/SYNTAX/*/SYNRESTR | FRAMES/*/*/PRED/PRED"
_IN_CLASS = {"MEMBERS", "MEMBER", "THEMROLES", "THEMROLE", "FRAMES", "FRAME", "SUBCLASSES", "VNSUBCLASS"}
_READ = {
    "VNCLASS": _IN_CLASS | {"SUBCLASS"},  # which MISPLACED reports
    "VNSUBCLASS": _IN_CLASS | {"SUBCLASS"},
    "SUBCLASSES": {"VNSUBCLASS"},
    "MEMBERS": {"MEMBER"},
    "MEMBER": set(),
    "THEMROLES": {"THEMROLE"},
    "THEMROLE": {"SELRESTRS", "SELRESTR"},
    "SELRESTRS": {"SELRESTRS", "SELRESTR"},
    "SYNRESTRS": {"SYNRESTRS", "SYNRESTR"},
    "FRAMES": {"FRAME"},
    "FRAME": {"DESCRIPTION", "EXAMPLES", "EXAMPLE", "SYNTAX", "SEMANTICS", "PRED"},
    "EXAMPLES": {"EXAMPLE"},
    "SEMANTICS": {"PRED"},
    "PRED": {"ARGS", "ARG", "PRED"},
    "ARGS": {"ARG"},
}
SENSE_KEY = re.compile(r"[^%]+%\d:\d\d:\d\d::")
# In semantics, `?Theme` is a role left unexpressed, and `Patient_I` one part of a plural role.
ROLE_MARKS = re.compile(r"^\?|_[IJij]$")


def read(archive: Archive) -> Lexicon:
    roots = list(documents(archive, *PATTERNS, root="VNCLASS"))
    lexicon = Lexicon(versions={archive.source: archive.version or _version(roots)})
    reader = _Classes(archive, lexicon)
    for name, root in roots:
        reader.add_file(name, root)
    return lexicon


def _version(roots: list[tuple[str, Element]]) -> str:
    """No file states its release, but each release gave members a new attribute."""
    if roots and (named := re.search(r"verbnet(\d\.\d)/", roots[0][0])):
        return named[1]
    attributes = {name for _, root in roots for member in root.iter("MEMBER") for name in member.attrib}
    return "3.4" if "verbnet_key" in attributes else "3.3" if "grouping" in attributes else "2.1"


class _Classes:
    """Adds each file's classes, links and findings to a lexicon."""

    def __init__(self, archive: Archive, lexicon: Lexicon) -> None:
        self.archive, self.lexicon = archive, lexicon
        self.version = lexicon.versions[archive.source]
        self.name = ""
        self.keys: set[str] = set()
        self.member_of: dict[str, str] = {}  # by verbnet_key

    def add_file(self, name: str, root: Element) -> None:
        self.name = name
        self._add(root, None)
        self.lexicon.findings += unread(self.archive.source, name, root, _READ)

    def _add(self, element: Element, parent: VerbClass | None) -> None:
        class_id = element.get("ID", "").strip()
        if not class_id:
            self.archive.reject(self._location(element), "a class has no ID")
            return
        key = unused(f"vn:{class_id}", self.keys)
        self.keys.add(key)
        self._check_class(element, key, class_id, parent)
        roles = self._roles(element, key, parent)
        verb_class = VerbClass(
            key,
            class_id,
            parent.key if parent else "",
            tuple(self._members(element, key, class_id, {role.key for role in roles})),
            roles,
            tuple(self._frames(element, key, {role.name for role in roles})),
            self._location(element),
        )
        self.lexicon.classes.append(verb_class)
        for subclass in _children(element, "SUBCLASSES", "VNSUBCLASS"):
            self._add(subclass, verb_class)

    def _check_class(self, element: Element, key: str, class_id: str, parent: VerbClass | None) -> None:
        if key != f"vn:{class_id}":
            self._report("class-duplicate", element, key, f"{class_id} is defined more than once")
        if parent is None and PurePosixPath(self.name).stem != class_id:
            self._report("file-name-mismatch", element, key, f"the file is not named after {class_id}")
        if parent and class_id.rpartition("-")[0] != parent.id:
            message = f"{class_id} is a subclass of {parent.id}, but does not add one number to that id"
            self._report("subclass-id-mismatch", element, key, message)
        for stray in element.xpath(MISPLACED):
            message = f"<{stray.tag}> stands directly in <{stray.getparent().tag}>"
            self._report("element-misplaced", stray, key, message)

    def _roles(self, element: Element, key: str, parent: VerbClass | None) -> tuple[ThematicRole, ...]:
        inherited = parent.roles if parent else ()
        roles = {role.name: role._replace(key=_part_key(key, role.name)) for role in inherited}
        for role in _children(element, "THEMROLES", "THEMROLE"):
            name = role.get("type", "").strip()
            if not name:
                self._report("name-missing", role, key, "a <THEMROLE> has no type, and is left out")
            elif name in roles and roles[name].declared_in == key:
                message = f"{name} is declared twice, and the second declaration is left out"
                self._report("role-duplicate", role, roles[name].key, message)
            else:
                roles[name] = ThematicRole(_part_key(key, name), name, key, _restriction(role, "SELRESTR"))
        return tuple(roles.values())

    def _members(self, element: Element, key: str, class_id: str, taken: set[str]) -> Iterator[Member]:
        lemmas: set[str] = set()
        for member in _children(element, "MEMBERS", "MEMBER"):
            name = member.get("name", "")
            lemma = name.strip().lstrip("?")
            if not lemma:
                self._report("name-missing", member, key, "a <MEMBER> has no name, and is left out")
                continue
            member_key = unused(_part_key(key, lemma), taken)
            taken.add(member_key)
            if lemma in lemmas:
                self._report("member-duplicate", member, member_key, f"{lemma} is listed twice")
            lemmas.add(lemma)
            self._check_member(member, member_key, name)
            self._link_frames(member, class_id, lemma)
            yield Member(
                member_key,
                lemma,
                member.get("verbnet_key", ""),
                *self._sense_keys(member, member_key),
                tuple(member.get("grouping", "").split()),
                _features(member.get("features", "")),
            )

    def _check_member(self, member: Element, key: str, name: str) -> None:
        if " " in name or "?" in name:
            self._report("member-name-irregular", member, key, f"{name!r} holds a space or a question mark")
        if verbnet_key := member.get("verbnet_key"):
            if (first := self.member_of.setdefault(verbnet_key, key)) != key:
                self._report("member-key-duplicate", member, key, f"{verbnet_key} is also the key of {first}")
        elif self.version == "3.4":
            self._report("member-key-missing", member, key, f"{name} has no verbnet_key")

    def _sense_keys(self, member: Element, key: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        whole, uncertain = [], []
        for written in member.get("wn", "").split():
            sense_key = written.lstrip("?").rstrip(":") + "::"
            whole.append(sense_key)
            if written.startswith("?"):
                uncertain.append(sense_key)
            if not SENSE_KEY.fullmatch(sense_key):
                self._report("sense-key-malformed", member, key, f"{written!r} is no WordNet sense key")
        return tuple(whole), tuple(uncertain)

    def _link_frames(self, member: Element, class_id: str, lemma: str) -> None:
        source = self.archive.source
        for frame in member.get("fn_mapping", "").replace(",", " ").split():
            if frame != "None":
                subject = Reference("vn", class_id, self.version, member=lemma)
                statement = Statement(source, subject, Reference("fn", frame), self._location(member))
                self.lexicon.statements.append(statement)

    def _frames(self, element: Element, key: str, roles: set[str]) -> Iterator[SyntacticFrame]:
        for frame in _children(element, "FRAMES", "FRAME"):
            for code, place, message in _frame_defects(frame, roles):
                self._report(code, place, key, message)
            yield _syntactic_frame(frame)

    def _location(self, element: Element) -> Location:
        return Location(self.name, element.sourceline or 0)

    def _report(self, code: str, element: Element, subject: str, message: str) -> None:
        finding = Finding(code, self.archive.source, self._location(element), subject, message)
        self.lexicon.findings.append(finding)


def _part_key(class_key: str, name: str) -> str:
    """The last dot of a key ends its owner, so `k.o.` cannot keep its own."""
    return role_key(class_key, name.replace(".", "_").replace(" ", "_"))


def _features(written: str) -> tuple[str, ...]:
    """They come as `+cover +purpose`, as `velocity: +fast; motion_medium: air`, or as a bare phrase."""
    pieces = written.split(";") if ":" in written else re.split(r"(?=\+)|\s(?=-)", written)
    features = (piece.strip() for piece in pieces)
    return tuple(dict.fromkeys(feature for feature in features if feature not in ("", "None")))


def _syntactic_frame(frame: Element) -> SyntacticFrame:
    description = {
        name: value for found in frame.iterchildren("DESCRIPTION") for name, value in found.items()
    }
    return SyntacticFrame(
        description.get("primary", "").strip(),
        description.get("secondary", "").strip(),
        tuple(text_of(example) for example in frame.iter("EXAMPLE")),
        tuple(_constituent(part) for syntax in frame.iterchildren("SYNTAX") for part in syntax),
        tuple(_predicate(predicate) for predicate in frame.iter("PRED")),
        description.get("descriptionNumber", ""),
        description.get("xtag", ""),
    )


def _frame_defects(frame: Element, roles: Container[str]) -> Iterator[tuple[str, Element, str]]:
    """The code, place and message of each. `roles` are the names that the class declares or inherits."""
    for predicate in frame.iter("PRED"):
        if (mark := predicate.get("bool", "")) not in ("", "!", "?"):
            yield "predicate-mark-unknown", predicate, f"bool={mark!r} is neither ! nor ?"
    for use in frame.iter("NP", "ARG"):
        value = use.get("value", "")
        if value in roles or (use.tag == "ARG" and use.get("type") != "ThemRole"):
            continue
        if value and ROLE_MARKS.sub("", value.strip()) not in roles:
            part = "syntax" if use.tag == "NP" else "semantics"
            yield f"{part}-role-undeclared", use, f"a frame's {part} names {value}, which the class lacks"


def _children(element: Element, wrapper: str, tag: str) -> Iterator[Element]:
    """The elements in their wrapper, and those that were put beside it by mistake."""
    for child in element.iterchildren(wrapper, tag):
        yield from child.iterchildren(tag) if child.tag == wrapper else (child,)


def _restriction(element: Element, tag: str) -> Restriction | None:
    """The restrictions directly inside an element. They are joined by `and` unless it says otherwise."""
    parts = []
    for child in element.iterchildren(tag, tag + "S"):
        if child.tag == tag:
            parts.append(Restriction(child.get("type", ""), child.get("Value") != "-"))
        elif len(child) and (group := _restriction(child, tag)):
            parts.append(group)
    if len(parts) > 1:
        return Restriction(logic=element.get("logic", "and").lower(), parts=tuple(parts))
    return parts[0] if parts else None


def _constituent(element: Element) -> Constituent:
    value = element.get("value", "").strip()
    return Constituent(
        str(element.tag), value, _restriction(element, "SELRESTR"), _restriction(element, "SYNRESTR")
    )


def _predicate(element: Element) -> SemanticPredicate:
    arguments = tuple(
        (argument.get("type", ""), argument.get("value", "").strip())
        for argument in _children(element, "ARGS", "ARG")
    )
    mark = element.get("bool")
    return SemanticPredicate(element.get("value", "").strip(), arguments, mark == "!", mark == "?")
