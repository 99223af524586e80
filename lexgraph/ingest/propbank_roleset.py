"""One `<roleset>`: its aliases, roles, usage flags and notes."""

import re
from functools import lru_cache

from lexgraph import ids
from lexgraph.errors import InputError
from lexgraph.ids import argument_label
from lexgraph.ingest.propbank_example import read_example
from lexgraph.ingest.propbank_links import Entry, read_attribute_links, read_link, read_role_links, state_each
from lexgraph.ingest.xml import Element, text_of
from lexgraph.model import (
    Alias,
    Location,
    MultiwordPattern,
    Role,
    Roleset,
    Token,
    Usage,
)

_AMR_FILE = "AMR-UMR-"
_REGULAR_ID = re.compile(r"[^\s.]+\.\d\d")
_REGULAR_LABEL = re.compile(r"ARG(\d+|A|M(-[A-Z]+)?)")


def read_roleset(source: str, file: str, lemma: str, element: Element) -> Entry:
    id = element.get("id", "").strip()
    if not id:
        raise InputError(file, element.sourceline or 0, "a <roleset> has no id")
    entry = Entry(source, file, id)
    verb = read_attribute_links(entry, element)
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
                    read_link(entry, entry.subject, link)
            case _:
                _report_misplaced(entry, child)
    labels = {role.label for role in roles.values()}
    flags = ("amr-umr",) if _AMR_FILE in file else ()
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
    message = f"<{element.tag!s}> does not belong here and is not read: {text_of(element)[:80]!r}"
    entry.report("element-misplaced", element, message)


@lru_cache(maxsize=256)
def _usage(*attributes: tuple[str, str]) -> Usage:
    values = dict(attributes)
    return Usage(values.get("resource", ""), values.get("version", ""), values.get("inuse") == "+")


def _implied_aliases(source: str, file: str, lemma: str, element: Element) -> tuple[Alias, ...]:
    """Before 3.0 there are no aliases: the predicate is the word, and the file gives its part of speech."""
    if not lemma or _AMR_FILE in file or element.find("usagenotes") is not None:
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
            state_each(entry, "vn", child.get("verbnet"), child)
            state_each(entry, "fn", child.get("framenet"), child)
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
        key = ids.unused(key, earlier)
        name = ids.name_of(key)
    if not number.isdecimal() and not (number in ("m", "M", "a", "A") and _REGULAR_LABEL.fullmatch(label)):
        entry.report("role-number-irregular", element, f"n={number!r} is not a number, A or M")
    # Older releases leave tags out or write them in lower case as a matter of course.
    if (written_tag != tag or not tag) and element.xpath("boolean(../../usagenotes)"):
        entry.report("role-tag-irregular", element, f"{label} has the function tag {written_tag or ''!r}")
    if len(element) or verb:
        read_role_links(entry, element, name, tag, verb)
    return Role(key, label, " ".join(element.get("descr", "").split()), tag)
