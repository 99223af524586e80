"""A build either ends whole or leaves the last graph answering."""

import hashlib
import json
import os
import pty
import random
import resource
import shutil
import subprocess
import sys
import termios
import time
from contextlib import suppress

import psutil
import pytest

import lexgraph
from lexgraph.errors import GraphError, InputError, SourceError
from lexgraph.store.builds import FORMAT_VERSION


def build_command(folder, sources):
    own = [argument for name, path in sources.items() for argument in ("--source", f"{name}={path}")]
    return [sys.executable, "-m", "lexgraph", "build", "--graph", str(folder), *own]


def build_only(folder, sources, names, **options):
    return lexgraph.build(folder, source={name: sources[name] for name in names}, only=names, **options)


def triples(graph):
    return sorted(str(quad) for quad in graph.build.store)


def builds(folder):
    return list(folder.glob("build-*"))


@pytest.fixture
def built(tmp_path, sample_graph_folder):
    return shutil.copytree(sample_graph_folder, tmp_path / "graph")


@pytest.fixture
def with_bad_file(tmp_path, sample_sources):
    copy = shutil.copytree(sample_sources["propbank"], tmp_path / "propbank")
    (copy / "frames" / "zap.xml").write_text('<frameset>\n<predicate lemma="zap">\n</frameset>')
    return sample_sources | {"propbank": copy}


def test_the_same_sources_give_the_same_triples(tmp_path, sample_sources):
    for seed in "12":
        env = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run(
            build_command(tmp_path / seed, sample_sources), env=env, check=True, capture_output=True
        )
    assert triples(lexgraph.open(tmp_path / "1")) == triples(lexgraph.open(tmp_path / "2")) != []


def test_an_ill_formed_file_stops_the_build_and_loses_nothing(built, with_bad_file):
    with pytest.raises(InputError, match=r"zap\.xml:3: ill-formed"):
        lexgraph.build(built, source=with_bad_file)
    assert lexgraph.open(built).align("buy.01", "sell.01")
    assert len(builds(built)) == 1


def test_a_skipped_file_is_a_finding(tmp_path, with_bad_file):
    graph = lexgraph.build(tmp_path / "graph", source=with_bad_file, skip_bad_files=True)
    assert [(found.file, found.line) for found in graph.findings("file-skipped")] == [("frames/zap.xml", 3)]


def test_a_killed_build_leaves_the_last_graph(built, sample_sources):
    delays = random.Random(1)
    for step in ("Reading propbank", "Writing", "Resolving", "Loading", "Loading"):
        with subprocess.Popen(
            [*build_command(built, sample_sources), "--force"], stderr=subprocess.PIPE, text=True
        ) as build:
            assert any(line.startswith(step) for line in build.stderr)
            time.sleep(delays.uniform(0, 0.05))
            build.kill()
        assert lexgraph.open(built).align("buy.01", "sell.01")
    lexgraph.build(built, source=sample_sources)
    assert len(builds(built)) == 1


def test_a_killed_build_leaves_no_process(tmp_path, sample_sources):
    with subprocess.Popen(build_command(tmp_path, sample_sources), stderr=subprocess.PIPE) as build:
        build.stderr.readline()
        [second] = psutil.Process(build.pid).children()
        build.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if second.status() == psutil.STATUS_ZOMBIE:  # it has ended, and waits for the system to notice
                return
            time.sleep(0.1)
        pytest.fail("the second process outlived the build")


def test_a_build_whose_second_process_is_killed_fails_and_loses_nothing(built, sample_sources):
    others = set(psutil.Process().children())

    def kill_it(step):
        if step == "Reading propbank":
            [second] = set(psutil.Process().children()) - others
            second.kill()

    with pytest.raises(GraphError, match=r"sources' triples ended.*the last build is untouched"):
        lexgraph.build(built, source=sample_sources, progress=kill_it)
    assert lexgraph.open(built).align("buy.01", "sell.01") and len(builds(built)) == 1


def test_a_source_that_changes_between_its_two_readings_stops_the_build(tmp_path, sample_sources):
    copy = shutil.copytree(sample_sources["propbank"], tmp_path / "propbank")
    others = set(psutil.Process().children())

    def edit(step):
        if step == "Reading propbank":
            [second] = set(psutil.Process().children()) - others
            second.suspend()
        elif step == "Resolving links":
            with min((copy / "frames").glob("*.xml")).open("a") as file:
                file.write("\n")
            [second] = set(psutil.Process().children()) - others
            second.resume()

    with pytest.raises(SourceError, match="changed while it was read"):
        build_only(tmp_path / "graph", {"propbank": copy}, ["propbank"], progress=edit)


def test_progress_is_text_that_says_how_far_the_build_is(tmp_path, sample_sources):
    steps = []
    build_only(tmp_path, sample_sources, ["propbank", "framenet"], progress=steps.append)
    assert steps[:2] == ["Reading propbank", "Reading framenet"] and len(set(steps)) == len(steps)
    shares = [step.done for step in steps]
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)


def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(tmp_path, sample_sources):
    command = [*build_command(tmp_path, sample_sources), "--force"]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stderr.splitlines()
    assert lines[0] == "Reading propbank (0%)" and "Opening the graph (100%)" in lines

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    shown = b""
    with subprocess.Popen(command, stderr=terminal), os.fdopen(screen, "rb", 0) as output, suppress(OSError):
        os.close(terminal)
        while more := output.read(4096):
            shown += more
    *redrawn, last = shown.decode().split("\r\n")[0].split("\r")
    assert any("%|" in bar and "Loading the store" in bar for bar in redrawn) and last.startswith("Built ")


def test_a_full_disk_gives_one_line_and_leaves_the_last_graph(built, sample_sources):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    result = subprocess.run(
        build_command(built, sample_sources), preexec_fn=limit_files, capture_output=True, text=True
    )
    assert result.returncode == 1 and "the last build is untouched" in result.stderr.splitlines()[-1]
    assert lexgraph.open(built).align("buy.01", "sell.01")
    assert len(builds(built)) == 1


def test_a_reader_carries_on_through_rebuilds(built, sample_sources):
    reader = lexgraph.open(built)
    for _ in range(2):
        build_only(built, sample_sources, ["verbnet"])
    assert reader.align("buy.01", "sell.01") and reader.search("byu")
    assert not reader.build.is_current()
    assert [source.id for source in lexgraph.open(built).sources() if source.version] == ["verbnet"]


def test_two_builds_at_once_do_no_harm(tmp_path, sample_sources):
    both = [
        subprocess.Popen(build_command(tmp_path, sample_sources), stderr=subprocess.DEVNULL) for _ in "12"
    ]
    assert [build.wait() for build in both] == [0, 0]
    assert lexgraph.open(tmp_path).align("buy.01", "sell.01")


def test_a_build_leaves_other_files_in_its_folder_alone(tmp_path, sample_sources):
    (tmp_path / "build-notes").mkdir()
    build_only(tmp_path, sample_sources, ["propbank"])
    assert (tmp_path / "build-notes").is_dir()


@pytest.mark.parametrize(
    "only", ["propbank", "finnish", "framenet,semlink", "omw", "nombank,propbank-history"]
)
def test_any_choice_of_sources_builds(tmp_path, sample_sources, only):
    graph = build_only(tmp_path, sample_sources, only.split(","))
    assert {source.id for source in graph.sources() if source.version} == set(only.split(","))


def test_instances_go_under_the_base(tmp_path, sample_sources):
    graph = lexgraph.build(tmp_path, source=sample_sources, base="https://example.org/verbs")
    assert graph.roleset("myydä.1").iri == "https://example.org/verbs/fi/myydä.1"
    assert not any("lexgraph/id/" in triple or "_:" in triple.split('"')[0] for triple in triples(graph))
    with pytest.raises(lexgraph.LexgraphError, match="cannot be a base"):
        lexgraph.build(tmp_path, source=sample_sources, base="my verbs")


def test_a_rebuild_keeps_the_base_even_of_a_stale_graph(tmp_path, sample_sources):
    build_only(tmp_path, sample_sources, ["propbank"], base="https://example.org/verbs")
    [manifest] = tmp_path.glob("build-*/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 0}))
    subprocess.run(build_command(tmp_path, sample_sources), check=True, capture_output=True)
    assert lexgraph.open(tmp_path).roleset("buy.01").iri == "https://example.org/verbs/pb/buy.01"
    again = build_only(tmp_path, sample_sources, ["propbank"], base="https://example.org/new")
    assert again.roleset("buy.01").iri == "https://example.org/new/pb/buy.01"


def test_a_source_outside_only_is_refused(tmp_path, sample_sources):
    with pytest.raises(SourceError, match="--source gives verbnet, which --only leaves out"):
        lexgraph.build(tmp_path, source={"verbnet": sample_sources["verbnet"]}, only="propbank")


@pytest.fixture
def workspace(tmp_path, sample_graph_folder):
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path / "work")
    graph.reviews.reject("buy.01", "Commerce_buy")
    return tmp_path / "work"


def test_a_mistyped_workspace_takes_no_reviews_out_of_the_graph(built, sample_sources, workspace, caplog):
    typo = workspace.with_name("wrok")
    lexgraph.build(built, source=sample_sources, workspace=typo)
    assert f"The workspace {typo} does not exist" in caplog.text
    reviewed = lexgraph.build(built, source=sample_sources, workspace=workspace)
    for wrong, cause in ((typo, "does not exist"), (workspace / "reviews.sssom.tsv", "is a file")):
        with pytest.raises(GraphError, match=cause):
            lexgraph.build(built, source=sample_sources, workspace=wrong)
    assert reviewed.build.is_current()


def test_a_rebuild_names_the_options_that_it_lacks(built, sample_sources, workspace, caplog):
    for _ in range(2):
        build_only(built, sample_sources, ["propbank", "framenet"], workspace=workspace)
    assert caplog.messages == []
    build_only(built, sample_sources, ["framenet"])
    lacking = f"--source propbank={sample_sources['propbank']} --workspace {workspace}"
    assert caplog.messages == [f"The last build had {lacking}, and this one does not."]


def test_what_is_not_read_in_the_workspace_is_named(sample_sources, workspace):
    for name in ("reviews.sssom.csv", "drafts/old/a.xml", "drafts/b.xml.txt", "corpora/raw/c", ".git/HEAD"):
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).touch()
    command = [*build_command(workspace / "graph", sample_sources), "--workspace", workspace]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert f"{workspace}: reviews.sssom.csv, drafts/b.xml.txt, drafts/old/, corpora/raw/. The graph" in said


def test_a_stale_graph_names_the_command_that_makes_it_again(built):
    [manifest] = built.glob("build-*/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": FORMAT_VERSION - 1}))
    with pytest.raises(GraphError, match="run `lexgraph build`"):
        lexgraph.open(built)


def test_a_change_to_the_model_raises_the_format_version(sample_graph):
    terms = sample_graph.connection.select(
        "SELECT DISTINCT ?t { { ?s ?t ?o } UNION { ?s a ?t } } ORDER BY ?t"
    )
    fingerprint = hashlib.sha256(repr(list(terms)).encode()).hexdigest()[:12]
    assert (FORMAT_VERSION, fingerprint) == (2, "c0801ea461d7"), (
        "raise FORMAT_VERSION, then record the new pair here"
    )
