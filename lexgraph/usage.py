"""What corpora say of a roleset, as plain records. Every list has the commonest first, and its total."""

from typing import Any, NamedTuple

from lexgraph.listing import Listing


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


class Alternation(NamedTuple):
    kind: str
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
