"""The endpoint over HTTP: the catalogue with varied parameters, beside Virtuoso, and under load.

python -m benchmarks.endpoint [--no-virtuoso | --virtuoso URL] [--seconds 60]
"""

import argparse
import http.client
import os
import random
import shutil
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, report_times, run
from evaluation.servers import PASSWORD, USER, serving, virtuoso
from lexgraph.sparql.catalogue import catalogue
from lexgraph.sparql.running import prepared_for

DRAWS = 15
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f }"
# Where the values of a parameter come from, by its name or else its type.
POOLS = {
    "roleset": "?r a lg:Roleset ; lg:verbClass ?c ; rdfs:label ?value",
    "class": "?r a pmovn:VerbClass ; rdfs:label ?value",
    "frame": "?r a pmofn:Frame ; rdfs:label ?value FILTER EXISTS { ?x lg:frame ?r }",
    "word": "?r a lg:Member ; lg:lemma ?value",
    "verb": "?r a lg:Member ; lg:lemma ?value",
    "sense": "?r a lg:Member ; lg:senseKey ?value",
    "feature": "?r a pmovn:SemanticRole ; lg:restrictedBy ?value",
    "syntax": "?r pmovn:framePrimary ?value",
    "predicate": "?r a pmovn:Pred ; rdfs:label ?value",
    "batch-mates": "?r lg:batch ?b ; rdfs:label ?value",
}
RELATED = "SELECT ?id { ?m lg:roleset $left ; lg:metaframe/^lg:metaframe/lg:roleset/rdfs:label ?id }"


def draw_values(graph):
    """For each query, the parameters of each run."""
    rng = random.Random(0)
    pools = {
        name: sorted(row.value for row in graph.query(f"SELECT DISTINCT ?value {{ {pattern} }}"))
        for name, pattern in POOLS.items()
    }

    def draw(query):
        values = {
            p.name: rng.choice(pools.get(query.name) or pools.get(p.name) or pools.get(p.type, [p.example]))
            for p in query.parameters
        }
        if query.name == "align":  # of unrelated rolesets there is nothing to say
            related = graph.query(RELATED, left=graph.roleset(values["left"]))
            values["right"] = rng.choice(sorted(row.id for row in related) or [values["right"]])
        return values

    return {q.name: [draw(q) for _ in range(DRAWS if q.parameters else 6)] for q in catalogue().values()}


class Client:
    """One kept connection, and no parsing, so that the time is the server's."""

    def __init__(self, url, **fields):
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)
        self.fields = fields

    def seconds(self, query):
        body = urlencode({"query": query, **self.fields}).encode()
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Accept": "application/sparql-results+json",
        }
        start = time.perf_counter()
        self.connection.request("POST", "/sparql", body, headers)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(answer.decode())
        return time.perf_counter() - start

    def close(self):
        self.connection.close()


def time_catalogue(texts, open_clients):
    """For each server, each query's times. The servers take turns, so that noise falls on both."""
    times = [{} for _ in open_clients]
    for name, variants in texts.items():
        for own, open_client in zip(times, open_clients, strict=True):
            with closing(open_client()) as client:
                client.seconds(variants[0])  # to warm the caches and Virtuoso's statistics
                own[name] = [client.seconds(text) for text in variants[1:]]
    return times


def report_speed(ours, theirs=None):
    medians = {name: statistics.median(times) for name, times in ours.items()}
    ratios = {name: statistics.median(times) / medians[name] for name, times in (theirs or {}).items()}
    for name, times in ours.items():
        report_times(f"  {name}" + (f", {ratios[name]:.1f}× Virtuoso" if ratios else ""), times)
    lookups = [t for name, times in ours.items() if catalogue()[name].parameters for t in times]
    met = [report_times("endpoint, look-up queries", lookups, 10)]
    worst = max(ours, key=lambda name: max(ours[name]))
    figure = f"{worst}: median {medians[worst] * 1000:.0f} ms, worst {max(ours[worst]) * 1000:.0f} ms"
    met.append(report("endpoint, slowest query", figure, "300 ms", max(ours[worst]) <= 0.3))
    if ratios:
        mean = statistics.geometric_mean(ratios.values())
        met.append(
            report("endpoint, against Virtuoso", f"geometric mean {mean:.1f}× faster", "2×", mean >= 2)
        )
    return all(met)


def report_equality(graph, remote, drawn):
    differing = {
        name
        for name, draws in drawn.items()
        for values in (draws[:3] if draws[0] else draws[:1])
        if Counter(graph.query(name, **values)) != Counter(remote.query(name, **values))
    }
    figure = f"{len(drawn) - len(differing)} of {len(drawn)} {' '.join(sorted(differing))}"
    return report("catalogue queries equal on Virtuoso", figure, "all", not differing)


def megabytes(server):
    """Proportional sizes where the system has them, so that shared libraries count once."""
    total = 0
    for each in (server.process, *server.process.children()):
        with suppress(psutil.NoSuchProcess):
            memory = each.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def report_load(server, texts, duration):
    lookups = [text for name, variants in texts.items() if catalogue()[name].parameters for text in variants]
    end = time.monotonic() + duration

    def ask(queries):
        outcomes = Counter()
        with closing(Client(server.url)) as client:
            while time.monotonic() < end:
                try:
                    client.seconds(random.choice(queries))
                    outcomes["answered"] += 1
                except RuntimeError as error:
                    outcomes["stopped" if queries == [RUNAWAY] and "limit" in str(error) else "failed"] += 1
        return outcomes

    with ThreadPoolExecutor(9) as pool:
        clients = pool.map(ask, [[RUNAWAY]] + [lookups] * 8)
        memory = []
        while time.monotonic() < end:
            memory.append(megabytes(server))
            time.sleep(duration / 60)
        outcomes = sum(clients, Counter())
    third = len(memory) // 3
    middle, last = statistics.median(memory[third : 2 * third]), statistics.median(memory[2 * third :])
    figure = f"{outcomes['answered'] / duration:.0f} a second, {outcomes['failed']} errors"
    growth = f"{middle:.0f} MB in the middle third, {last:.0f} MB in the last"
    return report("eight clients beside a runaway", figure, "no errors", not outcomes["failed"]) & report(
        "memory under that load", growth, "within 10%", last <= 1.1 * middle
    )


def published_virtuoso(stack):
    url = stack.enter_context(virtuoso(Path(stack.enter_context(tempfile.TemporaryDirectory())), 1500))
    credentials = {"LEXGRAPH_PUBLISH_USER": USER, "LEXGRAPH_PUBLISH_PASSWORD": PASSWORD}
    taken, memory = process([*LEXGRAPH, "publish", url], env=os.environ | credentials)
    report("publish to Virtuoso", f"{taken:.0f} s, {memory:.0f} MB")
    return url


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--virtuoso", metavar="URL", help="one that this graph is already published to")
    parser.add_argument("--no-virtuoso", action="store_true")
    parser.add_argument("--seconds", type=float, default=60, help="of load")
    options = parser.parse_args()
    graph = lexgraph.open()
    drawn = draw_values(graph)
    texts = {
        name: [prepared_for(graph.connection, catalogue()[name], values).text for values in draws]
        for name, draws in drawn.items()
    }
    with ExitStack() as stack:
        url, met = options.virtuoso, True
        if not url and not options.no_virtuoso and shutil.which("virtuoso-t"):
            url = published_virtuoso(stack)
        server = stack.enter_context(serving())
        clients = [lambda: Client(server.url)]
        if url:
            remote = lexgraph.open(url)
            met = report_equality(graph, remote, drawn)
            clients.append(lambda: Client(url, **{"default-graph-uri": remote.connection.graph}))
        met &= report_speed(*time_catalogue(texts, clients))
        return met & (not options.seconds or report_load(server, texts, options.seconds))


if __name__ == "__main__":
    run(main)
