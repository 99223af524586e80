"""Keys: the sources' own ids, made unique by a prefix.

`pb:buy.01`, `fi:ostaa.1`, `nb:sale.01`, `vn:get-13.5.1` and `fn:Commerce_buy` are keys. A role's key is its
owner's and its name: `pb:buy.01.ARG0`, `vn:get-13.5.1.Agent`, `fn:Commerce_buy.Buyer`. Where a source uses
one id twice, the second bearer's key ends in `~2`. A key is also the thing's prefixed name in SPARQL.
"""

from collections.abc import Container

# The prefix of a lexicon's keys, and the source that holds the lexicon.
SOURCE_OF = {
    "pb": "propbank",
    "fi": "finnish",
    "nb": "nombank",
    "vn": "verbnet",
    "fn": "framenet",
    "wn": "wordnet",
    "draft": "drafts",
}


def prefix_of(key: str) -> str:
    return key.partition(":")[0]


def id_of(key: str) -> str:
    return key.partition(":")[2]


def source_of(key: str) -> str:
    return SOURCE_OF[prefix_of(key)]


def shown_id(key: str) -> str:
    """The id as users write it. NomBank's keep their prefix, as PropBank uses the same ones."""
    return key if prefix_of(key) == "nb" else id_of(key)


def headword_of(id: str) -> str:
    """The roleset id `look_up.05` has the headword `look_up`."""
    return id.rpartition(".")[0]


def role_key(owner: str, name: str) -> str:
    return f"{owner}.{name}"


def owner_of(role: str) -> str:
    return role.rpartition(".")[0]


def name_of(role: str) -> str:
    return role.rpartition(".")[2]


def shown_role(role: str) -> str:
    """`buy.01 ARG0`."""
    return f"{shown_id(owner_of(role))} {name_of(role)}"


def link_key(subject: str, relation: str, target: str) -> str:
    return f"link:{subject}/{relation}/{target}"


def mapping_key(one: str, other: str) -> str:
    """Of the direct mapping between two rolesets, in whichever order they are given."""
    return f"mapping:{min(one, other)}/{max(one, other)}"


def unused(key: str, taken: Container[str]) -> str:
    """The key itself if it is free, else the first free one of `key~2`, `key~3` and so on."""
    candidate, number = key, 1
    while candidate in taken:
        number += 1
        candidate = f"{key}~{number}"
    return candidate
