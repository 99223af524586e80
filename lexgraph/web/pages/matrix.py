"""The table of a class's or a frame's rolesets against its roles, and the odd ones out in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import cycle
from types import MappingProxyType
from typing import NamedTuple

from pyoxigraph import NamedNode
from starlette.requests import Request

from lexgraph.graph import browse
from lexgraph.graph.lexicon import Frame, Member, Roleset, VerbClass
from lexgraph.graph.links import Link, links_from, links_to, without_suggestions
from lexgraph.graph.node import read_ahead
from lexgraph.ids import first_bearer, id_of, name_of, owner_of, prefix_of
from lexgraph.languages import language_name
from lexgraph.listing import cut
from lexgraph.ontology.terms import LG, SKOS
from lexgraph.precedence import STATED_ORIGINS
from lexgraph.text import closed_spelling, natural_order
from lexgraph.web.pages.rendering import COLOURS, Paged, argument_colour, is_download, limit_for

MAIN = "pb"
_ROWS_A_PAGE = 100
_BESIDE_THE_TABLE = 30  # of the other rolesets, and of the suggested ones
# Fewer rolesets than this set no pattern that another could break.
_LEAST_PATTERN = 2


class MatrixRow(NamedTuple):
    owner: str  # the key of the class, subclass or frame
    member: Member | None  # None when the roleset's verb is no member
    link: Link | None  # from the roleset; None when the member has none
    cells: dict[str, list[Link]]
    description: str = ""
    # By language, each with the other roleset's key.
    translations: Mapping[str, list[tuple[str, Link]]] = MappingProxyType({})


class Usual(NamedTuple):
    """So many `rolesets`, `of` those that fill a role, give it this argument."""

    argument: str
    rolesets: int
    of: int


class Matrix:
    """The rolesets of one lexicon. In a class, PropBank's stand under its members."""

    def __init__(self, request: Request, owners: Sequence[VerbClass | Frame]) -> None:
        self._owners, self._connection = owners, owners[0].connection
        self._relation = "frame" if isinstance(owners[0], Frame) else "verbClass"
        asked = request.query_params.get("lexicon", MAIN)
        self.lexicon = asked if asked in browse.lexicons(self._connection) else MAIN
        links = links_to(self._connection, [o.key for o in owners], self._relation, [self.lexicon], False)
        limit = None if "all" in request.query_params else limit_for(request, _BESIDE_THE_TABLE)
        self.suggested = cut(
            [link for link in links if link.status == "suggested"], limit
        )  # these get no row
        linked = self._linked_rows(without_suggestions(links), is_download(request))
        classes = [each for each in owners if isinstance(each, VerbClass)]
        self.rows = _member_rows(classes, linked) if classes and self.lexicon == MAIN else linked
        shown = {row.link for row in self.rows}
        # Those of a class that are of none of its members.
        self.others = cut([row for row in linked if row.link not in shown], limit)
        self.paged = Paged(request, self.rows, _ROWS_A_PAGE)
        self._filled = [
            (column, link)
            for row in linked
            for column, own in row.cells.items()
            for link in own
            if link.holds
        ]

    def _linked_rows(self, links: Sequence[Link], with_confidences: bool) -> list[MatrixRow]:
        links = sorted(links, key=lambda link: (link.subject_key, link.object_key))
        rows = {(k.subject_key, k.object_key): MatrixRow(k.object_key, None, k, {}) for k in links}
        roles = [role.key for o in self._owners for role in (o.elements if isinstance(o, Frame) else o.roles)]
        of_roles = links_to(self._connection, roles, lexicons=[self.lexicon], ranked=with_confidences)
        for link in without_suggestions(of_roles):
            if row := rows.get((owner_of(link.subject_key), owner_of(link.object_key))):
                row.cells.setdefault(name_of(link.object_key), []).append(link)
        return list(rows.values())

    @cached_property
    def lexicons(self) -> list[str]:
        """The prefixes of those that have rolesets here."""
        iris = (iri for o in self._owners for iri in self._connection.subjects(LG.object, NamedNode(o.iri)))
        present = {prefix_of(id_of(self._connection.iris.key(iri))) for iri in iris}  # a link's key spells it
        known = dict.fromkeys([MAIN, *browse.lexicons(self._connection)])
        return [prefix for prefix in known if prefix in {MAIN, self.lexicon, *present}]

    def detailed(self, rows: Sequence[MatrixRow]) -> list[MatrixRow]:
        """With their descriptions and translations, which are read only for the rows that are shown."""
        rolesets = {
            r.link.subject_key: Roleset.of(self._connection, r.link.subject_key) for r in rows if r.link
        }
        read_ahead(list(rolesets.values()), SKOS.definition)
        read_ahead([row.link for row in rows if row.link and row.link.origin != "stated"], LG.confidence)
        ends = [(k.object_key, k.subject_key, k) for k in links_to(self._connection, rolesets, "translation")]
        if self.lexicon != MAIN:
            ends += [
                (k.subject_key, k.object_key, k)
                for k in links_from(self._connection, rolesets, "translation")
            ]
        translations: dict[str, dict[str, list[tuple[str, Link]]]] = defaultdict(dict)
        for own, other, link in ends:
            if link.holds:
                language = browse.language_of(self._connection, other)
                translations[own].setdefault(language, []).append((other, link))
        return [
            row._replace(description=rolesets[key].meaning, translations=translations[key])
            if (key := row.link and row.link.subject_key)
            else row
            for row in rows
        ]

    @staticmethod
    def languages(rows: Iterable[MatrixRow]) -> list[str]:
        return sorted({tag for row in rows for tag in row.translations}, key=language_name)

    @cached_property
    def elsewhere(self) -> dict[Member, tuple[str, int]]:
        """The members that this page of the table lacks, each with its verb and its first page."""
        pages: dict[Member, tuple[str, int]] = {}
        here = {row.member for row in self.paged.items}
        for position, row in enumerate(self.rows):
            if row.member and row.member not in here:
                pages.setdefault(row.member, (_verb(row.member), position // _ROWS_A_PAGE + 1))
        return pages

    @cached_property
    def usual(self) -> dict[str, Usual]:
        """By column. Guesses do not count, so that an odd one is the lexicon's, and not a model's slip."""
        return _usual((column, link) for column, link in self._filled if link.origin in STATED_ORIGINS)

    @cached_property
    def commonest(self) -> dict[str, Usual]:
        """As `usual`, by links of any origin. It only chooses colours."""
        return _usual(self._filled) | self.usual

    def is_odd(self, column: str, link: Link) -> bool:
        return (column, link) in self._odd

    @property
    def odd_ones(self) -> list[str]:
        return sorted({owner_of(link.subject_key) for _, link in self._odd})

    @cached_property
    def _odd(self) -> set[tuple[str, Link]]:
        return {
            (column, link)
            for column, link in self._filled
            if link.origin in STATED_ORIGINS
            and column in self.usual
            and name_of(link.subject_key) != self.usual[column].argument
        }

    def colours(self, columns: Sequence[str]) -> dict[str, str]:
        """A column has its commonest argument's colour, where it is the first to claim it."""
        usual = self.commonest
        claims = {argument_colour(usual[name].argument): name for name in reversed(columns) if name in usual}
        own = {name: colour for colour, name in claims.items()}
        spare = cycle([colour for colour in COLOURS if colour not in claims] or COLOURS)
        return {name: own.get(name) or next(spare) for name in columns}


def _usual(filled: Iterable[tuple[str, Link]]) -> dict[str, Usual]:
    """An argument is usual for one role alone: two roles that most rolesets make ARG1 cannot both be."""
    roles: dict[str, set[str]] = defaultdict(set)
    for column, link in filled:
        roles[column].add(link.subject_key)
    found = [
        (column, Usual(argument, count, len(set(map(owner_of, own)))))
        for column, own in roles.items()
        for argument, count in Counter(map(name_of, sorted(own))).most_common(1)
    ]
    usual: dict[str, Usual] = {}
    for column, each in sorted(found, key=lambda entry: (-entry[1].rolesets, entry[0])):
        is_free = all(each.argument != other.argument for other in usual.values())
        if is_free and each.rolesets >= _LEAST_PATTERN and each.rolesets * 2 > each.of:
            usual[column] = each
    return usual


def _verb(member: Member) -> str:
    """As its key spells it, which saves reading the members that are not shown."""
    return first_bearer(name_of(member.key)).replace("_", " ")


def _member_rows(classes: Sequence[VerbClass], linked: Sequence[MatrixRow]) -> list[MatrixRow]:
    """Each member with its rolesets, or with an empty row."""
    connection, members = classes[0].connection, [member for each in classes for member in each.members]
    by_key = {(row.link.subject_key, row.owner): row for row in linked if row.link}
    own: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for iris in connection.select_each("?r ?x", [m.key for m in members], f"?r {LG.classMember} ?x"):
        roleset, member_key = map(connection.iris.key, iris)
        if (pair := (roleset, owner_of(member_key))) in by_key:
            own[member_key].append(pair)

    # A source links a roleset to a member. Any other link is to the class alone, and goes by the verb.
    namesakes: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        namesakes[closed_spelling(_verb(member))].append(member)
    placed = {pair for pairs in own.values() for pair in pairs}
    loose = [pair for pair in by_key if pair not in placed]
    verbs: dict[str, set[str]] = defaultdict(set)
    pattern = f"?x {LG.alias} ?alias . ?alias {LG.closedSpelling} ?verb"
    for iri, verb in connection.select_each("?x ?verb", [roleset for roleset, _ in loose], pattern):
        verbs[connection.iris.key(iri)].add(verb)
    for roleset, owner in loose:
        found = [member for verb in verbs[roleset] for member in namesakes.get(verb, ())]
        for member in [member for member in found if owner_of(member.key) == owner] or found:
            if all(roleset != other for other, _ in own[member.key]):
                own[member.key].append((roleset, owner))

    rows = []
    for member in sorted(members, key=lambda member: (_verb(member).casefold(), member.key)):
        pairs = sorted(own[member.key], key=lambda pair: natural_order(pair[0]))
        rows += [by_key[pair]._replace(member=member) for pair in pairs]
        rows += [] if pairs else [MatrixRow(owner_of(member.key), member, None, {})]
    return rows
