from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgraph
from evaluation import data
from lexgraph import ids, ingest
from lexgraph.errors import InputError
from lexgraph.model import Reference, Restriction
from lexgraph.sources import Archive

SAMPLE = Path(lexgraph.__file__).with_name("sample")


def read(path, **options):
    return ingest.read(Archive("verbnet", path, **options))


def read_class(inside):
    with TemporaryDirectory() as folder:
        Path(folder, "try-1.xml").write_text(f'<VNCLASS ID="try-1">\n{inside}</VNCLASS>', "utf-8")
        return read(Path(folder))


def role(verb_class, name):
    return next(role for role in verb_class.roles if role.name == name)


@pytest.fixture(scope="module")
def real():
    return read(data.source("verbnet"))


@pytest.fixture(scope="module")
def classes(real):
    return {verb_class.id: verb_class for verb_class in real.classes}


def test_a_subclass_has_its_own_roles_and_those_it_inherits():
    subclass = next(found for found in read(SAMPLE / "verbnet").classes if found.id == "give-13.1-1")
    assert subclass.parent == "vn:give-13.1"
    assert {role.key: role.declared_in for role in subclass.roles} == {
        "vn:give-13.1-1.Agent": "vn:give-13.1",
        "vn:give-13.1-1.Theme": "vn:give-13.1",
        "vn:give-13.1-1.Recipient": "vn:give-13.1",
        "vn:give-13.1-1.Asset": "vn:give-13.1-1",
    }


def test_a_member_keeps_its_senses_features_and_frames():
    lexicon = read_class(
        '<MEMBERS><MEMBER name="dart" wn="dart%2:38:00 ?dart%2:38:01::" fn_mapping="Motion Self_motion"'
        ' features="velocity: +fast; medium: air" verbnet_key="dart#1"/>'
        '<MEMBER name="plod" fn_mapping="None" features="+slow+slow +heavy" verbnet_key="plod#1"/></MEMBERS>'
    )
    dart, plod = lexicon.classes[0].members
    assert dart.sense_keys == ("dart%2:38:00::", "dart%2:38:01::")
    assert dart.uncertain_sense_keys == ("dart%2:38:01::",)
    assert (dart.features, plod.features) == (("velocity: +fast", "medium: air"), ("+slow", "+heavy"))
    assert [(link.subject, link.object.id, link.location.line) for link in lexicon.statements] == [
        (Reference("vn", "try-1", "3.4", member="dart"), frame, 2) for frame in ("Motion", "Self_motion")
    ]


@pytest.mark.parametrize(
    ("attributes", "version"),
    [('verbnet_key="go#1" grouping=""', "3.4"), ('grouping=""', "3.3"), ("", "2.1")],
)
def test_the_release_of_a_copy_is_worked_out(attributes, version):
    assert read_class(f'<MEMBERS><MEMBER name="go" {attributes}/></MEMBERS>').versions == {"verbnet": version}


def test_a_file_of_another_kind_stops_the_build_unless_skipped(tmp_path):
    (tmp_path / "go-1.xml").write_text('<VNCLASS ID="go-1"/>')
    (tmp_path / "notes.xml").write_text("\n<notes/>")
    with pytest.raises(InputError, match=r"notes\.xml:2: not a verbnet file"):
        read(tmp_path)
    lexicon = read(tmp_path, skip_bad_files=True)
    assert [found.id for found in lexicon.classes] == ["go-1"]
    assert [finding.code for finding in lexicon.findings] == ["file-skipped"]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["Agent", "k.o.", "k_o_", "spring up", "spring_up", "go", "go~2"])))
def test_every_member_is_kept_under_a_key_of_its_own(names):
    members = "".join(f'<MEMBER name="{name}"/>' for name in names)
    (found,) = read_class(f'<MEMBERS>{members}</MEMBERS><THEMROLE type="Agent"/>').classes
    part_keys = [part.key for part in found.members + found.roles]
    assert [member.lemma for member in found.members] == names
    assert len(set(part_keys)) == len(names) + 1
    assert set(map(ids.owner_of, part_keys)) == {"vn:try-1"}


restrictions = st.recursive(
    st.sampled_from([Restriction("animate"), Restriction("solid", present=False)]),
    lambda parts: st.builds(
        Restriction,
        st.just(""),
        st.just(True),
        logic=st.sampled_from(["and", "or"]),
        parts=st.lists(parts, min_size=2).map(tuple),
    ),
    max_leaves=8,
)


def as_xml(restriction):
    if restriction.feature:
        return f'<SELRESTR Value="{"+" if restriction.present else "-"}" type="{restriction.feature}"/>'
    logic = ' logic="or"' if restriction.logic == "or" else ""
    return f"<SELRESTRS{logic}>{''.join(map(as_xml, restriction.parts))}</SELRESTRS>"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(restrictions)
def test_restrictions_keep_their_logic(restriction):
    lexicon = read_class(f'<THEMROLES><THEMROLE type="Agent">{as_xml(restriction)}</THEMROLE></THEMROLES>')
    assert lexicon.classes[0].roles[0].restriction == restriction


def counts(lexicon):
    members = [member for found in lexicon.classes for member in found.members]
    frames = [frame for found in lexicon.classes for frame in found.frames]
    return (
        sum(not found.parent for found in lexicon.classes),
        sum(bool(found.parent) for found in lexicon.classes),
        len(members),
        sum(len(found.roles) for found in lexicon.classes),
        len(frames),
        sum(len(frame.examples) for frame in frames),
        sum(len(frame.semantics) for frame in frames),
        sum(len(member.sense_keys) for member in members),
        sum(len(member.uncertain_sense_keys) for member in members),
    )


def test_counts_of_release_3_4(real):
    assert real.versions == {"verbnet": "3.4"}
    assert counts(real) == (329, 280, 6740, 1782, 1602, 1607, 6744, 7960, 89)
    # 1,010 declarations, of which one repeats another; 1,663 members with frames, of which one has two.
    assert sum(role.declared_in == found.key for found in real.classes for role in found.roles) == 1009
    assert len(real.statements) == 1664


def test_counts_of_release_3_3():
    lexicon = read(data.file("sources/verbnet-3.3.zip"))
    assert lexicon.versions == {"verbnet": "3.3"}
    assert counts(lexicon) == (325, 269, 6759, 1754, 1555, 1563, 4957, 7978, 92)


def test_the_defects_of_release_3_4(real):
    assert Counter(finding.code for finding in real.findings) == {
        "element-misplaced": 7,
        "file-name-mismatch": 2,
        "member-duplicate": 2,
        "member-key-duplicate": 24,
        "member-key-missing": 10,
        "member-name-irregular": 2,
        "role-duplicate": 1,
        "semantics-role-undeclared": 106,
        "subclass-id-mismatch": 2,
        "syntax-role-undeclared": 28,
    }


def test_real_restrictions_are_joined_by_or_and_by_and(classes):
    either = (Restriction("animate"), Restriction("organization"))
    both = (Restriction("concrete"), Restriction("animate", present=False))
    assert role(classes["pay-68"], "Agent").restriction == Restriction(logic="or", parts=either)
    assert role(classes["wipe_instr-10.4.2"], "Instrument").restriction == Restriction(
        logic="and", parts=both
    )


def test_negation_is_kept(classes):
    semantics = classes["murder-42.1"].frames[0].semantics
    alive = {(found.arguments[0][1], found.negated) for found in semantics if found.name == "alive"}
    assert alive == {("e1", False), ("e3", True)}


def test_a_member_listed_twice_keeps_both_senses(classes):
    first, second = (member for member in classes["tape-22.4"].members if member.lemma == "paste")
    assert (first.key, second.key) == ("vn:tape-22.4.paste", "vn:tape-22.4.paste~2")
    assert first.sense_keys != second.sense_keys
