"""A draft roleset, and the rules that keep it within PropBank's DTD."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lexgraph.curate.saving import one_line
from lexgraph.errors import LexgraphError
from lexgraph.ids import argument_label
from lexgraph.model import Alias, Example, Span

NUMBERED = tuple(f"ARG{number}" for number in range(8))
_COMMON_TAGS = "PAG PPT GOL PRD MNR DIR VSP LOC EXT CAU COM PRP SRC TMP ADJ ADV REC CXN"
COMMON_TAGS = tuple(_COMMON_TAGS.split())
_SPATIAL_TAGS = "ANC ANC1 ANC2 ANG DOM AXS AXSp AXSc AXS1 AXS2 WHL SEQ SET PRT SE1 SE2 SE3 SE4 SE5 SE6 SCL"
TAGS = {tag.upper(): tag for tag in (*COMMON_TAGS, *_SPATIAL_TAGS.split())}
ORIGIN_RELATIONS = {"copy": "copyOf", "translation": "translation", "model": "modelledOn"}

_MODIFIERS = "ADJ ADV CAU COM DIR DIS DSP EXT GOL LOC LVB MNR MOD NEG PNC PRD PRP PRR PRX REC TMP CXN"
_SPAN_LABELS = {"rel", *(f"ARGM-{tag}" for tag in _MODIFIERS.split())}
_SPAN_LABELS |= {f"{prefix}{label}" for label in NUMBERED for prefix in ("", "C-", "R-")}
_PARTS_OF_SPEECH = "rpvnjlxmdf"
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z\d]{2,8})*")
_NOT_IN_A_LEMMA = re.compile(r"""[\s.:;,/\\|<>"?*~#%&=+@^`$!()\[\]{}]|^[-_]""")
_ABBREVIATION = re.compile(r"([^\W\d]\.){2,}")
_MAX_LEMMA_BYTES = 200
_BRACKETED = re.compile(r"\[\s*([^\s\[\]]+)\s([^\[\]]*)\]|([^\[\]]+)|.")


class DraftRole(NamedTuple):
    label: str
    description: str
    tag: str = ""
    counterpart: str = ""  # the origin's role that it stands for


class Origin(NamedTuple):
    """The roleset that a draft was made from. `outline` is what that was at the time."""

    key: str
    relation: str = "copyOf"
    version: str = ""
    outline: str = ""


class Draft(NamedTuple):
    id: str
    lemma: str
    description: str
    roles: tuple[DraftRole, ...]
    language: str = "en"
    aliases: tuple[str, ...] = ()  # `unmake.v`
    examples: tuple[str, ...] = ()  # `[ARG0 They] [rel unmade] [ARG1 the deal]`
    notes: tuple[str, ...] = ()
    origin: Origin | None = None
    batch: str = ""
    seed: str = ""

    @property
    def key(self) -> str:
        return f"draft:{self.id}"

    def as_dict(self) -> dict[str, object]:
        roles = [role._asdict() for role in self.roles]
        return self._asdict() | {"roles": roles, "origin": self.origin and self.origin._asdict()}


def lemma_of(text: str) -> str:
    lemma = one_line(text, "the lemma").replace(" ", "_")
    is_word = _ABBREVIATION.fullmatch(lemma) or not _NOT_IN_A_LEMMA.search(lemma)
    if not lemma or not is_word or len(lemma.encode()) > _MAX_LEMMA_BYTES:
        raise LexgraphError(f"{text[:60]!r} cannot be a lemma: give a word or a phrase, such as `look up`")
    return lemma


def language_of(text: str) -> str:
    language = text.strip().lower().replace("_", "-")
    if not _LANGUAGE.fullmatch(language):
        raise LexgraphError(f"{text[:60]!r} is not a language code, such as en, fi or pt-BR")
    return language


def alias_of(text: str) -> Alias:
    """`unmaking.n`. Without a letter it is a verb."""
    lemma, dot, pos = text.strip().rpartition(".")
    if not dot:
        return Alias(lemma_of(text), "v")
    if len(pos) != 1 or pos not in _PARTS_OF_SPEECH:
        raise LexgraphError(f"the alias {text[:60]!r} should end in .v, .n or .j")
    return Alias(lemma_of(lemma), pos)


def role_of(text: str) -> DraftRole:
    """`ARG2=seller`, or with a function tag `ARG2-DIR=seller`."""
    name, equals, description = text.partition("=")
    if not equals:
        raise LexgraphError(f"write the role {text[:60]!r} like ARG0=buyer or ARG2-DIR=seller")
    number, _, tag = name.strip().partition("-")
    return DraftRole(argument_label(number, tag), description, tag.strip().upper())


def usual_tag(label: str) -> str:
    return {"ARG0": "PAG", "ARG1": "PPT"}.get(label) or label.partition("-")[2] or "VSP"


def is_writable(label: str) -> bool:
    return label in NUMBERED or (label.startswith("ARGM-") and label.removeprefix("ARGM-") in TAGS)


def checked_role(role: DraftRole) -> DraftRole:
    if not is_writable(role.label):
        raise LexgraphError(f"{role.label} cannot be a role: use ARG0 to ARG7, or a modifier like ARGM-LOC")
    tag = role.tag.upper() if role.tag and role.label in NUMBERED else usual_tag(role.label)
    if tag not in TAGS:
        raise LexgraphError(f"{tag!r} is not a function tag; the usual ones are {', '.join(COMMON_TAGS)}")
    return role._replace(tag=tag, description=one_line(role.description, f"the description of {role.label}"))


def checked(draft: Draft) -> Draft:
    """The draft in its clean form. Aliases and examples are checked as they are written."""
    if repeated := [label for label, n in Counter(role.label for role in draft.roles).items() if n > 1]:
        raise LexgraphError(f"{repeated[0]} is given twice")
    if not draft.roles and not draft.origin:
        raise LexgraphError("a draft needs a role, such as ARG0=buyer, or a roleset to copy")
    return draft._replace(
        description=one_line(draft.description, "the description"),
        roles=tuple(sorted(map(checked_role, draft.roles))),
        language=language_of(draft.language),
        aliases=tuple(dict.fromkeys(filter(None, map(str.strip, draft.aliases)))),
        examples=tuple(filter(None, (one_line(example, "an example") for example in draft.examples))),
        notes=tuple(filter(None, (one_line(note, "a note") for note in draft.notes))),
    )


def example_of(text: str, roles: tuple[DraftRole, ...]) -> Example:
    """From brackets: `[ARG0 They] [rel unmade] [ARG1 the deal] .`"""
    words: list[str] = []
    spans = []
    for match in _BRACKETED.finditer(text):
        name, inside, outside = match.groups()
        if outside is None:
            if not inside or not inside.split():
                raise LexgraphError(f"mark the example {text[:60]!r} like [ARG0 They] [rel left]")
            label = "rel" if name.lower() == "rel" else name.upper()
            undefined = label in NUMBERED and label not in [role.label for role in roles]
            if undefined or label not in _SPAN_LABELS:
                raise LexgraphError(f"an example marks {name}, which is not a role of this draft")
            spans.append(Span(label, inside, tuple(range(len(words), len(words) + len(inside.split())))))
        words += (outside or inside).split()
    if not any(span.label == "rel" for span in spans):
        raise LexgraphError(f"the example {text[:60]!r} marks no predicate: put it in [rel …]")
    return Example("", " ".join(words), tuple(spans))


def bracketed(example: Example) -> str:
    words = example.text.split()
    for span in example.spans:
        for token in span.tokens:
            opening = f"[{span.label} " if token - 1 not in span.tokens else ""
            words[token] = opening + words[token] + ("]" if token + 1 not in span.tokens else "")
    return " ".join(words)


Roles = Iterable[str | DraftRole]  # as text, `ARG2=seller` or `ARG2-DIR=seller`


def in_batch(draft: Draft, earlier: list[Draft]) -> Draft:
    """The examples are the first verb's. Without an origin, the others are copies of the first."""
    first = earlier[0] if earlier else draft
    draft = draft._replace(batch=first.id, seed=first.lemma, examples=() if earlier else draft.examples)
    if draft.origin or not earlier:
        return draft
    roles = tuple(role._replace(counterpart=role.label) for role in draft.roles)
    return draft._replace(origin=Origin(first.key), roles=roles)


def copied_roles(origin: Draft) -> tuple[DraftRole, ...]:
    """A role that the DTD has no label for, such as ARGA, takes a number after the others."""
    used = [role.label for role in origin.roles]
    last = max((label for label in used if label in NUMBERED), default="")
    free = sorted((label for label in NUMBERED if label not in used), key=lambda label: label < last)
    roles = []
    for role in origin.roles:
        if not is_writable(role.label) and not free:
            raise LexgraphError(
                f"{origin.id} has more roles than ARG0 to ARG7, which is all a draft can hold"
            )
        label = role.label if is_writable(role.label) else free.pop(0)
        tag = role.tag if role.tag in TAGS else usual_tag(label)
        roles.append(DraftRole(label, role.description, tag, role.label))
    return tuple(roles)


def merged(roles: tuple[DraftRole, ...], given: Roles) -> tuple[DraftRole, ...]:
    """A role that is described anew keeps its tag and its counterpart."""
    old = {role.label: role for role in roles}
    new = [role_of(role) if isinstance(role, str) else role for role in given]
    kept = [role for role in roles if role.label not in {other.label for other in new}]
    for role in new:
        before = old.get(role.label, role)
        kept.append(
            role._replace(tag=role.tag or before.tag, counterpart=role.counterpart or before.counterpart)
        )
    return tuple(kept)


def without(draft: Draft, unwanted: str) -> Draft:
    less = draft._replace(
        roles=tuple(role for role in draft.roles if role.label != unwanted.strip().upper()),
        aliases=tuple(alias for alias in draft.aliases if unwanted not in (alias, alias.rpartition(".")[0])),
        examples=tuple(example for example in draft.examples if example != unwanted),
        notes=tuple(note for note in draft.notes if note != unwanted),
    )
    if less == draft:
        raise LexgraphError(f"{draft.id} has no role, alias, example or note {unwanted[:60]!r}")
    return less
