"""Adding, removing and listing files and sources."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial

from grpc import ServicerContext

from kgfusion.builders.formats import format_of
from kgfusion.errors import AbandonedError, KgfusionError, ModelError, StoreError
from kgfusion.ingestion.loading import Upload
from kgfusion.query.engine import Engine
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.conversions import sources as convert
from kgfusion.service.conversions.errors import IncompleteUploadError, error_message
from kgfusion.service.message_size import PAGE_BYTES, pages
from kgfusion.service.relay import relay
from kgfusion.service.servicers import Services
from kgfusion.service.uploads import spool_files
from kgfusion.store.scratch import scratch_folder, sweep
from kgfusion.v1 import sources_pb2 as pb
from kgfusion.v1.sources_pb2_grpc import SourceServiceServicer, add_SourceServiceServicer_to_server


class SourceServicer(SourceServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        sweep()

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

        def refuse(upload: Upload, error: KgfusionError) -> None:
            send(pb.AddFilesResponse(origin=upload.origin, refused=error_message(error)))

        uploads, added = [], []
        with scratch_folder() as folder:
            # All arrive before the store is locked, so that a slow client keeps no other writer waiting.
            for header, path, whole in spool_files(requests, folder):
                upload = convert.upload_from(header, path)
                if whole:
                    uploads.append(upload)
                else:
                    path.unlink()
                    cause = f"{upload.filename}: it did not arrive whole. Send it again."
                    refuse(upload, IncompleteUploadError(cause))
            if not uploads:
                return
            with self._engine.loading(partial(report, "", "waiting for another change", 0)) as add:
                for upload in uploads:
                    try:
                        file = convert.file_message(add(upload, partial(report, upload.origin)))
                    except (AbandonedError, ModelError, StoreError):
                        raise  # No fault of this file: the next would fail too.
                    except KgfusionError as error:
                        refuse(upload, error)
                    else:
                        added.append(pb.AddFilesResponse(origin=upload.origin, added=file))
                    upload.path.unlink()
                report("", "learning", 0)
        for response in added:  # Only now are they on disk, so only now are they acknowledged.
            send(response)

    def CheckFormats(
        self, request: pb.CheckFormatsRequest, context: ServicerContext
    ) -> pb.CheckFormatsResponse:
        return pb.CheckFormatsResponse(unsupported=(n for n in request.filenames if not format_of(n)))

    def RemoveFile(self, request: pb.RemoveFileRequest, context: ServicerContext) -> pb.RemoveFileResponse:
        self._engine.remove(request.name, abandonment_check(context))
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

    def Backup(self, request: pb.BackupRequest, context: ServicerContext) -> Iterator[pb.BackupResponse]:
        with self._engine.backup(abandonment_check(context)) as (path, version), path.open("rb") as file:
            size, digest = path.stat().st_size, hashlib.sha256()
            while data := file.read(PAGE_BYTES):
                digest.update(data)
                yield pb.BackupResponse(data=data, size=size, version=version)
        yield pb.BackupResponse(size=size, version=version, sha256=digest.digest())


SERVICES: Services = {"kgfusion.v1.SourceService": (SourceServicer, add_SourceServiceServicer_to_server)}
