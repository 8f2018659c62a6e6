"""The is-a links of an ontology, which may hold cycles."""

from collections.abc import Sequence
from functools import lru_cache

from kgfusion.builders.ontologies.model import Concept

MAX_ANCESTORS = 200
"""The nearest are kept. Real concepts have a few dozen, and this bounds the work on one long chain."""


class Hierarchy:
    def __init__(self, concepts: Sequence[Concept]) -> None:
        self._concepts = concepts
        self.children: list[list[int]] = [[] for _ in concepts]
        for child, parent in self.links():
            self.children[parent].append(child)
        self.ancestors = lru_cache(2**14)(self._ancestors)

    def links(self) -> list[tuple[int, int]]:
        """Each child with each of its parents."""
        return [(child, parent) for child, each in enumerate(self._concepts) for parent in each.parents]

    def _ancestors(self, concept: int) -> tuple[int, ...]:
        """Nearest first, and without the concept itself."""
        found = [concept]
        for each in found:
            found += [parent for parent in self._concepts[each].parents if parent not in found]
            if len(found) > MAX_ANCESTORS:
                break
        return tuple(found[1:])

    def excluded(self, concept: int) -> set[int]:
        """The classes that it, or an ancestor, is declared disjoint with."""
        return {
            other for each in (concept, *self.ancestors(concept)) for other in self._concepts[each].disjoint
        }
