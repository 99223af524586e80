"""Crawl the explorer for errors and dead links, and time each kind of page.

Every roleset, class and frame page is read. Of the other pages that they lead to, a seeded sample of
each kind is. Requests go through the whole application in this process, without a socket.
"""

import argparse
import random
import statistics
import time

from starlette.testclient import TestClient

from benchmarks.timing import report, run
from evaluation.crawler import LARGEST, Crawler, crawl, kind_of
from lexgraph.web.app import create_app
from lexgraph.web.pages.rendering import prepare
from lexgraph.web.site import Site

MEDIAN_MS, WORST_MS = 50, 300
# Their time is that of a query, of a download or of the user's corpora: it is shown, and not judged.
UNJUDGED = {"query", "sparql", "csv", "turtle", "ontology", "corpus", "usage", "concordance"}


def report_kind(kind, times):
    median, slowest = statistics.median(times.values()) * 1000, max(times, key=times.get)
    worst = times[slowest] * 1000
    figure = f"median {median:.0f} ms, worst {worst:.0f} ms ({slowest[:60]})"
    if kind in UNJUDGED:
        return report(f"{kind}: {len(times):,}", figure)
    met = median <= MEDIAN_MS and worst <= WORST_MS
    return report(f"{kind}: {len(times):,}", figure, f"{MEDIAN_MS} and {WORST_MS} ms", met)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=200, help="how many pages of each other kind")
    parser.add_argument("--each", type=int, help="read only so many rolesets, classes and frames")
    parser.add_argument("--cpu", action="store_true", help="time by the CPU's clock, for a busy machine")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    prepare()
    site = Site()
    with TestClient(create_app(site), "http://localhost", raise_server_exceptions=False) as client:
        crawler = Crawler(client, time.process_time if options.cpu else time.perf_counter)
        crawl(crawler, site.graph().connection, random.Random(options.seed), options.sample, options.each)
    results = [report_kind(kind, times) for kind, times in sorted(crawler.times.items()) if times]
    for largest in LARGEST:
        report(largest, f"{crawler.times[kind_of(largest)][largest] * 1000:.0f} ms at its first request")
    faults = crawler.faults()
    print(*faults[:100], sep="\n")
    unread = sum(map(len, crawler.unvisited().values()))
    figure = f"{len(faults)}; {len(crawler.linked) - unread:,} of {len(crawler.linked):,} targets were read"
    return all([*results, report("errors and dead links", figure, "0", not faults)])


if __name__ == "__main__":
    run(main)
