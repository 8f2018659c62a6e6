"""Matching schemas, and reviewing the matches."""

from grpc import ServicerContext

from kgfusion.query.engine import Engine
from kgfusion.schema_matching.reviews import Reviews
from kgfusion.schema_matching.saved import Subject
from kgfusion.schema_matching.suggestions import Presentation
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.conversions import schemas as convert
from kgfusion.v1 import schemas_pb2 as pb
from kgfusion.v1.schemas_pb2_grpc import SchemaServiceServicer


class SchemaServicer(SchemaServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._reviews = Reviews(engine)

    def MatchSchemas(
        self, request: pb.MatchSchemasRequest, context: ServicerContext
    ) -> pb.MatchSchemasResponse:
        how = convert.presentation_from(request.options)
        labels = convert.document_from(request.labels) if request.HasField("labels") else None
        matching, imported = self._reviews.match(
            self._subject(request), labels, how, abandonment_check(context)
        )
        return pb.MatchSchemasResponse(
            matching=convert.matching_message(matching),
            files=convert.files_message(matching),
            imported=convert.import_message(imported),
        )

    def OpenReview(self, request: pb.OpenReviewRequest, context: ServicerContext) -> pb.OpenReviewResponse:
        how = convert.presentation_from(request.options)
        self._reviews.open(request.name, self._subject(request), abandonment_check(context))
        return pb.OpenReviewResponse(review=self._shown(request.name, how, context))

    def ListReviews(self, request: pb.ListReviewsRequest, context: ServicerContext) -> pb.ListReviewsResponse:
        return pb.ListReviewsResponse(reviews=map(convert.summary_message, self._reviews.each()))

    def GetReview(self, request: pb.GetReviewRequest, context: ServicerContext) -> pb.GetReviewResponse:
        how = convert.presentation_from(request.options)
        return pb.GetReviewResponse(review=self._shown(request.name, how, context))

    def DecideMatches(
        self, request: pb.DecideMatchesRequest, context: ServicerContext
    ) -> pb.DecideMatchesResponse:
        how = convert.presentation_from(request.options)
        self._reviews.decide(request.name, [convert.decision_from(each) for each in request.decisions])
        return pb.DecideMatchesResponse(review=self._shown(request.name, how, context))

    def ImportMapping(
        self, request: pb.ImportMappingRequest, context: ServicerContext
    ) -> pb.ImportMappingResponse:
        how = convert.presentation_from(request.options)
        imported = self._reviews.import_mapping(request.name, convert.document_from(request.mapping))
        return pb.ImportMappingResponse(
            review=self._shown(request.name, how, context), imported=convert.import_message(imported)
        )

    def UndoReviewStep(
        self, request: pb.UndoReviewStepRequest, context: ServicerContext
    ) -> pb.UndoReviewStepResponse:
        how = convert.presentation_from(request.options)
        undone = self._reviews.undo(request.name)
        return pb.UndoReviewStepResponse(
            review=self._shown(request.name, how, context), undone=map(convert.decision_message, undone)
        )

    def DownloadReview(
        self, request: pb.DownloadReviewRequest, context: ServicerContext
    ) -> pb.DownloadReviewResponse:
        how = convert.presentation_from(request.options)
        shown = self._reviews.show(request.name, how, abandonment_check(context), wait=True)
        return pb.DownloadReviewResponse(files=convert.files_message(shown.matching))

    def ApplyMapping(
        self, request: pb.ApplyMappingRequest, context: ServicerContext
    ) -> pb.ApplyMappingResponse:
        source, names = self._reviews.apply(request.name, request.source, request.table)
        fields = (pb.MappedField(field=field, names=others) for field, others in names.items())
        return pb.ApplyMappingResponse(source=source, fields=fields)

    def ClearMapping(
        self, request: pb.ClearMappingRequest, context: ServicerContext
    ) -> pb.ClearMappingResponse:
        self._engine.map_fields(request.source, {})
        return pb.ClearMappingResponse()

    def DeleteReview(
        self, request: pb.DeleteReviewRequest, context: ServicerContext
    ) -> pb.DeleteReviewResponse:
        self._reviews.delete(request.name)
        return pb.DeleteReviewResponse()

    def _subject(self, request: pb.MatchSchemasRequest | pb.OpenReviewRequest) -> Subject:
        settings = convert.settings_from(request.settings)
        return self._reviews.subject(
            convert.input_from(request.source), convert.input_from(request.target), settings
        )

    def _shown(self, name: str, how: Presentation, context: ServicerContext) -> pb.SchemaReview:
        return convert.review_message(self._reviews.show(name, how, abandonment_check(context)))
