"""Adding, removing and listing files and sources."""

from collections.abc import Callable, Iterator
from functools import partial

from grpc import ServicerContext

from kgfusion.builders.formats import format_of
from kgfusion.errors import AbandonedError, KgfusionError, ModelError, StoreError
from kgfusion.query.engine import Engine
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.conversions import sources as convert
from kgfusion.service.conversions.errors import IncompleteUploadError, error_message
from kgfusion.service.message_size import pages
from kgfusion.service.relay import relay
from kgfusion.service.servicers import Services
from kgfusion.service.uploads import receive_files
from kgfusion.v1 import sources_pb2 as pb
from kgfusion.v1.sources_pb2_grpc import SourceServiceServicer, add_SourceServiceServicer_to_server


class SourceServicer(SourceServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def AddFiles(
        self, request_iterator: Iterator[pb.AddFilesRequest], context: ServicerContext
    ) -> Iterator[pb.AddFilesResponse]:
        return relay(partial(self._load, request_iterator, abandonment_check(context)))

    def _load(
        self,
        requests: Iterator[pb.AddFilesRequest],
        check: Callable[[], None],
        send: Callable[[pb.AddFilesResponse], None],
    ) -> None:
        def report(origin: str, stage: str, fraction: float) -> None:
            check()
            send(pb.AddFilesResponse(origin=origin, progress=pb.Progress(stage=stage, fraction=fraction)))

        added = []
        with self._engine.loading() as add:
            for header, path, whole in receive_files(requests):
                upload = convert.upload_from(header, path)
                try:
                    if not whole:
                        raise IncompleteUploadError(
                            f"{upload.filename}: it did not arrive whole. Send it again."
                        )
                    file = add(upload, partial(report, upload.origin))
                except (AbandonedError, ModelError, StoreError):
                    raise  # No fault of this file: the next would fail too.
                except KgfusionError as error:
                    send(pb.AddFilesResponse(origin=upload.origin, refused=error_message(error)))
                else:
                    added.append(pb.AddFilesResponse(origin=upload.origin, added=convert.file_message(file)))
            report("", "learning", 0)
        for response in added:  # Only now are they on disk, so only now are they acknowledged.
            send(response)

    def CheckFormats(
        self, request: pb.CheckFormatsRequest, context: ServicerContext
    ) -> pb.CheckFormatsResponse:
        return pb.CheckFormatsResponse(unsupported=(n for n in request.filenames if not format_of(n)))

    def RemoveFile(self, request: pb.RemoveFileRequest, context: ServicerContext) -> pb.RemoveFileResponse:
        self._engine.remove(request.name)
        return pb.RemoveFileResponse()

    def ListFiles(
        self, request: pb.ListFilesRequest, context: ServicerContext
    ) -> Iterator[pb.ListFilesResponse]:
        with self._engine.read(abandonment_check(context)) as view:
            files = view.files()
        for page in pages(map(convert.file_message, files)):
            yield pb.ListFilesResponse(files=page)

    def ListSources(
        self, request: pb.ListSourcesRequest, context: ServicerContext
    ) -> Iterator[pb.ListSourcesResponse]:
        with self._engine.read(abandonment_check(context)) as view:
            sources = view.sources()
        for page in pages(map(convert.source_message, sources)):
            yield pb.ListSourcesResponse(sources=page)


SERVICES: Services = {"kgfusion.v1.SourceService": (SourceServicer, add_SourceServiceServicer_to_server)}
