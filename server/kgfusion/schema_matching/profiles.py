"""All that featurizers need to know of one schema, worked out once."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from kgfusion.builders.schemas.model import Schema
from kgfusion.errors import LimitExceededError
from kgfusion.schema_matching import keys
from kgfusion.schema_matching.cache import Cache, Matrix
from kgfusion.schema_matching.kinds import declared_kind, meant_kind
from kgfusion.schema_matching.wording import Speller, Words, plain_words

MAX_WORDS = 10_000
"""Distinct words in a schema's names: two for each column of the largest. Each meets each of the other's."""

DESCRIPTION_WORDS = 30
"""A description defines its column first, and goes on to examples and rules, which blur its vector."""


class Profile:
    """Each sequence and matrix has one row per column, in the schema's order, unless it is named `table_`."""

    def __init__(self, schema: Schema, speller: Speller, cache: Cache) -> None:
        self.schema = schema
        columns = schema.columns
        position = {table: at for at, table in enumerate(schema.tables)}
        self.table_of = np.array([position[column.name.table] for column in columns], np.intp)
        self.table_names = [speller.spell(*each) for each in schema.tables.items()]
        self.names = [speller.spell(column.name.column, column.description) for column in columns]
        self.roles = [
            _role(name, self.table_names[at]) for name, at in zip(self.names, self.table_of, strict=True)
        ]
        self.descriptions = [_opening(column.description) for column in columns]

        self.identifies = keys.identified_tables(schema, self.names, self.table_names)
        self.is_key = self.identifies != keys.NO_TABLE
        self.joins = keys.join_graph(self.table_of, self.identifies)
        declared = [declared_kind(column.type) for column in columns]
        self.declared = np.array(declared)
        self.kinds = np.array(
            list(map(meant_kind, self.names, map(plain_words, self.descriptions), declared, self.is_key))
        )

        names, tables = _texts(self.names), _texts(self.table_names)
        self.meanings = list(map(_explained, names, self.descriptions))
        self.words = sorted({word for name in (*self.names, *self.table_names) for word in name})
        if len(self.words) > MAX_WORDS:
            raise LimitExceededError(
                f"a schema's names have more distinct words than the limit of {MAX_WORDS:,}"
            )
        about = list(map(_explained, tables, map(_opening, schema.tables.values())))
        (
            self.name_vectors,
            self.role_vectors,
            self.meaning_vectors,
            self.table_name_vectors,
            self.table_meaning_vectors,
            self.word_vectors,
        ) = _encoded(cache, names, _texts(self.roles), self.meanings, tables, about, self.words)

    def by_table(self, values: Matrix) -> Matrix:
        """The sum of the rows of each table's columns."""
        members = np.arange(len(self.table_names))[:, None] == self.table_of
        total: Matrix = members.astype(np.float32) @ values
        return total


def _role(name: Words, table: Words) -> Words:
    """A name without its table's: `visit_start_date` in `visit` is that table's start date."""
    return tuple(word for word in name if word not in table) or name


def _opening(description: str) -> str:
    return " ".join(description.replace("_", " ").split()[:DESCRIPTION_WORDS])


def _explained(name: str, description: str) -> str:
    return f"{name}: {description}" if description else name


def _texts(names: Sequence[Words]) -> list[str]:
    return [" ".join(name) for name in names]


def _encoded(cache: Cache, *groups: Sequence[str]) -> list[Matrix]:
    vectors = cache.vectors([text for group in groups for text in group])
    return [vectors[start:end] for start, end in pairwise(accumulate(map(len, groups), initial=0))]
