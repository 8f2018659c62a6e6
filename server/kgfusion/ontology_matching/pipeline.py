"""Each job from end to end: candidates, ranking, selection, typing and the check of the hierarchies."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np
from scipy import special

from kgfusion.builders.ontologies.model import Concept as Described
from kgfusion.builders.ontologies.model import Predicate
from kgfusion.errors import InvalidRequestError, LlmReplyError
from kgfusion.matching.mappings import Concept, ConceptLink
from kgfusion.ontology_matching import (
    candidates,
    closest,
    cross_encoder,
    equivalents,
    evaluation,
    prompts,
    refiners,
    selection,
)
from kgfusion.ontology_matching.arrays import Flags, Floats, group_ranks, group_softmax
from kgfusion.ontology_matching.jobs import (
    Candidate,
    Matcher,
    Matching,
    Outcome,
    Refiner,
    Refining,
    Scope,
    Suggestion,
)
from kgfusion.ontology_matching.similarities import Pair, Pairs
from kgfusion.ontology_matching.workspace import Workspace, shown

SHARED_LABELS = 0.15
"""With a larger share of the source's labels also in the target, the two describe the same things.

It is 0.04 from ESCO to O*NET, and 0.35 from mouse to human anatomy.
"""

TELLING_PAIRS, EQUIVALENT_SHARE = 20, 0.8
"""A known mapping of this size settles the scope: equivalents, if this share is one-to-one and exact."""

BREADTH = {Scope.EQUIVALENT: 4, Scope.CLOSEST: 10}
"""For `candidates.find`. The candidates then hold 98% of the anatomy matches and 94% of ESCO's."""

LARGE_SOURCE = 30_000
"""Past this many concepts the narrower search is always used, to bound time and memory."""

MATCH_BERT_CANDIDATES, MATCH_BERT_SHARPNESS = 8, 3.0
"""The best by embedding, which the cross-encoder reads, and how strongly its favourite among them wins."""

EMBEDDING_FLOOR = 0.5
"""Matching by embedding alone takes the nearest target, unless its cosine is below this."""


def match(job: Matching, workspace: Workspace) -> Outcome:
    if job.llm_picks or job.inputs.refiner is Refiner.LLM:
        prompts.required_llm()
    known = workspace.known
    everyone = set(range(len(workspace.source.concepts)))
    asked = (
        workspace.subjects(job.only) - workspace.reviewed if job.only else everyone - {s for s, _ in known}
    )
    comparison = workspace.comparison
    scope = job.scope or _inferred_scope(workspace)
    pairs = _candidates(workspace, scope)
    settled = known.keys() | workspace.rejected
    open_ = np.array([pair[0] in asked and pair not in settled for pair in pairs.tuples()], bool)
    workspace.progress("ranking", 0)
    chances = _chances(job.matcher, scope, workspace, pairs, open_) * open_
    ranked = _ranked(pairs, chances, open_, max(prompts.OPTIONS, 2 * job.runners_up))
    chosen = selection.select(pairs, chances, known, one_to_one=scope is Scope.EQUIVALENT)
    if job.llm_picks:
        chosen = _picked(workspace, ranked, chosen, scope)
    typed: dict[Pair, tuple[Predicate, float | None]] = dict.fromkeys(chosen, (Predicate.EXACT, None))
    if scope is Scope.CLOSEST:
        typed |= refiners.refine(workspace, chosen)
    dropped = selection.contradicted(comparison, known | {p: kind for p, (kind, _) in typed.items()}, chosen)
    if dropped:
        workspace.notes.append(f"Matches dropped because they contradict the hierarchies: {len(dropped):,}.")
    matches = {pair: (chosen[pair], *typed[pair]) for pair in chosen if pair not in dropped}
    outcome = Outcome(workspace.summaries(), notes=workspace.notes, scope=scope)
    if workspace.reference is not None:
        wanted = {
            pair for pair in workspace.reference if pair not in known and (not job.only or pair[0] in asked)
        }
        outcome.evaluation = evaluation.of_matches(matches.keys(), wanted)
    kept = {pair: (None, kind, None) for pair, kind in known.items()} if job.keep_known else {}
    outcome.suggestions = _suggestions(workspace, {**kept, **matches}, asked, ranked, job.runners_up)
    return outcome


def refine(job: Refining, workspace: Workspace) -> Outcome:
    if job.inputs.refiner is Refiner.LLM:
        prompts.required_llm()
    asked = workspace.mapping(job.pairs).matches.keys() - workspace.rejected
    typed = refiners.refine(workspace, asked)
    outcome = Outcome(workspace.summaries(), notes=workspace.notes)
    if workspace.reference is not None:
        outcome.evaluation = evaluation.of_types(
            {p: kind for p, (kind, _) in typed.items()}, workspace.reference
        )
    outcome.suggestions = _suggestions(workspace, {pair: (None, *typed[pair]) for pair in asked}, (), {}, 0)
    return outcome


def link(workspace: Workspace) -> tuple[list[ConceptLink], list[str]]:
    """The known and accepted pairs as the store takes them, and notes on what was left out."""

    def named(concept: Described) -> Concept:
        return Concept(concept.iri, (concept.label, *concept.synonyms))

    links = []
    for (s, t), predicate in workspace.known.items():
        ends = named(workspace.source.concepts[s]), named(workspace.target.concepts[t])
        if predicate in (Predicate.EXACT, Predicate.BROAD):
            links.append(ConceptLink(*ends, predicate is Predicate.EXACT))
        elif predicate is Predicate.NARROW:
            links.append(ConceptLink(ends[1], ends[0], False))
    if not links:
        raise InvalidRequestError(
            "The mapping has no exact, broad or narrow match to apply. Refine it first."
        )
    if untyped := len(workspace.known) - len(links):
        workspace.notes.append(f"Pairs left out because they are not exact, broad or narrow: {untyped:,}.")
    return links, workspace.notes


def _inferred_scope(workspace: Workspace) -> Scope:
    """A reviewer's decisions have no say, so that the scope stays the same throughout a review."""
    given = workspace.published.matches
    if len(given) >= TELLING_PAIRS:
        equal = [pair for pair, kind in given.items() if kind in (Predicate.EXACT, Predicate.UNTYPED)]
        one_to_one = min(len({s for s, _ in equal}), len({t for _, t in equal}))
        return Scope.EQUIVALENT if one_to_one >= EQUIVALENT_SHARE * len(given) else Scope.CLOSEST
    source, target = workspace.comparison.source, workspace.comparison.target
    labels = {target.keys[start] for start in target.starts[:-1]}
    shared = np.mean([source.keys[start] in labels for start in source.starts[:-1]])
    return Scope.EQUIVALENT if shared >= SHARED_LABELS else Scope.CLOSEST


def _candidates(workspace: Workspace, scope: Scope) -> Pairs:
    """For every source concept, asked about or not: the others compete for targets, and teach."""
    both = workspace.comparison
    breadth = BREADTH[scope] if len(both.source.concepts) <= LARGE_SOURCE else min(BREADTH.values())

    def compute() -> Pairs:
        workspace.progress("finding candidates", 0)
        found = candidates.find(both.source, both.target, both.words, both.namesakes, breadth)
        return both.measure(*found, workspace.progress)

    return workspace.remember(("candidates", breadth), compute)


def _chances(matcher: Matcher, scope: Scope, workspace: Workspace, pairs: Pairs, open_: Flags) -> Floats:
    comparison, known = workspace.comparison, sorted(workspace.known)
    if not open_.any():
        return np.zeros(len(open_))
    cosines = np.where(open_, pairs["meanings"], -1)
    if matcher is Matcher.EMBEDDING:
        return np.where(
            (group_ranks(cosines, pairs.subjects) == 0) & (cosines >= EMBEDDING_FLOOR), cosines, 0
        )
    if matcher is Matcher.MATCH_BERT:
        rivals = _ranked(pairs, pairs["meanings"], np.ones_like(open_), MATCH_BERT_CANDIDATES)
        examples = cross_encoder.match_bert_examples(
            comparison, set(known), {s: list(r) for s, r in rivals.items()}
        )
        read = open_ & (group_ranks(cosines, pairs.subjects) < MATCH_BERT_CANDIDATES)
        texts = [cross_encoder.texts(comparison, pair) for pair in pairs.take(read).tuples()]
        alone = cross_encoder.classify(examples, 2, texts, workspace.cache, workspace.progress)[:, 1]
        # Candidates compete, so that of several that each look right, the likeliest is chosen.
        shares = group_softmax(
            MATCH_BERT_SHARPNESS * special.logit(alone.clip(1e-6, 1 - 1e-6)), pairs.subjects[read]
        )
        chances = np.zeros(len(read))
        chances[read] = np.minimum(alone, shares)
        return chances
    rejected = np.array([pair in workspace.rejected for pair in pairs.tuples()], bool)
    left, asked = pairs.take(~rejected), np.unique(pairs.subjects[open_])

    def compute() -> Floats:
        chances = np.zeros(len(rejected))
        if scope is Scope.EQUIVALENT:
            chances[~rejected] = equivalents.probabilities(comparison, left, known)
        else:
            chances[~rejected] = closest.probabilities(comparison, left, known, asked)
        return chances

    return workspace.remember(
        ("ranker", scope.name, known, sorted(workspace.rejected), asked.tobytes()), compute
    )


def _ranked(pairs: Pairs, scores: Floats, among: Flags, count: int) -> dict[int, dict[int, float]]:
    """Each subject's best objects, best first, with their scores."""
    rows = np.flatnonzero(among)
    rows = rows[np.lexsort((-pairs["meanings"][rows], -scores[rows]))]
    rows = rows[group_ranks(scores[rows], pairs.subjects[rows]) < count]
    ranked: dict[int, dict[int, float]] = defaultdict(dict)
    for (s, t), score in zip(pairs.take(rows).tuples(), scores[rows].tolist(), strict=True):
        ranked[s][t] = score
    return ranked


def _picked(
    workspace: Workspace,
    ranked: Mapping[int, Mapping[int, float]],
    chosen: Mapping[Pair, float],
    scope: Scope,
) -> dict[Pair, float]:
    """The LLM's pick for each subject. Where its reply is unusable, the ranker's choice stands."""
    llm, picked, answered = prompts.required_llm(), {}, set()
    for done, (s, options) in enumerate(ranked.items()):
        workspace.progress("asking the LLM", done / len(ranked))
        with suppress(LlmReplyError):
            listed = list(options)[: prompts.OPTIONS]
            if (
                t := prompts.pick(llm, workspace.comparison, s, listed, scope is Scope.EQUIVALENT)
            ) is not None:
                picked[s, t] = (1 + options[t]) / 2
            answered.add(s)
    if failed := len(ranked) - len(answered):
        workspace.notes.append(
            f"Concepts left to the ranker because the LLM's reply was unusable: {failed:,}."
        )
    return picked | {pair: chance for pair, chance in chosen.items() if pair[0] not in answered}


def _suggestions(
    workspace: Workspace,
    matches: Mapping[Pair, tuple[float | None, Predicate, float | None]],
    asked: Collection[int],
    ranked: Mapping[int, Mapping[int, float]],
    runners_up: int,
) -> list[Suggestion]:
    found = {
        s: Suggestion(shown(workspace.source, s), [], []) for s in sorted({*asked, *(s for s, _ in matches)})
    }
    for (s, t), verdict in sorted(matches.items(), key=lambda item: (-(item[1][0] or 1), item[0])):
        found[s].matches.append(Candidate(shown(workspace.target, t), *verdict))
    for s, options in ranked.items():
        others = [(t, chance) for t, chance in options.items() if (s, t) not in matches][:runners_up]
        found[s].runners_up.extend(Candidate(shown(workspace.target, t), chance) for t, chance in others)
    return list(found.values())
