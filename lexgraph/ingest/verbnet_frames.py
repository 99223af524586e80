"""VerbNet's syntactic frames, their semantics, and the restrictions that they share with roles."""

import re
from collections.abc import Container, Iterator

from lexgraph.ingest.xml import Element, text_of
from lexgraph.model import Constituent, Restriction, SemanticPredicate, SyntacticFrame

# In semantics, `?Theme` is a role left unexpressed, and `Patient_I` one part of a plural role.
ROLE_MARKS = re.compile(r"^\?|_[IJij]$")


def syntactic_frame(frame: Element) -> SyntacticFrame:
    description = {
        name: value for found in frame.iterchildren("DESCRIPTION") for name, value in found.items()
    }
    return SyntacticFrame(
        description.get("primary", "").strip(),
        description.get("secondary", "").strip(),
        tuple(text_of(example) for example in frame.iter("EXAMPLE")),
        tuple(_constituent(part) for syntax in frame.iterchildren("SYNTAX") for part in syntax),
        tuple(_predicate(predicate) for predicate in frame.iter("PRED")),
        description.get("descriptionNumber", ""),
        description.get("xtag", ""),
    )


def frame_defects(frame: Element, roles: Container[str]) -> Iterator[tuple[str, Element, str]]:
    """The code, place and message of each. `roles` are the names that the class declares or inherits."""
    for predicate in frame.iter("PRED"):
        if (mark := predicate.get("bool", "")) not in ("", "!", "?"):
            yield "predicate-mark-unknown", predicate, f"bool={mark!r} is neither ! nor ?"
    for use in frame.iter("NP", "ARG"):
        value = use.get("value", "")
        if value in roles or (use.tag == "ARG" and use.get("type") != "ThemRole"):
            continue
        if value and ROLE_MARKS.sub("", value.strip()) not in roles:
            part = "syntax" if use.tag == "NP" else "semantics"
            yield f"{part}-role-undeclared", use, f"a frame's {part} names {value}, which the class lacks"


def children(element: Element, wrapper: str, tag: str) -> Iterator[Element]:
    """The elements in their wrapper, and those that were put beside it by mistake."""
    for child in element.iterchildren(wrapper, tag):
        yield from child.iterchildren(tag) if child.tag == wrapper else (child,)


def restriction(element: Element, tag: str) -> Restriction | None:
    """The restrictions directly inside an element. They are joined by `and` unless it says otherwise."""
    parts = []
    for child in element.iterchildren(tag, tag + "S"):
        if child.tag == tag:
            parts.append(Restriction(child.get("type", ""), child.get("Value") != "-"))
        elif len(child) and (group := restriction(child, tag)):
            parts.append(group)
    if len(parts) > 1:
        return Restriction(logic=element.get("logic", "and").lower(), parts=tuple(parts))
    return parts[0] if parts else None


def _constituent(element: Element) -> Constituent:
    value = element.get("value", "").strip()
    return Constituent(
        str(element.tag), value, restriction(element, "SELRESTR"), restriction(element, "SYNRESTR")
    )


def _predicate(element: Element) -> SemanticPredicate:
    arguments = tuple(
        (argument.get("type", ""), argument.get("value", "").strip())
        for argument in children(element, "ARGS", "ARG")
    )
    mark = element.get("bool")
    return SemanticPredicate(element.get("value", "").strip(), arguments, mark == "!", mark == "?")
