"""Scores of English alignment against the gold sets, as percentages.

A system is anything with the two methods of `FromGraph`.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from evaluation import data
from lexgraph.ids import name_of, owner_of

BANDS = ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))


class Scored(NamedTuple):
    row: dict
    relation: str | None
    given: dict  # the confidence of each pair
    gold: set


class FromGraph:
    def __init__(self, graph):
        self.graph = graph

    def align(self, left, right):
        found = self.graph.align(left, right)
        return found.relation, {(pair.left, pair.right): pair.confidence for pair in found}

    def frames(self, id):
        """By accepted frame, the elements of each role."""
        roleset = self.graph.roleset(id)
        found = {link.object.id: defaultdict(set) for link in roleset.linked("frame")}
        for role in roleset.roles:
            for link in role.linked("frameElement"):
                found[owner_of(link.object.id)][role.label].add(name_of(link.object.id))
        return found


def scored(system, row, column="pairs"):
    relation, given = system.align(row["left"], row["right"])
    gold = {tuple(pair.split("=")) for pair in (row[column] or "").split()}
    if "left_judged" in row and gold:  # between unrelated rolesets, any pair is false
        left, right = row["left_judged"].split(), row["right_judged"].split()
        given = {
            pair: confidence for pair, confidence in given.items() if pair[0] in left and pair[1] in right
        }
    return Scored(row, relation, given, gold)


def answers(system, name, rows):
    """What the system says to each row of the gold set of that name."""
    if name == "links":
        return [(row, system.frames(row["roleset"]).get(row["frame"])) for row in rows]
    return [scored(system, row) for row in rows]


def share(values):
    values = list(values)
    return 100 * sum(values) / len(values) if values else math.nan


def scores(some, counts=lambda pair: True):
    """Precision and F1 as percentages, summed over the rows."""
    right = sum(counts(pair) for one in some for pair in one.gold & one.given.keys())
    given = sum(counts(pair) for one in some for pair in one.given)
    due = sum(counts(pair) for one in some for pair in one.gold)
    return 100 * right / max(given, 1), 200 * right / max(given + due, 1)


def is_renumbered(pair):
    return pair[0] != pair[1]


def pair_figures(found):
    written, drawn = ([one for one in found if one.row["part"] == part] for part in ("written", "drawn"))
    return {
        "written pairs, F1": scores(written)[1],
        "written pairs, renumbered F1": scores(written, is_renumbered)[1],
        "written converses, F1": scores([one for one in written if one.row["relation"] == "converse"])[1],
        "written causatives, F1": scores([one for one in written if one.row["relation"] == "causes"])[1],
        "relation named rightly": share(one.relation == one.row["relation"] for one in written if one.given),
        "drawn pairs aligned, unrelated": share(bool(one.given) for one in drawn if not one.gold),
        "drawn pairs aligned, related": share(bool(one.given) for one in drawn if one.gold),
    }


def same_frame_figures(found):
    precision, f1 = scores(found)
    return {
        "same frame, precision": precision,
        "same frame, F1": f1,
        "same frame, renumbered F1": scores(found, is_renumbered)[1],
    }


def link_figures(links):
    has_frame, roles = defaultdict(dict), defaultdict(list)
    for row, elements in links:
        if row["verdict"] == "yes":
            band = has_frame[row["band"]]
            band[row["roleset"]] = band.get(row["roleset"]) or elements is not None
            for label, _, names in (
                pair.partition("=") for pair in (row["roles"] or "").split() if elements is not None
            ):
                due = names.split("|")
                roles["precision"] += [name in due for name in elements[label]]
                roles["recall"] += [] if "-" in due else [bool(elements[label] & set(due))]
    wrong = share(row["verdict"] == "no" for row, elements in links if elements is not None)
    return (
        {"accepted frame links that are wrong": wrong}
        | {
            f"{band} rolesets with a right frame": share(has_frame[band].values())
            for band in ("common", "rare")
        }
        | {f"roles in right frames, {name}": share(roles[name]) for name in ("precision", "recall")}
    )


# For each gold set, what makes its figures from its answers.
FIGURES = {
    "pairs": pair_figures,
    "same-frame": same_frame_figures,
    "converse": lambda found: {"converse.tsv, F1": scores(found)[1]},
    "unrelated": lambda found: {"unrelated.tsv, aligned": share(bool(one.given) for one in found)},
    "links": link_figures,
}


def calibration(some):
    """For each band: the number of pairs, their mean confidence, and the share that are right."""
    pairs = [(confidence, pair in one.gold) for one in some for pair, confidence in one.given.items()]
    bands = {band: [pair for pair in pairs if band[0] <= pair[0] < band[1]] for band in BANDS}
    return {band: (len(own), *map(share, zip(*own, strict=True))) for band, own in bands.items() if own}


def blind(graph):
    """Pairs that were drawn from the aligner's answers, and labelled without sight of them."""
    found = [scored(FromGraph(graph), row, "roles") for row in data.gold("blind-pairs.tsv")]
    unrelated = defaultdict(list)
    for one in found:
        left, right = ({m.id for m in graph.metaframes(one.row[end])} for end in ("left", "right"))
        if one.row["chosen_by"].startswith("co-member") and left & right:
            unrelated[one.row["chosen_by"]].append(not one.gold)
    named = share(one.relation == one.row["relation"] for one in found if one.given and one.gold)
    return calibration(found), {
        "co-members that are unrelated": share(unrelated["co-member"]),
        "  with every pair as likely": share(unrelated["co-member, by pair"]),
        "random answers, relation named rightly": named,
    }
