"""Search on all of WordNet's irregular verb forms and all of PropBank's multi-word aliases.

Each is asked in Python, and typed into the explorer's box, where the page that it lands on must link a sense.
"""

from urllib.parse import unquote

from lxml import html
from starlette.testclient import TestClient

from benchmarks.timing import report, run
from evaluation import search
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

TARGET = 0.99


def missed_on_the_page(client, cases):
    def linked(text):
        page = html.fromstring(client.get("/search", params={"q": text}).text)
        is_guess = "Nothing is spelt so" in page.text_content()
        return (
            set() if is_guess else {unquote(a).removeprefix("/roleset/") for a in page.xpath("//main//@href")}
        )

    return [case.typed for case in cases if not case.senses & linked(case.typed)]


def report_share(name, cases, missed):
    share = 1 - len(missed) / len(cases)
    met = report(name, f"{share:.1%} of {len(cases):,}", f"{TARGET:.0%}", share >= TARGET)
    if missed:
        print(f"    such as {', '.join(missed[:12])}")
    return met


def main():
    site = Site()
    listed = search.aliases(site.graph())
    forms = search.irregular_cases(listed)
    kinds = {"irregular forms": forms} | {
        f"phrases {way}": c for way, c in search.phrase_cases(listed).items()
    }
    results = [report_share(name, cases, search.missed(site.graph(), cases)) for name, cases in kinds.items()]
    with TestClient(create_app(site), "http://localhost") as client:
        results.append(report_share("irregular forms, on the page", forms, missed_on_the_page(client, forms)))
    return all(results)


if __name__ == "__main__":
    run(main)
