"""The commands that look things up: show, search, stats and findings."""

from collections.abc import Iterable, Iterator, Sequence

import click

from lexgraph.cli.options import answering, limit_option, note, note_if_cut, open_graph
from lexgraph.cli.output import answer, paragraph, print_json, say, table, word_list, wrapped
from lexgraph.graph.browse import lexicons
from lexgraph.graph.findings import Finding
from lexgraph.graph.lexicon import Frame, Role, Roleset, VerbClass
from lexgraph.graph.links import Concept, Link, Linked, shown_origin
from lexgraph.graph.node import Node
from lexgraph.graph.search import Hit, twins
from lexgraph.ids import name_of, owner_of, shown_id
from lexgraph.tabular import Cells
from lexgraph.text import shortened

Section = tuple[str, str]


@click.command()
@click.argument("id")
@answering
def show(id: str, output_format: str) -> None:
    """Show a roleset, a VerbNet class or a frame. As CSV, its roles."""
    hit = open_graph().identify(id)
    note(hit.note)
    thing = hit.thing
    same_id = [f"{twin.id} ({twin.file}:{twin.line}) {twin.description}".strip() for twin in twins(thing)]
    if same_id and output_format != "table":
        note(f"The source gives this id also to {'; '.join(same_id)}")
    if output_format == "json":
        print_json(thing.as_dict())
    elif output_format == "csv":
        answer("csv", *_role_cells(thing))
    else:
        say(f"{thing.id}  ({thing.source.release}, {thing.file}:{thing.line})")
        if thing.description:
            say(paragraph(thing.description))
        for twin in same_id:
            say(paragraph(f"The source gives this id also to {twin}"))
        header, roles = _roles(thing)
        say("\n" + table(header, wrapped(roles)))
        for title, body in _sections(thing):
            if body:
                say(f"\n{title}\n{body}")


def _roles(thing: Concept) -> tuple[Sequence[str], list[Sequence[object]]]:
    if isinstance(thing, VerbClass):
        return ("role", "restriction", "inherited from"), [
            (role.name, role.restriction, role.inherited_from.id if role.inherited_from else "")
            for role in thing.roles
        ]
    if isinstance(thing, Frame):
        return ("element", "type", "rolesets' roles"), [
            (element.name, element.core_type, ", ".join(_subjects(element, ("pb:",))))
            for element in thing.elements
        ]
    assert isinstance(thing, Roleset)
    return ("role", "tag", "description", "VerbNet", "FrameNet"), [
        (
            role.name,
            role.tag,
            " / ".join(filter(None, dict.fromkeys((role.description, role.native_description)))),
            _partners(role, "thematicRole", "verbnet"),
            _partners(role, "frameElement", "framenet"),
        )
        for role in thing.roles
    ]


def _role_cells(thing: Concept) -> Cells:
    """One value in a cell. An element has a row for each link; a role's second link has `VerbNet 2`."""
    if isinstance(thing, Frame):
        return ("element", "type", "roleset", "role", "origin", "confidence"), _element_rows(thing)
    if not isinstance(thing, Roleset):
        return _roles(thing)
    rows: list[dict[str, object]] = [
        {"role": role.name, "tag": role.tag, "description": role.description} for role in thing.roles
    ]
    columns, later = ["role", "tag", "description"], []
    for title, relation in (("VerbNet", "thematicRole"), ("FrameNet", "frameElement")):
        links = [role.linked(relation) for role in thing.roles]
        names = [title, *(f"{title} {n + 1}" for n in range(1, max(map(len, links), default=0)))]
        columns.append(title)
        later += [name + part for name in names for part in ("", " origin", " confidence")][1:]
        later.append(f"{title} missing")
        for row, role, own in zip(rows, thing.roles, links, strict=True):
            row["native description"] = role.native_description
            row[f"{title} missing"] = None if own else role.why_unlinked(title.lower())
            for name, link in zip(names, own, strict=False):
                row[name] = shown_id(link.object_key)
                row[f"{name} origin"], row[f"{name} confidence"] = link.origin, link.confidence
    columns += [*later, "native description"]
    return columns, [[row.get(name) for name in columns] for row in rows]


def _element_rows(frame: Frame) -> Iterator[Sequence[object]]:
    for element in frame.elements:
        links = [link for link in element.backlinks if link.holds and link.subject_key.startswith("pb:")]
        if not links:
            yield element.name, element.core_type, None, None, None, None
        for link in links:
            roleset, role = shown_id(owner_of(link.subject_key)), name_of(link.subject_key)
            yield element.name, element.core_type, roleset, role, link.origin, link.confidence


def _partners(role: Role, relation: str, source: str) -> str:
    links = role.linked(relation)
    return (
        ", ".join(_marked(link, shown_id(link.object_key)) for link in links)
        or f"({role.why_unlinked(source)})"
    )


def _marked(link: Link, name: str) -> str:
    return name if link.origin == "stated" else f"{name} ({_origin(link)})"


def _origin(link: Link) -> str:
    origin = shown_origin(link.origin, brief=True)
    return origin if link.confidence is None else f"{origin}, {link.confidence:.2f}"


def _subjects(thing: Linked, prefixes: tuple[str, ...], status: str = "accepted") -> Iterator[str]:
    for link in thing.backlinks:
        if link.status == status and link.subject_key.startswith(prefixes):
            yield _marked(link, shown_id(link.subject_key))


def _sections(thing: Concept) -> Iterator[Section]:
    if isinstance(thing, Roleset):
        yield from _roleset_sections(thing)
        return
    if isinstance(thing, VerbClass):
        yield from _class_sections(thing)
    elif isinstance(thing, Frame):
        yield "Core sets", word_list(" + ".join(names) for names in thing.core_sets)
        yield "Lexical units", word_list(unit.name for unit in thing.lexical_units)
        yield "Relations", _rows((r.kind, f"{r.parent.id} > {r.child.id}") for r in thing.relations)
    # NomBank's follow from their verbs'.
    others = [
        each for each in lexicons(thing.connection).values() if each.prefix not in ("pb", "draft", "nb")
    ]
    groups = [("Rolesets", ("pb:", "draft:")), *((each.title, (f"{each.prefix}:",)) for each in others)]
    for title, prefixes in groups:
        for each in thing.with_subclasses if isinstance(thing, VerbClass) else [thing]:
            yield title if each == thing else f"{title} in {each.id}", word_list(_subjects(each, prefixes))
    listed = tuple(prefix for _, prefixes in groups for prefix in prefixes)
    yield "Suggested, and not counted above", word_list(_subjects(thing, listed, "suggested"))


def _roleset_sections(roleset: Roleset) -> Iterator[Section]:
    aliases = [f"{alias.lemma} ({alias.pos})" for alias in roleset.aliases]
    yield "Aliases", word_list(aliases + [f"{a.lemma} ({a.argument})" for a in roleset.argument_aliases])
    for pattern in roleset.patterns:
        words = {slot: [t.word for t in pattern.tokens if t.slot == slot] for slot in pattern.slots.split()}
        yield (
            f"Pattern {pattern.name}",
            _rows((slot, " / ".join(choices)) for slot, choices in sorted(words.items())),
        )
    yield (
        "Links",
        _rows((link.relation, shown_id(link.object_key), _provenance(link)) for link in roleset.links),
    )
    yield (
        "Linked from",
        _rows((link.relation, shown_id(link.subject_key), _provenance(link)) for link in roleset.backlinks),
    )
    disputes = [
        (role, gap) for role in roleset.roles for gap in role.gaps if gap.reason == "sources disagree"
    ]
    yield "Sources disagree", _rows((role.name, "; ".join(gap.details)) for role, gap in disputes)
    if roleset.batch:
        yield f"Batch {roleset.batch.name}", word_list(each.id for each in roleset.batch.rolesets)
    yield (
        "Formerly",
        _rows(
            (
                former.release,
                "-".join(filter(None, (former.former_id, former.pos))),
                " ".join(f"{a}>{b or 'gone'}" for a, b in moved),
            )
            for former in roleset.former_rolesets
            if (moved := [(a, b) for a, b in former.arguments if a != b]) or former.former_id != roleset.id
        ),
    )
    examples = [
        f"  {example.text}\n    " + "  ".join(f"[{span.label} {span.text}]" for span in example.spans)
        for example in roleset.examples
    ]
    yield "Examples", "\n".join(example.rstrip() for example in examples)
    yield "Used in", word_list(roleset.used_in)
    yield "Flags", word_list(roleset.flags)
    yield "Notes", "\n".join(paragraph(text, "  ") for text in roleset.notes + roleset.native_notes)


def _provenance(link: Link) -> str:
    said = f"stated by {', '.join(link.sources)}" if link.origin == "stated" else _origin(link)
    said += f" for {', '.join(link.versions)}" if link.versions else ""
    if link.status != "accepted":
        return f"{link.status.upper()}; {said}; {link.evidence}"
    return f"{said}: {link.evidence}" if link.evidence and link.origin not in ("stated", "reviewed") else said


def _class_sections(verb_class: VerbClass) -> Iterator[Section]:
    yield "Parent", word_list([verb_class.parent.id] if verb_class.parent else [])
    yield "Subclasses", word_list(subclass.id for subclass in verb_class.subclasses)
    yield "Members", word_list(member.lemma for member in verb_class.members)
    for title, frames in (("Frames", verb_class.frames), ("Inherited frames", verb_class.inherited_frames)):
        blocks = [
            "\n".join(
                [f"  {frame.primary}"]
                + [
                    paragraph(line, "    ")
                    for line in (*frame.sentences, frame.syntax_formula, frame.semantics_formula)
                ]
            )
            for frame in frames
        ]
        yield title, "\n".join(blocks)
    yield (
        "FrameNet",
        word_list(_marked(link, shown_id(link.object_key)) for link in verb_class.linked("frame")),
    )


def _rows(rows: Iterable[Sequence[object]]) -> str:
    return table((), rows, "  ")


_DESCRIPTION_LENGTH = 70


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--lang", metavar="L", help="The language of the word, as a code such as es or pt-BR.")
@limit_option(50)
@answering
def search(text: tuple[str, ...], lang: str | None, limit: int | None, output_format: str) -> None:
    """Find the senses of a word or idiom, or whatever has an id or name, also if old or misspelt."""
    hits = open_graph().search(" ".join(text), lang, limit)
    if not hits:
        note(f"Nothing matches {' '.join(text)!r}.")
    if hits or output_format != "table":
        cut = _DESCRIPTION_LENGTH if output_format == "table" else None
        rows = [
            (hit.id, hit.source, _how(hit), shortened(hit.gloss, cut) if cut else hit.description)
            for hit in hits
        ]
        answer(output_format, ("id", "source", "match", "description"), rows, [hit.as_dict() for hit in hits])
    note_if_cut(hits, "hits")


def _how(hit: Hit[Node]) -> str:
    if hit.kind in ("roleset", "class", "frame"):
        return hit.note or f"{hit.match}: {hit.word}"
    return f"{hit.kind} {hit.note}".strip()


@click.command()
@answering
def stats(output_format: str) -> None:
    """Give each source's version, licence and counts."""
    sources = open_graph().sources()
    if output_format != "table":
        rows = [
            (source.id, source.version, source.licence, kind, count)
            for source in sources
            for kind, count in {"triples": source.triples, **source.counts}.items()
        ]
        header = ("source", "version", "licence", "kind", "count")
        answer(output_format, header, rows, [source.as_dict() for source in sources])
        return
    rows_of_sources = [(s.id, s.version, f"{s.triples:,}".rjust(9), s.licence) for s in sources]
    say(table(("source", "version", "triples", "licence"), rows_of_sources))
    for source in sources:
        if counts := [(kind, f"{count:,}".rjust(7)) for kind, count in source.counts.items()]:
            say(f"\n{source.id}\n{table((), counts, '  ')}")


@click.command()
@click.option("--code", metavar="CODE", help="Only this kind of defect.")
@click.option("--source", metavar="NAME", help="Only this source's.")
@click.option("--id", metavar="ID", help="Only those of this roleset, class or frame, and of its parts.")
@click.option("--summary", is_flag=True, help="Count them by source and code.")
@answering
def findings(code: str | None, source: str | None, id: str | None, summary: bool, output_format: str) -> None:
    """List the defects found in the sources, with file, line and id."""
    graph = open_graph()
    if not summary:
        answer(output_format, Finding._fields, graph.findings(code, source, id))
        return
    counts = graph.finding_counts()
    if code or source or id:
        counts = type(counts)((found.source, found.code) for found in graph.findings(code, source, id))
    answer(
        output_format, ("source", "code", "count"), sorted((*kind, count) for kind, count in counts.items())
    )
