"""Which of a roleset's frames one use has, and which of a frame's alternative elements an argument has."""

from collections.abc import Iterable, Mapping, Sequence

from lexgraph.conversion.labels import LinkedLabels, Naming
from lexgraph.conversion.uses import LEAVE, Clues, Rule, Test, rules
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.graph.links import Threshold
from lexgraph.ids import id_of, link_key, prefix_of, role_key, shown_id
from lexgraph.ontology.terms import LG, ONTOLEX, PMOFN


class FrameLabels(LinkedLabels):
    """With `doubtful`, a use that seems to have none of its roleset's frames gets the usual one."""

    def __init__(
        self, connection: Connection, lexicon: LexiconIndex, threshold: Threshold, doubtful: bool
    ) -> None:
        super().__init__(connection, lexicon, "framenet", threshold)
        self._doubtful = doubtful
        # Before the unified release, the rules' ids meant other rolesets.
        self._has_rules = lexicon.sources.version("propbank") >= "3"

    def _chosen(self, key: str, clues: Clues, admitted: Sequence[str], linked: Sequence[str]) -> Naming:
        tests: list[Test] = []
        frames: Sequence[str]
        own = rules("rolesets", id_of(key)) if self._has_rules and prefix_of(key) == "pb" else ()
        if rule := next(iter(_holding(own, clues, tests)), None):
            frame, why = f"fn:{rule.frame}", "this seems to be a light verb, an idiom or a rarer sense"
            frames = [frame] if frame in linked and self._admits(key, "frame", frame) else []
        else:
            frames = self._listing(clues, admitted)
            why = f"FrameNet has {clues.lemma!r} only in other frames"
        if frames:
            naming = self._fitting(key, clues, frames, linked)
            naming = self._renamed(key, naming, rule.elements) if rule else naming
            labels = {element: role for role, element in naming.roles.items()}
            of_frame = (each.in_labels(labels) for each in rules("frames", naming.name))
            holding = _holding(of_frame, clues, tests)
            if self._doubtful or not any(each.frame == LEAVE for each in holding):
                for each in holding:
                    naming = self._renamed(key, naming, each.elements)
                return naming._replace(tests=tuple(tests))
            why, admitted = "this seems to be a light verb or a figurative use", [f"fn:{naming.name}"]
        elif self._doubtful:
            return self._fitting(key, clues, admitted, linked)._replace(tests=tuple(tests))
        message = f"{shown_id(key)} may not be {id_of(admitted[0])} here: {why}"
        return Naming(code="doubtful", message=message, tests=tuple(tests))

    def _listing(self, clues: Clues, frames: Sequence[str]) -> Sequence[str]:
        """A noun or adjective often has other frames than its verb. One that FrameNet lacks may have any."""
        if not clues.lemma:
            return frames
        evoked = self._objects(f"entry:en/{clues.lemma}-{clues.pos}", ONTOLEX.evokes)
        return [f for f in frames if f in evoked] if any(prefix_of(f) == "fn" for f in evoked) else frames

    def _fitting(self, key: str, clues: Clues, frames: Sequence[str], linked: Sequence[str]) -> Naming:
        """The first frame, unless the use has an ARG0 and only a later one has an element for that."""
        if len(linked) > 1 and (naming := self._by_causer(key, clues, frames[0], linked)):
            return naming
        namings = (self._naming(key, frame, clues) for frame in frames)
        whole = (naming for naming in namings if "ARG0" in naming.roles or "ARG0" not in clues.roles)
        return next(whole, None) or self._naming(key, frames[0], clues)

    def _by_causer(self, key: str, clues: Clues, frame: str, linked: Sequence[str]) -> Naming | None:
        """For a roleset that has both a causative frame and its inchoative one."""
        if "ARG0" not in clues.roles and not clues.lacks_causer:
            return None
        with_causer = clues._replace(roles=[*clues.roles, "ARG0"])
        for causative in linked:
            for inchoative in self._objects(causative, PMOFN.isCausativeOf):
                pair = causative, inchoative
                if frame in pair and all(f in linked and self._admits(key, "frame", f) for f in pair):
                    has_causer = ["ARG0" in self._naming(key, f, with_causer).roles for f in pair]
                    if has_causer == [True, False]:
                        return self._naming(key, pair["ARG0" not in clues.roles], clues)
        return None

    def _renamed(self, key: str, naming: Naming, elements: Mapping[str, str]) -> Naming:
        """A review outranks a rule. No source states a rule's element, so a threshold admits none."""
        roles, frame = dict(naming.roles), f"fn:{naming.name}"
        for role, element in elements.items():
            parts = [role_key(frame, name) for name in (element, roles.get(role)) if name]
            if element in roles.values() or any(self._is_reviewed(f"{key}.{role}", part) for part in parts):
                continue
            if self._threshold or parts[0] not in self._lexicon.roles(frame):
                roles.pop(role, None)
            else:
                roles[role] = element
        return naming._replace(roles=roles)

    def _is_reviewed(self, role: str, element: str) -> bool:
        origins = self._objects(link_key(role, "frameElement", element), LG.origin)
        return any(origin.endswith("#reviewed") for origin in origins)


def _holding(candidates: Iterable[Rule], clues: Clues, tests: list[Test]) -> list[Rule]:
    """`tests` gains all that the answer depends on."""
    fitting = [rule for rule in candidates if rule.fits(clues)]
    tests += (test for rule in fitting for test in rule.of_arguments)
    return [rule for rule in fitting if all(test in clues.passed for test in rule.of_arguments)]
