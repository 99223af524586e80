"""The sources' own triples, written by a second process while the build goes on to the alignment.

It reads the sources for itself, at the same time as the build, which is quicker than sending it the records.
It writes no file and ends when its input closes, so a killed build leaves nothing of it. `multiprocessing`
would run the caller's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO, cast

from lexgraph import ingest
from lexgraph.ingest.valence import VerbSentence, read_patterns
from lexgraph.model import Lexicon
from lexgraph.ontology.alternations import write_alternations
from lexgraph.ontology.entries import write_wordnets
from lexgraph.ontology.framenet import write_framenet, write_patterns
from lexgraph.ontology.provenance import write_findings
from lexgraph.ontology.rolesets import write_rolesets
from lexgraph.ontology.surveys import write_unmatched_members
from lexgraph.ontology.terms import Iris
from lexgraph.ontology.verbnet import write_verbnet
from lexgraph.ontology.writer import Parts
from lexgraph.sources import Archive
from lexgraph.store.loading import Loader, compressed
from lexgraph.store.parts import Part

# What the process has written: the parts, their instances, their words, and each archive's two digests:
# of what the build reads too, and of all that was read. Last come FrameNet's sentences, for thematic fit.
Written = tuple[list[Part], dict[str, Counter[str]], set[str], list[tuple[str, str]], list[VerbSentence]]


@contextmanager
def writing_sources(archives: Sequence[Archive], iris: Iris, loader: Loader) -> Iterator[Future[Written]]:
    """Nothing else may add to the loader until there is a result."""
    with (
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        ) as process,
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            yield thread.submit(_receive, process, pickle.dumps((archives, iris.base)), loader)
        finally:
            process.kill()


def _receive(process: "subprocess.Popen[bytes]", task: bytes, loader: Loader) -> Written:
    requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError), requests:
        requests.write(task)
        requests.flush()
        while True:
            match pickle.load(replies):
                case str(file), bytes(lines):
                    loader.append_compressed(file, lines)
                case Exception() as error:
                    raise error
                case written:
                    return cast(Written, written)
    raise OSError(f"the process that writes the sources' triples ended with status {process.wait()}")


def _write(archives: Sequence[Archive], base: str) -> Written:
    lexicon = Lexicon()
    for archive in archives:
        lexicon.add(ingest.read(archive))
    parts = Parts(lambda file, lines: _send((file, compressed(lines))), Iris(base))
    for write in (
        write_rolesets,
        write_verbnet,
        write_alternations,
        write_framenet,
        write_wordnets,
        write_unmatched_members,
    ):
        write(parts, lexicon)
    shared = [archive.digest() for archive in archives]
    sentences: list[VerbSentence] = []
    for archive in archives:
        if archive.source == "framenet":
            known = len(archive.findings)
            write_patterns(parts, read_patterns(archive, lexicon.frames, sentences))
            write_findings(parts, archive.findings[known:])
    parts.close()
    digests = [(both, archive.digest()) for both, archive in zip(shared, archives, strict=True)]
    return parts.closed, parts.instances, parts.words, digests, sentences


def _send(message: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))
    sys.stdout.buffer.flush()


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    gc.disable()  # the records come in millions, and make no cycles
    task = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_input, daemon=True).start()
    try:
        _send(_write(*task))
    except Exception as error:
        _send(error)
