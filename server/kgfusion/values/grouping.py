"""The claims on one entity and relation, grouped into the values that they give."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kgfusion.values.context import Cell, read_together
from kgfusion.values.merging import Form, form_of, merge
from kgfusion.values.moments import Moment
from kgfusion.values.names import Name
from kgfusion.values.quantities import Quantity, reads_both_ways
from kgfusion.values.reading import LONGEST_CACHED, Reading
from kgfusion.values.style import Kind
from kgfusion.values.support import VAGUER, support_among
from kgfusion.values.text import decoded

_MOST_CACHED_CELLS = 64  # Larger items seldom recur, and would fill the cache.
_INVERTED = re.compile(r"[^\s,]+, ?[^,]+")


@dataclass(frozen=True, slots=True)
class Value:
    """`text` is the best spelling that a source gave. `key` is canonical, and unique in its grouping."""

    text: str
    key: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Grouping:
    """Values in order of first mention, and for each cell the indices of those that it gives.

    `support` maps (claimed, true) to how far claiming the first bears out the second, from 0 to 1.
    """

    values: tuple[Value, ...]
    members: tuple[tuple[int, ...], ...]
    support: Mapping[tuple[int, int], float]


def group(cells: Sequence[Cell], origins: Sequence[Hashable] = ()) -> Grouping:
    """Group the claims on one item, each a text and its field's style. Their order changes only indices.

    Cells with equal `origins` are the items of one list, such as a JSON array.
    """
    by_origin: dict[Hashable, list[Cell]] = {}
    for origin, cell in zip(origins, cells, strict=False):
        by_origin.setdefault(origin, []).append(cell)
    lists = tuple(tuple(listed) for listed in by_origin.values() if len(listed) > 1)
    small = len(cells) <= _MOST_CACHED_CELLS and all(len(text) <= LONGEST_CACHED for text, _ in cells)
    return (_group if small else _group.__wrapped__)(tuple(cells), lists)


@lru_cache(maxsize=1 << 11)
def _group(cells: tuple[Cell, ...], lists: tuple[tuple[Cell, ...], ...]) -> Grouping:
    distinct = Counter(cells)
    found = read_together(distinct)
    forms = [[form_of(reading) for reading in readings] for readings in found]
    claims: dict[Form, int] = {}
    for cell_forms, count in zip(forms, distinct.values(), strict=True):
        for form in cell_forms:
            claims[form] = claims.get(form, 0) + count
    readings_of = dict(zip(distinct, found, strict=True))
    listed = [[reading for cell in together for reading in readings_of[cell]] for together in lists]
    heads, candidates = merge([*found, *listed], claims)

    places: dict[Form, int] = {}
    spellings: list[dict[Reading, int]] = []
    members: dict[Cell, tuple[int, ...]] = {}
    for (cell, count), readings, cell_forms in zip(distinct.items(), found, forms, strict=True):
        given = [places.setdefault(heads[form], len(places)) for form in cell_forms]
        for place, reading in zip(given, readings, strict=True):
            if place == len(spellings):
                spellings.append({})
            spelling = Reading(*reading[:4])
            spellings[place][spelling] = spellings[place].get(spelling, 0) + count
        members[cell] = tuple(dict.fromkeys(given))

    best = [_best_spelling(counts) for counts in spellings]
    support = support_among(best) if len(best) > 1 else {}
    for form, fits in candidates.items():
        support |= {(places[form], places[head]): VAGUER for head in fits}
    return Grouping(_values(best), tuple(map(members.__getitem__, cells)), support)


def _best_spelling(counts: Mapping[Reading, int]) -> Reading:
    """Among complete spellings, those of the commonest key; among those, the cleanest, then the commonest."""
    if len(counts) == 1:
        return next(iter(counts))
    by_key: Counter[str] = Counter()
    by_word: Counter[str] = Counter()
    for reading, count in counts.items():
        by_key[reading.key] += count
        by_word.update(dict.fromkeys(_name_words(reading), count))

    def rank(reading: Reading) -> tuple[object, ...]:
        text = reading.text
        serial = reading.kind is Kind.TIME and text.isdecimal() and text != reading.key
        damaged = serial or decoded(text) != text or any(mark in text for mark in "\ufffd?_*")
        one_case = text.isupper() or text.islower()
        # Between equals: a date in ISO 8601 or else the shortest, and otherwise the most detail and accents.
        dated = reading.kind is Kind.TIME
        plainer = len(text) * (text != reading.key) if dated else -len(text.encode(errors="replace"))
        completeness = _completeness(reading)
        return (
            -completeness,
            damaged,
            -by_key[reading.key],
            -sum(by_word[word] for word in _name_words(reading)),
            one_case,
            -counts[reading],
            reading.kind is Kind.NUMBER and "." in text and reads_both_ways(text),
            reading.kind in (Kind.PERSON, Kind.TEXT) and _INVERTED.fullmatch(text) is not None,
            plainer,
            text,
            reading.kind,
        )

    return min(counts, key=rank)


def _name_words(reading: Reading) -> tuple[str, ...]:
    return reading.meaning.spelled if isinstance(reading.meaning, Name) else ()


def _completeness(reading: Reading) -> int:
    meaning = reading.meaning
    if isinstance(meaning, Name):
        # A double-barrelled surname is two words, but still only a surname.
        alone = not any(mark in reading.text for mark in " ,.")
        return min(len(meaning.spelled), 2) + min(len(meaning.words), 2) - alone
    if isinstance(meaning, Moment):
        # 1 January beside a bare year is most likely that year, padded.
        padded = meaning.month == meaning.day == 1 and not meaning.minute
        return 0 if padded else 4 - meaning[:4].count(None)
    if isinstance(meaning, Quantity):
        return bool(meaning.unit)
    return reading.kind is Kind.COUNTRY and len(reading.text) > len("USA")


def _values(best: Sequence[Reading]) -> tuple[Value, ...]:
    """John A. Smith and John B. Smith would share a key, so theirs keep the initials."""
    keys = [reading.key for reading in best]
    if len(set(keys)) < len(keys):
        uses = Counter(keys)
        for place, reading in enumerate(best):
            if uses[reading.key] > 1 and isinstance(reading.meaning, Name):
                keys[place] = reading.meaning.full_key
    return tuple(Value(reading.text, key, reading.kind) for reading, key in zip(best, keys, strict=True))
