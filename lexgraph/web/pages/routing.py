"""The addresses that the explorer answers."""

from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from lexgraph.web.pages import classes, coverage, frames, metaframes, queries, rolesets, things, usage, words
from lexgraph.web.pages.rendering import STATIC

# An id may hold a slash, so each takes the rest of the path.
routes: list[BaseRoute] = [
    Route("/", words.home_page),
    Route("/search", words.search_page),
    Route("/suggest", words.suggestions),
    Route("/word/{word:path}", words.word_page),
    Route("/rolesets", words.rolesets_page),
    Route("/roleset/{id:path}", rolesets.roleset_page),
    Route("/batch/{id:path}", rolesets.group_page),
    Route("/copies/{id:path}", rolesets.group_page),
    Route("/classes", classes.classes_page),
    Route("/class/{id:path}", classes.class_page),
    Route("/compare", classes.comparison_page),
    Route("/frames", frames.frames_page),
    Route("/frame/{id:path}", frames.frame_page),
    Route("/metaframes", metaframes.metaframes_page),
    Route("/metaframe/{id:path}", metaframes.metaframe_page),
    Route("/membership", metaframes.membership_page),
    Route("/align", metaframes.alignment_page),
    Route("/synset/{id}", things.synset_page),
    Route("/link", things.link_page),
    Route("/thing", things.thing_page),
    Route("/go", things.go_page),
    Route("/corpora", usage.corpora_page),
    Route("/corpus/{name}", usage.corpus_page),
    Route("/usage", usage.usage_page),
    Route("/concordance", usage.concordance_page),
    Route("/fit", usage.fit_page),
    Route("/agreement", usage.agreement_page),
    Route("/query", queries.own_query_page),
    Route("/query/{name}", queries.catalogue_query_page),
    Route("/coverage", coverage.coverage_page),
    Route("/findings", coverage.findings_page),
    Mount("/static", StaticFiles(directory=STATIC)),
]
