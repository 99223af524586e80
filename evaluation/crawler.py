"""Follows the explorer's links, and notes errors, dead links and times."""

import time
from collections import defaultdict
from urllib.parse import quote, unquote, urlsplit

from lxml import html

from lexgraph.graph import browse
from lexgraph.web.pages.addresses import address, page

LARGEST = (
    "/class/other_cos-45.4",
    "/word/take",
    "/roleset/take.01",
    "/frame/Self_motion",
    "/metaframe/fn.Emotions",
    "/roleset/take.01?to=es",
    "/table?id=middle",
    "/events?id=other_cos-45.4",
)
INDEXES = ("/alternations", "/classes", "/frames", "/metaframes", "/coverage")


def kind_of(address):
    parts = urlsplit(address)
    marks = {"csv=": "csv", "format=turtle": "turtle", "table=": "sparql"}
    kinds = (kind for mark, kind in marks.items() if mark in parts.query)
    return next(kinds, parts.path.split("/")[1] or "home")


class Crawler:
    """`client` is an httpx client or Starlette's test client."""

    def __init__(self, client, clock=time.perf_counter):
        self._client, self._clock = client, clock
        self.times = defaultdict(dict)  # by kind and address
        self.linked = {}  # each address that a page links to, with one such page
        self._anchors = {}  # by address, the ids on its page
        self._wanted_anchors = {}
        self._faults = []

    def visit(self, address):
        if address in self._anchors:
            return
        self._anchors[address] = ""
        start = self._clock()
        response = self._client.get(address)
        self.times[kind_of(address)][address] = self._clock() - start
        if response.status_code != 200:
            self._faults.append(f"{address}: status {response.status_code}, from {self.linked.get(address)}")
        elif response.headers["content-type"].startswith("text/html"):
            self._read(address, html.fromstring(response.text))

    def unvisited(self):
        """By kind."""
        found = defaultdict(list)
        for link in self.linked:
            if link not in self._anchors:
                found[kind_of(link)].append(link)
        return found

    def faults(self):
        """Errors, and links to a place that a visited page does not have."""
        return self._faults + [
            f"{address}#{anchor}: no such place, from {source}"
            for (address, anchor), source in self._wanted_anchors.items()
            if address in self._anchors and f"\n{anchor}\n" not in self._anchors[address]
        ]

    def _read(self, address, page):
        self._anchors[address] = "\n".join(["", *page.xpath("//@id"), ""])
        if page.xpath("//*[@style or self::style or self::script[not(@src)]]"):
            self._faults.append(f"{address}: an inline style or script, which the browser would refuse")
        for link in set(page.xpath("//@href | //@src", smart_strings=False)):
            target, _, anchor = link.partition("#")
            if not urlsplit(target).netloc:
                target = quote(target, safe="%/:?&=~") or address
                self.linked.setdefault(target, address)
                if anchor:
                    self._wanted_anchors.setdefault((target, unquote(anchor)), address)


def concepts(connection):
    classes = [entry.key for entry in browse.classes(connection)]
    return browse.rolesets(connection), classes, browse.frames(connection)


def forms(connection, rng, count):
    """Addresses that forms lead to, and links do not."""
    rolesets, classes, frames = concepts(connection)
    for word in rng.choices(connection.words, k=count):
        yield address("/search", q=word, all=1)
        yield address("/suggest", q=word[:4])
        yield address("/compare", left=rng.choice(classes), right=rng.choice(classes))
        yield address("/events", id=rng.choice(rng.choice((rolesets, classes, frames))))
        yield address(page(rng.choice(rolesets)), to=rng.choice(browse.wordnet_languages(connection)))


def crawl(crawler, connection, rng, sample, each=None):
    """`each` limits the rolesets, classes and frames too."""

    def some(addresses, count):
        return addresses if count is None or count >= len(addresses) else rng.sample(addresses, count)

    for start in ("/", *LARGEST):
        crawler.visit(start)
    for keys in concepts(connection):
        for key in some(keys, each):
            crawler.visit(page(key))
    for start in forms(connection, rng, sample):
        crawler.visit(start)
    # Twice, for the kinds that only other sampled pages lead to.
    for _ in range(2):
        for kind, addresses in sorted(crawler.unvisited().items()):
            for found in some(sorted(addresses), max(0, sample - len(crawler.times[kind]))):
                crawler.visit(found)
    # These kinds have one page, whose data is read at its first request. A spare parameter visits it again.
    for index in INDEXES:
        for number in range(4):
            crawler.visit(f"{index}?again={number}")
