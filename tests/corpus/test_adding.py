"""Adding is atomic and resumable, counts nothing twice, and gives one result wherever it runs."""

import gzip
import json
import subprocess
import sys
import time
import zipfile

import psutil
import pytest

from lexgraph.corpus import database, workspace
from lexgraph.corpus.api import Corpora
from lexgraph.corpus.columns import SCHEMA
from lexgraph.errors import InputError, LexgraphError

SEGMENTS, SENTENCES = 6, 3000


@pytest.fixture(scope="module")
def segments(tmp_path_factory, data):
    """Each is just large enough to be a segment of its own."""
    folder, text = tmp_path_factory.mktemp("segments"), (data / "rollenwechsel.xml").read_text()
    for number in range(SEGMENTS):
        (folder / f"{number}.xml").write_text(
            text.replace("Aino", f"A{number}").replace("aino", f"a{number}") * SENTENCES
        )
    return folder


def assert_whole(corpora):
    assert corpora["rw"].totals == (SEGMENTS, SEGMENTS * SENTENCES, 4 * SEGMENTS * SENTENCES, 0)
    assert corpora.profile("buy.01").roles[2].fillers == [(f"a{n}", "en", SENTENCES) for n in range(SEGMENTS)]


def start_adding(corpora, *arguments):
    command = [sys.executable, "-m", "lexgraph", "corpus", "add", "rw", "--workspace", corpora.workspace]
    return subprocess.Popen([*command, *arguments], stdout=subprocess.DEVNULL)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


def in_segments(corpora, pattern):
    return list((corpora.workspace / "corpora/rw/segments").glob(pattern))


def test_the_same_content_counts_once_however_it_is_packed(empty, data, tmp_path):
    content = (data / "english.conllu").read_bytes()
    (tmp_path / "copy.conllu.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile(tmp_path / "copy.zip", "w") as archive:
        archive.writestr("top/windows.conllu", b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
        archive.writestr("top/README.md", "Not annotation.")
    first = empty.add("x", tmp_path / "copy.zip", tmp_path / "copy.conllu.gz")
    again = empty.add("x", data / "english.conllu", data / "finnish.conllu")
    assert (first.totals.instances, first.known_files, again.totals.instances, again.known_files) == (
        6,
        1,
        1,
        1,
    )
    assert (empty.profile("buy.01").instances, empty.profile("ostaa.1").instances) == (2, 1)


def test_a_changed_file_or_other_options_need_replace(empty, data, tmp_path):
    path = tmp_path / "x.conllu"
    path.write_text((data / "english.conllu").read_text())
    empty.add("x", path)
    with pytest.raises(InputError, match="other trees, release or language"):
        empty.add("x", path, release="3.4")
    path.write_text(path.read_text().replace("sell.01", "buy.01"))
    with pytest.raises(InputError, match=r"has changed.*--replace"):
        empty.add("x", path)
    empty.add("x", path, replace=True)
    assert (empty["x"].totals.instances, empty.profile("buy.01").instances) == (6, 3)
    assert len(list(empty["x"].folder.rglob("*.parquet"))) == 2


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.conllu.gz", gzip.compress(b"# text\n" * 999, mtime=0)[:-9], "cannot be read"),
        ("cut.xml", b"<s>\n<predicate><governor>", "ill-formed XML"),
        ("latin.conllu", b"#\n# \xe4\n", ":2: not UTF-8"),
        ("wide.txt", "a.mrg 0 8 gold buy.01 vf--a 8:0-rel".encode("utf-16"), ":1: not UTF-8"),
        ("junk.conllu.gz", gzip.compress(b"")[:10] + b"\xff" * 99, "cannot be read"),
        ("notes.txt", b"Not annotation.", "is not CoNLL-U, "),
    ],
)
def test_a_failed_add_changes_nothing(empty, data, tmp_path, name, content, cause, replace):
    before = empty.add("x", data / "english.conllu").corpus
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        empty.add("x", data / "finnish.conllu", tmp_path / name, replace=replace)
    assert (empty["x"], empty.profile("buy.01").instances) == (before, 2)


def test_counting_in_small_steps_gives_the_same_profiles(corpora, empty, data, monkeypatch):
    monkeypatch.setattr(database, "_INSTANCES_AT_ONCE", 4)
    monkeypatch.setattr(database, "_ROWS_MERGED_AT_ONCE", 20)
    assert len(empty.add("en", data / "english.conllu").corpus.counts_names) > 1
    for id in ("buy.01", "eat.01", "move.01", "sell.01"):
        assert empty.profile(id) == corpora.profile(id, "en")


def test_a_changed_file_is_known_by_any_spelling_of_its_path(empty, data, tmp_path):
    (tmp_path / "aside").mkdir()
    (path := tmp_path / "x.conllu").write_text((data / "english.conllu").read_text())
    empty.add("x", path)
    path.write_text(path.read_text().replace("sell.01", "buy.01"))
    with pytest.raises(InputError, match="has changed"):
        empty.add("x", tmp_path / "aside/../x.conllu")


@pytest.mark.parametrize("pattern", ["segments/*.parquet", "segments/*.json", "corpus.json"])
def test_replace_mends_a_damaged_corpus(empty, data, pattern):
    [path] = empty.add("x", data / "english.conllu").corpus.folder.glob(pattern)
    path.write_bytes(b"cut short")
    with pytest.raises(LexgraphError, match=r"damaged.*--replace"):
        empty.add("x", data / "english.conllu"), empty.compare("x", "x")
    empty.add("x", data / "english.conllu", replace=True)
    assert len(empty.concordance("buy.01")) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_framenets_repeated_annotation_counts_once_over_several_adds(empty, data, tmp_path, order):
    text = (data / "fulltext.xml").read_text().replace("fullTextAnnotation", "lexUnit")
    (tmp_path / "buy.xml").write_text(text)
    (tmp_path / "more.xml").write_text(text.replace('ID="7"', 'ID="8"'))
    for path in [tmp_path / "more.xml", tmp_path / "buy.xml", data / "fulltext.xml"][::order]:
        empty.add("fn", path)
    assert empty["fn"].totals.instances == empty.profile("fn:Commerce_buy").instances == 2


def test_what_formats_1_and_2_store():
    """Users keep these files. To change them, raise the version and go on reading this one."""
    assert workspace.FORMAT_VERSION == 2
    assert " ".join(SCHEMA.names) == (
        "file line document sentence text position token roleset release language lemma pos voice id "
        "role suffix start span pointer head word word_class rule function marker noun_case edge tokens"
    )
    assert workspace.Segment._fields == ("id", "totals", "files", "options", "without_trees")
    assert workspace.StoredFile._fields == ("name", "digest", "instances")
    assert workspace.Totals._fields == ("files", "instances", "arguments", "bad_records")


def test_a_zip_of_unknown_compression_is_named(empty, data, tmp_path):
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        archive.write(data / "english.conllu", "x.conllu")
        archive.getinfo("x.conllu").compress_type = 9  # Deflate64, which Windows uses for large files
    with pytest.raises(InputError, match=r"x\.conllu.*cannot be read"):
        empty.add("x", tmp_path / "x.zip")


def test_a_target_without_labels_is_a_bad_record(empty, data, tmp_path):
    text = (data / "fulltext.xml").read_text().replace('<label start="7" end="9" name="Target"/>', "<x/>")
    (tmp_path / "x.xml").write_text(text)
    assert empty.add("x", tmp_path / "x.xml", data / "english.conllu").totals.bad_records == 1


def test_text_without_predicates_makes_no_corpus(empty, tmp_path):
    (tmp_path / "plain.conllu").write_text("1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n")
    with pytest.raises(InputError, match="holds no predicates"):
        empty.add("x", tmp_path / "plain.conllu")
    assert not list(empty)


@pytest.mark.parametrize("name", ["..", "../x", "", "a/b", ".hidden", "a b"])
def test_a_name_cannot_leave_the_workspace(empty, data, name):
    for call in (lambda: empty.add(name, data / "english.conllu"), lambda: empty.remove(name)):
        with pytest.raises(LexgraphError, match="cannot name a corpus"):
            call()


def test_a_later_format_is_refused_and_any_corpus_can_be_removed(empty, data):
    manifest = empty.add("x", data / "english.conllu").corpus.folder / "corpus.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="later lexgraph"):
        empty.profile("buy.01")
    empty.remove("x")
    assert empty.profile("buy.01").instances == 0
    with pytest.raises(LexgraphError, match="no corpus is called"):
        empty.remove("x")


def test_a_killed_add_leaves_no_corpus_and_no_workers_and_resumes(empty, segments):
    adding = start_adding(empty, segments, "--jobs", "2")
    wait_for(lambda: in_segments(empty, "*.json"))
    workers = psutil.Process(adding.pid).children()
    adding.kill()
    adding.wait()
    wait_for(lambda: not any(map(is_alive, workers)))
    assert not list(empty)
    assert empty.add("rw", segments, jobs=1).resumed_segments > 0
    assert_whole(empty)
    assert len(in_segments(empty, "*")) == 3 * SEGMENTS


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_cluster_gives_the_same_result_when_a_worker_is_killed(empty, segments, tmp_path):
    distributed = pytest.importorskip("distributed")
    dask, contact = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    shared = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        contact,
    ]
    worker = [*dask, "worker", *shared, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    commands = [[*dask, "scheduler", "--port", "0", *shared], worker, worker]
    cluster = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    try:
        address = json.loads(wait_for(lambda: contact.exists() and contact.read_text()))["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        cluster.append(adding := start_adding(empty, segments, "--scheduler", address))
        victim = psutil.Process(cluster[1].pid)
        wait_for(lambda: adding.poll() or any(file.path.endswith(".part") for file in victim.open_files()))
        victim.kill()
        assert adding.wait(120) == 0
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    assert_whole(empty)


def test_a_missing_extra_is_named(empty, data, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(LexgraphError, match=r"extra `cluster`"):
        empty.add("x", data / "english.conllu", scheduler="unused")


@pytest.mark.parametrize(("comment", "role"), [("", "ARG2@3.1"), ("# propbank_release = 3.4\n", "ARG2")])
def test_a_file_may_name_its_release(real_graph, tmp_path, comment, role):
    """`copy.01` ARG2 means something else in 3.1."""
    sentence = "1\tcopy\tcopy\tVERB\tVB\t_\t0\troot\t_\t_\tcopy.01\tV\n"
    sentence += "2\tit\tit\tPRON\tPRP\t_\t1\tobj\t_\t_\t_\tARG2\n\n"
    (tmp_path / "text").mkdir()
    (tmp_path / "text" / "a.conllu").write_text(comment + sentence * 2)
    (tmp_path / "text" / "notes.txt").write_text("To do: more.")
    corpora = Corpora(tmp_path, real_graph)
    assert corpora.add("mine", tmp_path / "text").unknown_files == (str(tmp_path / "text" / "notes.txt"),)
    assert [(used.role, used.count) for used in corpora.profile("copy.01").roles if used.count] == [(role, 2)]


def test_a_language_is_named_as_in_any_other_command(empty, data):
    empty.add("x", data / "english.conllu", language="ENG")
    assert {line.language for line in empty.concordance("buy.01")} == {"en"}
    with pytest.raises(LexgraphError, match="not a language code"):
        empty.add("y", data / "english.conllu", language="English")
