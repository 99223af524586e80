"""Writing a PropBank layer into CoNLL-U: a whole new one, or changes to the one that is there."""

from collections.abc import Iterable, Mapping

from lexgraph.annotations.conllu import (
    BLANK,
    COLUMNS_COMMENT,
    DEPS,
    ID,
    MISC,
    ROLESET_COLUMN,
    SENSE,
    Columns,
    Layout,
    Proposition,
    Sentence,
)
from lexgraph.ids import parse_label, spell_label


def write_sentence(sentence: Sentence, propositions: Iterable[Proposition], layout: Layout) -> str:
    """The sentence and its closing blank line, with these propositions in place of any that it had.

    The `up` layout has no room for DEPS and MISC.
    """
    ordered = sorted(propositions)
    rows = [_without_layer(row, sentence.layout) for row in sentence.rows]
    words = [row for row in rows if row[ID].isdecimal()]
    if layout == "finnish":
        _add_edges(words, ordered)
    elif layout != "plain":
        for row in rows:
            row[8 if layout == "up" else 10 :] = ["_"] * (len(ordered) + (2 if layout == "up" else 1))
        _add_columns(words, ordered, layout)
    comments = [line for line in sentence.comments if not COLUMNS_COMMENT.match(line)]
    return "\n".join([*comments, *map("\t".join, rows), "\n"])


def _without_layer(row: list[str], layout: Layout) -> list[str]:
    bare = [*row[: 8 if layout == "up" else 10], "_", "_"][:10]
    if layout == "finnish":
        bare[DEPS] = "|".join(edge for edge in bare[DEPS].split("|") if "PBArg" not in edge) or "_"
        bare[MISC] = "|".join(item for item in bare[MISC].split("|") if not item.startswith(SENSE)) or "_"
    return bare


def _add_edges(words: list[list[str]], propositions: list[Proposition]) -> None:
    for predicate, roleset, arguments, _ in propositions:
        row = words[predicate - 1]
        row[MISC] = SENSE + roleset + ("" if row[MISC] in BLANK else "|" + row[MISC])
        for word, label in arguments:
            row = words[word - 1]
            edges = [] if row[DEPS] in BLANK else row[DEPS].split("|")
            edges.append(f"{predicate}:{spell_label(label, 'finnish')}")
            row[DEPS] = "|".join(sorted(edges, key=_edge_order))


def _edge_order(edge: str) -> tuple[int, str, str]:
    head, _, relation = edge.partition(":")
    word, _, empty_node = head.partition(".")
    return len(word), f"{word}.{empty_node}", relation


def _add_columns(words: list[list[str]], propositions: list[Proposition], layout: Layout) -> None:
    at = ROLESET_COLUMN[layout]
    for column, (predicate, roleset, arguments, particles) in enumerate(propositions, at + 1):
        words[predicate - 1][at] = roleset
        if layout == "up":
            words[predicate - 1][8] = "Y"
        else:
            words[predicate - 1][column] = "V"
            for word in particles:
                words[word - 1][column] = "C-V"
        for word, label in arguments:
            cell, written = words[word - 1][column], spell_label(label, layout)
            words[word - 1][column] = written if cell in ("_", "V") else f"{cell}|{written}"


def rewrite_sentence(
    sentence: Sentence, changes: Mapping[int, tuple[str, Mapping[str, str]]]
) -> list[tuple[int, str]]:
    """The (number, new text) of the lines that change, for `files.patched`.

    `changes` gives, by predicate, its new roleset and the roles to rename all at once (`{"ARG1": "ARG0"}`).
    """
    layout = sentence.layout
    words = [row.copy() for row in sentence.words]
    for index, (predicate, old, arguments, _) in enumerate(sentence.propositions):
        if predicate not in changes:
            continue
        roleset, roles = changes[predicate]
        row = words[predicate - 1]
        if layout == "plus" and sentence.columns:
            _rewrite_lists(row, sentence.columns, roleset, roles)
            continue
        if layout == "finnish":
            row[MISC] = row[MISC].replace(SENSE + old, SENSE + roleset)
            column, start = DEPS, f"{predicate}:"
        else:
            at = ROLESET_COLUMN[layout]
            row[at] = row[at].replace(old, roleset)
            column, start = at + 1 + index, ""
        for word in {word for word, _ in arguments}:
            items = words[word - 1][column].split("|")
            words[word - 1][column] = "|".join(_renamed(item, start, roles, layout) for item in items)
    pairs = enumerate(zip(words, sentence.words, strict=True), 1)
    return [(sentence.line_of(word), sentence.written(new)) for word, (new, old) in pairs if new != old]


def _rewrite_lists(row: list[str], columns: Columns, roleset: str, roles: Mapping[str, str]) -> None:
    for at, name in enumerate(columns.names, 10):
        if name == "PRED":
            row[at] = roleset
        elif name in ("ARGHEADS", "ARGSPANS"):
            items = [item.partition(":") for item in row[at].split("|")]
            row[at] = "|".join(
                _renamed(label, "", roles, "plus") + colon + rest for label, colon, rest in items
            )


def _renamed(item: str, start: str, roles: Mapping[str, str], layout: Layout) -> str:
    label = parse_label(item.removeprefix(start).strip())
    if not item.startswith(start) or roles.get(label.role, label.role) == label.role:
        return item
    if layout != "finnish":
        layout = "up-english" if "ARG" in item.upper() else "up"
    return start + spell_label(label._replace(role=roles[label.role]), layout)
