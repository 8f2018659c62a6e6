"""A short list of targets for each source concept, from indexes of embeddings and of words."""

import re
from collections.abc import Collection

import faiss
import numpy as np

from kgfusion.builders.ontologies.model import Concept
from kgfusion.ontology_matching.arrays import BLOCK, Floats, Ints, Sparse, group_ranks
from kgfusion.ontology_matching.lexicon import Words
from kgfusion.ontology_matching.profiles import Profile

FLAT_INDEX_ROWS = 4096
"""Up to here, scanning the vectors is quicker than clustering them."""

PROBED_LISTS = 24
"""Of an inverted index, whose lists number twice the square root of its rows."""

MAX_POSTINGS = 300
"""A word in more names than this finds no candidates, which bounds the work for each concept."""

_CODE = re.compile(r"(?:[A-Z]+ )?[A-Za-z]?\d{4,}|[0-9a-f-]{32,}")


def find(
    source: Profile,
    target: Profile,
    words: tuple[Words, Words],
    namesakes: Collection[tuple[int, int]],
    breadth: int,
) -> tuple[Ints, Ints]:
    """Distinct pairs, sorted by subject. Each way of searching gives `breadth` targets for a concept."""
    width = len(target.concepts)
    subjects, objects = nearest(source.meanings, target.meanings, 2 * breadth)
    named_alike = np.array([s * width + o for s, o in namesakes], np.int64)
    found = [subjects * width + objects, named_alike]
    subjects, names = nearest(source.labels, target.names, breadth)
    found.append(subjects * width + target.owners[names])
    subjects, names = _sharing_words(words[0].names[source.starts[:-1]], words[1].names, breadth)
    found.append(subjects * width + target.owners[names])
    subjects, objects = _sharing_words(words[0].documents, words[1].documents, breadth)
    found.append(subjects * width + objects)
    subjects, objects = np.divmod(np.unique(np.concatenate(found)), width)
    kinds = [np.array([concept.is_property for concept in side.concepts]) for side in (source, target)]
    alike = kinds[0][subjects] == kinds[1][objects]
    bare = [np.array(list(map(_is_bare_code, side.concepts))) for side in (source, target)]
    alike &= ~(bare[0][subjects] | bare[1][objects]) | np.isin(subjects * width + objects, named_alike)
    return subjects[alike], objects[alike]


def _is_bare_code(concept: Concept) -> bool:
    """Whether all that is known of it is the number in its IRI, which says nothing of its meaning."""
    is_from_iri = concept.iri.replace("_", " ").endswith(concept.label)
    return (
        is_from_iri and not (concept.synonyms or concept.definition) and bool(_CODE.fullmatch(concept.label))
    )


def nearest(queries: Floats, vectors: Floats, count: int) -> tuple[Ints, Ints]:
    """Pairs of a query and one of its nearest vectors."""
    rows, dimensions = vectors.shape
    layout = "Flat" if rows <= FLAT_INDEX_ROWS else f"IVF{int(2 * rows**0.5)},Flat"
    index = faiss.index_factory(dimensions, layout, faiss.METRIC_INNER_PRODUCT)
    if not index.is_trained:
        lists = faiss.extract_index_ivf(index)
        lists.nprobe, lists.cp.min_points_per_centroid = PROBED_LISTS, 1
        index.train(vectors[:: max(rows // (32 * lists.nlist), 1)].astype(np.float32))
    for start in range(0, rows, BLOCK):
        index.add(vectors[start : start + BLOCK].astype(np.float32))
    blocks = (queries[start : start + BLOCK].astype(np.float32) for start in range(0, len(queries), BLOCK))
    found = np.concatenate([index.search(block, min(count, rows))[1] for block in blocks])
    return np.nonzero(found >= 0)[0], found[found >= 0]


def _sharing_words(queries: Sparse, rows: Sparse, count: int) -> tuple[Ints, Ints]:
    rare = np.flatnonzero(np.bincount(rows.indices, minlength=rows.shape[1]) <= MAX_POSTINGS)
    queries, postings = queries[:, rare], rows[:, rare].T.tocsr()
    found = []
    step = BLOCK // 8  # A query meets up to some thousands of rows.
    for start in range(0, queries.shape[0], step):
        scores = (queries[start : start + step] @ postings).tocoo()
        best = group_ranks(scores.data, scores.row) < count
        found.append(np.array([scores.row[best] + start, scores.col[best]], np.int64))
    subjects, objects = np.concatenate(found, axis=1)
    return subjects, objects
