"""`drafts/*.xml`: PropBank frame files.

The DTD has no place for what a draft adds, so that goes where it allows free text: the format in a `<usage>`,
the language and batch in `<note>`s, and the origin in a `<lexlink>` and `<rolelink>`s that name its lexicon.
"""

import re
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from lexgraph.curate import saving
from lexgraph.curate.draft import ORIGIN_RELATIONS, Draft, DraftRole, Origin, bracketed, language_of
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import SOURCE_OF
from lexgraph.ingest import xml
from lexgraph.ingest.propbank import read_frame_file
from lexgraph.model import Lexicon, Roleset
from lexgraph.sources.archive import File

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
    found = [_load(path) for path in paths if re.fullmatch(r"(?i)[^.].*\.xml", path.name)]
    holders: dict[str, Path] = {}
    for file in found:
        for roleset in file.lexicon.rolesets:
            if roleset.id in holders:
                cause = f"{roleset.id} is also defined in {holders[roleset.id].name}; delete or rename one"
                raise InputError(str(file.path), roleset.location.line, cause)
            holders[roleset.id] = file.path
    return found


def _load(path: Path) -> DraftFile:
    """Parsed again only when it has changed, as a server reads the drafts for every request."""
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
    saving.write(path, data + b"\n")
