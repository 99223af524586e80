"""Ids, keys and argument labels: the one place where they are taken apart and put together.

A key is a source's own id, made unique by a prefix.
`pb:buy.01`, `fi:ostaa.1`, `nb:sale.01`, `vn:get-13.5.1` and `fn:Commerce_buy` are keys. A role's key is its
owner's and its name: `pb:buy.01.ARG0`, `vn:get-13.5.1.Agent`, `fn:Commerce_buy.Buyer`. Where a source uses
one id twice, the second bearer's key ends in `~2`. A key is also the thing's prefixed name in SPARQL.
A lexicon that the user has added is named by its prefix: `pt:comprar.01` is of the source `pt`.
"""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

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
UMR = "umr"  # stands for the lexicon of a UMR file's language, which the file does not name
# The prefixes of lexgraph's own keys, and what people mistake for them. Any other is an added lexicon's.
OWN_PREFIXES = frozenset(
    [
        UMR,
        *SOURCE_OF,
        *SOURCE_OF.values(),
        *("mf", "source", "dataset", "entry", "link", "mapping", "answer", "pair", "former", "finding"),
        *("coverage", "usage", "sense", "alternation", "http", "https"),
    ]
)
LEXICON_NAME = r"[a-z](?:[a-z0-9_-]{0,30}[a-z0-9])?"
RELEASES = ("1.0", "2.1.5", "2.2.9", "3.1", "3.4")  # of PropBank
# Not compiled here, as every look-up imports this module and few parse a label.
_CLASS_ID = r"[^.]*?\d[\d.-]*(~\d+)?"
_LABEL = r"((?:[RC]-)*)(?:PBARG_?|ARG|A)(\d+|A|M)(?:[-_](.+))?"
_TYPED_LABEL = r":?(?:ARG|A)?-?((?:\d+|A|M)(?:-.+)?)"
_HYPHEN_TAG = r"H\d+"  # NomBank: which part of a hyphenated word is meant


def prefix_of(key: str) -> str:
    return key.partition(":")[0]


def id_of(key: str) -> str:
    return key.partition(":")[2]


def source_of(key: str) -> str:
    """Of a key, or of its prefix alone."""
    prefix = prefix_of(key)
    return SOURCE_OF.get(prefix, prefix)


def source_prefix(source: str) -> str:
    return next((prefix for prefix, name in SOURCE_OF.items() if name == source), source)


def is_added(key: str) -> bool:
    """Whether it has the prefix of an added lexicon. Only the graph knows if there is one of that name."""
    prefix, colon, _ = key.partition(":")
    return prefix not in OWN_PREFIXES and bool(colon and re.fullmatch(LEXICON_NAME, prefix))


def has_lexicon_prefix(key: str) -> bool:
    return prefix_of(key) in SOURCE_OF or is_added(key)


def shown_id(key: str) -> str:
    """The id as users write it. NomBank's and an added lexicon's keep their prefix, as others may have it."""
    return key if prefix_of(key) == "nb" or is_added(key) else id_of(key)


def headword_of(id: str) -> str:
    """The roleset id `look_up.05` has the headword `look_up`."""
    return id.rpartition(".")[0]


def sense_of(id: str) -> str:
    """`05` of `look_up.05`, and `LV` of `take.LV`."""
    return id.rpartition(".")[2]


def sense_spellings(id: str) -> list[str]:
    """It as it stands, then `ostaa.1` and `ostaa.01`: tables have no leading zeros, and frame files do."""
    headword, _, sense = id.rpartition(".")
    others = [
        f"{headword}.{int(sense):{width}}" for width in ("", "02") if sense.isdecimal() and len(sense) < 9
    ]
    return list(dict.fromkeys([id, *others]))


def english_id(written: str) -> str:
    """`lubricate,01`, `Take.1`, `cry-02` and `pick up.04` as PropBank spells them."""
    match = re.fullmatch(r"([a-z][a-z_ -]+)(?:[.,:]+|-)(\d\d?|lv)", written := written.strip().lower())
    return f"{'_'.join(match[1].split())}.{match[2].upper():0>2}" if match else written


def placeholder(id: str) -> tuple[str, str]:
    """The code and message for an id that annotators write in place of a roleset's; else both are empty."""
    if sense_of(id) == "LV":
        return "light-verb", f"{id} is a light verb with no roleset of its own"
    return ("sense-unassigned", f"{id} has been given no sense") if sense_of(id) in ("XX", "00") else ("", "")


def pos_suffix(name: str) -> str:
    """`n` of `run-n`, as PropBank 2 names its frame files and OntoNotes its lemmas; else empty."""
    return name[-1] if name.endswith(("-v", "-n", "-j")) else ""


def sense_word(sense_key: str) -> str:
    """`look up` of WordNet's `look_up%2:32:00::`."""
    return sense_key.partition("%")[0].replace("_", " ")


def typed_sense_key(typed: str) -> str:
    """VerbNet leaves out the last two colons of a sense key, and marks a doubtful one with `?`."""
    key = "_".join(typed.lower().removeprefix("wn:").lstrip("?").split()).rstrip(":")
    return key + ":" * (4 - key.count(":"))


def class_number(class_id: str) -> str:
    """`13.1-1` of `give-13.1-1`."""
    return re.sub(r"^\D*", "", class_id)


def top_class_number(class_id: str) -> str:
    """`13.1` of `give-13.1-1`: the number of the class at the top of its subclasses."""
    return class_number(class_id).partition("-")[0]


def top_class_id(class_id: str) -> str:
    """`give-13.1` of `give-13.1-1`."""
    return re.sub(r"(-\d[\d.]*)-.*", r"\1", class_id)


def levin_number(class_id: str) -> str:
    """`13` of `give-13.1-1`: the number of the top-level Levin class."""
    return top_class_number(class_id).partition(".")[0]


def kind_of(key: str) -> str:
    """What a key names, by its form alone. A `class part` is a member or a thematic role."""
    prefix, _, id = key.partition(":")
    if prefix == "wn":
        return "synset"
    if prefix == "fn":
        return "frame element" if "." in id else "frame"
    if prefix != "vn":
        return "role" if name_of(id).startswith(("ARG", "Support")) and "." in id else "roleset"
    return "class" if re.fullmatch(_CLASS_ID, id) else "class part"


def whole_of(key: str) -> str:
    """The roleset, class or frame that the key names, or names a part of."""
    return owner_of(key) if kind_of(key) in ("role", "class part", "frame element") else key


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


def first_bearer(key: str) -> str:
    """`ARG1` of `ARG1~2`, and likewise for a key."""
    first, tilde, number = key.rpartition("~")
    return first if tilde and number.isdecimal() else key


def is_argument(label: str) -> bool:
    """Of a label as the lexicon spells it, like the next two: any other goes through `parse_label` first."""
    return label.startswith("ARG")


def is_modifier(label: str) -> bool:
    return label.startswith("ARGM")


def is_numbered(label: str) -> bool:
    """`ARGA` counts as numbered."""
    return label.startswith("ARG") and not label.startswith("ARGM")


def is_regular_number(label: str) -> bool:
    """`ARG2` and `ARGA`, but neither `ARG2~2` nor what a frame file has mistyped."""
    return label == "ARGA" or (label.startswith("ARG") and label[3:].isdecimal())


class Label(NamedTuple):
    role: str  # as the lexicon has it (ARG0, ARGA, ARGM-TMP); else `rel`, `Support`, `LINK-SLC` and the like
    prefix: str = ""  # `R-` for a reference to the argument, `C-` for its continuation
    suffix: str = ""  # what follows the role, as written: `-to`, `-PRD`, `-H0`

    @property
    def is_argument(self) -> bool:
        return self.role.startswith("ARG")

    @property
    def is_numbered(self) -> bool:
        return is_numbered(self.role)

    @property
    def is_modifier(self) -> bool:
        return is_modifier(self.role)

    def __str__(self) -> str:
        return self.prefix + self.role + self.suffix


def split_prefix(role: str) -> tuple[str, str]:
    """`R-ARG0` is `R-` and `ARG0`."""
    bare = role
    while bare.startswith(("R-", "C-")):
        bare = bare[2:]
    return role.removesuffix(bare), bare


@lru_cache(maxsize=4096)
def parse_label(written: str) -> Label:
    """Read `ARG2-to`, `R-AM-LOC`, `A0`, `PBArg_1`, `PBArgM_tmp`, `rel-H1`, `C-V` and the like."""
    match = re.fullmatch(_LABEL, written, re.IGNORECASE)
    if not match:
        name, dash, rest = written.partition("-")
        if written.upper() in ("V", "C-V"):
            return Label("rel", written[:-1].upper())
        if name.lower() in ("rel", "support"):
            return Label("rel" if name.lower() == "rel" else "Support", "", dash + rest)
        return Label(written)
    prefix, role = match[1].upper(), "ARG" + match[2].upper()
    parts = match[3].split("-") if match[3] else []
    if role == "ARGM" and (function := next((p for p in parts if not re.fullmatch(_HYPHEN_TAG, p)), None)):
        parts.remove(function)
        role += "-" + function.upper()
    return Label(role, prefix, "".join("-" + part for part in parts))


def spell_label(label: Label, layout: str) -> str:
    """As a CoNLL-U layout writes it: `A0` and `AM-TMP` in `up`, `PBArg_0` and `PBArgM_tmp` in `finnish`."""
    if not label.is_argument or layout not in ("up", "finnish"):
        return str(label)
    name = label.role.removeprefix("ARG")
    if layout == "up":
        return f"{label.prefix}A{name}{label.suffix}"
    name = "_" + name if label.is_numbered else "M" + name[1:].lower().replace("-", "_")
    return f"{label.prefix}PBArg{name}{label.suffix}"


def typed_label(typed: str) -> Label:
    """As `parse_label`, but a person may also type `2`, `arg 2`, AMR's `:ARG2`, or `m loc` for ARGM-LOC."""
    match = re.fullmatch(_TYPED_LABEL, re.sub(r"[\s_-]+", "-", typed), re.IGNORECASE)
    return parse_label(f"ARG{match[1]}" if match else typed)


def label_and_tag(typed: str) -> tuple[str, str]:
    """A role as a person names it in a draft: `2-dir` is ARG2 with the tag DIR, and `m-loc` is ARGM-LOC."""
    number, _, tag = typed.partition("-")
    return argument_label(number, tag), tag.strip().upper()


@lru_cache(maxsize=1024)
def argument_label(number: str, tag: str = "") -> str:
    """From a frame file: `ARG2` for n="2", `ARGM-LOC` for n="m" f="loc", `ARGM-ADV` for n="argm-adv"."""
    number, tag = number.strip().upper().removeprefix("ARG"), tag.strip().upper()
    if number == "SUPPORT":
        return "Support"
    if number == "M" or (not number and tag):
        number = f"M-{tag}" if tag else "M"
    elif len(number) > 1 and number.isalpha():
        number = f"M-{number}"
    return "ARG" + re.sub(r"[^\w-]", "_", number)
