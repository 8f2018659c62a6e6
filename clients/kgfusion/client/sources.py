"""Adding, removing and listing files and sources."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from kgfusion.client import messages
from kgfusion.client.connection import Connection
from kgfusion.client.uploads import Added, Upload, as_text, files_under
from kgfusion.v1 import sources_pb2
from kgfusion.v1.sources_pb2_grpc import SourceServiceStub

FILENAMES_PER_MESSAGE = 5000
"""Names of the longest kind that file systems allow still come to less than 4 MiB."""


class SourceCalls(Connection):
    @cached_property
    def _sources(self) -> SourceServiceStub:
        return SourceServiceStub(self._channel)

    def add(
        self,
        *paths: str | os.PathLike[str],
        name: str = "",
        key: str = "",
        source_column: str = "",
        encoding: str = "",
        on_event: Callable[[sources_pb2.AddFilesResponse], None] | None = None,
    ) -> Added:
        """Sends files, and the files under folders. A refused file is in the outcome, and the others load.

        `on_event` is told of progress, and of each file as it is added or refused.
        """
        files, passed_over = self._find_files(map(Path, paths))
        if name and len(files) > 1:
            raise ValueError(f"A name is for one file, but there are {len(files)}. Add them one at a time.")
        options = sources_pb2.FileHeader(name=name, key=key, source_column=source_column, encoding=encoding)
        upload = Upload(files, options)
        upload.outcome.passed_over = passed_over
        for response in self._stream(self._sources.AddFiles(upload.requests())) if files else ():
            upload.note(response)
            if on_event:
                on_event(response)
        return upload.outcome

    def _find_files(self, paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
        """The files to send and those to pass over. One that the caller named is always sent."""
        files: list[Path] = []
        passed_over: list[Path] = []
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112  # Unlike Path.is_dir, it never raises.
                files.append(path)
                continue
            for found in messages.chunked(files_under(path), FILENAMES_PER_MESSAGE):
                request = sources_pb2.CheckFormatsRequest(filenames=[as_text(each.name) for each in found])
                unsupported = set(self._call(self._sources.CheckFormats, request).unsupported)
                for each in found:
                    skip = as_text(each.name) in unsupported and each.is_file()
                    (passed_over if skip else files).append(each)
        return files, passed_over

    def remove(self, name: str) -> None:
        """Removes an added file, its claims, and what was learned from them."""
        self._call(self._sources.RemoveFile, sources_pb2.RemoveFileRequest(name=name))

    def files(self) -> list[sources_pb2.File]:
        """The added files, and how each was understood."""
        pages = self._sources.ListFiles(sources_pb2.ListFilesRequest(), timeout=self._timeout)
        return [file for page in self._stream(pages) for file in page.files]

    def sources(self) -> list[sources_pb2.Source]:
        """The sources, each with its trustworthiness, threshold and suspected copying."""
        pages = self._sources.ListSources(sources_pb2.ListSourcesRequest(), timeout=self._timeout)
        return [source for page in self._stream(pages) for source in page.sources]
