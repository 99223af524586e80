"""Which parts of a build may leave the machine."""

import logging
from collections.abc import Iterable, Iterator, Sequence

from lexgraph.errors import LexgraphError
from lexgraph.sources.pins import PINS
from lexgraph.store.parts import Part, Triples

_log = logging.getLogger("lexgraph")


def chosen_parts(
    triples: Triples,
    only: Iterable[str] | str | None = None,
    corpora: Iterable[str] = (),
    notes: bool = False,
) -> list[Part]:
    """Those that reveal nothing beyond `only`, and no corpus's words unless either argument names it."""
    revealed = {name for part in triples.parts for name in part.reveals}
    words = {name for name in revealed if name.startswith("words-")}
    known_corpora = {name.removeprefix("corpus-") for name in revealed if name.startswith("corpus-")}
    sources = {name for name in revealed - words if not name.startswith("corpus-")}

    typed = only.replace(",", " ").split() or [""] if isinstance(only, str) else only or ()
    listed = {name.lower() if name.lower() in sources else name for name in typed}
    if unknown := listed - sources - known_corpora:
        known = ", ".join(sorted(sources | known_corpora))
        raise LexgraphError(f"the graph has no source {min(unknown)!r}; it has {known}")
    if unknown := set(corpora) - known_corpora:
        raise LexgraphError(f"the graph has no corpus {min(unknown)!r}: `lexgraph corpus list` names them")

    allowed = revealed - words if only is None else listed
    named = set(corpora) | (listed - sources)
    allowed |= {f"{kind}-{name}" for name in named for kind in ("corpus", "words")}
    return [part._replace(with_notes=notes) for part in triples.parts if allowed.issuperset(part.reveals)]


def report(triples: Triples, parts: Sequence[Part]) -> None:
    """Say what stays behind and how to get it, and what the user has no licence to pass on."""
    shared = {name for part in parts for name in part.reveals}
    withheld = sorted({name for part in triples.parts for name in part.reveals} - shared)
    if others := [name for name in withheld if not name.startswith("words-")]:
        _log.warning(f"Left out by --only: {', '.join(others)}, and every link to them.")
    kept, made = (sum(p.triples for p in some if p.graph == "inferred") for some in (parts, triples.parts))
    if kept < made and (sources := ",".join(name for name in PINS if name in shared)):
        _log.warning(
            "Inferred links and members of metaframes that rest on them are left out too, even between the "
            f"chosen sources: {kept:,} of {made:,} inferred triples remain. To infer from the chosen sources "
            f"alone, run `lexgraph build --only {sources} --graph FOLDER`, and share that graph."
        )
    for corpus in (name.removeprefix("words-") for name in withheld if name.startswith("words-")):
        if f"corpus-{corpus}" in shared:
            _log.warning(f"The words of the corpus {corpus} are left out: --corpus {corpus} includes them.")
    if any(not part.with_notes and triples.has_notes(part) for part in parts):
        _log.warning("The notes of your reviews and drafts are left out: --notes includes them.")
    if unlicensed := ", ".join(name for name in PINS if name in shared and not PINS[name].grants_licence):
        _log.warning(f"These sources give no licence to pass them on: {unlicensed}. --only leaves them out.")


def distinct_chunks(triples: Triples, parts: Iterable[Part]) -> Iterator[bytes]:
    """The parts as one graph: a triple that two sources share comes once."""
    seen: set[bytes] = set()
    for part in parts:
        for chunk in triples.chunks(part):
            if part.overlaps:
                lines = [line for line in dict.fromkeys(chunk.splitlines(keepends=True)) if line not in seen]
                seen.update(lines)
                chunk = b"".join(lines)
            yield chunk
