"""PropBank's mapping to FrameNet and VerbNet: as a flat table, and as the files that SemLink's users read."""

import csv
import io
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from lexgraph.errors import LexgraphError, MissingSourceError
from lexgraph.export.choosing import Chosen, chosen_parts, credited, report
from lexgraph.export.formats import extension, write_file
from lexgraph.files import check_output, inert
from lexgraph.graph.links import Link, Source, Threshold, by_subject, shown_origin
from lexgraph.ids import class_number, first_bearer, id_of, kind_of, name_of, owner_of, source_of
from lexgraph.model import PART_OF
from lexgraph.ontology.terms import DATASET, DCT, LG
from lexgraph.places import PathLike
from lexgraph.precedence import ORIGINS
from lexgraph.store.parts import Triples
from lexgraph.tabular import Cells, Tabular
from lexgraph.text import natural_order

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


class MappingRow(NamedTuple):
    """Of a roleset with its frame or class, if it names no role."""

    roleset: str
    role: str | None
    lexicon: str  # framenet or verbnet
    target: str
    target_role: str | None
    origin: str
    confidence: float | None  # None for what is stated or reviewed
    sources: str


class PropBankMapping(Tabular):
    """The links that hold. Each roleset's frames and classes come best first, and each before its roles."""

    def __init__(
        self,
        triples: Triples,
        threshold: Threshold,
        only: Iterable[str] | str | None,
        check_path: Callable[[Path], None],
    ) -> None:
        """`check_path` refuses a place that not even `force` may take."""
        self._check_path = check_path
        self._triples, self._threshold, self._parts = triples, threshold, chosen_parts(triples, only)
        present = {name for part in self._parts for name in part.reveals}
        if "propbank" not in present or present.isdisjoint(("framenet", "verbnet")):
            if only is not None:
                raise LexgraphError("the mapping needs propbank, and framenet or verbnet: add them to --only")
            raise MissingSourceError("framenet or verbnet" if "propbank" in present else "propbank")
        wanted = LG.origin, LG.status, LG.confidence, LG.source
        links = Chosen(triples, self._parts, "link:pb:", "link:vn:", only=wanted).each(
            "link", Link, LG.status
        )
        holding = [link for link in links if link.holds]
        frames = Counter(link.subject_key for link in holding if link.relation == "frame")
        self._with_one_frame = {key for key, count in frames.items() if count == 1}
        kept = [link for link in holding if threshold.admits(link.origin, link.confidence)]
        self._links = by_subject(sorted(kept, key=lambda link: link.rank))
        self._role_links: dict[tuple[str, str], list[Link]] = defaultdict(list)
        for (subject, relation), own in sorted(self._links.items()):
            for link in own if relation in PART_OF.values() else ():
                self._role_links[owner_of(subject), owner_of(link.object_key)].append(link)
        subjects = {key for key, relation in self._links if relation in PART_OF and key.startswith("pb:")}
        self._rolesets = sorted(subjects, key=natural_order)
        self.rows = list(self._rows())

    def __iter__(self) -> Iterator[MappingRow]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"PropBankMapping({self.extent})"

    @property
    def extent(self) -> str:
        roles = sum(row.role is not None for row in self.rows)
        return f"{len(self._rolesets):,} rolesets, {len(self) - roles:,} frames and classes, {roles:,} roles"

    def cells(self) -> Cells:
        return MappingRow._fields, self.rows

    def _rows(self) -> Iterator[MappingRow]:
        for key in self._rolesets:
            for whole in (link for relation in PART_OF for link in self._from(key, relation)):
                target = whole.object_key
                for link in whole, *self._role_links[key, target]:
                    yield MappingRow(
                        id_of(key),
                        None if link is whole else name_of(link.subject_key),
                        source_of(target),
                        id_of(target),
                        None if link is whole else name_of(link.object_key),
                        link.origin,
                        link.confidence,
                        " ".join(link.sources),
                    )

    def _from(self, key: str, relation: str) -> list[Link]:
        return self._links.get((key, relation), [])

    def semlink(self) -> dict[str, dict[str, Any]]:
        """The content of each JSON file, by its name. SemLink has the first two, and no third."""
        return {
            "pb-vn2.json": self._by_roleset("verbnet", class_number, str.lower),
            "vn-fn2.json": self._frames_of_members(),
            "pb-fn2.json": self._by_roleset("framenet", str, str),
        }

    def _by_roleset(
        self, lexicon: str, target_name: Callable[[str], str], role_name: Callable[[str], str]
    ) -> dict[str, dict[str, dict[str, str]]]:
        """The layout has room for one role of the target, so the most trusted is given.

        Two rolesets that share an id share an entry, as annotated text cannot tell them apart.
        """
        found: dict[str, dict[str, dict[str, str]]] = {}
        for row in self.rows:
            if row.lexicon == lexicon:
                targets = found.setdefault(first_bearer(row.roleset), {})
                roles = targets.setdefault(target_name(row.target), {})
                if row.role and row.target_role:
                    roles.setdefault(first_bearer(row.role), role_name(first_bearer(row.target_role)))
        return found

    def _frames_of_members(self) -> dict[str, list[str]]:
        """SemLink's users reach FrameNet through a class's member, so a roleset's frame goes there too."""
        own = (
            (subject, link.object_key)
            for (subject, relation), links in self._links.items()
            if relation == "frame" and subject.startswith("vn:") and kind_of(subject) == "class part"
            for link in links
        )
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for member, frame in (*own, *self._through_rolesets()):
            found[f"{class_number(id_of(owner_of(member)))}-{first_bearer(name_of(member))}"][
                id_of(frame)
            ] = None
        return {key: list(found[key]) for key in sorted(found, key=natural_order)}

    def _through_rolesets(self) -> Iterator[tuple[str, str]]:
        """Of a roleset with several frames, nothing says which goes with which class."""
        for key in () if self._threshold.stated_only else self._rolesets:
            for member in self._from(key, "classMember") if key in self._with_one_frame else ():
                for frame in self._from(key, "frame"):
                    if self._threshold.admits("inferred", (member.confidence or 1) * (frame.confidence or 1)):
                        yield member.object_key, frame.object_key

    def write(self, path: PathLike, *, force: bool = False) -> list[Path]:
        """A folder gets every file, in SemLink's places. A table's or JSON file's name gets that alone."""
        path, contents = Path(path).expanduser(), self.semlink()
        self._check_path(path)
        files: dict[Path, Callable[[BinaryIO], object]]
        if separator := _SEPARATORS.get(extension(path)):
            files = {path: partial(self._write_table, separator)}
        elif path.name in contents:
            files = {path: partial(_write_json, contents[path.name])}
        elif path.is_file() or (path.suffix[1:].isalpha() and not path.is_dir()):
            raise LexgraphError(
                f"{path}: name a folder, a .csv or .tsv file, or one of {', '.join(contents)}"
            )
        else:
            files = {path / "mapping.csv": partial(self._write_table, ",")}
            files |= {path / "instances" / name: partial(_write_json, one) for name, one in contents.items()}
            files[path / "other_resources" / "VN-FNRoleMapping.txt"] = self._write_thematic_roles
            files[path / "SOURCES.txt"] = lambda file: file.write(self._credits().encode())
            for file in () if force else files:  # or else the folder could be left half new and half old
                check_output(file, "mapping")
            try:
                for file in files:
                    file.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise LexgraphError(f"cannot write in {path}: {error.strerror or error}") from error
        for file, write in files.items():
            write_file(file, write, "mapping", force)
        self.report()
        return list(files)

    def report(self) -> None:
        """Log what `only` left out, and which of the sources give no licence to pass them on."""
        report(self._triples, self._parts, self._sources(), has_text=False)

    def _sources(self) -> set[str]:
        links = (link for own in self._links.values() for link in own if link.relation != "synset")
        return {"propbank", *(name for k in links for name in (*k.sources, source_of(k.object_key)))}

    def _write_table(self, separator: str, file: BinaryIO) -> None:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerows(map(inert, row) for row in (MappingRow._fields, *self.rows))
        text.detach()

    def _write_thematic_roles(self, file: BinaryIO) -> None:
        """SemLink keeps the mapping of thematic roles to frame elements in XML."""
        root = Element("verbnetRoles-framenetFEs_RoleMappingData")
        pairs = {
            (class_number(id_of(key)), id_of(frame)): links
            for (key, frame), links in self._role_links.items()
            if key.startswith("vn:") and any(link.object_key == frame for link in self._from(key, "frame"))
        }
        for number, frame in sorted(pairs, key=lambda pair: (natural_order(pair[0]), pair[1])):
            roles = SubElement(SubElement(root, "vncls", {"class": number, "fnframe": frame}), "roles")
            for link in pairs[number, frame]:
                ends = (first_bearer(name_of(key)) for key in (link.object_key, link.subject_key))
                SubElement(roles, "role", dict(zip(("fnrole", "vnrole"), ends, strict=True)))
        indent(root)
        ElementTree(root).write(file, xml_declaration=True)

    def _credits(self) -> str:
        metadata = Chosen(self._triples, (p for p in self._parts if p.graph == "metadata"), "dataset:")
        origins = [origin for origin in ORIGINS if any(row.origin == origin for row in self.rows)]
        lines = [
            f"PropBank mapped to FrameNet and VerbNet: {self.extent}.",
            f"The links are {', '.join(map(shown_origin, origins))}; mapping.csv says which is which.",
            *([f"Only what is {self._threshold} was kept."] if self._threshold else []),
            "",
            f"Cite: {Source.of(metadata, DATASET).first(DCT.bibliographicCitation)}",
            "",
            "Each source keeps its own licence, and the ids are those of these versions.",
            *(
                f"- {source.title} {source.version} ({source.licence}). {source.credit}"
                for source in credited(self._triples, self._parts, self._sources())
            ),
        ]
        return "\n".join(lines) + "\n"


def _write_json(content: object, file: BinaryIO) -> None:
    file.write(json.dumps(content).encode())  # in ASCII, as SemLink's examples name no encoding
