"""Records in; links, metaframes and direct mappings out. The method, on buy and sell:

1. `stated` checks the sources' links. `curated` adds the labels that still fit their entries.
2. `senses` and `identification` ask whether buy.01 belongs to a synset, to `Commerce_buy` or to `get-13.5.1`,
   and `roles` which element each of its roles is. A label answers where there is one, and otherwise a model
   that was trained on the labels. `verdicts` makes links of the answers.
3. `scenarios` says that `Commerce_buy` and `Commerce_sell` are views of one situation, so `memberships` binds
   ARG2 of buy.01 and ARG0 of sell.01 to one participant, the Seller.
4. `pairs` asks of each two such rolesets whether they are related, and how: these are converses. `metaframes`
   keeps the related ones in one table. Where the tables would answer wrongly, or not at all, a direct mapping
   is stored.
5. `reviews` lays the user's verdicts over all this, and `projection` brings in ostaa.1 beside buy.01.

Nothing is ever chained through a third English roleset. `lexgraph.precedence` picks the answer.
"""
