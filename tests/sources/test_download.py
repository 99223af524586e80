import hashlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import lexgraph
import lexgraph.sources
from lexgraph import ingest
from lexgraph.errors import SourceError
from lexgraph.sources import PINS, archives

SAMPLE = Path(lexgraph.__file__).with_name("sample")
FILE = PINS["verbnet"].file


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        fault = server.faults.pop(0) if server.faults else ""
        if fault == "silence":
            server.finished.wait()
            return
        if fault == "hang up":
            return
        body = b"<html>Please log in</html>" if fault == "page" else server.body
        self.send_response(503 if fault == "busy" else 200)
        if fault != "cut, with no length":
            self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:100] if fault.startswith("cut") else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Stands in for every source's host."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.body = Path(shutil.make_archive(tmp_path / "served", "zip", SAMPLE, "verbnet")).read_bytes()
    server.faults, server.requests, server.finished = [], 0, threading.Event()
    for name, pin in PINS.items():
        address = f"http://127.0.0.1:{server.server_port}/{name}.zip"
        monkeypatch.setitem(PINS, name, pin._replace(address=address, md5=""))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(lexgraph.sources, "PAUSE_SECONDS", 0)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "new/sources"


def files_in(folder):
    return [file.name for file in folder.iterdir() if file.suffix != ".lock"]


def test_a_missing_source_is_downloaded_once(server, folder, monkeypatch):
    monkeypatch.setitem(PINS, "verbnet", PINS["verbnet"]._replace(md5=hashlib.md5(server.body).hexdigest()))
    for _ in range(2):
        (archive,) = archives(folder, ["verbnet"], {})
    assert len(ingest.read(archive).classes) == 5
    assert (server.requests, files_in(folder)) == (1, [FILE])


@pytest.mark.parametrize("fault", ["busy", "hang up", "page", "cut", "cut, with no length"])
def test_a_passing_fault_is_retried(server, folder, fault):
    server.faults = [fault] * lexgraph.sources.RETRIES
    archives(folder, ["verbnet"], {})
    assert (folder / FILE).read_bytes() == server.body


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("busy", "answered 503"),
        ("hang up", "no connection"),
        ("page", "not a whole zip"),
        ("silence", "no answer"),
    ],
)
def test_a_lasting_fault_leaves_nothing_and_says_what_to_do(server, folder, monkeypatch, fault, cause):
    if fault == "silence":
        monkeypatch.setattr(lexgraph.sources, "TIMEOUT_SECONDS", 0.05)
    server.faults = [fault] * (1 + lexgraph.sources.RETRIES)
    with pytest.raises(SourceError, match=cause) as caught:
        archives(folder, None, {})
    message = str(caught.value)
    assert all(
        part in message for part in ["lexgraph demo", str(folder), *(pin.file for pin in PINS.values())]
    )
    assert "\n" not in message
    assert files_in(folder) == []


def test_the_checksum_applies_to_a_download_only(server, folder, monkeypatch):
    monkeypatch.setitem(PINS, "verbnet", PINS["verbnet"]._replace(md5="0" * 32))
    with pytest.raises(SourceError, match="MD5"):
        archives(folder, ["verbnet"], {})
    assert files_in(folder) == []
    (folder / FILE).write_bytes(server.body)
    assert archives(folder, ["verbnet"], {})[0].version == "3.4"


def test_what_a_killed_download_left_is_not_taken_for_the_source(server, folder):
    folder.mkdir(parents=True)
    (unfinished := folder / ".lexgraph-00000000-1-00000000.part").mkdir()
    (unfinished / "download").write_bytes(server.body[:100])
    archives(folder, ["verbnet"], {})
    assert (files_in(folder), (folder / FILE).read_bytes()) == ([FILE], server.body)


def test_builds_at_once_share_one_download(server, folder):
    with ThreadPoolExecutor(3) as pool:
        builds = list(pool.map(lambda _: ingest.read(archives(folder, ["verbnet"], {})[0]), range(3)))
    assert ([len(lexicon.classes) for lexicon in builds], server.requests) == ([5, 5, 5], 1)


def test_nothing_is_written_when_nothing_is_missing(server, folder):
    shutil.copytree(SAMPLE / "verbnet", folder / FILE.removesuffix(".zip"))
    found = archives(folder, ["semlink", "verbnet"], {"semlink": SAMPLE / "semlink"})
    assert [(archive.source, archive.version) for archive in found] == [("verbnet", "3.4"), ("semlink", "")]
    assert (server.requests, len(list(folder.iterdir()))) == (0, 1)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SourceError, match="cannot be written to"):
        archives(tmp_path / "file/sources", ["verbnet"], {})


@pytest.mark.parametrize(
    ("only", "own", "cause"),
    [
        (["verbnets"], {}, "no source 'verbnets'; the sources are propbank, verbnet"),
        ([], {}, "no source is named"),
        (None, {"verbnet": Path("nowhere")}, "nowhere does not exist"),
    ],
)
def test_a_mistake_is_reported_before_any_download(server, folder, only, own, cause):
    with pytest.raises(SourceError, match=cause):
        archives(folder, only, own)
    assert server.requests == 0
