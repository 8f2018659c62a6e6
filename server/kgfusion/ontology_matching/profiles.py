"""An ontology as vectors and words: all that matching needs of one side, whatever the other is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kgfusion.builders.ontologies.model import Concept, Ontology
from kgfusion.encoding.encoder import Encoder
from kgfusion.ontology_matching import terms
from kgfusion.ontology_matching.arrays import Floats, Ints, Progress, Sparse, links, pooled
from kgfusion.ontology_matching.hierarchy import Hierarchy

MAX_NAMES = 200
"""Of one concept. Comparing two concepts costs the product of their numbers of names."""

DEFINITION_WORDS = 60
"""What is embedded of a definition: its first sentences say what the thing is."""

TEXTS_PER_CALL = 2048
"""About a second of encoding, so that progress shows and a cancelled job stops soon."""


@dataclass(frozen=True)
class Profile:
    """Vectors are unit rows in half precision. One with nothing to stand for is zero."""

    concepts: tuple[Concept, ...]
    keys: list[str]
    """The `terms.key` of every name, concept by concept, with the label first."""
    starts: Ints
    """Where each concept's names start, and at the end their number."""
    names: Floats
    definitions: Floats
    """The label's vector stands in for a missing definition."""

    @cached_property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.concepts)), np.diff(self.starts))

    @cached_property
    def labels(self) -> Floats:
        return self.names[self.starts[:-1]]

    @cached_property
    def naming(self) -> Sparse:
        """Concepts by their names."""
        count = len(self.keys)
        return sparse.csr_matrix((np.ones(count, np.float32), np.arange(count), self.starts))

    @cached_property
    def centroids(self) -> Floats:
        return pooled(self.naming, self.names)

    @cached_property
    def meanings(self) -> Floats:
        """Label, names and definition in one vector."""
        summed = self.labels + self.centroids + self.definitions
        return pooled(sparse.identity(len(summed), np.float32, "csr"), summed)

    @cached_property
    def above(self) -> Sparse:
        """Concepts by their parents and by what their properties point to."""
        return links([(*each.parents, *each.related) for each in self.concepts], len(self.concepts))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.concepts)


def wording(ontology: Ontology) -> tuple[list[str], Ints, list[str]]:
    """A profile's `keys` and `starts`, and the texts to embed: the names, and then the definitions."""
    keys: list[str] = []
    texts: list[str] = []
    starts = [0]
    for concept in ontology.concepts:
        distinct: dict[str, str] = {}
        for name in (concept.label, *concept.synonyms)[:MAX_NAMES]:
            distinct.setdefault(terms.key(name), terms.readable(name))
        keys += distinct
        texts += distinct.values()
        starts.append(len(keys))
    for concept, start in zip(ontology.concepts, starts, strict=False):
        opening = " ".join(concept.definition.split()[:DEFINITION_WORDS])
        texts.append(f"{texts[start]}: {opening}" if opening else texts[start])
    return keys, np.array(starts), texts


def embed(texts: Sequence[str], encoder: Encoder, progress: Progress) -> Floats:
    """Each distinct text once, with those of like length together, which encoders batch best."""
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    total, done = sum(map(len, distinct)), 0
    parts = []
    for start in range(0, len(distinct), TEXTS_PER_CALL):
        progress("embedding", done / max(total, 1))
        batch = distinct[start : start + TEXTS_PER_CALL]
        parts.append(encoder.encode(batch).astype(np.float16))
        done += sum(map(len, batch))
    rows = {text: row for row, text in enumerate(distinct)}
    return np.concatenate(parts)[[rows[text] for text in texts]]
