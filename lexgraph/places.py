"""Where the graph, the sources, the user's work and the shipped data files are kept."""

import os
from pathlib import Path

PathLike = str | os.PathLike[str]

# Within the workspace.
REVIEWS_FILE = "reviews.sssom.tsv"
DRAFTS_FOLDER = "drafts"
LEXICONS_FOLDER = "lexicons"
PROPOSALS_FOLDER = "proposals"
TASKS_FOLDER = "annotation"


def graph_folder(given: PathLike | None = None) -> Path:
    return _folder(given, "graph")


def sources_folder(given: PathLike | None = None) -> Path:
    return _folder(given, "sources")


def workspace_folder(given: PathLike | None = None) -> Path:
    return _folder(given, "workspace")


def sample_graph_folder() -> Path:
    return _usual("sample-graph")


def receipts_folder() -> Path:
    """Where lexgraph notes which outputs it wrote."""
    return _usual("receipts")


def shipped(name: str) -> Path:
    """`queries` or `ontology`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / "shipped" / name if (package / "shipped").is_dir() else package.parent / name


def is_named(given: PathLike | None, name: str) -> bool:
    """Whether the user chose this folder, by an option or a variable."""
    return bool(_chosen(given, name))


def _chosen(given: PathLike | None, name: str) -> PathLike | None:
    return given or os.environ.get(f"LEXGRAPH_{name.upper()}")


def _folder(given: PathLike | None, name: str) -> Path:
    chosen = _chosen(given, name)
    return Path(chosen).expanduser() if chosen else _usual(name)


def _usual(name: str) -> Path:
    import platformdirs

    # Systems clear caches, and the workspace is the one thing that cannot be made again.
    root = platformdirs.user_data_path if name == "workspace" else platformdirs.user_cache_path
    return root("lexgraph", appauthor=False) / name
