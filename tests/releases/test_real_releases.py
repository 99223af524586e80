"""The real releases. The counts are those of an audit that was made with other code."""

import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from evaluation import data
from lexgraph.checker import check
from lexgraph.ingest import propbank
from lexgraph.migration import Converter, migrate_file
from lexgraph.resolve.history import trace
from lexgraph.sources import Archive


def counts(rolesets):
    parts = ("roles", "aliases", "examples")
    return len(rolesets), *(sum(len(getattr(roleset, part)) for roleset in rolesets) for part in parts)


def test_propbank_and_nombank_are_read_whole(real_lexicon):
    english = [roleset for roleset in real_lexicon.rolesets if roleset.key.startswith("pb:")]
    frames = [roleset for roleset in english if "amr-umr" not in roleset.flags]
    assert counts(frames) == (11_208, 28_622, 17_431 + 215, 23_434)
    assert counts([roleset for roleset in english if "amr-umr" in roleset.flags]) == (100, 264, 161, 165)
    assert counts([r for r in real_lexicon.rolesets if r.key.startswith("nb:")]) == (
        5_577,
        14_970,
        5_577,
        9_585,
    )
    examples = [example for roleset in frames for example in roleset.examples]
    spans = Counter(span.label == "rel" for example in examples for span in example.spans)
    assert (spans[False], spans[True], sum(len(example.graphs) for example in examples)) == (
        56_914,
        23_299,
        447,
    )
    patterns = [pattern for roleset in frames for pattern in roleset.patterns]
    assert (len(patterns), sum(len(p.tokens) for p in patterns), sum(len(p.mappings) for p in patterns)) == (
        137,
        488,
        51,
    )
    statements = [
        s for s in real_lexicon.statements if s.source == "propbank" and "AMR-UMR" not in s.location.file
    ]
    assert Counter(bool(statement.subject.role) for statement in statements) == {True: 34_877, False: 16_250}
    assert len(real_lexicon.successions) == 27_443


def test_the_irregularities_are_findings(real_lexicon):
    findings = [finding for finding in real_lexicon.findings if finding.source == "propbank"]
    codes = Counter(finding.code for finding in findings if "AMR-UMR" not in finding.location.file)
    expected = {
        "roleset-id-irregular": 38,
        "roleset-without-roles": 15,
        "roleset-without-examples": 11,
        "role-duplicate": 1,
        "alias-repeated": 6,
        "example-role-undefined": 8,
        "span-relocated": 189,
        "span-unlocated": 226 - 189,
    }
    assert {code: codes[code] for code in expected} == expected
    assert {f.subject for f in findings if f.code == "roleset-duplicate"} == {
        "pb:overhang.01~2",
        "pb:have-degree.92~2",
    }


@pytest.mark.parametrize(
    ("release", "expected"),
    [("3.1", (10_687, 27_084, 15_575, 22_637)), ("2.1.5", (9_211, 24_307, 9_211, 15_857))],
)
def test_older_releases_are_read_whole(release, expected):
    lexicon = propbank.read(Archive("propbank", data.file(f"sources/propbank-{release}.zip")))
    assert (lexicon.versions["propbank"], counts(lexicon.rolesets)) == (release, expected)


def test_no_roleset_of_3_1_is_given_a_role_that_it_lacked(real_lexicon):
    then = defaultdict(set)
    for roleset in propbank.read(Archive("propbank", data.file("sources/propbank-3.1.zip"))).rolesets:
        then[roleset.id] |= {role.label for role in roleset.roles if role.label[3] != "M"}
    kept = [
        f for f in trace(real_lexicon) if f.release == "3.1" and f.current == f"pb:{f.id}" and f.id in then
    ]
    traced = {former.id: {old for old, _ in former.arguments} for former in kept}
    assert traced["ablate.01"] == {"ARG0", "ARG1", "ARG2"}
    lost_a_role = {id for id, labels in traced.items() if labels and labels != then[id]}
    assert lost_a_role == {"down.03", "terrorism.03"}
    assert all(labels <= then[id] for id, labels in traced.items())


def test_an_id_that_two_rolesets_share_may_mean_either(real_graph):
    assert check(real_graph, Path(__file__).parents[1] / "inputs/overhang-twice.umr") == []


def test_seven_senses_of_appeal_became_three(real_graph):
    senses = [real_graph.roleset(f"appeal.0{number}").former_rolesets for number in (1, 2, 3)]
    assert [sum(former.release == "2.2.9" for former in formers) for formers in senses] == [2, 2, 3]


def test_advice_swaps_the_arguments_of_advise(real_graph):
    pairs = {pair.left: pair.right for pair in real_graph.align("nb:advice.01", "advise.01")}
    assert pairs == {"ARG0": "ARG0", "ARG1": "ARG2", "ARG2": "ARG1"}


@pytest.mark.parametrize(
    ("release", "id", "labels", "expected"),
    [
        ("2.1.5", "ambulation.01", "ARG1 ARG2 ARG3", "ambulate.01 ARG0 ARG1 ARGM-GOL"),
        ("1.0", "sue.01", "ARG0", "sue.02 ARG0"),
        ("1.0", "hop.01", "ARG0", "hope.01 ARG0"),
        ("3.1", "found.01", "ARG1", "found.04 ARG1"),
        ("2.1.5", "declare.02", "ARG1", "declare.01 ARG1"),
        ("2.1.5", "declare.01", "ARG0", "argument-unrecorded"),
        ("2.1.5", "oblige.02", "ARG1", "argument-unrecorded"),
        ("2.1.5", "run.02", "", "roleset-ambiguous"),
        ("1.0", "find.01", "", "roleset-ambiguous"),
        ("2.1.5", "din.01", "", "roleset-deleted"),
        ("3.1", "take.14", "ARG1", "argument-unrecorded"),
        ("3.1", "come_across.15", "ARG3", "argument-deleted"),
    ],
)
def test_conversions(real_graph, release, id, labels, expected):
    conversion = Converter(real_graph, release).convert(id, labels.split())
    assert (conversion.code or " ".join([conversion.roleset, *conversion.arguments.values()])) == expected


def test_amr_conventions(real_graph, tmp_path):
    graphs = ["(b / buy-01 :ARG5 -)", "(h / have-org-role-91 :ARG2 -)", "(o / own-00)", "(y / yoga-01)"]
    (tmp_path / "x.amr").write_text("\n".join([*graphs, "(s1y / yoga-01 :aspect activity)"]))
    assert [(problem.line, problem.code) for problem in check(real_graph, tmp_path / "x.amr")] == [
        (1, "argument-undefined"),
        (3, "sense-unassigned"),
        (4, "roleset-outside-amr"),
    ]


def test_amr_may_keep_an_argument_of_an_older_roleset(real_graph, tmp_path):
    graphs = ["(o / oblige-02 :ARG2 -)", "(s1o / oblige-02 :ARG2 - :aspect state)", "(i / induce-01 :ARG3 -)"]
    (tmp_path / "x.amr").write_text("\n".join(graphs))
    codes = [problem.code for problem in check(real_graph, tmp_path / "x.amr")]
    assert codes == ["argument-former", "argument-undefined", "argument-undefined"]


def test_nombank_and_the_finnish_corpus_have_the_faults_that_the_audit_found(real_graph, tmp_path):
    with zipfile.ZipFile(data.source("nombank")) as archive:
        nombank = archive.extract("nombank.1.0/nombank.1.0", tmp_path)
    problems = check(real_graph, data.file("corpora/finnish-corpus-77a694a.zip"), nombank)
    assert Counter(problem.code for problem in problems) == {"argument-undefined": 97}


def test_whatever_is_still_wrong_after_a_migration_is_on_its_list(real_graph, tmp_path):
    migration = migrate_file(
        Converter(real_graph, "3.1"), data.file("corpora/en_ewt-train.conllu.gz"), tmp_path / "x.conllu"
    )
    assert migration.changed > 0
    assert migration.converted + len(migration.cases) == 40_482
    problems = check(real_graph, tmp_path / "x.conllu")
    found = Counter(p.roleset for p in problems if p.code not in ("argument-undefined", "label-unknown"))
    assert found == Counter(case.roleset for case in migration.cases)
