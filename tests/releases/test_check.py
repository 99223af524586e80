"""`check`, on the sample lexicon."""

import gzip
import json
from pathlib import Path

import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgraph
from lexgraph.annotations.amr import MAX_DEPTH, read_amr
from lexgraph.archives import InputFile
from lexgraph.checker import CODES, check
from lexgraph.errors import InputError

AMR = """\
# ::snt Kim (the boss) looked it up
(l / look-05
    :ARG0 (p / person :name (n / name :op1 "Kim :ARG9 (")
        :ARG0-of (h / have-org-role-91 :mod (c / covid-19))
        :ARG5-of (b / buy-01~e.3))
    :ARG1 (o / own-00 :ARG7 p)
    :ARG6-of b
    :time (s / selll-01 :mod (f / foot-bill-02)))
"""

UMR = """\
# :: snt1
Words: (Kim) bought

# sentence level graph:
(s1b / buy-01
    :ARG7 (s1p / person)
    :aspect performance)

# alignment:
s1b: 2-2

# document level annotation:
(s1s0 / sentence
    :temporal ((document-creation-time :before s1b)))
"""

PROP = """\
doc.parse 0 1 gold buy buy.01 ----- 0:1-ARG0 1:0-rel 2:1-ARGM-TMP 0:1*3:0-LINK-PRO
doc.parse 1 1 gold buy buy.01 ----- 0:1-ARG5-to 1:0-rel 2:1-ARGM-TPM
doc.parse 2 1 gold have have.LV ----- 1:0-rel
doc.parse 3 1 gold sale sale.01 ----- 1:0-rel
doc.parse 4 gold buy
doc.mrg 5 1 sale 01 1:0-rel 2:1-ARG9
"""

FRAMES = """\
<frameset><predicate lemma="shop"><roleset id="shop.01" name="go buying">
<roles><role n="0" f="PAG" descr="shopper"><rolelinks>
<rolelink class="get-13.5.1" resource="VerbNet">agent</rolelink>
<rolelink class="get-13.5.1" resource="VerbNet">agnet</rolelink>
<rolelink class="gone-1" resource="VerbNet" version="verbnet3.3">agent</rolelink>
<rolelink class="Commerce_buy" resource="FrameNet">shopper</rolelink>
</rolelinks></role></roles>
<lexlinks><lexlink class="shop-1" resource="VerbNet"/></lexlinks>
<example><text>We shop here</text><propbank><rel relloc="1">shop</rel>
<arg type="ARG1" start="2" end="2">here</arg></propbank></example>
</roleset></predicate></frameset>
"""


@pytest.fixture
def problems(sample_graph, tmp_path):
    def run(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return [(p.line, p.code, *p.suggestions) for p in check(sample_graph, tmp_path / name)]

    return run


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_amr_problems_are_reported_on_their_own_lines(problems, saved):
    assert problems("graphs.txt", saved(AMR)) == [
        (2, "roleset-unknown", "look-up-05"),
        (5, "argument-undefined"),
        (6, "sense-unassigned"),
        (7, "argument-undefined"),
        (8, "roleset-unknown", "sell-01"),
    ]


def test_a_umr_file_is_read_past_its_glosses_and_document_graphs(problems):
    assert problems("text.txt", UMR) == [(6, "argument-undefined")]


@pytest.mark.parametrize(
    ("graph", "line"),
    [
        ("(e / eat-01\n  :ARG0 (k / kid)", 1),
        ("(e / eat-01\n  :ARG0 (k / kid)))", 2),
        ("(e / eat-01)\n  :ARG0 (k / kid))", 2),
        ("(e / eat-01) :ARG0 (k / kid)", 1),
        ("(e / eat-01\n  :ARG0)", 2),
        ("(e / eat-01\n  ARG0 (k / kid))", 2),
    ],
)
def test_a_broken_graph_does_not_hide_the_next(problems, graph, line):
    next_line = graph.count("\n") + 3
    assert problems("x.amr", f"{graph}\n\n(b / buy-07)\n") == [
        (line, "malformed"),
        (next_line, "roleset-unknown", "buy-01"),
    ]


def test_a_graph_past_the_limit_of_nesting_is_refused(problems):
    def nested(depth):
        return "".join(f"(a{n} / eat-01 :mod " for n in range(depth)) + "-" + ")" * depth

    assert problems("x.amr", nested(MAX_DEPTH)) == []
    assert problems("x.amr", nested(100 * MAX_DEPTH)) == [(1, "malformed")]


def test_standoff_lines(problems):
    assert problems("doc.prop", PROP) == [
        (2, "argument-undefined"),
        (2, "label-unknown"),
        (3, "light-verb"),
        (4, "roleset-unknown", "sell.01"),
        (5, "malformed"),
        (6, "argument-undefined"),
    ]


@pytest.mark.parametrize(
    ("subject", "verb"),
    [
        ("_\t_\t_\tARG8", "_\t_\tbuy.01\tV"),
        ("_\t_\tA8", "Y\tbuy.01\t_"),
        ("2:PBArg_8\t_", "_\tPBSENSE=ostaa.1"),
    ],
)
def test_each_conllu_layout_is_checked_against_its_own_lexicon(problems, subject, verb):
    text = (
        f"# one\n1\tKim\tKim\tPROPN\t_\t_\t2\tnsubj\t{subject}\n2\tbuys\tbuy\tVERB\t_\t_\t0\troot\t{verb}\n\n"
    )
    assert problems("x.conllu", text) == [(2, "argument-undefined")]
    assert problems("x.conllu", text.replace("8", "0")) == []


def test_a_frame_file_is_checked_with_its_links(problems, sample_graph, tmp_path):
    assert problems("shop.xml", FRAMES) == [
        (4, "thematic-role-missing"),
        (6, "frame-element-missing"),
        (8, "class-missing"),
        (10, "example-role-undefined"),
    ]
    assert problems("cut.xml", FRAMES.replace("</roles>", "")) == [(11, "malformed")]
    (tmp_path / "store.xml").write_text(FRAMES)
    assert [p.file for p in check(sample_graph, tmp_path) if p.code == "roleset-duplicate"] == [
        str(tmp_path / "store.xml")
    ]


def test_a_check_of_nothing_does_not_pass_in_silence(problems):
    assert problems("empty.prop", "") == [(1, "nothing-to-check")]
    with pytest.raises(InputError, match="is not CoNLL-U, "):
        problems("letter.txt", "Dear Kim,\n")


def test_the_command_fails_on_faults_but_not_on_notes(cli, sample_graph_folder, tmp_path):
    (tmp_path / "x.amr").write_text("(b / buy-01 :ARG5 (o / own-00))")

    def run(*options):
        return cli("check", "x.amr", *options, graph=sample_graph_folder, cwd=tmp_path)

    failed, passed = run(), run("--ignore", "argument-undefined", "--format", "json")
    assert (failed.returncode, passed.returncode) == (1, 0)
    assert failed.stdout.startswith("x.amr:1: argument-undefined buy-01 has no ARG5")
    assert [(p["code"], p["severity"]) for p in json.loads(passed.stdout)] == [("sense-unassigned", "note")]
    assert run("--ignore", "typo").returncode == 2


roles = st.sampled_from([":ARG0", ":ARG1-of", ":ARG10", ":mod"])
leaves = st.sampled_from(["-", '":ARG1 (x / a-01)"', "a", "1"])
concepts = st.sampled_from(["a", "a-01", "ARG0", "ä-b-02"])


def nodes(targets):
    return st.tuples(concepts, st.lists(st.tuples(roles, targets), max_size=3))


@given(nodes(st.recursive(leaves, nodes, max_leaves=8)), st.sampled_from([None, -1, 0, 3]))
def test_every_word_of_a_graph_is_found_where_it_is_written(tmp_path_factory, root, indent):
    names, numbered = [], []

    def node(concept, edges):
        names.append(concept)
        variable = f"a{len(names)}"
        numbered.extend(r for r, t in edges if r != ":mod" and (isinstance(t, tuple) or "-of" not in r))
        return variable, [("/", concept), *((r, node(*t) if isinstance(t, tuple) else t) for r, t in edges)]

    text = "# ::id 1\n" + penman.format(penman.Tree(node(*root)), indent=indent)
    path = tmp_path_factory.getbasetemp() / "generated.amr"
    path.write_text(text, encoding="utf-8")
    found = list(read_amr(InputFile(path)))
    assert [concept.name.text for concept in found] == names
    assert sum(len(concept.arguments) for concept in found) == len(numbered)
    lines = text.split("\n")
    for name, arguments, *_ in found:
        assert lines[name.line - 1][name.column - 2 :].startswith(f"/ {name.text}")
        assert all(lines[word.line - 1][word.column - 1 :].startswith(f":{word.text}") for word in arguments)


def test_every_code_is_documented():
    manual = (Path(__file__).parents[2] / "docs/reference.md").read_text(encoding="utf-8")
    assert [code for code in CODES if f"`{code}`" not in manual] == []


def test_a_draft_has_no_faults_and_counts_as_a_roleset_once_built(
    cli, sample_graph_folder, sample_sources, tmp_path
):
    workspace = tmp_path / "workspace"
    for options in (["shop", "--copy", "buy.01"], ["nosh", "--role", "ARG0=eater"]):
        assert cli("draft", "new", *options, graph=sample_graph_folder, workspace=workspace).returncode == 0
    graph = lexgraph.build(tmp_path / "graph", source=sample_sources, workspace=workspace)
    (workspace / "x.amr").write_text("(s / shop-01 :ARG3 (n / nosh-01 :ARG1 s))")
    faults = [problem.message for problem in check(graph, workspace) if problem.severity == "fault"]
    assert faults == ["nosh-01 has no ARG1; it defines ARG0"]
