"""Turns paths into an upload stream, and the news of it into an outcome. Nothing here touches a channel."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kgfusion.v1 import errors_pb2
from kgfusion.v1 import sources_pb2 as pb

CHUNK_BYTES = 1 << 20
"""Well under the 4 MiB that a message may hold."""

IGNORED_PREFIXES = (".", "~$", "__MACOSX")
"""Hidden files and LibreOffice's locks, Microsoft Office's locks, and the leavings of a Mac's zip file."""


@dataclass
class Added:
    """What became of each file."""

    files: list[pb.File] = field(default_factory=list)
    """The files now in the store, and how each was understood."""
    refused: dict[Path, errors_pb2.Error] = field(default_factory=dict)
    passed_over: list[Path] = field(default_factory=list)
    """Files found in a folder that are in no supported format."""


def files_under(folder: Path) -> Iterator[Path]:
    """Goes down in name order, past hidden and lock files. Links to folders are not followed."""
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder  # Sending it fails for the same cause, which is then reported like any other refusal.
        return
    for entry in entries:
        if entry.name.startswith(IGNORED_PREFIXES):
            continue
        if os.path.isfile(entry):  # noqa: PTH113  # Unlike Path.is_file, it never raises.
            yield entry
        elif not entry.is_symlink() and entry.is_dir():
            yield from files_under(entry)


def as_text(name: str | Path) -> str:
    """Escapes the bytes of a file name that are not UTF-8, which a protobuf string cannot hold."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _origin(path: Path) -> str:
    """The same however the folder is reached, and when a link of this name is pointed at a newer file."""
    return as_text(Path(os.path.realpath(path.parent), path.name))


class Upload:
    """The requests of one AddFiles call, and the outcome that its responses add up to."""

    def __init__(self, paths: Iterable[Path], options: pb.FileHeader) -> None:
        self._paths = {_origin(path): path for path in paths}
        self._options = options
        self._unreadable: dict[str, errors_pb2.Error] = {}
        self.outcome = Added()

    def requests(self) -> Iterator[pb.AddFilesRequest]:
        for origin, path in self._paths.items():
            header = pb.FileHeader(filename=as_text(path.name or path), origin=origin)
            header.MergeFrom(self._options)
            with suppress(OSError):  # Reading it fails below too, and says why.
                header.size = path.stat().st_size
            yield pb.AddFilesRequest(header=header)
            try:
                yield from _content(path)
            except OSError as error:  # No commit follows, so the server refuses the file in its turn.
                self._unreadable[origin] = errors_pb2.Error(
                    reason=errors_pb2.ERROR_REASON_UNREADABLE_FILE,
                    message=f"{as_text(path)}: {error.strerror}.",
                )

    def note(self, response: pb.AddFilesResponse) -> None:
        """Records a response, first putting the true cause in the refusal of a file that would not open."""
        if response.HasField("added"):
            self.outcome.files.append(response.added)
        elif response.HasField("refused"):
            response.refused.CopyFrom(self._unreadable.get(response.origin, response.refused))
            self.outcome.refused[self._paths[response.origin]] = response.refused


def _content(path: Path) -> Iterator[pb.AddFilesRequest]:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            digest.update(chunk)
            yield pb.AddFilesRequest(chunk=chunk)
    yield pb.AddFilesRequest(commit=pb.FileCommit(sha256=digest.digest()))
