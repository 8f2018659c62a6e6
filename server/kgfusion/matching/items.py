"""Collects an entity's claims on a relation into the item that fusion decides."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from kgfusion.fusion.claims import Item, Report
from kgfusion.matching.identity import Entity
from kgfusion.matching.relations import RelationMatch, Vocabulary
from kgfusion.store.rows import Claim, Record
from kgfusion.values.grouping import Value, group
from kgfusion.values.style import Style

# How far claiming a larger place bears out one within it, and the reverse. The first is the higher, so that
# of two places that are both borne out, the more exact one answers.
LARGER_SUPPORTS, SMALLER_SUPPORTS = 0.8, 0.7


class Cell(NamedTuple):
    """A claim that answers the question."""

    record: Record
    claim: Claim
    style: Style
    match: float


class Claims(NamedTuple):
    """An item, and where each of its values came from."""

    item: Item
    values: tuple[Value, ...]
    cells: list[Cell]
    members: tuple[tuple[int, ...], ...]
    """For each cell, the values that it gives."""


def gather(
    entity: Entity,
    match: RelationMatch,
    vocabulary: Vocabulary,
    sources: Collection[int] = (),
    truth: Sequence[str] = (),
) -> Claims | None:
    """The claims of `sources`, or of all, with a user's values as `truth`. None if no value is given."""
    if (relation := match.relation) is None:
        return None
    cells = _cells(entity, match.fields, vocabulary, sources) or _cells(
        entity, match.fallback, vocabulary, sources
    )
    if not cells and not truth:
        return None
    cells.sort(key=lambda cell: cell.record.id)  # The order of loading, whichever spelling was asked.
    users = Style(vocabulary.fields[relation.fields[0]].style.kind, short_codes=True)
    grouping = group(
        [(cell.claim.text, cell.style) for cell in cells] + [(text, users) for text in truth],
        [(cell.record.id, cell.claim.source, cell.claim.field) for cell in cells] + [None] * len(truth),
    )
    if not grouping.values:
        return None
    if vocabulary.mappings:
        grouping = vocabulary.mappings.merged(grouping)
    said: dict[int, tuple[set[int], float]] = {}
    for cell, values in zip(cells, grouping.members, strict=False):
        if values:
            before, score = said.get(cell.claim.source, (set(), 0.0))
            before.update(values)
            said[cell.claim.source] = before, max(score, cell.match)
    keys = tuple(value.key for value in grouping.values)
    support = grouping.support
    if (relation.containers or vocabulary.mappings) and len(keys) > 1:
        support = dict(support)
        index = {key: number for number, key in enumerate(keys)}
        places = (
            (n, index[other])
            for key, n in index.items()
            for other in relation.containers.get(key, ())
            if other in index
        )
        for smaller, larger in (*places, *vocabulary.mappings.nested(grouping.values)):
            support[larger, smaller], support[smaller, larger] = LARGER_SUPPORTS, SMALLER_SUPPORTS
    true = tuple(sorted({value for values in grouping.members[len(cells) :] for value in values}))
    reports = tuple(Report(source, tuple(sorted(values)), score) for source, (values, score) in said.items())
    item = Item(relation.key, keys, reports, relation.multi_valued, support, true or None)
    return Claims(item, grouping.values, cells, grouping.members[: len(cells)])


def _cells(
    entity: Entity, fields: Mapping[int, float], vocabulary: Vocabulary, sources: Collection[int]
) -> list[Cell]:
    """Each record answers from the best-matching field that it has: `city` before `address.city`."""
    cells = []
    for record, _, _, belonging in entity.members if fields else ():
        claims = [claim for claim in record.claims if claim.field in fields]
        best = max((fields[claim.field] for claim in claims), default=0)
        cells += [
            Cell(record, claim, vocabulary.fields[claim.field].style_of(claim.source), belonging * best)
            for claim in claims
            if fields[claim.field] == best and (not sources or claim.source in sources)
        ]
    return cells
