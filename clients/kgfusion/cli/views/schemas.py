"""Suggestions, mappings and reviews as lines of text."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from kgfusion.cli.terminal import clipped, table
from kgfusion.cli.views.phrases import counted, some_of
from kgfusion.v1 import schemas_pb2 as pb

TEXT_WIDTH = 100
"""Of a description, on one line or wrapped."""


def dotted(name: pb.ColumnName) -> str:
    return f"{name.table}.{name.column}"


def mapping_lines(columns: Iterable[pb.ColumnMatch]) -> Iterator[str]:
    rows = []
    for match in columns:
        source = dotted(match.column.name)
        for each in match.suggestions:
            if each.mapped:
                notes = "accepted" if each.accepted else ", ".join(each.reasons)
                rows.append((source, dotted(each.target), f"{each.score:.2f}", notes))
        if match.status == pb.MATCH_STATUS_NO_MATCH:
            rows.append((source, "no match", "", ""))
        elif match.status == pb.MATCH_STATUS_UNLIKELY:
            nearest = "".join(f"nearest: {dotted(each.target)}" for each in match.suggestions[:1])
            rows.append((source, "probably no match", "", nearest))
    return table([("column", "target", "score", "why"), *rows])


def outcome_lines(matching: pb.SchemaMatching) -> Iterator[str]:
    counts = Counter(match.status for match in matching.columns)
    yield (
        f"{counted(len(matching.columns), 'column')}: {counts[pb.MATCH_STATUS_ACCEPTED]} accepted, "
        f"{counts[pb.MATCH_STATUS_PROPOSED]} proposed, {counts[pb.MATCH_STATUS_NO_MATCH]} with no match, "
        f"{counts[pb.MATCH_STATUS_UNLIKELY]} probably with none."
    )
    if unmapped := [dotted(name) for name in matching.unmapped_targets]:
        yield f"{counted(len(unmapped), 'target column')} unmapped: {some_of(unmapped)}"


def import_lines(report: pb.ImportReport) -> Iterator[str]:
    yield f"Took {counted(report.decisions, 'label')} from the mapping."
    if unknown := [dotted(name).lstrip(".") for name in report.unknown]:
        yield f"Left out its rows about columns that the schemas do not have: {some_of(unknown)}"


def question_lines(review: pb.SchemaReview, match: pb.ColumnMatch) -> Iterator[str]:
    summary, column = review.summary, match.column
    key = "primary key" if column.primary_key else column.references and f"refers to {column.references}"
    yield ""
    progress = f"[{summary.accepted + summary.no_match}/{summary.columns}]"
    yield "  ".join(filter(None, (progress, dotted(column.name), column.type, key)))
    yield from textwrap.wrap(
        column.description, TEXT_WIDTH, initial_indent="  ", subsequent_indent="  ", max_lines=3
    )
    if match.status == pb.MATCH_STATUS_UNLIKELY:
        yield "  It probably has no match."


def option_lines(
    options: Sequence[pb.MatchSuggestion], targets: Mapping[str, pb.SchemaColumn]
) -> Iterator[str]:
    for number, each in enumerate(options, 1):
        target = targets[dotted(each.target)]
        score = "accepted" if each.accepted else f"{each.score:.2f}" if each.score else ""
        yield "  ".join(
            filter(None, (f"{number:>3}", dotted(each.target), target.type, score, ", ".join(each.reasons)))
        )
        if target.description:
            yield f"       {clipped(target.description, TEXT_WIDTH)}"


def review_lines(reviews: Sequence[pb.ReviewSummary]) -> Iterator[str]:
    rows = [
        (
            r.name,
            r.source,
            r.target,
            str(r.accepted),
            str(r.no_match),
            str(r.columns - r.accepted - r.no_match),
        )
        for r in reviews
    ]
    return table([("review", "source", "target", "accepted", "no match", "open"), *rows])
