"""Reading and writing `drafts/*.xml`, which are PropBank frame files.

The DTD has no place for what a draft adds, so that goes where it allows free text: the format in a `<usage>`,
the language and batch in `<note>`s, and the origin in a `<lexlink>` and `<rolelink>`s that name its lexicon.
An edit leaves alone whatever else a file holds, since it may have been written by hand.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from lexgraph.archives import File
from lexgraph.curate import saving
from lexgraph.curate.draft import (
    FACT,
    ORIGIN_RELATIONS,
    TAGS,
    Draft,
    DraftOrigin,
    DraftRole,
    alias_of,
    bracketed,
    example_of,
)
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import SOURCE_OF, argument_label, id_of, is_added, source_of, unused
from lexgraph.ingest import xml
from lexgraph.ingest.propbank import read_frame_file
from lexgraph.ingest.xml import Element, text_of
from lexgraph.languages import written_tag
from lexgraph.model import Lexicon, Roleset
from lexgraph.places import DRAFTS_FOLDER

FORMAT_VERSION = 1
FORMAT_RESOURCE = "lexgraph-draft"

_ORIGIN_PREFIXES = {SOURCE_OF[prefix]: prefix for prefix in ("pb", "fi", "nb", "draft")}
_ADDED = "lexicon "  # and its name, as the resource of an added lexicon
_ID = re.compile(r"[^\s:/]+\.\d+")
# Of a roleset's children, as the DTD demands it.
_ORDER = ("aliases", "roles", "usagenotes", "lexlinks", "example", "note")
_LISTS = ("lexlinks", "rolelinks", "usagenotes")
_DOCTYPE = (
    '<!DOCTYPE frameset PUBLIC "-//PB//PropBank Frame v3.4 Transitional//EN" '
    '"http://propbank.org/specification/dtds/v3.4/frameset.dtd">'
)


class DraftFile(NamedTuple):
    path: Path
    drafts: list[Draft]
    lexicon: Lexicon  # the same rolesets in the same order, as the build takes them


class Listed(NamedTuple):
    """What is known of a draft without reading it whole."""

    id: str
    origin: str  # a key, or empty
    path: Path
    line: int


_parsed: dict[Path, tuple[File, DraftFile]] = {}
_listed: dict[str, tuple[object, list[Listed]]] = {}


def load_all(workspace: Path) -> list[DraftFile]:
    found = [load(Path(entry.path)) for entry in _entries(workspace)]
    _by_id(Listed(r.id, "", file.path, r.location.line) for file in found for r in file.lexicon.rolesets)
    return found


def load(path: Path) -> DraftFile:
    """One file, parsed again only when its bytes have changed. The result is shared: do not change it."""
    file, last = saving.read(path), _parsed.get(path)
    if last is None or last[0] != file:
        last = _parsed[path] = file, parse(path, file)
    return last[1]


def listing(workspace: Path) -> dict[str, Listed]:
    """Every draft by its id, as the files are now. This takes a fraction of the time of `load_all`."""
    return _by_id(listed for entry in _entries(workspace) for listed in _list(entry))


def _entries(workspace: Path) -> list[os.DirEntry[str]]:
    folder = workspace / DRAFTS_FOLDER
    entries = os.scandir(folder) if folder.is_dir() else ()
    found = (entry for entry in entries if entry.name[0] != "." and entry.name.lower().endswith(".xml"))
    return sorted(found, key=lambda entry: entry.name)


def _list(entry: os.DirEntry[str]) -> list[Listed]:
    try:
        status = entry.stat()
    except OSError as error:
        if not os.path.lexists(entry):  # deleted since the folder was read
            return []
        raise InputError(entry.path, 0, f"cannot be read ({error.strerror})") from error
    state = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    if (last := _listed.get(entry.path)) is None or last[0] != state:
        path, found = Path(entry.path), []
        for element in xml.parse(saving.read(path)).iter("roleset"):
            origin = next(map(_origin_key, filter(is_to_origin, element.iter("lexlink"))), "")
            found.append(Listed(element.get("id", "").strip(), origin, path, element.sourceline or 0))
        last = _listed[entry.path] = state, found
    return last[1]


def _by_id(drafts: Iterable[Listed]) -> dict[str, Listed]:
    found: dict[str, Listed] = {}
    for draft in drafts:
        if (first := found.setdefault(draft.id, draft)) is not draft:
            cause = f"{draft.id} is also defined in {first.path.name}; delete or rename one"
            raise InputError(str(draft.path), draft.line, cause)
    return found


def parse(path: Path, file: File) -> DraftFile:
    return _read(path, xml.parse(file))


def _read(path: Path, root: Element) -> DraftFile:
    """The frame file reader knows nothing of origins, so they are taken out of the tree first."""
    for usage in root.iter("usage"):
        version = usage.get("version", "")
        if usage.get("resource") == FORMAT_RESOURCE and version not in map(str, range(1, FORMAT_VERSION + 1)):
            cause = f"it is in format {version!r}, which needs a newer lexgraph"
            raise InputError(str(path), usage.sourceline or 0, cause)
    written = list(root.iterfind("predicate//roleset"))
    origins = [_take_origin(path, element) for element in written]
    try:
        lexicon = read_frame_file("drafts", f"{DRAFTS_FOLDER}/{path.name}", root)
    except InputError as error:
        raise InputError(str(path), error.line, error.cause) from error
    drafts = []
    for position, (element, roleset) in enumerate(zip(written, lexicon.rolesets, strict=True)):
        try:
            draft, lexicon.rolesets[position] = _draft(element, roleset, *origins[position])
        except LexgraphError as error:
            raise InputError(str(path), element.sourceline or 0, str(error)) from error
        drafts.append(draft)
    return DraftFile(path, drafts, lexicon)


def is_to_origin(link: Element) -> bool:
    return bool(_origin_prefix(link))


def _origin_prefix(link: Element) -> str:
    resource = link.get("resource", "").lower()
    return (
        resource.removeprefix(_ADDED) if resource.startswith(_ADDED) else _ORIGIN_PREFIXES.get(resource, "")
    )


def detach(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def detach_from_list(link: Element) -> None:
    """With the list around it, if it is alone there."""
    links = link.getparent()
    detach(links if links is not None and len(links) == 1 and links.tag in _LISTS else link)


def _take_origin(path: Path, element: Element) -> tuple[DraftOrigin | None, list[str]]:
    """The origin, and each role's counterpart in it."""
    origin, counterparts = None, []
    for part in list(element.iter("role", "rolelink", "lexlink")):
        if (tag := part.tag) == "role":
            counterparts.append("")
        elif is_to_origin(part):
            if tag == "lexlink":
                if origin or part.get("src") not in ORIGIN_RELATIONS.values():
                    cause = f"a draft has one origin, whose src is {' or '.join(ORIGIN_RELATIONS.values())}"
                    raise InputError(str(path), element.sourceline or 0, cause)
                origin = DraftOrigin(
                    _origin_key(part), part.get("src", ""), part.get("version", ""), text_of(part)
                )
            elif counterparts and not counterparts[-1]:
                name = text_of(part)
                counterparts[-1] = name if name == "Support" else name.upper()
            detach_from_list(part)
    return origin, counterparts if origin else [""] * len(counterparts)


def _origin_key(link: Element) -> str:
    return f"{_origin_prefix(link)}:{link.get('class', '').strip()}"


def _draft(
    element: Element, roleset: Roleset, origin: DraftOrigin | None, counterparts: list[str]
) -> tuple[Draft, Roleset]:
    """The draft, and the roleset with what the frame file reader could not know."""
    if not _ID.fullmatch(roleset.id):
        raise LexgraphError(f"the id {roleset.id!r} is not a lemma, a dot and a number")
    if len(counterparts) != len(roleset.roles):
        raise LexgraphError(f"{roleset.id} has a <role> outside its <roles>")
    facts, notes = {}, []
    for note in roleset.notes:
        if match := FACT.fullmatch(note):
            facts[match[1]] = match[2]
        else:
            notes.append(note)
    roles = zip(roleset.roles, counterparts, strict=True)
    draft = Draft(
        *(roleset.id, roleset.lemma, roleset.description),
        tuple([DraftRole(role.label, role.description, role.tag, theirs) for role, theirs in roles]),
        written_tag(facts.get("language", "en")),
        tuple([f"{alias.lemma}.{alias.pos}" for alias in roleset.aliases if not alias.argument]),
        tuple(map(bracketed, roleset.examples)),
        tuple(note for note in map(text_of, element.iterchildren("note")) if note in notes) if notes else (),
        *(origin, facts.get("batch", ""), facts.get("seed", "")),
    )
    return draft, roleset._replace(
        language=draft.language,
        notes=tuple(notes),
        usage=tuple([usage for usage in roleset.usage if usage.resource != FORMAT_RESOURCE]),
        batch=draft.batch,
        seed=draft.seed,
        copy_group=origin.key.replace(":", ".") if origin and origin.relation == "copyOf" else "",
    )


def find(path: Path, id: str) -> Element | None:
    return elements(path).get(id)


def elements(path: Path) -> dict[str, Element]:
    """Each draft's `<roleset>` by its id, in one tree that has the comments which reading drops."""
    file = saving.read(path)
    try:
        root = etree.fromstring(file.data, etree.XMLParser(resolve_entities="internal"))
    except etree.XMLSyntaxError:
        root = xml.parse(file)  # which names the line and the cause
    return {element.get("id", "").strip(): element for element in root.iterfind("predicate//roleset")}


def read_one(path: Path, element: Element) -> tuple[Draft, Roleset]:
    """What `load` would make of this `<roleset>`, without the cost of the file's others."""
    root, lemma = new_frameset(), next(element.iterancestors("predicate")).get("lemma", "")
    etree.SubElement(root, "predicate", lemma=lemma).append(deepcopy(element))
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    file = _read(path, root)
    return file.drafts[0], file.lexicon.rolesets[0]


def save(path: Path, root: Element) -> None:
    """Only within `saving.changing`. It uses up the tree, and writes nothing that would not read back."""
    if root.find(".//roleset") is None:
        path.unlink()
        _parsed.pop(path, None)
        return
    file = File(str(path), serialised(root))
    root.clear()  # a large file's next tree can then have this one's memory
    parsed = parse(path, file)
    saving.write(path, file.data)
    _parsed[path] = file, parsed
    _listed.pop(str(path), None)


def serialised(root: Element) -> bytes:
    return (
        etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=True, doctype=_DOCTYPE) + b"\n"
    )


def save_new(workspace: Path, id: str, root: Element) -> None:
    """In a file that is named after the first draft."""
    taken = {entry.name[: -len(".xml")].casefold() for entry in _entries(workspace)}
    etree.indent(root)
    save(workspace / DRAFTS_FOLDER / f"{unused(id.casefold(), taken)}.xml", root)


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
    for link in list(filter(is_to_origin, element.iter("lexlink", "rolelink"))):
        detach_from_list(link)
    _update_roles(_child(element, "roles"), new)
    if element.find(f"usagenotes/usage[@resource='{FORMAT_RESOURCE}']") is None:
        stamp = {"resource": FORMAT_RESOURCE, "version": str(FORMAT_VERSION), "inuse": "+"}
        _child(element, "usagenotes").append(_element("usage", "", stamp))
    if new.origin:
        attributes = _naming(new.origin) | {"confidence": "1.0", "src": new.origin.relation}
        _child(element, "lexlinks").insert(0, _element("lexlink", new.origin.outline, attributes))
    written = element.findall("example")
    known = dict(zip(old.examples, written, strict=True))
    _replace(element, known, written, new.examples, lambda text: _example(text, new.roles))
    _update_notes(element, new)
    etree.indent(element, level=2)


def remove(element: Element) -> None:
    predicate = next(element.iterancestors("predicate"))
    detach(predicate if len(predicate) == 1 else element)


def state_class(element: Element, verb_class: str, version: str, thematic_roles: Mapping[str, str]) -> None:
    """Link a new draft to a VerbNet class, as a frame file does. `thematic_roles` is by label."""
    naming = {"resource": "VerbNet", "class": verb_class, "version": f"verbnet{version}"}
    state_link(element, naming, "expand", {label: name.lower() for label, name in thematic_roles.items()})


def state_link(element: Element, naming: dict[str, str], origin: str, targets: Mapping[str, str]) -> None:
    """`naming` has the resource, class and version. `targets` has the roles' own targets, by label."""
    _child(element, "lexlinks").append(_element("lexlink", "", naming | {"confidence": "1.0", "src": origin}))
    for role in element.iterfind("roles/role"):
        if name := targets.get(_label(role)):
            _child(role, "rolelinks").append(_element("rolelink", name, naming))


def _update_roles(roles: Element, draft: Draft) -> None:
    written = roles.findall("role")
    known = {_label(role): role for role in written}
    labels = [role.label for role in draft.roles]
    _replace(roles, known, written, labels, lambda label: etree.Element("role"))
    for element, role in zip(roles.iterfind("role"), draft.roles, strict=True):
        element.attrib.update({"n": role.label[3], "f": TAGS[role.tag], "descr": role.description})
        if draft.origin and role.counterpart:
            _child(element, "rolelinks").insert(
                0, _element("rolelink", role.counterpart, _naming(draft.origin))
            )


def _update_notes(element: Element, draft: Draft) -> None:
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
    kept = [known.pop(text) if text in known else make(text) for text in wanted]
    if kept != written:
        for element in written:
            detach(element)
        parent.extend(kept)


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


def _naming(origin: DraftOrigin) -> dict[str, str]:
    return {
        "resource": _ADDED * is_added(origin.key) + source_of(origin.key),
        "class": id_of(origin.key),
        "version": origin.version,
    }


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
