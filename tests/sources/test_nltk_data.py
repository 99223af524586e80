import shutil
from pathlib import Path

import pytest

import lexgraph
from lexgraph import ingest
from lexgraph.errors import InputError, SourceError
from lexgraph.sources import Archive, archives

SAMPLE = Path(lexgraph.__file__).with_name("sample")
PACKAGES = {"propbank": "propbank", "verbnet": "verbnet3", "framenet": "framenet_v17", "wordnet": "wordnet"}


@pytest.fixture
def nltk_data(tmp_path):
    corpora = tmp_path / "nltk_data/corpora"
    for source, package in PACKAGES.items():
        shutil.copytree(SAMPLE / source, corpora / package)
    (corpora / "verbnet").mkdir()
    (corpora / "verbnet/old-1.xml").write_text('<VNCLASS ID="old-1"/>')
    return corpora.parent


def zip_each_package(folder):
    for package in list((folder / "corpora").iterdir()):
        shutil.make_archive(package, "zip", package.parent, package.name)
        shutil.rmtree(package)
    return folder


def zip_whole(folder):
    return Path(shutil.make_archive(folder, "zip", folder.parent, folder.name))


@pytest.fixture(
    params=[
        Path,
        lambda top: top / "corpora",
        zip_each_package,
        zip_whole,
        lambda top: zip_whole(top / "corpora"),
    ],
    ids=["top", "corpora", "zipped packages", "zipped top", "zipped corpora"],
)
def layout(request, nltk_data):
    return request.param(nltk_data)


def test_the_build_uses_what_is_there_and_adds_nothing(layout, tmp_path, capsys):
    before = sorted(tmp_path.rglob("*"))
    lexicons = {archive.source: ingest.read(archive) for archive in archives(layout, None, {})}
    assert lexicons.pop("curated").roleset_labels  # it ships with lexgraph
    assert lexicons == {source: ingest.read(Archive(source, SAMPLE / source)) for source in PACKAGES}
    assert sorted(tmp_path.rglob("*")) == before
    assert "without semlink, finnish, omw, nombank, propbank-history" in capsys.readouterr().err


def test_one_source_can_come_from_nltk(layout, tmp_path):
    (archive,) = archives(tmp_path / "sources", ["verbnet"], {"verbnet": layout})
    assert len(ingest.read(archive).classes) == 5


def test_a_source_that_is_asked_for_must_be_there(nltk_data):
    with pytest.raises(SourceError, match=r"has no nombank; run `python -m nltk.downloader nombank.1.0`"):
        archives(nltk_data, ["propbank", "nombank"], {})
    with pytest.raises(SourceError, match="has no semlink"):
        archives(nltk_data, ["semlink"], {"semlink": nltk_data})


def test_an_empty_nltk_data_is_an_error_and_stays_empty(tmp_path):
    (tmp_path / "nltk_data").mkdir()
    with pytest.raises(SourceError, match="has no propbank"):
        archives(tmp_path / "nltk_data", None, {})
    assert not any((tmp_path / "nltk_data").iterdir())


def test_zipped_packages_in_a_zip_are_not_called_missing(nltk_data):
    with pytest.raises(InputError, match="unpack the outer one"):
        archives(zip_whole(zip_each_package(nltk_data)), None, {})
