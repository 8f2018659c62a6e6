"""The default method: EM between veracity and trustworthiness, on a question's own claims or on a sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kgfusion.fusion.claims import Fused, Item
from kgfusion.fusion.copying import detect, independence
from kgfusion.fusion.hypotheses import Layout
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.model import Model, Posterior
from kgfusion.fusion.tally import Tally

# One question moves trust by under a tenth, so each round shrinks the change tenfold. The count is fixed,
# rather than tested for convergence, so that an answer does not depend on what it was batched with.
QUESTION_ROUNDS = 2
# Copying is looked for after each pass over a sample.
FIT_PASSES, ROUNDS_PER_PASS = 3, 4
# Sources that agree this often where others differ start out as copiers. Otherwise a majority of copiers would
# define the truth, and so would have no errors to share.
SUSPICIOUS_AGREEMENT = 0.85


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
    contested = np.array([len({report.values for report in item.reports}) > 1 for item in items])
    copying = detect(layout, contested[layout.report_item], SUSPICIOUS_AGREEMENT)
    for _ in range(FIT_PASSES):
        shares = independence(layout, copying)
        for _ in range(ROUNDS_PER_PASS):
            posterior = model.expect(shares)
            model.count_trust(posterior)
            model.count_the_rest(posterior)
        copying = detect(layout, (posterior.right < 0.5) & contested[layout.report_item])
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
        veracity = exact.copy()
        for (value, true), support in item.support.items():
            if value in accepted and true not in accepted:  # It is as good as right if a near value is true.
                veracity[value] = min(veracity[value] + support * exact[true], 1.0)
        reports = slice(*layout.report_start[number : number + 2])
        ranked = sorted(accepted, key=lambda value: (-veracity[value], value))
        answers.append(Fused(tuple(veracity), tuple(ranked), tuple(trust[reports]), tuple(shares[reports])))
    return answers
