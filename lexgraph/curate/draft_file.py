"""`drafts/*.xml`: PropBank frame files.

The DTD has no place for what a draft adds, so that goes where it allows free text: the format in a `<usage>`,
the language and batch in `<note>`s, and the origin in a `<lexlink>` and `<rolelink>`s that name its lexicon.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from lexgraph.archives import File
from lexgraph.curate import saving
from lexgraph.curate.draft import (
    ORIGIN_RELATIONS,
    TAGS,
    Draft,
    DraftRole,
    Origin,
    alias_of,
    bracketed,
    example_of,
    language_of,
)
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import SOURCE_OF, argument_label, id_of, source_of
from lexgraph.ingest import xml
from lexgraph.ingest.propbank import read_frame_file
from lexgraph.ingest.xml import Element, text_of
from lexgraph.model import Lexicon, Roleset

FOLDER = "drafts"
FORMAT_VERSION = 1
FORMAT_RESOURCE = "lexgraph-draft"
FACT = re.compile(r"lexgraph (language|batch|seed): *(.*)")

_ORIGIN_PREFIXES = {SOURCE_OF[prefix]: prefix for prefix in ("pb", "fi", "nb", "draft")}
_DOCTYPE = (
    '<!DOCTYPE frameset PUBLIC "-//PB//PropBank Frame v3.4 Transitional//EN" '
    '"http://propbank.org/specification/dtds/v3.4/frameset.dtd">'
)


class DraftFile(NamedTuple):
    path: Path
    drafts: list[Draft]
    lexicon: Lexicon  # the same rolesets in the same order, as the build takes them


_parsed: dict[Path, tuple[File, DraftFile]] = {}


def load_all(workspace: Path) -> list[DraftFile]:
    folder = workspace / FOLDER
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    found = [load(path) for path in paths if re.fullmatch(r"(?i)[^.].*\.xml", path.name)]
    holders: dict[str, Path] = {}
    for file in found:
        for roleset in file.lexicon.rolesets:
            if roleset.id in holders:
                cause = f"{roleset.id} is also defined in {holders[roleset.id].name}; delete or rename one"
                raise InputError(str(file.path), roleset.location.line, cause)
            holders[roleset.id] = file.path
    return found


def load(path: Path) -> DraftFile:
    """One file, parsed again only when its bytes have changed. The result is shared: do not change it."""
    file, last = saving.read(path), _parsed.get(path)
    if last is None or last[0] != file:
        last = _parsed[path] = file, parse(path, file)
    return last[1]


def parse(path: Path, file: File) -> DraftFile:
    root = xml.parse(file)
    for usage in root.iterfind(f".//usage[@resource='{FORMAT_RESOURCE}']"):
        if (version := usage.get("version", "")) not in map(str, range(1, FORMAT_VERSION + 1)):
            cause = f"it is in format {version!r}, which needs a newer lexgraph"
            raise InputError(file.name, usage.sourceline or 0, cause)
    try:
        # The reader knows nothing of origins, so it gets a tree without them.
        plain = deepcopy(root)
        for link in list(filter(is_to_origin, plain.iter("lexlink", "rolelink"))):
            detach(link)
        lexicon = read_frame_file("drafts", f"{FOLDER}/{path.name}", plain)
    except InputError as error:
        raise InputError(file.name, error.line, error.cause) from error
    drafts = []
    for position, element in enumerate(root.iterfind("predicate//roleset")):
        try:
            draft = _draft(element, lexicon.rolesets[position])
        except LexgraphError as error:
            raise InputError(file.name, element.sourceline or 0, str(error)) from error
        drafts.append(draft)
        lexicon.rolesets[position] = _completed(lexicon.rolesets[position], draft)
    return DraftFile(path, drafts, lexicon)


def is_to_origin(link: xml.Element) -> bool:
    return link.get("resource", "").lower() in _ORIGIN_PREFIXES


def detach(element: xml.Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _draft(element: xml.Element, roleset: Roleset) -> Draft:
    if not re.fullmatch(r"[^\s:/]+\.\d+", roleset.id):
        raise LexgraphError(f"the id {roleset.id!r} is not a lemma, a dot and a number")
    facts = {match[1]: match[2] for note in roleset.notes if (match := FACT.fullmatch(note))}
    counterparts = [
        next((xml.text_of(link).upper() for link in role.iter("rolelink") if is_to_origin(link)), "")
        for role in element.iterfind("roles/role")
    ]
    return Draft(
        *(roleset.id, roleset.lemma, roleset.description),
        tuple(
            DraftRole(role.label, role.description, role.tag, counterpart)
            for role, counterpart in zip(roleset.roles, counterparts, strict=True)
        ),
        language_of(facts.get("language", "en")),
        tuple(f"{alias.lemma}.{alias.pos}" for alias in roleset.aliases if not alias.argument),
        tuple(map(bracketed, roleset.examples)),
        tuple(
            note for note in map(xml.text_of, element.iterfind("note")) if note and not FACT.fullmatch(note)
        ),
        _origin(element),
        facts.get("batch", ""),
        facts.get("seed", ""),
    )


def _origin(element: xml.Element) -> Origin | None:
    links = list(filter(is_to_origin, element.iter("lexlink")))
    if not links:
        return None
    link, relation = links[0], links[0].get("src", "")
    if len(links) > 1 or relation not in ORIGIN_RELATIONS.values():
        raise LexgraphError(f"a draft has one origin, whose src is {' or '.join(ORIGIN_RELATIONS.values())}")
    key = f"{_ORIGIN_PREFIXES[link.get('resource', '').lower()]}:{link.get('class', '').strip()}"
    return Origin(key, relation, link.get("version", ""), xml.text_of(link))


def _completed(roleset: Roleset, draft: Draft) -> Roleset:
    copied = draft.origin and draft.origin.relation == "copyOf"
    return roleset._replace(
        language=draft.language,
        notes=tuple(note for note in roleset.notes if not FACT.fullmatch(note)),
        usage=tuple(usage for usage in roleset.usage if usage.resource != FORMAT_RESOURCE),
        batch=draft.batch,
        seed=draft.seed,
        copy_group=draft.origin.key.replace(":", ".") if draft.origin and copied else "",
    )


def editable_tree(path: Path) -> xml.Element:
    """With the comments that reading drops, so that an edit keeps what was written by hand."""
    return etree.fromstring(saving.read(path).data, etree.XMLParser(resolve_entities="internal"))


def save(path: Path, root: xml.Element) -> None:
    etree.indent(root)
    data = etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=True, doctype=_DOCTYPE)
    file = File(str(path), data + b"\n")
    parsed = parse(path, file)
    saving.write(path, file.data)
    _parsed[path] = file, parsed


# The order that the DTD demands.
_ORDER = ("aliases", "roles", "usagenotes", "lexlinks", "example", "note")


def new_frameset() -> Element:
    return etree.Element("frameset")


def add(frameset: Element, draft: Draft) -> Element:
    predicate = etree.SubElement(frameset, "predicate", lemma=draft.lemma)
    element = etree.SubElement(predicate, "roleset", id=draft.id)
    update(element, Draft(draft.id, draft.lemma, "", ()), draft)
    return element


def update(element: Element, old: Draft, new: Draft) -> None:
    element.set("name", new.description)
    if old.aliases != new.aliases:
        aliases = _child(element, "aliases")
        written = aliases.findall("alias")
        _replace(aliases, dict(zip(old.aliases, written, strict=False)), written, new.aliases, _alias)
    _update_roles(_child(element, "roles"), new)
    if element.find(f"usagenotes/usage[@resource='{FORMAT_RESOURCE}']") is None:
        stamp = {"resource": FORMAT_RESOURCE, "version": str(FORMAT_VERSION), "inuse": "+"}
        _child(element, "usagenotes").append(_element("usage", "", stamp))
    for link in list(filter(is_to_origin, element.iter("lexlink"))):
        detach(link)
    if new.origin:
        attributes = _naming(new.origin) | {"confidence": "1.0", "src": new.origin.relation}
        _child(element, "lexlinks").insert(0, _element("lexlink", new.origin.outline, attributes))
    written = element.findall("example")
    known = dict(zip(old.examples, written, strict=True))
    _replace(element, known, written, new.examples, lambda text: _example(text, new.roles))
    _update_notes(element, new)


def state_class(element: Element, verb_class: str, version: str, thematic_roles: Mapping[str, str]) -> None:
    """Link a new draft to a VerbNet class, as a frame file does. `thematic_roles` is by label."""
    naming = {"resource": "VerbNet", "class": verb_class, "version": f"verbnet{version}"}
    _child(element, "lexlinks").append(
        _element("lexlink", "", naming | {"confidence": "1.0", "src": "expand"})
    )
    for role in element.iterfind("roles/role"):
        if name := thematic_roles.get(_label(role)):
            _child(role, "rolelinks").append(_element("rolelink", name.lower(), naming))


def _update_roles(roles: Element, draft: Draft) -> None:
    written = roles.findall("role")
    known = {_label(role): role for role in written}
    labels = [role.label for role in draft.roles]
    _replace(roles, known, written, labels, lambda label: etree.Element("role"))
    for element, role in zip(roles.iterfind("role"), draft.roles, strict=True):
        element.attrib.update({"n": role.label[3], "f": TAGS[role.tag], "descr": role.description})
        for link in list(filter(is_to_origin, element.iter("rolelink"))):
            detach(link)
        if draft.origin and role.counterpart:
            _child(element, "rolelinks").insert(
                0, _element("rolelink", role.counterpart, _naming(draft.origin))
            )


def _update_notes(element: Element, draft: Draft) -> None:
    if any(map(FACT.fullmatch, draft.notes)):
        raise LexgraphError("a note cannot start with `lexgraph language:`, `batch:` or `seed:`")
    facts = {"language": draft.language, "batch": draft.batch, "seed": draft.seed}
    texts = [*draft.notes, *(f"lexgraph {name}: {value}" for name, value in facts.items() if value)]
    written = element.findall("note")
    known = {text_of(note): note for note in written}
    _replace(element, known, written, texts, lambda text: _element("note", text, {}))


def _replace(
    parent: Element,
    known: dict[str, Element],
    written: list[Element],
    wanted: Sequence[str],
    make: Callable[[str], Element],
) -> None:
    elements = [known.pop(text) if text in known else make(text) for text in wanted]
    if elements != written:
        for element in written:
            detach(element)
        parent.extend(elements)


def _alias(text: str) -> Element:
    alias = alias_of(text)
    return _element("alias", alias.lemma, {"pos": alias.pos})


def _example(text: str, roles: tuple[DraftRole, ...]) -> Element:
    example, element = example_of(text, roles), etree.Element("example", name="")
    element.append(_element("text", example.text, {}))
    marked, words = etree.SubElement(element, "propbank"), example.text.split()
    predicate = [token for span in example.spans if span.label == "rel" for token in span.tokens]
    where = {"relloc": " ".join(map(str, predicate))}
    marked.append(_element("rel", " ".join(words[token] for token in predicate), where))
    for label, covered, tokens in example.spans:
        if label != "rel":
            where = {"type": label, "start": str(tokens[0]), "end": str(tokens[-1])}
            marked.append(_element("arg", covered.strip(), where))
    return element


def _label(role: Element) -> str:
    return argument_label(role.get("n", ""), role.get("f", ""))


def _naming(origin: Origin) -> dict[str, str]:
    return {"resource": source_of(origin.key), "class": id_of(origin.key), "version": origin.version}


def _element(tag: str, text: str, attributes: Mapping[str, str]) -> Element:
    element = etree.Element(tag, attributes)
    element.text = text or None
    return element


def _child(parent: Element, tag: str) -> Element:
    """The one that is there, or a new one in its place."""
    if (child := parent.find(tag)) is None:
        earlier = _ORDER[: _ORDER.index(tag)] if tag in _ORDER else ()
        position = max((at + 1 for at, other in enumerate(parent) if other.tag in earlier), default=0)
        parent.insert(position, child := etree.Element(tag))
    return child
