"""Which parts of a build may leave the machine."""

from collections.abc import Iterable, Iterator

from lexgraph.errors import LexgraphError
from lexgraph.store import Build, Part


def chosen_parts(
    build: Build, only: Iterable[str] | str | None = None, corpora: Iterable[str] = ()
) -> list[Part]:
    """Those that reveal nothing beyond `only`, and no corpus's words unless either argument names it."""
    revealed = {name for part in build.parts for name in part.reveals}
    words = {name for name in revealed if name.startswith("words-")}
    known_corpora = {name.removeprefix("corpus-") for name in revealed if name.startswith("corpus-")}
    sources = {name for name in revealed - words if not name.startswith("corpus-")}

    typed = only.replace(",", " ").split() or [""] if isinstance(only, str) else only or ()
    listed = {name.lower() if name.lower() in sources else name for name in typed}
    if unknown := listed - sources - known_corpora:
        known = ", ".join(sorted(sources | known_corpora))
        raise LexgraphError(f"the graph has no source {min(unknown)!r}; it has {known}")
    if unknown := set(corpora) - known_corpora:
        raise LexgraphError(f"the graph has no corpus {min(unknown)!r}: add it, then run `lexgraph build`")

    allowed = revealed - words if only is None else listed
    named = set(corpora) | (listed - sources)
    allowed |= {f"{kind}-{name}" for name in named for kind in ("corpus", "words")}
    return [part for part in build.parts if allowed.issuperset(part.reveals)]


def distinct_chunks(build: Build, parts: Iterable[Part]) -> Iterator[bytes]:
    """The parts as one graph: a triple that two sources share comes once."""
    seen: set[bytes] = set()
    for part in parts:
        for chunk in build.chunks(part):
            if part.overlaps:
                lines = [line for line in dict.fromkeys(chunk.splitlines(keepends=True)) if line not in seen]
                seen.update(lines)
                chunk = b"".join(lines)
            yield chunk
