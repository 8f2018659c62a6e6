"""Types matched pairs as exact, broad or narrow.

As in TaSeR (Hertling and Paulheim 2023), the hierarchies teach what is broader and a known mapping teaches
the rest. The classifiers sit on fixed embeddings, so they train in seconds, and they see STROMA's evidence.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import special
from sklearn.linear_model import LogisticRegression

from kgfusion.builders.ontologies.model import Predicate
from kgfusion.ontology_matching import stroma
from kgfusion.ontology_matching.arrays import Floats, Ints, best_rival, group_ranks
from kgfusion.ontology_matching.profiles import Profile
from kgfusion.ontology_matching.similarities import Comparison, Pair, Pairs

TYPES = (Predicate.EXACT, Predicate.BROAD, Predicate.NARROW)
"""The order of the columns of every table of probabilities."""

DIRECTION = {
    "compound": 1.5,
    "more_words": 1.0,
    "itemisation": 1.5,
    "more_items": 0.5,
    "structure": 1.5,
    "multiple_linkage": 1.0,
    "background": 3.0,
    "generality": 0.3,
}
"""The log-odds of broad, and with the other sign of narrow. Set by how far each strategy can be trusted."""

SAMENESS = {"same_name": 4.0, "same_synonym": 3.0, "same_sense": 4.0, "likeness": 4.0}
"""The log-odds of exact, likewise."""

ALIKE = 0.8
"""The cosine of two labels at which, with no other evidence, exact is as likely as either other type."""

MAX_LINKS = 10_000
"""Of each hierarchy: enough to fit one direction."""

MIN_EXAMPLES, HALF_TRUST = 30, 40
"""The typed known pairs that training needs, and how many make it count as much as the fixed weights."""

RARITY_BOOST = 0.35
"""A type's probability is divided by its share to this power, or the rare types would seldom be chosen."""


def by_stroma(evidence: Mapping[str, Floats]) -> Floats:
    """The weighted vote of whichever evidence there is."""
    direction, sameness = (
        sum(weight * evidence[name] for name, weight in weights.items() if name in evidence)
        for weights in (DIRECTION, SAMENESS)
    )
    votes: Floats = special.softmax(np.column_stack([sameness, direction, -direction]), axis=1)
    return votes


def classify(
    comparison: Comparison, pairs: Pairs, known: Mapping[Pair, Predicate], thesaurus: stroma.Thesaurus | None
) -> Floats:
    """`pairs` is the whole mapping, with the known part. A known pair's own row is not to be used."""
    listed = pairs.tuples()
    evidence = stroma.evidence(comparison.source, comparison.target, listed, listed, thesaurus)
    evidence["likeness"] = pairs["cosine_labels"] - ALIKE
    evidence["generality"] = _generality(comparison, pairs)
    untrained = by_stroma(evidence)
    types = np.array([TYPES.index(known[p]) if known.get(p) in TYPES else -1 for p in listed])
    typed = types >= 0
    if typed.sum() < MIN_EXAMPLES or len(set(types[typed])) < 2:
        return untrained
    columns = [*pairs.columns.values(), *evidence.values(), *untrained.T, *_shape(comparison, pairs, types)]
    trained = _trained(np.column_stack(columns), types)
    trust = typed.sum() / (typed.sum() + HALF_TRUST)
    mixed: Floats = trust * trained + (1 - trust) * untrained
    return mixed


def _generality(comparison: Comparison, pairs: Pairs) -> Floats:
    """The log-odds that the object is the broader, by how parents' labels differ from children's."""
    steps = []
    for side in (comparison.source, comparison.target):
        links = np.array(side.hierarchy.links(), int).reshape(-1, 2)
        chosen = np.random.default_rng(0).permutation(links)[:MAX_LINKS]
        steps.append(side.labels[chosen[:, 1]] - side.labels[chosen[:, 0]])
    up = np.concatenate(steps, dtype=np.float32)
    if not len(up):
        return np.zeros(len(pairs.subjects))
    model = LogisticRegression(fit_intercept=False).fit(np.vstack([up, -up]), np.repeat([1, 0], len(up)))
    across = comparison.target.labels[pairs.objects] - comparison.source.labels[pairs.subjects]
    odds: Floats = model.decision_function(across.astype(np.float32))
    return odds


def _shape(comparison: Comparison, pairs: Pairs, types: Ints) -> list[Floats]:
    """Each end's place in its hierarchy, and how the pair stands among the others that share that end."""
    columns: list[Floats] = []
    for side, ends in ((comparison.source, pairs.subjects), (comparison.target, pairs.objects)):
        columns += list(np.log1p([_place(side, end) for end in ends.tolist()]).T)
        columns.append(np.log(np.bincount(ends)[ends]))
        for kind in range(len(TYPES)):
            columns.append(np.log1p(np.bincount(ends, types == kind)[ends] - (types == kind)))
        for name in ("cosine_labels", "learned_meanings", "learned_definitions", "documents", "words_labels"):
            columns.append(pairs[name] - best_rival(pairs[name], ends, 0))
            columns.append(np.log1p(group_ranks(pairs[name], ends)))
    return columns


def _place(side: Profile, concept: int) -> Sequence[int]:
    described = side.concepts[concept]
    return (
        len(side.hierarchy.ancestors(concept)),
        len(side.hierarchy.children[concept]),
        len(described.synonyms),
        len(described.label.split()),
        len(described.definition),
    )


def _trained(table: Floats, types: Ints) -> Floats:
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.preprocessing import scale

    table, typed = scale(table.astype(np.float64)), types >= 0
    models = (
        LogisticRegression(C=0.1, max_iter=300),
        ExtraTreesClassifier(200, min_samples_leaf=3, random_state=0),
    )
    result = np.zeros((len(table), len(TYPES)))
    for model in models:
        model.fit(table[typed], types[typed])
        result[:, model.classes_] += model.predict_proba(table)
    result /= (np.bincount(types[typed], minlength=len(TYPES)) + 1) ** RARITY_BOOST
    shares: Floats = result / result.sum(axis=1, keepdims=True)
    return shares
