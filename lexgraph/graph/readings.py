"""What a typed word or phrase may stand for: its lemma, its accents, a shorter phrase, or a wordnet's verb.

A reading is a search key to look up. Most are not words, and find nothing.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from pyoxigraph import Literal

from lexgraph import data
from lexgraph.graph.connection import Connection
from lexgraph.graph.links import Synset, by_object, links_to
from lexgraph.graph.node import Node
from lexgraph.ids import id_of, owner_of, prefix_of
from lexgraph.ontology.terms import LG
from lexgraph.text import closed_spelling, is_regular_form, regular_stems, search_key, unaccented

_LONGEST_WORD = 30


def stems(connection: Connection, word: str) -> list[str]:
    """What an English word may be a form of, by WordNet and then by its ending."""
    irregular = _irregular(connection, word)
    # WordNet lists *seed* as a form of itself, to say that it is none of *see*.
    regular = [] if word in irregular else [s for s in regular_stems(word) if is_regular_form(word, s)]
    return [stem for stem in dict.fromkeys([*irregular, *regular]) if stem != word]


def compound_stems(connection: Connection, word: str) -> list[str]:
    """WordNet lacks many compounds of an irregular verb, or spells them with a hyphen: *babysat*."""
    splits = range(2, len(word) - 2) if word.isalpha() and len(word) < _LONGEST_WORD else ()
    return [word[:at] + stem for at in splits for stem in _irregular(connection, word[at:])]


def _irregular(connection: Connection, form: str) -> list[str]:
    return Node.of(connection, f"wn:form/{form}").values(LG.formOf)


def lemmas(connection: Connection, text: str) -> list[str]:
    """Of an English word or phrase, whose first or last word is inflected: *took off*, *spoon-fed*."""
    words = search_key(text).split()
    if len(words) < 2:
        return stems(connection, words[0]) if words else []
    whole = dict.fromkeys(["_".join(text.lower().split()), "_".join(words), "-".join(words)])
    found = [lemma for form in whole for lemma in _irregular(connection, form)]
    found += [" ".join([stem, *words[1:]]) for stem in stems(connection, words[0])]
    found += [" ".join([*words[:-1], stem]) for stem in stems(connection, words[-1])]
    return list(dict.fromkeys(found))


def respellings(connection: Connection, key: str) -> Iterator[str]:
    """The keys of the English verbs that differ from it in spaces and hyphens alone."""
    for iri in sorted(connection.subjects(LG.closedSpelling, Literal(closed_spelling(key)))):
        yield search_key(Node(connection, iri).first(LG.lemma))


def shorter_phrases(key: str) -> Iterator[str]:
    """Without the words that lexicons leave out of an entry: *to put someone up*, *take care of*."""
    words = key.split()
    if words[0] == "to" and words[1:]:
        yield " ".join(words := words[1:])
    if (kept := words[:1] + [word for word in words[1:] if word not in _listed("objects")]) != words:
        yield " ".join(words := kept)
    while words[1:] and words[-1] in _listed("prepositions"):
        yield " ".join(words := words[:-1])
    if words[0] in _listed("leading-words") and words[1:]:
        yield " ".join(words[1:])


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(data.table("english-words")["lists"][name].split())


class Accented(NamedTuple):
    """What has the typed letters, with other accents."""

    keys: list[str]
    synsets: list[Synset]


def accented(connection: Connection, key: str) -> Accented:
    bare = unaccented(key)
    found = Accented([bare] if bare != key else [], [])
    for iri in sorted(connection.subjects(LG.unaccentedKey, Literal(bare))):
        if prefix_of(connection.iris.key(iri)) == "wn":
            found.synsets.append(Synset(connection, iri))
        else:
            own = Node(connection, iri).values(LG.searchKey)
            found.keys.extend(k for k in own if k not in (key, *found.keys) and unaccented(k) == bare)
    return found


def homographs(connection: Connection, key: str) -> list[Synset]:
    """Of an English word: the synsets in which another language has a verb that is spelt the same."""
    return [Synset(connection, iri) for iri in connection.subjects(LG.homograph, Literal(key))]


class SynsetWord(NamedTuple):
    word: str
    language: str
    synset: Synset


def synset_words(connection: Connection, words: Iterable[str], languages: Iterable[str]) -> list[SynsetWord]:
    spelt = dict.fromkeys(" ".join(word.replace("_", " ").split()) for word in words)
    literals = [Literal(word, language=tag) for tag in languages for word in spelt]
    return [
        SynsetWord(word.value, word.language or "", Synset(connection, iri))
        for word, iri in connection.subjects_of_each(LG.word, literals)
    ]


def accented_words(synsets: Iterable[Synset], key: str, languages: Iterable[str]) -> list[SynsetWord]:
    bare = unaccented(key)
    return [
        SynsetWord(word, tag, synset)
        for synset in synsets
        for tag in languages
        for word in synset.words(tag)
        if not word.isascii() and unaccented(search_key(word)) == bare
    ]


def concepts_of(connection: Connection, verbs: list[SynsetWord]) -> dict[str, list[SynsetWord]]:
    """The keys of the rolesets and classes of these verbs' synsets: first those that more point to."""
    if not verbs:
        return {}
    links = by_object(links_to(connection, [verb.synset.key for verb in verbs], "synset"))
    scores: dict[str, float] = {}
    routes: dict[str, list[SynsetWord]] = {}
    for verb in verbs:
        for link in links.get((verb.synset.key, "synset"), ()):
            if link.holds:
                key = owner_of(link.subject_key) if prefix_of(link.subject_key) == "vn" else link.subject_key
                # WordNet lists first the word that most often has this sense.
                leads = [search_key(id_of(key)).rstrip("0123456789 ")] == verb.synset.values(LG.headword)
                scores[key] = scores.get(key, 0) + (link.confidence or 1) * (1.5 if leads else 1)
                routes.setdefault(key, []).append(verb)
    return {key: routes[key] for key in sorted(scores, key=lambda key: (-scores[key], key))}


def completions(words: list[str], key: str, whole_words: bool) -> Iterator[str]:
    """Beside exact hits, only phrases that begin with the word: `us` must not bring `use` and `usher`."""
    start = key + " " if whole_words else key
    following = words[bisect_left(words, start) : bisect_left(words, start + "\U0010ffff")]
    is_id = key[-1].isdigit()
    wanted = (word for word in following if word != key and (is_id or not word[-1].isdigit()))
    yield from sorted(wanted, key=len)


def similar(words: list[str], key: str) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = 1 if len(key) < 6 else 2
    near = process.extract(key, words, scorer=OSA.distance, score_cutoff=allowed, limit=None)
    # A slip is rarely in the first letter, and most often swaps two.
    near.sort(key=lambda entry: (entry[1], sorted(entry[0]) != sorted(key), entry[0][0] != key[0]))
    return [word for word, distance, _ in near if distance == near[0][1]]
