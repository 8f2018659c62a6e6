"""A bounded sample of the entities that several sources speak of, from which a load learns."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from kgfusion.builders.graph import Role
from kgfusion.matching.lookups import Lookups
from kgfusion.store.reader import Reader
from kgfusion.store.rows import Field, Record, file_of
from kgfusion.values.lookup import keys

# Enough to pin a rate to a point or two for hundreds of sources, in a few seconds.
MAX_NAMES, MAX_CLAIMS = 10_000, 100_000
# A small file in a large store is sampled on its own, up to this many names.
NAMES_PER_FILE = 50
# A name that thousands of records share would use up the sample.
MAX_RECORDS_PER_NAME = 500


class Statement(NamedTuple):
    """What one record's source says in one field."""

    record: int
    source: int
    field: int
    keys: frozenset[str]


def overlapping(reader: Reader, lookups: Lookups, files: Collection[int]) -> list[list[Record]]:
    """The records of each sampled name."""
    names = reader.sample_names(2, MAX_NAMES)
    groups, claims = [], 0
    for records in _records(names, lookups):
        groups.append(records)
        claims += sum(len(record.claims) for record in records)
        if claims >= MAX_CLAIMS:
            break
    if claims >= MAX_CLAIMS or len(names) == MAX_NAMES:
        seen = {spellings[0] for spellings in names[: len(groups)]}
        present = Counter(file for records in groups for file in {file_of(record.id) for record in records})
        for file in (file for file in files if present[file] < NAMES_PER_FILE):
            more = [found for found in reader.sample_names(2, NAMES_PER_FILE, file) if found[0] not in seen]
            seen.update(spellings[0] for spellings in more)
            for records in _records(more, lookups):
                groups.append(records)
                present.update({file_of(record.id) for record in records})
    return groups


def statements(records: Iterable[Record], fields: Mapping[int, Field]) -> list[Statement]:
    said: dict[tuple[int, int, int], set[str]] = {}
    for record in records:
        for claim in record.claims:
            field = fields[claim.field]
            if field.role is not Role.NAME and (found := keys(claim.text, field.style_of(claim.source))):
                said.setdefault((record.id, claim.source, claim.field), set()).update(found)
    return [Statement(*where, frozenset(found)) for where, found in said.items()]


def _records(names: Iterable[list[str]], lookups: Lookups) -> Iterator[list[Record]]:
    remaining = iter(names)
    while batch := list(islice(remaining, 100)):
        named = lookups.records_named([text for spellings in batch for text in spellings])
        for spellings in batch:
            records = {record.id: record for text in spellings for record in named[text]}
            yield [records[id] for id in sorted(records)[:MAX_RECORDS_PER_NAME]]
