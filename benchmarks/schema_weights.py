"""Fits the schema matcher's shipped weights: `python -m benchmarks.schema_weights DATA_FOLDER`."""

import argparse
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from benchmarks.schema_tasks import Task, configured, load_tasks, mismatched
from kgfusion.schema_matching import learner
from kgfusion.schema_matching.context import Labels
from kgfusion.schema_matching.features import Feature, Features
from kgfusion.schema_matching.learner import Lists, Weights
from kgfusion.schema_matching.matcher import ALL_FEATURIZERS, Settings, log_support, training_lists

SHIPPED = Path(learner.__file__).with_name("weights.json")

PRIOR = 0.5
"""Of each weight: every feature is meant to speak for a pair."""

STIFFNESS_ALONE, STIFFNESS_TOGETHER = 0.05, 0.5
"""Against a total importance of about 50 and 100. The second fit starts from the first, and stays near it."""

PAPERS = {"new entity": 1.0}
"""The tasks neither gain nor lose by the penalty for a new table, so it starts at the paper's strength."""

CANDIDATES = 100
"""Of each column. The rest have too small a share to move the weights."""

CALIBRATED_CANDIDATES = 10

MISMATCH_IMPORTANCE = 0.5
"""Of a task's source against an unrelated target, beside the 2.5 of the task's own states."""


class State(NamedTuple):
    """A task at some point of a review."""

    task: Task
    features: Features
    labels: Labels
    importance: float


def fit_weights(tasks: Sequence[Task]) -> Weights:
    blank = [State(task, task.matcher.alone(), Labels.none(task.matcher.shape), 1) for task in tasks]
    weights = Weights(_fit_lists(blank, {}, STIFFNESS_ALONE), {}, (), ())
    states = [
        State(task, task.matcher.together(labels, weights), labels, importance)
        for task in tasks
        for labels, importance in _review_states(task, weights)
    ]
    weights = replace(weights, together=_fit_lists(states, weights.alone, STIFFNESS_TOGETHER) | PAPERS)
    return _with_probabilities([*states, *_mismatched_states(tasks, weights)], weights)


def with_pair_classifier(tasks: Sequence[Task], weights: Weights) -> Weights:
    """Adds its weight and moves no other, since a review goes on without it while it is trained."""
    states = []
    for task in tasks:
        matcher, labels = task.matcher, Labels.none(task.matcher.shape)
        with configured([task], Settings(ALL_FEATURIZERS)):
            matcher.train(weights, lambda: None)
        rest = Feature("rest", matcher.rank(labels, weights).logits)
        features = Features(
            [rest, *matcher.classifier.features(labels.accepted, labels.rejected)], matcher.shape
        )
        states.append(State(task, features, labels, 1))
    found = _fit_lists(states, {"rest": 1}, STIFFNESS_TOGETHER)
    del found["rest"]
    return replace(weights, together={**weights.together, **found})


def _mismatched_states(tasks: Sequence[Task], weights: Weights) -> Iterator[State]:
    """Every task has matches, so these show what it looks like when the best candidate is still wrong."""
    for task in tasks:
        strangers = [other for other in tasks if not other.shares_schema_with(task)]
        if strangers:
            yield _blank(mismatched(task, min(strangers, key=lambda other: _kinship(task, other))), weights)


def _blank(task: Task, weights: Weights) -> State:
    labels = Labels.none(task.matcher.shape)
    return State(task, task.matcher.together(labels, weights), labels, MISMATCH_IMPORTANCE)


def _kinship(task: Task, other: Task) -> float:
    return float(task.matcher.source.name_vectors.mean(0) @ other.matcher.target.name_vectors.mean(0))


def _review_states(task: Task, weights: Weights) -> Iterator[tuple[Labels, float]]:
    """No labels; some at random; and what is left after one look at every column's top 3."""
    yield Labels.none(task.matcher.shape), 1
    random, alone = np.random.default_rng(0), task.matcher.alone()
    logits = alone.logits(alone.vector(weights.alone))
    best = np.where(task.gold, logits, -np.inf)
    chosen = task.gold & (best == best.max(1, keepdims=True))
    seen = random.random((len(logits), 1)) < 0.3
    yield Labels(chosen & seen, np.broadcast_to(seen & ~task.mapped[:, None], logits.shape)), 0.5
    shown = logits >= np.sort(logits, axis=1)[:, -3:-2]
    found = (chosen & shown).any(1, keepdims=True)
    yield Labels(chosen & found, shown & ~found), 1


def _fit_lists(states: Sequence[State], start: Mapping[str, float], stiffness: float) -> dict[str, float]:
    """A task counts by the square root of its size, so that neither the large nor the small ones decide."""
    names, parts = states[0].features.names, []
    prior = np.array([start.get(name, PRIOR) for name in names], np.float32)
    for task, features, labels, importance in states:
        each = importance * (task.mapped & ~labels.matched) / np.sqrt(task.mapped.sum(), dtype=np.float32)
        logits = features.logits(prior)
        lists = training_lists(features, logits, task.gold, ~labels.rejected, each, CANDIDATES)
        missing = (0, 0), (0, CANDIDATES - lists.right.shape[1]), (0, 0)
        parts.append(Lists(*(np.pad(part, missing[: part.ndim]) for part in lists)))
    lists = Lists(*map(np.concatenate, zip(*parts, strict=True)))
    found = learner.fit(lists, prior, stiffness)
    return dict(zip(names, _rounded(found), strict=True))


def _with_probabilities(states: Sequence[State], weights: Weights) -> Weights:
    """A column with no gold pair counts as having no match, and a pair that is not in gold as wrong."""
    columns, pairs = [], []
    for task, features, labels, importance in states:
        logits = features.logits(features.vector(weights.together))
        open_ = ~(labels.matched | labels.unmatched)
        each = np.full(open_.sum(), importance / np.sqrt(len(open_)))
        evidence = task.matcher.presence_features(logits, labels)[open_]
        columns.append((evidence, task.mapped[open_], each))
        support = log_support(logits, labels.rejected)[open_]
        best = np.argsort(-support, axis=1)[:, :CALIBRATED_CANDIDATES]
        pairs.append([np.take_along_axis(part, best, 1) for part in (support, task.gold[open_])])
    evidence, mapped, each = map(np.concatenate, zip(*columns, strict=True))
    presence = _logistic(evidence, mapped, each)
    support, right = map(np.concatenate, zip(*pairs, strict=True))
    odds, each = (np.repeat(part, CALIBRATED_CANDIDATES) for part in (evidence @ presence, each))
    calibration = _logistic(np.column_stack([support.ravel(), odds, np.ones_like(odds)]), right.ravel(), each)
    return replace(weights, presence=presence, calibration=calibration)


def _logistic(evidence: NDArray, truths: NDArray, importance: NDArray) -> list[float]:
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=500).fit(evidence, truths, importance)
    return _rounded(model.coef_[0])


def _rounded(values: NDArray) -> list[float]:
    return [round(float(value), 3) for value in values]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds schema/")
    parser.add_argument("--cache", type=Path, help="a folder to keep vectors in between runs")
    with tempfile.TemporaryDirectory() as folder:
        arguments = parser.parse_args()
        tasks = load_tasks(arguments.data, arguments.cache or Path(folder))
        weights = with_pair_classifier(tasks, fit_weights(tasks))
    SHIPPED.write_text(json.dumps(asdict(weights), indent=1) + "\n")


if __name__ == "__main__":
    main()
