"""The paper's BERT featurizer (section IV-C): a classifier over the encoding of two columns read together.

The language model is the store's, and stays frozen. The classifier has one hidden layer, is pre-trained once
for each target, and is updated from a review's labels. Each pair costs a pass through the model, so only a
shortlist is read.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kgfusion.schema_matching.cache import Cache, Matrix
from kgfusion.schema_matching.features import Feature
from kgfusion.schema_matching.profiles import Profile

SHORTLIST = 8
SIDE_WORDS = 12
"""Of each column's name and description. With `SHORTLIST`, this sets the cost: it is linear in both."""

HIDDEN_UNITS = 32
PRETRAINING_STEPS, UPDATE_STEPS, STEP_SIZE, DECAY = 150, 15, 0.01, 0.01
"""Of full-batch Adam. Further steps only learn the samples by heart."""

LABEL_IMPORTANCE = 5
"""How many of the target's samples one label counts for."""

REPLAYED_SAMPLES = 512
"""Of the target's samples, kept in each update so that a few labels do not undo the pre-training."""

PAIRS_AT_ONCE = 128
"""Encoded between two checks on whether the work is still wanted: a fraction of a second."""

Pair = tuple[str, str]


class _Prepared(NamedTuple):
    layers: Sequence[Matrix]
    samples: Matrix
    truths: Matrix
    shortlist: tuple[NDArray[np.intp], NDArray[np.intp]]
    encoded: Matrix


class PairClassifier:
    """Has no say until `prepare` has run, which another thread may do."""

    def __init__(self, source: Profile, target: Profile, cache: Cache) -> None:
        self._source, self._target, self._cache = source, target, cache
        self._prepared: _Prepared | None = None
        self._labelled: dict[tuple[int, int], Matrix] = {}

    @property
    def ready(self) -> bool:
        return self._prepared is not None

    def prepare(self, logits: Matrix, check: Callable[[], None]) -> None:
        """Pre-trains, and reads the pairs that `logits` put first. `check` may raise to end the work."""
        pairs, truths = pretraining_samples(self._target)

        def pretrain() -> list[Matrix]:
            samples = self._encode(pairs, check)
            layers = _train(
                _untrained(samples.shape[1]), samples, truths, np.ones_like(truths), PRETRAINING_STEPS
            )
            return [samples[:REPLAYED_SAMPLES], *layers]

        samples, *layers = self._cache.arrays(["pre-trained", pairs], pretrain)
        columns = np.argsort(-logits, axis=1, kind="stable")[:, :SHORTLIST]
        shortlist = np.repeat(np.arange(len(columns)), columns.shape[1]), columns.ravel()
        listed = [self._pair(row, column) for row, column in np.transpose(shortlist).tolist()]
        (encoded,) = self._cache.arrays(["shortlist", listed], lambda: [self._encode(listed, check)])
        self._prepared = _Prepared(layers, samples, truths[: len(samples)], shortlist, encoded)

    def features(self, accepted: NDArray[np.bool_], rejected: NDArray[np.bool_]) -> Iterator[Feature]:
        if (prepared := self._prepared) is None:
            return
        layers = self._updated(prepared, accepted, rejected) if accepted.any() else prepared.layers
        found = _forward(layers, prepared.encoded)[1].reshape(len(accepted), -1)
        values = np.zeros(accepted.shape, np.float32)
        # Centred, so that to be on the shortlist counts for nothing in itself.
        values[prepared.shortlist] = (found - found.mean(1, keepdims=True)).ravel()
        yield Feature("pair classifier", values, "the pair classifier agrees")

    def _updated(
        self, prepared: _Prepared, accepted: NDArray[np.bool_], rejected: NDArray[np.bool_]
    ) -> Sequence[Matrix]:
        """Always from the pre-trained layers, so that undoing a label undoes what it taught."""
        right = [(row, column) for row, column in np.argwhere(accepted).tolist()]
        for pair in set(right) - self._labelled.keys():
            self._labelled[pair] = self._encode([self._pair(*pair)], lambda: None)[0]
        wrong = prepared.encoded[
            (rejected | (accepted.any(1, keepdims=True) & ~accepted))[prepared.shortlist]
        ]
        inputs = np.vstack([prepared.samples, *(self._labelled[pair] for pair in right), wrong])
        truths = np.concatenate(
            [prepared.truths, np.ones(len(right)), np.zeros(len(wrong))], dtype=np.float32
        )
        importance = np.ones_like(truths)
        importance[len(prepared.samples) :][: len(right)] = LABEL_IMPORTANCE
        return _train(prepared.layers, inputs, truths, importance, UPDATE_STEPS)

    def _pair(self, row: int, column: int) -> Pair:
        return _side(self._source.meanings[row]), _side(self._target.meanings[column])

    def _encode(self, pairs: Sequence[Pair], check: Callable[[], None]) -> Matrix:
        texts = [f"{left} [SEP] {right}" for left, right in pairs]
        distinct = sorted(set(texts), key=lambda text: (len(text), text))  # Like lengths batch best.
        vectors: dict[str, Matrix] = {}
        for start in range(0, len(distinct), PAIRS_AT_ONCE):
            check()
            some = distinct[start : start + PAIRS_AT_ONCE]
            vectors.update(zip(some, self._cache.encoder.encode(some), strict=True))
        unit = np.array([vectors[text] for text in texts], np.float32)
        return unit * np.float32(np.sqrt(unit.shape[1]))


def pretraining_samples(target: Profile) -> tuple[list[Pair], Matrix]:
    """Self-repeating, self-explaining and PK/FK pairs, each followed by a copy with one side corrupted."""
    whole, described = list(map(_side, target.meanings)), list(map(_side, target.descriptions))
    primary = {int(table): at for at, table in enumerate(target.table_of) if target.identifies[at] == table}
    random = np.random.default_rng(0)
    pairs: list[Pair] = []
    for at in random.permutation(len(whole)).tolist():
        other = (at + int(random.integers(1, max(len(whole), 2)))) % len(whole)
        pairs += [(whole[at], whole[at]), (whole[at], whole[other])]
        if described[at]:
            name = " ".join(target.names[at])
            pairs += [(name, described[at]), (" ".join(target.names[other]), described[at])]
        if (key := primary.get(int(target.identifies[at]), at)) != at:
            pairs += [(whole[at], whole[key]), (whole[other], whole[key])]
    return pairs, np.resize(np.array([1, 0], np.float32), len(pairs))


def _side(text: str) -> str:
    return " ".join(text.replace("[", "(").split()[:SIDE_WORDS])  # A column's own "[SEP]" stays text.


def _untrained(width: int) -> list[Matrix]:
    random = np.random.default_rng(0)
    shapes = (width, HIDDEN_UNITS), (HIDDEN_UNITS,)
    hidden, output = (random.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes)
    return [hidden, np.zeros(HIDDEN_UNITS, np.float32), output, np.zeros(1, np.float32)]


def _forward(layers: Sequence[Matrix], inputs: Matrix) -> tuple[Matrix, Matrix]:
    hidden = np.maximum(inputs @ layers[0] + layers[1], 0)
    return hidden, expit(hidden @ layers[2] + layers[3])


def _train(
    start: Sequence[Matrix], inputs: Matrix, truths: Matrix, importance: Matrix, steps: int
) -> list[Matrix]:
    layers = [layer.copy() for layer in start]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(1, steps + 1):
        hidden, found = _forward(layers, inputs)
        error = (found - truths) * importance / importance.sum()
        back = np.outer(error, layers[2]) * (hidden > 0)
        slopes = inputs.T @ back, back.sum(0), error @ hidden, error.sum(keepdims=True)
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            slope += DECAY * layer
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            layer -= STEP_SIZE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return layers
