"""Seat a roleset wherever its counterpart sits.

`ostaa.1` translates as `buy.01`, role by role. So it takes a seat beside `buy.01` in each of that roleset's
metaframes, and through them aligns with `sell.01`. Those metaframes may leave a role out, or `buy.01` may be
in none. Then the two meet in a metaframe of their own, anchored on `buy.01`, and closer than any other.
"""

from lexgraph.align.counterparts.joining import join

__all__ = ["join"]
