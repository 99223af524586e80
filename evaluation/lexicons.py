"""An added lexicon's inferred links, scored against those that its authors state."""

from dataclasses import replace

from lexgraph.align.foreign import link_added
from lexgraph.align.state import State
from lexgraph.archives import files_in
from lexgraph.ingest import added
from lexgraph.store.records import StoredRecords


def read(path, language):
    files = [file.read() for file in files_in(path)]
    return added.read("gold", language, [file for file in files if added.kind_of_file(file)])


def links_of(graph, lexicon):
    """As `lexicon add` makes them, without writing them into the graph."""
    records = StoredRecords(graph.build.folder)
    try:
        return link_added(lexicon, State(records.load), numbers_are_stated=False)[1].links
    finally:
        records.close()


def translations(links, origin):
    """By roleset, the accepted ones of this origin, best first."""
    found = {}
    for link in links:
        if (link.relation, link.origin, link.status) == ("translation", origin, "accepted"):
            found.setdefault(link.subject, []).append(link)
    return found


def first_answers(graph, lexicon, gold):
    """With all links hidden, to classes too: each gold roleset's confidence and whether it is right."""
    found = translations(links_of(graph, replace(lexicon, statements=[])), "inferred")
    return [
        (found[key][0].confidence, found[key][0].object in {link.object for link in due})
        if key in found
        else (0, False)
        for key, due in gold.items()
    ]


def without_wording(lexicon):
    """As if its roles were described in a language that lexgraph cannot read."""
    rolesets = (
        one._replace(roles=tuple(role._replace(description="") for role in one.roles))
        for one in lexicon.rolesets
    )
    return replace(lexicon, rolesets=list(rolesets))
