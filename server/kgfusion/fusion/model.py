"""The default method's model, and its two EM steps.

A source's report is on target with probability `a`, its trustworthiness. Otherwise it is some wrong value,
and any one wrong value has probability `b`. So a report multiplies the odds of a hypothesis that it bears out
by a / ((1 - a) b). A report on a list omits each further true value with probability `o` and pads with false
ones with probability `p`. Where a relation has few values, a confusion matrix takes the place of `a` and `b`
(Dawid and Skene, 1979). Every rate is a Beta posterior over expected counts.

Zhu et al., "FusionQuery: On-demand Fusion Queries over Multi-source Heterogeneous Data", section 3.3.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgfusion.fusion.hypotheses import Layout
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.tally import Counts, Floats, Key, Tally, combined
from kgfusion.fusion.trust import Trust

# How many checked claims outweigh the first guess at a collision, a habit with lists, a confusion.
COLLISION_STRENGTH, LIST_STRENGTH, CONFUSION_STRENGTH = 30.0, 6.0, 4.0
# No source is certain, and none is so bad that its word counts against a value.
TRUST_RANGE = (0.02, 0.97)
# The chance that two wrong reports coincide: first guess and bounds.
FIRST_COLLISION, COLLISION_RANGE = 0.15, (0.05, 0.5)
# First guesses for lists: there is a further value, a source omits it, a further value is false.
FIRST_FURTHER, FIRST_OMISSION, FIRST_PADDING = 0.3, 0.35, 0.1
# What is wrongly added to a list is mostly the same thing: the editor, the writer, a misread name.
PADDING_COLLISION = 0.3
# Sources that shorten a list mostly keep the same part of it. So two lists with nothing in common are rivals
# more often than halves of one, and the more so the rarer long lists are.
UNWITNESSED = 0.2
# A value that keeps losing wherever it is claimed (a default, a parser's slip) is less likely here too, and
# one that keeps winning more so. It must have been seen this often, and counts for less than one source.
MIN_SIGHTINGS, VALUE_STRENGTH, MAX_REPUTE = 3, 3.0, 2.5


class Posterior(NamedTuple):
    hypotheses: Floats
    right: Floats
    """For each report, the chance that it is on target."""
    trust: Floats
    """For each report, the trustworthiness that it was weighed with."""


class Model:
    """The rates that bear on a layout's items. `expect` is the E-step; the two `count` methods the M-step."""

    def __init__(self, layout: Layout, knowledge: Knowledge, pooled: bool) -> None:
        self._layout = layout
        self._counts: list[Counts] = []

        def counts(keys: Sequence[Key]) -> Counts:
            self._counts.append(Counts(keys, knowledge.tally, pooled))
            return self._counts[-1]

        sources = [report.source for report in layout.reports]
        relations = [item.relation for item in layout.items for _ in item.reports]
        self._match = np.array([report.match for report in layout.reports])
        # A report that nothing checks says nothing about its source.
        checked = np.array([len(item.reports) > 1 or item.truth is not None for item in layout.items], float)
        self._checked_item, self._checked = checked, checked[layout.report_item] * self._match
        self._trust = Trust(sources, relations, knowledge, pooled)
        sole = [(layout.items[number].relation, key) for number, key in layout.sole_values]
        self._value, self._values = (
            counts([("value", *key) for key in sole]),
            counts([("value", r) for r, _ in sole]),
        )
        self._counts += self._trust.by_size, self._trust.by_source, self._trust.by_relation
        self._collide = counts([("collide", item.relation) for item in layout.items])
        self._lists = bool(layout.further.any() or layout.padded.any())
        if self._lists:
            self._further = counts([("further", item.relation) for item in layout.items])
            self._omit, self._pad = (
                (
                    counts([(habit, relation) for relation in relations]),
                    counts([(habit, *cell) for cell in zip(sources, relations, strict=True)]),
                )
                for habit in ("omit", "pad")
            )
        if layout.closed:
            self._labelled = np.array([pair for pair, _, _ in layout.labels])
            self._closed = np.array([hypothesis for hypothesis, _ in layout.closed])
            owners = layout.pair_report[self._labelled].tolist()
            cells = [
                (sources[r], relations[r], true, claimed)
                for r, (_, true, claimed) in zip(owners, layout.labels, strict=True)
            ]
            self._rivals = np.array([len(knowledge.domains[cell[1]]) - 1 for cell in cells])
            self._saw = counts([("saw", *cell[:3]) for cell in cells])
            self._said = counts([("said", *cell) for cell in cells])
            self._is = counts(
                [("is", layout.items[layout.hypothesis_item[h]].relation, k) for h, k in layout.closed]
            )

    def expect(self, independence: Floats, by_relation: bool = True) -> Posterior:
        layout = self._layout
        report, hypothesis, item = layout.pair_report, layout.pair_hypothesis, layout.hypothesis_item
        trust = (self._trust.on_relation() if by_relation else self._trust.overall()).clip(*TRUST_RANGE)
        collision = self._collide.rate(FIRST_COLLISION, COLLISION_STRENGTH).clip(*COLLISION_RANGE)
        on_target = trust * self._match
        vote = np.log1p(on_target / ((1 - on_target) * collision[layout.report_item]))
        gain = np.maximum(layout.credit * vote[report] - np.log(layout.hedges), 0)
        prior = np.zeros(len(item))
        usual = self._values.rate(0.5, 2)
        record = np.where(self._value.trials >= MIN_SIGHTINGS, self._value.rate(usual, VALUE_STRENGTH), usual)
        prior[layout.sole] = np.log(record / (1 - record) * (1 - usual) / usual).clip(-MAX_REPUTE, MAX_REPUTE)
        if self._lists:
            # A further true value costs the prior this much, and each report that has it pays that back.
            further = self._further.rate(FIRST_FURTHER, LIST_STRENGTH)
            surprise = -np.log(further * PADDING_COLLISION)
            omit, pad = (
                own.rate(shared.rate(first, LIST_STRENGTH), LIST_STRENGTH).clip(*TRUST_RANGE)[report]
                for (shared, own), first in ((self._omit, FIRST_OMISSION), (self._pad, FIRST_PADDING))
            )
            prior -= layout.further * surprise[item]
            prior += layout.unwitnessed * np.log(UNWITNESSED * further)[item]
            gain += layout.shared * surprise[item][hypothesis] + layout.padded * np.log(pad / (1 - pad))
            gain = np.maximum(gain + layout.omitted * np.log(omit), 0)  # At worst the report is off target.
        if layout.closed:
            accuracy, pairs = on_target[report[self._labelled]], self._labelled
            expected = np.where(layout.credit[pairs] > 0, accuracy, (1 - accuracy) / self._rivals)
            said = self._said.successes + CONFUSION_STRENGTH * expected
            gain[pairs] = np.log(said / (self._saw.trials + CONFUSION_STRENGTH)) / layout.hedges[pairs]
            prior[self._closed] = np.log(self._is.successes + CONFUSION_STRENGTH)
        score = prior + np.bincount(hypothesis, gain * independence[report], len(item))
        # The truth may be any of about 1 / b values that nobody claims.
        unclaimed = np.where(layout.open_ended, -np.log(collision), -np.inf)
        peak = np.maximum(np.maximum.reduceat(score, layout.hypothesis_start[:-1]), unclaimed)
        odds = np.exp(score - peak[item])
        probability = odds / (np.bincount(item, odds) + np.exp(unclaimed - peak))[item]
        right = self._per_report(probability[hypothesis] * layout.credit / layout.hedges)
        return Posterior(probability, right, trust)

    def count_trust(self, posterior: Posterior) -> None:
        for counts in (self._trust.by_source, self._trust.by_relation):
            counts.observe(posterior.right * self._checked, self._checked)

    def count_the_rest(self, posterior: Posterior) -> None:
        """Counts what only many items together can show."""
        layout, checked = self._layout, self._checked
        self._trust.by_size.observe(posterior.right * checked, checked)
        for counts in (self._value, self._values):
            counts.observe(posterior.hypotheses[layout.sole], np.ones(len(layout.sole)))
        wrong = (1 - posterior.right) * checked
        alike, any_two = (
            np.bincount(layout.report_item, wrong * (np.bincount(group, wrong)[group] - wrong))
            for group in (layout.report_side, layout.report_item)
        )
        spread = np.maximum(
            np.bincount(layout.report_item, wrong), 1
        )  # Or crowded items would count squared.
        self._collide.observe(alike / spread, any_two / spread)
        weight = posterior.hypotheses[layout.pair_hypothesis] * checked[layout.pair_report]
        if self._lists:
            further = np.bincount(layout.hypothesis_item, posterior.hypotheses * layout.further)
            self._further.observe(further * self._checked_item, (further + 1) * self._checked_item)
            shared = self._per_report(weight * layout.shared)
            for levels, values in ((self._omit, layout.omitted), (self._pad, layout.padded)):
                lapses = self._per_report(weight * values)
                for counts in levels:
                    counts.observe(lapses, lapses + shared)
        if layout.closed:
            labels = (weight / layout.hedges)[self._labelled]
            self._saw.observe(labels, labels)
            self._said.observe(labels, labels)
            chance = posterior.hypotheses[self._closed]
            self._is.observe(chance, chance)

    def observed(self) -> Tally:
        tally = combined(*(counts.observed() for counts in self._counts))
        return {
            key: counts for key, counts in tally.items() if key[0] != "value" or counts[1] >= MIN_SIGHTINGS
        }

    def _per_report(self, by_pair: Floats) -> Floats:
        return np.bincount(self._layout.pair_report, by_pair, len(self._match)).astype(np.float64)
