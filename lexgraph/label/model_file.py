"""A model's file: a zip of JSON and arrays of numbers, so that loading one runs no code."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from lexgraph.errors import InputError
from lexgraph.label.senses import RoleTraits, Sense

MAX_UNPACKED_MB = 2048
NETWORK = "network.safetensors"  # which only a span labeller has
_HEADER = "lexgraph-model.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError)


def write_model(
    file: BinaryIO, version: int, header: Mapping[str, Any], members: Mapping[str, bytes]
) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in {_HEADER: json.dumps({"format": version, **header}).encode(), **members}.items():
            # A network's weights hardly shrink, and would be slow to unpack.
            packing = zipfile.ZIP_STORED if name == NETWORK else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), data, packing)


def _names(path: Path) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return []


def is_model(path: Path) -> bool:
    return _HEADER in _names(path)


def has_network(path: Path) -> bool:
    return NETWORK in _names(path)


@contextmanager
def read_model(path: Path, version: int) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """Its header and its members. What goes wrong in making a model of them is put down to the file."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise InputError(str(path), 0, f"the model unpacks to over the limit of {MAX_UNPACKED_MB} MB")
            header = json.loads(archive.read(_HEADER))
            if header["format"] != version:
                cause = "another version of lexgraph trained this model; run `lexgraph train` again"
                raise InputError(str(path), 0, cause)
            yield header, archive
    except OSError as error:
        cause = f"cannot be read ({error.strerror}); `lexgraph train` makes a model"
        raise InputError(str(path), 0, cause) from error
    except _DAMAGE as error:
        raise InputError(str(path), 0, "not a model, or a damaged one; `lexgraph train` makes one") from error


def stored_senses(lists: Iterable[list[Any]]) -> dict[str, Sense]:
    return {
        id: Sense(id, {label: RoleTraits(*role) for label, role in dict(roles).items()}, *rest)
        for id, roles, *rest in lists
    }
