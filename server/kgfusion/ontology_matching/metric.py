"""A measure of similarity learned from the ontologies themselves.

The directions in which a concept's own names differ, and in which a child differs from its parent, say
little about what is meant. Shrinking them (within-class covariance normalisation) leaves those that tell
concepts apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kgfusion.ontology_matching.arrays import BLOCK, Floats, unit
from kgfusion.ontology_matching.profiles import Profile

MAX_EXAMPLES = 20_000
"""Of each kind, from each side: ample for a covariance of a few hundred dimensions."""

SHRINKAGE = 0.5
"""The share of plain cosine that is kept, however many examples there are."""

HALF_TRUST = 2000
"""With this many examples, what they show counts half."""


@dataclass(frozen=True)
class Metric:
    centre: Floats
    transform: Floats

    def apply(self, vectors: Floats) -> Floats:
        result = np.empty(vectors.shape, np.float16)
        for start in range(0, len(vectors), BLOCK):
            part = slice(start, start + BLOCK)
            result[part] = unit((vectors[part].astype(np.float32) - self.centre) @ self.transform)
        return result


def learn(sides: Sequence[Profile]) -> Metric:
    random = np.random.default_rng(0)
    differences = []
    for side in sides:
        synonyms = np.flatnonzero(np.diff(side.starts)[side.owners] > 1)
        names = random.permutation(synonyms)[:MAX_EXAMPLES]
        differences.append(side.names[names] - side.centroids[side.owners[names]])
        children, parents = side.above.nonzero()
        chosen = random.permutation(len(children))[:MAX_EXAMPLES]
        differences.append(side.meanings[children[chosen]] - side.meanings[parents[chosen]])
    within = np.concatenate(differences, dtype=np.float32)
    trust = len(within) / (len(within) + HALF_TRUST)
    variances, directions = np.linalg.eigh(within.T @ within)
    learned = trust * (1 - SHRINKAGE)
    scales = (learned * variances / max(variances.mean(), 1e-9) + 1 - learned) ** -0.5
    centre = np.mean([side.meanings.mean(axis=0, dtype=np.float32) for side in sides], axis=0)
    return Metric(trust * centre, directions * scales)
