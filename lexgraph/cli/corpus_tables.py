"""Corpus answers on standard output."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexgraph.cli.options import note
from lexgraph.cli.output import answer, print_json, say, table
from lexgraph.listing import Listing, cut
from lexgraph.usage import Attestation, Count, Profile, RoleUsage, plain

if TYPE_CHECKING:
    from lexgraph.corpus.comparing import Comparison
    from lexgraph.corpus.stats import Statistics

_BAR_WIDTH = 24
_CONTEXT_WIDTH = 45
_DISAGREEMENTS_SHOWN = 20


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in text)


def print_profile(profile: Profile, output_format: str) -> None:
    if output_format == "table":
        _print_profile(profile)
    else:
        answer(output_format, ("kind", "role", "value", "count"), _profile_rows(profile), plain(profile))
    if any(_cut_lists(profile)):
        note("Some lists are cut: --limit gives more.")


def _print_profile(profile: Profile) -> None:
    say(
        f"{profile.id}: {profile.instances:,} instances"
        + (f" ({_listed(profile.corpora)})" if profile.corpora else "")
    )
    if profile.guessed:
        say(f"{profile.guessed:,} have no sense in their corpus, and count for their verb's first.")
    for title, counts in (("Senses", profile.senses), ("Patterns", profile.patterns)):
        if most := max((count for _, count in counts), default=0):
            bars = [(value, f"{count:,}", "█" * round(_BAR_WIDTH * count / most)) for value, count in counts]
            say(f"\n{title}{_extent(counts)}\n{table((), bars, '  ')}")
    if profile.alternations:
        rows = [
            (kind, f"{first.value} ({first.count:,})", f"{second.value} ({second.count:,})")
            for kind, first, second in profile.alternations
        ]
        say(f"\nAlternations{_extent(profile.alternations)}\n{table((), rows, '  ')}")
    if any("PRED" in pattern.split() for pattern, _ in profile.patterns):
        say(
            "\nPRED may be a verb or a noun, and counts for no alternation. With --trees, `corpus add` tells."
        )
    for role in profile.roles:
        say(f"\n{role.role}: {role.count:,}")
        if ways := [(kind, _listed(counts) + _extent(counts)) for kind, counts in _ways(role) if counts]:
            say(table((), ways, "  "))


def _extent(listing: Listing[Any]) -> str:
    return f" ({listing.extent})" if listing.is_cut else ""


def _ways(role: RoleUsage) -> list[tuple[str, Listing[Count]]]:
    is_mixed = len({filler.language for filler in role.fillers}) > 1
    fillers = [Count(f"{word} ({language})" if is_mixed else word, n) for word, language, n in role.fillers]
    return [
        ("function", role.functions),
        ("preposition", role.prepositions),
        ("case", role.cases),
        ("filler", Listing(fillers, role.fillers.total)),
    ]


def _profile_rows(profile: Profile) -> Iterator[tuple[str, str, str, int]]:
    yield "instances", "", "", profile.instances
    yield "guessed", "", "", profile.guessed
    for kind, counts in (
        ("corpus", profile.corpora),
        ("sense", profile.senses),
        ("pattern", profile.patterns),
    ):
        yield from ((kind, "", *count) for count in counts)
    for kind, first, second in profile.alternations:
        yield "alternation", "", f"{kind}: {first.value} ~ {second.value}", min(first.count, second.count)
    for role in profile.roles:
        yield "role", role.role, "", role.count
        yield from ((kind, role.role, *count) for kind, counts in _ways(role) for count in counts)
    yield from (("total", *found) for found in _cut_lists(profile))


def _cut_lists(profile: Profile) -> Iterator[tuple[str, str, int]]:
    """The role, the kind and the total of each."""
    lists: list[tuple[str, str, Listing[Any]]] = [
        ("", "sense", profile.senses),
        ("", "pattern", profile.patterns),
        ("", "alternation", profile.alternations),
        *((role.role, kind, counts) for role in profile.roles for kind, counts in _ways(role)),
    ]
    return ((role, kind, listing.total) for role, kind, listing in lists if listing.is_cut)


def _listed(counts: Iterable[Count]) -> str:
    return ", ".join(f"{value} {count:,}" for value, count in counts)


def print_concordance(attestations: Iterable[Attestation], output_format: str) -> None:
    if output_format == "json":
        print_json(plain(list(attestations)))
        return
    if output_format == "csv":
        answer("csv", Attestation._fields, ((*found[:-1], _arguments(found)) for found in attestations))
        return
    for found in attestations:
        left = found.left if len(found.left) <= _CONTEXT_WIDTH else "…" + found.left[1 - _CONTEXT_WIDTH :]
        right = found.right if len(found.right) <= _CONTEXT_WIDTH else found.right[: _CONTEXT_WIDTH - 1] + "…"
        place = f"{found.roleset}  {found.corpus}"
        if not (left or right):
            place += f" {found.document} {found.sentence}"
        say(f"{left:>{_CONTEXT_WIDTH}} [{found.predicate}] {right:<{_CONTEXT_WIDTH}}  {place}")
        say(f"{'':{_CONTEXT_WIDTH}}   {_arguments(found)}")
    if not attestations:
        say("No instances.")


def _arguments(attestation: Attestation) -> str:
    return "; ".join(f"{role}: {words or '∅'}" for role, words in attestation.arguments)


def print_statistics(found: list["Statistics"], output_format: str) -> None:
    rows = [(stats.name, *row) for stats in found for row in _figures(stats)]
    if output_format == "table":
        rows = [
            (name, figure, _shown(ours), _shown(theirs), source)
            for name, figure, ours, theirs, source in rows
        ]
    answer(output_format, ("corpus", "figure", "ours", "published", "source"), rows, plain(found))


def _shown(value: object) -> str:
    return f"{value:.1%}" if isinstance(value, float) else "" if value is None else f"{value:,}"


def _figures(stats: "Statistics") -> Iterator[tuple[str, object, object, str]]:
    figures: dict[str, float] = {
        name.replace("_", " "): getattr(stats, name)
        for name in ("files", "predicates", "arguments", "bad_records", "rolesets", "light_verbs")
    }
    if stats.amr_subset is not None:
        figures["in the AMR subset"] = sum(count for _, count in stats.amr_subset)
    for title, counts in (
        ("in the AMR subset:", stats.amr_subset),
        ("part of speech:", stats.parts_of_speech),
        ("labelled with", stats.releases),
        ("no roleset today:", stats.unresolved),
        ("heads by rule:", stats.head_rules),
    ):
        figures |= {f"{title} {value}": count for value, count in counts or ()}
    figures |= {
        f"with at least {least} in other corpora": share for least, share in stats.attested_elsewhere.items()
    }
    for title, dependents in (
        ("", stats.dependents),
        (" without the copula", stats.dependents_without_copula),
    ):
        if dependents:
            figures[f"direct dependents{title}, basic tree"] = dependents.basic
            figures[f"direct dependents{title}, with extra edges"] = dependents.with_extra
    yield from ((figure, value, None, "") for figure, value in figures.items())
    yield from stats.published


def print_comparison(comparison: "Comparison", only_disagreements: bool, output_format: str) -> None:
    differences, columns = (
        comparison.disagreements,
        ("file", "line", "predicate", "kind", "place", "first", "second"),
    )
    if only_disagreements:
        answer(output_format, columns, differences)
        return
    header = ("precision", "recall", "f1", "kappa", "correct", "gold", "predicted")
    scores = {
        name: {field: getattr(score, field) for field in header} for name, score in comparison.scores.items()
    }
    rows = [(name, *score.values()) for name, score in scores.items()]
    if output_format == "table":
        rows = [(row[0], *(share and 100 * share for share in row[1:4]), *row[4:]) for row in rows]
    answer(output_format, ("measure", *header), rows, plain(comparison) | {"scores": scores})
    if output_format == "table" and differences:
        first = cut(differences, _DISAGREEMENTS_SHOWN)
        more = f"{first.extent}; --disagreements lists them all" if first.is_cut else first.total
        say(f"\nDisagreements: {more}")
        shown = [(Path(file).name, *rest) for file, *rest in first]
        say(table(columns, shown))
