"""The two ways in. What each needs is imported when it is called, so that a look-up starts fast."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from lexgraph import places
from lexgraph.graph import Graph
from lexgraph.ontology.iris import DEFAULT_BASE, Iris
from lexgraph.places import PathLike
from lexgraph.sparql.connection import Embedded


def open(path: PathLike | None = None, *, workspace: PathLike | None = None) -> Graph:
    """Open a built graph's folder, or the URL of a SPARQL endpoint that it was published to."""
    if isinstance(path, str) and path.startswith(("http://", "https://")):
        from lexgraph.sparql.remote import Remote

        return Graph(Remote(path), workspace)
    return Graph(Embedded(places.graph_folder(path)), workspace)


def build(
    graph: PathLike | None = None,
    *,
    sources: PathLike | None = None,
    workspace: PathLike | None = None,
    only: Iterable[str] | str | None = None,
    source: Mapping[str, PathLike] | None = None,
    base: str = DEFAULT_BASE,
    skip_bad_files: bool = False,
    force: bool = False,
    progress: Callable[[str], None] = lambda step: None,
) -> Graph:
    """Build the graph and open it. `source` maps a source's name to your own copy of it."""
    from lexgraph.pipeline import build_graph
    from lexgraph.sources.locate import archives
    from lexgraph.store import check_folder

    iris, folder = Iris(base), places.graph_folder(graph)
    if not force:
        check_folder(folder)
    own = {name: Path(path).expanduser() for name, path in (source or {}).items()}
    names = [name.strip() for name in only.split(",")] if isinstance(only, str) else only
    found = archives(places.sources_folder(sources), names, own, skip_bad_files)
    build_graph(folder, found, places.workspace_folder(workspace), iris, progress, force)
    return open(folder, workspace=workspace)
