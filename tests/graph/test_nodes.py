"""A node gives the same answer however it is read: from its key, one attribute at a time, or whole."""

from lexgraph.graph.links import Link, links_from, links_to
from lexgraph.graph.metaframes import Membership
from lexgraph.graph.node import read_together


def test_the_key_of_a_link_spells_what_its_triples_say(sample_graph):
    result = sample_graph.query("SELECT ?l ?s ?r ?o { ?l lg:subject ?s ; lg:relation ?r ; lg:object ?o }")
    assert result
    for iri, *triple in result:
        link = Link(sample_graph.connection, iri)
        assert [link.subject_key, f"lg:{link.relation}", link.object_key] == list(map(result.short, triple))


def test_the_key_of_a_membership_spells_what_its_triples_say(sample_graph):
    rows = sample_graph.query("SELECT ?m ?f ?r { ?m lg:metaframe ?f ; lg:roleset ?r }")
    assert rows
    for iri, metaframe, roleset in rows:
        membership = Membership(sample_graph.connection, iri)
        assert (membership.metaframe.iri, membership.roleset.iri) == (metaframe, roleset)


def test_links_read_together_equal_those_read_alone(sample_graph):
    connection = sample_graph.connection
    keys = ["fi:ostaa.1", *(role.key for role in sample_graph.roleset("ostaa.1").roles)]
    listed = links_from(connection, keys)
    alone, whole = ([Link(connection, link.iri) for link in listed] for _ in range(2))
    read_together(whole)
    assert len({link.relation for link in listed}) > 1
    assert [k.as_dict() for k in listed] == [k.as_dict() for k in alone] == [k.as_dict() for k in whole]
    assert [link.rank for link in alone] == sorted(link.rank for link in alone)


def test_links_are_chosen_by_relation_and_lexicon(sample_graph):
    connection, frame = sample_graph.connection, sample_graph.frame("Commerce_buy")
    keys = [frame.key, *(element.key for element in frame.elements)]
    every = links_to(connection, keys)
    chosen = links_to(connection, keys, "frame", ["pb"])
    assert chosen == [k for k in every if k.relation == "frame" and k.subject_key.startswith("pb:")]
    assert 0 < len(chosen) < len(every)
    assert set(frame.linked_from("frame")) == {k.subject_key for k in frame.backlinks if k.holds}
