"""Batches that are loaded apart and merged make the store that Oxigraph would have made."""

import pyoxigraph
import pytest
import rocksdict
import zstandard

from lexgraph.store import loading

NT = pyoxigraph.RdfFormat.N_TRIPLES


@pytest.fixture(scope="module")
def chunks(sample_graph):
    files = sorted((sample_graph.build.folder / "triples").iterdir())
    decompressor = zstandard.ZstdDecompressor()
    return [decompressor.stream_reader(file.read_bytes(), read_across_frames=True).read() for file in files]


@pytest.fixture(scope="module")
def plain(chunks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    store = pyoxigraph.Store(folder)
    store.load(b"".join(chunks), NT)
    store.flush()
    store.optimize()
    return set(store), megabytes(folder)


def megabytes(store):
    return sum(file.stat().st_size for file in store.glob("*.sst")) / 1e6


def load(folder, chunks):
    loader = loading.Loader(folder)
    for chunk in chunks:
        loader.append("part.nt.zst", chunk)
    with loader.merging():
        pass
    loader.stop()
    return folder / "store"


@pytest.fixture
def small_batches(monkeypatch, chunks):
    monkeypatch.setattr(loading, "BATCH_BYTES", sum(map(len, chunks)) // 8)
    monkeypatch.setattr(loading, "MAX_MERGED_FILES", 3)


def test_merged_batches_hold_the_same_triples_in_every_index(tmp_path, chunks, plain, small_batches):
    store, (triples, _) = pyoxigraph.Store.read_only(str(load(tmp_path, chunks))), plain
    assert set(store) == triples and len(store) == len(triples)
    by_predicate = (store.quads_for_pattern(None, one, None) for one in {quad.predicate for quad in triples})
    by_object = (store.quads_for_pattern(None, None, one) for one in {quad.object for quad in triples})
    for found in (by_predicate, by_object):
        assert {quad for quads in found for quad in quads} == triples
    assert {path.name for path in tmp_path.iterdir()} == {"store", "triples"}


def test_the_store_is_compressed_and_can_be_changed(tmp_path, chunks, plain, small_batches):
    folder, (triples, plain_size) = load(tmp_path, chunks), plain
    assert megabytes(folder) < 0.75 * plain_size
    store, gone = pyoxigraph.Store(folder), min(triples, key=str)
    store.remove(gone)
    store.optimize()
    assert set(store) == triples - {gone}


def test_a_merge_that_fails_is_an_error(tmp_path, chunks, small_batches, monkeypatch):
    monkeypatch.setattr(rocksdict.Rdict, "compact_range", lambda *arguments: None)
    with pytest.raises(OSError, match="could not be merged"):
        load(tmp_path, chunks)
