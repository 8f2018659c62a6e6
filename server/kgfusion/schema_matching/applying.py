"""Turns accepted matches into other names for the fields of a loaded source."""

from collections import defaultdict
from collections.abc import Sequence

from kgfusion.builders.schemas.model import Name, Schema
from kgfusion.errors import InvalidRequestError


def field_names(
    accepted: Sequence[tuple[Name, Name]], reviewed: Schema, loaded: Schema, table: str
) -> dict[str, list[str]]:
    """For each field of `loaded`, the target's names for it. `table` is the reviewed table that it holds."""
    (source,) = loaded.tables
    tables = {name.casefold(): name for name in reviewed.tables}
    if not table and len(tables) == 1:
        (table,) = tables
    if (held := tables.get((table or source).casefold())) is None:
        raise InvalidRequestError(
            f"the review has no table '{table or source}'; say which of its tables '{source}' holds: "
            + ", ".join(reviewed.tables)
        )
    fields = {column.name.column.casefold(): column.name.column for column in loaded.columns}
    targets: dict[str, list[Name]] = defaultdict(list)
    meanings: dict[str, set[Name]] = defaultdict(set)
    for column, target in accepted:
        if column.table == held and (field := fields.get(column.column.casefold())):
            targets[field].append(target)
            meanings[target.column.casefold()].add(target)
    if not targets:
        raise InvalidRequestError(f"no accepted match is about a field of '{source}': accept some first")
    found = {}
    for field, names in targets.items():
        # `name` alone cannot stand for both customer.name and branch.name.
        bare = (name.column for name in names if meanings[name.column.casefold()] <= set(names))
        found[field] = list(dict.fromkeys((*map(str, names), *bare)))
    return found
