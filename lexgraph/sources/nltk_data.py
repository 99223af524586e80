"""The sources in an nltk_data folder, which belongs to NLTK: lexgraph reads it and adds nothing."""

from pathlib import Path

from lexgraph.archives import FileSet
from lexgraph.errors import InputError
from lexgraph.sources.pins import PINS


def packages(path: Path) -> dict[str, Path] | None:
    """Each source's best package, or None if the path is not nltk_data, its `corpora`, or a zip of either."""
    named = path.resolve().name.removesuffix(".zip")
    corpora = path if named == "corpora" else path / "corpora"
    present = _in_zip(path, corpora) if path.is_file() else _in_folder(corpora)
    found = {
        name: next(present[package] for package in pin.nltk if package in present)
        for name, pin in PINS.items()
        if present.keys() & pin.nltk
    }
    return found if found or named == "nltk_data" else None


def _in_folder(corpora: Path) -> dict[str, Path]:
    """NLTK keeps a package's zip beside its folder, and itself prefers the folder."""
    zips = {entry.stem: entry for entry in corpora.glob("*.zip")}
    return zips | {entry.name: entry for entry in corpora.glob("*") if entry.is_dir()}


def _in_zip(path: Path, corpora: Path) -> dict[str, Path]:
    tree = FileSet(corpora)
    folders = {name.partition("/")[0] for name in tree.glob("*/*") + tree.glob("*/*/*")}
    zipped = {name.removesuffix(".zip") for name in tree.glob("*.zip")} - folders
    if nested := sorted(zipped & {package for pin in PINS.values() for package in pin.nltk}):
        raise InputError(str(path), 0, f"holds {nested[0]}.zip, a zip within a zip; unpack the outer one")
    return {folder: corpora / folder for folder in folders}
