"""The relations of Universal Dependencies, v1 and v2, without their subtypes."""

from functools import lru_cache

_RELATIONS = """
acl advcl advmod amod appos aux auxpass case cc ccomp clf compound conj cop csubj csubjpass dep det discourse
dislocated dobj expl fixed flat foreign goeswith iobj list mark mwe name neg nmod nsubj nsubjpass nummod obj
obl orphan parataxis punct remnant reparandum root vocative xcomp
"""
UNIVERSAL = frozenset(_RELATIONS.split())

_MODIFIERS = ("acl", "amod", "compound", "nmod")
_IN_NOUN_PHRASE = frozenset(
    (*_MODIFIERS, "appos", "clf", "det", "fixed", "flat", "goeswith", "mwe", "name", "nummod")
)
_OF_CLAUSE = frozenset(
    ("aux", "auxpass", "cc", "cop", "csubj", "discourse", "expl", "mark", "nsubj", "parataxis", "punct")
)


def universal(relation: str) -> str:
    return relation.partition(":")[0].lower()


@lru_cache(maxsize=4096)
def stays_in_argument(relation: str, to_predicate: str, has_copula: bool) -> bool:
    """Whether a dependent is part of an argument whose head also governs the predicate.

    `to_predicate` is the relation of the head's dependent that is or holds the predicate. A noun after a
    copula heads its whole clause, but only "a crate" holds anything in "That is a crate holding melons".
    """
    relation, to_predicate = universal(relation), universal(to_predicate)
    if to_predicate == "cop":
        return relation not in _OF_CLAUSE
    if to_predicate in _MODIFIERS:
        return relation in _IN_NOUN_PHRASE if has_copula else relation != "case"
    return True
