"""The curated labels that still hold: those whose entries read as they did when they were judged."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

from lexgraph.align.inventory import Inventory, numbered
from lexgraph.model import Finding, Lexicon, LinkLabel, Location, PairLabel, RolesetLabel, ScenarioLabel

SOURCES = ("curated",)
YES = ("main", "yes")

_Label = TypeVar("_Label", RolesetLabel, LinkLabel, PairLabel, ScenarioLabel)


class Wordings:
    """What a label records of the entries that it was given for. Case and punctuation do not count."""

    def __init__(self, inventory: Inventory) -> None:
        texts = {
            key: [roleset.description, *(role.label + role.description for role in numbered(roleset))]
            for key, roleset in inventory.any_roleset.items()
        }
        texts |= {key: sorted(e.name for e in frame.elements) for key, frame in inventory.frames.items()}
        texts |= {key: sorted(role.name for role in c.roles) for key, c in inventory.classes.items()}
        texts |= {key: list(synset.lemmas) for key, synset in inventory.synsets.items() if key[-1] == "v"}
        self._letters = {key: re.sub(r"[\W_]+", "", "".join(own).casefold()) for key, own in texts.items()}

    def digest(self, *keys: str) -> str | None:
        """None if the lexicon lacks one of them."""
        if not all(key in self._letters for key in keys):
            return None
        # The letter keeps a spreadsheet from reading it as a number.
        return f"w{zlib.crc32(' '.join(self._letters[key] for key in keys).encode()) >> 8:06x}"


class Labels:
    def __init__(self, lexicon: Lexicon, inventory: Inventory) -> None:
        self._wordings = Wordings(inventory)
        self._lexicons = {key[:3] for key in (*inventory.any_roleset, *inventory.frames, *inventory.classes)}
        self._lexicons |= {"wn:"} if inventory.synsets else set()
        self._stale: Counter[str] = Counter()
        self._first_stale: dict[str, Location] = {}
        self._agreement = {kind: (agreed + 1) / (total + 2) for kind, agreed, total in lexicon.agreement}

        self.rolesets = {label.roleset: label for label in self._current(lexicon.roleset_labels, 1)}
        self.pairs = self._current(lexicon.pair_labels, 2)
        self.scenarios = self._current(lexicon.scenario_labels, 2)
        self._links: dict[str, dict[str, dict[str, LinkLabel]]] = defaultdict(dict)
        for label in self._current(lexicon.link_labels, 2):
            self._links[label.target[:2]].setdefault(label.roleset, {})[label.target] = label

    def links_to(self, lexicon: str) -> dict[str, dict[str, LinkLabel]]:
        """By roleset and target, the labels of links into `fn`, `vn`, `wn` or `pb`."""
        return self._links[lexicon]

    def confidence(self, kind: str) -> float:
        """How often a second labelling bore out this kind of label. Unmeasured, it is a half."""
        return round(self._agreement.get(kind, 0.5), 3)

    def findings(self) -> list[Finding]:
        return [
            Finding(
                "labels-stale",
                "curated",
                self._first_stale[file],
                "",
                f"{count:,} labels of {file} are set aside, as their entries are gone or read otherwise now",
            )
            for file, count in self._stale.items()
        ]

    def _current(self, labels: Iterable[_Label], ends: int) -> list[_Label]:
        """A label about a lexicon that is not in the build is neither current nor stale."""
        current = []
        for label in labels:
            keys = [str(key) for key in label[:ends]]
            if self._wordings.digest(*keys) == label.wording:
                current.append(label)
            elif all(key[:3] in self._lexicons for key in keys):
                self._stale[label.location.file] += 1
                self._first_stale.setdefault(label.location.file, label.location)
        return current
