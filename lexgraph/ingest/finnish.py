"""The Finnish PropBank's tables of framesets and of roles, and tables like them in any language.

Tags and most English links are in the notes.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lexgraph import ids
from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ids import english_id
from lexgraph.ingest import table
from lexgraph.model import Alias, Finding, Lexicon, Location, Predicate, Reference, Role, Roleset, Statement
from lexgraph.sources import Archive

SOURCE = "finnish"
ENGLISH_RELEASE = "2.1.5"  # the PropBank release whose ids the links use

FRAMESET_COLUMNS, ROLE_COLUMNS = ("base", "number"), ("base", "number", "argnum")
# The Finnish PropBank's own tables must also have these.
_FINNISH_COLUMNS = {
    "pb-defs": (*FRAMESET_COLUMNS, "description", "note", "description_fin", "note_fin", "link_original"),
    "pb-argdefs": (*ROLE_COLUMNS, "definition", "note", "definition_fin"),
}
_IN_A_LANGUAGE = re.compile(r"(description|definition|note)_(?:(eng?)|[a-z]{2,3})")

_ID = re.compile(r"\b([a-z][a-z_-]+)[.,:]+(\d\d?)\b", re.I)
_CLEAN_MODEL = re.compile(r"\bmodel: ?[a-z][a-z_-]+\.\d\d(?![\w+*])")
_MODEL = re.compile(
    r"\b(?:model ?[:.][ .]*(?:tags: ?)?|tags: ?(?=[a-z_-]+\.\d))([a-z][a-z_-]+(?:[.,:]\d+)?)", re.I
)
_SEED = re.compile(r"\bseed: ?([^\W\d][\w-]*)(\.\d+)?", re.I)
_NOT_IN_SYNC = re.compile(r"\bnote? (?:in )?synch?\b", re.I)
_TAGS = re.compile(r"\((?:tags|model|seed)\b[^)]*\)?|\btags:.*", re.I)
_FLAGS = {
    "phrasal": re.compile(r"\bphrasal\b", re.I),
    "colloquial": re.compile(r"\b(?:colloquial|cllq)\b", re.I),
    # VVB marks a verb whose subject is Arg0 or Arg1, by how active it is. A few notes allow both at once.
    "exclusive-arguments": re.compile(r"^(?!.*(?:or both|but both|VVB\?)).*\bVVB\b|mutually exclusive", re.I),
}

IdAndRow = tuple[str, table.ParsedRow]


def read(archive: Archive) -> Lexicon:
    framesets, roles = (
        rows(
            next(archive.files(f"gen_lemmas/{name}.tsv", f"{name}.tsv", f"{name}.csv", f"{name}.txt")),
            columns,
            archive.reject,
        )
        for name, columns in _FINNISH_COLUMNS.items()
    )
    return read_tables(SOURCE, archive.version or "local copy", "fi", list(framesets), roles, archive.reject)


def read_tables(
    source: str,
    version: str,
    language: str,
    framesets: Iterable[IdAndRow],
    roles_read: Iterable[IdAndRow],
    reject: table.Reject,
) -> Lexicon:
    lexicon, prefix = Lexicon(versions={source: version}), ids.source_prefix(source)
    role_rows: dict[str, list[table.ParsedRow]] = defaultdict(list)
    for id, row in roles_read:
        role_rows[id].append(row)

    taken: set[str] = set()
    by_lemma: dict[str, list[str]] = defaultdict(list)
    for id, row in framesets:
        if not (row.cells["description"] or row.cells["native_description"] or id in role_rows):
            reject(row.location, f"{id} has neither a description nor roles")
            continue
        key = ids.unused(f"{prefix}:{id}", taken)
        taken.add(key)
        if key != f"{prefix}:{id}":
            _report(lexicon, "frameset-duplicate", row, key, f"{id} is defined more than once")
        roles = tuple(_roles(lexicon, key, role_rows.get(id, [])))
        if not roles:
            _report(lexicon, "frameset-without-roles", row, key, f"{id} has no roles")
        lexicon.rolesets.append(_frameset(lexicon, key, id, row, roles, language))
        lexicon.statements.extend(_statements(lexicon, key, row))
        by_lemma[row.cells["base"]].append(key)
    lexicon.predicates = [Predicate(lemma, tuple(senses)) for lemma, senses in by_lemma.items()]

    for id, rows in role_rows.items():
        if f"{prefix}:{id}" not in taken:
            for row in rows:
                _report(lexicon, "role-without-frameset", row, "", f"a role of {id}, which is not defined")
    for roleset in lexicon.rolesets:
        if roleset.seed and roleset.seed not in by_lemma:
            message = f"{roleset.id} has the seed {roleset.seed}, which has no frameset"
            lexicon.findings.append(Finding("seed-unknown", source, roleset.location, roleset.key, message))
    return lexicon


def rows(file: File, columns: tuple[str, ...], reject: table.Reject) -> Iterator[IdAndRow]:
    """Each row with its frameset's id, and with the database's nulls and escapes undone."""
    rejected: list[tuple[Location, str]] = []
    try:
        found = list(table.rows(file, columns, lambda location, cause: rejected.append((location, cause))))
    except InputError as error:
        found, rejected = [], [(Location(error.file, error.line), error.cause)]
    for location, cause in rejected:
        reject(location, cause)
    for location, raw in found:
        cells = defaultdict(str, {_column(column): _value(cell) for column, cell in raw.items()})
        cells["base"] = cells["base"].lower()
        number = re.fullmatch(r"0*([0-9]{1,9})(?:[.,]0+)?", cells["number"])
        if cells["base"] and number:
            yield f"{cells['base']}.{number[1]}", table.ParsedRow(location, cells)
        else:
            reject(location, f"{raw['base']!r} and {raw['number']!r} are not a lemma and a sense number")


@lru_cache
def _column(name: str) -> str:
    """`note_fin` and `note_pt` are `native_note`, and `note_en` is `note`."""
    match = _IN_A_LANGUAGE.fullmatch(name)
    return name if not match else match[1] if match[2] else f"native_{match[1]}"


@lru_cache(maxsize=2**12)
def _value(cell: str) -> str:
    text = " ".join(re.sub(r"\\[nrt]", " ", cell).split())
    return "" if text in ("NULL", "null", "None") else text


def _report(lexicon: Lexicon, code: str, row: table.ParsedRow, subject: str, message: str) -> None:
    lexicon.findings.append(Finding(code, next(iter(lexicon.versions)), row.location, subject, message))


def _roles(lexicon: Lexicon, owner: str, rows: list[table.ParsedRow]) -> Iterator[Role]:
    taken: set[str] = set()
    for row in rows:
        cells = row.cells
        number = re.fullmatch(r"(?:ARG)?([0-9]{1,2}|A|M(?:-[A-Z]+)?)(?:[.,]0+)?", cells["argnum"].upper())
        if not number:
            message = f"a role of {ids.id_of(owner)} has {cells['argnum']!r} for a number, and is left out"
            _report(lexicon, "role-without-number", row, owner, message)
            continue
        label = f"ARG{number[1]}"
        key = ids.unused(ids.role_key(owner, label), taken)
        taken.add(key)
        if ids.name_of(key) != label:
            _report(
                lexicon,
                "frameset-role-duplicate",
                row,
                key,
                f"{ids.id_of(owner)} has {label} more than once",
            )
        yield Role(
            key,
            label,
            cells["definition"],
            "",
            cells["note"],
            cells["native_definition"],
            cells["native_note"],
        )


def _frameset(
    lexicon: Lexicon, key: str, id: str, row: table.ParsedRow, roles: tuple[Role, ...], language: str
) -> Roleset:
    cells = row.cells
    seed = _SEED.search(f"{cells['note']} {cells['native_note']}")
    if seed and seed[2]:
        _report(lexicon, "seed-malformed", row, key, f"the seed of {id} should be a lemma: {seed[0]!r}")
    return Roleset(
        key,
        id,
        cells["base"],
        cells["description"],
        roles,
        row.location,
        language=language,
        aliases=(Alias(cells["base"], "v"),),
        notes=(cells["note"],) if cells["note"] else (),
        native_description=cells["native_description"],
        native_notes=(cells["native_note"],) if cells["native_note"] else (),
        flags=tuple(flag for flag, pattern in _FLAGS.items() if pattern.search(cells["note"])),
        batch=cells["import_id"],
        copy_group=cells["backtrack"],
        seed=seed[1].lower() if seed else "",
    )


def _statements(lexicon: Lexicon, key: str, row: table.ParsedRow) -> Iterator[Statement]:
    id, note, link = ids.id_of(key), row.cells["note"], row.cells["link_original"]

    def statement(kind: str, target: str, reason: str = "") -> Statement:
        source = ids.source_of(key)
        english = Reference("pb", english_id(target), ENGLISH_RELEASE if source == SOURCE else "")
        return Statement(source, Reference(ids.prefix_of(key), id), english, row.location, kind, reason)

    if link and link != english_id(link):
        _report(
            lexicon, "link-malformed", row, key, f"{id} has the link {link!r}, read as {english_id(link)}"
        )
    if _is_placeholder(link):
        if "." not in link:
            _report(lexicon, "link-malformed", row, key, f"{id} has the link {link!r}, read as none.01")
        yield statement("no-counterpart", "")
    elif link:
        yield statement("link", link)

    if model := _MODEL.search(note) or _MODEL.search(row.cells["native_note"]):
        if not _CLEAN_MODEL.search(model.string) or _is_placeholder(model[1]):
            tag = model.string[model.start() :][:40].partition(")")[0]
            message = f"{id} has the tag {tag!r}, read as model:{english_id(model[1])}"
            _report(lexicon, "model-malformed", row, key, message)
        elif model.string != note:
            _report(
                lexicon, "model-only-in-finnish-note", row, key, f"the English note of {id} lacks {model[0]}"
            )
        if not _is_placeholder(model[1]):
            yield statement("model", model[1])

    if start := _NOT_IN_SYNC.search(note):
        reason = " ".join(_TAGS.sub("", note[start.start() :]).split())
        if note[: start.start()].count("(") > note[: start.start()].count(")"):
            reason = reason.removesuffix(")")
        # A note may name no roleset: "not in sync with any sense of run".
        for target in dict.fromkeys(match[0] for match in _ID.finditer(reason)) or [""]:
            yield statement("not-in-sync", target, reason)


def _is_placeholder(target: str) -> bool:
    return target.lower().partition(".")[0] == "none"
