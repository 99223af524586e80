"""SemLink 2's three mappings, as statements that are spelt as SemLink spells them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lexgraph.ingest.xml import documents, unread
from lexgraph.model import Lexicon, Location, Reference, Statement
from lexgraph.sources import Archive

# SemLink's README names this release. Its role map is older, and names none.
VERBNET_VERSION = "3.3"
# A subclass's number and a verb may both hold hyphens: `22.2-2-1-unify`, `45.4-de-ice`.
CLASS_AND_VERB = re.compile(r"(\d[\d.]*(?:-\d[\d.]*)*)-(.+)")
JSON_KEY = re.compile(r'"([^"]*)"\s*:')


def read(archive: Archive) -> Lexicon:
    statements = [*_roleset_links(archive), *_member_links(archive), *_role_links(archive)]
    return Lexicon(versions={archive.source: archive.version or "2"}, statements=statements)


def _roleset_links(archive: Archive) -> Iterator[Statement]:
    for roleset, classes, location in _entries(archive, "pb-vn2.json"):
        if not (isinstance(classes, tuple) and all(_is_role_map(roles) for _, roles in classes)):
            archive.reject(location, f"{roleset} should map each class to its arguments' roles")
            continue
        for number, roles in classes:
            for argument, role in [("", ""), *roles]:
                subject = Reference("pb", roleset, role=argument)
                target = Reference("vn", number, VERBNET_VERSION, role)
                yield Statement(archive.source, subject, target, location)


def _member_links(archive: Archive) -> Iterator[Statement]:
    for entry, frames, location in _entries(archive, "vn-fn2.json"):
        member = CLASS_AND_VERB.fullmatch(entry)
        if not (member and isinstance(frames, list) and all(isinstance(frame, str) for frame in frames)):
            archive.reject(location, f"{entry} should be a class number and a verb, with a list of frames")
            continue
        subject = Reference("vn", member[1], VERBNET_VERSION, member=member[2])
        for frame in frames:
            yield Statement(archive.source, subject, Reference("fn", frame), location)


def _role_links(archive: Archive) -> Iterator[Statement]:
    root_tag = "verbnetRoles-framenetFEs_RoleMappingData"
    for name, root in documents(archive, "VN-FNRoleMapping.txt", root=root_tag):
        read = {root_tag: ("vncls",), "vncls": ("roles", "role"), "roles": ("role",)}
        archive.findings += unread(archive.source, name, root, read)
        for pair in root.iter("vncls"):
            # The pair's own element names no roles, and so links the class to the frame.
            for element in pair.iter("vncls", "role"):
                yield Statement(
                    archive.source,
                    Reference("vn", pair.get("class", ""), role=element.get("vnrole", "")),
                    Reference("fn", pair.get("fnframe", ""), role=element.get("fnrole", "")),
                    Location(name, element.sourceline or 0),
                )


def _is_role_map(roles: object) -> bool:
    return isinstance(roles, tuple) and all(isinstance(role, str) for _, role in roles)


def _entries(archive: Archive, pattern: str) -> Iterator[tuple[str, Any, Location]]:
    """Each key of a JSON object, with its value and line. Objects are tuples of pairs: keys may repeat."""
    for name, text in archive.texts(pattern):
        try:
            entries = json.loads(text, object_pairs_hook=tuple)
        except json.JSONDecodeError as error:
            archive.reject(Location(name, error.lineno), f"ill-formed JSON: {error.msg}")
            continue
        except (RecursionError, ValueError):
            entries = None
        if not isinstance(entries, tuple):
            archive.reject(Location(name, 1), "not a JSON object of mappings")
            continue
        lines = enumerate(text.split("\n"), 1)
        line_of = {key: number for number, line in lines for key in JSON_KEY.findall(line)}
        for key, value in entries:
            yield key, value, Location(name, line_of.get(key, 0))
