"""A contributor's data is found, asked for by the right command, and fetched only as it is pinned."""

import threading
import zipfile
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import lexgraph.sources
from evaluation import data, fetch
from lexgraph.sources import PINS

UPSTREAM = {"top/LICENSE": b"free", "top/a/dev.txt": b"dev", "top/a/train.txt": b"train", "top/v.ttl": b"v"}
LISTING = f"{sha256(b'free').hexdigest()}  LICENSE\n{sha256(b'dev').hexdigest()}  a/dev.txt\n"


def serve(folder, members):
    with zipfile.ZipFile(folder / "one.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """A checkout with no data, whose one download is in this folder of a local server."""
    (folder := tmp_path / "served").mkdir()
    serve(folder, UPSTREAM)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        facts = {"title": "One", "licence": "CC0 1.0", "credit": "Its authors"}
        facts["address"] = f"http://127.0.0.1:{server.server_port}/one.zip"
        facts["files"] = {
            "corpora/dev.zip": {
                "members": ["LICENSE", "*dev.txt"],
                "sha256": sha256(LISTING.encode()).hexdigest(),
            },
            "vocab/one/v.ttl": {"member": "v.ttl", "sha256": sha256(b"v").hexdigest()},
        }
        monkeypatch.setattr(data, "DOWNLOADS", {"one": facts})
        for name in ("SHARED", "FETCHED", "SOURCES"):
            monkeypatch.setattr(data, name, tmp_path / name)
        monkeypatch.setattr(lexgraph.sources, "RETRIES", 0)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield folder
        server.shutdown()


def fetched():
    return {path.name for path in data.FETCHED.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_missing_data_names_the_command_that_gets_it():
    with pytest.raises(data.MissingDataError, match=r"`python -m evaluation\.fetch`"):
        data.file("corpora/dev.zip")
    with pytest.raises(data.MissingDataError, match="cannot be fetched"):
        data.gold("pado.csv")
    assert len(data.gold("pairs.tsv")) == 256


def test_the_sources_are_used_only_if_a_build_would_download_none():
    data.SOURCES.mkdir()
    *others, last = [pin.file for pin in PINS.values() if pin.file]
    for name in others:
        (data.SOURCES / name).touch()
    with pytest.raises(data.MissingDataError, match=f"{last}, which `lexgraph build` downloads"):
        data.sources()
    (data.SOURCES / last).touch()
    assert data.sources() == data.SOURCES


def test_the_pinned_parts_are_fetched_once(served, capsys):
    assert fetch.main([]) == 0
    assert "Its authors. Licence: CC0 1.0" in capsys.readouterr().out
    (served / "one.zip").unlink()
    assert fetch.main(["one"]) == 0
    with zipfile.ZipFile(data.file("corpora/dev.zip")) as archive:
        assert archive.namelist() == ["top/LICENSE", "top/a/dev.txt"]
    assert data.file("vocab/one/v.ttl").read_bytes() == b"v"
    assert fetched() == {"dev.zip", "v.ttl"}


@pytest.mark.parametrize(
    ("members", "refused", "cause"),
    [
        (UPSTREAM | {"top/a/dev.txt": b"changed"}, "dev.zip", "the hash of dev.zip"),
        (UPSTREAM | {"top/b/dev.txt": b"new"}, "dev.zip", "the hash of dev.zip"),
        (UPSTREAM | {"top/v.ttl": b"changed"}, "v.ttl", "the hash of v.ttl"),
        ({name: UPSTREAM[name] for name in list(UPSTREAM)[:-1]}, "v.ttl", "it has no v.ttl"),
    ],
)
def test_what_differs_from_its_pin_is_not_kept(served, capsys, members, refused, cause):
    serve(served, members)
    assert fetch.main([]) == 1
    assert cause in capsys.readouterr().err and refused not in fetched()


def test_a_download_that_fails_can_be_saved_by_hand(served, capsys):
    by_hand = (served / "one.zip").rename(served / "elsewhere")
    assert fetch.main([]) == 1
    assert "One: the server answered 404. Try again, or save http" in capsys.readouterr().err
    by_hand.rename(data.FETCHED / "archives/one.zip")
    assert (fetch.main([]), fetched()) == (0, {"dev.zip", "v.ttl"})
