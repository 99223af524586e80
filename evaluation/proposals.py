"""Proposed rolesets against a lexicon that people made, which links its verbs to English rolesets.

A proposal is *exact* if the lexicon names its origin for that verb, and *right* if it names the origin or a
paraphrase of it, by `align`. Only verbs that have a link are judged. A lexicon lacks some true senses, so
precision is a lower bound.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple
from zipfile import ZipFile
from zlib import crc32

from lxml import etree

from evaluation import data
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.ids import headword_of, id_of, prefix_of
from lexgraph.ontology.terms import LG

_ENGLISH_ID = re.compile(r"[A-Za-z_-]+\.\d\d\b")


class Scores(NamedTuple):
    verbs: int  # of the lexicon that got a proposal
    coverage: float  # their share of its verbs
    first_exact: float
    first_right: float
    per_verb: float
    precision: float  # the share of proposals that are right, for a sense that no earlier one found
    recall: float  # the share of those verbs' senses that have a right proposal
    repeated: float  # the share of proposals that only find a sense again


def is_held_out(verb):
    """The method was chosen without sight of this half."""
    return crc32(verb.encode()) % 2 == 1


def verbo_brasil(graph):
    """By verb, the ids of each sense's English rolesets. They are followed from PropBank 2.1.5."""
    sources, senses = LexiconIndex(graph).sources, defaultdict(list)
    with ZipFile(data.verbo_brasil()) as archive:
        roots = [etree.fromstring(archive.read(name)) for name in archive.namelist() if name.endswith(".xml")]
    for roleset in (roleset for root in roots for roleset in root.iter("roleset")):
        today = set()
        for id in _ENGLISH_ID.findall(roleset.get("framnet", "").lower()):
            formers = [former for former in sources.formers(id, "2.1.5") if former.pos in ("v", "")]
            today |= {id_of(former.current) for former in formers if former.current}
            today |= {id} if not formers and sources.outline(f"pb:{id}") else set()
        if today:
            senses[headword_of(roleset.get("id")).lower()].append(today)
    return dict(senses)


def in_graph(graph, language):
    """The same, for a lexicon that the graph has."""
    pattern = f'?r {LG.language} "{language}" . ?r {LG.translation} ?english ; {LG.lemma} ?verb'
    links, senses = defaultdict(set), defaultdict(list)
    for iri, verb, english in graph.connection.select(f"SELECT ?r ?verb ?english WHERE {{ {pattern} }}"):
        if prefix_of(key := graph.connection.iris.key(english)) == "pb":
            links[verb, iri].add(id_of(key))
    for (verb, _), english in sorted(links.items()):
        senses[verb].append(english)
    return dict(senses)


class Judge:
    def __init__(self, finder, gold):
        self.gold = gold
        self._is_paraphrase = cache(
            lambda one, other: finder.paraphrase(f"pb:{one}", f"pb:{other}") is not None
        )

    def is_exact(self, verb, origin):
        return any(origin in sense for sense in self.gold[verb])

    def senses(self, verb, origin):
        """The places of the verb's senses for which this origin is right."""
        return {
            place
            for place, sense in enumerate(self.gold[verb])
            if origin in sense or any(self._is_paraphrase(origin, english) for english in sense)
        }

    def scores(self, origins):
        """`origins` has the ids of each verb's proposals, the likeliest first."""
        totals = Counter()
        for verb in self.gold:
            if not origins.get(verb):
                continue
            found = set()
            for origin in origins[verb]:
                senses = self.senses(verb, origin)
                totals.update(proposals=1, right=bool(senses), repeated=bool(senses) and senses <= found)
                found |= senses
            first = origins[verb][0]
            totals.update(exact=self.is_exact(verb, first), first=bool(self.senses(verb, first)))
            totals.update(verbs=1, found=len(found), senses=len(self.gold[verb]))
        verbs, proposals = totals["verbs"], totals["proposals"]
        return Scores(
            *(
                verbs,
                verbs / len(self.gold),
                totals["exact"] / verbs,
                totals["first"] / verbs,
                proposals / verbs,
            ),
            *(
                (totals["right"] - totals["repeated"]) / proposals,
                totals["found"] / totals["senses"],
                totals["repeated"] / proposals,
            ),
        )

    def calibration(self, claims, bounds=(0, 0.4, 0.6, 0.8)):
        """Of (verb, origin, confidence), by band: how many, their mean, and the share that is right."""
        bands = defaultdict(list)
        for verb, origin, confidence in claims:
            if verb in self.gold:
                band = max(bound for bound in bounds if bound <= confidence)
                bands[band].append((confidence, bool(self.senses(verb, origin))))
        return {
            band: (len(own), *(sum(column) / len(own) for column in zip(*own, strict=True)))
            for band, own in sorted(bands.items())
        }


def origins_of(proposals):
    by_verb = defaultdict(list)
    for proposal in sorted(proposals, key=lambda proposal: -proposal.confidence):
        by_verb[proposal.verb].append(proposal.origin)
    return by_verb


def universal_propbank(graph, language):
    return list(graph.corpora.verb_uses([data.file("corpora/up-b955f2a.zip")], language, Counter()))
