description: Keyword and meaning together, with the ranking that measures best
structure:
  type: hybrid
  fusion: weighted
  k1: 0.6
  b: 0.9
pre-insert:
  - extract.metadata
pre-retrieval:
  - embedding
  - optimize.period
post-retrieval:
  - merge.neighbours
  - rerank.turns
  - rerank.period
  - rerank.substance
  - rerank.exact
  - rerank.echoes
  - filter.repeats
  - filter.top_k
