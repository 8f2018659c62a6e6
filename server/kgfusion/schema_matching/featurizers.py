"""What can be said of each pair of columns alone. A new featurizer is one line in `FEATURIZERS`."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from kgfusion.matching.relation_keys import singular
from kgfusion.schema_matching import similarity
from kgfusion.schema_matching.cache import Matrix
from kgfusion.schema_matching.features import Feature
from kgfusion.schema_matching.kinds import Kind
from kgfusion.schema_matching.profiles import Profile
from kgfusion.schema_matching.similarity import centred_cosine, coverage, equal, tfidf_cosine
from kgfusion.schema_matching.wording import Words, plain_words

HUB_NEIGHBOURS = 5
"""The source columns, nearest to a target column, by which it is judged to be near to everything."""

WORDS, MEANINGS, SPELLING = "words in common", "meanings agree", "names are spelt alike"
TABLES, TYPES, KEYS = "tables are alike", "same kind of value", "keys to like tables"


def embeddings(source: Profile, target: Profile) -> Iterator[Feature]:
    meaning = centred_cosine(source.meaning_vectors, target.meaning_vectors)
    yield Feature("name cosine", source.name_vectors @ target.name_vectors.T, MEANINGS)
    yield Feature("meaning cosine", meaning, MEANINGS)
    yield Feature("name to meaning", centred_cosine(source.name_vectors, target.meaning_vectors), MEANINGS)
    # A target that is near to many columns is near to none in particular.
    yield Feature("hub", -np.sort(meaning, axis=0)[-HUB_NEIGHBOURS:].mean(0))


def lexical(source: Profile, target: Profile) -> Iterator[Feature]:
    left, right = (["".join(plain_words(c.name.column)) for c in p.schema.columns] for p in (source, target))
    common = cdist(left, right, scorer=LCSseq.similarity, dtype=np.float32)
    a, b = (np.array([max(len(name), 1) for name in side], np.float32) for side in (left, right))
    yield Feature("common subsequence", common / np.minimum(a[:, None], b), SPELLING)
    yield Feature("same name", equal(map(frozenset, source.names), map(frozenset, target.names)), "same name")
    yield Feature("trigrams", tfidf_cosine(*([*map(_trigrams, p.names)] for p in (source, target))), SPELLING)
    yield Feature(
        "shared words", tfidf_cosine(*([*map(_terms, p.meanings)] for p in (source, target))), MEANINGS
    )


def words(source: Profile, target: Profile) -> Iterator[Feature]:
    """Word by word, allowing for synonyms and abbreviations."""
    alike = similarity.word_likeness(source, target)
    left, right = (
        [name + side.table_names[at] for name, at in zip(side.names, side.table_of, strict=True)]
        for side in (source, target)
    )
    yield Feature(
        "source words found", coverage(source.names, source.words, right, target.words, alike), WORDS
    )
    yield Feature(
        "target words found", coverage(target.roles, target.words, left, source.words, alike.T).T, WORDS
    )
    # A long name contains any word more often, and is for a special case.
    yield Feature("short name", -np.log([len(role) for role in target.roles]))


def tables(source: Profile, target: Profile) -> Iterator[Feature]:
    for name, likeness in _table_likeness(source, target).items():
        yield Feature(name, likeness[source.table_of][:, target.table_of], TABLES)
    # Data goes to the tables at the heart of a schema more often than to its bookkeeping.
    joins = [target.joins.degree(table) for table in range(len(target.table_names))]
    yield Feature("table joins", np.log1p(joins)[target.table_of] / 3)


def types(source: Profile, target: Profile) -> Iterator[Feature]:
    left, right = source.kinds[:, None], target.kinds
    known = (left != Kind.UNKNOWN) & (right != Kind.UNKNOWN)
    yield Feature("same kind", known & (left == right), TYPES)
    yield Feature("time and not time", -1.0 * ((left == Kind.TIME) != (right == Kind.TIME)))
    yield Feature("incompatible types", -1.0 * incompatible_types(source, target))


def keys(source: Profile, target: Profile) -> Iterator[Feature]:
    both = source.is_key[:, None] & target.is_key
    likeness = np.mean(list(_table_likeness(source, target).values()), axis=0)
    yield Feature("identified tables", both * likeness[source.identifies][:, target.identifies], KEYS)
    left, right = ((side.identifies == side.table_of) for side in (source, target))
    yield Feature("both primary", left[:, None] & right, "both are primary keys")
    yield Feature("only target primary", -1.0 * (~left[:, None] & right))
    yield Feature("both foreign", both & ~left[:, None] & ~right, "both are foreign keys")


FEATURIZERS: dict[str, Callable[[Profile, Profile], Iterator[Feature]]] = {
    "embeddings": embeddings,
    "lexical": lexical,
    "words": words,
    "tables": tables,
    "types": types,
    "keys": keys,
}


def incompatible_types(source: Profile, target: Profile) -> NDArray[np.bool_]:
    left, right = source.declared[:, None], target.declared
    differ: NDArray[np.bool_] = (left != right) & (left != Kind.UNKNOWN) & (right != Kind.UNKNOWN)
    return differ


def _table_likeness(source: Profile, target: Profile) -> dict[str, Matrix]:
    documents = []
    for side in (source, target):
        terms = [
            [*name, *_terms(about)]
            for name, about in zip(side.table_names, side.schema.tables.values(), strict=True)
        ]
        for at, meaning in zip(side.table_of, side.meanings, strict=True):
            terms[at] += _terms(meaning)
        documents.append(terms)
    return {
        "table names": source.table_name_vectors @ target.table_name_vectors.T,
        "table meanings": centred_cosine(source.table_meaning_vectors, target.table_meaning_vectors),
        "table meaning to name": centred_cosine(source.table_meaning_vectors, target.table_name_vectors),
        "table contents": centred_cosine(
            *(similarity.unit(p.by_table(p.meaning_vectors)) for p in (source, target))
        ),
        "table roles": centred_cosine(
            *(similarity.unit(p.by_table(p.role_vectors)) for p in (source, target))
        ),
        "table words": 2 * tfidf_cosine(*documents),
    }


def _trigrams(name: Words) -> list[str]:
    return [f" {word} "[start : start + 3] for word in name for start in range(len(word))]


def _terms(text: str) -> list[str]:
    return [singular(word) for word in plain_words(text)]
