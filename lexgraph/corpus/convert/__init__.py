"""From what the annotation readers yield to tables of instances."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import pyarrow as pa

from lexgraph.annotations.formats import OnError
from lexgraph.corpus.convert import conllu, framenet, rollenwechsel, standoff
from lexgraph.corpus.inputs import Options, Source
from lexgraph.corpus.records import tables_of

_INSTANCES = {"conllu": conllu.instances, "standoff": standoff.instances, "framenet": framenet.instances}


def tables(sources: Iterable[Source], options: Options, on_error: OnError) -> Iterator[pa.Table]:
    for name, group in groupby(sources, lambda source: source.format):
        files = (source.file for source in group)
        if name == "rollenwechsel":
            yield from chain.from_iterable(rollenwechsel.tables(file, options, on_error) for file in files)
        else:
            yield from tables_of(chain.from_iterable(_INSTANCES[name](f, options, on_error) for f in files))
