"""Rolesets as triples: PropBank's, NomBank's, other languages' and the user's drafts."""

from collections import Counter
from collections.abc import Container, Iterable

from lexgraph.ids import prefix_of, shown_id, source_of
from lexgraph.model import FormerRoleset, Lexicon, MultiwordPattern, Predicate, Role, Roleset
from lexgraph.ontology.entries import write_examples, write_sense, write_subterm
from lexgraph.ontology.provenance import write_concept
from lexgraph.ontology.terms import LG, PMO, PMONB, PMOPB, RDFS, SKOS, integer, quoted, text, under
from lexgraph.ontology.writer import Parts, Writer

# PreMOn has individuals for these labels and tags only.
_MODIFIERS = "adj adv cau com cxn dir dis dsp ext gol loc lvb mnr mod neg pnc prd prn prp rcl rec slc tmp vsp"
_NOMBANK_MODIFIERS = "adv cau dir dis ext loc mnr neg pnc prd tmp"
_ARGUMENTS = {
    PMOPB: {f"arg{n}" for n in "0123456a"} | {f"argm-{tag}" for tag in _MODIFIERS.split()},
    PMONB: {f"arg{n}" for n in "012345"} | {f"argm-{tag}" for tag in _NOMBANK_MODIFIERS.split()},
}
_TAGS = {tag.upper(): PMOPB[f"argm-{tag}"] for tag in _MODIFIERS.split()} | {
    tag.upper(): PMOPB[f"tag-{tag}"] for tag in ("pag", "ppt", "vsp")
}


def write_rolesets(parts: Parts, lexicon: Lexicon) -> None:
    verbs = {
        (prefix_of(roleset.key), alias.lemma)
        for roleset in lexicon.rolesets
        for alias in roleset.aliases
        if alias.pos == "v"
    }
    for roleset in lexicon.rolesets:
        out = parts.source(source_of(roleset.key))
        _write_roleset(out, roleset)
        for idiom in (alias.lemma for alias in roleset.aliases if alias.pos == "m"):
            for verb in _verbs_of_idiom(idiom, roleset, verbs):
                write_subterm(out, idiom, "m", verb, roleset.language)
    _write_predicates(parts, lexicon.predicates)


def _write_roleset(out: Writer, roleset: Roleset) -> None:
    node, prefix = out.term(roleset.key), prefix_of(roleset.key)
    write_concept(
        out, roleset.key, (LG.Roleset, (PMONB if prefix == "nb" else PMOPB).Roleset), roleset.location
    )
    out.add(
        node,
        (SKOS.definition, _definition(roleset, roleset.language)),
        (LG.nativeDefinition, text(roleset.native_description, roleset.language)),
        (LG.language, quoted(roleset.language)),
        (LG.lemma, text(roleset.lemma.replace("_", " "))),
        (LG.seed, text(roleset.seed)),
    )
    out.findable(node, roleset.id)
    out.each(node, SKOS.note, (text(note, "en") for note in roleset.notes))
    out.each(node, LG.nativeNote, (text(note, roleset.language) for note in roleset.native_notes))
    out.each(node, LG.flag, map(text, roleset.flags))
    for usage in dict.fromkeys(roleset.usage):
        out.add(
            node, (LG.usedIn if usage.in_use else LG.notUsedIn, text(f"{usage.resource} {usage.version}"))
        )
    out.add(node, (LG.amrId, quoted(shown_id(roleset.key)) if _is_used_by_amr(roleset) else None))
    for kind, name, path, link in (
        (LG.Batch, roleset.batch, "batch", LG.batch),
        (LG.CopyGroup, roleset.copy_group, "copies", LG.copyGroup),
    ):
        if name:
            group = out.term(f"{prefix}:{path}/{name}")
            out.add(node, (link, group))
            if out.is_new(group):
                out.node(group, (kind,), (RDFS.label, quoted(name)))

    uses = Counter(label for example in roleset.examples for label in {span.label for span in example.spans})
    for role in roleset.roles:
        _write_role(out, roleset, role, uses[role.label])
    unused = (role.label for role in roleset.roles if prefix == "pb" and not uses[role.label])
    out.each(node, LG.argumentWithoutExample, map(text, unused))
    roles = {role.label: out.term(role.key) for role in reversed(roleset.roles)}
    _write_aliases(out, roleset, roles)
    write_examples(out, node, roleset.examples, roles | {"rel": node})
    for number, pattern in enumerate(roleset.patterns, 1):
        _write_pattern(out, roleset, under(node, f"pattern/{number}"), pattern)


def _is_used_by_amr(roleset: Roleset) -> bool:
    """AMR's own rolesets share a file with UMR's, and count unless they say that only UMR uses them."""
    releases = {(usage.version, usage.in_use) for usage in roleset.usage if usage.resource == "AMR"}
    if "amr-umr" in roleset.flags:
        return not releases or any(in_use for _, in_use in releases)
    return ("2019", True) in releases


def _definition(one: Roleset | Role, language: str) -> str | None:
    """In English, unless there is only a native one."""
    return text(one.description, language if one.description == one.native_description else "en")


def _write_role(out: Writer, roleset: Roleset, role: Role, examples: int) -> None:
    premon = PMONB if prefix_of(roleset.key) == "nb" else PMOPB
    node, argument = out.term(role.key), role.label.lower()
    out.add(out.term(roleset.key), (PMO.semRole, node))
    out.node(
        node,
        (LG.Role, premon.SemanticRole, PMO.SemanticRole),
        (RDFS.label, text(role.label)),
        (premon.argument, premon[argument] if argument in _ARGUMENTS[premon] else None),
        (SKOS.definition, _definition(role, roleset.language)),
        (LG.nativeDefinition, text(role.native_description, roleset.language)),
        (SKOS.note, text(role.note, "en")),
        (LG.nativeNote, text(role.native_note, roleset.language)),
        (LG.functionTag, text(role.tag)),
        (PMOPB.tag, _TAGS.get(role.tag) if premon is PMOPB else None),
        (LG.exampleCount, integer(examples)),
    )


def _write_aliases(out: Writer, roleset: Roleset, roles: dict[str, str]) -> None:
    owner = out.term(roleset.key)
    for number, alias in enumerate(roleset.aliases, 1):
        node = under(owner, f"{'argument-alias' if alias.argument else 'alias'}/{number}")
        if alias.argument:
            # `buyer` names a role of buy.01, and does not evoke the event.
            lemma = alias.lemma.replace("_", " ")
            out.add(owner, (LG.argumentAlias, node))
            out.node(
                node,
                (LG.ArgumentAlias,),
                (LG.lemma, text(lemma)),
                (LG.partOfSpeech, text(alias.pos)),
                (LG.argument, quoted(alias.argument)),
                (LG.role, roles.get(alias.argument)),
            )
            out.findable(node, lemma)
        else:
            out.add(owner, (LG.alias, node))
            out.node(node, (LG.Alias, PMO.Conceptualization))
            write_sense(out, node, owner, alias.lemma, alias.pos, roleset.language)


def _verbs_of_idiom(idiom: str, roleset: Roleset, verbs: Container[tuple[str, str]]) -> list[str]:
    """A roleset's patterns cover all its idioms at once: `cast light` is not built on `shed`."""
    words = idiom.replace("_", " ").split()
    if len(words) < 2:
        return []
    tagged = [(token.word, token.pos) for pattern in roleset.patterns for token in pattern.tokens]
    marked = {word for word, pos in tagged if word and pos.upper().startswith("V")}
    found = marked.intersection(words)
    # The patterns leave some idioms out. `move bowels` starts with a verb; `cut above` is tagged a noun.
    is_tagged = words[0] in {word for word, _ in tagged} | {a.lemma for a in roleset.aliases if a.pos != "v"}
    if not is_tagged and (prefix_of(roleset.key), words[0]) in verbs:
        found.add(words[0])
    # `done for` has its pattern's one verb in another form.
    return sorted(found or (marked if len(marked) == 1 else ()))


def _write_pattern(out: Writer, roleset: Roleset, node: str, pattern: MultiwordPattern) -> None:
    out.add(out.term(roleset.key), (LG.pattern, node))
    out.node(node, (LG.MultiwordPattern,), (RDFS.label, text(pattern.name)), (LG.slots, text(pattern.slots)))
    for number, token in enumerate(pattern.tokens, 1):
        item = under(node, f"token/{number}")
        out.add(node, (LG.token, item))
        out.node(
            item,
            (LG.Token,),
            (RDFS.label, text(token.word)),
            (LG.slot, text(token.slot)),
            (LG.partOfSpeech, text(token.pos)),
            (LG.headSlot, text(token.head)),
            (LG.dependency, text(token.dependency)),
            (LG.argument, text(token.argument)),
        )
    for number, (literal, idiomatic) in enumerate(pattern.mappings, 1):
        item = under(node, f"metaphor/{number}")
        out.add(node, (LG.metaphor, item))
        out.node(item, (LG.Metaphor,), (LG.literalGraph, text(literal)), (LG.idiomaticGraph, text(idiomatic)))


def _write_predicates(parts: Parts, predicates: Iterable[Predicate]) -> None:
    for predicate in predicates:
        # A predicate names its lexicon only through its rolesets.
        prefix = prefix_of(predicate.rolesets[0]) if predicate.rolesets else "pb"
        out, node = (
            parts.source(source_of(f"{prefix}:")),
            parts.fresh_term(f"{prefix}:predicate/{predicate.lemma}"),
        )
        out.node(node, (LG.Predicate,), (RDFS.label, text(predicate.lemma)))
        out.each(node, LG.roleset, map(out.term, predicate.rolesets))
        out.each(node, SKOS.note, (text(note, "en") for note in predicate.notes))


def write_former_rolesets(parts: Parts, former_rolesets: Iterable[FormerRoleset]) -> None:
    for former in former_rolesets:
        graph = "propbank-history" if "propbank-history" in former.sources else "propbank"
        out = parts.writer(graph, "propbank", *former.sources)
        successor = shown_id(former.current) if former.current else "deleted"
        node = parts.fresh_term(f"former:{former.release}/{former.id}-{former.pos}/{successor}")
        out.node(
            node,
            (LG.FormerRoleset,),
            (LG.formerId, quoted(former.id)),
            (LG.release, quoted(former.release)),
            (LG.partOfSpeech, text(former.pos)),
            (LG.became, out.term(former.current) if former.current else None),
            (LG.evidence, text(former.evidence)),
        )
        out.each(node, LG.source, (out.term(f"source:{source}") for source in former.sources))
        out.each(node, LG.argumentChange, (quoted(f"{old}>{new}") for old, new in former.arguments))
        if former.id != successor:
            out.findable(node, former.id)
