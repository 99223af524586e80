"""Tracing old rolesets, and NomBank's links through them, on a lexicon small enough to read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ingest import history, propbank, xml
from lexgraph.model import Lexicon, Location, Succession
from lexgraph.resolve.history import trace
from lexgraph.resolve.stated import source_verbs
from lexgraph.sources import Archive


def roleset(id, numbers, note="", in_use="+"):
    roles = "".join(f'<role n="{number}" f="PAG"/>' for number in numbers)
    usage = f'<usagenotes><usage resource="PropBank" version="3.1" inuse="{in_use}"/></usagenotes>'
    return f'<roleset id="{id}"><roles>{roles}</roles>{usage}<note>{note}</note></roleset>'


def lexicon_of(*rolesets, source="propbank", version="3.4", name="x.xml"):
    text = f'<frameset><predicate lemma="x">{"".join(rolesets)}</predicate></frameset>'
    lexicon = propbank.read_frame_file(source, name, xml.parse(File(name, text.encode())))
    lexicon.versions[source] = version
    return lexicon


def read_history(folder, to_2="", to_3=""):
    for name, rows in (("pb1_to_pb2_1_5.tsv", to_2), ("pb2_1_5_to_pb3_1.tsv", to_3)):
        (folder / name).write_text(rows.replace(" ", "\t"), encoding="utf-8-sig", newline="\r\n")
    return history.read(Archive("propbank-history", folder))


def traced(lexicon, release, id):
    return {f.current: f.arguments for f in trace(lexicon) if (f.release, f.id) == (release, id)}


def test_the_histories_are_composed(tmp_path):
    lexicon = lexicon_of(roleset("stroll_off.02", "01"))
    to_2 = "stroll stroll.01 stroll v stroll-v stroll.03 0:1 1:2 2:3 3:4\n"
    to_3 = (
        "\nstroll-v stroll.03 stroll v stroll stroll_off.02 1:0 2:gol 3:deletion 4:0 4:1 dir(to):1 tmp:tmp\n"
    )
    lexicon.add(read_history(tmp_path, to_2, to_3))
    assert traced(lexicon, "1.0", "stroll.01") == {
        "pb:stroll_off.02": (
            ("ARG0", "ARG0"),
            ("ARG1", "ARGM-GOL"),
            ("ARG2", ""),
            ("ARG3", "ARG0"),
            ("ARG3", "ARG1"),
            ("ARGM-DIR", "ARG1"),
            ("ARGM-DIR", "ARGM-DIR"),
        )
    }


def test_splits_deletions_and_contradictions_keep_every_candidate(tmp_path):
    lexicon = lexicon_of(roleset("a.01", "0"), roleset("a.02", "0", "(from c.01-v)"))
    rows = [
        "a.01 a v a a.01 0:0",
        "a.01 a v a a.02 0:0",
        "b.01 b v D DELETIONDELETION.01",
        "c.01 c v a a.01 0:0",
    ]
    lexicon.add(read_history(tmp_path, to_3="".join(f"file {row}\n" for row in rows)))
    assert (
        set(traced(lexicon, "2.1.5", "a.01"))
        == set(traced(lexicon, "2.1.5", "c.01"))
        == {"pb:a.01", "pb:a.02"}
    )
    assert traced(lexicon, "2.1.5", "b.01") == {"": ()}


def test_after_3_1_a_renaming_keeps_the_numbers_and_a_merger_does_not(tmp_path):
    lexicon = lexicon_of(roleset("a.04", "0", "(from a.01-v)", "-"), roleset("c.01", "0", "(from b.01-v)"))
    lexicon.add(read_history(tmp_path, to_3="".join(f"f {x}.01 {x} v f {x}.01 0:0\n" for x in "abc")))
    assert traced(lexicon, "3.1", "a.01") == {"pb:a.04": (("ARG0", "ARG0"),)}
    assert traced(lexicon, "3.1", "b.01") == traced(lexicon, "2.1.5", "b.01") == {"pb:c.01": ()}


@pytest.mark.parametrize(
    "note", ["(from sue.01-v)", "(from sue.01-v predicate notes)", "(from the former sue-v.01)"]
)
def test_notes_trace_a_roleset_without_the_histories(note):
    (former,) = (f for f in trace(lexicon_of(roleset("sue.02", "0", note))) if f.release == "2.1.5")
    assert (former.id, former.pos, former.current, former.sources) == (
        "sue.01",
        "v",
        "pb:sue.02",
        ("propbank",),
    )


def test_an_older_build_is_where_the_tracing_ends(tmp_path):
    rows = read_history(tmp_path, "a a.01 a v a-v a.02 0:1\n", "a-v a.02 a v a a.03 1:2\n")
    for version, id, number, start, expected in [
        ("2.1.5", "a.02", 1, ("1.0", "a.01"), {"pb:a.02": (("ARG0", "ARG1"),)}),
        ("1.0", "a.01", 0, ("2.1.5", "a.02"), {"pb:a.01": (("ARG1", "ARG0"),)}),
    ]:
        lexicon = lexicon_of(
            f'<roleset id="{id}"><roles><role n="{number}"/></roles></roleset>', version=version
        )
        lexicon.add(rows)
        assert traced(lexicon, *start) == expected


def test_a_bad_history_row_is_named(tmp_path):
    with pytest.raises(InputError, match=r"pb1_to_pb2_1_5\.tsv:2: 2 tab-separated columns"):
        read_history(tmp_path, "\na a.01\n")
    lexicon = read_history(tmp_path, "a a.01 a v a-v a.01 0:0 :1\n")
    assert lexicon.successions[0].arguments == (("ARG0", "ARG0"),)
    assert [finding.code for finding in lexicon.findings] == ["history-mapping-malformed"]


def test_a_noun_follows_its_verb_with_the_numbers_that_nombank_states(tmp_path):
    lexicon = lexicon_of(roleset("tip_off.02", "012"))
    lexicon.add(
        read_history(
            tmp_path, "t tip.01 t v t-v tip.01 0:0 1:1 2:2\n", "t tip.01 t v t tip_off.02 0:0 1:2 2:1\n"
        )
    )
    roles = '<role n="0"/><role n="1" source="2"/><role n="2"/><role n="3" source="4"/>'
    nouns = f'<roleset id="tip.01" source="verb-tip.01"><roles>{roles}</roles></roleset>'
    lexicon.add(lexicon_of(nouns, '<roleset id="top.01" source="verb-top.01"/>', source="nombank"))
    alignment = source_verbs(lexicon, trace(lexicon))
    assert [link[:3] for link in alignment.links] == [
        ("nb:tip.01", "sourceVerb", "pb:tip_off.02"),
        ("nb:tip.01.ARG0", "counterpart", "pb:tip_off.02.ARG0"),
        ("nb:tip.01.ARG1", "counterpart", "pb:tip_off.02.ARG1"),
    ]
    assert [finding.code for finding in alignment.findings] == ["source-role-missing", "source-verb-missing"]


ids = st.sampled_from(["a.01", "a.02", "b.01"])
labels = st.sampled_from(["ARG0", "ARG1", "ARG2", "ARGM-LOC"])
steps = st.sampled_from(
    [("1.0", "2.1.5", "v"), ("2.1.5", "3.1", ""), ("2.2.9", "3.1", ""), ("2.1.5", "1.0", "v")]
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(steps, ids, ids | st.just(""), st.lists(st.tuples(labels, labels), max_size=3)), max_size=6
    )
)
def test_any_history_leads_only_to_roles_that_exist(rows):
    lexicon = lexicon_of(roleset("a.01", "01"), roleset("a.02", "1", "(from b.01-v)"))
    successions = [
        Succession(old, id, "v", new, next_id, tuple(arguments), Location("x"), pos)
        for (old, new, pos), id, next_id, arguments in rows
    ]
    lexicon.add(Lexicon(successions=successions))
    roles = {r.key: {role.label for role in r.roles} for r in lexicon.rolesets} | {"": set()}
    formers = trace(lexicon)
    assert {(row.release, row.id) for row in successions} <= {
        (former.release, former.id) for former in formers
    }
    for former in formers:
        assert {new for _, new in former.arguments} <= roles[former.current] | {"", "ARGM-LOC"}


def test_an_id_that_another_sense_took_keeps_no_argument_map(tmp_path):
    lexicon = lexicon_of(roleset("a.02", "01", "(from a.01-v)"))
    lexicon.add(read_history(tmp_path, to_3="a-v a.01 a v a a.02 0:0 1:1\na-v a.02 a v a a.02 0:0 1:1\n"))
    assert traced(lexicon, "2.1.5", "a.01") == {"pb:a.02": (("ARG0", "ARG0"), ("ARG1", "ARG1"))}
    assert traced(lexicon, "2.1.5", "a.02") == {"pb:a.02": ()}
