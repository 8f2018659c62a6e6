"""What each relation is like: single- or multi-valued, how far it tells entities apart, an identifier."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from kgfusion.learning.alignment import NAMING, Alignment
from kgfusion.learning.sample import Statement
from kgfusion.matching.relations import Relation
from kgfusion.store.rows import Field
from kgfusion.values.style import Kind

# Lists are real, and not a source correcting itself, when this share of them recur in another source, or of
# one field's records hold one.
REAL_LISTS = 0.15
# How many compared records outweigh the first guesses at agreement.
STRENGTH = 10
FIRST_AGREEMENT, MAX_AGREEMENT, MIN_CHANCE = 0.85, 0.97, 0.001
# An identifier has nearly as many values as records.
UNIQUE = 0.9
# A code that is not a standard one identifies across files only if they were seen to use it alike.
MIN_COMPARED, MANY_COMPARED, SAME_SCHEME = 3, 50, 0.6

# The word must end the name: "imdb rating" and "registration date" identify nothing.
_ENDING = r"(?: (?:\d+|id|code|number|no|url))*$"
_STANDARD_IDENTIFIER = re.compile(
    r"\b(?:isbn|issn|doi|ean|upc|gtin|isin|lei|vin|orcid|uuid|guid|imdb|wikidata)" + _ENDING
)
_IDENTIFIER = re.compile(
    r"\b(?:id|identifier|sku|key|ticker|registration|serial|vat|duns|ref|reference)" + _ENDING
)


@dataclass(slots=True)
class _Seen:
    compared: int = 0
    agreeing: int = 0
    strangers: int = 0
    coinciding: int = 0
    checked_lists: int = 0
    recurring_lists: int = 0
    row_lists: Counter[int] = field(default_factory=Counter)
    """By field: the entities that have a row for each of their values."""
    last: frozenset[str] = frozenset()


def profile(alignment: Alignment, sample: Sequence[Sequence[Statement]]) -> list[Relation]:
    key_of = {field.id: key for key, fields in alignment.fields.items() for field in fields}
    seen = {key: _Seen() for key in alignment.fields}
    for statements in sample:
        by_relation = defaultdict(list)
        rows: defaultdict[int, defaultdict[int, set[frozenset[str]]]] = defaultdict(lambda: defaultdict(set))
        for statement in statements:
            by_relation[key_of[statement.field]].append(statement)
            rows[statement.source][statement.field].add(statement.keys)
        for key, said in by_relation.items():
            _compare(said, seen[key])
        for values in rows.values():
            varying = [id for id, distinct in values.items() if len(distinct) > 1]
            if len(varying) == 1:
                seen[key_of[varying[0]]].row_lists[varying[0]] += 1
    return [
        _relation(key, fields, seen[key], alignment.apart[key]) for key, fields in alignment.fields.items()
    ]


def _compare(said: Sequence[Statement], seen: _Seen) -> None:
    """Each statement meets the next of its entity, and the first meets the last entity's."""
    for one, other in zip(said, [*said[1:], said[0]], strict=True):
        if one.source != other.source:
            seen.compared += 1
            seen.agreeing += not one.keys.isdisjoint(other.keys)
            if len(one.keys) > 1:
                seen.checked_lists += 1
                seen.recurring_lists += len(one.keys & other.keys) > 1
    if seen.last:
        seen.strangers += 1
        seen.coinciding += not seen.last.isdisjoint(said[0].keys)
    seen.last = said[0].keys


def _relation(key: str, fields: Sequence[Field], seen: _Seen, apart: set[str]) -> Relation:
    names = Counter(field.name for field in fields)
    answers = max(sum(field.answers for field in fields), 1)
    lists = sum(field.lists for field in fields)
    multi_valued = (
        (lists > 0 and (seen.recurring_lists + 1) / (seen.checked_lists + 2) >= REAL_LISTS)
        or any(field.lists > REAL_LISTS * field.answers for field in fields)
        or any(seen.row_lists[field.id] >= max(2, REAL_LISTS * field.answers) for field in fields)
    )
    first_chance = 1 / max(*(field.distinct for field in fields), 5)
    return Relation(
        key=key,
        name=max(names, key=lambda name: (name.lower() == key, names[name], -len(name))),
        fields=tuple(sorted(field.id for field in fields)),
        naming=key == NAMING,
        multi_valued=multi_valued,
        list_share=min((lists + seen.row_lists.total()) / answers, 1) if multi_valued else 0,
        agreement=min(
            (seen.agreeing + STRENGTH * FIRST_AGREEMENT) / (seen.compared + STRENGTH), MAX_AGREEMENT
        ),
        chance=max((seen.coinciding + STRENGTH * first_chance) / (seen.strangers + STRENGTH), MIN_CHANCE),
        identifies=_identifies(key, fields, seen),
        apart=tuple(sorted(apart)),
    )


def _identifies(key: str, fields: Sequence[Field], seen: _Seen) -> bool:
    if len({field.file for field in fields}) < 2:
        return False
    if sum(field.distinct for field in fields) < UNIQUE * sum(field.answers for field in fields):
        return False
    if seen.compared >= MIN_COMPARED and seen.agreeing < SAME_SCHEME * seen.compared:
        return False
    if _STANDARD_IDENTIFIER.search(key) and any(field.style.kind is not Kind.NUMBER for field in fields):
        return True
    # Two files that both number their rows from 1 agree wherever they begin with the same entities.
    counters = sum(field.counts_rows for field in fields) > 1
    enough = seen.compared >= (MANY_COMPARED if counters else MIN_COMPARED)
    return (
        bool(_IDENTIFIER.search(key)) and enough and (not counters or seen.agreeing >= UNIQUE * seen.compared)
    )
