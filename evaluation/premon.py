"""PreMOn's own test queries, and the answers that the sources give to them.

VerbNet's and FrameNet's answers are worked out from their XML, with none of lexgraph's readers. Those about
the entries and roles of all the lexicons together are counted in the readers' records.
"""

import re
import zipfile
from collections import Counter
from pathlib import PurePosixPath
from urllib.parse import unquote

from lxml import etree

from evaluation import data
from lexgraph import LexgraphError, ingest
from lexgraph.model import Lexicon

FN = "{http://framenet.icsi.berkeley.edu}"
RELATIONS = {
    "InheritsFrom": "Inheritance",
    "IsCausativeOf": "Causative_of",
    "IsInchoativeOf": "Inchoative_of",
    "PerspectiveOn": "Perspective_on",
    "Precedes": "Precedes",
    "ReFrameMappings": "ReFraming_Mapping",
    "SeeAlso": "See_also",
    "SubFrameOf": "Subframe",
    "Uses": "Using",
}
CORE_TYPES = {
    "Core": "Core",
    "CoreUnexp": "Core-Unexpressed",
    "ExtraTheme": "Extra-Thematic",
    "Peripheral": "Peripheral",
}
ARGUMENTS = {"": "ThemRole", "Constant": "Constant", "Event": "Event"}


def queries():
    with zipfile.ZipFile(data.file("eval/premon-queries.zip")) as archive:
        names = (name for name in sorted(archive.namelist()) if name.endswith(".qry"))
        return {PurePosixPath(name).stem: archive.read(name).decode() for name in names}


def verdicts(graph, archives):
    """By query: `right`, `wrong`, or the error. `archives` are the sources that the graph was built from."""
    by_name = {archive.source: archive for archive in archives}
    expected = _verbnet(by_name["verbnet"]) | _framenet(by_name["framenet"])
    expected |= _all_lexicons(graph, archives, expected["listPrepSynItemValues4VerbClass"])
    found = {}
    for name, text in queries().items():
        try:
            rows = graph.query(text)
        except LexgraphError as error:
            found[name] = str(error)
        else:
            found[name] = "right" if _agrees(rows, expected[name]) else "wrong"
    return found


def _agrees(rows, expected):
    """A number is a count or how many rows there are. A list has each row's first or last values, or both."""
    if isinstance(expected, int):
        return (rows[0][0] if rows.columns[0].startswith("n") else len(rows)) == expected
    if set(rows.columns) == {"s", "o"}:  # of `SELECT *`, whose order is the store's
        rows = [(row.s, row.o) for row in rows]
    kept = {1: lambda row: row[-1:], 2: lambda row: (row[0], row[-1])}[len(expected[0]) if expected else 1]
    return Counter(tuple(map(_name, kept(row))) for row in rows) == Counter(
        tuple(map(_name, row)) for row in expected
    )


def _name(value):
    """The end of an IRI, or a literal, without the letter case and separators that vocabularies differ in."""
    end = re.split("[/#]", unquote(value))[-1] if str(value).startswith("http") else str(value)
    return re.sub(r"[\s_-]", "", end.lower())


def _roots(archive, *patterns):
    parser = etree.XMLParser(remove_comments=True)
    names = next(found for pattern in patterns if (found := archive.names(pattern)))
    return [etree.fromstring(archive.read(name).data, parser) for name in names]


def _verbnet(archive):
    roots = _roots(archive, "verbnet3.4/*.xml", "*.xml")
    classes = [one for root in roots for one in root.iter("VNCLASS", "VNSUBCLASS")]

    def each(path):
        return [(one.get("ID"), found) for one in classes for found in one.xpath(f"FRAMES/FRAME/{path}")]

    def places(tag):
        return [(id, len(item.xpath("preceding-sibling::*")) + 1) for id, item in each(f"SYNTAX/{tag}")]

    def arguments(kind):
        return [(id, one.get("value").strip().lstrip("?")) for id, one in each(f"*//ARG[@type='{kind}']")]

    def features(tag):
        """Of the restrictions that stand alone: in a group, they are the parts of a compound one."""
        groups = (
            (id, found)
            for id, item in each(f"SYNTAX/{tag}")
            for kind in ("SELRESTR", "SYNRESTR")
            if len(found := list(item.iter(kind))) == 1
        )
        return [(id, one.get("type") + {"SEL": "_rrp", "SYN": "_syrp"}[one.tag[:3]]) for id, (one,) in groups]

    def atoms(tag):
        found = each(f"SYNTAX/{tag}//*[self::SELRESTR or self::SYNRESTR]")
        return list(Counter(id.partition("-")[0] for id, _ in found).items())

    roles = {_name(role.get("type")) for root in roots for role in root.iter("THEMROLE")}
    roles |= {"initialtime", "cause"}  # PreMOn names them, though no class may declare them
    named = ((id, re.sub("_[IJij]$", "", value)) for id, value in arguments("ThemRole"))
    predicates = [(id, one.get("value").strip()) for id, one in each("*//PRED")]
    prepositions = [
        (id, f"{word}-p")
        for id, item in each("SYNTAX/PREP[@value]")
        for word in {
            w.strip(" ?") for w in item.get("value").split("|" if "|" in item.get("value") else None)
        }
    ]
    words = [(id, item.get("value")) for id, item in each("SYNTAX/LEX")]
    return {
        **{
            f"list{name}SynItem4VerbClass": places(name.upper())
            for name in ("Adj", "Adv", "NP", "Prep", "Verb")
        },
        **{f"listPred{name}ArgsValues4VerbClass": arguments(kind) for name, kind in ARGUMENTS.items()},
        **dict.fromkeys(("listFrameSemDesc4VerbClass", "listFrameSynDesc4VerbClass"), len(each("."))),
        **{name: [(word,) for _, word in words] for name in ("listLexSynValues", "listLexSynValuesDT")},
        "countAtomRestNPSyn4VerbFile": atoms("NP"),
        "countAtomRestPrepSyn4VerbFile": atoms("PREP"),
        "listAtomRestNPSyn4VerbClass": len(features("NP")),
        "listLexSynItemValues4VerbClass": words,
        "listPred4VerbClass": len(predicates),
        "listPredArgs4VerbClass": len(each("*//ARG")),
        "listPredThemRoleArgsValues4VerbClass": [(id, name) for id, name in named if _name(name) in roles],
        "listPredValues": list({(name,) for _, name in predicates}),
        "listPredValues4VerbClass": predicates,
        "listPredVerbSpecValues4VerbClass": arguments("VerbSpecific"),
        "listPrepSynItemValues4VerbClass": prepositions,
        "listPropertiesInNPSynRest": list({(name,) for _, name in features("NP")}),
        "listRestrictionsOnNPSyn": [(name,) for _, name in features("NP")],
        "listRestrictionsOnPrepSyn": len(each("SYNTAX/PREP[.//SELRESTR]")),
        "listVerbClasses": min(len(classes), 100),
    }


def _framenet(archive):
    frames = _roots(archive, "frame/*.xml")
    (relations,), (types,) = _roots(archive, "frRelation.xml"), _roots(archive, "semTypes.xml")

    def each(tag):
        return [(frame.get("name"), found) for frame in frames for found in frame.iter(FN + tag)]

    def between_elements(tag):
        return {
            (f"{name}.{one.getparent().get('name')}", f"{name}.{one.get('name')}") for name, one in each(tag)
        }

    def both_ways(pairs):
        return pairs | {pair[::-1] for pair in pairs}

    found, properties = {}, []
    for name, kind in (*RELATIONS.items(), ("Metaphor", "Metaphor")):
        own = [one for group in relations if group.get("name") == kind for one in group]
        wholes = {(one.get("subFrameName"), one.get("superFrameName")) for one in own}
        parts = {
            (
                (one.get("subFrameName"), pair.get("subFEName")),
                (one.get("superFrameName"), pair.get("superFEName")),
            )
            for one in own
            for pair in one
        }
        for suffix, pairs in ("", wholes), ("FER", parts):
            found[f"count{name}{suffix}Triples"] = len(both_ways(pairs) if name == "SeeAlso" else pairs)
        properties += [(f"{name.replace('Mappings', 'Mapping')}FER",)] if parts else []
    properties += [(f"{name}FrameElement",) for name in ("excludes", "requires") if each(f"{name}FE")]
    units = each("lexUnit")
    elements = {f"{name}.{one.get('name')}" for name, one in each("FE")}
    # A few units name an element that their frame lacks. Those are findings.
    named = (f"{name}.{unit.get('incorporatedFE')}" for name, unit in units)
    incorporated = [(element,) for element in named if element in elements]
    return found | {
        **{
            f"count{name}FE": sum(one.get("coreType") == kind for _, one in each("FE"))
            for name, kind in CORE_TYPES.items()
        },
        "countExcludesFETriples": len(both_ways(between_elements("excludesFE"))),
        "countRequiresFETriples": len(between_elements("requiresFE")),
        "countFE": len(each("FE")),
        "countFECoreSet": len(each("FEcoreSet")),
        "countFECoreSetItems": len(each("memberFE")),
        "countFrames": len(frames),
        "countIncorpFE": len(incorporated),
        "countLU": len(units),
        "countLUStatus": len({unit.get("status") for _, unit in units}),
        "listIncorpFE": incorporated,
        "listLU": [(unit.get("ID"),) for _, unit in units],
        "listPropertiesBetweenFE": properties,
        "listStatusTriples": [(unit.get("ID"), unit.get("status")) for _, unit in units],
        "listSubTypeTriples": [
            (one.getparent().get("name"), one.get("superTypeName")) for one in types.iter(FN + "superType")
        ],
    }


def _all_lexicons(graph, archives, prepositions):
    lexicon = Lexicon()
    for archive in archives:
        lexicon.add(ingest.read(archive))
    letters = {"a": "j", "adv": "r", "prep": "p"}
    senses = [
        ((language, lemma.replace("_", " "), letters.get(pos, pos)), concept)
        for language, lemma, pos, concept in (
            *(
                (r.language, a.lemma, a.pos, r.key)
                for r in lexicon.rolesets
                for a in r.aliases
                if not a.argument
            ),
            *(("en", member.lemma, "v", one.key) for one in lexicon.classes for member in one.members),
            *(("en", unit.lemma, unit.pos, one.key) for one in lexicon.frames for unit in one.lexical_units),
        )
    ]
    evoking = {entry for entry, _ in senses}
    # An entry that evokes nothing is a preposition of VerbNet's, or the verb that a phrase is built on.
    built_on = graph.query(
        "SELECT DISTINCT ?tag ?verb { ?e decomp:subterm [ lime:language ?tag ; rdfs:label ?verb ] }"
    )
    others = {(tag, verb, "v") for tag, verb in built_on}
    others |= {("en", word[:-2].replace("_", " "), "p") for _, word in prepositions}
    synsets = {key: synset.key for synset in lexicon.synsets for key in synset.sense_keys}
    members = (member for one in lexicon.classes for member in one.members)
    in_wordnet = {
        (m.lemma.replace("_", " "), synsets[key]) for m in members for key in m.sense_keys if key in synsets
    }
    roles = sum(len(one.roles) for one in (*lexicon.rolesets, *lexicon.classes))
    idle = "countLexicalEntriesNotEvoking", "listLexicalEntriesNotEvoking", "listLexicalEntriesEvoking"
    return {
        **dict.fromkeys(("countEvokes", "countEvokesLexEntries"), len(set(senses))),
        **dict.fromkeys(
            ("countLexicalEntries", "listLexicalEntries", "countLexEntry"), len(evoking | others)
        ),
        **dict.fromkeys(idle, len(others - evoking)),  # the last, despite its name, asks the same
        **dict.fromkeys(
            ("countSemRole", "listSemRole"), roles + sum(len(f.elements) for f in lexicon.frames)
        ),
        "countLexicalEntriesEvoking": len(evoking),
        "countConceptualizations": len(senses) + len(in_wordnet),
        "count": len(graph.build.store),
    }
