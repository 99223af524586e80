"""Finding each source: the user's own copy, the sources folder, an nltk_data folder, or a download."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from lexgraph.errors import SourceError
from lexgraph.sources import nltk_data
from lexgraph.sources.archive import Archive
from lexgraph.sources.pins import PINS, Pin


def archives(
    folder: Path, only: Iterable[str] | None, own: Mapping[str, Path], skip_bad_files: bool = False
) -> list[Archive]:
    """The sources to build from, in build order. `only` limits them, and `own` gives the user's copies.

    What `folder` lacks is downloaded into it. If it is NLTK's, what it lacks is left out instead.
    """
    wanted = set(PINS if only is None else only)
    if unknown := sorted((wanted | set(own)) - set(PINS)):
        raise SourceError(f"there is no source {unknown[0]!r}; the sources are {', '.join(PINS)}")
    if not wanted:
        raise SourceError(f"no source is named; the sources are {', '.join(PINS)}")
    if outside := sorted(set(own) - wanted):
        raise SourceError(
            f"--source gives {outside[0]}, which --only leaves out; add it to --only, or drop it"
        )
    pins = [pin for pin in PINS.values() if pin.name in wanted]
    copies = {name: _own_copy(name, path.expanduser()) for name, path in own.items()}
    if missing := [pin for pin in pins if pin.name not in copies and not _pinned(folder, pin)]:
        copies |= _supply(folder, missing, asked_for=only is not None)
    return [
        Archive(pin.name, path, "" if pin.name in copies else pin.version, pin.repairs, skip_bad_files)
        for pin in pins
        if (path := copies.get(pin.name) or _pinned(folder, pin))
    ]


def _pinned(folder: Path, pin: Pin) -> Path | None:
    """The pinned zip, or the folder that it was unpacked into."""
    if not pin.file:
        return Path(__file__).parents[1] / "data" / pin.name
    zipped = folder / pin.file
    return next((path for path in (zipped, zipped.with_suffix("")) if path.exists()), None)


def _own_copy(name: str, path: Path) -> Path:
    if not path.exists():
        raise SourceError(f"{path} does not exist; give {name} as a folder or a zip")
    packages = nltk_data.packages(path)
    if packages is not None and name not in packages:
        raise SourceError(f"{path} is NLTK's data, and has no {name}; {_how_to_add(PINS[name])}")
    return packages[name] if packages else path


def _supply(folder: Path, missing: list[Pin], asked_for: bool) -> dict[str, Path]:
    """NLTK's copies of the missing sources. Any other folder gets the pinned ones, so there are no copies."""
    packages = nltk_data.packages(folder)
    if packages is None:
        from lexgraph.sources.download import download  # pooch is slow to import, and seldom needed

        download(missing, folder)
        return {}
    lacking = [pin for pin in missing if pin.name not in packages]
    if lacking and (asked_for or len(lacking) == sum(bool(pin.file) for pin in PINS.values())):
        raise SourceError(f"{folder} is NLTK's data, and has no {lacking[0].name}; {_how_to_add(lacking[0])}")
    if lacking:
        names = ", ".join(pin.name for pin in lacking)
        print(
            f"Building without {names}: not in {folder}. Add each with --source NAME=PATH.", file=sys.stderr
        )
    return {pin.name: packages[pin.name] for pin in missing if pin.name in packages}


def _how_to_add(pin: Pin) -> str:
    if pin.nltk:
        return f"run `python -m nltk.downloader {pin.nltk[0]}`, or give a copy with --source {pin.name}=PATH"
    return f"download {pin.address} and give it with --source {pin.name}=PATH"
