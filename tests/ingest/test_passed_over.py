"""Whatever a reader passes over, it names."""

import shutil

import pytest

import lexgraph
from lexgraph import ingest
from lexgraph.errors import InputError
from lexgraph.sources import PINS, Archive


@pytest.fixture
def copy_of(tmp_path, sample_sources):
    return lambda source: shutil.copytree(sample_sources[source], tmp_path / source)


def found(source, path, code):
    return [finding for finding in ingest.read(Archive(source, path)).findings if finding.code == code]


@pytest.mark.parametrize("source", PINS)
def test_nothing_is_passed_over_in_the_sample(source, sample_sources):
    assert found(source, sample_sources[source], "file-unread") == []


def test_no_file_is_passed_over_in_the_pinned_releases(real_lexicon):
    assert [finding for finding in real_lexicon.findings if finding.code == "file-unread"] == []


@pytest.mark.parametrize("zipped", [False, True])
def test_frame_files_that_are_not_read_are_named(copy_of, zipped):
    path = copy_of("propbank")
    (path / "frames/new").mkdir()
    for name in ("frames/new/a.xml", "frames/new/b.xml", "frames/c.XML", "frames/d.xml.txt", "e.xml", "f.md"):
        (path / name).write_text("<frameset/>")
    if zipped:
        path = path.with_name(shutil.make_archive(path, "zip", path.parent, path.name).rpartition("/")[2])
    files = [finding.location.file for finding in found("propbank", path, "file-unread")]
    assert files == ["e.xml", "frames/c.XML", "frames/d.xml.txt", "frames/new/"]


def test_a_linked_folder_is_read_or_named_and_so_is_a_broken_link(copy_of, tmp_path):
    path = copy_of("propbank")
    (path / "frames").rename(tmp_path / "elsewhere")
    (path / "frames").symlink_to(tmp_path / "elsewhere")
    (path / "frames/gone.xml").symlink_to(tmp_path / "nothing")
    (path / "frames/more").symlink_to(copy_of("nombank") / "frames")
    lexicon = ingest.read(Archive("propbank", path))
    assert "pb:buy.01" in {roleset.key for roleset in lexicon.rolesets}
    files = [finding.location.file for finding in lexicon.findings if finding.code == "file-unread"]
    assert files == ["frames/gone.xml", "frames/more/"]


@pytest.mark.parametrize(
    ("source", "pattern", "parent", "stray"),
    [
        ("propbank", "buy.xml", "frameset", "Predicate"),
        ("propbank", "buy.xml", "predicate", "rolset"),
        ("propbank", "buy.xml", "rolelinks", "link"),
        ("verbnet", "get-*.xml", "MEMBERS", "member"),
        ("verbnet", "get-*.xml", "FRAMES", "MEMBER"),
        ("semlink", "VN-FN*", "roles", "rol"),
    ],
)
def test_an_element_that_is_not_read_is_named(copy_of, source, pattern, parent, stray):
    file = next((path := copy_of(source)).rglob(pattern))
    before, end, after = file.read_text("utf-8").partition(f"</{parent}>")
    file.write_text(f"{before}<{stray}/>{end}{after}", "utf-8")
    [finding] = [f for f in found(source, path, "element-misplaced") if f"<{stray}>" in f.message]
    assert finding.location == (file.relative_to(path).as_posix(), before.count("\n") + 1)


@pytest.mark.parametrize(
    "row", ["2207206-v\tfin:lemma\tostaa", " 02207206-v\tfin:lemma\tostaa", "02207206-v\tfin:Lemma\tostaa"]
)
def test_a_wordnets_verb_row_that_is_not_read_is_named(copy_of, row):
    file = (path := copy_of("omw")) / "fin/wn-data-fin.tab"
    lines = [*file.read_text("utf-8").splitlines(), f"# {row}", row]
    file.write_text("\n".join(lines), "utf-8")
    with pytest.raises(InputError, match=rf"fin\.tab:{len(lines)}: a row should be"):
        ingest.read(Archive("omw", path))


def test_an_indented_synset_is_not_taken_for_the_licence(copy_of):
    file = next((path := copy_of("wordnet")).rglob("data.verb"))
    whole = ingest.read(Archive("wordnet", path)).synsets
    file.write_text(file.read_text("utf-8").replace("\n0", "\n  0"), "utf-8")
    assert ingest.read(Archive("wordnet", path)).synsets == whole != []


def test_inflections_are_counted_in_one_finding(copy_of):
    file = next((path := copy_of("propbank")).rglob("buy.xml"))
    text = file.read_text("utf-8")
    file.write_text(
        text.replace("</example>", '<inflection tense="past"/><inflection/></example>', 1), "utf-8"
    )
    [finding] = [f for f in found("propbank", path, "example-part-unread") if "inflection" in f.message]
    assert "there are 2," in finding.message
    assert finding.location == ("frames/buy.xml", text.partition("</example>")[0].count("\n") + 1)


def test_a_verb_whose_synset_wordnet_lacks_is_named(copy_of, sample_sources, tmp_path):
    with ((path := copy_of("omw")) / "fin/wn-data-fin.tab").open("a", encoding="utf-8") as file:
        file.write("99999999-v\tfin:lemma\tkadota\n")
    graph = lexgraph.build(
        tmp_path / "graph", source={"wordnet": sample_sources["wordnet"], "omw": path}, only="wordnet,omw"
    )
    [finding] = graph.findings(code="synset-missing")
    assert finding.message.endswith("left out: kadota (99999999-v)")
