"""A roleset, a class or a frame in a notebook: what it means, its roles, and what it is linked to."""

from html import escape

from lexgraph.graph.lexicon import Frame, Roleset, VerbClass
from lexgraph.graph.links import Concept, Link, Linked, shown_origin
from lexgraph.ids import name_of, prefix_of, shown_id
from lexgraph.listing import some
from lexgraph.tabular import NO_FORMULAS, html_table

_NAMES_SHOWN = 40
_EXAMPLES_SHOWN = 3


def as_html(thing: Concept) -> str:
    table, facts = "", dict[str, list[str]]()
    if isinstance(thing, Roleset):
        rows = [
            (
                role.name,
                role.description or role.native_description,
                *(", ".join(_targets(role, relation)) for relation in ("thematicRole", "frameElement")),
            )
            for role in thing.roles
        ]
        table = html_table(("role", "description", "VerbNet", "FrameNet"), rows)
        facts = {
            "VerbNet": _targets(thing, "verbClass"),
            "FrameNet": _targets(thing, "frame"),
            "Translations": _targets(thing, "translation") + _subjects(thing, "translation"),
            "Examples": [f"“{example.text}”" for example in thing.examples[:_EXAMPLES_SHOWN]],
        }
    elif isinstance(thing, VerbClass):
        frames = [(frame.syntax_formula, " ".join(frame.sentences)) for frame in thing.all_frames]
        table = html_table(("role", "restriction"), [(role.name, role.restriction) for role in thing.roles])
        table += html_table(("frame", "example"), frames)
        facts = {
            "Parent": [thing.parent.id] if thing.parent else [],
            "Subclasses": [subclass.id for subclass in thing.subclasses],
            "Members": [member.lemma for member in thing.members],
        }
    elif isinstance(thing, Frame):
        core = [(element.name, element.description) for element in thing.elements if element.is_core]
        table = html_table(("core element", "definition"), core)
        facts = {
            "Other elements": [element.name for element in thing.elements if not element.is_core],
            "Lexical units": [unit.name for unit in thing.lexical_units],
            "Rolesets": _subjects(thing, "frame", "pb"),
        }
    release = f"{thing.source.title} {thing.version}"
    heading = (
        f"<p><b>{escape(thing.id)}</b> <small>{escape(release)}</small><br>{escape(thing.description)}</p>"
    )
    lines = (
        f"<b>{name}:</b> {escape(some(values, _NAMES_SHOWN))}" for name, values in facts.items() if values
    )
    return f'<div class="{NO_FORMULAS}">{heading}{table}<p>{"<br>".join(lines)}</p></div>'


def _targets(thing: Linked, relation: str) -> list[str]:
    name = shown_id if isinstance(thing, Concept) else name_of
    links: dict[str, Link] = {}
    for link in thing.linked(relation):
        links.setdefault(name(link.object_key), link)
    return [_marked(target, link) for target, link in links.items()]


def _subjects(thing: Linked, relation: str, lexicon: str = "") -> list[str]:
    return [
        _marked(shown_id(link.subject_key), link)
        for link in thing.backlinks
        if link.holds and link.relation == relation and lexicon in ("", prefix_of(link.subject_key))
    ]


def _marked(name: str, link: Link) -> str:
    return name if link.origin == "stated" else f"{name} ({shown_origin(link.origin, brief=True)})"
