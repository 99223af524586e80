"""What corpus answers need of the lexicon, kept beside the store so that a new corpus needs no new build.

The store has no nouns, and the build needs these tables before there is a store. Each table is split over
many small JSON files, so that a look-up reads little.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lexgraph.errors import GraphError
from lexgraph.ids import id_of, name_of, owner_of, prefix_of
from lexgraph.model import Alignment, FormerRoleset, Lexicon, Roleset
from lexgraph.text import lemma_of, natural_order

# Raise this whenever the tables change shape.
_FOLDER = "catalogue-1"
_SHARDS = 64
_FEW_EXAMPLES = 1000
_MARGINAL_SHARE = 0.8


class Entry(NamedTuple):
    """A roleset."""

    description: str
    aliases: list[tuple[str, str]]  # (lemma, pos)
    roles: dict[str, tuple[str, str]]  # label to (function tag, description)
    in_amr: bool
    former_ids: list[str]
    groups: list[str]  # keys of its classes, frames and metaframes


class Member(NamedTuple):
    """A roleset in a class, a frame or a metaframe."""

    roleset: str
    names: list[tuple[str, str]]  # (its label, the role's name there)
    closeness: float
    is_marginal: bool = False  # it belongs far more closely to another metaframe


class Noun(NamedTuple):
    """A synset."""

    hypernyms: list[str]
    topic: str
    line: int  # in `Catalogue.glosses`


class Catalogue:
    """With no folder it is empty, and every label stands as it was written."""

    def __init__(self, build_folder: Path | None = None) -> None:
        self._folder = build_folder and build_folder / _FOLDER
        self._shards: dict[tuple[str, int], dict[str, Any]] = {}
        if self._folder and not self._folder.is_dir():
            raise GraphError("the graph was built by another version of lexgraph: run `lexgraph build`")

    def __bool__(self) -> bool:
        return self._folder is not None

    def get(self, table: str, key: str) -> Any:
        return self._shard(table, _shard_of(key)).get(key)

    def _shard(self, table: str, number: int) -> dict[str, Any]:
        if (table, number) not in self._shards:
            path = self._folder and self._folder / f"{table}-{number}.json"
            self._shards[table, number] = json.loads(path.read_bytes()) if path and path.exists() else {}
        return self._shards[table, number]

    def version(self, source: str) -> str:
        return self.get("versions", source) or ""

    def entry(self, key: str) -> Entry | None:
        fields = self.get("rolesets", key)
        return Entry(*fields) if fields else None

    def rolesets_of(self, lemma: str, pos: str = "") -> list[str]:
        """Those named after the word come first, in the order of their numbers."""
        return list(dict.fromkeys(key for key, own in self.get("words", lemma) or () if pos in ("", own)))

    def formers(self, id: str) -> list[FormerRoleset]:
        return [FormerRoleset(*fields) for fields in self.get("formers", id) or ()]

    def members(self, group: str) -> list[Member]:
        return [Member(*fields) for fields in self.get("groups", group) or ()]

    def is_frame(self, key: str) -> bool:
        return self.get("frames", key) is not None

    def optional_elements(self, frame: str) -> list[str]:
        return self.get("frames", frame) or []

    def noun_senses(self, lemma: str) -> list[str]:
        """Commonest first."""
        return self.get("nouns", lemma) or []

    def noun(self, synset: str) -> Noun:
        return Noun(*self.get("synsets", synset) or ([], "", 0))

    def irregular(self, form: str, pos: str) -> list[str]:
        return self.get("irregular", f"{form}.{pos}") or []

    def singular(self, plural: str) -> str:
        return lemma_of(plural, self.noun_senses, self.irregular(plural, "n"), "english plural")

    def examples(self, key: str) -> list[tuple[str, str]]:
        """The (label, words) of the arguments in a roleset's examples."""
        return self.get("examples", key) or []

    def some_example_texts(self) -> list[str]:
        """About an eighth of all the arguments, or all of them in a small lexicon."""
        texts: list[str] = []
        for number in range(_SHARDS):
            if number < _SHARDS // 8 or len(texts) < _FEW_EXAMPLES:
                texts += [text for spans in self._shard("examples", number).values() for _, text in spans]
        return texts

    def glosses(self) -> str:
        """A line for each synset: its part of speech, words, definition and examples, in lower case."""
        return (self._folder / "glosses.txt").read_text("utf-8") if self._folder else ""


def write_catalogue(build_folder: Path, lexicon: Lexicon, alignment: Alignment) -> Catalogue:
    folder = build_folder / _FOLDER
    folder.mkdir()
    for table, values in _tables(lexicon, alignment).items():
        shards: dict[int, dict[str, object]] = defaultdict(dict)
        for key, value in values.items():
            shards[_shard_of(key)][key] = value
        for number, shard in shards.items():
            (folder / f"{table}-{number}.json").write_text(json.dumps(shard, check_circular=False), "ascii")
    glosses = "".join([f"{s.key[-1]} {' '.join(s.lemmas)} {s.gloss}\n" for s in lexicon.synsets])
    (folder / "glosses.txt").write_text(glosses.lower().replace("_", " "), "utf-8")
    return Catalogue(build_folder)


def _shard_of(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace")) % _SHARDS


def _tables(lexicon: Lexicon, alignment: Alignment) -> dict[str, Mapping[str, object]]:
    groups = _groups(lexicon, alignment)
    groups_of, former_ids, formers, irregular = (defaultdict[str, list[Any]](list) for _ in range(4))
    for group, members in groups.items():
        for member in members:
            groups_of[member.roleset].append(group)
    for former in alignment.former_rolesets:
        formers[former.id].append((*former[:5], "", former.sources))
        former_ids[former.current].append(former.id)
    for form, lemma, pos in lexicon.inflections:
        irregular[f"{form}.{pos}"].append(lemma)
    return {
        "versions": lexicon.versions,
        "rolesets": {r.key: _entry(r, former_ids[r.key], groups_of[r.key]) for r in lexicon.rolesets},
        "examples": {r.key: _example_spans(r) for r in lexicon.rolesets if r.key[:3] == "pb:"},
        "words": _words(lexicon),
        "formers": formers,
        "groups": groups,
        "frames": {f.key: [e.name for e in f.elements if "Core" not in e.core_type] for f in lexicon.frames},
        "irregular": irregular,
        **_nouns(lexicon),
    }


def _aliases(roleset: Roleset) -> list[tuple[str, str]]:
    return [(alias.lemma.lower(), alias.pos) for alias in roleset.aliases if not alias.argument]


def _entry(roleset: Roleset, former_ids: list[str], groups: list[str]) -> Entry:
    roles = {role.label: (role.tag, role.description) for role in roleset.roles}
    in_amr = any(usage.resource == "AMR" and usage.in_use for usage in roleset.usage)
    return Entry(roleset.description, _aliases(roleset), roles, in_amr, sorted(set(former_ids)), groups)


def _example_spans(roleset: Roleset) -> list[tuple[str, str]]:
    return [span[:2] for example in roleset.examples for span in example.spans if span.label != "rel"]


def _words(lexicon: Lexicon) -> dict[str, list[tuple[str, str]]]:
    words: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for roleset in lexicon.rolesets:
        for lemma, pos in _aliases(roleset):
            words[lemma].append((roleset.key, pos))
    for lemma, senses in words.items():
        if len(senses) > 1:
            senses.sort(key=lambda sense, lemma=lemma: _sense_order(lemma, sense[0]))  # type: ignore[misc]
    return words


def _sense_order(lemma: str, key: str) -> tuple[bool, bool, tuple[str, ...]]:
    return prefix_of(key) == "nb", owner_of(id_of(key)) != lemma, natural_order(key)


def _groups(lexicon: Lexicon, alignment: Alignment) -> dict[str, list[Member]]:
    """A class holds the rolesets of its subclasses too."""
    links = [link for link in alignment.links if link.status == "accepted"]
    names: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for link in links:
        if link.relation in ("thematicRole", "frameElement"):
            pair = name_of(link.subject), name_of(link.object)
            names[owner_of(link.subject), owner_of(link.object)].append(pair)
    parents = {verb_class.key: verb_class.parent for verb_class in lexicon.classes}
    rolesets = {roleset.key for roleset in lexicon.rolesets}
    groups: dict[str, dict[str, Member]] = defaultdict(dict)
    for link in links:
        if link.relation in ("verbClass", "frame") and link.subject in rolesets:
            group = link.object
            while group:
                member = Member(link.subject, names[link.subject, link.object], link.confidence or 1.0)
                groups[group].setdefault(link.subject, member)
                group = parents.get(group, "")
    return {group: list(members.values()) for group, members in groups.items()} | _metaframes(alignment)


def _metaframes(alignment: Alignment) -> dict[str, list[Member]]:
    """A roleset is never marginal in its main metaframe, nor is a metaframe's closest member."""
    best: dict[str, float] = defaultdict(float)
    for member in (member for metaframe in alignment.metaframes for member in metaframe.members):
        best[member.roleset] = max(best[member.roleset], member.closeness)
    listed: dict[str, list[Member]] = defaultdict(list)
    for metaframe in alignment.metaframes:
        closest = max((member.closeness for member in metaframe.members), default=0.0)
        for member in metaframe.members:
            names = [(name_of(binding.role), binding.metarole) for binding in member.bindings]
            is_far = member.closeness < _MARGINAL_SHARE * min(closest, best[member.roleset])
            is_marginal = is_far and not member.is_main
            listed[f"mf:{metaframe.id}"].append(Member(member.roleset, names, member.closeness, is_marginal))
    return listed


def _nouns(lexicon: Lexicon) -> dict[str, Mapping[str, object]]:
    senses: dict[str, list[tuple[int, str]]] = defaultdict(list)
    synsets = {}
    for line, (key, lemmas, _, _, numbers, pointers, topic) in enumerate(lexicon.synsets):
        if key[-1] == "n":
            hypernyms = [target[3:-2] for name, target in pointers if name == "hypernym"]
            synsets[key[3:-2]] = (hypernyms, topic, line)
            for lemma, number in zip(lemmas, numbers, strict=True):
                senses[lemma.lower()].append((number, key[3:-2]))
    return {
        "synsets": synsets,
        "nouns": {lemma: [s for _, s in sorted(own)] for lemma, own in senses.items()},
    }
