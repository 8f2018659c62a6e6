"""Which places the data shows to lie within which.

Either a source says so (Lyon, country, France), or sources keep giving the one where others give the other.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from math import sqrt

from kgfusion.matching.items import Claims
from kgfusion.matching.lookups import Lookups
from kgfusion.matching.relation_names import relation_key
from kgfusion.matching.relations import Vocabulary
from kgfusion.values.grouping import group
from kgfusion.values.style import Kind, Style

# Two values go together when they meet this often, and this many standard deviations above chance.
MIN_MEETINGS, MIN_SURPRISE = 2, 3.0
# An item with more values than this shows nothing about any two of them.
MAX_VALUES = 12

_PLACES = (Kind.TEXT, Kind.COUNTRY)
_CONTAINING = frozenset(
    map(
        relation_key,
        (
            "country",
            "state",
            "province",
            "region",
            "county",
            "continent",
            "part of",
            "located in",
            "contained in",
        ),
    )
)


def containers(sample: Sequence[Claims], vocabulary: Vocabulary, lookups: Lookups) -> dict[str, list[str]]:
    """From one relation's items: for a value's key, the keys of the places that hold it."""
    contested = [
        claims
        for claims in sample
        if 1 < len(claims.values) <= MAX_VALUES and all(value.kind in _PLACES for value in claims.values)
    ]
    pairs = _inferred(contested) | _stated(contested, vocabulary, lookups)
    found = defaultdict(list)
    for smaller, larger in sorted(pairs):
        found[smaller].append(larger)
    return dict(found)


def _inferred(contested: Sequence[Claims]) -> set[tuple[str, str]]:
    """Of two values that go together, the larger is the one that meets more others."""
    items = Counter(key for claims in contested for key in claims.item.values)
    meetings = Counter(pair for claims in contested for pair in permutations(claims.item.values, 2))
    partners = Counter(one for one, _ in meetings)
    return {
        (smaller, larger)
        for (smaller, larger), count in meetings.items()
        if count >= MIN_MEETINGS
        and partners[larger] > partners[smaller]
        and count - (chance := items[smaller] * items[larger] / len(contested)) >= MIN_SURPRISE * sqrt(chance)
    }


def _stated(contested: Sequence[Claims], vocabulary: Vocabulary, lookups: Lookups) -> set[tuple[str, str]]:
    fields = {id for id, field in vocabulary.fields.items() if relation_key(field.name) in _CONTAINING}
    names = {value.text: value.key for claims in contested for value in claims.values} if fields else {}
    pairs: set[tuple[str, str]] = set()
    for name, records in lookups.records_named(names).items():
        for claim in (claim for record in records for claim in record.claims if claim.field in fields):
            for style in (vocabulary.fields[claim.field].style, Style()):
                pairs.update((names[name], value.key) for value in group([(claim.text, style)]).values)
    return {(smaller, larger) for smaller, larger in pairs if smaller != larger}
