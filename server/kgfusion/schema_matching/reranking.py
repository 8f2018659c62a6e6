"""Has the LLM pick among each open column's best candidates. It sees names, types and descriptions only."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from kgfusion.builders.schemas.model import Schema
from kgfusion.errors import LlmReplyError
from kgfusion.llm.adapter import Choice, Llm
from kgfusion.schema_matching.matcher import Matcher, Ranking
from kgfusion.schema_matching.suggestions import best_candidates

SHORTLIST = 8
EXAMPLES = 2
"""Labelled columns shown as precedents: those most like the one in question."""

DESCRIBED_CHARS = 400
"""Of each column, so that a prompt with its examples stays within the adapter's limit."""

REQUESTS_AT_ONCE = 4
"""What a local server commonly has slots for."""

_UNUSABLE = -1


def rerank(
    matcher: Matcher, ranking: Ranking, llm: Llm, check: Callable[[], None]
) -> tuple[Ranking, dict[int, int]]:
    """Averages each score with the LLM's vote, which puts its choice first. Also gives those choices.

    A column for which the reply is unusable keeps its scores.
    """
    source, labels = matcher.source, ranking.labels
    shortlists = best_candidates(ranking, SHORTLIST)
    labelled = np.flatnonzero(labels.matched)

    def ballot(row: int) -> tuple[str, Sequence[str], list[int]]:
        listed = sorted(shortlists[row][:SHORTLIST])  # In the schema's order, which gives no hint.
        question = f"Which target column holds the same data as {_described(source.schema, row)}?"
        return question, [_described(matcher.target.schema, column) for column in listed], listed

    def precedent(row: int) -> Choice:
        question, options, listed = ballot(row)
        return Choice(question, options, listed.index(shortlists[row][0]))

    def ask(row: int) -> int | None:
        check()
        alike = labelled[
            np.argsort(-source.meaning_vectors[labelled] @ source.meaning_vectors[row])[:EXAMPLES]
        ]
        question, options, listed = ballot(row)
        try:
            choice = llm.choose(question, options, [precedent(each) for each in alike])
        except LlmReplyError:
            return _UNUSABLE
        return None if choice is None else listed[choice]

    rows = [row for row, shortlist in enumerate(shortlists) if shortlist and not labels.matched[row]]
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        votes = {row: vote for row, vote in zip(rows, pool.map(ask, rows), strict=True) if vote != _UNUSABLE}
    if rows and not votes:
        raise LlmReplyError("none of the LLM's replies was in the form asked for; try another model")
    scores, presence = ranking.scores.copy(), ranking.presence.copy()
    chosen = {row: vote for row, vote in votes.items() if vote is not None}
    scores[list(votes)] /= 2
    presence[list(votes)] /= 2
    scores[list(chosen), list(chosen.values())] += 0.5
    presence[list(chosen)] += 0.5
    return replace(ranking, scores=scores, presence=presence), chosen


def _described(schema: Schema, at: int) -> str:
    column = schema.columns[at]
    parts = (column.type, column.description, schema.tables[column.name.table])
    notes = (
        f"{label}: {text}" for label, text in zip(("type", "meaning", "table"), parts, strict=True) if text
    )
    return "; ".join((str(column.name), *notes))[:DESCRIBED_CHARS]
