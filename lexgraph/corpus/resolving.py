"""From how instances were labelled to today's rolesets. The stored instances themselves never change."""

from typing import NamedTuple

from lexgraph.corpus.catalogue import Catalogue, Member
from lexgraph.ids import Label, id_of, prefix_of, split_prefix
from lexgraph.migration.convert import Conversion, convert_use

OTHER = "other"


class Labelling(NamedTuple):
    roleset: str
    release: str
    language: str
    lemma: str
    pos: str


class Resolution(NamedTuple):
    key: str  # as labelled when there is a `problem`
    guessed: bool = False  # the corpus gives no sense, so this is the verb's first
    problem: str = ""


class Resolver:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._resolutions: dict[Labelling, Resolution] = {}
        self._roles: dict[tuple[Labelling, str], str] = {}

    def resolve(self, labelling: Labelling) -> Resolution:
        if labelling not in self._resolutions:
            self._resolutions[labelling] = self._resolve(labelling)
        return self._resolutions[labelling]

    def role(self, labelling: Labelling, role: str) -> str:
        """One that only a person can migrate keeps its label and gains its release: `ARG2@1.0`."""
        if (labelling, role) not in self._roles:
            prefix, bare = split_prefix(role)
            today = role
            if Label(bare).is_argument and not self.resolve(labelling).problem and self._is_old(labelling):
                kept = f"{bare}@{labelling.release}" if Label(bare).is_numbered else bare
                today = prefix + self._convert(labelling, (bare,)).arguments.get(bare, kept)
            self._roles[labelling, role] = today
        return self._roles[labelling, role]

    def pos(self, labelling: Labelling) -> str:
        """Unified stand-off lines do not say; but many rolesets have words of one part of speech only."""
        if labelling.pos or labelling.roleset.endswith(".LV"):
            return labelling.pos or "v"
        entry = self.catalogue.entry(self.resolve(labelling).key)
        possible = {pos for _, pos in entry.aliases if pos in ("v", "n", "j")} if entry else set()
        return possible.pop() if len(possible) == 1 else ""

    def spellings(self, key: str) -> list[str]:
        """Every key that an instance of this roleset may have been labelled with."""
        entry = self.catalogue.entry(key)
        if not entry or prefix_of(key) not in ("pb", "draft"):
            return [key]
        verbs = [lemma for lemma, pos in entry.aliases if pos == "v"]
        as_draft = [f"{prefix}:{id_of(key)}" for prefix in ("pb", "fi", "nb") if prefix_of(key) == "draft"]
        return [key, *as_draft, *(f"pb:{id}" for id in entry.former_ids + verbs)]

    def counterpart(self, labelling: Labelling) -> Member | None:
        """For an instance of a frame, the roleset of the same word that is linked to that frame."""
        rolesets = self.catalogue.rolesets_of(labelling.lemma, labelling.pos)
        linked = (
            {m.roleset: m for m in self.catalogue.members(labelling.roleset) if m.names} if rolesets else {}
        )
        return max(
            (linked[key] for key in rolesets if key in linked), key=lambda m: m.closeness, default=None
        )

    def _resolve(self, labelling: Labelling) -> Resolution:
        key, catalogue = labelling.roleset, self.catalogue
        if not catalogue:
            return Resolution(key)
        if not labelling.release:
            verbs = catalogue.rolesets_of(labelling.lemma, "v")
            senses = [sense for prefix in ("pb", "draft") for sense in verbs if prefix_of(sense) == prefix]
            return Resolution(senses[0], guessed=True) if senses else Resolution(key, problem="verb-unknown")
        if draft := self._draft(labelling):
            return Resolution(draft)
        if prefix_of(key) == "pb" and "" < catalogue.version("propbank") < min("3", labelling.release):
            return Resolution(key, problem="release-later")
        if self._is_old(labelling):
            conversion = self._convert(labelling, ())
            return Resolution(f"pb:{conversion.roleset}", problem=conversion.code)
        if catalogue.entry(key) or catalogue.is_frame(key):
            return Resolution(key)
        problems = {"LV": "light-verb", "XX": "sense-unassigned", "00": "sense-unassigned"}
        return Resolution(key, problem=problems.get(key.rpartition(".")[2], "roleset-unknown"))

    def _draft(self, labelling: Labelling) -> str:
        """Annotation names a draft by its id alone. A source's own roleset of that id comes first."""
        id, catalogue = id_of(labelling.roleset), self.catalogue
        if not catalogue.entry(f"draft:{id}") or catalogue.entry(labelling.roleset):
            return ""
        return (
            ""
            if any(former.release == labelling.release for former in catalogue.formers(id))
            else f"draft:{id}"
        )

    def _is_old(self, labelling: Labelling) -> bool:
        release, built = labelling.release, self.catalogue.version("propbank")
        if (
            prefix_of(labelling.roleset) != "pb"
            or release in ("", built)
            or not built
            or self._draft(labelling)
        ):
            return False
        # Since 3.1 ids are stable, so one without a record is a later one. Before it, nothing can be assumed.
        formers = self.catalogue.formers(id_of(labelling.roleset))
        return release < "3" or any(former.release == release for former in formers)

    def _convert(self, labelling: Labelling, labels: tuple[str, ...]) -> Conversion:
        id = id_of(labelling.roleset)
        formers = [former for former in self.catalogue.formers(id) if former.release == labelling.release]
        return convert_use(formers, id, labelling.release, labels, labelling.pos)


class Selection:
    """The instances of a roleset, frame, class or metaframe, with their roles under its own names."""

    def __init__(self, resolver: Resolver, key: str) -> None:
        self.key, self._resolver = key, resolver
        self.is_group = prefix_of(key) in ("vn", "mf")
        members = resolver.catalogue.members(key) if self.is_group else []
        self._names = {m.roleset: dict(reversed(m.names)) for m in members if not m.is_marginal}

    def spellings(self) -> set[str]:
        spellings = {s for key in self._names or [self.key] for s in self._resolver.spellings(key)}
        for entry in filter(None, map(self._resolver.catalogue.entry, self._names)):
            spellings.update(group for group in entry.groups if prefix_of(group) == "fn")
        return spellings

    def holds(self, labelling: Labelling) -> bool:
        if self.is_group:
            return self._member(labelling) in self._names
        resolution = self._resolver.resolve(labelling)
        if resolution.problem and self._resolver.catalogue.entry(self.key):
            return False  # the id has come to mean something else
        return self.key == (
            resolution.key if labelling.release or id_of(self.key) != labelling.lemma else self.key
        )

    def role(self, labelling: Labelling, role: str) -> str:
        label = self._resolver.role(labelling, role)
        if not self.is_group or label.startswith(("R-", "C-")):
            return label
        if prefix_of(labelling.roleset) == "fn" and (counterpart := self._resolver.counterpart(labelling)):
            label = next((own for own, element in counterpart.names if element == role), "")
        return self._names[self._member(labelling)].get(label, label if label.startswith("ARGM") else OTHER)

    def _member(self, labelling: Labelling) -> str:
        if prefix_of(labelling.roleset) == "fn":
            counterpart = self._resolver.counterpart(labelling)
            return counterpart.roleset if counterpart else ""
        resolution = self._resolver.resolve(labelling)
        return "" if resolution.problem else resolution.key
