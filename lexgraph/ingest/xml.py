"""XML parsing that loads no DTD, fetches nothing and never guesses past an error."""

import re
from collections.abc import Container, Iterator, Mapping

from lxml import etree

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.model import Finding, Location
from lexgraph.sources import Archive

Element = etree._Element

# Without remove_comments, a comment inside an element cuts its text short. lxml locks it for threads.
_PARSER = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities="internal")


def parse(file: File) -> Element:
    try:
        return etree.fromstring(file.data, _PARSER)
    except etree.XMLSyntaxError as error:
        # libxml2 goes on to advise the programmer on lifting its limits.
        cause = re.sub(r", (use|try|see) (XML_PARSE_HUGE|xmlCtxt).*", "", " ".join(error.msg.split()))
        raise InputError(file.name, error.lineno or 0, f"ill-formed XML: {cause}") from error


def documents(archive: Archive, *patterns: str, root: str = "") -> Iterator[tuple[str, Element]]:
    """The name and root element of each matching file. `root` is the tag that the format demands."""
    for file in archive.files(*patterns):
        try:
            element = parse(file)
            if root and element.tag != root:
                cause = f"not a {archive.source} file: it holds <{element.tag!s}>, not <{root}>"
                raise InputError(file.name, element.sourceline or 0, cause)
        except InputError as error:
            archive.reject(Location(error.file, error.line), error.cause)
        else:
            yield file.name, element


def unread(source: str, file: str, root: Element, read: Mapping[str, Container[str]]) -> Iterator[Finding]:
    """A finding for each element that its reader passes over. `read` has the children it takes, by parent."""
    for parent in root.iter(*read):
        known = read[str(parent.tag)]
        for child in parent:
            if child.tag not in known:
                message = f"<{child.tag!s}> does not belong in <{parent.tag!s}>, and is passed over"
                yield Finding("element-misplaced", source, Location(file, child.sourceline or 0), "", message)


def text_of(element: Element | None) -> str:
    """All the text inside an element, with runs of white space as single spaces."""
    if element is None:
        return ""
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return " ".join(text.split())
