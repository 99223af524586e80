"""Keeping a graph in step with its workspace. Every command and request asks, so the asking is cheap."""

import os
import time
from contextlib import suppress
from pathlib import Path

from lexgraph import places
from lexgraph.errors import GraphError, warn
from lexgraph.store.builds import (
    Build,
    Held,
    built_workspace,
    drop_generations,
    edits_folder,
    hold_current,
    successor,
    turn,
    write_manifest,
)

# Some file systems keep times only this finely, so a second change to a newer file might not show.
SETTLING_S = 2.0
_FEW_BYTES = 2**18  # of a workspace's files, which take a few seconds at most to take in

# A file's size and the times of its last changes. The second moves on even if a program restores the first.
_Status = list[int]


def workspace_of(build: Build, given: places.PathLike | None) -> Path:
    """The one that the user names, or else the one that the graph was built with."""
    built = None if places.is_named(given, "workspace") else built_workspace(build.folder)
    return built or places.workspace_folder(given)


def in_step(build: Build, given: places.PathLike | None, corpora: bool = True) -> Build:
    """The build with the workspace's files as they are now: a new generation, if any has changed."""
    workspace, files = _followed(build, given, corpora)
    edits = edits_folder(build.folder, workspace, corpora)
    held = build.generation
    if not (held and held.folder.parent == edits and held.is_current()):
        held = hold_current(edits)
    if held and not files and not workspace.is_dir():
        # As when the graph was copied to another machine, or a disk is not mounted.
        if held is not build.generation:
            warn(
                f"The workspace {workspace} is missing, so the graph has it as it last was. "
                "To start afresh, make an empty folder of that name."
            )
        return build.in_generation(held)
    if not files:
        with suppress(OSError):
            drop_generations(edits)
        return build.in_generation(None)
    if held and not _changed(workspace, files, held):
        return build.in_generation(held)
    del held
    try:
        with turn(edits):
            _drop_abandoned(build.folder)
            return build.in_generation(_next_generation(build, workspace, edits, corpora))
    except OSError as error:
        raise GraphError(
            f"the graph in {build.folder.parent} cannot take in the changes in {workspace}, as it cannot be "
            f"written ({error.strerror or error}). Make that possible, or build a graph of "
            "your own with `lexgraph build --graph FOLDER`"
        ) from error


class Watch:
    """Notes all that `in_step` reads, and tells several times as fast as it that nothing has changed."""

    def __init__(self, build: Build, given: places.PathLike | None) -> None:
        self._workspaces = {*filter(None, (workspace_of(build, given), built_workspace(build.folder)))}
        edits = (edits_folder(build.folder, workspace) for workspace in self._workspaces)
        marks = (folder / "current" for folder in (build.folder.parent, *edits))
        self._paths = [str(path) for path in (*marks, build.folder / ".workspace", *self._workspaces)]
        self._seen = self._statuses()
        self._is_settled = all(_is_settled(status) for _, status in self._seen if status)

    def is_unchanged(self) -> bool:
        return self._is_settled and self._statuses() == self._seen

    def _statuses(self) -> list[tuple[str, _Status]]:
        statuses = [(path, _status(path)) for path in self._paths]
        return statuses + [each for one in self._workspaces if _listed(one) for each in _files(one).items()]


def as_it_last_was(build: Build, given: places.PathLike | None, corpora: bool = True) -> Build:
    return build.in_generation(hold_current(edits_folder(build.folder, _followed(build, given)[0], corpora)))


def passed_over(workspace: Path) -> list[str]:
    """What looks like the user's reviews or drafts, under a name or in a place where they are not read."""
    drafts = workspace / places.DRAFTS_FOLDER
    with suppress(OSError, GraphError):  # `in_step` reports what cannot be read
        others = (name for name in _listed(drafts) if not name.lower().endswith(".xml"))
        found = [f"{drafts.name}/{name}/" for name in others if any((drafts / name).glob("*.xml"))]
        if not (workspace / places.REVIEWS_FILE).exists():
            found += [name for name in _listed(workspace) if name.lower().startswith("reviews.")]
        return sorted(found)
    return []


def _followed(
    build: Build, given: places.PathLike | None, corpora: bool = True
) -> tuple[Path, dict[str, _Status]]:
    """`build --workspace` outranks the variable for as long as the variable's workspace is empty."""
    workspace = workspace_of(build, given)
    files = _files(workspace, corpora)
    # One whose last draft was deleted still has its folders, and must not gain another workspace's edits.
    is_unused = not (files or given or _listed(workspace))
    if is_unused and (built := built_workspace(build.folder)) and built != workspace:
        return built, _files(built, corpora)
    return workspace, files


def _files(workspace: Path, corpora: bool = True) -> dict[str, _Status]:
    """Those that the graph rests on, by their paths within the workspace."""
    drafts = (name for name in _listed(workspace / places.DRAFTS_FOLDER) if name.lower().endswith(".xml"))
    names = [places.REVIEWS_FILE, *(f"{places.DRAFTS_FOLDER}/{name}" for name in drafts)]
    lexicons = (name for name in _listed(workspace / places.LEXICONS_FOLDER) if name.endswith(".zip"))
    names += [f"{places.LEXICONS_FOLDER}/{name}" for name in lexicons]
    names += [f"corpora/{name}/corpus.json" for name in _listed(workspace / "corpora") if corpora]
    return {name: status for name in names if (status := _status(f"{workspace}/{name}"))}


def _listed(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if not name.startswith(".")]  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise GraphError(f"{folder} cannot be read ({error.strerror})") from error


def _status(path: str) -> _Status:
    """Empty if there is no such file. One that cannot be read counts, so that its reader reports it."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        return [-1, 0, 0] if os.path.lexists(path) or isinstance(error, PermissionError) else []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _changed(workspace: Path, files: dict[str, _Status], generation: Held | None) -> set[str]:
    """The files that are new, gone or different. One that was only touched is noted as it is now."""
    known = generation.manifest["files"] if generation else {}
    changed = known.keys() ^ files.keys()
    for name in files.keys() - changed:
        if known[name][0] != files[name]:
            if (now := _entry(workspace / name, files[name]))[1] == known[name][1]:
                known[name] = now
            else:
                changed.add(name)
    return changed


def _is_settled(status: _Status) -> bool:
    return max(status[1:]) < time.time_ns() - SETTLING_S * 1e9


def _entry(path: Path, status: _Status) -> tuple[_Status, str]:
    """The status, if the file is old enough for it to show the next change, and a digest of the content."""
    from hashlib import file_digest

    is_settled = _is_settled(status)
    try:
        with path.open("rb") as file:
            return status if is_settled else [], file_digest(file, "sha256").hexdigest()[:32]
    except OSError as error:
        return [], f"error {error.errno}"


def _next_generation(build: Build, workspace: Path, edits: Path, corpora: bool) -> Held | None:
    from lexgraph.pipeline.generation import write_generation

    # Another process may have made it while this one waited.
    last, files = hold_current(edits), _files(workspace, corpora)
    if changed := _changed(workspace, files, last):
        known = last.manifest["files"] if last else {}
        entries = {
            n: _entry(workspace / n, status) if n in changed else known[n] for n, status in files.items()
        }
        if _is_quicker_afresh(workspace, files, changed):
            last, changed = None, set(files)
        with successor(edits) as folder:
            facts = write_generation(folder, build.in_generation(last), workspace, changed)
            # What changed while it was being read must be read again.
            entries |= {n: ([], "") for n in changed if _status(f"{workspace}/{n}") != files.get(n, [])}
            write_manifest(folder, workspace=str(workspace.resolve()), files=entries, **facts)
    return hold_current(edits)


def _is_quicker_afresh(workspace: Path, files: dict[str, _Status], changed: set[str]) -> bool:
    """Taking a lexicon out of a generation takes as long as putting it in. A few files are soon reread."""
    if not any(name.startswith(places.LEXICONS_FOLDER) for name in changed - files.keys()):
        return False
    of_corpora = (_status(str(path)) for path in workspace.glob("corpora/*/**/*"))
    return sum(status[0] for status in (*files.values(), *of_corpora) if status) <= _FEW_BYTES


def _drop_abandoned(build_folder: Path) -> None:
    """The generations of workspaces that are gone, unless it is the build's own."""
    for edits in (build_folder / ".edits").iterdir():
        with suppress(OSError, GraphError):
            workspace = (held := hold_current(edits)) and Path(held.manifest["workspace"])
            del held
            if workspace and not workspace.exists() and workspace != built_workspace(build_folder):
                drop_generations(edits)
