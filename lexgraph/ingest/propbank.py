"""PropBank's frame files in every release, and others in its formats: NomBank's, drafts, added lexicons."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath

from lexgraph import data, ids
from lexgraph.errors import InputError
from lexgraph.ids import argument_label, english_id, headword_of
from lexgraph.ingest import xml
from lexgraph.ingest.examples import read_example
from lexgraph.ingest.table import Reject, refuse
from lexgraph.ingest.xml import Element, text_of
from lexgraph.model import (
    Alias,
    Finding,
    Lexicon,
    Location,
    MultiwordPattern,
    Predicate,
    Reference,
    Role,
    Roleset,
    Statement,
    Token,
    Usage,
)
from lexgraph.sources import Archive

FRAME_FILES = ("frames/*.xml", "*.xml")
AMR_FILE = "AMR-UMR-*.xml"
# The readers of a roleset's other parts report for themselves.
_READ = {
    "frameset": ("predicate", "note"),
    "predicate": ("roleset", "note"),
    "role": ("rolelinks", "rolelink", "vnrole", "note"),
    "rolelinks": ("rolelink", "vnrole", "note"),
}

_AMR_FILE = "AMR-UMR-"
_REGULAR_ID = re.compile(r"[^\s.]+\.\d\d")
_REGULAR_LABEL = re.compile(r"ARG(\d+|A|M(-[A-Z]+)?)")
# On a NomBank role that names no argument of the verb, and so keeps its own number.
SAME_NUMBER = "same number"
_LINKED_LEXICONS = {"verbnet": "vn", "framenet": "fn"}
_ENGLISH_PROPBANK = re.compile(r"(en(g|glish)?[ _-]*)?(propbank|pb)([ _(-]*en(g|glish)?\)?)?", re.I)
_ROLESET_ID = re.compile(r"[\w'-]+\.\d+")
# The commonest words make up a seventh of English text, and next to none of any other.
_WORDS_TO_JUDGE, _LEAST_ENGLISH = 200, 0.02
_SOURCE_VERB = re.compile(r"verb-(\S+\.\d+)")
_AFTER_AN_ID = re.compile(r"(?<=\d)[\s,;/|]+(?=[A-Za-z])")
_LIST_SEPARATOR = re.compile(r"[\s,;]+")


class _Parsed:
    """A roleset, with what it states of other lexicons and what is wrong with it."""

    roleset: Roleset

    def __init__(self, source: str, file: str, id: str, has_usage_notes: bool) -> None:
        self.source, self.file = source, file
        self.has_usage_notes = has_usage_notes  # as in release 3.4
        self.subject = Reference(ids.source_prefix(source), id)
        self.key = f"{self.subject.lexicon}:{id}"
        self.is_foreign = ids.is_added(self.key)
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


# A predicate's lemma, its notes and its rolesets, whose keys are not yet unique.
_Group = tuple[str, tuple[str, ...], list[_Parsed]]


def read(archive: Archive) -> Lexicon:
    """Every roleset of PropBank, NomBank or the drafts, with its links as written."""
    documents = [xml.documents(archive, *FRAME_FILES)]
    if (amr := archive.names(AMR_FILE)) and set(amr) - set(archive.names(*FRAME_FILES)):
        documents.append(xml.documents(archive, AMR_FILE))
    groups: list[_Group] = []
    unread: list[Finding] = []
    inflections: list[Location] = []
    release = "1.0"
    for files in documents:
        for name, root in files:
            release = archive.version or max(release, _release(name, root))
            try:
                groups += _read_predicates(archive.source, name, root)
                unread += xml.unread(archive.source, name, root, _READ)
                inflections += (Location(name, each.sourceline or 0) for each in root.iter("inflection"))
            except InputError as error:
                archive.reject(Location(error.file, error.line), error.cause)
    lexicon = _gather(archive.source, groups)
    if archive.source != "drafts" and not archive.version and (why := _why_not_english(lexicon)):
        advice = "add it with `lexgraph lexicon add NAME PATH --language L`, and leave out --source"
        raise InputError(str(archive.path), 0, f"is another language's lexicon, as {why}: {advice}")
    lexicon.findings += unread
    if inflections:
        # Most examples before 3.4 have one, and a finding for each would bury the others.
        message = f"an example's <inflection> is not read; there are {len(inflections):,}, from this one on"
        lexicon.findings.append(Finding("example-part-unread", archive.source, inflections[0], "", message))
    lexicon.versions[archive.source] = archive.version or ("" if archive.source == "drafts" else release)
    return lexicon


def _why_not_english(lexicon: Lexicon) -> str:
    """Empty unless that is plain."""
    rolesets = lexicon.rolesets
    linked = {
        one.subject.id
        for one in lexicon.statements
        if one.object.lexicon == "fn" and _ROLESET_ID.fullmatch(one.object.id)
    }
    linked |= {
        ids.id_of(one.subject)
        for one in lexicon.findings
        if _ENGLISH_PROPBANK.search(one.message) and one.code == "link-resource-unknown"
    }
    if 2 * len(linked) > len(rolesets):
        return "most of its rolesets are linked to English ones"
    if 2 * sum(not roleset.id.isascii() for roleset in rolesets) > len(rolesets):
        return "most of its verbs have letters that English lacks"
    words = " ".join(example.text for roleset in rolesets for example in roleset.examples).lower().split()
    commonest = set(data.table("english-words")["lists"]["commonest"].split())
    if len(words) >= _WORDS_TO_JUDGE and sum(map(commonest.__contains__, words)) < _LEAST_ENGLISH * len(
        words
    ):
        return "its examples lack the commonest English words"
    return ""


def read_frame_file(source: str, name: str, root: Element) -> Lexicon:
    """One parsed frame file, as `read` would read it for that source. Raises InputError if it is not one."""
    return read_frame_files(source, [(name, root)], refuse)


def read_frame_files(source: str, documents: Iterable[tuple[str, Element]], reject: Reject) -> Lexicon:
    """Parsed files, by name. One that cannot be read goes to `reject`, which may raise."""
    groups: list[_Group] = []
    unread: list[Finding] = []
    for name, root in documents:
        try:
            groups += _read_predicates(source, name, root)
            unread += xml.unread(source, name, root, _READ)
        except InputError as error:
            reject(Location(error.file, error.line), error.cause)
    lexicon = _gather(source, groups)
    lexicon.findings += unread
    return lexicon


def _read_predicates(source: str, name: str, root: Element) -> list[_Group]:
    if root.tag != "frameset":
        raise InputError(
            name, root.sourceline or 0, f"not a frame file: it holds <{root.tag!s}>, not <frameset>"
        )
    groups: list[_Group] = []
    file_notes: list[str] = []
    for child in root:
        if child.tag == "predicate":
            lemma = child.get("lemma", "").strip()
            notes = tuple(filter(None, map(text_of, child.iterchildren("note"))))
            rolesets = [_read_roleset(source, name, lemma, element) for element in child.iter("roleset")]
            groups.append((lemma, notes, rolesets))
        elif child.tag == "note" and (note := text_of(child)):
            file_notes.append(note)
        elif child.tag == "roleset":
            raise InputError(name, child.sourceline or 0, "a <roleset> stands outside any <predicate>")
    if file_notes and groups:
        lemma, notes, rolesets = groups[0]
        groups[0] = lemma, (*file_notes, *notes), rolesets
    return groups


def _gather(source: str, groups: list[_Group]) -> Lexicon:
    _separate_duplicates(source, [parsed for _, _, rolesets in groups for parsed in rolesets])
    lexicon = Lexicon()
    for lemma, notes, rolesets in groups:
        lexicon.predicates.append(Predicate(lemma, tuple(parsed.roleset.key for parsed in rolesets), notes))
        for parsed in rolesets:
            lexicon.rolesets.append(parsed.roleset)
            lexicon.statements += parsed.statements
            lexicon.findings += parsed.findings
    return lexicon


def _separate_duplicates(source: str, rolesets: list[_Parsed]) -> None:
    bearers: dict[str, list[_Parsed]] = defaultdict(list)
    for parsed in rolesets:
        bearers[parsed.roleset.key].append(parsed)
    taken = set(bearers)
    for key, same_key in bearers.items():
        if len(same_key) == 1:
            continue
        first, *others = sorted(same_key, key=_claim_to_id)
        for parsed in others:
            parsed.rename(ids.unused(key, taken))
            roleset, holder = parsed.roleset, first.roleset.location
            taken.add(roleset.key)
            # Before 3.0, verbs and nouns were numbered apart: sharing an id is no fault of theirs.
            if _file_pos(holder.file) == _file_pos(roleset.location.file):
                message = f"{roleset.id} is also defined at {holder.file}:{holder.line}, which takes the id"
                parsed.findings.append(
                    Finding("roleset-duplicate", source, roleset.location, roleset.key, message)
                )


def _claim_to_id(parsed: _Parsed) -> tuple[bool, bool]:
    """Least for a verb, and then for a roleset in the file that is named after it."""
    file = parsed.roleset.location.file
    named_after = PurePosixPath(file).stem.removesuffix(f"-{_file_pos(file)}")
    return _file_pos(file) not in ("", "v"), named_after != headword_of(parsed.roleset.id)


def _file_pos(file: str) -> str:
    return ids.pos_suffix(file.removesuffix(".xml"))


def _release(name: str, root: Element) -> str:
    """The earliest release that the file can be of. Frame files name none, but each changed the format."""
    if next(root.iter("usagenotes", "lexlinks", "rolelinks", "propbank"), None) is not None:
        return "3.4"
    if next(root.iter("aliases"), None) is not None:
        return "3.1"
    return {"": "1.0", "j": "2.2.9"}.get(_file_pos(name), "2.1.5")


def _read_roleset(source: str, file: str, lemma: str, element: Element) -> _Parsed:
    id = element.get("id", "").strip()
    if not id:
        raise InputError(file, element.sourceline or 0, "a <roleset> has no id")
    parsed = _Parsed(source, file, id, next(element.iterchildren("usagenotes"), None) is not None)
    verb = _read_attribute_links(parsed, element)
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
                _read_aliases(parsed, child, aliases, patterns)
            case "roles":
                _read_roles(parsed, child, roles, verb)
            case "usagenotes":
                usage += [_usage(f.get("resource", ""), f.get("version", ""), f.get("inuse")) for f in child]
            case "lexlinks":
                for link in child:
                    _read_link(parsed, parsed.subject, link)
            case _:
                _report_misplaced(parsed, child)
    labels = {role.label for role in roles.values()}
    flags = ("amr-umr",) if _AMR_FILE in file else ()
    phrasal = any(alias.pos == "v" and "_" in alias.lemma for alias in aliases) or (
        not aliases and "_" in lemma
    )
    parsed.roleset = Roleset(
        key=parsed.key,
        id=id,
        lemma=lemma,
        description=" ".join(element.get("name", "").split()),
        roles=tuple(roles.values()),
        location=Location(file, element.sourceline or 0),
        aliases=tuple(aliases) or _implied_aliases(parsed, lemma),
        examples=tuple([read_example(example, labels, parsed.report) for example in examples]),
        patterns=tuple(patterns),
        usage=tuple(usage),
        notes=tuple(filter(None, map(text_of, element.iter("note")))),
        flags=(*flags, "phrasal") if phrasal else flags,
    )
    _report_irregularities(parsed, element)
    return parsed


def _report_irregularities(parsed: _Parsed, element: Element) -> None:
    roleset = parsed.roleset
    if not _REGULAR_ID.fullmatch(roleset.id):
        parsed.report("roleset-id-irregular", element, "the id is not a lemma, a dot and two digits")
    elif roleset.usage and roleset.id[:-3] != roleset.lemma:
        parsed.report("roleset-lemma-differs", element, f"it stands under the predicate {roleset.lemma!r}")
    if not roleset.roles:
        parsed.report("roleset-without-roles", element, "no role is defined")
    if not roleset.examples:
        parsed.report("roleset-without-examples", element, "no example is given")


def _report_misplaced(parsed: _Parsed, element: Element) -> None:
    message = f"<{element.tag!s}> does not belong here and is not read: {text_of(element)[:80]!r}"
    parsed.report("element-misplaced", element, message)


@lru_cache(maxsize=256)
def _usage(resource: str, version: str, in_use: str | None) -> Usage:
    return Usage(resource, version, in_use == "+")


def _implied_aliases(parsed: _Parsed, lemma: str) -> tuple[Alias, ...]:
    """Before 3.0 there are no aliases: the predicate is the word, and the file gives its part of speech."""
    if not lemma or _AMR_FILE in parsed.file or parsed.has_usage_notes:
        return ()
    return (Alias(lemma, "n" if parsed.source == "nombank" else _file_pos(parsed.file) or "v"),)


def _read_aliases(
    parsed: _Parsed, element: Element, aliases: list[Alias], patterns: list[MultiwordPattern]
) -> None:
    for child in element:
        if child.tag == "mwp-descriptions":
            patterns.append(_read_pattern(parsed, child))
        elif child.tag in ("alias", "argalias"):
            argument = argument_label(child.get("arg", "")) if child.tag == "argalias" else ""
            alias = Alias(text_of(child), child.get("pos", "").strip(), argument)
            if alias in aliases:
                parsed.report("alias-repeated", child, f"the alias {alias.lemma!r} is listed twice")
            aliases.append(alias)
            _state_each(parsed, "vn", child.get("verbnet"), child)
            _state_each(parsed, "fn", child.get("framenet"), child)
        else:
            _report_misplaced(parsed, child)


def _read_pattern(parsed: _Parsed, element: Element) -> MultiwordPattern:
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
        parsed.report("pattern-incomplete", element, f"the multi-word description {name!r} has {fault}")
    mappings = tuple(
        (text_of(mapping.find("source")), text_of(mapping.find("target")))
        for mapping in element.iter("mapping")
    )
    return MultiwordPattern(name, "" if syntax is None else syntax.get("slots", ""), tokens, mappings)


def _read_roles(parsed: _Parsed, element: Element, roles: dict[str, Role], verb: str) -> None:
    for child in element:
        if child.tag == "role" and parsed.is_foreign and not "".join(child.attrib.values()).strip():
            parsed.report(
                "role-without-number", child, "a role has no number or description, and is left out"
            )
        elif child.tag == "role":
            role = _read_role(parsed, child, roles, verb)
            roles[role.key] = role
        elif child.tag != "note":
            _report_misplaced(parsed, child)


def _read_role(parsed: _Parsed, element: Element, earlier: dict[str, Role], verb: str) -> Role:
    number, written_tag = element.get("n", ""), element.get("f")
    tag = (written_tag or "").strip(" -").upper()
    label = name = argument_label(number, tag)
    key = f"{parsed.key}.{label}"
    if key in earlier:
        parsed.report("role-duplicate", element, f"{label} is defined twice")
        key = ids.unused(key, earlier)
        name = ids.name_of(key)
    if not number.isdecimal() and not (number in ("m", "M", "a", "A") and _REGULAR_LABEL.fullmatch(label)):
        parsed.report("role-number-irregular", element, f"n={number!r} is not a number, A or M")
    # Older releases leave tags out or write them in lower case as a matter of course.
    if (written_tag != tag or not tag) and parsed.has_usage_notes:
        parsed.report("role-tag-irregular", element, f"{label} has the function tag {written_tag or ''!r}")
    if len(element) or verb:
        _read_role_links(parsed, element, name, tag, verb)
    return Role(key, label, " ".join(element.get("descr", "").split()), tag)


def _read_role_links(parsed: _Parsed, element: Element, name: str, tag: str, verb: str) -> None:
    subject = Reference(parsed.subject.lexicon, parsed.subject.id, "", name)
    for link in element.iter("rolelink", "vnrole"):
        if link.tag == "rolelink":
            _read_link(parsed, subject, link)
        else:
            _state_each(parsed, "vn", link.get("vncls"), link, subject, link.get("vntheta", "").strip())
    if verb:
        stated = element.get("source")
        target = Reference("pb", verb, "1.0", argument_label(stated or element.get("n", ""), tag))
        parsed.state(subject, target, element, "" if stated else SAME_NUMBER)


def is_to_english(link: Element) -> bool:
    return bool(_ENGLISH_PROPBANK.fullmatch(link.get("resource", "").strip()))


def _read_link(parsed: _Parsed, subject: Reference, link: Element) -> None:
    role = (link.text or "").strip() if subject.role else ""
    resource, id, version = (link.get(name, "") for name in ("resource", "class", "version"))
    targets = [_target(resource, id, version, role)]
    if parsed.is_foreign and is_to_english(link):
        release = next((one for one in ids.RELEASES if version.strip().endswith(one)), "")
        name = argument_label(role) if role else ""
        targets = [Reference("pb", english_id(one), release, name) for one in _AFTER_AN_ID.split(id)]
    for target in targets:
        if target is None:
            parsed.report("link-resource-unknown", link, f"a link names the resource {resource!r}")
        elif subject.role and not role:
            cause = f"the link from {subject.role} to {target.id} names no role"
            parsed.report("link-role-blank", link, cause)
        else:
            parsed.state(subject, target, link)


@lru_cache(maxsize=2**14)
def _target(resource: str, id: str, version: str, role: str) -> Reference | None:
    lexicon = _LINKED_LEXICONS.get(resource.strip().lower())
    release = version.strip().lower().removeprefix("verbnet")
    return Reference(lexicon, id.strip(), "" if release == "unk" else release, role) if lexicon else None


def _read_attribute_links(parsed: _Parsed, element: Element) -> str:
    """State the links that older releases write as attributes. Returns NomBank's source verb, if any."""
    _state_each(parsed, "vn", element.get("vncls"), element)
    _state_each(parsed, "fn", element.get("framnet"), element)
    source = element.get("source", "").strip()
    if not source or parsed.source != "nombank":
        return ""
    if not (match := _SOURCE_VERB.fullmatch(source)):
        parsed.report("source-verb-malformed", element, f"source={source!r} is not verb-LEMMA.NN")
        return ""
    parsed.state(parsed.subject, Reference("pb", match[1], "1.0"), element)
    return match[1]


def _state_each(
    parsed: _Parsed,
    lexicon: str,
    listed: str | None,
    element: Element,
    subject: Reference | None = None,
    role: str = "",
) -> None:
    """State a link to each id of a hand-typed list: `45.4, 23.1`, `29. 5`, or `-` for none."""
    if not listed or (subject and not role):
        return
    for id in _LIST_SEPARATOR.split(listed.replace(". ", ".")):
        if parsed.is_foreign and lexicon == "fn" and _ROLESET_ID.fullmatch(id):
            # The older formats have no place for a link to English, and so it is put in the frame's.
            parsed.state(parsed.subject, Reference("pb", english_id(id)), element)
        elif id.strip("-"):
            parsed.state(subject or parsed.subject, Reference(lexicon, id, "", role), element)
