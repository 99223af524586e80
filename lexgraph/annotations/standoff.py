"""Stand-off lines: a proposition a line, pointing into a treebank that is kept elsewhere.

release    nw/wsj_0001.parse 0 8 gold join join.01 ----- 0:2-ARG0 8:0-rel
propbank1  wsj_0001.mrg 0 8 gold join.01 vf--a 0:2-ARG0 8:0-rel
nombank    wsj_0001.mrg 0 14 director 01 14:0-rel 13:0-ARG2

The format has no comments, so a migrated line names its release after its annotator: `gold@propbank-3.4`.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from lexgraph.annotations.formats import OnError, stop
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import Label, headword_of, parse_label, sense_of

Dialect = Literal["release", "propbank1", "nombank"]

_POINTER = re.compile(r"(\d{1,6}:\d{1,4}(?:[*,;]\d{1,6}:\d{1,4})*)-(\S+)", re.ASCII)
_SENSE_COLUMN = {"release": 5, "propbank1": 4, "nombank": 4}
_FIRST_POINTER_COLUMN = {"release": 7, "propbank1": 6, "nombank": 5}
_RELEASE_MARK = "@propbank-"
_NOMBANK_LEMMAS = {"%": "perc-sign", "1/10th": "oneslashonezeroth"}


class Pointer(NamedTuple):
    nodes: str  # `token:height`; `*` joins the links of a trace chain, `,` and `;` the parts of a split one
    label: Label

    def chain(self) -> list[list[tuple[int, int]]]:
        """Each link of the chain, as the (token, height) of its parts."""
        links = [re.findall(r"(\d+):(\d+)", link) for link in self.nodes.split("*")]
        return [[(int(token), int(height)) for token, height in link] for link in links]


class StandoffLine(NamedTuple):
    line: int
    text: str
    dialect: Dialect
    document: str
    tree: int
    token: int  # from 0, empty elements included
    lemma: str  # the word's in `release` (sale), else the roleset's
    roleset: str  # `director.01` in NomBank too
    pointers: tuple[Pointer, ...]  # `rel`, `Support` and `LINK-…` included
    inflection: str = ""  # PropBank 1.0's form, tense, aspect, person and voice
    release: str = ""  # if the line names one


def read_standoff(file: InputFile, on_error: OnError = stop) -> Iterator[StandoffLine]:
    for number, text in enumerate(file.lines(), 1):
        columns = text.split()
        if not columns or columns[0][0] == "#":
            continue
        try:
            record = _parse(number, text, columns)
        except ValueError as error:
            on_error(InputError(file.name, number, str(error)))
        else:
            yield record


def _parse(number: int, text: str, columns: list[str]) -> StandoffLine:
    if len(columns) < 6:
        raise ValueError(f"{len(columns)} columns, too few for a stand-off line")
    document, tree, token, fourth, fifth, sixth = columns[:6]
    if not (tree.isdecimal() and token.isdecimal() and len(tree) + len(token) < 11):
        raise ValueError(f"the tree and token should be numbers, not {tree[:20]!r} and {token[:20]!r}")
    if "." in sixth:
        dialect, lemma, roleset, inflection, first = "release", fifth, sixth, "", 7
        if len(columns) > 6 and ":" in columns[6]:
            raise ValueError("the column of dashes before the pointers is missing")
    elif ":" in sixth and fifth.isdecimal():
        dialect, lemma, roleset, inflection, first = "nombank", fourth, f"{fourth}.{fifth}", "", 5
    elif "." in fifth and ":" not in sixth:
        dialect, lemma, roleset, inflection, first = "propbank1", headword_of(fifth), fifth, sixth, 6
    else:
        raise ValueError("no roleset, such as buy.01, where PropBank or NomBank has it")
    pointers = tuple(map(_pointer, columns[first:]))
    if not pointers:
        raise ValueError("no pointers, such as 8:0-rel")
    release = fourth.partition(_RELEASE_MARK)[2] if "@" in fourth else ""
    # Calling the class itself takes a fifth of the time spent on a line.
    fields = (
        number,
        text,
        dialect,
        document,
        int(tree),
        int(token),
        lemma,
        roleset,
        pointers,
        inflection,
        release,
    )
    return tuple.__new__(StandoffLine, fields)


@lru_cache(maxsize=2**15)
def _pointer(column: str) -> Pointer:
    match = _POINTER.fullmatch(column)
    if not match:
        raise ValueError(f"{column[:40]!r} is not a labelled pointer, such as 0:2-ARG0")
    return Pointer(match[1], parse_label(match[2]))


def frame_file_id(roleset: str) -> str:
    """NomBank's annotations spell two lemmas otherwise than its frame files do."""
    lemma, dot, sense = roleset.rpartition(".")
    return _NOMBANK_LEMMAS.get(lemma, lemma) + dot + sense


def rewrite_line(record: StandoffLine, roleset: str, roles: Mapping[str, str], release: str = "") -> str:
    """The line with another roleset, and its roles renamed all at once (`{"ARG1": "ARG0"}`).

    Everything else stays, spacing and the labels' suffixes included.
    """
    pieces = re.split(r"(\S+)", record.text)
    columns = pieces[1::2]
    if record.dialect == "nombank":
        columns[3:5] = headword_of(roleset), sense_of(roleset)
    else:
        columns[_SENSE_COLUMN[record.dialect]] = roleset
        if release:
            columns[3] = _marked(columns[3], release)
    for column, (nodes, label) in enumerate(record.pointers, _FIRST_POINTER_COLUMN[record.dialect]):
        if roles.get(label.role, label.role) != label.role:
            columns[column] = f"{nodes}-{label._replace(role=roles[label.role])}"
    pieces[1::2] = columns
    return "".join(pieces)


def with_release(record: StandoffLine, release: str) -> str:
    """A line of PropBank's that changes in nothing else."""
    *_, annotator, rest = record.text.split(None, 4)
    end = len(record.text[: -len(rest)].rstrip())
    start = end - len(annotator)
    return record.text[:start] + _marked(annotator, release) + record.text[end:]


def _marked(annotator: str, release: str) -> str:
    return annotator.partition(_RELEASE_MARK)[0] + _RELEASE_MARK + release
