"""Finding rolesets, classes and frames by what people type: a word, or an id however it is spelt."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, count, takewhile
from math import inf
from typing import NamedTuple

from pyoxigraph import Literal

from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import browse
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import FormerRoleset, Frame, Member, Roleset, VerbClass
from lexgraph.graph.links import Concept, Synset
from lexgraph.graph.node import Node
from lexgraph.ids import (
    first_bearer,
    id_of,
    is_added,
    prefix_of,
    shown_id,
    source_of,
    top_class_id,
)
from lexgraph.listing import some
from lexgraph.ontology.terms import LG, LIME, PMO
from lexgraph.text import clean, natural_order, regular_stems, search_key, shortened

MAX_TEXT_LENGTH = 500
_VERBS_OF_A_CLASS = 5

# How a hit was found, from the best way to the worst.
MATCHES = ("id", "former id", "word", "argument", "inflection", "wordnet", "prefix", "typo")
_CLASS_OF_PREFIX: dict[str, type[Concept]] = {
    "pb": Roleset,
    "draft": Roleset,
    "fi": Roleset,
    "vn": VerbClass,
    "fn": Frame,
    "nb": Roleset,
}
_PREFIX_ORDER = list(_CLASS_OF_PREFIX)


def _class_of(key: str) -> type[Concept]:
    return _CLASS_OF_PREFIX.get(prefix_of(key), Roleset)


def _place_of(key: str) -> int:
    """An added lexicon stands with the other languages'."""
    return _PREFIX_ORDER.index("fi" if is_added(key) else prefix_of(key))


Kind = type[Concept] | tuple[type[Concept], ...]


class Hit(NamedTuple):
    """`word` is what matched, and `note` says how where that is not plain."""

    thing: Concept
    match: str
    word: str
    note: str = ""
    argument: str = ""

    @property
    def id(self) -> str:
        return self.thing.id

    @property
    def kind(self) -> str:
        return {Roleset: "roleset", VerbClass: "class", Frame: "frame"}[type(self.thing)]

    @property
    def source(self) -> str:
        return source_of(self.thing.key)

    @property
    def description(self) -> str:
        """A class has no definition, so some of its verbs stand for one."""
        if not isinstance(self.thing, VerbClass):
            return self.thing.description
        family = self.thing.with_subclasses
        members = next((found for each in family if (found := each.values(LG.member))), [])
        verbs = [Member(self.thing.connection, iri).lemma for iri in members[:_VERBS_OF_A_CLASS]]
        return ", ".join(verbs) + "…" * (len(members) > len(verbs) or len(family) > 1)

    def as_dict(self) -> dict[str, str]:
        names = ("id", "kind", "source", "match", "word", "argument", "note", "description")
        return {name: getattr(self, name) for name in names}


def search(
    connection: Connection, text: str, language: str | None, limit: float = inf, kind: Kind = Concept
) -> list[Hit]:
    """A limit saves time where the best few are suggested, and nobody asks how many there are."""
    if len(text) > MAX_TEXT_LENGTH:
        raise LexgraphError(f"the text to search for is over the limit of {MAX_TEXT_LENGTH} characters")
    prefix, bare = split_lexicon(connection, text)
    key, found = search_key(bare), dict[Concept, Hit]()
    language = _known_language(connection, language) if language else None

    def take(hits: Iterable[Hit]) -> None:
        for hit in hits:
            if len(found) >= limit:
                return
            is_wanted = isinstance(hit.thing, kind) and prefix in ("", prefix_of(hit.thing.key))
            if is_wanted and (hit.match == "wordnet" or _speaks(hit, language)):
                found.setdefault(hit.thing, hit)

    if not key:
        return []
    take(_with_named_classes(sorted([*exact(connection, key), *_inflected(connection, key)], key=_tier)))
    if language or not found:
        take(_through_wordnets(connection, clean(bare), language))
    take(_as(connection, "prefix", completions(connection.words, key, whole_words=bool(found))))
    if not found:
        take(_as(connection, "typo", _similar(connection.words, key)))
    return list(found.values())


def _with_named_classes(hits: Iterable[Hit]) -> Iterator[Hit]:
    """*give* is a member of a subclass alone, but who types it also wants `give-13.1`."""
    for hit in hits:
        if isinstance(hit.thing, VerbClass) and hit.match != "id":
            top = top_class_id(hit.id)
            if top != hit.id and search_key(top).startswith(f"{hit.word} "):
                yield hit._replace(thing=VerbClass.of(hit.thing.connection, f"vn:{top}"))
        yield hit


def split_lexicon(connection: Connection, text: str) -> tuple[str, str]:
    prefix, colon, rest = clean(text).partition(":")
    is_known = prefix.lower() in _CLASS_OF_PREFIX or prefix.lower() in connection.lexicons
    return (prefix.lower(), rest.strip()) if colon and is_known else ("", clean(text))


def exact(connection: Connection, key: str) -> list[Hit]:
    """Everything with this search key, best first."""
    ranked = [_ranked_hit(connection, iri, key) for iri in connection.subjects(LG.searchKey, Literal(key))]
    return [hit for _, hit in sorted(filter(None, ranked), key=lambda entry: entry[0])]


def _ranked_hit(connection: Connection, iri: str, key: str) -> tuple[tuple[object, ...], Hit] | None:
    # A sense's key begins with its concept's, so that ranking costs no read of the store.
    found = connection.iris.key(iri)
    owner, _, part = found.partition("/")
    if prefix_of(found) == "former":
        former = FormerRoleset(connection, iri)
        if not former.became:
            return None
        note = f"{former.former_id} of PropBank {former.release} was renamed {former.became.id}"
        hit = Hit(former.became, "former id", former.former_id, note)
    elif prefix_of(found) == "vn" and (classes := Node(connection, iri).values(PMO.evokedConcept)):
        hit = Hit(VerbClass(connection, classes[0]), "word", key)
    else:
        thing = _class_of(owner).of(connection, owner)
        argument = Node(connection, iri).first(LG.argument) if part.startswith("argument") else ""
        match = "argument" if argument else "word" if part else "id"
        hit = Hit(thing, match, key if part else thing.id, argument and f"names {argument}", argument)
    return _rank(hit, key), hit


def _rank(hit: Hit, key: str) -> tuple[object, ...]:
    word, _, sense = search_key(id_of(hit.thing.key)).rpartition(" ")
    # Lexicons number the commonest sense first: `sale` is sell.01 before it is sale.05.
    number = int(sense) if isinstance(hit.thing, Roleset) and sense.isdecimal() else 999
    is_named_so = word == key or (isinstance(hit.thing, VerbClass) and word.startswith(f"{key} "))
    return *_tier(hit), MATCHES.index(hit.match), number, not is_named_so, natural_order(hit.thing.key)


def _tier(hit: Hit) -> tuple[bool, bool, int]:
    """Ids first, then one lexicon after another, with NomBank's last of all."""
    prefix = prefix_of(hit.thing.key)
    # `Motion` is a frame's id, but who types `motion` wants the word's rolesets as much.
    is_id = hit.match in ("id", "former id") and (prefix != "fn" or "_" in hit.id)
    return prefix == "nb", not is_id, _place_of(hit.thing.key)


def _speaks(hit: Hit, language: str | None) -> bool:
    return not language or language == (hit.thing.language if isinstance(hit.thing, Roleset) else "en")


def _as(connection: Connection, match: str, keys: Iterable[str], note: str = "") -> Iterator[Hit]:
    for key in keys:
        for hit in exact(connection, key):
            if match == "typo" or hit.match != "former id":
                yield hit._replace(match=match, note=hit.note or note.format(key))


def stems(connection: Connection, word: str) -> list[str]:
    """What an English word may be a form of, by WordNet and then by its ending."""
    irregular = Node.of(connection, f"wn:form/{word}").values(LG.formOf)
    return list(dict.fromkeys([*irregular, *regular_stems(word)]))


def _inflected(connection: Connection, key: str) -> Iterator[Hit]:
    first, space, rest = key.partition(" ")
    lemmas = [lemma + space + rest for lemma in stems(connection, first)]
    for hit in _as(connection, "inflection", map(search_key, lemmas), "a form of {}"):
        if prefix_of(hit.thing.key) != "fi":
            yield hit


def _known_language(connection: Connection, language: str) -> str:
    known = browse.languages(connection)
    tag = clean(language).lower()
    if tag not in known and not connection.subjects(LIME.language, Literal(tag)):
        raise LexgraphError(f"the graph has no language {language!r}; it has {', '.join(known)}")
    return tag


def _through_wordnets(connection: Connection, word: str, language: str | None) -> Iterator[Hit]:
    """Rolesets and classes by the verb's synsets: those that more of them point to come first."""
    word = " ".join(word.replace("_", " ").split())
    scores: dict[str, float] = {}
    routes: dict[str, tuple[str, Synset]] = {}
    for tag in [language] if language else browse.wordnet_languages(connection):
        for spelling in dict.fromkeys([word, word.lower()]):
            for iri in sorted(connection.subjects(LG.word, Literal(spelling, language=tag))):
                for key, weight in _concepts_of(synset := Synset(connection, iri)):
                    scores[key] = scores.get(key, 0) + weight
                    routes.setdefault(key, (tag, synset))
    for key in sorted(scores, key=lambda key: (_place_of(key), -scores[key], key)):
        tag, synset = routes[key]
        note = f"{word} ({tag}) means {', '.join(synset.words())}"
        yield Hit(_class_of(key).of(connection, key), "wordnet", word, note)


def _concepts_of(synset: Synset) -> Iterator[tuple[str, float]]:
    head = synset.values(LG.headword)
    for link in synset.backlinks:
        if link.holds:
            key = link.subject_key
            if prefix_of(key) == "vn":
                key = Member.of(link.connection, key).verb_class.key
            # WordNet lists first the word that most often has this sense.
            leads = [search_key(shown_id(key)).rstrip("0123456789 ")] == head
            yield key, (link.confidence or 1) * (1.5 if leads else 1)


def completions(words: list[str], key: str, whole_words: bool) -> Iterator[str]:
    """Beside exact hits, only phrases that begin with the word: `us` must not bring `use` and `usher`."""
    start = key + " " if whole_words else key
    following = words[bisect_left(words, start) : bisect_left(words, start + "\U0010ffff")]
    is_id = key[-1].isdigit()
    wanted = (word for word in following if word != key and (is_id or not word[-1].isdigit()))
    yield from sorted(wanted, key=len)


def _similar(words: list[str], key: str) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = 1 if len(key) < 6 else 2
    near = process.extract(key, words, scorer=OSA.distance, score_cutoff=allowed, limit=None)
    # A slip is rarely in the first letter, and most often swaps two.
    near.sort(key=lambda entry: (entry[1], sorted(entry[0]) != sorted(key), entry[0][0] != key[0]))
    return [word for word, distance, _ in near if distance == near[0][1]]


_KINDS: dict[type[Concept], str] = {Roleset: "roleset", VerbClass: "verb class", Frame: "frame"}
_SUGGESTIONS = 6
_MAX_CHOICES = 100
_OF_A_WORD = ("word", "inflection", "wordnet")


class UnidentifiedError(UnknownIdError):
    """What was typed names no one thing. `choices` are what it may mean: a word's senses, or near ids."""

    def __init__(self, message: str, typed: str, kind: Kind, choices: list[Hit]) -> None:
        super().__init__(message)
        self.typed, self.kind, self.choices = typed, kind, choices

    @property
    def is_word(self) -> bool:
        return bool(self.choices) and self.choices[0].match in _OF_A_WORD


def identify(connection: Connection, text: str, kind: Kind = Concept) -> Hit:
    """The hit's note says so when the id is a former one."""
    prefix, bare = split_lexicon(connection, text[:MAX_TEXT_LENGTH])
    prefixes = [
        p
        for p in (*_CLASS_OF_PREFIX, *connection.lexicons)
        if issubclass(_class_of(f"{p}:"), kind) and (p == prefix or not prefix)
    ]
    for candidate in (
        prefixes if prefix else [p for p in prefixes if p != "nb" and p not in connection.lexicons]
    ):
        thing = _class_of(f"{candidate}:")(connection, connection.iris.iri(f"{candidate}:{bare}"))
        if thing.file:
            return Hit(thing, "id", bare)

    hits = [hit for hit in exact(connection, search_key(bare)) if prefix_of(hit.thing.key) in prefixes]
    named = [hit for hit in hits if hit.match == "id" and (prefix or prefix_of(hit.thing.key) != "nb")]
    named = [hit for hit in named if not is_added(hit.thing.key)] or named
    # A search key does not tell class 13.1-1 from class 13.1.1.
    spelt_so = [hit for hit in named if id_of(hit.thing.key).casefold().endswith(bare.casefold())]
    renamed = list({hit.thing: hit for hit in hits if hit.match == "former id"}.values())
    choices = spelt_so or named or renamed
    if len(choices) == 1:
        return choices[0]
    if choices:
        ids = ", ".join(hit.id for hit in choices)
        message = f"{bare!r} {'could be' if named else 'is a former id, split into'} {ids}: name one"
        raise UnidentifiedError(message, text, kind, choices)
    raise _unknown(connection, text, kind)


def twins(thing: Concept) -> list[Concept]:
    """The others that its source gives the same id."""
    first = first_bearer(thing.key)
    keys = chain([first], (f"{first}~{number}" for number in count(2)))
    bearers = (thing.of(thing.connection, key) for key in keys)
    return [
        other for other in takewhile(lambda other: other == thing or other.file, bearers) if other != thing
    ]


def _unknown(connection: Connection, typed: str, kind: Kind) -> UnidentifiedError:
    *others, last = [name for each, name in _KINDS.items() if issubclass(each, kind)]
    wanted = f"{', '.join(others)} or {last}" if others else last
    text = clean(typed[:MAX_TEXT_LENGTH])
    hits = search(connection, text, None, _MAX_CHOICES, kind)
    if senses := [hit for hit in hits if hit.match in _OF_A_WORD]:
        named = some([_with_gloss(hit) for hit in senses], _SUGGESTIONS)
        message = f"no {wanted} is called {text!r}, which is a word; name one of its senses: {named}"
        return UnidentifiedError(message, typed, kind, senses)
    other = search(connection, text, None, 1)
    if other and other[0].match == "id" and not isinstance(other[0].thing, kind):
        return UnidentifiedError(
            f"{text!r} is a {_KINDS[type(other[0].thing)]}, not a {wanted}", typed, kind, []
        )
    # Of `buy.99`, the word is more likely to be right than the number.
    word = text.rstrip("0123456789.-_ ")
    by_word = search(connection, word, None, _MAX_CHOICES, kind) if word != text else []
    hits = [hit for hit in by_word if hit.match == "word"] + hits + by_word
    near = list({hit.thing: hit._replace(match="typo") for hit in hits}.values())[:_SUGGESTIONS]
    advice = f"did you mean {', '.join(hit.id for hit in near)}?" if near else "try `lexgraph search`"
    return UnidentifiedError(f"no {wanted} is called {text!r}; {advice}", typed, kind, near)


def _with_gloss(hit: Hit) -> str:
    gloss = hit.description if isinstance(hit.thing, Roleset) else ""
    return f"{hit.id} ({shortened(gloss, 40)})" if gloss else hit.id
