"""Downloads of pinned sources. A file gets its name only once it is whole."""

import sys
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pooch
import requests
from filelock import FileLock

from lexgraph.errors import OutputExistsError, SourceError
from lexgraph.files import clear_unfinished, move_to_free_name, scratch
from lexgraph.sources.pins import Pin

TIMEOUT_SECONDS = 30
RETRIES = 2


def download(pins: Sequence[Pin], folder: Path) -> None:
    """Fetch those that the folder lacks. A second build waits for the first, and fetches nothing twice."""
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
    # pooch's own temporary file is private to its owner, and a killed download would leave it for ever.
    # So it works in a scratch folder, and is handed a file with the usual permissions.
    def get(address: str, temporary: str, _: object) -> None:
        partial = unfinished / "download"
        over_http = pooch.HTTPDownloader(sys.stderr.isatty(), chunk_size=2**16, timeout=TIMEOUT_SECONDS)
        over_http(address, partial, None)
        # With no checksum to go by, this is what tells a proxy's log-in page or half a file from the source.
        if not zipfile.is_zipfile(partial):
            raise ValueError("the server's answer is not a whole zip archive")
        partial.replace(temporary)

    registry, urls = {pin.file: f"md5:{pin.md5}" if pin.md5 else None}, {pin.file: pin.address}
    pooch.get_logger().setLevel("WARNING")  # it would name the scratch folder
    print(f"Downloading {pin.file} from {pin.address} to {folder}", file=sys.stderr)
    with scratch(folder / pin.file) as unfinished:
        unfinished.mkdir()
        shelf = pooch.create(unfinished, "", registry=registry, urls=urls, retry_if_failed=RETRIES)
        fetched = Path(shelf.fetch(pin.file, downloader=get))
        with suppress(OutputExistsError):  # the user has put a copy there meanwhile
            move_to_free_name(fetched, folder / pin.file)


def _cause(error: OSError | ValueError) -> str:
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
    return str(error).partition(". ")[0]
