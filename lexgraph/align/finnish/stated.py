"""What another language's PropBank says about English rolesets, followed to the built release."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexgraph.align.counterparts import descriptions, trigrams
from lexgraph.align.finnish.wording import similarities
from lexgraph.ids import id_of, source_of
from lexgraph.model import Alignment, Finding, FormerRoleset, Gap, Role, Roleset, Statement

_WORTH_OF_A_KEPT_ID = 0.03


class Mention(NamedTuple):
    """An English roleset that a frameset's row names."""

    english: Roleset
    labels: Mapping[str, str]  # each argument's label now, by its label then, where that is known
    statement: Statement
    history: str  # how it got from then to now; empty when nothing changed
    sources: tuple[str, ...]


class Entry(NamedTuple):
    """A frameset with all that its row states."""

    frameset: Roleset
    mentions: list[Mention]
    kinds: set[str]  # of its statements, also of those that name no roleset

    @property
    def is_copy(self) -> bool:
        """One that was copied, or made in a batch, may keep another verb's description and model tag."""
        return bool(self.frameset.copy_group) or self.frameset.seed not in ("", self.frameset.lemma)

    @property
    def is_out_of_sync(self) -> bool:
        return not self.kinds.isdisjoint(("not-in-sync", "no-counterpart"))

    def named(self, kind: str) -> dict[str, Mention]:
        return {mention.english.key: mention for mention in self.mentions if mention.statement.kind == kind}

    def chosen(self) -> dict[str, Mention]:
        """The authors' translation: their link, or else a model tag that was written for this very verb."""
        return self.named("link") or ({} if self.is_copy or self.is_out_of_sync else self.named("model"))

    def in_sync(self) -> dict[str, Mention]:
        """The links and model tags that vouch for equal numbers: those that no note denies."""
        denied = self.named("not-in-sync")
        return {
            key: one for key, one in (self.named("model") | self.named("link")).items() if key not in denied
        }

    def pairs(self, mention: Mention) -> list[tuple[Role, Role]]:
        english, labels = {role.label: role for role in reversed(mention.english.roles)}, mention.labels
        return [(role, english[labels[role.label]]) for role in self.frameset.roles if role.label in labels]


def resolve(
    framesets: Sequence[Roleset],
    statements: Sequence[Statement],
    english: Mapping[str, Roleset],
    former: Sequence[FormerRoleset],
) -> tuple[list[Entry], Alignment]:
    """The entries, with a gap for each statement that leads nowhere, and a finding if that is a defect."""
    # By place, not by id, which a copy may use twice.
    entries, out = {frameset.location: Entry(frameset, [], set()) for frameset in framesets}, Alignment()
    traces: dict[tuple[str, str], list[FormerRoleset]] = defaultdict(list)
    for trace in former:
        traces[trace.release, trace.id].append(trace)

    for statement in statements:
        entry, source, target = entries[statement.location], statement.source, statement.object
        key = entry.frameset.key
        entry.kinds.add(statement.kind)
        if statement.kind == "no-counterpart":
            detail = "marked none.01: no English roleset has the same roles"
            out.gaps.append(Gap(key, "pb", "no counterpart", detail, (source,)))
        elif not target.id:
            out.gaps.append(Gap(key, "pb", "no counterpart", statement.note, (source,)))
        elif found := list(_followed(statement, traces[target.version, target.id], english)):
            entry.mentions.append(_likeliest(entry.frameset, found))
        elif english:
            message = f"{id_of(key)} names {target.id} ({statement.kind}), which leads to no English roleset"
            out.gaps.append(Gap(key, "pb", "target gone", message, (source, "propbank")))
            out.findings.append(Finding("english-roleset-missing", source, statement.location, key, message))
    for location, entry in entries.items():
        key = entry.frameset.key
        for target_key in sorted(entry.named("link").keys() & entry.named("not-in-sync")):
            message = f"{id_of(key)} is linked to {id_of(target_key)}, but its note says not in sync"
            out.findings.append(Finding("link-not-in-sync", source_of(key), location, key, message))
    return list(entries.values()), out


def _likeliest(frameset: Roleset, successors: list[Mention]) -> Mention:
    """A roleset that was split is followed to the part described most like the frameset."""
    if len(successors) == 1:
        return successors[0]
    ours = " ".join(descriptions(frameset))
    alike = similarities([(ours, " ".join(descriptions(one.english))) for one in successors], trigrams)
    kept_id = np.array([one.english.id == one.statement.object.id for one in successors])
    return successors[int((alike + _WORTH_OF_A_KEPT_ID * kept_id).argmax())]


def _followed(
    statement: Statement, traces: list[FormerRoleset], english: Mapping[str, Roleset]
) -> Iterator[Mention]:
    old = statement.object
    # Release 2.1.5 may use one id for a verb and for a noun.
    traces = [trace for trace in traces if trace.pos == "v"] or traces
    if not traces and (same := english.get(f"pb:{old.id}")):
        yield Mention(
            same, {role.label: role.label for role in same.roles}, statement, "", (statement.source,)
        )
    for trace in traces:
        if now := english.get(trace.current):
            present = {role.label for role in now.roles}
            thens = [then for then, _ in trace.arguments]
            labels = {then: new for then, new in trace.arguments if new in present and thens.count(then) == 1}
            changes = [f"{old.id} of PropBank {old.version} is now {now.id}."] if now.id != old.id else []
            changes += [f"{then} became {new}." for then, new in sorted(labels.items()) if then != new]
            sources = tuple(sorted({statement.source, *(trace.sources if changes else ())}))
            yield Mention(now, labels, statement, " ".join(changes), sources)
