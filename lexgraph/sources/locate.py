"""Finding each source: the user's own copy, the sources folder, an nltk_data folder, or a download."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexgraph.errors import SourceError
from lexgraph.sources.archive import Archive
from lexgraph.sources.pins import PINS


def archives(
    folder: Path, only: Iterable[str] | None, own: Mapping[str, Path], skip_bad_files: bool = False
) -> list[Archive]:
    """The sources to build from, in build order. `only` limits them; `own` gives the user's copies."""
    wanted = set(PINS if only is None else only)
    if unknown := sorted((wanted | set(own)) - set(PINS)):
        raise SourceError(f"there is no source {unknown[0]!r}; the sources are {', '.join(PINS)}")
    return [
        Archive(
            name,
            own.get(name, folder / pin.file),
            "" if name in own else pin.version,
            pin.repairs,
            skip_bad_files,
        )
        for name, pin in PINS.items()
        if name in wanted
    ]
