"""The endpoint over HTTP: the catalogue with varied parameters, beside Virtuoso, and under load.

python -m benchmarks.endpoint [NAME…] [--no-virtuoso | --virtuoso URL | --keep FOLDER] [--seconds 60]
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
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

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
    "argument": "VALUES ?value { 'ARG0' 'ARG1' 'ARG2' }",
    "relation": "VALUES ?value { 'same' 'converse' 'causes' 'caused-by' 'opposite' 'sibling' }",
    "language": "?r lg:translation ?english ; lg:language ?value",
    "alternation": "?class lg:alternation/rdfs:label ?value",
    "batch-mates": "?r lg:batch ?b ; rdfs:label ?value",
}
RELATED = "SELECT ?id { ?m lg:roleset $left ; lg:metaframe/^lg:metaframe/lg:roleset/rdfs:label ?id }"


def draw_values(graph, names, seed):
    """For each query, the parameters of each run. No value comes twice while its pool has others."""
    rng = random.Random(seed)
    pools = {
        name: sorted(row.value for row in graph.query(f"SELECT DISTINCT ?value {{ {pattern} }}"))
        for name, pattern in POOLS.items()
    }

    def draws(query):
        drawn = [{} for _ in range(DRAWS if query.parameters else 5)]
        for p in query.parameters:
            pool = pools.get(query.name) or pools.get(p.name) or pools.get(p.type) or [p.example]
            for values, value in zip(drawn, cycle(rng.sample(pool, min(DRAWS, len(pool))))):
                values[p.name] = value
        for values in drawn if query.name == "align" else ():  # of unrelated rolesets there is nothing to say
            related = graph.query(RELATED, left=graph.roleset(values["left"]))
            values["right"] = rng.choice(sorted(row.id for row in related) or [values["right"]])
        return drawn

    return {name: draws(catalogue()[name]) for name in names}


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


def time_catalogue(texts, open_clients, comment=""):
    """For each server, each query's times. The servers take turns, so that noise falls on both."""
    times = [{} for _ in open_clients]
    for name, variants in texts.items():
        for own, open_client in zip(times, open_clients, strict=True):
            with closing(open_client()) as client:
                client.seconds(variants[0] + comment)  # which also opens the connection
                own[name] = [client.seconds(text + comment) for text in variants[1:]]
    return times


def compare_catalogue(texts, open_clients):
    """Virtuoso keeps the plan of each text that it has seen, so a comment makes a round's texts new to it."""
    time_catalogue(
        texts, open_clients, f"# {uuid4()}"
    )  # to warm the stores' caches and Virtuoso's statistics
    comment = f"# {uuid4()}"
    met = report_speed(*time_catalogue(texts, open_clients, comment))
    if len(open_clients) > 1:
        ratios = speedups(*time_catalogue(texts, open_clients, comment)).values()
        figure = (
            f"geometric mean {statistics.geometric_mean(ratios):.2f}×, {sum(r < 1 for r in ratios)} slower"
        )
        report("the very same texts again", figure)
    return met


def speedups(ours, theirs):
    return {name: statistics.median(times) / statistics.median(ours[name]) for name, times in theirs.items()}


def report_speed(ours, theirs=None):
    ratios = speedups(ours, theirs or {})
    for name, times in ours.items():
        report_times(f"  {name}" + (f", {ratios[name]:.1f}× Virtuoso" if ratios else ""), times)
    lookups = [t for name, times in ours.items() if catalogue()[name].parameters for t in times]
    met = [not lookups or report_times("endpoint, look-up queries", lookups, 10)]
    worst = max(ours, key=lambda name: max(ours[name]))
    median, longest = statistics.median(ours[worst]), max(ours[worst])
    figure = f"{worst}: median {median * 1000:.0f} ms, worst {longest * 1000:.0f} ms"
    met.append(report("endpoint, slowest query", figure, "300 ms", longest <= 0.3))
    if ratios:
        mean = statistics.geometric_mean(ratios.values())
        slower = ", ".join(f"{name} {ratio:.2f}×" for name, ratio in ratios.items() if ratio < 1)
        figure = f"geometric mean {mean:.2f}× as fast"
        met.append(report("endpoint, against Virtuoso", figure, "2×", mean >= 2))
        met.append(report("queries slower than on Virtuoso", slower or "none", "none", not slower))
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


def published_virtuoso(stack, graph, kept):
    """A `kept` folder is loaded again only after another build."""
    folder = kept or Path(stack.enter_context(tempfile.TemporaryDirectory()))
    folder.mkdir(parents=True, exist_ok=True)
    url = stack.enter_context(virtuoso(folder, 1500, keep=bool(kept)))
    state, noted = graph.build.store_folder.parent.name, folder / "published"
    if not (noted.exists() and noted.read_text() == state):
        credentials = {"LEXGRAPH_PUBLISH_USER": USER, "LEXGRAPH_PUBLISH_PASSWORD": PASSWORD}
        taken, memory = process([*LEXGRAPH, "publish", url], env=os.environ | credentials)
        report("publish to Virtuoso", f"{taken:.0f} s, {memory:.0f} MB")
        noted.write_text(state)
    return url


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="of queries; all if none is given")
    parser.add_argument("--virtuoso", metavar="URL", help="one that this graph is already published to")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="for Virtuoso's database, between runs")
    parser.add_argument("--no-virtuoso", action="store_true")
    parser.add_argument("--seconds", type=float, default=60, help="of load")
    parser.add_argument("--seed", type=int, default=0, help="of the parameters")
    options = parser.parse_args()
    graph = lexgraph.open()
    drawn = draw_values(graph, options.names or catalogue(), options.seed)
    texts = {
        name: [prepared_for(graph.connection, catalogue()[name], values).text for values in draws]
        for name, draws in drawn.items()
    }
    with ExitStack() as stack:
        url, met = options.virtuoso, True
        if not url and not options.no_virtuoso and shutil.which("virtuoso-t"):
            url = published_virtuoso(stack, graph, options.keep)
        server = stack.enter_context(serving())
        clients = [lambda: Client(server.url)]
        if url:
            remote = lexgraph.open(url)
            met = report_equality(graph, remote, drawn)
            clients.append(lambda: Client(url, **{"default-graph-uri": remote.connection.graph}))
        met &= compare_catalogue(texts, clients)
        return met & (not options.seconds or report_load(server, texts, options.seconds))


if __name__ == "__main__":
    run(main)
