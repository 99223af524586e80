"""A draft roleset: the rules that keep it within PropBank's DTD, and the making of one from another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lexgraph import data
from lexgraph.curate.saving import one_line
from lexgraph.errors import LexgraphError
from lexgraph.ids import label_and_tag, split_prefix
from lexgraph.languages import written_tag
from lexgraph.listing import some
from lexgraph.model import Alias, Example, Span
from lexgraph.text import search_key

NUMBERED = tuple(f"ARG{number}" for number in range(8))
COMMON_TAGS = tuple(data.table("propbank-labels")["common_tags"].split())
TAGS = {tag.upper(): tag for tag in (*COMMON_TAGS, *data.words("propbank-labels", "spatial_tags"))}
ORIGIN_RELATIONS = {"copy": "copyOf", "translation": "translation", "model": "modelledOn"}

# What a frame file has no place for is kept in notes of this form.
FACT = re.compile(r"lexgraph (language|batch|seed): *(.*)")

_SPAN_LABELS = {"rel", *(f"ARGM-{tag}" for tag in data.words("propbank-labels", "modifiers"))}
_SPAN_LABELS |= {f"{prefix}{label}" for label in NUMBERED for prefix in ("", "C-", "R-")}
_PARTS_OF_SPEECH = "rpvnjlxmdf"
_NOT_IN_A_LEMMA = re.compile(r"""[\s.:;,/\\|<>"?*~#%&=+@^`$!()\[\]{}]|^[-_]""")
_ABBREVIATION = re.compile(r"([^\W\d]\.){2,}")
_MAX_LEMMA_BYTES = 200
_BRACKETED = re.compile(r"\[\s*([^\s\[\]]+)\s([^\[\]]*)\]|([^\[\]]+)|.")
# Outside English, a form is told by spelling alone: `compr-ó` is of `compr-ar`.
_LEMMA_ENDING_LETTERS = 2
_MAX_ENDING_LETTERS = 3
_MIN_STEM_LETTERS = 3


class DraftError(LexgraphError):
    """A fault in one part of a draft, beside which a form can show it."""

    def __init__(self, message: str, part: str = "") -> None:
        super().__init__(message)
        self.part = part


@contextmanager
def about(part: str) -> Iterator[None]:
    """Say which part a fault is in: `verbs`, `origin`, a role's label or a field of `Draft`."""
    try:
        yield
    except LexgraphError as error:
        if type(error) is not LexgraphError:
            raise
        raise DraftError(str(error), part) from None


class DraftRole(NamedTuple):
    label: str
    description: str
    tag: str = ""
    counterpart: str = ""  # the origin's role that it stands for


Roles = Iterable[str | DraftRole]  # as text, `ARG2=seller` or `ARG2-DIR=seller`


class DraftOrigin(NamedTuple):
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
    origin: DraftOrigin | None = None
    batch: str = ""
    seed: str = ""

    @property
    def key(self) -> str:
        return f"draft:{self.id}"

    def as_dict(self) -> dict[str, object]:
        roles = [role._asdict() for role in self.roles]
        return self._asdict() | {"roles": roles, "origin": self.origin and self.origin._asdict()}


def checked_lemma(text: str) -> str:
    lemma = one_line(text, "the lemma").replace(" ", "_")
    is_word = _ABBREVIATION.fullmatch(lemma) or not _NOT_IN_A_LEMMA.search(lemma)
    if not lemma or not is_word or len(lemma.encode()) > _MAX_LEMMA_BYTES:
        raise LexgraphError(f"{text[:60]!r} cannot be a lemma: give a word or a phrase, such as `look up`")
    return lemma


def alias_of(text: str) -> Alias:
    """`unmaking.n`. Without a letter it is a verb."""
    lemma, dot, pos = text.strip().rpartition(".")
    if not dot:
        return Alias(checked_lemma(text), "v")
    if len(pos) != 1 or pos not in _PARTS_OF_SPEECH:
        raise LexgraphError(f"the alias {text[:60]!r} should end in .v, .n or .j")
    return Alias(checked_lemma(lemma), pos)


def role_of(text: str) -> DraftRole:
    """`ARG2=seller`, or with a function tag `ARG2-DIR=seller`."""
    name, equals, description = text.partition("=")
    if not equals:
        raise LexgraphError(f"write the role {text[:60]!r} like ARG0=buyer or ARG2-DIR=seller")
    label, tag = label_and_tag(name)
    return DraftRole(label, description, tag)


def usual_tag(label: str) -> str:
    return {"ARG0": "PAG", "ARG1": "PPT"}.get(label) or label.partition("-")[2] or "VSP"


def is_writable(label: str) -> bool:
    return label in NUMBERED or (label.startswith("ARGM-") and label.removeprefix("ARGM-") in TAGS)


def _checked_role(role: DraftRole) -> DraftRole:
    if not is_writable(role.label):
        raise LexgraphError(f"{role.label} cannot be a role: use ARG0 to ARG7, or a modifier like ARGM-LOC")
    tag = role.tag.upper() if role.tag and role.label in NUMBERED else usual_tag(role.label)
    if tag not in TAGS:
        raise LexgraphError(f"{tag!r} is not a function tag; the usual ones are {', '.join(COMMON_TAGS)}")
    return role._replace(tag=tag, description=one_line(role.description, f"the description of {role.label}"))


def checked(draft: Draft, before: Draft | None = None) -> Draft:
    """The draft in its clean form. Aliases and examples that it had `before` stay as they were written."""
    roles = _checked_roles(draft)
    with about("description"):
        description = one_line(draft.description, "the description")
    with about("language"):
        language = written_tag(draft.language)
    with about("aliases"):
        known = before.aliases if before else ()
        aliases = [text if text in known else ".".join(alias_of(text)[:2]) for text in draft.aliases]
    with about("examples"):
        lines = filter(None, (one_line(example, "an example") for example in draft.examples))
        examples = tuple(_checked_example(text, roles, before) for text in lines)
    with about("notes"):
        notes = tuple(filter(None, (one_line(note, "a note") for note in draft.notes)))
        if any(map(FACT.fullmatch, notes)):
            raise LexgraphError("a note cannot start with `lexgraph language:`, `batch:` or `seed:`")
    return draft._replace(
        description=description,
        roles=roles,
        language=language,
        aliases=tuple(dict.fromkeys(aliases)),
        examples=examples,
        notes=notes,
    )


def _checked_roles(draft: Draft) -> tuple[DraftRole, ...]:
    if not draft.roles and not draft.origin:
        raise DraftError("a draft needs a role, such as ARG0=buyer, or a roleset to copy", "roles")
    roles: dict[str, DraftRole] = {}
    for role in sorted(draft.roles):
        with about(role.label):
            if role.label in roles:
                raise LexgraphError(f"{role.label} is given twice")
            if role.counterpart and not draft.origin:
                raise LexgraphError(f"{role.label} can have a counterpart only if the draft has an origin")
            for other in roles.values() if role.counterpart else ():
                if other.counterpart == role.counterpart:
                    raise LexgraphError(
                        f"{other.label} and {role.label} both stand for the origin's {role.counterpart}: "
                        "give one of them another counterpart, or none"
                    )
            roles[role.label] = _checked_role(role)
    return tuple(roles.values())


def _checked_example(text: str, roles: tuple[DraftRole, ...], before: Draft | None) -> str:
    """As it will be read back from the file, where the predicate is one span."""
    if before:
        removed = {role.label for role in before.roles} - {role.label for role in roles}
        marked = {split_prefix((match[1] or "").upper())[1] for match in _BRACKETED.finditer(text)}
        if gone := sorted(marked & removed & set(NUMBERED)):
            advice = "change or remove the example too, or keep the role"
            raise LexgraphError(f"the example {text[:60]!r} marks {gone[0]}: {advice}")
        if text in before.examples:
            return text
    example = example_of(text, roles)
    predicate = Span(
        "rel", "", tuple(n for span in example.spans if span.label == "rel" for n in span.tokens)
    )
    return bracketed(example._replace(spans=(predicate, *(s for s in example.spans if s.label != "rel"))))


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
            bare = split_prefix(label)[1]
            undefined = bare in NUMBERED and bare not in [role.label for role in roles]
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


def pieces(text: str) -> list[tuple[str, str]]:
    """A checked example's stretches of text, each with its label or an empty one."""
    return [(match[2] or match[0], match[1] or "") for match in _BRACKETED.finditer(text)]


def relabelled(text: str, labels: Mapping[str, str]) -> str:
    """An example with new labels. An argument that gets none is left as plain words."""
    new = {"rel": "rel", **labels}
    return "".join(f"[{new[label]} {words}]" if label in new else words for words, label in pieces(text))


def distributed(
    pattern: Draft, verbs: Sequence[tuple[str, str]], stems: Callable[[str], Iterable[str]]
) -> list[list[str]]:
    """The pattern's examples, for each verb its own. One that starts with `VERB:` is that verb's.

    A verb is a lemma and a number, which may be empty. `stems` gives what an English word may be a form of.
    """
    examples: list[list[str]] = [[] for _ in verbs]
    ids = [".".join(filter(None, verb)) for verb in verbs]
    words = [search_key(lemma).split() or [lemma] for lemma, _ in verbs] if pattern.examples else []
    is_english = pattern.language.partition("-")[0] == "en"
    named, by_stem = defaultdict(list), defaultdict(list)
    for at, (head, *_) in enumerate(words):
        for name in {ids[at], verbs[at][0]}:
            named[name].append(at)
        by_stem[head if is_english else head[:-_LEMMA_ENDING_LETTERS] or head].append(at)

    def fitting(example: Example) -> list[int]:
        predicate = search_key(" ".join(span.text for span in example.spans if span.label == "rel")).split()
        sentence = set(re.findall(r"[\w']+", search_key(example.text)))
        fits: dict[int, bool] = {}  # whether the word is like enough to stand unopposed
        for word in predicate:
            for stem in [word, *stems(word)] if is_english else [word[: n + 1] for n in range(len(word))]:
                for at in by_stem.get(stem, ()):
                    if sentence.issuperset(words[at][1:]):
                        fits[at] = fits.get(at) or is_english or _is_spelt_like(word, words[at][0])
        # `[rel looked up]` is of `look up`, and not of `look`.
        whole = [at for at in fits if len(words[at]) > 1 and words[at][1:] == predicate[1:]]
        found = whole or [at for at in fits if not is_english and words[at] == predicate] or list(fits)
        return found if len(found) > 1 or all(fits[at] for at in found) else []

    for text in pattern.examples:
        name, _, rest = text.partition(":")
        if found := named.get(name.strip().replace(" ", "_")):
            example_of(text := rest.strip(), pattern.roles)
        else:
            found = [0] if len(ids) == 1 else fitting(example_of(text, pattern.roles))
        if len(found) != 1:
            choices = f" (it may be {some([ids[at] for at in found], 5)})" if found else ""
            raise LexgraphError(
                f"the example {text[:60]!r} does not show which verb it is of{choices}: "
                f"begin it with its verb and a colon, as in `{ids[found[0] if found else 0]}: …`"
            )
        examples[found[0]].append(text)
    return examples


def _is_spelt_like(word: str, lemma: str) -> bool:
    shared = max(n for n in range(len(lemma) + 1) if word.startswith(lemma[:n]))
    return word == lemma or (shared >= _MIN_STEM_LETTERS and len(word) - shared <= _MAX_ENDING_LETTERS)


def in_batch(draft: Draft, first: Draft) -> Draft:
    """Without an origin, the others are copies of the first."""
    draft = draft._replace(batch=first.id, seed=first.lemma)
    if draft.origin or draft.id == first.id:
        return draft
    roles = tuple(role._replace(counterpart=role.label) for role in draft.roles)
    return draft._replace(origin=DraftOrigin(first.key), roles=roles)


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


def counterparts_of(given: Mapping[str, str]) -> dict[str, str]:
    """Labels as people type them: `0`, `arg1`, and `none` or nothing for no counterpart."""

    def label(text: str) -> str:
        name, tilde, number = text.strip().partition("~")
        return "" if name.lower() in ("", "none") else label_and_tag(name)[0] + tilde + number

    return {label(own): label(theirs) for own, theirs in given.items()}


def with_counterparts(roles: tuple[DraftRole, ...], counterparts: Mapping[str, str]) -> tuple[DraftRole, ...]:
    """A label that names no role yet makes one."""
    known = {label: DraftRole(label, "") for label in counterparts if counterparts[label]}
    known |= {role.label: role for role in roles}
    if unknown := sorted(counterparts.keys() - known.keys()):
        raise DraftError(f"the draft has no role {unknown[0]}", "roles")
    return tuple(r._replace(counterpart=counterparts.get(r.label, r.counterpart)) for r in known.values())


def renumbered(copied: tuple[DraftRole, ...], counterparts: Mapping[str, str]) -> tuple[DraftRole, ...]:
    """An origin's roles under other numbers: with `{"ARG2": "ARG0"}`, its ARG0 becomes ARG2."""
    crossed = counterparts_of(counterparts)
    kept = tuple(role for role in copied if role.label in crossed or role.counterpart not in crossed.values())
    return reworded(with_counterparts(kept, crossed), copied, copied)


def reworded(
    roles: Iterable[DraftRole], before: Iterable[DraftRole], copied: Iterable[DraftRole]
) -> tuple[DraftRole, ...]:
    """Wording that was only `copied` from the origin follows a role's counterpart, if that has changed.

    When ARG0 of *gustar* comes to stand for ARG1 of *like*, it must not go on reading "liker".
    """
    wording = {role.counterpart: role for role in copied}
    earlier = {role.label: wording.get(role.counterpart) for role in before}
    result = []
    for role in roles:
        old, new = earlier.get(role.label), wording.get(role.counterpart)
        if new and new != old and role.description in ("", old and old.description):
            is_own_tag = role.tag not in ("", old.tag if old else usual_tag(role.label))
            role = role._replace(description=new.description, tag=role.tag if is_own_tag else new.tag)
        result.append(role)
    return tuple(result)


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
