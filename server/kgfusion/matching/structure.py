"""Structure matching: knowledge line graphs and VF2 (FusionQuery, sections 3.2.1 and 3.2.3).

A node of the data line graph is a pair of a query triple and a data triple that matches it semantically.
Two nodes are joined when their query triples share a term and their data triples agree on it. The
monomorphisms of the query's line graph into that graph are then exactly the pattern's solutions: direction
is respected, and two query triples may match one data triple.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations

Binding = Mapping[Hashable, Hashable]
"""What one data triple gives each of its query triple's terms."""


def solutions(candidates: Sequence[Sequence[Binding]]) -> Iterator[tuple[int, ...]]:
    """Every consistent choice of one candidate for each query triple, as indices."""
    if not all(candidates):
        return
    if len(candidates) == 1:
        yield from ((index,) for index in range(len(candidates[0])))
        return
    import networkx as nx  # Slow to import, and a single question never needs it.

    query: nx.Graph[int] = nx.Graph()
    data: nx.Graph[tuple[int, int]] = nx.Graph()
    for triple, bindings in enumerate(candidates):
        query.add_node(triple, triple=triple)
        data.add_nodes_from(((triple, index) for index in range(len(bindings))), triple=triple)
    for one, other in combinations(range(len(candidates)), 2):
        if shared := [term for term in candidates[one][0] if term in candidates[other][0]]:
            query.add_edge(one, other)
            agreeing = defaultdict(list)
            for index, binding in enumerate(candidates[one]):
                agreeing[tuple(binding[term] for term in shared)].append((one, index))
            for index, binding in enumerate(candidates[other]):
                partners = agreeing.get(tuple(binding[term] for term in shared), ())
                data.add_edges_from((partner, (other, index)) for partner in partners)
    matcher = nx.isomorphism.GraphMatcher(data, query, node_match=lambda a, b: a["triple"] == b["triple"])
    for mapping in matcher.subgraph_monomorphisms_iter():
        yield tuple(index for _, index in sorted(mapping))
