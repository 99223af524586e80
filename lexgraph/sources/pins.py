"""What lexgraph knows of each source before it reads it. The facts are in `pins.toml`."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple


class Repair(NamedTuple):
    """Mends an ill-formed upstream file. It applies only where `old` occurs exactly once."""

    file: str
    old: str
    new: str


class Pin(NamedTuple):
    name: str
    title: str
    version: str
    licence: str
    credit: str
    file: str = ""  # its name in the sources folder; empty for a source that ships with lexgraph
    address: str = ""
    homepage: str = ""
    licence_url: str = ""
    grants_licence: bool = True  # to pass the source on
    md5: str = ""  # of a download; a file that is already there is taken as it is
    nltk: tuple[str, ...] = ()
    repairs: tuple[Repair, ...] = ()


def _pin(name: str, facts: dict[str, Any]) -> Pin:
    repairs = tuple(Repair(**repair) for repair in facts.pop("repairs", ()))
    packages = tuple(facts.pop("nltk", ()))
    return Pin(name, nltk=packages, repairs=repairs, **facts)


PINS: dict[str, Pin] = {
    name: _pin(name, facts)
    for name, facts in tomllib.loads(Path(__file__).with_name("pins.toml").read_text("utf-8")).items()
}
