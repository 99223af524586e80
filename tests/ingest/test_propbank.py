"""The one reader of PropBank's frame files, on files written in each release's format."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ingest import propbank, xml
from lexgraph.model import Alias, Reference, Span, Token
from lexgraph.sources import Archive

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)

LEND = """
<roleset id="lend.01" name="let  someone use">
  <aliases>
    <alias pos="v">lend</alias><argalias arg="0" pos="n">lender</argalias>
    <mwp-descriptions id="lend_hand">
      <syntaxdesc slots="B A"><token slot="B" head="A" dep="obj" pos="NN" arg="1">hand</token></syntaxdesc>
      <mapping><source>(A / lend-01)</source><target>(A / help-01)</target></mapping>
    </mwp-descriptions>
  </aliases>
  <roles>
    <role n="0" f="PAG" descr="lender">
      <rolelinks>
        <rolelink class="give-13.1" resource="VerbNet" version="verbnet3.3">agent</rolelink>
        <rolelink class="Lending" resource="Framenet" version="UNK">lender</rolelink>
      </rolelinks>
    </role>
    <role n="1" f="ppt" descr="thing lent"/>
    <role n="m" f="TMP" descr="term"/>
  </roles>
  <usagenotes><usage resource="AMR" version="2019" inuse="+"/></usagenotes>
  <lexlinks><lexlink class="Lending" resource="FrameNet" version="1.7"/></lexlinks>
  <example name="plain" src="made up">
    <text>Mia lent <!-- a comment --> her bike</text>
    <propbank>
      <rel relloc="1">lent</rel><arg type="ARG0" start="0" end="0">Mia</arg>
      <arg type="ARG1" start="1" end="2">her bike</arg><arg type="ARG2" start="?" end="?">*PRO*</arg>
    </propbank>
    <amr>(l / lend-01 :ARG0 (p / person :name ":)")</amr>
  </example>
  <note>Compare with borrow.</note>
</roleset>"""


def frame_file(rolesets, lemma="lend"):
    return f'<frameset><predicate lemma="{lemma}">{rolesets}</predicate></frameset>'


def read(folder, files, source="propbank", **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return propbank.read(Archive(source, folder, **options))


def read_one(rolesets):
    return propbank.read_frame_file(
        "drafts", "x.xml", xml.parse(File("x.xml", frame_file(rolesets).encode()))
    )


def test_a_current_roleset_is_read_whole(tmp_path):
    lexicon = read(tmp_path, {"frames/lend.xml": frame_file(LEND)})
    (lend,) = lexicon.rolesets
    assert lexicon.versions == {"propbank": "3.4"}
    assert (lend.key, lend.description, lend.notes) == (
        "pb:lend.01",
        "let someone use",
        ("Compare with borrow.",),
    )
    assert [(role.label, role.tag) for role in lend.roles] == [
        ("ARG0", "PAG"),
        ("ARG1", "PPT"),
        ("ARGM-TMP", "TMP"),
    ]
    assert lend.aliases == (Alias("lend", "v"), Alias("lender", "n", "ARG0"))
    assert lend.patterns[0].tokens == (Token("B", "hand", "NN", "A", "obj", "ARG1"),)
    assert lend.patterns[0].mappings == (("(A / lend-01)", "(A / help-01)"),)
    assert lend.usage == (("AMR", "2019", True),)
    assert [(statement.subject.role, statement.object) for statement in lexicon.statements] == [
        ("ARG0", Reference("vn", "give-13.1", "3.3", "agent")),
        ("ARG0", Reference("fn", "Lending", "", "lender")),
        ("", Reference("fn", "Lending", "1.7")),
    ]


def test_bad_spans_are_moved_or_kept_as_text_and_each_defect_is_a_finding():
    lexicon = read_one(LEND)
    assert lexicon.rolesets[0].examples[0].spans == (
        Span("rel", "lent", (1,)),
        Span("ARG0", "Mia", (0,)),
        Span("ARG1", "her bike", (2, 3)),
        Span("ARG2", "*PRO*"),
    )
    assert {(finding.code, finding.location.line) for finding in lexicon.findings} == {
        ("role-tag-irregular", 17),
        ("span-relocated", 26),
        ("span-unlocated", 26),
        ("example-role-undefined", 26),
        ("graph-unbalanced", 28),
    }


def test_the_file_named_after_a_repeated_id_takes_it(tmp_path):
    lexicon = read(tmp_path, {"frames/borrow.xml": frame_file(LEND), "frames/lend.xml": frame_file(LEND)})
    assert [(roleset.location.file, roleset.roles[0].key) for roleset in lexicon.rolesets] == [
        ("frames/borrow.xml", "pb:lend.01~2.ARG0"),
        ("frames/lend.xml", "pb:lend.01.ARG0"),
    ]
    assert [predicate.rolesets for predicate in lexicon.predicates] == [("pb:lend.01~2",), ("pb:lend.01",)]
    assert [statement.subject.id for statement in lexicon.statements] == ["lend.01~2"] * 3 + ["lend.01"] * 3
    assert [f.subject for f in lexicon.findings if f.code == "roleset-duplicate"] == ["pb:lend.01~2"]


OLD = """<roleset id="lend.01" name="loan" vncls="13.1, 29. 5" framnet="-">{}
  <roles><role n="0" descr="lender"><vnrole vncls="13.1" vntheta="Agent"/></role></roles>
  <example><text>Mia lent it today</text><arg n="0">Mia</arg><rel>lent</rel>
    <arg n="M" f="tmp">today</arg></example>
</roleset>"""


@pytest.mark.parametrize(
    ("name", "aliases", "release"),
    [
        ("lend.xml", "", "1.0"),
        ("lend-v.xml", "", "2.1.5"),
        ("lend.xml", '<aliases><alias pos="v" verbnet="" framenet="">lend</alias></aliases>', "3.1"),
    ],
)
def test_older_releases_are_told_by_their_format(tmp_path, name, aliases, release):
    lexicon = read(tmp_path, {name: frame_file(OLD.format(aliases))})
    (lend,) = lexicon.rolesets
    assert (lexicon.versions["propbank"], lend.aliases, lexicon.findings) == (
        release,
        (Alias("lend", "v"),),
        [],
    )
    assert lend.examples[0].spans[2] == Span("ARGM-TMP", "today", (3,))
    assert [(s.object.id, s.object.role) for s in lexicon.statements] == [
        ("13.1", ""),
        ("29.5", ""),
        ("13.1", "Agent"),
    ]


def test_a_verb_takes_the_id_that_it_shares_with_a_noun(tmp_path):
    lexicon = read(tmp_path, dict.fromkeys(["lend-n.xml", "lend-v.xml"], frame_file(OLD.format(""))))
    assert {r.key: r.aliases[0].pos for r in lexicon.rolesets} == {"pb:lend.01": "v", "pb:lend.01~2": "n"}
    assert lexicon.findings == []


def test_nombank_states_its_source_verb_and_argument_numbers(tmp_path):
    loan = """<roleset id="loan.01" source="verb-lend.01">
        <roles><role n="0"/><role n="1" source="2"/></roles></roleset>"""
    lexicon = read(tmp_path, {"frames/loan.xml": frame_file(loan, "loan")}, "nombank")
    assert lexicon.rolesets[0].key == "nb:loan.01"
    assert {statement.object[:3] for statement in lexicon.statements} == {("pb", "lend.01", "1.0")}
    assert [(s.subject.role, s.object.role) for s in lexicon.statements] == [
        ("", ""),
        ("ARG0", "ARG0"),
        ("ARG1", "ARG2"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<frameset>\n<predicate>", "ill-formed"),
        ("\n<VNCLASS/>", "not a frame file"),
        (frame_file('\n<roleset name="x"/>'), "no id"),
        ('<frameset>\n<roleset id="x.01"/></frameset>', "outside any <predicate>"),
    ],
)
def test_a_bad_file_stops_the_build_unless_it_may_be_skipped(tmp_path, text, cause):
    files = {"bad.xml": text, "lend.xml": frame_file(LEND)}
    with pytest.raises(InputError, match=f"bad.xml:2: .*{cause}"):
        read(tmp_path, files)
    assert [roleset.id for roleset in read(tmp_path, files, skip_bad_files=True).rolesets] == ["lend.01"]


words = st.lists(st.sampled_from(["a", "b", "&", "ä", "<"]), min_size=1, max_size=6)
offsets = st.one_of(st.integers(-3, 8), st.sampled_from(["?", "", "1.5", 10**30]))


@seeded
@given(words, words, offsets, offsets)
def test_a_located_span_always_covers_its_own_text(sentence, phrase, start, end):
    text = escape(" ".join(phrase))
    marks = (
        f'<rel relloc="{start} {end}">{text}</rel><arg type="ARG0" start="{start}" end="{end}">{text}</arg>'
    )
    example = f"<example><text>{escape(' '.join(sentence))}</text><propbank>{marks}</propbank></example>"
    spans = read_one(f'<roleset id="lend.01">{example}</roleset>').rolesets[0].examples[0].spans
    occurrences = sum(sentence[at : at + len(phrase)] == phrase for at in range(len(sentence)))
    for span in spans:
        assert [sentence[token] for token in span.tokens] in ([phrase] if occurrences == 1 else [phrase, []])


@seeded
@given(
    st.lists(
        st.lists(st.sampled_from(["0", "1", "m", "M", "", "a", "1.2", "argm-adv"]), max_size=4), max_size=4
    )
)
def test_every_roleset_and_role_is_kept_under_a_key_of_its_own(numbers):
    roles = ["".join(f'<role n="{number}"/>' for number in each) for each in numbers]
    rolesets = read_one(
        "".join(f'<roleset id="lend.01"><roles>{each}</roles></roleset>' for each in roles)
    ).rolesets
    assert len({roleset.key for roleset in rolesets}) == len(numbers)
    assert len({role.key for roleset in rolesets for role in roleset.roles}) == sum(map(len, numbers))
    assert all(role.key.rpartition(".")[0] == roleset.key for roleset in rolesets for role in roleset.roles)
