"""Which of a lexicon's descriptions and notes are in English, and which in its own language."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import TypeVar

from lexgraph.align.candidates import EnglishRolesets
from lexgraph.align.counterparts import descriptions
from lexgraph.align.english import tokens
from lexgraph.model import Role, Roleset, Wordnet

_WORD = re.compile(r"[^\W\d_]+")
_Described = TypeVar("_Described", Roleset, Role)


def sorted_by_language(
    rolesets: Sequence[Roleset], targets: EnglishRolesets, wordnets: Sequence[Wordnet]
) -> list[Roleset]:
    """A frame file does not say which of its texts are English. One that is not becomes a native one too.

    A text is in the language that more of its words are known from. Where they do not tell, it is in the
    language of most texts of its kind.
    """
    texts = (text for one in targets.rolesets.values() for text in (one.lemma, *descriptions(one)))
    english = {*tokens(" ".join(texts)), *tokens(" ".join(one.gloss for one in targets.synsets.values()))}
    own = [lemma for wordnet in wordnets for _, lemma in wordnet.verbs]
    own += [text for one in rolesets for text in (one.lemma, *(example.text for example in one.examples))]
    native = set(_WORD.findall(" ".join(own).lower()))

    def lean(text: str) -> int:
        """Above 0 if it looks native."""
        words = _WORD.findall(text.lower())
        return sum((word in native or not word.isascii()) - (word in english) for word in words)

    def judge(texts: Iterable[str]) -> Callable[[str], bool]:
        leans = {text: lean(text) for text in texts}
        usual = sum((value > 0) - (value < 0) for value in leans.values())
        # An English word in a native text is often a cognate, and a native one in an English text a name.
        return lambda text: 2 * leans[text] + 3 * ((usual > 0) - (usual < 0)) > 0 and bool(text)

    def marked(one: _Described, is_native: Callable[[str], bool]) -> _Described:
        text = one.description or one.native_description
        if not one.description or (is_native(text) and not one.native_description):
            return one._replace(description=text, native_description=text)
        return one

    of_roleset = judge(one.description for one in rolesets)
    of_role = judge(role.description for one in rolesets for role in one.roles)
    of_note = judge(note for one in rolesets for note in one.notes)
    return [
        marked(one, of_roleset)._replace(
            roles=tuple(marked(role, of_role) for role in one.roles),
            notes=tuple(filterfalse(of_note, one.notes)),
            native_notes=(*one.native_notes, *filter(of_note, one.notes)),
        )
        for one in rolesets
    ]


def in_english(roleset: Roleset) -> Roleset:
    """As the models read it: a description is English or empty."""

    def blanked(one: _Described) -> _Described:
        return one._replace(description="") if one.description == one.native_description else one

    return blanked(roleset)._replace(roles=tuple(map(blanked, roleset.roles)))
