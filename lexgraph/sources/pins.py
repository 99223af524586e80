"""What lexgraph knows of each source before it reads it. The facts are in `data/pins.toml`."""

from typing import Any, NamedTuple

from lexgraph import data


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
    repairs = tuple(Repair(**repair) for repair in facts.get("repairs", ()))
    return Pin(name, **facts)._replace(nltk=tuple(facts.get("nltk", ())), repairs=repairs)


PINS: dict[str, Pin] = {name: _pin(name, facts) for name, facts in data.table("pins").items()}
