"""Aligns fields into relations: by name, and across files by their values on shared entities."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from kgfusion.builders.graph import Role
from kgfusion.learning.sample import Statement
from kgfusion.matching.mappings import Mappings
from kgfusion.matching.relation_names import lexical_score, relation_key
from kgfusion.matching.relations import INTERCHANGEABLE, PATH
from kgfusion.matching.thesaurus import thesaurus
from kgfusion.store.rows import Field, file_of

NAMING = ":name"
"""The key of the one relation that all naming fields form."""

# The share of shared entities on which two fields must agree to be one relation: when their names mean the
# same, when the names say nothing, and when they contrast: "scheduled" and "actual departure", or two words
# known to mean different things, such as "director" and "writer".
ALIKE, UNRELATED, CONTRASTED = 0.35, 0.55, 0.95
# Below this they are known to differ.
APART = 0.2
# Agreeing on fewer distinct values shows nothing: any two yes-or-no columns agree half the time.
MIN_VALUES = 3
# A value that this many fields of one entity hold (0, "yes") ties none of them together.
MAX_HOLDERS = 20

Pair = tuple[str, str]


class Alignment(NamedTuple):
    fields: dict[str, list[Field]]
    """By relation key."""
    apart: dict[str, set[str]]


def align(
    fields: Mapping[int, Field], sample: Sequence[Sequence[Statement]], mappings: Mappings | None = None
) -> Alignment:
    key_of = {
        id: _key(field, () if mappings is None else mappings.names_of(field)) for id, field in fields.items()
    }
    classes: defaultdict[str, list[Field]] = defaultdict(list)
    for id, field in fields.items():
        classes[key_of[id]].append(field)
    files = {key: {field.file for field in members} for key, members in classes.items()}
    shared, agreed = _overlaps(sample, key_of, files)

    def excess(pair: Pair) -> float:
        """The agreement left if the commonest shared value is put down to chance."""
        values = agreed.get(pair, Counter())
        chance = max(values.values(), default=0) ** 2 / shared[pair] ** 2
        return (values.total() / (shared[pair] + 1) - chance) / (1 - chance) if chance < 1 else 0.0

    leader = {key: key for key in classes}
    for pair in sorted(agreed, key=lambda pair: (-excess(pair), pair)):
        one, other = leader[pair[0]], leader[pair[1]]
        if one == other or len(agreed[pair]) < MIN_VALUES or not files[one].isdisjoint(files[other]):
            continue
        if excess(pair) >= _needed(*pair):
            one, other = sorted((one, other), key=lambda key: (-len(files[key]), key))
            for field in classes[other]:
                leader[key_of[field.id]] = one
            classes[one] += classes.pop(other)
            files[one] |= files.pop(other)
    apart: dict[str, set[str]] = {key: set() for key in classes}
    for pair, count in shared.items():
        one, other = leader[pair[0]], leader[pair[1]]
        agreeing = agreed[pair].total() if pair in agreed else 0
        if one != other and count >= MIN_VALUES and agreeing < APART * count:
            apart[one].add(other)
            apart[other].add(one)
    return Alignment(dict(classes), apart)


def _key(field: Field, mapped: Sequence[str]) -> str:
    if field.role is Role.NAME:
        return NAMING
    if mapped:
        return (relation_key(mapped[0]) or mapped[0]).replace(".", " ")
    return (relation_key(field.name) or field.name) + (PATH if field.role is Role.PATH else "")


def _needed(one: str, other: str) -> float:
    if max(lexical_score(one, other), lexical_score(other, one)) >= INTERCHANGEABLE:
        return ALIKE
    first, second = set(one.split()), set(other.split())
    differ = first - second and second - first
    return CONTRASTED if differ and (first & second or first ^ second <= thesaurus().known) else UNRELATED


def _overlaps(
    sample: Sequence[Sequence[Statement]], key_of: Mapping[int, str], files: Mapping[str, set[int]]
) -> tuple[dict[Pair, int], dict[Pair, Counter[str]]]:
    """For classes that share no file: on how many entities both speak, and on which values they agree."""
    shapes: list[set[str]] = []
    agreed: defaultdict[Pair, Counter[str]] = defaultdict(Counter)
    for statements in sample:
        if len({file_of(statement.record) for statement in statements}) < 2:
            continue
        holders = defaultdict(set)
        for statement in statements:
            for value in statement.keys:
                holders[value].add(key_of[statement.field])
        shapes.append({key_of[statement.field] for statement in statements})
        pairs = {
            pair: value
            for value, keys in sorted(holders.items())
            if 1 < len(keys) <= MAX_HOLDERS
            for pair in combinations(sorted(keys), 2)
            if files[pair[0]].isdisjoint(files[pair[1]])
        }
        for pair, value in pairs.items():
            agreed[pair][value] += 1
    shared = {pair: count for pair, count in _meetings(shapes) if files[pair[0]].isdisjoint(files[pair[1]])}
    return shared, agreed


def _meetings(shapes: Sequence[set[str]]) -> Iterator[tuple[Pair, int]]:
    """For each two keys, in how many of the sets they meet. A wide file has millions of meetings."""
    if not any(shapes):
        return
    from scipy.sparse import csr_array, triu  # Slow to import, and a question never needs it.

    keys = sorted(set().union(*shapes))
    index = {key: number for number, key in enumerate(keys)}
    rows, columns = zip(
        *((row, index[key]) for row, shape in enumerate(shapes) for key in shape), strict=True
    )
    holds = csr_array(([1] * len(rows), (rows, columns)))
    met = triu(holds.T @ holds, 1).tocoo()
    for one, other, count in zip(met.row.tolist(), met.col.tolist(), met.data.tolist(), strict=True):
        yield (keys[one], keys[other]), count
