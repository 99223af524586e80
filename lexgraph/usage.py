"""What corpora say of a roleset, as plain records. Every list has the commonest first, and its total."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from lexgraph.listing import Listing
from lexgraph.tabular import Cells, data_frame, html_table

if TYPE_CHECKING:
    import pandas


class Count(NamedTuple):
    value: str
    count: int  # type: ignore[assignment]


class Filler(NamedTuple):
    word: str
    language: str
    count: int  # type: ignore[assignment]


class RoleUsage(NamedTuple):
    role: str
    count: int  # type: ignore[assignment]
    functions: Listing[Count]
    prepositions: Listing[Count]
    cases: Listing[Count]
    fillers: Listing[Filler]

    def ways(self) -> list[tuple[str, Listing[Count]]]:
        """Its four lists by name. A filler has its language where they are of several."""
        is_mixed = len({filler.language for filler in self.fillers}) > 1
        fillers = [
            Count(f"{word} ({language})" if is_mixed else word, n) for word, language, n in self.fillers
        ]
        return [
            ("function", self.functions),
            ("preposition", self.prepositions),
            ("case", self.cases),
            ("filler", Listing(fillers, self.fillers.total)),
        ]


class Alternation(NamedTuple):
    kind: str  # one of Levin's, such as `locative`, or a broad one, such as `object choice`
    first: Count  # a pattern's core, such as `ARG0 V ARG1`
    second: Count


class Profile(NamedTuple):
    id: str
    instances: int
    guessed: int  # of the instances, those whose corpus gives no sense
    corpora: list[Count]
    senses: Listing[Count]  # of a roleset's word, or the members of a class or metaframe; none are guessed
    patterns: Listing[Count]
    alternations: Listing[Alternation]
    roles: list[RoleUsage]
    listed: Sequence[Alternation] = ()  # those that VerbNet lists and a corpus can show, however rare

    def cells(self) -> Cells:
        """A row for each count, and a `total` row for each list that is cut."""
        return ("kind", "role", "value", "count"), self._rows()

    def to_pandas(self) -> "pandas.DataFrame":
        return data_frame(*self.cells())

    def _repr_html_(self) -> str:
        return html_table(*self.cells())

    def cut_lists(self) -> Iterator[tuple[str, str, int]]:
        """The role, the kind and the total of each."""
        lists: list[tuple[str, str, Listing[Any]]] = [
            ("", "sense", self.senses),
            ("", "pattern", self.patterns),
            ("", "alternation", self.alternations),
            *((role.role, kind, counts) for role in self.roles for kind, counts in role.ways()),
        ]
        return ((role, kind, listing.total) for role, kind, listing in lists if listing.is_cut)

    def _rows(self) -> Iterator[tuple[str, str, str, int]]:
        yield "instances", "", "", self.instances
        yield "guessed", "", "", self.guessed
        for kind, counts in (("corpus", self.corpora), ("sense", self.senses), ("pattern", self.patterns)):
            yield from ((kind, "", *count) for count in counts)
        for kind, first, second in self.alternations:
            yield "alternation", "", f"{kind}: {first.value} ~ {second.value}", min(first.count, second.count)
        for kind, first, second in self.listed:
            yield from (("listed", "", f"{kind}: {side.value}", side.count) for side in (first, second))
        for role in self.roles:
            yield "role", role.role, "", role.count
            yield from ((kind, role.role, *count) for kind, counts in role.ways() for count in counts)
        yield from (("total", *found) for found in self.cut_lists())


class Attestation(NamedTuple):
    """Stand-off lines that were added without their trees have no words."""

    corpus: str
    document: str
    sentence: int
    roleset: str
    language: str
    left: str
    predicate: str
    right: str
    arguments: list[tuple[str, str]]  # (role, its words)


class Summary(NamedTuple):
    name: str
    instances: int
    profiles: dict[str, Profile]  # by key
    attestations: dict[str, list[Attestation]]
    unresolved: int  # instances that have no roleset today
    defined_roles: list[str]  # keys of the roles that the lexicon gives those rolesets and frames


def plain(value: object) -> Any:
    """Records as dictionaries and lists, fit for JSON. Beside `fillers` stands `fillers_total`, and so on."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        totals = {f"{name}_total": item.total for name, item in value.items() if isinstance(item, Listing)}
        return {name: plain(item) for name, item in value.items()} | totals
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def span_runs(span: str) -> list[tuple[int, int]]:
    """The first and last word of each run: `3-5,9` gives (3, 5) and (9, 9)."""
    runs = (run.split("-") for run in span.split(",") if run)
    return [(int(run[0]), int(run[-1])) for run in runs]


def span_words(span: str) -> list[int]:
    return [word for first, last in span_runs(span) for word in range(first, last + 1)]


class VerbUse(NamedTuple):
    """One instance of a verb that is labelled with an English roleset. Words are numbered from 1."""

    verb: str
    roleset: str  # today's key
    text: str  # the sentence's words, with a space between each two; empty if the corpus has none
    position: int
    arguments: tuple[tuple[str, str, str], ...]  # each numbered one's label, span (`3-5,9`) and expression
