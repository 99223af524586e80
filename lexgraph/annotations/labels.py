"""Argument labels in the corpora's many spellings, and in the lexicon's one."""

import re
from functools import lru_cache
from typing import NamedTuple

_LABEL = re.compile(r"((?:[RC]-)*)(?:PBARG_?|ARG|A)(\d+|A|M)(?:[-_](.+))?", re.IGNORECASE)
_HYPHEN_TAG = re.compile(r"H\d+")  # NomBank: which part of a hyphenated word is meant


class Label(NamedTuple):
    role: str  # as the lexicon has it (ARG0, ARGA, ARGM-TMP); else `rel`, `Support`, `LINK-SLC` and the like
    prefix: str = ""  # `R-` for a reference to the argument, `C-` for its continuation
    suffix: str = ""  # what follows the role, as written: `-to`, `-PRD`, `-H0`

    @property
    def is_argument(self) -> bool:
        return self.role.startswith("ARG")

    @property
    def is_numbered(self) -> bool:
        return self.is_argument and not self.role.startswith("ARGM")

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
    """Read `ARG2-to`, `R-AM-LOC`, `A0`, `PBArg_1`, `PBArgM_tmp`, `rel-H1`, `C-V` and their kin."""
    match = _LABEL.fullmatch(written)
    if not match:
        name, dash, rest = written.partition("-")
        if written.upper() in ("V", "C-V"):
            return Label("rel", written[:-1].upper())
        if name.lower() in ("rel", "support"):
            return Label("rel" if name.lower() == "rel" else "Support", "", dash + rest)
        return Label(written)
    prefix, role = match[1].upper(), "ARG" + match[2].upper()
    parts = match[3].split("-") if match[3] else []
    if role == "ARGM" and (function := next((p for p in parts if not _HYPHEN_TAG.fullmatch(p)), None)):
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
