"""What a check can find. A fault fails the check; a note does not."""

from typing import Literal, NamedTuple

Severity = Literal["fault", "note"]

CODES: dict[str, Severity] = {
    # Any file.
    "malformed": "fault",
    "nothing-to-check": "note",
    "unread": "note",
    # Annotations.
    "roleset-unknown": "fault",
    "argument-undefined": "fault",
    "label-unknown": "fault",
    "light-verb": "note",
    "sense-unassigned": "note",
    "other-release": "note",
    "lexicon-missing": "note",
    # AMR and UMR.
    "variable-duplicate": "fault",
    "variable-undefined": "fault",
    "concept-missing": "fault",
    "relation-unknown": "fault",
    "argument-repeated": "fault",
    "relation-unlisted": "note",
    "roleset-outside-amr": "note",
    "argument-former": "note",
    # Frame files.
    "roleset-duplicate": "fault",
    "role-duplicate": "fault",
    "role-number-irregular": "fault",
    "role-tag-irregular": "fault",
    "element-misplaced": "fault",
    "example-role-undefined": "fault",
    "example-label-irregular": "fault",
    "span-relocated": "fault",
    "span-unlocated": "fault",
    "graph-unbalanced": "fault",
    "link-resource-unknown": "fault",
    "link-role-blank": "fault",
    "class-missing": "fault",
    "thematic-role-missing": "fault",
    "frame-missing": "fault",
    "frame-element-missing": "fault",
    "alias-repeated": "note",
    "example-part-unread": "note",
    "pattern-incomplete": "note",
    "roleset-id-irregular": "note",
    "roleset-lemma-differs": "note",
    "roleset-without-roles": "note",
    "roleset-without-examples": "note",
    "example-without-predicate": "note",
}


class Problem(NamedTuple):
    file: str
    line: int
    code: str
    message: str
    roleset: str = ""  # as the file writes it
    suggestions: tuple[str, ...] = ()  # likely rolesets, in the file's own spelling

    @property
    def severity(self) -> Severity:
        return CODES.get(self.code, "note")

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code} {self.message}"
