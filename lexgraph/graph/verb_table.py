"""The verbs of a class, a frame, a metaframe or an alternation, as a table for a paper.

Each sense of a verb has a row, in every language, and a translation stands under its English verb. The
columns that a paper would print come first, and then the origin and confidence of each.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from lexgraph.graph import cases
from lexgraph.graph.alternations import Alternation, taken_by
from lexgraph.graph.numbering import Claim
from lexgraph.graph.verb_rows import Verb, Verbs
from lexgraph.ids import shown_id
from lexgraph.tabular import FlatTable

YES, NOT_LISTED = "yes", "not listed"


class VerbTable(FlatTable):
    """`printed` are the columns without origins and confidences. `verbs` are the rows' own records."""

    def __init__(self, listed: Verbs, english: Sequence[Verb]) -> None:
        """Of some or all of the English verbs that are listed."""
        subject, verbs = listed.subject, listed.rows(english)
        self.subject, self.verbs = subject, verbs
        self.name = subject.name if isinstance(subject, Alternation) else subject.id
        self.places = list(dict.fromkeys(name for verb in verbs for name in verb.place))
        self.roles = listed.roles(verbs)
        self.languages = sorted({language for verb in verbs for language in verb.translations})
        connection, keys = subject.connection, [verb.key for verb in verbs if verb.key]
        self.cases = cases.cases(connection, [verb.key for verb in verbs if verb.language != "en"])
        self.has_corpora = bool(cases.attested_languages(connection))
        frequencies, guessed = (
            cases.frequencies(connection, keys) if self.has_corpora else (Counter(), Counter())
        )
        taken = {each: taken_by(each) for each in {each for verb in verbs for each in verb.classes}}
        self.alternations = sorted(set().union(*taken.values()), key=lambda each: each.position)

        values, sources = _Columns(), _Columns()
        values["verb"] = [verb.lemma for verb in verbs]
        values["language"] = [verb.language for verb in verbs]
        _add_claims(values, sources, "roleset", [verb.sense for verb in verbs], are_keys=True)
        values["meaning"] = [verb.meaning or None for verb in verbs]
        for name in self.places:
            values[name] = [verb.place.get(name) for verb in verbs]
        for role in self.roles:
            _add_claims(values, sources, role, [verb.arguments.get(role) for verb in verbs])
        for each in self.alternations:
            takes = [[each in taken[own] for own in verb.classes] for verb in verbs]
            values[each.name] = [YES if any(own) else NOT_LISTED if own else None for own in takes]
        known = cases.attested_languages(connection)
        values["frequency"] = [frequencies[v.key] if v.key and v.language in known else None for v in verbs]
        if guessed:
            sources["frequency_guessed"] = [guessed[verb.key] if verb.key else None for verb in verbs]
        for language in self.languages:
            claims = [verb.translations.get(language) for verb in verbs]
            _add_claims(values, sources, f"translation_{language}", claims, are_keys=True)
        for role in self.roles:
            found = [self.case(verb, role) for verb in verbs]
            if any(found):
                values[f"{role}_case"] = [case and case.name for case in found]
                for place, name in enumerate(("origin", "share", "instances"), 1):
                    sources[f"{role}_case_{name}"] = [case[place] if case else None for case in found]
        self.printed = list(values)
        super().__init__([*values, *sources], zip(*values.values(), *sources.values(), strict=True))

    def case(self, verb: Verb, role: str) -> cases.Case | None:
        argument = verb.arguments.get(role)
        return self.cases.get(f"{verb.key}.{argument.value}") if argument else None


_Columns = dict[str, Sequence[object]]


def _add_claims(
    values: _Columns, sources: _Columns, name: str, claims: Sequence[Claim | None], are_keys: bool = False
) -> None:
    values[name] = [claim and (shown_id(claim.value) if are_keys else claim.value) for claim in claims]
    prefix = "" if name == "roleset" else f"{name}_"
    sources[f"{prefix}origin"] = [claim and claim.origin for claim in claims]
    sources[f"{prefix}confidence"] = [claim and claim.confidence for claim in claims]
