"""One `<roleset>`: its aliases, roles, usage flags, notes and links."""

import re
from functools import lru_cache

from lexgraph import keys
from lexgraph.errors import InputError
from lexgraph.ingest.propbank_example import argument_label, read_example
from lexgraph.ingest.xml import Element, text_of
from lexgraph.model import (
    Alias,
    Finding,
    Location,
    MultiwordPattern,
    Reference,
    Role,
    Roleset,
    Statement,
    Token,
    Usage,
)

# On a NomBank role that names no argument of the verb, and so keeps its own number.
SAME_NUMBER = "same number"

_PREFIX_OF = {source: prefix for prefix, source in keys.SOURCE_OF.items()}
_LINKED_LEXICONS = {"verbnet": "vn", "framenet": "fn"}
_REGULAR_ID = re.compile(r"[^\s.]+\.\d\d")
_REGULAR_LABEL = re.compile(r"ARG(\d+|A|M(-[A-Z]+)?)")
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
            role._replace(key=keys.role_key(key, keys.name_of(role.key))) for role in self.roleset.roles
        )
        self.roleset = self.roleset._replace(key=key, roles=roles)
        self.findings = [finding._replace(subject=key) for finding in self.findings]
        self.statements = [
            statement._replace(subject=statement.subject._replace(id=keys.id_of(key)))
            for statement in self.statements
        ]


def read_roleset(source: str, file: str, lemma: str, element: Element) -> Entry:
    id = element.get("id", "").strip()
    if not id:
        raise InputError(file, element.sourceline or 0, "a <roleset> has no id")
    entry = Entry(source, file, id)
    verb = _read_attribute_links(entry, element)
    aliases: list[Alias] = []
    patterns: list[MultiwordPattern] = []
    roles: dict[str, Role] = {}
    usage: list[Usage] = []
    examples: list[Element] = []
    for child in element:
        match child.tag:
            case "example":
                examples.append(child)
            case "note":
                pass
            case "aliases":
                _read_aliases(entry, child, aliases, patterns)
            case "roles":
                _read_roles(entry, child, roles, verb)
            case "usagenotes":
                usage += [_usage(*flag.items()) for flag in child]
            case "lexlinks":
                for link in child:
                    _read_link(entry, entry.subject, link)
            case _:
                _report_misplaced(entry, child)
    labels = {role.label for role in roles.values()}
    flags = ("amr-umr",) if "AMR-UMR-" in file else ()
    phrasal = any(alias.pos == "v" and "_" in alias.lemma for alias in aliases) or (
        not aliases and "_" in lemma
    )
    entry.roleset = Roleset(
        key=entry.key,
        id=id,
        lemma=lemma,
        description=" ".join(element.get("name", "").split()),
        roles=tuple(roles.values()),
        location=Location(file, element.sourceline or 0),
        aliases=tuple(aliases) or _implied_aliases(source, file, lemma, element),
        examples=tuple([read_example(example, labels, entry.report) for example in examples]),
        patterns=tuple(patterns),
        usage=tuple(usage),
        notes=tuple(filter(None, map(text_of, element.iter("note")))),
        flags=(*flags, "phrasal") if phrasal else flags,
    )
    _report_irregularities(entry, element)
    return entry


def _report_irregularities(entry: Entry, element: Element) -> None:
    roleset = entry.roleset
    if not _REGULAR_ID.fullmatch(roleset.id):
        entry.report("roleset-id-irregular", element, "the id is not a lemma, a dot and two digits")
    elif roleset.usage and roleset.id[:-3] != roleset.lemma:
        entry.report("roleset-lemma-differs", element, f"it stands under the predicate {roleset.lemma!r}")
    if not roleset.roles:
        entry.report("roleset-without-roles", element, "no role is defined")
    if not roleset.examples:
        entry.report("roleset-without-examples", element, "no example is given")


def _report_misplaced(entry: Entry, element: Element) -> None:
    message = f"<{element.tag}> does not belong here and is not read: {text_of(element)[:80]!r}"
    entry.report("element-misplaced", element, message)


@lru_cache(maxsize=256)
def _usage(*attributes: tuple[str, str]) -> Usage:
    values = dict(attributes)
    return Usage(values.get("resource", ""), values.get("version", ""), values.get("inuse") == "+")


def _implied_aliases(source: str, file: str, lemma: str, element: Element) -> tuple[Alias, ...]:
    """Releases before 3.0 have no aliases: the predicate is the word, and the file gives its part of speech."""
    if not lemma or element.find("usagenotes") is not None:
        return ()
    if source == "nombank" or file.endswith("-n.xml"):
        return (Alias(lemma, "n"),)
    return (Alias(lemma, "j" if file.endswith("-j.xml") else "v"),)


def _read_aliases(
    entry: Entry, element: Element, aliases: list[Alias], patterns: list[MultiwordPattern]
) -> None:
    for child in element:
        if child.tag == "mwp-descriptions":
            patterns.append(_read_pattern(entry, child))
        elif child.tag in ("alias", "argalias"):
            argument = argument_label(child.get("arg", "")) if child.tag == "argalias" else ""
            alias = Alias(text_of(child), child.get("pos", "").strip(), argument)
            if alias in aliases:
                entry.report("alias-repeated", child, f"the alias {alias.lemma!r} is listed twice")
            aliases.append(alias)
            _state_each(entry, "vn", child.get("verbnet"), child)
            _state_each(entry, "fn", child.get("framenet"), child)
        else:
            _report_misplaced(entry, child)


def _read_pattern(entry: Entry, element: Element) -> MultiwordPattern:
    syntax = element.find("syntaxdesc")
    tokens = tuple(
        Token(
            slot=token.get("slot", ""),
            word=text_of(token),
            pos=token.get("pos", ""),
            head=token.get("head", ""),
            dependency=token.get("dep", ""),
            argument=argument_label(number) if (number := token.get("arg")) else "",
        )
        for token in element.iter("token")
    )
    name = element.get("id", "")
    if syntax is None or not all(token.word for token in tokens):
        fault = "no syntax" if syntax is None else "an empty token"
        entry.report("pattern-incomplete", element, f"the multi-word description {name!r} has {fault}")
    mappings = tuple(
        (text_of(mapping.find("source")), text_of(mapping.find("target")))
        for mapping in element.iter("mapping")
    )
    return MultiwordPattern(name, "" if syntax is None else syntax.get("slots", ""), tokens, mappings)


def _read_roles(entry: Entry, element: Element, roles: dict[str, Role], verb: str) -> None:
    for child in element:
        if child.tag == "role":
            role = _read_role(entry, child, roles, verb)
            roles[role.key] = role
        elif child.tag != "note":
            _report_misplaced(entry, child)


def _read_role(entry: Entry, element: Element, earlier: dict[str, Role], verb: str) -> Role:
    number, written_tag = element.get("n", ""), element.get("f")
    tag = (written_tag or "").strip(" -").upper()
    label = name = argument_label(number, tag)
    key = f"{entry.key}.{label}"
    if key in earlier:
        entry.report("role-duplicate", element, f"{label} is defined twice")
        key = keys.unused(key, earlier)
        name = keys.name_of(key)
    if not number.isdecimal() and not (number in ("m", "M", "a", "A") and _REGULAR_LABEL.fullmatch(label)):
        entry.report("role-number-irregular", element, f"n={number!r} is not a number, A or M")
    # Older releases leave tags out or write them in lower case as a matter of course.
    if (written_tag != tag or not tag) and element.xpath("boolean(../../usagenotes)"):
        entry.report("role-tag-irregular", element, f"{label} has the function tag {written_tag or ''!r}")
    if len(element) or verb:
        subject = Reference(entry.subject.lexicon, entry.subject.id, "", name)
        for link in element.iter("rolelink", "vnrole"):
            if link.tag == "rolelink":
                _read_link(entry, subject, link)
            else:
                _state_each(entry, "vn", link.get("vncls"), link, subject, link.get("vntheta", "").strip())
        if verb:
            stated = element.get("source")
            target = Reference("pb", verb, "1.0", argument_label(stated, tag) if stated else label)
            entry.state(subject, target, element, "" if stated else SAME_NUMBER)
    return Role(key, label, " ".join(element.get("descr", "").split()), tag)


def _read_link(entry: Entry, subject: Reference, link: Element) -> None:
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


def _read_attribute_links(entry: Entry, element: Element) -> str:
    """State the links that older releases write as attributes. Returns NomBank's source verb, if any."""
    _state_each(entry, "vn", element.get("vncls"), element)
    _state_each(entry, "fn", element.get("framnet"), element)
    source = element.get("source", "").strip()
    if not source or entry.source != "nombank":
        return ""
    if not (match := _SOURCE_VERB.fullmatch(source)):
        entry.report("source-verb-malformed", element, f"source={source!r} is not verb-LEMMA.NN")
        return ""
    entry.state(entry.subject, Reference("pb", match[1], "1.0"), element)
    return match[1]


def _state_each(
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
