"""Infers which field names the records, from a sample of them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from kgfusion.builders import field_words
from kgfusion.builders.records import Fields

SAMPLE_RECORDS = 1000
"""Enough to tell a column of names from a column of categories."""

# How much a value looks like a name. Words beat codes, codes beat serial numbers, and measures come last.
_WORDS, _CODE, _LINK, _INTEGER, _PROSE, _MEASURE = 1.0, 0.75, 0.4, 0.35, 0.3, 0.1
_PROSE_CHARS = 150
"""Longer than nearly every book title."""

# What a header adds. "Name" outweighs the values' looks; the others only decide between columns of text.
_OUTRIGHT, _SUGGESTIVE, _IDENTIFIER, _ATTRIBUTE = 1.0, 0.8, 0.2, -0.8
_SOME_NAME, _SOME_THING = 0.25, 0.15
"""Half of "company name". A kind of thing alone does not outweigh standing first: "athlete, team"."""
_NAME_OVER_TITLE = 0.2
"""Beside a name, a title is usually a job."""
_LEADING = 0.35
"""What being the first column of text adds. Later ones get a half of it, a third, and so on."""
_REPEATED = 0.3
"""The share of its score that a field keeps when all its values are the same: names may repeat."""

_LINK_FORM = re.compile(r"\w+://|www\.|\S+@\S+\.\w+$|[0-9a-f-]{24,}$", re.IGNORECASE)
_MEASURE_FORM = re.compile(r"[\W\d]*$|.*\d:\d\d|(true|false|yes|no)$", re.IGNORECASE)


def infer(sample: Sequence[Fields], excluded: str | None = None) -> tuple[str, ...]:
    """The naming field, or a given and a family name that name a record together, or nothing."""
    columns: dict[str, list[str]] = defaultdict(list)
    filled: dict[str, int] = defaultdict(int)
    for fields in sample:
        present = [(f, v) for f, v in fields if isinstance(v, str) and v and f != excluded]
        for field, value in present:
            columns[field].append(value)
        for field in dict(present):
            filled[field] += 1
    order = dict.fromkeys(field for fields in sample for field, _ in fields if field in columns)

    scores: dict[str, float] = {}
    rank = 1
    for field in order:
        values = columns[field]
        looks = fmean(map(_looks, values))
        distinct = _REPEATED + (1 - _REPEATED) * (len(set(values)) / len(values)) ** 0.5
        single = filled[field] / len(values)
        merit = looks + _header_merit(field, looks) + _LEADING / rank
        scores[field] = merit * distinct * single * filled[field] / len(sample)
        rank += looks > _LINK
    if not scores:
        return ()
    best = max(scores, key=scores.__getitem__)
    parts = _personal_name(tuple(order))
    if parts and (best in parts or _header_merit(best, _WORDS) < _OUTRIGHT):
        return parts
    return (best,)


@lru_cache(SAMPLE_RECORDS)
def of_nested(fields: tuple[str, ...]) -> tuple[str, ...]:
    """What names a nested object. Only a header can say so: a street does not name an address."""
    name, parts = field_words.own_name(fields), _personal_name(fields)
    if name is None or (parts and (name in parts or not field_words.first_among([name], field_words.NAMES))):
        return parts
    return (name,)


def _personal_name(fields: tuple[str, ...]) -> tuple[str, ...]:
    given = field_words.first_among(fields, field_words.GIVEN_NAMES)
    family = field_words.first_among(fields, field_words.FAMILY_NAMES)
    return (given, family) if given and family else ()


def _looks(value: str) -> float:
    if value.isdigit():
        return _INTEGER
    if len(value) > _PROSE_CHARS:
        return _PROSE
    if _LINK_FORM.match(value):
        return _LINK
    if _MEASURE_FORM.match(value):
        return _MEASURE
    return _CODE if sum(map(str.isdigit, value)) * 4 >= len(value) else _WORDS


def _header_merit(field: str, looks: float) -> float:
    words = field_words.words(field)
    whole = "".join(words)
    if whole in field_words.NAMES:
        return _OUTRIGHT + _NAME_OVER_TITLE
    if whole in field_words.TITLES:
        return _OUTRIGHT
    if not field_words.ATTRIBUTES.isdisjoint(words):
        return _ATTRIBUTE * looks
    if not field_words.IDENTIFIERS.isdisjoint(words):
        return _IDENTIFIER if looks <= _CODE else 0.0
    says_name = whole.endswith(("name", "title")) or any(
        word in field_words.NAMES or word in field_words.TITLES or word in field_words.LABELS
        for word in words
    )
    says_thing = whole in field_words.THINGS or (says_name and not field_words.THINGS.isdisjoint(words))
    if says_name and says_thing:
        return _SUGGESTIVE * looks
    return (_SOME_NAME * says_name + _SOME_THING * says_thing) * looks
