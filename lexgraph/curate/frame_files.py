"""A language's drafts as a lexicon that can be shared: a frame file for each verb, in PropBank's 3.4 format.

A draft's element is copied, so what was added to it by hand goes along. What is lexgraph's own stays behind,
and its origin is written as other languages' PropBanks link to English.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from lexgraph import files, places
from lexgraph.curate import draft_file
from lexgraph.curate.draft import FACT, Draft
from lexgraph.errors import GraphError, LexgraphError, OutputExistsError
from lexgraph.graph import GraphReader
from lexgraph.graph.alignments import align
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Threshold
from lexgraph.ids import headword_of, prefix_of
from lexgraph.ingest.xml import Element, text_of
from lexgraph.languages import covers, language_tag
from lexgraph.precedence import STATED_ORIGINS
from lexgraph.text import natural_order

ENGLISH_RESOURCE = "English PropBank"
# Hidden in an exported folder: the digest of each file that the export wrote, and so may replace.
RECEIPT = ".lexgraph-export.json"
RECEIPT_FORMAT_VERSION = 1

_COMMAND = "lexicon export"


def export(graph: GraphReader, language: str, path: places.PathLike, notes: bool, force: bool) -> list[str]:
    target, workspace = Path(path).expanduser(), places.workspace_folder(graph.workspace)
    if (workspace / places.DRAFTS_FOLDER).resolve() in (target.resolve(), *target.resolve().parents):
        raise LexgraphError(f"{target} is where the drafts are kept: export to another folder")
    graph.refresh()
    if graph.problem:
        raise GraphError(graph.problem)
    by_name: dict[str, list[tuple[Draft, Element]]] = defaultdict(list)
    for draft, element in _drafts(workspace, language):
        _make_public(element, notes)
        _link_to_english(element, Roleset.of(graph.connection, draft.key), draft.language)
        # Some file systems take `Sein` and `sein` for one name.
        by_name[re.sub(r'^\.|[\\|<>"?*]', "_", headword_of(draft.id).lower()) + ".xml"].append(
            (draft, element)
        )
    if not by_name:
        raise LexgraphError(
            f"there is no draft in {language}: accept some of `lexgraph lexicon proposals` first"
        )
    contents = {name: _frame_file(by_name[name]) for name in sorted(by_name)}
    if target.suffix.lower() == ".zip":
        with (
            files.output(target, command=_COMMAND, force=force) as file,
            ZipFile(file, "w", ZIP_DEFLATED) as zipped,
        ):
            for name, content in contents.items():
                zipped.writestr(f"frames/{name}", content)
    else:
        _write_folder(target, language, contents, force)
    return list(contents)


def _drafts(workspace: Path, language: str) -> Iterator[tuple[Draft, Element]]:
    for file in draft_file.load_all(workspace):
        if own := [draft for draft in file.drafts if covers(language_tag(draft.language), language)]:
            elements = draft_file.elements(file.path)
            yield from ((draft, deepcopy(elements[draft.id])) for draft in own)


def _make_public(element: Element, keeps_notes: bool) -> None:
    etree.strip_tags(element, etree.Comment, etree.ProcessingInstruction)
    for part in list(element.iter("note", "usage", "lexlink", "rolelink")):
        if part.tag == "note":
            is_private = not keeps_notes or bool(FACT.fullmatch(text_of(part)))
        else:
            is_private = part.get("resource") == draft_file.FORMAT_RESOURCE or draft_file.is_to_origin(part)
        if is_private:
            draft_file.detach_from_list(part)
    for role in element.iter("role"):
        role.text = None  # the indentation of its links, where the DTD allows no other text


def _link_to_english(element: Element, draft: Roleset, language: str) -> None:
    """As the graph has it, so that reviews count: a link that you rejected is not written."""
    own = {role.name: role.name for role in draft.roles}
    for english, counterparts in [] if covers(language, "en") else _translated(draft, own, {draft.key}):
        naming = {"resource": ENGLISH_RESOURCE, "class": english.id, "version": english.version}
        draft_file.state_link(element, naming, "manual", counterparts)


def _translated(
    roleset: Roleset, roles: Mapping[str, str], seen: set[str]
) -> Iterator[tuple[Roleset, dict[str, str]]]:
    """The English rolesets that it translates, also by way of another, with where each of `roles` leads."""
    for link in roleset.linked("translation") + roleset.linked("copyOf"):
        if link.origin in STATED_ORIGINS and link.object_key not in seen:
            seen.add(link.object_key)
            other = Roleset.of(roleset.connection, link.object_key)
            pairs = {pair.left: pair.right for pair in align(roleset, other, Threshold(stated_only=True))}
            theirs = {label: pairs[role] for label, role in roles.items() if role in pairs}
            yield from [(other, theirs)] if prefix_of(other.key) == "pb" else _translated(other, theirs, seen)


def _frame_file(drafts: Iterable[tuple[Draft, Element]]) -> bytes:
    root, predicates = draft_file.new_frameset(), dict[str, Element]()
    for draft, element in sorted(drafts, key=lambda both: natural_order(both[0].id)):
        if draft.lemma not in predicates:
            predicates[draft.lemma] = etree.SubElement(root, "predicate", lemma=draft.lemma)
        predicates[draft.lemma].append(element)
    etree.indent(root)
    return draft_file.serialised(root)


def _write_folder(folder: Path, language: str, contents: Mapping[str, bytes], force: bool) -> None:
    """Only this language's last export is replaced. The folder's other files, such as `.git`, stay."""
    if folder.exists() and not folder.is_dir():
        raise LexgraphError(f"{folder} is a file: give a folder, or a name that ends in .zip")
    new, written = {name: sha256(content).hexdigest() for name, content in contents.items()}, _receipt(folder)
    names = (path.name for path in folder.glob("*.xml") if path.name in new or path.name in written)
    present = {name: sha256((folder / name).read_bytes()).hexdigest() for name in names}
    ours = {name: digest for name, digest in present.items() if [language, digest] in written.get(name, ())}
    for name in sorted(present.keys() & new.keys() - ours.keys()):
        if present[name] != new[name] and not force:
            raise OutputExistsError(folder / name, _COMMAND)
    folder.mkdir(parents=True, exist_ok=True)
    others = {name: own for name, own in written.items() if name not in new and own[0][0] != language}
    final = others | {name: [[language, digest]] for name, digest in new.items()}
    # Until all is written, either content is the export's own.
    _save_receipt(folder, final | {n: [[language, old], *final.get(n, ())] for n, old in ours.items()})
    for name, content in contents.items():
        if present.get(name) != new[name]:
            with files.replacing(folder / name) as file:
                file.write(content)
    for name in ours.keys() - new.keys():
        (folder / name).unlink()
    _save_receipt(folder, final)


def _receipt(folder: Path) -> dict[str, list[list[str]]]:
    """By name, the language and digest that a file may have. Without a receipt, no file is the export's."""
    try:
        receipt = json.loads((folder / RECEIPT).read_bytes())
        return dict(receipt["files"]) if receipt["format"] == RECEIPT_FORMAT_VERSION else {}
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return {}


def _save_receipt(folder: Path, written: Mapping[str, list[list[str]]]) -> None:
    with files.replacing(folder / RECEIPT) as file:
        file.write(json.dumps({"format": RECEIPT_FORMAT_VERSION, "files": written}, sort_keys=True).encode())
