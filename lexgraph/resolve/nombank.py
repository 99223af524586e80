"""Links NomBank's rolesets to their source verbs, which it names as PropBank 1.0 did."""

from collections import defaultdict
from collections.abc import Iterable

from lexgraph import ids
from lexgraph.model import (
    Alias,
    Alignment,
    Finding,
    FormerRoleset,
    Lexicon,
    Link,
    Relation,
    Roleset,
    Statement,
)

# NomBank grew alongside PropBank, so a few of its verbs are in 2.1.5 only.
_RELEASES = ("1.0", "2.1.5")


def link(lexicon: Lexicon, former_rolesets: Iterable[FormerRoleset]) -> Alignment:
    """`sourceVerb` links to today's rolesets, and a `counterpart` for each role that can be traced."""
    alignment = Alignment()
    if "propbank" not in lexicon.versions:
        return alignment
    rolesets = {roleset.key: roleset for roleset in lexicon.rolesets}
    verbs: dict[tuple[str, str], list[FormerRoleset]] = defaultdict(list)
    for former in former_rolesets:
        if former.pos == "v":
            verbs[former.release, former.id].append(former)
    statements: dict[str, list[Statement]] = defaultdict(list)
    for statement in lexicon.statements:
        if statement.subject.lexicon == "nb" and statement.object.lexicon == "pb":
            statements[f"nb:{statement.subject.id}"].append(statement)
    for noun, stated in statements.items():
        source = next(statement for statement in stated if not statement.subject.role)
        traced = next(filter(None, (verbs.get((release, source.object.id)) for release in _RELEASES)), [])
        successors = _likeliest(rolesets[noun], [former for former in traced if former.current], rolesets)
        if not successors:
            cause = traced[0].evidence if traced else "PropBank has no record of it"
            alignment.findings.append(_finding("source-verb-missing", noun, source, cause))
        elif len(successors) > 1:
            names = ", ".join(ids.id_of(former.current) for former in successors)
            alignment.findings.append(
                _finding("source-verb-split", noun, source, f"it was split into {names}")
            )
        for former in successors:
            verb = rolesets[former.current]
            evidence = f"NomBank derives it from {former.id} of PropBank {former.release} ({former.evidence})"
            alignment.links.append(_link(noun, "sourceVerb", verb.key, evidence, former))
            _link_roles(alignment, noun, [s for s in stated if s.subject.role], former, verb)
    return alignment


def _likeliest(
    noun: Roleset, successors: list[FormerRoleset], rolesets: dict[str, Roleset]
) -> list[FormerRoleset]:
    """Of a split verb: the parts that have the noun as an alias, and of those the one that kept the id."""
    listing = [former for former in successors if Alias(noun.lemma, "n") in rolesets[former.current].aliases]
    successors = listing or successors
    return [former for former in successors if rolesets[former.current].id == former.id] or successors


def _link_roles(
    alignment: Alignment, noun: str, statements: list[Statement], former: FormerRoleset, verb: Roleset
) -> None:
    roles = {ids.name_of(role.key): role.key for role in verb.roles}
    # A statement with a note only keeps the noun's own number, so it yields to one that names the number.
    named = {statement.object.role for statement in statements if not statement.note}
    linked: dict[str, list[Link]] = defaultdict(list)
    for statement in statements:
        old = statement.object.role
        if statement.note and old in named:
            continue
        labels = {new for label, new in former.arguments if label == old}
        labels = labels or ({old} if ids.is_modifier(old) else set())
        if len(labels) == 1 and (role := roles.get(labels.pop())):
            verb_role = f"{old} of {former.id}"
            how = f"keeps the number of {verb_role}" if statement.note else f"is stated to be {verb_role}"
            evidence = f"NomBank's {statement.subject.role} {how}"
            if (verb.id, ids.name_of(role)) != (former.id, old):
                evidence += f", now {ids.name_of(role)} of {verb.id}"
            subject = ids.role_key(noun, statement.subject.role)
            linked[role].append(_link(subject, "counterpart", role, evidence, former))
        elif not statement.note:
            cause = f"its {old}, which {statement.subject.role} names, is no single role of {verb.id}"
            alignment.findings.append(_finding("source-role-missing", noun, statement, cause))
    # Where the verb has since merged two arguments into one, neither of the noun's is that role.
    alignment.links += [links[0] for links in linked.values() if len(links) == 1]


def _link(subject: str, relation: Relation, target: str, evidence: str, former: FormerRoleset) -> Link:
    sources = ("nombank", *former.sources)
    return Link(subject, relation, target, "stated", sources, evidence, versions=(former.release,))


def _finding(code: str, noun: str, statement: Statement, cause: str) -> Finding:
    message = f"{statement.subject.id} names the verb {statement.object.id}, but {cause}"
    return Finding(code, statement.source, statement.location, noun, message)
