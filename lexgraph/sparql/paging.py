"""A SELECT in pages, for a store that caps its rows."""

from lexgraph.sparql.lexer import Token, tokens


class Pages:
    """Pages fit together only under a total order, so every column breaks the ties of the query's own."""

    def __init__(self, text: str, variables: list[str]) -> None:
        self._columns = " ".join(variables)
        outer = _outside_brackets(tokens(text))
        words = [token[0].upper() for token in outer]
        select = outer[words.index("SELECT")].start()
        # A subquery takes no FROM, so those clauses move out.
        datasets = [
            (outer[n].start(), outer[n + 1 + (words[n + 1] == "NAMED")].end())
            for n, word in enumerate(words)
            if word == "FROM"
        ]
        first, last = (datasets[0][0], datasets[-1][1]) if datasets else (select, select)
        after_order = (t.start() for t in outer if t[0].upper() in ("LIMIT", "OFFSET", "VALUES"))
        order = f"\n{'' if 'ORDER' in words else 'ORDER BY'} {self._columns} "
        values = text[outer[words.index("VALUES")].start() :] if "VALUES" in words else ""
        self._prologue, self._dataset = text[:select], text[first:last]
        self._plain = f"{text[select:first]}{text[last:]}\n"
        self._ordered = f"{text[select:first]}{text[last : next(after_order, None)]}{order}{values}\n"
        self._skipped = int(words[words.index("OFFSET") + 1]) if "OFFSET" in words else 0

    def count(self) -> str:
        return f"{self._prologue}SELECT (COUNT(*) AS ?rows__) {self._dataset} WHERE {{ {self._plain} }}"

    def page(self, offset: int, size: int) -> str:
        # Virtuoso refuses ORDER BY beside an OFFSET past its cap, and keeps a subquery's order.
        body = f"WHERE {{ {{ {self._ordered} }} }} OFFSET {self._skipped + offset} LIMIT {size}"
        return f"{self._prologue}SELECT {self._columns} {self._dataset} {body}"


def _outside_brackets(found: list[Token]) -> list[Token]:
    outer, depth = [], 0
    for token in found:
        depth += (token[0] in ("{", "(")) - (token[0] in ("}", ")"))
        if depth == 0:
            outer.append(token)
    return outer
