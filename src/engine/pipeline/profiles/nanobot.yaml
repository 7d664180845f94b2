structure:
  type: hybrid
  fusion: rrf
pre-retrieval:
  - embedding
post-retrieval:
  - filter.top_k
