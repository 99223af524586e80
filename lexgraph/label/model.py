"""A trained labeller, and its file: JSON and arrays of numbers in a zip, so that loading one runs no code."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from lexgraph.annotations.conllu import Layout
from lexgraph.errors import InputError
from lexgraph.label.candidates import Aliases
from lexgraph.label.linear import Linear
from lexgraph.label.senses import RoleEntry, Sense

# Weights mean nothing under other features: raise this with any change to what the models see.
FORMAT_VERSION = 1
MAX_UNPACKED_MB = 2048
_HEADER = "lexgraph-model.json"


class Conventions(NamedTuple):
    """What the training corpus does in its own way."""

    layout: Layout
    lexicon: str  # a key prefix
    borrows: bool
    spreads: bool  # an argument's label is repeated on its conjuncts
    idle_paths: list[str]  # those that almost never lead to an argument
    seen: dict[str, int]  # instances of each roleset
    modifiers: list[str]
    prefixes: list[str]
    release: str = ""  # of PropBank, if that is the lexicon

    @property
    def classes(self) -> dict[str, int]:
        """How many scores each stage gives."""
        single = dict.fromkeys(("predicate", "sense", "argument", "role"), 1)
        return single | {"modifier": len(self.modifiers), "prefix": len(self.prefixes)}


class Model(NamedTuple):
    conventions: Conventions
    senses: dict[str, Sense]
    aliases: Aliases
    stages: dict[str, Linear]


def save(model: Model, file: BinaryIO) -> None:
    """The same model gives the same bytes."""
    header = {"format": FORMAT_VERSION, "conventions": model.conventions._asdict(), "aliases": model.aliases}
    members = {_HEADER: json.dumps(header | {"senses": list(model.senses.values())}).encode()}
    for name, stage in model.stages.items():
        members[f"{name}.keys"] = stage.keys.astype("<u4").tobytes()
        members[f"{name}.weights"] = stage.weights.astype("<f2").tobytes()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def is_model(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _HEADER in archive.namelist()


def load(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise InputError(str(path), 0, f"the model unpacks to over the limit of {MAX_UNPACKED_MB} MB")
            header = json.loads(archive.read(_HEADER))
            if header["format"] != FORMAT_VERSION:
                cause = "another version of lexgraph trained this model; run `lexgraph train` again"
                raise InputError(str(path), 0, cause)
            conventions = Conventions(**header["conventions"])
            senses = {sense.id: sense for sense in map(_sense, header["senses"])}
            return Model(conventions, senses, header["aliases"], dict(_stages(archive, conventions.classes)))
    except OSError as error:
        raise InputError(
            str(path), 0, f"cannot be read ({error.strerror}); `lexgraph train` makes a model"
        ) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
    ) as error:
        raise InputError(str(path), 0, "not a model, or a damaged one; `lexgraph train` makes one") from error


def _sense(fields: list[Any]) -> Sense:
    id, roles, *rest = fields
    return Sense(id, {label: RoleEntry(*role) for label, role in dict(roles).items()}, *rest)


def _stages(archive: zipfile.ZipFile, classes: Mapping[str, int]) -> Iterator[tuple[str, Linear]]:
    for name, count in classes.items():
        keys = np.frombuffer(archive.read(f"{name}.keys"), "<u4")
        weights = np.frombuffer(archive.read(f"{name}.weights"), "<f2").reshape(len(keys), count)
        if not weights.size:
            raise ValueError(name)
        yield name, Linear(keys, weights.astype(np.float32))
