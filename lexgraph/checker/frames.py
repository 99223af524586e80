"""Checks a frame file that is being edited: what the build would find wrong with it, and its links."""

from collections.abc import Iterator

from lexgraph.archives import MAX_FILE_BYTES, File, InputFile
from lexgraph.checker.problems import Problem
from lexgraph.curate.draft_file import detach, is_to_origin
from lexgraph.errors import InputError
from lexgraph.graph.extracts import Inventory
from lexgraph.ids import SOURCE_OF, id_of
from lexgraph.ingest import xml
from lexgraph.ingest.propbank import read_frame_file, split_pos
from lexgraph.model import Lexicon, Location, Statement
from lexgraph.resolve.inventory import folded

_CODES = {"vn": ("class-missing", "thematic-role-missing"), "fn": ("frame-missing", "frame-element-missing")}


def check_frame_file(
    inventory: Inventory, file: InputFile, defined_at: dict[tuple[str, str], Location]
) -> tuple[int, list[Problem]]:
    """How many rolesets it has, and its problems. `defined_at` gathers the ids of the files checked."""
    with file.open() as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(file.name, 0, f"over the limit of {MAX_FILE_BYTES >> 20} MB")
    root = xml.parse(File(file.name, data))
    # A draft's links to the roleset that it was made from are no links to VerbNet or FrameNet.
    for link in list(filter(is_to_origin, root.iter("lexlink", "rolelink"))):
        detach(link)
    lexicon = read_frame_file("propbank", file.name, root)
    problems = [Problem(*f.location, f.code, f.message, id_of(f.subject)) for f in lexicon.findings]
    problems += _clashes(lexicon, defined_at)
    for statement in lexicon.statements:
        if problem := _broken_link(inventory, statement):
            problems.append(problem)
    return len(lexicon.rolesets), problems


def _clashes(lexicon: Lexicon, defined_at: dict[tuple[str, str], Location]) -> Iterator[Problem]:
    for roleset in lexicon.rolesets:
        first = defined_at.setdefault((roleset.id, split_pos(roleset.location.file)), roleset.location)
        if first.file != roleset.location.file:
            message = f"{roleset.id} is also defined at {first.file}:{first.line}"
            yield Problem(*roleset.location, "roleset-duplicate", message, roleset.id)


def _broken_link(inventory: Inventory, statement: Statement) -> Problem | None:
    """A link to a release that is not built cannot be judged: there, the same id may be another class."""
    target, id = statement.object, statement.subject.id
    built = inventory.versions.get(SOURCE_OF[target.lexicon])
    # Bare class numbers are the mark of PropBank before 3.4, which linked to older VerbNets.
    if built is None or target.version not in ("", built) or target.id[:1].isdecimal():
        return None
    no_target, no_role = _CODES[target.lexicon]
    names = inventory.part_names(f"{target.lexicon}:{target.id}")
    if names is None:
        message = f"{id}: {inventory.edition(target.lexicon)} has no {target.id}"
        return Problem(*statement.location, no_target, message, id)
    if target.role and folded(target.role) not in map(folded, names):
        message = f"{id}: {target.id} has no {target.role!r}; it has {', '.join(names)}"
        return Problem(*statement.location, no_role, message, id)
    return None
