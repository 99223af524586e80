"""VerbNet's classes as triples."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from lexgraph import data
from lexgraph.model import (
    Constituent,
    Example,
    Lexicon,
    Member,
    Restriction,
    SemanticPredicate,
    SyntacticFrame,
    VerbClass,
)
from lexgraph.ontology.entries import write_entry, write_examples, write_sense
from lexgraph.ontology.provenance import write_concept
from lexgraph.ontology.terms import LG, PMO, PMOVN, RDFS, boolean, integer, quoted, text, under
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.slots import features_of
from lexgraph.text import search_key

_CONSTITUENTS = {
    name: PMOVN[f"{name.title()}SynItem"] for name in ("NP", "VERB", "PREP", "ADJ", "ADV", "LEX")
}
# VerbNet 3.4's PredSpecific is newer than PreMOn, and has no kind there.
_ARGUMENTS = {name: PMOVN[f"{name}PredArg"] for name in ("Event", "ThemRole", "VerbSpecific", "Constant")}
_STAGE = re.compile(r"(start|during|end|result)\(")  # of an event, up to VerbNet 3.3
_PLURAL_PART = re.compile(r"_[IJij]$")
# By the ending of their features' names in PreMOn: the types of a restriction, and that of a feature.
_RESTRICTIONS = {
    "rrp": ((PMOVN.SelectionalRestriction, PMOVN.RoleSelectionalRestriction), PMOVN.RoleRestrictionProperty),
    "prp": (
        (PMOVN.SelectionalRestriction, PMOVN.PrepositionSelectionalRestriction),
        PMOVN.PrepositionRestrictionProperty,
    ),
    "syrp": ((PMOVN.SyntacticRestriction,), PMOVN.SyntacticRestrictionProperty),
}


def write_verbnet(parts: Parts, lexicon: Lexicon) -> None:
    by_key = {verb_class.key: verb_class for verb_class in lexicon.classes}
    names = sorted({role.name for verb_class in lexicon.classes for role in verb_class.roles})
    role_names = {_folded(name): name for name in reversed(names)}
    for verb_class in lexicon.classes:
        out = parts.source("verbnet")
        _write_class(out, verb_class, role_names)
        out.each(out.term(verb_class.key), PMOVN.frame, frames_by_term(out, verb_class, by_key))
        ancestor: VerbClass | None = verb_class
        while ancestor:
            out.add(out.term(verb_class.key), (LG.withinClass, out.term(ancestor.key)))
            ancestor = by_key.get(ancestor.parent)


def frames_by_term(
    out: Writer, verb_class: VerbClass, by_key: Mapping[str, VerbClass]
) -> dict[str, SyntacticFrame]:
    """Those that it inherits, from the top class down, and then its own."""
    parent = by_key.get(verb_class.parent)
    own = {_frame_term(out, verb_class, number): frame for number, frame in enumerate(verb_class.frames, 1)}
    return (frames_by_term(out, parent, by_key) if parent else {}) | own


def _frame_term(out: Writer, verb_class: VerbClass, number: int) -> str:
    return under(out.term(verb_class.key), f"frame/{number}")


def _folded(role: str) -> str:
    return role.lower().replace("_", "").replace("-", "")


@cache
def _named_by_premon(kind: str) -> dict[str, str]:
    return {name.lower(): name for name in data.words("premon", kind)}


def _individual(out: Writer, node: str, kind: str, label: str = "") -> str:
    if out.is_new(node):
        out.node(node, (kind,), (RDFS.label, text(label)))
    return node


def _thematic_role(out: Writer, name: str, role_names: Mapping[str, str]) -> str | None:
    """What the roles of one name have in common, whatever their class. None if it names no role."""
    if known := _named_by_premon("ThematicRole").get(_folded(name)):
        return _individual(out, PMOVN[known], PMOVN.ThematicRole)
    if own := role_names.get(_folded(name)):
        return _individual(out, out.term(f"vn:thematic-role/{own}"), PMOVN.ThematicRole, own)
    return None


def _write_sequence(out: Writer, owner: str, items: Sequence[str]) -> None:
    """PreMOn's list, with the `pmo:item` that its ontology derives for each."""
    out.each(owner, PMO.first, items[:1])
    out.each(owner, PMO.item, items)
    for item, following in pairwise(items):
        out.add(item, (PMO.next, following))


def _write_class(out: Writer, verb_class: VerbClass, role_names: Mapping[str, str]) -> None:
    """`role_names` has every name that some class declares, by its folded spelling."""
    node, number = out.term(verb_class.key), verb_class.id.partition("-")[2]
    write_concept(out, verb_class.key, (PMOVN.VerbClass,), verb_class.location)
    out.add(
        node,
        (PMOVN.subclassOf, out.term(verb_class.parent) if verb_class.parent else None),
        (LG.classNumber, text(number)),
    )
    out.findable(node, verb_class.id, number)
    for position, role in enumerate(verb_class.roles, 1):
        item, declared = out.term(role.key), role.declared_in == verb_class.key
        out.add(node, (PMO.semRole, item), (PMOVN.definesSemRole, item if declared else None))
        out.node(
            item,
            (PMOVN.SemanticRole, PMO.SemanticRole),
            (RDFS.label, quoted(role.name)),
            (LG.nameKey, text(search_key(role.name))),
            (PMOVN.thematicRole, _thematic_role(out, role.name, role_names)),
            (LG.position, integer(position)),
            (LG.inheritedFrom, None if declared else out.term(role.declared_in)),
        )
        _write_restrictions(out, item, "rrp", role.restriction)
    for member in verb_class.members:
        _write_member(out, node, member)
    roles = {_folded(role.name): out.term(role.key) for role in verb_class.roles}
    for position, frame in enumerate(verb_class.frames, 1):
        out.add(node, (PMOVN.definesFrame, _frame_term(out, verb_class, position)))
        _write_frame(out, _frame_term(out, verb_class, position), frame, roles, role_names)


def _write_member(out: Writer, verb_class: str, member: Member) -> None:
    node = out.term(member.key)
    out.add(verb_class, (LG.member, node))
    out.node(
        node,
        (LG.Member, PMO.Conceptualization),
        (RDFS.label, quoted(member.lemma)),
        (LG.verbnetKey, text(member.verbnet_key)),
    )
    write_sense(out, node, verb_class, member.lemma, "v")
    out.findable(node, *member.sense_keys)
    out.each(node, LG.senseKey, map(text, member.sense_keys))
    out.each(node, LG.uncertainSenseKey, map(text, member.uncertain_sense_keys))
    out.each(node, LG.senseGroup, map(text, member.groupings))
    out.each(node, LG.feature, map(text, member.features))


def _write_frame(
    out: Writer, node: str, frame: SyntacticFrame, roles: Mapping[str, str], role_names: Mapping[str, str]
) -> None:
    syntax = []
    for position, constituent in enumerate(frame.syntax, 1):
        item = under(node, f"syntax/{position}")
        out.add(node, (LG.constituent, item))
        kinds = [_CONSTITUENTS[constituent.category]] if constituent.category in _CONSTITUENTS else []
        out.node(
            item,
            (PMOVN.SynItem, *kinds),
            (RDFS.label, quoted(constituent.category)),
            (PMO.valueDt, text(constituent.value)),
            (LG.position, integer(position)),
        )
        out.each(item, PMO.valueObj, _values(out, constituent, roles))
        ending = "prp" if constituent.category == "PREP" else "rrp"
        restriction = _write_restrictions(out, item, ending, constituent.selectional, constituent.syntactic)
        words = f"{{{constituent.value}}}" if constituent.category == "PREP" else constituent.value
        syntax.append(
            (words if constituent.value else constituent.category) + (restriction and f"[{restriction}]")
        )
    semantics = [
        _write_predicate(out, node, position, predicate, role_names)
        for position, predicate in enumerate(frame.semantics, 1)
    ]
    for name, items in ("syntax", syntax), ("semantics", semantics):
        _write_sequence(out, node, [under(node, f"{name}/{n + 1}") for n in range(len(items))])
    out.node(
        node,
        (PMOVN.VerbNetFrame,),
        (PMOVN.framePrimary, text(frame.primary)),
        (LG.nameKey, text(search_key(frame.primary))),
        (PMOVN.frameSecondary, text(frame.secondary)),
        (PMOVN.frameDescNumber, text(frame.number)),
        (PMOVN.frameXtag, text(frame.xtag)),
        (PMOVN.frameSyntaxDescription, text(" ".join(syntax))),
        (PMOVN.frameSemanticsDescription, text("; ".join(semantics))),
    )
    write_examples(out, node, [Example("", sentence) for sentence in frame.examples], {})
    out.each(node, PMOVN.frameExample, (under(node, f"example/{n + 1}") for n in range(len(frame.examples))))


def _values(out: Writer, constituent: Constituent, roles: Mapping[str, str]) -> list[str | None]:
    """The class's role that a noun phrase expresses, or the entries of a preposition's words."""
    if constituent.category == "NP":
        return [roles.get(_folded(constituent.value.lstrip("?")))]
    if constituent.category != "PREP":
        return []
    # The alternatives are parted by bars, as in `like | as if`, or else by spaces.
    words = constituent.value.split("|" if "|" in constituent.value else None)
    lemmas = (word.strip(" ?").replace("_", " ") for word in words)
    return [write_entry(out, lemma, "p", "en") for lemma in lemmas if lemma]


def _write_predicate(
    out: Writer, frame: str, position: int, predicate: SemanticPredicate, role_names: Mapping[str, str]
) -> str:
    node = under(frame, f"semantics/{position}")
    arguments = ", ".join(value for _, value in predicate.arguments)
    formula = f"{'not ' * predicate.negated}{'maybe ' * predicate.optional}{predicate.name}({arguments})"
    out.add(frame, (LG.semanticPredicate, node))
    out.node(
        node,
        (PMOVN.Pred,),
        (RDFS.label, quoted(predicate.name)),
        (LG.nameKey, text(search_key(predicate.name))),
        (
            PMO.valueObj,
            _individual(out, out.term(f"vn:predicate/{predicate.name}"), PMOVN.PredType, predicate.name),
        ),
        (PMOVN.negPred, boolean(predicate.negated)),
        (LG.optional, boolean(True) if predicate.optional else None),
        (LG.formula, quoted(formula)),
        (LG.position, integer(position)),
    )
    items = [under(node, str(number + 1)) for number in range(len(predicate.arguments))]
    _write_sequence(out, node, items)
    for number, (item, (kind, written)) in enumerate(zip(items, predicate.arguments, strict=True), 1):
        value, named = written.lstrip("?"), None
        if kind == "ThemRole":
            named = _thematic_role(out, _PLURAL_PART.sub("", value), role_names)
        elif kind == "Event" and (stage := _STAGE.match(value)):
            named = _individual(out, PMOVN[f"{stage[1]}EventArg"], PMOVN.EventPredArgType)
        out.node(
            item,
            (PMOVN.PredArg, *([_ARGUMENTS[kind]] if kind in _ARGUMENTS else [])),
            (LG.argumentType, text(kind)),
            (PMO.valueDt, text(value)),
            (PMO.valueObj, named),
            (PMOVN.implPredArg, boolean(value != written)),
            (LG.position, integer(number)),
        )
    return formula


def _write_restrictions(
    out: Writer,
    owner: str,
    ending: str,
    selectional: Restriction | None,
    syntactic: Restriction | None = None,
) -> str:
    """Write them as trees, as a formula and as a flat list of features. Returns the formula."""
    formulas, features = [], []
    for restriction, name, kind in ((selectional, "selectional", ending), (syntactic, "syntactic", "syrp")):
        if restriction:
            node = under(owner, name)
            out.add(owner, (PMOVN.restriction, node))
            formulas.append(_write_restriction(out, node, restriction, kind))
            features += features_of(restriction)
    out.add(owner, (LG.formula, text("; ".join(formulas))))
    out.each(owner, LG.restrictedBy, map(quoted, features))
    return "; ".join(formulas)


def _feature(out: Writer, name: str, ending: str) -> str:
    if name in _named_by_premon(ending):
        return _individual(out, PMOVN[f"{name}_{ending}"], _RESTRICTIONS[ending][1])
    # PreMOn's three kinds are closed lists, so a newer feature is of none of them.
    return _individual(out, out.term(f"vn:feature/{name}_{ending}"), PMOVN.RestrictionProperty, name)


def _write_restriction(out: Writer, node: str, restriction: Restriction, kind: str) -> str:
    types = PMOVN.Restriction, *_RESTRICTIONS[kind][0]
    if restriction.feature:
        sign = PMOVN.ExistAtomicRestriction if restriction.present else PMOVN.AbsentAtomicRestriction
        out.node(
            node,
            (*types, PMOVN.AtomicRestriction, sign),
            (PMO.valueDt, quoted(restriction.feature)),
            (PMO.valueObj, _feature(out, restriction.feature, kind)),
        )
        return restriction.feature if restriction.present else f"not {restriction.feature}"
    logic = PMOVN.OrCompoundRestriction if restriction.logic == "or" else PMOVN.AndCompoundRestriction
    out.node(node, (*types, PMOVN.CompoundRestriction, logic))
    formulas = []
    for number, part in enumerate(restriction.parts, 1):
        out.add(node, (PMO.item, under(node, str(number))))
        formula = _write_restriction(out, under(node, str(number)), part, kind)
        formulas.append(f"({formula})" if len(part.parts) > 1 else formula)
    return f" {restriction.logic or 'and'} ".join(formulas)
