"""Which table each column identifies a row of, as declared or as its name implies, and the join graph."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from kgfusion.builders.schemas.model import Column, Schema
from kgfusion.matching.relation_keys import singular
from kgfusion.schema_matching.wording import Words, plain_words

NO_TABLE = -1

_KEY_ENDINGS = ("id", "key")


def identified_tables(schema: Schema, names: Sequence[Words], tables: Sequence[Words]) -> NDArray[np.intp]:
    """For a foreign key, the position of the table that it refers to; for a primary key, of its own."""
    position = {table.casefold(): at for at, table in enumerate(schema.tables)}
    by_words = {words: at for at, words in enumerate(tables)}
    found = []
    for column, name in zip(schema.columns, names, strict=True):
        own, referenced = position[column.name.table.casefold()], column.references.casefold()
        if referenced:
            found.append(position.get(referenced, position.get(referenced.rpartition(".")[2], NO_TABLE)))
        elif name[-1] in _KEY_ENDINGS:
            endings = (name[start:-1] for start in range(len(name) - 1))
            unnamed = own if column.primary_key or len(name) == 1 else NO_TABLE
            found.append(next((by_words[ending] for ending in endings if ending in by_words), unnamed))
        elif by_words.get(name, own) != own:
            found.append(by_words[name])
        else:
            found.append(own if column.primary_key else NO_TABLE)
    namesakes = defaultdict(list)
    for at, name in enumerate(names):
        if len(name) > 1 and name[-1] in _KEY_ENDINGS:
            namesakes[name].append(at)
    for group in namesakes.values():
        if len(group) > 1:
            home = _home([schema.columns[at] for at in group], [found[at] for at in group], position, tables)
            for at in group:
                found[at] = home if found[at] == NO_TABLE else found[at]
    return np.array(found, np.intp)


def _home(
    columns: Sequence[Column], identified: Sequence[int], position: Mapping[str, int], tables: Sequence[Words]
) -> int:
    """The table that identifiers of one name stand for: the one that most of them are known to, or else the
    one among their own tables that their descriptions mention most."""
    votes = Counter(table for table in identified if table != NO_TABLE)
    if not votes:
        said = Counter(singular(word) for column in columns for word in set(plain_words(column.description)))
        holders = (position[column.name.table.casefold()] for column in columns)
        votes = +Counter({table: min(said[word] for word in tables[table]) for table in holders})
    return max(votes, key=votes.__getitem__, default=NO_TABLE)


def join_graph(table_of: NDArray[np.intp], identified: NDArray[np.intp]) -> "nx.Graph[int]":
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(table_of.tolist())
    graph.add_edges_from((int(a), int(b)) for a, b in zip(table_of, identified, strict=True) if b != NO_TABLE)
    return graph


def new_entity_penalty(graph: "nx.Graph[int]", matched: Sequence[int]) -> NDArray[np.float32]:
    """The paper's z for each table: 1 / (1 + log(1 + the joins from it to a table already matched))."""
    if not matched:
        return np.ones(len(graph), np.float32)
    layers = list(nx.bfs_layers(graph, list(matched)))
    joins = np.full(len(graph), len(layers), np.float32)  # One further than any table that can be reached.
    for distance, layer in enumerate(layers):
        joins[layer] = distance
    return np.asarray(1 / (1 + np.log1p(joins)), np.float32)
