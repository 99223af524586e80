"""What a roleset was in PropBank's earlier releases."""

from collections.abc import Sequence
from typing import NamedTuple

from lexgraph.graph import browse
from lexgraph.graph.rolesets import FormerRoleset, Roleset
from lexgraph.ids import prefix_of
from lexgraph.text import natural_order


class Unification(NamedTuple):
    """How the separate verb, noun and adjective rolesets of one release became a lemma's rolesets."""

    release: str
    before: int
    after: dict[Roleset, list[FormerRoleset]]


class History(NamedTuple):
    earlier: list[FormerRoleset]  # newest first
    # What once had its id and became something else: the releases, by part of speech and successor.
    other_senses: dict[tuple[str, Roleset | None], list[str]]
    split_off: list[Roleset]  # what else became of those that had its id and became it
    unification: Unification | None


def history(roleset: Roleset, namesakes: Sequence[str]) -> History:
    if prefix_of(roleset.key) != "pb":
        return History([], {}, [], None)
    connection = roleset.connection
    bearers = [FormerRoleset(connection, iri) for iri in browse.former_bearers(connection, roleset.id)]
    kept = {(former.release, former.pos) for former in bearers if former.became == roleset}
    earlier = sorted(roleset.former_rolesets, key=lambda former: natural_order(former.release), reverse=True)
    family = [Roleset(connection, connection.iris.iri(key)) for key in namesakes]
    other_senses: dict[tuple[str, Roleset | None], list[str]] = {}
    split_off = set()
    for former in bearers:
        if (former.release, former.pos) not in kept:
            other_senses.setdefault((former.pos, former.became), []).append(former.release)
        elif former.became and former.became != roleset:
            split_off.add(former.became)
    return History(
        earlier, other_senses, sorted(split_off, key=lambda each: each.id), _unification(earlier, family)
    )


def _unification(earlier: Sequence[FormerRoleset], family: Sequence[Roleset]) -> Unification | None:
    # Unified releases have no part of speech.
    release = next((former.release for former in earlier if former.pos), "")
    after = {
        each: [old for old in each.former_rolesets if old.release == release] for each in family if release
    }
    after = {each: olds for each, olds in after.items() if olds}
    before = {(old.former_id, old.pos) for olds in after.values() for old in olds}
    return Unification(release, len(before), after) if len(before) > len(after) else None
