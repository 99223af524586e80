"""What the Finnish PropBank says about English rolesets, followed from release 2.1.5 to the built one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lexgraph.align.finnish.wording import Wording, descriptions, likeness
from lexgraph.keys import id_of
from lexgraph.model import Alignment, Finding, FormerRoleset, Gap, Lexicon, Roleset, Statement

KEPT_ID_BONUS = 0.3

_OTHER_SENSE = re.compile(
    r"different (?:verb )?(?:senses?|kind|semantic)|not an? \w+ sense|"
    r"sense only in|auxiliary use|doesn't fit",
    re.I,
)


class Mention(NamedTuple):
    """An English roleset that a frameset's row names."""

    kind: str  # link, model or not-in-sync
    english: Roleset
    labels: Mapping[str, str]  # each argument's label now, by its label then, where that is known
    statement: Statement
    history: str  # how it got from then to now; empty when nothing changed
    sources: tuple[str, ...]

    @property
    def is_other_sense(self) -> bool:
        return self.kind == "not-in-sync" and bool(_OTHER_SENSE.search(self.statement.note))


class Stated(NamedTuple):
    mentions: dict[str, list[Mention]]  # by frameset key
    unmatched: set[str]  # keys of the framesets marked none.01: no English roleset has the same roles


def resolve(lexicon: Lexicon, former: list[FormerRoleset], wording: Wording, out: Alignment) -> Stated:
    """Adds a gap for each statement that leads nowhere, and a finding if that is a defect."""
    english = {roleset.key: roleset for roleset in lexicon.rolesets if roleset.key.startswith("pb:")}
    # By place, not by id, which a copy may use twice.
    framesets = {roleset.location: roleset for roleset in lexicon.rolesets if roleset.key.startswith("fi:")}
    traces: dict[tuple[str, str], list[FormerRoleset]] = defaultdict(list)
    for trace in former:
        traces[trace.release, trace.id].append(trace)

    stated = Stated(defaultdict(list), set())
    for statement in lexicon.statements:
        if statement.source != "finnish":
            continue
        key, target = framesets[statement.location].key, statement.object
        if statement.kind == "no-counterpart":
            stated.unmatched.add(key)
            detail = "marked none.01: no English roleset has the same roles"
            out.gaps.append(Gap(key, "pb", "no counterpart", detail, ("finnish",)))
        elif not target.id:
            out.gaps.append(Gap(key, "pb", "no counterpart", statement.note, ("finnish",)))
        elif found := list(_followed(statement, traces[target.version, target.id], english)):
            stated.mentions[key].append(_likeliest(framesets[statement.location], found, wording))
        elif english:
            message = f"{id_of(key)} names {target.id} ({statement.kind}), which leads to no English roleset"
            out.gaps.append(Gap(key, "pb", "target gone", message, ("finnish", "propbank")))
            out.findings.append(
                Finding("english-roleset-missing", "finnish", statement.location, key, message)
            )
    for key, mentions in stated.mentions.items():
        linked = {mention.english.key for mention in mentions if mention.kind == "link"}
        for mention in mentions:
            if mention.kind == "not-in-sync" and mention.english.key in linked:
                message = f"{id_of(key)} is linked to {mention.english.id}, but its note says not in sync"
                out.findings.append(
                    Finding("link-not-in-sync", "finnish", mention.statement.location, key, message)
                )
    return stated


def _likeliest(frameset: Roleset, successors: list[Mention], wording: Wording) -> Mention:
    """A roleset that was split is followed to the part described most like the frameset."""

    def agreement(mention: Mention) -> float:
        texts = (" ".join(descriptions(roleset)) for roleset in (frameset, mention.english))
        return likeness(*map(wording.bag, texts)) + KEPT_ID_BONUS * (
            mention.english.id == mention.statement.object.id
        )

    return max(successors, key=agreement)


def _followed(
    statement: Statement, traces: list[FormerRoleset], english: Mapping[str, Roleset]
) -> Iterator[Mention]:
    old = statement.object
    # Release 2.1.5 may use one id for a verb and for a noun.
    traces = [trace for trace in traces if trace.pos == "v"] or traces
    if not traces and (same := english.get(f"pb:{old.id}")):
        labels = {role.label: role.label for role in same.roles}
        yield Mention(statement.kind, same, labels, statement, "", ("finnish",))
    for trace in traces:
        if now := english.get(trace.current):
            present = {role.label for role in now.roles}
            thens = [then for then, _ in trace.arguments]
            labels = {then: new for then, new in trace.arguments if new in present and thens.count(then) == 1}
            changes = [f"{old.id} of PropBank {old.version} is now {now.id}"] if now.id != old.id else []
            changes += [f"{then} became {new}" for then, new in sorted(labels.items()) if then != new]
            sources = tuple(sorted({"finnish", *(trace.sources if changes else ())}))
            yield Mention(statement.kind, now, labels, statement, ", ".join(changes), sources)
