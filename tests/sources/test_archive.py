import random
import shutil
import struct
import zipfile
from pathlib import Path

import pytest

import lexgraph
from lexgraph import ingest
from lexgraph.archives import File, FileSet
from lexgraph.errors import InputError
from lexgraph.ingest import xml
from lexgraph.model import Lexicon
from lexgraph.sources import PINS, Archive, Repair

SAMPLE = Path(lexgraph.__file__).with_name("sample")


def zipped(tmp_path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(tmp_path / "copy.zip", "w", method) as target:
        for name, text in files.items():
            target.writestr(name, text)
    return tmp_path / "copy.zip"


def unzipped(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture(params=[zipped, unzipped])
def archive_of(request, tmp_path):
    return lambda files, **options: Archive("propbank", request.param(tmp_path, files), **options)


@pytest.mark.parametrize("source", PINS)
def test_a_folder_and_its_zip_give_the_same_records_and_digest(source, tmp_path):
    folder = Archive(source, SAMPLE / source)
    packed = Archive(source, Path(shutil.make_archive(tmp_path / "copy", "zip", SAMPLE, source)))
    assert ingest.read(folder) == ingest.read(packed) != Lexicon()
    assert folder.digest() == packed.digest()


@pytest.mark.parametrize("source", PINS)
def test_a_copy_saved_on_windows_gives_the_same_records(source, tmp_path):
    copy = shutil.copytree(SAMPLE / source, tmp_path / source)
    for file in filter(Path.is_file, copy.rglob("*")):
        file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert ingest.read(Archive(source, copy)) == ingest.read(Archive(source, SAMPLE / source))


@pytest.mark.parametrize("source", PINS)
def test_the_wrong_source_is_refused(source):
    wrong = SAMPLE / ("verbnet" if source != "verbnet" else "propbank")
    with pytest.raises(InputError, match=r"not a (copy of|verbnet file|frame file)"):
        ingest.read(Archive(source, wrong))


def test_backups_and_hidden_files_are_passed_over(archive_of):
    names = ["frames/a.xml", "frames/a.xml~", "frames/._a.xml", "old/frames/a.xml", ".git/frames/a.xml"]
    assert archive_of(dict.fromkeys(names, "")).names("frames/*.xml") == ["frames/a.xml"]


def test_two_copies_are_not_merged(archive_of):
    with pytest.raises(InputError, match="both new and old could be propbank"):
        archive_of({"old/frames/a.xml": "", "new/frames/a.xml": ""}).files("frames/*.xml")


def test_a_repair_applies_to_its_own_file_and_is_reported(archive_of):
    archive = archive_of(
        {"end.xml": "\n<a></b>", "rend.xml": "</b>"}, repairs=[Repair("end.xml", "</b>", "</a>")]
    )
    assert [file.data for file in archive.files("*.xml")] == [b"\n<a></a>", b"</b>"]
    assert [(found.code, found.location) for found in archive.findings] == [("file-repaired", ("end.xml", 2))]


@pytest.mark.parametrize("limit", ["archives.MAX_FILE_BYTES", "sources.MAX_SOURCE_BYTES"])
def test_too_much_data_is_refused(archive_of, monkeypatch, limit):
    monkeypatch.setattr(f"lexgraph.{limit}", 2**20)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        list(archive_of({"a.xml": " " * (2**20 + 1)}).files("*.xml"))


def test_a_zip_that_understates_a_size_is_refused(tmp_path):
    path = zipped(tmp_path, {"a.xml": " " * 2**20})
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 2**20), struct.pack("<I", 10)))
    with pytest.raises(InputError, match=r"a\.xml: cannot be read"):
        Archive("propbank", path).read("a.xml")


def test_a_compression_that_cannot_be_bounded_is_refused(tmp_path):
    with pytest.raises(InputError, match="unpack the archive first"):
        Archive("propbank", zipped(tmp_path, {"a.xml": "<a/>"}, zipfile.ZIP_BZIP2)).read("a.xml")


def test_a_truncated_zip_is_refused(tmp_path):
    path = zipped(tmp_path, {"a.xml": "<a/>"})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="not a whole zip"):
        Archive("propbank", path)


@pytest.mark.parametrize("name", ["../a.xml", "/a.xml", "frames/../../a.xml", "..\\a.xml"])
def test_a_path_that_climbs_out_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="leads out of the archive"):
        Archive("propbank", zipped(tmp_path, {name: "<a/>"}))


def test_text_in_another_encoding_is_named_with_its_line(tmp_path):
    (tmp_path / "a.tab").write_bytes("ostaa\nmyydä".encode("latin-1"))
    with pytest.raises(InputError, match=r"a\.tab:2: not UTF-8"):
        list(Archive("omw", tmp_path).texts("*.tab"))


ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
OVERSIZED = {
    "entities": f"<!DOCTYPE a [{ENTITIES}]><a>&e9;</a>",
    "nesting": "<a>" * 300 + "</a>" * 300,
    "text": f"<a>{'x' * 10_000_001}</a>",
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_xml_past_the_parsers_limits_gets_one_plain_line(kind):
    with pytest.raises(InputError, match=r"^a\.xml:1: ill-formed XML: .*$") as caught:
        xml.parse(File("a.xml", OVERSIZED[kind].encode()))
    assert "XML_PARSE" not in caught.value.cause
    assert "xmlCtxt" not in caught.value.cause


def test_xml_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    text = f'<!DOCTYPE a [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><a>&other;</a>'
    with pytest.raises(InputError, match="other"):
        xml.parse(File("a.xml", text.encode()))


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("size", [0, 1, 2**13, 2**13 + 1, 2**20])
def test_a_member_is_read_as_it_was_written(tmp_path, method, size):
    contents = {"random": random.Random(size).randbytes(size), "repetitive": b"a" * size}
    files = FileSet(zipped(tmp_path, {name: data + b"<end>" for name, data in contents.items()}, method))
    for name, data in contents.items():
        assert files.read(name) == files.read(name, until=b"<absent>") == data + b"<end>"
        assert files.read(name, until=b"<end>") == data


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_no_damaged_byte_changes_what_is_read(tmp_path, method):
    text = b"<frameset>" + b"<note>buy</note>" * 9
    path = zipped(tmp_path, {"a.xml": text}, method)
    whole, refused = path.read_bytes(), 0
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:
            files = FileSet(path)
            assert all(files.read(name) == text for name in files.glob("*"))
        except InputError:
            refused += 1
    assert refused > len(whole) / 3
