"""Each job from end to end: candidates, ranking, selection, typing and the check of the hierarchies."""

from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np

from kgfusion.builders.ontologies.model import Concept as Described
from kgfusion.builders.ontologies.model import Predicate
from kgfusion.errors import InvalidRequestError, LlmReplyError
from kgfusion.matching.mappings import Concept, ConceptLink
from kgfusion.ontology_matching import (
    evaluation,
    matchers,
    prompts,
    refiners,
    selection,
)
from kgfusion.ontology_matching.jobs import (
    Candidate,
    Matching,
    Outcome,
    Refiner,
    Refining,
    Scope,
    Suggestion,
)
from kgfusion.ontology_matching.similarities import Pair
from kgfusion.ontology_matching.workspace import Workspace, shown

SHARED_LABELS = 0.15
"""With a larger share of the source's labels also in the target, the two describe the same things.

It is 0.04 from ESCO to O*NET, and 0.35 from mouse to human anatomy.
"""

TELLING_PAIRS, EQUIVALENT_SHARE = 20, 0.8
"""A known mapping of this size settles the scope: equivalents, if this share is one-to-one and exact."""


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
    pairs = matchers.candidate_pairs(workspace, scope)
    settled = known.keys() | workspace.rejected
    open_ = np.array([pair[0] in asked and pair not in settled for pair in pairs.tuples()], bool)
    workspace.progress("ranking", 0)
    chances = matchers.chances_of(job.matcher, scope, workspace, pairs, open_) * open_
    ranked = matchers.best_objects(pairs, chances, open_, max(prompts.OPTIONS, 2 * job.runners_up))
    chosen = selection.select(pairs, chances, known, one_to_one=scope is Scope.EQUIVALENT)
    if job.llm_picks:
        chosen = _picked(workspace, ranked, chosen, scope)
    typed: dict[Pair, tuple[Predicate, float | None]] = dict.fromkeys(chosen, (Predicate.EXACT, None))
    if scope is Scope.CLOSEST:
        typed |= refiners.refine(workspace, chosen)
    types = known | {pair: kind for pair, (kind, _) in typed.items()}
    dropped = selection.contradicted(comparison.source.hierarchy, comparison.target.hierarchy, types, chosen)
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
