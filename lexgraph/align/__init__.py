"""Records in; links, metaframes and direct mappings out. The method, on buy and sell:

1. `lexgraph.resolve` has checked the sources' links. `curated` keeps the labels that still fit their entries.
2. `identification` asks whether buy.01 belongs to a synset, to `Commerce_buy` or to `get-13.5.1`, and `roles`
   which element each of its roles is. A label answers where there is one, and otherwise a model that was
   trained on the labels. `english` and `context` have the features, and `learning` the classifier.
3. `scenarios` says that `Commerce_buy` and `Commerce_sell` are perspectives on one scenario, so `memberships`
   binds ARG2 of buy.01 and ARG0 of sell.01 to one metarole, the Seller.
4. `pairs` asks of each two such rolesets, and of any that are near in meaning, whether they are related, and
   how. `inference` clusters the related ones into a metaframe. It stores a direct mapping for each labelled
   pair, such as these two converses, and wherever the metaframes would answer wrongly or not at all.
5. `finnish` links ostaa.1 to buy.01: `candidates` finds the rolesets that may translate it, `translations`
   judges them, and `counterparts` pairs the roles. `projection` then brings it into the metaframes of buy.01.
6. `update` puts the results together as the records of `state`: for every roleset in a build, and after an
   edit for those concerned. It applies reviews, with `corrections` and `direct`, and trains nothing: a new
   link's roles are mapped by the models of `roles` and `counterparts` that the build kept.

`pipeline` runs these for a build, and `lexgraph.precedence` picks the answer. No transitive closure is taken:
a path through a third English roleset is only a feature in `pairs`, or one step from a labelled paraphrase in
`projection`. This file imports nothing, as an edit has no time for scikit-learn.
"""
