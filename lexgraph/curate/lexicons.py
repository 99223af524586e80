"""The lexicons of other languages that a user has added. They are in the graph as soon as they are saved."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from pyoxigraph import NamedNode

from lexgraph import places
from lexgraph.archives import File, files_in
from lexgraph.curate import lexicon_file, saving
from lexgraph.curate.lexicon_file import Description, checked_language, checked_name
from lexgraph.errors import InputError, LexgraphError, warn
from lexgraph.graph import GraphReader
from lexgraph.graph.links import Source
from lexgraph.listing import some
from lexgraph.ontology.terms import LG
from lexgraph.places import PathLike
from lexgraph.precedence import ORIGINS
from lexgraph.tabular import Cells, Tabular

_EXPECTED_BESIDE = (".dtd", ".md")  # files that a lexicon comes with, and that need no mention


class AddedLexicon(NamedTuple):
    name: str
    language: str
    title: str
    version: str
    licence: str
    rolesets: int
    # Of the rolesets, how many have a translation into English, by the origin of the most trusted.
    reviewed: int
    stated: int
    inferred: int


class Lexicons(Tabular):
    def __init__(self, graph: GraphReader) -> None:
        self._graph, self.workspace = graph, places.workspace_folder(graph.workspace)

    def __iter__(self) -> Iterator[AddedLexicon]:
        return (self[name] for name in sorted(self._graph.connection.lexicons))

    def __len__(self) -> int:
        return len(self._graph.connection.lexicons)

    def cells(self) -> Cells:
        return AddedLexicon._fields, self

    def __getitem__(self, name: str) -> AddedLexicon:
        connection, name = self._graph.connection, name.strip().lower()
        if name not in connection.lexicons:
            raise self._unknown(name)
        source = Source.of(connection, f"source:{name}")
        best: dict[str, int] = {}
        rolesets = f"?s {LG.source} <{source.iri}> ; {LG.translation} ?o"
        link = f"?k {LG.subject} ?s ; {LG.object} ?o ; {LG.relation} {LG.translation} ; {LG.origin} ?origin"
        for roleset, origin in connection.select(f"SELECT ?s ?origin WHERE {{ {rolesets} . {link} }}"):
            trust = ORIGINS.index(origin.removeprefix(LG.iri))
            best[roleset] = min(trust, best.get(roleset, trust))
        counts = Counter(ORIGINS[trust] for trust in best.values())
        start = connection.iris.iri(f"{name}:")
        rolesets_held = sum(
            iri.startswith(start) for iri in connection.subjects(LG.source, NamedNode(source.iri))
        )
        facts = name, connection.lexicons[name], source.title, source.version, source.licence, rolesets_held
        return AddedLexicon(*facts, counts["reviewed"], counts["stated"], counts["inferred"])

    def add(
        self,
        name: str,
        path: PathLike,
        *,
        language: str,
        version: str | None = None,
        licence: str | None = None,
        title: str = "",
        credit: str = "",
        replace: bool = False,
        skip_bad_files: bool = False,
    ) -> AddedLexicon:
        """Copy frame files or tables into the workspace. `path` is a file, a folder or a zip."""
        from lexgraph.ingest import added

        self._graph.build  # noqa: B018, as an endpoint cannot take it in
        given = {"title": title, "version": version or "", "licence": licence or "", "credit": credit}
        texts = {field: saving.one_line(text, f"the {field}") for field, text in given.items()}
        description = Description(
            checked_name(name), checked_language(language), skip_bad_files=skip_bad_files
        )
        description = description._replace(**{field: text for field, text in texts.items() if text})  # type: ignore[arg-type]
        stored, origin = lexicon_file.path_of(self.workspace, description.name), Path(path).expanduser()
        files = _lexicons_files(origin)
        try:
            rolesets = added.read(*description[:2], files, skip_bad_files).rolesets
        except InputError as error:
            where = origin if len(files) == 1 and origin.name == error.file else f"{origin}/{error.file}"
            raise InputError(str(where), error.line, error.cause) from error
        if not rolesets:
            raise InputError(str(origin), 0, "holds no roleset")
        self._store(stored, lexicon_file.packed(description, files), replace)
        return self[description.name]

    def _store(self, path: Path, packed: bytes, replace: bool) -> None:
        """If it is interrupted, the file is put back: or else the next command would start the work anew."""
        with saving.changing(self.workspace):
            if (earlier := saving.read(path).data if path.exists() else None) is not None:
                _check_is_ours(path)
                was_killed = earlier == packed and path.stem not in self._graph.connection.lexicons
                if not (replace or was_killed):
                    raise LexgraphError(
                        f"there is a lexicon {path.stem} already: give --replace, or another name"
                    )
            saving.write(path, packed)
        try:
            self._refresh(f"the lexicon {path.stem} is saved")
        except saving.GraphBehindError:
            raise
        except BaseException:
            with saving.changing(self.workspace):
                if earlier is None:
                    path.unlink(missing_ok=True)
                else:
                    saving.write(path, earlier)
            raise

    def remove(self, name: str) -> None:
        """Reviews of its links are kept, and apply again if it comes back."""
        paths = {path.stem: path for path in lexicon_file.paths_in(self.workspace)}
        if not (path := paths.get(name) or paths.get(name.strip().lower())):
            raise self._unknown(name)
        with saving.changing(self.workspace):
            _check_is_ours(path)
            path.unlink()
        self._refresh(f"the lexicon {path.stem} is removed")

    def _refresh(self, done: str) -> None:
        try:
            self._graph.refresh()
        except LexgraphError as error:
            raise saving.GraphBehindError(None, done, error) from error

    def _unknown(self, name: str) -> LexgraphError:
        known = some([path.stem for path in lexicon_file.paths_in(self.workspace)])
        advice = (
            f"the workspace has {known}"
            if known
            else "add one with `lexgraph lexicon add NAME PATH --language L`"
        )
        return LexgraphError(f"no lexicon is called {name[:80]!r}; {advice}")


def _check_is_ours(path: Path) -> None:
    if not lexicon_file.is_stored_lexicon(path):
        raise LexgraphError(f"lexgraph did not write {path}, and leaves it alone: move it out of that folder")


def _lexicons_files(path: Path) -> list[File]:
    """Its frame files or its tables, named from the folder that holds them all. The others are reported."""
    from lexgraph.ingest import added

    unread: list[str] = []
    found = files_in(path, unread)
    unread = [name for name in unread if not name.endswith("(hidden)")]
    suffixes = (*added.FRAME_SUFFIXES, *added.TABLE_SUFFIXES)
    likely = [file for file in found if file.name.lower().removesuffix(".gz").endswith(suffixes)]
    top = path if path.is_dir() or any(file.member for file in likely) else path.parent
    names = [PurePath(os.path.relpath(file.name, top)).as_posix().removesuffix(".gz") for file in likely]
    by_kind: dict[str, list[File]] = {kind: [] for kind in ("frames", "framesets", "roles", "")}
    for file in lexicon_file.read_all(path, likely, names):
        by_kind[added.kind_of_file(file)].append(file)
    frames, framesets, roles, others = by_kind.values()
    if frames and (framesets or roles):
        cause = (
            f"holds both frame files and a table, {(framesets + roles)[0].name}: give the folder of one kind"
        )
        raise InputError(str(path), 0, cause)
    if not frames and not (framesets and roles):
        tables = "a table of framesets (base, number, description) and one of roles (base, number, argnum)"
        raise InputError(str(path), 0, f"holds neither frame files (*.xml) nor both {tables}")
    unread += [file.name for file in others]
    unread += [f.name for f in set(found) - set(likely) if not f.name.lower().endswith(_EXPECTED_BESIDE)]
    if unread:
        warn(f"Not read, as they are neither frame files nor a lexicon's tables: {some(sorted(unread), 10)}.")
    return frames or framesets + roles
