"""No error and no dead link. benchmarks/pages.py does the same for the whole real graph."""

import random

import pytest

import lexgraph
from evaluation.crawler import Crawler, crawl

READING_PAGES = {
    "word",
    "roleset",
    "class",
    "frame",
    "metaframe",
    "membership",
    "batch",
    "align",
    "link",
    "csv",
}


def crawl_all(client, skipped=()):
    crawler = Crawler(client)
    crawler.visit("/")
    while found := [a for kind, each in crawler.unvisited().items() if kind not in skipped for a in each]:
        for address in found:
            crawler.visit(address)
    return crawler


def test_the_whole_sample(sample):
    # Through these, the pages of bare triples lead to every node.
    with sample:
        crawler = crawl_all(sample, skipped=("go", "csv", "turtle", "sparql"))
        for kind in ("go", "csv", "turtle"):
            for address in random.Random(0).sample(sorted(crawler.unvisited()[kind]), 40):
                crawler.visit(address)
    assert crawler.faults() == []
    assert crawler.times.keys() >= READING_PAGES


@pytest.mark.parametrize("only", ["propbank", "verbnet", "finnish"])
def test_a_graph_of_one_source(only, reader_of, sample_sources, tmp_path):
    lexgraph.build(tmp_path / "graph", only=[only], source={only: sample_sources[only]})
    with reader_of(tmp_path / "graph") as client:
        crawler = crawl_all(client, skipped=("go", "csv", "turtle", "sparql", "query", "link", "thing"))
    assert crawler.faults() == []
    assert crawler.times["class" if only == "verbnet" else "roleset"]


def test_a_sample_of_the_real_graph(real, real_graph):
    with real:
        crawler = Crawler(real)
        crawl(crawler, real_graph.connection, random.Random(1), sample=3, each=25)
    assert min(len(crawler.times[kind]) for kind in ("roleset", "class", "frame")) >= 25
    assert crawler.faults() == []


def test_the_crawler_notices_faults(sample):
    crawler = Crawler(sample)
    crawler.visit("/roleset/absent.01")
    assert "status 404" in crawler.faults()[0]
