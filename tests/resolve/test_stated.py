"""Stated links become links or findings, whatever is stated."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph import ingest
from lexgraph.model import Lexicon, Location, Reference, Statement
from lexgraph.resolve.inventory import Inventory
from lexgraph.resolve.stated import resolve
from lexgraph.sources import archives

WHERE = Location("frames/sell.xml", 7)


@pytest.fixture(scope="module")
def lexicon(sample_sources, tmp_path_factory):
    whole = Lexicon()
    for archive in archives(tmp_path_factory.mktemp("none"), None, sample_sources):
        whole.add(ingest.read(archive))
    return replace(whole, versions=whole.versions | {"verbnet": "3.4"}, synsets=[])


def state(argument, lexicon, target, role="", version="3.4", roleset="sell.01", source="propbank"):
    subject = Reference("pb", roleset, role=argument)
    return Statement(source, subject, Reference(lexicon, target, version, role), WHERE)


def resolved(lexicon, *statements):
    return resolve(Inventory(lexicon), list(statements))[0]


def role_links(alignment):
    return [link for link in alignment.links if link.relation in ("thematicRole", "frameElement")]


@pytest.mark.parametrize("name", ["give-13.1-1", "GIVE-13.1-1", " 13.1-1 ", "give-13.1-1give-13.1-1"])
def test_a_class_and_its_inherited_role_are_found_however_spelt(lexicon, name):
    [link] = role_links(resolved(lexicon, state("ARG2", "vn", name, "recipient")))
    assert link[:3] == ("pb:sell.01.ARG2", "thematicRole", "vn:give-13.1-1.Recipient")


def test_one_link_holds_all_its_sources_and_versions(lexicon):
    older = state("ARG0", "vn", "13.1-1", "agent", "3.3", source="semlink")
    [link] = role_links(resolved(lexicon, older, state("ARG0", "vn", "give-13.1-1", "Agent")))
    assert (link.sources, link.versions) == (("propbank", "semlink"), ("3.3", "3.4"))


def test_a_link_to_another_release_follows_the_member_or_is_not_carried_over(lexicon):
    moved = resolved(lexicon, state("", "vn", "give-13.1-9", version="3.3"))
    assert [link.object for link in moved.links] == ["vn:give-13.1-1", "vn:give-13.1-1.sell"]
    lost = resolved(lexicon, state("", "vn", "eat-39.1", version="3.3"))
    assert lost.links == []
    assert [finding.code for finding in lost.findings] == ["class-unconfirmed"]


def test_the_link_for_this_release_outranks_an_older_one(lexicon):
    older = state("ARG2", "vn", "13.1-1", "theme", "3.3", source="semlink")
    alignment = resolved(lexicon, older, state("ARG2", "vn", "give-13.1-1", "recipient"))
    assert [link.status for link in role_links(alignment)] == ["accepted", "contradicted"]
    assert [gap.reason for gap in alignment.gaps] == ["sources disagree"]


def semlink(argument, role, target="13.1-1"):
    return state(argument, "vn", target, role, "3.3", source="semlink")


@pytest.mark.parametrize(
    ("version", "said", "told"),
    [
        ("3.4", semlink("ARG0", "pivot"), ["SemLink says Pivot"]),
        ("3.3", semlink("ARG0", "theme"), ["SemLink says Theme"]),
        ("3.4", semlink("ARG1", "theme"), ["absent from SemLink"]),
        ("3.4", semlink("ARG1", "pivot"), ["absent from SemLink"]),
        ("3.4", semlink("ARG0", "agent"), []),
    ],
)
def test_a_disagreement_quotes_semlink_even_where_the_class_lacks_its_role(lexicon, version, said, told):
    alignment = resolved(lexicon, said, state("ARG0", "vn", "give-13.1-1", "agent", version))
    assert [gap.detail for gap in alignment.gaps if gap.reason == "sources disagree"] == [
        f"Agent of give-13.1-1 in the frame file; {words}" for words in told
    ]


def test_a_role_keeps_its_disagreement_in_each_class(lexicon):
    own = [state("ARG0", "vn", name, "agent") for name in ("give-13.1-1", "give-13.1")]
    older = [state("ARG0", "vn", name, "theme", "3.3") for name in ("give-13.1-1", "give-13.1")]
    assert len(resolved(lexicon, *own, *older).gaps) == 2


@pytest.mark.parametrize(
    ("statement", "code", "reason"),
    [
        (state("ARG0", "vn", "best_guess", "agent"), "placeholder-class", "no counterpart"),
        (state("ARG0", "vn", "expired", "agent"), "placeholder-class", "target gone"),
        (state("ARG0", "vn", "give-13.1-1", "nm"), "placeholder-role", "no counterpart"),
        (state("ARG0", "vn", "hawk-99", "agent"), "class-missing", "target gone"),
        (state("ARG0", "vn", "give-13.1-1", "ptient"), "thematic-role-missing", "target gone"),
        (state("ARG0", "fn", "Hawking", "seller"), "frame-missing", "target gone"),
        (state("ARG0", "fn", "commerce_sell", "undergoer"), "frame-element-missing", "target gone"),
        (state("ARG9", "fn", "Commerce_sell", "seller"), "argument-missing", None),
        (state("ARG0", "fn", "Commerce_sell", "seller", roleset="sell.99"), "roleset-missing", None),
    ],
)
def test_a_defect_is_a_finding_at_its_line(lexicon, statement, code, reason):
    alignment = resolved(lexicon, statement)
    assert role_links(alignment) == []
    assert [(finding.code, finding.location) for finding in alignment.findings] == [(code, WHERE)]
    assert [gap.reason for gap in alignment.gaps] == ([reason] if reason else [])


def test_a_lexicon_that_is_left_out_is_no_defect(lexicon):
    alignment = resolved(replace(lexicon, classes=[]), state("ARG0", "vn", "give-13.1-1", "agent"))
    assert alignment.links == alignment.findings == alignment.gaps == []


def names(*known):
    return st.sampled_from(known) | st.text(min_size=1, max_size=8)


@given(
    st.builds(
        state,
        names("", "ARG0", "arg3", "ARGm"),
        st.just("vn"),
        names("give-13.1", "13.1-1", "get-13.5.1", "nm"),
        names("", "agent", "ASSET"),
        st.sampled_from(["", "3.3", "3.4"]),
        names("sell.01", "buy.01"),
    )
)
def test_no_link_dangles_and_no_statement_vanishes(lexicon, statement):
    alignment = resolved(lexicon, statement)
    keys = {part.key for roleset in lexicon.rolesets for part in (roleset, *roleset.roles)}
    keys |= {part.key for own in lexicon.classes for part in (own, *own.roles, *own.members)}
    assert alignment.links or alignment.findings
    assert {end for link in alignment.links for end in (link.subject, link.object)} <= keys
