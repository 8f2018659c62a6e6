"""Schemas, suggestions and reviews, to and from their messages."""

from kgfusion.builders.schemas.model import Column, Name
from kgfusion.errors import InvalidRequestError
from kgfusion.schema_matching.decisions import Action, Decision
from kgfusion.schema_matching.inputs import Document, Loaded
from kgfusion.schema_matching.mapping_files import mapping_csv, suggestions_csv
from kgfusion.schema_matching.matcher import Settings, chosen_featurizers
from kgfusion.schema_matching.matchers import check_presentation
from kgfusion.schema_matching.reviews import Imported, Review, Shown
from kgfusion.schema_matching.selection import DEFAULT_SELECTION, Selection
from kgfusion.schema_matching.suggestions import DEFAULT_TOP, ColumnMatch, Matching, Presentation, Status
from kgfusion.v1 import schemas_pb2 as pb

_ACTIONS = {action: pb.MatchAction.Value(f"MATCH_ACTION_{action.name}") for action in Action}
_STATUSES = {status: pb.MatchStatus.Value(f"MATCH_STATUS_{status.name}") for status in Status}
_SELECTIONS = {pb.QuestionSelection.Value(f"QUESTION_SELECTION_{each.name}"): each for each in Selection}


def document_from(file: pb.SchemaFile) -> Document:
    return Document(file.filename, file.content, file.encoding)


def input_from(given: pb.SchemaInput) -> Document | Loaded:
    if given.HasField("file"):
        return document_from(given.file)
    if not given.loaded_source:
        raise InvalidRequestError("Give a source and a target, each as a file or as a loaded source's name.")
    return Loaded(given.loaded_source)


def settings_from(settings: pb.MatcherSettings) -> Settings:
    return Settings(
        chosen_featurizers(settings.with_featurizers, settings.without_featurizers), settings.strict_types
    )


def presentation_from(options: pb.MatchingOptions) -> Presentation:
    selection = _SELECTIONS.get(options.selection, DEFAULT_SELECTION)
    how = Presentation(options.top or DEFAULT_TOP, options.one_to_one, options.rerank, selection)
    check_presentation(how)
    return how


def decision_from(decision: pb.MatchDecision) -> Decision:
    action = next((action for action, number in _ACTIONS.items() if number == decision.action), None)
    if action is None:
        raise InvalidRequestError("A decision needs an action: accept, reject, label or clear.")
    source, *targets = (Name(name.table, name.column) for name in (decision.source, *decision.targets))
    return Decision(action, source, tuple(targets))


def decision_message(decision: Decision) -> pb.MatchDecision:
    return pb.MatchDecision(
        action=_ACTIONS[decision.action], source=_name(decision.source), targets=map(_name, decision.targets)
    )


def matching_message(matching: Matching) -> pb.SchemaMatching:
    return pb.SchemaMatching(
        columns=map(_match, matching.columns),
        targets=map(_column, matching.target.columns),
        unmapped_targets=map(_name, matching.unmapped),
        questions=map(_name, matching.questions),
    )


def files_message(matching: Matching) -> pb.MatchingFiles:
    return pb.MatchingFiles(suggestions=suggestions_csv(matching), mapping=mapping_csv(matching))


def import_message(imported: Imported) -> pb.ImportReport:
    return pb.ImportReport(decisions=len(imported.decisions), unknown=map(_name, imported.unknown))


def summary_message(review: Review) -> pb.ReviewSummary:
    return pb.ReviewSummary(
        name=review.name,
        source=review.subject.source_name,
        target=review.subject.target_name,
        columns=len(review.subject.source.columns),
        accepted=int(review.labels.matched.sum()),
        no_match=int(review.labels.unmatched.sum()),
        steps=review.steps,
        stale_decisions=review.stale,
    )


def review_message(shown: Shown) -> pb.SchemaReview:
    return pb.SchemaReview(
        summary=summary_message(shown.review),
        matching=matching_message(shown.matching),
        pretraining=shown.pretraining,
    )


def _name(name: Name) -> pb.ColumnName:
    return pb.ColumnName(table=name.table, column=name.column)


def _column(column: Column) -> pb.SchemaColumn:
    return pb.SchemaColumn(
        name=_name(column.name),
        type=column.type,
        description=column.description,
        primary_key=column.primary_key,
        references=column.references,
    )


def _match(match: ColumnMatch) -> pb.ColumnMatch:
    return pb.ColumnMatch(
        column=_column(match.column),
        status=_STATUSES[match.status],
        match_probability=match.presence,
        suggestions=(
            pb.MatchSuggestion(
                target=_name(each.target),
                score=each.score,
                reasons=each.reasons,
                accepted=each.accepted,
                mapped=each.mapped,
            )
            for each in match.suggestions
        ),
        rejected=map(_name, match.rejected),
    )
