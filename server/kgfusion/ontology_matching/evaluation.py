"""A result against a reference mapping."""

from collections.abc import Mapping, Set
from statistics import fmean
from typing import TypeVar

from kgfusion.builders.ontologies.model import Predicate
from kgfusion.errors import InvalidRequestError
from kgfusion.ontology_matching.jobs import Evaluation
from kgfusion.ontology_matching.refinement import TYPES

P = TypeVar("P")


def of_matches(found: Set[P], wanted: Set[P]) -> Evaluation:
    """Over pairs, whatever their types."""
    hits = len(found & wanted)
    return Evaluation(
        hits / max(len(found), 1), hits / max(len(wanted), 1), 2 * hits / max(len(found) + len(wanted), 1)
    )


def of_types(found: Mapping[P, Predicate], reference: Mapping[P, Predicate]) -> Evaluation:
    """The macro average over the reference's types, for the pairs that it types."""
    wanted = {pair: reference[pair] for pair in found if reference.get(pair) in TYPES}
    if not wanted:
        raise InvalidRequestError("The reference types none of the pairs as exact, broad or narrow.")
    each = [
        of_matches({p for p in wanted if found[p] is kind}, {p for p in wanted if wanted[p] is kind})
        for kind in set(wanted.values())
    ]
    return Evaluation(*map(fmean, zip(*each, strict=True)))
