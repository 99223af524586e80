"""What people type for a word or phrase, each with the ids that search must give. Nothing is sampled."""

from collections import defaultdict
from typing import NamedTuple

from evaluation import data
from lexgraph.ids import shown_id
from lexgraph.sources import Archive
from lexgraph.text import search_key

FIRST = 10  # how many hits a person reads


class Case(NamedTuple):
    typed: str
    senses: frozenset[str]  # the ids of rolesets, one of which is to be found


def irregular_forms():
    """Each line of WordNet's `verb.exc`, as a form and its lemma."""
    archive = Archive("wordnet", data.source("wordnet"))
    lines = next(archive.files("verb.exc")).data.decode().splitlines()
    words = ([word.replace("_", " ") for word in line.split()] for line in lines)
    return [(form, lemma) for form, *lemmas in words for lemma in lemmas]


def aliases(graph):
    """The ids of PropBank's rolesets, by lemma and part of speech."""
    found = defaultdict(set)
    for row in graph.query(
        """SELECT ?roleset ?lemma ?pos { ?roleset lg:source source:propbank ; lg:alias ?alias .
            ?alias lg:lemma ?lemma ; lg:partOfSpeech ?pos }"""
    ):
        found[row.lemma, row.pos].add(shown_id(graph.connection.iris.key(row.roleset)))
    return found


def irregular_cases(listed):
    """The forms whose verb has a roleset."""
    verbs = defaultdict(set)
    for (lemma, pos), ids in listed.items():
        verbs[search_key(lemma)] |= ids if pos == "v" else set()
    return [
        Case(form, frozenset(ids)) for form, lemma in irregular_forms() if (ids := verbs[search_key(lemma)])
    ]


def phrase_cases(listed):
    """By how a multi-word alias is typed. Those of verbs are also inflected, and put as in a dictionary."""
    forms = defaultdict(list)
    for form, lemma in irregular_forms():
        forms[lemma].append(form)
    cases = defaultdict(list)
    for (lemma, pos), ids in sorted(listed.items()):
        first, space, rest = lemma.partition(" ")
        if not space:
            continue
        typed = {"as listed": [lemma]}
        if pos in ("v", "l") and (first, "v") in listed:
            regular = first.removesuffix("e") + "ed"
            typed["inflected"] = [f"{form} {rest}" for form in forms[first] or [regular]]
            typed["after `to`"] = [f"to {lemma}"]
            typed["before a preposition"] = [f"{lemma} {'of' if pos == 'l' else 'with'}"]
            typed["around an object"] = [f"{first} something {rest}"]
        for way, texts in typed.items():
            cases[way] += [Case(text, frozenset(ids)) for text in texts]
    return cases


def missed(graph, cases):
    """Those with no sense among the first hits. A guess at a slip does not count."""

    def ids(text):
        return {hit.id for hit in graph.search(text, limit=FIRST) if hit.match != "typo"}

    return [case.typed for case in cases if not case.senses & ids(case.typed)]
