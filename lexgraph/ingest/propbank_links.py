"""What a roleset states of VerbNet, of FrameNet and, in NomBank, of its source verb."""

import re
from functools import lru_cache

from lexgraph import ids
from lexgraph.ids import argument_label
from lexgraph.ingest.xml import Element
from lexgraph.model import Finding, Location, Reference, Roleset, Statement

# On a NomBank role that names no argument of the verb, and so keeps its own number.
SAME_NUMBER = "same number"

_PREFIX_OF = {source: prefix for prefix, source in ids.SOURCE_OF.items()}
_LINKED_LEXICONS = {"verbnet": "vn", "framenet": "fn"}
_SOURCE_VERB = re.compile(r"verb-(\S+\.\d+)")
_LIST_SEPARATOR = re.compile(r"[\s,;]+")


class Entry:
    """A roleset, with what it states of other lexicons and what is wrong with it."""

    roleset: Roleset

    def __init__(self, source: str, file: str, id: str) -> None:
        self.source, self.file = source, file
        self.subject = Reference(_PREFIX_OF[source], id)
        self.key = f"{self.subject.lexicon}:{id}"
        self.statements: list[Statement] = []
        self.findings: list[Finding] = []

    def report(self, code: str, element: Element, message: str) -> None:
        location = Location(self.file, element.sourceline or 0)
        self.findings.append(Finding(code, self.source, location, self.key, f"{self.subject.id}: {message}"))

    def state(self, subject: Reference, target: Reference, element: Element, note: str = "") -> None:
        location = Location(self.file, element.sourceline or 0)
        self.statements.append(Statement(self.source, subject, target, location, "link", note))

    def rename(self, key: str) -> None:
        roles = tuple(
            role._replace(key=ids.role_key(key, ids.name_of(role.key))) for role in self.roleset.roles
        )
        self.roleset = self.roleset._replace(key=key, roles=roles)
        self.findings = [finding._replace(subject=key) for finding in self.findings]
        self.statements = [
            statement._replace(subject=statement.subject._replace(id=ids.id_of(key)))
            for statement in self.statements
        ]


def read_role_links(entry: Entry, element: Element, name: str, tag: str, verb: str) -> None:
    subject = Reference(entry.subject.lexicon, entry.subject.id, "", name)
    for link in element.iter("rolelink", "vnrole"):
        if link.tag == "rolelink":
            read_link(entry, subject, link)
        else:
            state_each(entry, "vn", link.get("vncls"), link, subject, link.get("vntheta", "").strip())
    if verb:
        stated = element.get("source")
        target = Reference("pb", verb, "1.0", argument_label(stated or element.get("n", ""), tag))
        entry.state(subject, target, element, "" if stated else SAME_NUMBER)


def read_link(entry: Entry, subject: Reference, link: Element) -> None:
    role = (link.text or "").strip() if subject.role else ""
    target = _target(link.get("resource", ""), link.get("class", ""), link.get("version", ""), role)
    if target is None:
        entry.report("link-resource-unknown", link, f"a link names the resource {link.get('resource', '')!r}")
    elif subject.role and not role:
        entry.report("link-role-blank", link, f"the link from {subject.role} to {target.id} names no role")
    else:
        entry.state(subject, target, link)


@lru_cache(maxsize=2**14)
def _target(resource: str, id: str, version: str, role: str) -> Reference | None:
    lexicon = _LINKED_LEXICONS.get(resource.strip().lower())
    release = version.strip().lower().removeprefix("verbnet")
    return Reference(lexicon, id.strip(), "" if release == "unk" else release, role) if lexicon else None


def read_attribute_links(entry: Entry, element: Element) -> str:
    """State the links that older releases write as attributes. Returns NomBank's source verb, if any."""
    state_each(entry, "vn", element.get("vncls"), element)
    state_each(entry, "fn", element.get("framnet"), element)
    source = element.get("source", "").strip()
    if not source or entry.source != "nombank":
        return ""
    if not (match := _SOURCE_VERB.fullmatch(source)):
        entry.report("source-verb-malformed", element, f"source={source!r} is not verb-LEMMA.NN")
        return ""
    entry.state(entry.subject, Reference("pb", match[1], "1.0"), element)
    return match[1]


def state_each(
    entry: Entry,
    lexicon: str,
    ids: str | None,
    element: Element,
    subject: Reference | None = None,
    role: str = "",
) -> None:
    """State a link to each id of a hand-typed list: `45.4, 23.1`, `29. 5`, or `-` for none."""
    if not ids or (subject and not role):
        return
    for id in _LIST_SEPARATOR.split(ids.replace(". ", ".")):
        if id.strip("-"):
            entry.state(subject or entry.subject, Reference(lexicon, id, "", role), element)
