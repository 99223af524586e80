"""Finding things by what people type: a word, or an id however it is spelt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, count, takewhile
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar

from pyoxigraph import Literal

from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import browse, names, readings
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import FormerRoleset, Frame, LexicalUnit, Roleset, VerbClass
from lexgraph.graph.links import Concept
from lexgraph.graph.node import Node
from lexgraph.ids import (
    first_bearer,
    id_of,
    kind_of,
    name_of,
    owner_of,
    pos_suffix,
    prefix_of,
    sense_of,
    source_of,
    top_class_id,
)
from lexgraph.languages import covers, language_tag
from lexgraph.listing import some
from lexgraph.ontology.terms import DCT, LG, SKOS
from lexgraph.text import clean, natural_order, search_key, shortened

MAX_TEXT_LENGTH = 500
_VERBS_OF_A_CLASS = 5

# How a hit was found, from the best way to the worst.
MATCHES = (
    *("id", "former id", "word", "argument", "inflection", "spelling", "phrase", "name", "wordnet"),
    *("prefix", "typo"),
)
# Any other lexicon has rolesets, and stands between the drafts and VerbNet.
_PLACES = {"pb": 0, "draft": 1, "vn": 3, "fn": 4, "nb": 5}
_CLASS_OF_PREFIX: dict[str, type[Concept]] = {"vn": VerbClass, "fn": Frame}
_ENGLISH = ("pb", "vn", "fn", "nb")

Kind = type[Concept] | tuple[type[Concept], ...]
N = TypeVar("N", bound=Node, covariant=True)


class Hit(NamedTuple, Generic[N]):
    """`word` is what matched, and `note` says how where that is not plain."""

    thing: N
    match: str
    word: str
    note: str = ""
    argument: str = ""
    languages: tuple[str, ...] = ()  # of the wordnets that led to it

    @property
    def id(self) -> str:
        """As it can be searched for again."""
        thing = self.thing
        if isinstance(thing, LexicalUnit):
            return thing.name
        return thing.key if type(thing) is Node or "/" in thing.key else thing.id

    @property
    def kind(self) -> str:
        """`roleset`, `class`, `frame`, `frame element`, `synset`, `query` and so on."""
        if isinstance(self.thing, names.Name):
            return self.thing.kind
        return _kind_of_node(type(self.thing).__name__)

    @property
    def source(self) -> str:
        """Empty for what is no one lexicon's."""
        is_sourced = prefix_of(self.thing.key) == "wn" or browse.is_lexicon(
            self.thing.connection, prefix_of(self.thing.key)
        )
        return source_of(self.thing.key) if is_sourced else ""

    @property
    def description(self) -> str:
        thing = self.thing
        if isinstance(thing, names.Name):
            return thing.description
        if isinstance(thing, VerbClass):
            return ""
        return thing.first(SKOS.definition) or thing.first(LG.nativeDefinition) or thing.first(DCT.title)

    @property
    def gloss(self) -> str:
        """Its description. A class has none, so some of its verbs stand for one."""
        thing = self.thing
        if not isinstance(thing, VerbClass):
            return self.description
        members = thing.values(LG.member)
        if len(members) < _VERBS_OF_A_CLASS:
            members = [m for each in thing.with_subclasses for m in each.values(LG.member)]
        verbs = (first_bearer(name_of(thing.connection.iris.key(m))) for m in members[:_VERBS_OF_A_CLASS])
        return ", ".join(verbs).replace("_", " ") + "…" * (len(members) > _VERBS_OF_A_CLASS)

    def as_dict(self) -> dict[str, str]:
        shown = ("id", "kind", "source", "match", "word", "argument", "note", "description")
        return {name: getattr(self, name) for name in shown}


@cache
def _kind_of_node(class_name: str) -> str:
    words = re.sub(r"(?<!^)(?=[A-Z])", " ", class_name).lower()
    return {"verb class": "class", "node": "thing"}.get(words, words)


def search(
    connection: Connection, text: str, language: str | None, limit: float = inf, kind: Kind | None = None
) -> list[Hit[Any]]:
    """A limit saves time where the best few are suggested, and nobody asks how many there are."""
    found = _Search(connection, text, language, limit, kind)
    if found.key:
        found.as_typed()
        found.by_guess()
    return list(found.hits.values())


def senses(connection: Connection, text: str) -> list[Hit[Any]]:
    """All that the text stands for as it is typed, with no completion and no guess at a slip."""
    found = _Search(connection, text, None, inf, None)
    if found.key:
        found.as_typed()
    return list(found.hits.values())


class _Search:
    def __init__(
        self, connection: Connection, text: str, language: str | None, limit: float, kind: Kind | None
    ) -> None:
        if len(text) > MAX_TEXT_LENGTH:
            raise LexgraphError(f"the text to search for is over the limit of {MAX_TEXT_LENGTH} characters")
        self.connection, self.limit, self.kind, self.typed = connection, limit, kind, clean(text)
        self.prefix, self.text = split_lexicon(connection, text)
        is_former = pos_suffix(self.text) and sense_of(self.text[:-2]).isdigit() and "." in self.text
        self.key = search_key(self.text[:-2] if is_former else self.text)  # `buying.01-n`
        self.language = _known_language(connection, language) if language else None
        self.hits: dict[Node, Hit[Any]] = {}

    def take(self, hits: Iterable[Hit[Node]]) -> None:
        for hit in hits if len(self.hits) < self.limit else ():
            if self._wants(hit):
                self.hits.setdefault(hit.thing, hit)
                if len(self.hits) >= self.limit:
                    return

    def _wants(self, hit: Hit[Node]) -> bool:
        if self.kind and not isinstance(hit.thing, self.kind):
            return False
        if self.prefix and self.prefix != prefix_of(hit.thing.key):
            return False
        return not self.language or hit.match == "wordnet" or covers(self.language, _language(hit))

    def as_typed(self) -> None:
        connection, takes_any = self.connection, not self.kind and not self.language
        own = exact(connection, self.key)
        if self.key[-1].isdigit() and any(hit.match == "id" for hit in own):
            self.take(own)
            return
        named = [Hit(n, "name", n.id) for n in names.names(connection, self.text)] if takes_any else []
        # `Agent` is the role's name before it is the noun.
        self.take(hit for hit in named if hit.id == self.text and not self.text.islower())
        lemmas = readings.lemmas(connection, self.text)
        self.take(self._with_forms(own, lemmas))
        is_words = self.text.replace(" ", "").isalpha()  # *come down with* is a frame's id, and a verb too
        if takes_any and not (self.hits and is_words):
            self.take(self._other_ids())
        if not is_words and any(hit.match == "id" for hit in self.hits.values()):
            self.take(named)
            return
        accented = readings.accented(connection, self.key)
        if self.key.isascii() or not self.hits:
            self.take(_as(connection, "spelling", accented.keys, "spelt {}"))
        if not self._has_roleset:
            for word in (self.key, *lemmas):
                self.take(_as(connection, "spelling", readings.respellings(connection, word), "spelt {}"))
        if " " in self.key and not self._has_roleset:
            self._shorten()
        if not self.hits:
            self.take(self._with_forms([], readings.compound_stems(connection, self.key)))
        self.take(named)
        self.take(self._through_wordnets(lemmas, accented))

    def by_guess(self) -> None:
        words = self.connection.words
        self.take(_as(self.connection, "prefix", readings.completions(words, self.key, bool(self.hits))))
        if not self.hits:
            self.take(_as(self.connection, "typo", readings.similar(words, self.key)))

    @property
    def _has_roleset(self) -> bool:
        """Or else the class or frame that alone is wanted."""
        return any(isinstance(thing, self.kind or Roleset) for thing in self.hits)

    def _with_forms(self, own: list[Hit[Concept]], lemmas: list[str]) -> Iterator[Hit[Concept]]:
        forms = _as(self.connection, "inflection", map(search_key, lemmas), "a form of {}")
        english = [hit for hit in forms if _language(hit) == "en"]
        return _with_named_classes(sorted(own + english, key=_tier) if english else own)

    def _other_ids(self) -> Iterator[Hit[Node]]:
        def wholes(id: str) -> list[Node]:
            return [hit.thing for hit in _called(self.connection, id, Concept) if hit.match == "id"]

        for thing in names.others(self.connection, self.typed, wholes):
            note = f"in {id_of(thing.key).partition('/')[0]}" if isinstance(thing, LexicalUnit) else ""
            yield Hit(thing, "id", self.text, note)

    def _shorten(self) -> None:
        """The longest phrase that has an entry. Of its senses, those described by the whole come first."""
        for phrase in readings.shorter_phrases(self.key):
            hits = self._with_forms(exact(self.connection, phrase), readings.lemmas(self.connection, phrase))
            rest = self.key.partition(phrase)[2]
            own = [
                h._replace(match="phrase", note=f"listed as {h.word}") for h in hits if h.match != "former id"
            ]
            self.take(sorted(own, key=lambda h: (_tier(h), not rest or h.word + rest not in h.description)))
            if self._has_roleset:
                return

    def _through_wordnets(self, lemmas: list[str], accented: readings.Accented) -> Iterator[Hit[Concept]]:
        """A word that one language's lexicon has may be another's verb too: *leer* is English and Spanish."""
        connection, words = self.connection, [self.text, self.text.lower()]
        is_listed = not self.language and any(
            hit.match == "word" and prefix_of(hit.thing.key) in _ENGLISH for hit in self.hits.values()
        )
        alike = readings.homographs(connection, self.key) if is_listed else []
        if is_listed and not alike and not accented.synsets:
            return
        tags = browse.wordnet_languages(connection)
        if self.language:
            tags = [tag for tag in tags if covers(self.language, tag)]
        else:
            own = (hit for hit in self.hits.values() if hit.match not in ("name", "phrase"))
            known = {_language(hit).lower().partition("-")[0] for hit in own}
            tags = [tag for tag in tags if tag.partition("-")[0] not in known]
        verbs = readings.synset_words(connection, words, tags) if alike or not is_listed else []
        if is_listed:
            verbs = [verb for verb in verbs if verb.synset in alike]
        if "en" in tags:
            verbs += readings.synset_words(connection, lemmas, ["en"])
        if self.key.isascii() or not (verbs or self.hits):
            verbs += readings.accented_words(accented.synsets, self.key, tags)
        found = readings.concepts_of(connection, verbs)
        for key in sorted(found, key=lambda key: _place(prefix_of(key))):
            yield _through(found[key], _concept(connection, key))
        if not found:
            yield from (_through([verb], verb.synset) for verb in verbs)


def _through(verbs: list[readings.SynsetWord], thing: Concept) -> Hit[Concept]:
    word, _, synset = verbs[0]
    languages = tuple(sorted({verb.language for verb in verbs if verb.word == word}))
    note = f"{word} ({', '.join(languages)}) means {', '.join(sorted(synset.english_words))}"
    return Hit(thing, "wordnet", word, note, languages=languages)


def _with_named_classes(hits: Iterable[Hit[Concept]]) -> Iterator[Hit[Concept]]:
    """*give* is a member of a subclass alone, but who types it also wants `give-13.1`."""
    for hit in hits:
        if isinstance(hit.thing, VerbClass) and hit.match != "id":
            top = top_class_id(hit.id)
            if top != hit.id and search_key(top).startswith(f"{hit.word} "):
                yield hit._replace(thing=VerbClass.of(hit.thing.connection, f"vn:{top}"))
        yield hit


def split_lexicon(connection: Connection, text: str) -> tuple[str, str]:
    prefix, colon, rest = clean(text).partition(":")
    is_prefix = colon and browse.is_lexicon(connection, prefix.lower())
    return (prefix.lower(), rest.strip()) if is_prefix else ("", clean(text))


def _concept(connection: Connection, key: str) -> Concept:
    return _CLASS_OF_PREFIX.get(prefix_of(key), Roleset).of(connection, key)


def _place(prefix: str) -> tuple[int, str]:
    return _PLACES.get(prefix, 2), prefix


def _language(hit: Hit[Node]) -> str:
    is_english = prefix_of(hit.thing.key) in _ENGLISH or not isinstance(hit.thing, Roleset)
    return "en" if is_english else hit.thing.first(LG.language)


def exact(connection: Connection, key: str) -> list[Hit[Concept]]:
    """Everything with this search key, best first."""
    found = (_hit(connection, iri, key) for iri in connection.subjects(LG.searchKey, Literal(key)))
    hits = list(dict.fromkeys(filter(None, found)))  # a roleset may have the word as a verb and as a noun
    return sorted(hits, key=lambda hit: _rank(hit, key)) if hits[1:] else hits


def _hit(connection: Connection, iri: str, key: str) -> Hit[Concept] | None:
    # A sense's key begins with its concept's, so that ranking costs no read of the store.
    found = connection.iris.key(iri)
    owner, _, part = found.partition("/")
    hit: Hit[Concept]
    if prefix_of(found) == "former":
        former = FormerRoleset(connection, iri)
        if not former.became:
            return None
        note = f"{former.former_id} of PropBank {former.release} was renamed {former.became.id}"
        hit = Hit(former.became, "former id", former.former_id, note)
    elif prefix_of(found) == "vn" and kind_of(found) == "class part":
        hit = Hit(VerbClass.of(connection, owner_of(found)), "word", key)
    else:
        thing = _concept(connection, owner)
        argument = Node(connection, iri).first(LG.argument) if part.startswith("argument") else ""
        match = "argument" if argument else "word" if part else "id"
        hit = Hit(thing, match, key if part else thing.id, argument and f"names {argument}", argument)
    return hit


def _rank(hit: Hit[Concept], key: str) -> tuple[object, ...]:
    word, _, sense = search_key(id_of(hit.thing.key)).rpartition(" ")
    # Lexicons number the commonest sense first: `sale` is sell.01 before it is sale.05.
    number = int(sense) if isinstance(hit.thing, Roleset) and sense.isdecimal() else 999
    is_named_so = word == key or (isinstance(hit.thing, VerbClass) and word.startswith(f"{key} "))
    return *_tier(hit), MATCHES.index(hit.match), number, not is_named_so, natural_order(hit.thing.key)


def _tier(hit: Hit[Concept]) -> tuple[bool, bool, tuple[int, str]]:
    """Ids first, then one lexicon after another, with NomBank's last of all."""
    prefix = prefix_of(hit.thing.key)
    # `Motion` is a frame's id, but who types `motion` wants the word's rolesets as much.
    is_id = hit.match in ("id", "former id") and (prefix != "fn" or "_" in hit.id)
    return prefix == "nb", not is_id, _place(prefix)


def _as(connection: Connection, match: str, keys: Iterable[str], note: str = "") -> Iterator[Hit[Concept]]:
    for key in keys:
        for hit in exact(connection, key):
            if match == "typo" or hit.match != "former id":
                yield hit._replace(match=match, note=hit.note or note.format(key))


def _known_language(connection: Connection, language: str) -> str:
    """`pt-BR` will do where the graph has `pt`, and the reverse."""
    typed = clean(language).lower()
    if typed in browse.wordnet_languages(connection):
        return typed
    known = browse.languages(connection)
    with suppress(LexgraphError):
        if any(covers(language_tag(typed), tag) for tag in known):
            return language_tag(typed)
    raise LexgraphError(f"the graph has no language {language!r}; it has {', '.join(known)}")


_KINDS: dict[type[Concept], str] = {Roleset: "roleset", VerbClass: "verb class", Frame: "frame"}
_SUGGESTIONS = 6
_MAX_CHOICES = 100
_OF_A_WORD = ("word", "inflection", "spelling", "wordnet", "phrase")


class UnidentifiedError(UnknownIdError):
    """What was typed names no one thing. `choices` are what it may mean: a word's senses, or near ids."""

    def __init__(self, message: str, typed: str, kind: Kind, choices: list[Hit[Concept]]) -> None:
        super().__init__(message)
        self.typed, self.kind, self.choices = typed, kind, choices

    @property
    def is_word(self) -> bool:
        return bool(self.choices) and self.choices[0].match in _OF_A_WORD


def identify(connection: Connection, text: str, kind: Kind = Concept) -> Hit[Concept]:
    """The hit's note says so when the id is a former one."""
    choices = _called(connection, text[:MAX_TEXT_LENGTH], kind)
    if len(choices) == 1:
        return choices[0]
    if choices:
        how = "could be" if choices[0].match == "id" else "is a former id, split into"
        message = f"{clean(text)!r} {how} {', '.join(hit.id for hit in choices)}: name one"
        raise UnidentifiedError(message, text, kind, choices)
    raise _unknown(connection, text, kind)


def _called(connection: Connection, text: str, kind: Kind) -> list[Hit[Concept]]:
    """What has this id, or else had it."""
    prefix, bare = split_lexicon(connection, text)
    for candidate in [prefix] if prefix else ["pb", "draft", "vn", "fn"]:
        thing = _CLASS_OF_PREFIX.get(candidate, Roleset)(
            connection, connection.iris.iri(f"{candidate}:{bare}")
        )
        if isinstance(thing, kind) and thing.file:
            return [Hit(thing, "id", bare)]

    hits = [
        hit
        for hit in exact(connection, search_key(bare))
        if isinstance(hit.thing, kind) and prefix in ("", prefix_of(hit.thing.key))
    ]
    named = [hit for hit in hits if hit.match == "id" and (prefix or prefix_of(hit.thing.key) != "nb")]
    renamed = list({hit.thing: hit for hit in hits if hit.match == "former id"}.values())
    # An added lexicon's id needs its prefix wherever it could be another's, so adding one changes no answer.
    unprefixed = [hit for hit in named if prefix or hit.id != hit.thing.key]
    # A search key does not tell class 13.1-1 from class 13.1.1.
    spelt_so = [hit for hit in unprefixed if id_of(hit.thing.key).casefold().endswith(bare.casefold())]
    return spelt_so or unprefixed or renamed or named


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
    if of_word := [hit for hit in hits if hit.match in _OF_A_WORD]:
        own = [hit for hit in of_word if hit.match != "wordnet"] or of_word
        named = some([_with_gloss(hit) for hit in own], _SUGGESTIONS)
        message = f"no {wanted} is called {text!r}, which is a word; name one of its senses: {named}"
        return UnidentifiedError(message, typed, kind, of_word)
    other = search(connection, text, None, 1)
    if other and other[0].match in ("id", "name") and not isinstance(other[0].thing, kind):
        actual = _KINDS.get(type(other[0].thing), other[0].kind)
        article = "an" if actual[0] in "aeiou" else "a"
        linked = _linked(other[0].thing, kind)
        advice = f"; it is linked to {some([hit.id for hit in linked], _SUGGESTIONS)}" if linked else ""
        return UnidentifiedError(
            f"{text!r} is {article} {actual}, not a {wanted}{advice}", typed, kind, linked
        )
    # Of `buy.99`, the word is more likely to be right than the number.
    word = text.rstrip("0123456789.-_ ")
    by_word = search(connection, word, None, _MAX_CHOICES, kind) if word != text else []
    hits = [hit for hit in by_word if hit.match == "word"] + hits + by_word
    near = list({hit.thing: hit._replace(match="typo") for hit in hits}.values())[:_SUGGESTIONS]
    advice = f"did you mean {', '.join(hit.id for hit in near)}?" if near else "try `lexgraph search`"
    return UnidentifiedError(f"no {wanted} is called {text!r}; {advice}", typed, kind, near)


def _linked(thing: Node, kind: Kind) -> list[Hit[Concept]]:
    """A roleset's classes and frames, for whoever gave the roleset where one of those is wanted."""
    links = thing.linked("verbClass") + thing.linked("frame") if isinstance(thing, Roleset) else []
    things = (_concept(thing.connection, link.object_key) for link in links)
    return [Hit(each, "id", each.id) for each in things if isinstance(each, kind)]


def _with_gloss(hit: Hit[Concept]) -> str:
    gloss = hit.description if isinstance(hit.thing, Roleset) else ""
    return f"{hit.id} ({shortened(gloss, 40)})" if gloss else hit.id
