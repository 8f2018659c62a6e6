"""The default method: EM between veracity and trustworthiness, on a question's own claims or on a sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kgfusion.fusion.claims import Fused, Item
from kgfusion.fusion.copying import detect, independence, suspect
from kgfusion.fusion.hypotheses import Layout
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.model import Model, Posterior
from kgfusion.fusion.tally import Tally

# One question moves trust by under a tenth, so each round shrinks the change tenfold. The count is fixed,
# rather than tested for convergence, so that an answer does not depend on what it was batched with.
QUESTION_ROUNDS = 2
# Copying is looked for after each pass over a sample.
FIT_PASSES, ROUNDS_PER_PASS = 3, 4
# Sources that conflict are sometimes measuring different things, or at different times, and then their
# records say nothing of who is right. So this share of a conflict's probability goes by head count.
UNSETTLED = 0.25
# The root of a support that is the chance that a user would take the one value for the other.
NEAR_ENOUGH = 0.33


def fuse(items: Sequence[Item], knowledge: Knowledge) -> list[Fused]:
    """Each item's answer, independent of the others'. Every item has a report."""
    if not items:
        return []
    layout = Layout(items, knowledge.domains)
    model = Model(layout, knowledge, pooled=False)
    shares = independence(layout, knowledge.copying)
    posterior = model.expect(shares)
    for _ in range(QUESTION_ROUNDS - 1):
        model.count_trust(posterior)
        posterior = model.expect(shares)
    return _answers(layout, posterior, shares.tolist())


def fit(items: Sequence[Item], knowledge: Knowledge) -> Knowledge:
    """Learns all rates and the copying from a sample, starting from the sources' standing alone."""
    if not items:
        return replace(knowledge, tally={}, copying={})
    layout = Layout(items, knowledge.domains)
    model = Model(layout, replace(knowledge, tally={}), pooled=True)
    copying = suspect(layout)
    for done in range(1, FIT_PASSES + 1):
        shares = independence(layout, copying)
        for _ in range(ROUNDS_PER_PASS):
            # Trust is refined per relation last. Where two camps split over one relation, each would only
            # confirm itself there; this way their records on the other relations decide between them.
            posterior = model.expect(shares, by_relation=done == FIT_PASSES)
            model.count_trust(posterior)
            model.count_the_rest(posterior)
        copying = detect(layout, posterior.right)
    return replace(knowledge, tally=model.observed(), copying=copying)


def count(items: Sequence[Item], knowledge: Knowledge) -> Tally:
    """What further items add to the tally."""
    if not items:
        return {}
    layout = Layout(items, knowledge.domains)
    model = Model(layout, knowledge, pooled=True)
    posterior = model.expect(independence(layout, knowledge.copying))
    model.count_trust(posterior)
    model.count_the_rest(posterior)
    return model.observed()


def _answers(layout: Layout, posterior: Posterior, shares: list[float]) -> list[Fused]:
    weights = posterior.hypotheses[layout.member_hypothesis]
    # Rounded, so that the order of a sum does not break a tie: the value claimed first wins it.
    chances = np.bincount(layout.member_value, weights, layout.value_start[-1]).round(9).tolist()
    likelihoods, trust = posterior.hypotheses.round(9).tolist(), posterior.trust.tolist()
    answers = []
    for number, item in enumerate(layout.items):
        exact = chances[layout.value_start[number] : layout.value_start[number + 1]]
        claimed = (h for h in range(*layout.hypothesis_start[number : number + 2]) if layout.hypotheses[h])
        best = max(claimed, key=likelihoods.__getitem__, default=None)
        accepted = {value for value, chance in enumerate(exact) if chance > 0.5}
        accepted.update(() if best is None else layout.hypotheses[best])
        if len(exact) > 1 and layout.open_ended[number] and not item.multi_valued:
            exact = _unsettled(item, exact)
        veracity = exact.copy()
        for (value, true), support in item.support.items():
            if value in accepted and true not in accepted:  # It is as good as right if a near value is true.
                veracity[value] = min(veracity[value] + support**NEAR_ENOUGH * exact[true], 1.0)
        reports = slice(*layout.report_start[number : number + 2])
        ranked = sorted(accepted, key=lambda value: (-veracity[value], value))
        answers.append(Fused(tuple(veracity), tuple(ranked), tuple(trust[reports]), tuple(shares[reports])))
    return answers


def _unsettled(item: Item, chances: list[float]) -> list[float]:
    head = UNSETTLED * sum(chances) / len(item.reports)
    mixed = [(1 - UNSETTLED) * chance for chance in chances]
    for report in item.reports:
        for value in report.values:
            mixed[value] += head / len(report.values)
    return mixed
