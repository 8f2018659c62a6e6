"""Records: what tables, JSON and XML have in common before they become a graph."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from kgfusion.builders import field_words

Fields: TypeAlias = tuple[tuple[str, "str | Fields"], ...]
"""Field names and values in the file's order. A list repeats its name, and an empty value is ""."""

OUTSIDE_RECORDS = "values outside the records"
"""The reason given for the page numbers, dates and counts of an envelope."""

MAX_OWN_LIST = 20
"""A document with a name and a longer list of objects is a titled list of records, not one record."""


class Record(NamedTuple):
    fields: Fields
    place: str
    kind: str = ""
    """The sheet or list that holds it. Records of one kind share a naming field."""


def is_one_record(fields: Iterable[str], lists: dict[str, int], key: str) -> bool:
    """Whether an object that stands alone is a record, rather than an envelope around its lists of objects.

    `lists` gives the length of each such list by its name, and `key` is the user's naming field.
    """
    named = field_words.find(key, fields) is not None if key else field_words.suggests_record(tuple(fields))
    return named and not any(
        length > MAX_OWN_LIST or name.casefold() in field_words.ENVELOPES for name, length in lists.items()
    )


def trimmed(text: str | None) -> str:
    """Without outer white space, or the NULs that fixed-width exports pad with."""
    return text.strip().rstrip("\0").rstrip() if text else ""


def with_names_in_reach(records: Iterable[Record], key: str) -> Iterator[Record]:
    """Brings a name that is kept in a nested object up to the record that it names."""
    for record in records:
        for _, value in record.fields:
            if not isinstance(value, str):
                yield record._replace(fields=tuple(_lifted(record.fields, key.casefold())))
                break
        else:
            yield record


def _lifted(fields: Fields, key: str, prefix: str = "") -> Iterator[tuple[str, "str | Fields"]]:
    named = field_words.own_name(tuple(name for name, value in fields if isinstance(value, str))) is not None
    for name, value in fields:
        path = prefix + name
        if isinstance(value, str):
            yield path, value
        elif key.startswith(f"{path.casefold()}.") or (not named and field_words.own_name((name,))):
            yield from _lifted(value, key, f"{path}.")
        elif not named and (len(fields) == 1 or name.casefold() in field_words.BODIES):
            yield from _lifted(value, key, prefix)
        else:
            yield path, value
