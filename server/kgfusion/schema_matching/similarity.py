"""Ways to compare everything on one side with everything on the other."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse

from kgfusion.matching.thesaurus import thesaurus
from kgfusion.schema_matching.cache import Matrix
from kgfusion.schema_matching.profiles import Profile
from kgfusion.schema_matching.wording import Words, abbreviates

UNRELATED_COSINE = 0.3
"""What two single words score when they have nothing to do with each other."""

SYNONYM, ABBREVIATION = 0.9, 0.7
"""How alike two words count as, where the same word is 1. A short form fits more than one word."""


def unit(vectors: Matrix) -> Matrix:
    scaled: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return scaled


def centred_cosine(left: Matrix, right: Matrix) -> Matrix:
    """Cosine without what each side's rows have in common, which is the schema's subject and style."""
    return unit(left - left.sum(0) / (len(left) + 1)) @ unit(right - right.sum(0) / (len(right) + 1)).T


def equal(left: Iterable[Hashable], right: Iterable[Hashable]) -> Matrix:
    codes: dict[Hashable, int] = {}
    a, b = (np.array([codes.setdefault(each, len(codes)) for each in side]) for side in (left, right))
    same: Matrix = (a[:, None] == b).astype(np.float32)
    return same


def tfidf_cosine(left: Sequence[Sequence[str]], right: Sequence[Sequence[str]]) -> Matrix:
    terms: dict[str, int] = {}
    cells = [
        (row, terms.setdefault(term, len(terms)), count)
        for row, document in enumerate((*left, *right))
        for term, count in Counter(document).items()
    ]
    rows, columns, counts = np.array(cells, np.intp).reshape(-1, 3).T
    size = len(left) + len(right)
    weights = (1 + np.log(counts)) * np.log((size + 1) / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    matrix = sparse.csr_array((weights.astype(np.float32), (rows, columns)), (size, len(terms)))
    cosine: Matrix = (matrix[: len(left)] @ matrix[len(left) :].T).toarray()
    return cosine


def word_likeness(source: Profile, target: Profile) -> Matrix:
    """From 0 to 1, for each word of the source's names and each of the target's."""
    cosine = source.word_vectors @ target.word_vectors.T
    alike: Matrix = np.clip((cosine - UNRELATED_COSINE) / (1 - UNRELATED_COSINE), 0, 1)
    by_meaning, by_initial = defaultdict(list), defaultdict(list)
    for column, word in enumerate(target.words):
        by_initial[word[:1]].append((column, word))
        for reading in thesaurus().readings((word,)):
            by_meaning[reading].append(column)
    for row, word in enumerate(source.words):
        short = [
            at for at, other in by_initial[word[:1]] if abbreviates(word, other) or abbreviates(other, word)
        ]
        same = [at for reading in thesaurus().readings((word,)) for at in by_meaning[reading]]
        for columns, floor in ((short, ABBREVIATION), (same, SYNONYM)):
            alike[row, columns] = np.maximum(alike[row, columns], floor)
    return alike


def coverage(
    names: Sequence[Words],
    words: Sequence[str],
    others: Sequence[Words],
    other_words: Sequence[str],
    alike: Matrix,
) -> Matrix:
    """How much of each name has a like word in each of the others. Rare words count for more."""
    row, column = ({word: at for at, word in enumerate(side)} for side in (words, other_words))
    best = np.stack([alike[:, [column[word] for word in other]].max(1) for other in others], 1)
    used = np.zeros((len(names), len(words)), np.float32)
    for at, name in enumerate(names):
        used[at, [row[word] for word in name]] = 1
    used *= np.log1p(len(names) / (1 + used.sum(0)))
    covered: Matrix = used / used.sum(1, keepdims=True) @ best
    return covered
