"""Judges a roleset and its arguments as an annotation writes them."""

from collections.abc import Callable
from typing import NamedTuple

from lexgraph.annotations.amr import concept_of, roleset_spellings
from lexgraph.annotations.standoff import frame_file_id
from lexgraph.graph.extracts import Entry, Inventory
from lexgraph.ids import Label, headword_of, id_of

_MODIFIERS = (
    "ADJ ADV CAU COM CSQ CXN DIR DIS DSP EXT GOL LOC LVB MNR MOD NEG PNC PRD PRN PRP PRR PRT PRX REC TMP"
)
_LABELS_OF_ANY_ROLESET = frozenset(
    ("rel", "Support", "ARGM", "LINK-SLC", "LINK-PSV", "LINK-PRO", "LINK-PCR")
) | {f"ARGM-{modifier}" for modifier in _MODIFIERS.split()}
_NEAR_MATCH_SCORE = 80


class Verdict(NamedTuple):
    """`code` is empty when nothing is wrong. Without an `entry`, numbered arguments cannot be judged."""

    entry: Entry | None
    code: str = ""
    message: str = ""
    suggestions: tuple[str, ...] = ()
    sound_labels: frozenset[str] = _LABELS_OF_ANY_ROLESET

    def on(self, inventory: Inventory, roleset: str, label: Label) -> "Verdict":
        """The verdict on a label that is not among the sound ones."""
        if not label.is_numbered:
            return Verdict(None, "label-unknown", f"{label} is not a known label or modifier")
        if self.entry is None:
            return Verdict(None)
        # An annotation cannot say which of two rolesets with one id it means.
        if (twin := inventory.roleset(f"{self.entry.key}~2")) and label.role in twin.labels:
            return Verdict(None)
        defined = ", ".join(role for role in self.entry.labels if Label(role).is_numbered) or "none"
        return Verdict(None, "argument-undefined", f"{roleset} has no {label.role}; it defines {defined}")


def judge(inventory: Inventory, prefix: str, id: str) -> Verdict:
    if entry := _find(inventory, prefix, [frame_file_id(id) if prefix == "nb" else id]):
        return _found(entry)
    sense = id.rpartition(".")[2]
    if sense == "LV":
        return Verdict(None, "light-verb", f"{id} is a light verb with no roleset of its own")
    if sense in ("XX", "00"):
        return Verdict(None, "sense-unassigned", f"{id} has been given no sense")
    return _unknown(inventory, prefix, id, [id], str)


def judge_concept(inventory: Inventory, concept: str, has_arguments: bool, is_umr: bool) -> Verdict:
    spellings = roleset_spellings(concept)
    if entry := _find(inventory, "pb", spellings):
        if entry.in_amr is False and not is_umr:
            return _found(entry, "roleset-outside-amr", f"{concept} is in PropBank, but AMR does not use it")
        return _found(entry)
    if concept.endswith("-00"):
        return Verdict(None, "sense-unassigned", f"{concept} marks a predicate that has no frame yet")
    if not spellings:
        if has_arguments:
            return Verdict(None, "sense-unassigned", f"{concept} has numbered arguments but no sense number")
        return Verdict(None)
    # `covid-19` and `f-16` are plain concepts.
    if not (has_arguments or concept[-2] in "09" or _senses(inventory, "pb", spellings)):
        return Verdict(None)
    return _unknown(inventory, "pb", concept, spellings, concept_of)


def _found(entry: Entry, code: str = "", message: str = "") -> Verdict:
    return Verdict(entry, code, message, (), _LABELS_OF_ANY_ROLESET.union(entry.labels))


def _find(inventory: Inventory, prefix: str, spellings: list[str]) -> Entry | None:
    inventory.require(prefix)
    found = (inventory.roleset(f"{lexicon}:{id}") for lexicon in (prefix, "draft") for id in spellings)
    return next(filter(None, found), None)


def _unknown(
    inventory: Inventory, prefix: str, written: str, spellings: list[str], spell: Callable[[str], str]
) -> Verdict:
    message = f"{written} is not in {inventory.edition(prefix)}"
    formers = [former for id in spellings for former in inventory.formers(id)] if prefix == "pb" else []
    if formers:
        release = max(former.release for former in formers)
        ids = {id_of(former.current) for former in formers if former.release == release and former.current}
        advice = f"; the roleset of that name in {release} became {{}}"
        if not ids:
            return Verdict(None, "roleset-unknown", f"{message}; it was in {release}, and has no successor")
    else:
        ids, advice = _near_matches(inventory, prefix, spellings), "; did you mean {}?"
    suggestions = tuple(spell(id) for id in sorted(ids))
    message += advice.format(" or ".join(suggestions)) if suggestions else ""
    return Verdict(None, "roleset-unknown", message, suggestions)


def _senses(inventory: Inventory, prefix: str, spellings: list[str]) -> list[str]:
    lemmas = inventory.ids_by_lemma(prefix)
    return [id for spelling in spellings for id in lemmas.get(headword_of(spelling).lower(), ())]


def _near_matches(inventory: Inventory, prefix: str, spellings: list[str]) -> set[str]:
    """Other senses of the lemma, or of the nearest lemma; one with the same number if there is one."""
    lemma, dot, sense = spellings[0].rpartition(".")
    ids = _senses(inventory, prefix, spellings)
    if not ids:
        from rapidfuzz import fuzz, process

        lemmas = inventory.ids_by_lemma(prefix)
        word = (lemma if dot else sense).lower()
        # A slip seldom hits the first letter, and `south` is no misspelling of `mouth`.
        rivals = [rival for rival in lemmas if rival[:1] == word[:1]]
        best = process.extractOne(word, rivals, scorer=fuzz.ratio, score_cutoff=_NEAR_MATCH_SCORE)
        ids = lemmas[best[0]] if best else []
    same_number = {id for id in ids if id.rpartition(".")[2].lstrip("0") == sense.lstrip("0")}
    return same_number or set(ids[:5])
