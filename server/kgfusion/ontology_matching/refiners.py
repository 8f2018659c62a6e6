"""The choice among the ways of typing pairs."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from kgfusion.builders.ontologies.model import Predicate
from kgfusion.ontology_matching import cross_encoder, prompts, refinement, stroma
from kgfusion.ontology_matching.arrays import Floats
from kgfusion.ontology_matching.jobs import Refiner
from kgfusion.ontology_matching.refinement import TYPES
from kgfusion.ontology_matching.similarities import Pair
from kgfusion.ontology_matching.workspace import Workspace


def refine(workspace: Workspace, asked: Collection[Pair]) -> dict[Pair, tuple[Predicate, float | None]]:
    """Each pair's type and its probability. A pair whose type is known keeps it."""
    known = workspace.known
    typed: dict[Pair, tuple[Predicate, float | None]] = {
        pair: (known[pair], None) for pair in asked if known.get(pair) in TYPES
    }
    if pairs := sorted(set(asked) - typed.keys()):
        workspace.progress("typing", 0)
        table = _probabilities(workspace, pairs, known)
        typed |= {
            pair: (TYPES[row.argmax()], float(row.max())) for pair, row in zip(pairs, table, strict=True)
        }
    return typed


def _probabilities(workspace: Workspace, pairs: Sequence[Pair], known: Mapping[Pair, Predicate]) -> Floats:
    comparison, refiner = workspace.comparison, workspace.inputs.refiner
    whole = sorted({*pairs, *known})
    if refiner is Refiner.STROMA:
        found = stroma.evidence(comparison.source, comparison.target, pairs, whole, workspace.thesaurus)
        return refinement.by_stroma(found)
    if refiner is Refiner.TASER:
        examples = cross_encoder.taser_examples(comparison, known)
        texts = [cross_encoder.texts(comparison, pair) for pair in pairs]
        return cross_encoder.classify(examples, len(TYPES), texts, workspace.cache, workspace.progress)

    def compute() -> Floats:
        subjects, objects = np.array(whole).T
        measured = comparison.measure(subjects, objects, workspace.progress)
        return refinement.classify(comparison, measured, known, workspace.thesaurus)

    key = "types", whole, [known.get(pair) for pair in whole], workspace.inputs.thesaurus
    rows = {pair: row for row, pair in enumerate(whole)}
    table = workspace.remember(key, compute)[[rows[pair] for pair in pairs]]
    return _with_llm(workspace, pairs, table) if refiner is Refiner.LLM else table


def _with_llm(workspace: Workspace, pairs: Sequence[Pair], table: Floats) -> Floats:
    """The LLM decides. Its answer is as sure as the mean of certainty and the classifier's probability."""
    llm, examples = prompts.required_llm(), prompts.shots(workspace.comparison, workspace.known)
    failed = 0
    for row, pair in enumerate(pairs):
        workspace.progress("asking the LLM", row / len(pairs))
        if predicate := prompts.type_of(llm, workspace.comparison, pair, examples):
            table[row] = (table[row] + [each is predicate for each in TYPES]) / 2
        else:
            failed += 1
    if failed:
        workspace.notes.append(
            f"Pairs left to the classifier because the LLM's reply was unusable: {failed:,}."
        )
    return table
