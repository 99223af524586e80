"""What a build leaves out that its user may expect in it: an earlier build's options, and misplaced files."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from lexgraph.corpus.workspace import corpora_in
from lexgraph.curate import draft_file, review_file
from lexgraph.curate.workspace import unread_by_curation
from lexgraph.errors import GraphError
from lexgraph.listing import some
from lexgraph.store.builds import LastBuild

_UNREAD_NAMED = 50

_log = logging.getLogger("lexgraph")


def check_named_workspace(workspace: Path, last: LastBuild) -> None:
    """A mistyped name must not take the user's work out of the graph."""
    if workspace.is_dir():
        return
    if workspace.exists():
        raise GraphError(f"the workspace {workspace} is a file: give the folder that holds it")
    if last.has_edits:
        raise GraphError(
            f"the workspace {workspace} does not exist, and the last build had reviews, drafts or corpora: "
            "correct the name, or make the folder to build without them"
        )
    _log.warning(f"The workspace {workspace} does not exist, so there are no reviews, drafts or corpora.")


def check_readable(workspace: Path) -> None:
    """Refuse a bad file now, and not after a minute's work."""
    review_file.current(workspace)
    draft_file.load_all(workspace)
    corpora_in(workspace)


def report_dropped_options(last: LastBuild, options: Mapping[str, str]) -> None:
    """Both give each option as it is typed, under its name."""
    dropped = [typed for name, typed in last.options.items() if name not in options]
    if last.has_edits and last.options.get("workspace") not in (None, options["workspace"]):
        dropped.append(last.options["workspace"])
    if dropped:
        _log.warning(f"The last build had {' '.join(dropped)}, and this one does not.")


def report_unread(workspace: Path, own_folders: Sequence[Path]) -> None:
    """Name what the build passed over in the workspace. The graph and the sources may be kept there."""
    corpora = workspace / "corpora"
    paths = [path for path in unread_by_curation(workspace) if path != corpora or not path.is_dir()]
    read = {corpus.name for corpus in corpora_in(workspace)}
    paths += [path for path in sorted(corpora.glob("[!.]*")) if path.name not in read]
    own = {folder.resolve() for folder in own_folders}
    names = [
        path.relative_to(workspace).as_posix() + "/" * path.is_dir()
        for path in paths
        if path.resolve() not in own
    ]
    if names:
        # In a crowded folder, those that were meant to be read come first.
        names.sort(key=lambda name: not any(word in name.lower() for word in ("review", "draft", "corp")))
        _log.warning(
            f"Not read in the workspace {workspace}: {some(names, _UNREAD_NAMED)}. "
            "The graph takes in reviews.sssom.tsv, drafts/*.xml and what `lexgraph corpus add` has added."
        )
