"""The records that an answer about two rolesets is made of.

They stand apart from `lexgraph.model`, which offers them too, so that a look-up need not load every record.
"""

from typing import Literal, NamedTuple, get_args

# Most trusted first. `curated` is a label that a language model gave and that ships with lexgraph.
Origin = Literal["reviewed", "stated", "curated", "inferred"]
ACCEPTED = 0.5  # a claim is made when it is likelier than not

# How two rolesets are related, read from left to right: kill.01 `causes` die.01.
RolesetRelation = Literal["same", "converse", "causes", "caused-by", "opposite", "sibling"]
RELATIONS: tuple[RolesetRelation, ...] = get_args(RolesetRelation)


class Binding(NamedTuple):
    """One role in one metarole. A pair's confidence is the product of its two bindings'."""

    role: str  # key
    metarole: str  # name
    confidence: float
    evidence: str  # a sentence that a linguist can check
    origin: Origin = "inferred"
    # Key of the element or role that the sources' own relations lead to. Two stated bindings make a stated
    # pair only if they have the same one: otherwise it took a curated label to join their frames.
    target: str = ""
    # `disputed`: a review of a pair contradicts it or its partner's, and does not say which.
    exception: Literal["", "reflexive", "exclusive", "disputed"] = ""


class ArgumentPair(NamedTuple):
    left: str  # a role's name within its roleset: ARG0
    right: str
    confidence: float
    origin: Origin
    evidence: str = ""  # only where a review has given its mapping other grounds than this pair has


class DirectMapping(NamedTuple):
    """An answer for two rolesets that outranks their metaframes. With no pairs, they are unrelated."""

    left: str  # key
    right: str
    relation: RolesetRelation | None
    pairs: tuple[ArgumentPair, ...]
    origin: Origin
    sources: tuple[str, ...]
    evidence: str  # one or more sentences
