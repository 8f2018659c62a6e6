"""How alike two concepts are, in each of many respects. None of this depends on a known mapping."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from kgfusion.ontology_matching import lexicon
from kgfusion.ontology_matching.arrays import (
    Flags,
    Floats,
    Ints,
    Progress,
    Sparse,
    paired_dots,
    pooled,
    spans,
)
from kgfusion.ontology_matching.metric import Metric, learn
from kgfusion.ontology_matching.profiles import Profile

Pair = tuple[int, int]
"""The positions of a source concept and a target concept."""

_VIEWS = ("centroids", "definitions")
_MEASURES = ("cosine", "words", "spelling")
_SUMMARIES = ("labels", "label_to_names", "names_to_label", "best", "mean_best", "share")

NAME_SHARPNESS = 15.0
"""Each name of the subject shares one vote among its candidates' names, by their similarity times this."""


@dataclass(frozen=True)
class Pairs:
    """Pairs of concepts, sorted by subject, with one column for each respect."""

    subjects: Ints
    objects: Ints
    columns: dict[str, Floats]

    def __getitem__(self, column: str) -> Floats:
        return self.columns[column]

    def take(self, rows: Ints | Flags) -> "Pairs":
        columns = {name: values[rows] for name, values in self.columns.items()}
        return Pairs(self.subjects[rows], self.objects[rows], columns)

    def tuples(self) -> list[Pair]:
        return list(zip(self.subjects.tolist(), self.objects.tolist(), strict=True))


@dataclass(frozen=True)
class Comparison:
    """Two ontologies, and what is learned from having both."""

    source: Profile
    target: Profile
    words: tuple[lexicon.Words, lexicon.Words]
    metric: Metric
    learned: tuple[Floats, Floats]
    """Each side's meanings, under the metric."""
    namesakes: dict[Pair, float]

    def measure(self, subjects: Ints, objects: Ints, progress: Progress) -> Pairs:
        """`subjects` must be sorted."""
        source, target, learned = self.source, self.target, self.metric.apply
        columns = self._names(subjects, objects, progress)

        def add(name: str, left: Floats, right: Floats) -> None:
            columns[name] = paired_dots(left, right, subjects, objects)

        add("meanings", source.meanings, target.meanings)
        add("learned_meanings", *self.learned)
        views = [(learned(side.centroids), learned(side.definitions)) for side in (source, target)]
        for (ours, left), (theirs, right) in product(*(zip(_VIEWS, each, strict=True) for each in views)):
            add(f"learned_{ours}" if ours == theirs else f"{ours}_to_{theirs}", left, right)
        del views, left, right
        add("documents", self.words[0].documents, self.words[1].documents)
        parents = pooled(source.above, self.learned[0])
        add("parents", parents, pooled(target.above, self.learned[1]))
        add("parent_to_object", parents, self.learned[1])
        siblings = pooled(source.above, pooled(source.above.T.tocsr(), self.learned[0]))
        add("siblings_to_object", siblings, self.learned[1])
        pairs = Pairs(subjects, objects, columns)
        columns["shared_names"] = np.log1p(
            [self.namesakes.get(pair, 0) for pair in pairs.tuples()], dtype="f"
        )
        return pairs

    def _names(self, subjects: Ints, objects: Ints, progress: Progress) -> dict[str, Floats]:
        """Compares every name of a subject with every name of its candidates, and sums that up."""
        source, target = self.source, self.target
        ours, theirs = (side.names for side in self.words)
        their_keys = np.array(target.keys, object)
        table = np.empty((len(_MEASURES), len(_SUMMARIES), len(subjects)), np.float32)
        bounds = [*np.flatnonzero(np.diff(subjects, prepend=-1)), len(subjects)]
        for first, last in pairwise(bounds):
            progress("comparing", first / len(subjects))
            own = slice(source.starts[subjects[first]], source.starts[subjects[first] + 1])
            starts, ends = target.starts[objects[first:last]], target.starts[objects[first:last] + 1]
            other = spans(starts, ends)
            labels = np.cumsum(ends - starts) - (ends - starts)
            scores = np.stack(
                [
                    source.names[own].astype(np.float32) @ target.names[other].astype(np.float32).T,
                    _word_cosines(ours, theirs, own, other),
                    cdist(source.keys[own], their_keys[other], scorer=Indel.normalized_similarity),
                ]
            )
            to_label, to_best = scores[:, :, labels], np.maximum.reduceat(scores, labels, axis=2)
            votes = np.add.reduceat(np.exp(NAME_SHARPNESS * scores), labels, axis=2)
            share = np.sqrt((votes / votes.sum(axis=2, keepdims=True)).mean(1))
            summaries = to_label[:, 0], to_best[:, 0], to_label.max(1), to_best.max(1), to_best.mean(1), share
            table[:, :, first:last] = np.stack(summaries, axis=1)
        return {
            f"{measure}_{summary}": table[m, s]
            for m, measure in enumerate(_MEASURES)
            for s, summary in enumerate(_SUMMARIES)
        }


def study(
    source: Profile, target: Profile
) -> tuple[tuple[lexicon.Words, lexicon.Words], Metric, tuple[Floats, Floats], dict[Pair, float]]:
    """The rest of their `Comparison`."""
    metric = learn((source, target))
    learned = metric.apply(source.meanings), metric.apply(target.meanings)
    return lexicon.weigh(source, target), metric, learned, lexicon.shared_names(source, target)


def _word_cosines(ours: Sparse, theirs: Sparse, own: slice, other: Ints) -> Floats:
    """`ours[own] @ theirs[other].T`, without the cost of making three sparse matrices for a few words."""
    bounds = ours.indptr[own.start : own.stop + 1]
    entries = slice(bounds[0], bounds[-1])
    vocabulary = np.unique(ours.indices[entries])
    weights = np.zeros((len(bounds) - 1, len(vocabulary)), np.float32)
    rows = np.repeat(np.arange(len(weights)), np.diff(bounds))
    weights[rows, np.searchsorted(vocabulary, ours.indices[entries])] = ours.data[entries]
    starts, ends = theirs.indptr[other], theirs.indptr[other + 1]
    held = spans(starts, ends)
    places = np.searchsorted(vocabulary[:-1], theirs.indices[held])
    products = weights[:, places] * (theirs.data[held] * (vocabulary[places] == theirs.indices[held]))
    cosines: Floats = np.add.reduceat(products, np.cumsum(ends - starts) - (ends - starts), axis=1)
    return cosines
