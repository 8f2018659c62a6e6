"""Two schemas and some labels in, a score for every pair of columns out."""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logsumexp

from kgfusion.builders.schemas.model import Schema
from kgfusion.errors import InvalidRequestError
from kgfusion.schema_matching import learner
from kgfusion.schema_matching.cache import Cache, Matrix
from kgfusion.schema_matching.context import Context, Labels
from kgfusion.schema_matching.features import Feature, Features
from kgfusion.schema_matching.featurizers import FEATURIZERS, incompatible_types
from kgfusion.schema_matching.learner import RULED_OUT, Lists, Weights, softmax
from kgfusion.schema_matching.pair_classifier import PairClassifier
from kgfusion.schema_matching.profiles import Profile
from kgfusion.schema_matching.wording import Speller

PAIR_CLASSIFIER = "bert"
ALL_FEATURIZERS = (*FEATURIZERS, "context", "labels", "joins", PAIR_CLASSIFIER)
DEFAULT_FEATURIZERS = ALL_FEATURIZERS[:-1]

TRAINED_CANDIDATES = 40
"""Of each column. Those further down have too small a share to move the weights."""

LABEL_STIFFNESS = 1.0
"""How firmly the shipped weights hold against a review's labels."""

CONFIDENT_SHARE, PSEUDO_LABEL_IMPORTANCE = 0.8, 0.1
"""Self-training takes a suggestion with this share for a label, and gives it this weight."""

LEAST_LIKENESS, LEAST_PRECEDENT, GROUNDLESS_LOGIT = 0.2, 0.25, -2
"""Unrelated texts have this cosine. Below it a match is unlikely, unless labelled namesakes have one."""


@dataclass(frozen=True)
class Settings:
    featurizers: tuple[str, ...] = DEFAULT_FEATURIZERS
    strict_types: bool = False
    """Rules out pairs of incompatible declared types, as the paper does. Otherwise they only lose points."""
    self_training: bool = True


def chosen_featurizers(added: Collection[str], removed: Collection[str]) -> tuple[str, ...]:
    if unknown := {*added, *removed} - set(ALL_FEATURIZERS):
        raise InvalidRequestError(
            f"there is no featurizer '{min(unknown)}'; there are {', '.join(ALL_FEATURIZERS)}"
        )
    chosen = tuple(name for name in ALL_FEATURIZERS if name in {*DEFAULT_FEATURIZERS, *added} - set(removed))
    if FEATURIZERS.keys().isdisjoint(chosen):
        raise InvalidRequestError(f"keep at least one of the featurizers {', '.join(FEATURIZERS)}")
    return chosen


@dataclass(frozen=True)
class Ranking:
    labels: Labels
    features: Features
    weights: Matrix
    logits: Matrix
    """RULED_OUT for a pair that cannot be suggested."""
    shares: Matrix
    """Each candidate's probability of being the best, if the column has a match."""
    presence: Matrix
    """The probability that each column has a match."""
    scores: Matrix
    """The probability that each pair is right: 1 or 0 if it is labelled."""


class Matcher:
    def __init__(
        self, source: Schema, target: Schema, cache: Cache, settings: Settings, check: Callable[[], None]
    ) -> None:
        # The target is read on its own, so that what is cached of it serves every source.
        self.target = Profile(target, Speller([target]), cache)
        check()
        self.source = Profile(source, Speller([source, target]), cache)
        check()
        self.shape = len(source.columns), len(target.columns)
        self.settings = settings
        self.context = Context(self.source, self.target)
        self.classifier = PairClassifier(self.source, self.target, cache)
        self._training = threading.Lock()
        self._fixed = {
            name: Features(featurize(self.source, self.target), self.shape)
            for name, featurize in FEATURIZERS.items()
            if name in settings.featurizers
        }

    @property
    def untrained(self) -> bool:
        """Whether the pair classifier is wanted, and has no say yet."""
        return PAIR_CLASSIFIER in self.settings.featurizers and not self.classifier.ready

    def train(self, weights: Weights, check: Callable[[], None]) -> None:
        """Readies the pair classifier, on the shortlist that the other featurizers give."""
        with self._training:
            if self.untrained:
                features = self.together(Labels.none(self.shape), weights)
                self.classifier.prepare(features.logits(features.vector(weights.together)), check)

    def alone(self) -> Features:
        """The features that depend on no other column's match."""
        chosen = (features for name, features in self._fixed.items() if name in self.settings.featurizers)
        return sum(chosen, Features([], self.shape))

    def together(self, labels: Labels, weights: Weights) -> Features:
        """Every feature, given the labels and a first belief about the other columns."""
        alone, chosen = self.alone(), self.settings.featurizers
        first = alone.logits(alone.vector(weights.alone))
        heard: list[Feature] = []
        if "context" in chosen:
            heard += self.context.believed(self._belief(first, labels))
        if "labels" in chosen:
            heard += self.context.labelled(labels)
        if "joins" in chosen:
            heard += self.context.joins(labels)
        if PAIR_CLASSIFIER in chosen:
            heard += self.classifier.features(labels.accepted, labels.rejected)
        return alone + Features(heard, self.shape)

    def rank(self, labels: Labels, weights: Weights) -> Ranking:
        features = self.together(labels, weights)
        learned = prior = features.vector(weights.together)
        logits = features.logits(prior)
        # Whether a column has a match is judged on the scale that the shipped weights were fitted on.
        odds = self._odds_of_a_match(logits, labels, weights)
        if labels.matched.any():
            learned = self._learn(features, logits, labels, prior)
            logits = features.logits(learned)
        barred = self._barred(labels)
        a, b, c = weights.calibration
        scores = expit(a * log_support(logits, barred) + b * odds[:, None] + c) * ~barred
        logits = self._allowed(logits, labels)
        shares = softmax(logits)
        presence = np.where(labels.matched, 1, expit(odds) * ~barred.all(1))
        scores[labels.accepted] = 1
        return Ranking(labels, features, learned, logits, shares, presence, scores)

    def presence_features(self, logits: Matrix, labels: Labels) -> Matrix:
        """By column: how good its best remaining candidate is, in itself and beside the others."""
        open_ = self._allowed(logits, labels)
        best, spread = open_.argmax(1), logsumexp(logits, axis=1)
        top = logits[np.arange(len(best)), best]
        return np.column_stack(
            [
                np.ones(len(best)),
                top - spread,
                (top - np.median(logits, axis=1)) / 10,
                np.maximum(top - logits.max(0)[best], -10) / 10,
                np.log(np.maximum(self._likeness(best), 0.01)),
                self.context.have_matches(labels),
            ]
        ).astype(np.float32)

    def _odds_of_a_match(self, logits: Matrix, labels: Labels, weights: Weights) -> Matrix:
        """As a logit. In a small target, even a name that means nothing has a clear favourite."""
        odds = self.presence_features(logits, labels) @ np.array(weights.presence, np.float32)
        alike = self._likeness(self._allowed(logits, labels).argmax(1)) >= LEAST_LIKENESS
        taught = self.context.have_matches(labels)[:, 0] >= LEAST_PRECEDENT
        return np.where(alike | taught, odds, np.minimum(odds, GROUNDLESS_LOGIT))

    def _likeness(self, best: NDArray[np.intp]) -> Matrix:
        """Each column's cosine to one target, by name or by meaning."""
        source, target = self.source, self.target
        pairs = (source.name_vectors, target.name_vectors), (source.meaning_vectors, target.meaning_vectors)
        return np.asarray(np.max([(left * right[best]).sum(1) for left, right in pairs], axis=0))

    def _barred(self, labels: Labels) -> NDArray[np.bool_]:
        if not self.settings.strict_types:
            return labels.rejected
        return labels.rejected | (incompatible_types(self.source, self.target) & ~labels.accepted)

    def _allowed(self, logits: Matrix, labels: Labels) -> Matrix:
        return np.where(self._barred(labels), np.float32(RULED_OUT), logits)

    def _belief(self, logits: Matrix, labels: Labels) -> Matrix:
        belief = softmax(self._allowed(logits, labels)) * ~labels.unmatched[:, None]
        return np.where(labels.matched[:, None], labels.shares, belief)

    def _learn(self, features: Features, logits: Matrix, labels: Labels, prior: Matrix) -> Matrix:
        """Fits the labels, then the labels and the suggestions that the first fit is sure of."""
        offered, importance = np.ones(self.shape, np.bool_), labels.matched.astype(np.float32)
        lists = training_lists(features, logits, labels.accepted, offered, importance)
        learned = learner.fit(lists, prior, LABEL_STIFFNESS)
        if not self.settings.self_training:
            return learned
        logits = features.logits(learned)
        undecided = ~(labels.matched | labels.unmatched)
        guessed = (softmax(self._allowed(logits, labels)) > CONFIDENT_SHARE) & undecided[:, None]
        importance += PSEUDO_LABEL_IMPORTANCE * guessed.any(1)
        lists = training_lists(features, logits, labels.accepted | guessed, offered, importance)
        return learner.fit(lists, prior, LABEL_STIFFNESS)


def log_support(logits: Matrix, barred: NDArray[np.bool_]) -> Matrix:
    """The log of each candidate's share. A barred favourite passes on only part of its own: it may be that
    nothing fits."""
    left = np.where(barred, np.float32(RULED_OUT), logits)
    totals = logsumexp(logits, axis=1, keepdims=True) + logsumexp(left, axis=1, keepdims=True)
    support: Matrix = left - totals / 2
    return support


def training_lists(
    features: Features,
    logits: Matrix,
    right: NDArray[np.bool_],
    offered: NDArray[np.bool_],
    importance: Matrix,
    length: int = TRAINED_CANDIDATES,
) -> Lists:
    """For each column of some importance, its right targets and the best of its wrong ones."""
    rows = np.flatnonzero(importance)
    order = np.where(right[rows], np.inf, np.where(offered[rows], logits[rows], RULED_OUT))
    columns = np.argsort(-order, axis=1)[:, :length]
    picked = rows[:, None], columns
    return Lists(features.at(rows, columns), right[picked], offered[picked], importance[rows])
