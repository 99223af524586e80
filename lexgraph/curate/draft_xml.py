"""Writing a draft into its `<roleset>`. Whatever else the element holds, and whatever is unchanged, stays."""

from collections.abc import Callable, Mapping, Sequence

from lxml import etree

from lexgraph.curate.draft import TAGS, Draft, DraftRole, Origin, alias_of, example_of
from lexgraph.curate.draft_file import FACT, FORMAT_RESOURCE, FORMAT_VERSION, detach, is_to_origin
from lexgraph.errors import LexgraphError
from lexgraph.ids import id_of, source_of
from lexgraph.ingest.propbank_example import argument_label
from lexgraph.ingest.xml import Element, text_of

# The order that the DTD demands.
_ORDER = ("aliases", "roles", "usagenotes", "lexlinks", "example", "note")


def new_frameset() -> Element:
    return etree.Element("frameset")


def add(frameset: Element, draft: Draft) -> Element:
    predicate = etree.SubElement(frameset, "predicate", lemma=draft.lemma)
    element = etree.SubElement(predicate, "roleset", id=draft.id)
    update(element, Draft(draft.id, draft.lemma, "", ()), draft)
    return element


def update(element: Element, old: Draft, new: Draft) -> None:
    element.set("name", new.description)
    if old.aliases != new.aliases:
        aliases = _child(element, "aliases")
        written = aliases.findall("alias")
        _replace(aliases, dict(zip(old.aliases, written, strict=False)), written, new.aliases, _alias)
    _update_roles(_child(element, "roles"), new)
    if element.find(f"usagenotes/usage[@resource='{FORMAT_RESOURCE}']") is None:
        stamp = {"resource": FORMAT_RESOURCE, "version": str(FORMAT_VERSION), "inuse": "+"}
        _child(element, "usagenotes").append(_element("usage", "", stamp))
    for link in list(filter(is_to_origin, element.iter("lexlink"))):
        detach(link)
    if new.origin:
        attributes = _naming(new.origin) | {"confidence": "1.0", "src": new.origin.relation}
        _child(element, "lexlinks").insert(0, _element("lexlink", new.origin.outline, attributes))
    written = element.findall("example")
    known = dict(zip(old.examples, written, strict=True))
    _replace(element, known, written, new.examples, lambda text: _example(text, new.roles))
    _update_notes(element, new)


def state_class(element: Element, verb_class: str, version: str, thematic_roles: Mapping[str, str]) -> None:
    """Link a new draft to a VerbNet class, as a frame file does. `thematic_roles` is by label."""
    naming = {"resource": "VerbNet", "class": verb_class, "version": f"verbnet{version}"}
    _child(element, "lexlinks").append(
        _element("lexlink", "", naming | {"confidence": "1.0", "src": "expand"})
    )
    for role in element.iterfind("roles/role"):
        if name := thematic_roles.get(_label(role)):
            _child(role, "rolelinks").append(_element("rolelink", name.lower(), naming))


def _update_roles(roles: Element, draft: Draft) -> None:
    written = roles.findall("role")
    known = {_label(role): role for role in written}
    labels = [role.label for role in draft.roles]
    _replace(roles, known, written, labels, lambda label: etree.Element("role"))
    for element, role in zip(roles.iterfind("role"), draft.roles, strict=True):
        element.attrib.update({"n": role.label[3], "f": TAGS[role.tag], "descr": role.description})
        for link in list(filter(is_to_origin, element.iter("rolelink"))):
            detach(link)
        if draft.origin and role.counterpart:
            _child(element, "rolelinks").insert(
                0, _element("rolelink", role.counterpart, _naming(draft.origin))
            )


def _update_notes(element: Element, draft: Draft) -> None:
    if any(map(FACT.fullmatch, draft.notes)):
        raise LexgraphError("a note cannot start with `lexgraph language:`, `batch:` or `seed:`")
    facts = {"language": draft.language, "batch": draft.batch, "seed": draft.seed}
    texts = [*draft.notes, *(f"lexgraph {name}: {value}" for name, value in facts.items() if value)]
    written = element.findall("note")
    known = {text_of(note): note for note in written}
    _replace(element, known, written, texts, lambda text: _element("note", text, {}))


def _replace(
    parent: Element,
    known: dict[str, Element],
    written: list[Element],
    wanted: Sequence[str],
    make: Callable[[str], Element],
) -> None:
    elements = [known.pop(text) if text in known else make(text) for text in wanted]
    if elements != written:
        for element in written:
            detach(element)
        parent.extend(elements)


def _alias(text: str) -> Element:
    alias = alias_of(text)
    return _element("alias", alias.lemma, {"pos": alias.pos})


def _example(text: str, roles: tuple[DraftRole, ...]) -> Element:
    example, element = example_of(text, roles), etree.Element("example", name="")
    element.append(_element("text", example.text, {}))
    marked, words = etree.SubElement(element, "propbank"), example.text.split()
    predicate = [token for span in example.spans if span.label == "rel" for token in span.tokens]
    where = {"relloc": " ".join(map(str, predicate))}
    marked.append(_element("rel", " ".join(words[token] for token in predicate), where))
    for label, covered, tokens in example.spans:
        if label != "rel":
            where = {"type": label, "start": str(tokens[0]), "end": str(tokens[-1])}
            marked.append(_element("arg", covered.strip(), where))
    return element


def _label(role: Element) -> str:
    return argument_label(role.get("n", ""), role.get("f", ""))


def _naming(origin: Origin) -> dict[str, str]:
    return {"resource": source_of(origin.key), "class": id_of(origin.key), "version": origin.version}


def _element(tag: str, text: str, attributes: Mapping[str, str]) -> Element:
    element = etree.Element(tag, attributes)
    element.text = text or None
    return element


def _child(parent: Element, tag: str) -> Element:
    """The one that is there, or a new one in its place."""
    if (child := parent.find(tag)) is None:
        earlier = _ORDER[: _ORDER.index(tag)] if tag in _ORDER else ()
        position = max((at + 1 for at, other in enumerate(parent) if other.tag in earlier), default=0)
        parent.insert(position, child := etree.Element(tag))
    return child
