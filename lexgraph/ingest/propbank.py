"""PropBank's frame files in every release, and those in the same format: NomBank's and a user's drafts."""

from collections import defaultdict
from pathlib import PurePosixPath

from lexgraph import ids
from lexgraph.errors import InputError
from lexgraph.ids import headword_of
from lexgraph.ingest import xml
from lexgraph.ingest.propbank_links import Entry
from lexgraph.ingest.propbank_roleset import read_roleset
from lexgraph.model import Finding, Lexicon, Location, Predicate
from lexgraph.sources.archive import Archive

FRAME_FILES = ("frames/*.xml", "*.xml")
AMR_FILE = "AMR-UMR-*.xml"
# The readers of a roleset's other parts report for themselves.
_READ = {
    "frameset": ("predicate", "note"),
    "predicate": ("roleset", "note"),
    "role": ("rolelinks", "rolelink", "vnrole", "note"),
    "rolelinks": ("rolelink", "vnrole", "note"),
}

# A predicate's lemma, its notes and its rolesets, whose keys are not yet unique.
_Group = tuple[str, tuple[str, ...], list[Entry]]


def read(archive: Archive) -> Lexicon:
    """Every roleset of PropBank, NomBank or the drafts, with its links as written."""
    documents = [xml.documents(archive, *FRAME_FILES)]
    if set(archive.names(AMR_FILE)) - set(archive.names(*FRAME_FILES)):
        documents.append(xml.documents(archive, AMR_FILE))
    groups: list[_Group] = []
    unread: list[Finding] = []
    inflections: list[Location] = []
    release = "1.0"
    for files in documents:
        for name, root in files:
            release = max(release, _release(name, root))
            try:
                groups += _read_predicates(archive.source, name, root)
                unread += xml.unread(archive.source, name, root, _READ)
                inflections += (Location(name, each.sourceline or 0) for each in root.iter("inflection"))
            except InputError as error:
                archive.reject(Location(error.file, error.line), error.cause)
    lexicon = _gather(archive.source, groups)
    lexicon.findings += unread
    if inflections:
        # Most examples before 3.4 have one, and a finding for each would bury the others.
        message = f"an example's <inflection> is not read; there are {len(inflections):,}, from this one on"
        lexicon.findings.append(Finding("example-part-unread", archive.source, inflections[0], "", message))
    lexicon.versions[archive.source] = archive.version or ("" if archive.source == "drafts" else release)
    return lexicon


def read_frame_file(source: str, name: str, root: xml.Element) -> Lexicon:
    """One parsed frame file, as `read` would read it for that source. Raises InputError if it is not one."""
    lexicon = _gather(source, _read_predicates(source, name, root))
    lexicon.findings += xml.unread(source, name, root, _READ)
    return lexicon


def _read_predicates(source: str, name: str, root: xml.Element) -> list[_Group]:
    if root.tag != "frameset":
        raise InputError(
            name, root.sourceline or 0, f"not a frame file: it holds <{root.tag!s}>, not <frameset>"
        )
    groups: list[_Group] = []
    file_notes: list[str] = []
    for child in root:
        if child.tag == "predicate":
            lemma = child.get("lemma", "").strip()
            notes = tuple(filter(None, map(xml.text_of, child.iterchildren("note"))))
            entries = [read_roleset(source, name, lemma, element) for element in child.iter("roleset")]
            groups.append((lemma, notes, entries))
        elif child.tag == "note" and (note := xml.text_of(child)):
            file_notes.append(note)
        elif child.tag == "roleset":
            raise InputError(name, child.sourceline or 0, "a <roleset> stands outside any <predicate>")
    if file_notes and groups:
        lemma, notes, entries = groups[0]
        groups[0] = lemma, (*file_notes, *notes), entries
    return groups


def _gather(source: str, groups: list[_Group]) -> Lexicon:
    _separate_duplicates(source, [entry for _, _, entries in groups for entry in entries])
    lexicon = Lexicon()
    for lemma, notes, entries in groups:
        lexicon.predicates.append(Predicate(lemma, tuple(entry.roleset.key for entry in entries), notes))
        for entry in entries:
            lexicon.rolesets.append(entry.roleset)
            lexicon.statements += entry.statements
            lexicon.findings += entry.findings
    return lexicon


def _separate_duplicates(source: str, entries: list[Entry]) -> None:
    bearers: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        bearers[entry.roleset.key].append(entry)
    taken = set(bearers)
    for key, rivals in bearers.items():
        if len(rivals) == 1:
            continue
        first, *others = sorted(rivals, key=_claim_to_id)
        for entry in others:
            entry.rename(ids.unused(key, taken))
            roleset, holder = entry.roleset, first.roleset.location
            taken.add(roleset.key)
            # Before 3.0, verbs and nouns were numbered apart: sharing an id is no fault of theirs.
            if split_pos(holder.file) == split_pos(roleset.location.file):
                message = f"{roleset.id} is also defined at {holder.file}:{holder.line}, which takes the id"
                entry.findings.append(
                    Finding("roleset-duplicate", source, roleset.location, roleset.key, message)
                )


def _claim_to_id(entry: Entry) -> tuple[bool, bool]:
    """Least for a verb, and then for a roleset in the file that is named after it."""
    file = entry.roleset.location.file
    named_after = PurePosixPath(file).stem.removesuffix(f"-{split_pos(file)}")
    return split_pos(file) not in ("", "v"), named_after != headword_of(entry.roleset.id)


def split_pos(file: str) -> str:
    """The part of speech in the name of a 2.x file, such as `run-n.xml`; otherwise empty."""
    return file[-5] if file.endswith(("-v.xml", "-n.xml", "-j.xml")) else ""


def _release(name: str, root: xml.Element) -> str:
    """The earliest release that the file can be of. Frame files name none, but each changed the format."""
    if next(root.iter("usagenotes", "lexlinks", "rolelinks", "propbank"), None) is not None:
        return "3.4"
    if next(root.iter("aliases"), None) is not None:
        return "3.1"
    return {"": "1.0", "j": "2.2.9"}.get(split_pos(name), "2.1.5")
