"""Finding each source: the user's own copy, the sources folder, an nltk_data folder, or a download.

An nltk_data folder belongs to NLTK: lexgraph reads it and adds nothing.
"""

import hashlib
import sys
import time
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lexgraph.archives import FileSet
from lexgraph.errors import InputError, OutputExistsError, SourceError
from lexgraph.files import clear_unfinished, move_to_free_name, scratch
from lexgraph.sources.archive import Archive
from lexgraph.sources.pins import PINS, Pin

TIMEOUT_SECONDS = 30
RETRIES = 2
PAUSE_SECONDS = 1  # before a retry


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
    packages = _nltk_packages(path)
    if packages is not None and name not in packages:
        raise SourceError(f"{path} is NLTK's data, and has no {name}; {_how_to_add(PINS[name])}")
    return packages[name] if packages else path


def _supply(folder: Path, missing: list[Pin], asked_for: bool) -> dict[str, Path]:
    """NLTK's copies of the missing sources. Any other folder gets the pinned ones, so there are no copies."""
    packages = _nltk_packages(folder)
    if packages is None:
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


def _nltk_packages(path: Path) -> dict[str, Path] | None:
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


def download(pins: Sequence[Pin], folder: Path) -> None:
    """Fetch those that the folder lacks. A second build waits for the first, and fetches nothing twice."""
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".download.lock"):
            clear_unfinished(folder, locked=True)
            for pin in pins:
                if not (folder / pin.file).exists():
                    _fetch(pin, folder)
    except (OSError, ValueError) as error:
        missing = [pin for pin in pins if not (folder / pin.file).exists()]
        files = ", ".join(f"{pin.file} (from {pin.address})" for pin in missing)
        raise SourceError(
            f"cannot download {missing[0].title}: {_cause(error)}. `lexgraph demo` needs no download. "
            f"To build the real graph, try again, or put these files in {folder}: {files}"
        ) from error


def _fetch(pin: Pin, folder: Path) -> None:
    """The file gets its name only once it is whole."""
    print(f"Downloading {pin.file} from {pin.address} to {folder}", file=sys.stderr)
    with scratch(folder / pin.file) as unfinished:
        for retries_left in range(RETRIES, -1, -1):
            try:
                _save(pin, unfinished)
                break
            except (OSError, ValueError):
                if not retries_left:
                    raise
                time.sleep(PAUSE_SECONDS)
        with suppress(OutputExistsError):  # the user has put a copy there meanwhile
            move_to_free_name(unfinished, folder / pin.file)


def _save(pin: Pin, path: Path) -> None:
    import requests  # slow to import, and seldom needed
    from tqdm import tqdm

    digest = hashlib.md5(usedforsecurity=False)
    with requests.get(pin.address, stream=True, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        with tqdm(total=size, unit="B", unit_scale=True, disable=None) as bar:
            for block in response.iter_content(2**16):
                digest.update(block)
                bar.update(file.write(block))
    # With no checksum to go by, this is what tells a proxy's log-in page or half a file from the source.
    if not zipfile.is_zipfile(path):
        raise ValueError("the server's answer is not a whole zip archive")
    if pin.md5 not in ("", digest.hexdigest()):
        raise ValueError(f"its MD5 is {digest.hexdigest()}, not the pinned {pin.md5}")


def _cause(error: OSError | ValueError) -> str:
    import requests

    if isinstance(error, requests.HTTPError):
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.Timeout):
        return f"no answer in {TIMEOUT_SECONDS} s"
    if isinstance(error, requests.exceptions.SSLError):
        return "no trusted TLS connection could be made"
    if isinstance(error, requests.RequestException):
        return "there is no connection, or it broke"
    if isinstance(error, OSError):
        return f"the folder cannot be written to ({error.strerror or 'permission denied'})"
    return str(error)
